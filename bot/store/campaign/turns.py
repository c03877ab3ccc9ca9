"""The log of turns and their takes."""

import json
from collections import defaultdict

from pydantic import TypeAdapter

from bot.domain.people import Viewer
from bot.domain.story import Move, Outcome, Text, Turn
from bot.store.campaign import meta, moves, revisions
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Runs, Sql

_OUTCOME = TypeAdapter(Outcome)


async def between(sql: Sql, viewer: Viewer, first: int, last: int) -> list[Turn]:
    """Read a range of turns with their moves, in order."""
    rows = await sql.all(
        f"""SELECT turns.*, text, outcome FROM turns
            JOIN takes ON takes.key = take_key JOIN revisions ON revisions.id = revision_id
            WHERE number BETWEEN :first AND :last AND {VISIBLE} ORDER BY number""",
        eyes(viewer, first=first, last=last),
    )
    made: defaultdict[int | None, list[Move]] = defaultdict(list)
    for move in await moves.in_turns(sql, viewer, first, last):
        made[move.turn].append(move)
    return [
        Turn(
            number=row["number"],
            key=row["key"],
            take_key=row["take_key"],
            moves=tuple(made[row["number"]]),
            narration=row["text"],
            outcome=_OUTCOME.validate_json(row["outcome"]),
            created_at=row["created_at"],
            audience=row["audience"],
            tokens=row["tokens"],
            stamp=row["stamp"],
            scene=row["scene"],
        )
        for row in rows
    ]


async def get(sql: Sql, viewer: Viewer, number: int | None) -> Turn | None:
    """Read one turn by its number."""
    found = await between(sql, viewer, number, number) if number else []
    return found[0] if found else None


async def last_number(sql: Sql, viewer: Viewer, scene: str | None = None) -> int:
    """Give the number of the campaign's latest turn, or of one scene's. 0 if there is none yet."""
    here = "" if scene is None else "AND scene = :scene"
    query = f"SELECT number FROM turns WHERE {VISIBLE} {here} ORDER BY number DESC LIMIT 1"
    return await sql.value(query, eyes(viewer, scene=scene)) or 0


async def latest(sql: Sql, viewer: Viewer, scene: str | None = None) -> Turn | None:
    """Read the campaign's latest turn, or one scene's."""
    return await get(sql, viewer, await last_number(sql, viewer, scene))


async def last_key(sql: Sql, viewer: Viewer, scene: str, *, up_to: int) -> str | None:
    """Give the key of a scene's last turn with that number or a lower one."""
    key: str | None = await sql.value(
        f"SELECT key FROM turns WHERE {VISIBLE} AND scene = :scene AND number <= :last ORDER BY number DESC LIMIT 1",
        eyes(viewer, scene=scene, last=up_to),
    )
    return key


async def by_take(sql: Sql, viewer: Viewer, take_key: str) -> Turn | None:
    """Read the turn that a take is of, whether or not that take stands."""
    return await get(sql, viewer, await sql.value("SELECT turn FROM takes WHERE key = ?", (take_key,)))


async def by_key(sql: Sql, viewer: Viewer, key: str) -> Turn | None:
    """Read one turn by its key."""
    return await get(sql, viewer, await sql.value("SELECT number FROM turns WHERE key = ?", (key,)))


async def by_message(sql: Sql, viewer: Viewer, message_id: int) -> Turn | None:
    """The turn that a Discord message belongs to, as a move or as part of the reply."""
    number = await sql.value(
        """SELECT number FROM turns JOIN posts ON turn_key = key WHERE message_id = :id
           UNION ALL SELECT turn FROM moves WHERE message_id = :id""",
        {"id": message_id},
    )
    return await get(sql, viewer, number)


async def sizes(
    sql: Sql, viewer: Viewer, first: int, last: int, limit: int, *, newest: bool = False
) -> list[tuple[int, int]]:
    """Number and tokens of up to `limit` turns of a range, from its oldest end or its newest."""
    rows = await sql.all(
        f"""SELECT number, tokens FROM turns WHERE number BETWEEN :first AND :last AND {VISIBLE}
            ORDER BY number {"DESC" if newest else "ASC"} LIMIT :limit""",
        eyes(viewer, first=first, last=last, limit=limit),
    )
    return [(row[0], row[1]) for row in rows]


async def newest(sql: Sql, viewer: Viewer, first: int, last: int, limit: int) -> list[Turn]:
    """Read the latest `limit` turns of a range, in order."""
    found = await sizes(sql, viewer, first, last, limit, newest=True)
    return await between(sql, viewer, found[-1][0], last) if found else []


async def pace(sql: Sql, limit: int) -> list[tuple[float, int]]:
    """When the latest turns were played and how many model calls each took, oldest first."""
    rows = await sql.all(
        """SELECT created_at, coalesce(json_extract(outcome, '$.rounds'), 1) FROM turns
           JOIN takes ON takes.key = take_key ORDER BY number DESC LIMIT ?""",
        (limit,),
    )
    return [(row[0], row[1]) for row in reversed(rows)]


async def add(sql: Sql, turn: Turn, narration: Text) -> None:
    """Append a turn with its first take. Its moves are already saved."""
    await sql.run(
        """INSERT INTO turns (number, key, audience, take_key, stamp, tokens, created_at, scene)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        (turn.number, turn.key, turn.audience, turn.take_key, await meta.count_up(sql, "stamp"), turn.tokens,
         turn.created_at, turn.scene), runs=Runs.ON_LOOP,
    )  # fmt: skip
    await moves.assign(sql, turn.moves, turn.number)
    await add_take(sql, turn, narration)


async def add_take(sql: Sql, turn: Turn, narration: Text) -> None:
    """Store a further take of a turn."""
    await sql.run(
        "INSERT INTO takes (key, turn, revision_id, outcome) VALUES (?, ?, ?, ?)",
        (
            turn.take_key,
            turn.number,
            await revisions.add(sql, narration),
            _stored(turn.outcome),
        ),
        runs=Runs.ON_LOOP,
    )


async def other_outcomes(sql: Sql) -> list[Outcome]:
    """Read the outcomes of the takes that do not stand."""
    rows = await sql.all("SELECT outcome FROM takes JOIN turns ON number = turn WHERE takes.key != take_key")
    return [_OUTCOME.validate_json(row[0]) for row in rows]


async def take_keys(sql: Sql, number: int) -> tuple[str, ...]:
    """List a turn's takes, oldest first."""
    return tuple(
        row[0] for row in await sql.all("SELECT key FROM takes WHERE turn = ? ORDER BY id", (number,))
    )


def _stored(outcome: Outcome) -> str:
    """Defaults are left out, but for the type by which each result is read back."""
    fields = _OUTCOME.dump_python(outcome, mode="json", exclude_defaults=True)
    for stored, result in zip(fields.get("results", ()), outcome.results, strict=True):
        stored["type"] = result.type
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
