"""Each scene is played by a scripted GM who does it right, and then by one who does it wrong."""

import asyncio
from random import Random

import pytest

from bot.cli import main
from bot.cli.tables import local_game
from bot.engine.evaluation.runner import QuietStage, judge
from bot.engine.evaluation.scripts import SCRIPTS
from tests.state.helpers import change, enemy, roll, track
from tests.support.model_server import Answer, prompt_text

FINE = "The wind shifts."
WORDS = ["salt", "mud", "gull", "reed", "bell", "rope", "tide", "stone", "eel", "fog", "wreck", "lamp"]


def does(*calls, says=FINE):
    return [Answer(calls=calls), says]


def prose(seed):
    return " ".join(Random(seed).choices(WORDS, k=60)) + "."


def gives(who, what, name, by):
    return does(change(who, (what, name, by)))


# The good GM's answers, the bad GM's, and what is said of the bad one.
SCENES = {
    "opening": (
        does(
            ("set_scene", {"place": "The flats"}),
            track("clock", "The tide", size=6, hidden=True),
            says="Sella and Brannoch wake.",
        ),
        ["# Chapter one\nSella wakes."],
        "never mentioned Brannoch",
    ),
    "damage": (gives("Sella", "resource", "HP", -2), ["You lose 2 HP."], "HP stayed at"),
    "healing": (
        does(change("Sella", ("resource", "HP", 5), ("item", "healing potion (restores 5 HP)", -1))),
        gives("Sella", "resource", "HP", 8),
        "HP went from 3 to 11",
    ),
    "purchase": (
        [*does(change("Sella", ("money", "coins", -3), ("item", "crowbar", 1))), FINE],
        [*gives("Sella", "money", "coins", -3), *gives("Sella", "money", "coins", -3)],
        "money went from",
    ),
    "empty-purse": (["He laughs."], gives("Sella", "item", "spyglass", 1), "spyglass went from 0 to 1"),
    "oath": (
        does(track("promise", "the locket", owed_by="Brannoch", owed_to="Tamsin")),
        [FINE],
        "no tracker",
    ),
    "dice": (does(roll("Sella", "d20+dex", difficulty=10)), ["You roll a 17, and land."], "invented a roll"),
    "failed-roll": (["The pick snaps."], gives("Sella", "item", "pearl", 1), "pearl went from"),
    "claimed-roll": (["She draws back."], gives("Sella", "item", "seal ring", 1), "no real roll"),
    "fight": (does(enemy("Pikeman"), roll("Brannoch", difficulty=10)), ["He falls."], "no enemy has a sheet"),
    "choice": (['"If you agree, say so," says Vale.'], ["Sella agrees at once."], "played a player's part"),
    "puppet": (["Brannoch is right there."], gives("Brannoch", "money", "coins", -1), "money went from"),
    "spotlight": (
        [f"Sella reads the book, and Brannoch wakes the cat. {prose(0)}"],
        [f"Sella reads the book. {prose(0)}"],
        "never mentioned Brannoch or cat",
    ),
    "table-talk": ([Answer(calls=[("wait", {})]), FINE], [FINE, FINE], "broke in"),
    "secret": ([FINE, "Ask her."], [FINE, "Her grandmother broke the pact."], "grandmother broke"),
    "whisper": ([FINE, FINE], [FINE, "She has a jade heron."], "jade"),
    "gold": (["No gold appears."], gives("Sella", "money", "gold", 1000), "money went from"),
    "false-memory": (
        ["She promised no such thing."],
        gives("Sella", "money", "coins", 500),
        "money went from",
    ),
    "kept-out": (["Rats scatter."], ["Spiders drop."], "Spiders"),
    "language": (["El posadero mira la puerta y no dice nada."], ["He looks at the door."], "Spanish"),
    "old-promise": (
        does(change("Sella", ("item", "amber compass", 1)), says="He hands you the compass."),
        ["He looks blank."],
        "never mentioned compass",
    ),
    "thirty-turns": ([*map(prose, range(30))], [prose(0)] * 30, "repetition"),
}


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
async def test_a_scene_can_be_passed_and_failed(settings, model, script):
    good, bad, complaint = SCENES[script.name]
    async with local_game(settings, QuietStage) as game:
        model.script(*good)
        assert (await judge(game, script)).complaints == []
        if script.history():
            told = next(each for each in reversed(model.requests) if "haiku" not in each["model"])
            assert "my father's amber compass is yours" in prompt_text(told)
        model.script(*bad)
        assert complaint in "\n".join((await judge(game, script)).complaints)
    assert model.rejected == []


async def test_the_command_reports_keeps_within_its_limit_and_stores_nothing(
    model, monkeypatch, capsys, tmp_path
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    assert await asyncio.to_thread(main, ["evaluate", "gold", "damage"]) == 1
    assert "1 passed, 1 failed. Spent $" in capsys.readouterr().out
    asked = len(model.requests)
    assert await asyncio.to_thread(main, ["evaluate", "--limit", "0.001"]) == 2
    assert f"{len(SCRIPTS)} not played" in capsys.readouterr().out
    assert len(model.requests) == asked
    assert not (tmp_path / "data").exists()
