"""The turns that were played under a human GM: whose post each tells, and which GMs may read a whisper."""

import json
from collections.abc import Collection, Iterable

from bot.domain.human_gm import GmPost
from bot.domain.story import Post
from bot.store.sqlite.database import Runs, Sql

_TURNS = "human_turns JOIN turns ON key = turn_key"


async def add(sql: Sql, turn_key: str, gm_id: str | None = None, *, is_checked: bool = False) -> None:
    """Mark a turn as played under a human GM. `gm_id` is who told it, unless it is only players' moves."""
    await sql.run(
        "INSERT OR IGNORE INTO human_turns (turn_key, gm_id, is_checked) VALUES (?, ?, ?)",
        (turn_key, gm_id, is_checked),
        runs=Runs.ON_LOOP,
    )


async def has(sql: Sql, turn_key: str) -> bool:
    """Say whether a turn was played under a human GM."""
    return bool(await sql.value("SELECT 1 FROM human_turns WHERE turn_key = ?", (turn_key,)))


async def attach(sql: Sql, turn_key: str, post: Post | None, speaker: str = "") -> None:
    """Tie a turn to the GM's message, in place of any other. The bot links to it, and may never change it."""
    await sql.run(
        "DELETE FROM posts WHERE message_id = (SELECT message_id FROM human_turns WHERE turn_key = ?)",
        (turn_key,),
    )
    place = (post.channel_id, post.message_id) if post else (None, None)
    await sql.run(
        "UPDATE human_turns SET channel_id = ?, message_id = ?, speaker = ? WHERE turn_key = ?",
        (*place, speaker, turn_key),
    )
    if post:
        await sql.run(
            "INSERT OR REPLACE INTO posts (channel_id, message_id, turn_key, inherited) VALUES (?, ?, ?, 1)",
            (*place, turn_key),
        )


async def _posts(sql: Sql, condition: str, *values: object) -> list[GmPost]:
    rows = await sql.all(
        f"""SELECT number, key, gm_id, channel_id, message_id, speaker FROM {_TURNS}
            WHERE message_id IS NOT NULL AND {condition}""",
        values,
    )
    return [GmPost(row[0], row[1], row[2], Post(row[3], row[4]), row[5]) for row in rows]


async def by_message(sql: Sql, message_id: int) -> GmPost | None:
    """Find the GM's post that is this message, even if it has been deleted."""
    return next(iter(await _posts(sql, "message_id = ?", message_id)), None)


async def latest_of(sql: Sql, gm_id: str) -> GmPost | None:
    """Find a GM's latest post that is still in its channel."""
    latest = "gm_id = ? AND message_id IN (SELECT message_id FROM posts) ORDER BY number DESC LIMIT 1"
    return next(iter(await _posts(sql, latest, gm_id)), None)


async def posted_between(sql: Sql, channel_id: str, first: int, last: int) -> list[GmPost]:
    """List the GMs' posts that should be in a channel, from one message's id to another's."""
    there = "channel_id = ? AND message_id BETWEEN ? AND ? AND message_id IN (SELECT message_id FROM posts)"
    return await _posts(sql, there, channel_id, first, last)


async def unchecked(sql: Sql, limit: int) -> list[tuple[int, int]]:
    """Number and tokens of the oldest turns that the scribe has yet to read for changes to sheets."""
    rows = await sql.all(
        f"SELECT number, tokens FROM {_TURNS} WHERE NOT is_checked AND audience IS NULL ORDER BY number LIMIT ?",
        (limit,),
    )
    return [(row[0], row[1]) for row in rows]


async def set_checked(sql: Sql, turn_keys: Collection[str], *, is_checked: bool) -> None:
    """Note that the scribe has read these turns for changes to sheets, or must read them again."""
    await sql.run(
        "UPDATE human_turns SET is_checked = ? WHERE turn_key IN (SELECT value FROM json_each(?))",
        (is_checked, json.dumps(list(turn_keys))),
    )


async def add_readers(sql: Sql, turn_key: str, gm_ids: Iterable[str], *, are_told: bool) -> None:
    """Let these GMs read a private turn."""
    await sql.many(
        "INSERT INTO whisper_readers VALUES (?, ?, ?)", [(turn_key, each, are_told) for each in gm_ids]
    )


async def whispers_for(sql: Sql, gm_id: str, *, only_untold: bool = False) -> list[int]:
    """List the numbers of the private turns that a GM may read."""
    rows = await sql.all(
        """SELECT number FROM whisper_readers JOIN turns ON key = turn_key
           WHERE gm_id = ? AND NOT (? AND is_told) ORDER BY number""",
        (gm_id, only_untold),
    )
    return [row[0] for row in rows]


async def note_told(sql: Sql, gm_id: str, turn_keys: Collection[str]) -> None:
    """Note that these whispers have reached a GM."""
    await sql.run(
        "UPDATE whisper_readers SET is_told = 1 WHERE gm_id = ? AND turn_key IN (SELECT value FROM json_each(?))",
        (gm_id, json.dumps(list(turn_keys))),
    )
