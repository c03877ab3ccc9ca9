"""`/redo`, `/undo` and `/drop` at the terminal."""

from bot.cli.terminal import say
from bot.domain.people import Person
from bot.engine.party import moves
from bot.engine.rewind import undo_redo
from bot.engine.table.table import Table


async def redo(table: Table, person: Person, note: str) -> None:
    """Have the latest turn told again, with a note if one is given."""
    await undo_redo.redo(table, person, note)


async def undo(table: Table, person: Person, _: str) -> None:
    """Take back the latest turn, or the player's unanswered moves."""
    done = await undo_redo.undo(table, person)
    say("\n".join([done.said, *done.conflicts]))


async def drop(table: Table, person: Person, _: str) -> None:
    """Drop every waiting move, whoever made it."""
    say(await moves.drop(table, person, {move.id for move in await moves.droppable(table, person)}))
