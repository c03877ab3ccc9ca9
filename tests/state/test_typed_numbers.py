"""A typed line gives the numbers that were meant, or is refused."""

import pytest

from bot.domain.errors import LongtaleError
from bot.engine.state.sheets import creation
from bot.engine.state.sheets.characters import starter
from bot.engine.state.sheets.parsing import sheet_parser
from bot.engine.wording.display import entry_line
from tests.support.engine import ANA

MIRA = sheet_parser.set_line(starter("Mira"), "HP 4/12, Experience 300, Renown 4")


def changed(sheet):
    return [entry_line(each) for each in sheet.entries.values() if each not in MIRA.entries.values()]


def read(box, line):
    return [entry_line(each) for each in sheet_parser.read_box(MIRA, box, line.splitlines())]


@pytest.mark.parametrize(
    ("field", "value", "line"),
    [
        *(
            ("Experience", value, "Experience: 400")
            for value in (
                "+100 (goblins)", "+100 for the goblins", "+100XP", "+100 xp (2 goblins)", "+100 for 2 goblins",
                "+100, goblins", "+100 goblins", "+100!", "plus 100",
            )
        ),
        ("Experience", "-50 (curse)", "Experience: 250"),
        ("Renown", "+1 for the rescue", "Renown: 5"),
        ("Renown", "+1d4", "Renown: +1d4"),
        *(("HP", value, "Temp HP 5/5") for value in ("+5 temp", "5 temp HP", "+5 (temporary)", "+5 THP")),
        ("HP", "+5 max", "HP 9/17"),
        ("HP", "-3HP", "HP 1/12"),
        ("HP", "9 (20 max)", "HP 9/20"),
        ("Max HP", "20", "HP 4/20"),
    ],
)  # fmt: skip
def test_a_change_with_words_after_it(field, value, line):
    assert changed(sheet_parser.set_field(MIRA, field, value)) == [line]
    assert changed(sheet_parser.set_line(MIRA, f"{field} {value}")) == [line]


@pytest.mark.parametrize(
    "line",
    [
        "HP (current/max): 9/20", "Current/Max HP: 9/20", "HP (max/current): 20/9", "HP: 9 (20 max)", "HP 9 (20)",
        "HP Max 20 Current 9", "HP: Current 9, Max 20", "HP 9 current / 20 max", "HP: 20 max, 9 current",
        "HP 9/20 max", "HP 9 / Max 20", "HP (max): 20\nHP (current): 9", "Total HP 20, Current HP 9", "**HP**—9/20",
        "Current HP: 9/20", "HP: Max: 20 | Current: 9", "Max HP 20/Current HP 9",
    ],
)  # fmt: skip
def test_a_pool_however_it_is_written(line):
    assert read("stats", line) == ["HP 9/20"]


@pytest.mark.parametrize(
    ("box", "line", "lines"),
    [
        ("stats", "HP—20", ["HP 20/20"]),
        ("stats", "Hit Points–20", ["Hit Points 20/20"]),
        ("stats", "STR-16 DEX–1 AC-14", ["STR: 16", "DEX: -1", "AC: 14"]),
        ("stats", "Damage: 1d6–1", ["Damage: 1d6-1"]),
        ("stats", "Initiative—+2", ["Initiative: +2"]),
        ("stats", "Speed 30 ft/Fly 60 ft", ["Speed: 30 ft", "Fly: 60 ft"]),
        ("stats", "Str 16/Dex 12/Con 14", ["Str: 16", "Dex: 12", "Con: 14"]),
        ("stats", "16 Str/12 Dex", ["Str: 16", "Dex: 12"]),
        ("stats", "Str/Dex: 16/12", ["Str: 16", "Dex: 12"]),
        ("stats", "HP 9/12/Armor Class 14", ["HP 9/12", "Armor Class: 14"]),
        ("items", "Rations, 5, torch, x2, rope", ["Rations ×5", "torch ×2", "rope"]),
        ("items", "Rope, 50 ft., Rations, 5 days", ["Rope (50 ft.)", "Rations (5 days)"]),
        ("items", "Arrows—20", ["Arrows ×20"]),
        ("money", "Gold, 15", ["15 Gold"]),
        ("money", "Gold—15", ["15 Gold"]),
    ],
)
def test_what_parts_a_name_from_its_number(box, line, lines):
    assert read(box, line) == lines


@pytest.mark.parametrize(
    ("box", "line"),
    [
        ("stats", "HP-20"),
        ("stats", "HP -3 temp"),
        ("stats", "XP +1.5k"),
        ("stats", "XP +10%"),
        ("items", "5"),
    ],
)
def test_a_doubtful_line_is_refused(box, line):
    with pytest.raises(LongtaleError):
        read(box, line)


def test_a_dash_that_could_be_a_minus_is_asked_about_at_the_terminal():
    with pytest.raises(LongtaleError, match="`HP -3`"):
        sheet_parser.set_line(MIRA, "HP–3")
    assert changed(sheet_parser.set_line(MIRA, "HP –3")) == ["HP 1/12"]


async def test_a_pasted_sheet_is_copied_out_when_the_model_answers_in_prose(game):
    game.model.script_scribe("What a fine hero!", "What a fine hero!")
    sheet = await creation.draft(game.table, ANA, "", "Wren Holt\nDEX: 15\nHP: 8")
    assert (sheet.name, sheet.health.count, sheet.entries["stat:dex"].text) == ("Wren Holt", 8, "15")
    with pytest.raises(LongtaleError, match="could not draw"):
        await creation.draft(game.table, ANA, "", "A scout, age 25, with 2 knives.")
