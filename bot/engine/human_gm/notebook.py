"""A human GM's private notes and secret rolls. Nobody else can read them: no co-GM, no host and no model."""

from collections.abc import Sequence

from bot.domain.errors import LongtaleError
from bot.domain.human_gm import GmNote
from bot.domain.people import Person
from bot.engine.permissions import require_gm
from bot.engine.table.table import Table
from bot.engine.text import clip, within
from bot.store.campaign import gm_notes

NOTE_LIMIT = 3500
MOST_NOTES = 200
ROLLS_KEPT = 8
_ROLL_LIMIT = 300
_KEEP = "keep a GM's notes"


async def notes_of(table: Table, gm: Person, *, rolls: bool = False) -> list[GmNote]:
    """List a GM's notes, or their latest secret rolls, newest first."""
    require_gm(gm, table.campaign, _KEEP, or_standing_by=True)
    async with table.db.read() as sql:
        return await gm_notes.of(sql, gm.id, rolls=rolls)


async def write(table: Table, gm: Person, text: str, note_id: int | None = None) -> int | None:
    """Add a note or rewrite one, and return its id. No text deletes it."""
    require_gm(gm, table.campaign, _KEEP, or_standing_by=True)
    text = within(text, NOTE_LIMIT, "A note")
    async with table.db.write() as sql:
        ids = [each.id for each in await gm_notes.of(sql, gm.id)]
        if note_id is not None and note_id in ids:
            await (
                gm_notes.revise(sql, gm.id, note_id, text) if text else gm_notes.remove(sql, gm.id, note_id)
            )
            return note_id if text else None
        if text and len(ids) >= MOST_NOTES:
            raise LongtaleError(
                "You have {limit} notes, which is the limit. Delete one first.", limit=MOST_NOTES
            )
        return await gm_notes.add(sql, gm.id, text) if text else None


async def keep_roll(table: Table, gm: Person, lines: Sequence[str]) -> None:
    """Keep a GM's secret roll, in place of their oldest once there are enough."""
    async with table.db.write() as sql:
        await gm_notes.add(sql, gm.id, clip("; ".join(lines), _ROLL_LIMIT), is_roll=True)
        for old in (await gm_notes.of(sql, gm.id, rolls=True))[ROLLS_KEPT:]:
            await gm_notes.remove(sql, gm.id, old.id)
