"""Branch from here and `/campaign branches`: making, switching and deleting a campaign's branches."""

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.engine import branches as engine
from bot.engine.narration.inspection import turn_at
from bot.engine.permissions import require, require_host
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.text import clip, plural
from cogs.campaign.group import campaign
from cogs.core.admission import Admission, Branches
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.delivery.posting import channel_of
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.cancel import CANCEL
from cogs.ui.controls import Press, control, option, view_of
from cogs.world.pinned_tracker import mark_tracker_stale


@app_commands.context_menu(name="Branch from here")
async def branch_from_here(interaction: Interaction, message: discord.Message) -> None:
    """Ask where to play a new branch from a message's turn."""
    table, person = await table_and_person(interaction)
    engine.require_room(table, person)
    turn = await turn_at(table, person, message.id)
    items = [BRANCH.button(table, "In this channel", f"{turn.key},here", style=discord.ButtonStyle.primary)]
    if isinstance(interaction.channel, discord.TextChannel):
        items.append(BRANCH.button(table, "In a new thread", f"{turn.key},thread"))
    await answer(
        interaction,
        f"Play on from turn {turn.number:,}, with everything as it was then? The story as it stands is kept, "
        "and `/campaign branches` switches between the two.",
        view=view_of(*items, CANCEL.button(table, "Cancel")),
    )


@control("branch")
async def BRANCH(press: Press) -> None:
    """Make the branch, and play it here or in a new thread."""
    interaction, (turn_key, where) = press.interaction, press.argument.split(",")
    channel, channel_id = interaction.channel, str(interaction.channel_id)
    allowed = interaction.app_permissions
    if where == "thread" and not (allowed.create_public_threads and allowed.send_messages_in_threads):
        raise LongtaleError("For that I need Create Public Threads and Send Messages in Threads here.")
    await interaction.response.defer()
    made = await engine.branch_from(interaction.client.game, press.table, press.person, turn_key)
    if where == "thread" and isinstance(channel, discord.TextChannel):
        name = clip(f"{made.campaign.name}: {made.branch.name}", 100)
        channel_id = str((await channel.create_thread(name=name, type=discord.ChannelType.public_thread)).id)
    await _play(press, made, channel_id)


@campaign.command(description="List the campaign's branches, and switch or delete them")
async def branches(interaction: Interaction) -> None:
    """List the branches, with selects for those that are not being played."""
    table, _ = await table_and_person(interaction)
    listed = await engine.list_branches(table)
    lines = [
        f"**{plain(each.branch.name)}** · {plural(each.turns, 'turn')}"
        + (f" · being played in <#{each.branch.channel_id}>" if each.branch.holds_channel else "")
        for each in listed
    ]
    embed = discord.Embed(title="Branches", description="\n".join(lines), colour=COLOUR)
    embed.set_footer(text="To make one, open a message's menu and choose Apps, then Branch from here.")
    idle = [
        option(each.branch.name, str(each.branch.id), plural(each.turns, "turn"))
        for each in listed
        if not each.branch.holds_channel
    ]
    items = [SWITCH.select(table, "Switch to…", idle), DELETE.select(table, "Delete…", idle)] if idle else []
    await answer(interaction, embed=embed, view=view_of(*items))


@control("switch_branch", admits=Admission(branches=Branches.ANY))
async def SWITCH(press: Press) -> None:
    """Play the chosen branch in this channel."""
    require(press.person, press.table.campaign, "switch branches")
    await press.interaction.response.defer()
    await _play(press, _chosen(press), str(press.interaction.channel_id))


@control("delete_branch", admits=Admission(branches=Branches.ANY))
async def DELETE(press: Press) -> None:
    """Ask the host to confirm erasing the chosen branch."""
    require_host(press.person, press.table.campaign, "delete a branch")
    table = _chosen(press)
    sure = REALLY_DELETE.button(table, "Delete for good", style=discord.ButtonStyle.danger)
    text = f"Erase the branch **{plain(table.branch.name)}**? This cannot be undone."
    await update(press.interaction, text, view=view_of(sure, CANCEL.button(table, "Cancel")))


@control("really_delete_branch", admits=Admission(branches=Branches.ANY))
async def REALLY_DELETE(press: Press) -> None:
    """Erase the branch."""
    await engine.delete_branch(press.interaction.client.game, press.table, press.person)
    await update(press.interaction, f"The branch **{plain(press.table.branch.name)}** is deleted.")


def _chosen(press: Press) -> Table:
    table = press.table.server.tables.get(int(press.chosen[0]))
    if table is None:
        raise LongtaleError("That branch has been deleted.")
    return table


async def _play(press: Press, table: Table, channel_id: str) -> None:
    await delivery_state.skip_to(table, press.interaction.id, channel_id)
    await engine.play_at(table, press.person, channel_id)
    await mark_tracker_stale(table)
    try:
        await update(press.interaction, f"Now playing in <#{channel_id}>.")
        text = f"🌿 Playing the branch **{plain(table.branch.name)}**. Where it stands:"
        await channel_of(press.interaction.client, channel_id).send(text)
    finally:
        await engine.take_up(table)


async def setup(bot: Longtale) -> None:
    """Add Branch from here to the message menu."""
    bot.tree.add_command(branch_from_here)
