"""A human GM's own notes and secret rolls. Every query names the GM, so none can reach another's."""

from bot.domain.human_gm import GmNote
from bot.store.sqlite.database import Runs, Sql


async def of(sql: Sql, gm_id: str, *, rolls: bool = False) -> list[GmNote]:
    """List a GM's notes, or their secret rolls, newest first."""
    rows = await sql.all(
        "SELECT id, text FROM gm_notes WHERE audience = ? AND is_roll = ? ORDER BY id DESC", (gm_id, rolls)
    )
    return [GmNote(*row) for row in rows]


async def add(sql: Sql, gm_id: str, text: str, *, is_roll: bool = False) -> int:
    """Store a note or a secret roll, and return its id."""
    query = "INSERT INTO gm_notes (audience, is_roll, text) VALUES (?, ?, ?) RETURNING id"
    return int(await sql.value(query, (gm_id, is_roll, text), runs=Runs.ON_LOOP))


async def revise(sql: Sql, gm_id: str, note_id: int, text: str) -> None:
    """Give a note new text."""
    await sql.run("UPDATE gm_notes SET text = ? WHERE audience = ? AND id = ?", (text, gm_id, note_id))


async def remove(sql: Sql, gm_id: str, note_id: int) -> None:
    """Delete a note or a secret roll."""
    await sql.run("DELETE FROM gm_notes WHERE audience = ? AND id = ?", (gm_id, note_id))
