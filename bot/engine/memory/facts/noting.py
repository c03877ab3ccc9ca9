"""The background job in which the scribe reads new turns and notes their facts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import structlog
from rapidfuzz import fuzz

from bot.domain.errors import LongtaleError
from bot.domain.facts import Fact
from bot.domain.model import Fault, ModelError
from bot.domain.people import GM, Viewer
from bot.domain.story import Turn
from bot.domain.words import fold
from bot.engine.memory.facts.answer import FACTS_SCHEMA, NotedFact, read_facts
from bot.engine.memory.facts.indexing import add_keywords, index_facts
from bot.engine.memory.facts.material import fact_material
from bot.engine.memory.local_scribe import LOCAL_QUIET_SECONDS, unless_a_turn_begins
from bot.engine.memory.scribe import how_many_fit, scribe_for
from bot.engine.memory.scribe_retries import Setback
from bot.engine.memory.summarizer import seconds_until_edits_end
from bot.engine.prompts import prompt
from bot.engine.table.table import Table
from bot.engine.timeouts import time_left
from bot.store.campaign import fact_queue, facts, turns
from bot.store.campaign.fact_queue import UnreadTurn
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

BATCH_TURNS = 6  # in play. More are read at once when catching up:
MOST_TURNS, MOST_TOKENS = 50, 5000
QUIET_SECONDS = 300  # after which a shorter batch is read, with the latest turn
MOST_UNASKED = 300  # unread turns, as after a time with facts off, beyond which the host is asked
_WRITTEN_FOR_EACH = 3  # token that is read, at worst, with thinking
_MOST_BAD_ANSWERS = 6
_SAME_FACT = 85  # how alike, out of 100, a fact that is written again is to its first wording


@dataclass(slots=True)
class _Noting:
    setback: Setback | None = None
    bad_answers: int = 0  # in a row. Each halves the batch
    model_is_too_small: bool = False  # one that cannot manage tools cannot manage facts either


def keeps_facts(table: Table) -> bool:
    """Whether this table has its facts noted, so that the narrator need keep no files."""
    return facts_are_on(table) and not table.keep(_Noting).model_is_too_small


def facts_are_on(table: Table) -> bool:
    """Whether neither the operator nor the host has turned facts off."""
    return bool(table.house.fact_model and table.options.fact_tokens)


def noting_is_failing(table: Table) -> bool:
    """Whether the scribe failed when it last tried to note facts."""
    return table.keep(_Noting).setback is not None


async def keep_facts(table: Table) -> float | None:
    """Index or note the next facts that are due, and return the seconds until the next step, if any."""
    delays = [await index_facts(table)]
    if delays != [0] and facts_are_on(table):
        delays.append(await _note_next(table))
    return min((each for each in delays if each is not None), default=None)


async def _note_next(table: Table) -> float | None:
    noting, now = table.keep(_Noting), table.house.clock()
    async with table.db.read() as sql:
        is_flooded = await fact_queue.count_unread(sql, "new") > MOST_UNASKED
        runs = await fact_queue.due_runs(sql, MOST_TURNS)
        latest = await turns.latest(sql, GM) if runs else None
        wait = await seconds_until_edits_end(sql, now) if runs else None
    if is_flooded:
        async with table.db.write() as sql:
            await fact_queue.hold_all_but(sql, MOST_TURNS, "new")
        return 0
    if latest is None or wait:
        return wait
    until_quiet = time_left(latest.created_at + QUIET_SECONDS, now, longest=QUIET_SECONDS)
    run = next(filter(None, (_ready(each, latest.number, is_quiet=not until_quiet) for each in runs)), None)
    if run is None:
        return until_quiet
    if noting.setback and not noting.setback.is_over(now, latest.number):
        return noting.setback.seconds_left(now)
    try:
        wait = await _note(table, run, latest)
    except LongtaleError as error:
        log.warning("facts not noted", cause=str(error), **table.ids)
        noting.bad_answers += isinstance(error, ModelError) and error.fault in (
            Fault.MALFORMED,
            Fault.REFUSED,
        )
        noting.setback = Setback.after(noting.setback, now, latest.number)
        return noting.setback.seconds_left(table.house.clock())
    noting.setback, noting.bad_answers = None, 0
    return wait


def _ready(run: Sequence[UnreadTurn], latest: int, *, is_quiet: bool) -> Sequence[UnreadTurn]:
    """Those to read now. While the table plays, its latest turn may yet be told again, so that waits."""
    if is_quiet or run[-1].is_agreed:
        return run
    is_due = run[0].is_agreed or latest - run[0].number >= BATCH_TURNS
    return [each for each in run if each.number < latest] if is_due else []


async def _note(table: Table, run: Sequence[UnreadTurn], latest: Turn) -> float | None:
    house, bad_answers = table.house, table.keep(_Noting).bad_answers
    assert house.fact_model is not None
    if bad_answers >= _MOST_BAD_ANSWERS:  # it is down to one turn, which would hold up every later one
        async with table.db.write() as sql:
            await fact_queue.hold(sql, run[0].number, run[0].number)
        return 0
    model = await house.model.describe(house.fact_model)
    table.keep(_Noting).model_is_too_small = not model.narrates_with_tools
    if not keeps_facts(table):
        return None
    if not model.billed and 0 <= (quiet := house.clock() - latest.created_at) < LOCAL_QUIET_SECONDS:
        return LOCAL_QUIET_SECONDS - quiet
    scribe = await scribe_for(table, house.fact_model, answer_tokens=MOST_TOKENS * _WRITTEN_FOR_EACH)
    room = scribe.room - house.count(prompt("facts"))
    size = min(MOST_TOKENS, room // 2, scribe.answer_tokens // _WRITTEN_FOR_EACH)
    fitting = how_many_fit((each.tokens for each in run), size)
    run, audience = run[: max(fitting >> bad_answers, 1)], run[0].audience
    async with table.db.read() as sql:
        found = await turns.between(sql, Viewer(audience), run[0].number, run[-1].number)
        numbers = {each.number for each in run}
        if not (read := [turn for turn in found if turn.number in numbers]):
            return 0
        material = await fact_material(table, sql, read, room)

    noted: Sequence[NotedFact] = ()
    if any(turn.narration or turn.moves for turn in read):
        write = partial(scribe.write, "facts", prompt("facts"), material.markup, FACTS_SCHEMA)
        answer = await write() if model.billed else await unless_a_turn_begins(table, write)
        if answer is None:
            return LOCAL_QUIET_SECONDS
        noted = read_facts(answer, read)
    async with table.db.write() as sql:
        # Play has gone on meanwhile. What was noted from turns that have since changed is dropped.
        if await fact_queue.mark_read(sql, [(turn.number, turn.stamp) for turn in read]):
            await _save(sql, noted, material.known, read[0])
    return 0


async def _save(sql: Sql, noted: Sequence[NotedFact], known: Sequence[Fact], first: Turn) -> None:
    numbered, followed = dict(enumerate(known, start=1)), set[int]()
    corrections = await facts.corrections_of(sql, Viewer(first.audience), first.number)
    for each in noted:
        fact = replace(each.fact, as_of=each.fact.turn)
        if not each.replaces and any(_repeats(fact, other) for other in numbered.values()):
            continue
        named = [numbered[n] for n in each.replaces if n in numbered]
        linked = {other.id for other in named if _follows(fact, other, followed)}
        followed |= linked
        linked |= {other.id for other in corrections if _was_corrected(fact, other)}
        numbered.setdefault(
            each.number, replace(fact, id=await facts.add(sql, fact, linked, batch=first.number))
        )
    await add_keywords(sql)


def _follows(fact: Fact, other: Fact, followed: Collection[int]) -> bool:
    """Whether a fact joins the matter of one that the scribe says it replaces, or has been overtaken by."""
    if other.as_of > fact.turn:
        return True
    # Someone's word does not overturn what the story has shown. And one change can give several facts: only the first
    # follows on from the old one, or each would end the last.
    return bool(other.claimed_by or not fact.claimed_by) and other.id not in followed


def _repeats(fact: Fact, other: Fact) -> bool:
    return (fold(fact.text), fact.claimed_by) == (fold(other.text), other.claimed_by) and not fact.aliases


def _was_corrected(fact: Fact, correction: Fact) -> bool:
    """Whether a fact is one that a player has put right, written again because its turns were read again."""
    is_alike = fuzz.token_sort_ratio(fold(fact.text), fold(correction.was)) >= _SAME_FACT
    return is_alike and not set(fact.turns).isdisjoint(correction.turns)
