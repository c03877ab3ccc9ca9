"""`/campaign adopt`: a campaign from the play that a channel already has."""

import asyncio
from collections.abc import Sequence

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.phrases import Phrase
from bot.engine.game import NAME_LIMIT
from bot.engine.human_gm import gm_posts, seats
from bot.engine.party import moves
from bot.engine.table import delivery_state
from bot.engine.table.table import Wake
from bot.engine.text import plural
from bot.engine.transfer.importing.chat_to_turns import channel_bundle
from bot.engine.transfer.importing.gm_proxies import given_to_gm
from bot.engine.transfer.importing.importer import Destination, import_bundle
from cogs.campaign.group import campaign
from cogs.core.admission import Admission, PrivateThread, admits
from cogs.core.bot_permissions import lacking
from cogs.core.client import Interaction
from cogs.core.errors import explain
from cogs.human_gm.screen_parts import gm_names
from cogs.human_gm.seat import KEEP, KEEPING_NOTES
from cogs.transfer import import_report
from cogs.transfer.channel_history import read_history
from cogs.transfer.commands import alone_in, destination
from cogs.ui.answers import answer, plain
from cogs.ui.controls import view_of

PROGRESS_EVERY = 500  # messages


@admits(Admission(private_thread=PrivateThread.MUST_JOIN))
@campaign.command(description="Turn the play already in this channel into a campaign")
@app_commands.describe(
    gm="Who was the GM: a person or a bot",
    second_gm="Someone else who was the GM",
    name="What to call it (default: this channel's name)",
    keep_gm="They stay the GM, and I only keep the notes (default: I take over, and offer it afterwards)",
    gm_proxies="The GM's PluralKit or Tupperbox characters, with commas. Or: all, all but Mira, none",
)
async def adopt(
    interaction: Interaction,
    gm: discord.User,
    second_gm: discord.User | None = None,
    name: app_commands.Range[str, 1, NAME_LIMIT] | None = None,
    keep_gm: bool | None = None,
    gm_proxies: app_commands.Range[str, 1, 2000] | None = None,
) -> None:
    """Read the channel's whole history, and make a campaign of it."""
    channel, to = interaction.channel, destination(interaction, name)
    assert isinstance(channel, discord.abc.Messageable)
    gms = [each for each in (gm, second_gm) if each]
    people = list(dict.fromkeys(str(each.id) for each in gms if not each.bot))
    if keep_gm and not people:
        raise LongtaleError("Only a person can stay the GM, and that is a bot.")
    if (table := await to.table()) and await moves.has_begun(table):
        raise LongtaleError("This channel's campaign already has a story, so there is nothing to adopt.")
    if not interaction.client.intents.message_content:
        raise LongtaleError(
            "I cannot read old messages: the operator has LONGTALE_MESSAGE_CONTENT turned off."
        )
    if not interaction.permissions.read_message_history:
        raise NotAllowed("Only someone who can read this channel's history can adopt it.")
    if lacking(interaction, essential_only=True) or not interaction.app_permissions.read_message_history:
        await answer(interaction, lacking(interaction))
        return
    with alone_in(channel.id, Phrase("adopting this channel")):
        await answer(
            interaction, "I am reading the channel from its first message. Nothing changes until I finish."
        )
        table = await to.table()
        is_kept = bool(people and (keep_gm or (keep_gm is None and table and table.options.human_gm)))
        await _adopt(
            interaction, channel, to, [str(each.id) for each in gms], gm_proxies,
            seated=people if is_kept else (), offered=people if keep_gm is None else (),
        )  # fmt: skip


async def _adopt(
    interaction: Interaction,
    channel: discord.abc.Messageable,
    to: Destination,
    gms: Sequence[str],
    gm_proxies: str | None,
    *,
    seated: Sequence[str],
    offered: Sequence[str],
) -> None:
    """Of the GMs who are people, those `seated` keep the seat, and otherwise it is `offered` to them."""
    # A message of its own: the players should know, and a long channel outlasts an interaction's 15 minutes.
    doing = f"📖 {interaction.user.mention} is making a campaign of this channel"
    status = await channel.send(f"{doing}…")
    try:
        messages = await read_history(
            channel, gms, status, doing, every=PROGRESS_EVERY, gm_stays=bool(seated)
        )
        if seated or gm_proxies:
            messages = await asyncio.to_thread(given_to_gm, messages, (seated or gms)[0], gm_proxies)
        bundle = await asyncio.to_thread(channel_bundle, messages, gms, a_post_each=bool(seated))
        bundle.title = getattr(channel, "name", "")
        table, result = await import_bundle(to, bundle)
    except LongtaleError as error:
        await status.edit(content=f"Nothing was adopted. {explain(error)}")
        return
    if seated:
        await seats.seat(table, to.person, seated)
        told = {
            each.post: (each.author_id, each.name * each.by_proxy)
            for each in messages
            if each.post and each.author_id in seated and not each.is_roll
        }
        await gm_posts.take_as_told(table, told)
    await delivery_state.skip_to(
        table, max(status.id, *(each.post.message_id for each in messages if each.post))
    )
    table.wake(Wake.BACKGROUND)
    who, offer = "me as the GM. Just type what your character does.", []
    if table.options.human_gm:
        who = f"{gm_names(table)} as the GM. {KEEPING_NOTES}"
    elif offered:
        who += f" Or {' and '.join(f'<@{each}>' for each in offered)} can stay the GM, while I only keep the notes."
        offer = [KEEP.button(table, "Keep our GM", ",".join(offered), style=discord.ButtonStyle.primary)]
    await status.edit(
        content=f"📖 **{plain(table.campaign.name)}** goes on from the {plural(result.turns, 'turn')} played here, "
        f"with {who} The host can have its chapters written with `/campaign chapters`.",
        view=view_of(*offer),
    )
    if not interaction.is_expired():
        await import_report.show_report(interaction, table, result)
    else:
        await channel.send(embed=import_report.embed_of(result)[0])
