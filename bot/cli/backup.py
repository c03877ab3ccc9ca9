"""`longtale backup` and `longtale restore`. A backup is laid out as a data folder is."""

import argparse
import re
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from bot.domain.errors import LongtaleError, StorageError
from bot.domain.phrases import Listed
from bot.engine.text import plural
from bot.settings import Settings
from bot.store.maintenance import backups, pruning
from bot.store.maintenance.integrity import Findings, branch_ids, check, story_mark
from bot.store.server import used_ids
from bot.store.sqlite.data_folder import SERVER_FILE, Storage, branch_file, branch_ids_on_disk
from bot.store.sqlite.locks import restoring, using

if TYPE_CHECKING:
    from bot.cli import Commands

_BACKUP = re.compile(r"longtale-\d{8}-\d{6}\.\d{3}")


def add_command(commands: "Commands") -> None:
    """Add `longtale backup` and `longtale restore` to the parser."""
    parser = commands.add_parser(
        "backup",
        description="Make a new, dated backup in FOLDER and print its path. It holds every secret and whisper.",
    )
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, nargs="?", default=Path(), help="(default: here)"
    )
    parser.add_argument(
        "--keep", metavar="N", type=int, help="then delete all but the newest N backups of each file"
    )
    parser.set_defaults(run=back_up)
    parser = commands.add_parser(
        "restore",
        description="Stop the bot first. What is replaced is kept in the data folder, under replaced/.",
    )
    parser.add_argument("backup", metavar="BACKUP", type=Path, help="a folder that `longtale backup` made")
    parser.add_argument("--server", metavar="ID", help="only this server")
    parser.add_argument("--file", metavar="N.db", help="only this file of that server, or its server.db")
    parser.set_defaults(run=restore)


def back_up(arguments: argparse.Namespace, settings: Settings) -> int:
    """Copy every server into a new, dated backup. The status is 1 if a file had to be left out."""
    storage, into = Storage(settings.data_dir, settings.shards), arguments.folder.expanduser()
    if arguments.keep is not None and arguments.keep < 1:
        raise LongtaleError("--keep must be 1 or more.")
    if not (servers := storage.server_ids()):
        raise LongtaleError(f"There is nothing to back up in {settings.data_dir}. Check LONGTALE_DATA_DIR.")
    findings, made = Findings(), into / f"longtale-{_now()}"
    try:
        into.mkdir(parents=True, exist_ok=True)
        # Named only once it is whole, and readable by its owner alone.
        with (
            using(settings.data_dir),
            tempfile.TemporaryDirectory(prefix=f"{made.name}.partial-", dir=into) as partial,
        ):
            for each in servers:
                backups.back_up(storage.root / each, Storage(Path(partial)).root / each, findings)
            Path(partial).replace(made)
        print(made)
        if arguments.keep and not findings.problems:  # an older one may have what this one lacks
            _prune(made, arguments.keep, storage)
    except OSError as error:
        raise LongtaleError(f"{into} cannot be written: {error.strerror}.") from None
    told = f"Copied and checked {plural(findings.sound, 'file')} of {plural(len(servers), 'server')}."
    left_out = [f"Left out. {problem}" for problem in findings.problems]
    print(told + _of_other_shards(settings.data_dir, servers), *left_out, sep="\n", file=sys.stderr)
    return int(bool(left_out))


def _prune(made: Path, keep: int, live: Storage) -> None:
    """The new backup counts as the newest whatever its name, as the clock may have been set back."""
    others = [each for each in made.parent.iterdir() if _BACKUP.fullmatch(each.name) and each != made]
    for old, needed in pruning.still_needed([made, *sorted(others, reverse=True)], keep, live).items():
        if not needed:
            shutil.rmtree(old)
            continue
        pruning.cut_down(old, needed)
        if lost := [each for each in needed if live.shards.owns(each.server_id)]:
            more = f", and {plural(len(lost) - 1, 'more file')}," if lost[1:] else ""
            print(
                f"Kept part of {old}: newer backups lack {lost[0]}{more} which nobody is known to have deleted.",
                file=sys.stderr,
            )


def restore(arguments: argparse.Namespace, settings: Settings) -> None:
    """Put a backup's servers, or one of its files, back, and set aside what stood there."""
    backup = arguments.backup.expanduser()
    saved, live = Storage(backup, settings.shards), Storage(settings.data_dir)
    servers = _chosen(backup, saved, arguments.server)
    if arguments.file and not arguments.server:
        raise LongtaleError("--file needs --server as well, as each server numbers its own files.")
    if backup.resolve() == settings.data_dir.resolve():
        raise LongtaleError(f"{backup} is the data folder itself, not a backup.")
    aside = live.replaced / _now()
    with restoring(settings.data_dir, settings.shards):
        try:
            if arguments.file:
                _restore_file(saved.root / arguments.server, live, arguments.file, aside)
            else:
                _restore_servers([saved.root / each for each in servers], live, aside)
                if not arguments.server and (skipped := _of_other_shards(backup, servers)):
                    print(skipped.strip())
        except OSError as error:
            raise LongtaleError(
                f"The restore stopped: {error.strerror or 'a file was not copied'}."
            ) from None
    if any(path.is_file() for path in aside.rglob("*")):
        print(f"What stood there before is in {aside}. Delete it once all is well.")
    else:
        shutil.rmtree(aside, ignore_errors=True)


def _restore_servers(folders: list[Path], live: Storage, aside: Path) -> None:
    whole = [folder for folder in folders if (folder / SERVER_FILE).exists()]
    lacking = [
        f"Server {folder.name}: that backup lacks its {SERVER_FILE}. Restore the server from another, "
        "and then its campaigns from this one, with --file."
        for folder in folders
        if folder not in whole
    ]
    if not whole:
        raise LongtaleError("\n".join(lacking))
    _require_sound(whole)
    for folder in whole:
        used_ids.note_restoring(live, folder.name, branch_ids_on_disk(folder))
        backups.restore_server(folder, live.root / folder.name, aside)
        _carry_money_over(live, folder.name, aside)
    print(f"Restored {plural(len(whole), 'server')}.", *lacking, sep="\n")


def _carry_money_over(live: Storage, server_id: str, aside: Path) -> None:
    try:
        if (replaced := aside / server_id / SERVER_FILE).exists():
            backups.carry_money_over(replaced, live.root / server_id / SERVER_FILE)
    except StorageError:
        print(f"Server {server_id}: its ledger and credits could not be read, so they are as in the backup.")


def _chosen(backup: Path, saved: Storage, server_id: str | None) -> list[str]:
    if not Storage(backup).server_ids():
        inside = sorted(each.name for each in backup.glob("longtale-*") if _BACKUP.fullmatch(each.name))
        hint = f" The newest one in it is {backup / inside[-1]}." if inside else ""
        raise LongtaleError(f"{backup} is not a backup: it has no servers/<id>/{SERVER_FILE}.{hint}")
    servers = saved.server_ids()
    if server_id and server_id not in servers:
        raise LongtaleError(
            f"That backup has no server {server_id} for this process. It has: {Listed(servers, 'unit-short')}."
        )
    return [server_id] if server_id else servers


def _require_sound(folders: list[Path]) -> None:
    """A file that the backup had to leave out does not stand in the way of the others."""
    findings = Findings()
    for folder in folders:
        for path in (folder / SERVER_FILE, *folder.glob("campaigns/*.db")):
            with findings.of(folder.name):
                check(path, "server" if path.parent == folder else "campaign")
    if findings.problems:
        raise LongtaleError(
            "\n".join(["That backup is not sound, so nothing was changed.", *findings.problems])
        )
    for folder in folders:
        for each in branch_ids(folder):
            if not branch_file(folder, each).exists():
                print(
                    f"Server {folder.name}: that backup lacks {each}.db. Restore it from another, with --file."
                )


def _restore_file(saved: Path, live: Storage, name: str, aside: Path) -> None:
    server_id, folder = saved.name, live.root / saved.name
    number = Path(name).name.removesuffix(".db")
    if f"{number}.db" == SERVER_FILE:
        check(saved / SERVER_FILE, "server")
        used_ids.note_restoring(live, server_id, ())
        backups.restore_file(saved / SERVER_FILE, folder / SERVER_FILE, aside / server_id)
        _carry_money_over(live, server_id, aside)
        print(f"Restored {SERVER_FILE} of server {server_id}.")
        for each in sorted(set(branch_ids_on_disk(folder)) - set(branch_ids(folder))):
            print(f"{each}.db was begun after that backup, so it is kept but cannot be played.")
        return
    if not (number.isdecimal() and branch_file(saved, int(number)).exists()):
        there = Listed(sorted(path.name for path in saved.glob("campaigns/*.db")) or ["none"], "unit-short")
        raise LongtaleError(f"That backup has no campaign file {name} for the server. It has: {there}.")
    branch_id = int(number)
    if branch_id not in branch_ids(folder):
        raise LongtaleError("That campaign has been deleted since. Restore the whole server, without --file.")
    check(branch_file(saved, branch_id), "campaign")
    target = branch_file(folder, branch_id)
    if story_mark(target) not in (None, story_mark(branch_file(saved, branch_id))):
        raise LongtaleError(f"That backup's {branch_id}.db is another campaign's, so nothing was changed.")
    backups.restore_file(branch_file(saved, branch_id), target, aside / target.parent.relative_to(live.root))
    print(f"Restored {branch_id}.db of server {server_id}.")


def _of_other_shards(folder: Path, own: list[str]) -> str:
    others = len(set(Storage(folder).server_ids()) - set(own))
    return f" Skipped {plural(others, 'server')} of other shards." if others else ""


def _now() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S.%f}"[:-3]
