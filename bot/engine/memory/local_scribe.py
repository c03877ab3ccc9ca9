"""Background work on a model that serves one request at a time, which must never keep a turn waiting."""

import asyncio
from collections.abc import Callable, Coroutine

from bot.engine.table.table import Table

LOCAL_QUIET_SECONDS = 45  # since the latest turn, before such a model is asked
_giving_way: set[asyncio.Task[str]] = set()


def give_way() -> None:
    """Drop what a model on the operator's own machine is writing in the background, as a turn is about to begin."""
    for each in _giving_way:
        each.cancel()


async def unless_a_turn_begins(table: Table, write: Callable[[], Coroutine[None, None, str]]) -> str | None:
    """Write, and return the answer. None if it gave way."""
    if table.narrator.running:
        return None
    writing = asyncio.create_task(write())
    try:
        _giving_way.add(writing)
        await asyncio.wait([writing])
    finally:
        _giving_way.discard(writing)
        if writing.cancel():  # so that it is in the ledger before the files are closed
            await asyncio.wait([writing])
    return None if writing.cancelled() else writing.result()
