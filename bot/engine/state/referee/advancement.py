"""Advances a character by their system: what it costs, what it gives, and improvement rolls."""

from dataclasses import replace

from bot.domain.decisions import Throw
from bot.domain.errors import LongtaleError
from bot.domain.game_system import Advancement, Gain
from bot.domain.results import Deed, Happened, RollMade
from bot.domain.state import Entry, Section
from bot.engine.rules.ratings import find_rating, stat_number
from bot.engine.state.referee import resources, throws
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets.parsing.stat_values import raised


def advance(board: Board, who: str, key: str) -> None:
    """Advance one character, or tell the GM why they cannot."""
    rule, name = board.system.advancement, board.name(who)
    if rule is None:
        raise LongtaleError("This game has no advancement for code to apply.")
    if not resources.can_pay(board, who, rule.cost) and rule.cost:
        board.tell(f"{name} needs {rule.cost.amount} {rule.cost.resource} to advance.")
    elif any(each.most is not None and _value(board, who, each) >= each.most for each in rule.gains):
        board.tell(f"{name} can advance no further.")
    else:
        resources.pay(board, who, rule.cost)
        for gain in rule.gains:
            _gain(board, who, gain.name, gain.by, 0)
        if rule.improves_by:
            _improve(board, who, rule, key)
        if rule.choice and (offer := Happened(Deed.MAY_CHOOSE, what=rule.choice)) not in board.log:
            board.log.append(offer)
            board.tell("When a player has chosen, record it with change_sheet.")


def _value(board: Board, who: str, gain: Gain) -> int:
    line = board.line(who, gain.name, Section.RESOURCE, Section.STAT)
    return 0 if line is None else line.maximum or stat_number(board.system, line.name, line.text) or 0


def _gain(board: Board, who: str, name: str, by: int, base: int) -> None:
    line = board.line(who, name, Section.RESOURCE, Section.STAT)
    if line is None:
        board.put(who, Entry(Section.STAT, name, text=str(base + by)))
    elif line.section is Section.RESOURCE:
        board.put(who, replace(line, count=max(line.count + by, 0), maximum=max(line.maximum + by, 0)))
    else:
        try:
            board.put(who, replace(line, text=raised(line, by)))
        except LongtaleError:  # written with its half and fifth, which would now be wrong
            board.put(
                who, replace(line, text=str((stat_number(board.system, line.name, line.text) or 0) + by))
            )


def _improve(board: Board, who: str, rule: Advancement, key: str) -> None:
    """Each marked skill improves if a roll now fails it: the better someone is, the less they learn."""
    marked = board.sheets[who].marked
    if not marked:
        board.tell(f"{board.name(who)} has succeeded at no skill since they last improved.")
    for skill in marked:
        if (rating := find_rating(board.system, board.sheets[who], skill)) is None:
            continue
        throw = Throw(who, rating.name, rating.value, f"{key}/{skill}", skill, board.system.check.difficulty)
        roll = throws.peek(board, throw)
        board.log.append(RollMade(board.name(who), roll, is_working=True))
        if roll.succeeds:
            board.tell(f"{skill} stays as it is, since only a failed roll improves it.")
        else:
            board.tell(f"{skill} improves, since the roll failed it.")
            by = resources.throw_amount(board, who, rule.improves_by, f"{key}/{skill}/gain", skill)
            _gain(board, who, rating.name, by, rating.value)
    board.change(who, marked=())
