"""What the magic items that a character has in use do: their boons, charges, potions and scrolls."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from bot.domain.dnd5e.characters import Feature
from bot.domain.dnd5e.names import DAMAGE_TYPES
from bot.domain.dnd5e.powers import NO_BOONS, Boons, Effect, Lingering, Modifier, Points, Power, Timing
from bot.domain.dnd5e.spells import Spell
from bot.domain.words import words
from bot.engine.rules.dnd5e.equipment import Item, find_item
from bot.engine.rules.dnd5e.feature_parts import advantage, bonus
from bot.engine.rules.dnd5e.sheet_lines import unmarked
from bot.engine.rules.dnd5e.spells import find_spell

_SCROLL = re.compile(r"(?:spell )?scrolls?(?: of)?|[():,]| - ", re.IGNORECASE)
_SCROLL_NUMBERS = (
    ((13, 5),) * 3 + ((15, 7),) * 2 + ((17, 9),) * 2 + ((18, 10),) * 2 + ((19, 11),)
)  # DC, attack
_POTIONS = {
    "Potion of Heroism": Effect(
        temp_hp=Points("10"),
        gives=(
            Lingering(
                "Bless", boons=Boons((Modifier("attack", "+1d4"), Modifier("save", "+1d4"))), minutes=60
            ),
        ),
    ),
    "Potion of Invisibility": Effect(gives=(Lingering("invisible", minutes=60, ends_on=("attack",)),)),
    "Potion of Speed": Effect(
        gives=(
            Lingering(
                "Haste", boons=Boons((bonus("ac", 2), advantage("save", "DEX"))), minutes=1, extra_attack=True
            ),
        )
    ),
}


@lru_cache(maxsize=4096)
def item_features(line: str, is_older: bool) -> tuple[Feature, ...]:
    """Give the features of one line of an inventory. An ordinary item has none."""
    name, item = unmarked(line), find_item(line)
    parts = _SCROLL.split(name) if "scroll" in name.lower() else []
    if spell := next(filter(None, (find_spell(each.strip()) for each in parts if each.strip())), None):
        return (Feature(name, "item", power=_casting(name, spell, line, 1, *_SCROLL_NUMBERS[spell.level])),)
    item = item or _of_resistance(name)
    if not item or not item.rarity:
        return ()
    boons = item.boons
    if "Resistance" in item.name and boons == NO_BOONS:
        boons = Boons(resistances=tuple(word for word in words(name) if word in DAMAGE_TYPES))
    if item.kind == "potion":
        return (Feature(name, "item", power=_drinking(line, item, boons, is_older)),)
    powers = list(_charged(name, item))
    if len(powers) == 1:
        return (Feature(name, "item", power=replace(powers[0], name=name), boons=boons, uses=item.charges),)
    ruled_on = Power(name=name, spends=name, has_more=True) if item.charges and not item.weapon else None
    whole = Feature(name, "item", power=ruled_on, boons=boons, uses=item.charges)
    return (whole, *(Feature(each.name, "item", power=each) for each in powers))


def _of_resistance(name: str) -> Item | None:
    """Find what `Ring of Fire Resistance` is one of."""
    said = words(name)
    return (
        find_item(" ".join(word for word in said if word not in DAMAGE_TYPES))
        if "resistance" in said
        else None
    )


def _drinking(line: str, item: Item, boons: Boons, is_older: bool) -> Power:
    effect = _POTIONS.get(item.name)
    if item.healing:
        effect = Effect(healing=Points(item.healing))
    elif boons.resistances:
        effect = Effect(gives=(Lingering(item.name, boons=boons, minutes=60),))
    return Power(
        name=unmarked(line),
        timing=Timing.ACTION if is_older else Timing.BONUS,
        reach=5 if item.healing else 0,
        effects=(effect,) if effect else (),
        spends=line,
        has_more=not effect,
    )


def _charged(name: str, item: Item) -> Iterator[Power]:
    for spell_name, cost in item.spells:
        if spell := find_spell(spell_name):
            spends = name if item.charges and cost else ""
            yield _casting(f"{spell.name} from {name}", spell, spends, cost or 1, item.dc, item.dc - 8)


def _casting(name: str, spell: Spell, spends: str, cost: int, dc: int, to_hit: int) -> Power:
    """Make the power that casts a spell. Any DC of the item's own is on an effect that does nothing else."""
    effects = spell.power.effects if dc else ()
    return Power(
        name=name,
        timing=spell.power.timing,
        casts=(spell.name,),
        effects=tuple(Effect(save=each.save, dc=dc) for each in effects if each.save)[:1],
        to_hit=to_hit if any(each.attack for each in effects) else None,
        spends=spends,
        cost=cost,
    )
