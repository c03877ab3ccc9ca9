from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import LongtaleError
from bot.domain.state import Entry, Section
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.characters import starter
from bot.engine.state.sheets.parsing import sheet_parser
from bot.engine.state.sheets.parsing.pasted_sheets import copied_out
from bot.engine.wording.display import entry_line

MIRA = starter("Mira")


@pytest.mark.parametrize(
    ("box", "line", "read"),
    [
        ("stats", "HP: 9 / 12", ["HP 9/12"]),
        ("stats", "- Hit Points 20", ["Hit Points 20/20"]),
        ("stats", "STR 16 (+3), DEX+2; CHA −1", ["STR: 16 (+3)", "DEX: +2", "CHA: -1"]),
        ("stats", "Languages: Common, Elvish", ["Languages: Common, Elvish"]),
        ("stats", "Level 1 slots 2/3", ["Level 1 slots 2/3"]),
        ("stats", "Fight d8", ["Fight: d8"]),
        ("stats", "体力：９／１２", ["体力 9/12"]),
        ("stats", "HP 9/12 (+5 temp)", ["HP 9/12", "Temp HP 5/5"]),
        ("stats", "Hit Points 45 (6d10 + 12)", ["Hit Points 45/45", "Hit dice: 6d10 + 12"]),
        ("stats", "HP 9 (max 12)", ["HP 9/12"]),
        ("stats", "Current HP 9\nHit Point Maximum 20", ["HP 9/20"]),
        ("stats", "HP: 20 | AC: 14", ["HP 20/20", "AC: 14"]),
        ("stats", "> - **HP:** 20", ["HP 20/20"]),
        ("stats", "❤️ HP 20 🛡️ AC 14", ["HP 20/20", "AC: 14"]),
        ("stats", "str16 dex\t12\tcon - 14", ["str: 16", "dex: 12", "con: 14"]),
        ("stats", "4 HP, 1 Armor, 8 STR, spear (d6)", ["HP 4/4", "Armor: 1", "STR: 8", "spear: d6"]),
        (
            "stats",
            "Armor Class 15 (mail, shield) Speed 30 ft.",
            ["Armor Class: 15 (mail, shield)", "Speed: 30 ft."],
        ),
        ("stats", "Saving Throws Dex +5, Con +3", ["Dex save: +5", "Con save: +3"]),
        ("stats", "Skills Perception +4, Stealth +6", ["Perception: +4", "Stealth: +6"]),
        ("stats", "MOD SAVE\nStr 16 +3 +5 Dex 8 −1 −1", ["Str: 16 (+3)", "Str save: +5", "Dex: 8 (-1)"]),
        ("stats", "Challenge 1/4 (50 XP)", ["Challenge: 1/4 (50 XP)"]),
        ("stats", "DB: +1D4 Build: 1 Sanity: 55/99", ["DB: +1D4", "Build: 1", "Sanity 55/99"]),
        ("stats", "Fighting (Brawl) 45% (22/9), Dodge 30%", ["Fighting (Brawl): 45% (22/9)", "Dodge: 30%"]),
        ("stats", "Class: Rogue Level: 3", ["Class: Rogue", "Level: 3"]),
        ("stats", "Born: 12 May 1901", ["Born: 12 May 1901"]),
        ("stats", "Attack +5 to hit 1d8+3", ["Attack: +5 to hit 1d8+3"]),
        ("stats", "STR DEX\n10 (+0) 14 (+2)", ["STR: 10 (+0)", "DEX: 14 (+2)"]),
        ("stats", "| STR | DEX |\n|:-:|:-:|\n| 10 (+0) | 14 |", ["STR: 10 (+0)", "DEX: 14"]),
        (
            "stats",
            "| Stat | Value |\n|---|---|\n| HP | 20 |\n| Class | Rogue |",
            ["HP 20/20", "Class: Rogue"],
        ),
        ("stats", "## Abilities\nSTRENGTH\n+3\n16\nWISDOM\n8 (-1)", ["STRENGTH: 16 (+3)", "WISDOM: 8 (-1)"]),
        ("stats", "Grit 1", ["Grit 1/2"]),
        ("money", "15 gp 3 sp", ["15 gp", "3 sp"]),
        ("money", "**GP:** 15 | **SP:** 3", ["15 GP", "3 SP"]),
        ("money", "Purse: 1 200gp and 3sp", ["1,200 gp", "3 sp"]),
        ("money", "-4 coins", ["6 coins"]),
        ("items", "Equipment: **rope**, Arrows (20), and a knife", ["rope", "Arrows ×20", "a knife"]),
        ("items", "1. +1 sword (d8) and sheath\n| torch | 3 |", ["+1 sword (d8) and sheath", "torch ×3"]),
        ("conditions", "None", []),
        ("money", "1,200 gp, silver: 5, $40", ["1,200 gp", "5 silver", "40 $"]),
        (
            "items",
            "torch x3, 2 daggers, 4x nail, oil (2), torch",
            ["torch ×4", "daggers ×2", "nail ×4", "oil ×2"],
        ),
        ("items", "• 10 foot pole", ["10 foot pole"]),
        ("items", "rope (silk, 50 ft), box 2", ["rope (silk, 50 ft)", "box 2"]),
        ("conditions", "poisoned, prone", ["poisoned", "prone"]),
    ],
)
def test_lines_as_people_type_them(box, line, read):
    assert [entry_line(each) for each in sheet_parser.read_box(MIRA, box, line.splitlines())] == read


def test_a_form_sent_back_untouched_changes_nothing_however_its_lines_end():
    sheet = sheet_parser.set_field(
        sheet_parser.set_field(MIRA, "item:2 keys, x3", "1"), "stat:Odds: long", "3/4"
    )
    shown = sheet_parser.boxes(sheet)
    assert (
        sheet_parser.apply_boxes(sheet, shown, {box: " \r\n\r\n".join(lines) for box, lines in shown.items()})
        == sheet
    )


@pytest.mark.parametrize(
    ("field", "value", "line"),
    [
        ("hp", "9", "HP 9/12"),
        ("HP", "−3", "HP 9/12"),
        ("HP", "20/25", "HP 20/25"),
        ("Mana", "3/4", "Mana 3/4"),
        ("coins", "+1,000", "1,010 coins"),
        ("gold", "5", "5 gold"),
        ("dex", "-1", "DEX: -1"),
        ("Class", "Rogue", "Class: Rogue"),
        ("Defence", "+2", "Defence: 14"),
        ("XP", "+100", "XP: 100"),
        ("**Hit Points:**", "**9** / 15", "HP 9/15"),
        ("Strength", "16 +3", "STR: 16 (+3)"),
        ("coins", "+5 coins", "15 coins"),
        ("Attack", "5, reach 10", "Attack: 5, reach 10"),
        ("torch", "x3", "torch ×3"),
        ("item", "2 torches", "torches ×2"),
        ("condition", "poisoned", "poisoned"),
    ],
)
def test_one_line_is_set(field, value, line):
    changed = sheet_parser.set_field(MIRA, field, value).entries.values()
    assert [entry_line(each) for each in changed if each not in MIRA.entries.values()] == [line]


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("HP", "lots", "whole number"),
        ("coins", "-11", "only 10"),
        ("coins", "9" * 14, "at most"),
        ("item:rope", "-1", "has no"),
        ("rope", "none", "has no"),
        ("Level", "-2", "only 1"),
        ("stats", "HP: lots", "whole number"),
        ("stats", "a 1 " * 200, "room for 160"),
        ("item", "a," * 2001, "4,000 characters"),
        ("x" * 81, "1", "80 characters"),
    ],
)
def test_a_line_that_cannot_be_set_says_why(field, value, cause):
    with pytest.raises(LongtaleError, match=cause):
        sheet_parser.set_field(MIRA, field, value)


@pytest.mark.parametrize(
    ("name", "was", "value", "now"),
    [
        ("Experience", "1,200", "+100", "1,300"),
        ("Experience", "300", "−100", "200"),
        ("Renown", "4", "+ 1", "5"),
        ("Spot Hidden", "60%", "+5", "65%"),
        ("STR", "50", "+5", "55"),
        ("DEX", "14", "+3", "+3"),
        ("Stealth", "2", "+3", "+3"),
        ("Grace", "+1", "+3", "+3"),
    ],
)
def test_a_signed_number_adds_to_a_count_and_sets_a_modifier(name, was, value, now):
    sheet = sheet_parser.set_field(MIRA, name, was)
    for changed in (
        sheet_parser.set_field(sheet, name, value),
        sheet_parser.set_line(sheet, f"{name} {value}"),
    ):
        assert entries.find(changed, name, Section.STAT).text == now


def retyped(sheet, old, new):
    """The lines that differ once the form's stats have been edited."""
    shown = sheet_parser.boxes(sheet)
    saved = sheet_parser.apply_boxes(sheet, shown, {"stats": "\n".join(shown["stats"]).replace(old, new)})
    return {entry_line(each) for each in saved.entries.values()} ^ set(
        map(entry_line, sheet.entries.values())
    )


@pytest.mark.parametrize(
    ("old", "new", "differing"),
    [
        ("HP 12/12", "Hit Points 7", {"HP 12/12", "HP 7/7"}),
        ("HP 12/12", "Hit Points 12/12", {"HP 12/12", "Hit Points 12/12"}),
        ("Level: 1", "Level: 1\nStrength 16", {"STR: +1", "STR: 16"}),
        ("XP: 300", "XP +100", {"XP: 300", "XP: 400"}),
        ("XP: 300", "XP: 300+50", {"XP: 300", "XP: 350"}),
        ("Defence: 12", "Defence: +2", {"Defence: 12", "Defence: +2"}),
        ("Reach 10", "Reach 15", {"Spear: 5, Reach 10", "Spear: 5, Reach 15"}),
    ],
)
def test_an_edit_in_the_form_lands_on_the_line_meant(old, new, differing):
    more = [Entry(Section.STAT, "XP", text="300"), Entry(Section.STAT, "Spear", text="5, Reach 10")]
    assert retyped(entries.put(MIRA, *more), old, new) == differing


BITS = [
    *"0139 ,:;|/=+-*_#()x×\t\n\x00\u0301\u200b🗡é",
    "**",
    "HP",
    "STR",
    "gp",
    "XP",
    "none",
    "d6",
    " of ",
    "rope",
]
WORDS = st.lists(st.sampled_from(BITS), min_size=1, max_size=7).map("".join)
LINES = st.builds(
    Entry, st.sampled_from(Section), WORDS, st.integers(0, 2000), st.integers(0, 2000), WORDS,
    audience=st.sampled_from([None, "2"]),
)  # fmt: skip


@given(st.lists(LINES, max_size=12), st.sampled_from(["\n", "\r\n", " \n\n"]))
def test_any_sheet_saved_from_its_own_form_is_unchanged(lines, ending):
    sheet = MIRA
    for line in lines:
        with suppress(LongtaleError):
            sheet = entries.put(sheet, line)
    shown = sheet_parser.boxes(sheet)
    assert (
        sheet_parser.apply_boxes(sheet, shown, {box: ending.join(each) for box, each in shown.items()})
        == sheet
    )


@given(st.lists(st.sampled_from(BITS), max_size=12).map("".join))
def test_anything_typed_is_read_or_refused_and_never_makes_hp_text(text):
    attempts = [
        *(
            lambda box=box: sheet_parser.apply_boxes(MIRA, sheet_parser.boxes(MIRA), {box: text})
            for box in sheet_parser.BOXES
        ),
        lambda: sheet_parser.set_line(MIRA, text),
        lambda: sheet_parser.set_field(MIRA, "HP", text),
    ]
    for attempt in attempts:
        with suppress(LongtaleError):
            assert "stat:hp" not in attempt().entries
    assert copied_out(text).health


def test_a_pasted_sheet_is_copied_out_and_its_prose_is_left_in_the_notes():
    pasted = (
        "# Wren Holt\nShe is 25 and has seen 2 wars.\n**Ability Scores:**\nStrength: 12\n**HP:** 9 | **AC:** 14\n\n"
        "Equipment:\n- rope\n- torch x3\n\nGold: 15"
    )
    sheet = copied_out(pasted)
    new = [entry_line(each) for each in sheet.entries.values() if each not in MIRA.entries.values()]
    assert sorted(new) == ["15 Gold", "AC: 14", "HP 9/9", "STR: 12", "rope", "torch ×3"]
    assert replace(sheet, entries=MIRA.entries) == replace(MIRA, name="Wren Holt", text=pasted)
