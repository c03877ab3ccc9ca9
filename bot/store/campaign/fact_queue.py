"""Which turns have been read for facts, which are due, and which wait for the host to agree to the cost."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from bot.store.campaign.summaries import END
from bot.store.sqlite.database import Sql

_DUE = "batch IS NULL AND consent IN ('new', 'agreed')"


@dataclass(frozen=True, slots=True)
class UnreadTurn:
    """A turn that is due to be read for facts."""

    number: int
    tokens: int
    audience: str | None
    is_agreed: bool  # to be read at once: the host has asked, or it was read before


async def due_runs(sql: Sql, most: int) -> list[list[UnreadTurn]]:
    """The earliest unbroken run that is due of the public turns, and of each player's private ones, in order."""
    starts = await sql.all(
        f"""SELECT min(turn), audience FROM fact_queue CROSS JOIN turns ON number = turn
            WHERE {_DUE} GROUP BY audience ORDER BY 1"""
    )
    runs = []
    for first, audience in starts:
        rows = await sql.all(
            f"""SELECT number, tokens, consent, {_DUE} FROM turns CROSS JOIN fact_queue ON turn = number
                WHERE number >= ? AND audience IS ? ORDER BY number LIMIT ?""",
            (first, audience, most),
        )
        unbroken = takewhile(lambda row: row[3], rows)
        runs.append([UnreadTurn(row[0], row[1], audience, row[2] == "agreed") for row in unbroken])
    return runs


async def mark_read(sql: Sql, stamps: Sequence[tuple[int, int]]) -> bool:
    """Note turns, each with its stamp, as one batch. False, with nothing noted, if any has changed or been read."""
    values = {"turns": json.dumps(stamps), "batch": stamps[0][0]}
    standing = await sql.value(
        """SELECT count(*) FROM json_each(:turns) CROSS JOIN turns ON number = json_extract(value, '$[0]')
               CROSS JOIN fact_queue ON turn = number
           WHERE stamp = json_extract(value, '$[1]') AND batch IS NULL""",
        values,
    )
    if standing == len(stamps):
        await sql.run(
            """UPDATE fact_queue SET batch = :batch, consent = 'agreed'
               WHERE turn IN (SELECT json_extract(value, '$[0]') FROM json_each(:turns))""",
            values,
        )
    return bool(standing == len(stamps))


async def count_unread(sql: Sql, consent: str) -> int:
    """Count the unread turns that are `new`, `held` or `agreed`."""
    return int(
        await sql.value("SELECT count(*) FROM fact_queue WHERE batch IS NULL AND consent = ?", (consent,))
    )


async def held_sizes(sql: Sql) -> tuple[int, int]:
    """How many turns wait for the host, and their tokens."""
    row = await sql.one(
        """SELECT count(*), coalesce(sum(tokens), 0) FROM fact_queue CROSS JOIN turns ON number = turn
           WHERE batch IS NULL AND consent = 'held'"""
    )
    assert row is not None
    return row[0], row[1]


async def hold(sql: Sql, first: int = 0, last: int = END) -> None:
    """Have the unread turns of a range wait for the host."""
    await sql.run(
        "UPDATE fact_queue SET consent = 'held' WHERE batch IS NULL AND turn BETWEEN ? AND ?", (first, last)
    )


async def hold_all_but(sql: Sql, latest: int, consent: str) -> None:
    """Have the unread turns that are `new`, or `agreed`, wait for the host, but for the latest few."""
    due = (
        "SELECT turn FROM fact_queue WHERE batch IS NULL AND consent = ? ORDER BY turn DESC LIMIT -1 OFFSET ?"
    )
    await sql.run(f"UPDATE fact_queue SET consent = 'held' WHERE turn IN ({due})", (consent, latest))


async def is_whole(sql: Sql) -> bool:
    """Whether it lists the turns and nothing else, and every fact's batch is one of its own."""
    return not await sql.value(
        """SELECT EXISTS (SELECT number FROM turns EXCEPT SELECT turn FROM fact_queue)
               OR EXISTS (SELECT turn FROM fact_queue EXCEPT SELECT number FROM turns)
               OR EXISTS (SELECT batch FROM facts WHERE batch IS NOT NULL EXCEPT SELECT batch FROM fact_queue)"""
    )


async def release(sql: Sql) -> None:
    """Note that the host has agreed to every turn that was waiting."""
    await sql.run("UPDATE fact_queue SET consent = 'agreed' WHERE batch IS NULL AND consent = 'held'")
