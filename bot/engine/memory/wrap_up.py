"""Gives an evening its wrap-up: a recap, the rewards and the open threads. It reads only what everyone may see."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from statistics import quantiles

from pydantic import TypeAdapter

from bot.domain.campaign import Pace, Status
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE
from bot.domain.results import Result, SheetChanged, TrackerWritten
from bot.domain.state import EntityKind, Tracker
from bot.domain.story import Turn
from bot.engine.memory.digest import digest, spread
from bot.engine.memory.non_answers import is_summary
from bot.engine.memory.rewards import rewards_of
from bot.engine.memory.scribe import scribe_for, transcript_within
from bot.engine.party import evening
from bot.engine.prompts import prompt
from bot.engine.table.table import Table, Wake
from bot.engine.wording.results import result_lines
from bot.store.campaign import entities, meta, moves, summaries, turns
from bot.store.sqlite.database import Sql

QUESTION = "What do you want next time?"
_WRAP_UP = "wrap-up"
_MOST_TURNS = 400
_MOST_TOKENS = 40_000
_RECAP_WORDS = 120
_TURNS_RETOLD = 6  # without the scribe
_MOST_THREADS = 8
_THREADS = (EntityKind.OBJECTIVE, EntityKind.CLOCK, EntityKind.PROMISE)
_PATIENCE_SECONDS = 180  # for a closing turn that has been put off
_GAPS_THAT_MAKE_A_PACE = 4
_SLOW_GAPS_IN_A_BREAK = 3
_LOOK_AGAIN_SECONDS = 3


@dataclass(frozen=True, slots=True)
class WrapUp:
    """What the table is told at the end of an evening."""

    key: str
    recap: str
    first: int  # of its turns
    last: int
    rewards: tuple[Result, ...]
    threads: tuple[TrackerWritten, ...]

    @property
    def sections(self) -> dict[str, list[str]]:
        """The rewards and the open threads as plain lines under their headings, where there are any."""
        listed = {"Rewards": self.rewards, "Open threads": self.threads}
        return {
            heading: [
                "⭐ " * isinstance(each, SheetChanged) + line
                for each in results
                for line in result_lines([each])
            ]
            for heading, results in listed.items()
            if results
        }


_STORED = TypeAdapter(WrapUp)


async def latest_wrap_up(table: Table) -> WrapUp | None:
    """Read the latest wrap-up that was given on this branch."""
    async with table.db.read() as sql:
        stored = await meta.get(sql, _WRAP_UP)
    return _STORED.validate_python(stored) if stored else None


async def see_evening_out(table: Table) -> float | None:
    """Give the wrap-up that is due, or have one offered at the deadline. Returns the seconds until either may be."""
    async with table.db.read() as sql:
        now = await evening.read(sql)
    if table.branch.status is not Status.PLAYING:
        return None
    if now.is_closing:
        return await _close(table, now)
    left = now.seconds_left(table.house.clock())
    if left is not None and left <= 0:
        table.wake(Wake.STAGE)
        return None
    return left


async def _close(table: Table, closing: evening.Evening) -> float:
    table.wake(Wake.NARRATOR)
    await table.narrator.idle()
    async with table.db.read() as sql:
        waiting = evening.closing_moves(closing, await moves.pending(sql, EVERYONE))
        is_patient = table.house.clock() - (closing.closed_at or 0) < _PATIENCE_SECONDS
        if is_patient and any(move.urgent for move in waiting):  # a turn that has failed is not urgent
            return _LOOK_AGAIN_SECONDS
        played = await evenings_turns(table, sql)
        span = (played[0].number, played[-1].number) if played else (0, 0)
        mark = await summaries.fingerprint(sql, *span)
    recap = await retell(table, played)
    async with table.change(wakes=Wake.BACKGROUND | Wake.STAGE) as sql:
        if mark != await summaries.fingerprint(sql, *span):
            return 0  # a turn was undone, edited or erased while the scribe wrote
        if played:
            shared = {each.name for each in await entities.shared_sheets(sql, EVERYONE)}
            await give(table, sql, recap, *span, rewards_of(played, shared))
        await evening.finish(table, sql, await turns.last_number(sql, EVERYONE))
    return 0


async def give(
    table: Table, sql: Sql, recap: str, first: int, last: int, rewards: Sequence[Result] = ()
) -> None:
    """Store the wrap-up of these turns, for the stage to post."""
    given = WrapUp(table.house.new_key(), recap, first, last, tuple(rewards), await _open_threads(sql))
    await meta.put(sql, _WRAP_UP, _STORED.dump_python(given, mode="json"))


async def evenings_turns(table: Table, sql: Sql) -> list[Turn]:
    """Read the turns since the last wrap-up, and unless the table plays by post, since its last long break."""
    last = await turns.last_number(sql, EVERYONE)
    played = await evening.unwrapped(sql, await turns.between(sql, EVERYONE, last - _MOST_TURNS + 1, last))
    if table.options.pace is Pace.ROUNDS:
        return played
    closing, a_break = await evening.read(sql), table.house.welcome_back_seconds
    if table.options.human_gm and len(played) > _GAPS_THAT_MAKE_A_PACE:  # who may play by post without rounds
        gaps = [later.created_at - earlier.created_at for earlier, later in pairwise(played)]
        a_break = max(a_break, quantiles(gaps, method="inclusive")[-1] * _SLOW_GAPS_IN_A_BREAK)
    starts = [
        place
        for place, (earlier, later) in enumerate(pairwise(played), start=1)
        if later.created_at - earlier.created_at > a_break
        and not evening.closing_moves(closing, later.moves)  # the offer may be taken the morning after
    ]
    return played[max(starts, default=0) :]


async def retell(table: Table, played: Sequence[Turn]) -> str:
    """Have the scribe recap an evening's turns, or failing that retell them from their own words."""
    if not played:
        return ""
    with suppress(LongtaleError):  # the model has failed, or a cap is reached
        scribe = await scribe_for(table)
        material = transcript_within(played, min(scribe.room, _MOST_TOKENS))
        written = await scribe.write("wrap_up", prompt("wrap_up"), material)
        if is_summary(written, "", material, _RECAP_WORDS):
            return written
    return digest(spread(played, _TURNS_RETOLD))


async def _open_threads(sql: Sql) -> tuple[TrackerWritten, ...]:
    """The latest to have changed, with objectives first."""
    found = await entities.current(sql, EVERYONE, Tracker, *_THREADS)
    latest = sorted(found, key=lambda each: -each.version)[:_MOST_THREADS]
    return tuple(
        TrackerWritten(each.name, each.kind, None, each.value, each.maximum, each.owed_by, each.owed_to)
        for each in sorted(latest, key=lambda each: _THREADS.index(each.kind))
    )
