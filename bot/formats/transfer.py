"""Importing and exporting a file: what the commands in Discord and at the terminal both call."""

import asyncio
import io
import re
import zipfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory

import regex

from bot.domain.archive import Snapshot
from bot.domain.errors import LongtaleError, StorageError
from bot.domain.people import Person, Viewer
from bot.domain.phrases import Listed
from bot.engine.party.table_rules import rulebook
from bot.engine.permissions import require
from bot.engine.table.table import Table
from bot.engine.transfer.exporting.book_contents import book_of
from bot.engine.transfer.exporting.shared_character import character_to_share
from bot.engine.transfer.exporting.shared_scenario import never_shared, scenario_of
from bot.engine.transfer.exporting.snapshot import take_snapshot
from bot.engine.transfer.importing.adventure_import import AdventureReport, add_adventure
from bot.engine.transfer.importing.archive_restore import restore
from bot.engine.transfer.importing.bundle import Report
from bot.engine.transfer.importing.importer import Destination, import_bundle
from bot.engine.transfer.importing.turns import Progress
from bot.formats import archive
from bot.formats.adventure_parcels import is_word_document, read_together
from bot.formats.book import write_html, write_markdown
from bot.formats.decoding import SIZE_LIMIT, no_larger
from bot.formats.game_system import write_system
from bot.formats.notes import NOTES_FORMAT
from bot.formats.recognise import DOCUMENT_ADVICE, read_bundle
from bot.formats.scenario import write_scenario
from bot.formats.sheets import character_file

__all__ = [
    "PART",
    "SUFFIXES",
    "Form",
    "Parcel",
    "export_character",
    "export_file",
    "import_adventure",
    "import_file",
    "joined",
    "within_limit",
]

PART = re.compile(r"(.*)\.(\d{3})")
_NOTES_ARE_OPEN = (
    "Players can read notes. An adventure for the GM to run stays hidden if it is imported with as:adventure, "
    "or --adventure at a terminal"
)


class Form(StrEnum):
    """The formats that a campaign can be exported in."""

    ARCHIVE = "archive"
    SCENARIO = "scenario"
    HTML = "html"
    MARKDOWN = "markdown"
    SYSTEM = "system"


SUFFIXES = {
    Form.ARCHIVE: ".longtale.zip",
    Form.SCENARIO: ".scenario.json",
    Form.HTML: ".html",
    Form.MARKDOWN: ".md",
    Form.SYSTEM: ".system.toml",
}


@dataclass(frozen=True, slots=True)
class Parcel:
    """A file in memory, with its name."""

    name: str
    data: bytes


async def import_file(
    to: Destination, file: Parcel, *, gm: str | None = None, progress: Progress = lambda *_: None
) -> tuple[Table, Report]:
    """Import a file of any format: all of it or nothing. The caller wakes the table."""
    await to.table()
    no_larger(len(file.data), SIZE_LIMIT, "A file")
    if not _is_zip(file.data):
        bundle = await asyncio.to_thread(read_bundle, file.data, file.name, gm=gm)
        if bundle.format == NOTES_FORMAT:
            bundle.remarks[_NOTES_ARE_OPEN] = 1
        return await import_bundle(to, bundle, progress)
    if await asyncio.to_thread(is_word_document, file.data):
        raise LongtaleError("That file is an office document. {advice}", advice=DOCUMENT_ADVICE)
    async with _scratch() as folder:
        held = await asyncio.to_thread(archive.read_zip, file.data, folder, Path(file.name).stem)
        return await (restore(to, held) if isinstance(held, Snapshot) else import_bundle(to, held, progress))


async def import_adventure(
    to: Destination, files: Sequence[Parcel], *, pages: str | None = None
) -> tuple[Table, AdventureReport]:
    """Import files, or zips of them, as one written adventure: all of it or nothing. `pages` is for a PDF."""
    await to.table()
    no_larger(sum(len(each.data) for each in files), SIZE_LIMIT, "A file")
    brought = await asyncio.to_thread(read_together, [(each.name, each.data) for each in files], pages)
    return await add_adventure(to, brought)


def _is_zip(data: bytes) -> bool:
    """RisuAI puts a picture in front of a CHARX, so that the card shows as one. A zip is read from its end."""
    if data.startswith(archive.SIGNATURE):
        return True
    try:
        return zipfile.is_zipfile(io.BytesIO(data)) and b"card.json" in data
    except zipfile.BadZipFile:
        return False


async def export_file(
    table: Table, person: Person, form: Form, *, spoilers: bool = False, complete: bool = False
) -> tuple[Parcel, str]:
    """Export a campaign as a file, with a sentence on anything it leaves out.

    Only the operator's archive may be `complete`.
    """
    require(person, table.campaign, "export the campaign")
    remark = ""
    if form is Form.ARCHIVE:
        async with _scratch() as folder:
            viewer = Viewer(person.id, sees_hidden=True, sees_private=complete)
            data = await asyncio.to_thread(archive.write_archive, await take_snapshot(table, viewer, folder))
    elif form is Form.SCENARIO:
        setting = await scenario_of(table, spoilers=spoilers)
        data = await asyncio.to_thread(write_scenario, setting)
        if setting.left_out:
            remark = f"Left out, as spoilers: {Listed(setting.left_out)}. The spoilers option includes them."
        if prepared := await never_shared(table):
            remark = f"{remark} A scenario never holds {Listed(prepared, 'or')}: an archive does.".strip()
    elif form is Form.SYSTEM:
        rules = await rulebook(table)
        if rules.system is None:
            raise LongtaleError(
                "This campaign plays by its own rules text, and has no game system to export. A scenario has the text."
            )
        data = write_system(rules.system)
        remark = "The house rules are not in it. A scenario has both." if rules.text else ""
    else:
        data = await asyncio.to_thread(
            write_html if form is Form.HTML else write_markdown, await book_of(table)
        )
    return Parcel((_stem(table.campaign.name) or "campaign") + SUFFIXES[form], data), remark


async def export_character(
    table: Table, person: Person, name: str | None = None, *, complete: bool = False
) -> Parcel:
    """Export a character of any system, by default the person's own. Only the operator's may be `complete`."""
    shared = await character_to_share(table, person, name, complete=complete)
    stem = _stem(shared.sheet.name) or "character"
    return Parcel(stem + character_file.SUFFIX, character_file.write_character(shared))


def _stem(name: str) -> str:
    return "-".join(regex.findall(r"\w+", name.lower()))[:50]


@asynccontextmanager
async def _scratch() -> AsyncIterator[Path]:
    try:
        with TemporaryDirectory(prefix="longtale-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        raise StorageError("The temporary folder cannot be used: {cause}.", cause=error.strerror) from error


def within_limit(file: Parcel, limit: int) -> list[Parcel]:
    """Fit a file to an upload limit: as it is, or zipped, or failing that in numbered parts, as 7-Zip makes them."""
    if len(file.data) > limit and not file.data.startswith(archive.SIGNATURE):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
            packed.writestr(file.name, file.data)
        file = Parcel(f"{file.name}.zip", buffer.getvalue())
    if len(file.data) <= limit:
        return [file]
    starts = enumerate(range(0, len(file.data), limit), start=1)
    return [Parcel(f"{file.name}.{number:03}", file.data[start : start + limit]) for number, start in starts]


def joined(parts: Sequence[Parcel]) -> Parcel:
    """Join the numbered parts of a file, in any order. One whole file is returned as it is."""
    numbered = {int(match[2]): each for each in parts if (match := PART.fullmatch(each.name))}
    if len(parts) == 1 and not numbered:
        return parts[0]
    if len(numbered) < len(parts):
        raise LongtaleError(
            "Import one file at a time. Only the parts of one export, .001 and so on, go together, "
            "or the files of an adventure, with `/campaign import as:adventure`."
        )
    if missing := set(range(1, max(numbered) + 1)) - numbered.keys():
        raise LongtaleError(
            "Part .{number:03} of that export is missing. Import all its parts together.", number=min(missing)
        )
    return Parcel(parts[0].name[:-4], b"".join(numbered[number].data for number in sorted(numbered)))
