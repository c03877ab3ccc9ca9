"""A campaign's small named values."""

import json
from enum import Flag, auto
from fnmatch import fnmatchcase
from typing import Any

from bot.store.sqlite.database import Runs, Sql


class Scope(Flag):
    """What a stored thing is about, which decides what erasure and `copy_scrub.DROPPED` do with it."""

    STORY = auto()  # nobody in particular
    PLACE = auto()  # one channel or machine
    DELIVERY = auto()  # what one branch has posted in one channel, or has yet to read or say there
    PLAYER = auto()  # the player whose id ends its name, with whom it is erased
    REQUEST = auto()  # what someone has just asked for, which any erasure drops


# Every name that is stored, as a pattern. The tests fail on any other.
KEYS = {
    "secret": Scope.STORY,
    "stamp": Scope.STORY,
    "scribe_held": Scope.STORY,
    "paused for safety": Scope.STORY,
    "welcomed": Scope.STORY,
    "unscrubbed": Scope.STORY,
    "own monsters": Scope.STORY,
    "adventure reading": Scope.PLACE,  # agreed to by one host, at one operator's prices
    "evening": Scope.DELIVERY,
    "evening ended": Scope.DELIVERY,
    "evening card": Scope.DELIVERY,
    "wrap-up": Scope.DELIVERY | Scope.REQUEST,  # its recap may retell anyone's words
    "wrap-up card": Scope.DELIVERY,
    "typed wish *": Scope.DELIVERY | Scope.PLAYER,
    "last played": Scope.DELIVERY,
    "wish *": Scope.PLAYER,
    "restored_from": Scope.PLACE,
    "board": Scope.PLACE,  # the pinned tracker, which the branches of one channel share
    "round clock from": Scope.PLACE,
    "round card": Scope.DELIVERY,
    "setup card": Scope.DELIVERY,
    "turn ping": Scope.DELIVERY,
    "said *": Scope.PLACE,
    "embedding_model": Scope.PLACE,
    "edited": Scope.PLACE,
    "scale *": Scope.PLACE,
    "caps warned of": Scope.PLACE,
    "removed *": Scope.PLACE,
    "unread": Scope.DELIVERY,
    "untold failure": Scope.DELIVERY,
    "untold failure *": Scope.DELIVERY | Scope.PLAYER,
    "sheet draft *": Scope.PLAYER,
    "sheet import *": Scope.PLAYER,
    "character builder *": Scope.PLAYER,
    "system draft *": Scope.PLAYER,
    "caught up *": Scope.PLAYER,
    "recap draft": Scope.DELIVERY | Scope.REQUEST,
    "rolls asked for": Scope.DELIVERY | Scope.REQUEST,
    "offers card": Scope.DELIVERY,
    "proposal": Scope.REQUEST,
}


def scope_of(name: str) -> Scope | None:
    """What a stored value is about. None for a name that is not in `KEYS`."""
    return next((scope for pattern, scope in KEYS.items() if fnmatchcase(name, pattern)), None)


def patterns(*scopes: Scope) -> tuple[str, ...]:
    """The patterns of `KEYS` that have any of these scopes."""
    return tuple(pattern for pattern, scope in KEYS.items() if any(scope & each for each in scopes))


async def get(sql: Sql, name: str, default: Any = None) -> Any:
    """Read a value, or the default if there is none."""
    value = await sql.value("SELECT value FROM meta WHERE name = ?", (name,))
    return default if value is None else json.loads(value)


async def put(sql: Sql, name: str, value: Any) -> None:
    """Store a value as JSON, in place of any other of that name."""
    await sql.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, json.dumps(value)), runs=Runs.ON_LOOP)


async def count_up(sql: Sql, name: str) -> int:
    """Add one to a counter that starts at 0, and return it."""
    return int(
        await sql.value(
            "INSERT INTO meta VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value",
            (name,),
            runs=Runs.ON_LOOP,
        )
    )
