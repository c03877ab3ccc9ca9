"""What the scribe has left to write, worked out from what is stored."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from bot.domain.campaign import MemoryStyle
from bot.domain.memory import Chapter, Summary
from bot.domain.model import Fault, ModelError, ModelInfo
from bot.domain.people import EVERYONE
from bot.engine.billing.token_budget import budget_for, style_for
from bot.engine.memory.chapters import (
    CHAPTER_TOKENS,
    MOST_TURNS,
    Written,
    chapter_end,
    chapter_markup,
    read_chapter,
)
from bot.engine.memory.non_answers import is_summary
from bot.engine.memory.scribe import Scribe, how_many_fit, transcript_within
from bot.engine.prompts import prompt
from bot.engine.table.table import Table
from bot.engine.text import quote, word_count
from bot.engine.timeouts import time_left
from bot.store.campaign import prompt_log, summaries, turns
from bot.store.sqlite.database import Sql

SUMMARY_WORDS = 800
SUMMARY_EVERY = 8
REST_SECONDS = 900
_LEAST_CHAPTER_TOKENS = 2000
_TOKENS_A_WORD = 2  # at worst, for prose full of names
# Of the room that a prompt has for past turns. The rest is slack for the turns played while the scribe writes.
_CHAPTER_SHARE, _SUMMARY_SHARE = 0.75, 0.5

Save = Callable[[Sql], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class ScribeJob:
    """One summary or chapter that is due: earlier ones and a range of turns go in, and the new one comes out."""

    first: int
    last: int
    fingerprint: summaries.Fingerprint
    builds_on: tuple[int, ...]
    write: Callable[[int], Awaitable[Save]]  # given how many times it has failed
    announces: bool = False

    async def still_stands(self, sql: Sql) -> bool:
        """Whether the result may be saved: its sources are unchanged, and it stops short of the latest turn."""
        return (
            await summaries.fingerprint(sql, self.first, self.last) == self.fingerprint
            and self.last < await turns.last_number(sql, EVERYONE)
            and all([await summaries.exists(sql, each) for each in self.builds_on])
        )


@dataclass(frozen=True, slots=True)
class ScribeLimits:
    """The scribe, and the sizes that suit this table's budget and models."""

    scribe: Scribe
    latest: int
    turns_room: int  # local tokens that past turns may take in a prompt
    chapter_tokens: int
    summary_words: int

    @property
    def material_room(self) -> int:
        """The local tokens of turns that one call for a summary may be given."""
        return min(self.scribe.room - self.summary_words * _TOKENS_A_WORD, CHAPTER_TOKENS)


async def limits_for(sql: Sql, scribe: Scribe, narrator: ModelInfo) -> ScribeLimits:
    """Size a table's chapters and summaries to its token budget and its models."""
    options = scribe.table.options
    budget = await budget_for(sql, narrator, scribe.table)
    gauge = await prompt_log.latest_gauge(sql)
    room = gauge.room if gauge and gauge.budget == budget.tokens else budget.room * 3 // 4
    size = CHAPTER_TOKENS
    if style_for(narrator, options) is MemoryStyle.CHAPTERS:
        size = min(size, max(int(room * _CHAPTER_SHARE), _LEAST_CHAPTER_TOKENS))
    words = min(SUMMARY_WORDS, max(budget.room // 10, 120), int(scribe.answer_tokens / _TOKENS_A_WORD))
    return ScribeLimits(scribe, await turns.last_number(sql, EVERYONE), room, min(size, scribe.room), words)


async def due_rewrite(sql: Sql, limits: ScribeLimits) -> ScribeJob | None:
    """The job for the earliest chapter that is to be written again, if there is one."""
    old = await summaries.to_rewrite(sql)
    return await _chapter_job(sql, limits, old.first, old.last, old.id) if old else None


async def due_chapter(sql: Sql, limits: ScribeLimits) -> ScribeJob | None:
    """The job for the next chapter, if enough turns have been played."""
    first = await summaries.chaptered_to(sql) + 1
    outline = await summaries.outline(sql, first, 2 * MOST_TURNS)
    backlog = sum(tokens for _, tokens, _ in outline)
    # Old history is read as a summary whatever its chapters' size, so there the fewest calls are best.
    size = min(CHAPTER_TOKENS, limits.scribe.room) if backlog > 2 * CHAPTER_TOKENS else limits.chapter_tokens
    last = chapter_end(outline, size)
    if last is None:
        return None
    is_newest = chapter_end([each for each in outline if each[0] > last], limits.chapter_tokens) is None
    return replace(await _chapter_job(sql, limits, first, last), announces=is_newest)


async def _chapter_job(sql: Sql, limits: ScribeLimits, first: int, last: int, replaces: int = 0) -> ScribeJob:
    told = await turns.between(sql, EVERYONE, first, last)
    points = min(max(sum(turn.tokens for turn in told) // 900, 3), 35)

    async def write(_: int) -> Save:
        answer = await limits.scribe.write(
            "chapter",
            prompt("chapter").format(points=points),
            transcript_within(told, limits.scribe.room),
            Written.model_json_schema(),
        )
        chapter = replace(read_chapter(answer, told, first, points), id=replaces)
        return lambda sql: summaries.put_chapter(sql, chapter)

    return ScribeJob(
        first, last, await summaries.fingerprint(sql, first, last), (replaces,) if replaces else (), write
    )


async def due_story(sql: Sql, limits: ScribeLimits) -> ScribeJob | None:
    """The job that takes the next chapter into the story so far, if one is due."""
    if not limits.scribe.table.options.auto_summary:
        return None
    story = await summaries.story(sql)
    chapter = await summaries.chapter_at(sql, story.last + 1 if story else 1)
    if chapter is None:
        return None
    replaced = await summaries.summary(sql, chapter.last)

    async def write(failures: int) -> Save:
        text = await _summarise(limits, "story", story, chapter_markup(chapter), failures, replaced)
        return lambda sql: summaries.add_story(sql, text, chapter)

    fingerprint = await summaries.fingerprint(sql, chapter.first, chapter.last)
    return ScribeJob(chapter.first, chapter.last, fingerprint, _ids(story, chapter), write)


async def seconds_until_rest(sql: Sql, table: Table) -> float | None:
    """How long until a human GM's table counts as having stopped. None at any other table.

    The summary is then brought up to date, since people's posts make a poor recap when they are only quoted.
    """
    latest = await turns.latest(sql, EVERYONE) if table.options.human_gm else None
    return (
        time_left(latest.created_at + REST_SECONDS, table.house.clock(), longest=REST_SECONDS)
        if latest
        else None
    )


async def due_summary(sql: Sql, limits: ScribeLimits) -> ScribeJob | None:
    """The job for the running summary, if it is due. It stops short of the latest turn, which a redo may yet change."""
    if not limits.scribe.table.options.auto_summary:
        return None
    story, base = await summaries.story(sql), await summaries.summary(sql)
    reach, restarts_at = base.last if base else 0, story.last if story else 0
    if reach < await summaries.chaptered_to(sql):
        return None  # chapters catch up in far fewer words than turns would
    lacked = await turns.sizes(sql, EVERYONE, reach + 1, limits.latest, SUMMARY_EVERY + 1)
    crowded = len(lacked) > 1 and sum(tokens for _, tokens in lacked) > limits.turns_room * _SUMMARY_SHARE
    is_resting = len(lacked) > 1 and await seconds_until_rest(sql, limits.scribe.table) == 0
    if len(lacked) <= SUMMARY_EVERY and not (crowded or is_resting):
        return None

    # Restarting from the story so far keeps errors of retelling from piling up, if one call can get past `reach`.
    for start in (story, base) if base and base.restarts_at < restarts_at else (base,):
        first = start.last + 1 if start else 1
        sizes = await turns.sizes(sql, EVERYONE, first, limits.latest - 1, MOST_TURNS)
        fitting = how_many_fit((tokens for _, tokens in sizes), limits.material_room)
        last = sizes[fitting - 1][0]
        if last > reach:
            break
    told = await turns.between(sql, EVERYONE, first, last)

    async def write(failures: int) -> Save:
        news = transcript_within(told, limits.material_room)
        text = await _summarise(limits, "summary", start, news, failures, base)
        return lambda sql: summaries.add_summary(sql, Summary(text, last, start.restarts_at if start else 0))

    return ScribeJob(first, last, await summaries.fingerprint(sql, first, last), _ids(start), write)


async def _summarise(
    limits: ScribeLimits,
    purpose: str,
    earlier: Summary | None,
    news: str,
    failures: int,
    replaced: Summary | None,
) -> str:
    # Models run over a word count, and one that just did is asked for less.
    asked = int(limits.summary_words * (0.8 - 0.1 * min(failures, 3)))
    material = f"{quote('summary', earlier.text)}\n\n{news}" if earlier else news
    text = await limits.scribe.write(purpose, prompt("summary").format(words=asked), material)
    if word_count(text) > limits.summary_words or len(text) > limits.summary_words * 12:
        raise ModelError(Fault.MALFORMED, "The scribe's summary was too long.")
    if not is_summary(text, replaced.text if replaced else "", material, asked):
        raise ModelError(Fault.MALFORMED, "The scribe's answer was not a summary of the story.")
    return text


def _ids(*sources: Summary | Chapter | None) -> tuple[int, ...]:
    return tuple(source.id for source in sources if source)
