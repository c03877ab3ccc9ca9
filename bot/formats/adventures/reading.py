"""Turns an adventure's file into entries, whatever its format."""

from dataclasses import dataclass
from pathlib import PurePath

from bot.domain.adventure import AdventureEntry
from bot.domain.errors import LongtaleError
from bot.engine.text import word_count
from bot.formats.adventures.markdown import read_text
from bot.formats.adventures.passages import EntryMaker, passages_of
from bot.formats.adventures.places import mark_places
from bot.formats.adventures.sections import sections_of
from bot.formats.decoding import text_of


@dataclass(frozen=True, slots=True)
class ReadAdventure:
    """What was read from one file."""

    format: str
    title: str
    entries: tuple[AdventureEntry, ...]
    words: int
    pages: int  # how many were read, or 0 if it has none
    remarks: tuple[str, ...]  # for the import's report, so they quote and name nothing from the text


def read_adventure(data: bytes, file_name: str, pages: str | None = None) -> ReadAdventure:
    """Read a file, or a range of its pages, and split it. It blocks, so call it in a thread."""
    manuscript = read_text(text_of(data), named_markdown=file_name.lower().endswith(".md"))
    sections = sections_of(manuscript.blocks)
    mark_places(sections)
    entries = tuple(each.entry for each in passages_of(sections, EntryMaker(file_name)))
    if not entries:
        raise LongtaleError("That file has no text.")
    title = next((each.name for each in sections if each.name), PurePath(file_name).stem)
    words = sum(word_count(each.text) for each in entries)
    return ReadAdventure(manuscript.format, title, entries, words, 0, ())
