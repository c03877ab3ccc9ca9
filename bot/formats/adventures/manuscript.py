"""What every format is read into: headings and paragraphs, with no marks but a few of Markdown's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.text import one_line

PAGE_LIMIT = 300
WORD_LIMIT = 400_000  # 300 pages of two columns in small type have about 300,000
CHARACTER_LIMIT = 10 * WORD_LIMIT
LOWEST_LEVEL = 20  # of a heading that only its look marks, which is under any other

LIST_MARK = re.compile(r" *(?:-|\d{1,3}[.)]) ")
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|(?<=[^\s_])_++(?!\w)")
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
_BOLD_LEAD = re.compile(r"[*_]?\*\*[*_]?([^*\n]{1,90}?)[*_]?\*\*[*_]?(\s*[.:–—-])?\s*")
_SMALL_WORDS = re.compile(
    r"an?|and|at|by|for|from|in|into|of|on|or|the|to|with|under|d[aeou]s?|del|de[mnr]|die|el|l[aeo]s?|van|von|und|et|y"
)


@dataclass(frozen=True, slots=True)
class ProseBlock:
    """A heading, paragraph, list item or table. Read-aloud text has `> ` before each line, and a bullet `- `."""

    text: str
    level: int = 0  # of a heading, from 1
    page: int = 0

    @property
    def is_quote(self) -> bool:
        """Whether it is boxed or read aloud."""
        return self.text.startswith(">")

    @property
    def is_item(self) -> bool:
        """Whether it is an item of a list."""
        return bool(LIST_MARK.match(self.text))


@dataclass(frozen=True, slots=True)
class Manuscript:
    """A file's text, in reading order."""

    format: str
    blocks: list[ProseBlock]
    title: str = ""  # if the file states one
    pages: int = 0
    remarks: tuple[Phrase, ...] = ()


def no_longer(words: int = 0, characters: int = 0) -> None:
    """Refuse more text than a long book has."""
    if words > WORD_LIMIT or characters > CHARACTER_LIMIT:
        raise LongtaleError(
            "An adventure's file can have {limit:,} words at most, which is more than a book of {pages} pages. "
            "Import only the chapters that you will play.",
            limit=WORD_LIMIT,
            pages=PAGE_LIMIT,
        )


def joined(blocks: Iterable[ProseBlock]) -> str:
    """Make one text of blocks, with a blank line between any two but a list's items."""
    parts: list[str] = []
    was_item = False
    for block in blocks:
        parts += ["\n" if was_item and block.is_item else "\n\n", block.text]
        was_item = block.is_item
    return "".join(parts[1:])


def unmarked(text: str) -> str:
    """Text without its marks of emphasis and quotation."""
    return _EMPHASIS.sub("", _QUOTE_MARK.sub("", text))


def without_bullet(text: str) -> str:
    """A list's item without its bullet or number."""
    mark = LIST_MARK.match(text)
    return text[mark.end() :] if mark else text


def bold_lead(text: str) -> tuple[str, str] | None:
    """The bold words that open a paragraph, without their colon or full stop, and the rest of it."""
    lead = _BOLD_LEAD.match(text)
    return (unmarked(lead[1]).strip(" .:–—-"), text[lead.end() :]) if lead else None


def is_title_case(text: str) -> bool:
    """Whether every word but the small ones begins with a capital, as in a name."""
    words = [word for word in re.findall(r"[^\W_][\w’'-]*", text) if not word[0].isdigit()]
    return (
        bool(words)
        and words[0][0].isupper()
        and all(word[0].isupper() or _SMALL_WORDS.fullmatch(word) for word in words)
    )


def as_name(text: str) -> str:
    """Write a name that is all in capitals as it would be in a sentence."""
    if not text.isupper():
        return text
    words = text.lower().split()
    return " ".join(
        word if at and _SMALL_WORDS.fullmatch(word) else word[:1].upper() + word[1:]
        for at, word in enumerate(words)
    )


def first_words(text: str, count: int = 6) -> str:
    """Name a text by how it begins."""
    words = one_line(unmarked(without_bullet(text[:400])).replace("|", " ")).split()
    name = " ".join(words[:count])
    return name[:60].rstrip(" ,;:.") + "…" if len(words) > count or len(name) > 60 else name.rstrip(".:")


def with_emphasis(runs: Iterable[tuple[str, bool, bool]]) -> str:
    """Write runs of text, each with whether it is bold and whether italic, as Markdown."""
    merged: list[tuple[list[str], str]] = []
    for text, is_bold, is_italic in runs:
        mark = "**" * is_bold + "*" * is_italic
        if merged and (merged[-1][1] == mark or not text.strip()):
            merged[-1][0].append(text)
        else:
            merged.append(([text], mark))
    return "\n".join("".join(_marked(merged)).splitlines()).strip()


def _marked(runs: list[tuple[list[str], str]]) -> Iterator[str]:
    for texts, mark in runs:
        for line in "".join(texts).splitlines(keepends=True):
            core = line.strip()
            yield line.replace(core, mark + core + mark, 1) if any(map(str.isalnum, core)) else line
