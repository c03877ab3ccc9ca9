"""Reads the file that Discord makes of a post that is over its limit."""

import asyncio

import discord

from bot.domain.errors import LongtaleError
from bot.engine.party.move_filter import in_character
from bot.formats.decoding import text_of
from bot.formats.sheets.reading import read_sheet
from cogs.play.message_text import words_of
from cogs.sheets.importing import downloaded

FILE_NAME = "message.txt"


def long_paste(message: discord.Message) -> discord.Attachment | None:
    """Find a message's long paste."""
    return next((each for each in message.attachments if each.filename == FILE_NAME), None)


async def with_long_paste(message: discord.Message, text: str, limit: int) -> str:
    """Add any long paste to `text`, which is what of the message's own words is story. Refused over the `limit`.

    A character sheet is no story, and nor is a paste under an aside or a command.
    """
    if (file := long_paste(message)) is None or (words_of(message)[0] and not text):
        return text
    data = await downloaded(file)
    if await asyncio.to_thread(_is_sheet, data):
        return text
    if len(text) + len(pasted := text_of(data)) > limit:
        raise LongtaleError(
            "A post can be {limit:,} characters at most, so that one is not in the story. Post it in parts.",
            limit=limit,
        )
    return f"{text}\n\n{in_character(pasted)}".strip()


def _is_sheet(data: bytes) -> bool:
    try:
        read_sheet(data)
    except LongtaleError:
        return False
    return True
