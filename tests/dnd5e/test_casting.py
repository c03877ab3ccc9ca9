"""Spells, concentration and rests. Unless loaded, a d20 shows 10 and a die of damage 4."""

import pytest

from bot.domain.dnd5e.characters import KnownSpell
from bot.domain.errors import LongtaleError
from bot.domain.story_time import now_in
from bot.engine.rules.dnd5e.defences import armour_class
from bot.engine.rules.dnd5e.spells import spells
from bot.engine.rules.dnd5e.written_spells import spell_from_text
from bot.engine.state.referee import rests
from tests.dnd5e.arena import dummy, hero, monster, use


def wizard(*known, level=5, **more):
    return hero("Ilsa", "Wizard", level, ["Dagger"], known, **more)


def test_an_area_is_rolled_once_and_halved_on_a_save(arena):
    at = arena(wizard("Fireball", level=7), dummy("Orc 1"), dummy("Orc 2", scores=(10, 20, 10, 10, 10, 10)))
    said = at.start(use("Ilsa", "fireball", "Orc 1", slot=4), zone=2)
    assert (at.lost("Orc 1"), at.lost("Orc 2"), said.count("9d6")) == (36, 18, 1)
    assert (at.count("Ilsa", "Level 3 slots"), at.count("Ilsa", "Level 4 slots")) == (3, 0)


@pytest.mark.parametrize(("level", "lost"), [(1, 4), (5, 8), (11, 12), (17, 16)])
def test_a_cantrip_grows(arena, level, lost):
    at = arena(wizard("Fire Bolt", level=level), dummy())
    at.start(use("Ilsa", "Fire Bolt", "Dummy"), zone=1)
    assert at.lost("Dummy") == lost


def test_elemental_affinity_adds_to_one_roll_of_its_type(arena):
    known = ["Scorching Ray", "Ray of Frost"]
    sorcerer = hero(
        "Sefa", "Sorcerer", 6, [], known, ["Elemental Affinity (Fire)"], subclass="Draconic Sorcery"
    )
    at = arena(sorcerer, dummy())
    at.use(use("Sefa", "Scorching Ray", "Dummy"), use("Sefa", "Ray of Frost", "Dummy"))
    assert at.lost("Dummy") == 3 * 8 + 3 + 8


def test_true_strike_and_shillelagh_go_by_the_casting_ability(arena):
    druid = hero("Ash", "Druid", 5, ["Club"], ["True Strike", "Shillelagh"], scores="8 10 10 10 18 10")
    at = arena(druid, dummy())
    assert "+ 7 = 17" in at.use(use("Ash", "True Strike", "Dummy"))
    assert at.lost("Dummy") == 4 + 4 + 4
    assert "1d10 [4] + 4" in at.use(use("Ash", "Shillelagh"), use("Ash", "Club", "Dummy"))


def test_healing_goes_to_the_worst_off_and_is_not_wasted_on_the_unhurt(arena):
    at = arena(hero("Ana", "Cleric", spells=["Healing Word"]), hero("Mira", "Fighter"))
    at.use(use("Ana", "Healing Word"))
    at.set("Mira", "HP", 1)
    at.use(use("Ana", "Healing Word"))
    assert (at.count("Mira"), at.count("Ana", "Level 1 slots")) == (12, 3)


def test_darts_go_round_their_targets(arena):
    at = arena(wizard("Magic Missile"), dummy("Orc 1"), dummy("Orc 2"))
    at.start(use("Ilsa", "Magic Missile", "Orc 1", "Orc 2", slot=3))
    assert (at.lost("Orc 1"), at.lost("Orc 2")) == (15, 10)


def test_a_pact_slot_casts_at_its_own_level_and_comes_back_on_a_short_rest(arena):
    at = arena(hero("Vex", "Warlock", spells=["Burning Hands"]), dummy())
    assert "Burning Hands (level 3)" in at.use(use("Vex", "Burning Hands", "Dummy"))
    assert (at.lost("Dummy"), at.count("Vex", "Pact slots")) == (20, 1)
    at.rest("short")
    assert at.count("Vex", "Pact slots") == 2


def test_hex_adds_to_each_beam_and_moves_for_no_slot(arena):
    vex = hero("Vex", "Warlock", spells=["Hex", "Eldritch Blast"], features=["Agonizing Blast"])
    at = arena(vex, dummy("Orc 1", hp=22), dummy("Orc 2"))
    at.start(use("Vex", "Hex", "Orc 1"), use("Vex", "Eldritch Blast", "Orc 1"), zone=3)
    assert at.count("Orc 1") == 0
    at.play(use("Vex", "Hex", "Orc 2"), use("Vex", "Nothing"))
    assert (at.conditions("Orc 2"), at.count("Vex", "Pact slots")) == (["Hex"], 1)


@pytest.mark.parametrize(
    ("intents", "refusal"),
    [
        ([use("Ilsa", "Misty Step"), use("Ilsa", "Fireball", "Dummy")], "only one slot"),
        ([use("Ilsa", "Fireball", "Dummy", slot=4)], "no slot of level 4"),
        ([use("Ilsa", "Wish")], "does not have Wish"),
        ([use("Ilsa", "Sleep", "Dummy")], "has not prepared"),
        ([use("Ilsa", "Identify")], "takes longer"),
        ([use("Ilsa", "Greataxe", "Dummy")], "They have Dagger and Unarmed Strike"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_cause(arena, intents, refusal):
    at = arena(wizard("Misty Step", "Fireball", "Identify", KnownSpell("Sleep", prepared=False)), dummy())
    with pytest.raises(LongtaleError, match=refusal):
        at.start(*intents)


def test_bless_adds_a_die_until_concentration_breaks(arena):
    at = arena(hero("Ana", "Cleric", spells=["Bless"]), hero("Mira", "Fighter", 1, ["Mace"]), monster("Ogre"))
    at.load("concentration$", 1)
    said = at.start(
        use("Ana", "Bless", "Ana", "Mira"),
        use("Mira", "Mace", "Ogre"),
        use("Ogre", "Javelin", "Ana", edge=1, choice="thrown"),
    )
    assert "(Bless +4): d20 [10] + 5 + 4 = 19" in said
    assert "Save against losing Bless (Bless +4): d20 [1] + 2 CON save + 4 = 7 vs 10" in said
    assert at.conditions("Ana") == at.conditions("Mira") == []


def test_a_second_concentration_spell_ends_the_first(arena):
    at = arena(hero("Ana", "Cleric", spells=["Bless", "Shield of Faith"]))
    at.use(use("Ana", "Bless"))
    at.use(use("Ana", "Shield of Faith"))
    assert at.conditions("Ana") == ["concentrating (Shield of Faith)", "Shield of Faith"]
    assert armour_class(at.board.sheets["ana"]) == 14


def test_a_minute_is_ten_rounds_even_if_it_began_before_the_fight(arena):
    at = arena(hero("Ana", "Cleric", spells=["Bless"]), dummy())
    at.use(use("Ana", "Bless"))
    at.start()
    for _ in range(9):
        at.play(use("Ana", "Nothing"))
    assert "Bless" in at.conditions("Ana")
    at.play(use("Ana", "Nothing"))
    assert at.conditions("Ana") == []


def test_hold_person_paralyses_until_a_save_and_makes_close_hits_critical(arena):
    at = arena(wizard("Hold Person"), hero("Mira", "Fighter", 1, ["Mace"]), dummy())
    at.load("round_2 dummy/end", 14)
    assert "Mira crits Dummy for 11" in at.start(
        use("Ilsa", "Hold Person", "Dummy"), use("Mira", "Mace", "Dummy")
    )
    assert at.conditions("Dummy") == ["paralyzed"]
    at.play(use("Ilsa", "Nothing"), use("Mira", "Nothing"))
    assert at.conditions("Dummy") == at.conditions("Ilsa") == []


def test_legendary_resistance_turns_a_failed_save(arena):
    at = arena(wizard("Hold Monster", level=20), dummy(legendary_resistances=1))
    at.start(use("Ilsa", "Hold Monster", "Dummy"))
    assert (at.conditions("Dummy"), at.count("Dummy", "Legendary Resistance")) == ([], 0)


@pytest.mark.parametrize(("choice", "lost", "slots"), [("Shield", 0, 3), ("Take it", 24, 4)])
def test_play_stops_for_shield_which_then_lasts_until_the_casters_turn(arena, choice, lost, slots):
    at = arena(wizard("Shield"), monster("Ogre", "Ogre 1"), monster("Ogre", "Ogre 2"))
    at.start(first="enemies")
    assert (at.choices("Ilsa"), at.lost("Ilsa")) == (["Shield", "Take it"], 0)
    while at.choices("Ilsa"):
        at.choose("Ilsa", choice)
    assert (at.lost("Ilsa"), at.count("Ilsa", "Level 1 slots"), at.conditions("Ilsa")) == (lost, slots, [])


def test_nobody_is_asked_about_a_shield_that_would_not_help(arena):
    at = arena(wizard("Shield"), monster("Ogre"))
    at.load("ogre /0/0$", 11)
    at.start(first="enemies")
    assert (at.choices("Ilsa"), at.lost("Ilsa")) == ([], 12)


def test_counterspell_stops_a_mage_who_fails_the_save(arena):
    at = arena(wizard("Counterspell"), monster("Mage"))
    at.start(use("Mage", "Fireball", "Ilsa"), first="enemies", zone=1)
    assert "Mage's Fireball is countered" in at.choose("Ilsa", "Counterspell")
    assert (at.lost("Ilsa"), at.count("Ilsa", "Level 3 slots")) == (0, 1)


def test_a_counterspell_that_fails_says_so(arena):
    at = arena(wizard("Counterspell"), monster("Mage"))
    at.load("counter", 20)
    at.start(use("Mage", "Fireball", "Ilsa"), first="enemies", zone=1)
    assert "Ilsa fails: Counterspell" in at.choose("Ilsa", "Counterspell")
    assert at.lost("Ilsa")


def test_hellish_rebuke_is_offered_without_holding_play(arena):
    at = arena(
        hero("Vex", "Warlock", 1, spells=["Hellish Rebuke"], scores="10 10 20 10 10 16"), monster("Ogre")
    )
    at.start(first="enemies")
    at.choose("Vex", "Hellish Rebuke")
    assert (at.lost("Ogre"), at.count("Vex", "Pact slots")) == (8, 0)


def test_spiritual_weapon_strikes_again_and_spirit_guardians_each_round(arena):
    at = arena(hero("Ana", "Cleric", spells=["Spiritual Weapon", "Spirit Guardians"]), dummy())
    for play in (at.start, at.play):
        play(use("Ana", "Spiritual Weapon", "Dummy"), use("Ana", "Nothing"), use("Dummy", "Move", move="ana"))
    assert (at.count("Ana", "Level 2 slots"), at.lost("Dummy")) == (2, 14)
    at.play(use("Ana", "Spirit Guardians"))
    assert at.lost("Dummy") == 14 + 2 * 12


def test_temporary_hp_go_first_and_do_not_add_up(arena):
    at = arena(wizard("False Life"), monster("Ogre"))
    at.use(use("Ilsa", "False Life"), use("Ilsa", "False Life"))
    assert at.count("Ilsa", "Temp HP") == 12
    at.load("damage", 5)
    at.start(first="enemies")
    assert (at.count("Ilsa", "Temp HP"), at.lost("Ilsa")) == (0, 2)


def test_aid_and_mage_armor_last_their_eight_hours(arena):
    at = arena(wizard("Aid", "Mage Armor"))
    at.use(use("Ilsa", "Aid"), use("Ilsa", "Mage Armor"))
    assert (at.count("Ilsa"), armour_class(at.board.sheets["ilsa"])) == (37, 15)
    rests.pass_time(at.board, now_in(at.board.scene) + 480)
    assert (at.count("Ilsa"), at.lost("Ilsa"), armour_class(at.board.sheets["ilsa"])) == (32, 0, 12)


def test_a_ritual_takes_ten_minutes_and_no_slot(arena):
    at = arena(wizard(KnownSpell("Detect Magic", prepared=False)))
    assert "yours to rule on" in at.use(use("Ilsa", "Detect Magic", choice="ritual"))
    assert (at.board.scene.time, at.count("Ilsa", "Level 1 slots")) == ("Day 1, 08:10", 4)


def test_a_spell_from_another_book_is_cast_from_its_own_text(arena):
    text = "One creature within 60 feet must succeed on a Wisdom saving throw or take 2d8 necrotic damage."
    at = arena(wizard(KnownSpell("Grave Bell", own=spell_from_text("Grave Bell", 1, text))), dummy())
    at.start(use("Ilsa", "Grave Bell", "Dummy"))
    assert (at.lost("Dummy"), at.count("Ilsa", "Level 1 slots")) == (8, 3)


def test_a_potion_and_a_pool_heal_and_are_used_up(arena):
    at = arena(hero("Pia", "Paladin", items=["Potion of Healing"]))
    at.set("Pia", "HP", 1)
    at.use(use("Pia", "healing potion"), use("Pia", "Lay on Hands", choice="7"))
    assert (at.count("Pia"), at.count("Pia", "Potion of Healing"), at.count("Pia", "Lay on Hands")) == (
        18,
        None,
        18,
    )


@pytest.mark.parametrize(("said", "hp", "dice"), [({}, 38, 2), ({"mira": 1}, 26, 4), ({"mira": 0}, 20, 5)])
def test_a_short_rest_spends_the_hit_dice_that_are_needed_or_asked_for(arena, said, hp, dice):
    at = arena(hero("Mira", "Fighter"))
    for line, count in (("HP", 20), ("Second Wind", 0), ("Action Surge", 0)):
        at.set("Mira", line, count)
    at.rest("short", **said)
    assert (at.count("Mira"), at.count("Mira", "Hit dice d10")) == (hp, dice)
    assert (at.count("Mira", "Second Wind"), at.count("Mira", "Action Surge")) == (1, 1)
    at.rest("long")
    assert (at.lost("Mira"), at.count("Mira", "Hit dice d10"), at.count("Mira", "Second Wind")) == (0, 5, 3)


def test_someone_left_dying_is_settled_as_time_passes(arena):
    at = arena(hero("Mira", "Fighter"))
    at.set("Mira", "HP", 0)
    rests.pass_time(at.board, now_in(at.board.scene) + 240)
    assert (at.count("Mira"), at.conditions("Mira")) == (1, [])


def test_every_spell_is_cast_and_spends_its_slot_and_keeps_its_concentration(arena):
    assert len(spells()) == 339
    for spell in spells().values():
        power, caster = spell.power, wizard(spell.name, level=20)
        at = arena(caster, hero("Mira", "Fighter"), dummy(), seed=spell.name)
        at.set("Mira", "HP", 5)
        at.load("dummy", 1)
        at.load("save", 1)
        at.load("ilsa /0/0$", 19)
        is_harmful = any(each.attack or each.save or each.damage for each in power.effects)
        intent = use("Ilsa", spell.name, "Dummy" if is_harmful else "Mira")
        said = at.use(intent) if power.timing == "longer" else at.start(intent)
        assert f"casts {spell.name}" in said
        spent = [
            level
            for level in range(1, 10)
            if at.count("Ilsa", f"Level {level} slots")
            < caster.entries[f"resource:level {level} slots"].count
        ]
        assert spent == [spell.level] * bool(spell.level), spell.name
        takes_hold = not any(each.only_types or each.only_up_to for each in power.effects)
        if power.concentration and takes_hold and power.minutes:
            assert f"concentrating ({spell.name})" in at.conditions("Ilsa"), said
