"""A story to search, and an embedder that needs no model."""

import asyncio
from hashlib import blake2b

import numpy as np

from bot.domain.people import GM
from bot.domain.search import Embedding, unit
from bot.domain.words import words
from bot.engine.memory.search import search
from bot.engine.memory.search.indexing import catch_up
from bot.engine.transfer.importing.turns import PastTurn, import_turns
from bot.store.campaign import meta, revisions

FILLER = "The party walks on down the road."


async def tell(table, told, length=40):
    """`told` has the narration of some turns by number. The rest are filler."""
    await import_turns(table, [PastTurn(n, (), told.get(n, FILLER)) for n in range(1, length + 1)])
    await catch_up(table)


async def found(table, query, viewer=GM, **options):
    return [hit.turn for hit in await search(table, query, viewer=viewer, **options)]


async def retell(table, number, narration):
    """Change a turn as an edit does, and leave the chores asleep."""
    async with table.db.write() as sql:
        revision = await revisions.add(sql, table.house.measure(narration))
        await sql.run("UPDATE takes SET revision_id = ? WHERE turn = ?", (revision, number))
        await sql.run(
            "UPDATE turns SET stamp = ? WHERE number = ?", (await meta.count_up(sql, "stamp"), number)
        )


async def run(table, statement):
    async with table.db.write() as sql:
        return [tuple(row) for row in await sql.all(statement)]


class Thesaurus:
    """Gives each word a random vector, and the same one to words that it is told mean the same."""

    def __init__(self, name="thesaurus", dimensions=384, **same):
        self.name, self.dimensions, self.same = name, dimensions, same
        self.embedded = []
        self.working, self.may_finish = asyncio.Event(), asyncio.Event()
        self.may_finish.set()

    async def load(self):
        return True

    async def query(self, text):
        said = words(text)
        vectors = np.array([self._vector(self.same.get(word, word)) for word in said], dtype=np.float32)
        return Embedding(unit(vectors.mean(axis=0)), said, unit(vectors), unit(self._vector("")))

    async def passages(self, texts):
        self.embedded += texts
        self.working.set()
        await self.may_finish.wait()
        return [await self.query(text) for text in texts]

    def _vector(self, word):
        seed = int.from_bytes(blake2b(f"{self.name} {word}".encode(), digest_size=8).digest())
        return np.random.default_rng(seed).standard_normal(self.dimensions)
