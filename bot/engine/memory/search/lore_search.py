"""Keyword search over chapter points, files and cards.

They are read afresh for each question, which is rare, so there is no second index to fall behind.
"""

from collections import Counter
from collections.abc import Sequence

from bot.engine.memory.search.query_terms import rarity
from bot.engine.memory.search.spelling import nearest
from bot.engine.memory.search.terms import terms

# A note must score this share of the best one's score, and have this share of what the query asks.
_NEAR_THE_BEST = 0.5
_LEAST_SHARE = 0.2


def best_notes(queries: Sequence[str], notes: Sequence[str], limit: int) -> list[int]:
    """The places of the notes that best match any of the queries, best first, by BM25."""
    counted = [Counter(terms(note)) for note in notes]
    notes_with = Counter(term for counts in counted for term in counts)
    usual = sum(counts.total() for counts in counted) / max(len(notes), 1)
    scores: dict[int, float] = {}
    for query in queries:
        asked = list(
            {each if each in notes_with else nearest(each, notes_with) or each for each in terms(query)}
        )
        weights = rarity([notes_with.get(term, 1) for term in asked], len(notes) + 1).tolist()
        for place, counts in enumerate(counted):
            if found := [
                (counts[term], weight) for term, weight in zip(asked, weights, strict=True) if term in counts
            ]:
                damping = 0.5 + 0.5 * counts.total() / usual
                score = sum(weight * 2 * uses / (uses + damping) for uses, weight in found) / sum(weights)
                scores[place] = max(scores.get(place, 0), score)
    least = max(max(scores.values(), default=0) * _NEAR_THE_BEST, _LEAST_SHARE)
    kept = [place for place, score in scores.items() if score >= least]
    return sorted(kept, key=lambda place: (scores[place], place), reverse=True)[:limit]
