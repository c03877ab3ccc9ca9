"""Notices when a server removes the bot or takes it back, so that its data is deleted in time."""

import discord
from discord.ext import commands

from bot.engine.admin.departed_servers import Departures
from cogs.core.client import Longtale


class Leaving(commands.Cog):
    """Tells the engine which servers have removed the bot."""

    def __init__(self, bot: Longtale) -> None:
        self.bot = bot
        self.departures = Departures(bot.game)

    async def cog_unload(self) -> None:
        """Stop the timer that deletes departed servers."""
        await self.departures.close()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Check for servers that left or came back while the bot was down. One in an outage is still listed."""
        await self.departures.take_roll({str(guild.id) for guild in self.bot.guilds})

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Start the grace period after which the server's data is deleted."""
        await self.departures.left(str(guild.id))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Keep the data of a server that has taken the bot back."""
        self.departures.returned(str(guild.id))


async def setup(bot: Longtale) -> None:
    """Start watching for servers that leave."""
    await bot.add_cog(Leaving(bot))
