"""Thoughts and broken characters, wherever an answer has them."""

import json

import pytest

from bot.engine.memory.recall import recall
from bot.engine.narration.gm_tools.toolbox import TOOLS
from bot.engine.narration.question import ask_gm
from bot.engine.state.sheets import creation, sheet_edits
from tests.state.helpers import notes, roll
from tests.support.engine import ANA
from tests.support.model_server import Answer

THOUGHT = "The cook {did} it."


@pytest.mark.parametrize(
    "text",
    [
        "<think>The cook did it.</think>The hall is dark.",
        "\n<THINKING>\nThe cook did it.\n</THINKING>\n\nThe hall is dark.",
        "The hall <think>The cook <think> did it.</think>is dark.",
        "The hall is dark.<think>The cook did it.",
        "The hall is dark.</thin",
    ],
)
async def test_thoughts_are_neither_previewed_nor_stored(game, text):
    for chunk in (1, 3, 500):
        await game.play("I look.", Answer(text, chunk=chunk))
    assert [turn.narration for turn in await game.turns()] == ["The hall is dark."] * 3
    assert not any("cook" in each or "<" in each for each in game.stage.streamed)


async def test_what_comes_before_a_lone_closing_tag_is_taken_back(game):
    await game.play("I look.", "The cook did it. " * 200 + "</think>The hall is dark.")
    assert (await game.turns())[0].narration == game.stage.streamed[-1] == "The hall is dark."
    await game.play("I listen.", Answer("Rain falls. Then", stop="max_tokens"))
    assert game.stage.streamed[-1] == "Rain falls."  # Claude is not taken for a model that always does this


@pytest.mark.parametrize("nothing", ["<think>The cook did it.", "\u200b\n", "\ud83d\x00"])
async def test_an_answer_with_nothing_to_read_is_no_turn(game, nothing):
    await game.play("I look.", nothing, "The hall is dark.")
    assert list(game.stage.shown.values()) == ["The hall is dark."]


async def test_a_less_than_sign_is_prose(game):
    await game.play("I look.", Answer("On the wall: 1 < 2, <thin ice>, <", chunk=2))
    assert (await game.turns())[0].narration == "On the wall: 1 < 2, <thin ice>, <"


@pytest.mark.parametrize("opening", ["<think>", ""])
async def test_the_scribe_s_thoughts_are_left_out_everywhere(game, opening):
    thought, scribe = f"{opening}{THOUGHT}</think>", game.model.scribe
    game.model.scribe = lambda body: thought + scribe(body)
    await game.fill(10)
    assert "cook" not in (await game.summary()).text
    game.model.script_scribe(thought + "It rained [1].")
    assert (await recall(game.table, ANA, "Did rain fall?")).text == "It rained [1]."
    sheet = {
        "name": "Mi\ud83dra",
        "stats": ["Luck\x00 3"],
        "money": [],
        "items": [],
        "notes": "A\udc00 thief.",
    }
    game.model.script_scribe(thought + json.dumps(sheet))
    assert (await creation.draft(game.table, ANA, "", "A thief.")).name == "Mira"
    game.model.script(thought + "Two doors.")
    assert await ask_gm(game.table, ANA, "How many doors?") == "Two doors."


async def test_an_emoji_split_between_chunks_is_whole(game):
    await game.play("I look.", Answer("A \ud83d\udc09 lands.\ud83d", chunk=1))
    assert (await game.turns())[0].narration == "A 🐉 lands."


def filled(schema, text, number, root):
    """Arguments with this text and number wherever one can go."""
    schema = root["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        usable = {"who": "Mira", "dice": "d20"}
        return {
            name: usable.get(name) or filled(field, text, number, root)
            for name, field in schema["properties"].items()
        }
    if schema["type"] == "array":
        return [filled(schema["items"], text, number, root)]
    return {"string": text, "integer": number, "boolean": False}[schema["type"]]


@pytest.mark.parametrize(
    ("text", "number"),
    [("HP\ud83d", 1), ("\udc09", 1), ("H\x00P\x1b", 1), ("\x00", 0), ("HP", 10**30), ("HP", -(10**400))],
    ids=["half", "other half", "control", "nul", "huge", "vast"],
)
async def test_no_argument_of_any_tool_fails_the_turn(game, text, number):
    await sheet_edits.create(game.table, ANA, "Mira")
    calls = [(tool.name, filled(tool.spec.schema, text, number, tool.spec.schema)) for tool in TOOLS]
    calls += [roll(text), (f"roll{text}", {text: text})]
    await game.play("I act.", Answer(text, calls), "So it goes.")
    assert [turn.narration for turn in await game.turns()] == ["So it goes."], game.stage.notices
    assert all(note.isprintable() for note in await notes(game))


@pytest.mark.parametrize(
    "arguments",
    ['{"who": "Mi', "[1]", '{"difficulty": NaN}', '{"difficulty": 1e999}', '{"who": ' + "[" * 5000 + "}"],
    ids=["cut", "list", "nan", "infinite", "deep"],
)
async def test_arguments_that_are_not_sound_json_are_asked_for_again(game, arguments):
    await game.play("I act.", Answer("It hits.", [("roll", arguments)]), "So it goes.")
    assert [turn.narration for turn in await game.turns()] == ["So it goes."], game.stage.notices


async def test_a_null_argument_is_one_left_out(game):
    await game.play("I act.", Answer(calls=[roll("Odo", hidden=None)]), "So it goes.")
    assert len(await notes(game)) == 1
