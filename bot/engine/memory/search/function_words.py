"""The words that say little by themselves in languages other than English, whose own are never indexed.

The lists are Stopwords ISO's. They have some words of substance too, so a listed word counts for less, not for nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np
import regex
import stopwordsiso

from bot.domain.search import Floats
from bot.domain.words import words
from bot.engine.memory.search.terms import LATIN_LETTER, UNSPACED_LETTER, terms, terms_of_words

_FUNCTION_WORD = 0.45  # of a word of substance
_UNSPACED_LANGUAGES = ("ja", "ko", "th", "zh")
# Vietnamese puts spaces between syllables. Japanese writes its endings in hiragana.
_SYLLABLE, _PAIR, _CHARACTER, _GRAMMAR = 0.8, 0.65, 0.25, 0.1
_HIRAGANA = regex.compile(r"\p{Hiragana}+")
# A name seldom follows an article, or a word such as "jedes" or "viele".
_GERMAN_NOUN = regex.compile(
    r"\b(?i:d(?:er|ie|as|e[mns])|(?:[dkms]?ein|ihr|unse?r|eue?r|dies|jed|all|viel|welch|einig)(?:e[mnrs]?)?"
    r"|[ai]m|[ai]ns|zu[mr]|vom|beim|mehr|etwas|genug)(?: \p{Ll}+e[mnrs]?){0,2} (\p{Lu}\w+)"
)


def function_terms(text: str) -> set[str]:
    """The search terms of a text's function words, in the language other than English that has most of them."""
    language = likeliest_language(text)
    found = _unspaced_function_terms().intersection(terms(text))
    return found | terms_of_words(word for word in words(text) if language in languages_of(word))


def substance(its_terms: Sequence[str], empty: Collection[str]) -> Floats:
    """How much each term says, from 0 to 1. `empty` has the terms of function words."""
    return np.array([_FUNCTION_WORD if each in empty else 1 for each in its_terms], dtype=np.float32)


def word_shares(language: str | None, its_terms: Sequence[str], empty: Collection[str]) -> Floats:
    """How much of a word of substance each term is, so that neither grammar nor one shared word passes for several."""

    def share(term: str) -> float:
        if term in empty or _HIRAGANA.fullmatch(term):
            return _GRAMMAR
        if UNSPACED_LETTER.match(term):
            return _PAIR if len(term) == 2 and not _HIRAGANA.search(term) else _CHARACTER
        return _SYLLABLE if language == "vi" else 1

    return np.array([*map(share, its_terms)], dtype=np.float32)


def german_nouns(text: str) -> set[str]:
    """The terms of the words that `terms.names` would take for names, because German gives every noun a capital."""
    return terms_of_words(_GERMAN_NOUN.findall(text))


def languages_of(word: str) -> Sequence[str]:
    """The languages, English aside, in which a word in lower case is a function word."""
    return _languages_by_word().get(word, ())


@cache
def common_english() -> frozenset[str]:
    """Far more of English's than `terms.STOP_WORDS` has. Those of two letters are mostly countries' codes."""
    return frozenset({"go", *(word for word in stopwordsiso.stopwords("en") if len(word) > 2)})


def likeliest_language(text: str) -> str | None:
    """The code of the language, English aside, that has most of a text's function words. Rare ones count for more."""
    votes: Counter[str] = Counter()
    for found in map(languages_of, dict.fromkeys(words(text))):
        votes.update(dict.fromkeys(found, 100 - len(found)))
    return max(votes, key=votes.__getitem__, default=None)


@cache
def _languages_by_word() -> Mapping[str, list[str]]:
    found = defaultdict(list)
    for language in sorted(stopwordsiso.langs() - {"en"}):
        for word in set(map(_as_read, stopwordsiso.stopwords(language))):
            if word[0].isalpha() and not UNSPACED_LETTER.match(word):
                found[word].append(language)
    return dict(found)


def _as_read(listed: str) -> str:
    """A listed word as `words` gives it: without Persian's half space, say, and with Bengali's dots apart."""
    read = words(listed)
    return read[0] if len(read) == 1 and not LATIN_LETTER.match(listed) else listed.casefold()


@cache
def _unspaced_function_terms() -> set[str]:
    listed = map(terms, stopwordsiso.stopwords(_UNSPACED_LANGUAGES))
    return {each for found in listed for each in found if UNSPACED_LETTER.match(each)}
