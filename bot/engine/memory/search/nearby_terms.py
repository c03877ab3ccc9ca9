"""Whether a turn has a query's terms close together. With no vectors, this tells a moment from a coincidence."""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np

from bot.domain.search import Candidate, Floats
from bot.engine.memory.search.query_terms import PreparedQuery

_SENTENCE = 10  # terms in a row
_GAP = [""] * _SENTENCE


def densest_sentence(clues: PreparedQuery, candidates: Sequence[Candidate]) -> Floats:
    """For each candidate, the most of the query's rarity that any sentence's length of it has."""
    numbers = {form: at for at, form in enumerate(dict.fromkeys(chain.from_iterable(clues.forms)), start=1)}
    closeness = np.zeros((len(clues.terms), len(numbers) + 1), dtype=np.float32)
    for row, forms in enumerate(clues.forms):
        closeness[row, [numbers[form] for form in forms]] = list(forms.values())
    # End to end, with a gap after each that no run can cross.
    said = chain.from_iterable(part for each in candidates for part in (each.terms, _GAP))
    sizes = np.array([len(each.terms) + _SENTENCE for each in candidates])
    # A run's column is that of its last term. Each step makes the runs up to twice as long.
    runs = closeness.take(np.fromiter(map(numbers.get, said, repeat(0)), np.intp, sizes.sum()), axis=1)
    length = 1
    while step := min(length, _SENTENCE - length):
        runs[:, step:] = np.maximum(runs[:, step:], runs[:, :-step])
        length += step
    return np.maximum.reduceat(np.einsum("i,ij->j", clues.rarity, runs), np.cumsum(sizes) - sizes)
