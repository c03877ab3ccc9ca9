"""Answers a character sheet that is dropped in a table's channel, or a link to one on D&D Beyond."""

import asyncio
from contextlib import suppress

import discord

from bot.domain.errors import LongtaleError, NotAllowed
from bot.engine.rules.systems import chosen_system
from bot.engine.table.table import Table
from bot.engine.transfer.importing import sheet_import
from bot.engine.transfer.importing.brought_sheets import DND5E, LINK_ADVICE, BroughtSheet, has_beyond_link
from bot.formats.sheets.reading import NotASheet, read_sheet
from cogs.core.admission import Admission, Seat, admit_message
from cogs.core.lookups import person_of
from cogs.delivery.posting import UNREACHABLE
from cogs.play.incoming_messages import reply_to
from cogs.sheets.import_preview import preview
from cogs.sheets.importing import downloaded
from cogs.ui.blocked_text import despite_blocks

_SHEET_FILES = (".pdf", ".json", ".gz")
_TEXT_FILES = (".txt", ".md", ".markdown", ".text")  # Discord makes a long paste `message.txt`
_MOST_FILES = 3
_MAY_BRING = Admission(seat=Seat.PLAYER_OR_HOST)


async def offer_dropped_sheet(table: Table, message: discord.Message) -> None:
    """Reply with a preview of the first sheet that a message carries. Any other file is left alone.

    Only a 5e table is told why a file cannot be read, since elsewhere it is likelier to be a handout.
    """
    files = [
        each for each in message.attachments if each.filename.lower().endswith(_SHEET_FILES + _TEXT_FILES)
    ]
    is_5e = chosen_system(table.options).ruleset == DND5E
    has_link = is_5e and has_beyond_link(message.content)
    if message.author.bot or not (files or has_link):
        return
    person = person_of(message.author)
    try:
        await admit_message(table, message, _MAY_BRING, person)
    except NotAllowed:
        return
    brought = await _first_sheet(files[:_MOST_FILES], explains=is_5e)
    if brought is None:
        if has_link:
            await reply_to(table, message, str(LINK_ADVICE))
        return
    text, embed, view = preview(table, person, await sheet_import.offer(table, person, brought))
    answering = message.to_reference(fail_if_not_exists=False)  # a proxy may have deleted it

    async def send(content: str) -> None:
        await message.channel.send(content, embed=embed, view=view, reference=answering)

    with suppress(*UNREACHABLE):
        await despite_blocks(send, text)


async def _first_sheet(files: list[discord.Attachment], *, explains: bool) -> BroughtSheet | None:
    refusal = None
    for file in files:
        try:
            return await asyncio.to_thread(read_sheet, await downloaded(file))
        except LongtaleError as error:
            if explains and not isinstance(error, NotASheet) and file.filename.lower().endswith(_SHEET_FILES):
                refusal = refusal or error
    if refusal:
        raise refusal
    return None
