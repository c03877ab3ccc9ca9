from functools import partial

import pytest

from tests.dnd5e.arena import Arena


@pytest.fixture
def arena(monkeypatch):
    return partial(Arena, monkeypatch)
