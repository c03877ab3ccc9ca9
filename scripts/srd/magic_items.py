"""Compiles magic items for equipment.py. One that comes as many weapons or armours becomes one record."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from bot.domain.dnd5e.powers import NO_BOONS, Boons, Modifier, Points
from bot.engine.rules.dnd5e.equipment import Item
from scripts.srd.character_data import Row, read_rows, table_rows

# A word of the source's name for each form, and the name of them all.
FAMILIES = {
    "Adamantine": "Adamantine Armor", "Mithral": "Mithral Armor", "Armor of Resistance": "Armor of Resistance",
    "Vulnerability": "Armor of Vulnerability", "Warning": "Weapon of Warning", "Berserker": "Berserker Axe",
    "Dancing": "Dancing Sword", "Defender": "Defender", "Demon": "Demon Armor", "Flame Tongue": "Flame Tongue",
    "Giant Slayer": "Giant Slayer", "Holy Avenger": "Holy Avenger", "Nine Lives": "Nine Lives Stealer",
    "Life Stealing": "Sword of Life Stealing", "Wounding": "Sword of Wounding", "Vorpal": "Vorpal Sword",
    "Vicious": "Vicious Weapon", "Frost Brand": "Frost Brand", "Luck Blade": "Luck Blade", "Oathbow": "Oathbow",
    "Thunderbolts": "Hammer of Thunderbolts", "Dwarven Half": "Dwarven Plate", "Dwarven Plate": "Dwarven Plate",
    "Elven Chain": "Elven Chain", "Armor of Etherealness": "Plate Armor of Etherealness",
    "Sharpness": "Sword of Sharpness", "Dragon Slayer": "Dragon Slayer",
}  # fmt: skip
# What an item is, where neither the source nor its name says. Of several forms, the usual one.
BASES = {
    "Armor of Invulnerability": "Plate Armor", "Dwarven Thrower": "Warhammer", "Sun Blade": "Longsword",
    "Glamoured Studded Leather": "Studded Leather Armor", "Elven Chain": "Chain Shirt", "Oathbow": "Longbow",
    "Dwarven Plate": "Plate Armor", "Plate Armor of Etherealness": "Plate Armor", "Demon Armor": "Plate Armor",
    "Hammer of Thunderbolts": "Maul", "Berserker Axe": "Battleaxe", "Rod of Lordly Might": "Mace",
}  # fmt: skip


def _plus(by: int, *rolls: Any) -> tuple[Modifier, ...]:
    return tuple(Modifier(each, f"+{by}") for each in rolls)


def _spell_attack(by: int) -> Modifier:
    return Modifier("attack", f"+{by}", only=("spell",))


def _edge(to: Any, *only: str) -> Modifier:
    return Modifier(to, edge=1, only=only)


# What holds for as long as an item is worn or held. The source has it only as prose.
BOONS = {
    "Amulet of Health": Boons(scores=(("CON", 19),)),
    "Armor of Invulnerability": Boons(resistances=("bludgeoning", "piercing", "slashing")),
    "Boots of Elvenkind": Boons((_edge("check", "Stealth"),)),
    "Boots of the Winterlands": Boons(resistances=("cold",)),
    "Bracers of Defense": Boons((Modifier("ac", "+2", only=("unarmoured",)),)),
    "Brooch of Shielding": Boons(resistances=("force",)),
    "Cloak of Arachnida": Boons(resistances=("poison",)),
    "Cloak of Elvenkind": Boons((_edge("check", "Stealth"),)),
    "Cloak of Protection": Boons(_plus(1, "ac", "save")),
    "Cloak of the Bat": Boons((_edge("check", "Stealth"),)),
    "Eyes of the Eagle": Boons((_edge("check", "Perception"),)),
    "Frost Brand": Boons(resistances=("fire",)),
    "Gauntlets of Ogre Power": Boons(scores=(("STR", 19),)),
    "Headband of Intellect": Boons(scores=(("INT", 19),)),
    "Luck Blade": Boons(_plus(1, "save")),
    "Mantle of Spell Resistance": Boons((_edge("save", "magic"),)),
    "Periapt of Proof against Poison": Boons(immunities=("poison", "poisoned")),
    "Ring of Free Action": Boons(immunities=("paralyzed", "restrained")),
    "Ring of Protection": Boons(_plus(1, "ac", "save")),
    "Ring of Spell Turning": Boons((_edge("save", "magic"),)),
    "Robe of Stars": Boons(_plus(1, "save")),
    "Robe of the Archmagi": Boons(
        (*_plus(2, "spell dc"), _spell_attack(2), _edge("save", "magic")), base_ac=15
    ),
    "Rod of Alertness": Boons((_edge("initiative"), _edge("check", "Perception"))),
    "Scarab of Protection": Boons((*_plus(1, "ac"), _edge("save", "magic"))),
    "Spellguard Shield": Boons((_edge("save", "magic"),)),
    "Staff of Fire": Boons(resistances=("fire",)),
    "Staff of Frost": Boons(resistances=("cold",)),
    "Staff of Power": Boons((*_plus(2, "ac", "save"), _spell_attack(2))),
    "Staff of the Magi": Boons((_spell_attack(2), _edge("save", "magic"))),
    "Staff of the Woodlands": Boons((_spell_attack(2),)),
    "Stone of Good Luck": Boons(_plus(1, "check", "save")),
    "Talisman of Pure Good": Boons((_spell_attack(2),)),
    "Talisman of Ultimate Evil": Boons((_spell_attack(2),)),
    "Wand of the War Mage": Boons((_spell_attack(1),)),
    "Weapon of Warning": Boons((_edge("initiative"),)),
}
EXTRA_DAMAGE = {
    "Dragon Slayer": Points("3d6", "weapon", only_types=("dragon",)),
    "Flame Tongue": Points("2d6", "fire"),
    "Frost Brand": Points("1d6", "cold"),
    "Giant Slayer": Points("2d6", "weapon", only_types=("giant",)),
    "Holy Avenger": Points("2d10", "radiant", only_types=("fiend", "undead")),
    "Mace of Disruption": Points("2d6", "radiant", only_types=("fiend", "undead")),
    "Sun Blade": Points("1d8", "radiant", only_types=("undead",)),
    "Sword of Wounding": Points("2d6", "necrotic"),
    "Vicious Weapon": Points("2d6", "weapon"),
}
WAND_SPELLS = {
    "Wand of Fireballs": "Fireball", "Wand of Lightning Bolts": "Lightning Bolt", "Wand of Web": "Web",
    "Wand of Magic Detection": "Detect Magic", "Wand of Magic Missiles": "Magic Missile",
    "Wand of Polymorph": "Polymorph", "Eyes of Charming": "Charm Person", "Helm of Teleportation": "Teleport",
    "Medallion of Thoughts": "Detect Thoughts",
}  # fmt: skip
# Where the source is wrong. check_characters.py holds each to the second source.
CORRECTIONS: dict[str, dict[str, Any]] = {
    "Armor of Resistance": {"attunement": True},
    "Armor of Vulnerability": {"attunement": True},
    "Horn of Valhalla": {"rarity": "varies"},
    "Wand of Web": {"charges": 7, "dc": 13},
    "Weapon of Warning": {"attunement": True},
}


def names_of(row: Row) -> list[str]:
    """Name the items that a row is a form of. A weapon or an armour with only a bonus is none."""
    name: str = row["name"]
    if re.search(r"\(\+\d\)", name):
        return []
    if row["category"] in ("weapon", "armor"):
        name = next((family for word, family in FAMILIES.items() if word in name), name)
    if giants := re.fullmatch(r"Belt of Giant Strength \((.*)\)", name):
        return [f"Belt of {giant} Giant Strength" for giant in giants[1].split(" or ")]
    name = re.sub(r"(?<=Ammunition of )\w+ | \+\d$| \(.*\)$", "", name)
    return [name]


def number(pattern: str, text: str) -> int:
    """Give the first number that a pattern finds, or 0."""
    found = re.search(pattern, text, re.IGNORECASE)
    return int(found[1]) if found else 0


def spells_cast(name: str, text: str) -> tuple[tuple[str, int], ...]:
    """List what an item casts, and for how many charges."""
    if name in WAND_SPELLS:
        return ((WAND_SPELLS[name], 1),)
    if not name.startswith(("Staff", "Wand")) or "Charge Cost" not in text:
        return ()
    cells = [cell.strip("*") for row in table_rows(text) for cell in row]
    return tuple(
        (re.sub(r"\*? \(.*", "", spell), int(cost[0]))
        for spell, cost in pairwise(cells)
        if spell[:1].isalpha() and "Charge" not in spell and re.match(r"\d($| charge)", cost)
    )


def magic_item(name: str, rows: list[Row], arms: dict[str, Item]) -> Item:
    """Compile one item from the rows of all its forms."""
    row = rows[0]
    text = " ".join(row["desc"].split())
    keys = {(each["weapon"] or each["armor"] or "").partition("_")[2] for each in rows}
    forms = [each for each in arms if each.lower().replace(" ", "-") in keys]
    if name == "Dragon Slayer":
        forms = [each for each, item in arms.items() if item.kind == "weapon"]
    usual = BASES.get(name) or ("Longsword" if "Longsword" in forms else "")
    if row["category"] == "staff":
        usual = "Quarterstaff"
    elif row["category"] in ("weapon", "armor") and not usual:
        usual = next((each for each in arms if each in name), "")
    base = arms.get(usual, Item(name=name))
    weapon = base.weapon
    if weapon and name == "Sun Blade":
        weapon = replace(weapon, damage_type="radiant", properties=("finesse", *weapon.properties))
    bonus = (
        r"\+(\d) bonus to Armor Class(?! against)"
        if row["category"] == "armor"
        else r"\+(\d) bonus to attack"
    )
    boons, spells = BOONS.get(name, NO_BOONS), spells_cast(name, row["desc"])
    if name.startswith("Belt of") and name.endswith("Giant Strength"):
        giant = name.split()[2].lower()
        score = next(int(cells[1]) for cells in table_rows(row["desc"]) if giant in cells[0])
        boons = Boons(scores=(("STR", score),))
    kind = row["category"].replace("-", " ").replace("armor", "armour")
    return Item(
        name=name,
        kind="ammunition" if name.startswith("Ammunition") else kind,
        weight=base.weight,
        weapon=weapon,
        armour=base.armour,
        rarity=row["rarity"].replace("-", " ") if len({each["rarity"] for each in rows}) == 1 else "varies",
        attunement=row["requires_attunement"],
        forms=tuple(forms),
        bonus=number(bonus, text) if usual or forms else 0,
        extra_damage=(EXTRA_DAMAGE[name],) if name in EXTRA_DAMAGE else (),
        boons=boons,
        charges=0 if name.startswith("Figurine") else number(r"(?:has|have|starts with) (\d+) charges", text),
        spells=spells,
        dc=number(r"save DC (\d+)", text) if spells else 0,
    )


def tabled_items(source: Path) -> Iterator[Item]:
    """Compile the magic items that the source has among its gear, some of them as tables."""
    texts = {row["name"]: row["desc"] for row in read_rows(source, "Item")}
    for listed, dice, rarity in table_rows(texts["Potions of Healing"])[1:]:
        strength = "".join(f"{each.title()} " for each in re.findall(r"\((\w+)\)", listed))
        yield Item(
            name=f"Potion of {strength}Healing",
            kind="potion",
            cost=0 if strength else 5000,
            weight=0.5,
            rarity=rarity.lower(),
            healing=dice.replace(" ", ""),
        )
    for listed, score, rarity in table_rows(texts["Potion of Giant Strength"])[1:]:
        for giant in re.findall(r"\((.*)\)", listed)[0].split(" or "):
            name, boons = f"Potion of {giant.title()} Giant Strength", Boons(scores=(("STR", int(score)),))
            yield Item(name=name, kind="potion", weight=0.5, rarity=rarity.lower(), boons=boons)
    yield Item(name="Ioun Stone", kind="wondrous item", rarity="varies", attunement=True)
    yield Item(name="Spell Scroll", kind="scroll", rarity="varies")


def compile_magic_items(source: Path, gear: list[Item]) -> list[Item]:
    """Compile every magic item."""
    arms = {each.name: each for each in gear if each.kind in ("weapon", "armour")}
    grouped = defaultdict(list)
    for row in read_rows(source, "MagicItem"):
        for name in names_of(row):
            grouped[name].append(row)
    found = [*(magic_item(name, rows, arms) for name, rows in grouped.items()), *tabled_items(source)]
    return [replace(each, **CORRECTIONS.get(each.name, {})) for each in found]
