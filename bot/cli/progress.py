"""Progress bars, on standard error, for work that goes through a story's turns or an adventure's passages."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NoReturn

from tqdm import tqdm

from bot.engine.memory.search import indexing
from bot.engine.table.table import Table


def progress_bar(doing: str, turns: int, unit: str = "turns") -> "tqdm[NoReturn]":
    """Make a bar that counts turns, or another `unit`. It shows only once the work has taken a moment."""
    return tqdm(desc=doing, total=turns, unit=f" {unit}", delay=0.5, mininterval=0.5)


async def wait_with_progress(table: Table, doing: str, turns_left: Callable[[], Awaitable[int]]) -> None:
    """Wait for a table's background work to end, under a bar that counts off the turns that are left."""
    total = await turns_left()
    working = asyncio.create_task(table.idle())
    with progress_bar(doing, total) as bar:
        while not working.done():
            await asyncio.wait([working], timeout=2)
            bar.update(total - await turns_left() - bar.n)


async def index_with_progress(table: Table) -> None:
    """Index a story for search under a progress bar, and return once search has every turn."""
    with progress_bar("Indexing", await indexing.backlog(table)) as bar:

        def show(backlog: int) -> None:
            bar.total = max(bar.total or 0, backlog)  # a change of model puts every turn back
            bar.update(bar.total - backlog - bar.n)

        await indexing.catch_up(table, show)
