"""Many turns at once, for an import. Adding them one by one would take a round trip for every move."""

import json
from collections.abc import Sequence
from itertools import count

from bot.domain.story import Post, Text, Turn
from bot.store.campaign import meta
from bot.store.sqlite.database import Sql


async def known_keys(sql: Sql, keys: Sequence[str]) -> set[str]:
    """Say which of these turns' keys the story has already."""
    rows = await sql.all(
        "SELECT key FROM turns WHERE key IN (SELECT value FROM json_each(?))", (json.dumps(keys),)
    )
    return {row[0] for row in rows}


async def add(sql: Sql, told: Sequence[tuple[Turn, Text]]) -> None:
    """Append public turns, each with its narration and with moves that are not saved yet."""
    stamp = await meta.get(sql, "stamp", 0)
    await meta.put(sql, "stamp", stamp + len(told))
    ids = count((await sql.value("SELECT seq FROM sqlite_sequence WHERE name = 'revisions'") or 0) + 1)
    texts, turns, takes, moves = [], [], [], []
    for place, (turn, narration) in enumerate(told, start=1):
        turns.append((turn.number, turn.key, turn.take_key, stamp + place, turn.tokens, turn.created_at))
        for move in turn.moves:
            texts.append((revision := next(ids), move.text, move.tokens))
            moves.append(
                (
                    turn.number,
                    move.kind,
                    move.player_id,
                    move.speaker,
                    revision,
                    move.said_at,
                    move.arrived_at,
                    move.post and move.post.channel_id,
                    move.post and move.post.message_id,
                )
            )
        texts.append((revision := next(ids), narration.text, narration.tokens))
        takes.append((turn.take_key, turn.number, revision))
    await sql.many("INSERT INTO revisions (id, text, tokens) VALUES (?, ?, ?)", texts)
    await sql.many(
        "INSERT INTO turns (number, key, take_key, stamp, tokens, created_at) VALUES (?, ?, ?, ?, ?, ?)",
        turns,
    )
    await sql.many("INSERT INTO takes (key, turn, revision_id, outcome) VALUES (?, ?, ?, '{}')", takes)
    await sql.many(
        """INSERT INTO moves (turn, kind, player_id, speaker, revision_id, said_at, arrived_at, channel_id,
                              message_id, urgent)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)""",
        moves,
    )


async def link(sql: Sql, posts: Sequence[tuple[str, Post]]) -> None:
    """Tie turns, by key, to messages that someone else posted: good for links, not ours to change."""
    await sql.many(
        "INSERT OR IGNORE INTO posts (message_id, turn_key, channel_id, inherited) VALUES (?, ?, ?, 1)",
        [(post.message_id, key, post.channel_id) for key, post in posts],
    )
