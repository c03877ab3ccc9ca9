"""`longtale export`: write a campaign's archive, scenario, book or game system, or a character, to a file."""

import argparse
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.tables import LOCAL, local_game, local_person
from bot.cli.terminal import remark
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.engine.game import Game
from bot.engine.table.table import Table
from bot.engine.text import one_line
from bot.formats.transfer import Form, Parcel, export_character, export_file
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.cli import Commands

_BY_SUFFIX = {
    ".json": Form.SCENARIO,
    ".html": Form.HTML,
    ".htm": Form.HTML,
    ".md": Form.MARKDOWN,
    ".toml": Form.SYSTEM,
}


def add_command(commands: "Commands") -> None:
    """Add `longtale export` to the parser."""
    parser = commands.add_parser(
        "export",
        description="The archive is complete: it holds the GM's secrets and every player's whispers.",
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="a file or folder (default: a new file here)"
    )
    parser.add_argument("--campaign", metavar="NAME", required=True)
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--character", metavar="WHO", help="only this character, by their name or their player's"
    )
    what.add_argument(
        "--format", choices=[each.value for each in Form], help="default: as FILE ends, or else archive"
    )
    parser.add_argument(
        "--spoilers", action="store_true", help="put what is hidden from players in a scenario"
    )
    parser.add_argument("--server", metavar="ID", default=LOCAL, help="for a campaign played in Discord")
    parser.set_defaults(run=export)


async def export(arguments: argparse.Namespace, settings: Settings) -> None:
    """Write the campaign to a file in the chosen format, and print its path."""
    target = (arguments.file or Path()).expanduser()
    form = Form(arguments.format or _BY_SUFFIX.get(target.suffix.lower(), Form.ARCHIVE))
    async with local_game(settings) as game:
        table = await _find(game, arguments.server, arguments.campaign)
        if arguments.character:
            print(
                write_file(
                    await export_character(table, local_person(), arguments.character, complete=True), target
                )
            )
            return
        file, left_out = await export_file(
            table, local_person(), form, spoilers=arguments.spoilers, complete=True
        )
    print(write_file(file, target))
    if form is Form.ARCHIVE and arguments.server != LOCAL:
        remark(
            "It holds every player's whispers, so do not give it to one of them, the host included. "
            "A host gets their own with `/campaign export`, after `/campaign resume` if the channel is gone."
        )
    if left_out:
        remark(left_out)


async def _find(game: Game, server_id: str, name: str) -> Table:
    """Of several with the name, the one being played, or else the newest."""
    servers = game.house.storage.server_ids()
    if server_id != LOCAL and server_id not in servers:
        known = Listed(servers or ["none"], "unit-short")
        raise LongtaleError(f"There is no server {server_id}. There are: {known}.")
    tables = (await game.server(server_id)).tables.values()
    named = [each for each in tables if each.campaign.name.casefold() == one_line(name).casefold()]
    if not named:
        known = Listed(sorted({each.campaign.name for each in tables}) or ["none"], "unit-short")
        raise LongtaleError(f"There is no campaign called {one_line(name)}. There are: {known}.")
    return max(named, key=lambda each: (each.branch.holds_channel, each.campaign.id, -each.branch.id))


def write_file(file: Parcel, target: Path) -> Path:
    """Save a file. One that was named is replaced, but only by a whole one. A name chosen here replaces nothing."""
    try:
        if target.is_dir():
            stem, _, suffix = file.name.partition(".")
            paths = (
                target / (file.name if number == 1 else f"{stem}-{number}.{suffix}") for number in count(1)
            )
            target = next(path for path in paths if not path.exists())
        if target.exists() and not target.is_file():
            raise LongtaleError(f"{target} is not an ordinary file.")
        partial = target.with_name(f"{target.name}.partial")
        try:
            partial.write_bytes(file.data)
            return partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise LongtaleError(f"{target} cannot be written: {error.strerror}.") from None
