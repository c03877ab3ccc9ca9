"""Reads another tool's JSON object field by field, so that whatever was not read can be named."""

import math
import re
from collections.abc import Mapping
from typing import Any

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase, as_phrase
from bot.engine.context.cards import split_keys
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.turns import clean

# A field that has no counterpart here: its name in the report, then any values that mean it is unused.
# None is bookkeeping, which means nothing to a person.
Features = Mapping[str, tuple[Any, ...] | None]

_GAP = re.compile(r"\s{40,}")
_FLAGS = {"true": True, "1": True, "false": False, "0": False}


def close_gaps(text: str) -> str:
    """Shorten very long runs of blanks.

    Patterns made for typed text take quadratic time on a run of blanks that only a file could hold.
    """
    return _GAP.sub(lambda gap: "\n" if "\n" in gap[0] else " ", text)


class Record:
    """A JSON object whose fields are ticked off as they are read.

    Given several names, a method reads the first that has a value.
    """

    def __init__(self, fields: Any, where: str | Phrase) -> None:
        if not isinstance(fields, dict):
            raise LongtaleError("{where} should be a JSON object, in curly brackets.", where=as_phrase(where))
        self._unread: dict[str, Any] = dict(fields)
        self.where = as_phrase(where)

    def take(self, *names: str) -> Any:
        """Read a field of any type. None if it is missing or empty."""
        values = [self._unread.pop(name, None) for name in names]
        return next((value for value in values if value not in (None, "", [])), None)

    def peek(self, name: str) -> Any:
        """A field as it was written, which stays unread."""
        return self._unread.get(name)

    def text(self, *names: str) -> str:
        """Read a field as tidy text, which is empty if it is missing."""
        return self._text(self.take(*names), names[0])

    def flag(self, *names: str, default: bool = False) -> bool:
        """Read a field as true or false, however it is spelt."""
        value = self.take(*names)
        if value is not None and str(value).strip().lower() not in _FLAGS:
            raise self._wrong(names[0], "true or false")
        return default if value is None else _FLAGS[str(value).strip().lower()]

    def number(self, *names: str, default: float = 0) -> float:
        """Read a field as a finite number."""
        value = self.take(*names)
        try:
            number = float(default if value is None else value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise self._wrong(names[0], "a number")
        return number

    def keys(self, *names: str) -> tuple[str, ...]:
        """Read a card's keys from a list, or one string with commas. Empty keys and repeats are dropped."""
        value = self.take(*names)
        found = value if isinstance(value, list) else split_keys(close_gaps(self._text(value, names[0])))
        return tuple(dict.fromkeys(filter(None, (self._text(each, names[0]) for each in found))))

    def items(self, name: str) -> list[Any]:
        """Read a list, or the values of an object that is keyed by id, in the ids' order if they are numbers."""
        value = self.take(name) or []
        if not isinstance(value, list | dict):
            raise self._wrong(name, "a list")
        if isinstance(value, list):
            return value
        ids = sorted(value, key=lambda each: (len(each), each)) if all(map(str.isdigit, value)) else value
        return [value[each] for each in ids]

    def child(self, name: str) -> "Record":
        """Read an inner object as a record of its own, which is empty if it is missing."""
        return Record(self.take(name) or {}, Phrase('{where}: "{name}"', where=self.where, name=name))

    def absorb(self, name: str) -> None:
        """Read an inner object's fields as if they were this one's."""
        inner = self.child(name)._unread
        self._unread = inner | {key: value for key, value in self._unread.items() if value is not None}

    def report_rest(self, features: Features, bundle: Bundle) -> None:
        """Count each feature that is in use and was not read. An unknown field goes by its own name."""
        used: dict[str, None] = {}
        for name, value in self._unread.items():
            feature = features.get(name, (f'The field "{name}"',))
            if feature and not _blank(value) and value not in (*feature[1:], *map(str, feature[1:])):
                used[feature[0]] = None
        for name in used:
            bundle.leave_out(name)

    def _text(self, value: Any, name: str) -> str:
        if isinstance(value, dict | list | bool):
            raise self._wrong(name, "text")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return "" if value is None else clean(str(value))

    def _wrong(self, name: str, shape: str) -> LongtaleError:
        return LongtaleError(
            '{where}: "{name}" should be {shape}.', where=self.where, name=name, shape=Phrase(shape)
        )


def _blank(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_blank, value.values() if isinstance(value, dict) else value))
    return not value or value in ("0", "false")
