"""Sends, edits and deletes the bot's messages, keeping the store's list of a reply's messages up to date."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Any

import aiohttp
import discord

from bot.domain.story import Post
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from cogs.core.discord_rate_limits import without_delay
from cogs.ui.blocked_text import blocked_because, despite_blocks

# All that a request to Discord can end in, once discord.py's own retries are spent.
UNREACHABLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
_UNKNOWN_MESSAGE = 10008
THREAD_ARCHIVED = 50083
_THREAD_LOCKED = 160005
# Deleted; too many edits of an old message; another bot's; in an archived thread.
CANNOT_BE_EDITED = (_UNKNOWN_MESSAGE, 30046, 50005, THREAD_ARCHIVED)
_IF_BLOCKED = "The story has it all the same. **Redo** tells it anew, or the host can use Edit passage."


Channel = discord.TextChannel | discord.PartialMessageable


def may_pass(error: Exception) -> bool:
    """Whether the same request could well succeed later."""
    return not isinstance(error, discord.HTTPException) or error.status >= 429


def shuts_out(error: Exception) -> bool:
    """Whether the bot may post nothing in the channel until someone lets it."""
    if not isinstance(error, discord.HTTPException) or blocked_because(error):
        return False
    return error.status == 403 or error.code in (THREAD_ARCHIVED, _THREAD_LOCKED)


def is_refusal(error: Exception) -> bool:
    """Whether it is this message that Discord will not take, so that others may still go."""
    return not (may_pass(error) or shuts_out(error) or isinstance(error, discord.NotFound))


def digest(*values: object) -> str:
    """Hash values to a nonce's length. A nonce must name its channel, as Discord matches across all of a bot's."""
    return blake2b(json.dumps(values).encode(), digest_size=10).hexdigest()


def channel_of(client: discord.Client, channel_id: str) -> Channel:
    """Get a channel without a request. An archived thread is not in the cache, but can be written to."""
    cached = client.get_channel(int(channel_id))
    return (
        cached if isinstance(cached, discord.TextChannel) else client.get_partial_messageable(int(channel_id))
    )


def message_of(client: discord.Client, post: Post) -> discord.PartialMessage:
    """Get a handle on a posted message, without a request."""
    return channel_of(client, post.channel_id).get_partial_message(post.message_id)


async def edit_at_once(client: discord.Client, post: Post, **changes: Any) -> bool:
    """Edit a message that can be posted anew instead. False if it is gone, or Discord puts the edit off."""
    try:
        async with without_delay():
            await message_of(client, post).edit(**changes)
    except discord.RateLimited:
        return False
    except discord.HTTPException as error:
        if error.code not in CANNOT_BE_EDITED:
            raise
        return False
    return True


async def delete_at_once(client: discord.Client, post: Post) -> None:
    """Delete a message, if it is still there. Raises `discord.RateLimited` in place of a long wait."""
    async with without_delay():
        with suppress(discord.NotFound):
            await message_of(client, post).delete()


class Removing(set[int]):
    """Messages that the bot is deleting itself, which must not be taken for a player's deletion."""


@dataclass(slots=True)
class OrphanFinder:
    """Whether a message may have been sent and never recorded. After a start, one may."""

    possible: bool = True


class Posting:
    """The messages of one reply, which it sends, edits and deletes to match the reply's text."""

    def __init__(
        self, client: discord.Client, table: Table, turn_key: str, version: int, posts: Sequence[Post]
    ) -> None:
        self._client = client
        self._table = table
        self._key = turn_key
        self._version = version
        self._posts = list(posts)
        self._shown: dict[Post, str] = {}
        self._forgotten = 0

    async def show(
        self,
        pieces: Sequence[str],
        view: discord.ui.View | None,
        *,
        afresh: bool = True,
        is_final: bool = False,
    ) -> None:
        """Show the pieces, with `view` on the last. Unless `afresh`, a message that someone removed stays gone.

        A reply that `is_final` does not wait on Discord: what it blocks is marked, and if `afresh`, a message
        whose edit it puts off is posted anew.
        """
        position = 0
        while position < len(pieces) and (self._posts or afresh):
            put = partial(self._put, position, view if position == len(pieces) - 1 else None)
            try:
                piece = pieces[position]
                is_there = await (despite_blocks(put, piece, _IF_BLOCKED) if is_final else put(piece))
            except discord.RateLimited:
                if not (is_final and afresh and self._posts[position:]):
                    raise
                if not (is_there := self._posts[position] in self._shown):  # or it was sent just now
                    await self._discard(self._posts[position:])
                    continue
            # A gap keeps its place, so that each message that is left goes on showing the same piece.
            if is_there or (not afresh and len(self._posts) == len(pieces)):
                position += 1
            else:
                await self._forget(self._posts[position])
        try:
            for post in self._posts[len(pieces) :]:
                await self._remove(post)
        except discord.RateLimited:
            if not (is_final and pieces):
                raise
            await self._discard(self._posts[len(pieces) :])

    async def _put(self, position: int, view: discord.ui.View | None, text: str) -> bool:
        """False if the message at that position is gone."""
        if position == len(self._posts):
            await self._send(text, view)
        return await self._edit(self._posts[position], text, view)

    async def _send(self, piece: str, view: discord.ui.View | None) -> None:
        channel_id = self._table.branch.channel_id
        # Discord answers a repeated nonce with the first message, so a retry cannot post twice.
        nonce = digest(channel_id, self._key, self._version, len(self._posts), self._forgotten)
        channel = channel_of(self._client, channel_id)
        try:
            message = await channel.send(piece, view=view or discord.utils.MISSING, nonce=nonce)
            post = Post(channel_id, message.id)
            await delivery_state.posted(self._table, self._key, post)
        except BaseException as error:
            self._table.keep(OrphanFinder).possible |= not blocked_because(error)
            raise
        self._posts.append(post)
        self._shown[post] = message.content

    async def _edit(self, post: Post, piece: str, view: discord.ui.View | None) -> bool:
        if self._shown.get(post) != piece:
            try:
                async with without_delay():
                    await message_of(self._client, post).edit(content=piece, view=view)
            except discord.NotFound as error:
                if error.code != _UNKNOWN_MESSAGE:
                    raise
                return False
            self._shown[post] = piece
        return True

    async def _remove(self, post: Post) -> None:
        removing = self._table.keep(Removing)
        removing.add(post.message_id)
        # Forgotten last, so that a crash in between leaves nothing behind.
        await delete_at_once(self._client, post)
        await self._forget(post)
        removing.discard(post.message_id)

    async def _discard(self, posts: Sequence[Post]) -> None:
        await delivery_state.discard(self._table, posts)
        self._posts = [post for post in self._posts if post not in posts]
        self._forgotten += len(posts)

    async def _forget(self, post: Post) -> None:
        await delivery_state.unposted(self._table, post)
        self._posts.remove(post)
        self._forgotten += 1
