"""Which messages show each reply, and whether they are up to date."""

from bot.domain.people import EVERYONE, GM
from bot.domain.story import Delivery, Post
from bot.store.campaign import turns
from bot.store.sqlite.database import Runs, Sql


async def want(sql: Sql, turn_key: str, *, afresh: bool = False, if_posted: bool = False) -> int:
    """Note that the reply needs showing, mending or removing, and return the version that is due.

    `afresh` has it posted even if its messages were removed. `if_posted` only mends those that it has.
    """
    return int(
        await sql.value(
            """INSERT INTO deliveries (turn_key, wanted, shown) VALUES (:key, 1 + :mend, :mend)
               ON CONFLICT DO UPDATE SET wanted = wanted + 1, shown = shown * (NOT :afresh) RETURNING wanted""",
            {"key": turn_key, "afresh": afresh, "mend": if_posted},
            runs=Runs.ON_LOOP,
        )
    )


async def disown(sql: Sql, turn_key: str) -> None:
    """Leave the reply's messages as they are from now on."""
    await sql.run("UPDATE posts SET inherited = 1 WHERE turn_key = ?", (turn_key,))


async def due(sql: Sql) -> list[Delivery]:
    """List the replies that the channel is behind on.

    Oldest first. The caller shows a private turn to its audience alone.
    """
    rows = await sql.all("SELECT turn_key, wanted, shown FROM deliveries WHERE shown < wanted")
    newest = await turns.last_number(sql, EVERYONE) if rows else 0
    found = []
    for key, wanted, shown in rows:
        turn = await turns.by_key(sql, GM, key)
        takes = await turns.take_keys(sql, turn.number) if turn else ()
        is_latest = turn is not None and turn.number == newest
        found.append(Delivery(key, wanted, turn, await posts(sql, key), takes, is_latest, shown > 0))
    return sorted(found, key=lambda each: each.turn.number if each.turn else 0)


async def settle(sql: Sql, delivery: Delivery, *, has_buttons: bool) -> None:
    """Note that a version of a reply is shown, or that a removed one is gone."""
    if delivery.turn is None:
        await sql.run("DELETE FROM posts WHERE turn_key = ?", (delivery.turn_key,))
        await sql.run(
            "DELETE FROM deliveries WHERE turn_key = ? AND wanted = ?", (delivery.turn_key, delivery.version)
        )
    else:
        await sql.run(
            "UPDATE deliveries SET shown = ?, has_buttons = ? WHERE turn_key = ?",
            (delivery.version, has_buttons, delivery.turn_key),
        )


async def want_buttons_moved(sql: Sql) -> None:
    """Mark for mending the replies that must gain or lose buttons: only the latest turn may have any."""
    await sql.run(
        """UPDATE deliveries SET wanted = wanted + 1 WHERE turn_key IN (
               SELECT turn_key FROM deliveries WHERE has_buttons
               UNION SELECT * FROM (SELECT key FROM turns WHERE audience IS NULL ORDER BY number DESC LIMIT 1))"""
    )


async def posts(sql: Sql, turn_key: str) -> tuple[Post, ...]:
    """The reply's messages that this branch may change, in order."""
    rows = await sql.all(
        "SELECT channel_id, message_id FROM posts WHERE turn_key = ? AND NOT inherited ORDER BY message_id",
        (turn_key,),
    )
    return tuple(Post(*row) for row in rows)


async def add_post(sql: Sql, turn_key: str, post: Post) -> None:
    """Record a message as part of a reply."""
    await sql.run(
        "INSERT OR IGNORE INTO posts (message_id, turn_key, channel_id) VALUES (?, ?, ?)",
        (post.message_id, turn_key, post.channel_id),
        runs=Runs.ON_LOOP,
    )


async def drop_post(sql: Sql, message_id: int) -> None:
    """Forget a message."""
    await sql.run("DELETE FROM posts WHERE message_id = ?", (message_id,))


async def move_post(sql: Sql, post: Post, turn_key: str) -> None:
    """Make a message part of another reply."""
    await sql.run("UPDATE posts SET turn_key = ? WHERE message_id = ?", (turn_key, post.message_id))


async def is_post(sql: Sql, message_id: int) -> bool:
    """Say whether a message is part of any reply."""
    return bool(await sql.value("SELECT 1 FROM posts WHERE message_id = ?", (message_id,)))


async def forget_note(sql: Sql, name: str) -> None:
    """Delete a value that a stage kept in `meta`."""
    await sql.run("DELETE FROM meta WHERE name = ?", (name,))


async def first_post(sql: Sql, number: int) -> Post | None:
    """Where a turn that everyone saw begins in Discord, or if a human GM told it, their own message."""
    row = await sql.one(
        """SELECT channel_id, message_id,
                  EXISTS (SELECT 1 FROM human_turns WHERE message_id = posts.message_id) AS is_gms
               FROM posts JOIN turns ON key = turn_key WHERE number = :number AND audience IS NULL
           UNION ALL SELECT channel_id, message_id, 0 FROM moves
               WHERE turn = :number AND message_id IS NOT NULL AND audience IS NULL
           ORDER BY is_gms DESC, message_id LIMIT 1""",
        {"number": number},
    )
    return Post(row[0], row[1]) if row else None


async def cursor(sql: Sql, channel_id: str) -> int | None:
    """The newest message of the channel that has been dealt with."""
    message_id: int | None = await sql.value(
        "SELECT message_id FROM cursors WHERE channel_id = ?", (channel_id,)
    )
    return message_id


async def advance_cursor(sql: Sql, post: Post) -> None:
    """Note that a channel has been dealt with up to this message."""
    await sql.run(
        """INSERT INTO cursors VALUES (?, ?)
           ON CONFLICT DO UPDATE SET message_id = max(message_id, excluded.message_id)""",
        (post.channel_id, post.message_id),
        runs=Runs.ON_LOOP,
    )
