"""Fights in the default system, through the GM's one tool."""

import pytest

from bot.domain.fights import Act
from bot.domain.party import Presence
from bot.engine.narration import inspection
from bot.engine.party import membership, moves
from bot.engine.state import fight_controls
from bot.engine.state.referee import player_choices
from bot.engine.state.referee.player_choices import short_id
from bot.store.campaign import players
from tests.referee.helpers import (
    attack,
    check,
    conditions,
    count,
    decisions,
    does,
    fight,
    group,
    party,
    press,
    scene,
    set_line,
    set_options,
    told,
)
from tests.state.helpers import change, gm_calls, notes, thing, track
from tests.state.helpers import fight as set_fight
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer

VETERAN = group("Guard", kind="veteran")


@pytest.fixture
async def two(game, dice):
    await party(game, dice, Mira="DEX +3; item: knife; item: shortbow", Bram="STR +3; item: axe")
    dice.load("damage", 2)
    return game


async def go_on(game, *answers):
    game.model.script(*answers or ["So it goes."])
    await moves.go_on(game.table, ANA)
    await game.table.idle()


async def test_one_call_starts_a_fight_and_plays_it_until_a_player_is_up(two, dice):
    said = await told(two, fight(attack("Mira", "thugs"), enemies=[group(count=3)]))
    assert "knife at Thug 1: d20 [10] + 3 DEX = 13 vs 10: success" in said
    assert "Damage to Thug 1: d6 [2] + 3 = 5" in said
    assert said.endswith("Up now: Bram.")
    assert (await scene(two)).order == ("Mira", "Bram", "Thug 1", "Thug 2", "Thug 3")
    assert [await count(two, f"Thug {n}") for n in (1, 2, 3)] == [0, 4, 4]
    assert (await two.turns())[-1].outcome.rounds == 2


async def test_enemies_attack_unasked_and_add_nothing_to_damage(two, dice):
    dice.load("guard/initiative", 20)
    dice.load("mira/initiative", 2)
    await told(two, fight(attack("Guard", "Bram"), enemies=[VETERAN]))
    assert await count(two, "Bram") == 10
    await told(two, fight(does("Bram", "other", using="shouts"), does("Mira", "other")))
    assert (await count(two, "Bram"), await count(two, "Mira")) == (
        8,
        12,
    )  # it stays on whom it is engaged with


async def test_a_natural_twenty_doubles_the_whole_blow(two, dice):
    dice.load("mira/0/0$", 20)
    await told(two, fight(attack("Mira", "Guard"), enemies=[VETERAN]))
    assert await count(two, "Guard") == 2


async def test_a_surprised_side_loses_the_first_round(two):
    said = await told(two, fight(enemies=[group(count=2)], surprised="party"))
    assert ((await scene(two)).round, (await scene(two)).up) == (2, "Mira")
    assert (await count(two, "Mira"), await count(two, "Bram")) == (10, 10)
    assert "The party is surprised" in said


async def test_a_move_out_of_order_is_kept_and_goes_to_the_next_of_the_group(two):
    await told(two, fight(enemies=[group(count=3)]))
    await told(two, fight(attack("Bram", "Thug 1")), by=BEN)
    assert "Bram's move is kept" in await notes(two)
    assert await count(two, "Thug 1") == 4
    await told(two, fight(attack("Mira", "Thug 1")))
    assert [await count(two, f"Thug {n}") for n in (1, 2, 3)] == [0, 0, 4]


async def test_a_kept_move_whose_target_has_gone_leaves_its_player_up(two):
    await told(two, fight(attack("Bram", "Thug"), enemies=[group(), VETERAN]))
    said = await told(two, fight(attack("Mira", "Thug")))
    assert "Their target is gone" in said
    assert (await scene(two)).up == "Bram"


async def test_by_sides_the_party_acts_in_any_order(two):
    await told(two, fight(attack("Bram", "Guard"), enemies=[VETERAN], order="sides"))
    assert (await count(two, "Guard"), (await scene(two)).fight.awaited) == (
        7,
        ((await thing(two, "Mira")).id,),
    )
    await told(two, fight(attack("Mira", "Guard")))
    assert (await notes(two))[-1] == "⚔️ Round 2 · Mira and Bram are up"


async def test_with_no_order_only_those_with_an_intent_act(two):
    await told(two, fight(attack("Bram", "Guard"), enemies=[VETERAN], order="none"))
    await told(two, fight(attack("Bram", "Guard")))
    assert (await count(two, "Guard"), await count(two, "Bram")) == (2, 12)
    assert (await notes(two))[-1] == "⚔️ Round 3 · anyone may act"


async def test_by_post_a_round_is_by_sides_and_waits_for_nobody(two):
    await set_options(two, pace="rounds")

    async def post(*calls):
        two.model.script(Answer(calls=calls), "So it goes.")
        await moves.submit(two.table, ANA, "I fight.", urgent=True)
        await two.table.idle()

    await post(fight(enemies=[VETERAN]))
    assert ((await scene(two)).fight.order, (await scene(two)).round) == ("sides", 1)
    await post(fight(attack("Mira", "Guard")))
    assert "Bram is passed over" in await notes(two)
    assert (await count(two, "Guard"), (await scene(two)).round) == (7, 2)


async def test_an_area_catches_all_who_stand_together_and_a_save_halves_it(two, dice):
    await told(two, fight(attack("Mira", "Guard"), enemies=[group(count=3, hp=9), VETERAN]))
    dice.load("damage", 4)
    dice.load("bram/0/1/save", 18)
    fire = attack(
        "Bram", "Thug 1", using="Fire", dice="2d4+0", save="DEX", difficulty="13", area=True, spend="1 Grit"
    )
    await told(two, fight(fire, does("Thug", "other")), by=BEN)
    assert [await count(two, f"Thug {n}") for n in (1, 2, 3)] == [1, 5, 1]
    assert (await count(two, "Guard"), await count(two, "Bram", "Grit")) == (7, 1)


async def test_an_area_on_a_melee_catches_a_friend(two):
    await told(two, fight(attack("Mira", "Guard"), enemies=[VETERAN]))
    blast = attack("Bram", "Guard", dice="3", save="DEX", difficulty="20", area=True)
    await told(two, fight(blast, does("Guard", "other")), by=BEN)
    assert (await count(two, "Mira"), await count(two, "Guard")) == (9, 4)


async def test_the_far_are_shot_at_or_closed_on(two):
    said = await told(
        two, fight(attack("Mira", "Guard"), attack("Bram", "Guard"), enemies=[VETERAN | {"range": "far"}])
    )
    assert "shortbow at Guard" in said
    assert "Bram closes on Guard" in said
    assert await count(two, "Guard") == 7


async def test_a_ward_raises_defence_and_ends_by_itself(two):
    ward = does("Mira", "effect", "Bram", condition="Mist Ward (Defence +3, 2 rounds)")
    strike, wait = attack("Guard", "Bram"), does("Bram", "other")
    said = await told(two, fight(ward, wait, strike, enemies=[VETERAN]))
    assert "= 14 vs 15" in said
    assert await conditions(two, "Bram") == ["Mist Ward (Defence +3)"]
    await told(two, fight(does("Mira", "other"), wait))
    assert (await conditions(two, "Bram"), await count(two, "Bram")) == ([], 12)
    assert "= 14 vs 12" in await told(two, fight(does("Mira", "other"), wait))


async def test_conditions_change_rolls_and_turns(two):
    trip = attack("Mira", "Guard", using="trip", stat="DEX", condition="stunned")
    said = await told(two, fight(trip, attack("Bram", "Guard"), enemies=[VETERAN]))
    assert "axe at Guard (Guard stunned): 2d20kh1" in said
    assert "Guard cannot act: stunned" in said
    assert (await count(two, "Guard"), await conditions(two, "Guard")) == (7, [])


async def test_help_is_used_up_by_one_roll(two):
    said = await told(two, fight(does("Mira", "help", "Bram"), attack("Bram", "Guard"), enemies=[VETERAN]))
    assert "(helped): 2d20kh1" in said
    assert await conditions(two, "Bram") == []


async def dropping_blow(game, dice):
    await set_line(game, "Bram", "HP", "5")
    dice.load("guard damage", 8)
    rest = does("Mira", "other"), does("Bram", "other")
    return await told(game, fight(*rest, attack("Guard", "Bram"), enemies=[VETERAN, group(hp=1)]))


async def test_play_stops_before_a_blow_that_grit_could_survive(two, dice):
    said = await dropping_blow(two, dice)
    assert "Waiting for their choice" in said
    assert await count(two, "Bram") == 5
    await press(two, "Bram", "Halve it", "He rolls with it.")
    assert (await count(two, "Bram"), await count(two, "Bram", "Grit")) == (1, 1)
    assert (await two.turns())[-1].outcome.rounds == 1
    assert (await scene(two)).round == 2
    assert "Guard hits Bram for 4" in two.section("resolved")


async def test_the_choice_can_be_made_in_words(two, dice):
    await dropping_blow(two, dice)
    await told(two, ("answer", {"who": "Bram", "choice": "grit"}), by=BEN)
    assert (await count(two, "Bram"), (await scene(two)).round) == (1, 2)


async def test_a_choice_outlives_chat_and_go_on_lets_the_blow_land(two, dice):
    await dropping_blow(two, dice)
    await two.play("nice", "It hangs in the air.")
    assert [each.holds for each in await decisions(two)] == [True]
    await go_on(two)
    assert (await count(two, "Bram"), await count(two, "Bram", "Grit")) == (0, 2)


@pytest.mark.parametrize(("order", "left"), [("Halve it", (1, 1)), ("-", (0, 2))])
async def test_a_standing_order_answers_at_once(two, dice, order, left):
    await fight_controls.set_preferences(two.table, BEN, standing_order=order)
    await dropping_blow(two, dice)
    assert (await count(two, "Bram"), await count(two, "Bram", "Grit")) == left
    assert not any(each.holds for each in await decisions(two))


async def test_a_lesser_blow_can_be_answered_afterwards_and_only_once(two, dice):
    dice.load("guard damage", 7)
    await told(
        two, fight(does("Mira", "other"), does("Bram", "other"), attack("Guard", "Bram"), enemies=[VETERAN])
    )
    await press(two, "Bram", "Halve it")
    assert len(await two.turns()) == 1
    with pytest.raises(Exception, match="answered already"):
        await press(two, "Bram", "Halve it")
    await two.play("Ouch.", "Indeed.")
    assert (await count(two, "Bram"), await count(two, "Bram", "Grit")) == (9, 1)


async def test_grit_rolls_a_miss_again(two, dice):
    dice.load("mira/0/0$", 2)
    await told(two, fight(attack("Mira", "Guard"), enemies=[VETERAN]))
    await told(two, ("answer", {"who": "Mira", "choice": "Roll again"}))
    assert (await count(two, "Guard"), await count(two, "Mira", "Grit")) == (7, 1)


async def test_a_player_can_press_roll_and_it_outlives_chat(two):
    await fight_controls.set_preferences(two.table, ANA, rolls_own=True)
    await told(two, fight(attack("Mira", "Guard"), enemies=[VETERAN]))
    assert await count(two, "Guard") == 12
    await two.play("nice", "Mira takes aim.", by=BEN)
    chosen = await press(two, "Mira", "Roll", "It lands.")
    assert "= 13 vs 13: success" in chosen.move.text
    assert (await count(two, "Guard"), (await scene(two)).up) == (7, "Bram")


async def test_a_tap_is_resolved_before_the_gm_is_asked_and_not_again(two):
    await told(two, fight(enemies=[VETERAN]))
    two.model.script(Answer(calls=[fight(attack("Mira", "Guard"))]), "So it goes.")
    await player_choices.tap(two.table, ANA, Act.ATTACK, short_id("shortbow"), (await thing(two, "Guard")).id)
    await two.table.idle()
    assert (await count(two, "Guard"), (await scene(two)).fight.kept) == (7, ())


async def test_an_absent_player_is_neither_awaited_nor_attacked(two):
    await told(two, fight(enemies=[group(count=2, hp=20)]))
    await membership.mark_away(two.table, ANA, BEN.id)
    await told(two, fight(attack("Mira", "Thug 1")))
    assert (await count(two, "Bram"), await count(two, "Mira"), (await scene(two)).up) == (12, 8, "Mira")
    assert "absent" in (await gm_calls(two, fight(attack("Thug 1", "Bram"))))[0]


async def test_a_player_who_leaves_on_their_turn_is_passed_over_by_the_next_move(two):
    await told(two, fight(attack("Mira", "Guard"), enemies=[VETERAN]))
    async with two.table.db.write() as sql:
        await players.set_presence(sql, BEN.id, Presence.AWAY)
    await two.play("Well?", "It goes on.")
    assert ((await scene(two)).round, (await scene(two)).up) == (2, "Mira")


async def test_a_silent_player_is_passed_over_by_go_on_or_after_a_while(two):
    await told(two, fight(enemies=[VETERAN]))
    await two.play("Mira?", "They wait.", by=BEN)
    assert (await scene(two)).up == "Mira"
    two.now += 301
    await two.play("Mira??", "She hangs back.", by=BEN)
    assert ((await scene(two)).up, await conditions(two, "Mira")) == ("Bram", ["defending"])
    await go_on(two)
    assert ((await scene(two)).round, (await scene(two)).up) == (2, "Mira")


@pytest.mark.parametrize(
    ("lethality", "is_dead", "left"), [("gentle", False, ["taken out"]), ("fair", True, ["dying"])]
)
async def test_dying_ends_as_the_table_allows(two, dice, lethality, is_dead, left):
    await set_options(two, lethality=lethality)
    await set_line(two, "Bram", "HP", "1")
    dice.load("/down", 1)
    dice.load("guard damage", 4)
    wait = does("Mira", "other")
    await told(two, fight(wait, does("Bram", "other"), attack("Guard", "Bram"), enemies=[VETERAN]))
    await told(two, fight(wait, does("Guard", "other")))
    assert (await conditions(two, "Bram"), (await thing(two, "Bram")).dead) == (["dying"], False)
    await told(two, fight(wait, does("Guard", "other")))
    assert (await conditions(two, "Bram"), (await thing(two, "Bram")).dead) == (left, is_dead)


async def test_a_draught_brings_a_friend_round_with_an_injury(two, dice):
    await set_line(two, "Bram", "item", "healing draught (d6+2 HP) x2")
    await set_line(two, "Bram", "HP", "0")
    dice.load("healing", 3)
    await told(two, fight(does("Mira", "heal", "Bram", using="healing draught"), enemies=[VETERAN]))
    assert (await count(two, "Bram"), await conditions(two, "Bram")) == (5, ["injured"])
    assert (await count(two, "Bram", "healing draught (d6+2 HP)"), (await scene(two)).up) == (1, "Bram")


async def test_the_fight_ends_when_all_are_down_fled_or_surrendered(two):
    plans = [attack("Mira", "Thug 1"), attack("Bram", "Thug 2", knockout=True)]
    plans += [does("Thug 3", "flee"), does("Guard", "surrender")]
    said = await told(two, fight(*plans, enemies=[group(count=3), VETERAN]))
    assert "the party has won" in said
    now = await scene(two)
    assert (now.fighters, now.fight, now.present) == ((), None, ("Thug 2", "Guard"))
    assert [(await thing(two, f"Thug {n}")).done for n in (1, 2, 3)] == [True, False, True]
    assert "⚔️ The fight is over" in (await notes(two))[-1]
    await told(two, ("pass_time", {"until": "2 hours"}))
    assert "surrendered" not in " ".join(await notes(two))


async def test_the_losing_run_by_themselves(two, dice):
    await told(
        two,
        fight(attack("Mira", "Thug 1"), attack("Bram", "Thug 2"), enemies=[group(count=3, morale="flees")]),
    )
    for _ in range(12):
        if (await scene(two)).fighters:
            await told(two, fight(does("Mira", "defend"), does("Bram", "defend")))
    assert any("Thug 3 gets away" in note for turn in await two.turns() for note in turn.outcome.notes)


async def test_reinforcements_join_the_order_with_the_next_numbers(two):
    await told(two, fight(enemies=[group(count=2)]))
    await told(two, fight(enemies=[group(count=2), group("Hound", ally=True)]))
    assert (await scene(two)).order[2:] == ("Thug 1", "Thug 2", "Thug 3", "Thug 4", "Hound")


async def test_a_masked_villain_stays_masked_and_health_is_in_words(two):
    await told(
        two, fight(attack("Mira", "Masked rider"), enemies=[group("Masked rider", hp=9, true_name="Voss")])
    )
    shown = "\n".join(await notes(two))
    assert "Mira hits Masked rider for 5 · bloodied" in shown
    assert not any(word in shown for word in ("Voss", "4/9", "9/9"))
    await set_options(two, enemy_numbers=True)
    await told(two, fight(attack("Bram", "rider", dice="1")), by=BEN)
    assert "Bram hits Masked rider for 1 · 3/9" in await notes(two)
    assert "Voss" in two.section("hidden_notes")


async def test_advantage_corrects_one_roll_and_all_that_followed(two, dice):
    dice.load("mira/0/0$", 2, 15)
    await told(
        two,
        fight(
            attack("Mira", "Thug 1"), does("Bram", "other"), attack("Thug", "Bram"), enemies=[group(count=2)]
        ),
    )
    assert (await count(two, "Thug 1"), await count(two, "Bram")) == (4, 8)
    await set_line(two, "Bram", "Grit", "1")
    correction = (
        "correct_roll",
        {"who": "Mira", "roll": "knife", "edge": 1, "ruling": "High ground is advantage."},
    )
    for _ in range(2):  # and again changes nothing more
        await told(two, correction)
        assert (await count(two, "Thug 1"), await count(two, "Bram"), await count(two, "Bram", "Grit")) == (
            0,
            10,
            1,
        )
    assert (await notes(two))[1] == "⚖️ Ruling: High ground is advantage."


async def test_a_correction_can_end_the_fight(two, dice):
    dice.load("mira/0/0$", 2, 15)
    await told(
        two, fight(attack("Mira", "Thug"), does("Bram", "other"), attack("Thug", "Bram"), enemies=[group()])
    )
    said = await told(two, ("correct_roll", {"who": "Mira", "roll": "", "edge": 1}))
    assert "2d20kh1 [15; dropped 2]" in said
    assert "No longer so: Thug hits Bram for 2" in said
    assert ((await scene(two)).fighters, await count(two, "Bram")) == ((), 12)


async def test_the_general_tools_and_the_host_can_step_in(two):
    await told(two, fight(enemies=[VETERAN]))
    await told(two, change("Guard", ("resource", "HP", -10)), set_fight("Bram", "Mira", "Bram", "Guard"))
    await told(two, fight(attack("Bram", "Guard", dice="1"), does("Guard", "other")), by=BEN)
    assert (await count(two, "Guard"), (await scene(two)).up) == (1, "Mira")
    with pytest.raises(Exception, match="Only the host"):
        await fight_controls.end_fight(two.table, BEN)
    await fight_controls.end_fight(two.table, ANA)
    assert "No fight is under way" in (await gm_calls(two, fight(attack("Mira", "Guard"))))[0]


async def test_code_takes_over_a_fight_that_the_general_tools_began(two):
    ogre = "new_sheet", {"name": "Ogre", "hp": 20, "stats": [{"name": "Attack", "value": "+4"}]}
    await told(two, ogre, set_fight("Bram", "Mira", "Bram", "Ogre"))
    await told(two, fight(attack("Bram", "Ogre")), by=BEN)
    assert (await count(two, "Ogre"), await count(two, "Bram"), (await scene(two)).round) == (15, 10, 2)


@pytest.mark.parametrize(
    ("intent", "why"),
    [
        (attack("Mira", "Nobody"), "Nobody called"),
        (attack("Mira", "Guard", stat="Luck"), "nothing called “Luck”"),
        (attack("Mira", "Guard", dice="d"), "For Mira"),
        (attack("Mira", "Guard", spend="3 Grit"), "only 2 Grit"),
        (does("Mira", "heal", spend="elixir"), "no “elixir”"),
    ],
)
async def test_a_refused_call_changes_nothing(two, intent, why):
    (said,) = await gm_calls(two, fight(intent, enemies=[VETERAN]))
    assert said.startswith("ERROR")
    assert why in said
    assert (await thing(two, "Guard"), (await scene(two)).fighters) == (None, ())


WAITING = does("Mira", "other"), does("Bram", "other")


async def test_play_stops_if_halving_the_blow_before_would_keep_them_up(two, dice):
    await told(
        two,
        fight(
            *WAITING, attack("Guard", "Bram", dice="8"), attack("Guard", "Bram", dice="7"), enemies=[VETERAN]
        ),
    )
    await press(two, "Bram", "Halve it", "Just.")
    assert (await count(two, "Bram"), await count(two, "Bram", "Grit")) == (1, 1)
    await set_line(two, "Bram", "HP", "12")
    await told(two, fight(*WAITING, attack("Guard", "Bram", dice="10"), attack("Guard", "Bram", dice="5")))
    await press(two, "Bram", "Halve it", "Again.")
    assert (await count(two, "Bram"), await count(two, "Bram", "Grit")) == (2, 0)


async def test_a_late_answer_neither_hurts_the_healed_nor_raises_the_fallen(two, dice):
    dice.load("/down", 1)
    await told(two, fight(*WAITING, attack("Guard", "Bram", dice="7"), enemies=[VETERAN]))
    await set_line(two, "Bram", "HP", "12")
    await told(two, ("answer", {"who": "Bram", "choice": "Halve it"}), by=BEN)
    assert await count(two, "Bram") == 12
    await told(two, fight(*WAITING, attack("Guard", "Bram", dice="7"), attack("Guard", "Bram", dice="20")))
    assert (await count(two, "Bram"), await decisions(two)) == (0, [])


async def test_a_second_chance_that_fells_the_last_enemy_ends_the_fight(two, dice):
    dice.load("mira/0/0$", 2)
    await told(two, fight(attack("Mira", "Thug"), enemies=[group()]))
    await press(two, "Mira", "Roll again", "Down he goes.")
    assert (await scene(two)).fighters == ()


async def test_by_post_those_who_posted_are_not_passed_over_between_calls(two):
    await told(two, fight(enemies=[group("Ogre", hp=40)], order="sides"))
    await set_options(two, pace="rounds")
    calls = fight(enemies=[group("Wolf")]), fight(attack("Mira", "Ogre")), fight(attack("Bram", "Ogre"))
    two.model.script(Answer(calls=calls), "So it goes.")
    await moves.submit(two.table, ANA, "I stab.")
    await moves.submit(two.table, BEN, "I swing.", urgent=True)
    await two.table.idle()
    assert (await count(two, "Ogre"), (await scene(two)).round) == (30, 2)
    assert not any("passed over" in each for each in await notes(two))


async def test_whoever_fled_or_surrendered_can_fight_again(two):
    await told(
        two,
        fight(
            does("Mira", "flee"),
            does("Bram", "other"),
            does("Guard", "surrender"),
            enemies=[VETERAN, group()],
        ),
    )
    await told(two, fight(attack("Mira", "Thug"), does("Bram", "other"), attack("Guard", "Bram", dice="1")))
    assert "Guard hits Bram for 1" in " ".join(await notes(two))
    assert await count(two, "Thug") == 0


async def test_brackets_take_the_words_that_the_gm_is_told_and_keep_any_others(two):
    net = does(
        "Mira", "effect", "Guard", condition="netted (cannot act, attackers +1, hands and feet, 1 round)"
    )
    said = await told(two, fight(net, attack("Bram", "Guard"), enemies=[VETERAN]))
    assert "Guard cannot act: netted (cannot act, attackers +1, hands and feet)" in said
    assert "(Guard netted): 2d20kh1" in said


async def test_by_sides_help_lasts_until_its_friend_has_rolled(two):
    await told(
        two, fight(does("Bram", "other"), does("Mira", "help", "Bram"), enemies=[VETERAN], order="sides")
    )
    assert "(helped)" in await told(two, fight(attack("Bram", "Guard", dice="D8 fire")), by=BEN)
    assert await count(two, "Guard") == 7


async def test_no_intent_tells_who_is_behind_a_mask(two):
    await told(two, fight(enemies=[group("Rider", true_name="Hesper Voss")]))
    await told(two, fight(*WAITING, attack("Rider", "Mira", using="Voss's sabre")))
    assert "Voss" not in repr((await two.turns())[-1].outcome)
    assert (
        "behind a mask"
        in (await gm_calls(two, fight(attack("Rider", "Mira", condition="marked by Voss"))))[0]
    )


async def test_what_the_gm_read_shows_players_no_enemys_numbers_and_no_hidden_clock(two, dice):
    await told(two, fight(attack("Mira", "Ogre"), enemies=[group("Ogre", hp=47)]))
    doom = check("Bram", "STR", ("partial or better", "clock", "Doomsday"), stakes="A fall.")
    await told(two, track("clock", "Doomsday", size=4, hidden=True), doom)
    await press(two, "Bram", "Roll", "So.")
    key = (await two.turns())[-1].key
    for person, spoil in ((BEN, False), (ANA, True)):
        read = repr(await inspection.inspect(two.table, person, key, spoil=spoil))
        assert ("42/47" in read, "Doomsday" in read) == (spoil, spoil)


async def test_the_gm_can_take_a_mask_off(two):
    await told(two, fight(enemies=[group("Rider", true_name="Hesper Voss")]))
    await told(two, fight(unmask=["rider"]))
    assert (await scene(two)).order == ("Mira", "Bram", "Hesper Voss")


async def test_help_is_not_spent_on_a_save_and_an_area_rolls_its_damage_once(two):
    blast = attack("Guard", "Mira", dice="d6", save="DEX", area=True)
    said = await told(
        two, fight(does("Mira", "other"), does("Bram", "help", "Mira"), blast, enemies=[VETERAN])
    )
    assert (said.count("Damage: d6"), await conditions(two, "Mira")) == (1, ["helped"])
    assert (await count(two, "Mira"), await count(two, "Bram")) == (11, 11)


async def test_a_correction_does_not_restart_a_fight_without_the_party_or_one_that_the_host_ended(two, dice):
    dice.load("mira/0/0$", 2, 15)
    correction = "correct_roll", {"who": "Mira", "roll": "knife", "edge": 1}
    await told(two, fight(attack("Mira", "Thug"), enemies=[group()]))
    await told(two, fight(enemies=[group("Wolf")]))
    assert "no longer applies" in await told(two, correction)
    assert (await scene(two)).fighters == ()
    await told(two, fight(attack("Mira", "Guard"), enemies=[VETERAN]))
    await fight_controls.end_fight(two.table, ANA)
    await told(two, correction)
    assert (await count(two, "Guard"), (await scene(two)).fight) == (7, None)


async def test_a_hand_that_heals_ends_dying(two):
    await told(two, change("Bram", ("resource", "HP", -12), ("condition", "dying", 1)))
    await set_line(two, "Bram", "HP", "6")
    assert await conditions(two, "Bram") == []


@pytest.mark.parametrize(
    "call",
    [
        fight(attack("", "Guard"), enemies=[VETERAN]),
        fight(enemies=[VETERAN], left_out=["Mira", "Bram"]),
        ("check", {"who": [""], "stat": "DEX"}),
        ("answer", {"who": " ", "choice": "Roll"}),
        ("correct_roll", {"who": "", "roll": ""}),
        ("trade", {"do": "give", "who": "Mira", "to": [""], "money": "3"}),
        ("trade", {"do": "split", "who": "", "money": "12 gold each"}),
    ],
)
async def test_a_careless_call_is_refused(two, call):
    assert (await gm_calls(two, call))[0].startswith("ERROR")
    assert (await count(two, "Mira", "coins"), two.stage.notices) == (10, [])
