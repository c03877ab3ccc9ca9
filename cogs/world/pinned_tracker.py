"""The channel's one pinned tracker, as a message that keeps itself up to date."""

from bot.engine.state.world import world_reads
from bot.engine.table import live_messages
from bot.engine.table.live_messages import LiveName
from bot.engine.table.table import Table
from cogs.delivery.live_message import Content, LiveMessage
from cogs.delivery.posting import digest
from cogs.sheets.sheet_panel import MY_SHEET
from cogs.world.tracker_embed import draw_tracker
from cogs.world.world_panel import WORLD


async def _draw(table: Table) -> Content | None:
    tracked = await world_reads.scene_overview(table)
    if not table.branch.holds_channel:
        return None
    embed = draw_tracker(tracked)
    return Content(
        digest=digest(table.branch.id, embed.to_dict()),
        embed=embed,
        items=[MY_SHEET.button(table, "My sheet"), WORLD.button(table, "World")],
        is_blank=tracked.is_blank,
    )


TRACKER = LiveMessage(
    LiveName.TRACKER, "tracker", _draw, is_pinned=True, remedy="`/world` corrects what is in it."
)


async def mark_tracker_stale(table: Table) -> None:
    """Have the next sync draw the tracker whatever it last showed, as when a branch takes over a channel."""
    await live_messages.mark_stale(table, LiveName.TRACKER)
