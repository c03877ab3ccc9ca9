"""Every server's tables: finding, starting and deleting them."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import structlog

from bot.domain.campaign import Branch, Status
from bot.domain.errors import LongtaleError, StorageError
from bot.domain.model import Model
from bot.domain.people import Person
from bot.domain.stage import Stage
from bot.engine.background_jobs import BACKGROUND_JOBS
from bot.engine.billing import credits
from bot.engine.narrator_step import narrator_step
from bot.engine.permissions import require_host, require_may_host, require_served
from bot.engine.rewind.regenerate import narrate
from bot.engine.table.house import House
from bot.engine.table.table import Server, Table
from bot.engine.text import one_line, within
from bot.store.campaign import meta
from bot.store.server import accounts, campaigns, used_ids
from bot.store.sqlite.data_folder import branch_ids_on_disk
from bot.store.sqlite.database import Sql

__all__ = ["CLOSING_GRACE_SECONDS", "NAME_LIMIT", "Game", "campaign_name"]

log = structlog.get_logger()

NAME_LIMIT = 80
CLOSING_GRACE_SECONDS = 25


def campaign_name(typed: str) -> str:
    """Tidy a typed name for a campaign, and refuse one that is empty or too long."""
    name = within(one_line(typed), NAME_LIMIT, "A campaign's name")
    if not name:
        raise LongtaleError("A campaign needs a name.")
    return name


class Game:
    """The engine's entry point: it loads servers, and starts, finds and deletes their tables."""

    def __init__(self, house: House, stage: Callable[[Table], Stage]) -> None:
        self.house = house
        self._stage = stage
        self._servers: dict[str, Server] = {}
        self._opening: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @property
    def model(self) -> Model:
        """The provider of language models that every table shares."""
        return self.house.model

    async def server(self, server_id: str) -> Server:
        """Fetch a server, loading it on first use.

        One that has saved nothing gets no folder, and one that the operator does not admit has no tables.
        """
        async with self._opening[server_id]:
            if server_id not in self._servers:
                server = Server(server_id, self.house.storage.server(server_id))
                if self.house.policy.admits(server_id):
                    await self.load(server)
                self._servers[server_id] = server
            return self._servers[server_id]

    async def load(self, server: Server) -> None:
        """Read a server's settings, campaigns and branches, and finish what a crash left undone."""
        storage = self.house.storage
        if not storage.has(server.id):
            return
        async with server.db.read() as sql:
            found, branches = await campaigns.load(sql)
            server.rules, server.accounts = await accounts.rules(sql), await accounts.load(sql)
            highest = await campaigns.highest_branch_id(sql)
        server.campaigns = {campaign.id: campaign for campaign in found}
        server.tables = {branch.id: self.lay_table(server, branch) for branch in branches}
        for table in server.tables.values():
            with suppress(StorageError):  # one damaged story must not close the others
                await credits.settle(table)
        with suppress(StorageError):  # a full disk
            used_ids.note_listed(storage, server.id, server.tables, highest)
        # A crash can come between striking a branch off the list and removing its file.
        left = set(branch_ids_on_disk(storage.root / server.id)) - server.tables.keys()
        for branch_id in left & used_ids.deleted(storage, server.id):
            await storage.branch(server.id, branch_id).delete()

    async def unload(self, server: Server) -> None:
        """Stop a server's tables and close its files. It is read afresh if it is asked for again."""
        if self._servers.get(server.id) is server:
            del self._servers[server.id]
        for table in list(server.tables.values()):
            await table.close()
            await table.db.disconnect()
        server.tables.clear()
        await server.db.disconnect()

    async def leave(self, server_id: str) -> None:
        """Unload a server by its id, if it is loaded."""
        if server := self._servers.get(server_id):
            await self.unload(server)

    def open_tables(self) -> list[Table]:
        """Every table of the servers that are loaded."""
        return [table for server in self._servers.values() for table in server.tables.values()]

    def lay_table(self, server: Server, branch: Branch) -> Table:
        """Make the `Table` for a branch, with its narrator and background jobs."""
        return Table(self.house, server, branch, self._stage, narrator_step(narrate), BACKGROUND_JOBS)

    async def start(self, server_id: str, channel_id: str, host: Person, name: str) -> Table:
        """Start a campaign in a channel, with this person as its host."""
        name = campaign_name(name)
        server = await self.server(server_id)
        require_served(server_id, self.house.policy)
        require_may_host(host, server.rules)
        await server.db.create()
        async with self._opening[server_id]:
            if server.table_at(channel_id):
                raise LongtaleError(
                    "A campaign is already being played here. Use another channel or a thread, "
                    "or have its host run `/campaign end`."
                )
            async with self.adding_branches(server) as adding:
                now = self.house.clock()
                campaign = await campaigns.add_campaign(adding.sql, name, host.id, server.rules, now)
                table = await adding.add(campaign.id, "Main", channel_id, Status.PLAYING)
                await table.db.create()
                async with table.db.write() as story:
                    await meta.put(story, "secret", self.house.new_key() + self.house.new_key())
            server.campaigns[campaign.id] = campaign
        log.info("campaign started", **table.ids)
        return table

    @asynccontextmanager
    async def adding_branches(self, server: Server) -> AsyncIterator["NewBranches"]:
        """A transaction on the server's file, in which to add branches and make their files. All stay, or none."""
        made: list[Table] = []
        try:
            async with server.db.write() as sql:
                await campaigns.skip_ids(sql, used_ids.highest_used(self.house.storage, server.id))
                yield NewBranches(self, server, sql, made)
        except Exception:  # not a cancellation, after which the commit may yet go through
            for table in made:
                await table.db.delete()
            raise
        server.tables |= {table.branch.id: table for table in made}

    async def last_ended(self, server_id: str, channel_id: str) -> Table | None:
        """The newest branch that was ended in a channel, if there is one."""
        tables = (await self.server(server_id)).tables.values()
        here = [each.branch for each in tables if each.branch.channel_id == channel_id]
        ended = [branch.id for branch in here if branch.status is Status.ENDED]
        return self._servers[server_id].tables[max(ended)] if ended else None

    async def delete(self, table: Table, person: Person) -> None:
        """Erase the campaign with all its branches."""
        campaign, server = table.campaign, table.server
        require_host(person, campaign, "delete the campaign")
        async with server.branching:
            async with self.deleting(server, server.branches_of(campaign.id)) as sql:
                await campaigns.delete_campaign(sql, campaign.id)
            server.campaigns.pop(campaign.id, None)
        log.info("campaign deleted", **table.ids)

    @asynccontextmanager
    async def deleting(self, server: Server, tables: Sequence[Table]) -> AsyncIterator[Sql]:
        """A transaction in which to strike these branches off their server's list. Their files go once it commits."""
        storage = self.house.storage
        try:
            async with server.db.write() as sql:
                yield sql
                for table in tables:
                    used_ids.note_deleted(storage, server.id, table.branch.id)
        except Exception:
            used_ids.note_kept(storage, server.id, (table.branch.id for table in tables))
            raise
        for table in tables:
            await self.clear_table(table)
        storage.sweep_drafts(server.id)

    async def clear_table(self, table: Table) -> None:
        """Close a table and delete its file, once its branch is off the server's list."""
        table.server.tables.pop(table.branch.id, None)
        await table.close()
        await table.db.delete()

    async def close(self, grace: float = CLOSING_GRACE_SECONDS) -> None:
        """Let running turns finish, then close every file."""
        await asyncio.gather(*(table.close(grace) for table in self.open_tables()))
        await self.house.model.close()
        await self.house.storage.pool.close()


@dataclass(frozen=True, slots=True)
class NewBranches:
    """The branches that one transaction of `Game.adding_branches` adds."""

    game: Game
    server: Server
    sql: Sql
    made: list[Table]

    async def add(self, campaign_id: int, name: str, channel_id: str, status: Status) -> Table:
        """Add a branch under an id that was never used. The caller makes its file."""
        branch = await campaigns.add_branch(self.sql, campaign_id, name, channel_id, status)
        used_ids.note_used(self.game.house.storage, self.server.id, branch.id)
        self.made.append(self.game.lay_table(self.server, branch))
        return self.made[-1]
