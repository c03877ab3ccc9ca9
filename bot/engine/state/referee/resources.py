"""Spending and regaining resources, rolling amounts, and taking such changes back."""

import re
from dataclasses import replace

from bot.domain.decisions import Shift
from bot.domain.errors import LongtaleError
from bot.domain.game_system import Cost, GameSystem, Track
from bot.domain.results import RollMade
from bot.domain.state import Entry, Section
from bot.domain.words import fold
from bot.engine.rules import dice, dice_notation
from bot.engine.rules.stat_names import is_count
from bot.engine.state.referee import conditions
from bot.engine.state.referee.board import Board, Pieces
from bot.engine.state.sheets import entries

_WHOLE = re.compile(r"[-+]?[0-9]{1,7}")
_COUNTED = re.compile(r"(?:([0-9]{1,6}) ?x? +)?(.+?)(?: +x? ?([0-9]{1,6}))?", re.S)
CLOCK_SHIFT, _DEAD = "clock", "dead"


def track_of(system: GameSystem, name: str) -> Track | None:
    """Find the rule of a resource that fills up as it is spent."""
    return next((each for each in system.tracks if fold(each.resource) == fold(name)), None)


def is_uncapped(system: GameSystem, name: str) -> bool:
    """Whether a resource can be gained past its maximum."""
    return fold(name) in map(fold, system.uncapped)


def add(board: Board, who: str, line: Entry, by: int) -> None:
    """Move a count as far as it will go. A track that is passed overflows."""
    track = track_of(board.system, line.name) if line.section is Section.RESOURCE else None
    if by > 0 and is_uncapped(board.system, line.name):
        board.put(who, replace(line, count=line.count + by))
        return
    if not (track and track.overflows_to and line.count + by > line.maximum):
        board.sheets[who] = entries.add_to(board.sheets[who], line, max(by, -line.count))
        return
    board.put(who, replace(line, count=0))
    into = board.line(who, track.overflows_to, Section.RESOURCE) or Entry(
        Section.RESOURCE, track.overflows_to
    )
    board.put(who, replace(into, count=into.count + 1, maximum=max(into.maximum, into.count + 1)))
    if track.condition:
        conditions.afflict(board, who, track.condition)
    is_last = " That is their last, so their story is ending." * (into.count + 1 == into.maximum)
    board.tell(
        f"{board.name(who)}'s {line.name} overflows: it empties, and they gain 1 {into.name}, which their player "
        f"names.{is_last}"
    )


def can_pay(board: Board, who: str, cost: Cost | None) -> bool:
    """Whether a character can meet a cost. A track can always take more."""
    if cost is None:
        return True
    line = board.line(who, cost.resource, Section.RESOURCE)
    return line is not None and (line.count >= cost.amount or track_of(board.system, line.name) is not None)


def pay(board: Board, who: str, cost: Cost | None) -> None:
    """Meet a cost, or refuse."""
    if cost is None:
        return
    line = board.line(who, cost.resource, Section.RESOURCE)
    if line is None or not can_pay(board, who, cost):
        raise LongtaleError(
            "{name} has not {amount} {resource} to spend.",
            name=board.name(who),
            amount=cost.amount,
            resource=cost.resource,
        )
    add(board, who, line, cost.amount if track_of(board.system, line.name) else -cost.amount)


def spend(board: Board, typed: str, *holders: str) -> None:
    """Spend `1 Grit` or use up `healing draught`, from the first of these who has it, or refuse."""
    counted = _COUNTED.fullmatch(typed.strip())
    if counted is None:
        return
    sections = (Section.RESOURCE, Section.ITEM, Section.MONEY)
    for name, count in ((typed.strip(), 1), (counted[2], int(counted[1] or counted[3] or 1))):
        for who in holders:
            line = entries.find_loosely(board.sheets[who], name, *sections[who != holders[0] :])
            if line and track_of(board.system, line.name):
                add(board, who, line, count)
            elif line:
                if line.count < count:
                    raise LongtaleError(
                        "{name} has only {count:,} {line}.",
                        name=board.name(who),
                        count=line.count,
                        line=line.name,
                    )
                add(board, who, line, -count)
            if line:
                return
    raise entries.lacks(board.sheets[holders[0]], counted[2], *sections)


def throw_amount(board: Board, who: str, typed: str, key: str, label: str, *, at_most: bool = False) -> int:
    """Roll signed dice, or read a plain number. `at_most` takes every die at its highest."""
    typed = typed.strip().replace("−", "-")
    if not typed or _WHOLE.fullmatch(typed):
        return int(typed or 0)
    sign = -1 if typed.startswith("-") else 1
    formula = dice_notation.parse(typed.lstrip("+-"), board.sheets[who])
    roll = dice.throw(formula, board.random(key), label=label).result
    if at_most:
        terms = tuple(
            replace(rolled, faces=(int(term.sides),) * len(rolled.faces)) if term.sides.isdigit() else rolled
            for term, rolled in zip(formula.terms, roll.terms, strict=True)
        )
        signs = [1, *(-1 if each.shown == "-" else 1 for each in terms[:-1])]
        more = sum(
            n * (sum(a.faces) - sum(b.faces)) for n, a, b in zip(signs, terms, roll.terms, strict=True)
        )
        roll = replace(roll, terms=terms, total=roll.total + more)
    board.log.append(
        RollMade(board.name(who), replace(roll, natural=None), is_working=bool(board.scene.fight))
    )
    return sign * max(roll.total, 0)


def shifts_since(board: Board, before: Pieces) -> tuple[Shift, ...]:
    """List how counts, conditions and clocks have moved, for `take_back`."""
    shifts = []
    for who, old in before.sheets.items():
        new = board.sheets[who]
        if new is old:
            continue
        for key, line in {**old.entries, **new.entries}.items():
            if by := _count(new.entries.get(key)) - _count(old.entries.get(key)):
                shifts.append(Shift(who, line.section, line.name, by))
        shifts += [Shift(who, _DEAD, "", 1)] * (new.dead > old.dead)
    for key, clock in before.trackers.items():
        if by := board.trackers[key].value - clock.value:
            shifts.append(Shift(key, CLOCK_SHIFT, "", by))
    return tuple(shifts)


def take_back(board: Board, shifts: tuple[Shift, ...]) -> None:
    """Move counts, conditions and clocks back by as much as they moved, from wherever they are now.

    That can pass a maximum, since what is done next may take it off again. `trim` then mends that.
    """
    for shift in shifts:
        if shift.section == CLOCK_SHIFT:
            tick(board, shift.owner, -shift.by)
        elif shift.owner not in board.sheets:
            continue
        elif shift.section == _DEAD:
            board.change(shift.owner, dead=False)
        else:
            blank = Entry(Section(shift.section), shift.name)
            line = board.sheets[shift.owner].entries.get(blank.key, blank)
            if line.section is not Section.CONDITION:
                board.put(shift.owner, replace(line, count=max(line.count - shift.by, 0)))
            elif shift.by > 0:
                board.sheets[shift.owner] = entries.remove(board.sheets[shift.owner], [line.key])
            else:
                board.put(shift.owner, line)


def trim(board: Board, before: Pieces) -> None:
    """Bring back to its maximum any resource that taking back has left above where it could be."""
    for who, sheet in before.sheets.items():
        for old in sheet.section(Section.RESOURCE):
            line, most = board.sheets[who].entries.get(old.key), max(old.maximum, old.count)
            if line and line.count > max(most, line.maximum) and not is_count(line.name):
                board.put(who, replace(line, count=most))


def tick(board: Board, clock_id: str, by: int) -> None:
    """Move a clock, if it is still open."""
    if clock := board.trackers.get(clock_id):
        board.trackers[clock_id] = replace(clock, value=min(max(clock.value + by, 0), clock.maximum))


def _count(line: Entry | None) -> int:
    return 0 if line is None else 1 if line.section is Section.CONDITION else line.count
