"""The section of `/world` that shows the host the plot."""

import discord

from cogs.ui.answers import COLOUR
from cogs.world.world_panel import Drawn, Look, WorldSection


async def _draw(look: Look) -> Drawn:
    return discord.Embed(title="🎭 Plot", description="There is nothing here yet.", colour=COLOUR), []


SECTION = WorldSection("plot", "Plot", "🎭", _draw, is_hosts=True)
