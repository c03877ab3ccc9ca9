"""Takes every command and control through acknowledgement, admission, its handler and error reporting."""

import discord
from discord.ext import commands

from bot.domain.errors import LongtaleError
from cogs.core.admission import admission_of, admit_interaction
from cogs.core.client import Interaction, Longtale
from cogs.core.errors import report
from cogs.ui.acknowledging import response_of
from cogs.ui.controls import dispatch, is_ours


async def admitted(interaction: Interaction, /) -> bool:
    """Whether a command or its autocomplete may run. If not, the person has been told why."""
    if not interaction.client.recent_commands.is_new(interaction.id):
        return False
    is_typing = interaction.type is discord.InteractionType.autocomplete
    if not is_typing:
        response_of(interaction).watch()
    try:
        if interaction.command:
            await admit_interaction(interaction, admission_of(interaction.command))
    except LongtaleError as error:
        if is_typing:
            await interaction.response.autocomplete([])
        else:
            await report(interaction, error)
        return False
    return True


class Controls(commands.Cog):
    """Receives every button, select and form."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Run a control's handler, and report any error."""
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
        """Stop the timer that would have deferred a slow command."""
        await response_of(interaction).stop_watching()


async def setup(bot: Longtale) -> None:
    """Put admission before every command, and error reporting after every command and control."""
    bot.tree.error(report)
    bot.tree.interaction_check = admitted  # type: ignore[method-assign]
    await bot.add_cog(Controls())
