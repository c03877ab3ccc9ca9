"""What the host is told, by direct message, when the table's channel can no longer be written to."""

import discord
import structlog

from bot.domain.campaign import Status
from bot.engine.table.table import Table
from cogs.delivery import private_messages
from cogs.delivery.posting import UNREACHABLE
from cogs.ui.answers import plain

log = structlog.get_logger()

UNKNOWN_CHANNEL = 10003


async def channel_gone(client: discord.Client, table: Table) -> None:
    """End the campaign whose channel was deleted, and tell its host how to play on."""
    if not table.branch.holds_channel:
        return
    await table.save_branch(status=Status.ENDED)
    log.warning("channel deleted, campaign ended", **table.ids)
    await _tell_host(
        client,
        table,
        f"The channel of **{plain(table.campaign.name)}** has been deleted, so the campaign has ended. Its story "
        "is kept. To play on, run `/campaign resume` in another channel of that server.",
    )


async def forbidden(client: discord.Client, table: Table) -> None:
    """Tell the host that the bot may no longer post in the table's channel."""
    await _tell_host(
        client,
        table,
        f"Discord no longer lets me post in <#{table.branch.channel_id}>. `/campaign status` there names any "
        f"permission I lack. The replies of **{plain(table.campaign.name)}** are kept until I can post them.",
    )


async def _tell_host(client: discord.Client, table: Table, text: str) -> None:
    try:
        await private_messages.direct(client, table.campaign.host_id, text)
    except UNREACHABLE:
        log.warning("host not reached", **table.ids)
