"""Prepares a query for search: its terms, their spelling and rarity, the turns that have them, and its vectors."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.domain.people import Viewer
from bot.domain.search import Embedding, Floats, TextLanguage, unit
from bot.engine.memory.search import languages, spelling
from bot.engine.memory.search.bit_vectors import Probes
from bot.engine.memory.search.terms import names, terms
from bot.engine.memory.search.word_forms import Vocabulary, WordForms, has_forms
from bot.store.campaign import search as index
from bot.store.sqlite.database import Sql

Numbers = NDArray[np.int64]

_MOST_TERMS = 48
# A word in more of the turns than this says little and is slow to look up, unless the story is short.
_COMMON_SHARE = 0.1
_NEVER_COMMON = 300
# An English query's words are looked for in other forms only where this share of the turns is not English.
_PARTLY_FOREIGN = 0.05
_WHERE_IT_IS_USED = 1.5  # what a word adds to a query's odds of being English, if only English turns have it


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
    # The rest is for a query or a story that is not all in English.
    forms: Sequence[WordForms] = ()  # of each term; `postings` has their uses too
    closeness: Sequence[Floats] = ()  # of the form at each of the postings
    substance: Floats | None = None  # how much each term says, where 1 is as much as an English one
    unread: NDArray[np.bool_] | None = None  # by turn: whether the model cannot read it, so that its vectors are noise

    def closest(self, its_terms: Collection[str]) -> Floats:
        """For each term, 1 if it is among these, or else the closeness of its closest form that is."""
        forms = self.forms or [{each: 1.0} for each in self.terms]
        found = [max((close for form, close in each.items() if form in its_terms), default=0) for each in forms]
        return np.array(found, dtype=np.float32)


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
    total, counts = await index.counts(sql, viewer, typed)
    forms: dict[str, WordForms] = {}
    if _may_have_forms(odds, spoken, is_open) and any(map(has_forms, typed)):
        empty = languages._function_terms(query)
        known = Vocabulary(await index.whole_vocabulary(sql, viewer))
        forms = {term: known.forms(term) for term in typed[:_MOST_TERMS] if term not in empty}
    unknown = (term for term in typed if term not in counts and max(forms.get(term, {}).values(), default=0) < _SURE)
    meant = await spelling.corrections(sql, viewer, unknown)
    forms = {term: forms.get(term, {}) | {meant.get(term, term): 1.0} for term in typed}
    if others := {form for each in forms.values() for form in each}.difference(typed):
        counts |= (await index.counts(sql, viewer, others))[1]
    turns_with = {term: _turns_with(each, counts) for term, each in forms.items()}
    typed = sorted(typed, key=lambda term: turns_with[term] or total)[:_MOST_TERMS]
    spelt = [meant.get(term, term) for term in typed]
    # The rarest is looked up however common it is, or "Who is Mira?" would find nothing.
    common = max(total * _COMMON_SHARE, _NEVER_COMMON, turns_with[typed[0]])
    wanted = [{form: close for form, close in forms[term].items() if 0 < counts.get(form, 0) <= common} for term in typed]
    # An English turn's endings are off already, and "cart" is no form of "carton".
    inflected = is_open if odds <= languages.SURELY_NOT else spoken != TextLanguage.ENGLISH
    postings, closeness = await _uses(sql, spelt, wanted, is_open, inflected)

    is_english = odds + _odds_by_use(postings, spoken) > 0 if odds < languages.SURELY_ENGLISH else True
    weights = rarity([1, *(min(max(turns_with[term], 1), total) for term in typed)], total)
    substance = None if is_english else languages.substance(query, typed)
    if substance is not None:
        weights[1:] *= np.maximum(substance, _FLOOR)
    unread = spoken == TextLanguage.OTHER if embedding and embedding.english_only else None
    if unread is not None and (not is_english or unread[is_open].all()):
        embedding = None
    return PreparedQuery(
        spelt,
        [meant.get(each, each) for each in names(query)],
        weights[1:],
        float(weights[0]),
        postings,
        _meaning(embedding, typed, weights[1:]) if embedding else None,
        [forms[term] for term in typed],
        closeness,
        substance,
        unread,
    )


_SURE, _FLOOR = 0.5, 0.3


def _may_have_forms(odds: float, spoken: NDArray[np.uint8], is_open: NDArray[np.bool_]) -> bool:
    least = _PARTLY_FOREIGN * np.count_nonzero(is_open) if odds >= languages.SURELY_ENGLISH else 0
    return odds <= languages.SURELY_NOT or bool(np.count_nonzero(spoken) > least)


def _turns_with(forms: WordForms, counts: Mapping[str, int]) -> float:
    return sum(close * counts.get(form, 0) for form, close in forms.items())


async def _uses(
    sql: Sql,
    spelt: Sequence[str],
    forms: Sequence[WordForms],
    is_open: NDArray[np.bool_],
    inflected: NDArray[np.bool_],
) -> tuple[list[Numbers], list[Floats]]:
    """For each term, the turn of each use of any of its forms, in order, and how close that form is."""
    asked = list({form for each in forms for form in each})
    found = dict(zip(asked, await index.postings(sql, asked, is_open), strict=True))
    postings, closeness = [], []
    for term, its_forms in zip(spelt, forms, strict=True):
        uses = [found[form] if form == term else found[form][inflected[found[form]]] for form in its_forms]
        turns = np.concatenate([np.zeros(0, np.int64), *uses])
        order = np.argsort(turns, kind="stable")
        postings.append(turns[order])
        closeness.append(np.repeat(np.array([*its_forms.values()], np.float32), [*map(len, uses)])[order])
    return postings, closeness


def _odds_by_use(postings: Sequence[Numbers], spoken: NDArray[np.uint8]) -> float:
    """What the story says of a query's language, by the languages of the turns that have its words."""
    leaning = [1 - spoken[turns].mean() for turns in postings if len(turns)]
    return _WHERE_IT_IS_USED * float(sum(leaning)) + 1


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
