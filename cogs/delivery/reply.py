"""How a turn looks in the channel, and the buttons under it."""

import discord

from bot.domain.results import FightTurn, NotePassed
from bot.domain.story import Delivery, Turn
from bot.engine.party import moves
from bot.engine.state.handouts import passes_a_note
from bot.engine.table.table import Table
from bot.engine.wording.fight_summary import brief_lines
from bot.engine.wording.handouts import handouts_of, without_handouts
from bot.engine.wording.results import result_lines
from cogs.core.admission import MOVE, REQUEST
from cogs.dice.roll_buttons import check_buttons
from cogs.evening.handouts import note_button, quoted
from cogs.fights.choice_buttons import choice_buttons
from cogs.fights.commands import FIGHT_PANEL
from cogs.fights.details import details_button
from cogs.rewind import commands
from cogs.sheets.sheet_panel import MY_SHEET
from cogs.ui.answers import plain, small
from cogs.ui.controls import Item, Press, control
from cogs.ui.splitting import split
from cogs.world.tracker_embed import SCENE


def text_of(turn: Turn) -> str:
    """Write out a turn: its narration, its handouts, and under them the small lines of rolls and changes."""
    lines = [
        *brief_lines(without_handouts(turn.outcome)),
        *result_lines([NotePassed()] * passes_a_note(turn)),
    ]
    given = [quoted(each) for each in handouts_of(turn.outcome)]
    return ("\n\n" if given else "\n").join([turn.narration, *given, small(plain("\n".join(lines)))])


def pieces(turn: Turn) -> list[str]:
    """Split a turn's text into its messages."""
    return split(text_of(turn))


def buttons(table: Table, delivery: Delivery) -> list[Item]:
    """Make the buttons under a reply. An older one keeps only the way to its private note."""
    if delivery.turn is None:
        return []
    if not delivery.is_latest:
        return note_button(table, delivery.turn)
    is_fight = any(isinstance(each, FightTurn) for each in delivery.turn.outcome.results)
    return [
        *check_buttons(table, delivery.turn),
        *choice_buttons(table, delivery.turn),
        *note_button(table, delivery.turn),
        *[FIGHT_PANEL.button(table, "Fight", emoji="⚔️")] * is_fight,
        GO_ON.button(table, "Go on", style=discord.ButtonStyle.primary),
        MY_SHEET.button(table, "My sheet"),
        SCENE.button(table, "Scene"),
        *details_button(table, delivery.turn),
        *commands.buttons(table, delivery),
    ]


@control("go_on", admits=MOVE)
async def GO_ON(press: Press) -> None:
    """Have the GM answer now, or carry on with no new move."""
    await moves.go_on(press.table, press.person)
    await press.interaction.response.defer()


@control("try_again", admits=REQUEST)
async def TRY_AGAIN(press: Press) -> None:
    """Try a failed turn again, and remove the notice of its failure."""
    await moves.try_again(press.table)
    await press.interaction.response.defer()
    await press.interaction.delete_original_response()
