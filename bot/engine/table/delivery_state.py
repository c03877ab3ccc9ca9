"""What a stage needs from the store: what is still to be shown or read, and which messages show each reply."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from bot.domain.people import EVERYONE, GM
from bot.domain.story import Delivery, Post, Turn
from bot.engine.table.table import Table
from bot.store.campaign import deliveries, meta, moves, turns

__all__ = [
    "announce",
    "due",
    "first_time",
    "is_post",
    "latest_turn",
    "posted",
    "read_up_to",
    "settle",
    "skip_to",
    "unposted",
]

_UNREAD = "unread"
_UNTOLD = "untold failure"


@dataclass(frozen=True, slots=True)
class Failure:
    """A failed turn or whisper whose notice has not been posted yet."""

    key: str
    text: str
    audience: str | None
    move_ids: Sequence[int] = ()  # those that were waiting


@dataclass(frozen=True, slots=True)
class Unread:
    """The stretches of the channel that the bot missed, and has not been let read since."""

    gaps: Sequence[Sequence[int]] = ()  # the ids of the messages on either side of each
    host_was_told: bool = False


async def due(table: Table) -> list[Delivery]:
    """List the replies that must be posted, mended or removed."""
    async with table.db.read() as sql:
        return await deliveries.due(sql)


async def announce(table: Table, turn_key: str) -> tuple[int, tuple[Post, ...]]:
    """Mark a reply as due before it is streamed, in case of a crash. Returns its version and posts so far."""
    async with table.db.write() as sql:
        return await deliveries.want(sql, turn_key), await deliveries.posts(sql, turn_key)


async def settle(table: Table, delivery: Delivery, *, has_buttons: bool) -> None:
    """Note that a reply is shown as it should be."""
    async with table.db.write() as sql:
        await deliveries.settle(sql, delivery, has_buttons=has_buttons)


async def posted(table: Table, turn_key: str, post: Post) -> None:
    """Note a message as part of a reply."""
    async with table.db.write() as sql:
        await deliveries.add_post(sql, turn_key, post)


async def unposted(table: Table, post: Post) -> None:
    """Forget a message of a reply."""
    async with table.db.write() as sql:
        await deliveries.drop_post(sql, post.message_id)


async def discard(table: Table, posts: Sequence[Post]) -> None:
    """Have these messages removed in their own time, as those of a reply that was never committed are."""
    key = table.house.new_key()
    async with table.db.write() as sql:
        await deliveries.want(sql, key)
        for post in posts:
            await deliveries.move_post(sql, post, key)


async def posts_of(table: Table, turn_key: str) -> tuple[Post, ...]:
    """List the messages of a reply."""
    async with table.db.read() as sql:
        return await deliveries.posts(sql, turn_key)


async def is_post(table: Table, message_id: int) -> bool:
    """Say whether a message is part of any reply."""
    async with table.db.read() as sql:
        return await deliveries.is_post(sql, message_id)


async def latest_turn(table: Table) -> Turn | None:
    """Read the latest public turn."""
    async with table.db.read() as sql:
        return await turns.latest(sql, EVERYONE)


async def public_turn(table: Table, number: int) -> Turn | None:
    """Read the last public turn that has this number or a lower one."""
    async with table.db.read() as sql:
        found = await turns.sizes(sql, EVERYONE, 1, number, 1, newest=True)
        return await turns.get(sql, EVERYONE, found[0][0]) if found else None


async def read_up_to(table: Table) -> int | None:
    """The newest message of the table's channel that has been dealt with."""
    async with table.db.read() as sql:
        return await deliveries.cursor(sql, table.branch.channel_id)


async def skip_to(table: Table, message_id: int, channel_id: str | None = None) -> None:
    """Note that nothing said in the channel before this message is a move."""
    async with table.db.write() as sql:
        await deliveries.advance_cursor(sql, Post(channel_id or table.branch.channel_id, message_id))


async def unread(table: Table) -> Unread:
    """Read which stretches of the channel are still to be read."""
    return Unread(**await _noted(table, _UNREAD) or {})


async def note_unread(table: Table, now: Unread) -> None:
    """Store which stretches of the channel are still to be read."""
    await _note(table, _UNREAD, asdict(now) if now.gaps or now.host_was_told else None)


async def save_failure(table: Table, failure: Failure) -> Failure:
    """Keep a failure until its notice is posted. Returns it with the moves that it is about."""
    failure = replace(failure, move_ids=await _waiting_ids(table, failure.audience))
    await _note(table, _untold(failure.audience), asdict(failure))
    return failure


async def untold_failure(table: Table, audience: str | None) -> Failure | None:
    """Read the failure that the table, or one player, has still to be told of."""
    saved = await _noted(table, _untold(audience))
    return Failure(**saved) if saved else None


async def failure_stands(table: Table, failure: Failure) -> bool:
    """Say whether a failure is still news. False once its moves have been answered or withdrawn."""
    waiting = set(await _waiting_ids(table, failure.audience))
    return bool(waiting.intersection(failure.move_ids) if failure.move_ids else waiting)


async def forget_failure(table: Table, audience: str | None) -> None:
    """Drop a failure that has been told."""
    await _note(table, _untold(audience), None)


def _untold(audience: str | None) -> str:
    """A name that ends in a player's id is erased with the player."""
    return f"{_UNTOLD} {audience}" if audience else _UNTOLD


async def _waiting_ids(table: Table, audience: str | None) -> list[int]:
    async with table.db.read() as sql:
        return [move.id for move in await moves.pending(sql, GM) if move.audience == audience]


async def _note(table: Table, name: str, value: dict[str, Any] | None) -> None:
    async with table.db.write() as sql:
        if value is None:
            await deliveries.forget_note(sql, name)
        else:
            await meta.put(sql, name, value)


async def _noted(table: Table, name: str) -> Any:
    async with table.db.read() as sql:
        return await meta.get(sql, name)


async def first_time(table: Table, what: str) -> bool:
    """True once in a campaign, for something that should be said only once."""
    async with table.db.write() as sql:
        return await meta.count_up(sql, f"said {what}") == 1
