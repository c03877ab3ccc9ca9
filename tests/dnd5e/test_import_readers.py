import gzip
import json
from dataclasses import replace

import pytest

from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.derived import derive, refreshed
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.systems import shipped_system
from bot.engine.state.sheets.parsing.dnd5e_attack_lines import attack_in
from bot.engine.state.sheets.parsing.dnd5e_text import TEXT_LIMIT, read_pasted
from bot.engine.state.sheets.parsing.dnd5e_values import classes_in, damage_in, score_in
from bot.formats.recognise import read_bundle
from bot.formats.sheets.character_file import write_character
from bot.formats.sheets.reading import SHEET_LIMIT, NotASheet, read_sheet
from tests.dnd5e.printed_sheets import (
    AVRAE,
    BEYOND,
    BEYOND_SPELLS,
    CAPTIONED,
    FORUM,
    MARKDOWN,
    PARAGRAPH,
    STAT_BLOCK,
    TABLES,
    TYPED,
    WEB_PAGE,
    carried,
    lines,
    pdf,
    strikes,
)

OFFICIAL = {
    **{"CharacterName": "Hale", "ClassLevel": "lvl 3 life cleric", "Race ": "Hill Dwarf", "XP": "1,200 xp"},
    **{
        "STR": "+2",
        "STRmod": "14",
        "DEX": "8",
        "DEXmod ": "-1",
        "CON": "16 (+3)",
        "INTmod": "+1",
        "WIS": "3",
    },
    **{
        "WISmod": "17",
        "CHA": "11",
        "AC": "18 (16 no shield)",
        "HPMax": "",
        "HPCurrent": "20/30",
        "Speed": "25ft",
    },
    **{"Check Box 29": True, "Initiative": "fast", "Wpn Name": "Mace", "Wpn1 AtkBonus": "4"},
    **{
        "Wpn1 Damage": "1d6 + 2 B",
        "Wpn Name 2": "Sacred Flame",
        "Wpn2 AtkBonus ": "DC 13",
        "Wpn2 Damage ": "1d8",
    },
    "Equipment": "Chain mail, shield\rCrossbow, light\r2x Potion of Healing\r12 gp",
    "Features and Traits": "Darkvision, Stonecunning\rHearth Ward (3/day): A warm glow\rshields a friend.",
}
OFFICIAL_SPELLS = {
    **{
        "SlotsTotal 19": ("4", 52, 457),
        "SlotsRemaining 19": ("1", 103, 457),
        "SlotsTotal 20": ("2", 52, 230),
    },
    **{
        "Spells 1046": ("Ash Veil", 41, 190),
        "Spells 1014": ("Coal Spark", 40, 607),
        "Spells 1015": ("Bless", 41, 422),
    },
    "Check Box 251": (True, 32, 421),
}


def test_beyonds_pdf_comes_out_as_it_shows():
    sheet = read_sheet(pdf(BEYOND, *BEYOND_SPELLS)).sheet
    shown = {
        "AC": "19",
        "HP": "30/41",
        "STR": "16 (+3)",
        "DEX": "12 (+1)",
        "Arcana": "+8",
        "gp": 1250,
        "Torch": 5,
    }
    assert lines(sheet).items() >= (shown | {"Level 1 slots": "3/3", "Twin Blow": "2/2"}).items()
    assert [(each.name, each.level, each.subclass) for each in sheet.build.classes] == [
        ("Fighter", 3, "Echo Knight"),
        ("Wizard", 2, ""),
    ]
    assert (sheet.build.edition, sheet.build.expertise, sheet.build.boons.resistances) == (
        2014,
        ("Arcana",),
        ("cold",),
    )
    assert strikes(sheet)["Longsword"] == (6, "1d8+3 slashing")
    spells = {each.name: each for each in sheet.build.spells}
    assert [name for name, each in spells.items() if each.prepared] == ["Ember Lash", "Shield"]
    assert spells["Ember Lash"].own.power.effects[0].damage[0].dice == "1d8"


def test_features_keep_their_text_across_boxes_and_the_rules_still_run_their_own():
    features = {each.name: each for each in features_of(read_sheet(pdf(BEYOND)).sheet)}
    assert features["Echo Step"].text == "Swap places with your echo."
    assert features["Twin Blow"].text == "Your echo strikes too."
    assert features["Second Wind"].text == "Catch your breath."
    assert features["Second Wind"].power.effects[0].healing


def test_beyonds_newer_layout_gives_the_subclass_and_masteries():
    text = (
        "=== FIGHTER FEATURES ===\n* Core Fighter Traits • PHB-2024 91\n* Weapon Mastery • PHB-2024 91\n"
        "   | Longsword (Sap) •\n* Fighter Subclass • PHB-2024 92\n   | Champion"
    )
    build = read_sheet(pdf(BEYOND | {"FeaturesTraits1": text, "FeaturesTraits2": ""})).sheet.build
    assert (build.edition, build.masteries, build.classes[0].subclass) == (2024, ("Longsword",), "Champion")


def test_the_official_form_filled_loosely():
    brought = read_sheet(gzip.compress(pdf(OFFICIAL, OFFICIAL_SPELLS)))
    sheet = brought.sheet
    shown = {"AC": "18", "HP": "20/30", "STR": "14 (+2)", "WIS": "17 (+3)", "INT": "12 (+1)", "Insight": "+5"}
    held = {
        "gp": 12,
        "Crossbow, light": 1,
        "Potion of Healing": 2,
        "Hearth Ward": "3/3",
        "Level 1 slots": "3/4",
    }
    assert lines(sheet).items() >= (shown | held | {"WIS save": "+5", "XP": "1200/2700"}).items()
    assert strikes(sheet)["Mace"] == (4, "1d6+2 bludgeoning")
    spells = {each.name: (each.prepared, each.own and each.own.level) for each in sheet.build.spells}
    assert spells == {
        "Coal Spark": (True, 0),
        "Bless": (True, None),
        "Ash Veil": (False, 2),
        "Sacred Flame": (True, None),
    }
    assert set(brought.not_understood) == {"Initiative: fast", "INT has only a modifier, so it is 12"}


def test_the_official_form_of_2024():
    boxes = {
        1: "Io",
        7: "Wizard",
        11: "4",
        13: "12",
        14: "9",
        16: "22",
        63: "16",
        64: "8",
        65: "12",
        66: "14",
    }
    boxes |= {67: "13", 68: "10", 112: "4", 269: "7", 270: "", "105.0": "1", "106.0": "Shield"}
    ticks = {"Check Box16": True, "Check Box227": True, "Check Box252.0": True}
    sheet = read_sheet(pdf({f"Text{box}": text for box, text in boxes.items()} | ticks)).sheet
    shown = {
        "Class": "Wizard 4",
        "HP": "9/22",
        "INT": "16 (+3)",
        "Arcana": "+5",
        "Level 1 slots": "3/4",
        "gp": 7,
    }
    assert lines(sheet).items() >= shown.items()
    assert [each.name for each in sheet.build.spells] == ["Shield"]


@pytest.mark.parametrize(
    "text", [TYPED, STAT_BLOCK, MARKDOWN, AVRAE, WEB_PAGE, TABLES, FORUM, CAPTIONED, PARAGRAPH], ids=range(9)
)
def test_one_character_pasted_nine_ways(text):
    brought = read_sheet(text.encode())
    shown = {
        "Class": "Ranger 5",
        "AC": "16",
        "DEX": "18 (+4)",
        "CHA": "8 (-1)",
        "DEX save": "+7",
        "Stealth": "+7",
    }
    assert lines(brought.sheet).items() >= shown.items()
    assert (brought.sheet.name, brought.sheet.health.maximum) == ("Mira Thorn", 44)
    assert (brought.sheet.build.species, brought.sheet.build.skills[:2]) == (
        "Wood Elf",
        ("Perception", "Stealth"),
    )
    assert strikes(brought.sheet)["Longbow"] == (9, "1d8+4 piercing")
    assert brought.not_understood == ()


def test_a_tables_cells_are_read_by_their_columns():
    sheet = read_sheet(TABLES.encode()).sheet
    shown = {
        "HP": "31/44",
        "WIS": "15 (+2)",
        "WIS save": "+3",
        "Level 1 slots": "3/4",
        "Level 2 slots": "3/3",
    }
    assert lines(sheet).items() >= (shown | {"gp": 35, "sp": 4}).items()
    assert sorted(carried(sheet)) == ["Arrows ×20", "Backpack", "Studded Leather"]
    assert [(each.name, each.own.level) for each in sheet.build.spells] == [("Thorn Path", 2)]


@pytest.mark.parametrize(
    ("equipment", "things", "armour_class", "gold"),
    [
        (
            "- Weapons: Mace, Shield\n- Armor: Scale Mail\n- Misc: Rope",
            ["Mace", "Rope", "Scale Mail", "Shield"],
            18,
            0,
        ),
        ("Scale Mail (14 AC)\nShield (+2 AC)\nMace (1d6+1)", ["Mace", "Scale Mail", "Shield"], 18, 0),
        (
            "Tent, two-person\nSpellbook\nPouch containing 15 gp",
            ["Pouch", "Spellbook", "Tent, two-person"],
            14,
            15,
        ),
    ],
)
def test_equipment_as_people_list_it(equipment, things, armour_class, gold):
    text = f"Mira\nRanger 5\nSTR 12 DEX 18 CON 14 INT 10 WIS 15 CHA 8\n## Equipment\n{equipment}"
    sheet = read_sheet(text.encode()).sheet
    assert (sorted(carried(sheet)), int(lines(sheet)["AC"]), lines(sheet)["gp"]) == (
        things,
        armour_class,
        gold,
    )


def test_a_spell_page_may_number_its_slots_by_level():
    page = {
        "SlotsTotal 2": ("3", 40, 300),
        "SlotsRemaining 2": ("1", 90, 300),
        "Spells 1201": ("Ash Veil", 40, 280),
    }
    sheet = read_sheet(pdf(OFFICIAL, page)).sheet
    assert lines(sheet)["Level 2 slots"] == "2/3"
    assert [each.own.level for each in sheet.build.spells if each.name == "Ash Veil"] == [2]


def test_pact_slots_that_are_printed_among_the_others_count_once():
    text = "Vey\nPaladin 6 / Warlock 3\nSTR 14 DEX 10 CON 14 INT 10 WIS 10 CHA 16\nSpell slots: 4/4"
    slots = {name: count for name, count in lines(read_sheet(text.encode()).sheet).items() if "slots" in name}
    assert slots == {"Level 1 slots": "4/4", "Level 2 slots": "2/2", "Pact slots": "2/2"}


def test_a_pasted_line_that_is_not_understood_is_kept_and_named():
    character = read_pasted(TYPED.replace("Saves:", "Sanity 12\nSaves:"))
    assert "Sanity: 12" in character.notes
    assert character.not_understood == ["Kept as a note: Sanity: 12"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Fighter 3/Rogue 2", [("Fighter", 3), ("Rogue", 2)]),
        ("5th-level Sorceror", [("Sorcerer", 5)]),
        ("Wizard (Evoker), level 11", [("Wizard", 11)]),
        ("Barb3 & Druid - 1", [("Barbarian", 3), ("Druid", 1)]),
        ("Gunslinger 4", [("Gunslinger", 4)]),
    ],
)
def test_classes_as_people_write_them(typed, read):
    assert [(each.name, each.level) for each, _ in classes_in(typed)] == read


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("1d8/1d10 + 3 S", ["1d8+3 slashing"]),
        ("d6+2/pierce", ["1d6+2 piercing"]),
        ("1d8+3 (1d10+3) slashing", ["1d8+3 slashing"]),
        ("7 (1d8 + 3) slashing damage plus 3 (1d6) fire damage", ["1d8+3 slashing", "1d6 fire"]),
        ("3 Bludgeoning", ["3 bludgeoning"]),
        ("1d8 slashing + 3", ["1d8+3 slashing"]),
        ("1d8+3 slashing, 1d10+3 two-handed", ["1d8+3 slashing"]),
        ("1d8 S (1h) 1d10 (2h)", ["1d8 slashing"]),
        ("1d8+3 slashing, 1d6 fire", ["1d8+3 slashing", "1d6 fire"]),
        ("1d8+3 slashing + 1d4+1 fire", ["1d8+3 slashing", "1d4+1 fire"]),
        ("7 (1d8 + 3) slashing damage plus 4 (1d6 + 1) fire damage", ["1d8+3 slashing", "1d6+1 fire"]),
        ("1d8+3 piercing + 2d6 sneak attack", ["1d8+3 piercing"]),
        ("1d8+3 P, Sneak Attack +2d6", ["1d8+3 piercing"]),
        ("1d12+3 slashing (+2 while raging)", ["1d12+3 slashing"]),
        ("1d8+3 slashing + 1d6 fire (+2d8 radiant with Smite)", ["1d8+3 slashing", "1d6 fire"]),
    ],
)
def test_damage_as_people_write_it(typed, read):
    assert [f"{each.dice} {each.type}" for each in damage_in(typed)] == read


def test_a_magic_weapons_plus_is_not_its_bonus_to_hit_nor_a_modifier_a_score():
    row = attack_in("Longsword +1: +7 to hit, 1d8+4 slashing")
    assert (row.name, row.bonus) == ("Longsword +1", "+7")
    assert [score_in("+3", "16"), score_in("3", "16"), score_in("3", "-4"), score_in("3")] == [
        16,
        16,
        3,
        None,
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: pdf({}), "(?s)flattened.*Export to PDF"),
        (lambda: pdf(BEYOND, password="hush"), "encrypted"),
        (lambda: pdf(BEYOND)[:300], "damaged"),
        (lambda: pdf({"Surname": "Reed"}), "neither"),
        (lambda: pdf(dict.fromkeys(OFFICIAL, "")), "(?s)all empty.*Export to PDF"),
        (lambda: pdf(*[{}] * 41), "40 pages at most"),
        (lambda: b"\xff\xd8\xff" + bytes(9), "picture"),
        (lambda: b"https://www.dndbeyond.com/characters/1234", "do not open links"),
        (lambda: bytes(SHEET_LIMIT + 1), "16 MB at most"),
        (lambda: b"a" * (TEXT_LIMIT + 1), "60,000 characters"),
        (
            lambda: b'// Mira\n{"class": "Ranger 5",\n"str": 9, "dex": 9, "con": 9, "int": 9}',
            "cannot have comments",
        ),
        (lambda: b'{"entries": []}', "no character sheet"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(LongtaleError, match=cause):
        read_sheet(data())


def test_another_games_text_is_a_sheet_only_for_a_table_that_asks():
    text = b"Ada Finch\nSTR 50 CON 60 DEX 70 INT 80\nHP 11"
    with pytest.raises(NotASheet):
        read_sheet(text)
    assert lines(read_sheet(text, shipped_system("percentile")).sheet)["DEX"] == "70"


def test_a_sheet_given_as_lore_is_pointed_the_right_way():
    for data in (pdf(BEYOND), write_character(read_sheet(TYPED.encode()))):
        with pytest.raises(LongtaleError, match=r"is a character sheet.*`/sheet import`.*--as"):
            read_bundle(data)


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"version": 2}, "newer Longtale"),
        ({"name": "x" * 81}, "80 characters"),
        ({"system": "gurps"}, "game system"),
        ({"lines": [{"section": "item", "name": "rope", "count": -1}]}, "less than 0"),
        ({"lines": "none"}, "damaged, at lines"),
        ({"build": {"classes": [{"name": "Bard", "level": 99}]}}, "30 levels"),
        ({"build": {"attacks": [{"name": "Doom", "damage": [{"dice": "9999d9999"}]}]}}, "dice cannot be"),
        ({"build": {"attacks": [{"name": "Doom", "damage": [], "ability": "LUCK"}]}}, "ability cannot be"),
        ({"build": {"features": [{"name": "Ray", "power": {"name": "Ray", "repeats": 10**6}}]}}, "repeats"),
    ],
)
def test_a_character_file_is_not_trusted(changed, cause):
    file = {"format": "longtale-character", "version": 1, "name": "Io", "lines": []}
    assert read_sheet(json.dumps(file).encode()).sheet.name == "Io"
    with pytest.raises(LongtaleError, match=cause):
        read_sheet(json.dumps(file | changed).encode())


def pasted(*more, who="Fighter 5"):
    return read_sheet("\n".join(("Mira", who, "STR 14 DEX 16 CON 14 INT 10 WIS 12 CHA 8", *more)).encode())


def stowed(sheet):
    return [each.removesuffix(" (stowed)") for each in carried(sheet) if each.endswith(" (stowed)")]


@pytest.mark.parametrize(
    ("shown", "equipment", "put_away", "by_the_rules"),
    [
        (18, "Chain Mail, Shield", [], 18),
        (16, "Chain Mail, Shield", ["Shield"], 16),
        (17, "Chain Mail, Shield", ["Shield"], 16),
        (19, "Chain Mail, Shield", [], 18),
        (16, "Chain Mail, Shield (equipped)", [], 18),
        (16, "Chain Mail, Plate Armor", ["Plate Armor"], 16),
        (16, "Chain Mail, Plate Armor, Shield", ["Plate Armor", "Shield"], 16),
        (18, "Chain Mail, Shield, Ring of Protection", ["Ring of Protection"], 18),
        (13, "Studded Leather", ["Studded Leather"], 13),
        (14, "Studded Leather", [], 15),
    ],
)
def test_what_a_printed_ac_does_not_count_is_stowed(shown, equipment, put_away, by_the_rules):
    sheet = pasted(f"AC {shown}", f"Equipment: {equipment}").sheet
    assert (lines(sheet)["AC"], stowed(sheet), derive(sheet)["AC"]) == (str(shown), put_away, by_the_rules)


def test_taking_up_a_shield_that_the_pdf_did_not_count_adds_to_ac():
    sheet = read_sheet(pdf(BEYOND | {"AC": "16"})).sheet
    assert stowed(sheet) == ["Shield"]
    held = (replace(each, name=each.name.removesuffix(" (stowed)")) for each in sheet.entries.values())
    assert lines(refreshed(replace(sheet, entries={each.key: each for each in held})))["AC"] == "18"


@pytest.mark.parametrize(
    ("line", "score", "put_away"),
    [
        ("Amulet of Health", "14 (+2)", ["Amulet of Health"]),
        ("Amulet of Health (not attuned)", "14 (+2)", ["Amulet of Health"]),
        ("Amulet of Health (attuned)", "19 (+4)", []),
    ],
)
def test_an_item_that_is_only_carried_changes_no_printed_score(line, score, put_away):
    sheet = pasted(f"Equipment: {line}").sheet
    assert (lines(sheet)["CON"], stowed(sheet)) == (score, put_away)


@pytest.mark.parametrize(("attuned", "put_away"), [("", ["Stone of Good Luck"]), ("Stone of Good Luck", [])])
def test_beyonds_pdf_says_which_items_are_attuned(attuned, put_away):
    boxes = BEYOND | {"Eq Name5": "Stone of Good Luck", "Attuned Name1": attuned}
    assert stowed(read_sheet(pdf(boxes)).sheet) == put_away


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009", " \u200b"])
@pytest.mark.parametrize("text", [TYPED, CAPTIONED, PARAGRAPH, TABLES], ids=range(4))
def test_a_web_pages_spaces_are_spaces(text, space):
    assert read_sheet(text.replace(" ", space).encode()) == read_sheet(text.encode())


@pytest.mark.parametrize(
    "line",
    [
        "Weapons: Rapier (+7, 1d8+4), Shortbow (+5, 1d6+3), 2 daggers",
        "Attacks: Rapier +7, 1d8+4 piercing, Shortbow +5, 1d6+3, Dagger",
        "Attacks: Dagger, Rapier, +7 to hit, 1d8+4, finesse, Shortbow, +5 to hit, 1d6+3",
        "Rapier +7 1d8+4, Shortbow +5 1d6+3, Dagger",
    ],
)
def test_several_attacks_on_one_line(line):
    made = {name.lower().rstrip("s"): each for name, each in strikes(pasted(line).sheet).items()}
    assert (made["rapier"], made["shortbow"], made["dagger"]) == (
        (7, "1d8+4 piercing"),
        (5, "1d6+3 piercing"),
        (6, "1d4+3 piercing"),
    )


def test_lines_that_have_no_heading_of_their_own():
    brought = pasted(
        "Wolf Call: 3/day, +2 damage",
        "Pact slots: 3",
        "Proficiencies: Stealth (expertise), Arcana",
        who="Warlock 5",
    )
    shown = {"Wolf Call": "3/3", "Pact slots": "3/3", "Stealth": "+9", "Arcana": "+3"}
    assert lines(brought.sheet).items() >= shown.items()
    assert brought.not_understood == ()


def test_what_a_forms_first_page_has_no_box_for():
    boxes = {
        "ClassLevel": "Cleric 3",
        "AttacksSpellcasting": "Spell save DC 15\rSpell attack +7",
        "Features and Traits": "Life Domain",
    }
    sheet = read_sheet(pdf(OFFICIAL | boxes)).sheet
    shown = {"Spell DC": "15", "Spell attack": "+7", "Class": "Cleric 3 (Life Domain)"}
    assert lines(sheet).items() >= shown.items()


def test_a_large_number_after_a_score_is_not_the_score():
    assert score_in("8 (carries 120 lb)") == 8


def test_a_forms_boxes_may_have_no_break_spaces():
    spaced = {name: text.replace(" ", "\u00a0") for name, text in BEYOND.items()}
    assert read_sheet(pdf(spaced)) == read_sheet(pdf(BEYOND))


def test_features_that_are_all_in_lower_case_are_each_their_own():
    box = {"Features and Traits": "stone sense\rhearth ward (3/day)\rcoal spark 1/short rest"}
    features = read_sheet(pdf(OFFICIAL | box)).sheet.build.features
    assert {each.name: each.uses for each in features} == {
        "stone sense": 0,
        "hearth ward": 3,
        "coal spark": 1,
    }


@pytest.mark.parametrize(
    ("usual", "other"), [(": ", " : "), (": ", ":"), (": ", ":\t"), ("+", "+ "), ("1d", "1D")]
)
@pytest.mark.parametrize("text", [TYPED, AVRAE, FORUM, MARKDOWN], ids=range(4))
def test_spacing_around_colons_and_signs_changes_nothing(text, usual, other):
    assert read_sheet(text.replace(usual, other).encode()) == read_sheet(text.encode())


@pytest.mark.parametrize("text", [STAT_BLOCK, MARKDOWN], ids=range(2))
def test_a_greeting_above_a_sheet_is_not_its_name(text):
    assert read_sheet(f"Hey all, here's my character!\n\n{text}".encode()).sheet.name == "Mira Thorn"


def test_a_paragraph_in_lower_case():
    assert lines(read_sheet(PARAGRAPH.lower().encode()).sheet).items() >= {"AC": "16", "HP": "44/44"}.items()
