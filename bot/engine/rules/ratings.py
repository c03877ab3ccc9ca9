"""Finds what a character has in a stat, a skill or a move, for a check by their game system."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TypeVar

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem, Mechanic, NamedMove
from bot.domain.phrases import Listed
from bot.domain.state import Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.stat_names import is_ability, is_count, synonyms
from bot.engine.text import clip

T = TypeVar("T")

_BRACKETS = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_SIGNED = re.compile(r"\(([-+][0-9]{1,6})\)")
_LEADING = re.compile(r"([-+]?)([0-9]{1,6})(?![0-9]*d[0-9])")
_MINUS = str.maketrans("−–", "--")
_MOST_ADDED = 3


@dataclass(frozen=True, slots=True)
class Rating:
    """What a check is made with."""

    name: str  # as the sheet or the system spells it
    value: int
    move: NamedMove | None = None


def plain_name(name: str) -> str:
    """Fold a name without what is in brackets: `healing draught` for `Healing draught (d6+2 HP)`."""
    return fold(_BRACKETS.sub("", name)) or fold(name)


def by_name(things: Mapping[str, T], name: str) -> T | None:
    """Look a name up among a system's, whatever its case or brackets."""
    wanted = plain_name(name)
    return next((thing for key, thing in things.items() if fold(key) == wanted), None)


def stat_number(system: GameSystem, name: str, text: str) -> int | None:
    """Read a stat as people write it: `+2`, `16 (+3)`, `65% (32/13)`, `Good` or `●●○`. None if it is no number."""
    text, check = text.translate(_MINUS).strip(), system.check
    is_added = check.mechanic is Mechanic.TOTAL
    if is_added and (modifier := _SIGNED.search(text)):
        return int(modifier[1])
    if number := _LEADING.match(text):
        value = int(number[0])
        is_score = is_added and check.sides == 20 and is_ability(name) and not number[1] and value > 5
        return (value - 10) // 2 if is_score else value
    if text and not text.strip("●○• "):
        return len(text.replace("○", "").replace(" ", ""))
    return by_name(check.ladder, text)


def ratings_of(system: GameSystem, sheet: Sheet | None) -> dict[str, Rating]:
    """List all that a character can check, by folded name: their own lines, and then the system's skills and moves."""
    found: dict[str, Rating] = {}
    for line in sheet.section(Section.STAT) if sheet else ():
        if (value := stat_number(system, line.name, line.text)) is not None and not is_count(line.name):
            found.setdefault(fold(line.name), Rating(line.name, value))
    if sheet and system.check.mechanic is Mechanic.ROLL_UNDER:  # Sanity and Luck
        for line in sheet.section(Section.RESOURCE):
            if not line.is_health:
                found.setdefault(fold(line.name), Rating(line.name, line.count))
    for name, value in _creatures(system).bonuses(sheet).items() if system.ruleset and sheet else ():
        found[fold(name)] = Rating(name, value)
    for name, value in system.check.skills.items():
        if _exactly(found, name) is None:
            found[fold(name)] = Rating(name, value)
    for move in system.moves:
        stat = _exactly(found, move.stat)
        found[fold(move.name)] = Rating(stat.name if stat else move.stat, stat.value if stat else 0, move)
    return found


def find_rating(system: GameSystem, sheet: Sheet | None, name: str) -> Rating | None:
    """Find a rating by its name, its usual short form or its beginning. `Body + Brawl` adds two together."""
    known = ratings_of(system, sheet)
    name = _creatures(system).usual_name(name) if system.ruleset else name
    parts = [_one(known, part) for part in name.split("+", _MOST_ADDED - 1)]
    found = [each for each in parts if each]
    if len(found) < len(parts):
        return None
    move = next((each.move for each in found if each.move), None)
    if move and len(found) > 1:  # the move, with another stat than its usual one
        found = [each for each in found if not each.move] or found[:1]
    return Rating(" + ".join(each.name for each in found), sum(each.value for each in found), move)


def required_rating(system: GameSystem, sheet: Sheet, name: str) -> Rating:
    """Find a rating, or refuse with those that there are. The GM's characters can try anything."""
    own = {fold(each.name) for each in sheet.entries.values()}
    found = find_rating(system, sheet, name)
    if (
        not sheet.player_id
        and not sheet.shared
        and not (found and system.ruleset)
        and not (found and own >= set(map(fold, found.name.split("+"))))
    ):
        return Rating(found.name if found else clip(name.strip(), 40), system.check.npc_rating)
    if found is None:
        raise LongtaleError(
            "{name} has nothing called “{stat}” to roll. They have {stats}.",
            name=sheet.name,
            stat=clip(name, 40),
            stats=clip(", ".join(_titles(ratings_of(system, sheet).values())), 700),
        )
    return found


def rating_titles(system: GameSystem, sheet: Sheet | None) -> list[str]:
    """List the names of all that a character can check, for completion."""
    return _titles(ratings_of(system, sheet).values())


def _creatures(system: GameSystem) -> ModuleType:
    """A ruleset's module with `bonuses(sheet)`, all that a sheet can roll, and `usual_name(typed)`."""
    return import_module(f"bot.engine.rules.{system.ruleset}.creatures")


def _titles(ratings: Iterable[Rating]) -> list[str]:
    return [each.move.name if each.move else each.name for each in ratings]


def _exactly(known: Mapping[str, Rating], name: str) -> Rating | None:
    """By its whole name, or failing that without a speciality: `Fighting` finds `Fighting (Brawl)`."""
    found = next((known[each] for each in (fold(name), *synonyms(name)) if each in known), None)
    if found:
        return found
    alike = [each for each in known.values() if not each.move and plain_name(each.name) == fold(name)]
    return max(alike, key=lambda each: each.value, default=None)


def _one(known: Mapping[str, Rating], name: str) -> Rating | None:
    wanted = fold(name)
    if (found := _exactly(known, name)) or len(wanted) < 3:
        return found
    close = [each for key, each in known.items() if key.startswith(wanted)] or [
        each for key, each in known.items() if f" {wanted} " in f" {key} "
    ]
    if len(close) > 1:
        raise LongtaleError(
            "“{name}” could be {names}. Spell it out.", name=name.strip(), names=Listed(_titles(close), "or")
        )
    return next(iter(close), None)
