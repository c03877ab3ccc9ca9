"""The one handler for errors in commands, buttons and forms."""

from contextlib import suppress

import discord
import structlog
from discord import app_commands
from discord.ext import commands

from bot.domain.errors import LongtaleError
from cogs.core.admission import admit
from cogs.core.bot_permissions import enter_thread
from cogs.core.client import Interaction, Longtale
from cogs.ui.acknowledging import response_of
from cogs.ui.answers import answer, notice_text
from cogs.ui.blocked_text import blocked_because
from cogs.ui.controls import OutOfDate, dispatch, is_ours
from cogs.ui.form_recovery import hand_back

log = structlog.get_logger()


async def report(interaction: Interaction, error: Exception) -> None:
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    if isinstance(cause, LongtaleError):
        text = notice_text(str(cause))
    elif why := blocked_because(cause):
        text = f"I cannot show that: {why}."
    elif isinstance(cause, discord.Forbidden):
        text = "Discord would not let me do that. `/campaign status` names any permission I lack here."
    else:
        log.error("interaction failed", interaction=interaction.id, exc_info=cause)
        text = f"Something went wrong on my side. The operator's log has it under {interaction.id}."
    with suppress(discord.HTTPException):
        if isinstance(cause, OutOfDate) and cause.fields:
            await hand_back(interaction, cause, cause.fields)
        else:
            await answer(interaction, text)
    await response_of(interaction).stop_watching()


async def admitted(interaction: Interaction, /) -> bool:
    """Asked before every command and its autocomplete."""
    if not interaction.client.recent_commands.is_new(interaction.id):
        return False
    is_typing = interaction.type is discord.InteractionType.autocomplete
    if not is_typing:
        response_of(interaction).watch()
    try:
        if interaction.command:
            name = f"/{interaction.command.qualified_name}"
            await admit(interaction, name)
            if not is_typing:
                await enter_thread(interaction, name)
    except LongtaleError as error:
        if is_typing:
            await interaction.response.autocomplete([])
        else:
            await report(interaction, error)
        return False
    return True


class Controls(commands.Cog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if not is_ours(interaction):
            return
        response_of(interaction).watch()
        try:
            await dispatch(interaction)
        except Exception as error:
            await report(interaction, error)
        await response_of(interaction).stop_watching()

    @commands.Cog.listener()
    async def on_app_command_completion(self, interaction: Interaction, _: object) -> None:
        await response_of(interaction).stop_watching()


async def setup(bot: Longtale) -> None:
    bot.tree.error(report)
    bot.tree.interaction_check = admitted  # type: ignore[method-assign]
    await bot.add_cog(Controls())
