"""A server's campaigns, and the tables at which their branches are played."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import partial
from typing import Any, TypeVar, cast

from bot.domain.campaign import Branch, Campaign, Options, Status
from bot.domain.errors import LongtaleError
from bot.domain.money import Accounts
from bot.domain.policies import ServerPolicy
from bot.domain.stage import Stage
from bot.engine.table.house import House
from bot.engine.table.worker import Worker
from bot.store.server import campaigns
from bot.store.sqlite.database import Database, Sql

__all__ = ["Server", "Table", "TableStep", "Wake"]

T = TypeVar("T")
TableStep = Callable[["Table"], Awaitable[float | None]]


class Wake(Flag):
    """Which of a table's workers should look again at what is stored."""

    NONE = 0
    NARRATOR = auto()
    BACKGROUND = auto()
    STAGE = auto()
    ALL = NARRATOR | BACKGROUND | STAGE


@dataclass(slots=True)
class Server:
    """A server's campaigns, settings and accounts.

    All of `server.db` but the ledger, held in memory because every message asks about it.
    """

    id: str
    db: Database
    campaigns: dict[int, Campaign] = field(default_factory=dict)
    tables: dict[int, "Table"] = field(default_factory=dict)
    rules: ServerPolicy = field(default_factory=ServerPolicy)
    accounts: Accounts = field(default_factory=Accounts)
    # Held to add or remove a branch, and by whatever must reach them all: one that is being made is in no list yet.
    branching: asyncio.Lock = field(default_factory=asyncio.Lock)

    def table_at(self, channel_id: str) -> "Table | None":
        """Find the table that is played, or paused, in a channel."""
        here = (table for table in self.tables.values() if table.branch.channel_id == channel_id)
        return next((table for table in here if table.branch.holds_channel), None)

    def branches_of(self, campaign_id: int) -> list["Table"]:
        """List a campaign's tables, one for each branch."""
        return [table for table in self.tables.values() if table.branch.campaign_id == campaign_id]


class Table:
    """One branch of a campaign, with its file, its stage and its workers."""

    def __init__(
        self,
        house: House,
        server: Server,
        branch: Branch,
        stage: Callable[["Table"], Stage],
        narrate: TableStep,
        chores: dict[str, TableStep],
    ) -> None:
        self.house = house
        self.server = server
        self.branch = branch
        self.db = house.storage.branch(server.id, branch.id)
        self._kept: dict[type, object] = {}
        self.narrator = Worker(f"turns {server.id}/{branch.id}", partial(narrate, self))
        self.chores = {
            name: Worker(f"{name} {server.id}/{branch.id}", partial(step, self))
            for name, step in chores.items()
        }
        self.stage = stage(self)
        self._stage_worker = Worker(f"stage {server.id}/{branch.id}", self._sync_stage)

    @property
    def campaign(self) -> Campaign:
        """The campaign that this is a branch of."""
        return self.server.campaigns[self.branch.campaign_id]

    @property
    def options(self) -> Options:
        """The campaign's settings."""
        return self.campaign.options

    @property
    def ids(self) -> dict[str, Any]:
        """The ids that name this table in the log."""
        return {"server": self.server.id, "branch": self.branch.id}

    def keep(self, kind: type[T]) -> T:
        """This table's one instance of `kind`, for caches and the like. It is lost at a restart."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        return cast(T, self._kept[kind])

    def require_playing(self) -> None:
        """Refuse unless the table is being played."""
        if self.branch.status is Status.PAUSED:
            raise LongtaleError("This campaign is paused. The host can carry on with `/campaign resume`.")
        if self.branch.status is not Status.PLAYING:
            raise LongtaleError("That campaign is no longer being played here.")

    @asynccontextmanager
    async def change(self, *, wakes: Wake = Wake.ALL, interrupts: bool = False) -> AsyncIterator[Sql]:
        """Change the table: take its lock, commit if the block ends normally, and wake its workers and its stage.

        Narrow `wakes` only where waking more would cost something. One that `interrupts` cancels the reply being
        written, and is shown before the next begins. Bookkeeping that no worker acts on uses `db.write`, as does a
        worker's own progress, or it would wake itself.
        """
        async with self.narrator.interrupted() if interrupts else nullcontext():
            async with self.db.write() as sql:
                before = sql.rows_changed
                yield sql
                is_changed = sql.rows_changed > before
            if is_changed:
                self.wake(wakes)
            if interrupts:
                await self.until_shown()

    def wake(self, which: Wake = Wake.ALL) -> None:
        """Have workers look again, as after a start, or a change that was held back or is only in memory."""
        if which is Wake.ALL and not self.branch.holds_channel:
            which = (
                Wake.NARRATOR
            )  # which only tidies up. Nothing is spent or shown for a branch that nobody plays
        if Wake.STAGE in which:
            self._stage_worker.nudge()
        if Wake.NARRATOR in which:
            self.narrator.nudge()
        for job in self.chores.values() if Wake.BACKGROUND in which else ():
            job.nudge()

    def nudge_chores(self) -> None:
        """Wake the background jobs alone."""
        self.wake(Wake.BACKGROUND)

    async def until_shown(self) -> None:
        """Wait until the stage has dealt with the changes so far."""
        await self._stage_worker.idle()

    async def _sync_stage(self) -> None:
        if self.branch.holds_channel:
            await self.stage.sync()

    async def idle(self) -> None:
        """Wait until no turn or background work is running."""
        workers = [self.narrator, self._stage_worker, *self.chores.values()]
        while any(worker.running for worker in workers):
            for worker in workers:
                await worker.idle()

    async def close(self, grace: float = 0) -> None:
        """Stop the workers.

        A running turn gets `grace` seconds. Background work is derived from the store, so it can be dropped.
        """
        await asyncio.gather(self.narrator.close(grace), self._stage_worker.close(grace))
        for chore in self.chores.values():
            await chore.close()

    # What is held in memory changes only once its transaction has committed, so what is not saved has no effect.

    async def save_campaign(self, *, wakes: Wake = Wake.ALL, **changes: Any) -> None:
        """Change the campaign's own fields, such as its host."""
        async with self.server.db.write() as sql:
            campaign = replace(self.campaign, **changes)
            await campaigns.save_campaign(sql, campaign)
        self.server.campaigns[campaign.id] = campaign
        self.wake(wakes)

    async def save_options(self, *, wakes: Wake = Wake.ALL, **changes: Any) -> None:
        """Change the campaign's settings."""
        async with self.server.db.write() as sql:
            options = Options.model_validate(self.options.model_dump(exclude_unset=True) | changes)
            campaign = replace(self.campaign, options=options)
            await campaigns.save_campaign(sql, campaign)
        self.server.campaigns[campaign.id] = campaign
        self.wake(wakes)

    async def save_branch(
        self, *, shelving: "Table | None" = None, wakes: Wake = Wake.ALL, **changes: Any
    ) -> None:
        """Change the branch's name, status or channel.

        `shelving` is a branch that gives up its channel to this one, in the same transaction.
        """
        async with self.server.db.write() as sql:
            changed = {shelving: replace(shelving.branch, status=Status.SHELVED)} if shelving else {}
            changed[self] = branch = replace(self.branch, **changes)
            if branch.holds_channel and self.server.table_at(branch.channel_id) not in (None, *changed):
                raise LongtaleError("Another campaign is being played in that channel. End it first.")
            for each in changed.values():
                await campaigns.save_branch(sql, each)
        for table, saved in changed.items():
            table.branch = saved
        self.wake(wakes)
