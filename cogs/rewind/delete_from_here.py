"""Delete from here, and the host's choice after a moderator's purge."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import discord
from discord import app_commands

from bot.domain.people import Person
from bot.domain.story import Post
from bot.engine.narration.inspection import turn_at, turn_numbered
from bot.engine.permissions import require
from bot.engine.rewind import truncate
from bot.engine.table.table import Table
from bot.engine.text import plural
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.delivery.posting import UNREACHABLE, message_of
from cogs.delivery.stage import stage_of
from cogs.ui.answers import answer, plain, small, update
from cogs.ui.cancel import CANCEL
from cogs.ui.controls import Press, control, view_of

_BULK_AGE = timedelta(days=13)
_BULK_SIZE = 100


@app_commands.context_menu(name="Delete from here")
async def delete_from_here(interaction: Interaction, message: discord.Message) -> None:
    """Ask the host to confirm deleting a message's turn and every later one."""
    table, person = await table_and_person(interaction)
    require(person, table.campaign, "delete turns")
    await _confirm(interaction, table, person, (await turn_at(table, person, message.id)).key)


async def _confirm(interaction: Interaction, table: Table, person: Person, turn_key: str) -> None:
    loss = await truncate.loss_from(table, person, turn_key)
    sure = DELETE.button(table, "Delete", f"{turn_key},{loss.latest_key}", style=discord.ButtonStyle.danger)
    await answer(
        interaction,
        f"Delete **{plural(loss.turns, 'turn')}** and **{plural(loss.chapters, 'chapter')}**, from turn "
        f"{loss.first:,} on, with all the GM changed in them? This cannot be undone; Branch from here keeps both.",
        view=view_of(sure, CANCEL.button(table, "Cancel")),
    )


@control("delete_from")
async def DELETE(press: Press) -> None:
    """Delete the turns, and clear their messages from the channel as far as the bot may."""
    interaction = press.interaction
    await interaction.response.defer()
    cut = await truncate.delete_from(press.table, press.person, *press.argument.split(","))
    may_clear = interaction.app_permissions.manage_messages
    left = (
        "" if may_clear or not cut.moves else " Players' own messages stay, as I lack Manage Messages here."
    )
    await update(interaction, f"Deleted.{left}")
    told = plain("\n".join([f"{press.person.name} rewound the story.", *cut.conflicts]))
    await answer(interaction, small(told), private=False)
    here = [post for post in cut.moves if post.channel_id == press.table.branch.channel_id]
    await _clear(interaction, [*cut.replies, *(here if may_clear else ())], in_bulk=may_clear)


async def _clear(interaction: Interaction, posts: Sequence[Post], *, in_bulk: bool) -> None:
    oldest = discord.utils.time_snowflake(discord.utils.utcnow() - _BULK_AGE)
    channel = interaction.channel
    if in_bulk and isinstance(channel, discord.TextChannel | discord.Thread | discord.VoiceChannel):
        young = [post for post in posts if post.message_id > oldest and post.channel_id == str(channel.id)]
        for chunk in discord.utils.as_chunks(young, _BULK_SIZE):
            with suppress(*UNREACHABLE):
                await channel.delete_messages([discord.Object(post.message_id) for post in chunk])
        posts = list(set(posts) - set(young))
    for post in posts:
        with suppress(*UNREACHABLE):
            await message_of(interaction.client, post).delete()


async def offer_choice(client: discord.Client, table: Table, numbers: Sequence[int]) -> None:
    """Ask the host whether to keep these turns, whose messages were purged."""
    first = await turn_numbered(table, numbers[0])
    text = (
        f"<@{table.campaign.host_id}>, the messages of {plural(len(numbers), 'turn')} were purged. "
        "The story still has them."
    )
    await stage_of(table).say(
        text,
        KEEP.button(table, "Keep the story", style=discord.ButtonStyle.primary),
        AFTER_PURGE.button(table, f"Delete from turn {first.number:,}…", first.key),
    )


@control("keep_purged")
async def KEEP(press: Press) -> None:
    """Keep the purged turns in the story."""
    require(press.person, press.table.campaign, "decide that")
    await update(
        press.interaction, small("Some messages were purged. The story keeps them; `/recap` tells it.")
    )


@control("delete_purged")
async def AFTER_PURGE(press: Press) -> None:
    """Ask the host to confirm deleting from the first purged turn."""
    await _confirm(press.interaction, press.table, press.person, press.argument)


async def setup(bot: Longtale) -> None:
    """Add Delete from here to the message menu."""
    bot.tree.add_command(delete_from_here)
