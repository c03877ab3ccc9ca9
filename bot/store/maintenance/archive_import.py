"""The SQL for importing an archive: checking its files and the campaign that it replaces, and putting it in place."""

from pathlib import Path

import aiosqlite

from bot.store.sqlite.database import Sql


async def is_blank(sql: Sql) -> bool:
    """Whether nothing has been played or written, and nobody has joined or been removed."""
    return not await sql.value(
        """SELECT EXISTS (SELECT 1 FROM revisions) OR EXISTS (SELECT 1 FROM events)
               OR EXISTS (SELECT 1 FROM kept_out) OR EXISTS (SELECT 1 FROM players WHERE presence != 'watching')
               OR EXISTS (SELECT 1 FROM meta WHERE name GLOB 'sheet draft *' AND value != 'null')"""
    )


async def turn_keys(sql: Sql) -> list[str]:
    """Every turn's key, in order, private turns included."""
    return [row[0] for row in await sql.all("SELECT key FROM turns ORDER BY number")]


async def has_bad_values(sql: Sql) -> bool:
    """Whether the file has JSON that does not parse, or a stamp or token count out of range."""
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
    """Overwrite the whole file with another, in one step. Not for use inside a transaction."""
    async with aiosqlite.connect(source) as connection:
        await sql.wait_for(connection.backup(sql.connection))


async def backdate(server: Sql, campaign_id: int, created_at: float) -> None:
    """Give a restored campaign the date on which it was first started."""
    await server.run("UPDATE campaigns SET created_at = ? WHERE id = ?", (created_at, campaign_id))
