"""`longtale run`: the Discord bot, from its first start to a clean stop."""

import asyncio
import gc
import signal
import sys
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

from bot.app import create_bot
from bot.cli import first_start
from bot.domain.errors import SetupError
from bot.engine.text import plural
from bot.health import serve_health
from bot.settings import Settings
from bot.store.sqlite.locks import claim
from cogs.core.bot_permissions import invite_url
from cogs.core.client import Longtale

try:
    from uvloop import run as run_loop
except ImportError:  # it is only faster, and has no build for Windows
    from asyncio import run as run_loop  # type: ignore[assignment]

if TYPE_CHECKING:
    from bot.cli import Commands

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_LOGINS_KEPT = 50  # for reconnections, and for the operator


def add_command(commands: "Commands") -> None:
    """Add `longtale run` to the parser."""
    parser = commands.add_parser("run", description="Run the Discord bot.")
    parser.set_defaults(run=lambda _, settings: run(settings))


def run(settings: Settings) -> None:
    """Run the bot until it is stopped. With no token, at a terminal, the set-up wizard comes first."""
    if not settings.discord_token and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        settings = first_start.set_up(settings)
    if not settings.discord_token:
        raise SetupError(
            "DISCORD_TOKEN is not set. Put it in .env or the environment, or run this command at a terminal "
            "to be walked through it. The play command needs no token."
        )
    token = first_start.usable_token(settings.discord_token.get_secret_value())
    with claim(settings.data_dir, settings.shards):
        run_loop(_serve(settings, token))


async def _serve(settings: Settings, token: str) -> None:
    bot = create_bot(settings)
    bot.game.house.storage.sweep_drafts()
    port = settings.health_port
    health = serve_health(bot, settings.health_host, port, settings.data_dir) if port else nullcontext()
    stopping = asyncio.create_task(_stop_signal())
    running = None
    try:
        # Leaving this block lets running turns finish, which they do with the connection still up.
        async with health, bot:
            running = asyncio.create_task(_connect(bot, settings, token))
            await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
            if not running.done() and not bot.is_ready():
                running.cancel()
                await asyncio.wait([running])
    finally:
        stopping.cancel()
        if running:
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running


async def _connect(bot: Longtale, settings: Settings, token: str) -> None:
    with first_start.plain_discord_errors():
        await bot.login(token)
        application = bot.application or await bot.application_info()
        print(
            f"Invite {application.name} to a server with this link:\n{invite_url(application.id)}", flush=True
        )
        if first_start.is_open_to_strangers(application, settings):
            print(first_start.PUBLIC_BOT, flush=True)
        _announce_connection(bot, application.name)
        # Before any table is listened to, as a local model may take minutes to download.
        await first_start.check_model(bot.game.model, settings)
        await _spare_the_logins(bot)
        # Or each full collection would stop the loop for a third of a second, to look through the libraries.
        gc.freeze()
        gc.set_threshold(20_000)  # a prompt makes thousands of objects that do not outlive it
        try:
            await bot.connect()
        except AttributeError as error:
            # When the very first connection fails, discord.py tries to resume the one it never had.
            if bot.ws is not None or error.__context__ is None:
                raise
            raise SetupError(first_start.NO_DISCORD) from None


def _announce_connection(bot: Longtale, name: str) -> None:
    """Say when the bot is first ready, and what to do next."""

    async def announce() -> None:
        bot.remove_listener(announce, "on_ready")
        servers = f" and in {plural(len(bot.guilds), 'server')}" if bot.guilds else ""
        invite = "" if bot.guilds else "open the link above to add it to a server, then "
        with suppress(OSError):
            print(
                f"{name} is connected{servers}. Next, {invite}type /campaign start in a channel.", flush=True
            )

    bot.add_listener(announce, "on_ready")


async def _spare_the_logins(bot: Longtale) -> None:
    """Discord resets the token of a bot that uses up its day's logins, as one in a crash loop would."""
    _, _, logins = await bot.http.get_bot_gateway()
    if logins["remaining"] < logins["total"] / 2:
        starts_left = (logins["remaining"] - _LOGINS_KEPT) / bot.own.count
        wait = logins["reset_after"] / 1000 / max(starts_left, 1)
        print(
            f"Discord allows only {logins['remaining']} more logins today, so this one waits {wait:.0f} seconds.",
            flush=True,
        )
        await asyncio.sleep(wait)


async def _stop_signal() -> None:
    loop = asyncio.get_running_loop()
    received = asyncio.Event()
    for number in STOP_SIGNALS:
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(received.set))
        else:
            loop.add_signal_handler(number, received.set)
    await received.wait()
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    # Nobody may be reading any more: Ctrl-C stops the rest of a pipeline too.
    with suppress(OSError):
        print("Stopping once the running turns are done. Press Ctrl-C again to stop at once.", flush=True)
