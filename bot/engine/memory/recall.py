"""A player's question about the past, answered from the record."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.domain.errors import CapReached, LongtaleError
from bot.domain.model import ModelError
from bot.domain.people import Person, Viewer
from bot.domain.state import FILES, File
from bot.domain.story import Post
from bot.engine.memory.facts.markup import fact_line
from bot.engine.memory.scribe import scribe_for
from bot.engine.memory.search.evidence import Evidence, gather
from bot.engine.prompts import prompt
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, quote, whole_sentences, within
from bot.store.campaign import deliveries, entities, turns

__all__ = ["NOT_FOUND", "QUESTION_LIMIT", "Recollection", "Source", "recall"]

QUESTION_LIMIT = 1000
NOT_FOUND = "I found nothing about that in the story so far. A name, or other words for it, may help."
_MOST_TURNS = 15
_TOKENS_A_TURN = 450  # with its share of chapters and lore
_ANSWER_CHARACTERS = 900
_QUOTED = 3
_CITATION = re.compile(r" ?\[(?:turns? )?(\d{1,9}(?:, ?(?:turn )?\d{1,9})*)\]", re.IGNORECASE)
_NOTHING = re.compile(r"\W*(NOTHING\b|[Nn]othing\W*$)")


@dataclass(frozen=True, slots=True)
class Source:
    """A turn that an answer cites, and where it was posted."""

    turn: int
    chapter: str  # its heading, if the turn is in one
    post: Post | None


@dataclass(frozen=True, slots=True)
class Recollection:
    """The answer to a question about the past. `text` is plain, and cites turns like [12]."""

    text: str
    sources: Sequence[Source] = ()  # in story order

    def written(self, words: Callable[[str], str], cite: Callable[[Source], str]) -> str:
        """The text, with each citation rendered. One of a turn that the scribe was not shown is dropped."""
        known = {source.turn: source for source in self.sources}
        pieces = _CITATION.split(self.text)
        for place, piece in enumerate(pieces):
            if place % 2 == 0:
                pieces[place] = words(piece)
            else:
                cited = ", ".join(cite(known[number]) for number in _numbers(piece) if number in known)
                pieces[place] = f" ({cited})" if cited else ""
        return "".join(pieces)


def tidy_question(question: str) -> str:
    """Tidy a question for the GM or the scribe, and refuse one that is empty or too long."""
    question = within(question, QUESTION_LIMIT, "A question")
    if not question:
        raise LongtaleError("Type the question you want to ask.")
    return question


async def recall(table: Table, person: Person, question: str) -> Recollection:
    """Answer a player's question about the past.

    From what this player may see, so the answer is for them alone. Nothing is stored but the cost.
    """
    question = tidy_question(question)
    try:
        room = (await scribe_for(table)).room
    except ModelError:
        room = 0
    most_turns = min(max(room // _TOKENS_A_TURN, _QUOTED), _MOST_TURNS)
    found = await _evidence(table, person, [question], most_turns)
    if not found:
        return Recollection(NOT_FOUND)
    try:
        answer = await _ask(table, person, question, found, f"{prompt('recall')} {prompt('recall_again')}")
        if _NOTHING.match(answer) and (others := [*filter(str.strip, answer.splitlines()[1:])][:3]):
            found = await _evidence(table, person, others, most_turns)
            answer = await _ask(table, person, question, found, prompt("recall")) if found else answer
    except (ModelError, CapReached) as error:
        answer = _quoted(found, error)
    else:
        if _NOTHING.match(answer):
            return Recollection(NOT_FOUND)
        if len(answer) > _ANSWER_CHARACTERS:
            answer = whole_sentences(answer[:_ANSWER_CHARACTERS]) or clip(answer, _ANSWER_CHARACTERS)
    cited = {number for each in _CITATION.findall(answer) for number in _numbers(each)} & found.numbers
    if not cited and found.turns:
        cited = set([*found.turns][:_QUOTED])
        answer += f"\nThe closest moments [{', '.join(map(str, sorted(cited)))}]"
    async with table.db.read() as sql:
        sources = [Source(n, _heading(found, n), await deliveries.first_post(sql, n)) for n in sorted(cited)]
    return Recollection(answer, sources)


async def _evidence(table: Table, person: Person, queries: Sequence[str], most_turns: int) -> Evidence:
    viewer = Viewer(person.id)
    async with table.db.read() as sql:
        files = await entities.every(sql, viewer, File, FILES)
        last = await turns.last_number(sql, viewer)
    return await gather(table, queries, files, viewer=viewer, last=last, most_turns=most_turns)


async def _ask(table: Table, person: Person, question: str, found: Evidence, instructions: str) -> str:
    scribe = await scribe_for(table)
    material = f"{found.markup()}\n{quote('question', question, by=person.name)}"
    return await scribe.write("recall", instructions, material)


def _quoted(found: Evidence, error: Exception) -> str:
    """With no scribe to answer, the passages themselves still help."""
    best = sorted([*found.turns][:_QUOTED])
    lines = [
        *(f"• {fact_line(each.now)}" for each in found.facts[:2]),
        *(f"• {clip(one_line(each.text), 300)}" for each in found.lore[:1]),
        *(f"• {clip(one_line(found.turns[number]), 400)} [{number}]" for number in best),
    ]
    return "\n".join([f"{error} This is what the search found:" if lines else str(error), *lines])


def _heading(found: Evidence, turn: int) -> str:
    return next((each.heading for each in found.chapters if each.first <= turn <= each.last), "")


def _numbers(citation: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", citation)]
