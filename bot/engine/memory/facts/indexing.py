"""Keeps the index of facts up with them: names and terms at once, and vectors in the background."""

from collections.abc import Sequence

import numpy as np

from bot.domain.facts import Fact, name_key
from bot.domain.people import GM
from bot.domain.search import Embedder, unit
from bot.engine.memory.facts.search import is_readable
from bot.engine.memory.search.bit_vectors import in_bytes
from bot.engine.memory.search.terms import terms
from bot.engine.table.table import Table
from bot.store.campaign import fact_index, facts
from bot.store.sqlite.database import Sql

_KEYWORD_BATCH = 200
_VECTOR_BATCH = 4
_NO_MODEL_SECONDS = 600


async def index_facts(table: Table) -> float | None:
    """Index the next few facts, and return the seconds until the next step, if any."""
    embedder = table.house.embedder
    async with table.db.read() as sql:
        lacks_keywords = await fact_index.due(sql, 1)
        ids = await fact_index.unembedded(sql, embedder.name, _VECTOR_BATCH) if embedder else []
        due = await facts.several(sql, GM, ids) if ids else []
    if lacks_keywords:
        async with table.db.write() as sql:
            await add_keywords(sql)
        return 0
    if not (embedder and due):
        return None
    if not await embedder.load():
        return _NO_MODEL_SECONDS
    made = {fact.id: await _vectors(embedder, fact) for fact in due}
    async with table.db.write() as sql:
        await fact_index.add_vectors(sql, embedder.name, made)
    return 0


async def add_keywords(sql: Sql) -> None:
    """Index the names and terms of new facts."""
    due = await facts.several(sql, GM, await fact_index.due(sql, _KEYWORD_BATCH))
    await fact_index.add(
        sql, {each.id: _names(each) for each in due}, {each.id: _terms(each) for each in due}
    )


async def _vectors(embedder: Embedder, fact: Fact) -> tuple[bytes, bytes]:
    (own,) = await embedder.passages([fact.text])
    if not is_readable("\n".join([fact.text, *fact.cues]), own):
        return b"", b""

    async def along_with(texts: Sequence[str]) -> bytes:
        return in_bytes(unit(np.sum([each.whole for each in (own, *await embedder.passages(texts))], axis=0)))

    return await along_with(fact.questions), await along_with(fact.cues)


def _names(fact: Fact) -> dict[str, bool]:
    return dict.fromkeys(map(name_key, fact.others), False) | {name_key(fact.subject): True}


def _terms(fact: Fact) -> dict[str, bool]:
    own = "\n".join([fact.subject, *fact.aliases, fact.claimed_by, fact.text, *fact.questions])
    return dict.fromkeys(terms("\n".join(fact.cues)), False) | dict.fromkeys(terms(own), True)
