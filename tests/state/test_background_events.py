"""What background work changes is rewound with the turn that it was worked out from."""

import pytest

from bot.domain.people import GM
from bot.domain.state import Author, EntityKind, Tracker
from bot.engine import branches
from bot.engine.rewind import undo_redo
from bot.engine.state.editor import StateEditor
from bot.engine.state.world import world_reads
from bot.store.campaign import entities, events
from tests.support.engine import ANA


async def notes(table):
    async with table.db.read() as sql:
        return [each.name for each in await entities.current(sql, GM, Tracker, EntityKind.NOTE)]


@pytest.fixture
async def planned(game):
    """Two turns, and a note from each. Both are written after the second, as background work lags."""
    await game.play("I knock.", "It opens.")
    await game.play("I enter.", "It shuts.")
    for source, name in ((1, "From the first"), (2, "From the second")):
        async with game.table.change() as sql:
            editor = StateEditor(game.table, sql, GM, 2, source_turn=source)
            await editor.save(None, Tracker(id=name, kind=EntityKind.NOTE, name=name))
    return game


async def test_it_is_stored_with_its_author_and_shown_as_the_gms(planned):
    async with planned.table.db.read() as sql:
        found = await events.history(sql, GM, "From the first")
    assert {(each.author, each.source_turn) for each in found} == {(Author.BACKGROUND, 1)}
    note = await world_reads.get(planned.table, GM, "From the first", Tracker)
    assert [each.author for each in await world_reads.history(planned.table, GM, note)] == ["GM"]


async def test_undo_takes_back_only_what_came_from_that_turn(planned):
    await undo_redo.undo(planned.table, ANA)
    assert await notes(planned.table) == ["From the first"]
    await undo_redo.undo(planned.table, ANA)
    assert await notes(planned.table) == []


async def test_redo_takes_it_back_before_the_gm_reads_anything(planned):
    planned.model.script("It stays open.")
    await undo_redo.redo(planned.table, ANA)
    await planned.table.idle()
    assert "From the first" in planned.prompt
    assert "From the second" not in planned.prompt
    assert await notes(planned.table) == ["From the first"]


async def test_a_branch_has_nothing_from_the_turns_that_it_lacks(planned):
    made = await branches.branch_from(planned.game, planned.table, ANA, (await planned.turns())[0].key)
    assert "From the second" not in await notes(made)
    assert len(await notes(planned.table)) == 2
