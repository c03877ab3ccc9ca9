"""The one place that wires settings, models, storage, the game and Discord together."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import structlog

from bot.domain.money import Tariff
from bot.domain.shards import EVERY_SERVER, Shards
from bot.domain.stage import Stage
from bot.engine.game import Game
from bot.engine.limits.rate_limit import RateLimiter
from bot.engine.limits.spend_caps import SpendCaps
from bot.engine.table.gathering import quiet_window
from bot.engine.table.house import House
from bot.engine.table.table import Table
from bot.logs import start_logging
from bot.models import open_model
from bot.models.embeddings import open_embedder
from bot.models.tokens import load_counter
from bot.operator_policy import terms_of
from bot.settings import LIST_PRICES, Settings
from bot.store.sqlite.data_folder import Storage

__all__ = ["create_bot", "open_game", "prepare"]

if TYPE_CHECKING:
    from cogs.core.client import Longtale


def create_bot(settings: Settings) -> "Longtale":
    """Build the Discord bot and its game from the settings. It does not log in."""
    # Imported here so that the terminal's commands do not wait for discord.py to load.
    import discord

    from cogs.core.client import Longtale, ShardedLongtale
    from cogs.delivery.stage import ChannelStage

    if not structlog.is_configured():
        start_logging(settings.log_level)
    shards = settings.shards
    bot = (ShardedLongtale if settings.shard_count else Longtale)(
        message_content=settings.message_content,
        prepare=prepare,
        own=shards,
        requests_per_second=settings.discord_requests_per_second * shards.share,
        stop_seconds=settings.stop_seconds,
    )
    # Processes may be on different machines, so each keeps within its own part of the bot's cap.
    settings = settings.model_copy(update={"monthly_usd": settings.monthly_usd * shards.share})
    bot.game = open_game(
        settings, lambda table: ChannelStage(bot, table), lambda: discord.utils.utcnow().timestamp(), shards
    )
    bot.game.house.rate_limiter.limit = settings.actions_per_minute
    return bot


def open_game(
    settings: Settings,
    stage: Callable[[Table], Stage],
    clock: Callable[[], float] = time.time,
    shards: Shards = EVERY_SERVER,
) -> Game:
    """Build the game from the settings. Nothing is opened, fetched or loaded until it is used.

    The default rate limit is for Discord's players. A program that drives the game has none unless it sets one.
    """
    rate_limit = settings.actions_per_minute if "actions_per_minute" in settings.model_fields_set else 0
    storage = Storage(settings.data_dir, shards)
    tariff = Tariff(LIST_PRICES | settings.prices, settings.server_monthly_usd, settings.monthly_usd)
    house = House(
        storage=storage,
        model=open_model(settings),
        count=lambda text: load_counter()(text),
        purse=SpendCaps(storage, tariff),
        gathering=quiet_window(settings.gather_seconds),
        narrator=settings.narrator_model,
        scribe=settings.scribe,
        embedder=open_embedder(settings.embedding_model),
        round_grace_seconds=settings.round_grace_seconds,
        welcome_back_seconds=settings.welcome_back_hours * 3600,
        terms=terms_of(settings),
        floodgate=RateLimiter(rate_limit),
        clock=clock,
        planner=settings.planner,
        fact_model=settings.facts,
    )
    return Game(house, stage)


async def prepare() -> None:
    """Load the vocabulary now, so that the first move does not block the event loop on it."""
    await asyncio.to_thread(load_counter)
