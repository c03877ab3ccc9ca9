"""One search, from the words of a query to passages of turns."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import zip_longest

from bot.domain.people import Viewer
from bot.domain.search import Embedding, Hit
from bot.engine.memory.search import languages, ranking, shortlisting
from bot.engine.memory.search.function_words import german_nouns
from bot.engine.memory.search.query_terms import PreparedQuery, read_clues
from bot.engine.memory.search.ranking import SignalWeights
from bot.engine.memory.search.terms import names
from bot.engine.table.table import Table
from bot.store.campaign import search as index
from bot.store.campaign import search_index

LONGEST_QUERY = 2000  # characters; the rest is not read
MOST_PASSAGES = 3  # of one turn
# Up to here the survey takes about as long as handing it to a thread would. The later stages do not grow.
_QUICK_TURNS = 15_000
_RARE_NAME = 0.5


async def search(
    table: Table, query: str, *, viewer: Viewer, limit: int = 5, first: int = 1, last: int | None = None
) -> list[Hit]:
    """The turns from `first` to `last` that the query is most likely about, best first, however weakly."""
    query = query[:LONGEST_QUERY]
    embedder = table.house.embedder
    if embedder and languages.is_beyond(embedder, query):
        # Embedding takes longer than the search. Only the story's words can show that this is English after all.
        hits = await _search(table, query, None, viewer, limit, first, last, unless_english=True)
        if hits is not None:
            return hits
    embedding = await embedder.query(query) if embedder else None
    return await search_with(table, query, embedding, viewer=viewer, limit=limit, first=first, last=last)


async def search_with(
    table: Table,
    query: str,
    embedding: Embedding | None,
    *,
    viewer: Viewer,
    limit: int = 5,
    first: int = 1,
    last: int | None = None,
    weights: SignalWeights | None = None,
) -> list[Hit]:
    """Search as `search` does, for a query that is already embedded.

    `weights` is for measuring what each signal adds.
    """
    return await _search(table, query, embedding, viewer, limit, first, last, weights=weights) or []


async def _search(
    table: Table,
    query: str,
    embedding: Embedding | None,
    viewer: Viewer,
    limit: int,
    first: int,
    last: int | None,
    *,
    weights: SignalWeights | None = None,
    unless_english: bool = False,
) -> list[Hit] | None:
    """Rank the turns and cut their passages. With `unless_english`, None for a query that proves to be English."""
    embedder = table.house.embedder
    # One loan, so that no turn can change between being ranked and being read.
    async with table.db.read() as sql:
        if embedding and embedder and await search_index.model(sql) != embedder.name:
            embedding = None
        is_open = await index.open_turns(sql, viewer, first, last)
        clues = await read_clues(sql, viewer, query, embedding, is_open) if is_open.any() else None
        if clues is None:
            return []
        if unless_english and clues.is_english:
            return None
        sketches = await index.sketches(sql, (first, last or len(is_open))) if clues.meaning else []
        surveying = partial(shortlisting.survey, clues, sketches, is_open, max(shortlisting.LONGLIST, limit))
        seen = await asyncio.to_thread(surveying) if len(is_open) > _QUICK_TURNS else surveying()
        gists = (
            await index.gists(sql, [*filter(clues.can_read, seen.longlist.tolist())]) if clues.meaning else {}
        )
        shortlist = shortlisting.shortlist(clues, seen, gists, max(shortlisting.SHORTLIST, limit))
        if gists:
            shortlist = shortlisting.with_neighbours(clues, shortlist, is_open)
        candidates = await index.candidates(sql, viewer, shortlist.tolist(), vectors=bool(clues.meaning))
        best = ranking.rank(clues, seen, candidates, weights, limit)
        read = await index.passages(sql, viewer, [each.turn for each in best])
    hits = []
    for each in best:
        passages, their_terms, lengths = read[each.turn]
        chosen = ranking.best_passages(clues, each, their_terms, lengths, MOST_PASSAGES)
        text = _excerpt(passages, chosen)
        hits.append(Hit(each.turn, text, each.strength + _named(clues, text, their_terms), each.share))
    return hits


async def passage_of(table: Table, query: str, turn: int, *, viewer: Viewer) -> str:
    """The part of one turn that bears on the query, or else its beginning."""
    if hits := await search(table, query, viewer=viewer, first=turn, last=turn):
        return hits[0].text
    async with table.db.read() as sql:
        read = await index.passages(sql, viewer, [turn])
    return _excerpt(read[turn][0], slice(MOST_PASSAGES)) if read else ""


def in_turn(found: Iterable[Sequence[Hit]]) -> list[Hit]:
    """Merge the hits of several queries, so that each one's best comes before any one's second."""
    best: dict[int, Hit] = {}
    for equals in zip_longest(*found):
        for hit in sorted(filter(None, equals), key=lambda hit: -hit.strength):
            best.setdefault(hit.turn, hit)
    return list(best.values())


def _named(clues: PreparedQuery, text: str, its_terms: Sequence[Sequence[str]]) -> float:
    """The further strength of names: to mention someone from long ago is enough to call them back."""
    shares = zip(clues.terms, (clues.rarity / clues.rarest).tolist(), strict=True)
    rare = {
        term: share
        for term, share in shares
        if share > _RARE_NAME and term not in (clues.nouns or ()) and any(term in each for each in its_terms)
    }
    named = set(clues.names) | (names(text) if rare.keys() - clues.names else set())
    if clues.nouns is not None and named & rare.keys():
        named -= german_nouns(text)
    return sum(share for term, share in rare.items() if term in named)


def _excerpt(passages: Sequence[str], chosen: slice) -> str:
    start, end, _ = chosen.indices(len(passages))
    return ("… " if start else "") + "\n".join(passages[chosen]) + (" …" if end < len(passages) else "")
