"""Shows a table in its Discord channel, and retries whatever Discord does not take."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

import discord
import structlog

from bot.domain.errors import StorageError
from bot.domain.stage import Notice
from bot.domain.story import Delivery, Move
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.table.worker import Worker
from cogs.campaign.setup_card import SETUP_CARD
from cogs.core.discord_rate_limits import without_delay
from cogs.delivery import channel_lost, orphan_messages, private_messages, reply
from cogs.delivery.live_message import LiveMessage
from cogs.delivery.notices import Notices, QueuedNotice
from cogs.delivery.posting import (
    THREAD_ARCHIVED,
    UNREACHABLE,
    Channel,
    OrphanFinder,
    Posting,
    channel_of,
    is_refusal,
    may_pass,
    message_of,
    shuts_out,
)
from cogs.delivery.preview import Preview
from cogs.delivery.typing_indicator import typing
from cogs.evening.evening_card import EVENING_CARD
from cogs.evening.wrap_up import WRAP_UP
from cogs.fights.turn_ping import TURN_PING
from cogs.human_gm.offers_card import OFFERS_CARD
from cogs.party.round_card import ROUND_CARD
from cogs.ui.answers import small
from cogs.ui.blocked_text import blocked_because
from cogs.ui.controls import Item, view_of
from cogs.world.pinned_tracker import TRACKER

log = structlog.get_logger()

SEEN = "👀"
RETRY_SECONDS = (15, 30, 60, 300)
# In the order in which they are posted.
LIVE_MESSAGES = (TRACKER, OFFERS_CARD, ROUND_CARD, TURN_PING, SETUP_CARD, EVENING_CARD, WRAP_UP)


class ChannelStage:
    """The stage of a table that is played in a channel or a thread."""

    def __init__(self, client: discord.Client, table: Table) -> None:
        self._client = client
        self._table = table
        self._writing: set[str] = set()
        self._syncing = asyncio.Lock()
        self._failures = 0
        self._will_retry = False
        self._host_was_told = False
        self._refused: set[str] = set()  # turns and live messages whose refusal the table knows of
        self._put_off: dict[str, float] = {}  # by turn: until when Discord will take no edit of its reply
        self.notices = Notices(client, table)
        self._retry = Worker(f"delivery {table.server.id}/{table.branch.id}", self._sync_again)

    @property
    def channel(self) -> Channel:
        """The channel that the branch is played in."""
        return channel_of(self._client, self._table.branch.channel_id)

    @asynccontextmanager
    async def writing(self, turn_key: str, audience: str | None) -> AsyncIterator[Callable[[str], None]]:
        """Show the GM typing, and yield a function that streams the reply. A whisper shows nothing."""
        if audience:
            yield lambda _: None
            return
        async with typing(self._client, self._table), self._previewing(turn_key) as preview:
            yield preview.show if preview else lambda _: None

    async def sync(self) -> None:
        """Bring the channel up to date: new replies, then edits, notices and self-updating messages."""
        async with self._syncing:
            self._will_retry = False
            if is_told := await self._find_orphans():
                is_told = await self._tell_story()
                await self._mend()
            await self._send_notices()
            if self._writing:  # a turn may have committed while its preview is still closing
                due = await delivery_state.due(self._table)
                is_told &= not any(_is_untold(each) and each.turn_key in self._writing for each in due)
            for live in LIVE_MESSAGES:
                if is_told or live.is_pinned:  # a card stands under the reply that it follows
                    await self._show(live)
            self._retry_if_wanted()
            if not self._will_retry:
                self._failures = 0
            self._host_was_told &= self._will_retry

    async def recover(self) -> None:
        """Finish or remove what was cut off when the bot stopped, and post again what was deleted."""
        for live in LIVE_MESSAGES:
            with suppress(*UNREACHABLE):
                await live.look_for(self._client, self._table)
        async with self._syncing:
            await self.notices.recover()
        await self.sync()

    async def deleted(self, message_ids: Collection[int]) -> None:
        """Post again any self-updating message that was among these deleted ones."""
        async with self._syncing:
            lost = [await live.was_among(self._table, message_ids) for live in LIVE_MESSAGES]
        if any(lost):
            await self.sync()

    async def mark_seen(self, moves: Sequence[Move]) -> None:
        """React to the moves' messages, to show that the GM has them."""
        for move in moves:
            with suppress(*UNREACHABLE):
                if move.post:
                    async with without_delay():
                        await message_of(self._client, move.post).add_reaction(SEEN)

    async def tell(self, notice: Notice) -> None:
        """Deliver a notice from the engine: now, or as soon as Discord takes it."""
        async with self._syncing:
            await self.notices.add(notice)
            await self._send_notices()
            self._retry_if_wanted()

    async def say(self, text: str, *items: Item) -> None:
        """Post text that is already fit for Discord: now, or as soon as Discord takes it."""
        async with self._syncing:
            self.notices.waiting.append(QueuedNotice(text, items=items))
            await self._send_notices()
            self._retry_if_wanted()

    @asynccontextmanager
    async def _previewing(self, turn_key: str) -> AsyncIterator[Preview | None]:
        async with self._syncing:
            due = await delivery_state.due(self._table)
            if not due:
                self._table.keep(OrphanFinder).possible = False
            self._writing.add(turn_key)
        # A preview would stand above a reply that is still to be posted.
        is_behind = any(_is_untold(each) and each.turn_key not in self._refused for each in due)
        preview = None if is_behind else Preview(self._client, self._table, turn_key)
        try:
            yield preview
        finally:
            try:
                if preview:
                    await preview.close()
            finally:
                self._writing.discard(turn_key)

    async def _due(self) -> list[Delivery]:
        return [each for each in await delivery_state.due(self._table) if each.turn_key not in self._writing]

    async def _tell_story(self) -> bool:
        """Post the replies that the table has not seen. False if one must wait, and those after it with it."""
        for delivery in filter(_is_untold, await self._due()):
            error = await self._attempt("reply not delivered", partial(self._deliver, delivery))
            if not error:
                self._refused.discard(delivery.turn_key)
            elif is_refusal(error) or not isinstance(error, (*UNREACHABLE, StorageError)):
                self._will_retry = True
                remedy = "The story has it, and `/redo` tells the latest turn anew."
                if delivery.turn and not delivery.turn.audience:
                    self._say_refused(delivery.turn_key, "the GM's reply", error, remedy)
            else:
                if shuts_out(error):
                    await self._wait_for_permission()
                return False
        return True

    async def _mend(self) -> None:
        """Edit and remove replies that were posted before. One that Discord puts off is left for later."""
        now = time.monotonic()
        self._put_off = {key: until for key, until in self._put_off.items() if until > now}
        for delivery in await self._due():
            if _is_untold(delivery):
                continue
            if delivery.turn and delivery.turn_key in self._put_off:
                self._will_retry = True
                continue
            error = await self._attempt("reply not mended", partial(self._deliver, delivery))
            if isinstance(error, discord.RateLimited):
                self._put_off[delivery.turn_key] = time.monotonic() + error.retry_after
                return  # the next could keep the table waiting as long again

    async def _show(self, live: LiveMessage) -> None:
        error = await self._attempt(f"{live.title} not shown", partial(live.sync, self._client, self._table))
        if error and live.remedy and is_refusal(error):
            self._say_refused(live.name, f"the {live.title}", error, live.remedy)
            await self._send_notices()

    def _say_refused(self, key: str, what: str, error: Exception, remedy: str) -> None:
        if key not in self._refused:
            self._refused.add(key)
            why = blocked_because(error) or "the operator's log has the reason"
            self.notices.waiting.append(QueuedNotice(f"⚠️ I could not post {what}: {why}.\n{small(remedy)}"))

    async def _send_notices(self) -> None:
        for queued in list(self.notices.waiting):
            error = await self._attempt("notice not delivered", partial(self.notices.send, queued))
            if error and (shuts_out(error) or is_refusal(error)):
                await self._wait_for_permission()
            if error and (shuts_out(error) or may_pass(error)):
                break
            if error and not (queued.failure and is_refusal(error)):
                await self.notices.drop(queued)
        self._will_retry |= bool(self.notices.waiting)

    def _retry_if_wanted(self) -> None:
        if self._will_retry:
            self._retry.nudge_in(RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)])

    async def _find_orphans(self) -> bool:
        """Look for orphan messages, and say if it is safe to post. Without history, the nonces have to do."""
        orphans = self._table.keep(OrphanFinder)
        if not orphans.possible:
            return True
        is_quiet = not self._writing
        if due := await delivery_state.due(self._table):
            search = partial(orphan_messages.find_orphans, self._client, self._table, due, previews=is_quiet)
            if (error := await self._attempt("channel not searched", search)) and may_pass(error):
                return False
        orphans.possible = not is_quiet
        return True

    async def _wait_for_permission(self) -> None:
        self._will_retry = True
        if not self._host_was_told:
            self._host_was_told = True
            await channel_lost.forbidden(self._client, self._table)

    async def _attempt(self, failure: str, work: Callable[[], Awaitable[None]]) -> Exception | None:
        """Do the work, and return what went wrong. A turn is committed by now, so nothing may pass for its failure."""
        try:
            await self._unarchiving(work)
        except (*UNREACHABLE, StorageError) as error:
            self._warn(failure, error)
            self._will_retry |= may_pass(error)
            if isinstance(error, discord.NotFound) and error.code == channel_lost.UNKNOWN_CHANNEL:
                await channel_lost.channel_gone(self._client, self._table)
            return error
        except Exception as error:
            log.exception(failure, **self._table.ids)
            return error
        return None

    async def _unarchiving(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do the work, waking an archived thread if need be. Sending wakes it, but edits and deletions do not."""
        try:
            await work()
        except discord.HTTPException as error:
            if error.code != THREAD_ARCHIVED:
                raise
            thread = await self._client.fetch_channel(self.channel.id)
            if not isinstance(thread, discord.Thread):
                raise
            await thread.edit(archived=False)
            await work()

    async def _deliver(self, delivery: Delivery) -> None:
        turn = delivery.turn
        if turn and turn.audience and not delivery.was_shown:
            await private_messages.deliver(self._client, self._table, turn, turn.audience)
        pieces = reply.pieces(turn) if turn and not turn.audience else []
        buttons = reply.buttons(self._table, delivery) if pieces else []
        posting = Posting(self._client, self._table, delivery.turn_key, delivery.version, delivery.posts)
        view = view_of(*buttons) if buttons else None
        await posting.show(pieces, view, afresh=not delivery.was_shown, is_final=True)
        if turn and not delivery.was_shown:
            await private_messages.pass_notes(self._client, self._table, turn)
        await delivery_state.settle(self._table, delivery, has_buttons=bool(buttons) and delivery.is_latest)

    async def _sync_again(self) -> None:
        if self._table.branch.id in self._table.server.tables and not self._client.is_closed():
            self._failures += 1  # only here, or a busy table would put its own retries off
            await self.sync()

    def _warn(self, event: str, error: Exception) -> None:
        cause = f"{error.status} {error.text}" if isinstance(error, discord.HTTPException) else repr(error)
        log.warning(event, cause=cause, **self._table.ids)


def stage_of(table: Table) -> ChannelStage:
    """Get a table's stage as the channel's that it is."""
    assert isinstance(table.stage, ChannelStage)
    return table.stage


def _is_untold(delivery: Delivery) -> bool:
    return bool(delivery.turn) and not delivery.was_shown
