"""Pings whoever a fight is waiting for, if they have asked for that. A human GM's fight has a card."""

from bot.domain.campaign import Pace, Status
from bot.engine.state import fight_controls
from bot.engine.table.live_messages import LiveName
from bot.engine.table.table import Table
from cogs.delivery.live_message import Content, LiveMessage
from cogs.delivery.posting import digest
from cogs.human_gm.fight import turn_card


async def _draw(table: Table) -> Content | None:
    if table.options.human_gm:
        return await turn_card(table)
    if (
        table.options.pace is Pace.ROUNDS or table.branch.status is not Status.PLAYING
    ):  # a round has its own card
        return None
    key, players = await fight_controls.awaited_players(table)
    if not players:
        return None
    text = f"⚔️ Over to {' '.join(f'<@{each}>' for each in players)}"
    return Content(digest=digest(text), text=text, key=digest(key), pings=players)


TURN_PING = LiveMessage(LiveName.TURN_PING, "ping", _draw)
