"""Turns a campaign's file into an archive's rows, and back. The schema says what there is, so a new table is carried.

These work on a private copy, and block: call them off the event loop.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from bot.domain.errors import LongtaleError, StorageError
from bot.domain.phrases import Phrase, as_phrase
from bot.store.sqlite.migrate import scripts

# Made again from the rest after an import, as are full-text tables.
DERIVED = ("search_",)
_COUNTERS = "sqlite_sequence"
_TYPES = {"INTEGER": "integer", "REAL": "real", "TEXT": "text", "BLOB": "blob"}
_LARGEST_COUNTER = 2**48
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)

Fields = Mapping[str, Any]


class Damaged(LongtaleError):
    """An archive cannot be imported, for the cause given."""

    def __init__(self, cause: str | Phrase) -> None:
        super().__init__("That archive is damaged: {cause}.", cause=as_phrase(cause))


def schema_version() -> int:
    """The version of the campaign schema that this release writes."""
    return len(scripts("campaign"))


def tables(path: Path) -> Iterator[tuple[str, Iterator[Fields]]]:
    """Read each table that an archive carries, as its name and its rows."""
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        for table, columns in _carried(connection).items():
            names = ", ".join(f'"{name}"' for name in columns)
            yield table, map(dict, connection.execute(f'SELECT {names} FROM "{table}"'))


def build(path: Path, version: int, contents: Mapping[str, Iterable[Fields]]) -> None:
    """Make a campaign's file from rows, as that version of the schema had it.

    Opening it migrates it like any other old file.

    Nothing of an archive is run: its names must be the schema's own, and its values are bound.
    """
    try:
        _build(path, version, contents)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NO_ROOM:
            raise StorageError(
                "There is no room to unpack that archive. The operator should check the disk."
            ) from error
        raise Damaged("it has a value that cannot be stored") from error


def _build(path: Path, version: int, contents: Mapping[str, Iterable[Fields]]) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(
            "PRAGMA synchronous = OFF; BEGIN;\n" + "\n".join(scripts("campaign")[:version])
        )
        connection.execute(f"PRAGMA user_version = {version:d}")
        carried = _carried(connection)
        if odd := carried.keys() ^ contents.keys():
            if (name := min(odd)) in carried:
                raise Damaged(Phrase("it lacks the table {table}", table=name))
            raise Damaged(Phrase("it has an unknown table {table}", table=name[:80]))
        for table, columns in carried.items():
            connection.execute(f'DELETE FROM "{table}"')
            _fill(connection, table, columns, contents[table])
        for table, columns in carried.items():
            _check(connection, table, columns)
        if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
            raise Damaged(
                Phrase(
                    "a row of {table} belongs to a missing row of {parent}", table=orphan[0], parent=orphan[2]
                )
            )
        if connection.execute(
            f"SELECT 1 FROM {_COUNTERS} WHERE typeof(seq) != 'integer' OR seq > ?", (_LARGEST_COUNTER,)
        ).fetchone():
            raise Damaged("a counter is out of range")
        connection.execute("COMMIT")


def _carried(connection: sqlite3.Connection) -> dict[str, dict[str, str]]:
    """Each table's columns with their types. The counters come last, as filling the others moves them."""
    found = connection.execute("SELECT name, rootpage FROM sqlite_master WHERE type = 'table'").fetchall()
    virtual = tuple(f"{name}_" for name, page in found if not page)
    others = ("sqlite_", "_litestream_", *virtual, *DERIVED)
    names = [name for name, page in found if page and not name.startswith(others)]
    return {
        table: {name: kind for _, name, kind, *_ in connection.execute(f'PRAGMA table_info("{table}")')}
        for table in (*names, _COUNTERS)
    }


def _fill(
    connection: sqlite3.Connection, table: str, columns: Mapping[str, str], rows: Iterable[Fields]
) -> None:
    def values() -> Iterator[list[Any]]:
        for place, row in enumerate(rows, start=1):
            if row.keys() != columns.keys():
                raise Damaged(
                    Phrase(
                        "row {place} of {table} does not have that table's fields", place=place, table=table
                    )
                )
            yield [row[name] for name in columns]

    names = ", ".join(f'"{name}"' for name in columns)
    try:
        connection.executemany(
            f'INSERT INTO "{table}" ({names}) VALUES ({", ".join("?" * len(columns))})', values()
        )
    except (
        sqlite3.IntegrityError,
        sqlite3.ProgrammingError,
        sqlite3.InterfaceError,
        OverflowError,
        UnicodeError,
    ):
        raise Damaged(
            Phrase("a row of {table} is repeated, or has a value that it cannot have", table=table)
        ) from None


def _check(connection: sqlite3.Connection, table: str, columns: Mapping[str, str]) -> None:
    for name, kind in columns.items():
        faults = [f"typeof(\"{name}\") NOT IN ('null', '{_TYPES[kind]}')"] if kind in _TYPES else []
        if kind == "REAL":
            faults.append(f'abs("{name}") > 1e300')
        if name.endswith("revision_id"):
            faults.append(f'("{name}" IS NOT NULL AND "{name}" NOT IN (SELECT id FROM revisions))')
        if faults and connection.execute(f'SELECT 1 FROM "{table}" WHERE {" OR ".join(faults)}').fetchone():
            raise Damaged(
                Phrase("{table}.{column} has a value that it cannot have", table=table, column=name)
            )
