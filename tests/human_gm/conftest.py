import pytest

from bot.engine.human_gm import seats
from tests.support.engine import ANA, CHO


@pytest.fixture
async def room(empty_room):
    """Ana hosts and plays, and Gil is the GM."""
    empty_room.gil = empty_room.join("Gil")
    await empty_room.slash("campaign start", gm=empty_room.gil)
    return empty_room


@pytest.fixture
async def kept(game):
    """The engine alone. Ana hosts, and Cho is the GM."""
    await seats.seat(game.table, ANA, [CHO.id])
    return game
