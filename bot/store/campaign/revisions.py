"""Immutable text."""

import json
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from bot.domain.story import Text
from bot.store.sqlite.database import Runs, Sql


async def add(sql: Sql, text: Text, replaces: int | None = None) -> int:
    """Store a text, and return its id."""
    return int(
        await sql.value(
            "INSERT INTO revisions (text, tokens, replaces) VALUES (?, ?, ?) RETURNING id",
            (text.text, text.tokens, replaces),
            runs=Runs.ON_LOOP,
        )
    )


async def share(sql: Sql, texts: Sequence[Text]) -> list[int]:
    """The revision of each text, added only if no prompt has had the same text before."""
    digests = [blake2b(each.text.encode(), digest_size=16).digest() for each in texts]
    await sql.many(
        "INSERT OR IGNORE INTO revisions (text, tokens, digest) VALUES (?, ?, ?)",
        [(each.text, each.tokens, digest) for each, digest in zip(texts, digests, strict=True)],
    )
    rows = await sql.all(
        f"SELECT digest, id FROM revisions WHERE digest IN ({','.join('?' * len(digests))})", digests
    )
    ids = {row["digest"]: row["id"] for row in rows}
    return [ids[digest] for digest in digests]


async def newest(sql: Sql) -> int:
    """Give the id of the newest revision, or 0."""
    return int(await sql.value("SELECT coalesce(max(id), 0) FROM revisions"))


async def forget(sql: Sql, ids: Iterable[int]) -> None:
    """Delete these revisions and every earlier one that they replaced."""
    await sql.run(
        """WITH RECURSIVE chain (id) AS (
               SELECT value FROM json_each(?)
               UNION SELECT replaces FROM revisions JOIN chain USING (id))
           DELETE FROM revisions WHERE id IN chain""",
        (json.dumps(list(ids)),),
    )
