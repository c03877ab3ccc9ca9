"""`longtale import`: bring an adventure, lore, a story, an archive or a character into a campaign at this terminal."""

import argparse
import asyncio
import json
import shlex
from dataclasses import asdict
from glob import escape
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.adventure import how_to_have_it_read
from bot.cli.chapters import how_to_confirm, is_billed
from bot.cli.facts import how_to_catch_up
from bot.cli.progress import index_with_progress, progress_bar
from bot.cli.tables import LOCAL, local_game, local_person
from bot.cli.terminal import remark
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.engine.memory.facts import catching_up
from bot.engine.plot import adventure_reading_offer
from bot.engine.rules.systems import chosen_system, shipped_system
from bot.engine.text import one_line
from bot.engine.transfer.importing import chapter_backlog, sheet_import
from bot.engine.transfer.importing.adventure_import import AdventureReport
from bot.engine.transfer.importing.brought_sheets import DND5E, LINK_ADVICE, BroughtSheet, has_beyond_link
from bot.engine.transfer.importing.bundle import Report
from bot.engine.transfer.importing.importer import Destination
from bot.engine.transfer.importing.sheet_report import report_fields, report_lines
from bot.formats import transfer
from bot.formats.decoding import SIZE_LIMIT, no_larger
from bot.formats.recognise import KNOWN
from bot.formats.sheets.reading import KNOWN_SHEETS, read_sheet
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands


def add_command(commands: "Commands") -> None:
    """Add `longtale import` to the parser."""
    parser = commands.add_parser(
        "import",
        description=f"{KNOWN} With --as, it reads a character sheet. {KNOWN_SHEETS} With --adventure, it "
        "reads a written adventure in Markdown, text, PDF or DOCX. No language model is called.",
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="for an export in parts, any one of them")
    parser.add_argument("more", metavar="FILE", type=Path, nargs="*", help="an adventure's further files")
    parser.add_argument("--campaign", metavar="NAME", required=True, help="started if new")
    parser.add_argument("--as", dest="player", metavar="PLAYER", help="for a character sheet, whose it is")
    # It was short for --as before there was --adventure.
    parser.add_argument("--a", dest="player", help=argparse.SUPPRESS)
    parser.add_argument("--adventure", action="store_true", help="for the GM to run, hidden from players")
    parser.add_argument("--pages", metavar="RANGE", help="of an adventure in a PDF, such as 12-40")
    parser.add_argument("--gm", metavar="AUTHOR", help="in a channel's log, who was the GM")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.set_defaults(run=import_file)


async def import_file(arguments: argparse.Namespace, settings: Settings) -> None:
    """Import the file, index it for search, and print the report."""
    given = vars(arguments)  # an older program's has none of an adventure's options
    if given.get("adventure"):
        await _import_adventure(arguments, settings)
        return
    if given.get("more") or given.get("pages"):
        raise LongtaleError("Several files, and --pages, are for an adventure. Add --adventure.")
    if arguments.player is not None:
        if arguments.player == "adventure":
            remark("--as names a player, so this is read as their sheet. For an adventure, use --adventure.")
        await _import_sheet(arguments, settings)
        return
    file, name = _read(arguments.file), arguments.campaign
    async with local_game(settings) as game:
        to = Destination(game, LOCAL, one_line(name).casefold(), local_person(), name)
        with progress_bar("Reading", 0) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            table, report = await transfer.import_file(to, file, gm=arguments.gm, progress=progress)
        await index_with_progress(table)
        cost = await chapter_backlog.estimate(table, billed=is_billed(settings))
        waiting = await catching_up.backlog(table, billed=is_billed(settings))
    if arguments.json:
        print(json.dumps(asdict(report) | {"estimate": cost and asdict(cost)}, ensure_ascii=False))
        return
    _print_report(report)
    if cost:
        print(f"\n{cost.sentence} {how_to_confirm(report.campaign)}")
    if waiting.held:
        remark(f"{waiting.sentence} {how_to_catch_up(report.campaign)}")


async def _import_adventure(arguments: argparse.Namespace, settings: Settings) -> None:
    if arguments.player is not None or arguments.gm is not None:
        raise LongtaleError(
            "--as is for a character sheet and --gm for a channel's log, not for an adventure."
        )
    files, name = [_read(each) for each in (arguments.file, *arguments.more)], arguments.campaign
    async with local_game(settings) as game:
        to = Destination(game, LOCAL, one_line(name).casefold(), local_person(), name)
        table, report = await transfer.import_adventure(to, files, pages=arguments.pages)
        offer = await adventure_reading_offer.estimate(table, to.person, billed=is_billed(settings))
    if arguments.json:
        cost = offer and {"passages": offer.passages, "usd": offer.usd}
        print(json.dumps(asdict(report) | {"estimate": cost}, ensure_ascii=False))
        return
    _print_report(report)
    if offer:
        print(f"\n{offer.sentence} {how_to_have_it_read(report.campaign)}")
    print(f"\nTo play: {shlex.join(['longtale', 'play', '--campaign', name])}")


def _print_report(report: Report | AdventureReport) -> None:
    print(f"{report.format}. {report.headline}")
    for title, lines in report.sections.items():
        print(f"\n{title}:", *(f"  - {line}" for line in lines), sep="\n")


async def _import_sheet(arguments: argparse.Namespace, settings: Settings) -> None:
    name, player = arguments.campaign, one_line(arguments.player)
    if not player:
        raise LongtaleError("Give --as the name of the player.")
    async with local_game(settings) as game:
        to = Destination(game, LOCAL, one_line(name).casefold(), local_person(player), name)
        found = await to.table()
        system = chosen_system(found.options) if found else shipped_system(DND5E)
        brought = await asyncio.to_thread(read_sheet_at, arguments.file, system)
        table, done = await sheet_import.bring_to(to, brought)
    if arguments.json:
        print(json.dumps(report_fields(done, table.campaign.name), ensure_ascii=False))
        return
    print(*report_lines(done, table.campaign.name), sep="\n")
    print(f"\nTo play: {shlex.join(['longtale', 'play', '--campaign', name, '--as', player])}")


def read_sheet_at(path: Path, system: GameSystem) -> BroughtSheet:
    """Read the character sheet in a file. Text that is no 5e sheet is read as one of that system's."""
    return read_sheet(_read(path).data, system)


def _read(path: Path) -> transfer.Parcel:
    if has_beyond_link(path.as_posix()):
        raise LongtaleError(LINK_ADVICE)
    path = path.expanduser()
    part = transfer.PART.fullmatch(path.name)
    paths = sorted({path, *path.parent.glob(f"{escape(part[1])}.[0-9][0-9][0-9]")}) if part else [path]
    parts = []
    try:
        no_larger(sum(each.stat().st_size for each in paths), SIZE_LIMIT, "A file")
        for each in paths:
            with each.open("rb") as file:  # a pipe has no size to check
                parts.append(transfer.Parcel(each.name, file.read(SIZE_LIMIT + 1)))
    except OSError as error:
        raise LongtaleError(f"{path} cannot be read: {error.strerror}.") from None
    return transfer.joined(parts)
