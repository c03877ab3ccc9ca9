import pytest
import wyrdbound_dice

from bot.engine.state.referee import board
from tests.referee.helpers import Dice


@pytest.fixture
def dice(monkeypatch):
    """Unless a test says otherwise, every die shows 10 or its highest face, and the party goes first."""
    loaded = Dice()
    loaded.load("/", 10)
    loaded.load("initiative", 1)
    for name, face in (("mira", 20), ("bram", 17), ("ysolde", 14), ("corin", 11)):
        loaded.load(f"{name}/initiative", face)
    monkeypatch.setattr(board, "keyed_random", loaded)
    monkeypatch.setattr(wyrdbound_dice.dice, "_randint", lambda rng, low, high: rng.randint(low, high))
    return loaded
