"""Checks, trades, rests and the calendar, outside a fight."""

import pytest

from bot.domain.campaign import ScenarioField
from bot.domain.story_time import read_moment, time_label
from bot.engine.narration import whispers
from bot.engine.party import hosting
from bot.engine.rewind import undo_redo
from bot.engine.state import player_rolls
from tests.referee.helpers import (
    check,
    conditions,
    count,
    decisions,
    party,
    press,
    scene,
    set_line,
    set_options,
    told,
)
from tests.state.helpers import change, gm_calls, notes, thing, track
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer

FALL = ("failure", "resource", "HP", "-d6")


@pytest.fixture
async def three(game, dice):
    await party(game, dice, Mira="DEX +3", Bram="STR +3; DEX -1", Ysolde="")
    return game


def trade(do, who="", *to, money="", **items):
    goods = [{"name": name.replace("_", " "), "count": each} for name, each in items.items()]
    return "trade", {"do": do, "who": who, "to": list(to), "money": money, "items": goods}


async def money(game, name):
    return {each.name: each.count for each in (await thing(game, name)).section("money")}


async def test_a_check_applies_only_the_consequences_of_its_outcome(three):
    alarm, prize = ("failure", "clock", "alarm", "2"), ("success", "item", "key")
    await told(
        three,
        track("clock", "The alarm", size=4),
        check(["Mira", "Bram"], "dex", FALL, alarm, prize, difficulty="hard", label="Climb"),
    )
    assert [await count(three, name) for name in ("Mira", "Bram")] == [12, 6]
    assert [await count(three, name, "key") for name in ("Mira", "Bram")] == [1, None]
    assert (await thing(three, "The alarm")).value == 2


async def test_a_second_chance_takes_the_failure_back(three, dice):
    await told(
        three,
        track("clock", "Alarm", size=4),
        check("Bram", "DEX", FALL, ("failure", "clock", "Alarm"), difficulty="13"),
    )
    dice.load("again$", 19)
    await press(three, "Bram", "Roll again", "He catches the ledge.")
    assert (await count(three, "Bram"), await count(three, "Bram", "Grit")) == (12, 1)
    assert ((await thing(three, "Alarm")).value, await decisions(three)) == (0, [])


async def test_an_offer_outlives_the_others_moves_but_not_its_players(three):
    await told(three, check("Bram", "DEX", difficulty="13"))
    await three.play("nice", "Well.", by=CHO)
    assert [each.character for each in await decisions(three)] == ["Bram"]
    await three.play("I walk on.", "He does.", by=BEN)
    assert await decisions(three) == []


async def test_stakes_give_a_button_whose_dice_no_talk_changes(game):
    await party(game, Mira="", Bram="")
    await told(game, check("Mira", "CHA", ("success", "money", "coins", "30"), stakes="She pays half."))
    first = await press(game, "Mira", "Roll", "So.")
    await undo_redo.undo(game.table, ANA)
    await game.play("go on, Mira", "She waits.", by=BEN)
    assert (await press(game, "Mira", "Roll", "So.")).results[0] == first.results[0]
    assert await count(game, "Mira", "coins") == (40 if first.results[0].roll.succeeds else 10)


async def test_typing_the_roll_presses_the_button(three):
    await told(three, check("Mira", "DEX", ("success", "item", "key"), stakes="A fall."))
    three.model.script("Up she goes.")
    rolled = await player_rolls.roll(three.table, ANA, "dex")
    await three.table.idle()
    assert (rolled.roll.total, await count(three, "Mira", "key")) == (13, 1)


async def test_a_check_uses_the_dice_that_its_player_has_just_rolled(game):
    await party(game, Mira="")
    for _ in range(3):
        rolled = await player_rolls.roll(game.table, ANA, "dex")
        assert f"= {rolled.roll.total} vs 10" in await told(game, check("Mira", "DEX"))


@pytest.mark.parametrize(
    ("difficulty", "hp", "line"), [("11", 12, "The group succeeds"), ("16", 6, "The group fails")]
)
async def test_half_a_group_must_succeed(three, difficulty, hp, line):
    await told(three, check(["Mira", "Bram", "Ysolde"], "DEX", FALL, together=True, difficulty=difficulty))
    assert line in await notes(three)
    assert [await count(three, name) for name in ("Mira", "Bram", "Ysolde")] == [hp] * 3


async def test_an_opposed_check_goes_to_the_higher_total(three):
    said = await told(
        three, check("Mira", "STR", against="Bram"), check("Mira", "DEX", against="Bram", against_stat="WIS")
    )
    assert "Bram gets the better of Mira" in said
    assert "Mira gets the better of Bram" in said


async def test_a_hidden_check_shows_nothing_and_offers_nothing(three):
    assert "failure" in await told(three, check("Bram", "DEX", difficulty="20", hidden=True))
    assert await notes(three) == []


async def test_a_whispers_check_leaves_nothing_for_the_table(three):
    three.model.script(
        Answer(calls=[check("Bram", "DEX", ("failure", "condition", "cursed"), difficulty="20")]), "Alas."
    )
    await whispers.whisper(three.table, BEN, "I try the idol.")
    await three.table.idle()
    assert (await thing(three, "Bram")).section("condition")[0].audience == BEN.id
    assert "cursed" not in await told(three, check("Bram", "DEX", difficulty="5"))
    assert (await scene(three)).decisions == ()


async def test_a_purchase_gives_change(three):
    await told(three, trade("buy", "Mira", money="2 gold, 3 silver and 4 cp", rope=1, arrows=12))
    assert await money(three, "Mira") == {"coins": 7, "silver": 6, "copper": 6}
    assert await count(three, "Mira", "arrows") == 12
    (refused,) = await gm_calls(three, trade("buy", "Mira", money="8 coins", horse=1))
    assert "cannot pay 8 coins. They have 7 coins, 6 silver and 6 copper" in refused
    assert await count(three, "Mira", "horse") is None


async def test_a_purse_is_split_in_one_currency_and_the_odd_coin_stays(three):
    await set_line(three, "Bram", "money:coins", "35")
    await told(three, trade("split", "Bram", "Mira", "Bram", "Ysolde", money="25 gold"))
    assert [await money(three, name) for name in ("Mira", "Bram", "Ysolde")] == [
        {"coins": n} for n in (18, 19, 18)
    ]


async def test_money_that_the_system_does_not_know_is_its_own(three):
    for name in ("Mira", "Bram"):
        await set_line(three, name, "money:coins", "none")
        await set_line(three, name, "money:scrip", "40")
    await told(
        three, trade("give", "Mira", "Bram", money="15"), trade("split", "", "Mira", "Bram", money="10 coins")
    )
    assert [await money(three, name) for name in ("Mira", "Bram")] == [{"scrip": 30}, {"scrip": 60}]


async def test_items_and_conditions_are_found_by_their_plain_name(three):
    had = [
        ("item", "healing draught (d6+2 HP)", 2),
        ("item", "Jory Voss's IOUs", 1),
        ("condition", "Ward (Defence +2)", 1),
    ]
    await told(three, change("Mira", *had))
    await told(
        three,
        trade("give", "Mira", "Bram", healing_draught=1),
        change("Mira", ("item", "IOUs", -1), ("condition", "ward", -1)),
    )
    assert [each.name for each in (await thing(three, "Bram")).section("item")] == [
        "healing draught (d6+2 HP)"
    ]
    assert [
        (each.name, each.count) for each in (await thing(three, "Mira")).section("item", "condition")
    ] == [("healing draught (d6+2 HP)", 1)]


async def test_a_breather_heals_twice_a_day_and_a_night_restores_all(three, dice):
    dice.load("/0$", 1)
    await told(
        three, change("Mira", ("resource", "HP", -11), ("resource", "Grit", -2), ("condition", "poisoned", 1))
    )
    for hp in (3, 5, 5):
        await told(three, ("pass_time", {"rest": "breather"}))
        assert await count(three, "Mira") == hp
    assert (await scene(three)).time == "Day 1, 11:00"
    await told(three, ("pass_time", {"rest": "night", "until": "dawn"}))
    assert (await count(three, "Mira"), await count(three, "Mira", "Grit")) == (12, 2)
    assert ((await scene(three)).time, await conditions(three, "Mira")) == ("Day 2, 06:00", [])


async def test_durations_and_deadlines_follow_the_calendar(three):
    start = "set_scene", {"time": "Day 1, dusk"}
    await told(
        three,
        start,
        track("clock", "Barges", size=6, due="2 days"),
        change("Mira", ("condition", "drunk (3 hours)", 1)),
    )
    await told(three, ("pass_time", {"until": "2 hours"}))
    assert await conditions(three, "Mira") == ["drunk"]
    assert "due Day 3, 18:00" in three.section("trackers")
    await told(three, ("set_scene", {"time": "midnight"}))
    assert await conditions(three, "Mira") == []
    assert "fell due" in await told(three, ("set_scene", {"time": "Day 4, morning"}))
    assert (await thing(three, "Barges")).value == 6
    assert "no time from now on" in (await gm_calls(three, ("pass_time", {"until": "Day 2"})))[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1 hour 30 minutes", "Day 1, 21:30"),
        ("half an hour", "Day 1, 20:30"),
        ("dawn", "Day 2, 06:00"),
        ("tomorrow night", "Day 2, 22:00"),
        ("9:15 pm", "Day 1, 21:15"),
        ("Day 3, afternoon", "Day 3, 15:00"),
        ("midnight of day 2", "Day 3, 00:00"),
        ("1 hour and 30 minutes", "Day 1, 21:30"),
        ("an hour and a half", "Day 1, 21:30"),
        ("6 am", "Day 2, 06:00"),
        ("a fortnight", "Day 15, 20:00"),
        ("tonight", "Day 1, 22:00"),
        ("a week", "Day 8, 20:00"),
    ],
)
def test_moments_as_people_write_them(typed, meant):
    assert time_label(read_moment(typed, 20 * 60)) == meant


async def test_advancing_gives_a_level_and_stops_at_the_top(three):
    await set_line(three, "Bram", "Level", "10")
    said = await told(three, ("advance", {"who": []}))
    assert "Mira: HP 12/12 → 15/15 · Level 1 → 2." in said
    assert "Bram can advance no further" in said


async def test_own_rules_and_small_contexts_keep_the_general_tools(three):
    async def offered():
        await three.play("I look.", "So.")
        return {each["name"] for each in three.model.requests[-1]["tools"]}

    assert {"fight", "check", "roll"} <= await offered()
    await set_options(three, context_tokens=12_000)
    assert "fight" not in await offered()
    await set_options(three, context_tokens=None)
    await hosting.edit_scenario(three.table, ANA, {ScenarioField.RULES: "We play Troika."})
    assert "fight" not in await offered()
    await set_options(three, system="longtale")
    assert "fight" in await offered()
    assert three.section("house_rules") == "We play Troika."


async def test_a_checks_blow_and_its_second_chance_are_answered_once_between_them(three):
    await set_line(three, "Bram", "HP", "5")
    await told(three, check("Bram", "DEX", ("failure", "resource", "HP", "-8"), difficulty="20"))
    await press(three, "Bram", "Halve it", "Ouch.")
    assert (await count(three, "Bram"), await decisions(three)) == (1, [])


async def test_a_correction_reopens_a_clock_shows_no_hidden_roll_and_adds_to_the_last(three, dice):
    dice.load("check_0$", 2, 9)
    sick = ("failure", "condition", "poisoned"), ("failure", "clock", "Alarm", "2")
    await told(three, track("clock", "Alarm", size=2), check("Mira", "CON", *sick, difficulty="12"))
    await told(three, check("Mira", "WIS", label="Notice the tail", hidden=True), by=BEN)
    assert (await thing(three, "Alarm")).value == 2
    await three.play("Let it ring.", "It rings.")
    assert (await thing(three, "Alarm")).done
    await told(three, ("correct_roll", {"who": "Mira", "roll": "CON", "edge": 1}))
    assert "= 12 vs 12: success" in await told(
        three, ("correct_roll", {"who": "Mira", "roll": "CON", "bonus": 2})
    )
    alarm = await thing(three, "Alarm")
    assert (alarm.value, alarm.done, await conditions(three, "Mira")) == (0, False, [])
    assert "tail" not in repr((await three.turns())[-1].outcome)


async def test_an_undo_and_some_talk_do_not_reroll_a_check(game):
    await party(game, Mira="")
    await game.play("We set out.", "It begins.")
    seen = set()
    for _ in range(4):
        seen.add((await told(game, check("Mira", "DEX"))).splitlines()[0])
        await undo_redo.undo(game.table, ANA)
        await game.play("Lovely weather.", "It is.")
    assert len(seen) == 1
    assert len({(await told(game, check("Mira", "DEX"))).splitlines()[0] for _ in range(8)}) > 1
