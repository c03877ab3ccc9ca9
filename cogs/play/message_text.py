"""What a message in the channel says, and who or what posted it."""

import asyncio
import re

import discord

from bot.engine.table.table import Table

_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_MENTION = re.compile(r"<@[!&]?(\d+)>")
# Tupperbox puts the message being answered at the head of a reply.
_QUOTED_REPLY = re.compile(r"\A> [^\n]*discord(?:app)?\.com/channels/[^\n]*\n(?:> [^\n]*\n)*")
_AVRAE = 261302296103747584
_THROWN = re.compile(r"\dd\d+\w* \(")


class _Order(asyncio.Lock):
    pass


def event_order(table: Table) -> asyncio.Lock:
    """Get the lock that keeps a channel's events in order, so that an edit cannot overtake its message."""
    return table.keep(_Order)


def words_of(message: discord.Message) -> tuple[str, bool]:
    """Read a message as it is on screen, less any mention of the GM, and say whether there was one."""
    text = _CUSTOM_EMOJI.sub(r"\1", message.clean_content)
    if is_proxied(message):
        text = _QUOTED_REPLY.sub("", text)
    if message.guild is None:
        return text, False
    me = message.guild.me
    # The bot's own role has the same name, and Discord offers both when someone types it.
    names = [role.name for role in message.role_mentions if role.tags and role.tags.bot_id == me.id]
    # By the text alone: a reply is listed among the mentions without naming anyone, and a repost may not be.
    if me.id in message.raw_mentions:
        names += {me.display_name, *(user.display_name for user in message.mentions if user.id == me.id)}
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(f"@{re.escape(name)}[,:]? ?", "", text)
    return text.strip(), bool(names)


def as_on_screen(message: discord.Message, text: str) -> str:
    """Put names in place of the mentions and emoji in text from any part of a message, such as an embed."""
    names = {str(each.id): each.display_name for each in message.mentions}
    return _MENTION.sub(lambda found: names.get(found[1], "someone"), _CUSTOM_EMOJI.sub(r"\1", text))


def is_for_another_bot(message: discord.Message) -> bool:
    """Whether it begins by mentioning another bot, which most take as a command's prefix."""
    me = message.guild.me.id if message.guild else None
    others = (user.id for user in message.mentions if user.bot and user.id != me)
    return any(message.content.startswith((f"<@{each}>", f"<@!{each}>")) for each in others)


def is_proxied(message: discord.Message) -> bool:
    """Whether a proxy posted it. Other bots' answers to commands, and followed news, come by webhook too."""
    return (
        message.webhook_id not in (None, message.application_id)
        and message.interaction_metadata is None
        and not message.flags.is_crossposted
    )


def as_typed(repost: discord.Message) -> str:
    """Read a proxy's post as its player typed it, without the quotation at the head of a reply."""
    return _QUOTED_REPLY.sub("", repost.content).strip()


def is_avrae_roll(message: discord.Message) -> bool:
    """Whether it is a roll by the Avrae bot, which the GM cannot see."""
    if message.author.id != _AVRAE and message.author.name != "Avrae":
        return False
    return bool(_THROWN.search(f"{message.content} {[each.to_dict() for each in message.embeds]}"))
