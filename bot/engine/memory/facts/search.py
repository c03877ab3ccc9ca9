"""Finds the facts that bear on a move, or that answer a question."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bot.domain.facts import Fact
from bot.domain.people import Viewer
from bot.domain.search import Embedding, Floats, unit
from bot.engine.memory.search import bit_vectors
from bot.engine.memory.search.query_terms import rarity
from bot.engine.memory.search.terms import terms
from bot.engine.memory.search.turn_search import LONGEST_QUERY
from bot.engine.table.table import Table
from bot.store.campaign import fact_index, facts
from bot.store.sqlite.database import Sql

SHORTLIST = 150
_LEAST_FOR_A_QUESTION = 1.5


@dataclass(frozen=True, slots=True)
class FactWeights:
    """What each kind of match counts for. Likeness is in standard deviations, and a keyword found nowhere else is 1."""

    text: float  # likeness to the fact's own words
    best: float  # to the nearest of its text and its cues
    whole: float  # to all of those together
    keywords: float
    cue_keywords: float  # as a share of `keywords`


FOR_A_MOVE = FactWeights(text=0, best=0.5, whole=0.5, keywords=0.3, cue_keywords=0.7)
FOR_A_QUESTION = FactWeights(text=0.8, best=0, whole=0.2, keywords=1.0, cue_keywords=0.2)


@dataclass(frozen=True, slots=True)
class Matter:
    """A current fact, with those that it replaced, the latest first."""

    now: Fact
    before: Sequence[Fact]


async def score_facts(
    table: Table, text: str, weights: FactWeights, *, viewer: Viewer, last: int, also: Collection[int] = ()
) -> dict[int, float]:
    """Score the facts that best match a text, current or not, and `also` these. Call it with no loan held."""
    text, embedder = text[:LONGEST_QUERY], table.house.embedder
    embedding = await embedder.query(text) if embedder else None
    async with table.db.read() as sql:
        keywords = await keyword_scores(sql, viewer, text, last, cues_count=weights.cue_keywords)
        chosen = {*also, *(each for each, _ in Counter(keywords).most_common(SHORTLIST // 3))}
        alike: Mapping[int, float] = {}
        if (
            embedder
            and embedding
            and (sketches := await fact_index.sketches(sql, viewer, embedder.name, last))
        ):
            chosen.update(_nearest(embedding, sketches))
            alike = _likeness(embedding, await fact_index.gists(sql, chosen & sketches.keys()), weights)
    return {each: alike.get(each, 0) + weights.keywords * keywords.get(each, 0) for each in chosen}


async def answering(
    table: Table, questions: Sequence[str], *, viewer: Viewer, last: int, limit: int
) -> list[Matter]:
    """The current facts that best answer some phrasings of a question, best first.

    A question may be in the words of how things were, so a fact also gets the score of any that it replaced.
    """
    async with table.db.read() as sql:
        if not await fact_index.has_any(sql):
            return []
    scores: Counter[int] = Counter()
    for question in questions:
        scores |= Counter(await score_facts(table, question, FOR_A_QUESTION, viewer=viewer, last=last))
    best = [each for each, score in scores.most_common(2 * limit) if score >= _LEAST_FOR_A_QUESTION]
    async with table.db.read() as sql:
        found = matters(await facts.in_threads_of(sql, viewer, best, last))
    found.sort(key=lambda each: -max(scores[fact.id] for fact in (each.now, *each.before)))
    return found[:limit]


def matters(related: Sequence[Fact]) -> list[Matter]:
    """Put facts that are in story order under the current ones that they led to."""
    heads: dict[int, int] = {}
    histories: dict[int, list[Fact]] = {}
    for fact in reversed(related):
        heads[fact.id] = head = fact.id if fact.replaced_by is None else heads.get(fact.replaced_by, 0)
        if head:
            histories.setdefault(head, []).append(fact)
    return [Matter(now, before) for now, *before in reversed(histories.values())]


async def keyword_scores(
    sql: Sql, viewer: Viewer, text: str, last: int, *, cues_count: float
) -> dict[int, float]:
    """Score facts by the terms that they share with a text, where 1 is a term that no other fact has."""
    found = await fact_index.postings(sql, viewer, set(terms(text)), last)
    facts_with = Counter(term for term, _, _ in found)
    rarest, *weights = rarity(
        [1, *facts_with.values()], await fact_index.count(sql, viewer, last) + 1
    ).tolist()
    worth = dict(zip(facts_with, weights, strict=True))
    scores: defaultdict[int, float] = defaultdict(float)
    for term, fact_id, in_text in found:
        if in_text or cues_count:
            scores[fact_id] += worth[term] / rarest * (1 if in_text else cues_count)
    return scores


def _nearest(embedding: Embedding, sketches: Mapping[int, bytes]) -> list[int]:
    """A shortlist, by one bit for each dimension."""
    if len(sketches) <= SHORTLIST:
        return list(sketches)
    probe = bit_vectors.Probes.of(embedding.whole[None], embedding.centre)
    starts = np.cumsum([0, *map(len, sketches.values())])[:-1] // (probe.width * 8)
    differences = probe.differences(bit_vectors.rows([*sketches.values()], probe.width))[0]
    best = np.argpartition(np.minimum.reduceat(differences, starts), SHORTLIST)[:SHORTLIST]
    return [int(each) for each in np.array(list(sketches))[best]]


def _likeness(embedding: Embedding, gists: Mapping[int, bytes], weights: FactWeights) -> dict[int, float]:
    dimensions = len(embedding.whole)
    starts = np.cumsum([0, *map(len, gists.values())])[:-1] // dimensions
    stored = unit(
        np.frombuffer(b"".join(gists.values()), dtype=np.int8).reshape(-1, dimensions).astype(np.float32)
    )

    def near(vectors: Floats) -> Floats:
        # Not a matrix product, whose library would set a thread spinning on every core.
        alike: Floats = np.einsum("ij,j->i", vectors, embedding.whole)
        return alike

    each_one = near(stored)
    signals = (
        (weights.text, each_one[starts]),
        (weights.best, np.maximum.reduceat(each_one, starts)),
        (weights.whole, near(unit(np.add.reduceat(stored, starts)))),
    )
    scores = sum(weight * (alike - alike.mean()) / max(alike.std(), 1e-3) for weight, alike in signals)
    return dict(zip(gists, np.asarray(scores).tolist(), strict=True))
