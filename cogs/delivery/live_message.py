"""A message that keeps itself up to date, such as the pinned tracker or a round's card.

It is posted once, edited only when what it shows has changed, and posted again if it is deleted. Where it is and
what it shows are stored, so all of that holds across a restart or a crash.
"""

from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace

import discord

from bot.domain.story import Post
from bot.engine.table import live_messages
from bot.engine.table.live_messages import LiveName, Shown
from bot.engine.table.table import Table
from cogs.core.discord_rate_limits import without_delay
from cogs.delivery.posting import (
    UNREACHABLE,
    channel_of,
    delete_at_once,
    digest,
    edit_at_once,
    is_refusal,
    message_of,
)
from cogs.ui.controls import Item, view_of

_NONCE_SECONDS = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    """What a self-updating message should show now."""

    digest: str  # of all that can change in it: while this stays the same, Discord is asked for nothing
    text: str | None = None
    embed: discord.Embed | None = None
    items: Sequence[Item] = ()
    key: str | None = None  # what it is about: when that changes, a new message replaces the old
    pings: Sequence[str] = ()  # the ids of those whom the first message for a key pings
    is_blank: bool = False  # worth an edit, but not a first message


@dataclass(frozen=True, slots=True)
class LiveMessage:
    """One kind of self-updating message. List it in `LIVE_MESSAGES`, in `cogs/delivery/stage.py`.

    A card stands under the latest reply, follows its branch to another channel, and is removed when `draw` gives None.
    One that `is_pinned` belongs to its channel instead: it waits for no reply, and is never removed.
    One that `is_kept` is posted once for each key and then left alone, even if someone deletes it.
    """

    name: LiveName
    title: str  # for the log and for notices
    draw: Callable[[Table], Awaitable[Content | None]]
    is_pinned: bool = False
    # What the table can do if Discord refuses it. With one, it is not offered again until it has changed.
    remedy: str = ""
    is_kept: bool = False

    async def sync(self, client: discord.Client, table: Table) -> None:
        """Post, edit or remove the message, so that it shows what `draw` gives."""
        content, old = await self.draw(table), await self._shown(table)
        if self.is_kept and (content is None or (old and old.key == content.key)):
            return
        if content is None:
            if old and not self.is_pinned:
                await _remove(client, old)
                await live_messages.note_shown(table, self.name, None)
            return
        now = Shown(table.branch.channel_id, old.message_id if old else None, content.digest, content.key)
        if now == old or (old is None and content.is_blank):
            return
        is_new = old is None or (old.channel_id, old.key) != (now.channel_id, now.key)
        try:
            if not is_new and await _edit(client, now, content):
                await live_messages.note_shown(table, self.name, now)
            else:
                await self._post(client, table, now, content, old, pings=content.pings if is_new else ())
        except discord.HTTPException as error:
            if self.remedy and (isinstance(error, discord.Forbidden) or is_refusal(error)):
                await live_messages.note_shown(table, self.name, now)
            raise

    async def was_among(self, table: Table, deleted: Collection[int]) -> bool:
        """Whether it was among these deleted messages. If so, the next sync posts it again, and pings nobody."""
        old = await self._shown(table)
        if old is None or old.message_id not in deleted:
            return False
        await live_messages.mark_stale(table, self.name)
        return True

    async def look_for(self, client: discord.Client, table: Table) -> None:
        """Check that it is still there, as at start-up. If not, the next sync posts it again."""
        old = await self._shown(table)
        if old and old.message_id and not self.is_kept:
            try:
                await message_of(client, Post(old.channel_id, old.message_id)).fetch()
            except discord.NotFound:
                await live_messages.mark_stale(table, self.name)

    async def _shown(self, table: Table) -> Shown | None:
        old = await live_messages.shown(table, self.name)
        is_left_behind = old and self.is_pinned and old.channel_id != table.branch.channel_id
        return None if is_left_behind else old

    async def _post(
        self,
        client: discord.Client,
        table: Table,
        now: Shown,
        content: Content,
        old: Shown | None,
        *,
        pings: Sequence[str],
    ) -> None:
        # Discord answers a repeated nonce with the first message, so a retry cannot post twice. But a card can be
        # removed and soon wanted again just as it was, so its nonce holds only briefly.
        period = None if self.is_pinned else table.house.clock() // _NONCE_SECONDS
        pinged = discord.AllowedMentions(users=[discord.Object(int(each)) for each in pings] or False)
        message = await channel_of(client, now.channel_id).send(
            content.text,
            embeds=[content.embed] if content.embed else [],
            view=view_of(*content.items),
            allowed_mentions=discord.AllowedMentions.none().merge(pinged),
            nonce=digest(table.branch.id, self.name, *astuple(now), period),
        )
        await live_messages.note_shown(table, self.name, replace(now, message_id=message.id))
        if old and old.message_id != message.id and not self.is_kept:
            await _remove(client, old)
        if self.is_pinned:
            # Unpinned, it still works, and `/campaign status` names the permission.
            with suppress(*UNREACHABLE):
                async with without_delay():
                    await message.pin()


async def _edit(client: discord.Client, shown: Shown, content: Content) -> bool:
    """False if it must be posted anew."""
    return shown.message_id is not None and await edit_at_once(
        client,
        Post(shown.channel_id, shown.message_id),
        content=content.text,
        embed=content.embed,
        view=view_of(*content.items),
        allowed_mentions=discord.AllowedMentions.none(),
    )


async def _remove(client: discord.Client, shown: Shown) -> None:
    """One that is left behind does no harm, since its buttons check for themselves that they still apply."""
    if shown.message_id:
        with suppress(*UNREACHABLE):
            await delete_at_once(client, Post(shown.channel_id, shown.message_id))
