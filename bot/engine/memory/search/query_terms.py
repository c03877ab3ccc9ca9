"""Prepares a query for search: its terms, their spelling and rarity, the turns that have them, and its vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.domain.people import Viewer
from bot.domain.search import Embedding, Floats, unit
from bot.engine.memory.search import spelling
from bot.engine.memory.search.bit_vectors import Probes
from bot.engine.memory.search.terms import names, terms
from bot.store.campaign import search as index
from bot.store.sqlite.database import Sql

Numbers = NDArray[np.int64]

_MOST_TERMS = 48
# A word in more of the turns than this says little and is slow to look up, unless the story is short.
_COMMON_SHARE = 0.1
_NEVER_COMMON = 300


@dataclass(frozen=True, slots=True)
class Meaning:
    """A query's vectors: of the whole, and of each word."""

    whole: Floats
    gist: Probes  # of the whole
    words: Probes
    places: list[int]  # of each word among the terms


@dataclass(frozen=True, slots=True)
class PreparedQuery:
    """Everything that search knows of a query."""

    terms: Sequence[str]  # as the story spells them, rarest first
    names: Sequence[str]  # the terms that were typed as names
    rarity: Floats
    rarest: float  # the rarity of a word in one turn alone
    postings: Sequence[Numbers]  # empty for a term too common to look up
    meaning: Meaning | None


def rarity(turns_with: Sequence[int], turns: int) -> Floats:
    """How rare each term is, from the number of turns that have it, as BM25 has it."""
    counts = np.array(turns_with, dtype=np.float32)
    return np.log1p((turns - counts + 0.5) / (counts + 0.5), dtype=np.float32)


async def read_clues(
    sql: Sql, viewer: Viewer, query: str, embedding: Embedding | None, is_open: NDArray[np.bool_]
) -> PreparedQuery | None:
    """Look a query's terms up in the index, mending their spelling. None for a query with no terms."""
    typed = list(dict.fromkeys(terms(query)))
    if not typed:
        return None
    total, counts = await index.counts(sql, viewer, typed)
    meant = await spelling.corrections(sql, viewer, (term for term in typed if term not in counts))
    if meant:
        counts |= (await index.counts(sql, viewer, meant.values()))[1]
    typed = sorted(typed, key=lambda term: counts.get(meant.get(term) or term, total))[:_MOST_TERMS]
    spelt = [meant.get(term, term) for term in typed]
    # The rarest is looked up however common it is, or "Who is Mira?" would find nothing.
    common = max(total * _COMMON_SHARE, _NEVER_COMMON, counts.get(spelt[0], 0))
    postings = await index.postings(
        sql, [each if counts.get(each, 0) <= common else "" for each in spelt], is_open
    )
    weights = rarity([1, *(counts.get(term, 1) for term in spelt)], total)
    meaning = _meaning(embedding, typed, weights[1:]) if embedding else None
    return PreparedQuery(
        spelt,
        [meant.get(each, each) for each in names(query)],
        weights[1:],
        float(weights[0]),
        postings,
        meaning,
    )


def _meaning(embedding: Embedding, typed: Sequence[str], weights: Floats) -> Meaning | None:
    """None for a query that the model cannot read, such as one in a script that it does not know."""
    rows = {each: row for row, word in enumerate(embedding.words) for each in terms(word)}
    places = [at for at, each in enumerate(typed) if each in rows]
    if not places:
        return None
    words = embedding.vectors[[rows[typed[at]] for at in places]]
    # Leaning on the rare words finds a callback that is buried in an ordinary action.
    whole = unit(embedding.whole + unit((weights[places, None] * words).sum(axis=0)))
    return Meaning(
        whole, Probes.of(whole[None], embedding.centre), Probes.of(words, embedding.centre), places
    )
