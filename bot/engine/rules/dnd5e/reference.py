"""What is shown of a spell, an item, a feature, a condition or a weapon's mastery when it is looked up."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.powers import Timing
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.articles import Article, Line, article, fact, joined, listing, run_of
from bot.engine.rules.dnd5e.equipment import Armour, Item, WeaponKind, items
from bot.engine.rules.dnd5e.power_text import boons_line, minutes_text, power_line

REFILLS = {
    Refill.LONG_REST: "back on a long rest",
    Refill.SHORT_REST: "back on a short rest",
    Refill.ONE_ON_SHORT_REST: "one back on a short rest",
    Refill.NEVER: "",
}
_TERMS = {"conditions": "Condition", "masteries": "Weapon mastery", "properties": "Weapon property"}
_GROWTH = {"dice": "Dice", "repeats": "Attacks"}
_DEX_ADDED = {"light": " + DEX", "medium": " + DEX (at most 2)"}
_FEATURE_KINDS = {"class": "Class feature", "species": "Species trait", "feat": "Feat", "item": "Item"}
_TIMINGS = {Timing.PASSIVE: "", Timing.FREE: "no action", Timing.LONGER: "outside a fight"}
_MOST_FORMS = 8


@cache
def own_words() -> Mapping[str, Mapping[str, str]]:
    """Give what things do, in this project's words: by `conditions`, `masteries`, `properties` or `items`, and name."""
    return tomllib.loads((files(__package__) / "data" / "own_words.toml").read_text("utf-8"))


def term_article(group: str, name: str) -> Article:
    """Explain a condition, a mastery or a weapon property. `group` is as in `own_words`."""
    weapons = [
        each.name
        for each in items().values()
        if each.weapon and not each.rarity
        if name.lower() in ((each.weapon.mastery,) if group == "masteries" else each.weapon.properties)
    ]
    return article(name, _TERMS[group], listing("", [own_words()[group][name]]), run_of("Weapons", weapons))


def spell_article(spell: Spell) -> Article:
    """Give a spell's numbers, and what it does."""
    power = spell.power
    lasts = spell.duration or (minutes_text(power.minutes) if power.minutes else "")
    level = f"Level {spell.level} {spell.school or 'spell'}" if spell.level else f"{spell.school} cantrip"
    growth = f"{_GROWTH[spell.grows]} ×2 at level 5, ×3 at 11, ×4 at 17" if spell.grows else ""
    facts = [
        fact("Casting time", spell.casting_time or power.timing),
        fact("Range", spell.range),
        fact("Area", spell.area),
        fact("Duration", joined(lasts, "concentration" if power.concentration else "", gap=", ")),
        fact("Components", spell.components),
        fact("Classes", ", ".join(spell.classes)),
    ]
    numbers = power_line(power, says_where=not spell.range) if power.effects or not spell.range else ""
    return article(
        spell.name,
        joined(level.strip().capitalize(), "ritual" if spell.ritual else "", gap=", "),
        listing("", [spell.summary, power.text]),
        listing("", facts),
        listing("Numbers", [numbers, growth]),
    )


def item_article(item: Item) -> Article:
    """Give an item's numbers, and a line on what it does if they do not say."""
    forms = f"any of {len(item.forms)} kinds" if len(item.forms) > _MOST_FORMS else ", ".join(item.forms)
    casts = (f"{name} ({cost})" if cost else name for name, cost in item.spells)
    extra = (
        joined(f"{each.dice} {each.type}".strip(), "/".join(each.only_types), gap=" against ")
        for each in item.extra_damage
    )
    is_one_kind = not item.forms
    facts = [
        *(_weapon_facts(item.weapon, item.bonus) if item.weapon and is_one_kind else []),
        *(_armour_facts(item.armour, item.bonus) if item.armour and is_one_kind else []),
        fact("Comes as", forms),
        fact("Extra damage", ", ".join(extra)),
        fact("Heals", item.healing),
        fact("Gives", boons_line(item.boons)),
        fact("Charges", str(item.charges or "")),
        fact("Casts", joined(", ".join(casts), f"DC {item.dc}" if item.dc else "")),
        fact("Cost", joined(_price(item.cost), f"for {item.bundle}" if item.bundle > 1 else "", gap=" ")),
        fact("Weight", f"{item.weight:g} lb" if item.weight and is_one_kind else ""),
    ]
    what = joined(_item_kind(item), item.rarity, "needs attunement" if item.attunement else "", gap=", ")
    return article(item.name, what.capitalize(), listing("", [item_note(item)]), listing("", facts))


def item_note(item: Item) -> str:
    """Say in a line what an item does. It is empty for most ordinary things."""
    notes, name = own_words()["items"], item.name.partition(" (")[0].partition(" +")[0]
    return notes.get(name) or next(
        (notes[each] for each in notes if "*" in each and fnmatchcase(name, each)), ""
    )


def feature_article(feature: Feature, owner: str) -> Article:
    """Give a feature of somebody's sheet: its numbers, and the player's own text."""
    uses = joined(str(feature.uses), REFILLS[feature.refill], gap=", ") if feature.uses else ""
    return article(
        feature.name,
        f"{_FEATURE_KINDS.get(feature.kind, 'Feature')} of {owner}",
        listing("", [feature_numbers(feature), fact("Uses", uses)]),
        listing("", [feature_text(feature)]),
    )


def feature_numbers(feature: Feature) -> str:
    """Say in a line what code does with a feature."""
    power = feature.power
    if power and feature.uses and (power.spends, power.cost, power.from_pool) == (feature.name, 1, False):
        power = replace(power, spends="")  # its uses are said beside this
    timing = _TIMINGS.get(power.timing, power.timing) if power else ""
    return joined(timing, power_line(power) if power else "", boons_line(feature.boons))


def feature_text(feature: Feature) -> str:
    """Give the player's own words for a feature."""
    return feature.text or (feature.power.text if feature.power else "")


def _item_kind(item: Item) -> str:
    if item.weapon and not item.forms:
        return f"{'martial' if item.weapon.martial else 'simple'} {'ranged' if item.weapon.ranged else 'melee'} weapon"
    if item.armour and not item.forms:
        return "shield" if item.armour.kind == "shield" else f"{item.armour.kind} armour"
    return item.kind


def _weapon_facts(weapon: WeaponKind, bonus: int) -> list[Line | None]:
    plus, mastery = f"+{bonus}" if bonus else "", weapon.mastery.title()
    two_handed = f"({weapon.versatile}{plus} in two hands)" if weapon.versatile else ""
    return [
        fact("Damage", joined(weapon.dice + plus, weapon.damage_type, two_handed, gap=" ")),
        fact("To hit", plus),
        fact("Range", f"{weapon.range}/{weapon.long_range} ft" if weapon.range else ""),
        fact("Properties", ", ".join(weapon.properties)),
        fact("Mastery", f"{mastery}. {own_words()['masteries'][mastery]}" if mastery else ""),
    ]


def _armour_facts(armour: Armour, bonus: int) -> list[Line | None]:
    return [
        Line(
            f"AC {'+' if armour.kind == 'shield' else ''}{armour.ac + bonus}{_DEX_ADDED.get(armour.kind, '')}"
        ),
        fact("Needs", f"STR {armour.strength}, or 10 ft slower" if armour.strength else ""),
        fact("Stealth", "disadvantage" if armour.noisy else ""),
    ]


def _price(copper: int) -> str:
    coins = ((100, "gp"), (10, "sp"), (1, "cp")) if copper else ()
    return next((f"{copper // worth:,} {coin}" for worth, coin in coins if copper % worth == 0), "")
