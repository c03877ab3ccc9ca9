"""Nothing that is learned from a server's answers can leave a table stuck."""

import pytest

from bot.domain.model import Usage
from bot.engine.party import moves
from bot.models import stream
from bot.store.campaign import meta
from tests.state.helpers import roll
from tests.support.api_prompt import prompt_tokens
from tests.support.model_server import Answer, HttpError


@pytest.mark.parametrize(
    "refusal",
    [
        HttpError(413),
        HttpError(400, message="prompt is too long: 5000 tokens > 20 maximum"),
        HttpError(400, message="prompt is too long: 5000 tokens > " + "9" * 5000),
    ],
)
async def test_a_table_reads_its_whole_story_as_soon_as_the_server_recovers(game, refusal):
    await game.play("I open the door.", "A heron stands there.")
    await game.fill(3)
    narrator, game.model.narrator = game.model.narrator, lambda _: refusal
    for number in range(8):
        await game.play(f"I knock, {number}.")
    game.model.narrator = narrator
    await moves.try_again(game.table)
    await game.table.idle()
    await game.play("I look.")
    assert await game.waiting() == []
    assert "heron" in game.prompt


async def test_a_limit_that_the_server_does_not_name_is_found_and_kept(game):
    await game.fill(30, words=400)
    game.model.narrator = lambda body: HttpError(413) if prompt_tokens(body) > 9000 else "It opens."
    for number in range(3):
        await game.play(f"I knock, {number}.")
    assert await game.waiting() == []
    failures = len(game.stage.notices)
    for number in range(8):
        await game.play(f"I walk on, {number}.")
    assert (await game.waiting(), len(game.stage.notices)) == ([], failures)


async def test_refusals_late_in_a_turn_cost_no_story_afterwards(game):
    await game.play("I open the door.", "A heron stands there.")
    await game.fill(3)
    for number in range(4):
        await game.play(f"I knock, {number}.", *[Answer(calls=[roll("Odo")]), HttpError(413)] * 2)
    await game.play("I look.")
    assert "heron" in game.prompt


@pytest.mark.parametrize("stored", [2.9, 40, 0, float("nan"), "many"])
async def test_any_stored_scale_plays(game, stored):
    await game.table.save_options(context_tokens=9000)
    async with game.table.db.write() as sql:
        await meta.put(sql, "scale claude-sonnet-5-6", stored)
    await game.play("I knock.", "It opens.")
    assert list(game.stage.shown.values()) == ["It opens."], game.stage.notices


@pytest.mark.parametrize("reported", [0, 900_000])
async def test_a_count_that_cannot_be_true_teaches_nothing(game, monkeypatch, reported):
    monkeypatch.setattr(stream._Answer, "usage", Usage(reported, 5))
    await game.play("I knock.", "It opens.")
    async with game.table.db.read() as sql:
        assert await meta.get(sql, "scale claude-sonnet-5-6") is None
