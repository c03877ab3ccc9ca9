"""The compiled classes and origins, and what levels in classes add up to."""

import pytest

from bot.domain.dnd5e.characters import ClassLevels
from bot.engine.rules.dnd5e.class_levels import class_line, pact_slots, read_class_line, spell_slots
from bot.engine.rules.dnd5e.classes import backgrounds, classes, feats, level_for_xp, species, xp_for_level
from bot.engine.rules.dnd5e.spells import find_spell


def test_the_open_rules_are_all_there():
    assert [len(each()) for each in (classes, species, backgrounds, feats)] == [12, 9, 4, 17]
    fighter = classes()["fighter"]
    assert (fighter.hit_die, fighter.saves, fighter.subclass.name) == (10, ("STR", "CON"), "Champion")
    assert [fighter.column("Second Wind", level) for level in (0, 1, 4, 20)] == [0, 2, 3, 4]


def test_every_spell_that_a_subclass_or_a_species_gives_exists():
    lists = [each.subclass.spells for each in classes().values()]
    lists += classes()["druid"].subclass.spells_by_choice.values()
    lists += [it.spells for each in species().values() for it in (each, *each.lineages)]
    names = [gain.name for each in lists for gain in each]
    assert len(names) > 80
    assert [name for name in names if not find_spell(name)] == []


def test_the_slots_that_are_worked_out_are_those_of_each_class_s_own_table():
    tables = [each for each in classes().values() if each.slots]
    assert len(tables) == 7
    for each in tables:
        assert (
            tuple(spell_slots([ClassLevels(each.name, level)], 2024) for level in range(1, 21)) == each.slots
        )


@pytest.mark.parametrize(
    ("line", "edition", "slots"),
    [
        ("Paladin 1", 2014, ()),
        ("Paladin 5", 2014, (4, 2)),
        ("Artificer 1", 2014, (2,)),
        ("Fighter 2 (Eldritch Knight)", 2024, ()),
        ("Rogue 7 (Arcane Trickster)", 2024, (4, 2)),
        ("Paladin 3 / Sorcerer 3", 2014, (4, 3)),
        ("Paladin 3 / Sorcerer 3", 2024, (4, 3, 2)),
        ("Fighter 4 (Eldritch Knight) / Wizard 1", 2024, (3,)),
        ("Warlock 5 / Bard 1", 2024, (2,)),
    ],
)
def test_slots_of_half_third_and_several_classes(line, edition, slots):
    assert spell_slots(read_class_line(line), edition) == slots


def test_pact_slots_are_apart():
    assert pact_slots(read_class_line("Warlock 5 / Bard 9"), 2024) == (2, 3)


@pytest.mark.parametrize(
    ("written", "line"),
    [
        ("fighter 3/rogue 2", "Fighter 3 / Rogue 2"),
        ("Level 5 Champion Fighter", "Fighter 5 (Champion)"),
        ("Fighter (Battle Master) 5", "Fighter 5 (Battle Master)"),
        ("Fighter 5, Champion", "Fighter 5 (Champion)"),
        ("Druid 3 (Circle of the Land (Arid))", "Druid 3 (Circle of the Land (Arid))"),
        ("Blood Hunter 4", "Blood Hunter 4"),
        ("Wizard 99", "Wizard 20"),
        ("see my notes", ""),
    ],
)
def test_a_class_line_is_read_as_people_write_it(written, line):
    assert class_line(read_class_line(written)) == line


def test_experience_and_levels():
    assert [level_for_xp(xp) for xp in (-5, 299, 300, 6499, 6500, 10**9)] == [1, 1, 2, 4, 5, 20]
    assert [xp_for_level(level) for level in (1, 5, 20, 21)] == [0, 6500, 355000, 355000]
