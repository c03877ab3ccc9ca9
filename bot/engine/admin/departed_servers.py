"""Deletes the data of a server that removed the bot, after a grace period in which it may take the bot back."""

import asyncio
from collections.abc import Collection

import structlog

from bot.domain.errors import StorageError
from bot.engine.game import Game
from bot.engine.table.worker import Worker
from bot.store.server import departures

log = structlog.get_logger()

_DAY = 86_400


class Departures:
    """Notes which servers have removed the bot, and deletes each one's data when its time is up."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._house = game.house
        self._storage = game.house.storage
        self._worker = Worker("departures", self._delete_due)

    async def take_roll(self, present: Collection[str]) -> None:
        """Note who has left or returned while the bot was off.

        `present` is every server that the bot is on, of this process's shards.
        """
        for server_id in self._storage.server_ids():
            if server_id in present:
                self.returned(server_id)
            elif server_id.isdecimal():  # the terminal's campaigns are on no server
                await self.left(server_id)

    async def left(self, server_id: str) -> None:
        """Close a server that has removed the bot, and start its grace period."""
        departures.mark(self._storage, server_id, self._house.clock())
        await self._game.leave(server_id)
        self._worker.nudge()

    def returned(self, server_id: str) -> None:
        """Call off the deletion of a server that has the bot again."""
        departures.unmark(self._storage, server_id)

    async def close(self) -> None:
        """Stop the worker that deletes."""
        await self._worker.close()

    async def _delete_due(self) -> float | None:
        waits = []
        for server_id in self._storage.server_ids():
            if (at := departures.departed_at(self._storage, server_id)) is None:
                continue
            if (wait := at + self._house.policy.grace_days * _DAY - self._house.clock()) > 0:
                waits.append(wait)
                continue
            await self._game.leave(server_id)
            try:
                await asyncio.to_thread(departures.delete_server, self._storage, server_id)
                log.info("server deleted", server=server_id)
            except (OSError, StorageError) as error:
                log.error("server not deleted", server=server_id, cause=str(error))
                waits.append(_DAY)
        # At least daily, since a timer stands still while the machine sleeps.
        return min(*waits, _DAY) if waits else None
