"""The section of `/world` that shows handouts."""

import discord

from cogs.ui.answers import COLOUR
from cogs.world.world_panel import Drawn, Look, WorldSection


async def _draw(look: Look) -> Drawn:
    return discord.Embed(title="✉️ Handouts", description="There is nothing here yet.", colour=COLOUR), []


SECTION = WorldSection("handouts", "Handouts", "✉️", _draw)
