"""The rough stages of a search, which narrow every turn down to a shortlist.

Arrays over turns are indexed by turn number.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.domain.search import Floats
from bot.engine.memory.search import bit_vectors
from bot.engine.memory.search.query_terms import Numbers, PreparedQuery

LONGLIST, SHORTLIST = 200, 50
_WITH_NEIGHBOURS = 25  # of the shortlist, bring the turns on either side along
REACH = 6  # turns on either side that count as the same scene
# What each counts for in the rough stages, beside the gist.
_KEYWORD_SHARE, _EPISODE_SHARE, _NAME_SHARE = 0.15, 0.4, 0.8
_NEIGHBOURS = np.array([0.05, 0.15, 0, 0.2, 0.05], dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Survey:
    """The first, rough scores of every turn, and the longlist that they give."""

    uses: Floats  # by term and turn, with a margin of REACH turns at each end
    scenes: Sequence[int]  # by term, how many stretches of eight turns have it
    keywords: Floats
    gist: Floats  # in standard deviations above the average turn, so that no model's scale matters
    around: Floats  # credit from the turns on either side, and from the episode
    longlist: Numbers
    episodes: Floats | None = None  # for the query's words and for its names, by stretch of eight turns


def survey(clues: PreparedQuery, sketches: Sequence[bytes], is_open: NDArray[np.bool_], size: int) -> Survey:
    """Score every open turn, by its keywords and by one bit for each dimension of its passages."""
    width = len(is_open) + 2 * REACH
    cells = np.concatenate([row * width + each for row, each in enumerate(clues.postings)])
    starts = np.flatnonzero(np.diff(cells, prepend=-1))
    each_use = np.concatenate(clues.closeness) if clues.closeness else np.ones(len(cells), dtype=np.float32)
    cells, counts, closest = (
        cells[starts],
        np.add.reduceat(each_use, starts),
        np.maximum.reduceat(each_use, starts),
    )
    rows, turns = np.divmod(cells, width)
    uses = np.zeros((len(clues.terms), width), dtype=np.float32)
    uses[rows, turns + REACH] = counts
    scenes = np.bincount(rows[np.diff(rows * width + (turns >> 3), prepend=-1) > 0], minlength=len(uses))
    # However often it is used, a form counts for no more than its closeness allows.
    worth = clues.rarity[rows] * 1.5 * closest * counts / (counts + 0.5 * closest)
    keywords = np.bincount(turns, worth, len(is_open)).astype(np.float32)

    gist, has_vectors = _gist(clues, sketches, is_open)
    own = keywords * np.float32(_KEYWORD_SHARE) + gist
    around = np.convolve(own, _NEIGHBOURS)[2:-2].astype(np.float32)
    episodes = _episodes(clues, rows, turns, counts, len(is_open))
    if has_vectors.any():
        around += np.repeat(_EPISODE_SHARE * episodes[0] + _NAME_SHARE * episodes[1], 8)[: len(around)]
    found = np.flatnonzero((keywords > 0) | has_vectors)
    longlist = _best(found, (own + around)[found], size)
    return Survey(uses, scenes.tolist(), keywords, gist, around, longlist, episodes)


def _episodes(clues: PreparedQuery, rows: Numbers, turns: Numbers, counts: Floats, length: int) -> Floats:
    """How much of the query the forty turns around each stretch have, and how much of its names.

    A callback names the place, the people and the occasion, which the turn that it is about seldom says again.
    """
    stretches = (length >> 3) + 1
    shape = (len(clues.terms), stretches + 4)
    uses = (
        np.bincount(rows * shape[1] + (turns >> 3) + 2, counts, shape[0] * shape[1])
        .astype(np.float32)
        .reshape(shape)
    )
    near = sum((uses[:, at : at + stretches] for at in range(1, 5)), uses[:, :stretches])
    worth = np.log(stretches / np.maximum(np.count_nonzero(near, axis=1), 1), dtype=np.float32)
    found = near / (near + 1) * worth[:, None]
    named = [term in clues.names for term in clues.terms]
    return np.stack([found.sum(axis=0), found[named].sum(axis=0) / max(sum(named), 1)])


def shortlist(clues: PreparedQuery, seen: Survey, gists: Mapping[int, bytes], size: int) -> Numbers:
    """Narrow the longlist to a shortlist, best first.

    Measures the longlist's gist again, from bytes in place of bits, and corrects the survey with it.
    """
    if clues.meaning and gists:
        turns, dimensions = np.array(list(gists)), len(clues.meaning.whole)
        stored = np.frombuffer(b"".join(gists.values()), dtype=np.int8).reshape(-1, dimensions)
        # Not a matrix product, whose library would set a thread spinning on every core.
        alike = np.einsum("ij,j->i", stored.astype(np.float32), clues.meaning.whole)
        edges = np.cumsum([0, *map(len, gists.values())]) // dimensions
        closer = np.add.reduceat(alike, edges[:-1]) / np.diff(edges)
        if clues.mixed is not None:
            # The passages that the model cannot read would drag the mean down.
            closer = np.where(clues.mixed[turns], np.maximum.reduceat(alike, edges[:-1]), closer)
        seen.gist[turns] = seen.gist[turns].mean() + (closer - closer.mean()) / max(closer.std(), 1)
    found = seen.longlist
    scores = seen.keywords[found] * np.float32(_KEYWORD_SHARE) + seen.gist[found] + seen.around[found]
    return found[np.argsort(-scores, kind="stable")[:size]]


def with_neighbours(clues: PreparedQuery, turns: Numbers, is_open: NDArray[np.bool_]) -> Numbers:
    """Add the turns on either side that the model can read, since a moment often runs over the end of a turn."""
    readable = np.flatnonzero(is_open if clues.unread is None else is_open & ~clues.unread)
    best = turns[:_WITH_NEIGHBOURS]
    near = np.searchsorted(readable, best if clues.unread is None else best[~clues.unread[best]])
    return np.union1d(turns, readable[(near[:, None] + np.arange(-1, 2)).clip(0, len(readable) - 1)])


def _gist(
    clues: PreparedQuery, sketches: Sequence[bytes], is_open: NDArray[np.bool_]
) -> tuple[Floats, NDArray[np.bool_]]:
    """With which turns have one."""
    gist, has_vectors = np.zeros(len(is_open), dtype=np.float32), np.zeros_like(is_open)
    if clues.meaning is None or not any(sketches):
        return gist, has_vectors
    probe = clues.meaning.gist
    stored = bit_vectors.rows(sketches, 1 + probe.width)
    owners = stored[:, 0].astype(np.int64)
    starts = np.flatnonzero(np.append(True, owners[1:] != owners[:-1]))  # a turn's passages are side by side
    totals = np.add.reduceat(probe.likeness(probe.differences(stored[:, 1:])[0]), starts)
    turns, counts = owners[starts], np.diff(starts, append=len(owners)).astype(np.float32)
    wanted = (is_open if clues.unread is None else is_open & ~clues.unread)[turns]
    turns, totals, counts = turns[wanted], totals[wanted], counts[wanted]
    if len(turns):
        # Between the sum and the mean of its passages, so that neither long turns nor short ones are favoured.
        whole = (totals - counts * (totals.sum() / counts.sum())) / counts**0.7
        gist[turns], has_vectors[turns] = whole / max(whole.std(), 0.02), True
    return gist, has_vectors


def _best(turns: Numbers, scores: Floats, size: int) -> Numbers:
    return turns if len(turns) <= size else turns[np.argpartition(scores, -size)[-size:]]
