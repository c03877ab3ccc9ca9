"""Text as the keyword index holds it: no case, accents, endings or punctuation."""

import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise

import regex
import snowballstemmer

from bot.domain.unspaced_scripts import MATCHED_ALONE
from bot.domain.words import words

# Only where a mark decorates a letter. In Indic scripts and kana it makes a different one.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}]\p{Mn}*)\p{Mn}")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
UNSPACED_LETTER = regex.compile(f"[{MATCHED_ALONE}]")
LATIN_LETTER = regex.compile(r"\p{Latin}")
_WHOLE_WORD = regex.compile(r"\p{Han}")
# A capital that does not just start a sentence, or the script that Japanese keeps for foreign names.
_NAME = regex.compile(r"\p{Lu}(?:(?<=[\p{Ll},] .)\w+|\w{1,40}+(?= \p{Lu}\p{Ll}))|[\p{Katakana}ー]{2,}")
_LONGEST_TERM = 40

_FUNCTION_WORDS = """
    a about after again all also am an and any are aren as at be because been before being both but by can
    cannot could couldn d did didn do does doesn doing don each for from had hadn has hasn have haven having
    he her here hers herself him himself his how i if in into is isn it its itself just ll m me might more
    most must my myself no nor not now of off oh ok okay on once only onto or other our ours ourselves out
    over own re s same shall she should shouldn so some such t than that the their theirs them themselves
    then there these they this those through to too until up us ve very was wasn we were weren what when
    where which while who whom whose why will with would wouldn yeah yes you your yours yourself
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())

_stemmer = snowballstemmer.stemmer("english")  # compiled, if pystemmer is installed
_stemming = threading.Lock()  # a stemmer keeps state between letters


def terms(text: str) -> list[str]:
    """A text's search terms, in order, with repeats.

    A script without spaces gives every pair of neighbouring characters.
    """
    found: list[str] = []
    for alone, run in groupby(words(text), _stands_alone):
        if alone:
            letters = list(run)
            found += map("".join, pairwise(letters))
            found += (each for each in letters if len(letters) == 1 or _WHOLE_WORD.match(each))
        else:
            found += filter(None, map(term, run))
    return found


def names(text: str) -> set[str]:
    """The terms of the words that are written as names are."""
    return terms_of_words(_NAME.findall(text))


def terms_of_words(written: Iterable[str]) -> set[str]:
    """The terms of some single words, as they were written."""
    return set().union(*map(terms_of_word, written))


@lru_cache(maxsize=5000)
def terms_of_word(written: str) -> tuple[str, ...]:
    """The terms of one word as it was written. It is quicker than `terms` for a word that comes up again."""
    return tuple(terms(written))


@lru_cache(maxsize=20_000)
def term(word: str) -> str:
    """The search term of one word in lower case. Empty for one that says nothing by itself."""
    if word in STOP_WORDS or not word[0].isalnum():
        return ""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", word[:_LONGEST_TERM])).translate(_PLAIN_LETTERS)
    with _stemming:
        return str(_stemmer.stemWord(unicodedata.normalize("NFC", bare)))


def _stands_alone(word: str) -> bool:
    return not word.isascii() and UNSPACED_LETTER.match(word) is not None
