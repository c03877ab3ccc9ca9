import asyncio
import functools
import os
import sys

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from bot.app import create_bot
from bot.cli import main
from bot.settings import Settings
from bot.store.campaign import meta
from tests.support.channel import SETTLE_SECONDS, Room
from tests.support.engine import engine_table
from tests.support.model_server import ModelServer
from tests.support.scribe import faithful_scribe

hypothesis.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees a real key, a developer's `.env` or their campaigns."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "DISCORD_", "LONGTALE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LONGTALE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("LONGTALE_EMBEDDING_MODEL", "none")
    monkeypatch.setenv("LONGTALE_PLANNER_MODEL", "none")
    monkeypatch.setenv("LONGTALE_FACTS_MODEL", "none")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def only_known_keys(monkeypatch):
    """Any test fails in which the product stores a value that erasure and export have not been told of."""
    unknown = set()

    def checked(store):
        @functools.wraps(store)
        def check(sql, name, *values):
            is_product = sys._getframe(1).f_globals["__name__"].startswith(("bot.", "cogs."))
            if is_product and meta.scope_of(name) is None:
                unknown.add(name)
            return store(sql, name, *values)

        return check

    for name in ("put", "count_up"):
        monkeypatch.setattr(meta, name, checked(getattr(meta, name)))
    yield
    assert not unknown, "Add these to KEYS, in bot/store/campaign/meta.py"


@pytest.fixture
def longtale(capsys):
    """Runs a shell command, and gives its status, output and remarks."""

    async def run(*words):
        capsys.readouterr()
        status = await asyncio.to_thread(main, [str(word) for word in words])
        return status, *(each.strip() for each in capsys.readouterr())

    return run


@pytest.fixture
def model():
    with ModelServer() as server:
        server.scribe = faithful_scribe
        yield server


@pytest.fixture
def settings(model, request):
    changes = {"actions_per_minute": 0, "gather_seconds": 0}
    for marker in reversed(list(request.node.iter_markers("settings"))):
        changes |= marker.kwargs
    return Settings(ANTHROPIC_API_KEY=model.key, ANTHROPIC_BASE_URL=model.url, **changes)


@pytest.fixture
async def game(settings, model):
    """A campaign on the engine alone, hosted by Ana."""
    async with engine_table(settings, model) as table:
        yield table
    assert model.rejected == []


@pytest.fixture
def simcord_bot(settings):
    return create_bot(settings)


@pytest.fixture
async def empty_room(simcord_env, simcord_bot, settings, model):
    """A simulated channel with no campaign yet."""
    simcord_env.settle_timeout = SETTLE_SECONDS
    room = Room(simcord_env, simcord_bot, settings, model)
    yield room
    await room.bot.game.close(grace=0)
    assert model.rejected == []


@pytest.fixture
async def room(empty_room):
    """A campaign in a simulated channel, hosted by Ana."""
    await empty_room.slash("campaign start")
    return empty_room
