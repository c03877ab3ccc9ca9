"""A reply shown while it is still being written."""

from weakref import WeakSet

import discord

from bot.engine.markdown import close_markup
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.table.worker import Worker
from cogs.core.client import Longtale
from cogs.delivery.posting import UNREACHABLE, Posting, is_refusal
from cogs.ui.splitting import MESSAGE_LIMIT, split

CARET = "▌"
# Discord allows about five edits of a channel in five seconds, and 50 requests a second in all.
_SECONDS_BETWEEN_EDITS = 1.5
_EDITS_A_SECOND = 10
# The first message waits for a line of text, but not for long.
_FIRST_LINE = 60
_FIRST_WORDS_SECONDS = 0.5

_open: "WeakSet[Preview]" = WeakSet()


class Preview:
    """Streams a reply into the channel, editing no faster than Discord allows."""

    def __init__(self, client: discord.Client, table: Table, turn_key: str) -> None:
        self._client = client
        self._table = table
        self._key = turn_key
        self._text = ""
        self._posting: Posting | None = None
        self._due = False
        self._is_given_up = False
        self._worker = Worker(f"preview {turn_key}", self._step)
        _open.add(self)

    def show(self, text: str) -> None:
        """Take the reply's text so far, to be shown at the next edit."""
        if self._is_given_up:
            return
        had, self._text = len(self._text), text
        # With many tables writing, previews give way to the requests that must be made.
        crowding = len(_open) / _EDITS_A_SECOND
        if not self._posting and had < _FIRST_LINE <= len(text) and crowding < _FIRST_WORDS_SECONDS:
            self._worker.nudge()
        elif not self._due:
            self._worker.nudge_in(
                max(_SECONDS_BETWEEN_EDITS if self._posting else _FIRST_WORDS_SECONDS, crowding)
            )
        self._due = True

    async def close(self) -> None:
        """Stop editing. A send under way may finish, or its message would be in the channel but not the store."""
        _open.discard(self)
        await self._worker.close(grace=60)

    async def _step(self) -> None:
        self._due = False
        if isinstance(self._client, Longtale) and not self._client.pace.has_room:
            return
        try:
            await self._draw()
        except UNREACHABLE as error:
            # Asking again would only be told to wait, or no, again.
            self._is_given_up = isinstance(error, discord.RateLimited) or is_refusal(error)

    async def _draw(self) -> None:
        if self._posting is None:
            version, posts = await delivery_state.announce(self._table, self._key)
            self._posting = Posting(self._client, self._table, self._key, version, posts)
        pieces = split(close_markup(self._text), MESSAGE_LIMIT - 2) or [""]
        await self._posting.show([f"{piece} {CARET}".strip() for piece in pieces], None)
