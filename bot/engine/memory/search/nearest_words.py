"""How near each word of a query comes to some word of each passage of the shortlisted turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from bot.domain.search import Candidate, Floats
from bot.engine.memory.search import bit_vectors
from bot.engine.memory.search.query_terms import Numbers, PreparedQuery

Differences = NDArray[np.uint16]  # of each of the query's words from each of a turn's vectors
# The likeness that a word loses by being one passage away, and two.
_STEPS = (0.03, 0.08)
_NEAR = 0.25  # the likeness from which a word counts as an echo of another


@dataclass(frozen=True, slots=True)
class NearestWords:
    """A row for each term, and a column for each passage, in story order. A turn with no vectors is one passage."""

    likeness: Floats
    turns: Numbers  # of each passage
    is_read: NDArray[np.bool_]  # whether each passage has vectors that mean anything
    starts: Numbers  # of each candidate's passages
    differences: Differences  # from every vector of every candidate
    edges: Numbers  # of each candidate's vectors

    @classmethod
    def of(cls, clues: PreparedQuery, candidates: Sequence[Candidate]) -> "NearestWords":
        """Compare the query's words with those of the candidates, which are in story order."""
        lengths = [
            (each.lengths or [0]) if clues.can_read(each.turn) and each.words else [0] for each in candidates
        ]
        sizes, counts = np.fromiter(chain.from_iterable(lengths), np.int64), np.array([*map(len, lengths)])
        starts, firsts = np.cumsum(counts) - counts, np.cumsum(sizes) - sizes
        likeness = np.zeros((len(clues.terms), len(sizes)), dtype=np.float32)
        differences = np.zeros((0, 0), dtype=np.uint16)
        if clues.meaning and sizes.any():
            words, places = clues.meaning.words, clues.meaning.places
            blobs = [each.words for each, its in zip(candidates, lengths, strict=True) if its[0]]
            differences = words.differences(bit_vectors.rows(blobs, words.width))
            alike = words.likeness(np.minimum.reduceat(differences, firsts[sizes > 0], axis=1))
            # A turn that the model cannot read, or has not read yet, is taken to be ordinary.
            likeness[places] = alike.mean(axis=1, keepdims=True)
            likeness[np.array(places)[:, None], np.flatnonzero(sizes)] = alike
        turns = np.repeat([each.turn for each in candidates], counts)
        return cls(likeness, turns, sizes > 0, starts, differences, np.append(firsts[starts], sizes.sum()))

    def by_turn(self, values: Floats) -> Floats:
        """Reduce a value for each passage to the best of each candidate."""
        best: Floats = np.maximum.reduceat(values, self.starts, axis=-1)
        return best

    def differences_of(self, candidate: int) -> Differences:
        """The differences from the vectors of the candidate at this place."""
        return self.differences[:, self.edges[candidate] : self.edges[candidate + 1]]

    def echoes(self, clues: PreparedQuery) -> Floats:
        """For each candidate, how many of its own words are near some word of the query."""
        found = np.zeros(len(self.starts), dtype=np.float32)
        if clues.meaning and self.differences.size:
            read = np.diff(self.edges) > 0
            near = np.maximum(clues.meaning.words.likeness(self.differences.min(axis=0)) - _NEAR, 0)
            found[read] = np.add.reduceat(near, self.edges[:-1][read])
            found[~read] = found[read].mean()
        return found

    def with_neighbours(self, clues: PreparedQuery, likeness: Floats) -> Floats:
        """Let each passage borrow words from those just before and after it, whichever turn they are in.

        Turns in a language that the model cannot read are passed over.
        """
        turns, own = self.turns[self.is_read], likeness[:, self.is_read]
        if clues.unread is not None and clues.unread.any():
            turns = turns - np.cumsum(clues.unread)[turns]
        run = np.cumsum(np.diff(turns, prepend=0) > 1)
        best = own.copy()
        for step, cost in enumerate(_STEPS, start=1):
            lost = np.where(run[step:] == run[:-step], np.float32(cost), np.float32(np.inf))
            np.maximum(best[:, step:], own[:, :-step] - lost, out=best[:, step:])
            np.maximum(best[:, :-step], own[:, step:] - lost, out=best[:, :-step])
        found = likeness.copy()
        found[:, self.is_read] = best
        return found
