"""Notices when a server removes the bot or takes it back, so that its data is deleted in time."""

import discord
from discord.ext import commands

from bot.engine.admin.departed_servers import Departures
from cogs.core.client import Longtale


class Leaving(commands.Cog):
    def __init__(self, bot: Longtale) -> None:
        self.bot = bot
        self.departures = Departures(bot.game)

    async def cog_unload(self) -> None:
        await self.departures.close()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """A server can remove the bot, or take it back, while it is down. One in an outage is still listed."""
        await self.departures.take_roll({str(guild.id) for guild in self.bot.guilds})

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.departures.left(str(guild.id))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.departures.returned(str(guild.id))


async def setup(bot: Longtale) -> None:
    await bot.add_cog(Leaving(bot))
