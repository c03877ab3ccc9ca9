"""What a player has answered so far in the builder and in levelling up, kept so that it outlasts a restart."""

import re
from typing import Any, TypeVar

from pydantic import TypeAdapter

from bot.domain.dnd5e.characters import Refill
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.rules.dnd5e.building.choices import Own, OwnKind
from bot.engine.rules.systems import chosen_system
from bot.engine.state.editor import tidy_name
from bot.engine.table.table import Table
from bot.engine.text import within
from bot.store.campaign import meta
from bot.store.sqlite.database import Sql

T = TypeVar("T")

OWN_TEXT_LIMIT = 2900  # within what the reader of powers takes
_MOST_USES = 999
_WORDS_FOR_USES = {"once": 1, "one": 1, "twice": 2, "two": 2, "three": 3}


def require_dnd5e(table: Table) -> None:
    """Refuse at a table that plays another system."""
    system = chosen_system(table.options)
    if system.ruleset != "dnd5e":
        raise LongtaleError(
            "That is for D&D 5e, and this table plays {title}. "
            "The host can choose D&D 5e in `/campaign settings`, or `/sheet create` makes a character for this one.",
            title=system.title,
        )


async def kept(sql: Sql, person: Person, shape: type[T]) -> T | None:
    """Read a player's draft of this shape."""
    stored = (await meta.get(sql, _shelf(person)) or {}).get(shape.__name__)
    return None if stored is None else TypeAdapter(shape).validate_python(stored)


async def keep(sql: Sql, person: Person, shape: type[T], draft: T | None) -> None:
    """Store a player's draft of this shape, or with None forget it."""
    stored: dict[str, Any] = await meta.get(sql, _shelf(person)) or {}
    stored.pop(shape.__name__, None)
    if draft is not None:
        stored[shape.__name__] = TypeAdapter(shape).dump_python(draft, mode="json")
    await meta.put(sql, _shelf(person), stored or None)


def written_own(kind: OwnKind, name: str, text: str = "", *, level: int = 0, uses: str = "") -> Own:
    """Check what a player typed of something from another book. `uses` is such as `3` or `2 per short rest`."""
    said = uses.casefold().strip()
    found = re.search(r"-?\d{1,9}|\b(?:once|one|twice|two|three)\b", said)
    count = (_WORDS_FOR_USES.get(found[0]) or int(found[0])) if found else 0
    if (not found and said not in ("", "-", "none", "at will", "unlimited")) or not 0 <= count <= _MOST_USES:
        raise LongtaleError(
            "Write uses as a number up to {most}, such as “3” or “1 per short rest”, or leave it blank.",
            most=_MOST_USES,
        )
    return Own(
        kind,
        tidy_name(name),
        within(text, OWN_TEXT_LIMIT, "Its text"),
        level,
        -1 if kind == "spell" and said in ("at will", "unlimited") else count,
        Refill.SHORT_REST if re.search(r"short|\bsr\b", said) else Refill.LONG_REST,
    )


def _shelf(person: Person) -> str:
    return f"character builder {person.id}"
