"""Caps across processes and months, the flood limit on every route, and who may play and pay."""

import asyncio
import shutil
import threading

import pytest

from bot.app import create_bot, open_game
from bot.domain.errors import CapReached, LongtaleError, NotAllowed
from bot.domain.model import ModelInfo
from bot.domain.people import Person
from bot.domain.shards import Shards
from bot.domain.story import Post
from bot.engine import branches
from bot.engine.admin import server_settings
from bot.engine.admin.erasure import erase_on
from bot.engine.narration import whispers
from bot.engine.narration.question import ask_gm
from bot.engine.party import hosting, membership, moves
from bot.engine.rewind import edits, undo_redo
from bot.engine.state.world import world_edits
from bot.settings import Settings
from bot.store.campaign import meta
from tests.admin.helpers import OPUS, PLANS, balance, grant, shown, spend
from tests.state.helpers import press, submit
from tests.support.channel import labels
from tests.support.engine import ANA, BEN, CHO, NotingStage
from tests.support.model_server import Answer
from tests.table.helpers import manage

MONTH = 31 * 86_400


@pytest.fixture
async def beside(game):
    """Opens the purse of another process on the same folder."""
    games = []

    def purse(shards=None, **changes):
        settings = game.settings.model_copy(update=changes)
        games.append(open_game(settings, NotingStage, lambda: game.now, shards or Shards()))
        return games[-1].house.purse

    yield purse
    for each in games:
        await each.close()


async def pay(purse, game, usd, *, server="1", at=None):
    async with purse.reserve(server, game.table.campaign, usd, at or game.now):
        purse.count(server, game.table.campaign.id, usd)


@pytest.mark.settings(monthly_usd=1)
async def test_a_call_under_way_in_another_process_counts_at_its_most(game, beside):
    here, there = game.table.house.purse, beside()
    await pay(here, game, 0.1)
    async with there.reserve("local", game.table.campaign, 0.6, game.now):
        with pytest.raises(CapReached, match="The bot's"):
            await pay(here, game, 0.6)
        there.count("local", game.table.campaign.id, 0.2)
    await pay(here, game, 0.6)
    assert here.caps("1")[-1].spent == pytest.approx(0.9)


@pytest.mark.settings(monthly_usd=1)
async def test_a_shard_keeps_to_its_share_and_to_what_the_terminal_left(game, beside):
    second, server = beside(Shards(2, (1,)), monthly_usd=0.5), str(2**22)
    await pay(game.table.house.purse, game, 0.4, server="local")
    await pay(second, game, 0.3, server=server)
    with pytest.raises(CapReached):
        await pay(second, game, 0.25, server=server)
    await pay(game.table.house.purse, game, 0.25, server="local")
    with pytest.raises(CapReached):
        await pay(second, game, 0.1, server=server)


@pytest.mark.settings(monthly_usd=1)
async def test_a_call_counts_toward_the_month_it_began_in_and_a_clock_set_back_gains_nothing(game):
    purse, campaign = game.table.house.purse, game.table.campaign
    async with purse.reserve("1", campaign, 0.9, game.now):
        await pay(purse, game, 0.7, server="2", at=game.now + MONTH)
        purse.count("1", campaign.id, 0.1)
    assert purse.caps("1")[-1].spent == pytest.approx(0.7)
    await pay(purse, game, 0.15)
    for at in (game.now, game.now + MONTH):
        with pytest.raises(CapReached):
            await pay(purse, game, 0.2, at=at)
    await pay(purse, game, 1, at=game.now + 2 * MONTH)


@pytest.mark.settings(monthly_usd=1)
@pytest.mark.parametrize("loss", ["the server's folder", "spending.db"])
async def test_the_cap_outlives_the_loss_of_either_record(game, beside, loss):
    await spend(game.table, 0.9)
    await game.play("I knock.")
    await game.game.close()
    if loss == "spending.db":
        (game.settings.data_dir / loss).write_bytes(b"Not a database. " * 1000)
    else:
        shutil.rmtree(game.table.server.db.path.parent)
    with pytest.raises(CapReached):
        await pay(beside(), game, 0.1, server="2")


@pytest.mark.settings(server_monthly_usd=1, gather_seconds=6)
async def test_a_new_month_begins_with_no_warning(game):
    await spend(game.table, 0.82)
    await game.play("I knock.", urgent=True)
    await ask_gm(game.table, ANA, "How does resting work?")
    game.now += MONTH
    await game.play("I go in.")
    assert len(game.stage.notices) == 1


async def undo_and_move(game, n):
    await game.play(f"I try door {n}.", by=BEN)
    await undo_redo.undo(game.table, BEN)


async def edit_while_the_gm_writes(game, n):
    gate, asked = threading.Event(), len(game.model.requests)
    game.model.narrator = lambda _: Answer("It opens, at last, with a groan.", gate=gate)
    await moves.submit(game.table, BEN, "I knock.", post=Post("10", 500 + n))
    while game.table.narrator.running and len(game.model.requests) == asked:  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    await edits.edit_move(game.table, 500 + n, "")
    gate.set()


async def fail_and_try_again(game, n):
    game.model.narrator = lambda _: Answer("No.", stop="refusal")
    await (moves.try_again(game.table) if n else moves.submit(game.table, BEN, "I knock."))


async def be_waited_for(game, n):
    game.model.narrator = lambda _: Answer(calls=[("wait", {})])
    await moves.submit(game.table, BEN, f"Hm, {n}.")


async def whisper_and_undo(game, n):
    await whispers.whisper(game.table, BEN, "I hide.")
    await game.table.idle()
    await undo_redo.undo(game.table, BEN)


async def redo(game, n):
    await undo_redo.redo(game.table, ANA)


@pytest.mark.settings(actions_per_minute=3)
@pytest.mark.parametrize(
    "route",
    [undo_and_move, edit_while_the_gm_writes, fail_and_try_again, be_waited_for, whisper_and_undo, redo],
)
async def test_no_route_sets_the_gm_writing_more_often_than_the_limit(game, route):
    await game.play("We set out.", by=CHO)
    for n in range(7):
        await route(game, n)
        await game.table.idle()
    assert len(game.model.requests) == 1 + 3


@pytest.mark.settings(actions_per_minute=1)
async def test_a_slowed_player_holds_up_nobody_and_cannot_ride_on_others_turns_to_whisper(game):
    await game.play("One.", by=BEN)
    await whispers.whisper(game.table, BEN, "Two.")
    await game.play("Three.", by=CHO)
    assert await game.waiting() == ["Two."]
    game.now += 61
    game.table.narrator.nudge()
    await game.table.idle()
    assert await game.waiting() == []


@pytest.mark.settings(actions_per_minute=2)
async def test_a_players_changes_by_hand_are_limited_apart_from_their_moves(game):
    for n in range(2):
        await world_edits.remember(game.table, BEN, f"Fact {n}.")
    with pytest.raises(LongtaleError, match="Try again in 60 seconds"):
        await world_edits.remember(game.table, BEN, "One too many.")
    await game.play("I knock.", by=BEN)
    assert "Fact 1." in game.prompt and "too many" not in game.prompt


@pytest.mark.settings(actions_per_minute=1)
async def test_a_redo_or_an_edit_past_the_limit_is_refused_and_holds_up_nobody(game):
    await game.play("One.", by=BEN, post=Post("10", 1))
    await edits.edit_move(game.table, 1, "Two.")
    with pytest.raises(LongtaleError, match="Try again"):
        await edits.edit_move(game.table, 1, "Three.")
    await undo_redo.redo(game.table, BEN)
    await game.play("Four.", by=CHO)
    assert "The earlier reply stands" in game.stage.notices[0].text and await game.waiting() == []


@pytest.mark.parametrize("way", ["erasure", "another branch"])
async def test_a_removed_player_has_no_way_back_but_the_host(game, way):
    await game.play("I knock.", by=BEN)
    other = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[0].key)
    await membership.remove(game.table, ANA, BEN.id)
    if way == "erasure":
        await erase_on(game.game, "1", BEN.id)
    await branches.play_at(other, ANA, "10")
    with pytest.raises(NotAllowed, match="removed"):
        await moves.submit(other, BEN, "I am back.")
    await membership.add(other, ANA, BEN)
    await branches.play_at(game.table, ANA, "10")
    assert await game.play("I am back.", by=BEN)


async def test_whoever_may_not_play_can_delete_their_move_but_not_reword_it(game):
    await game.play("I knock.", by=BEN, post=Post("10", 1))
    await server_settings.set_rules(
        game.table.house, game.table.server, Person("4", "Max", manages_server=True), player_roles=("7",)
    )
    with pytest.raises(NotAllowed, match="roles"):
        await edits.edit_move(game.table, 1, "I burn it down.", by=BEN)
    await membership.remove(game.table, ANA, BEN.id)
    with pytest.raises(NotAllowed, match="removed"):
        await edits.edit_move(game.table, 1, "I burn it down.")
    await edits.edit_move(game.table, 1, "")
    assert (await game.turns())[0].moves == ()


async def test_an_edit_by_someone_without_the_role_is_not_taken_live_or_after_a_restart(room):
    mine = await room.play("I knock.", by=room.ben)
    admin = Person(str(room.max.id), "Max", manages_server=True)
    await server_settings.set_rules(room.table.house, room.table.server, admin, player_roles=("7",))
    await room.ben.edit(mine, "I burn it down.")
    await room.restart()
    assert (await room.turns())[0].moves[0].text == "I knock."


async def test_a_removed_player_cannot_agree_to_a_redo(game):
    async with game.table.narrator.interrupted():
        for each in (BEN, CHO):
            await moves.submit(game.table, each, "I knock.")
    await game.table.idle()
    asked = await undo_redo.redo(game.table, CHO)
    await membership.remove(game.table, ANA, BEN.id)
    with pytest.raises(NotAllowed):
        await undo_redo.agree(game.table, BEN, asked.proposal)


async def test_a_removed_player_cannot_write_to_the_gm_through_a_safety_topic(room):
    await room.play("I knock.", by=room.ben)
    await manage(room, room.ben, "Remove")
    for member, topic in ((room.ben, "GRIEF"), (room.cho, "spiders")):
        await submit(
            member,
            await press(member, await room.slash("safety", by=member), "Keep a topic out"),
            topic=topic,
        )
    await room.play("I go in.")
    assert "spiders" in room.prompt and "GRIEF" not in room.prompt


@pytest.mark.settings(plans=PLANS, metered_models={OPUS: 0.5})
async def test_nobody_pays_until_they_agree_to_host(game):
    table = game.table
    async with table.db.write() as sql:
        await meta.put(sql, "scribe_held", True)
    await game.fill(60, words=400)
    await grant(table, 50)
    await hosting.hand_over(table, ANA, BEN)
    await grant(table, 50)
    await game.restart()
    await game.play("I go on.")
    await game.table.save_campaign(model=OPUS)
    await game.play("I go further.")
    assert "has not agreed" in game.stage.notices[-1].text
    assert game.table.server.accounts.balances == {ANA.id: 50, BEN.id: 50}

    with pytest.raises(NotAllowed):
        await hosting.agree_to_host(game.table, Person("4", "Max", manages_server=True))
    await hosting.agree_to_host(game.table, BEN)
    await game.play("And on.")
    assert await balance(game.table) < 50


@pytest.mark.settings(plans=PLANS)
async def test_a_new_host_agrees_with_one_tap(room):
    await room.slash("campaign host", member=room.ben)
    offer = room.posts[-1]
    assert "Agree to host" in shown(await room.slash("campaign status", by=room.ben))
    assert "Only the campaign's host" in shown(await room.ana.click(offer, label="Agree to host"))
    await room.ben.click(offer, label="Agree to host")
    assert room.table.campaign.payer_id == str(room.ben.id) and labels(room.posts[-1]) == []


def test_the_default_flood_limit_is_for_discord_alone():
    settings = Settings(_env_file=None)
    assert create_bot(settings).game.house.floodgate.limit == 12
    assert open_game(settings, NotingStage).house.floodgate.limit == 0


def test_a_model_with_no_price_is_charged_the_highest_rates(game):
    price = game.table.house.purse.price(ModelInfo("claude-next", 200_000, billed=True))
    assert (price.input, price.output, price.cache_read) == (4, 20, 0.1)
