"""Private moves: the notes that they leave for the GM, and reading them again."""

from collections.abc import Collection, Sequence
from functools import partial
from textwrap import wrap

from bot.domain.errors import LongtaleError
from bot.domain.people import Person, Viewer
from bot.domain.stage import Notice, NoticeKind
from bot.domain.state import SCENE_ID, EntityKind, Tracker
from bot.domain.story import Move, Turn
from bot.engine.party.moves import submit
from bot.engine.permissions import require_bot_narrates
from bot.engine.state.editor import StateEditor
from bot.engine.state.pending_changes import PendingChanges
from bot.engine.state.world.validation import DETAIL_LIMIT
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, within
from bot.store.campaign import moves, players, turns
from bot.store.maintenance.erasure import NOBODY

__all__ = [
    "WHISPER_LIMIT",
    "leave_note",
    "note_heard",
    "note_unheard",
    "reread",
    "tell_undone",
    "try_again",
    "unheard",
    "whisper",
]

WHISPER_LIMIT = 1000
_ANSWER_KEPT = 1200  # characters: a reply of the usual length, whose end may hold the clue


async def whisper(table: Table, person: Person, text: str, *, scene: str = SCENE_ID) -> None:
    """Make a private move. It is answered at once whatever the pace, and is not the player's post for a round."""
    require_bot_narrates(table.campaign)
    await submit(
        table, person, within(text, WHISPER_LIMIT, "A whisper"), urgent=True, private=True, scene=scene
    )


async def try_again(table: Table, person: Person) -> None:
    """Ask again for an answer to a whisper that failed."""
    table.require_playing()
    require_bot_narrates(table.campaign, "They have not seen that whisper: `/undo` it, and whisper again.")
    async with table.change() as sql:
        own = [move for move in await moves.pending(sql, Viewer(person.id)) if move.audience]
        if not own:
            raise LongtaleError("Your whisper has been answered since. `/whisper` with no text shows it.")
        await moves.urge(sql, own)


async def leave_note(state: PendingChanges, whispered: Sequence[Move], answer: str) -> None:
    """Keep a whisper as a private note.

    Public turns do not read private ones, so this is how the GM goes on knowing.
    """
    said = one_line(" ".join(move.text for move in whispered))
    pieces = wrap(f"{said} You answered: {clip(one_line(answer), _ANSWER_KEPT)}", DETAIL_LIMIT)

    async def note(place: int, editor: StateEditor) -> None:
        part = f" ({place + 1} of {len(pieces)})" if len(pieces) > 1 else ""
        name = f"{whispered[0].speaker}'s whisper, turn {editor.turn}{part}"
        made = Tracker(
            id=editor.new_id(),
            kind=EntityKind.NOTE,
            name=name,
            text=pieces[place],
            hidden=True,
            audience=editor.audience,
        )
        await editor.save(None, made)

    # The newest note is read first.
    for place in reversed(range(len(pieces))):
        await state.do(partial(note, place))


async def reread(table: Table, person: Person, back: int = 0) -> tuple[Turn | None, int, list[Move]]:
    """Give their whisper that many before the latest, how many they have, and those not yet answered."""
    viewer = Viewer(person.id)
    async with table.db.read() as sql:
        numbers = await moves.private_turns_of(sql, person.id)
        turn = await turns.get(sql, viewer, numbers[-1 - back % len(numbers)]) if numbers else None
        return turn, len(numbers), [move for move in await moves.pending(sql, viewer) if move.audience]


async def tell_undone(table: Table, whisperers: Sequence[str]) -> None:
    """Tell players that their whispers were undone, as nothing in the channel would show it."""
    text = "🤫 The story was taken back to before a whisper of yours, so that whisper never happened."
    for player_id in whisperers:
        await table.stage.tell(Notice(NoticeKind.INFO, text, player_id))


async def tell_retold(table: Table, whisperers: Collection[str]) -> None:
    """Tell players that the turn before their whisper was redone.

    Their whispers may have spent what the new take never gave, or hurt someone who is not in it.
    """
    text = (
        "🤫 The turn before your whisper was told again. What the whisper changed was done again on top, "
        "as far as it still could be. If it no longer fits, `/undo` takes it back."
    )
    for player_id in set(whisperers) - {NOBODY}:
        await table.stage.tell(Notice(NoticeKind.INFO, text, player_id))


async def note_unheard(table: Table, turn: Turn) -> None:
    """Note that a whisper's answer could not be delivered."""
    async with table.db.write() as sql:
        await players.note_unheard(sql, turn.audience or "", turn.number)


async def unheard(table: Table, player_id: str) -> list[Turn]:
    """Answers that could not be delivered when they were written."""
    async with table.db.read() as sql:
        first = await players.unheard_from(sql, player_id)
        numbers = (
            [each for each in await moves.private_turns_of(sql, player_id) if each >= first] if first else []
        )
        return [turn for each in numbers if (turn := await turns.get(sql, Viewer(player_id), each))]


async def note_heard(table: Table, player_id: str) -> None:
    """Note that the player has had all their answers."""
    async with table.db.write() as sql:
        await players.note_heard(sql, player_id)
