"""`/campaign adopt`: a campaign from the play that a channel already has."""

import asyncio
import math
import time
from collections.abc import Collection, Sequence
from contextlib import suppress

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.phrases import Phrase
from bot.domain.story import Post
from bot.engine.game import NAME_LIMIT
from bot.engine.human_gm import gm_posts, seats
from bot.engine.party import moves
from bot.engine.table import delivery_state
from bot.engine.table.table import Wake
from bot.engine.text import plural
from bot.engine.transfer.importing.chat_to_turns import Said, channel_bundle
from bot.engine.transfer.importing.importer import Destination, import_bundle
from bot.formats.decoding import LINE_LIMIT
from cogs.campaign.group import campaign
from cogs.core.admission import Admission, PrivateThread, admits
from cogs.core.bot_permissions import lacking
from cogs.core.client import Interaction
from cogs.core.errors import explain
from cogs.delivery.posting import UNREACHABLE
from cogs.human_gm.screen_parts import gm_names
from cogs.human_gm.seat import KEEP, KEEPING_NOTES
from cogs.play.message_text import words_of
from cogs.transfer import import_report
from cogs.transfer.commands import alone_in, destination
from cogs.ui.answers import answer, plain
from cogs.ui.controls import view_of

PROGRESS_EVERY = 500  # messages
_PROGRESS_SECONDS = 3
_SPOKEN = (discord.MessageType.default, discord.MessageType.reply, discord.MessageType.chat_input_command)


@admits(Admission(private_thread=PrivateThread.MUST_JOIN))
@campaign.command(description="Turn the play already in this channel into a campaign")
@app_commands.describe(
    gm="Who was the GM: a person or a bot",
    second_gm="Someone else who was the GM",
    name="What to call it (default: this channel's name)",
    keep_gm="They stay the GM, and I only keep the notes (default: I take over, and offer it afterwards)",
)
async def adopt(
    interaction: Interaction,
    gm: discord.User,
    second_gm: discord.User | None = None,
    name: app_commands.Range[str, 1, NAME_LIMIT] | None = None,
    keep_gm: bool | None = None,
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
            interaction, channel, to, {str(each.id) for each in gms},
            seated=people if is_kept else (), offered=people if keep_gm is None else (),
        )  # fmt: skip


async def _adopt(
    interaction: Interaction,
    channel: discord.abc.Messageable,
    to: Destination,
    gms: Collection[str],
    *,
    seated: Sequence[str],
    offered: Sequence[str],
) -> None:
    """Of the GMs who are people, those `seated` keep the seat, and otherwise it is `offered` to them."""
    # A message of its own: the players should know, and a long channel outlasts an interaction's 15 minutes.
    doing = f"📖 {interaction.user.mention} is making a campaign of this channel"
    status = await channel.send(f"{doing}…")
    try:
        messages = await _history(channel, gms, status, doing)
        bundle = await asyncio.to_thread(channel_bundle, messages, gms, a_post_each=bool(seated))
        bundle.title = getattr(channel, "name", "")
        table, result = await import_bundle(to, bundle)
    except LongtaleError as error:
        await status.edit(content=f"Nothing was adopted. {explain(error)}")
        return
    if seated:
        await seats.seat(table, to.person, seated)
        told = {each.post: each.author_id for each in messages if each.post and each.author_id in seated}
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


async def _history(
    channel: discord.abc.Messageable, gms: Collection[str], status: discord.Message, doing: str
) -> list[Said]:
    messages: list[Said] = []
    shown_at = -math.inf
    try:
        async for message in channel.history(limit=None, oldest_first=True):
            if message.type not in _SPOKEN or message.id == status.id:
                continue
            messages.append(_said(message, gms))
            if len(messages) > LINE_LIMIT:
                raise LongtaleError(
                    "This channel has more than {limit:,} messages, which is the limit.", limit=LINE_LIMIT
                )
            if len(messages) % PROGRESS_EVERY == 0 and time.monotonic() - shown_at > _PROGRESS_SECONDS:
                shown_at, reached = time.monotonic(), discord.utils.format_dt(message.created_at, "D")
                with suppress(*UNREACHABLE):
                    await status.edit(
                        content=f"{doing}: {plural(len(messages), 'message')} read, up to {reached}…"
                    )
    except UNREACHABLE:
        raise LongtaleError("Discord stopped sending this channel's history. Try again in a while.") from None
    return messages


def _said(message: discord.Message, gms: Collection[str]) -> Said:
    author, (text, _) = message.author, words_of(message)
    author_id = str(author.id)
    if author.bot and author_id in gms:  # a bot often narrates in an embed
        text = "\n\n".join(filter(None, [text, *(embed.description for embed in message.embeds)]))
    # PluralKit and Tupperbox post for players through a webhook. A bot's answer to a command is one too.
    by_proxy = (
        message.webhook_id is not None and message.interaction_metadata is None and author_id not in gms
    )
    return Said(
        f"imported:{author.display_name.casefold()}" if by_proxy else author_id,
        author.display_name,
        text,
        message.created_at.timestamp(),
        author.bot and not by_proxy,
        Post(str(message.channel.id), message.id),
        bool(message.attachments),
    )
