"""What each level of a class brings to be chosen, in either edition and for a class of another book."""

from dataclasses import replace

from bot.domain.dnd5e.characters import ClassLevels
from bot.engine.rules.dnd5e.class_levels import casting, class_named, open_subclass, pact_slots, spell_slots
from bot.engine.rules.dnd5e.classes import LevelGain, classes
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.older_rules import older_features

IMPROVEMENT, EPIC_BOON, SUBCLASS = "Ability Score Improvement", "Epic Boon", "Subclass"
CANTRIPS, PREPARED, MASTERIES = "Cantrips", "Prepared Spells", "Weapon Mastery"
INVOCATIONS, METAMAGIC = "Eldritch Invocations", "Metamagic"

_USUAL_IMPROVEMENTS = (4, 8, 12, 16)
_OLDER_SUBCLASS_LEVELS = {"Cleric": 1, "Sorcerer": 1, "Warlock": 1, "Druid": 2, "Wizard": 2}
_OLDER_REPEATS = {
    "Bard": (LevelGain(10, "Expertise"),),
    "Rogue": (LevelGain(6, "Expertise"),),
    "Warlock": tuple(LevelGain(level, "Mystic Arcanum") for level in (13, 15, 17)),
}
# Columns that the classes' own tables lack or that were different in 2014, as the level at which each one more comes.
_STEPS = {
    ("Sorcerer", METAMAGIC): (2, 2, 10, 10, 17, 17),
    **{(name, MASTERIES): (1, 1) for name in ("Paladin", "Ranger", "Rogue")},
}
_OLDER_STEPS = {
    ("Bard", PREPARED): (1, 1, 1, *range(1, 12), 10, 13, 14, 14, 15, 17, 18, 18),
    ("Ranger", PREPARED): (2, 2, *range(3, 20, 2)),
    ("Sorcerer", PREPARED): (1, *range(1, 12), 13, 15, 17),
    ("Sorcerer", METAMAGIC): (3, 3, 10, 17),
    ("Warlock", INVOCATIONS): (2, 2, 5, 7, 9, 12, 15, 18),
}
_THIRD_CASTER_STEPS = {CANTRIPS: (3, 3, 10), PREPARED: (3, 3, 3, 4, 7, 8, 10, 11, 13, 14, 16, 19, 20)}
_OLDER_LEVELS_PER_SPELL = {"Cleric": 1, "Druid": 1, "Wizard": 1, "Paladin": 2}


def open_levels(levels: ClassLevels) -> range:
    """Give the levels of a class whose choices have not been made."""
    return range(levels.settled + 1, levels.level + 1)


def known_name(levels: ClassLevels) -> str:
    """Name a class as the open rules do. One of another book has no name there."""
    rules = classes().get(key_of(levels.name))
    return rules.name if rules else ""


def class_gains(levels: ClassLevels, edition: int) -> list[LevelGain]:
    """List the features that a class's open levels bring, with its subclass and improvements."""
    name = known_name(levels)
    if not name:
        usual = (LevelGain(level, IMPROVEMENT) for level in _USUAL_IMPROVEMENTS)
        gains = [LevelGain(3, SUBCLASS), *usual, LevelGain(19, EPIC_BOON)]
    elif edition == 2014:
        gains = [
            LevelGain(_OLDER_SUBCLASS_LEVELS.get(name, 3), SUBCLASS),
            *(each for each in classes()[key_of(name)].features if each.name in (IMPROVEMENT, EPIC_BOON)),
            *older_features(name),
            *_OLDER_REPEATS.get(name, ()),
        ]
    else:
        gains = [
            replace(each, name=SUBCLASS) if each.name.endswith(SUBCLASS) else each
            for each in classes()[key_of(name)].features
        ]
    return [each for each in gains if each.level in open_levels(levels)]


def subclass_gains(levels: ClassLevels, edition: int) -> list[LevelGain]:
    """List what the open rules' subclass brings at the open levels. Every subclass gains at those same levels."""
    rules = class_named(levels.name)
    if rules is None:
        return []
    gains = older_features(rules.subclass.name) if edition == 2014 else rules.subclass.features
    return [each for each in gains if each.level in open_levels(levels)]


def gains_of(levels: ClassLevels, edition: int) -> list[LevelGain]:
    """List what the open levels bring that the rules know of, by level."""
    own = subclass_gains(levels, edition) if open_subclass(levels) else []
    return sorted([*class_gains(levels, edition), *own], key=lambda each: each.level)


def count_at(levels: ClassLevels, edition: int, column: str, level: int, modifier: int = 0) -> int:
    """Count a class's cantrips, spells, masteries or options at a level. `modifier` is that of its casting."""
    name = known_name(levels)
    if level <= 0 or not name or (edition == 2014 and column == MASTERIES):
        return 0
    steps = (_OLDER_STEPS if edition == 2014 else _STEPS).get((name, column))
    if casting(levels, edition) == "third":
        steps = _THIRD_CASTER_STEPS.get(column, steps)
    if steps:
        return sum(each <= level for each in steps)
    if edition == 2014 and column == PREPARED and (share := _OLDER_LEVELS_PER_SPELL.get(name)):
        return max(level // share + modifier, 1) if level >= share else 0
    return classes()[key_of(name)].column(column, level)


def increases(levels: ClassLevels, edition: int, column: str, modifier: int = 0) -> dict[int, int]:
    """Say how many more of something each open level brings."""
    return {
        level: count_at(levels, edition, column, level, modifier)
        - count_at(levels, edition, column, level - 1, modifier)
        for level in open_levels(levels)
    }


def highest_spell(levels: ClassLevels, edition: int, level: int) -> int:
    """Give the highest level of spell that a class can learn at a level, whatever other classes add to its slots."""
    alone = [replace(levels, level=level)]
    return max(len(spell_slots(alone, edition)), pact_slots(alone, edition)[1])
