"""Reads a channel's whole history, for it to be adopted."""

import math
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import discord

from bot.domain.errors import LongtaleError
from bot.domain.story import Post
from bot.engine.human_gm.gm_posts import POST_LIMIT
from bot.engine.party.move_filter import in_character
from bot.engine.text import plural
from bot.engine.transfer.importing.chat_to_turns import Said
from bot.formats.decoding import LINE_LIMIT
from cogs.delivery.posting import UNREACHABLE
from cogs.human_gm.long_pastes import long_paste, with_long_paste
from cogs.human_gm.roll_messages import roll_of, roller_named_in
from cogs.play.message_text import words_of

_PROGRESS_SECONDS = 3
_SPOKEN = (discord.MessageType.default, discord.MessageType.reply, discord.MessageType.chat_input_command)


async def read_history(
    channel: discord.abc.Messageable,
    gms: Collection[str],
    status: discord.Message,
    doing: str,
    *,
    every: int,
    gm_stays: bool,
) -> list[Said]:
    """Read every message, and after `every` so many, show in `status` how far that has got.

    If a human `gm_stays`, other bots' rolls and long pastes are read too, as they are at that table.
    """
    messages: list[Said] = []
    shown_at = -math.inf
    try:
        async for message in channel.history(limit=None, oldest_first=True):
            if message.type not in _SPOKEN or message.id == status.id:
                continue
            said = _said(message, gms)
            messages.append(await _in_full(said, message, gms) if gm_stays else said)
            if len(messages) > LINE_LIMIT:
                raise LongtaleError(
                    "This channel has more than {limit:,} messages, which is the limit.", limit=LINE_LIMIT
                )
            if len(messages) % every == 0 and time.monotonic() - shown_at > _PROGRESS_SECONDS:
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
        by_proxy=by_proxy,
    )


async def _in_full(said: Said, message: discord.Message, gms: Collection[str]) -> Said:
    # A webhook's embed with no text is no character's post.
    by_bot = said.by_bot or (said.by_proxy and not message.content)
    is_gms = said.author_id in gms or (message.guild and message.author == message.guild.me)
    if by_bot and not is_gms and (roll := roll_of(message)):
        return replace(
            said, author_id=roller_named_in(message) or "", text=roll, by_proxy=False, is_roll=True
        )
    if said.by_bot or not long_paste(message):
        return said
    with suppress(LongtaleError):  # it is then counted with the attachments that are left out
        words = in_character(said.text)
        if (text := await with_long_paste(message, words, POST_LIMIT)) != words:
            return replace(said, text=text, has_files=len(message.attachments) > 1)
    return said
