"""Keeping the search index. Triggers take stale turns out; this puts fresh ones in."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from bot.domain.search import IndexedTurn, TextLanguage, Vectors
from bot.store.campaign import meta
from bot.store.sqlite.database import Runs, Sql

BLOCK_BITS = 7  # as in the triggers
_SWEPT_PAGES = 100
_MODEL = "embedding_model"
_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


async def due(sql: Sql, limit: int) -> list[int]:
    """The earliest turns that the keyword index lacks."""
    return [row[0] for row in await sql.all("SELECT turn FROM search_due ORDER BY turn LIMIT ?", (limit,))]


async def backlog(sql: Sql, *, vectors: bool) -> int:
    """How many turns are not fully indexed."""
    query = """SELECT (SELECT count(*) FROM search_due) + (SELECT count(*) FROM search_unembedded WHERE ?)
                   + (SELECT count(*) FROM search_languages WHERE language IS NULL)"""
    return int(await sql.value(query, (vectors,)))


async def add_entries(sql: Sql, entries: Sequence[IndexedTurn]) -> None:
    """Add turns to the keyword index. An entry whose turn has changed since it was read is dropped."""
    await sql.run(
        """INSERT INTO search_turns
           SELECT number, stamp, audience, json_extract(value, '$[2]'), json_extract(value, '$[3]'),
                  json_extract(value, '$[4]'), json_extract(value, '$[5]')
           FROM json_each(?) JOIN turns ON number = json_extract(value, '$[0]')
           WHERE stamp = json_extract(value, '$[1]') AND number NOT IN (SELECT turn FROM search_turns)""",
        # One statement, because FTS5 writes a new segment at the end of each.
        (_json([(e.turn, e.stamp, sum(map(len, e.terms)), e.told, e.passages, e.terms) for e in entries]),),
    )
    await sql.many(
        "INSERT OR REPLACE INTO search_languages SELECT turn, ? FROM search_turns WHERE turn = ? AND stamp = ?",
        [(int(e.language), e.turn, e.stamp) for e in entries if e.language is not TextLanguage.ENGLISH],
    )


async def of_unknown_language(sql: Sql, limit: int) -> dict[int, list[str]]:
    """By turn, the passages of some that an earlier release indexed, which kept no language."""
    rows = await sql.all(
        "SELECT turn, passages FROM search_languages CROSS JOIN search_turns USING (turn) "
        "WHERE language IS NULL LIMIT ?",
        (limit,),
    )
    return {turn: json.loads(passages) for turn, passages in rows}


async def add_languages(sql: Sql, languages: Mapping[int, TextLanguage]) -> None:
    """Store the languages of turns that had none. A turn that has changed since it was read has its own already."""
    await sql.many(
        "UPDATE search_languages SET language = ? WHERE turn = ? AND language IS NULL",
        [(int(language), turn) for turn, language in languages.items()],
    )
    await sql.run("DELETE FROM search_languages WHERE language = ?", (int(TextLanguage.ENGLISH),))


async def is_littered(sql: Sql) -> bool:
    """Whether deleted words may still be in the index's pages, for `sweep` to erase."""
    return await sql.one("SELECT 1 FROM search_litter") is not None


async def sweep(sql: Sql) -> None:
    """Erase some deleted words from the index. FTS5 only marks them as deleted, until its segments are merged."""
    before = await sql.value("SELECT total_changes()")
    await sql.run("INSERT INTO search_words (search_words, rank) VALUES ('merge', ?)", (-_SWEPT_PAGES,))
    if await sql.value("SELECT total_changes()") - before < 2:  # how FTS5 says that there was nothing to do
        await sql.run("DELETE FROM search_litter")


async def model(sql: Sql) -> str | None:
    """The name of the embedding model that made the stored vectors."""
    name: str | None = await meta.get(sql, _MODEL)
    return name


async def change_model(sql: Sql, name: str) -> None:
    """Drop every vector, and queue every turn to be embedded by this model."""
    await sql.run("DELETE FROM search_vectors")
    await sql.run("INSERT OR IGNORE INTO search_unembedded SELECT turn FROM search_turns")
    await meta.put(sql, _MODEL, name)


async def unembedded(sql: Sql, limit: int) -> list[tuple[int, int, list[str]]]:
    """Number, stamp and passages of the earliest turns that have no vectors."""
    rows = await sql.all(
        """SELECT turn, stamp, passages FROM search_unembedded CROSS JOIN search_turns USING (turn)
           ORDER BY search_unembedded.turn LIMIT ?""",
        (limit,),
    )
    return [(turn, stamp, json.loads(passages)) for turn, stamp, passages in rows]


async def add_vectors(sql: Sql, made: Sequence[Vectors]) -> None:
    """Store turns' vectors. Vectors whose turn has changed since it was read are dropped."""
    if_fresh = "FROM search_turns WHERE turn = ? AND stamp = ? ON CONFLICT DO NOTHING"
    await sql.many(
        f"INSERT INTO search_vectors SELECT turn, ?, ?, ? {if_fresh}",
        [(_json(each.lengths), each.sketch, each.words, each.turn, each.stamp) for each in made],
    )
    await sql.many(
        f"INSERT INTO search_gists SELECT turn, ? {if_fresh}",
        [(each.gists, each.turn, each.stamp) for each in made if each.gists],
    )


async def unpacked(sql: Sql) -> list[int]:
    """Blocks that can be packed: those that neither play nor indexing is still filling."""
    rows = await sql.all(
        f"""SELECT DISTINCT turn >> {BLOCK_BITS} AS block FROM search_loose WHERE block < coalesce(
                (SELECT min(turn) FROM search_unembedded), (SELECT max(number) FROM turns)) >> {BLOCK_BITS}"""
    )
    return [row[0] for row in rows]


async def pack(sql: Sql, block: int) -> None:
    """Join the sketches of a block of turns into one row, so that a search reads few."""
    span = (block << BLOCK_BITS, (block + 1 << BLOCK_BITS) - 1)
    rows = await sql.all("SELECT sketch FROM search_vectors WHERE turn BETWEEN ? AND ? ORDER BY turn", span)
    await sql.run(
        "INSERT OR REPLACE INTO search_blocks VALUES (?, ?)",
        (block, b"".join(row[0] for row in rows)),
        runs=Runs.ON_LOOP,
    )
    await sql.run("DELETE FROM search_loose WHERE turn BETWEEN ? AND ?", span)
