"""What each take read."""

from pydantic import TypeAdapter

from bot.domain.context import Part, PartKind, PromptRecord, PromptSize
from bot.domain.people import Viewer
from bot.domain.story import Text
from bot.store.campaign import revisions
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Runs, Sql

_GAUGE = TypeAdapter(PromptSize)


async def add(sql: Sql, take_key: str, reading: PromptRecord) -> None:
    """Record what a take read."""
    await sql.run(
        "INSERT INTO readings VALUES (?, ?, ?)",
        (take_key, reading.newest_revision, _GAUGE.dump_json(reading.gauge).decode()),
        runs=Runs.ON_LOOP,
    )
    ids = await revisions.share(sql, [Text(part.text, part.tokens) for part in reading.parts])
    await sql.many(
        "INSERT INTO reading_parts VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (take_key, position, part.kind, part.label, part.hidden, ids[position], part.audience)
            for position, part in enumerate(reading.parts)
        ],
    )


async def get(sql: Sql, viewer: Viewer, take_key: str) -> PromptRecord | None:
    """Read what a take read, less what the viewer may not see."""
    values = eyes(viewer, take=take_key)
    row = await sql.one(
        f"""SELECT newest_revision, gauge FROM readings JOIN takes ON takes.key = readings.take_key
            JOIN turns ON number = turn WHERE readings.take_key = :take AND {VISIBLE}""",
        values,
    )
    if row is None:
        return None
    parts = await sql.all(
        f"""SELECT kind, text, tokens, label, hidden FROM reading_parts JOIN revisions ON id = revision_id
           WHERE take_key = :take AND (:sees_hidden OR NOT hidden) AND {VISIBLE} ORDER BY position""",
        values,
    )
    return PromptRecord(
        _GAUGE.validate_json(row["gauge"]),
        tuple(
            Part(PartKind(each["kind"]), each["text"], each["tokens"], each["label"], bool(each["hidden"]))
            for each in parts
        ),
        row["newest_revision"],
    )


async def latest_gauge(sql: Sql) -> PromptSize | None:
    """Read the size of the latest turn's prompt."""
    gauge = await sql.value(
        """SELECT gauge FROM readings
           WHERE take_key = (SELECT take_key FROM turns ORDER BY number DESC LIMIT 1)"""
    )
    return _GAUGE.validate_json(gauge) if gauge else None
