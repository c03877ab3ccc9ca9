"""Tells which kind of character sheet a file or a pasted text is, and reads it."""

import re
from contextlib import suppress
from typing import Any

from bot.domain.dnd5e.characters import Character
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.engine.state.sheets.parsing.dnd5e_text import read_pasted
from bot.engine.state.sheets.parsing.pasted_sheets import copied_out, has_stats
from bot.engine.transfer.importing.brought_sheets import (
    BEYOND_STEPS,
    DND5E,
    LINK_ADVICE,
    BroughtSheet,
    brought_from,
    has_beyond_link,
)
from bot.formats.decoding import MB, no_larger, parse_json, text_of, unpacked
from bot.formats.sheets.beyond_pdf import is_beyond_pdf, read_beyond_pdf
from bot.formats.sheets.character_file import is_character_file, read_character_file
from bot.formats.sheets.json_sheets import read_json_sheet
from bot.formats.sheets.official_2024_pdf import is_official_2024_pdf, read_official_2024_pdf
from bot.formats.sheets.official_pdf import is_official_pdf, read_official_pdf
from bot.formats.sheets.pdf_forms import is_pdf, read_form
from bot.formats.sheets.printed_features import with_fitted_features

SHEET_LIMIT = 16 * MB
KNOWN_SHEETS = (
    "Longtale reads D&D Beyond's PDF and JSON, the official fillable PDF, Foundry's and Roll20's JSON, "
    "its own character files, and a sheet as text with its class, level and six ability scores."
)
_PDF_READERS = (
    (is_beyond_pdf, read_beyond_pdf),
    (is_official_pdf, read_official_pdf),
    (is_official_2024_pdf, read_official_2024_pdf),
)
_PICTURE = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp")
_ZIP = b"PK\x03\x04"
_FENCED = re.compile(r"```\w*\n(.*)\n```", re.DOTALL)
_OPENS_JSON = re.compile(r'(?://.*\s+|/\*[^*]*\*/\s*){0,20}(?:\{\s*(?:["}]|//|/\*)|\[\s*[{"])')


class NotASheet(LongtaleError):
    """A file is something else than a character sheet, rather than one that cannot be read."""


def within_size(size: int) -> None:
    """Refuse a file that is too large to be a sheet."""
    no_larger(size, SHEET_LIMIT, "A character sheet")


def read_sheet(data: bytes, system: GameSystem | None = None) -> BroughtSheet:
    """Read a file of any format. It can take seconds, so call it off the event loop.

    Given another `system` than 5e, text that is no 5e sheet is read as one of that system's.
    """
    within_size(len(data))
    data = unpacked(data)
    within_size(len(data))
    if is_pdf(data):
        return brought_from(with_fitted_features(_read_pdf(data)))
    if _PICTURE.match(data):
        raise NotASheet("That is a picture, and I cannot read a sheet from one. {steps}", steps=BEYOND_STEPS)
    if data.startswith(_ZIP):
        raise NotASheet("That is a zip file or a word processor's. Send the sheet itself, or paste its text.")
    try:
        text = text_of(data)
    except LongtaleError as error:
        raise NotASheet(error.phrase) from None
    return read_sheet_text(text, system)


def read_sheet_text(text: str, system: GameSystem | None = None) -> BroughtSheet:
    """Do as `read_sheet`, for text."""
    text = text.strip()
    text = fenced[1].strip() if (fenced := _FENCED.fullmatch(text)) else text
    if not text:
        raise NotASheet("That is empty.")
    if _OPENS_JSON.match(text):
        if brought := _read_document(parse_json(text)):
            return brought
        raise NotASheet("That is JSON, but no character sheet. {known}", known=KNOWN_SHEETS)
    if re.match(r"(?i)<(?:!doctype|html)", text):
        raise NotASheet("That is a web page, not the sheet's own file. {steps}", steps=BEYOND_STEPS)
    character = read_pasted(text)
    # Other games have the same six abilities.
    has_class = character is not None and character.build.classes[0].name != "Adventurer"
    if character and (has_class or (system and system.ruleset == DND5E)):
        return brought_from(with_fitted_features(character))
    if has_beyond_link(text):
        raise NotASheet(LINK_ADVICE)
    if system and system.ruleset != DND5E and has_stats(text, system):
        return BroughtSheet("Pasted sheet", copied_out(text, system), system)
    raise NotASheet("I found no character sheet in that. {known}", known=KNOWN_SHEETS)


def holds_sheet(value: Any) -> bool:
    """Whether a PDF's bytes, or parsed JSON, are a character sheet."""
    with suppress(LongtaleError):
        if not isinstance(value, bytes):
            return is_character_file(value) or read_json_sheet(value) is not None
        within_size(len(value))
        form = read_form(value)
        return any(is_its(form) for is_its, _ in _PDF_READERS)
    return False


def _read_document(value: Any) -> BroughtSheet | None:
    if is_character_file(value):
        return read_character_file(value)
    character = read_json_sheet(value)
    return brought_from(character) if character else None


def _read_pdf(data: bytes) -> Character:
    form = read_form(data)
    if not form.boxes:
        raise LongtaleError(
            "That PDF has no boxes to read: it was flattened, printed to PDF or scanned, which leaves numbers "
            "without their labels. If you filled in a form, send it as it was saved. {steps}",
            steps=BEYOND_STEPS,
        )
    read = next((read for is_its, read in _PDF_READERS if is_its(form)), None)
    if read is None:
        raise LongtaleError(
            "That PDF is a form, but neither D&D Beyond's sheet nor the official fillable one. {steps}",
            steps=BEYOND_STEPS,
        )
    if not any(each.text for each in form.boxes if not each.is_checkbox):
        raise LongtaleError(
            "That sheet's boxes are all empty. Type in the boxes themselves, not over them, and save it. {steps}",
            steps=BEYOND_STEPS,
        )
    return read(form)
