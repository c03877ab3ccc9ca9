"""A written adventure's entries. All of it is secret, so a caller that shows any must have asked to be spoiled."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.domain.adventure import HEADING_JOINER, AdventureEntry, AdventureKind
from bot.store.sqlite.database import Row, Sql

_FIELDS = (
    "key", "kind", "name", "text", "file", "heading", "page", "within", "aliases", "count", "is_start", "gist",
)  # fmt: skip
_COLUMNS = ", ".join(f"adventure.{each}" for each in _FIELDS)
_KINDS = "kind IN (SELECT value FROM json_each(:kinds))"


class EntryName(NamedTuple):
    """What an entry is called, without its text."""

    key: str
    kind: AdventureKind
    name: str
    aliases: tuple[str, ...]
    within: str


def _entry(row: Row) -> AdventureEntry:
    values: dict[str, Any] = dict(row)
    values |= {"kind": AdventureKind(row["kind"]), "is_start": bool(row["is_start"])}
    values["aliases"] = _aliases(row["aliases"])
    return AdventureEntry(**values)


def _aliases(stored: str) -> tuple[str, ...]:
    return tuple(map(str, found)) if isinstance(found := json.loads(stored), list) else ()


async def _select(sql: Sql, condition: str, **values: Any) -> list[AdventureEntry]:
    return [*map(_entry, await sql.all(f"SELECT {_COLUMNS} FROM adventure WHERE {condition}", values))]


async def add(sql: Sql, entries: Iterable[AdventureEntry]) -> None:
    """Add entries after those that there are. One whose key is taken is passed over."""
    await sql.many(
        f"INSERT INTO adventure ({', '.join(_FIELDS)}) VALUES ({', '.join('?' * len(_FIELDS))}) ON CONFLICT DO NOTHING",
        [
            tuple(
                json.dumps(each.aliases, ensure_ascii=False) if name == "aliases" else getattr(each, name)
                for name in _FIELDS
            )
            for each in entries
        ],
    )


async def remove_file(sql: Sql, file: str) -> None:
    """Delete all the entries of one file."""
    await sql.run("DELETE FROM adventure WHERE file = ?", (file,))


async def put_gists(sql: Sql, gists: Mapping[str, str]) -> None:
    """Store what a model made of some parts and places, by their keys."""
    await sql.many(
        "UPDATE adventure SET gist = ? WHERE key = ?", [(gist, key) for key, gist in gists.items()]
    )


async def exists(sql: Sql) -> bool:
    """Say whether the campaign has an adventure."""
    return bool(await sql.value("SELECT EXISTS (SELECT 1 FROM adventure)"))


async def files(sql: Sql) -> list[str]:
    """List the names of the adventure's files, in the order that they came."""
    return [row[0] for row in await sql.all("SELECT file FROM adventure GROUP BY file ORDER BY min(id)")]


async def counts(sql: Sql) -> dict[AdventureKind, int]:
    """Count the entries of each kind that has any."""
    rows = await sql.all("SELECT kind, count(*) FROM adventure GROUP BY kind")
    return {AdventureKind(kind): count for kind, count in rows}


async def listed(
    sql: Sql, kinds: Collection[AdventureKind], limit: int = -1, skip: int = 0
) -> list[AdventureEntry]:
    """List the entries of these kinds, in the author's order."""
    return await _select(
        sql,
        f"{_KINDS} ORDER BY id LIMIT :limit OFFSET :skip",
        kinds=json.dumps([*kinds]),
        limit=limit,
        skip=skip,
    )


async def names(sql: Sql, kinds: Collection[AdventureKind]) -> list[EntryName]:
    """List what the entries of these kinds are called, in the author's order."""
    rows = await sql.all(
        f"SELECT key, kind, name, aliases, within FROM adventure WHERE {_KINDS} ORDER BY id",
        {"kinds": json.dumps([*kinds])},
    )
    return [EntryName(row[0], AdventureKind(row[1]), row[2], _aliases(row[3]), row[4]) for row in rows]


async def several(sql: Sql, keys: Iterable[str]) -> list[AdventureEntry]:
    """Read the entries with these keys, in the author's order."""
    return await _select(
        sql, "key IN (SELECT value FROM json_each(:keys)) ORDER BY id", keys=json.dumps([*keys])
    )


async def inside(sql: Sql, keys: Iterable[str]) -> list[AdventureEntry]:
    """List what is found in these parts or places, is under them or continues them."""
    return await _select(
        sql, "within IN (SELECT value FROM json_each(:keys)) ORDER BY id", keys=json.dumps([*keys])
    )


async def marked_start(sql: Sql) -> AdventureEntry | None:
    """Find the first part or place that an author marks as where play begins."""
    return next(iter(await _select(sql, "is_start ORDER BY id LIMIT 1")), None)


async def heading_passages(sql: Sql, entry: AdventureEntry, limit: int) -> list[AdventureEntry]:
    """List the first parts of the chapter that an entry is in, or of its file if it is in none."""
    chapter = entry.heading.rpartition(HEADING_JOINER)[0]
    return await _select(
        sql,
        "kind = 'part' AND file = :file AND substr(heading, 1, length(:chapter)) = :chapter ORDER BY id LIMIT :limit",
        file=entry.file,
        chapter=chapter,
        limit=limit,
    )


async def search(sql: Sql, words: Sequence[str], limit: int) -> list[AdventureEntry]:
    """Find the entries that best match any of the words, the best first."""
    if not words:
        return []
    query = " OR ".join('"{}"'.format(each.replace('"', '""')) for each in words)
    rows = await sql.all(
        f"""SELECT {_COLUMNS} FROM search_adventure(?) JOIN adventure ON id = search_adventure.rowid
            ORDER BY bm25(search_adventure, 6, 4, 1) LIMIT ?""",
        (query, limit),
    )
    return [*map(_entry, rows)]
