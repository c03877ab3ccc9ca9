"""How a player's roll looks, and the Roll buttons under a reply."""

import discord

from bot.domain.story import Post, Turn
from bot.engine.party import moves
from bot.engine.permissions import is_human_gm
from bot.engine.rules.dice import Roll
from bot.engine.state import player_rolls
from bot.engine.table.table import Table
from bot.engine.text import clip
from bot.engine.wording.rolls import outcome, working
from cogs.core.admission import MOVE
from cogs.core.client import Interaction
from cogs.core.lookups import person_of
from cogs.ui.answers import answer, plain
from cogs.ui.controls import Item, Press, control
from cogs.ui.embed_parts import fitted

_WORKING_LENGTH = 1200
_REPEATS_LENGTH = 700  # of all their workings, so that they fit one message


def roll_text(by: str, roll: Roll) -> str:
    """Write out a roll: who rolled, the total and the verdict, and under them the working."""
    return f"{_heading(by, roll)} {_outcome(roll)}\n-# {fitted(working(roll.result), _WORKING_LENGTH)}"


def rolled_text(rolled: player_rolls.Rolled) -> str:
    """Write out a roll with what follows from it, or a repeated one as a line for each."""
    if not rolled.repeats:
        follows = f"\n{plain(rolled.follows)}" if rolled.follows else ""
        return roll_text(rolled.by, rolled.roll) + follows
    share = _REPEATS_LENGTH // len(rolled.rolls)
    lines = [f"{_outcome(each)} · {fitted(working(each.result), share)}" for each in rolled.rolls]
    return "\n".join([_heading(rolled.by, rolled.roll), *lines])


def _heading(by: str, roll: Roll) -> str:
    return f"🎲 **{plain(by)}** rolls" + (f" {plain(roll.label)}:" if roll.label else "")


def _outcome(roll: Roll) -> str:
    """A host's own system names its results, so those words are escaped too."""
    return plain(outcome(roll.result, mark="\0")).replace("\0", "**", 2)


async def show_roll(interaction: Interaction, table: Table, rolled: player_rolls.Rolled) -> None:
    """Post a roll for the table, and record that message as its move's. A secret one is shown only to its roller."""
    if rolled.is_noted and is_human_gm(person_of(interaction.user), table.campaign):
        note = "\n-# 🤫 Only you see this. It is with your notes, in `/gm`."
    elif rolled.is_noted:
        note = "\n-# 🤫 Only you and the GM see this."
    else:
        note = "" if rolled.move else "\n-# The campaign is paused, so the GM will not see this."
    shown = await answer(interaction, rolled_text(rolled) + note, private=rolled.is_secret)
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
