"""What the bot has to tell a table besides the story, kept until Discord takes it."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import discord

from bot.domain.errors import StorageError
from bot.domain.stage import Notice, NoticeKind
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from cogs.billing import standard_model
from cogs.core.client import Interaction
from cogs.delivery import private_messages, reply
from cogs.delivery.posting import channel_of, digest
from cogs.play import drop_move
from cogs.ui.answers import answer, notice_text
from cogs.ui.blocked_text import despite_blocks
from cogs.ui.controls import Item, view_of
from cogs.ui.splitting import split

_MOST_KEPT = 20
# Direct messages may be closed for good. A failure then follows the player's next command.
_PRIVATE_TRIES = 4


def failure_buttons(table: Table, audience: str | None) -> list[Item]:
    """Make the buttons under the notice that a turn, or that player's whisper, has failed."""
    if audience:
        return [private_messages.TRY_AGAIN.button(table, "Try again")]
    again = reply.TRY_AGAIN.button(table, "Try again")
    # For want of credits, no move is to blame.
    return [*offer, again] if (offer := standard_model.offer(table)) else [again, drop_move.button(table)]


@dataclass(slots=True, eq=False)
class QueuedNotice:
    """A notice that Discord has not taken yet."""

    text: str  # as Discord is to show it
    audience: str | None = None
    items: Sequence[Item] = ()
    failure: delivery_state.Failure | None = None
    tries: int = 0
    key: str = field(default_factory=lambda: uuid4().hex)  # so that sending it again cannot post it twice


class Notices:
    """A table's queue of notices. It lasts until a restart, but a failure is saved: play waits on its Try again."""

    def __init__(self, client: discord.Client, table: Table) -> None:
        self._client = client
        self._table = table
        self.waiting: deque[QueuedNotice] = deque(maxlen=_MOST_KEPT)

    async def add(self, notice: Notice) -> None:
        """Queue a notice from the engine. A failure replaces any earlier one for the same audience."""
        if notice.kind is not NoticeKind.FAILURE:
            self.waiting.append(QueuedNotice(notice_text(notice.text), notice.audience))
            return
        failure = delivery_state.Failure(uuid4().hex, notice.text, notice.audience)
        with suppress(StorageError):  # which may be the very failure
            failure = await delivery_state.save_failure(self._table, failure)
        self._queue_failure(failure)

    async def recover(self) -> None:
        """Queue the failure that the table had not been told of when the bot stopped."""
        if failure := await delivery_state.untold_failure(self._table, None):
            self._queue_failure(failure, tries=1)

    async def send(self, queued: QueuedNotice) -> None:
        """Deliver a notice. It stays waiting if this raises, or if a player could not be reached."""
        queued.tries += 1
        if queued.tries > 1 and not await self._still_holds(queued):
            await self.drop(queued)
        elif not queued.audience:
            await self._post(queued)
            await self.drop(queued)
        elif await private_messages.send(
            self._client, self._table, queued.audience, queued.text, *queued.items
        ):
            await self.drop(queued)
        elif queued.tries >= _PRIVATE_TRIES:
            self.waiting.remove(queued)

    async def follow(self, interaction: Interaction) -> None:
        """Tell whoever gave that command of their whisper's failure, if no other way reached them."""
        if failure := await delivery_state.untold_failure(self._table, str(interaction.user.id)):
            queued = self._of(failure)
            if await self._still_holds(queued):
                await answer(interaction, queued.text, view=view_of(*queued.items))
            await self.drop(queued)

    async def drop(self, queued: QueuedNotice) -> None:
        """Take a notice out of the queue, and out of the store if it was saved."""
        if queued.failure:
            self._unqueue_failure(queued.audience)
            with suppress(StorageError):
                await delivery_state.forget_failure(self._table, queued.audience)
        elif queued in self.waiting:
            self.waiting.remove(queued)

    def _of(self, failure: delivery_state.Failure, tries: int = 0) -> QueuedNotice:
        items = failure_buttons(self._table, failure.audience)
        return QueuedNotice(
            f"⚠️ {notice_text(failure.text)}", failure.audience, items, failure, tries, failure.key
        )

    def _queue_failure(self, failure: delivery_state.Failure, tries: int = 0) -> None:
        self._unqueue_failure(failure.audience)
        self.waiting.append(self._of(failure, tries))

    def _unqueue_failure(self, audience: str | None) -> None:
        for each in [each for each in self.waiting if each.failure and each.audience == audience]:
            self.waiting.remove(each)

    async def _still_holds(self, queued: QueuedNotice) -> bool:
        if not self._table.branch.holds_channel:
            return False
        return not queued.failure or await delivery_state.failure_stands(self._table, queued.failure)

    async def _post(self, queued: QueuedNotice) -> None:
        channel, pieces = channel_of(self._client, self._table.branch.channel_id), split(queued.text)
        for position, piece in enumerate(pieces, start=1):
            view = (
                view_of(*queued.items) if queued.items and position == len(pieces) else discord.utils.MISSING
            )
            nonce = digest(channel.id, queued.key, position)
            await despite_blocks(partial(channel.send, view=view, nonce=nonce), piece)
