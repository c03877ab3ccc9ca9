"""What code resolved in the latest takes, kept so that one of their rolls can be corrected."""

from bot.store.sqlite.database import Sql


async def keep(sql: Sql, take_key: str, replay: str | None, *, oldest: int) -> None:
    """Store a take's replay, and drop those of turns before the oldest that is still wanted."""
    if replay is not None:
        await sql.run("UPDATE takes SET replay = ? WHERE key = ?", (replay, take_key))
        await sql.run("UPDATE takes SET replay = NULL WHERE replay IS NOT NULL AND turn < ?", (oldest,))


async def latest(sql: Sql, scene: str, last: int, count: int) -> list[str]:
    """Read the replays of a scene's last few public turns up to that one, oldest first."""
    rows = await sql.all(
        """SELECT replay FROM turns JOIN takes ON takes.key = take_key
           WHERE scene = ? AND number <= ? AND audience IS NULL ORDER BY number DESC LIMIT ?""",
        (scene, last, count),
    )
    return [row[0] for row in reversed(rows) if row[0]]


async def forget_all(sql: Sql) -> None:
    """Drop every replay. Each holds copies of sheets, and needs the campaign's secret."""
    await sql.run("UPDATE takes SET replay = NULL WHERE replay IS NOT NULL")
