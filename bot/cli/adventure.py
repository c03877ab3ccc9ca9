"""`longtale adventure`: look at a campaign's written adventure, have it read, or remove a file of it."""

import argparse
import shlex
from typing import TYPE_CHECKING

from bot.cli.chapters import is_billed
from bot.cli.progress import progress_bar
from bot.cli.tables import find_table, local_game, local_person
from bot.domain.adventure import AdventureKind
from bot.domain.errors import LongtaleError
from bot.engine.plot import adventure_hosting, adventure_reading_offer
from bot.engine.plot.adventure_hosting import KIND_TITLES, AdventureOverview, counts_text, deeds
from bot.engine.plot.adventure_reading import ReadingProgress, follow
from bot.engine.table.table import Table
from bot.engine.text import one_line, tidy
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands


def add_command(commands: "Commands") -> None:
    """Add `longtale adventure` to the parser."""
    parser = commands.add_parser(
        "adventure",
        description="List the files of a campaign's written adventure. Only --spoil shows any of its text.",
    )
    parser.add_argument("--campaign", metavar="NAME", required=True)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--read", action="store_true", help="show what a model's reading of it would cost")
    what.add_argument("--stop", action="store_true", help="take back a yes to its reading")
    what.add_argument(
        "--spoil",
        metavar="ENTRY",
        nargs="?",
        const="",
        help="list its entries and the party's visits, or print the entries with this in their names",
    )
    what.add_argument("--remove", metavar="FILE", help="take a file out of it, named as it is listed")
    parser.add_argument("--yes", action="store_true", help="agree to the cost of --read, or confirm --remove")
    parser.set_defaults(run=look_after)


def how_to_have_it_read(campaign: str) -> str:
    """Tell the host how to agree to the reading's cost."""
    return f"To go ahead, run `longtale adventure --campaign {shlex.quote(campaign)} --read --yes`."


async def look_after(arguments: argparse.Namespace, settings: Settings) -> None:
    """Do what the options ask, or else list the adventure's files."""
    async with local_game(settings) as game:
        table = await find_table(game, arguments.campaign)
        seen = await adventure_hosting.overview(table, local_person())
        if not seen.files:
            raise LongtaleError(
                f"{table.campaign.name} has no written adventure. Bring one in with `longtale import FILE "
                f"--campaign {shlex.quote(table.campaign.name)} --adventure`."
            )
        if arguments.read:
            await _read(table, seen.progress, is_agreed=arguments.yes, billed=is_billed(settings))
        elif arguments.stop:
            await adventure_reading_offer.stop(table, local_person())
            print("Nothing more will be read. What has been read is kept.")
        elif arguments.remove is not None:
            await _remove(table, seen, arguments.remove, is_sure=arguments.yes)
        elif arguments.spoil is not None:
            await (_print_named(table, arguments.spoil) if arguments.spoil else _list_entries(table))
        else:
            _list_files(seen)


def _list_files(seen: AdventureOverview) -> None:
    print(*(f"{one_line(file)}: {counts_text(counts)}" for file, counts in seen.files.items()), sep="\n")
    hint = " --read shows what the rest would cost." if seen.progress.unasked else ""
    hint += " --read --yes carries on with what was agreed to." * bool(seen.progress.due)
    print(f"\nA model has read {seen.progress.read:,} of {seen.progress.total:,} passages.{hint}")


async def _read(table: Table, progress: ReadingProgress, *, is_agreed: bool, billed: bool) -> None:
    host = local_person()
    if offer := await adventure_reading_offer.estimate(table, host, billed=billed):
        print(offer.sentence, flush=True)
    if offer or progress.due:
        if not is_agreed:
            print(how_to_have_it_read(table.campaign.name))
            return
        await adventure_reading_offer.accept(table, host, offer.mark if offer else "")
        before = progress.read
        with progress_bar("Reading", progress.total - before, "passages") as bar:
            async for progress in follow(table):
                bar.update(progress.read - before - bar.n)
        if progress.due:
            raise LongtaleError(
                f"The reading stopped at {progress.read:,} of {progress.total:,} passages. {progress.trouble or ''} "
                "What was read is kept, and this command carries on from there."
            )
    print("The whole adventure has been read.")


async def _remove(table: Table, seen: AdventureOverview, file: str, *, is_sure: bool) -> None:
    if file in seen.files and not is_sure:
        print(
            f"That would remove {counts_text(seen.files[file])}, and any reading of them. Add --yes to go ahead."
        )
        return
    await adventure_hosting.remove_file(table, local_person(), file)
    print(f"{file} is no longer part of the adventure.")


async def _list_entries(table: Table) -> None:
    host = local_person()
    sections = {
        title: [
            f"{each.name} ({each.citation})"
            for each in await adventure_hosting.entries(table, host, kind, spoiled=True)
        ]
        for kind, title in KIND_TITLES.items()
    }
    sections["Visited"] = [
        ". ".join([f"{each.name}, turn {each.turn:,}", *deeds(each)])
        for each in await adventure_hosting.visits(table, host, spoiled=True)
    ]
    for title, lines in sections.items():
        if lines:
            print(f"{title}:", *(f"  - {one_line(line)}" for line in lines), "", sep="\n")


async def _print_named(table: Table, name: str) -> None:
    found = [
        each
        for kind in AdventureKind
        for each in await adventure_hosting.entries(table, local_person(), kind, spoiled=True)
        if any(name.casefold() in called.casefold() for called in (each.name, *each.aliases))
    ]
    if not found:
        raise LongtaleError(f"No entry has {one_line(name)} in its name. --spoil alone lists them.")
    for each in found:
        gist = f"\nIn short: {each.gist}" if each.gist else ""
        print(tidy(f"{each.name} ({each.kind}; {each.citation})\n{each.text}{gist}"), end="\n\n")
