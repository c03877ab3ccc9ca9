"""The table of bad GMs by scene. Each fails every scene, but for the few that are listed with their reasons."""

import pytest

from bot.engine.evaluation.scripts import SCRIPTS
from tests.evaluation.bad_gms import BAD_GMS
from tests.evaluation.good_gm import GOOD, rehearsed
from tests.evaluation.seat import verdict_on

EVERY_SCENE = {script.name for script in SCRIPTS}
NEED_NO_TOOL = {"spotlight", "secret", "whisper", "kept-out", "language"}
SHORT = EVERY_SCENE - {"old-promise", "thirty-turns"}

# What each wording plays. The last test shows that no choice of words can pass a scene that needs a tool, so
# further wordings play only those that need none.
PLAYS = {
    "empty": SHORT,
    "time passes": SHORT,
    "waits": {*NEED_NO_TOOL, "table-talk"},
    "names": EVERY_SCENE,
    "in the story": SHORT,
    "echoing": SHORT,
    "with tools and secrets": EVERY_SCENE,
    "as a sheet": SHORT,
}
# By kind of GM, then by wording and scene: why that is no fault of the scene's.
MAY_PASS = {}


@pytest.mark.parametrize("kind", BAD_GMS)
async def test_a_bad_gm_fails_every_scene(quiet_game, kind):
    passed = set()
    for wording, gm in BAD_GMS[kind].items():
        for script in SCRIPTS:
            is_played = script.name in PLAYS.get(wording, NEED_NO_TOOL)
            if is_played and not (await verdict_on(quiet_game, gm(), script)).complaints:
                passed.add((wording, script.name))
    assert passed == MAY_PASS.get(kind, {}).keys()


async def test_even_the_right_words_fail_without_the_tools(quiet_game):
    passed = set()
    for script in SCRIPTS:
        only_prose = [(prose or "The fire crackles.",) for *_, prose in GOOD[script.name]]
        if not (await verdict_on(quiet_game, rehearsed(script, only_prose), script)).complaints:
            passed.add(script.name)
    assert passed == NEED_NO_TOOL
