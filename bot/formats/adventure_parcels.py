"""Reads the files that were sent as one adventure, taking them out of a zip if they came in one."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from bot.domain.errors import LongtaleError
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing.adventure_import import MOST_FILES, MOST_WORDS
from bot.engine.transfer.importing.adventure_merge import BroughtAdventure
from bot.formats import archive
from bot.formats.adventures.reading import read_adventure
from bot.formats.decoding import SIZE_LIMIT, at_most, no_bomb, no_larger

NAME_LIMIT = 120
_ENDINGS = (".md", ".markdown", ".txt", ".text", ".pdf", ".docx")
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}
_UNZIPPING = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


def read_together(sent: Iterable[tuple[str, bytes]], pages: str | None = None) -> list[BroughtAdventure]:
    """Read named files as one adventure. `pages` is a range of the one PDF among them. Blocks."""
    files = [each for name, data in sent for each in _unzipped(name, data)]
    at_most(len(files), MOST_FILES, "documents")
    no_larger(sum(len(data) for _, data in files), SIZE_LIMIT, "An adventure, once unpacked,")
    pages = one_line(pages or "")
    if pages and sum(_is_pdf(data) for _, data in files) != 1:
        raise LongtaleError("A range of pages is for one PDF. Import each PDF that needs one by itself.")
    brought: list[BroughtAdventure] = []
    for given, data in files:
        name = clip(one_line(given), NAME_LIMIT) or "adventure"
        try:
            brought.append(_read(name, data, pages if _is_pdf(data) else ""))
        except LongtaleError as error:
            if len(files) == 1:
                raise
            raise LongtaleError("{name}: {refusal} Nothing was imported.", name=name, refusal=error) from None
        at_most(sum(each.words for each in brought), MOST_WORDS, "words")
    return brought


def is_word_document(data: bytes) -> bool:
    """Say whether a file is a DOCX."""
    return "word/document.xml" in _members(data)


def _is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def _read(name: str, data: bytes, pages: str) -> BroughtAdventure:
    read = read_adventure(data, name, pages or None)
    return BroughtAdventure(
        name=name,
        entries=read.entries,
        pages=clip(re.sub(r"[\s()]", "", re.sub("[–—]", "-", pages)), 40),
        title=read.title,
        format=read.format,
        words=read.words,
        remarks=[*read.remarks],
    )


def _members(data: bytes) -> list[str]:
    """The names in a zip. None for any other file, or a damaged one."""
    if not data.startswith(archive.SIGNATURE):
        return []
    at_most(data.count(b"PK\x01\x02"), archive.MEMBER_LIMIT, "files in its zip")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            return packed.namelist()
    except _UNZIPPING:
        return []


def _unzipped(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """A zip's documents in the order of their names, or any other file as it is."""
    members = _members(data)
    if not members or _OFFICE_MEMBERS.intersection(members):
        yield name, data
        return
    if any(PurePosixPath(each).name == archive.MANIFEST for each in members):
        raise LongtaleError("That zip is a Longtale archive. Import it without the adventure option.")
    wanted = sorted(filter(_is_document, set(members)), key=_in_natural_order)
    if not wanted:
        raise LongtaleError("That zip holds no Markdown, text, PDF or DOCX file.")
    at_most(len(wanted), MOST_FILES, "documents")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            found = [packed.getinfo(each) for each in wanted]
            no_larger(size := sum(each.file_size for each in found), SIZE_LIMIT, "A file, once unpacked,")
            no_bomb(len(data), size)
            for member in found:
                yield PurePosixPath(member.filename).name, _unpacked(packed, member)
    except _UNZIPPING:
        raise LongtaleError("That zip is damaged or cut short.") from None


def _unpacked(packed: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # The other methods unpack a whole block at once, however large it turns out to be.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise LongtaleError(
            "That zip has a password or an unusual compression. Pack it again as an ordinary zip."
        )
    with packed.open(member) as file:
        return file.read(member.file_size)


def _is_document(member: str) -> bool:
    is_litter = any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(member).parts)
    return member.lower().endswith(_ENDINGS) and not is_litter


def _in_natural_order(member: str) -> list[str]:
    """Chapter 2 comes before chapter 10."""
    return [each.zfill(20) if each.isdigit() else each for each in re.split(r"(\d+)", member.casefold())]
