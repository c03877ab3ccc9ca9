"""Copies of all a campaign's branches, holding only what the person exporting may have."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.domain.archive import Snapshot
from bot.domain.people import Viewer
from bot.engine.table.table import Table
from bot.store.maintenance.copy_scrub import CopyFor, scrub_copy
from bot.store.sqlite.database import Database, Pool


@asynccontextmanager
async def opened(path: Path) -> AsyncIterator[Database]:
    """Open a campaign's file that belongs to no table, and close it afterwards."""
    database = Database(path, "campaign", Pool())
    try:
        yield database
    finally:
        await database.disconnect()


async def take_snapshot(table: Table, viewer: Viewer, folder: Path) -> Snapshot:
    """Copy each branch into the folder, scrubbed for an archive that this viewer may have."""
    campaign = table.campaign
    branches = []
    for each in sorted(table.server.branches_of(campaign.id), key=lambda each: each is not table):
        path = folder / f"{each.branch.id}.db"
        await each.db.copy_to(path)
        async with opened(path) as copy, copy.write() as sql:
            await scrub_copy(sql, CopyFor.ARCHIVE, viewer)
        branches.append((each.branch.name, path))
    return Snapshot(campaign.name, campaign.options, campaign.created_at, tuple(branches))
