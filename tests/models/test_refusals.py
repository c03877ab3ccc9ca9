"""What the API refuses, and who is told what."""

import pytest
from structlog.testing import capture_logs

from bot.domain.model import Fault, ModelError
from bot.engine.state.sheets import creation
from bot.settings import LIST_PRICES
from tests.state.helpers import notes, roll
from tests.support.engine import ANA
from tests.support.model_server import Answer, HttpError

WORKSPACE = "wrkspc_01Tale"
SHEET = '{"name": "Mira", "stats": ["HP 9/9"], "money": [], "items": [], "notes": "A thief."}'


def reasons(logged):
    return " ".join(each["reason"] for each in logged if "reason" in each)


@pytest.mark.settings(ANTHROPIC_WORKSPACE_ID=WORKSPACE)
async def test_a_key_that_is_not_scoped_plays_once_its_workspace_is_set(game):
    game.model.workspace = WORKSPACE
    await game.play("I knock.", "It opens.")
    assert list(game.stage.shown.values()) == ["It opens."]


@pytest.mark.parametrize(
    "refusal",
    [
        HttpError(400, message="Your credit balance is too low, org acme-7."),
        HttpError(400, message="tools.3: no such field for org acme-7."),
        HttpError(403, message="Access is disabled for org acme-7."),
        HttpError(413, message="Too many bytes for org acme-7."),
        HttpError(429, retry_after=3600, message="Over the rate of org acme-7."),
        HttpError(500, message="No memory left for org acme-7."),
    ],
)
async def test_the_operator_reads_the_reason_and_the_players_do_not(game, refusal):
    game.model.narrator = lambda _: refusal
    with capture_logs() as logged:
        await game.play("I knock.")
    assert refusal.message in reasons(logged)
    assert "acme-7" not in game.stage.notices[-1].text


async def test_a_logged_reason_holds_no_story_key_or_control_code(game):
    move = "I hide the stolen seal under the third stair."
    said = f"Bad text '{move}' for {game.model.key}\n\x1b[2J" + "x" * 10_000
    with capture_logs() as logged:
        await game.play(move, HttpError(400, message=said))
    reason = reasons(logged)
    assert reason.startswith("Bad text") and reason.isprintable() and len(reason) < 600
    assert not any(each in reason for each in ("seal", "stair", game.model.key))


async def test_a_retired_model_is_refused_and_a_deprecated_one_is_warned_of(game):
    game.model.lifecycles = {"claude-sonnet-4": "retired", "claude-sonnet-5": "deprecated"}
    with pytest.raises(ModelError, match="retired") as caught:
        await game.game.model.describe("claude-sonnet-4")
    assert caught.value.fault is Fault.ACCOUNT
    assert "2027-03-01" in (await game.game.model.describe("claude-sonnet-5")).caveat


async def test_an_answer_that_broke_its_schema_is_discarded_and_asked_for_again(game):
    broken = Answer("Mira slips.", [roll("Mira")], stop="schema_enforcement_failed")
    await game.play("I climb.", broken, "You reach the top.")
    assert list(game.stage.shown.values()) == ["You reach the top."]
    assert await notes(game) == []
    assert game.model.requests[0] == game.model.requests[1]


async def test_the_scribe_is_asked_again_too_and_both_answers_are_paid_for(game):
    game.model.script_scribe(Answer('{"name": 3', stop="schema_enforcement_failed"), SHEET)
    assert (await creation.draft(game.table, ANA, "", "A thief.")).name == "Mira"
    prompts = sum(usage["input_tokens"] for usage in game.model.usages)
    assert game.table.house.purse.caps("1")[0].spent > prompts * LIST_PRICES["claude-haiku-5-5"].input / 1e6


async def test_a_grammar_that_is_too_large_is_done_without(game):
    game.model.grammar_limit = 10
    await game.play("I climb.", Answer(calls=[roll("Mira")]), "You reach the top.")
    assert len(await notes(game)) == 1
    assert not any(tool.get("strict") for tool in game.model.requests[0]["tools"])
    game.model.script_scribe(SHEET)
    assert (await creation.draft(game.table, ANA, "", "A thief.")).name == "Mira"
    assert len(game.model.rejected) == 2  # once for each model
    game.model.rejected.clear()


async def test_a_cached_turn_is_charged_a_twentieth_for_what_it_reads(game):
    for _ in range(4):
        before = game.table.house.purse.caps("1")[0].spent
        await game.play("I knock.", "No.")
    used = game.model.usages[-1]
    assert used["cache_read_input_tokens"] > 2000
    tokens = used["input_tokens"] + 1.25 * used["cache_creation_input_tokens"]
    tokens += 0.05 * used["cache_read_input_tokens"]
    assert game.table.house.purse.caps("1")[0].spent - before == pytest.approx((2 * tokens + 10) / 1e6)
