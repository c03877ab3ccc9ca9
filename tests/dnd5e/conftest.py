from functools import partial

import pytest

from bot.domain.people import Person
from bot.engine.state.systems import choosing
from tests.dnd5e.arena import Arena
from tests.support.engine import ANA


@pytest.fixture
def arena(monkeypatch):
    return partial(Arena, monkeypatch)


@pytest.fixture
async def table(game):
    await choosing.choose(game.table, ANA, "dnd5e")
    return game.table


@pytest.fixture
async def tavern(room):
    await choosing.choose(room.table, Person(str(room.ana.id), "Ana"), "dnd5e")
    return room
