"""Finding the open rules' items by the names that sheets give them."""

import pytest

from bot.engine.rules.dnd5e.equipment import find_item, item_like, items
from bot.engine.rules.dnd5e.spells import find_spell


@pytest.mark.parametrize(
    ("written", "name", "bonus"),
    [
        ("Longsword, +1", "Longsword +1", 1),
        ("+2 longsword", "Longsword +2", 2),
        ("Shield (+3)", "Shield +3", 3),
        ("Crossbow, Light", "Light Crossbow", 0),
        ("Leather", "Leather Armor", 0),
        ("Studded Leather Armour", "Studded Leather Armor", 0),
        ("Daggers", "Dagger", 0),
        ("Torches", "Torch", 0),
        ("Potion of Healing (Greater)", "Potion of Greater Healing", 0),
        ("healing potions", "Potion of Healing", 0),
        ("Chain Mail (stowed)", "Chain Mail", 0),
        ("Thieves’ Tools", "Thieves' Tools", 0),
        ("Rope (50 feet)", "Rope", 0),
        ("Longsword (1d8+2)", "Longsword", 0),
        ("Flame Tongue Greatsword", "Flame Tongue (Greatsword)", 0),
        ("Vorpal Scimitar", "Vorpal Sword (Scimitar)", 3),
        ("Elven Chain Mail", "Elven Chain (Chain Mail)", 1),
        ("Belt of Giant Strength (Hill)", "Belt of Hill Giant Strength", 0),
    ],
)
def test_an_item_is_found_as_sheets_write_it(written, name, bonus):
    item = find_item(written)
    assert (item.name, item.bonus) == (name, bonus)


@pytest.mark.parametrize(
    "written", ["Longswrod", "Moonblade", "Silver plate", "Ring of Protraction", "", "(", "+1"]
)
def test_no_other_item_is_taken_for_an_open_one(written):
    assert find_item(written) is None


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Ancestral Longsword", "Longsword"),
        ("Moon-Touched Sword, Rapier", "Rapier"),
        ("Dagger of the Moon +1", "Dagger +1"),
        ("Sentinel Shield", "Shield"),
        ("Gleaming Half Plate", "Half Plate Armor"),
        ("rusty sword", "Longsword"),
        ("Leather boots", None),
        ("Wolf hide", None),
        ("Scroll of Shield", None),
        ("Dagger sheath", None),
    ],
)
def test_an_item_of_another_book_is_the_weapon_or_armour_that_it_names(written, name):
    item = item_like(written)
    assert (item and item.name) == name


def test_every_item_is_found_by_its_own_name_and_casts_only_real_spells():
    assert [each.name for each in items().values() if find_item(each.name) != each] == []
    assert [name for each in items().values() for name, _ in each.spells if not find_spell(name)] == []


def test_items_have_their_numbers():
    spear, plate = find_item("Spear"), find_item("Plate")
    assert (spear.weapon.dice, spear.weapon.versatile, spear.weapon.range, spear.cost) == (
        "1d6",
        "1d8",
        20,
        100,
    )
    assert (plate.armour.ac, plate.armour.strength, plate.armour.noisy) == (18, 15, True)
    assert not find_item("Mithral Plate").armour.noisy
    assert find_item("Potion of Supreme Healing").healing == "10d4+20"
    assert find_item("Wand of the War Mage, +2").boons.modifiers[0].by == "+2"
