"""Making the GM's change to a number again, on top of another number, after a rewind."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.domain.errors import LongtaleError
from bot.domain.state import Amount, EntityKind, Entry, Event, Section, Sheet
from bot.domain.state_fields import ENTRY, entry_of, fields_of
from bot.engine.rules.stat_names import is_count
from bot.engine.state.sheets.parsing.stat_values import raised


def moved_again(event: Event, segments: int | None) -> Any:
    """The `after` of an event that has an amount, from what is now its `before`. `segments` is a clock's size."""
    assert event.amount is not None
    if event.field == "value":
        value = (event.before or 0) + event.amount.count
        return (value if segments is None else min(max(value, 0), segments)) or None
    line = _moved_line(entry_of(event.before), event.amount, entry_of(event.after))
    return line and fields_of(Sheet(id="", kind=EntityKind.NPC, entries={"": line}))[ENTRY]


def _moved_line(base: Entry | None, amount: Amount, last: Entry | None) -> Entry | None:
    """`last` is what the same change made of the line before."""
    line = last or base
    if line is None:
        return None
    if line.section is Section.STAT:
        with suppress(LongtaleError):  # it is no number any more
            return base and replace(line, text=raised(base, amount.count))
        return base
    if base is None:
        if (amount.maximum if line.section is Section.RESOURCE else amount.count) <= 0:
            return None
        base = replace(line, count=0, maximum=0)
    count, maximum = max(base.count + amount.count, 0), max(base.maximum + amount.maximum, 0)
    if line.section is Section.RESOURCE and (amount.maximum or not is_count(line.name)):
        count = min(count, maximum if amount.maximum else max(maximum, base.count))
    return replace(line, count=count, maximum=maximum) if count or line.section is not Section.ITEM else None
