"""Answers an interaction or updates its message, and escapes users' text for Discord."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

import discord

from cogs.core.client import Interaction
from cogs.ui.acknowledging import response_of
from cogs.ui.blocked_text import despite_blocks
from cogs.ui.controls import view_of
from cogs.ui.splitting import split

COLOUR = discord.Colour(0xC9A227)
_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"  # all that `splitlines` parts lines at
_MARKUP = re.compile(rf"[\\*_~|`<\[]|(?<![^{_BREAKS}])[^\S{_BREAKS}]*[#>-]")
_COMMAND = re.compile(r"(`/[a-z :]+`|\b[A-Z]+(?:_[A-Z]+)+\b)")


def plain(text: str) -> str:
    """Escape text so that Discord shows it as it was typed: no markup, masked link or mention."""
    return _MARKUP.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", text)


def notice_text(text: str) -> str:
    """Escape an engine's message, which may quote users, all but the commands and settings that it names."""
    parts = _COMMAND.split(text)
    return "".join(part if position % 2 else plain(part) for position, part in enumerate(parts))


def small(text: str) -> str:
    """Set text in Discord's small print, leaving out blank lines."""
    return "\n".join(f"-# {line}" for line in text.splitlines() if line.strip())


async def answer(
    interaction: Interaction, text: str = "", *, private: bool = True, **extras: Any
) -> int | None:
    """Send a message, or several if the text is long, with embeds and views on the last.

    Returns the first message's id. `private` holds however the interaction was deferred.
    """
    pieces, ids = split(text) or [""], []
    for position, piece in enumerate(pieces, start=1):
        more = extras if position == len(pieces) else {}
        ids.append(await despite_blocks(partial(_send, interaction, private, more), piece))
    return ids[0]


async def _send(interaction: Interaction, private: bool, extras: dict[str, Any], text: str) -> int | None:
    response = response_of(interaction)
    async with response.responding:
        if not response.is_done():
            return (await response.send_message(text or None, ephemeral=private, **extras)).message_id
        if response.is_thinking and response.thinks_privately == private:
            changes = dict(extras)
            files = (
                [changes.pop("file")] if "file" in changes else changes.pop("files", discord.utils.MISSING)
            )
            filled = await interaction.edit_original_response(
                content=text or None, attachments=files, **changes
            )
            response.is_thinking = False
            return filled.id
        if response.is_thinking:
            # A follow-up would fill the placeholder, and be seen by whoever sees that.
            await interaction.edit_original_response(content="…")
            response.is_thinking = False
            with suppress(discord.HTTPException):
                await interaction.delete_original_response()
        content = text or discord.utils.MISSING
        return (await interaction.followup.send(content, ephemeral=private, wait=True, **extras)).id


async def update(
    interaction: Interaction,
    text: str | None = None,
    *,
    embed: discord.Embed | None = None,
    view: discord.ui.View | None = None,
) -> None:
    """Replace the whole message whose component was used."""
    response = response_of(interaction)
    async with response.responding:
        edit = interaction.edit_original_response if response.is_done() else response.edit_message
        await edit(content=text, embed=embed, view=view or view_of())
        response.is_thinking = False
