"""What the scribe reads to note facts: some turns, and the known facts that they could repeat or change."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.domain.facts import Fact
from bot.domain.people import Viewer
from bot.domain.state import EntityKind, Sheet
from bot.domain.story import Turn
from bot.engine.memory.facts.search import current_by_id, keyword_scores, one_from_each
from bot.engine.memory.facts.subjects import Subjects, read_subjects
from bot.engine.memory.scribe import transcript_within
from bot.engine.memory.search.passages import lines_of
from bot.engine.prompt_markup import scene_text
from bot.engine.table.table import Table
from bot.engine.text import clip, escape, last_words, quote, tag
from bot.store.campaign import entities, fact_index, facts, turns
from bot.store.campaign.summaries import END
from bot.store.sqlite.database import Sql

KNOWN_TOKENS = 3000  # or as many as the turns have
BEFORE_TOKENS = 500
_NAMES_LENGTH = 1200
_TURNS_BEFORE = 2
_MOST_CONSIDERED = 400


@dataclass(frozen=True, slots=True)
class FactMaterial:
    """The scribe's markup, and the known facts in it, which are numbered from 1."""

    markup: str
    known: Sequence[Fact]


async def fact_material(table: Table, sql: Sql, read: Sequence[Turn], room: int) -> FactMaterial:
    """Gather what goes with a batch of turns, within `room` tokens.

    All of it is read with the eyes of the turns' audience, so no fact can tell them what they may not know.
    """
    viewer = Viewer(read[0].audience)
    subjects = await read_subjects(sql, viewer, near=_words_of(read))
    known, left = [], min(max(KNOWN_TOKENS, sum(turn.tokens for turn in read)), room // 4)
    for fact in await _bearing_on(sql, viewer, subjects, read):
        if (left := left - table.house.count(_line(0, fact))) < 0:
            break
        known.append(fact)
    known.sort(key=lambda fact: (subjects.of(fact.subject), fact.turn, fact.id))

    before = await turns.newest(sql, viewer, 1, read[0].number - 1, _TURNS_BEFORE)
    said = [f"{who or 'GM'}: {text}" for turn in before for who, text in lines_of(turn) if text]
    party = await entities.current(sql, viewer, Sheet, EntityKind.CHARACTER)
    listed = {subjects.of(fact.subject) for fact in known}
    others = [name for name, *_ in await facts.subjects(sql, viewer) if subjects.of(name) not in listed]
    names = clip(", ".join(dict.fromkeys(map(subjects.proper_name, others))), min(_NAMES_LENGTH, room // 8))
    blocks = [
        quote("other_subjects", names) if names else "",
        quote("party", ", ".join(each.name for each in party)) if party else "",
        tag("known", "\n".join(_known_lines(known, subjects))),
        quote("before", last_words("\n".join(said), min(BEFORE_TOKENS, room // 8) * 2 // 3)) if said else "",
        tag("to_read", transcript_within(read, room // 2)),
    ]
    return FactMaterial("\n".join(filter(None, blocks)), known)


async def _bearing_on(sql: Sql, viewer: Viewer, subjects: Subjects, read: Sequence[Turn]) -> list[Fact]:
    """Current facts, the likeliest first: in turn, one for each turn, one of each subject named, and the latest."""
    texts = [_words_of([turn]) for turn in read]
    queues, best = [], Counter[int]()
    for scores in await keyword_scores(sql, viewer, texts, END, by_cues=False):
        queues.append([each for each, _ in scores.most_common(_MOST_CONSIDERED)])
        best |= scores
    mentioned = sorted(await subjects.mentioned(sql, _words_of(read)))
    named = {key: each for each in mentioned for key in subjects.keys(each)}
    theirs: dict[str, list[int]] = {}
    for name, fact_id, _ in await fact_index.about(sql, viewer, named, END):
        theirs.setdefault(named[name], []).append(fact_id)
    queues += [sorted(ids, key=lambda each: -best[each]) for ids in theirs.values()]
    queues.append(await facts.latest(sql, viewer, read[0].number, _MOST_CONSIDERED))
    ranked = one_from_each(queues)[:_MOST_CONSIDERED]
    current = current_by_id(await facts.with_history(sql, viewer, ranked))
    return list(dict.fromkeys(current[each] for each in ranked if each in current))


def _words_of(read: Sequence[Turn]) -> str:
    return "\n".join([*{move.speaker for turn in read for move in turn.moves}, scene_text(read, ())])


def _known_lines(known: Sequence[Fact], subjects: Subjects) -> list[str]:
    lines, heading = [], None
    for number, fact in enumerate(known, start=1):
        if heading != (heading := subjects.of(fact.subject)):
            others = ", ".join(subjects.other_names(heading))
            lines.append(
                escape(f"# {subjects.proper_name(fact.subject)}{f' (also {others})' * bool(others)}")
            )
        lines.append(_line(number, fact))
    return lines


def _line(number: int, fact: Fact) -> str:
    marks = [
        f"turn {fact.turn}",
        "false" if fact.struck else f"corrected from: {fact.was}" if fact.is_correction else "",
        f"claimed by {fact.claimed_by}" if fact.claimed_by else "",
    ]
    return escape(f"{number}. {fact.text} ({', '.join(filter(None, marks))})")
