"""What code resolves in a turn by itself: players' choices before the GM is asked, and lapsed ones afterwards.

It is all part of the take, so a redo or an undo treats it as it does the GM's own calls.
"""

from dataclasses import replace

from bot.domain.decisions import CheckAttempt, DecisionKind
from bot.domain.errors import LongtaleError
from bot.domain.fights import Intent
from bot.domain.people import EVERYONE
from bot.domain.results import FightTurn, RollMade
from bot.domain.state import Scene
from bot.domain.story import MoveKind
from bot.engine.narration.gm_tools import refereeing
from bot.engine.narration.gm_tools.tool import Draft
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.calls import AnswerCall, Call, FightCall, LossCall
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
    draft.open_before = scene.decisions
    for_code = [(move, move.for_code) for move in draft.moves if move.for_code]
    if not (scene.fight or scene.decisions or for_code):
        return []
    board, _ = await refereeing.board_with(draft)
    goes_on = any(move.kind is MoveKind.GO_ON for move in draft.moves)
    speaking = {move.player_id for move in draft.moves if move.kind is not MoveKind.GO_ON}
    silent = {key for key, each in board.sheets.items() if each.player_id and each.player_id not in speaking}
    awaited = {
        *(scene.fight.awaited if scene.fight else ()),
        *(each.who for each in scene.decisions if each.holds),
    }
    passed = (
        awaited & silent if goes_on or is_overdue or board.terms.by_post else set()
    ) | board.terms.absent
    queue: list[Call] = [
        AnswerCall(asked.decision, asked.choice, move.character_id or "")
        if asked.decision
        else LossCall(
            CheckAttempt(
                move.character_id or "", asked.stat, asked.dice_key, edge=asked.edge, loss=asked.loss
            )
        )
        for move, asked in for_code
        if (asked.decision or asked.loss) and move.character_id in board.sheets
    ]
    queue += [AnswerCall(each.id) for each in scene.decisions if each.holds and each.who in passed]
    deciding = {each.who for each in scene.decisions if each.holds and each.kind is not DecisionKind.ROLL}
    if board.terms.by_post:  # the round has closed, so the GM's call waits for nobody
        draft.idle = {key for key in board.sheets if board.is_player(key)}
    lines: list[str] = []
    for call in queue:
        board = await _try(draft, board, call, lines)
    # The table saw these as their buttons were pressed.
    draft.rolls = [
        replace(each, is_working=True) if isinstance(each, RollMade) and for_code else each
        for each in draft.rolls
    ]
    is_stuck = scene.fight and (scene.fight.awaited or goes_on) and set(scene.fight.awaited) <= passed
    is_freed = any(each.holds and each not in board.scene.decisions for each in scene.decisions)
    taps = tuple(
        Intent(move.character_id, asked.act, (asked.target,) * bool(asked.target), asked.using)
        for move, asked in for_code
        if asked.act and move.character_id
    )
    if board.scene.fight and (is_stuck or is_freed or taps):
        await _try(draft, board, FightCall(intents=taps, idle=frozenset(passed - deciding)), lines)
    elif board.scene.fight:
        draft.idle |= passed - deciding
    draft.acted |= bool(lines)
    return lines


async def let_offers_lapse(draft: Draft) -> None:
    """Close what was on offer outside a fight before this turn, to players who have since done something else."""
    movers = {move.character_id for move in draft.moves if move.kind is MoveKind.SAY}
    goes_on = any(move.kind is MoveKind.GO_ON for move in draft.moves)
    if not any(goes_on or each.who in movers for each in draft.open_before):
        return
    board, _ = await refereeing.board_with(draft)
    for each in board.scene.decisions if board.scene.fight is None else ():
        if (
            each in draft.open_before
            and (goes_on or each.who in movers)
            and each.kind is not DecisionKind.ROLL
        ):
            board = await _try(draft, board, AnswerCall(each.id), [])


async def _try(draft: Draft, board: Board, call: Call, lines: list[str]) -> Board:
    """The board after a call, or as it was if the call can no longer be made."""
    after = board.with_pieces(board.pieces)
    try:
        lines += await refereeing.resolve(draft, after, call)
    except LongtaleError as error:
        lines.append(f"A player's choice could not be carried out. {error}")
        return board
    return after
