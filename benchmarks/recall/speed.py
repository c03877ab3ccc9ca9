"""Our search beside the stock one, query by query, on a campaign repeated to the size wanted."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np

from benchmarks.recall.data import Query
from benchmarks.recall.quality import Trial, heading, row
from benchmarks.recall.stock import Stock, fused, query_vector
from bot.cli.tables import find_table, local_person
from bot.domain.people import GM
from bot.engine.game import Game
from bot.engine.memory.search.indexing import catch_up
from bot.engine.memory.search.turn_search import search_with
from bot.engine.table.table import Table

SIZES = (10_000, 100_000)
_MOST_QUERIES = 200


async def speed(game: Game, trial: Trial, name: str, texts: Sequence[str]) -> None:
    # Exact cosine takes as long whatever the vectors hold.
    shape = (len(texts), len(query_vector("")))
    vectors = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
    queries = [each for each in trial.queries if each.campaign == name]
    queries = queries[:: max(len(queries) // _MOST_QUERIES, 1)]
    heading(
        "Milliseconds a search, query embedding aside",
        "turns",
        "stock p50",
        "stock p95",
        "ours p50",
        "ours p95",
        "p95 ratio",
    )
    for size in SIZES:
        places = np.arange(size) % len(texts)
        stock = Stock(range(1, size + 1), [texts[at] for at in places], vectors[places])
        table = await _repeated(game, trial.tables[name], size)
        times = np.array([await _time_both(trial, table, stock, query) for query in queries]) * 1000
        (stock_p50, our_p50), (stock_p95, our_p95) = np.percentile(times, (50, 95), axis=0)
        row(
            f"{size:,}",
            *(f"{each:.1f}" for each in (stock_p50, stock_p95, our_p50, our_p95)),
            our_p95 / stock_p95,
        )
        await game.delete(table, local_person())


async def _time_both(trial: Trial, table: Table, stock: Stock, query: Query) -> tuple[float, float]:
    embedding = await trial.embedding(query)
    query_vector(query.text)
    start = perf_counter()
    fused(stock.bm25(query.text), stock.cosine(query.text))
    between = perf_counter()
    await search_with(table, query.text, embedding, viewer=GM)
    return between - start, perf_counter() - between


async def _repeated(game: Game, source: Table, size: int) -> Table:
    """Copies what the index holds of each turn, which spares embedding the same text ten times."""
    table = await find_table(game, f"{size} turns", host=local_person())
    await table.db.disconnect()
    await source.db.copy_to(table.db.path)
    async with table.db.write() as sql:
        length = await sql.value("SELECT max(number) FROM turns")
        for shift in range(length, size, length):
            span = {"shift": shift, "last": min(length, size - shift)}
            await sql.run(
                """INSERT INTO turns (number, key, take_key, stamp, tokens, created_at)
                   SELECT number + :shift, key || :shift, take_key, stamp, tokens, created_at FROM turns
                   WHERE number <= :last""",
                span,
            )
            await sql.run(
                """INSERT INTO search_turns SELECT turn + :shift, stamp, audience, size, told, passages, terms
                   FROM search_turns WHERE turn <= :last""",
                span,
            )
            await sql.run(
                "INSERT INTO search_gists SELECT turn + :shift, gists FROM search_gists WHERE turn <= :last",
                span,
            )
            await sql.run(
                "INSERT INTO search_languages SELECT turn + :shift, language FROM search_languages WHERE turn <= :last",
                span,
            )
            rows = await sql.all("SELECT * FROM search_vectors WHERE turn <= :last", span)
            await sql.many(
                "INSERT INTO search_vectors VALUES (?, ?, ?, ?)",
                [
                    (turn + shift, lengths, _renumbered(sketch, lengths, shift), *rest)
                    for turn, lengths, sketch, *rest in rows
                ],
            )
    await catch_up(table)
    await table.db.disconnect()
    return table


def _renumbered(sketch: bytes, lengths: str, shift: int) -> bytes:
    passages = np.frombuffer(sketch, dtype="<u8").reshape(lengths.count(",") + 1, -1).copy()
    passages[:, :1] += shift
    return passages.tobytes()
