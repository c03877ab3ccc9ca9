"""A character's features and spells, with their final numbers."""

import pytest

from bot.domain.dnd5e.characters import Feature, KnownSpell, Refill
from bot.domain.dnd5e.powers import Boons, Modifier, Power, Timing
from bot.engine.rules.dnd5e.classes import classes
from bot.engine.rules.dnd5e.features import (
    attacks_per_action,
    features_of,
    has_feature,
    sneak_attack_dice,
    unbaked_boons,
)
from bot.engine.rules.dnd5e.spellcasting import pact_level, spell_ability, spells_of
from tests.dnd5e.made_characters import holding, made, typed, values


def feature(sheet, name):
    (found,) = (each for each in features_of(sheet) if each.name == name)
    return found


def test_rage_has_the_barbarian_s_numbers():
    rage = feature(made(("Barbarian", 9)), "Rage")
    (raging,) = rage.power.effects[0].gives
    assert (rage.uses, rage.refill, rage.power.spends, raging.minutes) == (
        4,
        Refill.ONE_ON_SHORT_REST,
        "Rage",
        10,
    )
    assert Modifier("damage", "+3", only=("STR",)) in raging.boons.modifiers
    assert "slashing" in raging.boons.resistances


def test_dice_and_dcs_are_final():
    assert (
        feature(made(("Fighter", 7), ("Rogue", 2)), "Second Wind").power.effects[0].healing.dice == "1d10+7"
    )
    assert feature(made(("Monk", 5), scores={"WIS": 16}), "Stunning Strike").power.effects[0].dc == 14
    (breath,) = feature(made(("Bard", 5), species="Dragonborn (Silver)"), "Breath Weapon").power.effects
    assert (breath.dc, breath.damage[0].dice, breath.damage[0].type) == (13, "2d10", "cold")


def test_a_2014_character_has_2014_features():
    old, new = made(("Paladin", 2), edition=2014), made(("Paladin", 2))
    assert feature(old, "Divine Smite").power.spends == "slot"
    assert (has_feature(old, "Weapon Mastery"), has_feature(new, "Weapon Mastery")) == (False, True)
    assert (spells_of(old), values(new)["Divine Smite"]) == ([], "1/1")
    assert values(made(("Fighter", 5), edition=2014))["Second Wind"] == "1/1"
    assert feature(made(("Monk", 2), edition=2014), "Flurry of Blows").power.spends == "Ki"


@pytest.mark.parametrize("edition", [2014, 2024])
def test_whatever_a_class_s_power_spends_is_on_the_sheet(edition):
    for each in classes().values():
        for level in (1, 2, 3, 9, 20):
            sheet = made(
                (each.name, level, each.subclass.name), edition=edition, species="Goliath (Fire Giant)"
            )
            assert {it.power.spends for it in features_of(sheet) if it.power} <= {"", "slot", *values(sheet)}


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Fighting Style: Archery", "Archery"),
        ("Fighting Style (Great Weapon Fighting)", "Great Weapon Fighting"),
        ("Eldritch Invocations: Agonizing Blast", "Agonizing Blast"),
        ("Channel Divinity (short rest)", "Channel Divinity"),
        ("Font of Magic", "Sorcery Points"),
        ("Ki", "Focus Points"),
    ],
)
def test_a_feature_is_known_by_any_of_its_names(written, name):
    assert has_feature(made(("Wizard", 1), features=[written]), name)
    assert not has_feature(made(("Wizard", 1)), name)


def test_a_halfling_s_luck_is_not_the_feat():
    halfling = made(("Rogue", 1), species="Lightfoot Halfling", edition=2014, features=["Lucky"])
    assert (has_feature(halfling, "Luck"), "Lucky" in values(halfling)) == (True, False)
    human = made(("Rogue", 1), edition=2014, features=[Feature("Lucky", "feat")])
    assert (has_feature(human, "Luck"), values(human)["Lucky"]) == (False, "3/3")


def test_a_player_s_own_features_are_kept():
    unknown = Feature(
        "Echo Step", text="Swap places.", uses=2, power=Power(name="Echo Step", timing=Timing.BONUS)
    )
    twice = ["Magic Initiate (Cleric)", "Magic Initiate (Wizard)"]
    sheet = made(("Fighter", 1), features=[Feature("Second Wind", text="Mine.", uses=5), unknown, *twice])
    wind = feature(sheet, "Second Wind")
    assert (wind.text, wind.uses, wind.power.timing) == ("Mine.", 5, Timing.BONUS)
    assert features_of(sheet)[-3:] == [unknown, *map(Feature, twice)]


def test_a_bonus_that_both_a_file_and_the_rules_give_counts_once():
    plus_one = Boons((Modifier("ac", "+1"),))
    names = ("Ring of Protection", "Plate, +1")
    own = [Feature("Defense", boons=plus_one), *(Feature(name, "item", boons=plus_one) for name in names)]
    assert values(made(("Fighter", 1), features=own, items=names))["AC"] == "21"


def test_an_item_s_feature_goes_with_the_item():
    own = Feature("Hearthstone", "item", boons=Boons(resistances=("cold",)))
    sheet = made(("Rogue", 1), features=[own], items=["Hearthstone"])
    assert unbaked_boons(sheet).resistances == ("cold",)
    assert unbaked_boons(holding(sheet, "Hearthstone", 0)).resistances == ()


def test_the_referee_gets_only_what_the_lines_do_not_hold():
    sheet = made(("Fighter", 1), species="Dwarf", features=["Archery"], items=["Plate", "Ring of Protection"])
    assert unbaked_boons(sheet) == Boons(
        (
            Modifier("save", edge=1, only=("poisoned",)),
            Modifier("check", edge=-1, only=("Stealth",)),
            Modifier("save", "+1", only=("death",)),
        ),
        resistances=("poison",),
    )


def test_potions_scrolls_and_wands_can_be_used():
    names = [
        "Potion of Healing",
        "Potion of Healing (Greater)",
        "Spell Scroll (Fireball)",
        "Wand of Fireballs",
    ]
    sheet = made(("Rogue", 1), items=[*names, "Ring of Fire Resistance"])
    small, great, scroll, wand = (feature(sheet, name).power for name in names)
    assert [each.spends for each in (small, great, scroll, wand)] == names
    assert (small.effects[0].healing.dice, great.effects[0].healing.dice) == ("2d4+2", "4d4+4")
    assert [(each.casts, each.effects[0].dc) for each in (scroll, wand)] == [(("Fireball",), 15)] * 2
    assert unbaked_boons(sheet).resistances == ("fire",)


def test_damage_on_a_hit_says_what_it_needs():
    frenzy = feature(made(("Barbarian", 9, "Berserker")), "Frenzy").power
    assert (frenzy.effects[0].damage[0].dice, frenzy.trigger, frenzy.once_a_round) == ("3d6", "on hit", True)
    assert frenzy.properties == ("STR", "while Rage", "while Reckless Attack")


def test_attacks_and_sneak_attack_grow():
    assert [attacks_per_action(made(("Fighter", level))) for level in (4, 5, 11, 20)] == [1, 2, 3, 4]
    assert attacks_per_action(made(("Ranger", 5), ("Paladin", 5))) == 2
    assert (sneak_attack_dice(made(("Fighter", 5), ("Rogue", 3))), sneak_attack_dice(made(("Monk", 3)))) == (
        "2d6",
        "",
    )


def test_spells_include_those_always_prepared():
    own = (KnownSpell("Bless", prepared=False), KnownSpell("Ribbon of Night"))
    sheet = made(("Cleric", 3, "Life"), species="Tiefling (Infernal)", spells=own)
    spells = {spell.name: known for known, spell in spells_of(sheet)}
    assert list(spells) == [
        "Bless", "Ribbon of Night", "Aid", "Cure Wounds", "Lesser Restoration", "Thaumaturgy", "Fire Bolt",
        "Hellish Rebuke",
    ]  # fmt: skip
    assert (spells["Bless"].prepared, spells["Hellish Rebuke"].free_uses, spell_ability(sheet)) == (
        True,
        1,
        "WIS",
    )
    assert (pact_level(sheet), pact_level(made(("Warlock", 7)))) == (0, 4)


def test_a_sheet_typed_by_hand_has_what_its_lines_say():
    sheet = typed({"Class": "Rogue", "Level": "5", "Spells": "fire bolt, Shield"}, "Potion of Healing")
    assert (sneak_attack_dice(sheet), has_feature(sheet, "Uncanny Dodge")) == ("3d6", True)
    assert [spell.name for _, spell in spells_of(sheet)] == ["Fire Bolt", "Shield"]
    assert feature(sheet, "Potion of Healing").kind == "item"
    assert features_of(typed({})) == []
