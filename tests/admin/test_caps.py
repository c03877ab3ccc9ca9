import asyncio

import pytest

from bot.domain.people import GM, Person
from bot.engine.admin import server_settings
from bot.engine.billing.usage import this_month
from bot.engine.party import moves
from bot.store.campaign import moves as stored_moves
from bot.store.campaign import turns
from bot.store.server import campaigns
from tests.admin.helpers import OPUS, balance, grant, spend, spent
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer

MAX = Person("4", "Max", manages_server=True)


async def fifty_at_once(game, tables):
    """Returns the tables that played their turn. The others must have kept their move, and said why."""
    await asyncio.gather(*(moves.submit(table, ANA, "I knock.") for table in tables))
    await asyncio.gather(*(table.idle() for table in tables))
    played = []
    for table in tables:
        async with table.db.read() as sql:
            number, waiting = await turns.last_number(sql, GM), await stored_moves.pending(sql, GM)
        assert (number, len(waiting)) in ((1, 0), (0, 1))
        if number:
            played.append(table)
        else:
            assert "your moves are kept" in table.stage.notices[0].text
    assert len(tables) == 50
    return played


@pytest.mark.settings(server_monthly_usd=0.3, monthly_usd=0.7)
async def test_fifty_concurrent_turns_overshoot_no_cap(game):
    # All the thinking that a request allows, so that turns cost nearly what is reserved for them.
    game.model.narrator = lambda _: Answer(
        "It opens.", calls=[("unknown", {"": "x " * 3000})], stop="end_turn"
    )
    tables = [await game.game.start(str(2 + n % 3), str(n), ANA, "Test") for n in range(45)]
    capped = await game.game.start("5", "0", ANA, "Capped")
    await server_settings.set_cap(capped, MAX, 0.15)
    siblings = [await another_branch(game, capped, str(n)) for n in range(1, 5)]
    played = await fifty_at_once(game, [capped, *siblings, *tables])

    by_server = {name: sum((await spent(await game.game.server(name))).values()) for name in "2345"}
    assert max(by_server.values()) <= 0.3
    assert 0 < by_server["5"] <= 0.15
    assert 0.6 < sum(by_server.values()) <= 0.7  # nor was a turn refused while there was room for it
    assert 0 < len(played) < 50


async def another_branch(game, table, channel_id):
    async with table.server.db.write() as sql:
        branch = await campaigns.add_branch(sql, table.campaign.id, "Other", channel_id, table.branch.status)
    made = table.server.tables[branch.id] = game.game.lay_table(table.server, branch)
    await table.db.copy_to(made.db.path)
    return made


@pytest.mark.settings(plans={"small": {"context_tokens": 12_000}}, metered_models={OPUS: 1})
async def test_fifty_concurrent_turns_overdraw_no_balance(game):
    await game.table.save_options(auto_summary=False)
    await game.fill(1, words=5500)
    tables = [game.table, *[await another_branch(game, game.table, str(100 + n)) for n in range(39)]]
    metered = [await game.game.start("1", str(200 + n), BEN, "Metered") for n in range(10)]
    for table in metered:
        await server_settings.choose_model(table, MAX, OPUS)
    await grant(game.table, 21)
    await grant(metered[0], 30)
    lowest = []
    books = game.table.server.accounts
    game.model.narrator = lambda _: (
        lowest.append(min(books.balances.values())) or Answer("It opens.", delay=0.05)
    )

    await asyncio.gather(*(moves.submit(table, ANA, "I knock.") for table in (*tables, *metered)))
    await asyncio.gather(*(table.idle() for table in (*tables, *metered)))

    async def number(table):
        async with table.db.read() as sql:
            return await turns.last_number(sql, GM)

    assert [await number(table) for table in tables] == [2] * 40  # a standard model is never blocked
    assert 0 < sum([await number(table) for table in metered]) < 10
    assert 0 <= await balance(game.table) < 3
    assert 0 <= await balance(metered[0]) < 10
    assert min(lowest) >= 0


@pytest.mark.settings(server_monthly_usd=1)
async def test_a_table_is_warned_once_at_80_percent_and_rests_at_the_cap(game):
    await spend(game.table, 0.75)
    await game.play("One.")
    assert game.stage.notices == []
    while sum((await spent(game.table.server)).values()) < 0.8:
        await game.play("More.", Answer("On.", calls=[("unknown", {"": "x " * 3000})], stop="end_turn"))
    (warning,) = game.stage.notices
    assert "This server's monthly spending cap is 8" in warning.text

    await spend(game.table, 0.05)
    await game.restart()
    await game.play("Again.")
    assert game.stage.notices == []

    await spend(game.table, 0.1)
    await game.restart()
    await game.play("The last.")
    assert "cap of $1.00 has been reached" in game.stage.notices[-1].text
    assert await game.waiting() == ["The last."]

    game.now += 31 * 86_400
    await moves.try_again(game.table)
    await game.table.idle()
    assert await game.waiting() == []


async def test_a_campaigns_cap_stops_only_that_campaign(game):
    other = await game.game.start("1", "11", BEN, "Other")
    await server_settings.set_cap(game.table, MAX, 0)
    await game.play("I knock.")
    assert "This campaign's monthly spending cap of $0.00" in game.stage.notices[-1].text
    await moves.submit(other, BEN, "I knock.")
    await other.idle()
    assert list(await spent(other.server)) == [other.campaign.id]


async def test_usage_forecasts_from_the_last_week_and_counts_the_turns_left(game):
    other = await game.game.start("1", "11", BEN, "Other")
    await spend(game.table, 9, days_ago=20)  # last month: it is 15 January, 08:00
    await spend(game.table, 3, takes=30, days_ago=10, saved=2)
    await spend(other, 7, takes=20, days_ago=1)
    await server_settings.set_cap(other, MAX, 8.1)
    house, server = game.table.house, game.table.server

    month = await this_month(house, server, MAX)
    assert (month.spent, month.takes, month.saved) == pytest.approx((10, 50, 2))
    assert month.forecast == pytest.approx(10 + 16 + 2 / 3)
    assert month.turns_left in (74, 75)
    assert (month.lines[0].campaign.name, month.lines[0].turns_left) == ("Other", 3)

    own = await this_month(house, server, BEN)
    assert (own.spent, own.turns_left) == (pytest.approx(7), 3)


async def test_what_caching_saved_is_the_price_without_it_less_the_price_paid(game):
    for number in range(4):
        await game.play(f"Step {number}.")
    month = await this_month(game.table.house, game.table.server, ANA)
    read = sum(each["cache_read_input_tokens"] for each in game.model.usages)
    written = sum(each["cache_creation_input_tokens"] for each in game.model.usages)
    assert read and month.saved == pytest.approx((read * 0.95 - written * 0.25) * 2 / 1e6)
