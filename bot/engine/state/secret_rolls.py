"""Rolls that only their roller and the GM see. Each is a private note, which the GM reads for a few turns."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, GM, Person
from bot.domain.state import EntityKind, Sheet, Tracker
from bot.domain.story import Turn
from bot.engine.party import membership
from bot.engine.party.player_names import seat
from bot.engine.state.editor import StateEditor
from bot.engine.state.world.validation import DETAIL_LIMIT
from bot.engine.table.table import Table
from bot.engine.text import clip
from bot.store.campaign import entities, events, turns
from bot.store.sqlite.database import Sql

TURNS_READ = 3  # public ones
OPEN_LIMIT = 10  # of one player's, so that they cannot crowd that player's whispers out of the prompt
_MARK = "-roll"  # ends the id of such a note, whatever it comes to be called


async def leave_note(
    table: Table, sql: Sql, person: Person, sheet: Sheet | None, lines: Sequence[str]
) -> str:
    """Keep a secret roll for the GM, within the caller's `table.change`. Returns the name that it is under."""
    await membership.admit(table, sql, person)
    name = await seat(sql, person)
    by = sheet.name if sheet else name
    if sum(each.audience == person.id for each in await _open_notes(sql)) >= OPEN_LIMIT:
        raise LongtaleError(
            "The GM already has {limit} secret rolls of yours. Play on for a few turns first.",
            limit=OPEN_LIMIT,
        )
    last = await turns.last_number(sql, GM)
    editor = StateEditor(table, sql, GM, last, player_id=person.id, audience=person.id)
    note = Tracker(
        id=f"{table.house.new_key()}{_MARK}",
        kind=EntityKind.NOTE,
        name=f"{by}'s secret roll, after turn {last}",
        text=clip("; ".join(lines), DETAIL_LIMIT),
        hidden=True,
        audience=person.id,
    )
    await editor.save(None, note)
    return by


async def finish_read(table: Table, sql: Sql, turn: Turn) -> None:
    """Take out of the prompt the notes that this stored turn is the last to read. A rewind of it brings them back."""
    for note in [] if turn.audience else await _open_notes(sql):
        made = (await events.history(sql, GM, note.id))[-1].turn
        if len(await turns.sizes(sql, EVERYONE, made + 1, turn.number, TURNS_READ)) == TURNS_READ:
            editor = StateEditor(table, sql, GM, turn.number, turn.take_key, scene=turn.scene)
            await editor.save(note, replace(note, done=True))


async def _open_notes(sql: Sql) -> list[Tracker]:
    notes = await entities.current(sql, GM, Tracker, EntityKind.NOTE)
    return [each for each in notes if each.audience and each.id.endswith(_MARK)]
