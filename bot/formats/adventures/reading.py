"""Turns an adventure's file into entries, whatever its format."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath

from bot.domain.adventure import AdventureEntry, AdventureKind
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.text import clip, one_line, word_count
from bot.formats.adventures.docx import read_docx
from bot.formats.adventures.heading_words import HeadingTopic, split_key, start_rank, topic_of
from bot.formats.adventures.manuscript import CHARACTER_LIMIT, Manuscript, no_longer
from bot.formats.adventures.markdown import read_text
from bot.formats.adventures.pdf_process import read_pdf_apart
from bot.formats.adventures.splitting import split
from bot.formats.decoding import text_of, unpacked

_PDF = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n%]")
_OFFICE = b"\xd0\xcf\x11\xe0"  # Word's format before 2007, which also wraps a DOCX that has a password
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_LONGEST_TITLE = 100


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
    manuscript = _manuscript(unpacked(data), file_name, pages)
    words = sum(word_count(block.text.replace("> ", "")) for block in manuscript.blocks)
    no_longer(words)
    entries = tuple(split(manuscript.blocks, file_name))
    if not any(character.isalnum() for each in entries for character in each.text):
        raise LongtaleError("That file has no text, or only headings.")
    remarks = [*manuscript.remarks]
    if not any(each.is_start for each in entries):
        remarks.append(Phrase("No start is marked in it. Without one, play opens with the first 500 words."))
    if not any(each.kind is AdventureKind.PLACE for each in entries):
        remarks.append(
            Phrase("No places were found in it. Headings under one called “Locations” would be places.")
        )
    title = clip(one_line(_title(manuscript) or PurePath(file_name).stem), _LONGEST_TITLE)
    return ReadAdventure(manuscript.format, title, entries, words, manuscript.pages, tuple(map(str, remarks)))


def _manuscript(data: bytes, file_name: str, pages: str | None) -> Manuscript:
    if not data.strip():
        raise LongtaleError("That file is empty.")
    if pdf := _PDF.search(data[:1024]):
        return read_pdf_apart(data[pdf.start() :], pages)
    if data.startswith(_OFFICE) and _ENCRYPTED in data:
        raise LongtaleError(
            "That document needs a password to open. Save a copy with no password, and import that."
        )
    if data.startswith((_OFFICE, b"{\\rtf")):
        raise LongtaleError(
            "That is in an old format of Word's, DOC or RTF. Save it as DOCX or PDF, and import that."
        )
    manuscript = read_docx(data) if data.startswith(b"PK\x03\x04") else _text(data, file_name)
    if pages and pages.strip().lower() not in ("", "all"):
        raise LongtaleError("Only a PDF has pages to choose from. Import this file without a range.")
    return manuscript


def _text(data: bytes, file_name: str) -> Manuscript:
    remarks: tuple[Phrase, ...] = ()
    try:
        text = text_of(data)
    except LongtaleError:
        text = text_of(data.decode("cp1252", "replace").encode())
        if not _CONTROL.search(text[:4096]) and len(text.encode("ascii", "ignore")) < 0.9 * len(text):
            raise
        remarks = (Phrase("It is not UTF-8, so it was read as Western European text (Windows-1252)."),)
    if len(_CONTROL.findall(text[:4096])) > len(text[:4096]) / 100:
        raise LongtaleError("That file is not text. An adventure can be a PDF, DOCX, Markdown or text file.")
    if file_name.lower().endswith((".pdf", ".docx")) and re.match(
        r"\s*<(?:!doctype|html)", text, re.IGNORECASE
    ):
        raise LongtaleError(
            "That file is a web page, and not the document that its name says. Download it again."
        )
    text = re.sub(r"(?<=;base64,)[A-Za-z0-9+/=]+", "", text) if len(text) > CHARACTER_LIMIT // 100 else text
    no_longer(characters=len(text) // 2)
    is_named = file_name.lower().endswith((".md", ".markdown"))
    return replace(read_text(text, named_markdown=is_named), remarks=remarks)


def _title(manuscript: Manuscript) -> str:
    """What the file calls itself, or else its first heading if none outranks it and it names no section."""
    headings = [block for block in manuscript.blocks if block.level]
    if manuscript.title or not headings:
        return manuscript.title
    first = min(headings[:3], key=lambda block: block.level)
    is_section = (
        topic_of(first.text) is not HeadingTopic.UNKNOWN or start_rank(first.text) or split_key(first.text)[0]
    )
    return "" if is_section or first not in manuscript.blocks[:6] else first.text
