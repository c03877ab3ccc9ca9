"""Cuts long text into messages at natural breaks, so that each part reads as it would have uncut."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from bot.engine.markdown import close_marks, ends_in_escape, open_marks
from bot.engine.text import sentence_ends

MESSAGE_LIMIT = 2000
_ROOM_FOR_MARKS = 40
_GAP = re.compile(r"\s*")
# Markup only at the start of a line: a heading, a small line, a quotation or a list.
_LINE_MARKUP = re.compile(r"[#>-]|\*\s")


@dataclass(frozen=True, slots=True)
class _Part:
    """A stretch of the text, with the markup that is open at either end of it."""

    start: int
    end: int
    lead: str
    marks: list[str]


def length(text: str) -> int:
    """Measure text as Discord's clients do, which count an emoji as two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def split(text: str, limit: int = MESSAGE_LIMIT) -> list[str]:
    """Cut text into pieces within a limit, closing any markup at a cut and opening it again after."""
    return [close_marks(each.lead + text[each.start : each.end], each.marks) for each in _parts(text, limit)]


def clipped(text: str, limit: int) -> str:
    """Cut Markdown to a limit, with no spoiler or escape left open. For plain text there is `embed_parts.fitted`."""
    return text if length(text) <= limit else f"{split(text, limit - 2)[0]} …"


def without_pieces(text: str, gone: Collection[int], up_to: int) -> str:
    """Keep the first `up_to` characters, less those in the pieces that `split` puts at these positions."""
    kept = []
    for is_gone, run in groupby(enumerate(_parts(text, MESSAGE_LIMIT)), lambda each: each[0] in gone):
        parts = [part for _, part in run if part.start < up_to]
        if parts and not is_gone:
            first, last = parts[0], parts[-1]
            stretch = first.lead + text[first.start : min(last.end, up_to)]
            kept.append(close_marks(stretch, last.marks if last.end < up_to else []))
    return "\n\n".join(kept)


def _parts(text: str, limit: int) -> Iterator[_Part]:
    start, stop, lead = _after_gap(text, 0), len(text.rstrip()), ""
    while length(window := lead + text[start : min(start + limit + 1, stop)]) > limit:
        head = window[: max(_cut(window, limit - _ROOM_FOR_MARKS), len(lead) + 1)].rstrip()
        end = start + len(head) - len(lead)
        following = _after_gap(text, end)
        gap = text[end:following]
        marks = [mark for mark in open_marks(head) if _closes_later(mark, text, following)]
        yield _Part(start, end, lead, marks)
        start, lead = following, _line_prefix(head, gap) + _openers(marks)
        if not (marks or gap.rstrip(" \t").endswith("\n")) and _LINE_MARKUP.match(text, start):
            lead += "\\"  # it was in the middle of a line, where it meant nothing
    if start < stop:
        yield _Part(start, stop, lead, [])


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _closes_later(mark: str, text: str, position: int) -> bool:
    """A stray asterisk is only an asterisk."""
    closer = re.escape(mark[:3] if mark.startswith("```") else mark)
    return re.compile(rf"{closer}(?<!\\{closer})").search(text, position) is not None


def _openers(marks: list[str]) -> str:
    return "".join(f"{mark}\n" if mark.startswith("```") else mark for mark in marks)


def _line_prefix(head: str, gap: str) -> str:
    """What a quotation or a small line needs to go on in the next message."""
    if head.startswith(">>> ") or "\n>>> " in head:
        return ">>> "
    last_line = head.rpartition("\n")[2]
    return next((prefix for prefix in ("> ", "-# ") if last_line.startswith(prefix) and "\n" not in gap), "")


def _cut(text: str, room: int) -> int:
    room = len(text[:room].encode("utf-16-le", "replace")[: room * 2].decode("utf-16-le", "ignore"))
    window = text[: room + 1]
    sentence = max((end for end in sentence_ends(window) if end <= room), default=-1)
    for cut in (window.rfind("\n\n"), window.rfind("\n"), sentence, window.rfind(" ")):
        if cut > room // 3:
            return cut
    return room - ends_in_escape(text[:room])
