"""The Discord client: it sets up every cog, drops repeated events, and knows whether it is connected."""

import asyncio
import sys
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

import aiohttp
import discord
import structlog
from discord import app_commands
from discord.ext import commands

import cogs
from bot.domain.errors import LongtaleError
from bot.domain.shards import Shards
from bot.engine.game import Game
from bot.engine.table.table import Table
from cogs.core.discord_rate_limits import RequestPacer

__all__ = ["Interaction", "Longtale", "ShardedLongtale"]

log = structlog.get_logger()

_EVENTS_REMEMBERED = 10_000


class _Recent:
    """The ids of the latest events, since Discord may send any event twice."""

    def __init__(self) -> None:
        self._ids: OrderedDict[int, None] = OrderedDict()

    def is_new(self, event_id: int) -> bool:
        if event_id in self._ids:
            return False
        self._ids[event_id] = None
        if len(self._ids) > _EVENTS_REMEMBERED:
            self._ids.popitem(last=False)
        return True


class Longtale(commands.Bot):
    """The bot: a Discord client with the game that it runs."""

    game: Game

    def __init__(
        self,
        *,
        message_content: bool,
        prepare: Callable[[], Awaitable[None]],
        own: Shards,
        requests_per_second: float,
        stop_seconds: float,
        **options: Any,
    ) -> None:
        self.own = own
        self.pace = RequestPacer(requests_per_second)
        self.pace.trace.on_request_end.append(self._end_global_wait)
        intents = discord.Intents(
            guilds=True, guild_messages=True, guild_typing=True, message_content=message_content
        )
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=intents,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            http_trace=self.pace.trace,
            **options,
        )
        self._prepare = prepare
        self._stop_seconds = stop_seconds
        self._stopping = False
        self._recent = _Recent()
        self.recent_commands = _Recent()  # they reach the tree without passing through `dispatch`
        self._cut_off: set[int] = set()  # shards

    async def setup_hook(self) -> None:
        """Call the `setup` of every module under `cogs`, and send the commands to Discord."""
        await self._prepare()
        for module in walk_packages(cogs.__path__, "cogs."):
            # Not load_extension: it runs a module afresh, which would double what other cogs import from it.
            if setup := vars(import_module(module.name)).get("setup"):
                await setup(self)
        if 0 in self.own.ids:  # the commands are the whole bot's
            await self.tree.sync()

    def dispatch(self, event: str, /, *arguments: Any, **options: Any) -> None:
        """Pass an event to its listeners, unless it is a message or an interaction that has come before."""
        if event in ("message", "interaction") and not self._recent.is_new(arguments[0].id):
            return
        self._note_connection(event, arguments)
        super().dispatch(event, *arguments, **options)

    def is_playing(self) -> bool:
        """Whether every shard is connected and the bot is not stopping."""
        return self.is_ready() and not (self._cut_off or self._stopping)

    def _note_connection(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "disconnect":
            self._cut_off.add(0)
        elif event in ("connect", "resumed"):
            self._cut_off.discard(0)

    async def _end_global_wait(self, _: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
        """discord.py holds every request until the one that met the global limit has waited it out.

        If that one is cancelled meanwhile, as by an undo, nothing else would ever let them go.
        """
        headers = ended.response.headers
        if "X-RateLimit-Global" in headers:
            wait = float(headers.get("Retry-After", 0)) + 1
            asyncio.get_running_loop().call_later(wait, self.http._global_over.set)

    async def on_error(self, event: str, /, *_: Any, **__: Any) -> None:
        """Log an error that a listener let through."""
        if isinstance(error := sys.exception(), LongtaleError):
            log.error("event not handled", kind=event, cause=str(error))
        else:
            log.exception("event not handled", kind=event)

    async def on_message(self, message: discord.Message, /) -> None:
        """Do nothing, since there are no prefix commands to look for."""

    async def close(self) -> None:
        """Give the turns under way time to finish, and then disconnect."""
        self._stopping = True
        await self.game.close(self._stop_seconds)
        await super().close()

    async def table_at(self, guild_id: int | None, channel_id: int | None) -> Table | None:
        """Find the table that is played in a channel, if any."""
        if guild_id is None:
            return None
        return (await self.game.server(str(guild_id))).table_at(str(channel_id))


class ShardedLongtale(Longtale, commands.AutoShardedBot):
    """The bot, with a connection for each of this process's shards."""

    def __init__(self, *, own: Shards, **options: Any) -> None:
        super().__init__(own=own, shard_count=own.count, shard_ids=list(own.ids), **options)

    def _note_connection(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "shard_disconnect":
            self._cut_off.add(arguments[0])
        elif event in ("shard_connect", "shard_resumed"):
            self._cut_off.discard(arguments[0])


Interaction = discord.Interaction[Longtale]
