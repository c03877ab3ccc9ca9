"""The GM's change to a number as an amount, so that it can be made again on top of another number."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bot.domain.state import ENTRY, Event, Section

_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,12}")
Line = Mapping[str, Any]  # a sheet's, as events hold it: without the fields that are 0


@dataclass(frozen=True, slots=True)
class Amount:
    """How far a count was moved, and a resource's maximum."""

    count: int
    maximum: int = 0


def amount_of(event: Event) -> Amount | None:
    """None for an event that sets its value outright, as everything done by hand does."""
    if event.take_key is None:
        return None
    if event.field == "value":
        return Amount((event.after or 0) - (event.before or 0))
    if not event.field.startswith(ENTRY):
        return None
    before, after = event.before or {}, event.after or {}
    if (after or before).get("section") == Section.STAT:
        old, new = _number(before), _number(after)
        return None if old is None or new is None else Amount(new - old)
    if not after and before.get("section") != Section.ITEM:
        return None
    amount = Amount(*(after.get(name, 0) - before.get(name, 0) for name in ("count", "maximum")))
    return amount if amount.count or amount.maximum else None


def moved_value(base: int | None, amount: Amount, segments: int | None) -> int | None:
    """A tracker's value, moved. `segments` is a clock's size."""
    value = (base or 0) + amount.count
    return (value if segments is None else min(max(value, 0), segments)) or None


def moved_line(
    base: Line | None, amount: Amount, last: Line | None, is_open_ended: Callable[[str], bool]
) -> Line | None:
    """A sheet's line, moved within its bounds. `last` is what the same change made of it before.

    `is_open_ended` says by its name whether a resource can pass its maximum, as experience does.
    """
    line = dict(last or base or {})
    if not line or (base is None and max(amount.count, amount.maximum) <= 0):
        return None
    base = base or {}
    if line["section"] == Section.STAT:
        if (number := _number(base)) is not None:
            line["text"] = f"{number + amount.count:{'+' if base['text'][0] in '+-' else ''}}"
        return line
    count = max(base.get("count", 0) + amount.count, 0)
    maximum = max(base.get("maximum", 0) + amount.maximum, 0)
    if line["section"] == Section.ITEM and not count:
        return None
    if line["section"] == Section.RESOURCE:
        if not (base or maximum):
            return None
        if not is_open_ended(line["name"]):
            count = min(count, max(maximum, base.get("count", 0)))
    line |= {"count": count, "maximum": maximum}
    return {name: value for name, value in line.items() if value != 0}


def _number(stat: Line) -> int | None:
    return int(stat["text"]) if _WHOLE_NUMBER.fullmatch(stat.get("text", "")) else None
