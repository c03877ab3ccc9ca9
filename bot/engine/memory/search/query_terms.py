"""Prepares a query for search: its language, its terms with their rarity and uses, and its vectors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.domain.people import Viewer
from bot.domain.search import Embedding, Floats, TextLanguage, unit
from bot.engine.memory.search import function_words, languages
from bot.engine.memory.search.bit_vectors import Probes
from bot.engine.memory.search.term_uses import TermUses, look_up
from bot.engine.memory.search.terms import names, terms, terms_of_word
from bot.engine.memory.search.word_forms import WordForms, has_forms
from bot.store.campaign import search as index
from bot.store.sqlite.database import Sql

Numbers = NDArray[np.int64]

_PARTLY_FOREIGN = 0.03  # of the turns; in an English story, one in a hundred is too short to tell
_SHORT_STORY = 2000  # turns
_PLAINLY_FOREIGN = -6.0  # odds that not even an English story outweighs
_BY_USE = 1.5  # what a word adds to a query's odds of being English, if only English turns have it
# Every word's vector has some of its sentence in it, which the gist counts already.
_CONTEXT = 0.3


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
    rarity: Floats  # less for a function word
    rarest: float  # the rarity of a word in one turn alone
    postings: Sequence[Numbers]  # of each term in any of its forms; empty for one too common to look up
    meaning: Meaning | None
    forms: Sequence[WordForms] = ()  # of each term
    closeness: Sequence[Floats] = ()  # of the form at each of the postings
    unread: NDArray[np.bool_] | None = None  # by turn: whether it is in a language that the model cannot read
    mixed: NDArray[np.bool_] | None = None  # by turn: whether it may have some of such a language
    word_shares: Floats | None = None  # how much of a word each term is; None in English
    nouns: Collection[str] | None = None  # in German, the terms that are written as names are, and are none

    @property
    def is_english(self) -> bool:
        """Whether the query is taken to be in English."""
        return self.word_shares is None

    def can_read(self, turn: int) -> bool:
        """Whether a turn's vectors mean anything."""
        return self.unread is None or not self.unread[turn]

    def closest(self, its_terms: Collection[str]) -> list[float]:
        """For each term, 1 if it is among these, or else the closeness of its closest form that is."""
        found = [float(term in its_terms) for term in self.terms]
        for at, forms in enumerate(self.forms):
            if len(forms) > 1:
                found[at] = max(close * (form in its_terms) for form, close in forms.items())
        return found


def rarity(turns_with: Sequence[float], turns: int) -> Floats:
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
    spoken, odds = await index.languages(sql, is_open), languages.english_odds(query)
    empty = set() if odds >= languages.SURELY_ENGLISH else function_words.function_terms(query)
    # An English turn's endings are off already, and "cart" is no form of "carton".
    inflected_in = is_open if odds <= languages.SURELY_NOT else spoken != TextLanguage.ENGLISH
    inflected = [each for each in typed if has_forms(each) and each not in empty]
    total, uses = await look_up(
        sql,
        viewer,
        typed,
        is_open,
        inflected=inflected if _is_worth_inflecting(odds, inflected_in, is_open) else (),
        inflected_in=inflected_in,
        # Beside vectors, how often a turn has a word adds nothing.
        every_use=embedding is None or odds < languages.SURELY_ENGLISH or bool(spoken[is_open].all()),
    )
    typed, is_english = (
        [each.typed for each in uses],
        _is_english(odds, uses, spoken, int(np.count_nonzero(is_open))),
    )
    weights = rarity([1, *(max(each.turns_with, 1) for each in uses)], total)
    if not is_english:
        weights[1:] *= function_words.substance(typed, empty)
    unread = spoken == TextLanguage.OTHER if embedding and embedding.english_only and spoken.any() else None
    all_unread = unread is not None and unread[is_open].all()
    if embedding and embedding.english_only and (all_unread or not is_english):
        embedding = None
    language = None if is_english else function_words.likeliest_language(query)
    nouns = function_words.german_nouns(query) if language == "de" else None
    named = names(query).difference(nouns or ())
    return PreparedQuery(
        [each.spelt for each in uses],
        [each.spelt for each in uses if each.typed in named],
        weights[1:],
        float(weights[0]),
        [each.postings for each in uses],
        _meaning(embedding, typed, weights[1:]) if embedding else None,
        [each.forms for each in uses],
        [each.closeness for each in uses],
        unread,
        None if unread is None else spoken == TextLanguage.MIXED,
        None if is_english else function_words.word_shares(language, typed, empty),
        nouns,
    )


def _is_worth_inflecting(odds: float, inflected_in: NDArray[np.bool_], is_open: NDArray[np.bool_]) -> bool:
    """Whether to read the whole vocabulary, which an English story should not wait for."""
    foreign, turns = np.count_nonzero(inflected_in), np.count_nonzero(is_open)
    if odds < languages.SURELY_ENGLISH and turns < _SHORT_STORY:
        return bool(foreign)
    return bool(foreign > _PARTLY_FOREIGN * turns)


def _is_english(odds: float, uses: Sequence[TermUses], spoken: NDArray[np.uint8], turns: int) -> bool:
    """A query that does not plainly say so is judged by the turns that have its words too."""
    if odds >= languages.SURELY_ENGLISH:
        return True
    # From 1, for a word that only English turns have, to -1, as for one that the story has only in other forms.
    leanings = [
        TextLanguage.MIXED - spoken[each.postings].mean() if each.closeness.max() == 1 else -1
        for each in uses
        if len(each.postings)
    ]
    leaning = float(sum(leanings))
    if odds > languages.SURELY_NOT:
        return leaning > 0 or not leanings or odds + _BY_USE * leaning > languages.SURELY_NOT / 2
    # A bare list of English words has no function word to show for itself.
    if np.count_nonzero(spoken) <= _PARTLY_FOREIGN * turns and leaning >= 0 and odds > _PLAINLY_FOREIGN:
        return True
    return leaning > 0.75 * len(uses) and odds + _BY_USE * leaning > 0


def _meaning(embedding: Embedding, typed: Sequence[str], weights: Floats) -> Meaning | None:
    """None for a query that the model cannot read, such as one in a script that it does not know."""
    rows = {each: row for row, word in enumerate(embedding.words) for each in terms_of_word(word)}
    places = [at for at, each in enumerate(typed) if each in rows]
    if not places:
        return None
    words = embedding.vectors[[rows[typed[at]] for at in places]]
    # Leaning on the rare words finds a callback that is buried in an ordinary action.
    leaning = unit(embedding.whole + unit((weights[places, None] * words).sum(axis=0)))
    return Meaning(
        embedding.whole,
        Probes.of(leaning[None], embedding.centre),
        Probes.of(words - _CONTEXT * embedding.whole, embedding.centre),
        places,
    )
