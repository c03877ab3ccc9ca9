"""A table played at a terminal."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

from bot.cli.evening_text import handout_text, status_text, wrap_up_text
from bot.domain.model import ModelError
from bot.domain.people import Viewer
from bot.domain.stage import Notice
from bot.domain.story import Move, Turn
from bot.engine.billing.plans import narrator_of
from bot.engine.memory.wrap_up import latest_wrap_up
from bot.engine.party import evening
from bot.engine.state import handouts
from bot.engine.table import delivery_state, live_messages
from bot.engine.table.live_messages import LiveName, Shown
from bot.engine.table.table import Table
from bot.engine.text import sentence_ends
from bot.engine.wording.handouts import handouts_of, without_handouts
from bot.engine.wording.results import outcome_lines


def say(text: str) -> None:
    """Print a piece of the story."""
    print(f"{text}\n", flush=True)


def remark(text: str) -> None:
    """Print what is not the story, to standard error, so that a pipe gets the story alone."""
    print(text, file=sys.stderr, flush=True)


class TerminalStage:
    """Shows a table's replies and notices by printing them."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._printed = ""  # of the reply being written
        self._is_writing = False
        self._caveat = ""  # the last one said
        self._syncing = asyncio.Lock()
        self.player_id: str | None = None  # whose private handouts are printed

    @asynccontextmanager
    async def writing(self, turn_key: str, audience: str | None) -> AsyncIterator[Callable[[str], None]]:
        """Stream the reply as it is written, if a person is watching."""
        with suppress(ModelError):  # which the turn is about to meet, and report
            if (caveat := (await narrator_of(self._table)).caveat) and caveat != self._caveat:
                remark(caveat)
                self._caveat = caveat
        # Printed text cannot be taken back, so a pipe is given only what has been committed.
        self._is_writing = True
        try:
            yield self._stream if sys.stdout.isatty() else lambda _: None
        finally:
            self._is_writing = False

    async def sync(self) -> None:
        """Print the replies that have not been shown, and any news of the evening."""
        async with self._syncing:
            if self._is_writing:  # the turn syncs as it ends
                return
            for delivery in await delivery_state.due(self._table):
                if delivery.turn and not delivery.was_shown:
                    await self._print_turn(delivery.turn)
                await delivery_state.settle(self._table, delivery, has_buttons=False)
            self._print("")
            now, given = await evening.status(self._table), await latest_wrap_up(self._table)
            if now and await self._is_new(LiveName.EVENING_CARD, now.key):
                remark(status_text(now))
            if given and await self._is_new(LiveName.WRAP_UP, given.key):
                say(wrap_up_text(given))

    async def mark_seen(self, moves: Sequence[Move]) -> None:
        """Say that the GM is waiting."""
        remark("(The GM waits for more.)")

    async def tell(self, notice: Notice) -> None:
        """Print a notice."""
        remark(notice.text)

    async def _print_turn(self, turn: Turn) -> None:
        self._print(turn.narration)
        self._printed = ""
        say("".join(f"\n  [{note}]" for note in outcome_lines(without_handouts(turn.outcome))))
        for given in handouts_of(turn.outcome):
            say(handout_text(given))
        if handouts.passes_a_note(turn):
            for own in await handouts.passed_in(self._table, Viewer(self.player_id), turn.take_key):
                say(handout_text(own))

    async def _is_new(self, name: LiveName, key: str) -> bool:
        """True once for each key, even across runs."""
        now = Shown(self._table.branch.channel_id, None, "", key)
        if await live_messages.shown(self._table, name) == now:
            return False
        await live_messages.note_shown(self._table, name, now)
        return True

    def _stream(self, text: str) -> None:
        """A sentence at a time, as the reply's cap may yet cut an unfinished one."""
        ends = [end for end in sentence_ends(text) if end < len(text)]
        if ends and not self._printed.startswith(text[: ends[-1]]):
            self._print(text[: ends[-1]])

    def _print(self, text: str) -> None:
        if not text.startswith(self._printed):
            say("\n(The GM takes that back.)")
            self._printed = ""
        print(text[len(self._printed) :], end="", flush=True)
        self._printed = text
