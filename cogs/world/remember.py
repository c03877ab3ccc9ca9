"""`/remember`, and the message menu's Remember this."""

import re

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.state.world import world_edits
from bot.engine.state.world.validation import FACT_LIMIT
from bot.engine.table.table import Table
from bot.engine.text import one_line
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.memory.recall import offer_recall
from cogs.play.message_text import words_of
from cogs.ui.answers import answer, notice_text, plain
from cogs.ui.controls import Press, control, text_field
from cogs.ui.embed_parts import fitted

_SMALL_LINE = re.compile(r"^-# .*$", re.MULTILINE)


@app_commands.command(description="Pin a fact, which the GM then reads every turn")
@app_commands.describe(fact="Such as: the smith owes us a sword")
async def remember(interaction: Interaction, fact: app_commands.Range[str, 1, FACT_LIMIT]) -> None:
    """Pin a fact. One that reads as a question is offered to `/recall` instead."""
    table, person = await table_and_person(interaction)
    if world_edits.is_question(fact):
        why = "That reads as a question, so I have not pinned it. To pin it, say it as a fact."
        await offer_recall(interaction, table, fact, why)
    else:
        await _pin(interaction, table, person, fact)


@app_commands.context_menu(name="Remember this")
async def remember_this(interaction: Interaction, message: discord.Message) -> None:
    """Pin a message's words, by way of a form if they are long or private."""
    table, person = await table_and_person(interaction)
    text = _SMALL_LINE.sub("", words_of(message)[0]).strip()
    if not text:
        raise LongtaleError("That message has no words to remember. Use `/remember` and type the fact.")
    # What only one person can see, such as the answer to a whisper, is not posted on a single tap.
    if len(one_line(text)) <= FACT_LIMIT and not message.flags.ephemeral:
        await _pin(interaction, table, person, text)
        return
    hint = f"The whole table will read it. Cut it down to the fact: {FACT_LIMIT} characters at most"
    field = text_field(
        "fact", "What should the GM remember?", fitted(text, 4000, str), hint=hint, required=True
    )
    await interaction.response.send_modal(PIN.form(table, "Remember this", [field]))


async def _pin(interaction: Interaction, table: Table, person: Person, fact: str) -> None:
    pin, in_use = await world_edits.remember(table, person, fact)
    await answer(interaction, f"📌 {plain(pin.text)}\n-# {notice_text(in_use)}", private=False)


@control("pin")
async def PIN(press: Press) -> None:
    """Pin the fact that was typed into the form."""
    await _pin(press.interaction, press.table, press.person, press.fields["fact"])


async def setup(bot: Longtale) -> None:
    """Add `/remember`, and Remember this to the message menu."""
    bot.tree.add_command(remember)
    bot.tree.add_command(remember_this)
