"""How much an adventure holds, and how much of it is unread. Nothing here gives away its text."""

import json

from bot.domain.adventure import PASSAGES, AdventureKind
from bot.store.sqlite.database import Sql


async def by_file(sql: Sql) -> dict[str, dict[AdventureKind, int]]:
    """Count each file's entries of each kind, with the files in the order that they came."""
    counts: dict[str, dict[AdventureKind, int]] = {}
    query = "SELECT file, kind, count(*) FROM adventure GROUP BY file, kind ORDER BY min(id)"
    for file, kind, count in await sql.all(query):
        counts.setdefault(file, {})[AdventureKind(kind)] = count
    return counts


async def unread(sql: Sql) -> dict[str, int]:
    """Give the bytes of each passage that has text and no gist, by its key, in the author's order."""
    rows = await sql.all(
        """SELECT key, length(CAST(text AS BLOB)) FROM adventure
           WHERE kind IN (SELECT value FROM json_each(?)) AND gist = '' AND text != '' ORDER BY id""",
        (json.dumps(PASSAGES),),
    )
    return {row[0]: row[1] for row in rows}


async def read_count(sql: Sql) -> int:
    """Count the passages that have a gist."""
    return int(await sql.value("SELECT count(*) FROM adventure WHERE gist != ''"))
