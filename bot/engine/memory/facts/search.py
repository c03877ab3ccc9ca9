"""Finds the facts that bear on a move, or that answer a question."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from bot.domain.facts import Fact
from bot.domain.people import Viewer
from bot.domain.search import Embedder, Embedding, unit
from bot.engine.memory.search import function_words, languages
from bot.engine.memory.search.query_terms import rarity
from bot.engine.memory.search.terms import terms
from bot.engine.memory.search.turn_search import LONGEST_QUERY
from bot.engine.memory.search.word_forms import forms_among
from bot.engine.table.table import Table
from bot.store.campaign import fact_index, facts
from bot.store.sqlite.database import Sql

_LEAST_SCORE = 0.75
_LEAST_TRUST = 0.5
_KEYWORD = 0.5  # what a word that no other fact has is worth, where likeness counts in standard deviations
_LATEST_BONUS = 0.5  # of two facts that answer alike, the later is the likelier to still be true


@dataclass(frozen=True, slots=True)
class Matter:
    """A current fact, with those that it replaced, the latest first."""

    now: Fact
    before: Sequence[Fact]


async def score_facts(
    table: Table, queries: Sequence[str], *, by_cues: bool, viewer: Viewer, last: int
) -> list[Counter[int]]:
    """For each query, score facts by id, current or not. Call it with no loan held.

    A fact is matched by its own words, and also `by_cues` for a move, or else by its questions.
    """
    queries, embedder = [each[:LONGEST_QUERY] for each in queries], table.house.embedder
    embeddings = [await _embedded(embedder, each) if embedder else None for each in queries]
    async with table.db.read() as sql:
        keywords = await keyword_scores(sql, viewer, queries, last, by_cues=by_cues)
        vectors = (
            await fact_index.vectors(sql, viewer, embedder.name, last, with_cues=by_cues)
            if embedder and any(embeddings)
            else {}
        )
    scores = (
        await asyncio.to_thread(_likeness, embeddings, vectors) if vectors else [Counter() for _ in queries]
    )
    for alike, shared in zip(scores, keywords, strict=True):
        alike.update({each: _KEYWORD * score for each, score in shared.items()})
    return scores


async def answering(
    table: Table, questions: Sequence[str], *, viewer: Viewer, last: int, limit: int, however_weakly: bool
) -> list[Matter]:
    """The current facts that best answer some phrasings of a question, best first.

    A question may be in the words of how things were, so a fact also gets the score of any that it replaced.
    """
    async with table.db.read() as sql:
        if not await fact_index.has_any(sql):
            return []
    scores: Counter[int] = Counter()
    for each in await score_facts(table, questions, by_cues=False, viewer=viewer, last=last):
        scores |= each
    best = [each for each, score in scores.most_common(2 * limit) if however_weakly or score >= _LEAST_SCORE]
    async with table.db.read() as sql:
        found = matters(await facts.with_history(sql, viewer, best, last))
    worth = {
        each.now.id: max(scores[fact.id] for fact in (each.now, *each.before))
        + _LATEST_BONUS * place / len(found)
        for place, each in enumerate(found)
    }
    return sorted(found, key=lambda each: -worth[each.now.id])[:limit]


def matters(related: Sequence[Fact]) -> list[Matter]:
    """Put facts that are in story order under the current ones that they led to."""
    heads: dict[int, int] = {}
    histories: dict[int, list[Fact]] = {}
    for fact in reversed(related):
        heads[fact.id] = head = fact.id if fact.replaced_by is None else heads.get(fact.replaced_by, 0)
        if head:
            histories.setdefault(head, []).append(fact)
    return [Matter(now, before) for now, *before in reversed(histories.values())]


def current_by_id(related: Sequence[Fact]) -> dict[int, Fact]:
    """For each fact's id, the current fact that it led to. Words may be those of how things were."""
    return {fact.id: each.now for each in matters(related) for fact in (each.now, *each.before)}


def one_from_each(queues: Iterable[Iterable[int]]) -> list[int]:
    """Merge lists of ids: each one's first, then each one's second, and so on, with no repeats."""
    return list(dict.fromkeys(each for equals in zip_longest(*queues) for each in equals if each))


def is_readable(text: str, embedding: Embedding | None) -> bool:
    """Whether the model's vectors of a text mean anything. An English model's of another language are noise."""
    return languages.vector_trust(text, embedding) >= _LEAST_TRUST


async def keyword_scores(
    sql: Sql, viewer: Viewer, texts: Sequence[str], last: int, *, by_cues: bool
) -> list[Counter[int]]:
    """For each text, score facts by the terms that they share with it. Outside English, other forms count too."""
    said = {text: dict.fromkeys(terms(text)) for text in texts}
    foreign = [text for text in texts if languages.english_odds(text) <= languages.SURELY_NOT]
    empty = set().union(*map(function_words.function_terms, foreign))
    forms = {term: {term: 1.0} for text in texts for term in said[text]}
    if inflected := {term for text in foreign for term in said[text]} - empty:
        forms |= await asyncio.to_thread(forms_among, inflected, await fact_index.vocabulary(sql))
    having: defaultdict[str, list[int]] = defaultdict(list)
    wanted = {form for each in forms.values() for form in each}
    for term, fact_id in await fact_index.postings(sql, viewer, wanted, last, with_cues=by_cues):
        having[term].append(fact_id)
    # For each term, the facts that have it, each with the closeness of its closest form.
    found = {
        term: {fact_id: each[form] for form in sorted(each, key=each.__getitem__) for fact_id in having[form]}
        for term, each in forms.items()
    }
    sizes = [max(sum(each.values()), 1) for each in found.values()]
    rarest, *rarities = rarity([1, *sizes], await fact_index.count(sql, viewer, last) + 1)
    worth = dict(
        zip(found, (function_words.substance([*found], empty) * rarities / rarest).tolist(), strict=True)
    )
    scores: list[Counter[int]] = [Counter() for _ in texts]
    for each, text in zip(scores, texts, strict=True):
        for term in said[text]:
            each.update({fact_id: close * worth[term] for fact_id, close in found[term].items()})
    return scores


async def _embedded(embedder: Embedder, query: str) -> Embedding | None:
    embedding = None if languages.is_beyond(embedder, query) else await embedder.query(query)
    return embedding if is_readable(query, embedding) else None


def _likeness(embeddings: Sequence[Embedding | None], vectors: Mapping[int, bytes]) -> list[Counter[int]]:
    """What a campaign's facts all have in common is taken out first, or the blandest would match every move."""
    stored = np.frombuffer(b"".join(vectors.values()), dtype=np.int8).reshape(len(vectors), -1)
    known = unit(stored.astype(np.float32))
    centre = known.mean(axis=0)
    known = unit(known - centre)
    scores: list[Counter[int]] = [Counter() for _ in embeddings]
    for each, embedding in zip(scores, embeddings, strict=True):
        if embedding:
            # Not a matrix product, whose library would set a thread spinning on every core.
            alike = np.einsum("ij,j->i", known, unit(embedding.whole - centre))
            each.update(
                dict(zip(vectors, ((alike - alike.mean()) / max(alike.std(), 1e-3)).tolist(), strict=True))
            )
    return scores
