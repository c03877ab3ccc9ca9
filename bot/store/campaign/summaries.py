"""Summaries and chapters. They are made of what the whole table saw, so anyone may read them."""

import json
from collections import defaultdict

from bot.domain.memory import Chapter, Point, Summary
from bot.domain.people import EVERYONE
from bot.domain.story import Turn
from bot.store.campaign import turns
from bot.store.sqlite.database import Row, Runs, Sql

END = 2**62  # later than any turn
_EDITED = "turns.number BETWEEN first AND last AND turns.stamp > folds.stamp AND audience IS NULL"

# How many turns a range has and its highest stamp: any change to the range changes this.
Fingerprint = tuple[int, int]


def _summary(row: Row | None) -> Summary | None:
    if row is None:
        return None
    return Summary(
        row["text"], row["last"], row["last"] if row["kind"] == "story" else row["first"] - 1, row["id"]
    )


async def story(sql: Sql, up_to: int = END) -> Summary | None:
    """The story so far, as of the latest chapter that has one."""
    query = "SELECT * FROM folds WHERE kind = 'story' AND last <= ? ORDER BY last DESC LIMIT 1"
    return _summary(await sql.one(query, (up_to,)))


async def summary(sql: Sql, up_to: int = END) -> Summary | None:
    """The summary that reaches furthest, of the running one and the story so far."""
    query = "SELECT * FROM folds WHERE kind != 'chapter' AND last <= ? ORDER BY last DESC, id DESC LIMIT 1"
    return _summary(await sql.one(query, (up_to,)))


async def add_story(sql: Sql, text: str, chapter: Chapter) -> None:
    """Store the story so far as of a chapter's end, and drop the running summaries that it covers."""
    await _add(sql, "story", chapter.first, chapter.last, "", text)
    await sql.run("DELETE FROM folds WHERE kind = 'summary' AND last <= ?", (chapter.last,))


async def add_summary(sql: Sql, new: Summary) -> None:
    """Store a running summary. Earlier ones of the same chapter stay, for a rewind to fall back on."""
    await sql.run("DELETE FROM folds WHERE kind = 'summary' AND first <= ?", (new.restarts_at,))
    await _add(sql, "summary", new.restarts_at + 1, new.last, "", new.text)


async def put_chapter(sql: Sql, chapter: Chapter) -> None:
    """Add a chapter, or replace the one with its id along with the summaries that were made from that."""
    if chapter.id:
        query = "DELETE FROM folds WHERE id = ? OR (kind != 'chapter' AND last >= ?)"
        await sql.run(query, (chapter.id, chapter.last))
    chapter_id = await _add(sql, "chapter", chapter.first, chapter.last, chapter.title, chapter.synopsis)
    await sql.many(
        "INSERT INTO points (chapter, text, turns) VALUES (?, ?, ?)",
        [(chapter_id, point.text, json.dumps(point.turns)) for point in chapter.points],
    )


async def _add(sql: Sql, kind: str, first: int, last: int, title: str, text: str) -> int:
    _, stamp = await fingerprint(sql, first, last)
    return int(
        await sql.value(
            "INSERT INTO folds (kind, first, last, stamp, title, text) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            (kind, first, last, stamp, title, text),
            runs=Runs.ON_LOOP,
        )
    )


async def chapters(
    sql: Sql, first: int = 1, last: int = END, *, limit: int = -1, points: bool = True
) -> list[Chapter]:
    """The chapters that hold any turn from `first` to `last`, in order, with their corrections."""
    rows = await sql.all(
        "SELECT * FROM folds WHERE kind = 'chapter' AND last >= ? AND first <= ? ORDER BY last LIMIT ?",
        (first, last, limit),
    )
    if not rows:
        return []
    ids = (json.dumps([row["id"] for row in rows]),)
    told: defaultdict[int, list[Point]] = defaultdict(list)
    corrections: defaultdict[int, list[Turn]] = defaultdict(list)
    if points:
        query = "SELECT * FROM points WHERE chapter IN (SELECT value FROM json_each(?)) ORDER BY id"
        for row in await sql.all(query, ids):
            told[row["chapter"]].append(Point(row["text"], tuple(json.loads(row["turns"]))))
    query = f"""SELECT id, number FROM folds CROSS JOIN turns ON {_EDITED}
                WHERE id IN (SELECT value FROM json_each(?)) ORDER BY number"""
    for chapter_id, number in await sql.all(query, ids):
        corrections[chapter_id] += await turns.between(sql, EVERYONE, number, number)
    return [
        Chapter(
            row["first"], row["last"], row["title"], row["text"], tuple(told[row["id"]]),
            tuple(corrections[row["id"]]), number, row["id"],
        )
        for number, row in enumerate(rows, start=await count_chapters(sql, rows[0]["last"]))
    ]  # fmt: skip


async def chapter_at(sql: Sql, turn: int) -> Chapter | None:
    """The chapter that holds a turn, if there is one."""
    return next(iter(await chapters(sql, turn, turn, limit=1)), None)


async def count_chapters(sql: Sql, up_to: int = END) -> int:
    """How many chapters end at or before a turn."""
    return int(await sql.value("SELECT count(*) FROM folds WHERE kind = 'chapter' AND last <= ?", (up_to,)))


async def chaptered_to(sql: Sql, up_to: int = END) -> int:
    """The last turn of the latest chapter, or 0."""
    return await sql.value("SELECT max(last) FROM folds WHERE kind = 'chapter' AND last <= ?", (up_to,)) or 0


async def contents(sql: Sql) -> list[tuple[int, str]]:
    """Each chapter's first turn and title."""
    rows = await sql.all("SELECT first, title FROM folds WHERE kind = 'chapter' ORDER BY last")
    return [(row[0], row[1]) for row in rows]


async def ask_rewrite(sql: Sql, turn: int, *, more_than: int = 0) -> None:
    """Ask for a rewrite of the chapter that holds the turn, if more than that many of its turns were edited."""
    await sql.run(
        f"""UPDATE folds SET rewrite = 1 WHERE kind = 'chapter' AND ? BETWEEN first AND last
            AND (SELECT count(*) FROM turns WHERE {_EDITED}) > ?""",
        (turn, more_than),
    )


async def ask_rewrite_all(sql: Sql) -> None:
    """Ask for a rewrite of every chapter that was edited."""
    await sql.run(
        f"UPDATE folds SET rewrite = 1 WHERE kind = 'chapter' AND EXISTS (SELECT 1 FROM turns WHERE {_EDITED})"
    )


async def to_rewrite(sql: Sql) -> Chapter | None:
    """The earliest chapter whose rewrite was asked for."""
    first = await sql.value("SELECT min(first) FROM folds WHERE kind = 'chapter' AND rewrite")
    return await chapter_at(sql, first) if first else None


async def remove_from(sql: Sql, turn: int) -> None:
    """Delete every chapter and summary that reaches the turn."""
    await sql.run("DELETE FROM folds WHERE last >= ?", (turn,))


async def exists(sql: Sql, fold_id: int) -> bool:
    """Whether a chapter or summary with this id is still stored."""
    return bool(await sql.value("SELECT 1 FROM folds WHERE id = ?", (fold_id,)))


async def fingerprint(sql: Sql, first: int, last: int) -> Fingerprint:
    """A mark of the public turns in a range, which changes if any of them does."""
    (row,) = await sql.all(
        "SELECT count(*), coalesce(max(stamp), 0) FROM turns WHERE number BETWEEN ? AND ? AND audience IS NULL",
        (first, last),
    )
    return row[0], row[1]


async def outline(sql: Sql, first: int, limit: int) -> list[tuple[int, int, str | None]]:
    """The number, tokens and place of the turns from `first` on."""
    rows = await sql.all(
        """SELECT number, tokens, json_extract(outcome, '$.place') FROM turns JOIN takes ON takes.key = take_key
           WHERE number >= ? AND audience IS NULL ORDER BY number LIMIT ?""",
        (first, limit),
    )
    return [(row[0], row[1], row[2]) for row in rows]
