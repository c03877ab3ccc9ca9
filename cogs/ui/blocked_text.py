"""Text that Discord will never post, and what is shown in its place."""

import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord

from cogs.ui.splitting import MESSAGE_LIMIT, clipped

T = TypeVar("T")

_HARMFUL_LINK = 240000
_REASONS = {
    _HARMFUL_LINK: "Discord blocks a link in it",
    200000: "this server's AutoMod blocks something in it",
}
_LINK = re.compile(r"https?://[^\s<>()|*]+")
_UNLINKED = "\n-# ⚠️ Discord blocks a link that was here, so the links are left out."


def blocked_because(error: BaseException | None) -> str:
    """Say why Discord will never take that text. Empty if the error is of another kind."""
    return _REASONS.get(error.code, "") if isinstance(error, discord.HTTPException) else ""


async def despite_blocks(put: Callable[[str], Awaitable[T]], text: str, remedy: str = "") -> T:
    """Put the text in a message. If Discord blocks it, put it without its links, or else a line that says why not."""
    try:
        return await put(text)
    except discord.HTTPException as error:
        if not (why := blocked_because(error)):
            raise
        if error.code == _HARMFUL_LINK and _LINK.search(text):
            unlinked = clipped(_LINK.sub("(link)", text), MESSAGE_LIMIT - len(_UNLINKED))
            return await despite_blocks(put, unlinked + _UNLINKED, remedy)
    return await put(f"⚠️ I cannot show what belongs here: {why}." + (f"\n-# {remedy}" if remedy else ""))
