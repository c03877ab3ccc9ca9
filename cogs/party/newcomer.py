"""The recap for someone who joins a story under way."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord

from bot.engine.memory.recap import recap
from bot.engine.party import membership
from bot.engine.table.table import Table
from cogs.core.client import Interaction
from cogs.memory.recap import OPEN
from cogs.ui.answers import COLOUR, answer
from cogs.ui.controls import view_of
from cogs.ui.splitting import clipped

_WORDS = 150


@asynccontextmanager
async def greeted_if_late(interaction: Interaction, table: Table) -> AsyncIterator[None]:
    """Recap the story for the interaction's user, if the block brings them into one under way."""
    was_late = await membership.is_late(table, str(interaction.user.id))
    yield
    if was_late and not await membership.is_late(table, str(interaction.user.id)):
        await answer(interaction, **await greeting(table))


async def greeting(table: Table) -> dict[str, Any]:
    """Draw a newcomer's recap, as a message's embed and view."""
    stood = clipped((await recap(table)).where_things_stood(_WORDS), 2000)
    embed = discord.Embed(title="Welcome to the party", description=stood, colour=COLOUR)
    embed.set_footer(text="/sheet view shows or makes your character, and /help explains the rest")
    return {"embed": embed, "view": view_of(OPEN.button(table, "The story so far"))}
