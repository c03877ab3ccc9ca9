"""Shows the GM typing for as long as it works."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import discord

from bot.engine.table.table import Table
from bot.engine.table.worker import Worker
from cogs.core.client import Longtale
from cogs.core.discord_rate_limits import without_delay
from cogs.delivery.posting import UNREACHABLE, channel_of

RENEW_SECONDS = 8.0  # Discord shows it for ten
_BUSY_SECONDS = 1.0


@asynccontextmanager
async def typing(client: discord.Client, table: Table) -> AsyncIterator[None]:
    """Show the GM typing. Unlike discord.py's, it never raises or holds the block up, and yields to other requests."""
    worker = Worker(f"typing {table.server.id}/{table.branch.id}", partial(_type, client, table))
    worker.nudge()
    try:
        yield
    finally:
        await worker.close(grace=_BUSY_SECONDS)  # or it could arrive after the reply that ends it


async def _type(client: discord.Client, table: Table) -> float:
    if isinstance(client, Longtale) and not client.pace.has_room:
        return _BUSY_SECONDS
    with suppress(*UNREACHABLE):
        async with without_delay():
            await channel_of(client, table.branch.channel_id).typing()
    return RENEW_SECONDS
