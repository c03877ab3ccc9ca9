"""`longtale import`: bring lore, a story or an archive from a file into a campaign at this terminal."""

import argparse
import json
from dataclasses import asdict
from glob import escape
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.chapters import how_to_confirm, is_billed
from bot.cli.progress import index_with_progress, progress_bar
from bot.cli.tables import LOCAL, local_game, local_person
from bot.domain.errors import LongtaleError
from bot.engine.text import one_line
from bot.engine.transfer.importing import chapter_backlog
from bot.engine.transfer.importing.importer import Destination
from bot.formats import transfer
from bot.formats.decoding import SIZE_LIMIT, no_larger
from bot.formats.recognise import KNOWN
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands


def add_command(commands: "Commands") -> None:
    """Add `longtale import` to the parser."""
    parser = commands.add_parser(
        "import",
        description=f"{KNOWN} No language model is called.",
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="for an export in parts, any one of them")
    parser.add_argument("--campaign", metavar="NAME", required=True, help="started if new")
    parser.add_argument("--gm", metavar="AUTHOR", help="in a channel's log, who was the GM")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.set_defaults(run=import_file)


async def import_file(arguments: argparse.Namespace, settings: Settings) -> None:
    """Import the file, index it for search, and print the report."""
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
    if arguments.json:
        print(json.dumps(asdict(report) | {"estimate": cost and asdict(cost)}, ensure_ascii=False))
        return
    print(f"{report.format}. {report.headline}")
    for title, lines in report.sections.items():
        print(f"\n{title}:", *(f"  - {line}" for line in lines), sep="\n")
    if cost:
        print(f"\n{cost.sentence} {how_to_confirm(report.campaign)}")


def _read(path: Path) -> transfer.Parcel:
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
