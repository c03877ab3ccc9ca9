"""D&D Beyond's character JSON gives the numbers that its own sheet shows."""

from itertools import count

import pytest

from bot.domain.dnd5e.characters import Refill
from bot.domain.dnd5e.powers import Timing
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.scores import score
from bot.formats.sheets.json_sheets import read_json_sheet
from tests.dnd5e.json_sheet_helpers import (
    attacks,
    carried,
    count_read_when_spoilt,
    counters,
    features,
    read,
    sheet,
    spells,
    with_numbers_as_text,
)

STR, DEX, CON, INT, WIS, CHA = range(1, 7)
IDS = count(1_900_000_000)  # real ones are this large


def grant(kind, subtype, value=None, **more):
    return {"type": kind, "subType": subtype, "value": value, "restriction": "", "componentId": 0} | more


def feature(name, number, level=1, text="", scale=None):
    return {
        "definition": {"id": number, "name": name, "requiredLevel": level, "description": text},
        "levelScale": scale,
    }


def levels(name, level, die, *listed, first=True, subclass=None, casts=None, divisor=1, **more):
    definition = {"name": name, "hitDice": die, "canCastSpells": bool(casts), "spellCastingAbilityId": casts}
    definition["spellRules"] = {"multiClassSpellSlotDivisor": divisor, "multiClassSpellSlotRounding": 1}
    return {
        "id": die,
        "level": level,
        "isStartingClass": first,
        "definition": definition | more,
        "subclassDefinition": subclass and {"name": subclass},
        "classFeatures": list(listed),
    }


def item(name, *granted, equipped=True, attuned=False, uses=None, **fields):
    definition = {
        "id": next(IDS),
        "name": name,
        "canEquip": True,
        "magic": bool(granted),
        "grantedModifiers": list(granted),
    }
    state = {"equipped": equipped, "isAttuned": attuned, "quantity": 1, "limitedUse": uses}
    return {"id": next(IDS), "definition": definition | fields} | state


def armour(name, kind, ac, *granted, **more):
    return item(name, *granted, armorTypeId=kind, armorClass=ac, **more)


def weapon(name, sides, *granted, ranged=False, properties=(), kind=None, **more):
    return item(
        name,
        *granted,
        type=kind or name,
        damage={"diceCount": 1, "diceValue": sides},
        damageType="Piercing" if ranged else "Slashing",
        attackType=2 if ranged else 1,
        categoryId=2,
        properties=[{"name": each} for each in properties],
        **more,
    )


def spell(name, level, *modifiers, entry=None, **fields):
    definition = {
        "name": name,
        "level": level,
        "activation": {"activationType": 1},
        "modifiers": list(modifiers),
    }
    definition["range"] = {"origin": "Ranged", "rangeValue": 60}
    return {"definition": definition | fields, "usesSpellSlot": level > 0} | (entry or {})


def dice(kind, subtype, number, sides, **more):
    higher = {"higherLevelDefinitions": [{"level": 1, "dice": {"diceCount": 1, "diceValue": sides}}]}
    return grant(kind, subtype, die={"diceCount": number, "diceValue": sides}, atHigherLevels=higher, **more)


def hero(*classes, scores=(16, 14, 14, 10, 12, 8), **fields):
    return {
        "name": "Maren",
        "baseHitPoints": 34,
        "stats": [{"id": number, "value": value} for number, value in enumerate(scores, start=1)],
        "classes": list(classes) or [levels("Fighter", 5, 10)],
    } | fields


PLATE, SHIELD = armour("Plate", 3, 18, strengthRequirement=15), armour("Shield", 4, 2)
PROTECTION = [grant("bonus", each, 1, requiresAttunement=True) for each in ("armor-class", "saving-throws")]
MONK = levels(
    "Monk",
    5,
    8,
    feature("Martial Arts", 7, scale={"dice": {"diceCount": 1, "diceValue": 6}}),
    feature("Ki", 8),
)
WISE = grant("set", "unarmored-armor-class", statId=WIS)


@pytest.mark.parametrize("wrapper", [None, "data", "character"])
def test_a_character_is_read_however_it_is_wrapped(wrapper):
    character = read({wrapper: hero()} if wrapper else hero())
    assert (character.name, character.source, character.build.edition) == ("Maren", "D&D Beyond", 2014)
    assert (character.shown["AC"], character.shown["HP"]) == (12, 44)


@pytest.mark.parametrize(
    "other",
    [
        None,
        [],
        "text",
        {},
        {
            "spec": "chara_card_v2",
            "data": {"name": "Mira", "description": "", "character_book": {"entries": []}},
        },
        {"name": "Mira", "type": "character", "data": {"name": "Mira", "first_mes": "Hello"}},
        {"type": "risu", "ver": 1, "data": [{"key": "tower", "content": "It leans."}]},
        {"entries": {"0": {"key": ["tower"], "content": "It leans."}}},
        {"name": "Mira", "stats": {"STR": 3}, "items": ["rope"], "character": {"name": "Mira"}},
    ],
)
def test_other_programs_files_are_not_claimed(other):
    assert read_json_sheet(other) is None


def test_the_answer_for_a_private_character_is_explained():
    answer = {
        "id": 0,
        "success": False,
        "message": "An error",
        "data": {"serverMessage": "Unauthorized Access Attempt."},
    }
    with pytest.raises(LongtaleError, match=r"Unauthorized.*Privacy to Public"):
        read_json_sheet(answer)


def test_a_character_with_no_class_is_refused():
    with pytest.raises(LongtaleError, match="no class"):
        read_json_sheet(hero() | {"classes": []})


@pytest.mark.parametrize(
    ("inventory", "modifiers", "expected"),
    [
        ([armour("Leather", 1, 11)], {}, 15),
        ([armour("Half Plate", 2, 15)], {}, 17),
        ([armour("Half Plate", 2, 15)], {"feat": [grant("set", "ac-max-dex-armored-modifier", 3)]}, 18),
        ([item("Half Plate", type="Medium Armor", armorClass=15)], {}, 17),
        ([PLATE, SHIELD], {"class": [grant("bonus", "armored-armor-class", 1)]}, 21),
        ([], {"class": [grant("bonus", "armored-armor-class", 1)]}, 14),
        ([armour("Plate", 3, 18, equipped=False)], {}, 14),
        ([PLATE, armour("Leather, +1", 1, 11, grant("bonus", "armor-class", 1))], {}, 18),
        ([SHIELD, armour("Shield, +1", 4, 2, grant("bonus", "armor-class", 1))], {}, 17),
        ([item("Ring of Protection", *PROTECTION, attuned=True)], {}, 15),
        ([item("Ring of Protection", *PROTECTION)], {"item": PROTECTION}, 14),
        ([], {"class": [WISE]}, 17),
        ([], {"class": [WISE, grant("set", "unarmored-armor-class", statId=CON)]}, 17),
        ([armour("Leather", 1, 11)], {"class": [WISE]}, 15),
        ([armour("Leather", 1, 11)], {"race": [grant("set", "unarmored-armor-class", 3)]}, 17),
        (
            [SHIELD],
            {"race": [grant("set", "unarmored-armor-class", 7), grant("ignore", "unarmored-dex-ac-bonus")]},
            19,
        ),
        ([item("Bracers of Defense", grant("bonus", "unarmored-armor-class", 2))], {"class": [WISE]}, 19),
        ([PLATE, item("Bracers of Defense", grant("bonus", "unarmored-armor-class", 2))], {}, 18),
    ],
)
def test_armour_class(inventory, modifiers, expected):
    document = hero(scores=(16, 18, 14, 10, 16, 8), inventory=inventory, modifiers=modifiers)
    assert read(document).shown["AC"] == expected


def test_dual_wielding_adds_to_ac_only_with_a_weapon_in_the_off_hand():
    blades = [weapon("Scimitar", 6), weapon("Scimitar", 6)]
    document = hero(inventory=blades, modifiers={"feat": [grant("bonus", "dual-wield-armor-class", 1)]})
    off_hand = [{"typeId": 18, "value": True, "valueId": str(blades[1]["id"])}]
    assert (read(document).shown["AC"], read(document | {"characterValues": off_hand}).shown["AC"]) == (
        12,
        13,
    )


def test_what_a_player_set_by_hand_stands():
    values = [
        (2, None, 1),
        (3, None, 2),
        (23, "14", 9),
        (26, "5", 4),
        (24, "2", 1),
        (39, "5", 2),
        (41, "2", 3),
    ]
    document = hero(
        characterValues=[{"typeId": kind, "valueId": of, "value": value} for kind, of, value in values]
    )
    shown = read(document).shown
    assert [shown[each] for each in ("AC", "Perception", "Stealth", "Athletics", "WIS save", "DEX save")] == [
        15,
        9,
        8,
        4,
        3,
        5,
    ]
    assert read(hero(characterValues=[{"typeId": 1, "value": 21}], inventory=[SHIELD])).shown["AC"] == 21


def test_scores_stop_at_20_unless_something_raises_the_limit():
    increases = [grant("bonus", "strength-score", 2, isGranted=False)] * 3
    assert read(hero(modifiers={"feat": increases})).scores["STR"] == 20
    raised = [*increases, grant("bonus", "ability-score-maximum", 4, statId=STR)]
    assert read(hero(modifiers={"class": raised})).scores["STR"] == 22
    assert read(hero(modifiers={"feat": increases}, bonusStats=[{"id": STR, "value": 1}])).scores["STR"] == 21
    assert (
        read(hero(modifiers={"feat": increases}, overrideStats=[{"id": STR, "value": 9}])).scores["STR"] == 9
    )


def test_a_new_backgrounds_increases_replace_an_older_species():
    feat = {
        "definition": {
            "id": 1,
            "name": "Sage Ability Score Improvements",
            "categories": [{"tagName": "__INITIAL_ASI"}],
        }
    }
    modifiers = {"race": [grant("bonus", "strength-score", 2)], "feat": [grant("bonus", "wisdom-score", 2)]}
    scores = read(hero(feats=[feat], modifiers=modifiers)).scores
    assert (scores["STR"], scores["WIS"]) == (16, 14)


def test_an_item_that_sets_a_score_counts_without_hiding_the_score_beneath():
    document = hero(inventory=[item("Torc of the Ox", grant("set", "constitution-score", 19))])
    assert (read(document).scores["CON"], score(sheet(document), "CON")) == (14, 19)
    assert counters(document)["HP"] == (54, 54)


def test_hit_points():
    classes = levels("Fighter", 2, 10), levels("Sorcerer", 3, 6, feature("Scaly Hide", 40), first=False)
    modifiers = {
        "class": [grant("bonus", "hit-points-per-level", 1, componentId=40)],
        "feat": [grant("bonus", "hit-points-per-level", 2)],
    }
    potion = item("Potion of Healing", grant("bonus", "hit-points", 2), filterType="Potion")
    document = hero(
        *classes, modifiers=modifiers, inventory=[potion], removedHitPoints=7, temporaryHitPoints=4
    )
    assert counters(document)["HP"] == (50, 34 + 2 * 5 + 3 + 2 * 5)
    assert counters(document)["Temp HP"][0] == 4
    assert counters(document | {"bonusHitPoints": 5})["HP"] == (55, 62)
    assert counters(document | {"overrideHitPoints": 30, "bonusHitPoints": 5})["HP"] == (23, 30)
    assert counters(document | {"preferences": {"hitPointType": 1}})["HP"][1] == 10 + 6 + 3 * 4 + 23


def test_only_the_first_class_gives_saves_and_features_not_yet_reached_give_nothing():
    rogue = levels(
        "Rogue", 2, 8, feature("Proficiencies", 2), feature("Slippery Mind", 3, level=15), first=False
    )
    fighter = levels("Fighter", 3, 10, feature("Proficiencies", 1))
    granted = [
        (1, "strength-saving-throws"),
        (2, "dexterity-saving-throws"),
        (3, "wisdom-saving-throws"),
        (2, "stealth"),
    ]
    character = read(
        hero(
            rogue,
            fighter,
            modifiers={"class": [grant("proficiency", to, componentId=of) for of, to in granted]},
        )
    )
    assert [each.name for each in character.build.classes] == ["Fighter", "Rogue"]
    assert (character.build.saves, character.build.skills) == (("STR",), ("Stealth",))


def test_half_proficiency_expertise_and_an_aura():
    granted = [
        grant("half-proficiency", "ability-checks"),
        grant("half-proficiency", "initiative"),
        grant("half-proficiency-round-up", "strength-ability-checks"),
        grant("proficiency", "stealth"),
        grant("expertise", "stealth"),
        grant("bonus", "saving-throws", statId=CHA),
        grant("bonus", "passive-perception", 5),
    ]
    shown = read(hero(modifiers={"class": granted})).shown
    lines = ("Arcana", "Athletics", "Stealth", "Initiative", "INT save", "Passive Perception")
    assert [shown[each] for each in lines] == [1, 5, 8, 3, 1, 17]


def test_speed_follows_armour():
    fast = {"class": [grant("bonus", "speed", 10, restriction="while you aren't wearing heavy armor")]}
    assert read(hero(modifiers=fast)).shown["Speed"] == 40
    assert read(hero(modifiers=fast, inventory=[PLATE], scores=(12,) * 6)).shown["Speed"] == 20


def test_weapons_have_their_magic_and_the_characters_styles():
    fire = grant("damage", "fire", dice={"diceCount": 1, "diceValue": 6})
    ember = weapon("Ember", 8, grant("bonus", "magic", 1), fire, kind="Longsword")
    granted = [
        grant("proficiency", "martial-weapons"),
        grant("bonus", "ranged-weapon-attacks", 2),
        grant("damage", "one-handed-melee-attacks", 2),
    ]
    bow, axe = (
        weapon("Longbow", 8, ranged=True, equipped=False),
        weapon("Greataxe", 12, properties=["Two-Handed"]),
    )
    made = attacks(hero(inventory=[ember, bow, axe], modifiers={"class": granted}))
    assert made["Ember"] == "+7 1d8+6 slashing 1d6 fire"
    assert (made["Longbow"], made["Greataxe"]) == ("+7 1d8+2 piercing", "+6 1d12+3 slashing")


def test_a_renamed_weapon_is_still_what_it_was_and_a_hex_weapon_uses_charisma():
    blade = weapon("Rapier", 8, properties=["Finesse"])
    values = [
        {"typeId": kind, "valueId": blade["id"], "value": value}
        for kind, value in ((8, "Thorn"), (29, True), (12, 1))
    ]
    document = hero(scores=(8, 10, 10, 10, 10, 18), inventory=[blade], characterValues=values)
    assert "Thorn (Rapier)" in carried(document)
    assert attacks(document)["Thorn (Rapier)"] == "+5 1d8+4 slashing"


def test_a_monk_has_one_counter_for_ki_and_other_books_features_spend_it():
    monk = MONK | {
        "classFeatures": [
            *MONK["classFeatures"],
            feature("Ember Step", 9, 3, "<p>As a bonus action, spend 2 ki points to blink.</p>"),
        ]
    }
    ki = {
        "componentId": 8,
        "name": "Ki Points",
        "limitedUse": {"maxUses": 5, "numberUsed": 2, "resetType": 1},
    }
    document = hero(monk, scores=(10, 16, 10, 10, 14, 10), actions={"class": [ki]})
    assert [(name, uses) for name, uses in counters(document).items() if "Ki" in name or "Focus" in name] == [
        ("Ki", (3, 5))
    ]
    power = features(document)["Ember Step"].power
    assert (power.timing, power.spends, power.cost) == (Timing.BONUS, "Ki", 2)
    assert attacks(document)["Unarmed Strike"] == "+6 1d6+3 bludgeoning"


def test_another_books_feature_keeps_its_text_counter_and_numbers():
    text = "<p>You roar&nbsp;thunder.</p><p>One who saves takes <b>half</b> as much.</p>"
    roar = {
        "componentId": 20,
        "name": "Storm Roar",
        "description": text,
        "limitedUse": {
            "maxUses": 1,
            "statModifierUsesId": CON,
            "operator": 1,
            "numberUsed": 1,
            "resetType": 1,
        },
        "activation": {"activationType": 3},
        "saveStatId": DEX,
        "abilityModifierStatId": CON,
        "dice": {"diceCount": 2, "diceValue": 8},
        "damageTypeId": 9,
        "range": {"aoeSize": 15},
    }
    listed = (
        feature("Storm Roar", 20, 3, text),
        feature("Hit Points", 21),
        feature("Second Wind", 22, text="Known."),
    )
    document = hero(levels("Fighter", 5, 10, *listed, subclass="Stormcaller"), actions={"class": [roar]})
    assert list(features(document)) == ["Storm Roar"]
    own = features(document)["Storm Roar"]
    assert (own.text, own.refill) == (
        "You roar thunder.\nOne who saves takes half as much.",
        Refill.SHORT_REST,
    )
    effect = own.power.effects[0]
    assert (own.power.ability, own.power.area, effect.save, effect.damage[0].dice, effect.half) == (
        "CON",
        15,
        "DEX",
        "2d8",
        True,
    )
    assert counters(document)["Storm Roar"] == (2, 3)


def test_custom_actions_and_items_are_kept():
    bite = {
        "name": "Bite",
        "rangeId": 1,
        "statId": STR,
        "isProficient": True,
        "diceCount": 1,
        "diceType": 6,
        "damageTypeId": 2,
    }
    document = hero(
        customActions=[bite],
        customItems=[{"id": 5, "name": "Odd key", "quantity": 2, "description": "It hums."}],
    )
    assert attacks(document)["Bite"] == "+6 1d6+3 piercing"
    assert (carried(document), features(document)["Odd key"].text) == ({"Odd key": 2}, "It hums.")


def test_slots_of_several_classes_and_pact_magic():
    classes = (
        levels("Paladin", 4, 10, casts=CHA, divisor=2),
        levels("Wizard", 3, 6, casts=INT, first=False),
        levels("Warlock", 2, 8, casts=CHA, first=False),
    )
    made = counters(hero(*classes, spellSlots=[{"level": 2, "used": 1}], pactMagic=[{"level": 1, "used": 2}]))
    lines = ("Level 1 slots", "Level 2 slots", "Level 3 slots", "Pact slots")
    assert [made[each] for each in lines] == [(4, 4), (2, 3), (2, 2), (0, 2)]


def caster():
    listed = [
        spell(
            "Cure Wounds", 1, dice("bonus", "hit-points", 1, 8, usePrimaryStat=True), entry={"prepared": True}
        ),
        spell("Inflict Wounds", 1, dice("damage", "necrotic", 3, 10), requiresAttackRoll=True),
        spell(
            "Melf's Acid Arrow",
            2,
            dice("damage", "acid", 4, 4),
            requiresAttackRoll=True,
            description="Known.",
        ),
        spell(
            "Rime Lash",
            2,
            dice("damage", "cold", 3, 8),
            requiresSavingThrow=True,
            saveDcAbilityId=CON,
            description="It makes a Constitution saving throw: 3d8 cold damage on a failed save, or half as much.",
        ),
        spell(
            "Gloom Dart",
            1,
            description="Make a ranged spell attack. On a hit, the target takes 2d6 necrotic damage.",
        ),
    ]
    wand = item("Rod of Rime", magic=True, uses={"maxUses": 5, "numberUsed": 1, "resetType": "Dawn"})
    free = {
        "limitedUse": {"maxUses": 1, "numberUsed": 1},
        "usesSpellSlot": False,
        "spellCastingAbilityId": CHA,
    }
    charged = {
        "componentId": wand["definition"]["id"],
        "overrideSaveDc": 15,
        "limitedUse": {"minNumberConsumed": 2},
    }
    return hero(
        levels("Cleric", 5, 8, casts=WIS, spellPrepareType=1),
        inventory=[wand, PLATE, weapon("Mace", 6), item("Cloak of Protection", *PROTECTION, canAttune=True)],
        classSpells=[{"characterClassId": 8, "spells": listed}],
        spells={
            "race": [spell("Misty Step", 2, entry=free), spell("Misty Step", 2)],
            "item": [listed[3] | charged],
        },
    )


def test_a_spell_keeps_the_files_numbers_only_if_the_open_rules_lack_them():
    known = spells(caster())
    assert known["Acid Arrow"].own is None
    assert known["Cure Wounds"].own.power.effects[0].healing.dice == "1d8"
    inflict = known["Inflict Wounds"].own.power.effects[0]
    assert (inflict.attack, inflict.save, inflict.damage[0].dice) == (True, "", "3d10")
    lash = known["Rime Lash"].own.power.effects[0]
    assert (lash.save, lash.half, lash.damage[0].dice, lash.damage[0].per_slot) == ("CON", True, "3d8", "1d8")
    assert known["Gloom Dart"].own.power.effects[0].damage[0].dice == "2d6"
    assert [name for name, each in known.items() if each.prepared] == ["Cure Wounds", "Misty Step"]


def test_free_casts_and_an_items_charges_are_counted():
    made = counters(caster())
    assert (made["Misty Step"], made["Rod of Rime"], spells(caster())["Misty Step"].ability) == (
        (0, 1),
        (4, 5),
        "CHA",
    )
    power = features(caster())["Rod of Rime"].power
    assert (power.spends, power.cost, power.effects[0].dc) == ("Rod of Rime", 2, 15)
    assert "Cloak of Protection (stowed)" in carried(caster())


def test_numbers_saved_as_text_give_the_same_character():
    document = caster()
    assert read(with_numbers_as_text(document)) == read(document)


def test_spoilt_fields_never_crash():
    assert count_read_when_spoilt(caster(), rounds=60) > 30


def test_a_class_that_the_file_does_not_describe_has_the_slots_of_the_rules():
    bare = {"level": 3, "definition": {"name": "Cleric", "hitDice": 8}}
    slots = {name: count for name, count in counters(hero(bare)).items() if "slots" in name.lower()}
    assert list(slots.values()) == [(4, 4), (2, 2)]
