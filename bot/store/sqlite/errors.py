"""SQLite's errors in the words of a player or an operator."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.domain.errors import DamagedFile, StorageError

_DAMAGED = "The data file {name} is damaged. The operator can restore it from a backup."
_MISSING = "The data file {name} is missing. The operator can restore it from a backup."
_CAUSES = {
    sqlite3.SQLITE_FULL: "The bot's disk is full, so that was not saved. The operator needs to free some space.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CANTOPEN: "The data file {name} cannot be opened. The operator should check the data folder.",
    sqlite3.SQLITE_READONLY: "The data file {name} is read-only. The operator should check the data folder.",
    sqlite3.SQLITE_IOERR: "The disk failed while using {name}, so that was not saved. The operator should check "
    "that it has space.",
    sqlite3.SQLITE_BUSY: "Another program is holding the data file {name}. Try again in a moment.",
}


def damaged(path: Path) -> StorageError:
    """The error for a data file that does not hold what it should."""
    return DamagedFile(_DAMAGED, name=path.name)


def missing(path: Path) -> StorageError:
    """The error for a data file that should be there and is not."""
    return StorageError(_MISSING, name=path.name)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into a `StorageError` that names the file.

    An error that is not the file's or the disk's fault is a bug, and passes as it is.
    """
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        is_gone = code == sqlite3.SQLITE_CANTOPEN and not os.path.lexists(path)
        cause = _MISSING if is_gone else _CAUSES.get(code)
        if cause is None:
            raise
        kind = DamagedFile if cause is _DAMAGED else StorageError
        raise kind(cause, name=path.name) from error
