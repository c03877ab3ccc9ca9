"""`longtale facts`, and `/facts` during play: subjects' pages, corrections, and catching up on earlier turns."""

import argparse
import shlex
from typing import TYPE_CHECKING

from bot.cli.chapters import is_billed
from bot.cli.progress import wait_with_progress
from bot.cli.tables import find_table, local_game, local_person
from bot.cli.terminal import say
from bot.domain.errors import LongtaleError
from bot.domain.facts import Fact
from bot.domain.people import Person
from bot.engine.memory.facts import catching_up, corrections, pages
from bot.engine.memory.facts.markup import once_true
from bot.engine.memory.facts.noting import noting_is_failing
from bot.engine.memory.facts.pages import SubjectEntry
from bot.engine.table.table import Table, Wake
from bot.engine.wording.facts import fact_notes
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands


def add_command(commands: "Commands") -> None:
    """Add `longtale facts` to the parser."""
    parser = commands.add_parser(
        "facts",
        description="Show what noting the facts of earlier turns would cost, and note them with --yes.",
    )
    parser.add_argument("--campaign", metavar="NAME", required=True)
    parser.add_argument("--yes", action="store_true", help="agree to the cost")
    parser.set_defaults(run=note_facts)


def how_to_catch_up(campaign: str) -> str:
    """Tell the host how to agree to the facts' cost."""
    return f"To go ahead, run `longtale facts --campaign {shlex.quote(campaign)} --yes`."


async def note_facts(arguments: argparse.Namespace, settings: Settings) -> None:
    """Show what catching up would cost, and with `--yes` do it."""
    async with local_game(settings) as game:
        table = await find_table(game, arguments.campaign)
        catching_up.require_on(table)
        if (waiting := await catching_up.backlog(table, billed=is_billed(settings))).held:
            print(waiting.sentence, flush=True)
            if not arguments.yes:
                print(how_to_catch_up(table.campaign.name))
                return
            await catching_up.agree(table, local_person())
        table.wake(Wake.BACKGROUND)
        await wait_with_progress(table, "Reading", lambda: _turns_left(table))
        if noting_is_failing(table) or await _turns_left(table):
            raise LongtaleError(
                "The scribe failed, reached a spending cap, or is too small a model to note facts; "
                "LONGTALE_LOG_LEVEL=warning shows a failure. What it noted is kept, and this command carries on."
            )
    print("The facts are up to date.")


async def _turns_left(table: Table) -> int:
    return (await catching_up.backlog(table, billed=False)).agreed


async def facts_command(table: Table, person: Person, rest: str) -> None:
    """Carry out `/facts`: list the subjects, show one, correct a fact, or catch up."""
    verb, _, words = rest.partition(" ")
    number, _, text = words.strip().partition(" ")
    if rest.lower() in ("yes", "y"):
        await catching_up.agree(table, person)
        say("The facts are being noted. Play on meanwhile.")
    elif verb.lower() in ("fix", "strike"):
        number = number.removeprefix("#")
        if not (number.isdecimal() and len(number) < 10) or bool(text.strip()) != (verb.lower() == "fix"):
            raise LongtaleError(
                "Give the fact's number, as in /facts fix 12 Oskar has two daughters, or /facts strike 12."
            )
        say(await page_text(table, person, (await corrections.correct(table, person, int(number), text)).id))
    elif rest:
        found = await pages.list_subjects(table, person, rest)
        say(
            await page_text(table, person, found[0].fact_id) if found else f"Nothing is noted about “{rest}”."
        )
    else:
        waiting = await catching_up.backlog(table)
        lines = [*map(_listed, await pages.list_subjects(table, person))] or ["No facts have been noted yet."]
        say("\n".join([*lines, *[f"{waiting.sentence} Type `/facts yes` to go ahead."] * bool(waiting.held)]))


async def page_text(table: Table, person: Person, fact_id: int) -> str:
    """Write the page of the subject that a fact is about."""
    page = await pages.subject_page(table, person, fact_id)

    def line(fact: Fact) -> str:
        notes = [*fact_notes(fact, page.correctors), f"turn {', '.join(map(str, fact.turns))}"]
        return f"{fact.text} ({'; '.join(notes)})"

    lines = [", also called ".join(filter(None, [f"{page.name} ({page.kind})", ", ".join(page.other_names)]))]
    for each in (*page.own, *page.involving):
        lines += [
            f"  #{each.now.id} {line(each.now)}",
            *(f"      Before: {line(old)}" for old in once_true(each)),
        ]
    return "\n".join(lines)


def _listed(subject: SubjectEntry) -> str:
    return f"  {subject.name} ({', '.join([subject.kind, *subject.other_names])}): {subject.facts:,}"
