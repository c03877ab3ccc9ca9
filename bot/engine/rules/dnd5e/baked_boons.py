"""Parts boons into what a sheet's numbers already hold, and what the referee adds to a roll."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from bot.domain.dnd5e.names import ABILITIES, SKILLS
from bot.domain.dnd5e.powers import Boons, Modifier

_FLAT = re.compile(r"[+-]?\d{1,4}")
_DRESS = ("armoured", "unarmoured")
# For each kind of number, the circumstances that are known without a roll.
_SETTLED = {
    "ac": _DRESS,
    "speed": _DRESS,
    "save": (*ABILITIES, *_DRESS),
    "check": (*SKILLS, *_DRESS),
    "attack": ("melee", "ranged", "weapon", "spell"),
    "damage": ("melee", "ranged", "weapon"),
    "initiative": (),
    "spell dc": (),
    "hp per level": (),
}


def is_baked(modifier: Modifier) -> bool:
    """Say whether a modifier's number is part of a derived line or of an attack's numbers."""
    settled = _SETTLED.get(modifier.to)
    if settled is None or modifier.type or not _FLAT.fullmatch(modifier.by):
        return False
    return all(each in settled or set(each.split()) <= set(settled) for each in modifier.only)


def baked_total(modifiers: Iterable[Modifier], to: str, *circumstances: str) -> int:
    """Add up the baked modifiers to one number."""
    return sum(
        int(each.by) for each in modifiers if each.to == to and _holds(each, circumstances) and is_baked(each)
    )


def joined(all_boons: Collection[Boons]) -> Boons:
    """Make one of several boons."""
    return Boons(
        tuple(each for boons in all_boons for each in boons.modifiers),
        tuple(dict.fromkeys(each for boons in all_boons for each in boons.resistances)),
        tuple(dict.fromkeys(each for boons in all_boons for each in boons.immunities)),
        tuple(dict.fromkeys(each for boons in all_boons for each in boons.vulnerabilities)),
        max((boons.base_ac for boons in all_boons), default=0),
        max((boons.least_ac for boons in all_boons), default=0),
        tuple(each for boons in all_boons for each in boons.scores),
    )


def unbaked(boons: Boons) -> Boons:
    """Leave out of boons all that the sheet's numbers hold."""
    left = (replace(each, by="") if is_baked(each) else each for each in boons.modifiers)
    modifiers = tuple(each for each in left if each.by or each.edge)
    return Boons(modifiers, boons.resistances, boons.immunities, boons.vulnerabilities)


def _holds(modifier: Modifier, circumstances: tuple[str, ...]) -> bool:
    return not modifier.only or any(
        each in circumstances or set(each.split()) <= set(circumstances) for each in modifier.only
    )
