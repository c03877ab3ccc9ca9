"""`longtale play`: the same game at a terminal, with no Discord."""

import argparse
import asyncio
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING

from bot.cli.evening_commands import took_as_talk
from bot.cli.play_commands import obey
from bot.cli.tables import DEFAULT_CAMPAIGN, LOCAL, find_table, local_game, local_person
from bot.cli.terminal import TerminalStage, remark, say
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.game import Game
from bot.engine.party import hosting, moves
from bot.engine.party.move_filter import in_character
from bot.engine.party.table_rules import rulebook
from bot.engine.prompts import scenarios
from bot.engine.rules.systems import SHIPPED, system_key
from bot.engine.state.systems import choosing
from bot.engine.table import delivery_state
from bot.engine.table.table import Table, Wake
from bot.engine.text import one_line
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands


def add_command(commands: "Commands") -> None:
    """Add `longtale play` to the parser."""
    parser = commands.add_parser("play", description="Play at this terminal. Piped, each line is a turn.")
    parser.add_argument(
        "--campaign", metavar="NAME", default=DEFAULT_CAMPAIGN, help="started if new (default: %(default)s)"
    )
    parser.add_argument("--as", dest="name", metavar="NAME", default="Player", help="who is playing")
    parser.add_argument(
        "--system", metavar="KEY", help=f"the game system of a new campaign: {', '.join(SHIPPED)}"
    )
    parser.set_defaults(run=play)


async def play(arguments: argparse.Namespace, settings: Settings) -> int:
    """Play each line of input until it ends. The status is 1 if a line was refused or a move is left unanswered."""
    person = local_person(arguments.name)
    refused = False
    async with local_game(settings) as game:
        key = await _system_named(game, arguments.campaign, arguments.system)
        table = await find_table(game, arguments.campaign, host=person)
        if isinstance(table.stage, TerminalStage):
            table.stage.player_id = person.id
        if key:
            await _start_with(table, person, key)
        await table.stage.sync()
        table.wake(Wake.BACKGROUND)
        if sys.stdin.isatty():
            await _greet(table, person)
        while (line := await _read_line()) is not None and line.lower() not in ("/quit", "/exit"):
            try:
                await _take(table, person, line)
            except LongtaleError as error:
                remark(str(error))
                refused = True
            # Someone typing leaves the scribe time to keep up; a pipe would outrun it.
            await (table.narrator.idle() if sys.stdin.isatty() else table.idle())
        await table.idle()
        return int(not sys.stdin.isatty() and (refused or await moves.any_unanswered(table)))


async def _system_named(game: Game, campaign: str, typed: str | None) -> str | None:
    """It is read before the campaign is started, so that a mistyped key leaves none behind."""
    if typed is None:
        return None
    table = (await game.server(LOCAL)).table_at(one_line(campaign).casefold())
    return system_key(typed, table.options.own_system if table else None)


async def _start_with(table: Table, person: Person, key: str) -> None:
    """A flag that is left in a script must not change a story under way."""
    if await choosing.would_change_story(table, key):
        system = (await rulebook(table)).system
        raise LongtaleError(
            f"{table.campaign.name} is under way, and plays {system.title if system else 'by its own rules'}. "
            f"To change that, play it without --system and type /system {key}. "
            "For a new story, give --campaign another name."
        )
    if await moves.has_begun(table):
        return
    change = await choosing.choose(table, person, key)
    if change.done:
        remark(change.worded())


async def _take(table: Table, person: Person, line: str) -> None:
    if line.startswith("/") and not line.startswith("//"):
        await obey(table, person, line)
    elif await took_as_talk(table, person, line):
        return
    elif move := in_character(line):
        await moves.submit(table, person, move, urgent=True)
    elif line:
        remark("(That is out of character, so the GM does not hear it.)")


async def _greet(table: Table, person: Person) -> None:
    say(f"{table.campaign.name}. Type what your character does; /help lists the commands.")
    if latest := await delivery_state.latest_turn(table):
        say(latest.narration)
        return
    keys = {str(number): key for number, key in enumerate(scenarios(), start=1)}
    for number, key in keys.items():
        print(f"  {number}. {scenarios()[key].title}: {scenarios()[key].pitch}")
    say("\nPick a number, describe a premise of your own, or press Enter to start with your first move.")
    answer = await _read_line() or ""
    if answer.startswith("/"):
        await obey(table, person, "/help")
    elif answer:
        await hosting.choose_scenario(table, person, keys.get(answer.rstrip(".")), answer)
        await moves.go_on(table, person)
        await table.narrator.idle()


async def _read_line() -> str | None:
    """None at the end of input. A pool's thread would hold up the exit while it waits for a line."""
    line: Future[str | None] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        text = None
        with suppress(EOFError, OSError):
            text = input("> " if sys.stdin.isatty() else "").strip()
        line.set_result(text)

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
