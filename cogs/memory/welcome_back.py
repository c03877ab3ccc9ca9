"""Welcomes a table back, and offers a returning player what they missed."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

import discord
from discord.ext import commands

from bot.domain.errors import LongtaleError
from bot.engine.memory.recap import catch_up, recap
from bot.engine.memory.welcome_back import sign_of_life
from bot.engine.permissions import is_human_gm
from bot.engine.table.table import Table
from bot.engine.text import plural
from cogs.core.admission import REQUEST, is_played_in
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of
from cogs.delivery.posting import UNREACHABLE, channel_of
from cogs.memory.recap import OPEN
from cogs.ui.answers import COLOUR, answer, plain, small
from cogs.ui.controls import Press, control, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.splitting import clipped

_OBJECTIVES_SHOWN = 6
# Commands and controls after which a greeting by name would tell the table who had used them.
_UNSEEN = re.compile(r"(\w+:\d+:)?(safety|whisper)")


class Welcome(commands.Cog):
    """Watches for the first sign of a table or a player coming back."""

    def __init__(self, bot: Longtale) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_raw_typing(self, event: discord.RawTypingEvent) -> None:
        """Greet someone as they begin to type."""
        if event.user:
            await self._greet(event.guild_id, event.channel_id, event.user)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """Greet someone who has posted."""
        await self._greet(message.guild.id if message.guild else None, message.channel.id, message.author)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Greet someone who has used a command or a control, unless it is an anonymous or secret one."""
        data: dict[str, Any] = dict(interaction.data or {})
        if not _UNSEEN.match(data.get("name") or data.get("custom_id", "")):
            await self._greet(interaction.guild_id, interaction.channel_id, interaction.user, by_command=True)

    async def _greet(
        self,
        guild_id: int | None,
        channel_id: int | None,
        user: discord.User | discord.Member,
        *,
        by_command: bool = False,
    ) -> None:
        # Whatever the person came to do will report a fault itself.
        with suppress(LongtaleError, *UNREACHABLE):
            if user.bot or not (table := await self.bot.table_at(guild_id, channel_id)):
                return
            if not is_played_in(table, self.bot.get_channel(channel_id or 0)):
                return
            if by_command and is_human_gm(person_of(user), table.campaign):
                return  # they may only be preparing
            back = await sign_of_life(table, str(user.id))
            channel = channel_of(self.bot, table.branch.channel_id)
            if back.last_played:
                view = view_of(OPEN.button(table, "Full summary"))
                await channel.send(embed=await _welcome(table, back.last_played), view=view)
            if back.missed_after:
                text = small(
                    f"Welcome back, {plain(user.display_name)}. You missed {plural(back.missed, 'turn')}."
                )
                await channel.send(
                    text, view=view_of(CATCH_UP.button(table, "Catch me up", back.missed_after))
                )


async def _welcome(table: Table, last_played: float) -> discord.Embed:
    story = await recap(table)
    embed = discord.Embed(
        title="Welcome back", description=clipped(story.where_things_stood(), 2000), colour=COLOUR
    )
    if lines := [f"- {fitted(each.name, 150)}" for each in story.objectives[-_OBJECTIVES_SHOWN:]]:
        embed.add_field(name="Open objectives", value="\n".join(lines))
    embed.timestamp = datetime.fromtimestamp(last_played).astimezone()
    return embed.set_footer(text="Last played")


@control("catch_up", admits=REQUEST)
async def CATCH_UP(press: Press) -> None:
    """Tell a player privately what they missed."""
    await press.interaction.response.defer(ephemeral=True, thinking=True)
    await answer(press.interaction, await catch_up(press.table, press.person, int(press.argument)))


async def setup(bot: Longtale) -> None:
    """Start watching for returns."""
    await bot.add_cog(Welcome(bot))
