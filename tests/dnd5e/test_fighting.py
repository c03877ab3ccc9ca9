"""Weapons, features and monsters in a fight. Unless loaded, a d20 shows 10 and a die of damage 4."""

import pytest

from bot.domain.campaign import Lethality
from bot.domain.dnd5e.characters import Feature
from bot.domain.dnd5e.powers import Boons, Power, Timing
from bot.domain.errors import LongtaleError
from bot.domain.fights import Morale
from bot.engine.rules.dnd5e.monsters import monsters
from bot.engine.rules.dnd5e.stat_blocks import read_power
from bot.engine.state.referee import conditions
from tests.dnd5e.arena import dummy, hero, monster, use


def fighter(*items, level=5, **more):
    return hero("Mira", "Fighter", level, items or ["Longsword", "Shield", "Chain Mail"], **more)


def test_extra_attack_makes_both_attacks_and_moves_on_from_one_who_falls(arena):
    at = arena(fighter(), dummy("Rat 1", hp=5), dummy("Rat 2"))
    said = at.start(use("Mira", "Longsword", "Rat 1"))
    assert "d20 [10] + 6 = 16 vs 10: hit" in said
    assert (at.count("Rat 1"), at.lost("Rat 2")) == (0, 7)


@pytest.mark.parametrize(("face", "ac", "lost"), [(20, 40, 11), (1, 2, 0), (10, 16, 7), (10, 17, 0)])
def test_a_20_doubles_only_the_dice_and_a_1_always_misses(arena, face, ac, lost):
    at = arena(fighter(level=1, scores="16 10 10 10 10 10"), dummy(ac=ac - 1))
    at.load("mira/1/0/0$", face)
    at.load("mira/0/0/0$", face)
    at.start(use("Mira", "sword", "Dummy"))
    assert at.lost("Dummy") == lost


@pytest.mark.parametrize(
    ("item", "boons", "lost"),
    [
        ("Mace", Boons(resistances=("bludgeoning",)), 3),
        ("Mace", Boons(immunities=("bludgeoning",)), 0),
        ("Mace", Boons(vulnerabilities=("bludgeoning",)), 14),
        ("Mace", Boons(resistances=("nonmagical bludgeoning",)), 3),
        ("Mace +1", Boons(resistances=("nonmagical bludgeoning",)), 8),
    ],
)
def test_damage_types_and_magic_weapons(arena, item, boons, lost):
    at = arena(fighter(item, level=1), dummy(boons=boons))
    at.start(use("Mira", "Mace", "Dummy"))
    assert at.lost("Dummy") == lost


def test_any_advantage_and_any_disadvantage_cancel(arena):
    at = arena(fighter(level=1), dummy())
    for who, name in (("mira", "poisoned"), ("dummy", "restrained"), ("dummy", "blinded")):
        conditions.afflict(at.board, who, name)
    assert "d20 [10] + 5 = 15" in at.start(use("Mira", "Longsword", "Dummy"))


def test_rage_adds_damage_resists_blows_and_bars_spells(arena):
    at = arena(hero("Bram", "Barbarian", items=["Greataxe"], spells=["Light"]), monster("Ogre"))
    at.start(use("Bram", "Rage"), use("Bram", "Greataxe", "Ogre"))
    assert (at.lost("Ogre"), at.count("Bram", "Rage"), at.lost("Bram")) == (2 * (4 + 3 + 2), 2, (8 + 4) // 2)
    with pytest.raises(LongtaleError, match="while raging"):
        at.play(use("Bram", "Light"))


def test_a_turn_goes_on_until_its_action_is_used(arena):
    at = arena(hero("Bram", "Barbarian", items=["Greataxe"]), dummy())
    assert "still has an action" in at.start(use("Bram", "Rage"))
    with pytest.raises(LongtaleError, match="no bonus action left"):
        at.play(use("Bram", "Dash", is_bonus=True))
    assert at.board.scene.round == 1
    at.play(use("Bram", "Nothing"))
    assert at.board.scene.round == 2


def test_action_surge_gives_a_second_attack_action(arena):
    at = arena(fighter(), dummy())
    blow = use("Mira", "Longsword", "Dummy")
    at.start(blow, use("Mira", "Action Surge"), blow)
    assert (at.lost("Dummy"), at.count("Mira", "Action Surge")) == (28, 0)


@pytest.mark.parametrize(
    ("has_ally", "edge", "lost"), [(False, 0, 6), (True, 0, 18), (False, 1, 18), (True, -1, 6)]
)
def test_sneak_attack_needs_advantage_or_an_ally(arena, has_ally, edge, lost):
    at = arena(hero("Sly", "Rogue", items=["Shortbow"]), fighter(), dummy())
    at.start(
        use("Mira", "Dodge", move="dummy" * has_ally), use("Sly", "Shortbow", "Dummy", edge=edge), zone=1
    )
    assert at.lost("Dummy") == lost


def test_a_second_light_weapon_adds_no_modifier_and_no_second_sneak_attack(arena):
    at = arena(hero("Sly", "Rogue", items=["Shortsword", "Dagger"]), dummy())
    at.start(use("Sly", "Shortsword", "Dummy", edge=1), use("Sly", "Dagger", "Dummy", edge=1))
    assert at.lost("Dummy") == (4 + 3 + 12) + 4


@pytest.mark.parametrize(("edition", "slots"), [(2024, 4), (2014, 3)])
def test_a_smite_is_spent_only_on_a_hit_and_does_more_to_the_undead(arena, edition, slots):
    at = arena(hero("Pia", "Paladin", 4, ["Mace"], edition=edition), dummy(type="undead"))
    at.set("Pia", "Level 1 slots", 4)
    smiting = use("Pia", "Mace", "Dummy", extras=("Divine Smite",))
    at.load("round_1 pia /0/0$", 1)
    at.start(smiting)
    assert (at.lost("Dummy"), at.count("Pia", "Level 1 slots")) == (0, 4)
    at.play(smiting)  # from 2024 the first of a day is free
    assert (at.lost("Dummy"), at.count("Pia", "Level 1 slots")) == (7 + 12, slots)


def test_a_smite_is_offered_after_a_hit_and_doubles_on_a_critical_one(arena):
    at = arena(hero("Pia", "Paladin", 4, ["Mace"]), dummy())
    at.load("pia /0/0$", 20)
    at.start(use("Pia", "Mace", "Dummy"))
    at.choose("Pia", "Divine Smite")
    assert at.lost("Dummy") == 11 + 16


def test_flurry_of_blows_and_stunning_strike_spend_focus(arena):
    at = arena(hero("Wen", "Monk"), dummy())
    said = at.start(
        use("Wen", "Unarmed Strike", "Dummy", extras=("Stunning Strike",)),
        use("Wen", "Flurry of Blows", "Dummy"),
    )
    assert (at.lost("Dummy"), at.count("Wen", "Focus Points")) == (4 * 7, 3)
    assert "Dummy cannot act: stunned" in said
    assert at.conditions("Dummy") == []


@pytest.mark.parametrize(
    ("weapon", "face", "expected"),
    [
        ("Greatsword", 2, "Dummy takes 3"),
        ("Maul", 10, "Dummy: now prone"),
        ("Longsword", 10, "Dummy: now sapped"),
        ("Rapier", 10, "(vexed): 2d20kh1"),
        ("Greataxe", 10, "Mira hits Other for 4"),
    ],
)
def test_weapon_masteries(arena, weapon, face, expected):
    at = arena(fighter(weapon, masteries=(weapon,)), dummy(), dummy("Other"))
    at.load("mira /0/0$", face)
    at.start(use("Other", "Move", move="mira"), use("Dummy", "Move", move="mira"), first="enemies")
    assert expected in at.play(use("Mira", weapon, "Dummy"))


def test_leaving_a_foe_provokes_unless_one_disengages(arena):
    at = arena(fighter("Mace", level=20), monster("Ogre"))
    at.start(first="enemies")
    assert "Ogre: opportunity attack" in at.play(use("Mira", "Dodge", move="away"))
    assert "opportunity" not in at.play(use("Mira", "Disengage", move="away"))


def test_a_target_out_of_reach_spends_nothing_and_the_player_chooses_again(arena):
    at = arena(hero("Bram", "Barbarian", 1, ["Greataxe", "Javelin"]), dummy())
    said = at.start(use("Bram", "Rage"), use("Bram", "Greataxe", "Dummy"), zone=2)
    assert "Dummy is about 60 feet off" in said
    assert (at.count("Bram", "Rage"), at.board.fight.awaited) == (2, ("bram",))
    assert "Javelin at Dummy: d20" in at.play(use("Bram", "Javelin", "Dummy"))


@pytest.mark.parametrize(
    ("kind", "level", "by_post", "expected"),
    [("Monk", 6, False, "Wen hits Dummy"), ("Fighter", 1, True, "Wen: Dash")],
)
def test_the_quick_cover_two_zones_and_by_post_the_rest_dash(arena, kind, level, by_post, expected):
    at = arena(hero("Wen", kind, level, ["Mace"]), dummy(), by_post=by_post)
    assert expected in at.start(use("Wen", "Mace", "Dummy"), zone=2)


def test_past_its_normal_range_a_throw_has_disadvantage(arena):
    at = arena(fighter("Javelin", level=1), dummy())
    assert "(long range): 2d20kl1" in at.start(use("Mira", "Javelin", "Dummy"), zone=3)


def test_a_versatile_weapon_goes_by_the_hands_that_are_chosen(arena):
    at = arena(fighter(level=1), dummy())
    assert "1d10 [4] + 3" in at.start(use("Mira", "Longsword", "Dummy", choice="two-handed"))


def test_a_sheets_bare_note_of_a_known_feature_keeps_its_rules(arena):
    noted = Feature(
        "Second Wind", text="Heal a bit.", power=Power(name="Second Wind", timing=Timing.BONUS), uses=1
    )
    at = arena(fighter(features=[noted]))
    at.set("Mira", "HP", 1)
    at.use(use("Mira", "Second Wind"))
    assert at.count("Mira") == 10


def test_uncanny_dodge_halves_one_hit_a_round(arena):
    at = arena(hero("Sly", "Rogue"), monster("Ogre", "Ogre 1"), monster("Ogre", "Ogre 2"))
    at.start(first="enemies")
    assert at.lost("Sly") == 6 + 12


def test_a_grapple_holds_until_it_is_escaped(arena):
    at = arena(fighter(), dummy())
    at.start(use("Mira", "Grapple", "Dummy"), use("Mira", "Nothing"), use("Dummy", "Nothing"))
    assert at.conditions("Dummy") == ["grappled"]
    at.load("dummy", 14)
    assert "no longer grappled" in at.play(use("Mira", "Nothing"), use("Dummy", "Escape"))


def down(arena, **terms):
    at = arena(fighter(), hero("Ilsa", "Cleric", spells=["Healing Word"]), dummy(), **terms)
    at.set("Mira", "HP", 0)
    return at


@pytest.mark.parametrize(
    ("faces", "hp", "dead", "left"),
    [((10, 9, 10, 10), 0, False, ["stable"]), ((9, 1), 0, True, []), ((9, 20), 1, False, [])],
)
def test_death_saves(arena, faces, hp, dead, left):
    at = down(arena)
    for number, face in enumerate(faces, start=1):
        at.load(f"round_{number} down$", face)
    at.start(use("Ilsa", "Nothing"))
    for _ in faces[1:]:
        at.play(use("Ilsa", "Nothing"))
    assert (at.count("Mira"), at.board.sheets["mira"].dead, at.conditions("Mira")) == (hp, dead, left)
    assert at.count("Mira", "Death failures") is None


@pytest.mark.parametrize("lethality", [Lethality.GENTLE, Lethality.FAIR])
def test_a_kinder_table_loses_nobody_unwarned(arena, lethality):
    at = arena(fighter(level=1), hero("Ilsa", "Cleric"), monster("Tarrasque"), lethality=lethality)
    at.start(use("Tarrasque", "Bite", "Mira"), first="enemies")
    assert at.count("Mira") == 0
    assert not at.board.sheets["mira"].dead


def test_massive_damage_kills_outright(arena):
    at = arena(fighter(level=1), monster("Tarrasque"))
    at.start(use("Tarrasque", "Bite", "Mira"), first="enemies")
    assert at.board.sheets["mira"].dead


def test_healing_brings_someone_round_and_clears_their_death_saves(arena):
    at = down(arena)
    at.load("down$", 2)
    at.start(use("Ilsa", "Nothing"))
    assert at.count("Mira", "Death failures") == 1
    at.play(use("Ilsa", "Healing Word", "Mira"))
    assert (at.count("Mira"), at.count("Mira", "Death failures")) == (11, None)


@pytest.mark.parametrize(("items", "is_stable"), [([], False), (["Healer’s Kit"], True)])
def test_a_healers_kit_stabilises_with_no_check(arena, items, is_stable):
    at = arena(fighter(), hero("Ilsa", "Cleric", items=items), dummy())
    at.set("Mira", "HP", 0)
    at.load("down$", 10)
    at.load("ilsa", 1)
    at.start(use("Ilsa", "Stabilise", "Mira"))
    assert ("stable" in at.conditions("Mira")) is is_stable


def test_a_hit_from_close_by_on_the_dying_is_two_failures(arena):
    at = arena(fighter(), hero("Ilsa", "Cleric"), monster("Tough"))
    at.set("Mira", "HP", 0)
    at.load("tough", 19)
    at.load("damage", 1)
    at.start(use("Tough", "Mace", "Mira", finishes=True), first="enemies")
    assert at.count("Mira", "Death failures") == 2


def test_exhaustion_takes_2_a_level_and_a_long_rest_eases_it(arena):
    at = arena(fighter(level=1), dummy(hp=1))
    for _ in range(2):
        conditions.afflict(at.board, "mira", "exhausted")
    assert "(exhaustion -4): d20 [10] + 5 - 4 = 11" in at.start(use("Mira", "Longsword", "Dummy"))
    at.rest("long")
    assert at.conditions("Mira") == ["exhaustion 1"]


def test_a_dragon_breathes_takes_legendary_actions_and_recharges(arena):
    party = [hero(name, "Barbarian", 20, scores="10 10 20 10 10 10") for name in ("Ana", "Ben")]
    at = arena(*party, monster("Adult Red Dragon", "Red"))
    said = at.start(first="enemies", zone=1)
    assert "vs 21: failure" in said
    assert (at.lost("Ana"), at.lost("Ben"), at.count("Red", "Fire Breath")) == (68, 68, 0)
    said = at.play(use("Ana", "Nothing"), use("Ben", "Nothing"))
    assert (said.count("Red casts Scorching Ray"), said.count("Red: Pounce")) >= (1, 1)
    at.load("recharge", 5)
    assert "Fire Breath has recharged" in at.play(use("Ana", "Nothing"), use("Ben", "Nothing"))


def test_a_monster_that_is_told_one_attack_makes_its_whole_multiattack(arena):
    at = arena(fighter(level=20), monster("Owlbear"))
    assert at.start(use("Owlbear", "Rend", "Mira"), first="enemies").count("Rend at Mira") == 2


def test_a_ghouls_claw_paralyses_until_the_end_of_the_targets_turn(arena):
    at = arena(fighter("Mace", level=20), hero("Ilsa", "Cleric"), monster("Ghoul"))
    at.load("save", 1)
    at.start(use("Ghoul", "Claw", "Mira"), first="enemies")
    assert "Mira cannot act: paralyzed" in at.said + at.play(use("Ilsa", "Nothing"), use("Ghoul", "Nothing"))
    assert at.conditions("Mira") == []


def test_a_troll_regenerates_unless_it_is_burned(arena):
    at = arena(hero("Ilsa", "Wizard", 20, ["Mace"], ["Fire Bolt"]), monster("Troll"))
    at.load("ilsa /0/0$", 19)
    at.start(use("Ilsa", "Mace", "Troll"), use("Troll", "Nothing"))
    assert at.lost("Troll") == 0
    at.play(use("Ilsa", "Fire Bolt", "Troll"), use("Troll", "Nothing"))
    assert at.lost("Troll") == 16


def test_a_feature_from_another_book_spends_its_counter_and_takes_the_gms_numbers(arena):
    at = arena(fighter(features=[Feature("Storm Shout", text="Thunder rolls out of you.", uses=2)]), dummy())
    assert "Thunder rolls out of you" in at.start(use("Mira", "Storm Shout"))
    at.play(
        use("Mira", "Storm Shout", "Dummy", ruled=read_power("It: range 30 ft, CON save DC 13, 2d8 thunder"))
    )
    assert (at.count("Mira", "Storm Shout"), at.lost("Dummy")) == (0, 8)
    with pytest.raises(LongtaleError, match="only Storm Shout 0/2"):
        at.play(use("Mira", "Storm Shout"))


def test_a_manoeuvre_from_another_book_is_spent_on_a_hit(arena):
    trip = Feature(
        "Trip Attack", text="When you hit, you can expend one superiority die to knock the target down."
    )
    at = arena(fighter(features=[trip, Feature("Superiority Dice", uses=4)]), dummy())
    at.load("mira/0/0/0$", 1)
    ruled = read_power("It: 1d8; STR save DC 13: prone")
    said = at.start(use("Mira", "Longsword", "Dummy", extras=("Trip Attack",), ruled=ruled))
    assert (at.lost("Dummy"), at.count("Mira", "Superiority Dice")) == (7 + 4, 3)
    assert "Dummy: now prone" in said


@pytest.mark.parametrize(("milestones", "level", "xp"), [(False, 2, 450), (True, 1, 0)])
def test_a_won_fight_gives_experience_unless_the_table_uses_milestones(arena, milestones, level, xp):
    at = arena(fighter(level=1), monster("Ogre", hp=1), milestones=milestones)
    at.start(use("Mira", "", "Ogre"))
    assert (at.board.sheets["mira"].build.classes[0].level, at.count("Mira", "XP")) == (level, xp)
    assert at.count("Mira") == 4 + 8 * level


def test_every_monster_fights_two_seeded_rounds_and_uses_each_of_its_powers(arena):
    party = [hero(name, "Barbarian", 20, ["Club"], scores="10 10 30 10 10 10") for name in ("Ana", "Ben")]
    idle = []
    for block in monsters().values():
        at = arena(*party, monster(block, "It"), seed=block.name)
        said = at.start(first="enemies", zone=1)
        if at.board.scene.fight:
            said += at.play(use("Ana", "Club", "It"), use("Ben", "Club", "It"))
        assert "It cannot do what they meant" not in said, said
        idle += [block.name] * ("It, " not in said and "It:" not in said and "It casts" not in said)
        for power in block.powers:
            if power.timing in ("action", "bonus action") and power.effects:
                at = arena(*party, monster(block, "It"), seed=power.name)
                assert power.name in at.start(use("It", power.name, "Ana"), first="enemies"), (
                    block.name,
                    power.name,
                )
    assert len(monsters()) == 331
    assert idle == []


def losing(arena, *foes):
    """A fight in which all but the first foe are down, and any test of nerve fails."""
    at = arena(fighter("Longbow"), *foes)
    at.load("nerve", 1)
    at.start(morale=Morale.FLEES, zone=1)
    for each in foes[1:]:
        at.set(each.name, "HP", 0)
    return at


@pytest.mark.parametrize(("leader", "runs"), [("Ogre", False), ("Skeleton", False), ("Goblin Warrior", True)])
def test_who_runs_when_the_minions_are_down(arena, leader, runs):
    at = losing(arena, monster(leader), *(monster("Goblin Warrior", f"Gob {n}") for n in (1, 2, 3)))
    at.play(use("Mira", "Dodge"))
    assert ("fleeing" in at.conditions(leader)) is runs


@pytest.mark.parametrize("is_let_go", [False, True])
def test_one_who_runs_is_in_range_for_a_round(arena, is_let_go):
    at = losing(arena, *(monster("Bandit", f"Bandit {n}") for n in (1, 2, 3)))
    at.play(use("Mira", "Dodge"))
    assert (at.board.stances["bandit 1"].zone, at.board.fight.awaited) == (3, ("mira",))
    said = at.play(ends=True) if is_let_go else at.play(use("Mira", "Dodge"))
    assert ("Bandit 1 gets away" in said) is not is_let_go
    assert (at.board.scene.fight, at.conditions("Bandit 1"), at.count("Mira", "XP")) == (None, [], 6575)
