"""Cutting the story back to an earlier turn."""

from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, GM, Person
from bot.domain.story import Post
from bot.engine.narration import whispers
from bot.engine.permissions import require
from bot.engine.state.rewinding import remove_after
from bot.engine.table.table import Table
from bot.store.campaign import deliveries, moves, players, rewinds, summaries, turns
from bot.store.sqlite.database import Sql

# The stage removes replies one at a time and ahead of the next turn, which suits only a few.
_MOST_LEFT_TO_THE_STAGE = 10


@dataclass(frozen=True, slots=True)
class Loss:
    """What deleting from a turn would remove."""

    first: int
    turns: int
    chapters: int
    latest_key: str  # so that a confirmation cannot remove turns played since


@dataclass(frozen=True, slots=True)
class Cut:
    """What deleting from a turn left to be told and cleared."""

    conflicts: list[str]
    replies: list[Post]  # for the caller to clear, as are the moves unless a human GM has the seat
    moves: list[Post]


async def loss_from(table: Table, person: Person, turn_key: str) -> Loss:
    """Count what deleting from a turn would remove, for the host to confirm."""
    require(person, table.campaign, "delete turns")
    async with table.db.read() as sql:
        return await _loss(sql, turn_key)


async def delete_from(table: Table, person: Person, turn_key: str, latest_key: str) -> Cut:
    """Delete that turn, every later one, and the moves that are waiting."""
    require(person, table.campaign, "delete turns")
    async with table.change(interrupts=True) as sql:
        loss = await _loss(sql, turn_key)
        if loss.latest_key != latest_key:
            raise LongtaleError("The story has moved on since you asked. Choose Delete from here again.")
        replies, said = await rewinds.posts_from(sql, loss.first)
        few = loss.turns <= _MOST_LEFT_TO_THE_STAGE
        whisperers = await moves.whisperers(sql, loss.first, waiting=True)
        await moves.remove(sql, await moves.pending(sql, GM))
        conflicts = await cut(table, sql, loss.first, unpost=few)
    await whispers.tell_undone(table, whisperers)
    return Cut(conflicts, [] if few else replies, [] if table.options.human_gm else said)


async def cut(table: Table, sql: Sql, first: int, *, unpost: bool = True) -> list[str]:
    """Remove that turn and every later one, within a change that interrupts.

    Returns the hand changes that no longer apply.
    """
    conflicts = await remove_after(sql, first - 1)
    await remove_turns(sql, first, unpost=unpost)
    await deliveries.want_buttons_moved(sql)
    return conflicts


async def remove_turns(sql: Sql, first: int, *, unpost: bool) -> None:
    """Remove turns from the log, with the passes and summaries that rest on them. State is left as it is."""
    await rewinds.remove_turns(sql, first, unpost=unpost)
    await players.clear_passes(sql)  # they were for a round that is gone
    # The turn that is now the latest can be redone, so no summary or chapter may cover it.
    await summaries.remove_from(sql, await turns.last_number(sql, EVERYONE))


async def _loss(sql: Sql, turn_key: str) -> Loss:
    turn, latest = await turns.by_key(sql, EVERYONE, turn_key), await turns.latest(sql, EVERYONE)
    if turn is None or latest is None:
        raise LongtaleError("That turn is no longer part of the story.")
    kept = await turns.sizes(sql, EVERYONE, 1, turn.number - 1, 1, newest=True)
    chapters = await summaries.count_chapters(sql) - await summaries.count_chapters(
        sql, kept[0][0] - 1 if kept else 0
    )
    return Loss(turn.number, await rewinds.count_from(sql, turn.number), chapters, latest.key)
