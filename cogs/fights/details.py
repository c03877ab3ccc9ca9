"""The Details button: every roll and change of a turn, which the reply itself has no room for."""

from bot.domain.results import RollMade
from bot.domain.story import Turn
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.wording.fight_summary import brief_lines, is_fight_turn
from bot.engine.wording.results import outcome_lines
from cogs.core.admission import READING
from cogs.ui.answers import answer, plain
from cogs.ui.controls import Item, Press, control, view_of


def details_button(table: Table, turn: Turn) -> list[Item]:
    """Make the button, if the reply leaves anything out."""
    is_whole = not any(isinstance(each, RollMade) and each.is_working for each in turn.outcome.results)
    if is_fight_turn(turn.outcome):
        is_whole = list(brief_lines(turn.outcome)) == list(outcome_lines(turn.outcome))
    return [] if is_whole else [DETAILS.button(table, "Details", turn.number)]


@control("details", admits=READING)
async def DETAILS(press: Press) -> None:
    """Show the person a public turn's arithmetic, and offer the turn before."""
    turn = await delivery_state.public_turn(press.table, int(press.argument))
    if turn is None:
        await answer(press.interaction, "There is no such turn in the story.")
        return
    lines = plain("\n".join(outcome_lines(turn.outcome))) or "Nothing was rolled or changed."
    earlier = [DETAILS.button(press.table, "◀ The turn before", turn.number - 1)] * (turn.number > 1)
    await answer(press.interaction, f"**Turn {turn.number:,}**\n{lines}", view=view_of(*earlier))
