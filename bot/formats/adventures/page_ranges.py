"""Reads a range of pages as people type it."""

import re

from bot.domain.errors import LongtaleError
from bot.engine.text import clip, one_line
from bot.formats.adventures.manuscript import PAGE_LIMIT

_NOISE = re.compile(r"\b(?:from|pages?|pp?|pgs?)(?![a-z])[.:]?|[\"'“”()\[\]]|(?<=\d)\.$")
_DASH = re.compile(r" ?(?:[-‐‑‒–—−]+|\.{2,3}|…|to|through|thru) ?")
_SEPARATOR = re.compile(r"[,;&+ ]+|and")
_RANGE = re.compile(r"(\d{1,6})?(-)?(\d{1,6}|end)?")


def chosen_pages(typed: str | None, count: int) -> list[int]:
    """List the pages, from 1 and in order, that a range names in a file of so many. No range names them all."""
    if not typed or typed.strip().lower() in ("", "all"):
        if count > PAGE_LIMIT:
            raise LongtaleError(
                "That PDF has {count:,} pages, and an import takes {limit} at most. "
                "Give a range of its pages, such as 1-{limit}.",
                count=count,
                limit=PAGE_LIMIT,
            )
        return list(range(1, count + 1))
    typed = clip(one_line(typed), 200)
    parts = _SEPARATOR.split(_DASH.sub("-", one_line(_NOISE.sub(" ", typed.lower()))))
    pages = {page for part in filter(None, parts) for page in _range(part, typed, count)}
    if not pages:
        raise _not_a_range(typed)
    if len(pages) > PAGE_LIMIT:
        raise LongtaleError(
            "That range has {count:,} pages, and an import takes {limit} at most.",
            count=len(pages),
            limit=PAGE_LIMIT,
        )
    return sorted(pages)


def _range(part: str, typed: str, count: int) -> range:
    found = _RANGE.fullmatch(part)
    if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise _not_a_range(typed)
    first = int(found[1] or 1)
    last = first if not found[2] else count if found[3] in (None, "end") else int(found[3])
    for page in (first, last):
        if not 1 <= page <= count:
            raise LongtaleError(
                "That PDF has no page {page}: its pages are 1 to {count}, counted from the cover.",
                page=page,
                count=count,
            )
    if last < first:
        raise LongtaleError(
            "The range {first}-{last} runs backwards. Put the first page first.", first=first, last=last
        )
    return range(first, last + 1)


def _not_a_range(typed: str) -> LongtaleError:
    return LongtaleError(
        "“{typed}” is not a range of pages. Write one like 12-20, or 3-10, 20-25.", typed=typed
    )
