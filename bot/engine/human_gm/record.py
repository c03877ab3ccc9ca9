"""Adds turns to the log with no model. Moves that a human GM leaves unanswered become turns of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.domain.campaign import Pace, Status
from bot.domain.people import EVERYONE, GM
from bot.domain.story import Move, Outcome, Turn
from bot.engine.prompt_markup import turn_tokens
from bot.engine.table.table import Table, Wake
from bot.engine.timeouts import time_left
from bot.store.campaign import deliveries, entities, human_turns, moves, turns
from bot.store.sqlite.database import Sql

# Of the moves in one turn. A round stays whole if it can, since it is worked out from the moves that wait.
TURN_TOKENS, ROUND_TOKENS = 1000, 6000
QUIET_SECONDS = 30 * 60
_MOVE_MARKUP_TOKENS = 12


async def keep_record(table: Table) -> float | None:
    """Stand in for the narrator's step: file the waiting moves that fill a turn, and the rest once all is quiet."""
    table.wake(Wake.STAGE)  # a move may have changed who a round waits on
    if table.branch.status is not Status.PLAYING:
        return None
    async with table.change(wakes=Wake.BACKGROUND | Wake.STAGE) as sql:
        rest = await _file_full_turns(table, sql)
        if not rest or table.options.pace is Pace.ROUNDS:
            return None
        due = max(move.arrived_at for move in rest) + QUIET_SECONDS
        if left := time_left(due, table.house.clock(), longest=QUIET_SECONDS):
            return left
        await add_turn(table, sql, rest)
    return None


async def file_waiting_moves(table: Table, sql: Sql) -> None:
    """Put every public move that is waiting into a turn now."""
    if rest := await _file_full_turns(table, sql):
        await add_turn(table, sql, rest)


async def add_told_turn(table: Table, sql: Sql, gm_id: str, narration: str) -> Turn:
    """Add what a GM told the table, after the moves that were waiting."""
    return await add_turn(table, sql, await _file_full_turns(table, sql), narration, gm_id=gm_id)


async def add_turn(
    table: Table,
    sql: Sql,
    made: Sequence[Move],
    narration: str = "",
    *,
    gm_id: str | None = None,
    audience: str | None = None,
) -> Turn:
    """Append a turn of these moves and this narration, either of which may be empty."""
    house, number = table.house, await turns.last_number(sql, GM) + 1
    outcome = Outcome(place=(await entities.scene(sql)).place or None, rounds=0)
    turn = Turn(
        number, house.new_key(), house.new_key(), tuple(made), narration, outcome, house.clock(), audience
    )
    turn = replace(turn, tokens=turn_tokens(house.count, turn))
    await turns.add(sql, turn, house.measure(narration))
    await human_turns.add(sql, turn.key, gm_id, is_checked=audience is not None)
    if not audience:
        await deliveries.want_buttons_moved(sql)  # off the last reply that the bot wrote
    return turn


async def _file_full_turns(table: Table, sql: Sql) -> list[Move]:
    """Returns the moves that are left waiting."""
    room = ROUND_TOKENS if table.options.pace is Pace.ROUNDS else TURN_TOKENS
    *full, rest = _batches(await moves.pending(sql, EVERYONE), room)
    for batch in full:
        await add_turn(table, sql, batch)
    return rest


def _batches(waiting: Sequence[Move], room: int) -> Iterator[list[Move]]:
    batch: list[Move] = []
    used = 0
    for move in waiting:
        size = move.tokens + _MOVE_MARKUP_TOKENS
        if batch and used + size > room:
            yield batch
            batch, used = [], 0
        batch.append(move)
        used += size
    yield batch
