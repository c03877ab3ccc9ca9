"""Keyword search over chapter points, files and cards.

They are read afresh for each question, which is rare, so there is no second index to fall behind.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from bot.domain.search import TextLanguage
from bot.engine.memory.search import function_words, languages
from bot.engine.memory.search.query_terms import rarity
from bot.engine.memory.search.spelling import nearest
from bot.engine.memory.search.terms import terms
from bot.engine.memory.search.word_forms import WordForms, forms_among

# A note must score this share of the best one's score, and have this share of what the query asks.
_NEAR_THE_BEST = 0.5
_LEAST_SHARE = 0.2


def best_notes(queries: Sequence[str], notes: Sequence[str], limit: int) -> list[int]:
    """The places of the notes that best match any of the queries, best first, by BM25."""
    counted = [Counter(terms(note)) for note in notes]
    notes_with = Counter(term for counts in counted for term in counts)
    usual = sum(counts.total() for counts in counted) / max(len(notes), 1)
    is_english = cache(lambda place: languages.language_of(notes[place]) is TextLanguage.ENGLISH)
    scores: dict[int, float] = {}
    for query in queries:
        is_foreign = languages.english_odds(query) <= languages.SURELY_NOT
        empty = function_words.function_terms(query) if is_foreign else set()
        asked = _forms(list(dict.fromkeys(terms(query))), empty, notes_with)
        # As in a search of turns, other forms count only where the query or the note is not English.
        uses = {
            place: [
                sum(
                    close * counts[form]
                    for form, close in forms.items()
                    if form in counts and (form == term or is_foreign or not is_english(place))
                )
                for term, forms in asked.items()
            ]
            for place, counts in enumerate(counted)
            if not all(counts.keys().isdisjoint(forms) for forms in asked.values())
        }
        having = [max(sum(min(each[at], 1) for each in uses.values()), 1) for at in range(len(asked))]
        weights = (rarity(having, len(notes) + 1) * function_words.substance(list(asked), empty)).tolist()
        for place, its_uses in uses.items():
            damping = 0.5 + 0.5 * counted[place].total() / usual
            score = sum(weight * 2 * n / (n + damping) for n, weight in zip(its_uses, weights, strict=True))
            scores[place] = max(scores.get(place, 0), score / sum(weights))
    least = max(max(scores.values(), default=0) * _NEAR_THE_BEST, _LEAST_SHARE)
    kept = [place for place, score in scores.items() if score >= least]
    return sorted(kept, key=lambda place: (scores[place], place), reverse=True)[:limit]


def _forms(typed: Sequence[str], empty: set[str], known: Counter[str]) -> dict[str, WordForms]:
    """By each term as the notes spell it, its forms among them."""
    near = forms_among([each for each in typed if each not in empty], " ".join(known))
    found = {}
    for term in typed:
        spelt = term if term in known else nearest(term, known) or term
        found[spelt] = near.get(term, {}) | {spelt: 1.0}
    return found
