"""`/sheet import` and `/sheet export`: bringing a character from a file or pasted text, and taking one away."""

import asyncio
import io

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.rules.systems import chosen_system
from bot.engine.table.table import Table
from bot.engine.transfer.importing import sheet_import
from bot.engine.transfer.importing.brought_sheets import LINK_ADVICE, BroughtSheet, has_beyond_link
from bot.formats.sheets.reading import read_sheet, read_sheet_text, within_size
from bot.formats.transfer import export_character
from cogs.core.admission import READING, Admission, CountsAs, Seat, admits
from cogs.core.client import Interaction
from cogs.core.lookups import table_and_person
from cogs.delivery.posting import UNREACHABLE
from cogs.sheets.commands import Line, character_choices, sheet
from cogs.sheets.import_preview import preview
from cogs.ui.answers import answer
from cogs.ui.controls import Press, control, text_field

BRINGING = Admission(seat=Seat.PLAYER_OR_HOST, counts_as=CountsAs.CHANGE)


@admits(BRINGING)
@sheet.command(
    name="import", description="Bring in your character from a file or pasted text, or update them"
)
@app_commands.describe(
    file="From D&D Beyond, Foundry, Roll20 or Longtale, or the fillable PDF (default: paste the sheet)"
)
async def import_(interaction: Interaction, file: discord.Attachment | None = None) -> None:
    """Preview the character in an attached file, or open the form to paste one into."""
    table, person = await table_and_person(interaction)
    if file is None:
        await _open_form(interaction, table)
        return
    await interaction.response.defer(ephemeral=True, thinking=True)
    brought = await asyncio.to_thread(read_sheet, await downloaded(file), chosen_system(table.options))
    await _offer(interaction, table, person, brought)


@sheet.command(description="Save a character as a file, to keep or to bring to another campaign")
@app_commands.describe(character="Whose (default: yours)")
@app_commands.autocomplete(character=character_choices)
async def export(interaction: Interaction, character: Line | None = None) -> None:
    """Send a character as a file."""
    await _send_file(interaction, *await table_and_person(interaction), character)


@control("import_sheet")
async def IMPORT(press: Press) -> None:
    """Open the form to paste a sheet into."""
    await _open_form(press.interaction, press.table)


@control("paste_sheet", admits=BRINGING)
async def PASTE(press: Press) -> None:
    """Preview the sheet that was pasted."""
    text = "\n".join(press.fields.values())
    await press.interaction.response.defer(ephemeral=True, thinking=True)
    if has_beyond_link(text) and len(text.split()) == 1:
        await answer(press.interaction, str(LINK_ADVICE))
        return
    brought = await asyncio.to_thread(read_sheet_text, text, chosen_system(press.table.options))
    await _offer(press.interaction, press.table, press.person, brought)


@control("export_sheet", admits=READING)
async def EXPORT(press: Press) -> None:
    """Send the sheet whose id is the argument, as a file."""
    await _send_file(press.interaction, press.table, press.person, press.argument)


async def downloaded(file: discord.Attachment) -> bytes:
    """Fetch an attached sheet from Discord, unless it is too large."""
    within_size(file.size)
    try:
        return await file.read()
    except UNREACHABLE:
        raise LongtaleError("Discord would not give me that file. Attach it again.") from None


async def _open_form(interaction: Interaction, table: Table) -> None:
    hint = "Have a PDF or a JSON file? Close this, and drop the file in the channel"
    fields = [
        text_field("sheet", "Paste your sheet", hint=hint, required=True),
        text_field("more", "The rest, if it did not fit"),
    ]
    await interaction.response.send_modal(PASTE.form(table, "Import a sheet", fields))


async def _offer(interaction: Interaction, table: Table, person: Person, brought: BroughtSheet) -> None:
    text, embed, view = preview(table, person, await sheet_import.offer(table, person, brought))
    await answer(interaction, text, embed=embed, view=view)


async def _send_file(interaction: Interaction, table: Table, person: Person, name: str | None) -> None:
    file = await export_character(table, person, name)
    text = "To play them in another campaign, drop this file in its channel, or attach it to `/sheet import`."
    await answer(interaction, text, file=discord.File(io.BytesIO(file.data), file.name))
