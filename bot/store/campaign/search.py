"""Reading the search index. Terms are bound values or quoted, never FTS5 syntax.

Turns and word counts are filtered by viewer, so that a private turn does not even lend credit to its neighbours.
"""

import json
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from bot.domain.context import Span
from bot.domain.people import Viewer
from bot.domain.search import Candidate, TextLanguage
from bot.store.campaign.search_index import BLOCK_BITS
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Sql

_THESE = "(SELECT value FROM json_each(:these))"


async def counts(sql: Sql, viewer: Viewer, terms: Collection[str]) -> tuple[int, dict[str, int]]:
    """How many turns are indexed, and how many have each term that any has."""
    rows = await sql.all(
        f"SELECT term, sum(turns) FROM search_counts WHERE term IN {_THESE} AND {VISIBLE} GROUP BY term",
        eyes(viewer, these=json.dumps(["", *terms])),
    )
    found = {row[0]: row[1] for row in rows}
    return found.pop("", 0), found


async def vocabulary(
    sql: Sql, viewer: Viewer, initials: Collection[str], shortest: int, longest: int
) -> list[str]:
    """The terms that begin with any of these letters."""
    joined = await sql.value(
        f"""SELECT group_concat(term, ' ') FROM json_each(:initials) CROSS JOIN search_counts
            WHERE term >= value AND term < char(unicode(value) + 1)
                AND length(term) BETWEEN :shortest AND :longest AND {VISIBLE}""",
        eyes(viewer, initials=json.dumps(list(initials)), shortest=shortest, longest=longest),
    )
    return (joined or "").split()


async def whole_vocabulary(sql: Sql) -> str:
    """Every term, with spaces between them. Private ones are among them, so ask `counts` which a viewer may see."""
    return await sql.value("SELECT group_concat(term, ' ') FROM search_counts WHERE term > ''") or ""


async def outside_version(sql: Sql) -> int:
    """A number that changes whenever another connection, such as another program's, has written to the file."""
    return int(await sql.value("PRAGMA data_version"))


async def languages(sql: Sql, is_open: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """By turn number, the `TextLanguage` of each open turn. One that has not been read yet may be in any."""
    rows = await sql.all("SELECT language, group_concat(turn) FROM search_languages GROUP BY language")
    found = np.zeros(len(is_open), dtype=np.uint8)
    for language, turns in rows:
        found[np.fromstring(turns, dtype=np.int64, sep=",")] = language or TextLanguage.MIXED
    return found * is_open


async def open_turns(sql: Sql, viewer: Viewer, first: int, last: int | None) -> NDArray[np.bool_]:
    """By turn number, up to the last that is indexed: whether it is in the range and the viewer may see it."""
    newest, closed = (
        await sql.all(
            f"""SELECT (SELECT max(turn) FROM search_turns), json_group_array(turn)
                FROM search_turns WHERE audience IS NOT NULL AND {VISIBLE} IS NOT TRUE""",
            eyes(viewer),
        )
    )[0]
    is_open = np.zeros((newest or 0) + 1, dtype=np.bool_)
    is_open[max(first, 1) : None if last is None else max(last + 1, 0)] = True
    is_open[json.loads(closed)] = False
    return is_open


async def postings(
    sql: Sql, terms: Sequence[str], is_open: NDArray[np.bool_], *, every_use: bool = True
) -> list[NDArray[np.int64]]:
    """For each term, the turn of each use of it, in order. Without `every_use`, each turn once, in half the time."""
    uses = "SELECT group_concat(doc) FROM search_postings WHERE term = value"
    turns = """SELECT group_concat(rowid) FROM search_words WHERE search_words MATCH printf('"%w"', value)"""
    query = f"SELECT ({uses if every_use else turns}) FROM json_each(?) ORDER BY key"
    rows = await sql.all(query, (json.dumps(terms),))
    found = (np.fromstring(row[0] or "", dtype=np.int64, sep=",") for row in rows)
    return [turns[is_open[turns]] for turns in found]


async def sketches(sql: Sql, span: Span) -> list[bytes]:
    """Fetch the one-bit vectors of at least these turns.

    They hold no text, and count only where `open_turns` allows.
    """
    rows = await sql.all(
        f"""SELECT sketch FROM search_blocks WHERE block BETWEEN :first >> {BLOCK_BITS} AND :last >> {BLOCK_BITS}
            UNION ALL SELECT sketch FROM search_loose CROSS JOIN search_vectors USING (turn)
                WHERE turn BETWEEN :first AND :last""",
        {"first": span[0], "last": span[1]},
    )
    return [row[0] for row in rows]


async def gists(sql: Sql, turns: Sequence[int]) -> dict[int, bytes]:
    """Fetch the passages' one-byte vectors, of those of the turns that have any."""
    query = f"SELECT turn, gists FROM search_gists WHERE turn IN {_THESE}"
    return {row[0]: row[1] for row in await sql.all(query, {"these": json.dumps(turns)})}


async def candidates(sql: Sql, viewer: Viewer, turns: Sequence[int], *, vectors: bool) -> list[Candidate]:
    """Fetch what ranking needs of the shortlisted turns that the viewer may see, in story order."""
    rows = await sql.all(
        f"""SELECT search_turns.turn, size, told, coalesce(words, x''), iif(:vectors, coalesce(lengths, '[]'), terms)
            FROM search_turns
            LEFT JOIN search_vectors ON search_vectors.turn = search_turns.turn AND :vectors
            WHERE search_turns.turn IN {_THESE} AND {VISIBLE} ORDER BY search_turns.turn""",
        eyes(viewer, these=json.dumps(turns), vectors=vectors),
    )
    lists = json.loads(f"[{','.join(row[4] for row in rows)}]")  # one call is several times quicker
    return [
        Candidate(turn, size, told, words, lengths=its)
        if vectors
        else Candidate(turn, size, told, words, terms=[*chain.from_iterable(its)])
        for (turn, size, told, words, _), its in zip(rows, lists, strict=True)
    ]


async def passages(
    sql: Sql, viewer: Viewer, turns: Sequence[int]
) -> dict[int, tuple[list[str], list[list[str]], list[int]]]:
    """By turn: its passages, their terms, and how many vectors each has."""
    rows = await sql.all(
        f"""SELECT turn, passages, terms, coalesce(lengths, '[]') FROM search_turns
            LEFT JOIN search_vectors USING (turn) WHERE turn IN {_THESE} AND {VISIBLE}""",
        eyes(viewer, these=json.dumps(turns)),
    )
    return {row[0]: (json.loads(row[1]), json.loads(row[2]), json.loads(row[3])) for row in rows}
