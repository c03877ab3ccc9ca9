"""Topics that someone has asked to keep out of the story."""

from bot.store.sqlite.database import Runs, Sql


async def topics(sql: Sql) -> dict[int, str]:
    return {row[0]: row[1] for row in await sql.all("SELECT id, topic FROM kept_out ORDER BY id")}


async def add(sql: Sql, topic: str) -> None:
    await sql.run("INSERT INTO kept_out (topic) VALUES (?)", (topic,), runs=Runs.ON_LOOP)


async def remove(sql: Sql, topic: str) -> None:
    await sql.run("DELETE FROM kept_out WHERE topic = ?", (topic,))
