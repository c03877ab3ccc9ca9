"""`/world`, and the return of the tracker or any other self-updating message when it is deleted."""

from collections.abc import Collection

import discord
from discord import app_commands
from discord.ext import commands

from bot.domain.errors import LongtaleError
from bot.domain.people import Viewer
from bot.domain.state import FILES, EntityKind
from bot.engine.state.world import world_reads
from bot.engine.wording.display import headline
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.delivery.stage import ChannelStage
from cogs.evening import handout_section
from cogs.plot import adventure_section, plot_section
from cogs.ui.answers import answer
from cogs.ui.controls import MAX_CHOICES
from cogs.ui.embed_parts import fitted
from cogs.world import state_cards, world_lists, world_panel
from cogs.world.thing_panel import thing_panel
from cogs.world.world_panel import Look, open_world

SECTIONS = [
    world_lists.SCENE_SECTION,
    world_lists.TRACKER_SECTION,
    world_lists.FILE_SECTION,
    world_lists.PIN_SECTION,
    world_lists.SHEET_SECTION,
    handout_section.SECTION,
    state_cards.SECTION,
    plot_section.SECTION,
    adventure_section.SECTION,
]
_SECTION_OF = dict.fromkeys(FILES, "files") | {EntityKind.HANDOUT: handout_section.SECTION.key}


class World(commands.Cog):
    """Holds `/world`, and tells the stage of deleted messages."""

    def __init__(self, bot: Longtale) -> None:
        self.bot = bot

    @app_commands.command(name="world", description="See and correct the scene, trackers, files and pins")
    @app_commands.describe(find="Go straight to a file or a tracker")
    async def show(
        self, interaction: Interaction, find: app_commands.Range[str, 1, 200] | None = None
    ) -> None:
        """Open the world's panel, or go straight to the file, tracker or handout that is named."""
        table, person = await table_and_person(interaction)
        if not find:
            await open_world(interaction, Look(table, person))
            return
        found = await world_reads.search(table, Viewer(person.id), find, 1)
        if not found:
            raise LongtaleError("No file or tracker has “{find}” in its name.", find=find)
        embed, view = thing_panel(Look(table, person, _SECTION_OF.get(found[0].kind, "trackers")), found[0])
        await answer(interaction, embed=embed, view=view)

    @show.autocomplete("find")
    async def _things(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        table = await self.bot.table_at(interaction.guild_id, interaction.channel_id)
        found = (
            await world_reads.search(table, Viewer(str(interaction.user.id)), typed, MAX_CHOICES)
            if table
            else []
        )
        return [
            app_commands.Choice(name=f"{fitted(headline(each), 85, str)} ({each.kind})", value=each.id)
            for each in found
        ]

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        """Have the stage post a self-updating message again, if that is what was deleted."""
        await self._deleted(event.guild_id, event.channel_id, [event.message_id])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        """Have the stage post again any self-updating message that a purge took."""
        await self._deleted(event.guild_id, event.channel_id, event.message_ids)

    async def _deleted(self, guild_id: int | None, channel_id: int, message_ids: Collection[int]) -> None:
        table = await self.bot.table_at(guild_id, channel_id)
        if table and isinstance(table.stage, ChannelStage):
            await table.stage.deleted(message_ids)


async def setup(bot: Longtale) -> None:
    """Add `/world` and its sections."""
    world_panel.SECTIONS[:] = SECTIONS
    await bot.add_cog(World(bot))
