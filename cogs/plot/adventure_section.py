"""The section of `/world` that shows the host the adventure."""

import discord

from cogs.ui.answers import COLOUR
from cogs.world.world_panel import Drawn, Look, WorldSection


async def _draw(look: Look) -> Drawn:
    return discord.Embed(title="📕 Adventure", description="There is nothing here yet.", colour=COLOUR), []


SECTION = WorldSection("adventure", "Adventure", "📕", _draw, is_hosts=True)
