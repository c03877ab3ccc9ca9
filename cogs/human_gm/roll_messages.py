"""Reads the roll in another bot's message, and whose it is."""

from collections.abc import Iterable, Iterator

import discord

from bot.engine.human_gm.bot_rolls import roll_in
from cogs.play.message_text import as_on_screen


def roll_of(message: discord.Message) -> str:
    """Give the roll that a message shows, in its text, embeds or components, or nothing."""
    return roll_in(as_on_screen(message, _all_text(message)))


def roller_named_in(message: discord.Message) -> str | None:
    """Find whose command a message answers, if it says."""
    if message.interaction_metadata:
        return str(message.interaction_metadata.user.id)
    return next((str(each.id) for each in message.mentions if not each.bot), None)


def _all_text(message: discord.Message) -> str:
    lines: list[str | None] = [message.content]
    for embed in message.embeds:
        fields = (f"{each.name}:\n{each.value}" for each in embed.fields)
        lines += [embed.author.name, embed.title, embed.description, *fields, embed.footer.text]
    return "\n".join(filter(None, [*lines, *_displayed(message.components)]))


def _displayed(components: Iterable[object]) -> Iterator[str]:
    """A message that is laid out in components has no content or embeds."""
    for each in components:
        if isinstance(each, discord.TextDisplay):
            yield each.content
        yield from _displayed(getattr(each, "children", ()))
