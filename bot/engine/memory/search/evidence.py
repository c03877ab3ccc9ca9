"""Everything that bears on a question: facts, turns, chapter points, files and cards."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.domain.memory import Chapter
from bot.domain.people import Viewer
from bot.domain.search import Hit
from bot.domain.state import File
from bot.engine.memory.chapters import corrections_markup
from bot.engine.memory.facts.markup import matters_markup, once_true
from bot.engine.memory.facts.search import Matter, answering
from bot.engine.memory.search.lore_search import best_notes
from bot.engine.memory.search.turn_search import in_turn, passage_of, search
from bot.engine.table.table import Table
from bot.engine.text import clip, quote, tag
from bot.engine.wording.display import in_full
from bot.store.campaign import cards, summaries

# Far below the Memory Bank's bar: someone has asked, and a reader will judge what comes back.
_LEAST_STRENGTH, _LEAST_SHARE = 0.4, 0.5
_MOST_POINTS = 6
_MOST_FOLLOWED = 3  # turns that are read because a point cites them
_MOST_FACTS = 8
_MOST_LORE = 4
_LORE_CHARACTERS = 1200


@dataclass(frozen=True, slots=True)
class Lore:
    """A file or a card that bears on a question."""

    element: str  # "file" or "card"
    name: str
    text: str
    secret: bool


@dataclass(frozen=True, slots=True)
class Evidence:
    """The facts, turns, chapters and lore that a search found for a question."""

    turns: dict[int, str]  # passages by turn, best first
    # In order: those that hold such a turn or that matched, with matching points alone.
    chapters: Sequence[Chapter]
    lore: Sequence[Lore]
    facts: Sequence[Matter] = ()  # best first

    def __bool__(self) -> bool:
        return bool(self.turns or self.chapters or self.lore or self.facts)

    @property
    def unchaptered(self) -> list[int]:
        """The numbers of the turns found that are in no chapter yet."""
        return sorted(
            n for n in self.turns if not any(each.first <= n <= each.last for each in self.chapters)
        )

    @property
    def numbers(self) -> set[int]:
        """Every turn that a reader of the markup could cite."""
        cited = {turn for chapter in self.chapters for point in chapter.points for turn in point.turns}
        cited |= {fact.turn for each in self.facts for fact in (each.now, *once_true(each))}
        return {*self.turns, *cited, *(turn.number for each in self.chapters for turn in each.corrections)}

    def markup(self) -> str:
        """The evidence for a prompt: facts and lore, then the story in order, so that its latest word comes last."""
        lore = [
            quote(
                each.element, clip(each.text, _LORE_CHARACTERS), **({"hidden": "yes"} if each.secret else {})
            )
            for each in self.lore
        ]
        latest = [quote("turn", self.turns[number], n=number) for number in self.unchaptered]
        closing = [tag("current_chapter", "\n".join(latest))] if latest else []
        return "\n".join(
            [*matters_markup(self.facts), *lore, *map(self._chapter_markup, self.chapters), *closing]
        )

    def _chapter_markup(self, chapter: Chapter) -> str:
        points = [
            (max(each.turns), quote("point", each.text, turns=", ".join(map(str, each.turns))))
            for each in chapter.points
        ]
        here = [
            (n, quote("turn", text, n=n))
            for n, text in self.turns.items()
            if chapter.first <= n <= chapter.last
        ]
        told = [markup for _, markup in sorted([*points, *here], key=lambda each: each[0])]
        lines = [quote("synopsis", chapter.synopsis), *told, *corrections_markup(chapter)]
        return tag("chapter", "\n".join(lines), n=chapter.number, title=chapter.title)


async def gather(
    table: Table, queries: Sequence[str], files: Iterable[File], *, viewer: Viewer, last: int, most_turns: int
) -> Evidence:
    """Search facts, turns, chapters, files and cards for a question.

    `queries` are phrasings of one question, and `files` are all that the viewer may see.
    """
    found = [await search(table, query, viewer=viewer, limit=most_turns, last=last) for query in queries]
    hits = in_turn([*filter(_is_plausible, each)] for each in found)
    turns = {hit.turn: hit.text for hit in hits[:most_turns]}
    async with table.db.read() as sql:
        chapters = [each for each in await summaries.chapters(sql) if each.last <= last]
        deck = [card for card in await cards.listed(sql, viewer) if card.enabled]

    matched = await asyncio.to_thread(_matching_points, queries, chapters)
    cited = [turn for chapter, at in matched if at is not None for turn in chapter.points[at].turns]
    for number in [turn for turn in dict.fromkeys(cited) if turn not in turns][:_MOST_FOLLOWED]:
        if passage := await passage_of(table, " ".join(queries), number, viewer=viewer):
            turns[number] = passage
    shown = []
    for chapter in chapters:
        places = {at for each, at in matched if each is chapter}
        if places or any(chapter.first <= number <= chapter.last for number in turns):
            shown.append(
                replace(chapter, points=tuple(p for at, p in enumerate(chapter.points) if at in places))
            )

    lore = [
        *((Lore("file", each.name, in_full(each), each.secret), each.aliases) for each in files),
        *((Lore("card", each.name, f"{each.name}: {each.text}", each.hidden), each.keys) for each in deck),
    ]
    notes = [" ".join([each.name, *names, each.text]) for each, names in lore]
    best = await asyncio.to_thread(best_notes, queries, notes, _MOST_LORE)
    # Where turns were found a model will read anyway, so any fact that might help is worth its line.
    known = await answering(
        table,
        queries,
        viewer=viewer,
        last=last,
        limit=min(most_turns, _MOST_FACTS),
        however_weakly=bool(turns),
    )
    return Evidence(turns, shown, [lore[at][0] for at in best], known)


def _is_plausible(hit: Hit) -> bool:
    return hit.strength >= _LEAST_STRENGTH or hit.share >= _LEAST_SHARE


def _matching_points(queries: Sequence[str], chapters: Sequence[Chapter]) -> list[tuple[Chapter, int | None]]:
    """Best first: a chapter with the place of a point, or with None for its title and synopsis."""
    places = [(chapter, at) for chapter in chapters for at in (None, *range(len(chapter.points)))]
    notes = [f"{each.title} {each.synopsis}" if at is None else each.points[at].text for each, at in places]
    return [places[at] for at in best_notes(queries, notes, _MOST_POINTS)]
