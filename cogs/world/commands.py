"""`/world`, and the return of the tracker or any other self-updating message when it is deleted."""

import re
from collections.abc import Collection

import discord
from discord import app_commands
from discord.ext import commands

from bot.domain.errors import LongtaleError
from bot.domain.facts import name_key
from bot.domain.people import Person, Viewer
from bot.domain.state import FILES, Entity, EntityKind, File
from bot.engine.memory.facts import pages
from bot.engine.memory.facts.pages import SubjectEntry
from bot.engine.state.world import world_reads
from bot.engine.table.table import Table
from bot.engine.wording.display import headline
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of, table_and_person
from cogs.delivery.stage import ChannelStage
from cogs.evening import handout_section
from cogs.plot import adventure_section, plot_section
from cogs.ui.answers import answer
from cogs.ui.controls import MAX_CHOICES
from cogs.ui.embed_parts import fitted
from cogs.world import fact_section, state_cards, world_lists, world_panel
from cogs.world.subject_pages import subject_panel
from cogs.world.thing_panel import thing_panel
from cogs.world.world_panel import Look, open_world

SECTIONS = [
    world_lists.SCENE_SECTION,
    world_lists.TRACKER_SECTION,
    fact_section.SECTION,
    world_lists.FILE_SECTION,
    world_lists.PIN_SECTION,
    world_lists.SHEET_SECTION,
    handout_section.SECTION,
    state_cards.SECTION,
    plot_section.SECTION,
    adventure_section.SECTION,
]
_SECTION_OF = dict.fromkeys(FILES, "files") | {EntityKind.HANDOUT: handout_section.SECTION.key}
_SUBJECT = re.compile(r"fact:([0-9]{1,12})")  # as autocomplete gives one


class World(commands.Cog):
    """Holds `/world`, and tells the stage of deleted messages."""

    def __init__(self, bot: Longtale) -> None:
        self.bot = bot

    @app_commands.command(
        name="world", description="See and correct the scene, trackers, facts, files and pins"
    )
    @app_commands.describe(find="Go straight to a person, place, thing or tracker")
    async def show(
        self, interaction: Interaction, find: app_commands.Range[str, 1, 200] | None = None
    ) -> None:
        """Open the world's panel, or go straight to the subject, file, tracker or handout that is named."""
        table, person = await table_and_person(interaction)
        if not find:
            await open_world(interaction, Look(table, person))
            return
        if (chosen := _SUBJECT.fullmatch(find)) is not None:
            found: Entity | int = int(chosen[1])
        elif matches := await _matches(table, person, find, 1):
            found = matches[0].fact_id if isinstance(matches[0], SubjectEntry) else matches[0]
        else:
            raise LongtaleError(
                "No file or tracker has “{find}” in its name, and no facts are about it.", find=find
            )
        if isinstance(found, int):
            embed, view = await subject_panel(Look(table, person, fact_section.SECTION.key), found)
        else:
            embed, view = thing_panel(Look(table, person, _SECTION_OF.get(found.kind, "trackers")), found)
        await answer(interaction, embed=embed, view=view)

    @show.autocomplete("find")
    async def _things(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        table = await self.bot.table_at(interaction.guild_id, interaction.channel_id)
        found = await _matches(table, person_of(interaction.user), typed, MAX_CHOICES) if table else []
        return [*map(_choice, found)]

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


async def _matches(table: Table, person: Person, typed: str, limit: int) -> list[SubjectEntry | Entity]:
    """Subjects and things: first by the whole name, then by part of it. A subject's page stands for its file."""
    subjects = (await pages.list_subjects(table, person, typed))[:limit]
    wanted = name_key(typed)
    paged = {name_key(name) for each in subjects for name in (each.name, *each.other_names)}
    things = await world_reads.search(table, Viewer(person.id), typed, limit)
    found: list[SubjectEntry | Entity] = [*subjects]
    found += [each for each in things if not (isinstance(each, File) and name_key(each.name) in paged)]
    return sorted(found, key=lambda each: (name_key(each.name) != wanted, wanted not in name_key(each.name)))[
        :limit
    ]


def _choice(found: SubjectEntry | Entity) -> app_commands.Choice[str]:
    name, value = (
        (found.name, f"fact:{found.fact_id}")
        if isinstance(found, SubjectEntry)
        else (headline(found), found.id)
    )
    return app_commands.Choice(name=f"{fitted(name, 85, str)} ({found.kind})", value=value)


async def setup(bot: Longtale) -> None:
    """Add `/world` and its sections."""
    world_panel.SECTIONS[:] = SECTIONS
    await bot.add_cog(World(bot))
