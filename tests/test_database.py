import asyncio

import pytest

from bot.store.campaign import meta
from bot.store.sqlite import database

_COUNT = """SELECT count(*) FROM (
    WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n LIMIT ?) SELECT i FROM n)"""


async def test_a_slow_read_moves_off_the_event_loop_and_spares_its_transaction(game, monkeypatch):
    monkeypatch.setattr(database, "_QUICK_SECONDS", 0)
    async with game.table.db.write() as sql:
        await meta.put(sql, "kept", 1)
        asked, fetch = [], sql.connection.execute_fetchall
        monkeypatch.setattr(
            sql.connection, "execute_fetchall", lambda *given: asked.append(given) or fetch(*given)
        )
        assert await sql.value(_COUNT, (2,)) == 2
        assert await sql.value(_COUNT, (50_000,)) == 50_000
        assert asked == [(_COUNT, (50_000,))]
    async with game.table.db.read() as sql:
        assert await meta.get(sql, "kept") == 1


async def test_a_read_comes_after_a_write_that_was_cancelled_in_the_thread(game):
    async with game.table.db.write() as sql:
        writing = asyncio.create_task(sql.run(f"INSERT INTO meta SELECT 'counted', ({_COUNT})", (200_000,)))
        await asyncio.sleep(0)
        writing.cancel()
        with pytest.raises(asyncio.CancelledError):
            await writing
        assert await sql.value("SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'counted'") == 200_000


async def test_where_a_statement_runs_is_chosen_by_its_flag_and_not_its_text(game, monkeypatch):
    read, write = (
        "WITH one AS (SELECT 1) SELECT * FROM one",
        "INSERT OR REPLACE INTO meta VALUES ('stamp', 1)",
    )
    async with game.table.db.rehearse() as sql:
        asked, fetch = [], sql.connection.execute_fetchall
        monkeypatch.setattr(
            sql.connection, "execute_fetchall", lambda *given: asked.append(given[0]) or fetch(*given)
        )
        await sql.value(read)
        await sql.run(write, runs=database.Runs.ON_LOOP)
        assert asked == []
        await sql.value(read, runs=database.Runs.ON_THREAD)
        await sql.run(write)
        assert asked == [read, write]


async def test_a_slow_write_that_passes_for_a_read_is_not_run_outside_its_transaction(game, monkeypatch):
    monkeypatch.setattr(database, "_QUICK_SECONDS", 0)
    with pytest.raises(RuntimeError, match="must say where it runs"):
        async with game.table.db.write() as sql:
            await sql.all(f"INSERT INTO meta SELECT 'counted', ({_COUNT})", (50_000,))
    async with game.table.db.read() as sql:
        assert await meta.get(sql, "counted") is None
