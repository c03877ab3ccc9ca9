"""The story as the whole table saw it, in chapters."""

from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE
from bot.domain.story import Turn
from bot.engine.party import hosting
from bot.engine.table.table import Table
from bot.engine.transfer.importing.chapter_backlog import unchaptered
from bot.store.campaign import summaries, turns


@dataclass(frozen=True, slots=True)
class BookChapter:
    """A chapter of the book, with the full text of its turns."""

    number: int
    title: str  # none until the scribe has written it
    synopsis: str
    turns: tuple[Turn, ...]

    @property
    def heading(self) -> str:
        """Its number, and its title if it has one."""
        return f"Chapter {self.number}{f': {self.title}' if self.title else ''}"

    @property
    def span(self) -> str:
        """Which turns it holds, in words."""
        first, last = self.turns[0].number, self.turns[-1].number
        return f"turn {first:,}" if first == last else f"turns {first:,}–{last:,}"


@dataclass(frozen=True, slots=True)
class Book:
    """The public story, ready to be written as Markdown or HTML."""

    title: str
    premise: str
    chapters: tuple[BookChapter, ...]


async def book_of(table: Table) -> Book:
    """Gather a table's public turns into a book. Refused before the story has begun."""
    async with table.db.read() as sql:
        # A synopsis of turns that were edited since could tell what no longer happened.
        plan = [
            (each.last, each.title, "" if each.corrections else each.synopsis)
            for each in await summaries.chapters(sql, points=False)
        ]
        plan += [(span[-1][0], "", "") for span in await unchaptered(sql) if span]
    chapters: list[BookChapter] = []
    first = 1
    for last, title, synopsis in plan:
        async with table.db.read() as sql:
            if told := await turns.between(sql, EVERYONE, first, last):
                chapters.append(BookChapter(len(chapters) + 1, title, synopsis, tuple(told)))
        first = last + 1
    if not chapters:
        raise LongtaleError("The story has not begun, so there is no book yet.")
    return Book(table.campaign.name, await hosting.premise(table), tuple(chapters))
