"""The background job that has a model read an adventure, a batch of passages at a time, once the host has agreed."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import structlog

from bot.domain.adventure import AdventureKind
from bot.domain.errors import LongtaleError
from bot.domain.model import Fault, ModelError
from bot.domain.people import EVERYONE
from bot.engine.memory.scribe import Scribe, scribe_for
from bot.engine.memory.scribe_retries import Setback
from bot.engine.plot import adventure_reading_consent as consent
from bot.engine.plot.adventure_reading_notes import ReadingAnswer, only_new, passages_markup, read_notes
from bot.engine.prompts import prompt
from bot.engine.table.table import Table
from bot.store.campaign import adventure, adventure_sizes, turns
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

BATCH_TOKENS = 6000
BATCH_PASSAGES = 12
BYTES_A_TOKEN = 4
_ANSWER_TOKENS_A_PASSAGE = 400  # at worst
_ABOUT_THE_BATCH = (Fault.MALFORMED, Fault.REFUSED, Fault.TOO_LONG)


@dataclass(frozen=True, slots=True)
class ReadingProgress:
    """How far the reading of an adventure has come, in passages."""

    read: int
    due: int  # agreed to, and not read yet
    unasked: int  # not read, and not agreed to
    trouble: LongtaleError | None = None  # why those that are due are waiting

    @property
    def total(self) -> int:
        """All the passages."""
        return self.read + self.due + self.unasked


@dataclass(slots=True)
class _Reader:
    """What a table remembers of its reading until a restart."""

    setback: Setback | None = None
    trouble: LongtaleError | None = None
    misread: Counter[str] = field(default_factory=Counter)  # by passage: the answers that could not be used
    stepped: asyncio.Event = field(default_factory=asyncio.Event)  # replaced each time that it is set


def batches(
    sizes: Mapping[str, int], tokens: int = BATCH_TOKENS, passages: int = BATCH_PASSAGES
) -> Iterator[list[str]]:
    """Divide passages, given by key with their bytes, among calls. One that is too long goes alone."""
    batch: list[str] = []
    filled = 0
    for key, size in sizes.items():
        if batch and (len(batch) >= passages or filled + size > tokens * BYTES_A_TOKEN):
            yield batch
            batch, filled = [], 0
        batch.append(key)
        filled += size
    if batch:
        yield batch


def forget_trouble(table: Table) -> None:
    """Have the next step try at once, whatever has failed."""
    reader = table.keep(_Reader)
    reader.setback = reader.trouble = None


async def progress_of(table: Table, sql: Sql) -> ReadingProgress:
    """Say how far the reading has come."""
    unread = await adventure_sizes.unread(sql)
    due = len(unread.keys() & await consent.agreed(table, sql))
    trouble = table.keep(_Reader).trouble if due else None
    return ReadingProgress(await adventure_sizes.read_count(sql), due, len(unread) - due, trouble)


async def follow(table: Table) -> AsyncGenerator[ReadingProgress, None]:
    """Yield the progress now and after each batch, until the reading is done, is stopped or has to wait."""
    reader = table.keep(_Reader)
    working = asyncio.create_task(table.idle())
    try:
        while table.branch.id in table.server.tables:
            stepped, is_last = reader.stepped, working.done()
            async with table.db.read() as sql:
                progress = await progress_of(table, sql)
            yield progress
            if is_last or progress.trouble or not progress.due:
                return
            waiting = asyncio.create_task(stepped.wait())
            try:
                await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
            finally:
                waiting.cancel()
    finally:
        working.cancel()


async def read_adventure_step(table: Table) -> float | None:
    """Read the next batch that the host has agreed to, and return the seconds until the next step, if any."""
    async with table.db.read() as sql:
        agreed = set(await consent.agreed(table, sql))
        if not (agreed and table.branch.holds_channel):
            return None
        due = {key: size for key, size in (await adventure_sizes.unread(sql)).items() if key in agreed}
        latest = await turns.last_number(sql, EVERYONE)
    if not due:
        async with table.db.write() as sql:
            await consent.withdraw(table, sql, agreed - (await adventure_sizes.unread(sql)).keys())
        return None
    reader, clock = table.keep(_Reader), table.house.clock
    if reader.setback and not reader.setback.is_over(clock(), latest):
        return reader.setback.seconds_left(clock())

    batch: list[str] = []
    try:
        scribe = await scribe_for(table, consent.reader_of(table))
        batch = _next_batch(due, reader.misread, scribe)
        await _read(scribe, batch)
        forget_trouble(table)
    except LongtaleError as error:
        log.warning("adventure not read", cause=str(error), **table.ids)
        if isinstance(error, ModelError) and error.fault in _ABOUT_THE_BATCH:
            reader.misread.update(batch)
        reader.setback, reader.trouble = Setback.after(reader.setback, clock(), latest), error
    reader.stepped.set()
    reader.stepped = asyncio.Event()
    return 0


def _next_batch(due: Mapping[str, int], misread: Counter[str], scribe: Scribe) -> list[str]:
    """Passages that were misread go last and in ever smaller batches, so that a bad one holds up no other."""
    ordered = dict(sorted(due.items(), key=lambda each: misread[each[0]]))
    most = min(BATCH_PASSAGES, scribe.answer_tokens // _ANSWER_TOKENS_A_PASSAGE)
    most //= 3 ** misread[next(iter(ordered))]
    return next(batches(ordered, min(BATCH_TOKENS, scribe.room * 3 // 4), most))


async def _read(scribe: Scribe, keys: Sequence[str]) -> None:
    table = scribe.table
    async with table.db.read() as sql:
        passages, known = await adventure.several(sql, keys), await adventure.inside(sql, keys)
    if not passages:
        return
    answer = await scribe.write(
        "adventure",
        prompt("adventure_reading"),
        passages_markup(passages, known, max(scribe.room, 100) * 3),
        ReadingAnswer.model_json_schema(),
    )
    notes = await asyncio.to_thread(read_notes, answer, passages)
    async with table.db.write() as sql:
        standing = await adventure.several(sql, keys)  # a file may have been removed or replaced meanwhile
        notes = [each for each in notes if each.passage in standing]
        known, people = await adventure.inside(sql, keys), await adventure.names(sql, [AdventureKind.PERSON])
        finds = [find for each in notes for find in each.finds]
        await adventure.add(sql, await asyncio.to_thread(only_new, finds, known, people))
        await adventure.put_gists(sql, {each.passage.key: each.gist for each in notes})
