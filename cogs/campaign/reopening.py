"""`/campaign resume`: carrying on where a campaign stopped, or in a new channel."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.phrases import Phrase
from bot.domain.words import fold
from bot.engine import branches
from bot.engine.party import hosting
from bot.engine.party.reopening import reopenable
from bot.engine.permissions import require
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.text import clip
from cogs.core.bot_permissions import lacking
from cogs.core.client import Interaction
from cogs.core.lookups import person_of
from cogs.ui.answers import answer, plain, update
from cogs.ui.controls import MAX_CHOICES, ServerPress, option, server_control, view_of

_BY_ID = "#"


async def resume_here(interaction: Interaction, name: str | None) -> None:
    """Resume a campaign in this channel: the named one, or its own, or one that the person then picks."""
    game, person = interaction.client.game, person_of(interaction.user)
    server_id, channel_id = str(interaction.guild_id), str(interaction.channel_id)
    here = (await game.server(server_id)).table_at(channel_id) or await game.last_ended(server_id, channel_id)
    if here and (not name or fold(name) == fold(here.campaign.name)):
        await hosting.resume(here, person)
        await delivery_state.skip_to(here, interaction.id)
        await answer(interaction, _goes_on(here), private=False)
        return
    found = [each for each in await _theirs(interaction) if not name or _answers_to(each, name)]
    if not found:
        raise LongtaleError(
            "You host no campaign{called} that has ended or lost its channel. Start one with `/campaign start`.",
            called=Phrase(" called {name}", name=name) if name else "",
        )
    # An admin is asked first, as the latest reply of someone else's table will be posted here.
    if len(found) == 1 and (name or found[0].campaign.host_id == person.id):
        await _bring_here(interaction, found[0], person)
        return
    choices = [option(_label(each), str(each.branch.id)) for each in found[:MAX_CHOICES]]
    await answer(
        interaction,
        "Which campaign should go on in this channel? Its latest reply will be posted here.",
        view=view_of(REOPEN.select(None, "Choose a campaign", choices)),
    )


async def campaign_choices(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Autocomplete the name of a campaign that the person could bring here."""
    return [
        app_commands.Choice(name=clip(_label(each), 100), value=f"{_BY_ID}{each.branch.id}")
        for each in await _theirs(interaction)
        if fold(typed) in fold(_label(each))
    ][:MAX_CHOICES]


@server_control("reopen")
async def REOPEN(press: ServerPress) -> None:
    """Bring the chosen campaign to this channel."""
    table = press.server.tables.get(int(press.chosen[0]))
    if table is None:
        raise LongtaleError("That campaign has been deleted.")
    require(press.person, table.campaign, "resume the campaign")
    await update(press.interaction, f"Bringing **{plain(table.campaign.name)}** here…")
    await _bring_here(press.interaction, table, press.person)


async def _bring_here(interaction: Interaction, table: Table, person: Person) -> None:
    channel_id = str(interaction.channel_id)
    if missing := lacking(interaction, essential_only=True):
        await answer(interaction, missing)
        return
    if table.server.table_at(channel_id):
        raise LongtaleError("A campaign is already being played here. Use another channel or a thread.")
    if table.branch.holds_channel:
        await _require_gone(interaction.client, table)
        await hosting.end(table, person)
    await delivery_state.skip_to(table, interaction.id, channel_id)
    await branches.play_at(table, person, channel_id)
    try:
        await answer(interaction, f"{_goes_on(table)} Where it stands:", private=False)
    finally:
        await branches.take_up(table)


async def _require_gone(client: discord.Client, table: Table) -> None:
    """Refuse if it still has its channel. An archived thread is not in the cache either, so Discord is asked."""
    with suppress(discord.NotFound, discord.Forbidden):
        await client.fetch_channel(int(table.branch.channel_id))
        raise LongtaleError(
            "{name} still has its channel or thread. To move it, run `/campaign end` there first.",
            name=table.campaign.name,
        )


async def _theirs(interaction: Interaction) -> list[Table]:
    client = interaction.client
    server = await client.game.server(str(interaction.guild_id))
    return reopenable(server, person_of(interaction.user), lambda each: bool(client.get_channel(int(each))))


def _answers_to(table: Table, name: str) -> bool:
    return name == f"{_BY_ID}{table.branch.id}" or fold(name) in map(
        fold, (table.campaign.name, _label(table))
    )


def _label(table: Table) -> str:
    has_others = len(table.server.branches_of(table.campaign.id)) > 1
    return f"{table.campaign.name}: {table.branch.name}" if has_others else table.campaign.name


def _goes_on(table: Table) -> str:
    return f"▶️ **{plain(table.campaign.name)}** goes on."
