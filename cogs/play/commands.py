"""`/act` and `/gm`: making a move, and asking the GM, by command."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from bot.domain.story import Move, Post
from bot.engine.memory.recall import QUESTION_LIMIT, tidy_question
from bot.engine.narration.question import ask_gm
from bot.engine.party import evening_talk, moves
from bot.engine.text import one_line
from cogs.core.admission import MOVE, REQUEST, PrivateThread, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.party.newcomer import greeted_if_late
from cogs.ui.answers import answer, plain


def echo(move: Move) -> str:
    """Write out a move that was made by command, as the table is shown it."""
    return f"**{plain(move.speaker)}:** {plain(move.text)}"


class Play(commands.Cog):
    """Holds `/act` and `/gm`."""

    @admits(replace(MOVE, private_thread=PrivateThread.MUST_JOIN))
    @app_commands.command(description="Say what your character does")
    @app_commands.describe(action="What you do or say")
    async def act(self, interaction: Interaction, action: str) -> None:
        """Submit a move, and post it for the table."""
        table, person = await table_and_person(interaction)
        async with greeted_if_late(interaction, table):
            talk = await evening_talk.understand(table, person.id, action)
            if talk and talk.is_held:
                move = await evening_talk.act_on(table, person, talk)
            else:
                move = await moves.submit(table, person, action)
            if move:
                shown = await answer(interaction, echo(move), private=False)
                if shown:
                    await moves.shown_as(table, move, Post(table.branch.channel_id, shown))

    @admits(REQUEST)
    @app_commands.command(description="Ask about the rules or the scene, without moving the story")
    @app_commands.describe(question="What you want to know")
    async def gm(
        self, interaction: Interaction, question: app_commands.Range[str, 1, QUESTION_LIMIT]
    ) -> None:
        """Have the GM answer a question out of character, for all to read."""
        table, person = await table_and_person(interaction)
        asked = tidy_question(question)
        if talk := await evening_talk.understand(table, person.id, asked, to_gm=True):
            await evening_talk.act_on(table, person, talk)
            await answer(interaction, f"> {plain(one_line(asked))}", private=False)
            return
        await interaction.response.defer(thinking=True)
        told = await ask_gm(table, person, asked)
        await answer(interaction, f"> {plain(one_line(asked))}\n{told}", private=False)


async def setup(bot: Longtale) -> None:
    """Add `/act` and `/gm`."""
    await bot.add_cog(Play())
