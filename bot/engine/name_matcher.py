"""Finds which of many keys a text mentions."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from bot.domain.words import words

T = TypeVar("T", bound=Hashable)


class KeyIndex(Generic[T]):
    """Keys match as whole words in any case. A search costs the same however many keys there are."""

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
