"""Which passages of an adventure the host has agreed to have read."""

from collections.abc import Collection, Iterable

from bot.engine.table.table import Table
from bot.store.campaign import meta
from bot.store.sqlite.database import Sql

_KEY = "adventure reading"


def reader_of(table: Table) -> str:
    """Name the model that reads an adventure."""
    return table.house.planner or table.house.scribe


async def agreed(table: Table, sql: Sql) -> list[str]:
    """List the keys of the passages in the reading under way, read or not.

    A yes is for one branch at one model's price, so neither a copy of the file nor another model can spend on it.
    """
    stored = await meta.get(sql, _KEY)
    is_valid = stored and (stored["branch"], stored["model"]) == (table.branch.id, reader_of(table))
    return stored["keys"] if is_valid else []


async def put(table: Table, sql: Sql, keys: Iterable[str]) -> None:
    """Store which passages are agreed to. With none, no reading is under way."""
    stored = {"branch": table.branch.id, "model": reader_of(table), "keys": [*keys]}
    await meta.put(sql, _KEY, stored if stored["keys"] else None)


async def withdraw(table: Table, sql: Sql, keys: Collection[str]) -> None:
    """Take out passages that have gone or changed, so that what comes in their place needs a yes of its own."""
    if before := await agreed(table, sql):
        await put(table, sql, (each for each in before if each not in keys))
