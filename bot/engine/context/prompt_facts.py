"""Puts facts in the prompt: those about who and what is in the scene, and those that bear on the moves."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bot.domain.context import Part, PartKind
from bot.domain.facts import Fact
from bot.domain.name_matcher import ScannedText
from bot.domain.people import Viewer
from bot.domain.story import Move, Turn
from bot.engine.memory.facts.markup import fact_text
from bot.engine.memory.facts.noting import facts_are_on
from bot.engine.memory.facts.search import current_by_id, one_from_each, score_facts
from bot.engine.memory.facts.subjects import Subjects, read_subjects
from bot.engine.memory.memory_bank import in_good_time, queries_of
from bot.engine.prompt_markup import scene_text
from bot.engine.table.table import Table
from bot.engine.text import last_words, plural, quote
from bot.store.campaign import entities, fact_index, facts

_MOST_OF_ROOM = 0.08
_SCENE_TURNS = 2
_LATEST_WORDS = 60  # of the last reply, which is what the moves answer
_REPLY_COUNTS = 0.7  # beside a move
_MOST_CONSIDERED = 100
_WEIGHT_BONUS = 0.5  # for each step of the scribe's own judgment
_FIRST_BONUS = 1.5  # a subject's first fact usually says who they are
_CORRECTED_BONUS = 1.0  # the turns and the summary still have it wrong
_MOVER_BONUS = 0.5
_READ_ANYWAY = -0.75  # its turn is in the prompt word for word


@dataclass(frozen=True, slots=True)
class FactRequest:
    """What facts are wanted for."""

    moves: Sequence[Move]
    recent: Sequence[Turn]  # that the prompt has word for word
    viewer: Viewer
    last: int
    scene: str
    tokens: int


def fact_budget(table: Table, room: int) -> int:
    """The most tokens of facts that a prompt with this much room may have."""
    return min(table.options.fact_tokens, int(room * _MOST_OF_ROOM)) if facts_are_on(table) else 0


async def fact_parts(table: Table, asked: FactRequest) -> list[Part]:
    """Make the prompt's part for facts, if there are any. Call it with no loan held."""
    chosen = await in_good_time(table, "facts", chosen_facts(table, asked))
    if not chosen:
        return []
    lines = [line for _, line in sorted(chosen, key=lambda each: (each[0].subject, each[0].turn))]
    subjects = ", ".join(dict.fromkeys(fact.subject for fact, _ in chosen))
    label = f"{plural(len(lines), 'fact')}: {subjects}"
    return [table.house.part(PartKind.FACTS, quote("facts", "\n".join(lines)), label)]


async def chosen_facts(table: Table, asked: FactRequest) -> list[tuple[Fact, str]]:
    """Choose current facts within the budget, each with its line. The scene's and the moves' take turns."""
    viewer, last = asked.viewer, asked.last
    here = [turn for turn in asked.recent if turn.scene == asked.scene][-_SCENE_TURNS:]
    async with table.db.read() as sql:
        if not (asked.tokens and await fact_index.has_any(sql)):
            return []
        setting = await entities.scene(sql, asked.scene)
        # The nearer to the moves, the sooner a subject is served.
        texts = [scene_text((), asked.moves), "\n".join([*setting.cast, setting.place]), scene_text(here, ())]
        subjects = await read_subjects(sql, viewer, last, near="\n".join(texts))
        movers = {subjects.of(move.speaker) for move in asked.moves}
        present = [each for text in texts for each in sorted(await subjects.mentioned(sql, text) - movers)]
        theirs: dict[str, list[int]] = {each: [] for each in present}
        keys = {key: each for each in theirs for key in subjects.keys(each)}
        for name, fact_id, is_subject in await fact_index.about(sql, viewer, keys, last):
            theirs[keys[name]] += [fact_id] * is_subject

    first = {ids[-1] for ids in theirs.values() if ids}
    scores = await _scores(table, asked, here)
    best = [each for each, _ in scores.most_common(_MOST_CONSIDERED)]
    likeliest = (sorted(ids, key=lambda each: -scores[each]) for ids in theirs.values())
    in_scene = {*first, *one_from_each(likeliest)[:_MOST_CONSIDERED]}
    async with table.db.read() as sql:
        current = current_by_id(await facts.with_history(sql, viewer, {*best, *in_scene}, last))
    read_from = asked.recent[0].number if asked.recent else last + 1

    def worth(fact_id: int, first_bonus: float) -> float:
        fact = current[fact_id]
        bonuses = (
            _CORRECTED_BONUS if fact.is_correction else _READ_ANYWAY * (fact.turn >= read_from),
            _WEIGHT_BONUS * fact.weight,
            _MOVER_BONUS * (subjects.of(fact.subject) in movers),
            first_bonus * (fact_id in first),
        )
        return scores[fact_id] + sum(bonuses)

    def ranked(ids: Iterable[int], first_bonus: float = 0) -> list[int]:
        known = sorted(filter(current.__contains__, ids), key=lambda each: -worth(each, first_bonus))
        return [current[each].id for each in known]

    scene = one_from_each(ranked(ids, _FIRST_BONUS) for ids in theirs.values())
    wanted = [current[each] for each in one_from_each([ranked(best), scene])]
    return [*_within(table, wanted, asked.tokens, subjects, ScannedText("\n".join(texts)))]


async def _scores(table: Table, asked: FactRequest, here: Sequence[Turn]) -> Counter[int]:
    """Each fact's best score for any player's moves, or for how the last reply ended. None is below 0."""
    queries = dict.fromkeys((last_words(turn.narration, _LATEST_WORDS) for turn in here[-1:]), _REPLY_COUNTS)
    queries |= dict.fromkeys(queries_of(asked.moves), 1.0)
    queries.pop("", None)
    found = await score_facts(table, [*queries], by_cues=True, viewer=asked.viewer, last=asked.last)
    best: Counter[int] = Counter()
    for weight, scores in zip(queries.values(), found, strict=True):
        best |= Counter({each: score * weight for each, score in scores.items()})
    return best


def _within(
    table: Table, wanted: Iterable[Fact], tokens: int, subjects: Subjects, scene: ScannedText
) -> Iterator[tuple[Fact, str]]:
    tokens -= table.house.part(PartKind.FACTS, quote("facts", "\n")).tokens
    introduced = set()
    for fact in wanted:
        subject, line = subjects.of(fact.subject), fact_text(fact)
        if subject not in introduced:
            # Or the narrator could not tell that a fact about Oskar is about "the ferryman".
            names = [subjects.proper_name(fact.subject), *subjects.other_names(subject)]
            called = [each for each in names if scene.mentions(each)]
            if called and not any(map(ScannedText(line).mentions, called)):
                line = f"({called[0]}) {line}"
        if (size := table.house.measure(line).tokens + 1) <= tokens:
            tokens -= size
            introduced.add(subject)
            yield fact, line
