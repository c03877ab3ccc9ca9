"""Discord throws a form's text away when it is sent, so a refusal hands it back."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from io import BytesIO

import discord

from bot.domain.errors import LongtaleError
from cogs.core.client import Interaction
from cogs.ui.answers import answer, notice_text
from cogs.ui.controls import Press
from cogs.ui.splitting import length

_SHOWN_IN_PLACE = 1900


@asynccontextmanager
async def keeping_text(press: Press) -> AsyncIterator[None]:
    try:
        yield
    except LongtaleError as error:
        await hand_back(press.interaction, error, press.fields)


async def hand_back(interaction: Interaction, error: LongtaleError, fields: dict[str, str]) -> None:
    typed = "\n\n".join(text for text in fields.values() if text.strip())
    said = f"{notice_text(str(error))}\nNothing was saved.{' This is what you typed:' if typed else ''}"
    # Cut into two messages, the block would gain or lose a line's end.
    if length(said + typed) > _SHOWN_IN_PLACE or "`" in typed:
        await answer(interaction, said, file=discord.File(BytesIO(typed.encode()), "typed.txt"))
    else:
        await answer(interaction, f"{said}\n```\n{typed}\n```" if typed else said)
