"""The background job that keeps the search index up with the story: keywords first, being quick, then vectors."""

import asyncio
from collections.abc import Callable, Sequence

import numpy as np

from bot.domain.people import Viewer
from bot.domain.search import Embedder, Embedding, IndexedTurn, Vectors
from bot.domain.story import Turn
from bot.engine.memory.search import bit_vectors, story_vocabulary
from bot.engine.memory.search.languages import language_of
from bot.engine.memory.search.passages import cut, lines_of
from bot.engine.memory.search.terms import terms
from bot.engine.table.table import Table
from bot.store.campaign import search_index, turns

_KEYWORD_BATCH = 100
_HURRIED_BATCH = 16
_NO_MODEL_SECONDS = 600


async def index_turns(table: Table, *, in_a_hurry: bool = False) -> float | None:
    """Index the next few turns, and return the seconds until the next step, if any.

    It keeps one core busy, or in a hurry several.
    """
    embedder = table.house.embedder
    if await _add_keywords(table) or await _sweep(table) or await _add_languages(table):
        return 0
    if embedder is None:
        return None
    if not await embedder.load():
        return _NO_MODEL_SECONDS
    return 0 if await _add_vectors(table, embedder, _HURRIED_BATCH if in_a_hurry else 1) else None


async def backlog(table: Table) -> int:
    """How many turns are not fully indexed."""
    embedder = table.house.embedder
    async with table.db.read() as sql:
        return await search_index.backlog(sql, vectors=embedder is not None)


async def catch_up(table: Table, progress: Callable[[int], object] = lambda _: None) -> None:
    """Index everything that can be, and then return. `progress` is told the backlog as it shrinks."""
    while await index_turns(table, in_a_hurry=True) == 0:
        progress(await backlog(table))


async def _add_keywords(table: Table) -> bool:
    async with table.db.read() as sql:
        due = await search_index.due(sql, _KEYWORD_BATCH)
        if not due:
            return False
        near = [number for number in due if number < due[0] + _KEYWORD_BATCH]
        read = await turns.between(sql, Viewer(sees_private=True), near[0], near[-1])
    entries = await asyncio.to_thread(lambda: [_entry(turn) for turn in read if turn.number in near])
    async with table.db.write() as sql:
        await search_index.add_entries(sql, entries)
        story_vocabulary.learn(sql, (term for entry in entries for each in entry.terms for term in each))
    return bool(entries)


def _entry(turn: Turn) -> IndexedTurn:
    lines = lines_of(turn)
    passages = cut(lines)
    told = len(turn.narration) / max(sum(len(text) for _, text in lines), 1)
    language = language_of("\n".join(passages))
    return IndexedTurn(turn.number, turn.stamp, passages, [terms(each) for each in passages], told, language)


async def _add_languages(table: Table) -> bool:
    async with table.db.read() as sql:
        due = await search_index.of_unknown_language(sql, _KEYWORD_BATCH)
    if not due:
        return False
    found = await asyncio.to_thread(
        lambda: {turn: language_of("\n".join(each)) for turn, each in due.items()}
    )
    async with table.db.write() as sql:
        await search_index.add_languages(sql, found)
    return True


async def _sweep(table: Table) -> bool:
    async with table.db.read() as sql:
        if not await search_index.is_littered(sql):
            return False
    async with table.db.write() as sql:
        await search_index.sweep(sql)
    return True


async def _add_vectors(table: Table, embedder: Embedder, at_once: int) -> bool:
    """Whether there may be more to do."""
    async with table.db.write() as sql:
        if await search_index.model(sql) != embedder.name:
            await search_index.change_model(sql, embedder.name)
        for block in await search_index.unpacked(sql):
            await search_index.pack(sql, block)
        due = await search_index.unembedded(sql, at_once)
    if not due:
        return False
    embedded = await asyncio.gather(*(embedder.passages(passages) for _, _, passages in due))
    made = [_vectors(turn, stamp, each) for (turn, stamp, _), each in zip(due, embedded, strict=True)]
    async with table.db.write() as sql:
        await search_index.add_vectors(sql, made)
    return True


def _vectors(turn: int, stamp: int, passages: Sequence[Embedding]) -> Vectors:
    kept = [
        bit_vectors.signs(
            np.vstack([each.whole, each.vectors[[bool(terms(word)) for word in each.words]]]), each.centre
        )
        for each in passages
    ]
    sketch = b"".join(turn.to_bytes(8, "little") + each[0].tobytes() for each in kept)
    gists = b"".join(bit_vectors.in_bytes(each.whole) for each in passages)
    return Vectors(
        turn, stamp, sketch, gists, b"".join(each.tobytes() for each in kept), [len(each) for each in kept]
    )
