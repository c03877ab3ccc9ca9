"""Corrects a query's spelling: what a word that the story has never used was probably meant to be."""

import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.domain.people import Viewer
from bot.store.campaign import search
from bot.store.sqlite.database import Sql

_SHORTEST = 4
_LONG = 8  # may be two slips away
_MOST_WORDS = 6
# Names are heard and half remembered, so letters that sound alike are no slip at all.
_ALIKE = str.maketrans("cqyz", "kkis")
_DOUBLED = re.compile(r"(\w)\1+")
_INITIALS = ("ckq", "fp", "sz", "aeiouy", "gj")


async def corrections(sql: Sql, viewer: Viewer, unknown: Iterable[str]) -> dict[str, str]:
    """Correct unknown terms: for each that has one, the nearest that the index knows."""
    found = {}
    for term in [each for each in unknown if _may_be_misspelt(each)][:_MOST_WORDS]:
        initials = next((group for group in _INITIALS if term[0] in group), term[0])
        known = await search.vocabulary(sql, viewer, initials, len(term) - 2, len(term) + 2)
        if meant := nearest(term, known):
            found[term] = meant
    return found


def nearest(term: str, known: Iterable[str]) -> str | None:
    """The known term that a misspelt one sounds most like, if any is within a slip or two."""
    if not _may_be_misspelt(term):
        return None
    roughly = process.extract(
        term,
        [each for each in known if len(each) >= _SHORTEST],
        scorer=OSA.distance,
        score_cutoff=3,
        limit=20,
    )
    sound = _sound(term)
    slips = [(OSA.distance(sound, _sound(each)), spelt, each) for each, spelt, _ in roughly]
    allowed = 2 if len(sound) >= _LONG else 1
    return min(slips)[2] if slips and min(slips)[0] <= allowed else None


def _may_be_misspelt(term: str) -> bool:
    return len(term) >= _SHORTEST and term.isalpha()


def _sound(term: str) -> str:
    return _DOUBLED.sub(r"\1", term.replace("ph", "f").translate(_ALIKE))
