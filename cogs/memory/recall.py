"""`/recall`: ask what happened, and get links to where it did."""

import re

import discord
from discord import app_commands
from discord.ext import commands

from bot.domain.people import Person
from bot.engine.memory.recall import QUESTION_LIMIT, Source, recall, tidy_question
from bot.engine.table.table import Table
from bot.engine.text import one_line
from cogs.core.admission import REQUEST, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.ui.answers import answer, plain, small
from cogs.ui.controls import Press, control, view_of
from cogs.ui.links import post_link


async def offer_recall(interaction: Interaction, table: Table, question: str, why: str) -> None:
    """Answer with a button that runs the question. It is too long for a button's id, so the message holds it."""
    button = RECALL.button(table, "Look it up", style=discord.ButtonStyle.primary, emoji="🔎")
    await answer(interaction, f"{why}\n{_quoted(tidy_question(question))}", view=view_of(button))


@control("recall", admits=REQUEST)
async def RECALL(press: Press) -> None:
    """Look a question up. It is the button's argument, or else the last line of its message."""
    message = press.interaction.message
    shown = message.content.rpartition("\n")[2].removeprefix("> ") if message else ""
    await _recall(
        press.interaction, press.table, press.person, press.argument or re.sub(r"\\(.)", r"\1", shown)
    )


async def _recall(interaction: Interaction, table: Table, person: Person, question: str) -> None:
    question = tidy_question(question)
    await interaction.response.defer(thinking=True, ephemeral=True)
    found = await recall(table, person, question)

    def link(source: Source) -> str:
        return post_link(table, f"turn {source.turn}", source.post)

    chapters = dict.fromkeys(plain(source.chapter) for source in found.sources if source.chapter)
    lines = [_quoted(question), found.written(plain, link), small(" · ".join(chapters))]
    await answer(interaction, "\n".join(filter(None, lines)))


def _quoted(question: str) -> str:
    return f"> {plain(one_line(question))}"


class Recall(commands.Cog):
    """Holds `/recall`."""

    @admits(REQUEST)
    @app_commands.command(name="recall", description="Ask what happened earlier in the story")
    @app_commands.describe(question="Such as: what did we promise the ferryman?")
    async def ask(
        self, interaction: Interaction, question: app_commands.Range[str, 1, QUESTION_LIMIT]
    ) -> None:
        """Answer a question about the story privately, with links to the turns."""
        await _recall(interaction, *await table_and_person(interaction), question)


async def setup(bot: Longtale) -> None:
    """Add `/recall`."""
    await bot.add_cog(Recall())
