"""`/whisper`: a private move with a private answer."""

from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.narration import whispers
from bot.engine.narration.whispers import WHISPER_LIMIT
from bot.engine.permissions import is_human_gm
from bot.engine.table.table import Table
from bot.engine.text import one_line
from cogs.core.admission import READING, Admission, CountsAs, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of, table_and_person
from cogs.delivery import private_messages
from cogs.delivery.posting import UNREACHABLE
from cogs.delivery.stage import stage_of
from cogs.human_gm import whispers as with_human_gm
from cogs.ui.answers import COLOUR, answer, small, update
from cogs.ui.controls import Press, control, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import AtEnds, Direction, Page, Pager
from cogs.ui.splitting import clipped

_PROMISE = (
    "No other player can call this up, and nor can the host. The GM goes on knowing it and is told to keep it "
    "quiet, but it is an AI and could let something slip. `/whisper` with no text rereads your whispers."
)
# Its first page is the latest whisper.
_PAGER = Pager({Direction.ON: "Earlier", Direction.BACK: "Later"}, AtEnds.STOP)


class Whisper(commands.Cog):
    """Holds `/whisper`, and passes on private answers that did not reach their player."""

    @admits(Admission(counts_as=CountsAs.REQUEST))  # no seat: someone who has left may reread theirs
    @app_commands.command(description="Make a move that only you and the GM see")
    @app_commands.describe(
        text="What you do in secret. Leave it out to reread your whispers",
        to="For a human GM: the player to whisper to",
    )
    async def whisper(
        self,
        interaction: Interaction,
        text: app_commands.Range[str, 1, WHISPER_LIMIT] | None = None,
        to: discord.Member | None = None,
    ) -> None:
        """Submit a private move, or with no text show the person's earlier ones."""
        table, person = await table_and_person(interaction)
        is_gm = is_human_gm(person, table.campaign)
        if to and not is_gm and is_human_gm(person_of(to), table.campaign):
            to = None  # a player has named the GM, to whom it goes anyway
        if to and text is None:
            await with_human_gm.open_form(interaction, table, person, to)
            return
        async with private_messages.opened(table, interaction):
            if text is None:
                embed, view = await (with_human_gm.whispers_page if is_gm else _page)(table, person, 0)
                await answer(interaction, embed=embed, view=view)
            elif to:
                await with_human_gm.whisper_to_player(interaction, table, person, to, text)
            elif table.options.human_gm:
                await with_human_gm.whisper_to_gm(interaction, table, person, text)
            else:
                await whispers.whisper(table, person, text)
                await answer(
                    interaction, f"🤫 The GM has your whisper, and will answer here.\n{small(_PROMISE)}"
                )
        await with_human_gm.pass_on(
            interaction, table
        )  # not within the block, where it could wait on the GM's own

    @commands.Cog.listener()
    async def on_app_command_completion(self, interaction: Interaction, _: object) -> None:
        """Follow a player's command with any answer or failure that found no way to them."""
        player_id = str(interaction.user.id)
        with suppress(LongtaleError, *UNREACHABLE):
            table = await interaction.client.table_at(interaction.guild_id, interaction.channel_id)
            if not (table and interaction.response.is_done()):
                return
            if late := await whispers.unheard(table, player_id):
                for turn in late:
                    await answer(interaction, private_messages.exchange(turn))
                await whispers.note_heard(table, player_id)
            await with_human_gm.follow_command(interaction, table)
            await stage_of(table).notices.follow(interaction)


@control("whisper_page", admits=READING)
async def PAGE(press: Press) -> None:
    """Turn to an earlier or a later whisper."""
    embed, view = await _page(press.table, press.person, int(press.argument))
    await update(press.interaction, embed=embed, view=view)


async def _page(table: Table, person: Person, back: int) -> tuple[discord.Embed, discord.ui.View]:
    turn, count, waiting = await whispers.reread(table, person, back)
    embed = discord.Embed(title="Your whispers", description="None has been answered yet.", colour=COLOUR)
    page = Page.wrapped(back, count)
    if turn:
        embed.description = clipped(private_messages.exchange(turn, WHISPER_LIMIT), 4096)
        embed.set_footer(text=f"{count - page.number} of {count} · turn {turn.number:,}")
    items = _PAGER.buttons(PAGE, table, page, lambda to, _: to)
    if waiting:
        said = one_line(" ".join(move.text for move in waiting))
        embed.add_field(name="Waiting for an answer", value=fitted(said, 1000))
        items.append(private_messages.TRY_AGAIN.button(table, "Try again"))
    return embed, view_of(*items)


async def setup(bot: Longtale) -> None:
    """Add `/whisper`."""
    await bot.add_cog(Whisper())
