"""Stores which message shows each thing that keeps itself up to date, such as the tracker or a round's card."""

from dataclasses import asdict, dataclass
from enum import StrEnum

from bot.engine.table.table import Table
from bot.store.campaign import meta


class LiveName(StrEnum):
    """The self-updating messages that a table can have. Each value is a stored key, and must be in `meta.KEYS`."""

    TRACKER = "board"
    OFFERS_CARD = "offers card"
    ROUND_CARD = "round card"
    TURN_PING = "turn ping"
    SETUP_CARD = "setup card"
    EVENING_CARD = "evening card"
    WRAP_UP = "wrap-up card"


@dataclass(frozen=True, slots=True)
class Shown:
    """Where a self-updating message is, and what it last showed."""

    channel_id: str
    message_id: int | None  # None if it was refused
    digest: str  # empty if it must be drawn again, whatever it shows
    key: str | None = None  # what it is about, such as which round, if each of those has its own message


async def shown(table: Table, name: LiveName) -> Shown | None:
    """Read where that message is. None if it has not been posted, or has been removed."""
    async with table.db.read() as sql:
        stored = await meta.get(sql, name)
    return Shown(**stored) if stored else None


async def note_shown(table: Table, name: LiveName, now: Shown | None) -> None:
    """Save where that message is and what it shows, or with None that it has been removed."""
    stored = asdict(now) if now else None
    if stored and stored["key"] is None:
        del stored["key"]
    async with table.db.write() as sql:
        await meta.put(sql, name, stored)


async def mark_stale(table: Table, name: LiveName) -> None:
    """Have that message drawn at the next sync, whatever it last showed."""
    async with table.db.write() as sql:
        if stored := await meta.get(sql, name):
            await meta.put(sql, name, stored | {"digest": ""})
