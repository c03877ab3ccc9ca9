"""Checks data files for damage, migrating none, whether or not a bot is using them. All of it blocks."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bot.domain.errors import StorageError
from bot.store.sqlite.data_folder import SERVER_FILE, branch_file
from bot.store.sqlite.errors import damaged, explained
from bot.store.sqlite.migrate import Schema, address_of, version_of


@dataclass(slots=True)
class Findings:
    """How many files were sound, and what was wrong with the others."""

    sound: int = 0
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def of(self, server_id: str) -> Iterator[None]:
        """Count one file, so that a bad one does not hide the rest."""
        try:
            yield
            self.sound += 1
        except StorageError as error:
            self.problems.append(f"Server {server_id}: {error}")


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a data file as it is, with SQLite's errors put into plain words."""
    with explained(path), closing(sqlite3.connect(address_of(path), uri=True, timeout=30)) as connection:
        yield connection


def check(path: Path, schema: Schema) -> None:
    """Raise StorageError unless a file is sound and of a format that this release reads. Reads every page."""
    with opened(path) as connection:
        version_of(connection, path, schema)
        whole = connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        if not whole or connection.execute("PRAGMA foreign_key_check").fetchone():
            raise damaged(path)


def story_mark(path: Path) -> str | None:
    """What tells one campaign's file from another's, whatever their numbers. None if it cannot be read."""
    try:
        # Immutable, as a backup is often read-only.
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as connection:
            found = connection.execute("SELECT value FROM meta WHERE name = 'secret'").fetchone()
    except sqlite3.Error:
        return None
    return str(found[0]) if found else None


def branch_ids(folder: Path) -> list[int]:
    """The ids of the branches that a server's `server.db` lists."""
    with opened(folder / SERVER_FILE) as connection:
        if not version_of(connection, folder / SERVER_FILE, "server"):
            return []
        return [row[0] for row in connection.execute("SELECT id FROM branches ORDER BY id")]


def check_server(folder: Path, findings: Findings) -> None:
    """Check a server's file and each branch that it lists, and add the results to the findings."""
    listed = []
    with findings.of(folder.name):
        check(folder / SERVER_FILE, "server")
        listed = branch_ids(folder)
    for branch_id in listed:
        path = branch_file(folder, branch_id)
        with findings.of(folder.name):
            if path.exists() or branch_id in branch_ids(folder):  # or it was deleted just now
                check(path, "campaign")
