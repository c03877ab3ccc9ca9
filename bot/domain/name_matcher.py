"""The one matcher of names and keys in text.

A text mentions a name if it has the name's `words` in a row, so case, width, dashes and emphasis do not count.
`ScannedText` asks that of one name at a time, and `KeyIndex` of many at once. The store's indexes narrow the
search first: they hold each name's `anchor` and `needle`, so what those two return must never change.
"""

import re
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from bot.domain.words import fold, words

T = TypeVar("T", bound=Hashable)

_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)", re.I)
_ENDINGS = ("", "s", "e", "es", "y", "ies")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|es|(?<!s)s|[ey])\b")
_LAST_ENDING = re.compile(f"{_ENDING.pattern}$")


class ScannedText:
    """A text that is ready to be asked, in linear time, whether it mentions a name.

    If it is `stemmed`, English singulars and plurals are alike, and a name's leading article need not be there.
    """

    def __init__(self, text: str, *, stemmed: bool = False) -> None:
        self.text = text
        self.haystack = _spaced(fold(text), stemmed=stemmed)
        self._stemmed = stemmed

    def mentions(self, name: str, *, whole_words: bool = True, case_sensitive: bool = False) -> bool:
        """Whether the text has the name. A name with no words is never mentioned."""
        wanted = needle(name, whole_words=whole_words, stemmed=self._stemmed)
        return bool(wanted.strip()) and wanted in self.haystack and (not case_sensitive or name in self.text)

    @property
    def plain_words(self) -> list[str]:
        """Its words of letters and digits, in order, for matching part of a name."""
        return [word for word in self.haystack.split() if word.isalnum()]

    @property
    def anchors(self) -> list[str]:
        """The words to look up in an index, among which is the `anchor` of any name that it mentions."""
        found = self.haystack.split()
        if not self._stemmed:
            return found
        # An index has each name's longest word as it is spelt, and that can be its article.
        return [*words(self.text), "the", "an", "a", *(stem + each for stem in found for each in _ENDINGS)]


class KeyIndex(Generic[T]):
    """Finds which of many keys a text mentions, as whole words in any case, at one cost however many there are."""

    def __init__(self, pairs: Iterable[tuple[str, T]]) -> None:
        # A trie of words, kept flat: nodes are numbers, and 0 is the root.
        self._next: dict[tuple[int, str], int] = {}
        self._values: dict[int, list[T]] = {}
        for key, value in pairs:
            node = 0
            for word in words(key):
                node = self._next.setdefault((node, word), len(self._next) + 1)
            self._values.setdefault(node, []).append(value)

    def find(self, text: str) -> set[T]:
        """The values of the keys that occur in the text. A key with no words never does."""
        reached: set[int] = set()
        partway: list[int] = []
        # The longest match so far decides the shorter ones, so a text that repeats itself is stepped once.
        steps: dict[tuple[int, str], list[int]] = {}
        for word in words(text) if self._next else ():
            step = (partway[-1] if partway else 0, word)
            if step not in steps:
                steps[step] = [after for node in (0, *partway) if (after := self._next.get((node, word)))]
                reached.update(steps[step])
            partway = steps[step]
        return {value for node in reached for value in self._values.get(node, ())}


def needle(key: str, *, whole_words: bool = True, stemmed: bool = False) -> str:
    """What a scanned text's haystack holds if it mentions the key. Two keys with one needle are the same name."""
    spaced = _spaced(without_article(fold(key)) if stemmed else fold(key), stemmed=stemmed)
    return spaced if whole_words else spaced.strip()


def anchor(key: str) -> str:
    """The word under which an index files a key: its longest. Empty for a key with no words."""
    return max(words(key), key=len, default="")


def without_article(name: str) -> str:
    """The name less a leading `the`, `a` or `an`."""
    return _ARTICLE.sub("", name)


def written_stem(name: str) -> str:
    """The name as it is written, less its article and last ending: what SQL can look for in unfolded text."""
    return _LAST_ENDING.sub("", without_article(name))


def _spaced(folded: str, *, stemmed: bool) -> str:
    """Its words with a space on each side, so that `in` finds whole words."""
    return f" {_ENDING.sub('', folded) if stemmed else folded} "
