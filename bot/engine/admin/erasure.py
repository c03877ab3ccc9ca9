"""Erasing a player from every campaign, at their request."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass, field

import structlog

from bot.domain.errors import DamagedFile, StorageError
from bot.domain.people import GM
from bot.engine.game import Game
from bot.engine.human_gm import seats
from bot.engine.prompt_markup import turn_tokens
from bot.engine.rewind.regenerate import PendingRedo
from bot.engine.table.house import House
from bot.engine.table.table import Server, Table
from bot.engine.transfer.exporting.snapshot import opened
from bot.store.campaign import rewinds, turns
from bot.store.maintenance import erasure
from bot.store.server import departures
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

_TURNS_AT_ONCE = 200


@dataclass(slots=True)
class Erased:
    """The tally of an erasure: what went, and which files could not be changed."""

    moves: int = 0  # a move that two branches share counts twice
    branches: int = 0
    faults: list[str] = field(default_factory=list)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        """Report a file that cannot be changed, so that the others are still done."""
        try:
            yield
        except StorageError as error:
            self.faults.append(str(error))
        except OSError:
            self.faults.append("An old copy cannot be deleted.")


async def erase_everywhere(game: Game, player_id: str) -> Erased:
    """Erase a player on the servers of this process, and those that it has left but not yet deleted."""
    erased = Erased()
    for server_id in game.house.storage.server_ids():
        await erase_on(game, server_id, player_id, erased)
    return erased


async def erase_on(game: Game, server_id: str, player_id: str, erased: Erased | None = None) -> Erased:
    """Erase a player from one server's campaigns and their old copies.

    A file that cannot be changed is reported, and the others are still done. Asking again finishes the job.
    """
    erased, storage = erased or Erased(), game.house.storage
    in_play = game.house.policy.admits(server_id) and departures.departed_at(storage, server_id) is None
    server = Server(server_id, storage.server(server_id))
    try:
        with erased.noting_faults():
            if in_play:
                server = await game.server(server_id)
            else:
                await game.load(server)
                for table in server.tables.values():
                    await table.close()  # so that nothing is played or spent there
        async with server.branching:
            for table in list(server.tables.values()):
                with erased.noting_faults():
                    await _erase_at(table, player_id, erased)
            with erased.noting_faults():
                await _erase_from_copies(game.house, server, player_id, erased)
    finally:
        if not in_play:
            await game.unload(server)
    log.info("player erased", server=server_id, faults=len(erased.faults))
    return erased


async def _erase_at(table: Table, player_id: str, erased: Erased) -> None:
    if player_id in table.options.gm_ids:
        await seats.forget(table, player_id)
        async with table.server.db.read() as sql:
            await erasure.wipe_journal(sql)
    async with table.db.read() as sql:
        known = await erasure.knows(sql, player_id)
    if known:
        async with AsyncExitStack() as stack:
            # Whatever is being written now was read before the erasure.
            for worker in (table.narrator, *table.chores.values()):
                await stack.enter_async_context(worker.interrupted())
            if (wanted := table.keep(PendingRedo)).by == player_id:
                wanted.turn_key = None
            async with table.change() as sql:
                moves = await _remove(table.house, sql, player_id)
        erased.moves += moves
        erased.branches += 1
    async with table.db.read() as sql:
        await erasure.wipe_deleted_text(sql)
    await table.until_shown()  # the pinned tracker shows their character


async def _erase_from_copies(house: House, server: Server, player_id: str, erased: Erased) -> None:
    """From the files that no table plays: drafts, those that are unlisted or set aside, and old formats."""
    storage = house.storage
    storage.sweep_drafts(server.id)
    paths = storage.unplayed_files(server.id, server.tables)
    for path in paths:
        with erased.noting_faults():
            try:
                async with opened(path) as copy:
                    async with copy.write() as sql:
                        if await erasure.knows(sql, player_id):
                            await _remove(house, sql, player_id)
                    async with copy.read() as sql:
                        await erasure.wipe_deleted_text(sql)
            except DamagedFile:
                if not path.is_relative_to(storage.replaced):
                    raise
                await asyncio.to_thread(erasure.delete_if_about, path, player_id)
    for folder in {server.db.path.with_name("campaigns"), *(path.parent for path in paths)}:
        await asyncio.to_thread(erasure.delete_copies, folder, player_id)


async def _remove(house: House, sql: Sql, player_id: str) -> int:
    moves, numbers = await erasure.remove_player(sql, player_id)
    await _restamp(house, sql, numbers)
    await erasure.withdraw_chapters(sql, numbers)
    return moves


async def _restamp(house: House, sql: Sql, numbers: list[int]) -> None:
    """Which drops the summaries and search entries that drew on those turns."""
    changed = set(numbers)
    for first in sorted({number - number % _TURNS_AT_ONCE for number in numbers}):
        for turn in await turns.between(sql, GM, first, first + _TURNS_AT_ONCE - 1):
            if turn.number in changed:
                await rewinds.restamp(sql, turn.number, turn_tokens(house.count, turn))
