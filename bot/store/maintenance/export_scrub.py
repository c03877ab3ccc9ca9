"""What changes in a copy of a campaign's file as it leaves one table, or comes to another."""

from pathlib import Path

import aiosqlite

from bot.domain.people import GM, Viewer
from bot.store.campaign import events, meta, players, turns
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Sql

LOCAL_META = meta.patterns(meta.Scope.PLACE, meta.Scope.PLAYER, meta.Scope.REQUEST)
_WITHHELD = f"NOT coalesce({VISIBLE}, 0)"


async def _columns_like(sql: Sql, pattern: str) -> list[tuple[str, str]]:
    rows = await sql.all(
        """SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
           WHERE t.type = 'table' AND t.rootpage AND c.name LIKE ?""",
        (pattern,),
    )
    return [(row[0], row[1]) for row in rows]


async def withhold(sql: Sql, viewer: Viewer) -> None:
    """Remove all that is private to someone else: any row of any table whose `audience` is not theirs."""
    if viewer.sees_private:
        return
    values = eyes(viewer)
    # With the secret, a host could work out the rolls to come.
    await sql.run("DELETE FROM meta WHERE name = 'secret'")
    private = [table for table, _ in await _columns_like(sql, "audience")]
    if any([await sql.one(f'SELECT 1 FROM "{table}" WHERE {_WITHHELD}', values) for table in private]):
        await sql.run("UPDATE players SET unheard_from = NULL")
        await _withhold_events(sql, viewer)
        for table in private:
            if table != "events":
                await sql.run(f'DELETE FROM "{table}" WHERE {_WITHHELD}', values)
        await events.bring_back_to(sql, await turns.last_number(sql, GM))
    await _drop_unused_text(sql)


async def _withhold_events(sql: Sql, viewer: Viewer) -> None:
    """What a private turn did that everyone can see, such as lost HP, stays done without its reason."""
    values = eyes(viewer)
    await sql.run(f"DELETE FROM events WHERE entity IN (SELECT id FROM entities WHERE {_WITHHELD})", values)
    await sql.run(f"DELETE FROM entities WHERE {_WITHHELD}", values)
    await sql.run(f"UPDATE events SET reason = '' WHERE {_WITHHELD}", values)
    rows = await sql.all(
        f"""SELECT id FROM events WHERE {_WITHHELD} AND NOT (
                entity IN (SELECT id FROM entities WHERE NOT hidden AND kind IS NOT NULL)
                AND coalesce(iif(field GLOB 'entry:*', json_extract(coalesce(after, before), '$.audience'), NULL)
                             = :viewer, 1)
                AND id IN (SELECT max(id) FROM events WHERE live GROUP BY entity, field))""",
        values,
    )
    gone = {row[0] for row in rows}
    await events.delete(sql, [each for each in await events.after_turn(sql, -1) if each.id in gone])


async def _drop_unused_text(sql: Sql) -> None:
    used = " UNION ".join(
        f'SELECT "{column}" FROM "{table}"' for table, column in await _columns_like(sql, "%revision_id")
    )
    await sql.run(
        f"""WITH RECURSIVE chain (id) AS ({used} UNION SELECT replaces FROM revisions JOIN chain USING (id))
            DELETE FROM revisions WHERE id NOT IN (SELECT id FROM chain WHERE id IS NOT NULL)"""
    )


async def unseat(sql: Sql) -> None:
    """Keep Discord's messages as links only. An archive must not set the bot editing or deleting any."""
    await sql.run("UPDATE posts SET inherited = 1")
    await sql.run(
        """INSERT OR IGNORE INTO posts (message_id, turn_key, channel_id, inherited)
           SELECT message_id, key, channel_id, 1 FROM moves JOIN turns ON number = turn
           WHERE message_id IS NOT NULL AND channel_id IS NOT NULL AND moves.audience IS NULL"""
    )
    await sql.run("UPDATE moves SET channel_id = NULL, message_id = NULL")
    await sql.run("DELETE FROM posts WHERE channel_id = '' OR channel_id GLOB '*[^0-9]*'")
    await sql.run("DELETE FROM deliveries")
    await sql.run("DELETE FROM cursors")
    await players.forget_questions(sql)
    await sql.many("DELETE FROM meta WHERE name GLOB ?", [(each,) for each in LOCAL_META])


async def is_blank(sql: Sql) -> bool:
    """Nothing has been played or written, and nobody has joined or been removed."""
    return not await sql.value(
        """SELECT EXISTS (SELECT 1 FROM revisions) OR EXISTS (SELECT 1 FROM events)
               OR EXISTS (SELECT 1 FROM kept_out) OR EXISTS (SELECT 1 FROM players WHERE presence != 'watching')
               OR EXISTS (SELECT 1 FROM meta WHERE name GLOB 'sheet draft *' AND value != 'null')"""
    )


async def turn_keys(sql: Sql) -> list[str]:
    return [row[0] for row in await sql.all("SELECT key FROM turns ORDER BY number")]


async def has_bad_values(sql: Sql) -> bool:
    return bool(
        await sql.value(
            """SELECT EXISTS (SELECT 1 FROM meta WHERE NOT json_valid(value))
                   OR EXISTS (SELECT 1 FROM meta WHERE name = 'stamp' AND value GLOB '*[^0-9]*')
                   OR EXISTS (SELECT 1 FROM takes WHERE NOT json_valid(outcome))
                   OR EXISTS (SELECT 1 FROM revisions WHERE tokens NOT BETWEEN 0 AND 1e9)
                   OR EXISTS (SELECT 1 FROM turns WHERE tokens NOT BETWEEN 0 AND 1e9)"""
        )
    )


async def replace_with(sql: Sql, source: Path) -> None:
    """Overwrite the whole file, in one step. Not for use inside a transaction."""
    async with aiosqlite.connect(source) as connection:
        await sql.wait_for(connection.backup(sql.connection))


async def backdate(server: Sql, campaign_id: int, created_at: float) -> None:
    await server.run("UPDATE campaigns SET created_at = ? WHERE id = ?", (created_at, campaign_id))
