"""`/sheet import` and `/sheet export` at the terminal."""

import asyncio
from pathlib import Path

from bot.cli.exporting import write_file
from bot.cli.importing import read_sheet_at
from bot.cli.terminal import say
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.rules.systems import chosen_system
from bot.engine.table.table import Table
from bot.engine.transfer.importing import sheet_import
from bot.engine.transfer.importing.sheet_report import report_lines
from bot.formats.transfer import export_character


async def import_sheet(table: Table, person: Person, words: str) -> None:
    """Bring in the character in a file, or update them from it."""
    if not words.strip():
        raise LongtaleError("Name the file, as in /sheet import mira.pdf.")
    brought = await asyncio.to_thread(read_sheet_at, _path(words), chosen_system(table.options))
    say("\n".join(report_lines(await sheet_import.bring_in(table, person, brought), table.campaign.name)))


async def export_sheet(table: Table, person: Person, words: str) -> None:
    """Write the person's character to a file, by default a new one here."""
    file = await export_character(table, person)
    say(f"Saved as {await asyncio.to_thread(write_file, file, _path(words))}.")


def _path(words: str) -> Path:
    """A file that is dragged onto a terminal comes in quotes, or with its spaces escaped."""
    return Path(words.strip().strip("\"'").replace("\\ ", " ")).expanduser()
