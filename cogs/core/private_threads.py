"""Gets the bot into a private thread, where its commands reach it either way but no message does."""

import discord

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from cogs.core.client import Interaction

_SHUT_OUT = "shut out"


async def enter_thread(interaction: Interaction, *, is_needed: bool) -> None:
    """Join the private thread that a command was given in. If that `is_needed` and fails, say how to add the bot."""
    thread = interaction.channel
    if not (isinstance(thread, discord.Thread) and thread.is_private()) or thread.me:
        return
    try:
        await thread.join()
    except discord.Forbidden:
        interaction.extras[_SHUT_OUT] = why = Phrase(
            "I am not in this private thread, so I can neither read moves nor narrate here. "
            "To add me, mention @{name} in a message.",
            name=thread.guild.me.display_name if thread.guild.me else Phrase("me"),
        )
        if is_needed:
            raise LongtaleError("{why} Then try again.", why=why) from None


def why_shut_out(interaction: Interaction) -> Phrase | None:
    """Say how to add the bot, if `enter_thread` failed for this command."""
    return interaction.extras.get(_SHUT_OUT)
