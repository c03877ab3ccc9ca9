"""The last stage of a search, which compares the shortlist with the query word by word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from bot.domain.search import Candidate, Floats
from bot.engine.memory.search.nearby_terms import densest_sentence
from bot.engine.memory.search.nearest_words import Differences, NearestWords
from bot.engine.memory.search.query_terms import PreparedQuery, rarity
from bot.engine.memory.search.shortlisting import REACH, Survey


class Signal(StrEnum):
    """The measures that a turn's score is a weighted sum of."""

    KEYWORDS = auto()  # the query's words in the turn, by how rare they are
    TOGETHER = auto()  # those within a sentence's length of each other
    GIST = auto()  # how near the turn's passages are to the query as a whole
    WORDS = auto()  # how near each word of the query comes to some word of the turn
    MOMENT = auto()  # the same, within five passages in a row, which may reach into the turns on either side
    ECHOES = auto()  # the other way about: how many of the turn's words are near one of the query's
    SCENE_WORDS = auto()  # the query's words in the turn and those around it
    SCENE_GIST = auto()  # the gist of the turns around it
    EPISODE_WORDS = auto()  # the query's words in the forty turns around it
    EPISODE_NAMES = auto()  # and its names
    LEAD_UP = auto()  # the turn before matched, and this one tells what came of it
    LENGTH = auto()  # a long turn has something near every word
    TOLD = auto()  # what the GM tells is what happened; the rest is often talk


SignalWeights = Mapping[Signal, float]
WEIGHTS: SignalWeights = {
    Signal.GIST: 0.6,
    Signal.WORDS: 1.2,
    Signal.MOMENT: 2.9,
    Signal.ECHOES: 0.5,
    Signal.SCENE_WORDS: 0.1,
    Signal.SCENE_GIST: 0.4,
    Signal.EPISODE_WORDS: 0.25,
    Signal.EPISODE_NAMES: 0.8,
    Signal.LENGTH: -0.6,
    Signal.TOLD: 2.0,
}
# A multilingual model reads each language less well, so outside English the words themselves count too.
_MULTILINGUAL_WEIGHTS: SignalWeights = {**WEIGHTS, Signal.KEYWORDS: 0.2}
# For when there are no vectors.
KEYWORD_WEIGHTS: SignalWeights = {
    Signal.KEYWORDS: 0.3,
    Signal.TOGETHER: 0.2,
    Signal.SCENE_WORDS: 0.25,
    Signal.EPISODE_WORDS: 0.25,
    Signal.EPISODE_NAMES: 1.5,
    Signal.LEAD_UP: 0.05,
    Signal.LENGTH: -1.0,
    Signal.TOLD: 2.0,
}
# What the same word counts for at least, whatever the model makes of it. Invented names depend on this.
_SAME_WORD = 0.7
_SAME_WORD_ALONE = 1.0  # with no vectors, it has to stand for the near words too
_ANY_SENSE = 0.3  # and an ordinary word, whose sense the model can judge
_DIMINISHING = 0.55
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
    words = NearestWords.of(clues, candidates)
    has_vectors = words.differences.size > 0
    signals = _signals(clues, seen, candidates, words)
    with_vectors = WEIGHTS if clues.is_english else _MULTILINGUAL_WEIGHTS
    weights = weights or (with_vectors if has_vectors else KEYWORD_WEIGHTS)
    scores = np.sum([weight * signals[signal] for signal, weight in weights.items()], axis=0)
    # Another form of a word ranks well below the word itself, but is nearly as good a reason to bring a turn up.
    same = np.sqrt(np.minimum(seen.uses[:, turns + REACH], 1))
    same *= _SAME_WORD if has_vectors else _SAME_WORD_ALONE
    nearest, worth = np.maximum(words.by_turn(words.likeness), same), clues.rarity[:, None]
    said = worth if clues.word_shares is None else worth * clues.word_shares[:, None]
    strengths = (said * np.maximum(nearest - _BY_CHANCE, 0)).sum(axis=0) / clues.rarest
    shares = (worth * nearest).sum(axis=0) / worth.sum()
    # Of two that tie, the later is the likelier to still be true.
    best = np.lexsort((turns, scores))[::-1][:limit]
    return [
        Ranked(int(turns[at]), float(strengths[at]), float(shares[at]), words.differences_of(at))
        for at in best
    ]


def _signals(
    clues: PreparedQuery, seen: Survey, candidates: Sequence[Candidate], words: NearestWords
) -> dict[Signal, Floats]:
    turns = np.array([each.turn for each in candidates])
    scene = turns[:, None] + np.arange(2 * REACH + 1)
    nearby = (seen.uses[:, scene] * _NEARNESS).sum(axis=2)
    scene_rarity = rarity(seen.scenes, len(seen.keywords) // 8 + 1)
    nothing = np.zeros(len(turns), np.float32)
    episodes = (nothing, nothing) if seen.episodes is None else seen.episodes[:, turns >> 3]
    # The model tells one sense of a word from another, but knows no invented name.
    judged = np.zeros((len(clues.terms), 1), dtype=np.bool_)
    if clues.meaning:
        judged[[at for at in clues.meaning.places if clues.terms[at] not in clues.names]] = True
    least = np.where(judged & words.is_read, np.float32(_ANY_SENSE), np.float32(_SAME_WORD))
    likeness = np.maximum(words.likeness, np.minimum(seen.uses[:, words.turns + REACH], 1) * least)
    # Rare words count for more, but in a short query every word matters.
    worth = (0.16 * clues.rarity + 13 / len(clues.terms))[:, None]
    own, around = words.by_turn(likeness), words.with_neighbours(clues, likeness)
    return {
        Signal.KEYWORDS: seen.keywords[turns],
        Signal.TOGETHER: nothing if clues.meaning else densest_sentence(clues, candidates),
        Signal.GIST: seen.gist[turns],
        Signal.WORDS: (worth * _covered(own)).sum(axis=0),
        Signal.MOMENT: words.by_turn((worth * _covered(around)).sum(axis=0)),
        Signal.ECHOES: np.sqrt(words.echoes(clues)),
        Signal.SCENE_WORDS: (scene_rarity[:, None] * nearby / (nearby + 0.5)).sum(axis=0),
        Signal.SCENE_GIST: ((np.pad(seen.gist, REACH)[scene] * _NEARNESS).sum(axis=1) - seen.gist[turns])
        / REACH,
        Signal.EPISODE_WORDS: episodes[0],
        Signal.EPISODE_NAMES: episodes[1],
        Signal.LEAD_UP: seen.keywords[turns - 1],
        Signal.LENGTH: np.log([each.size + 5 for each in candidates]),
        Signal.TOLD: np.array([each.told for each in candidates]),
    }


def _covered(likeness: Floats) -> Floats:
    """To come near every word of a query is better than to match a few exactly."""
    return likeness - np.float32(_DIMINISHING) * likeness**2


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
