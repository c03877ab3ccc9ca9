"""A server of one's own, with only its address and model set."""

from contextlib import asynccontextmanager

import pytest

from bot.engine.party import hosting
from bot.engine.state.sheets import creation
from bot.models import claude
from bot.settings import Settings
from tests.state.helpers import notes, roll
from tests.support.engine import ANA, engine_table
from tests.support.model_server import Answer, HttpError
from tests.support.own_servers import MODEL, LlamaCppServer, OllamaServer, PlainServer


@asynccontextmanager
async def playing_on(server, **more):
    with server:
        settings = Settings(ANTHROPIC_BASE_URL=server.url, narrator_model=MODEL, gather_seconds=0, **more)
        async with engine_table(settings, server) as game:
            yield game


@pytest.mark.parametrize("kind", [PlainServer, LlamaCppServer, OllamaServer])
async def test_the_smallest_window_plays_and_the_narrator_is_the_scribe(kind):
    async with playing_on(kind()) as game:
        await hosting.choose_scenario(game.table, ANA, "bell")
        game.model.narrator = lambda _: "The bell tolls under the water, and the ferry drifts nearer. " * 8
        for number in range(10):
            await game.play(f"I row on, {number}.")
        assert len(await game.turns()) == 10
        assert await game.summary()
        assert game.model.rejected == []


@pytest.mark.parametrize("kind", [LlamaCppServer, OllamaServer])
async def test_a_window_that_the_server_tells_of_is_used(kind):
    async with playing_on(kind(16_384)) as game:
        await game.play("I climb.", Answer(calls=[roll("Mira")]), "You reach the top.")
        assert len(await notes(game)) == 1
        assert (await game.game.model.describe(MODEL)).window == 16_384


@pytest.mark.parametrize(("window", "key"), [(2048, None), (4096, "any"), (8000, None), (8000, "any")])
async def test_any_window_plays(window, key):
    async with playing_on(PlainServer(window), model_window=window, ANTHROPIC_API_KEY=key) as game:
        await hosting.choose_scenario(game.table, ANA, "bell")
        await game.play("I knock.", "It opens.")
        assert list(game.stage.shown.values()) == ["It opens."], game.stage.notices


async def test_a_window_too_small_for_tools_still_draws_up_a_character():
    async with playing_on(OllamaServer()) as game:
        game.model.script(
            '<think>{}</think>{"name": "Mira", "stats": [], "money": [], "items": [], "notes": ""}'
        )
        assert (await creation.draft(game.table, ANA, "", "A thief.")).name == "Mira"


@pytest.mark.parametrize(("chosen", "waits"), [({}, 900), ({"stall_seconds": 90}, 90)])
async def test_a_server_is_given_minutes_to_read_unless_the_operator_says(monkeypatch, chosen, waits):
    allowed, read = [], claude.read_answer
    monkeypatch.setattr(claude, "read_answer", lambda *given: allowed.append(given[3]) or read(*given))
    async with playing_on(PlainServer(), **chosen) as game:
        await game.play("I knock.")
    assert allowed == [waits]


async def test_a_model_that_has_no_tools_is_sent_none():
    async with playing_on(OllamaServer(16_384, ["completion"])) as game:
        await game.play("I knock.", "It opens.")
        assert (list(game.stage.shown.values()), game.model.rejected) == (["It opens."], [])


@pytest.mark.parametrize(
    ("said", "field"),
    [("Reasoning is mandatory and cannot be disabled.", "thinking"), ("x does not support tools", "tools")],
)
async def test_what_a_server_refuses_is_left_out_from_then_on(said, field):
    async with playing_on(PlainServer(16_384), model_window=16_384) as game:
        game.model.narrator = lambda body: HttpError(400, message=said) if field in body else "It opens."
        await game.play("I knock.")
        await game.play("I knock again.")
        assert (len(await game.turns()), len(game.model.requests)) == (2, 3)


@pytest.mark.parametrize("opening", ["<think>", ""])
async def test_thoughts_are_not_previewed_even_without_an_opening_tag(opening):
    async with playing_on(PlainServer()) as game:
        for chunk in (1, 500, 3, 5, 16):
            await game.play("I look.", Answer(f"{opening}The cook lies.</think>\n\nIt is dark.", chunk=chunk))
        assert [turn.narration for turn in await game.turns()] == ["It is dark."] * 5
        assert not any("cook" in each or "<" in each for each in game.stage.streamed)


async def test_a_model_that_thinks_untagged_and_runs_out_of_room_has_said_nothing():
    async with playing_on(PlainServer()) as game:
        await game.play("I look.", "Hm.</think>It is dark.")
        await game.play(
            "I listen.", Answer("The cook lies. So I should", stop="max_tokens"), "Hm.</think>Rain."
        )
        assert (await game.turns())[-1].narration == "Rain."


async def test_a_model_that_has_shown_no_thoughts_comes_to_stream():
    async with playing_on(PlainServer()) as game:
        for _ in range(4):
            game.stage.streamed.clear()
            await game.play("I look.", "The hall is dark, and something drips in it.")
        assert len(game.stage.streamed) > 1
