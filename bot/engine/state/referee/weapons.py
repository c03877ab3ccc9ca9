"""What a character can attack with, by their inventory and their system's kinds of weapon."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.domain.game_system import FightRule, GameSystem, Weapon
from bot.domain.state import Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.ratings import find_rating, plain_name
from bot.engine.state.referee.ruleset import ruleset_of
from bot.engine.state.sheets import entries

ATTACK, DEFENCE, DAMAGE = "Attack", "Defence", "Damage"  # the stats of the GM's characters
UNARMED = "bare hands"
_DICE = re.compile(r"\(.*?\b([0-9]?d[0-9]{1,3}(?: ?[-+] ?[0-9]{1,3})?)\b")
_HEALS = re.compile(r"\b(?:hp|heal\w*|cure\w*)\b", re.I)


@dataclass(frozen=True, slots=True)
class Arms:
    """One way for a character to attack."""

    name: str
    stat: str
    dice: str
    ranged: bool = False


def dice_in(name: str) -> str:
    """Read the dice in an item's brackets: `d6+2` for `healing draught (d6+2 HP)`."""
    found = _DICE.search(name)
    return found[1].replace(" ", "") if found else ""


def attacks_of(system: GameSystem, sheet: Sheet) -> list[Arms]:
    """List a character's attacks: each weapon that they carry, and then their bare hands."""
    if system.fight is None:
        return []
    if ruleset := ruleset_of(system):
        return ruleset.attacks_of(sheet)
    carried = (_armed(system, system.fight, sheet, each.name) for each in sheet.section(Section.ITEM))
    return [*filter(None, carried), _arms(system, sheet, UNARMED, system.fight.unarmed)]


def named_attack(system: GameSystem, sheet: Sheet, using: str) -> Arms | None:
    """Find the attack that a name means, whether or not they carry it. None if the system does not know it."""
    if fold(using) in (UNARMED, "unarmed", "fist", "fists"):
        return next(reversed(attacks_of(system, sheet)), None)
    line = entries.find_loosely(sheet, using, Section.ITEM)
    return _armed(system, system.fight, sheet, line.name if line else using) if system.fight else None


def own_attack(sheet: Sheet, *, ranged: bool) -> Arms | None:
    """Give the attack of one of the GM's characters, if their sheet has one."""
    attack, damage = (entries.find(sheet, each, Section.STAT) for each in (ATTACK, DAMAGE))
    if sheet.player_id or attack is None:
        return None
    return Arms("", attack.name, damage.text if damage else "", ranged)


def _armed(system: GameSystem, rules: FightRule, sheet: Sheet, name: str) -> Arms | None:
    text = plain_name(name)
    known = [(len(found[0]), each) for each in rules.weapons if (found := _pattern(each.words).search(text))]
    dice = "" if _HEALS.search(name) else dice_in(name)
    if not (known or dice):
        return None
    arms = _arms(system, sheet, name, max(known, key=lambda each: each[0])[1] if known else rules.unarmed)
    return replace(arms, dice=dice or arms.dice, name=name.partition(" (")[0])


@lru_cache(maxsize=512)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    """Finds any of a weapon's words in a folded name, the longest first. Every item is tried on every turn."""
    forms = sorted((re.escape(fold(each)) for each in words), key=len, reverse=True)
    return re.compile(rf"(?<!\S)(?:{'|'.join(forms) or '(?!)'})s?(?!\S)")


def _arms(system: GameSystem, sheet: Sheet, name: str, weapon: Weapon) -> Arms:
    def value(stat: str) -> int:
        rating = find_rating(system, sheet, stat)
        return rating.value if rating else 0

    stat = max(weapon.stats, key=value) if len(weapon.stats) > 1 else weapon.stats[0]
    return Arms(name, stat, weapon.dice, weapon.ranged)
