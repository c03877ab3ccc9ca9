"""Copies of servers' folders, taken while they are in play, and putting one back. All of it blocks."""

import errno
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bot.domain.errors import StorageError
from bot.store.maintenance.integrity import Findings, branch_ids, check, opened
from bot.store.sqlite.data_folder import SERVER_FILE, branch_file, branch_ids_on_disk
from bot.store.sqlite.errors import damaged
from bot.store.sqlite.migrate import Schema, address_of, version_of

# A row is known by all but its id, as ids are given out again after a restore.
_LEDGER = """at, campaign_id, take_key, purpose, model, usd, saved,
             input, output, cache_read, cache_write_5m, cache_write_1h"""
_CREDITS = "at, host_id, amount, take_key, awaits_branch"
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_FSYNC)


def back_up(folder: Path, target: Path, findings: Findings) -> None:
    """Copy a server's files into a backup.

    Each file is copied as of one moment. One that is damaged is left out, and named in the findings.

    The server's own file goes last, so that it has the cost of every turn in the copy. If it then lists a
    branch that was started meanwhile, that is copied and the server's file taken again.
    """
    failures: dict[int, StorageError | None] = {}  # by each branch that was tried
    listed: list[int] = []
    with findings.of(folder.name):
        try:
            while True:
                _copy(folder / SERVER_FILE, target / SERVER_FILE, "server")
                listed = branch_ids(target)
                if failures.keys() >= set(listed):
                    break
                failures |= {
                    each: _copy_branch(folder, target, each) for each in listed if each not in failures
                }
        except StorageError:
            # With no list to go by, the stories are worth having all the same.
            listed = branch_ids_on_disk(folder)
            failures = {each: _copy_branch(folder, target, each) for each in listed}
            raise
    # A file that is not listed may be one that an older `server.db` does not know of.
    unlisted = set(branch_ids_on_disk(folder)) - set(listed)
    failures |= {each: _copy_branch(folder, target, each) for each in unlisted - failures.keys()}
    for branch_id, failure in failures.items():
        if branch_id not in listed and not branch_file(folder, branch_id).exists():  # deleted meanwhile
            branch_file(target, branch_id).unlink(missing_ok=True)
            continue
        with findings.of(folder.name):
            if failure:
                raise failure


def carry_money_over(replaced: Path, restored: Path) -> None:
    """Add to a restored `server.db` the spending, grants and charges of the one it replaced: they still happened."""
    check(replaced, "server")
    if not replaced.stat().st_size:
        raise damaged(replaced)
    with opened(restored) as connection, connection:
        connection.execute("ATTACH ? AS replaced", (address_of(replaced),))
        connection.execute(
            f"""INSERT INTO main.ledger ({_LEDGER})
                SELECT {_LEDGER} FROM replaced.ledger EXCEPT SELECT {_LEDGER} FROM main.ledger"""
        )
        connection.execute(
            f"""INSERT OR REPLACE INTO main.credits ({_CREDITS})
                SELECT {_CREDITS} FROM replaced.credits WHERE awaits_branch IS NULL
                EXCEPT SELECT {_CREDITS} FROM main.credits"""
        )


def restore_server(saved: Path, folder: Path, aside: Path) -> None:
    """Put a server's whole folder back from a backup.

    What stood there goes into `aside`, with its journals, which would corrupt the restored files.
    """
    staged = aside / "partial"
    try:
        shutil.copytree(saved, staged, copy_function=shutil.copyfile)
        for each in (staged, *staged.glob("*/")):
            each.chmod(0o700)  # backups are often kept read-only
        _set_aside([folder], aside)
        folder.parent.mkdir(exist_ok=True)
        staged.replace(folder)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def restore_file(saved: Path, path: Path, aside: Path) -> None:
    """Put one file back from a backup. What stood there goes into `aside`, with its journals."""
    staged = aside / "partial"
    try:
        aside.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(saved, staged)
        # The hidden one is where Litestream notes how far it has replicated the file.
        _set_aside([*path.parent.glob(f"{path.name}*"), *path.parent.glob(f".{path.name}-*")], aside)
        path.parent.mkdir(parents=True, exist_ok=True)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


def _set_aside(paths: Sequence[Path], aside: Path) -> None:
    for path in paths:
        if path.exists():
            path.replace(aside / path.name)


def _copy_branch(folder: Path, target: Path, branch_id: int) -> StorageError | None:
    try:
        _copy(branch_file(folder, branch_id), branch_file(target, branch_id), "campaign")
    except StorageError as error:
        return error
    return None


def _copy(source: Path, target: Path, schema: Schema) -> None:
    """Raises StorageError for a fault of the source, and OSError for one of the target."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(b"")
    try:
        with opened(source) as live, closing(sqlite3.connect(target)) as copy:
            version_of(live, source, schema)
            try:
                live.backup(copy)  # in one step, which is one snapshot, and holds up no writer
                copy.execute("PRAGMA journal_mode = DELETE")  # so that the copy is one file
            except sqlite3.Error as error:
                if error.sqlite_errorcode in _NO_ROOM:
                    raise OSError(errno.ENOSPC, "there is no room") from error
                raise
        check(target, schema)
    except BaseException:
        target.unlink()
        raise
