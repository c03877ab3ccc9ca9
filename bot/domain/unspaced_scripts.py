"""The one list of scripts that put no space between words, and the sets of characters that are drawn from it.

Each set is the inside of a regular expression's `[...]`. Folded names, search terms, passages and word vectors are
stored as these sets divide them, so to change a set is to change what stored indexes match.
"""

from typing import NamedTuple


class _Script(NamedTuple):
    letters: str  # by Unicode's Script property, which needs the `regex` module
    blocks: str  # its main blocks, with their punctuation, which the quicker `re` can read
    embedded_apart: bool  # whether an embedding model's tokens each count as a word


_SCRIPTS = (
    _Script(r"\p{Han}", "\u3400-\u9fff\uf900-\ufaff", embedded_apart=True),
    _Script(r"\p{Hiragana}", "\u3040-\u309f", embedded_apart=True),
    _Script(r"\p{Katakana}", "\u30a0-\u30ff", embedded_apart=True),
    _Script(r"\p{Thai}", "\u0e00-\u0e7f", embedded_apart=True),
    _Script(r"\p{Lao}", "\u0e80-\u0eff", embedded_apart=False),
    _Script(r"\p{Khmer}", "\u1780-\u17ff", embedded_apart=False),
    _Script(r"\p{Myanmar}", "\u1000-\u109f", embedded_apart=False),
)
_LONG_VOWEL = "ー"  # both kana use it, so Unicode gives it to neither
# Korean has spaces, so its words are counted as usual. But it joins particles to them, so a name is found within one.
_KOREAN = r"\p{Hangul}"

# For counting words: about two of these characters make one.
UNSPACED = "".join(each.blocks for each in _SCRIPTS)
# For matching names and search terms: each of these characters stands alone.
MATCHED_ALONE = "".join(each.letters for each in _SCRIPTS) + _LONG_VOWEL + _KOREAN
# For word vectors: tokens of these are never joined into one word.
EMBEDDED_APART = "".join(each.letters for each in _SCRIPTS if each.embedded_apart)
