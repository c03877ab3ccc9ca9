"""Looks a query's terms up in the index: how the story spells each, its other forms, and the turns that have them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.domain.people import Viewer
from bot.domain.search import Floats
from bot.engine.memory.search import spelling, story_vocabulary
from bot.engine.memory.search.word_forms import SAME_WORD, WordForms, best_forms
from bot.store.campaign import search as index
from bot.store.sqlite.database import Sql

MOST_TERMS = 48
# A word in more of the turns than this says little and is slow to look up, unless the story is short.
_COMMON_SHARE = 0.1
_NEVER_COMMON = 300


@dataclass(frozen=True, slots=True)
class TermUses:
    """One term of a query, and where the story has it."""

    typed: str
    spelt: str  # as the story spells it
    forms: WordForms  # `spelt` among them
    turns_with: float  # a form counts by its closeness
    postings: NDArray[np.int64]  # the turn of each use, in order; empty for a term too common to look up
    closeness: Floats  # of the form at each of those


async def look_up(
    sql: Sql,
    viewer: Viewer,
    typed: Sequence[str],
    is_open: NDArray[np.bool_],
    *,
    inflected: Sequence[str],
    inflected_in: NDArray[np.bool_],
    every_use: bool,
) -> tuple[int, list[TermUses]]:
    """How many turns are indexed, and the uses of the rarest terms, rarest first.

    The other forms of the `inflected` terms count too, in the turns that `inflected_in` marks. Without
    `every_use`, a turn is listed once for each form that it has.
    """
    possible = await story_vocabulary.possible_forms(sql, inflected[:MOST_TERMS]) if inflected else {}
    total, counts = await index.counts(sql, viewer, set(typed).union(*possible.values()))
    near = {term: best_forms(term, each, counts) for term, each in possible.items()}
    unknown = (
        each
        for each in typed
        if each not in counts and max(near.get(each, {}).values(), default=0) < SAME_WORD
    )
    meant = await spelling.corrections(sql, viewer, unknown)
    forms = {term: near.get(term, {}) | {meant.get(term, term): 1.0} for term in typed}
    if others := set(meant.values()).difference(counts):
        counts |= (await index.counts(sql, viewer, others))[1]
    turns_with = {
        term: min(sum(close * counts.get(form, 0) for form, close in each.items()), total)
        for term, each in forms.items()
    }
    rarest = sorted(typed, key=lambda term: turns_with[term] or total)[:MOST_TERMS]
    # The rarest is looked up however common it is, or "Who is Mira?" would find nothing.
    common = max(total * _COMMON_SHARE, _NEVER_COMMON, *(counts.get(form, 0) for form in forms[rarest[0]]))
    wanted = list({form for term in rarest for form in forms[term] if 0 < counts.get(form, 0) <= common})
    postings = dict(zip(wanted, await index.postings(sql, wanted, is_open, every_use=every_use), strict=True))
    return total, [
        TermUses(
            term, spelt, forms[term], turns_with[term], *_merged(spelt, forms[term], postings, inflected_in)
        )
        for term in rarest
        for spelt in [meant.get(term, term)]
    ]


def _merged(
    spelt: str, forms: WordForms, postings: Mapping[str, NDArray[np.int64]], inflected_in: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], Floats]:
    own = postings.get(spelt, np.zeros(0, dtype=np.int64))
    others = [form for form in forms if form != spelt and form in postings]
    if not others:
        return own, np.ones(len(own), dtype=np.float32)
    uses = [own, *(postings[form][inflected_in[postings[form]]] for form in others)]
    turns = np.concatenate(uses)
    closeness = np.repeat(np.array([1, *map(forms.get, others)], dtype=np.float32), [*map(len, uses)])
    order = np.argsort(turns, kind="stable")
    return turns[order], closeness[order]
