"""Keeps a channel's one pinned tracker true, with no request to Discord unless it has changed."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import astuple, replace

import discord

from bot.domain.story import Post
from bot.engine.state.world import world_reads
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
from cogs.sheets.sheet_panel import MY_SHEET
from cogs.ui.controls import view_of
from cogs.world.tracker_embed import board_embed
from cogs.world.world_panel import WORLD


class PinnedTracker:
    def __init__(self, client: discord.Client, table: Table) -> None:
        self._client = client
        self._table = table

    async def sync(self) -> None:
        table = self._table
        board, old = await world_reads.board(table), await world_reads.posted(table)
        if not table.branch.holds_channel or (old is None and board.is_blank):
            return
        embed = board_embed(board)
        drawn = digest(table.branch.id, embed.to_dict())
        if old and old.digest == drawn:
            return
        view = view_of(MY_SHEET.button(table, "My sheet"), WORLD.button(table, "World"))
        now = world_reads.Posted(table.branch.channel_id, old.message_id if old else None, drawn)
        try:
            if await self._edit(now, embed, view):
                await world_reads.note_posted(table, now)
            else:
                await self._post(now, embed, view)
        except discord.HTTPException as error:
            if isinstance(error, discord.Forbidden) or is_refusal(error):
                # Asking again every turn would not help; the next change tries again.
                await world_reads.note_posted(table, now)
            raise

    async def was_among(self, deleted: Collection[int]) -> bool:
        """If so, the next sync posts it again."""
        old = await world_reads.posted(self._table)
        if old is None or old.message_id not in deleted:
            return False
        await doubt(self._table)
        return True

    async def look_for(self) -> None:
        """At start-up: it may have been deleted while nobody was listening."""
        old = await world_reads.posted(self._table)
        if old and old.message_id:
            try:
                await message_of(self._client, Post(old.channel_id, old.message_id)).fetch()
            except discord.NotFound:
                await doubt(self._table)

    async def _edit(self, now: world_reads.Posted, embed: discord.Embed, view: discord.ui.View) -> bool:
        if now.message_id is None:
            return False
        return await edit_at_once(self._client, Post(now.channel_id, now.message_id), embed=embed, view=view)

    async def _post(self, now: world_reads.Posted, embed: discord.Embed, view: discord.ui.View) -> None:
        channel = channel_of(self._client, now.channel_id)
        message = await channel.send(embed=embed, view=view, nonce=digest(*astuple(now)))
        await world_reads.note_posted(self._table, replace(now, message_id=message.id))
        if now.message_id:
            with suppress(*UNREACHABLE):
                await delete_at_once(self._client, Post(now.channel_id, now.message_id))
        with suppress(*UNREACHABLE):  # unpinned, it still works, and `/campaign status` names the permission
            async with without_delay():
                await message.pin()


async def doubt(table: Table) -> None:
    """Have the next sync draw the tracker whatever it last showed, as when a branch takes over a channel."""
    if old := await world_reads.posted(table):
        await world_reads.note_posted(table, replace(old, digest=""))
