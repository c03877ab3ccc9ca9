"""Whether a turn has a query's terms close together. With no vectors, this tells a moment from a coincidence."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count

import numpy as np

from bot.domain.search import Candidate, Floats
from bot.engine.memory.search.query_terms import PreparedQuery

_SENTENCE = 10  # terms in a row


def densest_sentence(clues: PreparedQuery, candidates: Sequence[Candidate]) -> Floats:
    """For each candidate, the most of the query's rarity that any sentence's length of it has."""
    meant: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for row, forms in enumerate(clues.forms):
        for form, close in forms.items():
            meant[form].append((row, close))
    # End to end, with a gap after each that no run can cross.
    said = list(chain.from_iterable((*each.terms, *[""] * _SENTENCE) for each in candidates))
    sizes = np.array([len(each.terms) + _SENTENCE for each in candidates])
    # A run's column is that of its last term.
    runs = np.zeros((len(clues.terms), len(said)), dtype=np.float32)
    places = compress(count(), map(meant.__contains__, said))
    uses = [(close, row, at) for at in places for row, close in meant[said[at]]]
    for close, row, at in sorted(uses):
        runs[row, at : at + _SENTENCE] = close
    return np.maximum.reduceat(np.einsum("i,ij->j", clues.rarity, runs), np.cumsum(sizes) - sizes)
