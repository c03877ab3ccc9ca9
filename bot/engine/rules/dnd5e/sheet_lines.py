"""Reads the lines of a 5e sheet, however they were typed."""

import re
from functools import lru_cache

from bot.domain.dnd5e.names import STOWED, WORN, modifier
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.stat_names import synonyms

TOP_SCORE = 30
NUMBER = re.compile(r"(?<!\d)([+\-−–] ?)?(\d{1,6})(?!\d)")
_MARK = re.compile(rf"[(\[] ?(?:{STOWED}|{WORN}) ?[)\]]|, ?(?:{STOWED}|{WORN})(?=\))", re.IGNORECASE)


def line_of(sheet: Sheet, section: Section, name: str) -> Entry | None:
    """Find a line by its name or a usual synonym, such as `Strength` for `STR`."""
    for key in _keys(section, name):
        if key in sheet.entries:
            return sheet.entries[key]
    return None


def text_of(sheet: Sheet, name: str) -> str:
    """Give a stat's value as it is written, or nothing."""
    line = line_of(sheet, Section.STAT, name)
    return line.text if line else ""


@lru_cache(maxsize=1024)
def number_in(text: str) -> int | None:
    """Read the first number of a value, with its sign."""
    found = NUMBER.search(text)
    if not found:
        return None
    return -int(found[2]) if found[1] and found[1][0] != "+" else int(found[2])


@lru_cache(maxsize=256)
def score_in(text: str) -> int | None:
    """Read an ability's score from `16 (+3)`, `+3 (16)` or `16`. A bare `+3` is the lowest score that gives it."""
    scores = [int(digits) for sign, digits in NUMBER.findall(text) if not sign]
    bonus = number_in(text)
    if bonus is None:
        return None
    score = scores[0] if any(scores) else 10 + 2 * bonus
    return min(max(score, 1), TOP_SCORE)


def score_text(score: int) -> str:
    """Write an ability's line: `16 (+3)`."""
    return f"{score} ({modifier(score):+})"


@lru_cache(maxsize=4096)
def mark_of(name: str) -> str:
    """Tell whether an item's name marks it as `stowed` or `worn`."""
    found = _MARK.search(name)
    return "" if not found else STOWED if STOWED in found[0].lower() else WORN


@lru_cache(maxsize=4096)
def unmarked(name: str) -> str:
    """Give an item's name without `(stowed)` or `(worn)`."""
    return " ".join(_MARK.sub("", name).split()) or name


@lru_cache(maxsize=1024)
def _keys(section: Section, name: str) -> tuple[str, ...]:
    return tuple(f"{section}:{each}" for each in dict.fromkeys((fold(name), *synonyms(name))))
