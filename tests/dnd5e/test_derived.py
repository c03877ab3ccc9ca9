"""The lines that the rules derive, and how they follow a change."""

from dataclasses import replace
from random import Random

import pytest

from bot.domain.dnd5e.characters import Belonging, ClassLevels, Feature, KnownSpell, Refill
from bot.domain.state import Entry, Section
from bot.engine.rules.dnd5e import sheet_limits
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.classes import classes
from bot.engine.rules.dnd5e.derived import refills, refreshed
from bot.engine.rules.dnd5e.scores import ability_modifier, class_level, level_of, proficiency, score, stat
from bot.engine.state import editor
from bot.engine.state.sheets import entries
from tests.dnd5e.made_characters import (
    character,
    holding,
    line,
    made,
    spent_to,
    typed,
    values,
    without,
    written,
)


def test_a_new_sheet_has_the_rules_numbers():
    sheet = made(
        ("Fighter", 5, "Champion"), items=["Chain Mail"], skills=("Perception",), expertise=("Athletics",)
    )
    assert values(sheet).items() >= {
        "HP": "44/44", "Second Wind": "3/3", "Action Surge": "1/1", "Hit dice d10": "5/5", "XP": "6500/14000",
        "Inspiration": "0/1", "AC": "16", "Level": "5", "Class": "Fighter 5 (Champion)", "Speed": "30 ft",
        "Initiative": "+2", "Proficiency": "+3", "CHA": "8 (-1)", "STR save": "+6", "DEX save": "+2",
        "Athletics": "+9", "Perception": "+4", "Passive Perception": "14",
    }.items()  # fmt: skip
    assert "Spell DC" not in values(sheet)
    assert refreshed(sheet) is sheet


@pytest.mark.parametrize(
    ("levels", "details", "ac"),
    [
        (
            ("Fighter", 1),
            {"items": ["Leather", "Plate", "Shield"], "features": ["Fighting Style: Defense"]},
            21,
        ),
        (("Fighter", 1), {"features": ["Defense"]}, 12),
        (("Fighter", 1), {"items": ["Plate (stowed)", "Half Plate, +1"], "scores": {"DEX": 18}}, 18),
        (("Fighter", 1), {"items": ["Plate", "Leather (worn)"]}, 13),
        (("Wizard", 1), {"items": ["Plate", "Shield", "Bracers of Defense", "Ring of Protection"]}, 15),
        (("Cleric", 1), {"items": ["Shield", "Bracers of Defense"]}, 14),
        (("Cleric", 1), {"items": ["Chain Mail"], "features": ["Divine Order: Protector"]}, 16),
        (("Cleric", 1), {"items": [Belonging("Chain Mail", equipped=True)]}, 16),
        (("Barbarian", 1), {"items": ["Leather", "Shield"]}, 16),
        (("Barbarian", 1), {"items": [Belonging("Leather", equipped=True)]}, 13),
        (("Monk", 1), {"scores": {"WIS": 16}}, 15),
        (("Sorcerer", 3, "Draconic Sorcery"), {"scores": {"CHA": 18}}, 16),
        (("Sorcerer", 1, "Draconic Bloodline"), {"edition": 2014}, 15),
        (("Rogue", 1), {"items": [Belonging("Cloak of Protection", equipped=False), "Studded Leather"]}, 14),
    ],
)
def test_armour_class(levels, details, ac):
    assert stat(made(levels, **details), "AC") == ac


@pytest.mark.parametrize(
    ("levels", "details", "name", "value"),
    [
        ([("Bard", 5)], {}, "Arcana", "+1"),
        ([("Bard", 5)], {}, "Initiative", "+2"),
        ([("Bard", 5)], {"edition": 2014}, "Initiative", "+3"),
        ([("Rogue", 5)], {"features": ["Alert"]}, "Initiative", "+5"),
        ([("Rogue", 5)], {"features": ["Alert"], "edition": 2014}, "Initiative", "+7"),
        ([("Paladin", 6)], {"scores": {"CHA": 16}}, "DEX save", "+5"),
        ([("Monk", 14)], {}, "INT save", "+5"),
        ([("Monk", 6)], {}, "Speed", "45 ft"),
        ([("Barbarian", 5)], {}, "Speed", "40 ft"),
        ([("Fighter", 1)], {"items": ["Plate"], "scores": {"STR": 14}}, "Speed", "20 ft"),
        ([("Wizard", 3)], {"species": "Dwarf", "features": ["Tough"]}, "HP", "29/29"),
        ([("Wizard", 3)], {"species": "Mountain Dwarf"}, "HP", "20/20"),
        ([("Fighter", 2), ("Sorcerer", 3, "Draconic Sorcery")], {}, "HP", "41/41"),
        ([("Wizard", 1)], {"items": ["Wand of the War Mage +2"]}, "Spell attack", "+4"),
    ],
)
def test_what_features_add_is_in_the_lines(levels, details, name, value):
    assert values(made(*levels, **details))[name] == value


def test_a_new_level_moves_everything_and_keeps_wounds_and_imported_differences():
    imported = character(("Wizard", 4), scores={"INT": 16})
    imported.shown, imported.left = {"HP": 30, "Perception": 5}, {"HP": 20, "Level 1 slots": 1, "XP": 3000}
    after = values(written(sheet_of(imported), "Level", "5"))
    assert after.items() >= {
        "HP": "26/36", "Level 1 slots": "1/4", "Level 3 slots": "2/2", "XP": "3000/14000", "Class": "Wizard 5",
        "Spell DC": "14", "Perception": "+5", "Passive Perception": "15",
    }.items()  # fmt: skip


def test_a_lost_level_takes_its_lines_away_but_nobody_s_last_hit_point():
    sheet = written(spent_to(made(("Wizard", 5)), "HP", 2), "Level", "4")
    assert values(sheet)["HP"] == "1/26"
    assert "Level 3 slots" not in values(sheet)
    assert values(written(sheet, "Level", "5"))["Level 3 slots"] == "2/2"


def test_someone_at_0_hp_stays_there():
    assert values(written(spent_to(made(("Rogue", 1)), "HP", 0), "CON", "18"))["HP"] == "0/12"


@pytest.mark.parametrize("text", ["18", "+4", "18 (+2)", "+4 (18)"])
def test_a_score_may_be_retyped_in_any_way(text):
    after = values(written(made(("Rogue", 1)), "DEX", text))
    assert (after["DEX"], after["AC"], after["DEX save"]) == ("18 (+4)", "14", "+6")


def test_a_number_set_by_hand_keeps_its_difference_and_its_words():
    sheet = holding(written(made(("Fighter", 1)), "AC", "13 (blessed)"), "Chain Mail")
    assert values(sheet)["AC"] == "17 (blessed)"


def test_an_item_raises_a_score_only_while_it_is_carried():
    strong = holding(made(("Rogue", 1), scores={"STR": 8}), "Gauntlets of Ogre Power")
    assert (values(strong)["STR"], values(strong)["Athletics"]) == ("19 (+4)", "+4")
    assert values(holding(strong, "Gauntlets of Ogre Power", 0))["STR"] == "8 (-1)"


def test_a_private_item_changes_nothing():
    sheet = entries.put(made(("Fighter", 1)), Entry(Section.ITEM, "Plate", 1, audience="7"))
    assert refreshed(sheet) is sheet


def test_a_deleted_line_stays_deleted():
    assert "XP" not in values(written(without(made(("Rogue", 1)), "XP"), "Level", "2"))


def test_the_build_follows_a_rewritten_class_line():
    sheet = written(made(("Fighter", 5, "Champion")), "Class", "fighter 3/wizard 3")
    assert [(each.name, each.level) for each in sheet.build.classes] == [("Fighter", 3), ("Wizard", 3)]
    assert values(sheet).items() >= {
        "Class": "Fighter 3 (Champion) / Wizard 3", "Level": "6", "Hit dice d6": "3/3", "Level 2 slots": "2/2",
    }.items()  # fmt: skip


def test_the_lines_follow_a_changed_build():
    sheet = made(("Fighter", 5))
    after = values(
        refreshed(replace(sheet, build=replace(sheet.build, classes=(ClassLevels("Fighter", 6),))))
    )
    assert (after["Level"], after["Class"]) == ("6", "Fighter 6")


def test_an_unreadable_class_line_is_kept_and_changes_nothing():
    sheet = written(made(("Fighter", 5)), "Class", "ask Sam")
    assert (values(sheet)["Class"], class_level(sheet, "fighter")) == ("ask Sam", 5)


def test_a_wand_keeps_its_charges_while_stowed():
    sheet = spent_to(made(("Wizard", 1), items=["Wand of Fireballs"]), "Wand of Fireballs", 2)
    sheet = entries.put(
        sheet, Entry(Section.ITEM, "Wand of Fireballs"), Entry(Section.ITEM, "Wand of Fireballs (stowed)", 1)
    )
    assert values(refreshed(sheet))["Wand of Fireballs"] == "2/7"


def test_each_resource_says_when_it_comes_back():
    sheet = made(("Fighter", 2), ("Warlock", 1), spells=(KnownSpell("misty step", free_uses=1),))
    assert refills(sheet) == {
        "HP": Refill.LONG_REST, "Pact slots": Refill.SHORT_REST, "Second Wind": Refill.ONE_ON_SHORT_REST,
        "Action Surge": Refill.SHORT_REST, "Misty Step": Refill.LONG_REST, "Hit dice d10": Refill.LONG_REST,
        "Hit dice d8": Refill.LONG_REST,
    }  # fmt: skip


def test_a_file_s_counters_are_kept_under_the_sheet_s_names_and_grow():
    imported = character(("Monk", 4), features=[Feature("Ki", uses=4), "Hand of Harm"])
    imported.shown = {"Ki Points": 4, "Hand of Harm": 2, "Luck dice": 3, "Sanity": 9}
    imported.left = {"Ki Points": 1, "Luck dice": 1, "Temp HP": 5}
    after = values(written(sheet_of(imported), "Level", "5"))
    assert [after[name] for name in ("Focus Points", "Hand of Harm", "Luck dice", "Temp HP")] == [
        "2/5",
        "2/2",
        "1/3",
        "5/5",
    ]
    assert imported.not_understood == ["Sanity: 9"]


def test_a_warlock_s_printed_slots_are_pact_slots():
    imported = character(("Warlock", 5))
    imported.shown, imported.left = {"Level 3 slots": 2}, {"Level 3 slots": 1}
    assert {name: value for name, value in values(sheet_of(imported)).items() if "slots" in name} == {
        "Pact slots": "1/2"
    }


def test_too_much_is_cut_to_a_sheet_s_limits_and_noted():
    features = [Feature(f"Gift {at} " + "x" * 200, uses=2) for at in range(90)]
    imported = character(("Wizard", 20), features=features, items=["Rope", "rope", "y" * 300])
    imported.notes = "z" * 5000
    sheet = sheet_of(imported)
    assert (
        entries.put(replace(sheet, entries={}), *sheet.entries.values()).entries.keys()
        == sheet.entries.keys()
    )
    assert sheet.entries["item:rope"].count == 2
    assert len(sheet.text) == entries.NOTES_LIMIT
    assert any("Gift 89" in each for each in imported.not_understood)


def test_the_rules_know_the_real_limits_of_a_sheet():
    sections = (Section.RESOURCE, Section.STAT, Section.ITEM, Section.CONDITION)
    real = [editor.NAME_LIMIT, entries.VALUE_LIMIT, entries.NOTES_LIMIT, editor.NUMBER_LIMIT]
    names = "NAME_LIMIT VALUE_LIMIT NOTES_LIMIT LARGEST MOST_RESOURCES MOST_STATS MOST_ITEMS MOST_CONDITIONS"
    assert [getattr(sheet_limits, name) for name in names.split()] == [
        *real,
        *map(entries.SECTION_LIMITS.get, sections),
    ]


def test_a_sheet_typed_by_hand_has_scores_and_is_left_alone():
    sheet = typed({"Strength": "17", "DEX": "+2", "Level": "9"})
    assert (score(sheet, "STR"), ability_modifier(sheet, "DEX"), score(sheet, "WIS")) == (17, 2, 10)
    assert (level_of(sheet), proficiency(sheet), level_of(typed({}))) == (9, 4, 1)
    assert refreshed(sheet) is sheet


@pytest.mark.parametrize("edition", [2014, 2024])
def test_levelling_by_the_line_gives_the_sheet_that_is_made_at_that_level(edition):
    for each in classes().values():
        sheet = made((each.name, 1, each.subclass.name), edition=edition, species="Drow")
        for level in (3, 11, 20, 6):
            sheet = written(sheet, "Level", str(level))
            fresh = made((each.name, level, each.subclass.name), edition=edition, species="Drow")
            assert values(sheet) | {"XP": ""} == values(fresh) | {"XP": ""}


def test_odd_values_never_raise_and_one_refresh_is_enough():
    random = Random(5)
    odd = [
        "0",
        "-3",
        "−1",
        "99999",
        "1" * 30,
        "lots",
        "d8",
        "()",
        "(",
        "/",
        "٣",
        "²",
        "Monk 0 / Bard",
        "3 Wizard (",
        "+",
    ]
    gear = [
        "Plate",
        "Shield +9",
        "Amulet of Health",
        "x (9d0-9)",
        "(1d8)",
        "(stowed)",
        "Scroll",
        "Staff of Power",
    ]
    for name in list(classes()) * 3:
        sheet = made((name, random.randint(1, 20)))
        for _ in range(12):
            stat_name = random.choice(
                ["Level", "Class", "CON", "WIS", "AC", "Proficiency", "Perception", "Speed"]
            )
            sheet = holding(
                written(sheet, stat_name, random.choice(odd)), random.choice(gear), random.randint(0, 1)
            )
            assert refreshed(sheet) is sheet
            assert line(sheet, "HP").count > 0
            assert attacks_of(sheet)[-1].name == "Unarmed Strike"
