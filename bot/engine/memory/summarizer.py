"""The scribe's background job: it keeps summaries and chapters up with the story, and wraps up an evening."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import structlog

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE
from bot.domain.stage import Notice, NoticeKind
from bot.engine.billing.plans import narrator_of
from bot.engine.memory import scribe_jobs
from bot.engine.memory.scribe import scribe_for
from bot.engine.memory.scribe_retries import Setback
from bot.engine.memory.wrap_up import see_evening_out
from bot.engine.table.table import Table
from bot.store.campaign import meta, summaries, turns
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

Finder = Callable[[Sql, scribe_jobs.ScribeLimits], Awaitable[scribe_jobs.ScribeJob | None]]

EDIT_BURST_SECONDS = 15
_FINDERS: tuple[Finder, ...] = (
    scribe_jobs.due_rewrite,
    scribe_jobs.due_story,
    scribe_jobs.due_chapter,
    scribe_jobs.due_summary,
)


@dataclass(slots=True)
class _Setbacks:
    """Each kind of job fails on its own: a model that cannot write chapters may still write summaries."""

    of: dict[Finder, Setback] = field(default_factory=dict)


def scribe_is_failing(table: Table) -> bool:
    """Whether some kind of the scribe's work failed when it was last tried."""
    return bool(table.keep(_Setbacks).of)


async def note_edit(sql: Sql, now: float) -> None:
    """Note that a turn's text was just changed, so that the scribe waits for the rest of the burst."""
    await meta.put(sql, "edited", [await meta.get(sql, "stamp"), now])


async def seconds_until_edits_end(sql: Sql, now: float) -> float | None:
    """How long to wait for the rest of a burst of edits, if one is going on."""
    stamp, edited_at = await meta.get(sql, "edited", (0, 0))
    if 0 <= now - edited_at < EDIT_BURST_SECONDS and stamp == await meta.get(sql, "stamp"):
        return float(edited_at + EDIT_BURST_SECONDS - now)
    return None


async def summarize(table: Table) -> float | None:
    """Write the next wrap-up, summary or chapter that is due, and return the seconds until the next step, if any."""
    delays = [await see_evening_out(table), await _write_next(table)]
    return min((each for each in delays if each is not None), default=None)


async def _write_next(table: Table) -> float | None:
    house, setbacks = table.house, table.keep(_Setbacks).of
    now = house.clock()
    async with table.db.read() as sql:
        if await meta.get(sql, "scribe_held") or await turns.last_number(sql, EVERYONE) < 2:
            return None
        if wait := await seconds_until_edits_end(sql, now):
            return wait
    scribe, narrator = await scribe_for(table), await narrator_of(table)

    job = None
    async with table.db.read() as sql:
        limits = await scribe_jobs.limits_for(sql, scribe, narrator)
        for find in _FINDERS:
            if find in setbacks and not setbacks[find].is_over(now, limits.latest):
                continue
            # A summary or chapter over the latest turn could never be saved, so it is not paid for.
            if (due := await find(sql, limits)) and due.last < limits.latest:
                job = due
                break
            setbacks.pop(find, None)
        until_rest = await scribe_jobs.seconds_until_rest(sql, table)
    if job is None:
        return min(
            filter(None, [until_rest, *(each.seconds_left(now) for each in setbacks.values())]), default=None
        )

    failures = setbacks[find].failures if find in setbacks else 0
    try:
        await _do(table, job, failures)
        setbacks.pop(find, None)
    except LongtaleError as error:
        log.warning("scribe failed", job=find.__name__, cause=str(error), **table.ids)
        setbacks[find] = Setback(failures + 1, house.clock(), limits.latest)
    return 0


async def _do(table: Table, job: scribe_jobs.ScribeJob, failures: int) -> None:
    save = await job.write(failures)
    async with table.db.write() as sql:
        if not await job.still_stands(sql):
            return
        await save(sql)
        chapter = await summaries.chapter_at(sql, job.last) if job.announces else None
    if chapter and table.branch.holds_channel:
        await table.stage.tell(
            Notice(NoticeKind.CHAPTER, f"{chapter.heading} is written. Read it with `/recap`.")
        )
