"""Changes to turns that are already in the log. Triggers carry each one on to summaries and search."""

from bot.domain.context import PartKind
from bot.domain.story import Post, Text
from bot.store.campaign import meta, revisions
from bot.store.sqlite.database import Sql


async def choose_take(sql: Sql, number: int, take_key: str) -> None:
    """Make a take the one that stands for its turn."""
    await sql.run("UPDATE turns SET take_key = ? WHERE number = ?", (take_key, number))


async def revise_take(sql: Sql, take_key: str, text: Text) -> None:
    """Give a take new text. With none, its earlier wordings go too."""
    last = await sql.value("SELECT revision_id FROM takes WHERE key = ?", (take_key,))
    revision = await revisions.add(sql, text, last if text.text else None)
    await sql.run("UPDATE takes SET revision_id = ? WHERE key = ?", (revision, take_key))
    if not text.text:
        await revisions.forget(sql, [last])


async def restamp(sql: Sql, number: int, tokens: int) -> None:
    """Mark a turn's text as changed, so that what was derived from it is made again."""
    stamp = await meta.count_up(sql, "stamp")
    await sql.run("UPDATE turns SET stamp = ?, tokens = ? WHERE number = ?", (stamp, tokens, number))


async def forget_moves_read(sql: Sql, number: int) -> None:
    """Drop the moves from the record of what a turn read, so that a deleted one does not live on there."""
    await sql.run(
        "DELETE FROM reading_parts WHERE kind = ? AND take_key IN (SELECT key FROM takes WHERE turn = ?)",
        (PartKind.MOVES, number),
    )
    await _sweep(sql)


async def count_from(sql: Sql, first: int) -> int:
    """Count the public turns from this one on."""
    return int(await sql.value("SELECT count(*) FROM turns WHERE number >= ? AND audience IS NULL", (first,)))


async def posts_from(sql: Sql, first: int) -> tuple[list[Post], list[Post]]:
    """The messages of those turns' replies, and of their moves and the waiting ones."""
    replies = await sql.all(
        "SELECT channel_id, message_id FROM posts JOIN turns ON key = turn_key WHERE number >= ? AND NOT inherited",
        (first,),
    )
    moves = await sql.all(
        "SELECT channel_id, message_id FROM moves WHERE (turn >= ? OR turn IS NULL) AND message_id", (first,)
    )
    return [Post(*row) for row in replies], [Post(*row) for row in moves]


async def remove_turns(sql: Sql, first: int, *, unpost: bool) -> None:
    """Delete this turn and every later one.

    With their moves, takes and every wording of those. `unpost` leaves their replies due for removal.
    """
    keys = "turn_key IN (SELECT key FROM turns WHERE number >= ?)"
    if unpost:
        await sql.run(f"UPDATE deliveries SET wanted = wanted + 1, has_buttons = 0 WHERE {keys}", (first,))
    else:
        await sql.run(f"DELETE FROM deliveries WHERE {keys}", (first,))
    await sql.run(f"DELETE FROM posts WHERE {keys} AND (inherited OR NOT ?)", (first, unpost))
    texts = await sql.all(
        "SELECT revision_id FROM moves WHERE turn >= ?1 UNION ALL SELECT revision_id FROM takes WHERE turn >= ?1",
        (first,),
    )
    await sql.run("DELETE FROM turns WHERE number >= ?", (first,))
    await revisions.forget(sql, (row[0] for row in texts))
    await _sweep(sql)


async def inherit_posts(sql: Sql) -> None:
    """Disown every message. The messages so far stay good for links, but are no longer this branch's to change."""
    await sql.run("DELETE FROM posts WHERE turn_key NOT IN (SELECT key FROM turns)")
    await sql.run("UPDATE posts SET inherited = 1")
    await sql.run("DELETE FROM deliveries")


async def _sweep(sql: Sql) -> None:
    await sql.run(
        "DELETE FROM revisions WHERE digest IS NOT NULL AND id NOT IN (SELECT revision_id FROM reading_parts)"
    )
