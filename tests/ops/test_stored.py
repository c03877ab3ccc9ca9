import json
import shutil

import pytest

from bot.engine.memory.facts import catching_up
from tests.admin.helpers import PLANS
from tests.facts.helpers import WITH_FACTS, FactScribe, fall_quiet
from tests.formats.samples import bring
from tests.ops.stored import (
    CHANNEL_OF_5E,
    CHANNEL_OF_ADVENTURE,
    CHANNEL_OF_HUMAN_GM,
    CURRENT,
    FOLDER,
    books_of,
    dnd5e_of,
    kept_of,
    prepared_of,
    story_of,
)
from tests.referee.helpers import fight, told
from tests.support.engine import EngineTable

pytestmark = pytest.mark.settings(plans=PLANS)


@pytest.fixture(params=sorted(FOLDER.glob("*.zip")), ids=lambda path: path.stem)
def recorded(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return json.loads((tmp_path / "recorded.json").read_bytes())


def check(found, recorded):
    assert {name: found[name] for name in recorded} == recorded


def test_the_current_format_is_stored():
    assert (FOLDER / f"{CURRENT}.zip").exists(), "Run python -m tests.ops.stored"


async def test_a_data_folder_opens_whole_and_plays_on(recorded, settings, model):
    game = EngineTable(settings, model)
    try:
        await game.restart()
        await game.table.idle()
        check(await story_of(game), recorded["story"])
        check(await books_of(game), recorded["books"])
        await game.play("I ask for the amber compass.", "Osk hands it over.", urgent=True)
        assert (await game.turns())[-1].narration == "Osk hands it over."
        assert "I keep watch." in game.prompt
        if "dnd5e" in recorded:
            game.table = (await game.game.server("1")).table_at(CHANNEL_OF_5E)
            check(await dnd5e_of(game), recorded["dnd5e"])
            assert "Ilsa, Mace +1 at Grukk" in await told(game, fight({"who": "Ilsa", "using": "Mace"}))
        if "prepared" in recorded:
            game.table = (await game.game.server("1")).table_at(CHANNEL_OF_ADVENTURE)
            check(await prepared_of(game), recorded["prepared"])
            await game.play("I climb down.", "It is dark.")
            assert "DC 14" in game.section("adventure")
            assert "He dug here." in game.section("brief")
        if "kept" in recorded:
            game.table = (await game.game.server("1")).table_at(CHANNEL_OF_HUMAN_GM)
            check(await kept_of(game), recorded["kept"])
    finally:
        await game.game.close(grace=0)


async def test_an_archive_opens_whole(recorded, settings, model, tmp_path):
    shutil.rmtree(settings.data_dir)
    game = EngineTable(settings, model)
    try:
        game.table, _ = await bring(game, (tmp_path / "archive.zip").read_bytes())
        game.table.nudge_chores()
        await game.table.idle()
        check(await story_of(game), recorded["story"])
    finally:
        await game.game.close(grace=0)


@WITH_FACTS
async def test_no_facts_are_paid_for_on_opening_until_the_host_agrees(recorded, settings, model):
    game, fact = EngineTable(settings, model), FactScribe(model)
    try:
        await game.restart()
        await fall_quiet(game)
        assert len(fact.asked) <= ("kept" in recorded) * 4  # where facts were off, the latest turns are read
        assert (await catching_up.backlog(game.table)).held > 200
    finally:
        await game.game.close(grace=0)
