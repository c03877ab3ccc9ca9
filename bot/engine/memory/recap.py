"""The story as players read it back: the summary, the chapters, and what one of them missed."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.memory import Chapter, Summary
from bot.domain.people import EVERYONE, Person, Viewer
from bot.domain.state import EntityKind, Sheet, Tracker
from bot.domain.story import Post, Turn
from bot.engine.memory.chapters import chapter_markup
from bot.engine.memory.digest import digest, sample, spread, words_of
from bot.engine.memory.scribe import how_many_fit, scribe_for, transcript_within
from bot.engine.memory.scribe_jobs import SUMMARY_EVERY
from bot.engine.permissions import require
from bot.engine.prompts import prompt
from bot.engine.state.world.world_reads import open_objectives
from bot.engine.table.table import Table, Wake
from bot.engine.text import last_words, one_line, quote, word_count
from bot.store.campaign import deliveries, entities, moves, summaries, turns

__all__ = ["Recap", "catch_up", "chapter_with_links", "recap", "rewrite_chapter"]

SINCE_THEN = "Since then"  # the heading over the turns that no summary reaches
_CATCH_UP_TOKENS = 16_000
MOST_TURNS_RETOLD = 200
_MOST_CHAPTERS = 12
_TURNS_ALONE, _TURNS_SINCE, _WHISPERS = 10, 5, 5  # that are retold from their own words


@dataclass(frozen=True, slots=True)
class Recap:
    """What `/recap` shows: the summary, the latest turn, the chapters' titles and the open objectives."""

    summary: Summary | None
    latest: Turn | None
    contents: list[tuple[int, str]]  # each chapter's first turn and title
    objectives: list[Tracker]

    @property
    def is_stale(self) -> bool:
        """Whether the summary is further behind the story than the scribe would leave it."""
        return bool(self.summary and self.latest and self.latest.number - self.summary.last > SUMMARY_EVERY)

    @property
    def when_empty(self) -> str:
        """What to say if there is nothing to retell."""
        return "Every word of the story has been deleted." if self.latest else "The story has not begun."

    def where_things_stood(self, words: int = 100) -> str:
        """Say where the story stands, from the summary's last paragraph and the latest reply, which is newer still."""
        now = last_words(self.summary.text.rpartition("\n\n")[2], words * 3 // 5) if self.summary else ""
        lately = last_words(words_of(self.latest), words - word_count(now)) if self.latest else ""
        return "\n\n".join(filter(None, [now, lately]))


async def recap(table: Table) -> Recap:
    """Read the table's recap from the store. No model is called."""
    async with table.db.read() as sql:
        summary = await summaries.summary(sql) if table.options.auto_summary else None
        return Recap(
            summary,
            await turns.latest(sql, EVERYONE),
            await summaries.contents(sql),
            await open_objectives(sql),
        )


async def story_so_far(table: Table, player_id: str | None = None) -> dict[str, str]:
    """Tell the whole story with no model call, as pieces of Markdown by their headings. The main one has none.

    That is the summary, or else the chapters' synopses, and then the turns that those do not reach. Until there is a
    public turn, a player is told their own whispers.
    """
    async with table.db.read() as sql:
        summary = await summaries.summary(sql) if table.options.auto_summary else None
        told, reached = (summary.text, summary.last) if summary else ("", 0)
        chapters = await summaries.chapters(sql, reached + 1, points=False)
        shown = spread(chapters, _MOST_CHAPTERS)
        told = "\n\n".join(filter(None, [told, "\n".join(f"- {one_line(each.synopsis)}" for each in shown)]))
        reached = chapters[-1].last if chapters else reached
        since = digest(await sample(sql, EVERYONE, reached, _TURNS_SINCE if told else _TURNS_ALONE))
        parts = {"": told, SINCE_THEN: since} if told else {"": since}
        if player_id and not (told or since):
            numbers = spread(await moves.private_turns_of(sql, player_id), _WHISPERS)
            theirs = [turn for each in numbers if (turn := await turns.get(sql, Viewer(player_id), each))]
            parts["Your whispers"] = digest(theirs)
    return {heading: text for heading, text in parts.items() if text}


async def chapter_with_links(table: Table, turn: int) -> tuple[Chapter, dict[int, Post]]:
    """The chapter that holds a turn, and where each turn it cites was posted, if it was."""
    async with table.db.read() as sql:
        chapter = await summaries.chapter_at(sql, turn)
        if chapter is None:
            raise LongtaleError("That chapter is gone: the story was rewound. Run `/recap` again.")
        cited = {number for point in chapter.points for number in point.turns}
        cited.update(each.number for each in chapter.corrections)
        posts = {number: await deliveries.first_post(sql, number) for number in cited}
    return chapter, {number: post for number, post in posts.items() if post}


async def rewrite_chapter(table: Table, person: Person, turn: int) -> None:
    """Have the scribe write again the chapter that holds a turn, if it was edited. For the host."""
    require(person, table.campaign, "have a chapter rewritten")
    async with table.change(wakes=Wake.BACKGROUND) as sql:
        await summaries.ask_rewrite(sql, turn)


async def catch_up(table: Table, person: Person, since: int) -> str:
    """Have the scribe tell this player what happened after that turn."""
    async with table.db.read() as sql:
        latest = await turns.last_number(sql, EVERYONE)
        told = await turns.newest(sql, EVERYONE, since + 1, latest, MOST_TURNS_RETOLD)
    return await retell_for(table, person, told, since) if told else "You have missed nothing."


async def retell_for(table: Table, person: Person, told: Sequence[Turn], since: int) -> str:
    """Have the scribe retell the latest of these turns that fit, and from chapters any others after turn `since`."""
    scribe = await scribe_for(table)
    room = min(scribe.room, _CATCH_UP_TOKENS) * 3 // 4
    fitting = how_many_fit((turn.tokens for turn in reversed(told)), room)
    told = told[-fitting:]
    first = told[0].number
    async with table.db.read() as sql:
        earlier = (
            await summaries.chapters(sql, since + 1, first - 1, points=False) if first > since + 1 else []
        )
        party = await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER)
    own = ", ".join(each.name for each in party if each.player_id == person.id)
    material = [
        quote("player", person.name, **({"plays": own} if own else {})),
        *(chapter_markup(chapter, in_full=False) for chapter in earlier[-max(room // 400, 1) :]),
        transcript_within(told, room),
    ]
    return await scribe.write("catch_up", prompt("catch_up"), "\n".join(material))
