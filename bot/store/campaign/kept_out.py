"""Topics that someone has asked to keep out of the story."""

from bot.store.sqlite.database import Runs, Sql


async def topics(sql: Sql) -> dict[int, str]:
    """List the topics by id."""
    return {row[0]: row[1] for row in await sql.all("SELECT id, topic FROM kept_out ORDER BY id")}


async def add(sql: Sql, topic: str) -> None:
    """Add a topic."""
    await sql.run("INSERT INTO kept_out (topic) VALUES (?)", (topic,), runs=Runs.ON_LOOP)


async def remove(sql: Sql, topic: str) -> None:
    """Remove a topic."""
    await sql.run("DELETE FROM kept_out WHERE topic = ?", (topic,))
