"""Finds a word's other forms in any language: with other endings, in compounds, or with its umlauts spelt out.

There is no stemmer or dictionary. A word is compared with those that the story uses, so stored terms never change.
"""

from collections.abc import Iterable, Iterator
from heapq import nlargest

import regex
from rapidfuzz.distance import Prefix

from bot.domain.unspaced_scripts import MATCHED_ALONE

WordForms = dict[str, float]  # each with how likely it is to be the same word, from 0 to 1

SAME_WORD = 0.5  # a form that is this close leaves no misspelling to look for
_MOST_FORMS = 24
_SHORTEST_STEM, _SAFE_STEM = 3, 5
_LONGEST_ENDING = 2  # that is dropped to look for a word within another
_LEAST_CLOSENESS = 0.24
# What a match of each kind is worth: Haus for Häusern, Schlüssel for Kellerschlüssel, and the other way about.
_OTHER_ENDING, _IN_A_COMPOUND, _PART_OF_IT = 0.8, 0.5, 0.35
# What is left of that for each letter that either word has beyond the stem, and that the stem is short of safe.
_SHORTER_LETTER, _LONGER_LETTER = 0.8, 0.92
_SHORT_STEM_LETTER = 0.7
_SPELT_OUT = ("ae", "oe", "ue", "aa")
_UNSPACED = regex.compile(f"[{MATCHED_ALONE}]")
# These leave vowels unwritten, so that three letters say as much as five do elsewhere.
_ABJAD = regex.compile(r"[\p{Arabic}\p{Hebrew}]")


def forms_among(asked: Iterable[str], known: str) -> dict[str, WordForms]:
    """For each term, the known terms that may be the same word. `known` has a space between terms."""
    vocabulary = _Vocabulary(known)
    return {term: vocabulary.forms(term) for term in asked if has_forms(term)}


class _Vocabulary:
    """Keeps terms as one string, which is far quicker to look through than a list."""

    def __init__(self, joined: str) -> None:
        self._terms = joined.split(" ")
        self._plain = f" {_plain(joined)} "

    def forms(self, term: str) -> WordForms:
        word = _plain(term)
        shortest = _SHORTEST_STEM if _ABJAD.match(word) else _SHORTEST_STEM + 1
        core = word[: max(len(word) - _LONGEST_ENDING, shortest)]
        # Words that begin as it does, that have it within them, and that it ends with.
        pieces = [f" {word[: _SHORTEST_STEM if len(word) <= _SAFE_STEM else shortest]}", core]
        pieces += (f" {word[start : start + shortest]}" for start in _starts_of_parts(word))
        near = {each for piece in pieces for each in self._having(piece)}
        found = {each: _closeness(word, _plain(each)) for each in near}
        best = nlargest(_MOST_FORMS, found, key=lambda each: (found[each], each == term, each))
        return {each: found[each] for each in best if found[each] >= _LEAST_CLOSENESS}

    def _having(self, piece: str) -> Iterator[str]:
        place, passed = -1, 0
        while (at := self._plain.find(piece, passed)) >= 0:
            place += self._plain.count(" ", passed, at + 1)
            passed = at + 1
            yield self._terms[place]


def has_forms(term: str) -> bool:
    """Whether a term is a word that is long enough to have a stem. Pairs of characters need none."""
    return len(term) >= _SHORTEST_STEM and not any(map(str.isdigit, term)) and not _UNSPACED.match(term)


def _starts_of_parts(word: str) -> range:
    return range(1, len(word) - 2) if _ABJAD.match(word) else range(2, len(word) - 3)


def _closeness(asked: str, known: str) -> float:
    if asked == known:
        return 1.0
    shorter, longer = sorted((asked, known), key=len)
    safe = _SHORTEST_STEM + 1 if _ABJAD.match(asked) else _SAFE_STEM

    def of(stem: int, beyond: int) -> float:
        doubt = _SHORT_STEM_LETTER ** max(safe - stem, 0)
        return doubt * _SHORTER_LETTER ** (len(shorter) - stem) * _LONGER_LETTER**beyond

    stem = Prefix.similarity(shorter, longer)
    best = _OTHER_ENDING * of(stem, len(longer) - stem) if stem >= _SHORTEST_STEM else 0
    for stem in range(len(shorter), max(len(shorter) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1):
        # One letter before it is a prefix in Arabic or Hebrew, and elsewhere makes another word.
        if (at := longer.rfind(shorter[:stem])) >= (1 if _ABJAD.match(asked) else 2):
            within = _IN_A_COMPOUND if shorter == asked else _PART_OF_IT
            return max(best, within * of(stem, len(longer) - at - stem))
    return best


def _plain(text: str) -> str:
    """Terms have no accents, so this makes Faehrmann what Fährmann is already."""
    for letters in _SPELT_OUT:
        text = text.replace(letters, letters[0])
    return text
