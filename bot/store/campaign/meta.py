"""A campaign's small named values."""

import json
from enum import Enum, auto
from fnmatch import fnmatchcase
from typing import Any

from bot.store.sqlite.database import Runs, Sql


class Scope(Enum):
    """What a value is about, which decides what erasure and export do with it."""

    STORY = auto()  # nobody in particular: it stays, and goes into archives
    PLACE = auto()  # one channel or machine: it stays, but archives leave it out
    PLAYER = auto()  # the player whose id ends its name: it is erased with them, and archives leave it out
    REQUEST = auto()  # what someone has just asked for: any erasure drops it, and archives leave it out


# Every name that is stored, as a pattern. The tests fail on any other.
KEYS = {
    "secret": Scope.STORY,
    "stamp": Scope.STORY,
    "scribe_held": Scope.STORY,
    "paused for safety": Scope.STORY,
    "welcomed": Scope.STORY,
    "unscrubbed": Scope.STORY,
    "restored_from": Scope.PLACE,
    "board": Scope.PLACE,
    "round *": Scope.PLACE,
    "said *": Scope.PLACE,
    "embedding_model": Scope.PLACE,
    "edited": Scope.PLACE,
    "scale *": Scope.PLACE,
    "caps warned of": Scope.PLACE,
    "removed *": Scope.PLACE,
    "unread": Scope.PLACE,
    "untold failure": Scope.PLACE,
    "untold failure *": Scope.PLAYER,
    "sheet draft *": Scope.PLAYER,
    "caught up *": Scope.PLAYER,
    "proposal": Scope.REQUEST,
}


def scope_of(name: str) -> Scope | None:
    """None for a name that is not in `KEYS`."""
    return next((scope for pattern, scope in KEYS.items() if fnmatchcase(name, pattern)), None)


def patterns(*scopes: Scope) -> tuple[str, ...]:
    """Those of `KEYS` that have any of these scopes."""
    return tuple(pattern for pattern, scope in KEYS.items() if scope in scopes)


async def get(sql: Sql, name: str, default: Any = None) -> Any:
    value = await sql.value("SELECT value FROM meta WHERE name = ?", (name,))
    return default if value is None else json.loads(value)


async def put(sql: Sql, name: str, value: Any) -> None:
    await sql.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, json.dumps(value)), runs=Runs.ON_LOOP)


async def count_up(sql: Sql, name: str) -> int:
    return int(
        await sql.value(
            "INSERT INTO meta VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value",
            (name,),
            runs=Runs.ON_LOOP,
        )
    )
