"""The last stage of a search, which compares the shortlist with the query word by word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bot.domain.search import Candidate, Floats
from bot.engine.memory.search import bit_vectors
from bot.engine.memory.search.query_terms import PreparedQuery, rarity
from bot.engine.memory.search.shortlisting import REACH, Survey

Differences = NDArray[np.uint16]  # of each of the query's words from each of a turn's vectors


class Signal(StrEnum):
    """The measures that a turn's score is a weighted sum of."""

    KEYWORDS = auto()  # the query's words in the turn, by how rare they are
    GIST = auto()  # how near the turn's passages are to the query as a whole
    WORDS = auto()  # how near each word of the query comes to some word of the turn
    SCENE_WORDS = auto()  # the query's words in the turn and those around it
    SCENE_GIST = auto()  # the gist of the turns around it
    LEAD_UP = auto()  # the turn before matched, and this one tells what came of it
    LENGTH = auto()  # a long turn has something near every word
    TOLD = auto()  # what the GM tells is what happened; the rest is often talk


SignalWeights = Mapping[Signal, float]
WEIGHTS: SignalWeights = {
    Signal.GIST: 0.8,
    Signal.WORDS: 1.0,
    Signal.SCENE_WORDS: 0.3,
    Signal.SCENE_GIST: 0.4,
    Signal.LEAD_UP: 0.05,
    Signal.LENGTH: -0.6,
    Signal.TOLD: 2.0,
}
# For when there are no vectors.
KEYWORD_WEIGHTS: SignalWeights = {
    Signal.KEYWORDS: 0.25,
    Signal.SCENE_WORDS: 0.3,
    Signal.LEAD_UP: 0.05,
    Signal.LENGTH: -0.6,
    Signal.TOLD: 2.0,
}
# What the same word counts for at least, whatever the model makes of it. Invented names depend on this.
_SAME_WORD = 0.7
_SAME_WORD_ALONE = 1.0  # with no vectors, it has to stand for the near words too
_BY_CHANCE = 0.2  # some word of almost any turn is this like any word
_NEARNESS = np.hanning(2 * REACH + 3)[1:-1].astype(np.float32)


@dataclass(frozen=True, slots=True)
class Ranked:
    """A turn after the last stage, with how well it matches."""

    turn: int
    strength: float
    share: float
    differences: Differences


def rank(
    clues: PreparedQuery,
    seen: Survey,
    candidates: Sequence[Candidate],
    weights: SignalWeights | None,
    limit: int,
) -> list[Ranked]:
    """Score the shortlisted turns, and return the best first."""
    if not candidates:
        return []
    turns = np.array([each.turn for each in candidates])
    scene = turns[:, None] + np.arange(2 * REACH + 1)
    uses = seen.uses[:, scene]
    nearest, differences = _nearest_words(clues, candidates)
    has_vectors = any(each.size for each in differences)
    nearest = np.maximum(nearest, np.minimum(uses[:, :, REACH], 1) * (_SAME_WORD if has_vectors else _SAME_WORD_ALONE))
    nearby = (uses * _NEARNESS).sum(axis=2)
    scene_rarity = rarity(seen.scenes, len(seen.keywords) // 8 + 1)
    worth = clues.rarity[:, None]
    signals = {
        Signal.KEYWORDS: seen.keywords[turns],
        Signal.GIST: seen.gist[turns],
        # Rare words count for more, but in a short query every word matters.
        Signal.WORDS: (nearest * (0.16 * worth + 13 / len(worth))).sum(axis=0),
        Signal.SCENE_WORDS: (scene_rarity[:, None] * nearby / (nearby + 0.5)).sum(axis=0),
        Signal.SCENE_GIST: ((np.pad(seen.gist, REACH)[scene] * _NEARNESS).sum(axis=1) - seen.gist[turns])
        / REACH,
        Signal.LEAD_UP: seen.keywords[turns - 1],
        Signal.LENGTH: np.log([each.size + 5 for each in candidates]),
        Signal.TOLD: np.array([each.told for each in candidates]),
    }
    weights = weights or (WEIGHTS if has_vectors else KEYWORD_WEIGHTS)
    scores = np.sum([weight * signals[signal] for signal, weight in weights.items()], axis=0)
    strengths = (worth * np.maximum(nearest - _BY_CHANCE, 0)).sum(axis=0) / clues.rarest
    shares = (worth * nearest).sum(axis=0) / worth.sum()
    # Of two that tie, the later is the likelier to still be true.
    best = np.lexsort((turns, scores))[::-1][:limit]
    return [Ranked(int(turns[at]), float(strengths[at]), float(shares[at]), differences[at]) for at in best]


def _nearest_words(clues: PreparedQuery, candidates: Sequence[Candidate]) -> tuple[Floats, list[Differences]]:
    """By term and candidate, the likeness of the candidate's nearest word."""
    nearest = np.zeros((len(clues.terms), len(candidates)), dtype=np.float32)
    each_ones = [np.zeros((0, 0), dtype=np.uint16)] * len(candidates)
    embedded = [at for at, each in enumerate(candidates) if each.words and (clues.unread is None or not clues.unread[each.turn])]
    if clues.meaning is None or not embedded:
        return nearest, each_ones
    words, places = clues.meaning.words, clues.meaning.places
    blobs = [candidates[at].words for at in embedded]
    edges = np.cumsum([0, *map(len, blobs)]) // (words.width * 8)
    differences = words.differences(bit_vectors.rows(blobs, words.width))
    alike = words.likeness(np.minimum.reduceat(differences, edges[:-1], axis=1))
    # A turn that is still waiting for its vectors is taken to be ordinary.
    nearest[places] = alike.mean(axis=1, keepdims=True)
    nearest[np.ix_(places, embedded)] = alike
    for at, (start, end) in zip(embedded, pairwise(edges.tolist()), strict=True):
        each_ones[at] = differences[:, start:end]
    return nearest, each_ones


def best_passages(
    clues: PreparedQuery, ranked: Ranked, terms: Sequence[Sequence[str]], lengths: Sequence[int], most: int
) -> slice:
    """The run of at most `most` passages that accounts for most of the query."""
    if len(terms) <= most:
        return slice(None)
    nearest = np.array([clues.closest(set(each)) for each in terms]).T * _SAME_WORD
    if clues.meaning and ranked.differences.size:
        least = np.minimum.reduceat(ranked.differences, np.cumsum([0, *lengths[:-1]]), axis=1)
        places = clues.meaning.places
        nearest[places] = np.maximum(nearest[places], clues.meaning.words.likeness(least))
    runs = (nearest * clues.rarity[:, None])[:, np.arange(len(terms) - most + 1)[:, None] + np.arange(most)]
    # Among equals, the run with the match in its middle.
    start = int((runs.max(axis=2) + runs[:, :, most // 2] / 100).sum(axis=0).argmax())
    return slice(start, start + most)
