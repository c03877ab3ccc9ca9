"""What the other five systems add to checks and fights."""

import json
from dataclasses import asdict

import pytest

from bot.engine.narration.gm_tools.toolbox import tools_for
from bot.engine.rules.systems import SHIPPED, shipped_system
from bot.engine.state import fight_controls, player_rolls, skill_rolls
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
    percentile,
    press,
    scene,
    set_line,
    set_options,
    told,
)
from tests.state.helpers import change, thing, track
from tests.support.engine import ANA, BEN

INVESTIGATOR = (
    "HP 12/12; Sanity 60/99; Luck 50/99; Spot Hidden: 60; Listen: 45; Dodge: 40; Fighting: 50; CON 50; DEX 10"
)


@pytest.fixture
async def horror(game, dice):
    await party(game, dice, "percentile", Mira=INVESTIGATOR)
    dice.load("/", *percentile(70))
    dice.load("damage", 2)
    return game


async def choices(game):
    return [(each.name, each.amount) for decision in await decisions(game) for each in decision.choices]


async def test_luck_buys_exactly_the_points_that_were_missed(horror):
    await told(horror, check("Mira", "spot hidden", ("success", "item", "clue"), difficulty="hard"))
    assert await choices(horror) == [("Push", 0), ("Spend Luck", 40)]
    await press(horror, "Mira", "Spend Luck", "Found.")
    assert (await count(horror, "Mira", "Luck"), await count(horror, "Mira", "clue")) == (10, 1)
    assert (await thing(horror, "Mira")).marked == ()


async def test_a_failed_push_is_dire_and_final(horror):
    await told(horror, check("Mira", "Spot Hidden"))
    await press(horror, "Mira", "Push", "Oh no.")
    assert "something dire" in horror.section("resolved")
    assert await choices(horror) == []


@pytest.mark.parametrize(
    ("roll", "left", "has"), [(30, 59, []), (70, 57, []), (100, 54, ["temporary madness"])]
)
async def test_sanity_loses_the_first_part_the_second_or_its_most(horror, dice, roll, left, has):
    dice.load("/", *percentile(roll))
    dice.load("loss", 3)
    await told(horror, check("Mira", "SAN", loss="1/1d6"))
    assert (await count(horror, "Mira", "Sanity"), await conditions(horror, "Mira")) == (left, has)
    assert await choices(horror) == []


async def test_in_a_groups_check_each_takes_their_own_loss(horror, dice):
    await party(horror, dice, Bram="Sanity 90/99")
    await told(horror, check(["Mira", "Bram"], "Sanity", loss="1/4", together=True))
    assert [await count(horror, name, "Sanity") for name in ("Mira", "Bram")] == [56, 89]


async def test_a_failure_that_a_player_rolled_unasked_can_be_pushed_or_bought(horror, dice, monkeypatch):
    monkeypatch.setattr(skill_rolls, "keyed_random", dice)
    dice.load("", *percentile(40))
    await player_rolls.roll(horror.table, ANA, "spot hidden hard")
    await horror.play("Anything?", "Nothing.")
    assert await choices(horror) == [("Push", 0), ("Spend Luck", 10)]


async def test_a_sanity_roll_that_a_player_types_comes_off_once(game):
    await party(game, None, "percentile", Mira=INVESTIGATOR)
    rolled = await player_rolls.roll(game.table, ANA, "sanity 1/2")
    await told(game, check("Mira", "Sanity", loss="1/2"))
    assert await count(game, "Mira", "Sanity") == (59 if rolled.roll.result.succeeds else 58)


@pytest.mark.parametrize(("defence", "roll", "mine", "theirs"), [
    ("Dodge", 40, 12, 12),  # a tie goes to one who dodges
    ("Dodge", 70, 10, 12),
    ("Fight back", 40, 10, 12),  # and against one who fights back
    ("Fight back", 20, 12, 10),
])  # fmt: skip
async def test_dodge_or_fight_back(horror, dice, defence, roll, mine, theirs):
    dice.load("cultist/0/0$", *percentile(40))
    dice.load("defence", *percentile(roll))
    await told(horror, fight(enemies=[group("Cultist", kind="thug")]))
    assert await choices(horror) == [("Dodge", 0), ("Fight back", 0)]
    await press(horror, "Mira", defence, "So.")
    assert (await count(horror, "Mira"), await count(horror, "Cultist")) == (mine, theirs)
    assert (await scene(horror)).up == "Mira"


async def test_one_choice_meets_all_of_a_rounds_attacks_and_a_gun_allows_none(horror, dice):
    dice.load("gunman/0/0$", *percentile(40))
    await told(
        horror, fight(enemies=[group("Cultist", 2, kind="thug"), group("Gunman", kind="thug", ranged=True)])
    )
    assert [each.about for each in await decisions(horror)] == ["Cultist 1, Cultist 2"]
    assert await count(horror, "Mira") == 10


@pytest.mark.parametrize(("damage", "has", "is_dead"), [
    ("6", ["major wound", "unconscious"], False),
    ("12", ["major wound", "dying"], False),
    ("13", ["major wound"], True),
])  # fmt: skip
async def test_a_major_wound(horror, dice, damage, has, is_dead):
    await set_options(horror, lethality="deadly")
    await told(horror, check("Mira", "Climb", ("failure", "resource", "HP", damage)))
    assert (await conditions(horror, "Mira"), (await thing(horror, "Mira")).dead) == (has, is_dead)


async def test_a_major_wound_can_fell_an_enemy_too(horror, dice):
    dice.load("mira/0/0$", *percentile(40))
    await told(
        horror,
        fight(
            attack("Mira", "Cultist", dice="6"), enemies=[group("Cultist", kind="thug")], surprised="enemies"
        ),
    )
    assert (await conditions(horror, "Cultist"), (await scene(horror)).present) == (
        ["major wound", "unconscious"],
        ("Cultist",),
    )


async def test_an_extreme_hit_does_the_most_damage(horror, dice):
    await set_line(horror, "Mira", "Damage bonus", "+1d4")
    await set_line(horror, "Mira", "item", "knife")
    await fight_controls.set_preferences(horror.table, ANA, standing_order="Dodge")
    dice.load("mira/0/0$", *percentile(10))
    await told(horror, fight(attack("Mira", "Cultist"), enemies=[group("Cultist", kind="thug")]))
    assert await count(horror, "Cultist") == 4


async def test_only_a_skill_that_has_succeeded_can_improve(horror, dice):
    dice.load("/", *percentile(10))
    await told(horror, check("Mira", "Spot Hidden"), check("Mira", "Listen"), check("Mira", "CON"))
    dice.load("/Listen$", *percentile(70))
    dice.load("gain", 7)
    await told(horror, ("advance", {"who": ["Mira"]}))
    stats = {each.name: each.text for each in (await thing(horror, "Mira")).section("stat")}
    assert (stats["Listen"], stats["Spot Hidden"], (await thing(horror, "Mira")).marked) == ("52", "60", ())


@pytest.fixture
async def crew(game, dice):
    await party(game, dice, "action-pool", Mira="Prowl: 2; Prowess: 1", Bram="")
    await told(game, track("clock", "The vault", size=8))
    return game


async def rolled(game, call):
    await told(game, call)
    await press(game, "Mira", "Roll", "So.")


JOB = (("partial or better", "clock", "vault"), ("partial or worse", "harm", "cut arm"))


async def test_terms_come_before_the_roll_with_a_push_and_an_assist(crew, dice):
    dice.load("/", 1, 2, 3, 5)
    await told(
        crew, check("Mira", "Prowl", *JOB, position="desperate", effect="great", bargain="You are seen.")
    )
    (asked,) = await decisions(crew)
    assert asked.terms == ("desperate", "great")
    assert [each.name for each in asked.choices] == ["Roll", "Push", "Bargain", "Assist", "Back out"]
    with pytest.raises(Exception, match="another player"):
        await press(crew, "Mira", "Assist")
    await press(crew, "Mira", "Assist", by=BEN)
    chosen = await press(crew, "Mira", "Push", "In.")
    assert "4d6 [1, 2, 3, 5] = 5: partial success" in chosen.move.text
    assert [await count(crew, name, "Stress") for name in ("Mira", "Bram")] == [2, 1]
    assert ((await thing(crew, "The vault")).value, await count(crew, "Mira", "XP")) == (3, 1)
    assert await conditions(crew, "Mira") == ["severe harm (cut arm)"]


async def test_resisting_lessens_harm_for_stress_and_keeps_what_was_won(crew, dice):
    dice.load("/", 4)
    await rolled(crew, check("Mira", "Prowl", *JOB, boosts=["Push"]))
    dice.load("resist", 2)
    await press(crew, "Mira", "Prowess", "Only a scratch.")
    assert (await conditions(crew, "Mira"), await count(crew, "Mira", "Stress")) == (
        ["lesser harm (cut arm)"],
        6,
    )
    assert (await thing(crew, "The vault")).value == 2
    await rolled(crew, check("Mira", "Prowl", JOB[0], boosts=["Assist by Bram"]))
    assert (await thing(crew, "The vault")).value == 3  # lesser harm costs a step of effect


async def test_code_closes_a_clock_that_it_fills_once_nobody_can_resist(crew, dice):
    dice.load("/", 4)
    await told(crew, track("clock", "Alarm", size=2), track("clock", "The vault", by=7))
    await rolled(crew, check("Mira", "Prowl", JOB[0], ("partial or worse", "clock", "Alarm")))
    assert [(await thing(crew, name)).done for name in ("The vault", "Alarm")] == [True, False]
    await crew.play("Let it ring.", "It rings.")
    assert ((await thing(crew, "Alarm")).done, await decisions(crew)) == (True, [])


async def test_a_groups_best_roll_stands_with_its_rollers_effect(crew, dice):
    await told(crew, change("Mira", ("condition", "lesser harm", 1)))
    dice.load("/", 1)
    dice.load("mira", 6, 1)
    await told(crew, check(["Bram", "Mira"], "Prowl", *JOB, together=True, effect="great"))
    assert ((await thing(crew, "The vault")).value, await conditions(crew, "Bram")) == (2, [])


async def test_stress_overflows_into_trauma_however_it_is_gained(crew):
    await set_line(crew, "Mira", "Stress", "8")
    await rolled(crew, check("Mira", "Prowl", boosts=["Push"]))
    await told(crew, change("Bram", ("resource", "Stress", 10)))
    for name in ("Mira", "Bram"):
        assert (await count(crew, name, "Stress"), await count(crew, name, "Trauma")) == (0, 1)


async def test_harm_that_finds_its_level_full_is_worse(crew, dice):
    dice.load("/", 1)
    for _ in range(3):
        await rolled(crew, check("Mira", "Prowl", JOB[1], position="controlled", boosts=["Assist by Bram"]))
    assert await conditions(crew, "Mira") == [
        "lesser harm (cut arm)",
        "lesser harm (cut arm 2)",
        "moderate harm (cut arm)",
    ]
    assert "(the party's)" in crew.section("scene")
    assert "fight" not in {each["name"] for each in crew.model.requests[-1]["tools"]}


@pytest.mark.parametrize(
    ("die", "theirs", "is_hurt", "xp"), [(6, 8, False, 0), (4, 8, True, 0), (1, 10, True, 1)]
)
async def test_in_moves_only_the_player_rolls_and_a_weak_hit_trades_blows(
    game, dice, die, theirs, is_hurt, xp
):
    await party(game, dice, "moves", Mira="Might +0; Armour: 0; HP 20/20")
    dice.load("/", die)
    dice.load("damage", 2)
    await told(game, fight(attack("Mira", "Brute"), enemies=[group("Brute", kind="brute")]))
    assert (await count(game, "Brute"), await count(game, "Mira"), await count(game, "Mira", "XP")) == (
        theirs,
        20 - 2 * is_hurt,
        xp,
    )


async def test_a_move_has_its_own_outcome(game, dice):
    await party(game, dice, "moves", Mira="Wits +0")
    dice.load("/", 4)
    assert "Ask one question" in await told(game, check("Mira", "read the scene"))


async def test_successes_over_the_defence_add_to_damage(game, dice):
    await party(game, dice, "success-pool", Mira="Body: 2; Brawl: 2; item: knife")
    dice.load("mira/0/0$", 8, 10, 3, 9)
    said = await told(
        game, fight(attack("Mira", "Thing"), does("Thing", "other"), enemies=[group("Thing", kind="monster")])
    )
    assert "4 successes vs 2" in said
    assert await count(game, "Thing", "Health") == 8


async def test_in_fate_shifts_fill_stress_and_then_need_a_consequence(game, dice):
    await party(game, dice, "fate", Mira="Athletics: +0; Notice: +0; Fate points 0/3")
    dice.load("/", 2)  # a blank
    await told(game, fight(enemies=[group("Baron", kind="villain")]))
    assert await choices(game) == [(f"{each} consequence", 0) for each in ("Mild", "Moderate", "Severe")] + [
        ("Take it", 0)
    ]
    await press(game, "Mira", "Mild consequence", "Bruised.")
    assert (await count(game, "Mira", "Stress boxes"), await conditions(game, "Mira")) == (
        1,
        ["mild consequence"],
    )
    await told(game, fight(does("Mira", "other")))
    await press(game, "Mira", "Take it", "Out.")
    assert ("taken out" in await conditions(game, "Mira"), (await scene(game)).fighters) == (True, ())


async def test_an_invoke_adds_two_to_the_same_dice(game, dice):
    await party(game, dice, "fate", Mira="Lore: +1")
    dice.load("/", 2)
    await told(game, check("Mira", "Lore", ("success", "item", "answer"), difficulty="Fair"))
    await press(game, "Mira", "Invoke for +2", "Of course.")
    assert (await count(game, "Mira", "Fate points"), await count(game, "Mira", "answer")) == (2, 1)


async def test_in_a_system_of_ones_own_an_attack_can_always_hit(game, dice):
    base = shipped_system("longtale")
    own = base.model_copy(
        update={"fight": base.fight.model_copy(update={"always_hits": True, "adds_stat": False})}
    )
    await party(game, dice, Mira="item: knife")
    await set_options(game, system="own", own_system=own)
    dice.load("/0$", 1)
    await told(game, fight(attack("Mira", "Ogre"), enemies=[group("Ogre", hp=20, damage="3")]))
    assert (await count(game, "Ogre"), await count(game, "Mira")) == (14, 9)


async def test_a_compel_takes_fate_points_past_their_refresh(game):
    await party(game, None, "fate", Mira="")
    await told(game, change("Mira", ("resource", "Fate points", 1)), ("pass_time", {"rest": "night"}))
    assert await count(game, "Mira", "Fate points") == 4


@pytest.mark.parametrize("key", SHIPPED)
async def test_every_turn_pays_for_the_definitions_so_they_stay_small(game, key):
    definitions = json.dumps([asdict(tool.spec) for tool in tools_for(shipped_system(key))])
    assert game.table.house.count(definitions) < 5200
