"""Corrects one roll of the latest turns, and all that followed from it, by playing their calls again.

Dice are keyed, so every other roll comes out as it did, and the corrected one keeps its first dice.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Discriminator, TypeAdapter

from bot.domain.errors import LongtaleError
from bot.domain.results import Deed, Happened, Result
from bot.domain.words import words
from bot.engine.state.referee import calls
from bot.engine.state.referee.board import Board, Pieces, TableTerms
from bot.engine.state.referee.merging import merged
from bot.engine.wording.results import result_lines

TURNS_CORRECTABLE = 4
TURNS_KEPT = 3 * TURNS_CORRECTABLE  # since whispers come between, and an undo brings earlier turns back


@dataclass(frozen=True, slots=True)
class Played:
    """One call, with all that it began from."""

    before: Pieces
    terms: TableTerms
    call: Annotated[calls.Call, Discriminator("type")]
    corrections: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    is_first: bool = False  # of calls that were played again, and that take the place of all before


_STORED = TypeAdapter(list[Played])


def stored(played: Sequence[Played]) -> str | None:
    """Write a take's calls for the store."""
    return _STORED.dump_json(list(played)).decode() if played else None


def recalled(texts: Sequence[str], more: Sequence[Played]) -> list[Played]:
    """Read the calls of some takes, oldest first, and add those of the take being told."""
    played = [*(each for text in texts for each in _STORED.validate_json(text)), *more]
    return played[max((place for place, each in enumerate(played) if each.is_first), default=0) :]


def correct(
    board: Board, played: Sequence[Played], who: str, label: str, edge: int | None, bonus: int | None
) -> tuple[list[Played], list[Happened]]:
    """Give a character's latest check more edge or bonus, and change the board by what that changes.

    What is None stays as an earlier correction left it. Returns the calls as they now stand, and what is no longer so.
    """
    was = [_play(board, each) for each in played]
    rolls = [(at, each) for at, done in enumerate(was) for each in done.thrown if each.who == who]
    rolls = [each for each in rolls if not played[each[0]].terms.unseen]
    if not rolls:
        raise LongtaleError(
            "Code has rolled no check for {name} in the last {turns} turns. Put it right with the other tools.",
            name=board.name(who),
            turns=TURNS_CORRECTABLE,
        )
    wanted = set(words(label))
    first, thrown = max(reversed(rolls), key=lambda each: len(wanted & set(words(each[1].label))))
    first = min(at for at, each in rolls if each.key == thrown.key)
    had = played[first].corrections.get(thrown.key, (0, 0))
    terms = had[0] if edge is None else edge, had[1] if bonus is None else bonus
    again: list[Played] = list(played[:first])
    now: list[Board] = []
    for at, each in enumerate(played[first:], start=first):
        before = merged(was[at - 1].pieces, each.before, now[-1].pieces) if now else each.before
        again.append(replace(each, before=before, corrections={**each.corrections, thrown.key: terms}))
        now.append(_play(board, again[-1]))
    pieces = merged(was[-1].pieces, now[-1].pieces, board.pieces)
    board.sheets, board.scene, board.trackers = dict(pieces.sheets), pieces.scene, dict(pieces.trackers)
    old, new = ([line for done in side for line in done.log] for side in (was[first:], now))
    board.log += [Happened(Deed.CORRECTED, board.name(who)), *_without(new, old)]
    return [replace(again[0], is_first=True), *again[1:]], [
        each for each in _without(old, new) if isinstance(each, Happened)
    ]


def _play(like: Board, played: Played) -> Board:
    """A call that can no longer be made does nothing."""
    board = replace(like.with_pieces(played.before), terms=played.terms, corrections=played.corrections)
    try:
        calls.run(board, played.call)
    except LongtaleError:
        board = like.with_pieces(played.before)
        board.tell(
            "One of your later calls no longer applies, such as reinforcements for a fight that is now over."
        )
    if played.terms.unseen:
        board.log = [each if isinstance(each, str) else " ".join(result_lines([each])) for each in board.log]
    return board


def _without(lines: Sequence[Result | str], others: Sequence[Result | str]) -> list[Result | str]:
    left = Counter(others)
    kept = []
    for line in lines:
        left[line] -= 1
        if left[line] < 0:
            kept.append(line)
    return kept
