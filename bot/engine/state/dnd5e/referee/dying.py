"""Death saves, and becoming stable."""

from bot.domain.decisions import Throw
from bot.domain.results import Deed
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.upkeep import DEATH_FAILURES, DEATH_SUCCESSES, STABLE
from bot.engine.state.dnd5e.referee import d20, hit_points, lingering
from bot.engine.state.referee import conditions, throws, wounds
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets.entries import DYING

_DC, _ENOUGH = 10, 3


def is_dying(sheet: Sheet) -> bool:
    """Whether a player's character is at 0 HP, alive, and not stable."""
    is_safe = conditions.has(sheet, STABLE) or conditions.has(sheet, wounds.KNOCKED_OUT)
    return sheet.player_id is not None and sheet.down and not (sheet.dead or is_safe)


def death_save(board: Board, who: str, key: str) -> None:
    """Make a death save. A 20 brings them round, and a 1 is two failures."""
    throw = d20.prepare(board, Throw(who, "", 0, key, "Death save", _DC), "save", ["death"])
    verdict = throws.make(board, throw)
    if verdict.roll.natural == 20:
        board.note(Deed.COMES_ROUND, who)
        hit_points.heal(board, who, 1)
    elif verdict.roll.natural == 1 or not verdict.grade.succeeds:
        _fail(board, who, 2 if verdict.roll.natural == 1 else 1)
    elif _count(board, who, DEATH_SUCCESSES, 1) < _ENOUGH:
        board.note(Deed.HOLDS_ON, who)
    else:
        stabilise(board, who)


def hurt_while_down(board: Board, who: str, amount: int, *, is_critical: bool, is_outright: bool) -> None:
    """Count damage at 0 HP as a failed death save, or as two if it is a critical hit."""
    if not (amount and board.is_player(who)) or wounds.is_out_for_good(board.system, board.sheets[who]):
        return
    conditions.end_named(board, who, STABLE, wounds.KNOCKED_OUT)
    board.put(who, Entry(Section.CONDITION, DYING))
    _fail(board, who, _ENOUGH if is_outright else 1 + is_critical)


def stabilise(board: Board, who: str) -> None:
    """End someone's death saves. They stay at 0 HP."""
    if is_dying(board.sheets[who]):
        _clear(board, who)
        conditions.afflict(board, who, STABLE)


def _fail(board: Board, who: str, times: int) -> None:
    """At a fair table the last failure waits until the player has had a turn's warning."""
    held = board.line(who, DEATH_FAILURES, Section.RESOURCE)
    room = _ENOUGH - (not wounds.may_be_lost(board, who)) - (held.count if held else 0)
    failures = _count(board, who, DEATH_FAILURES, max(min(times, room), 0))
    board.note(Deed.SLIPS, who, amount=failures)
    if failures >= _ENOUGH:
        _clear(board, who)
        wounds.perish(board, who)


def _count(board: Board, who: str, name: str, by: int) -> int:
    held = board.line(who, name, Section.RESOURCE)
    count = min((held.count if held else 0) + by, _ENOUGH)
    board.put(who, Entry(Section.RESOURCE, name, count, _ENOUGH))
    return count


def _clear(board: Board, who: str) -> None:
    lines = (
        board.line(who, each, Section.RESOURCE, Section.CONDITION)
        for each in (DEATH_SUCCESSES, DEATH_FAILURES, DYING)
    )
    lingering.drop(board, who, *filter(None, lines))
