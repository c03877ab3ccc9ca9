"""Makes the story follow messages that are edited, deleted or purged in Discord."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial

import discord
from discord.ext import commands

from bot.domain.errors import NotAllowed
from bot.domain.story import Turn
from bot.engine import proxies
from bot.engine.human_gm import gm_posts
from bot.engine.party import moves, pacing
from bot.engine.rewind import edits
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.table.worker import Worker
from cogs.core.client import Longtale
from cogs.delivery import reply
from cogs.delivery.posting import Removing
from cogs.play.incoming_messages import hear_edit
from cogs.play.message_text import event_order
from cogs.rewind.delete_from_here import offer_choice
from cogs.ui.splitting import without_pieces

# Messages over two weeks old are purged one at a time, so only their number tells a purge from a deletion.
BURST_SECONDS = 2.0


class _Burst:
    def __init__(self) -> None:
        self.ids: set[int] = set()
        self.is_purge = False
        self.worker: Worker | None = None


class Editing(commands.Cog):
    """Listens for edits and deletions: as raw events, since old messages are not in the cache."""

    def __init__(self, bot: Longtale) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        """Reword the move in an edited message."""
        if table := await self.bot.table_at(event.guild_id, event.channel_id):
            async with event_order(table):
                await hear_edit(table, event.message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        """Withdraw an unanswered move at once. Otherwise wait to see whether it is a purge."""
        table = await self.bot.table_at(event.guild_id, event.channel_id)
        if table is None or event.message_id in table.keep(Removing):
            return
        async with event_order(table):
            if await _withdraw(table, event.message_id):
                return
            if await edits.move_at(table, event.message_id) or await delivery_state.is_post(
                table, event.message_id
            ):
                self._collect(table, {event.message_id}, is_purge=False)

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        """Withdraw the unanswered moves of a purge, and ask the host about the rest."""
        if table := await self.bot.table_at(event.guild_id, event.channel_id):
            async with event_order(table):
                with pacing.reading_back(table):  # or the GM would begin on those that are still to go
                    for message_id in event.message_ids:
                        await _withdraw(table, message_id)
                self._collect(table, event.message_ids, is_purge=True)

    def _collect(self, table: Table, ids: set[int], *, is_purge: bool) -> None:
        burst = table.keep(_Burst)
        burst.ids |= ids
        burst.is_purge |= is_purge
        burst.worker = burst.worker or Worker("deletions", partial(self._settle, table))
        burst.worker.nudge_in(BURST_SECONDS)

    async def _settle(self, table: Table) -> None:
        burst = table.keep(_Burst)
        ids, is_purge = burst.ids, burst.is_purge or len(burst.ids) >= edits.PURGE
        burst.ids, burst.is_purge = set(), False
        if not is_purge:
            await _deleted(table, ids)
        elif numbers := await _purged(table, ids):
            await offer_choice(self.bot, table, numbers)


async def _withdraw(table: Table, message_id: int) -> bool:
    """Withdraw the move in a deleted message. False unless it was one that was still unanswered."""
    withdrawn = await moves.withdraw(table, message_id)
    await proxies.note_deletion(table, message_id)
    return withdrawn


async def _replies_among(table: Table, ids: Collection[int]) -> list[tuple[Turn, dict[int, int]]]:
    """Each reply that had any of these messages, with their ids by their positions in it."""
    turns: dict[str, Turn] = {}
    gone: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for message_id in ids:
        if found := await edits.reply_at(table, message_id):
            turn, position = found
            turns[turn.key], gone[turn.key][position] = turn, message_id
    return [(turn, gone[key]) for key, turn in turns.items()]


async def _deleted(table: Table, ids: Collection[int]) -> None:
    """Take out of the story what these messages showed, and no more."""
    replies = await _replies_among(table, ids)
    for message_id in ids:
        with suppress(NotAllowed):
            await edits.edit_move(table, message_id, "")
        await gm_posts.edit(table, message_id, "")
    await edits.purged(table, set(ids).difference(*(gone.values() for _, gone in replies)))
    for turn, gone in replies:
        left = without_pieces(reply.text_of(turn), gone, len(turn.narration))
        # A message of small lines alone keeps its place, or they would be posted again.
        if left != turn.narration:
            await edits.purged(table, gone.values())
            await edits.revise_reply(table, turn.take_key, turn.number, left)


async def _purged(table: Table, ids: Collection[int]) -> list[int]:
    """Forget purged messages, and return the turns that they belonged to, which the story keeps."""
    numbers, kept = set(), set[int]()
    for turn, gone in await _replies_among(table, ids):
        # They keep their places while any of the reply is left, so that the rest can be told apart.
        if len(gone) < len(await delivery_state.posts_of(table, turn.key)):
            numbers.add(turn.number)
            kept.update(gone.values())
    return sorted(numbers.union(await edits.purged(table, set(ids) - kept)))


async def setup(bot: Longtale) -> None:
    """Start listening for edits and deletions."""
    await bot.add_cog(Editing(bot))
