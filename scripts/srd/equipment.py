"""Compiles weapons, armour, gear and magic items: `python -m scripts.srd.equipment SOURCE_FOLDER`."""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import Armour, Item, WeaponKind
from scripts.srd.character_data import Row, read_rows, write_records
from scripts.srd.magic_items import compile_magic_items

KINDS = {
    "tools": "tool", "ammunition": "ammunition", "mount": "mount", "land-vehicle": "vehicle",
    "waterborne-vehicle": "vehicle",
}  # fmt: skip
# Magic items that the source has among its gear.
MAGICAL = (
    "Ioun Stone",
    "Potion of Giant Strength",
    "Potion of Healing",
    "Potions of Healing",
    "Spell Scroll",
)
# Where the source is wrong. check_characters.py holds each to the second source.
CORRECTIONS: dict[str, dict[str, Any]] = {
    "Dart": {"weight": 0.25},
}


def weapon(row: Row, assigned: list[Row]) -> WeaponKind:
    """Compile a weapon's numbers."""
    own = {
        each["property"].partition("_")[2]: each["detail"] for each in assigned if each["weapon"] == row["pk"]
    }
    properties = sorted(name.removesuffix("-wp") for name in own if name.endswith("-wp"))
    return WeaponKind(
        name=row["name"],
        dice=row["damage_dice"],
        damage_type=row["damage_type"],
        martial=not row["is_simple"],
        ranged="ammunition" in properties or row["name"] == "Dart",
        versatile=own.get("versatile-wp", ""),
        properties=tuple(properties),
        range=int(row["range"]),
        long_range=int(row["long_range"]),
        mastery=next(name.removesuffix("-mastery") for name in own if name.endswith("-mastery")),
    )


def armour(row: Row) -> Armour:
    """Compile an armour's numbers. How much DEX it adds tells its kind."""
    kind: Any = "medium" if row["ac_cap_dexmod"] else "light" if row["ac_add_dexmod"] else "heavy"
    return Armour(
        name=row["name"],
        kind="shield" if row["name"] == "Shield" else kind,
        ac=row["ac_base"],
        strength=row["strength_score_required"] or 0,
        noisy=row["grants_stealth_disadvantage"],
    )


def gear_name(listed: str) -> str:
    """Turn a name in a price list into the one that people say: `Lantern, Hooded` into `Hooded Lantern`."""
    name = re.sub(r" \((\d+( GP)?|per day)\)$", "", listed)
    name = re.sub(r" \((\w+)\)$", r", \1", name).removesuffix(")")
    general, _, particular = name.partition(", ")
    if general in ("Musical Instrument", "Druidic Focus"):
        return particular
    if general == "Gaming Set":
        return f"{particular} Set"
    return f"{particular} {general}".strip()


def compile_gear(source: Path) -> list[Item]:
    """Compile everything that is not magical."""
    assigned = read_rows(source, "WeaponPropertyAssignment")
    weapons = {row["name"]: weapon(row, assigned) for row in read_rows(source, "Weapon")}
    armours = {row["name"]: armour(row) for row in read_rows(source, "Armor")}
    found = []
    for row in read_rows(source, "Item"):
        if row["name"] in MAGICAL:
            continue
        name, bundle = gear_name(row["name"]), re.search(r"\((\d+)\)", row["name"])
        its_weapon = weapons.get("Quarterstaff" if name == "Wooden Staff" else name)
        kind = "vehicle" if name == "Airship" else KINDS.get(row["category"], "gear")
        item = Item(
            name=name,
            kind="weapon" if name in weapons else "armour" if name in armours else kind,
            cost=round(float(row["cost"]) * 100),
            weight=float(row["weight"]),
            bundle=int(bundle[1]) if bundle else 1,
            weapon=its_weapon,
            armour=armours.get(name),
        )
        found.append(replace(item, **CORRECTIONS.get(name, {})))
    return found


def main() -> None:
    """Write equipment.json."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    source = parser.parse_args().source
    gear = compile_gear(source)
    everything = sorted([*gear, *compile_magic_items(source, gear)], key=lambda each: each.name)
    if len({key_of(each.name) for each in everything}) < len(everything):
        raise SystemExit("Two items have one key.")
    write_records("equipment", everything)


if __name__ == "__main__":
    main()
