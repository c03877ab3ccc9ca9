"""What the usual names on a character sheet mean, whichever game it is from."""

import re
from functools import lru_cache

from bot.domain.state import Entry, Section
from bot.domain.words import fold


def _names(listed: str) -> frozenset[str]:
    return frozenset(map(fold, listed.split(",")))


_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# Names for one thing.
_SYNONYMS = (
    *((each[:3], each) for each in _ABILITIES),
    ("hp", "hit points", "hit point", "hitpoints", "hit protection"),
    ("ac", "armor class", "armour class"),
    ("xp", "exp", "experience", "experience points"),
    ("level", "lvl"),
    ("defence", "defense"),
    ("armour", "armor"),
    ("san", "sanity"),
    ("wil", "willpower"),
    ("gp", "gold", "gold pieces"),
    ("sp", "silver", "silver pieces"),
    ("cp", "copper", "copper pieces"),
    ("pp", "platinum", "platinum pieces"),
)
_GROUP_OF = {name: group for group in _SYNONYMS for name in group}
_MODIFIERS = _names(
    "acrobatics, animal handling, arcana, athletics, deception, history, insight, intimidation, "
    "investigation, medicine, nature, perception, performance, persuasion, religion, sleight of hand, "
    "stealth, survival, initiative, init, proficiency, prof, attack, fortitude, fort, reflex, ref, will, wil"
)
_COUNTS = _names("xp, exp, experience, experience points, level, lvl, age, kills")
# Their values are words, so they can be written with no colon: Languages Common, Goblin.
_WORDY = _names(
    "name, character name, player, player name, class, class & level, subclass, race, species, ancestry, "
    "background, alignment, occupation, languages, senses, resistances, immunities, vulnerabilities, "
    "damage resistances, damage immunities, damage vulnerabilities, condition immunities, proficiencies"
)
# A slash in one of these is no pool: CR 1/4.
_FRACTIONS = _names("cr, challenge, challenge rating, range, reach, vision, born, date, birthday, attacks")
_OTHERS = _names(
    "speed, move, movement, size, build, luck, dodge, damage, damage bonus, magic points, mana, hit dice, "
    "proficiency bonus, passive perception, temp hp, max hp, current hp, grit, stress, siz, app, pow, edu, mp"
)
_SURELY_MONEY = _names("gold, silver, copper, platinum, gp, coins, cash, money, credits, gold pieces")
_MONEY = _SURELY_MONEY | _names("sp, cp, pp")  # also spell, character and power points
_USUAL = frozenset(_GROUP_OF) | _MODIFIERS | _COUNTS | _WORDY | _FRACTIONS | _OTHERS | _MONEY


@lru_cache(maxsize=256)
def synonyms(name: str) -> tuple[str, ...]:
    """List the usual names for the same stat, folded, with this one among them."""
    return _GROUP_OF.get(fold(name), (fold(name),))


@lru_cache(maxsize=256)
def is_usual(name: str) -> bool:
    """Say whether it is a name that sheets commonly have."""
    return fold(name) in _USUAL or is_health(name)


def is_known(name: str) -> bool:
    """Say whether it is a usual stat, or an abbreviation in capitals."""
    return is_usual(name) or re.fullmatch("[A-Z]{2,4}", name) is not None


def is_ability(name: str) -> bool:
    """Say whether it is one of the six abilities, such as STR."""
    return synonyms(name)[-1] in _ABILITIES


def is_health(name: str) -> bool:
    """Say whether it is what damage is taken from, in any game."""
    return is_hp(name) or Entry(Section.RESOURCE, name).is_health


def is_hp(name: str) -> bool:
    """Say whether it is a spelling of hit points."""
    return "hp" in synonyms(name)


def is_modifier(name: str) -> bool:
    """Say whether it is added to a roll, so that `+3` is its value and not a change to it."""
    last = fold(name).rpartition(" ")[2]
    return is_ability(name) or fold(name) in _MODIFIERS or last in ("bonus", "mod", "modifier", "save", "hit")


def is_count(name: str) -> bool:
    """Say whether it counts upward with no real maximum, as experience does."""
    return fold(name) in _COUNTS


def is_wordy(name: str) -> bool:
    """Say whether its value is words, as a class's is."""
    return fold(name) in _WORDY


def is_fraction(name: str) -> bool:
    """Say whether a slash in its value is no pool, as in `CR 1/4`."""
    return fold(name) in _FRACTIONS


def is_money(name: str, *, surely: bool = False) -> bool:
    """Say whether it is a currency. With `surely`, not one that could also be points of some kind."""
    return fold(name) in (_SURELY_MONEY if surely else _MONEY)
