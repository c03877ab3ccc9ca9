"""Rough range in a fight: who is still in it, who is engaged with whom, and who an area catches."""

from collections.abc import Iterable

from bot.domain.fights import Side
from bot.domain.results import Deed
from bot.engine.state.referee import wounds
from bot.engine.state.referee.board import Board

NEAR = 1  # zones that one move covers


def is_there(board: Board, who: str) -> bool:
    """Whether a fighter is on the field at all, standing or not."""
    stance = board.stances.get(who)
    return stance is not None and not stance.fled and who not in board.terms.absent


def is_standing(board: Board, who: str) -> bool:
    """Whether a fighter is there, up, and has not given in."""
    is_up = is_there(board, who) and not wounds.is_down(board.system, board.sheets[who])
    return is_up and not board.stances[who].surrendered


def standing(board: Board, side: Side) -> list[str]:
    """List who is standing on one side."""
    return [who for who, each in board.stances.items() if each.side is side and is_standing(board, who)]


def foes(board: Board, who: str) -> list[str]:
    """List who is standing on the other side."""
    return standing(board, Side.ENEMIES if board.stances[who].side is Side.PARTY else Side.PARTY)


def engaged_with(board: Board, who: str) -> list[str]:
    """List the foes who are within a fighter's reach."""
    stances = board.stances
    return [each for each in foes(board, who) if stances[each].spot == stances[who].spot]


def distance(board: Board, who: str, other: str) -> int:
    """Count the zones between two fighters."""
    return abs(board.stances[who].zone - board.stances[other].zone)


def new_spot(board: Board) -> int:
    """Give a spot where nobody stands."""
    return max((each.spot for each in board.stances.values()), default=0) + 1


def approach(board: Board, who: str, other: str) -> bool:
    """Move a fighter to another. False if that is too far for one move, and they have only come closer.

    A foe who is attacked steps out of their huddle, so that not all of it is engaged.
    """
    mine, theirs = board.stances[who], board.stances[other]
    if distance(board, who, other) > NEAR:
        step = NEAR if theirs.zone > mine.zone else -NEAR
        board.change_stance(who, zone=mine.zone + step, spot=_huddle_at(board, who, mine.zone + step))
        board.note(Deed.CLOSES, who, other)
        return False
    if mine.spot != theirs.spot and mine.side is not theirs.side and not engaged_with(board, other):
        board.change_stance(other, spot=new_spot(board))
    board.change_stance(who, zone=theirs.zone, spot=board.stances[other].spot)
    return True


def retreat(board: Board, who: str, zones: int = NEAR) -> None:
    """Move a fighter toward their own side's end of the field."""
    mine = board.stances[who]
    zone = mine.zone + (-zones if mine.side is Side.PARTY else zones)
    board.change_stance(who, zone=zone, spot=new_spot(board))
    board.note(Deed.MOVES_AWAY, who)


def caught_with(board: Board, who: str, targets: Iterable[str]) -> list[str]:
    """List whom an area catches: all who stand with any of its targets, friends too, but not its maker."""
    stances = board.stances
    spots = {stances[each].spot for each in targets}
    return [
        each for each in stances if stances[each].spot in spots and each != who and is_standing(board, each)
    ]


def _huddle_at(board: Board, who: str, zone: int) -> int:
    """Friends who advance together stay together."""
    stances = board.stances
    friends = (each for each in standing(board, stances[who].side) if stances[each].zone == zone)
    return next((stances[each].spot for each in friends if not engaged_with(board, each)), new_spot(board))
