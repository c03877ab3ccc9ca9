"""Gives back what was typed into a form that was refused, since Discord throws it away on sending."""

from collections.abc import Iterable
from io import BytesIO

import discord

from cogs.core.client import Interaction
from cogs.ui.answers import answer
from cogs.ui.splitting import length

_SHOWN_IN_PLACE = 1900


async def hand_back(interaction: Interaction, refusal: str, texts: Iterable[str]) -> None:
    """Answer with a refusal that is already in words, and under it the form's texts: in a block, or else a file."""
    typed = "\n\n".join(text for text in texts if text.strip())
    said = f"{refusal}\nNothing was saved.{' This is what you typed:' if typed else ''}"
    # Cut into two messages, the block would gain or lose a line's end.
    if length(said + typed) > _SHOWN_IN_PLACE or "`" in typed:
        await answer(interaction, said, file=discord.File(BytesIO(typed.encode()), "typed.txt"))
    else:
        await answer(interaction, f"{said}\n```\n{typed}\n```" if typed else said)
