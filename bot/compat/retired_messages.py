"""The released records of the tracker's message and the round's card, over `table/live_messages.py`."""

from dataclasses import dataclass

from bot.engine.table.live_messages import LiveName, Shown, note_shown, shown
from bot.engine.table.table import Table


@dataclass(frozen=True, slots=True)
class RoundMessage:
    """The message that shows a round."""

    channel_id: str
    message_id: int
    key: str
    digest: str


async def card(table: Table) -> RoundMessage | None:
    """Read where the round's card is."""
    now = await shown(table, LiveName.ROUND_CARD)
    return (
        RoundMessage(now.channel_id, now.message_id, now.key or "", now.digest)
        if now and now.message_id
        else None
    )


async def note_card(table: Table, shown: RoundMessage | None) -> None:
    """Save where the round's card is, or that there is none."""
    now = Shown(shown.channel_id, shown.message_id, shown.digest, shown.key) if shown else None
    await note_shown(table, LiveName.ROUND_CARD, now)


async def posted(table: Table) -> Shown | None:
    """Read where the tracker is, if that is in the table's channel."""
    now = await shown(table, LiveName.TRACKER)
    return now if now and now.channel_id == table.branch.channel_id else None


async def note_posted(table: Table, post: Shown) -> None:
    """Save where the tracker is."""
    await note_shown(table, LiveName.TRACKER, post)
