"""Levelling up and preparing spells, for built, imported, multiclass and 2014 characters."""

from dataclasses import replace

import pytest

from bot.domain.dnd5e.characters import Build, Character, ClassLevels, KnownSpell, Refill
from bot.domain.errors import LongtaleError
from bot.domain.state_fields import entity_of, fields_of
from bot.engine.rules.dnd5e.building.choices import Answers, Own, choice_keyed
from bot.engine.rules.dnd5e.building.levels import (
    classes_open_to,
    gained,
    levelled_up,
    open_choices,
    with_choices,
    with_level_moved,
)
from bot.engine.rules.dnd5e.building.new_characters import build_character
from bot.engine.rules.dnd5e.building.own_content import with_own
from bot.engine.rules.dnd5e.building.preparing import preparation_choices, with_prepared
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.derived import refreshed
from bot.engine.rules.dnd5e.scores import level_of, score
from bot.engine.rules.dnd5e.spellcasting import spells_of
from bot.engine.state.dnd5e.drafts import written_own
from bot.engine.state.sheets import characters
from bot.engine.state.sheets.parsing.sheet_parser import set_field

SCORES = {"STR": 14, "DEX": 14, "CON": 14, "INT": 16, "WIS": 16, "CHA": 12}


def imported(*classes, edition=2024, spells=(), **shown):
    build = Build(
        classes=classes, edition=edition, skills=("Stealth", "Arcana"), spells=tuple(map(KnownSpell, spells))
    )
    return sheet_of(Character(name="Vex", build=build, scores=SCORES, shown=shown))


def built(name, level):
    return sheet_of(build_character(name, level))


def counts(sheet):
    return {each.key: each.count for each in open_choices(sheet)}


def prepared(sheet):
    return {each.name for each, spell in spells_of(sheet) if each.prepared and spell.level}


@pytest.mark.parametrize(
    ("levels", "edition", "expected"),
    [
        (ClassLevels("Fighter", 4, "Champion"), 2024, {}),
        (ClassLevels("Fighter", 3, "Champion"), 2024, {"feat4": 1, "scores4": 1, "masteries": 1}),
        (ClassLevels("Fighter", 3, "Champion"), 2014, {"feat4": 1, "scores4": 1}),
        (ClassLevels("Fighter", 6, "Eldritch Knight"), 2014, {"feature7": 3, "spells": 1}),
        (ClassLevels("Rogue", 5, "Thief"), 2014, {"expertise": 2}),
        (ClassLevels("Wizard", 1), 2014, {"subclass": 1, "spellbook": 2, "spells": 1}),
        (ClassLevels("Wizard", 1), 2024, {"expertise": 1, "spellbook": 2, "spells": 1}),
        (ClassLevels("Sorcerer", 2, "Wild Magic"), 2014, {"metamagic": 2, "spells": 1}),
        (ClassLevels("Paladin", 1), 2014, {"style": 1, "spells": 2}),
        (ClassLevels("Warlock", 10, "The Fiend"), 2014, {"arcanum6": 1, "spells": 1}),
        (ClassLevels("Monk", 5, "Warrior of Mercy"), 2024, {"feature6": 3}),
        (ClassLevels("Blood Hunter", 3, "Lycan", hit_die=10), 2014, {"feat4": 1, "scores4": 1}),
        (ClassLevels("Artificer", 2), 2014, {"subclass": 1}),
    ],
)
def test_only_the_new_levels_choices_are_offered(levels, edition, expected):
    sheet = imported(levels, edition=edition)
    assert (open_choices(sheet), gained(sheet)) == ([], [])
    raised = entity_of("", fields_of(levelled_up(sheet)))
    assert counts(raised) == expected
    assert open_choices(with_choices(raised)) == []


def test_a_level_written_on_the_sheet_opens_the_same_choices_and_keeps_wounds():
    sheet = set_field(imported(ClassLevels("Fighter", 3, "Champion"), HP=31), "HP", "-10")
    raised = refreshed(set_field(sheet, "Level", "6"))
    assert list(counts(raised)) == ["feat4", "scores4", "feat6", "scores6", "masteries"]
    assert list(map(str, gained(raised)))[:3] == ["HP +24", "Proficiency +1", "Extra Attack"]
    taken = with_choices(raised, Answers({"scores4": ("CON +2",)}))
    assert (taken.health.count, taken.health.maximum, score(taken, "STR")) == (51, 61, 16)


def test_losing_a_level_and_gaining_it_again_gives_no_second_feat():
    assert counts(levelled_up(refreshed(set_field(built("Monk", 4), "Level", "3")))) == {}


def test_level_20_is_the_last_and_a_typed_sheet_only_changes_its_line():
    assert level_of(levelled_up(built("Bard", 20))) == 20
    typed = set_field(characters.starter("Ana"), "Level", "3")
    assert (level_of(levelled_up(typed)), levelled_up(typed).health) == (4, typed.health)


def test_a_second_class_needs_its_prerequisites_and_brings_its_first_choices():
    fighter = built("Fighter", 3)
    assert classes_open_to(fighter) == ["Fighter", "Barbarian", "Rogue"]
    with pytest.raises(LongtaleError, match="needs 13 in INT"):
        levelled_up(fighter, "wizard")
    moved = with_level_moved(levelled_up(fighter), "Rogue")
    assert moved == levelled_up(fighter, "Rogue")
    assert counts(moved) == {"skills": 1, "expertise": 2, "masteries": 2}
    assert moved.entries["stat:class"].text == "Fighter 3 (Champion) / Rogue 1"


def test_a_second_casting_class_learns_at_its_own_level_and_with_its_own_ability():
    sheet = levelled_up(imported(ClassLevels("Cleric", 7, "Life Domain"), spells=["Command"]), "Wizard")
    assert {each.spell_level for each in choice_keyed(open_choices(sheet), "spellbook").options} == {1}
    taken = with_choices(sheet)
    assert {each.ability for each in taken.build.spells if each.name != "Command"} == {"INT"}
    assert {each.key: each.count for each in preparation_choices(taken)} == {
        "cleric-prepared": 11,
        "wizard-prepared": 4,
    }


def test_two_classes_choices_are_kept_apart():
    sheet = imported(ClassLevels("Fighter", 3, "Champion"), ClassLevels("Rogue", 3, "Thief"))
    sheet = levelled_up(levelled_up(sheet, "Fighter"), "Rogue")
    assert {"fighter-feat4", "rogue-feat4"} <= set(counts(sheet))
    assert sum(score(with_choices(sheet), each) for each in SCORES) == sum(SCORES.values()) + 4


def test_another_books_feat_keeps_its_words_counter_and_increase():
    sheet = levelled_up(built("Rogue", 3))
    own = written_own(
        "feat", "Shadow Step", "Increase your Dexterity score by 1. You can blink.", uses="2/Short Rest"
    )
    taken = with_choices(sheet, Answers().bringing(choice_keyed(open_choices(sheet), "feat4"), own))
    feat = taken.build.features[-1]
    assert (feat.text, feat.refill, score(taken, "DEX")) == (own.text, Refill.SHORT_REST, 18)
    assert taken.entries["resource:shadow step"].count == 2


def test_another_books_subclass_gets_none_of_the_open_ones_features():
    sheet = levelled_up(built("Cleric", 2))
    answers = Answers().bringing(choice_keyed(open_choices(sheet), "subclass"), Own("subclass", "War Domain"))
    assert {each.key: each.count for each in open_choices(sheet, answers)} == {
        "subclass": 1,
        "feature3": 3,
        "spells": 1,
    }
    assert "Aid" not in prepared(with_choices(sheet, answers))


def test_a_written_features_numbers_are_read_and_writing_it_again_replaces_it():
    text = (
        "As a bonus action, one foe must succeed on a DC 13 Dexterity saving throw or take 2d6 fire damage."
    )
    build = with_own(
        with_own(Build(), Own("feature", "Ember", "Old words")), Own("feature", "Ember", text, uses=2)
    )
    (power,) = (each.power for each in build.features)
    assert (power.timing, power.spends, power.effects[0].dc, power.effects[0].damage[0].dice) == (
        "bonus action",
        "Ember",
        13,
        "2d6",
    )


def test_a_wizard_prepares_from_the_book_and_loses_nothing_from_it():
    sheet = built("Wizard", 1)
    (choice,) = preparation_choices(sheet)
    assert len(choice.options) == 6
    assert with_prepared(sheet, Answers()) == sheet
    changed = with_prepared(sheet, Answers().picking(choice, ["Detect Magic"], ["Detect Magic", "Sleep"]))
    assert prepared(changed) ^ prepared(sheet) == {"Detect Magic", "Sleep"}
    assert len(changed.build.spells) == len(sheet.build.spells)


def test_a_cleric_prepares_from_the_whole_list_and_keeps_another_books_spell():
    sheet = imported(ClassLevels("Cleric", 3, "Life Domain"), spells=["Bless", "Command"])
    sheet = replace(sheet, build=with_own(sheet.build, Own("spell", "Dawn Hymn", "It soothes.", level=1)))
    (choice,) = preparation_choices(sheet)
    assert "Bless" not in [each.name for each in choice.options]
    wanted = ["Bane", "Silence", "Augury", "Sanctuary", "Guiding Bolt", "Healing Word"]
    changed = with_prepared(sheet, Answers().picking(choice, wanted))
    assert prepared(changed) == {*wanted, "Aid", "Bless", "Cure Wounds", "Lesser Restoration"}
    assert "Dawn Hymn" in [each.name for each in preparation_choices(changed)[0].options]


@pytest.mark.parametrize("uses", ["many", "-2", "5000"])
def test_uses_that_are_no_count_are_refused(uses):
    with pytest.raises(LongtaleError, match="Write uses as a number"):
        written_own("feat", "Lucky", uses=uses)
