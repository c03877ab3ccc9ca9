"""Splits text into words, and folds names so that two spellings of one compare equal."""

import re
import unicodedata
from typing import Literal

import regex

from bot.domain.unspaced_scripts import MATCHED_ALONE

_GAP = r"\s\p{Pd}*_"  # dashes and emphasis part words as a space does
_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{MATCHED_ALONE}]]+|[^{_GAP}]", regex.V1)
_ASCII_WORD = re.compile(r"[a-z0-9]+|[^\s*_-]", re.ASCII)
_UNSEEN = regex.compile(r"[\p{Cf}\p{Variation_Selector}]|(?<=i)\u0307")
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"))
# Marks that combine, and the five characters that decompose into nothing else.
_MARK = r"[\P{ccc=0}\u0f73\u0f75\u0f81\uff9e\uff9f]"
_PILE = regex.compile(f"{_MARK}{{30}}(?={_MARK})")


def normalized(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Unicode normalisation in linear time. Use it for any text that came from outside.

    Sorting a run of combining marks is quadratic and holds the interpreter's lock. So, as in the stream-safe
    format of UAX #15, an invisible joiner ends a run after 30, which is more than any language uses.
    """
    if text.isascii():
        return text
    even = unicodedata.normalize(form, _PILE.sub("\\g<0>\u034f", text))
    return even if even == text else _PILE.sub("\\g<0>\u034f", even)  # some marks decompose into two


def singulars(name: str, *rare: tuple[str, str]) -> list[str]:
    """Give what a lower-case name might be the plural of. `rare` has more endings, each with its singular's."""
    return [name.removesuffix(many) + one for many, one in (*_PLURALS, *rare) if name.endswith(many)]


def words(text: str) -> list[str]:
    """The words of a text without their case. Each punctuation mark is a word of its own."""
    if text.isascii():  # several times quicker
        return _ASCII_WORD.findall(text.lower())
    even = normalized("NFKC", text).casefold().translate(_APOSTROPHES)
    return _WORD.findall(_UNSEEN.sub("", even))


def fold(name: str) -> str:
    """A name's form for comparing and indexing: its words, without case, with one space between them."""
    return " ".join(words(name))
