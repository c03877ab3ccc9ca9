"""`longtale chapters`: write the chapters and summary of an imported story, once their cost is agreed."""

import argparse
import shlex
from typing import TYPE_CHECKING

from bot.cli.progress import wait_with_progress
from bot.cli.tables import find_table, local_game, local_person
from bot.cli.terminal import say
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.memory.summarizer import scribe_is_failing
from bot.engine.table.table import Table, Wake
from bot.engine.transfer.importing import chapter_backlog
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands


def add_command(commands: "Commands") -> None:
    """Add `longtale chapters` to the parser."""
    parser = commands.add_parser(
        "chapters",
        description="Show what an imported story's chapters and summary would cost, and write them with --yes.",
    )
    parser.add_argument("--campaign", metavar="NAME", required=True)
    parser.add_argument("--yes", action="store_true", help="agree to the cost")
    parser.set_defaults(run=write_chapters)


def is_billed(settings: Settings) -> bool:
    """Whether model calls cost money, going by the settings alone."""
    return settings.anthropic_api_key is not None


def how_to_confirm(campaign: str) -> str:
    """Tell the host how to agree to the chapters' cost."""
    return (
        f"To go ahead, run `longtale chapters --campaign {shlex.quote(campaign)} --yes`, or type `/chapters yes` "
        "during play. Play and search work either way, but until then no summary or chapter is written."
    )


async def write_chapters(arguments: argparse.Namespace, settings: Settings) -> None:
    """Show what the chapters would cost, and with `--yes` write them."""
    async with local_game(settings) as game:
        table = await find_table(game, arguments.campaign)
        if cost := await chapter_backlog.estimate(table, billed=is_billed(settings)):
            print(cost.sentence, flush=True)
            if not arguments.yes:
                print(how_to_confirm(table.campaign.name))
                return
            await chapter_backlog.confirm(table, local_person())
        table.wake(Wake.BACKGROUND)
        await wait_with_progress(table, "Writing", lambda: chapter_backlog.turns_unchaptered(table))
        if scribe_is_failing(table):
            raise LongtaleError(
                "The scribe failed or reached a spending cap; LONGTALE_LOG_LEVEL=warning shows why. "
                "What it wrote is kept, and this command carries on from there."
            )
    print("The chapters and the summary are up to date.")


async def during_play(table: Table, person: Person, answer: str) -> None:
    """Carry out `/chapters`: show the cost, or on "yes" start the writing."""
    if answer.lower() in ("yes", "y"):
        await chapter_backlog.confirm(table, person)
        say("The chapters and the summary are being written. Play on meanwhile.")
    else:
        cost = await chapter_backlog.require_estimate(table, person)
        say(f"{cost.sentence} Type `/chapters yes` to go ahead.")
