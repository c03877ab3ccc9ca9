"""Experience and milestones. A new level gives its numbers at once, and its player then makes its choices."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.dnd5e.names import XP
from bot.domain.fights import Side
from bot.domain.results import Deed
from bot.domain.state import Entry, Section
from bot.engine.rules.dnd5e.building.levels import levelled_up
from bot.engine.rules.dnd5e.classes import TOP_LEVEL, level_for_xp, xp_for_level
from bot.engine.rules.dnd5e.encounters import xp_of
from bot.engine.rules.dnd5e.scores import level_of
from bot.engine.state.dnd5e.referee import lingering, movement
from bot.engine.state.referee import positions
from bot.engine.state.referee.board import Board

_OF_A_FIGHT = (*lingering.HOLDS, "prone", "burning", movement.FLEEING)


def reward(board: Board) -> None:
    """Share out the XP of the enemies that a fight has beaten, and end what only a fight keeps up."""
    stances = board.stances
    for who in stances:
        if lingering.named(board.sheets[who], movement.FLEEING) and positions.is_standing(board, who):
            board.change_stance(who, fled=True)
        lingering.end(board, who, lambda line, it: line.effect and (it.name in _OF_A_FIGHT or it.escape_dc))
    beaten = (
        board.sheets[who].monster
        for who, each in stances.items()
        if each.side is Side.ENEMIES and not positions.is_standing(board, who)
    )
    party = [who for who in stances if board.is_player(who) and not board.sheets[who].dead]
    if party and not board.terms.milestones:
        share_out(board, party, sum(xp_of(each.challenge) for each in beaten if each))


def share_out(board: Board, party: Sequence[str], xp: int) -> None:
    """Divide experience evenly, and raise whoever it takes to a new level."""
    share = xp // len(party)
    if share:
        board.note(Deed.EARNS, amount=share)
    for who in party if share else ():
        total = _set_xp(board, who, share)
        for _ in range(level_for_xp(total) - level_of(board.sheets[who])):
            gain_level(board, who)


def gain_level(board: Board, who: str) -> None:
    """Raise a character by one level."""
    sheet = board.sheets[who]
    if level_of(sheet) >= TOP_LEVEL:
        board.tell(f"{sheet.name} can advance no further.")
        return
    if sheet.build:
        board.sheets[who] = levelled_up(sheet)
        board.tell(
            f"Code has {sheet.name}'s new numbers. Their player makes any choices under Level up, on their sheet."
        )
    else:
        board.put(who, Entry(Section.STAT, "Level", text=str(level_of(sheet) + 1)))
        board.tell(f"{sheet.name}'s sheet has no class that code knows, so their player changes the rest.")
    if not board.terms.milestones:
        _set_xp(board, who, 0)
    board.note(Deed.LEVELS_UP, who, amount=level_of(board.sheets[who]))


def _set_xp(board: Board, who: str, more: int) -> int:
    """Someone who came in at a level with no experience has what that level needs."""
    level = level_of(board.sheets[who])
    line = board.line(who, XP, Section.RESOURCE) or Entry(Section.RESOURCE, XP)
    total = max(line.count, xp_for_level(level)) + more
    board.put(who, replace(line, count=total, maximum=xp_for_level(min(level + 1, TOP_LEVEL))))
    return total
