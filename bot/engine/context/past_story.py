"""The summaries and chapters that stand for the turns a prompt does not hold word for word."""

from dataclasses import dataclass

from bot.domain.campaign import MemoryStyle
from bot.domain.context import Part, PartKind
from bot.domain.memory import Summary
from bot.engine.memory.chapters import chapter_markup
from bot.engine.table.house import House
from bot.engine.table.table import Table
from bot.engine.text import quote
from bot.store.campaign import summaries
from bot.store.sqlite.database import Sql

_SYNOPSES_TOKENS = 5000


@dataclass(frozen=True, slots=True)
class Past:
    """The summary and chapter for a prompt, and where its word-for-word turns begin."""

    parts: list[Part]
    since: int  # the turns after this one are wanted word for word
    stand_in: Part | None  # takes the place of the summary once those turns are trimmed


async def read_past(table: Table, sql: Sql, style: MemoryStyle, last: int) -> Past:
    """Choose the summaries and chapters that stand for the story up to a turn."""
    house, summarises = table.house, table.options.auto_summary
    folded = await summaries.chaptered_to(sql, last)
    running = await summaries.summary(sql, last) if summarises else None
    if style is MemoryStyle.RECENT:
        return Past(await _told(house, sql, running, folded) if summarises else [], 0, None)

    chapter = await summaries.chapter_at(sql, folded)
    parts = []
    if chapter:
        covers = (chapter.first, chapter.last)
        parts.append(house.part(PartKind.CHAPTER, chapter_markup(chapter), chapter.heading, covers=covers))
        if summarises:
            parts += await _told(house, sql, await summaries.story(sql, last), chapter.first - 1)
    return Past(parts, folded, _part(house, running) if running and running.last > folded else None)


async def _told(house: House, sql: Sql, summary: Summary | None, up_to: int) -> list[Part]:
    """While a summary lags, as after an edit, the synopses of the chapters it lacks make up for it."""
    parts = [_part(house, summary)] if summary else []
    reach, room = summary.last if summary else 0, _SYNOPSES_TOKENS
    for chapter in reversed(
        await summaries.chapters(sql, reach + 1, up_to, points=False) if reach < up_to else []
    ):
        markup = chapter_markup(chapter, in_full=False)
        parts.append(
            house.part(PartKind.SUMMARY, markup, chapter.heading, covers=(chapter.first, chapter.last))
        )
        if (room := room - parts[-1].tokens) < 0:
            break
    return parts


def _part(house: House, summary: Summary) -> Part:
    markup = quote("summary", summary.text, turns=f"1-{summary.last}")
    return house.part(PartKind.SUMMARY, markup, f"Turns 1 to {summary.last:,}", covers=(1, summary.last))
