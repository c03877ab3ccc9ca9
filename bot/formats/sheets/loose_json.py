"""Reads another program's JSON without trusting its shape: a field that is missing or odd is simply empty."""

import math
from itertools import islice
from typing import Any

from bot.engine.text import clip, one_line

ENTRIES_LIMIT = 2_000  # read from any one list
NAME_LIMIT = 80
NUMBER_LIMIT = 10**12  # ids are numbers too


class Loose:
    """A JSON value of any type. Indexing it by a dotted path gives another, which may hold nothing."""

    __slots__ = ("raw",)

    def __init__(self, raw: Any = None) -> None:
        self.raw = raw

    def __getitem__(self, path: str) -> "Loose":
        value = self.raw
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return Loose(value)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.raw, dict) and key in self.raw

    def __bool__(self) -> bool:
        return bool(self.raw)

    @property
    def is_object(self) -> bool:
        """Whether it has fields."""
        return isinstance(self.raw, dict)

    @property
    def text(self) -> str:
        """It as it was written, if it is text or a number."""
        if isinstance(self.raw, str):
            return self.raw.strip()
        return "" if self.real is None else f"{self.real:.13g}"

    @property
    def name(self) -> str:
        """It as one short line."""
        return clip(one_line(self.text[: NAME_LIMIT * 4]), NAME_LIMIT)

    @property
    def word(self) -> str:
        """It in lower case, for comparing."""
        return self.text[: NAME_LIMIT * 4].lower()

    @property
    def real(self) -> float | None:
        """The number that it is or spells, if any."""
        if isinstance(self.raw, bool) or not isinstance(self.raw, int | float | str):
            return None
        try:
            number = float(self.raw)
        except (ValueError, OverflowError):
            return None
        return number if abs(number) <= NUMBER_LIMIT else None

    @property
    def maybe(self) -> int | None:
        """The whole number that it is or spells, if any."""
        return None if (number := self.real) is None else math.floor(number)

    @property
    def number(self) -> int:
        """The whole number that it is or spells, or else 0."""
        return self.maybe or 0

    @property
    def flag(self) -> bool:
        """Whether it is true, however that is spelt."""
        return self.raw is True or bool(self.real) or self.word in ("true", "on", "yes")

    def each(self) -> list["Loose"]:
        """List a list's entries, or an object's values."""
        values = self.raw.values() if isinstance(self.raw, dict) else self.raw
        if not isinstance(self.raw, dict | list):
            return []
        return [Loose(value) for value in islice(values, ENTRIES_LIMIT) if value is not None]

    def pairs(self) -> list[tuple[str, "Loose"]]:
        """List an object's keys with their values."""
        fields = self.raw.items() if isinstance(self.raw, dict) else ()
        return [(str(key), Loose(value)) for key, value in islice(fields, ENTRIES_LIMIT)]

    def words(self) -> list[str]:
        """List a set of words, whether it is a list, an object of flags or one word."""
        if self.is_object:
            return [key.lower() for key, value in self.pairs() if value.flag]
        return [each.word for each in self.each() or [self] if each.word]
