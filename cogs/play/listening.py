"""Listens to a table's channel, and catches up on what was said while the bot was away or could not read it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import discord
import structlog
from discord.ext import commands

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.engine.party import pacing
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.table.worker import Worker
from cogs.core.bot_permissions import may_read
from cogs.core.client import Longtale
from cogs.core.errors import report_to_author
from cogs.delivery import channel_lost, private_messages
from cogs.delivery.posting import UNREACHABLE, may_pass
from cogs.delivery.stage import ChannelStage
from cogs.human_gm.hearing import notice_deletions
from cogs.play.dropped_sheets import offer_dropped_sheet
from cogs.play.incoming_messages import answer_question, hear, hear_edit, hear_missed, is_heard, reply_to
from cogs.play.message_text import event_order, is_proxied
from cogs.ui.answers import plain
from cogs.ui.controls import branch_ids_in

log = structlog.get_logger()

_TABLES_WOKEN_AT_ONCE = 4
RETRY_SECONDS = 15
_SHUT_OUT_RETRY_SECONDS = 300  # as a rule, Discord says when a permission changes
_REREAD = 50  # messages looked at again, for edits made while the bot was away


@dataclass(slots=True)
class _CatchUp:
    caught_up: bool = False  # every message since the cursor has come as an event
    has_gaps: bool = False  # before the cursor
    retry: Worker | None = None


class _ShutOut(Exception):
    """The bot may not read the channel's history."""


class Listening(commands.Cog):
    """Takes each table's messages in order, and reads its channel's history after any gap."""

    def __init__(self, bot: Longtale) -> None:
        self.bot = bot
        self._few = asyncio.Semaphore(_TABLES_WOKEN_AT_ONCE)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Catch up everywhere. It is also fired after an outage too long for Discord to replay."""
        await asyncio.gather(*map(self._wake, self.bot.guilds))

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        """Catch up on one shard's servers. There is no `ready` when one shard of several comes back."""
        await asyncio.gather(*(self._wake(each) for each in self.bot.guilds if each.shard_id == shard_id))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        """End the campaign that was played in a deleted channel."""
        await self._gone(channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        """End the campaign that was played in a deleted thread."""
        await self._gone(event.guild_id, event.thread_id)

    @commands.Cog.listener()
    async def on_connect(self) -> None:
        """Mark every table as behind. A new session, unlike a resumed one, is sent nothing it missed."""
        for table in self.bot.game.open_tables():
            table.keep(_CatchUp).caught_up = False

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        """Mark a server's tables as behind, since it can have an outage of its own."""
        for table in await self._tables_of(guild.id):
            table.keep(_CatchUp).caught_up = False

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Catch up on a server after its outage."""
        if self.bot.is_ready():
            await self._wake(guild)

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        """Catch up on a private thread that the bot has been added to."""
        if thread.is_private() and (table := await self.bot.table_at(thread.guild.id, thread.id)):
            table.keep(_CatchUp).caught_up = False
            await self._wake_table(table)

    @commands.Cog.listener()
    async def on_thread_remove(self, thread: discord.Thread) -> None:
        """Mark a table as behind when the bot is taken out of its private thread."""
        thread.me = None  # discord.py leaves that as it was
        if thread.is_private() and (table := await self.bot.table_at(thread.guild.id, thread.id)):
            table.keep(_CatchUp).caught_up = False

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_member_update")
    async def on_permissions_update(
        self, _: object, changed: discord.abc.GuildChannel | discord.Role | discord.Member
    ) -> None:
        """Catch up where the bot may read again. No event comes from a channel it may not see."""
        if isinstance(changed, discord.Member) and changed != self.bot.user:
            return
        tables = await self._tables_of(changed.guild.id)
        for table in tables:
            if not may_read(self.bot, table.branch.channel_id, history=False):
                table.keep(_CatchUp).caught_up = False
        for table in tables:
            state = table.keep(_CatchUp)
            if (state.has_gaps or not state.caught_up) and may_read(self.bot, table.branch.channel_id):
                await self._wake_table(table)

    @commands.Cog.listener()
    async def on_raw_typing(self, event: discord.RawTypingEvent) -> None:
        """Let the GM know that a player is typing, so that it waits for their move."""
        if event.user and not event.user.bot:
            with suppress(LongtaleError):
                if table := await self.bot.table_at(event.guild_id, event.channel_id):
                    pacing.typing(table, str(event.user_id))

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """Hear a new message, after any that were missed, and tell its author if it is refused."""
        table = await self.bot.table_at(message.guild.id if message.guild else None, message.channel.id)
        if table is None or not is_heard(table, message):
            return
        may_move = is_proxied(message) or not message.author.bot
        may_roll = table.options.human_gm and message.author != self.bot.user
        try:
            async with event_order(table):
                if (may_move or may_roll) and not await self._catch_up(table, before=message):
                    return  # it will be read in its turn, with the rest of the history
                question = await hear(self.bot, table, message)
            pacing.stopped_typing(table, str(message.author.id))
            if question:
                await answer_question(self.bot, table, message, question)
            await offer_dropped_sheet(table, message)
        except Exception as error:
            if not may_move:
                raise  # or two bots could complain to each other for ever
            await report_to_author(table, error, partial(reply_to, table, message))

    async def _gone(self, guild_id: int, channel_id: int) -> None:
        if table := await self.bot.table_at(guild_id, channel_id):
            await channel_lost.channel_gone(self.bot, table)

    async def _tables_of(self, guild_id: int) -> list[Table]:
        try:
            return list((await self.bot.game.server(str(guild_id))).tables.values())
        except LongtaleError as error:
            log.error("server not opened", server=guild_id, cause=str(error))
            return []

    async def _wake(self, guild: discord.Guild) -> None:
        async with self._few:
            for table in await self._tables_of(guild.id):
                await self._wake_table(table)

    async def _wake_table(self, table: Table) -> None:
        if self.bot.is_closed() or not (
            table.branch.holds_channel and table.branch.id in table.server.tables
        ):
            return
        try:
            async with event_order(table):
                await self._catch_up(table)
        except LongtaleError as error:
            log.error("campaign not opened", cause=str(error), **table.ids)

    async def _catch_up(self, table: Table, before: discord.Message | None = None) -> bool:
        """Read what was missed. It must succeed before any new move, which would carry the cursor past those."""
        state, stage = table.keep(_CatchUp), table.stage
        if (state.caught_up and not state.has_gaps) or not isinstance(stage, ChannelStage):
            return True
        was_behind, state.caught_up = not state.caught_up, True  # first, as a new session may begin meanwhile
        try:
            if was_behind:
                await stage.recover()
            await self._read_back(table, before, to_the_end=was_behind)
        except (_ShutOut, discord.Forbidden):
            state.caught_up &= not was_behind
            await self._read_later(table, before)
        except UNREACHABLE as error:
            log.warning("history not read", cause=type(error).__name__, **table.ids)
            if may_pass(error):
                self._retry_in(table, RETRY_SECONDS)
                if was_behind:
                    state.caught_up = False
                    return False
            elif isinstance(error, discord.NotFound) and error.code == channel_lost.UNKNOWN_CHANNEL:
                await channel_lost.channel_gone(self.bot, table)
        except BaseException:
            state.caught_up = False
            raise
        table.wake()
        return True

    async def _read_back(self, table: Table, before: discord.Message | None, *, to_the_end: bool) -> None:
        cursor, unread = await delivery_state.read_up_to(table), await delivery_state.unread(table)
        table.keep(_CatchUp).has_gaps = bool(unread.gaps)
        if not cursor or table.branch.status is not Status.PLAYING:
            return
        if not may_read(self.bot, table.branch.channel_id):
            raise _ShutOut  # Discord would answer that there are no messages
        channel_id = int(table.branch.channel_id)
        # An archived thread is not in the cache.
        channel = self.bot.get_channel(channel_id) or await self.bot.fetch_channel(channel_id)
        assert isinstance(channel, discord.abc.Messageable)

        async def read(after: int, until: discord.abc.Snowflake | None) -> None:
            is_anothers = False
            async for message in channel.history(after=discord.Object(after), before=until, limit=None):
                # After a restore: from here on the channel was a campaign's that the backup does not have.
                if message.author == self.bot.user and (played := branch_ids_in(message)):
                    is_anothers = played.isdisjoint(table.server.tables)
                if is_anothers:
                    await delivery_state.skip_to(table, message.id)
                else:
                    await hear_missed(self.bot, table, message)

        with pacing.reading_back(table):
            present = set()
            async for message in channel.history(before=discord.Object(cursor + 1), limit=_REREAD):
                present.add(message.id)
                await hear_edit(table, message)
            await notice_deletions(table, present, cursor)
            for after, until in unread.gaps:
                await read(after, discord.Object(until))
                await delivery_state.note_unread(table, unread := replace(unread, gaps=unread.gaps[1:]))
            table.keep(_CatchUp).has_gaps = False
            if to_the_end:
                await read(cursor, before)
        if unread.host_was_told:
            await delivery_state.note_unread(table, delivery_state.Unread())

    async def _read_later(self, table: Table, before: discord.Message | None) -> None:
        """Play goes on with the messages that still arrive, and the stretch that was missed is remembered."""
        state, unread, cursor = (
            table.keep(_CatchUp),
            await delivery_state.unread(table),
            await delivery_state.read_up_to(table),
        )
        self._retry_in(table, _SHUT_OUT_RETRY_SECONDS)
        if before and cursor and not state.caught_up:
            await delivery_state.note_unread(
                table, unread := replace(unread, gaps=[*unread.gaps, [cursor, before.id]])
            )
            state.caught_up = state.has_gaps = True
        elif cursor and not state.caught_up and (newest := self._newest_message(table)) > cursor:
            # Noted now, as a pause or a switch of branch would carry the cursor past it.
            await delivery_state.note_unread(
                table, unread := replace(unread, gaps=[*unread.gaps, [cursor, newest + 1]])
            )
            await delivery_state.skip_to(table, newest)
            state.has_gaps = True
        if not unread.host_was_told:
            log.warning("history may not be read", **table.ids)
            await delivery_state.note_unread(table, replace(unread, host_was_told=True))
            with suppress(*UNREACHABLE):
                await private_messages.direct(
                    self.bot,
                    table.campaign.host_id,
                    f"Discord does not let me read the history of <#{table.branch.channel_id}>, so "
                    f"**{plain(table.campaign.name)}** lacks any move made while I was away. I will read them "
                    "once I may. `/campaign status` there names any permission I lack.",
                )

    def _newest_message(self, table: Table) -> int:
        """Discord tells its id even of a channel whose history the bot may not read."""
        return getattr(self.bot.get_channel(int(table.branch.channel_id)), "last_message_id", None) or 0

    def _retry_in(self, table: Table, seconds: float) -> None:
        state = table.keep(_CatchUp)
        state.retry = state.retry or Worker("catching up", partial(self._wake_table, table))
        state.retry.nudge_in(seconds)


async def setup(bot: Longtale) -> None:
    """Start listening to the tables' channels."""
    await bot.add_cog(Listening(bot))
