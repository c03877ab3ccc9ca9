"""How a player's roll looks, and the Roll buttons under a reply."""

import discord

from bot.domain.story import Post, Turn
from bot.engine.party import moves
from bot.engine.rules.dice import Roll
from bot.engine.state import player_rolls
from bot.engine.table.table import Table
from bot.engine.text import clip
from bot.engine.wording.rolls import verdict, working
from cogs.core.admission import MOVE
from cogs.core.client import Interaction
from cogs.ui.answers import answer, plain
from cogs.ui.controls import Item, Press, control
from cogs.ui.embed_parts import fitted


def roll_text(by: str, roll: Roll) -> str:
    """Write out a roll: who rolled, the total and the verdict, and under them the working."""
    label = f" {plain(roll.label)}:" if roll.label else ""
    total = " ".join(filter(None, [f"**{roll.total}**", verdict(roll.result)]))
    return f"🎲 **{plain(by)}** rolls{label} {total}\n-# {fitted(working(roll.result), 1200)}"


async def show_roll(interaction: Interaction, table: Table, rolled: player_rolls.Rolled) -> None:
    """Post a roll for the table, and record that message as its move's."""
    unheard = "" if rolled.move else "\n-# The campaign is paused, so the GM will not see this."
    shown = await answer(interaction, roll_text(rolled.by, rolled.roll) + unheard, private=False)
    if shown and rolled.move:
        await moves.shown_as(table, rolled.move, Post(table.branch.channel_id, shown))


def check_buttons(table: Table, turn: Turn) -> list[Item]:
    """Make a Roll button for each check that a turn asks for."""
    return [
        ROLL.button(
            table,
            f"Roll {check.label} ({clip(check.character, 20)})",
            f"{turn.take_key}:{number}",
            style=discord.ButtonStyle.success,
            emoji="🎲",
        )
        for number, check in enumerate(turn.outcome.checks)
    ]


@control("roll_check", admits=MOVE)
async def ROLL(press: Press) -> None:
    """Roll a check that the GM asked for."""
    take_key, number = press.argument.split(":")
    await show_roll(
        press.interaction,
        press.table,
        await player_rolls.roll_check(press.table, press.person, take_key, int(number)),
    )
