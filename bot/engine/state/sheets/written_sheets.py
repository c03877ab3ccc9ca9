"""Turns a sheet that is written as lines, by a game system or by a model, into a sheet."""

from functools import lru_cache

from bot.domain.errors import LongtaleError
from bot.domain.game_system import WrittenSheet
from bot.domain.state import EntityKind, Sheet
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.parsing import sheet_parser
from bot.engine.text import clip, one_line


@lru_cache(maxsize=128)
def sheet_from(written: WrittenSheet) -> Sheet:
    """Read one of a system's sheets, as nobody's character. A line that cannot be read is refused."""
    sheet = blank(written.name)
    for box, lines in (("stats", written.stats), ("money", written.money), ("items", written.items)):
        for line in lines:
            sheet = with_line(sheet, box, line)
    return entries.with_notes(sheet, written.notes)


def loosely(name: str, boxes: dict[str, list[str]], notes: str) -> Sheet:
    """Read a model's sheet. One odd line is no reason to lose the rest, so it goes in the notes."""
    sheet, kept = blank(name), [notes]
    for box, lines in boxes.items():
        for line in lines:
            try:
                sheet = with_line(sheet, box, line)
            except LongtaleError:
                kept.append(line)
    return entries.with_notes(sheet, clip("\n".join(kept), entries.NOTES_LIMIT))


def blank(name: str) -> Sheet:
    """Make a sheet with only a name."""
    return Sheet(id="", kind=EntityKind.CHARACTER, name=clip(one_line(name), NAME_LIMIT))


def with_line(sheet: Sheet, box: str, line: str) -> Sheet:
    """Add what one line of one of the form's boxes says."""
    return entries.put(sheet, *sheet_parser.read_box(sheet, box, [line], sheet.entries))
