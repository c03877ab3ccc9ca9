"""Finds the table and the person that a Discord event is about."""

from contextlib import suppress

import discord

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.table.table import Table
from cogs.core.client import Interaction


def person_of(user: discord.User | discord.Member) -> Person:
    """Describe a Discord user as the engine knows people: id, name, roles and whether they manage the server."""
    if not isinstance(user, discord.Member):
        return Person(str(user.id), user.display_name)
    # An interaction brings the member's permissions with it, which holds even if the role cache is cold.
    permissions = user.resolved_permissions or user.guild_permissions
    manages = permissions.manage_guild or permissions.administrator
    return Person(str(user.id), user.display_name, manages, frozenset(str(role.id) for role in user.roles))


async def member_on(guild: discord.Guild | None, user_id: str) -> discord.Member | None:
    """Fetch a user as they now are on a server. None if they are not there."""
    if guild:
        with suppress(discord.NotFound):
            return await guild.fetch_member(int(user_id))
    return None


async def member_of(message: discord.Message, player_id: str | None) -> Person | None:
    """Fetch a player as they now are on the message's server. None if they are not there."""
    member = await member_on(message.guild, player_id) if player_id and player_id.isdecimal() else None
    return person_of(member) if member else None


async def table_and_person(interaction: Interaction) -> tuple[Table, Person]:
    """Find the campaign that is played where a command was given, and who gave it. Refuses if there is none."""
    table = await interaction.client.table_at(interaction.guild_id, interaction.channel_id)
    if table is None:
        raise LongtaleError("No campaign is being played here. Start one with `/campaign start`.")
    return table, person_of(interaction.user)


async def latest_table_and_person(interaction: Interaction) -> tuple[Table, Person]:
    """Find the channel's campaign, or failing that the one that ended there last, and who gave the command."""
    client = interaction.client
    if not await client.table_at(interaction.guild_id, interaction.channel_id):
        ended = await client.game.last_ended(str(interaction.guild_id), str(interaction.channel_id))
        if ended:
            return ended, person_of(interaction.user)
    return await table_and_person(interaction)
