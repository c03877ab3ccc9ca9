"""Finds a word's other forms in any language: with other endings, in compounds, or with its umlauts spelt out.

There is no stemmer or dictionary. A word is compared with those that the story uses, so stored terms never change.
"""

from collections.abc import Container, Iterable, Iterator
from heapq import nlargest
from itertools import compress, groupby
from operator import itemgetter, ne

import regex
from rapidfuzz.distance import Prefix

from bot.engine.memory.search.terms import UNSPACED_LETTER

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
# These leave vowels unwritten, so that four letters say as much as five do elsewhere.
_ABJAD = regex.compile(r"[\p{Arabic}\p{Hebrew}]")


def forms_among(asked: Iterable[str], known: str) -> dict[str, WordForms]:
    """For each term, the known terms that may be the same word. `known` has a space between terms."""
    terms = set(known.split())
    return {
        term: best_forms(term, each, terms) for term, each in Vocabulary(known).possible_forms(asked).items()
    }


def best_forms(term: str, possible: WordForms, known: Container[str]) -> WordForms:
    """The closest of a term's possible forms that are known."""
    found = [(close, form == term, form) for form, close in possible.items() if form in known]
    return {form: close for close, _, form in nlargest(_MOST_FORMS, found)}


class Vocabulary:
    """Finds the terms that are like a word. They are held in plain spelling, in a string for each first letter."""

    def __init__(self, joined: str) -> None:
        """`joined` has a space between terms."""
        terms, plain = joined.split(), _plain(joined).split()
        self._by_initial = {
            initial: f" {' '.join(words)} "
            for initial, words in groupby(sorted(plain), itemgetter(0))
            if not UNSPACED_LETTER.match(initial)
        }
        self._spelt_out: dict[str, tuple[str, ...]] = {}
        for term, word in compress(zip(terms, plain, strict=True), map(ne, terms, plain)):
            self._spelt_out[word] = (*self._spelt_out.get(word, ()), term)

    @property
    def size(self) -> int:
        """How many characters are looked through for each word."""
        return sum(map(len, self._by_initial.values()))

    def add(self, terms: Iterable[str]) -> None:
        """Add those of these terms that are new."""
        for term in set(terms):
            word = _plain(term)
            known = self._by_initial.get(word[0], " ")
            if not UNSPACED_LETTER.match(word) and f" {word} " not in known:
                self._by_initial[word[0]] = f"{known}{word} "
            if term not in (word, *self._spelt_out.get(word, ())):
                self._spelt_out[word] = (*self._spelt_out.get(word, ()), term)

    def possible_forms(self, asked: Iterable[str]) -> dict[str, WordForms]:
        """For each term that can have forms, all that are close. A plain spelling is given even if no term has it."""
        return {term: self._forms(term) for term in asked if has_forms(term)}

    def _forms(self, term: str) -> WordForms:
        word = _plain(term)
        is_abjad = _ABJAD.match(word) is not None
        shortest = _SHORTEST_STEM if is_abjad else _SHORTEST_STEM + 1
        # Words that begin as it does, that have it within them, and that begin as a later part of it does.
        near = {*self._starting(word[: _SHORTEST_STEM if len(word) <= _SAFE_STEM else shortest])}
        near.update(self._having(word[: max(len(word) - _LONGEST_ENDING, shortest)]))
        for start in range(1 if is_abjad else 2, len(word) - shortest + 1):
            near.update(self._starting(word[start : start + shortest]))
        return {
            spelt: close
            for each in near
            if (close := _closeness(word, each, is_abjad)) >= _LEAST_CLOSENESS
            for spelt in (each, *self._spelt_out.get(each, ()))
        }

    def _starting(self, start: str) -> Iterator[str]:
        return _words_with(f" {start}", self._by_initial.get(start[0], ""))

    def _having(self, piece: str) -> list[str]:
        return [
            word
            for words in self._by_initial.values()
            if piece in words
            for word in _words_with(piece, words)
        ]


def _words_with(piece: str, words: str) -> Iterator[str]:
    """`words` has a space on both sides of each, and `piece` may begin with one."""
    end = 0
    while (at := words.find(piece, end)) >= 0:
        end = words.find(" ", at + 1)
        yield words[words.rfind(" ", 0, at + 1) + 1 : end]


def has_forms(term: str) -> bool:
    """Whether a term is a word that is long enough to have a stem. Pairs of characters need none."""
    return len(term) >= _SHORTEST_STEM and not any(map(str.isdigit, term)) and not UNSPACED_LETTER.match(term)


def _closeness(asked: str, known: str, is_abjad: bool) -> float:
    if asked == known:
        return 1.0
    shorter, longer = (asked, known) if len(asked) <= len(known) else (known, asked)
    # Each way that they may match: its worth, the length of the stem, and where that is in the longer.
    matches = [(_OTHER_ENDING, Prefix.similarity(shorter, longer), 0)]
    for stem in range(len(shorter), max(len(shorter) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1):
        # One letter before it is a prefix in Arabic or Hebrew, and elsewhere makes another word.
        if (at := longer.rfind(shorter[:stem])) >= (1 if is_abjad else 2):
            matches.append((_IN_A_COMPOUND if shorter == asked else _PART_OF_IT, stem, at))
            break
    best, safe = 0.0, _SHORTEST_STEM + 1 if is_abjad else _SAFE_STEM
    for worth, stem, at in matches:
        if stem >= _SHORTEST_STEM:
            endings = _SHORTER_LETTER ** (len(shorter) - stem) * _LONGER_LETTER ** (len(longer) - at - stem)
            best = max(best, worth * endings * _SHORT_STEM_LETTER ** max(safe - stem, 0))
    return best


def _plain(text: str) -> str:
    """Terms have no accents, so this makes Faehrmann what Fährmann is already."""
    for letters in _SPELT_OUT:
        text = text.replace(letters, letters[0])
    return text
