"""Turns as tables really take them, where rules meet. Unless loaded, a d20 shows 10 and a die of damage 4."""

from dataclasses import replace

import pytest

from bot.domain.campaign import Lethality
from bot.domain.dnd5e.powers import Boons
from bot.engine.rules.dnd5e.stat_blocks import read_power
from bot.engine.state.referee import conditions, positions
from tests.dnd5e.arena import dummy, hero, monster, use


def caster(kind, *spells, level=5, **more):
    return hero("Ana", kind, level, ["Mace"], spells, **more)


def attack_rolls(said):
    return said.count(": hit") + said.count(": miss")


def is_engaged(at, who):
    return bool(positions.engaged_with(at.board, who.lower()))


@pytest.mark.parametrize(
    ("condition", "goes_on"), [("stunned", True), ("paralyzed", True), ("petrified", False)]
)
def test_a_helpless_last_foe_is_still_fought_unless_it_lasts(arena, condition, goes_on):
    at = arena(caster("Cleric"), dummy())
    at.start()
    conditions.afflict(at.board, "dummy", condition)
    at.play()
    assert bool(at.board.scene.fight) is goes_on


def test_a_foe_held_before_the_fight_is_fought(arena):
    at = arena(caster("Cleric", "Hold Person"), dummy())
    at.use(use("Ana", "Hold Person", "Dummy"))
    at.start(use("Ana", "Mace", "Dummy"))
    assert (at.lost("Dummy"), bool(at.board.scene.fight)) == (11, True)


def test_a_lone_troll_gets_up_unless_it_is_burned(arena):
    at = arena(caster("Wizard", "Fire Bolt"), monster("Troll", ac=10))
    at.set("Troll", "HP", 1)
    assert "unless it takes acid or fire" in at.start(use("Ana", "Mace", "Troll"), use("Troll", "Nothing"))
    assert (at.count("Troll"), bool(at.board.scene.fight)) == (15, True)
    at.set("Troll", "HP", 1)
    assert "party has won" in at.play(use("Ana", "Fire Bolt", "Troll"))


@pytest.mark.parametrize(
    ("word", "zone", "left"), [("", 1, []), ("Flee!", 4, []), ("grovel", 1, ["prone"]), ("approach", 0, [])]
)
def test_a_monster_obeys_command_whatever_it_meant_to_do(arena, word, zone, left):
    at = arena(caster("Cleric", "Command"), monster("Ogre"))
    at.start(use("Ana", "Command", "Ogre", choice=word), use("Ogre", "Greatclub", "Ana"), zone=1)
    assert (at.lost("Ana"), at.board.stances["ogre"].zone, at.conditions("Ogre")) == (0, zone, left)


@pytest.mark.parametrize(
    "typed", ["Turn Undead", "Channel Divinity: Turn Undead", "Channel Divinity (Turn Undead)"]
)
def test_turn_undead_reaches_thirty_feet_and_drives_them_off(arena, typed):
    at = arena(caster("Cleric", level=2, edition=2014), monster("Skeleton"))
    at.start(use("Ana", typed), zone=1)
    assert (at.lost("Ana"), at.board.stances["skeleton"].zone, at.count("Ana", "Channel Divinity")) == (
        0,
        3,
        0,
    )


def test_the_frightened_go_no_closer(arena):
    at = arena(caster("Cleric"), monster("Wolf"))
    scare = read_power("Scare: range 60 ft, WIS save DC 30, frightened for 1 min")
    at.start(use("Ana", "Scare", "Wolf", ruled=scare), zone=1)
    assert (at.lost("Ana"), is_engaged(at, "Wolf")) == (0, False)
    at.play(use("Ana", "Nothing"), use("Wolf", "Howl", "Ana", ruled=scare))
    assert "frightened, and cannot go closer" in at.play(use("Ana", "Mace", "Wolf"))


def test_a_spiritual_weapon_strikes_from_close_by(arena):
    at = arena(caster("Cleric", "Spiritual Weapon"), dummy("Near"), dummy("Far"))
    at.start(use("Ana", "Mace", "Near"), use("Near", "Nothing"), use("Far", "Nothing"), together=False)
    assert "disadvantage" not in at.play(use("Ana", "Spiritual Weapon", "Far"))
    assert at.lost("Far") == 7


@pytest.mark.parametrize(
    ("sheet", "way"),
    [
        (caster("Wizard", "Misty Step"), "Misty Step"),
        (caster("Monk"), "Step of the Wind"),
        (caster("Monk", edition=2014), "Step of the Wind"),
        (caster("Monk"), "Step of the Wind: Disengage"),
        (caster("Rogue"), "Cunning Action: Disengage"),
    ],
)
def test_ways_of_leaving_that_do_not_provoke(arena, sheet, way):
    at = arena(sheet, monster("Ogre"))
    at.start(use("Ana", "Mace", "Ogre"), use("Ogre", "Nothing"))
    said = at.play(use("Ana", way, move="away"))
    assert ("opportunity" in said, at.board.stances["ana"].zone < 0) == (False, True)
    assert "still has an action" in said


def test_misty_step_leaves_a_grip(arena):
    at = arena(caster("Wizard", "Misty Step"), monster("Ogre"))
    at.start(use("Ogre", "Grapple", "Ana"), first="enemies")
    assert at.conditions("Ana") == ["grappled"]
    at.play(use("Ana", "Misty Step"))
    assert (at.conditions("Ana"), is_engaged(at, "Ana")) == ([], False)


@pytest.mark.parametrize(
    ("kind", "named", "rolls"),
    [
        ("Fighter", ["Shortsword", "Scimitar"], 3),
        ("Fighter", ["Two-weapon fighting"], 3),
        ("Fighter", ["Shortsword", "off-hand attack"], 3),
        ("Fighter", ["Shortsword", "Scimitar", "Second Wind"], 2),
        ("Fighter", ["Quarterstaff", "Shortsword"], 2),
        ("Fighter", ["Action Surge", "Quarterstaff", "Quarterstaff"], 4),
        ("Fighter", ["Light Crossbow"], 1),
        ("Monk", ["Quarterstaff", "Unarmed Strike"], 3),
        ("Monk", ["Quarterstaff", "Unarmed Strike", "Flurry of Blows"], 4),
    ],
)
def test_a_turn_has_all_its_attacks_and_no_more(arena, kind, named, rolls):
    items = ["Shortsword", "Scimitar", "Quarterstaff", "Light Crossbow"]
    at = arena(hero("Ana", kind, 5, items), dummy())
    assert attack_rolls(at.start(*(use("Ana", each, "Dummy") for each in named))) == rolls


@pytest.mark.parametrize("order", [("Scimitar", "Shortsword"), ("Shortsword", "Scimitar")])
def test_nick_leaves_the_bonus_action_whichever_weapon_is_first(arena, order):
    at = arena(hero("Ana", "Fighter", 5, order, masteries=("Scimitar",)), dummy())
    at.set("Ana", "HP", 1)
    said = at.start(*(use("Ana", each, "Dummy") for each in order), use("Ana", "Second Wind"))
    assert (attack_rolls(said), at.count("Ana")) == (3, 10)


@pytest.mark.parametrize(("named", "rolls"), [(["Action Surge", "Mace", "Mace"], 5), (["Dash", "Mace"], 2)])
def test_haste_gives_one_small_action_a_turn(arena, named, rolls):
    at = arena(caster("Fighter"), dummy())
    conditions.afflict(at.board, "ana", "Haste")
    assert attack_rolls(at.start(*(use("Ana", each, "Dummy") for each in named))) == rolls


@pytest.mark.parametrize("typed", ["Smite", "Paladin's Smite", "Divine Smite"])
def test_a_smite_by_any_name(arena, typed):
    at = arena(caster("Paladin", level=2), dummy())
    at.start(use("Ana", "Mace", "Dummy", extras=(typed,)))
    assert at.lost("Dummy") == 7 + 8


def test_a_harmful_spell_ends_invisibility(arena):
    at = arena(caster("Wizard", "Invisibility", "Magic Missile"), dummy())
    at.use(use("Ana", "Invisibility"))
    at.start(use("Ana", "Magic Missile", "Dummy"))
    assert "invisible" not in at.conditions("Ana")


def test_someone_healed_in_their_sides_turn_stands_up_to_act(arena):
    at = arena(caster("Cleric", "Healing Word"), hero("Mira", "Fighter", 1, ["Mace"]), dummy())
    at.start()
    at.set("Mira", "HP", 0)
    at.play(use("Ana", "Healing Word", "Mira"), use("Ana", "Nothing"))
    assert "disadvantage" not in at.play(use("Mira", "Mace", "Dummy"))


def test_spirit_guardians_catch_whoever_comes_close_once_a_turn(arena):
    at = arena(caster("Cleric", "Spirit Guardians"), monster("Ogre"))
    at.start(use("Ana", "Spirit Guardians"), use("Ogre", "Move", move="ana"), zone=1)
    assert at.lost("Ogre") == 12
    at.play(use("Ana", "Nothing"), use("Ogre", "Nothing"))
    assert at.lost("Ogre") == 24


@pytest.mark.parametrize(
    ("sheet", "using"), [(caster("Monk"), "Flurry of Blows"), (monster("Troll", "Ana"), "")]
)
def test_several_blows_outside_a_fight(arena, sheet, using):
    at = arena(sheet, dummy())
    at.use(use("Ana", using, "Dummy"))
    assert at.lost("Dummy") > 0


def test_two_who_vex_one_foe_each_keep_their_advantage(arena):
    pair = [hero(name, "Fighter", 1, ["Rapier"], masteries=("Rapier",)) for name in ("Ana", "Ben")]
    at, attacks = arena(*pair, dummy()), [use(each.name, "Rapier", "Dummy") for each in pair]
    at.start(*attacks)
    assert at.play(*attacks).count("vexed):") == 2
    assert at.conditions("Dummy")[:2] == ["vexed", "vexed (Ben)"]


@pytest.mark.parametrize(("boons", "sleeps"), [(Boons(), True), (Boons(immunities=("exhaustion",)), False)])
def test_sleep_spares_the_tireless(arena, boons, sleeps):
    at = arena(caster("Wizard", "Sleep"), dummy(boons=boons))
    at.use(use("Ana", "Sleep", "Dummy"))
    assert bool(at.conditions("Dummy")) is sleeps


def test_lay_on_hands_cures_poison_for_five_points(arena):
    at = arena(caster("Paladin"))
    conditions.afflict(at.board, "ana", "poisoned")
    at.set("Ana", "HP", 1)
    at.use(use("Ana", "Lay on Hands", "Ana", choice="cure poison"))
    assert (at.conditions("Ana"), at.count("Ana"), at.count("Ana", "Lay on Hands")) == ([], 1, 20)


def test_a_reaction_named_while_its_button_is_open_answers_it(arena):
    at = arena(caster("Wizard", "Counterspell"), monster("Mage"))
    at.start(use("Mage", "Fireball", "Ana"), first="enemies")
    at.play(use("Ana", "Counterspell", "Mage"))
    assert (at.lost("Ana"), at.count("Ana", "Level 3 slots"), at.choices("Ana")) == (0, 1, [])


@pytest.mark.parametrize(
    ("sheet", "name", "counter", "left"),
    [(caster("Barbarian"), "Rage", "Rage", 2), (caster("Warlock", "Hex"), "Hex", "Pact slots", 1)],
)
def test_naming_what_is_still_in_force_costs_nothing(arena, sheet, name, counter, left):
    at = arena(sheet, dummy())
    for play in (at.start, at.play):
        play(use("Ana", name, "Dummy"), use("Ana", "Mace", "Dummy"))
    assert at.count("Ana", counter) == left


def test_rage_ends_concentration(arena):
    at = arena(caster("Barbarian"))
    conditions.afflict(at.board, "ana", "concentrating (Hex)")
    at.use(use("Ana", "Rage"))
    assert at.conditions("Ana") == ["Rage"]


def test_darts_are_split_as_they_are_named(arena):
    at = arena(caster("Wizard", "Magic Missile"), dummy("A"), dummy("B"))
    at.start(use("Ana", "Magic Missile", "A", "B", "B"))
    assert (at.lost("A"), at.lost("B")) == (5, 10)


def test_shield_stops_magic_missile(arena):
    at = arena(caster("Wizard", "Shield"), monster("Night Hag", "Hag"))
    at.start(use("Hag", "Magic Missile", "Ana"), first="enemies")
    at.choose("Ana", "Shield")
    assert (at.lost("Ana"), at.count("Ana", "Level 1 slots")) == (0, 3)


@pytest.mark.parametrize("ends_fight", [False, True])
def test_a_web_can_be_escaped_and_ends_with_the_fight(arena, ends_fight):
    at = arena(caster("Cleric"), monster("Giant Spider", "Spider"))
    at.start(use("Spider", "Web", "Ana"), first="enemies", zone=1)
    assert at.conditions("Ana") == ["restrained"]
    at.play(ends=True) if ends_fight else at.play(use("Ana", "Escape"), use("Spider", "Nothing"))
    assert at.conditions("Ana") == []


@pytest.mark.parametrize(("lethality", "dead"), [(Lethality.DEADLY, True), (Lethality.GENTLE, False)])
def test_a_maximum_drained_to_nothing_kills_or_comes_back_as_it_was(arena, lethality, dead):
    at = arena(caster("Wizard", level=1), monster("Wight"), lethality=lethality)
    at.load("save", 1)
    at.load("damage", 8)
    at.use(use("Wight", "Life Drain", "Ana"))
    assert at.board.sheets["ana"].dead is dead
    conditions.end_named(at.board, "ana", "drained")
    at.use()
    assert at.board.sheets["ana"].health.maximum == 8


def test_sneak_attack_comes_again_with_an_opportunity_attack(arena):
    at = arena(hero("Ana", "Rogue", 1, ["Rapier"]), hero("Ben", "Fighter", 1, ["Mace"]), dummy())
    said = at.start(
        use("Ben", "Mace", "Dummy"), use("Ana", "Rapier", "Dummy"), use("Dummy", "Move", move="away")
    )
    assert said.count("Sneak Attack") == 2


def test_help_for_the_fallen_finds_them_and_is_not_wasted(arena):
    at = arena(caster("Cleric", "Revivify", "Healing Word"), replace(hero("Ben", "Fighter"), dead=True))
    at.set("Ben", "HP", 0)
    assert "nothing for the dead" in at.use(use("Ana", "Healing Word", "Ben"))
    at.use(use("Ana", "Revivify"))
    assert "Nobody is in need" in at.use(use("Ana", "Revivify"))
    assert [at.count("Ben"), *(at.count("Ana", f"Level {it} slots") for it in (1, 3))] == [1, 4, 1]


def test_aid_cast_again_higher_gives_the_difference(arena):
    at = arena(caster("Cleric", "Aid"))
    before = at.count("Ana")
    at.use(use("Ana", "Aid"), use("Ana", "Aid", slot=3), use("Ana", "Aid"))
    assert (at.count("Ana"), at.lost("Ana")) == (before + 10, 0)


def test_a_ghoul_claws_whoever_is_not_yet_paralysed(arena):
    at = arena(caster("Wizard"), monster("Ghoul"))
    assert "Claw" in at.start(first="enemies")


def test_a_half_orcs_critical_hit_has_one_more_die(arena):
    at = arena(caster("Fighter", level=1, edition=2014, species="Half-Orc"), dummy())
    at.load("ana/0/0/0$", 20)
    at.start(use("Ana", "Mace", "Dummy"))
    assert at.lost("Dummy") == 3 * 4 + 3


def test_inspiration_is_kept_from_an_attack_that_rolled_a_1(arena):
    at = arena(hero("Ana", "Fighter", 1, ["Mace"]), hero("Ben", "Bard"), dummy(ac=8))
    at.use(use("Ben", "Bardic Inspiration", "Ana"))
    at.load("ana/0/0/0$", 1)
    at.start(use("Ana", "Mace", "Dummy"))
    assert (at.lost("Dummy"), at.conditions("Ana")) == (0, ["Bardic Inspiration"])


def test_an_attacker_who_is_grabbed_on_the_way_strikes_whoever_holds_them(arena):
    at = arena(caster("Fighter"), monster("Bugbear Warrior", "Bugbear", ac=5, hp=99), dummy())
    at.start(use("Ana", "Mace", "Bugbear", "Dummy"), use("Bugbear", "Nothing"), together=False)
    assert (at.conditions("Ana"), at.lost("Bugbear"), at.lost("Dummy")) == (["grappled"], 14, 0)


def test_a_spare_attack_goes_to_the_nearest_who_is_awake(arena):
    at = arena(caster("Fighter"), dummy("Rat 1", hp=1), dummy("Rat 2"), dummy("Sleeper"), dummy("Wolf"))
    at.start(together=False)
    at.board.change_stance("rat 2", zone=1)
    conditions.afflict(at.board, "sleeper", "Hypnotic Pattern")
    at.play(use("Ana", "Mace", "Rat 1"))
    assert [at.lost(each) for each in ("Rat 2", "Sleeper", "Wolf")] == [0, 0, 7]


def test_a_monster_does_not_end_its_own_spell_with_another(arena):
    at = arena(caster("Fighter"), monster("Cultist Fanatic", "Oss"))
    at.load("save", 1)
    said = at.start(first="enemies", zone=1)
    assert ("Hold Person" in said, "Spiritual Weapon" in said) == (True, False)


def test_a_priest_who_is_pressed_casts_spirit_guardians(arena):
    at = arena(caster("Fighter"), monster("Priest"))
    assert "casts Spirit Guardians" in at.start(use("Ana", "Mace", "Priest"))


def test_a_wizard_keeps_the_reaction_for_shield(arena):
    at = arena(caster("Wizard", "Shield"), dummy())
    assert "opportunity" not in at.start(use("Ana", "Mace", "Dummy"), use("Dummy", "Move", move="away"))


def test_a_roll_and_a_condition_say_what_is_behind_them(arena):
    at = arena(caster("Bard", "Hypnotic Pattern", features=["Savage Attacker"]), dummy())
    assert "Savage Attacker" in at.start(use("Ana", "Mace", "Dummy"))
    assert "cannot act: charmed (Hypnotic Pattern)" in at.play(use("Ana", "Hypnotic Pattern", "Dummy"))


@pytest.mark.parametrize(
    ("spell", "slot", "minutes", "concentrates"),
    [
        ("Hex", 1, 60, True),
        ("Hex", 4, 480, True),
        ("Bestow Curse", 4, 10, True),
        ("Bestow Curse", 5, 480, False),
    ],
)
def test_a_higher_slot_lasts_longer(arena, spell, slot, minutes, concentrates):
    at = arena(caster("Wizard", spell, level=9), dummy())
    at.use(use("Ana", spell, "Dummy", slot=slot))
    (line,) = at.board.sheets["dummy"].section("condition")
    assert (line.effect.minutes, bool(at.conditions("Ana"))) == (minutes, concentrates)


@pytest.mark.parametrize(("edition", "gained"), [(2024, 8), (2014, None)])
def test_dark_ones_blessing_comes_of_a_friends_kill_close_by(arena, edition, gained):
    warlock = caster("Warlock", features=["Dark One's Blessing"], edition=edition)
    at = arena(warlock, hero("Ben", "Fighter", 1, ["Mace"]), dummy(hp=10))
    at.start(use("Ana", "Mace", "Dummy"), use("Ben", "Mace", "Dummy"))
    assert (at.count("Dummy"), at.count("Ana", "Temp HP") or None) == (0, gained)


@pytest.mark.parametrize(("ranged", "weapon"), [(False, "Scimitar"), (True, "Light Crossbow")])
def test_a_bandit_in_the_same_zone_closes_in_unless_placed_to_shoot(arena, ranged, weapon):
    at = arena(caster("Fighter"), monster("Bandit"))
    assert f"{weapon} at Ana" in at.start(first="enemies", ranged=ranged)


@pytest.mark.parametrize(("armour", "lost"), [("Splint Armor", 10), ("Adamantine Splint Armor", 6)])
def test_adamantine_armour_turns_a_critical_hit(arena, armour, lost):
    at = arena(hero("Ana", "Fighter", items=[armour]), monster("Tough"))
    at.load("tough/0/0/0$", 20)
    at.start(use("Tough", "Mace", "Ana"), first="enemies")
    assert at.lost("Ana") == lost


def test_a_bugbear_has_advantage_on_someone_it_holds(arena):
    at = arena(caster("Fighter"), monster("Bugbear Warrior", "Bugbear"))
    at.start(use("Bugbear", "Grab", "Ana"), first="enemies")
    assert "(in its grip): 2d20kh1" in at.play(use("Ana", "Nothing"), use("Bugbear", "Light Hammer", "Ana"))


def test_the_gm_is_told_that_a_turns_slot_is_spent(arena):
    at = arena(caster("Wizard", "Misty Step"), dummy())
    at.start(use("Ana", "Misty Step"))
    assert "slot used" in at.board.ruleset.standing(at.board, "ana")
