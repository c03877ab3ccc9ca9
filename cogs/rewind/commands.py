"""`/redo` and `/undo`, and the buttons that do the same under the latest reply."""

from collections.abc import Awaitable
from dataclasses import replace

import discord
from discord import app_commands

from bot.domain.story import Delivery
from bot.engine.human_gm import gm_posts
from bot.engine.permissions import is_human_gm
from bot.engine.rewind import undo_redo
from bot.engine.table.table import Table
from cogs.core.admission import REQUEST, PrivateThread, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.ui.answers import answer, plain, small, update
from cogs.ui.controls import Item, Press, control, view_of


@admits(replace(REQUEST, private_thread=PrivateThread.MUST_JOIN))
@app_commands.command(description="Have the GM tell the latest turn again")
@app_commands.describe(note="What should be different, such as: less grim")
async def redo(interaction: Interaction, note: app_commands.Range[str, 0, undo_redo.NOTE_LIMIT] = "") -> None:
    """Ask for a new take of the latest turn, or propose one if others must agree."""
    table, person = await table_and_person(interaction)
    await _report(interaction, table, await undo_redo.redo(table, person, note), private=True)


@app_commands.command(description="Take back the latest turn, or your own unanswered move or whisper")
async def undo(interaction: Interaction) -> None:
    """Take back the latest turn or the person's own move, or propose it if others must agree."""
    table, person = await table_and_person(interaction)
    if is_human_gm(person, table.campaign):
        number = await gm_posts.strike_latest(table, person)
        await answer(
            interaction, f"Your latest post, of turn {number:,}, is out of the story. Its message stays."
        )
        return
    await _report(interaction, table, await undo_redo.undo(table, person), private=False)


def buttons(table: Table, delivery: Delivery) -> list[Item]:
    """Make the Redo button, and those for the takes on either side of this one."""
    key, takes = delivery.turn_key, delivery.takes
    at = takes.index(delivery.turn.take_key) if delivery.turn else 0
    beside = [(at - 1, f"◀ Take {at}"), (at + 1, f"Take {at + 2} ▶")]
    return [
        REDO.button(table, "Redo", key),
        *(FLIP.button(table, label, f"{key},{takes[n]}") for n, label in beside if 0 <= n < len(takes)),
    ]


@control("redo", admits=REQUEST)
async def REDO(press: Press) -> None:
    """Ask for a new take of the reply that the button is under."""
    await _quietly(press, undo_redo.redo(press.table, press.person, turn_key=press.argument))


@control("flip")
async def FLIP(press: Press) -> None:
    """Switch to another take of the same turn."""
    await _quietly(press, undo_redo.flip(press.table, press.person, *press.argument.split(",")))


@control("agree", admits=REQUEST)
async def AGREE(press: Press) -> None:
    """Agree to another player's proposal to undo or redo, which carries it out."""
    await press.interaction.response.defer()
    done = await undo_redo.agree(press.table, press.person, press.argument)
    await update(press.interaction, small(f"{plain(press.person.name)} agreed. {_text(done)}"))


async def _quietly(press: Press, rewinding: Awaitable[undo_redo.Rewound]) -> None:
    """Rewind without a word, as a rule, since the reply itself changes."""
    await press.interaction.response.defer()
    done = await rewinding
    if done.proposal or done.conflicts:
        await _report(press.interaction, press.table, done, private=False)


async def _report(interaction: Interaction, table: Table, done: undo_redo.Rewound, *, private: bool) -> None:
    if done.proposal:
        agree = AGREE.button(table, "Agree", done.proposal, style=discord.ButtonStyle.primary)
        await answer(interaction, _text(done), private=False, view=view_of(agree))
    else:
        await answer(interaction, small(_text(done)), private=private or done.private)


def _text(done: undo_redo.Rewound) -> str:
    return plain("\n".join([done.said, *done.conflicts]))


async def setup(bot: Longtale) -> None:
    """Add `/redo` and `/undo`."""
    bot.tree.add_command(redo)
    bot.tree.add_command(undo)
