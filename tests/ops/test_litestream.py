"""Litestream adds two tables to each file, and keeps a read open on it."""

import sqlite3
from contextlib import closing

import pytest

from bot.engine.admin.erasure import erase_on
from tests.formats.samples import bring, export
from tests.support.engine import BEN


@pytest.fixture
async def replicated(game):
    await game.play("I knock.", "The door opens.", by=BEN)
    with closing(sqlite3.connect(game.table.db.path)) as reader:
        reader.executescript(
            """CREATE TABLE _litestream_seq (id INTEGER PRIMARY KEY, seq INTEGER);
               CREATE TABLE _litestream_lock (id INTEGER);
               BEGIN; SELECT * FROM _litestream_seq;"""
        )
        yield game


async def test_an_archive_can_be_imported(replicated):
    replicated.table, _ = await bring(replicated, await export(replicated.table, "archive"), channel="11")
    assert [turn.narration for turn in await replicated.turns()] == ["The door opens."]


async def test_an_erasure_finishes(replicated):
    erased = await erase_on(replicated.game, "1", BEN.id)
    assert (erased.moves, erased.faults) == (1, [])
