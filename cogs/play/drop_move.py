"""Dropping a move that keeps a turn from being told."""

from bot.domain.story import MoveKind
from bot.engine.party import moves
from bot.engine.table.table import Table
from bot.engine.text import one_line
from cogs.ui.answers import answer, plain, small, update
from cogs.ui.controls import MAX_CHOICES, Item, Press, control, option, view_of

_ALL = "all"


def button(table: Table) -> Item:
    """Make the Drop a move button, for the notice of a failed turn."""
    return ASK.button(table, "Drop a move…")


@control("drop_ask")
async def ASK(press: Press) -> None:
    """List the waiting moves that the person may drop."""
    waiting = await moves.droppable(press.table, press.person)
    choices = [
        option(move.speaker, str(move.id), "Go on" if move.kind is MoveKind.GO_ON else one_line(move.text))
        for move in waiting[: MAX_CHOICES - 1]
    ]
    if len(waiting) > 1:
        choices.append(option(f"All {len(waiting):,} of them", f"{_ALL} {max(move.id for move in waiting)}"))
    await answer(
        press.interaction,
        "The GM will never read the move that you drop, and answers the rest at once.",
        view=view_of(DROP.select(press.table, "Drop…", choices)),
    )


@control("drop_move")
async def DROP(press: Press) -> None:
    """Drop the chosen move, or all of them, and tell the table."""
    which, _, number = press.chosen[0].rpartition(" ")
    ids = range(int(number) + 1) if which == _ALL else [int(number)]
    said = await moves.drop(press.table, press.person, ids)
    await update(press.interaction, "Dropped.")
    await answer(press.interaction, small(plain(said)), private=False)
