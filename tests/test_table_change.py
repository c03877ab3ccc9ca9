import asyncio
import re
from pathlib import Path

import pytest

from bot.engine.party import hosting
from bot.engine.state.world import world_edits
from bot.engine.table.table import Wake
from bot.store.campaign import kept_out
from tests.support.engine import ANA

ROOT = Path(__file__).parents[1]


@pytest.fixture
async def woken(game, monkeypatch):
    """What has looked at the table, with the topics that it found there."""
    found = {}

    def look(name):
        async def step():
            async with game.table.db.read() as sql:
                found[name] = list((await kept_out.topics(sql)).values())

        return step

    await game.table.idle()
    monkeypatch.setattr(game.stage, "sync", look("stage"))
    for name, worker in {"narrator": game.table.narrator, **game.table.chores}.items():
        monkeypatch.setattr(worker, "_step", look(name))
    return found


async def test_a_change_wakes_every_worker_and_the_stage_once_it_has_committed(game, woken):
    async with game.table.change() as sql:
        await kept_out.add(sql, "spiders")
        await asyncio.sleep(0)
        assert woken == {}
    await game.table.idle()
    assert woken == {name: ["spiders"] for name in ("narrator", "stage", *game.table.chores)}


async def test_a_change_that_fails_wakes_nothing(game, woken):
    with pytest.raises(ZeroDivisionError):
        async with game.table.change() as sql:
            await kept_out.add(sql, 1 / 0)
    await game.table.idle()
    assert woken == {}


async def test_a_change_can_wake_less(game, woken):
    async with game.table.change(wakes=Wake.NARRATOR):
        pass
    await game.table.idle()
    assert list(woken) == ["narrator"]


async def test_an_edit_by_hand_reaches_the_stage_unasked(game, woken):
    await world_edits.remember(game.table, ANA, "Osk lies.")
    await game.table.idle()
    assert "stage" in woken


async def test_a_table_with_no_channel_has_nothing_shown(game, woken):
    await hosting.end(game.table, ANA)
    await game.table.idle()
    assert "narrator" in woken
    assert "stage" not in woken


def test_only_the_table_nudges_its_workers_and_only_the_narrator_waits_on_its_stage():
    calls = re.compile(r"narrator\.nudge\(|nudge_chores\(|stage\.sync\(")
    sources = [path for part in ("bot", "cogs") for path in (ROOT / part).rglob("*.py")]
    assert {path.name for path in sources if calls.search(path.read_text(encoding="utf-8"))} == {
        "table.py",
        "turn.py",
        "regenerate.py",
        # These two show what is due before the narrator is first woken.
        "branches.py",
        "play.py",
    }
