"""A change that could not be saved has no effect, now or after a restart."""

import resource
from contextlib import contextmanager

import pytest

from bot.domain.errors import StorageError
from bot.domain.people import Person
from bot.engine import branches
from bot.engine.admin import server_settings
from bot.engine.party import hosting, safety
from bot.engine.rewind import undo_redo
from bot.store.server import used_ids
from tests.support.engine import ANA, BEN

MAX = Person("4", "Max", manages_server=True)
CHANGES = {
    "end": lambda game, _: hosting.end(game.table, ANA),
    "pause": lambda game, _: safety.pause_scene(game.table),
    "options": lambda game, _: hosting.set_options(game.table, ANA, tone="grim", pace="manual"),
    "host": lambda game, _: hosting.hand_over(game.table, ANA, BEN),
    "cap": lambda game, _: server_settings.set_cap(game.table, MAX, 0),
    "rules": lambda game, _: server_settings.set_rules(
        game.table.house, game.table.server, MAX, channels=("5",)
    ),
    "credits": lambda game, _: server_settings.grant_credits(game.table.house, game.table.server, ANA.id, 5),
    "start": lambda game, _: game.game.start("1", "11", ANA, "Other"),
    "delete": lambda game, _: game.game.delete(game.table, ANA),
    "switch": lambda game, other: branches.play_at(other, ANA, "10"),
    "delete a branch": lambda game, other: branches.delete_branch(game.game, other, ANA),
    "redo": lambda game, _: undo_redo.redo(game.table, ANA),
    "undo": lambda game, _: undo_redo.undo(game.table, ANA),
}


@contextmanager
def full_disk():
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


async def standing(game):
    await game.table.idle()
    server = game.table.server
    files = sorted(path.name for path in game.table.db.path.parent.glob("*.db"))
    files += used_ids.deleted(game.table.house.storage, server.id)
    listed = [each.branch for each in server.tables.values()]
    return repr(
        (server.campaigns, server.rules, server.accounts.available(ANA.id), listed, files, await game.turns())
    )


@pytest.mark.parametrize("change", CHANGES)
async def test_on_a_full_disk(game, change):
    await game.play("I knock.")
    other = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[0].key)
    async with other.db.read():  # opened while there is room, so that it is the commit which fails
        before = await standing(game)
    with pytest.raises(StorageError), full_disk():
        await CHANGES[change](game, other)
    assert await standing(game) == before
    await game.restart()
    assert await standing(game) == before
