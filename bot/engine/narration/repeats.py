"""Joins prose written after a tool call to prose written before it, without what the model says twice."""

from collections.abc import Iterator
from itertools import pairwise

from bot.domain.words import words
from bot.engine.markdown import open_marks
from bot.engine.text import sentence_ends

_LEAST_WORDS = 4  # fewer may be said twice on purpose
_MOST_SENTENCES_TOGETHER = 6


def continued(earlier: str, later: str) -> str:
    """Join later prose to earlier.

    A sentence that was already told is left out, and one that extends a told sentence takes its place.
    """
    if not (earlier and later):
        return earlier or later
    told = list(_passages(earlier))
    gists = [_gist(each) for each in told]
    sentences, added = set(_sentence_gists(earlier)), ""
    passages = list(_passages(later))
    retold = _overlap(gists, [_gist(each) for each in passages])
    for place, passage in enumerate(passages[retold:], start=retold):
        gist = _gist(passage)
        # Whole sentences only: "The ice holds." is news after "She tests whether the ice holds."
        if len(gist.split()) >= _LEAST_WORDS and sentences.issuperset(_sentence_gists(passage)):
            continue
        begun = (at for at, each in enumerate(gists) if each in gist and len(each.split()) >= _LEAST_WORDS)
        if not added and (at := next(begun, None)) is not None:
            told[at], gists[at] = told[at].removesuffix(told[at].lstrip()) + passage.lstrip(), gist
        else:
            added += passage if place else f"\n\n{passage}"
    return "".join(told) + added


def _overlap(told: list[str], later: list[str]) -> int:
    """How many passages the later text begins with that the earlier ended with, or began with if it is told over."""
    counts = range(min(len(told), len(later)), 0, -1)
    return next(
        (
            count
            for count in counts
            if later[:count] == told[-count:] or (count > 1 and later[:count] == told[:count])
        ),
        0,
    )


def _sentence_gists(text: str) -> list[str]:
    edges = [0, *sentence_ends(text), len(text)]
    return [gist for start, end in pairwise(edges) if (gist := _gist(text[start:end])).strip()]


def _passages(text: str) -> Iterator[str]:
    """Sentences with the space before them. Those within one quotation or spoiler stay together."""
    start = sentences = 0
    for end in sentence_ends(text):
        passage, sentences = text[start:end], sentences + 1
        is_open = passage.count('"') % 2 or passage.count("“") > passage.count("”") or open_marks(passage)
        if not is_open or sentences == _MOST_SENTENCES_TOGETHER:
            yield passage
            start, sentences = end, 0
    if text[start:]:
        yield text[start:]


def _gist(passage: str) -> str:
    """Its words alone, each between spaces."""
    return " ".join(["", *(word for word in words(passage) if word[0].isalnum()), ""])
