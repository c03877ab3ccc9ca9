"""Makes the long campaigns that the load benchmark plays on, and times a prompt in them."""

import shutil
import time
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from benchmarks.common import percentile, replay, scratch_game
from benchmarks.memory import scripted
from bot.domain.search import Embedding, unit
from bot.engine.state.sheets import sheet_edits
from bot.engine.transfer.importing.turns import import_turns
from bot.models.embeddings import open_embedder
from bot.store.campaign import meta
from tests.support.engine import ANA


class RandomVectors:
    """Stands in while history is indexed: a search takes as long whatever the vectors hold."""

    def __init__(self, name, like):
        self.name, self.like, self.random = name, like, np.random.default_rng(0)

    async def load(self):
        return True

    async def passages(self, texts):
        def made(words):
            vectors = unit(
                self.random.standard_normal((len(words) + 1, len(self.like.whole)), dtype=np.float32)
            )
            return Embedding(vectors[0], words, vectors[1:], self.like.centre)

        return [made(text.split()) for text in texts]


async def template(story, turns, folder):
    """A campaign file with its chapters, summary and index. It is kept in `folder` for the next run."""
    path = folder / f"{turns}.db"
    if path.exists():
        return path
    real = open_embedder(None)
    await real.load()
    async with scratch_game(scripted(lambda request: "Go on.")) as game:
        game.game.house.embedder = RandomVectors(real.name, await real.query("a lantern"))
        past = [
            replace(each, number=number) for number, each in enumerate(islice(cycle(story), turns), start=1)
        ]
        await import_turns(game.table, past)
        await sheet_edits.create(game.table, ANA, "Mira")
        async with game.table.db.write() as sql:
            await meta.put(sql, "scribe_held", False)
            await meta.put(sql, "welcomed", 2**40)
        game.table.nudge_chores()
        await game.table.idle()
        await game.table.db.copy_to(path)
    return path


async def install(table, path):
    await table.db.delete()
    shutil.copy(path, table.db.path)


async def time_to_request(story, templates, turns=150):
    """p95 of the seconds from the end of gathering to the model request, in each campaign by turns."""
    asked = []
    model = scripted(lambda request: asked.append(time.perf_counter()) or past.narration.strip() or "Go on.")
    took = {size: [] for size in templates}
    async with scratch_game(model, embedding_model=None) as game:
        await game.game.house.embedder.load()
        tables = {size: await game.game.start("1", str(size), ANA, "Timed") for size in templates}
        for size, table in tables.items():
            await install(table, templates[size])
        for past in story[-turns:]:
            for size, game.table in tables.items():
                began = await replay(game, past)
                took[size].append(asked[-1] - began)
    return {size: percentile(seconds[5:], 95) for size, seconds in took.items()}
