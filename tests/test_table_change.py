import asyncio
import re
from pathlib import Path

import pytest

from bot.engine import branches
from bot.engine.party import hosting, membership, safety
from bot.engine.state.world import world_edits
from bot.engine.table.table import Wake
from bot.engine.transfer.importing import chapter_backlog
from bot.store.campaign import kept_out, meta
from tests.support.engine import ANA, BEN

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


async def test_a_change_that_fails_or_changes_nothing_wakes_nothing(game, woken):
    with pytest.raises(ZeroDivisionError):
        async with game.table.change() as sql:
            await kept_out.add(sql, "spiders")
            raise ZeroDivisionError
    async with game.table.change():
        pass
    await game.table.idle()
    assert woken == {}


async def test_a_change_can_wake_less(game, woken):
    async with game.table.change(wakes=Wake.NARRATOR) as sql:
        await kept_out.add(sql, "spiders")
    await game.table.idle()
    assert list(woken) == ["narrator"]


async def test_an_edit_by_hand_reaches_the_stage_unasked(game, woken):
    await world_edits.remember(game.table, ANA, "Osk lies.")
    await game.table.idle()
    assert "stage" in woken


async def test_a_table_with_no_channel_spends_and_shows_nothing(game, woken):
    await hosting.end(game.table, ANA)
    await game.table.idle()
    assert list(woken) == ["narrator"]


async def test_what_reaches_every_branch_pays_for_nothing_on_a_shelved_one(game):
    await hosting.set_options(game.table, ANA, auto_summary=False)
    await game.fill(12)
    shelved = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[-1].key)
    await hosting.set_options(game.table, ANA, auto_summary=True)
    await game.table.idle()
    game.model.requests.clear()
    await safety.keep_out(game.table, "spiders")
    await membership.add(game.table, ANA, BEN)
    await membership.remove(game.table, ANA, BEN.id)
    await shelved.idle()
    assert game.model.requests == []
    shelved.wake(Wake.BACKGROUND)
    await shelved.idle()
    assert game.model.requests


async def test_agreeing_to_chapters_does_not_wake_the_narrator(game, woken):
    async with game.table.db.write() as sql:
        await meta.put(sql, "scribe_held", True)
    await chapter_backlog.confirm(game.table, ANA)
    await game.table.idle()
    assert set(woken) == set(game.table.chores)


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
