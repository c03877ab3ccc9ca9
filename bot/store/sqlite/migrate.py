"""Brings a file up to the current format, one numbered script at a time."""

import sqlite3
from contextlib import closing
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

from bot.domain.errors import StorageError
from bot.store.sqlite.errors import damaged, missing

Schema = Literal["server", "campaign", "spending"]


@cache
def scripts(schema: Schema) -> tuple[str, ...]:
    """A schema's migration scripts, in order."""
    found = {
        each.name: each for each in (files("migrations") / schema).iterdir() if each.name.endswith(".sql")
    }
    return tuple(found[name].read_text(encoding="utf-8") for name in sorted(found))


def migrate(path: Path, schema: Schema, *, create: bool = False) -> None:
    """Run the migrations that a file lacks, after making a copy of it.

    Foreign keys stay off here: a script that rebuilds a table would cascade otherwise.
    """
    if create:
        if not path.exists() and has_stories_beside(path, schema):
            raise missing(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                "The data folder cannot be made ({cause}). Check LONGTALE_DATA_DIR.",
                cause=error.strerror,
            ) from error
    steps = scripts(schema)
    with closing(
        sqlite3.connect(address_of(path, create=create), uri=True, isolation_level=None)
    ) as connection:
        version = version_of(connection, path, schema, may_be_new=create)
        if 0 < version < len(steps):
            with closing(sqlite3.connect(path.with_name(f"{path.name}.v{version}.bak"))) as copy:
                connection.backup(copy)
        for number, script in enumerate(steps[version:], start=version + 1):
            connection.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;")


def is_behind(connection: sqlite3.Connection, path: Path, schema: Schema) -> bool:
    """Whether a file needs migrating."""
    return version_of(connection, path, schema) < len(scripts(schema))


def address_of(path: Path, *, create: bool = False) -> str:
    """The URI that opens a file, which does not make it unless asked to."""
    return f"{path.resolve().as_uri()}?mode={'rwc' if create else 'rw'}"


def version_of(
    connection: sqlite3.Connection, path: Path, schema: Schema, *, may_be_new: bool = False
) -> int:
    """The file's format, if it is one that this release reads."""
    version, newest = int(connection.execute("PRAGMA user_version").fetchone()[0]), len(scripts(schema))
    if version > newest:
        raise StorageError(
            "The data file {name} was written by a newer Longtale (format {version}; this one reads up to "
            "{newest}). Upgrade Longtale to open it.",
            name=path.name,
            version=version,
            newest=newest,
        )
    # A campaign is listed only once its file is made, so an empty one has lost its story.
    is_emptied = version == 0 and (
        (schema == "campaign" and not may_be_new) or has_stories_beside(path, schema)
    )
    if version < 0 or is_emptied:
        raise damaged(path)
    return version


def has_stories_beside(path: Path, schema: Schema) -> bool:
    """Whether a server's file has campaigns beside it. It is made before any, so it cannot then be new."""
    return schema == "server" and any(path.parent.glob("campaigns/*.db"))
