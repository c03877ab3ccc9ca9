"""What code resolves in a turn by itself: players' choices before the GM is asked, and lapsed ones afterwards.

It is all part of the take, so a redo or an undo treats it as it does the GM's own calls.
"""

from collections.abc import Iterator
from dataclasses import replace

from bot.domain.decisions import CheckAttempt, DecisionKind
from bot.domain.errors import LongtaleError
from bot.domain.fights import Intent
from bot.domain.people import EVERYONE
from bot.domain.results import Deed, FightTurn, Happened, Result, RollMade
from bot.domain.state import Scene
from bot.domain.story import MoveKind
from bot.engine.narration.gm_tools import refereeing
from bot.engine.narration.gm_tools.tool import Draft
from bot.engine.state.referee import offers, resources
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.calls import AnswerCall, Call, FightCall, OwnRollCall
from bot.store.campaign import turns
from bot.store.sqlite.database import Sql

PATIENCE_SECONDS = 300  # after which someone else's move passes over a player who is up
_TURNS_LOOKED_BACK = 8


async def has_waited_long(sql: Sql, draft: Draft, scene: Scene) -> bool:
    """Whether the fight has stood where it does for longer than the others should have to wait."""
    if not (scene.fight and scene.fight.awaited and draft.moves):
        return False
    last = draft.state.after
    since, standing = None, None
    for turn in reversed(await turns.between(sql, EVERYONE, last - _TURNS_LOOKED_BACK, last)):
        where = next((each for each in turn.outcome.results if isinstance(each, FightTurn)), None)
        if turn.scene == scene.id:
            if where is None or standing not in (None, where):
                break
            since, standing = turn.created_at, where
    return since is not None and max(each.arrived_at for each in draft.moves) - since > PATIENCE_SECONDS


async def resolve_choices(draft: Draft, scene: Scene, *, is_overdue: bool) -> list[str]:
    """Resolve the buttons that were pressed, and pass over whoever is not waited for. Returns what to tell the GM."""
    draft.scene_before = scene
    if not (scene.fight or scene.decisions or any(move.for_code for move in draft.moves)):
        return []
    board, _ = await refereeing.board_with(draft)
    passed = _passed_over(draft, board, is_impatient=is_overdue or _goes_on(draft))
    lines: list[str] = []
    for call in _pressed(draft, board):
        board = await _try(draft, board, call, lines)
    draft.rolls = [*filter(None, map(_shown_again, draft.rolls))]
    held = [each for each in scene.decisions if each.holds]
    for each in held:
        if each.who in passed:
            board = await _try(draft, board, AnswerCall(each.id), lines)
    # Someone who has only missed a choice is still given their turn.
    idle = passed - {each.who for each in held if each.kind is not DecisionKind.ROLL}
    awaited = set(scene.fight.awaited if scene.fight else ())
    is_stuck = bool(awaited or _goes_on(draft)) and awaited <= passed
    is_freed, taps = any(each not in board.scene.decisions for each in held), _tapped(draft)
    draft.idle = set(idle)
    if board.scene.fight and (is_stuck or is_freed or taps):
        await _try(draft, board, FightCall(intents=taps, idle=idle), lines)
    draft.acted |= bool(lines)
    return lines


async def tidy_up(draft: Draft) -> None:
    """After the GM's reply, let lapse what the story has passed by, and close the clocks that code has filled.

    Outside a fight an offer lasts until its player does something else. A move elsewhere ends a roll too.
    """
    before = draft.scene_before
    if before is None or not (before.decisions or draft.clocks_moved):
        return
    board, _ = await refereeing.board_with(draft)
    movers = {move.character_id for move in draft.moves if move.kind is MoveKind.SAY}
    has_moved = bool(before.place) and before.place != board.scene.place
    for each in board.scene.decisions if board.scene.fight is None else ():
        is_passed = has_moved or (
            (_goes_on(draft) or each.who in movers) and each.kind is not DecisionKind.ROLL
        )
        is_late = any(
            it.section == resources.CLOCK_SHIFT and it.owner not in board.trackers for it in each.shifts
        )
        if (each in before.decisions and is_passed) or is_late:
            board = await _try(draft, board, AnswerCall(each.id, withdraws=True), [])
    board, pieces = board.with_pieces(board.pieces), board.pieces
    for key in draft.clocks_moved | {it.owner for each in before.decisions for it in each.shifts}:
        clock = board.trackers.get(key)
        if clock and 0 < clock.maximum == clock.value and not offers.could_take_back(board, key):
            board.trackers[key] = replace(clock, done=True)
    if board.pieces != pieces:
        await refereeing.keep(draft, board, pieces)


def _goes_on(draft: Draft) -> bool:
    return any(move.kind is MoveKind.GO_ON for move in draft.moves)


def _passed_over(draft: Draft, board: Board, *, is_impatient: bool) -> frozenset[str]:
    """The absent, and of those who have said nothing, any by post, or the awaited if the table has waited enough."""
    speaking = {move.player_id for move in draft.moves if move.kind is not MoveKind.GO_ON}
    awaited = [*(board.fight.awaited if board.scene.fight else ())]
    awaited += [each.who for each in board.scene.decisions if each.holds]
    silent = (key for key, each in board.sheets.items() if each.player_id and each.player_id not in speaking)
    return board.terms.absent.union(
        who for who in silent if board.terms.by_post or (is_impatient and who in awaited)
    )


def _pressed(draft: Draft, board: Board) -> Iterator[Call]:
    for move in draft.moves:
        asked, who = move.for_code, move.character_id or ""
        if asked and who in board.sheets and asked.decision:
            yield AnswerCall(asked.decision, asked.choice, who)
        elif asked and who in board.sheets and asked.dice_key:
            attempt = CheckAttempt(
                who, asked.stat, asked.dice_key, difficulty=asked.difficulty, edge=asked.edge, bonus=asked.bonus,
                loss=asked.loss,
            )  # fmt: skip
            yield OwnRollCall(attempt)


def _tapped(draft: Draft) -> tuple[Intent, ...]:
    return tuple(
        Intent(move.character_id, asked.act, (asked.target,) * bool(asked.target), asked.using)
        for move in draft.moves
        if (asked := move.for_code) and asked.act and move.character_id
    )


def _shown_again(result: Result | str) -> Result | str | None:
    """The table saw the choice and its dice as the button was pressed, so under the reply only the outcome stands."""
    if isinstance(result, Happened) and result.deed is Deed.CHOOSES:
        return None
    return replace(result, is_working=True) if isinstance(result, RollMade) else result


async def _try(draft: Draft, board: Board, call: Call, lines: list[str]) -> Board:
    """The board after a call, or as it was if the call can no longer be made."""
    after = board.with_pieces(board.pieces)
    try:
        lines += await refereeing.resolve(draft, after, call)
    except LongtaleError as error:
        lines.append(f"A player's choice could not be carried out. {error}")
        return board
    return after
