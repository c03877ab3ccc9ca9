"""How a turn looks in the channel, and the buttons under it."""

import discord

from bot.domain.results import FightTurn
from bot.domain.story import Delivery, Turn
from bot.engine.party import moves
from bot.engine.table.table import Table
from bot.engine.wording.fight_summary import brief_lines
from cogs.core.admission import MOVE, REQUEST
from cogs.dice.roll_buttons import check_buttons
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
    """Write out a turn: its narration, and under it the small lines of rolls and changes."""
    return f"{turn.narration}\n{small(plain(chr(10).join(brief_lines(turn.outcome))))}"


def pieces(turn: Turn) -> list[str]:
    """Split a turn's text into its messages."""
    return split(text_of(turn))


def buttons(table: Table, delivery: Delivery) -> list[Item]:
    """Make the buttons under a reply. Only the latest has any."""
    if not (delivery.turn and delivery.is_latest):
        return []
    is_fight = any(isinstance(each, FightTurn) for each in delivery.turn.outcome.results)
    return [
        *check_buttons(table, delivery.turn),
        *choice_buttons(table, delivery.turn),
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
