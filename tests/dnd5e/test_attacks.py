"""The attacks that a character's weapons give, and those that a file prints."""

from random import Random

import pytest

from bot.domain.dnd5e.characters import KnownSpell, ShownAttack
from bot.domain.dnd5e.powers import Points
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from tests.dnd5e.made_characters import character, holding, made, typed, written


def summary(attack):
    damage = ", ".join(f"{each.dice} {each.type}" for each in attack.effects[0].damage)
    return f"{attack.name} {attack.to_hit:+}: {damage}"


def summaries(sheet):
    return [summary(each) for each in attacks_of(sheet)]


@pytest.mark.parametrize(
    ("levels", "details", "best"),
    [
        (("Fighter", 1), {"items": ["Longsword"]}, "Longsword +5: 1d10+3 slashing"),
        (("Fighter", 1), {"items": ["Longsword", "Shield"]}, "Longsword +5: 1d8+3 slashing"),
        (("Fighter", 1), {"items": ["Longsword"], "features": ["Dueling"]}, "Longsword +5: 1d8+5 slashing"),
        (("Fighter", 1), {"items": ["Longbow"], "features": ["Archery"]}, "Longbow +6: 1d8+2 piercing"),
        (("Fighter", 1), {"items": ["Javelin"], "features": ["Archery"]}, "Javelin +5: 1d6+3 piercing"),
        (("Fighter", 1), {"items": ["Maul, +2"]}, "Maul, +2 +7: 2d6+5 bludgeoning"),
        (
            ("Fighter", 1),
            {"items": ["Flame Tongue Rapier"]},
            "Flame Tongue Rapier +5: 1d8+3 piercing, 2d6 fire",
        ),
        (("Fighter", 1), {"items": ["Maul (+1d6 cold)"]}, "Maul +5: 2d6+3 bludgeoning, 1d6 cold"),
        (("Fighter", 1), {"items": ["Sunblade (1d8+2 radiant)"]}, "Sunblade +7: 1d8+5 radiant"),
        (("Fighter", 1), {"items": ["Grandfather's Glaive"]}, "Grandfather's Glaive +5: 1d10+3 slashing"),
        (("Fighter", 1), {"items": ["Trident"], "edition": 2014}, "Trident +5: 1d8+3 piercing"),
        (("Wizard", 1), {"items": ["Greatsword"]}, "Greatsword +3: 2d6+3 slashing"),
        (("Rogue", 1), {"items": ["Rapier"], "scores": {"DEX": 18}}, "Rapier +6: 1d8+4 piercing"),
        (("Monk", 5), {"items": ["Handaxe"], "scores": {"DEX": 18}}, "Handaxe +7: 1d8+4 slashing"),
        (("Monk", 5), {"edition": 2014, "scores": {"DEX": 18}}, "Unarmed Strike +7: 1d6+4 bludgeoning"),
        (("Wizard", 1), {"scores": {"STR": 6}}, "Unarmed Strike +0: 0 bludgeoning"),
    ],
)
def test_a_weapon_s_numbers(levels, details, best):
    assert summaries(made(levels, **details))[0] == best


def test_the_best_is_first_and_what_is_no_weapon_is_left_out():
    sheet = made(
        ("Fighter", 1), items=["Dagger", "Maul (stowed)", "healing draught (d6+2 HP)", "Greataxe", "Rope"]
    )
    assert [each.name for each in attacks_of(sheet)] == ["Greataxe", "Dagger", "Unarmed Strike"]


def test_reach_range_mastery_and_critical_hits():
    sheet = made(
        ("Fighter", 3, "Champion"), items=["Halberd +1", "Handaxe", "Shortbow"], masteries=("Halberd",)
    )
    halberd, axe, bow, _ = attacks_of(sheet)
    assert [(each.reach, each.range, each.mastery) for each in (halberd, axe, bow)] == [
        (10, 0, "cleave"),
        (5, 20, ""),
        (0, 80, ""),
    ]
    assert (halberd.crits_on, halberd.ability, bow.ability) == (19, "STR", "DEX")
    assert {"weapon", "magical", "heavy"} <= set(halberd.properties)


def test_a_sheet_typed_by_hand_is_proficient_with_what_it_carries():
    sheet = typed({"STR": "+3", "Class": "Wizard"}, "greataxe")
    assert summaries(sheet) == ["greataxe +5: 1d12+3 slashing", "Unarmed Strike +5: 4 bludgeoning"]


def test_a_printed_attack_that_the_rules_make_or_that_is_a_spell_adds_nothing():
    imported = character(("Fighter", 1), items=["Light Crossbow"], spells=(KnownSpell("Fire Bolt"),))
    imported.attacks = [
        ShownAttack("Crossbow, light", 4, (Points("1d8 + 2"),)),
        ShownAttack("Fire Bolt", 3, (Points("1d10", "fire"),)),
    ]
    assert sheet_of(imported).build.attacks == ()


def test_a_printed_attack_that_differs_is_kept_and_follows_its_ability_and_its_weapon():
    imported = character(("Fighter", 1), items=["Battleaxe"])
    imported.attacks = [
        ShownAttack("Battleaxe", 5, (Points("1d8+3", "slashing"),)),
        ShownAttack("Battleaxe (two hands)", 5, (Points("1d10+3", "slashing"),)),
        ShownAttack("Talons", 4, (Points("1d4+2", "slashing"),)),
    ]
    sheet = written(sheet_of(imported), "STR", "18")
    assert summaries(sheet)[:3] == [
        "Battleaxe (two hands) +6: 1d10+4 slashing",
        "Battleaxe +6: 1d8+4 slashing",
        "Talons +4: 1d4+2 slashing",
    ]
    assert [each.name for each in attacks_of(holding(sheet, "Battleaxe", 0))] == ["Talons", "Unarmed Strike"]


def test_a_monk_s_printed_weapon_follows_their_die():
    imported = character(("Monk", 1), items=["Spear"])
    imported.attacks = [ShownAttack("Spear", 5, (Points("1d6+3", "piercing"),))]
    assert summaries(sheet_of(imported))[0] == "Spear +5: 1d6+3 piercing"
    assert summaries(written(sheet_of(imported), "Level", "11"))[0] == "Spear +7: 1d10+3 piercing"


def test_any_printed_numbers_come_out_exactly():
    random = Random(3)
    for _ in range(150):
        scores = {each: random.randint(3, 20) for each in ("STR", "DEX", "CHA")}
        imported = character(("Ranger", random.randint(1, 20)), items=["Rapier", "Longbow"], scores=scores)
        name = random.choice(["Rapier", "Longbow", "Bite", "Unarmed Strike"])
        dice, to_hit = random.choice(["1d8", "1d8+3", "2d6-1", "1", "5", "1d6+1d4+7"]), random.randint(-2, 14)
        imported.attacks = [ShownAttack(name, to_hit, (Points(dice, "cold"), Points("1d6", "fire")))]
        assert f"{name} {to_hit:+}: {dice} cold, 1d6 fire" in summaries(sheet_of(imported))
