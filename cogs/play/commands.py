"""`/act` and `/gm`: making a move, and asking the GM, by command."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from bot.domain.story import Post
from bot.engine.human_gm import gm_posts
from bot.engine.memory.recall import QUESTION_LIMIT, tidy_question
from bot.engine.narration.question import ASK_THEM, ask_gm
from bot.engine.party import evening_talk, moves
from bot.engine.permissions import is_human_gm, require_bot_narrates
from bot.engine.text import one_line
from cogs.core.admission import MOVE, REQUEST, PrivateThread, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.human_gm.screen import screen
from cogs.party.newcomer import greeted_if_late
from cogs.play.echoed_move import echo as echo
from cogs.ui.answers import answer, plain


class Play(commands.Cog):
    """Holds `/act` and `/gm`."""

    @admits(replace(MOVE, private_thread=PrivateThread.MUST_JOIN))
    @app_commands.command(description="Say what your character does")
    @app_commands.describe(action="What you do or say")
    async def act(self, interaction: Interaction, action: str) -> None:
        """Submit a move, and post it for the table."""
        table, person = await table_and_person(interaction)
        if is_human_gm(person, table.campaign):
            table.require_playing()
            if shown := await answer(interaction, f"**GM:** {plain(action)}", private=False):
                await gm_posts.tell(table, person, action, Post(table.branch.channel_id, shown))
            return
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
    @app_commands.command(
        description="Ask about the rules or the scene, without moving the story. Alone, it opens a human GM's screen"
    )
    @app_commands.describe(question="What you want to know")
    async def gm(
        self, interaction: Interaction, question: app_commands.Range[str, 1, QUESTION_LIMIT] | None = None
    ) -> None:
        """Have the GM answer a question out of character, for all to read. With none, open the screen."""
        table, person = await table_and_person(interaction)
        if question is None:
            await answer(interaction, **await screen(table, person))
            return
        require_bot_narrates(table.campaign, ASK_THEM)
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
