import asyncio
import math
import threading
from fractions import Fraction

import pytest

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.money import WHOLE_SERVER
from bot.engine.admin import server_settings
from bot.engine.billing import credits
from bot.engine.billing.plans import memory_depth
from bot.engine.narration import inspection
from bot.engine.narration.question import ask_gm
from bot.engine.party import hosting, moves
from bot.engine.rewind import undo_redo
from bot.store.campaign import meta
from bot.store.server import accounts
from tests.admin.helpers import OPUS, PLANS, SONNET, balance, grant
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer, HttpError

pytestmark = pytest.mark.settings(plans=PLANS, metered_models={OPUS: 0.5})


@pytest.fixture
async def long(game):
    """More story than any of these plans reads for free, none of it folded away."""
    async with game.table.db.write() as sql:
        await meta.put(sql, "scribe_held", True)
    await game.fill(60, words=400)
    return game


async def length(game):
    return (await inspection.context_length(game.table))[0]


async def latest_cost(game):
    found = await inspection.inspect(game.table, ANA, (await game.turns())[-1].key)
    return found.reading.gauge.total, found.credits


@pytest.mark.parametrize(
    ("read", "cost"), [(0, 0), (8000, 0), (8001, 1), (12_000, 1), (12_001, 2), (48_000, 10)]
)
def test_each_further_4000_tokens_or_part_of_that_is_a_credit(read, cost):
    rate = credits.Rate(8000, Fraction(1, credits.TOKENS_A_CREDIT))
    assert rate.of(read, written=500) == cost
    assert rate.buys(cost, 500) >= read


async def test_a_hosts_plan_comes_before_the_servers_and_applies_at_once(game):
    table = game.table
    assert (await length(game), memory_depth(table)) == (12_000, 50)
    await server_settings.give_plan(table.house, table.server, WHOLE_SERVER, "patron")
    assert (await length(game), memory_depth(table)) == (20_000, None)
    await server_settings.give_plan(table.house, table.server, ANA.id, "basic")
    await game.restart()
    assert await length(game) == 12_000
    await hosting.set_options(game.table, ANA, memory_depth=900)
    assert memory_depth(game.table) == 50
    await hosting.hand_over(game.table, ANA, BEN)
    assert (await length(game), memory_depth(game.table)) == (20_000, 900)


async def test_the_length_is_the_most_affordable_until_it_is_reset(game):
    await grant(game.table, 3)
    assert await length(game) == 24_000
    await inspection.set_context_length(game.table, ANA, 100_000)
    assert await length(game) == 24_000
    await inspection.reset_context_length(game.table, ANA)
    assert await length(game) == 12_000
    await server_settings.give_plan(game.table.house, game.table.server, ANA.id, "patron")
    assert await length(game) == 20_000


async def test_a_turn_costs_what_the_meter_said_and_is_never_blocked(long):
    await grant(long.table, 3)
    meter = await inspection.meter(long.table, ANA, "I look around.")
    assert "would cost 3 credits" in meter.cost
    await long.play("I look around.")
    read, paid = await latest_cost(long)
    assert (20_000 < read <= 24_000, paid, await balance(long.table)) == (True, 3, 0)

    await long.play("I look again.")
    read, paid = await latest_cost(long)
    assert (read <= 12_000, paid, len(await long.turns())) == (True, 0, 62)


async def test_a_failed_turn_a_wait_and_a_discarded_take_cost_nothing(long):
    await grant(long.table, 2)
    await long.play("I knock.", *[HttpError(529)] * 3)
    await long.play("I wait.", Answer(calls=[("wait", {})]))
    assert (len(await long.turns()), await balance(long.table)) == (60, 2)

    gate, asked = threading.Event(), len(long.model.requests)
    long.model.script(Answer("Nobody comes.", gate=gate))
    await moves.go_on(long.table, ANA)
    while len(long.model.requests) == asked:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert credits.available(long.table) == 0
    async with long.table.db.write() as sql:
        await sql.run("DELETE FROM moves WHERE turn IS NULL")
    gate.set()
    await long.table.idle()
    assert (len(await long.turns()), await balance(long.table)) == (60, 2)


async def test_summaries_and_chapters_cost_no_credits(game):
    await grant(game.table, 5)
    await game.fill(120, words=300)
    assert await game.chapters() and await game.summary()
    assert await balance(game.table) == 5


@pytest.mark.parametrize("committed", [True, False])
async def test_a_crash_between_a_take_and_its_charge_neither_loses_nor_doubles_it(
    long, monkeypatch, committed
):
    async def never(*_):
        pass

    await grant(long.table, 10)
    await inspection.set_context_length(long.table, ANA, 20_000)
    with monkeypatch.context() as crash:
        crash.setattr(credits, "settle", never)
        if not committed:
            crash.setattr("bot.engine.narration.turn.save_take", None)
        await long.play("I knock.")
    async with long.table.server.db.read() as sql:
        assert len((await accounts.load(sql)).unsettled) == 1
    for _ in range(2):
        await long.restart()
        assert await balance(long.table) == (8 if committed else 10)


async def test_each_take_is_charged_once_and_an_undo_gives_nothing_back(long):
    await grant(long.table, 10)
    await inspection.set_context_length(long.table, ANA, 16_000)
    await long.play("I knock.", Answer(calls=[("research", {"queries": ["door"]})]), "It opens.")
    first = (await long.turns())[-1]
    assert await balance(long.table) == 9
    await undo_redo.redo(long.table, ANA)
    await long.table.idle()
    await undo_redo.flip(long.table, ANA, first.key, first.take_key)
    await undo_redo.undo(long.table, ANA)
    assert await balance(long.table) == 8


async def test_a_metered_model_charges_for_every_token_and_offers_a_standard_one(game):
    await game.table.save_campaign(model=OPUS)
    await game.play("I knock.")
    assert f"switch to {SONNET}" in game.stage.notices[-1].text
    assert (game.model.requests, await game.waiting()) == ([], ["I knock."])

    await grant(game.table, 50)
    await game.play("I knock again.", "It opens.")
    read, paid = await latest_cost(game)
    assert game.model.requests[-1]["model"] == OPUS
    assert (
        paid
        == math.ceil((read + game.table.house.count("It opens.")) / 2000)
        == 50 - await balance(game.table)
    )
    await ask_gm(game.table, BEN, "Is it dark?")
    assert await balance(game.table) < 50 - paid

    with pytest.raises(NotAllowed):
        await server_settings.leave_metered_model(game.table, BEN)
    assert await server_settings.leave_metered_model(game.table, ANA) == SONNET
    with pytest.raises(NotAllowed):
        await server_settings.choose_model(game.table, ANA, OPUS)


async def test_credits_cannot_be_taken_back_past_the_balance(game):
    await grant(game.table, 5)
    with pytest.raises(LongtaleError, match="only 5 credits"):
        await grant(game.table, -6)
    await grant(game.table, -5)
    assert await balance(game.table) == 0
