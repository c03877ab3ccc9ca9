"""The weapons, armour, gear and magic items of the open rules, and which of them a line of a sheet names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal

from bot.domain.dnd5e.powers import NO_BOONS, Boons, Points
from bot.domain.words import words
from bot.engine.rules.dnd5e.compiled import key_of, read_compiled

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_PLUS = re.compile(r"(?<![\dd])\+ ?([1-5])(?![\dd])")
_DICE_IN_BRACKETS = re.compile(r"\([^()]{0,40}?\b\d{0,2}d\d[^()]*\)")
_IDLE_WORDS = frozenset({"of", "the", "a", "s", "armor", "armour", "stowed", "worn", "equipped", "attuned"})
_ANY_KIND = frozenset({"weapon", "sword", "axe"})  # as in Vorpal Sword, which may be a glaive
_MAKES = frozenset({"silver", "silvered", "adamantine", "magic", "magical", "masterwork", "wooden", "steel"})
# Unlike a wolf's hide or a silver plate.
_SURELY_WORN = re.compile("armou?r|mail|breastplate|shield|shirt|studded|half.plate")
_LOOSE_NAMES = {"sword": "longsword", "bow": "shortbow", "axe": "handaxe", "knife": "dagger"}
_OTHER_NAMES = {
    "Plate Mail": "Plate Armor", "Full Plate": "Plate Armor", "Splint Mail": "Splint Armor",
    "Chainmail": "Chain Mail", "Ringmail": "Ring Mail", "Scalemail": "Scale Mail", "Scale Armor": "Scale Mail",
    "Long Sword": "Longsword", "Short Sword": "Shortsword", "Great Sword": "Greatsword", "Long Bow": "Longbow",
    "Short Bow": "Shortbow", "Great Axe": "Greataxe", "Battle Axe": "Battleaxe", "Hand Axe": "Handaxe",
    "War Hammer": "Warhammer", "Morning Star": "Morningstar", "Quarter Staff": "Quarterstaff", "Warpick": "War Pick",
    "Staff": "Quarterstaff", "Wooden Staff": "Quarterstaff", "Crossbow": "Light Crossbow", "Crossbow Bolts": "Bolts",
    "Health Potion": "Potion of Healing", "Luckstone": "Stone of Good Luck", "Hempen Rope": "Rope",
}  # fmt: skip


@dataclass(frozen=True, slots=True, kw_only=True)
class WeaponKind:
    """The numbers of a kind of weapon."""

    name: str
    dice: str
    damage_type: str
    martial: bool = False
    ranged: bool = False  # and not merely thrown
    versatile: str = ""  # its dice in two hands
    properties: tuple[str, ...] = ()  # in lower case
    range: int = 0
    long_range: int = 0
    mastery: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Armour:
    """The numbers of a kind of armour. Light adds DEX, medium adds 2 of it at most, and heavy none."""

    name: str
    kind: Literal["light", "medium", "heavy", "shield"]
    ac: int
    strength: int = 0  # with less, its wearer is 10 feet slower
    noisy: bool = False  # it gives disadvantage on Stealth


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """Anything that can be bought or found. It is magical if it has a rarity."""

    name: str
    kind: str = "gear"  # `weapon`, `armour`, `tool`, `potion`, `ring`, `wondrous item`…
    cost: int = 0  # in copper pieces
    weight: float = 0  # pounds
    bundle: int = 1  # how many that cost and weight are for
    weapon: WeaponKind | None = None
    armour: Armour | None = None
    rarity: str = ""
    attunement: bool = False
    forms: tuple[str, ...] = ()  # the weapons or armours that it can be, if there are several
    bonus: int = 0  # to a weapon's attack and damage, or to an armour's AC
    extra_damage: tuple[Points, ...] = ()  # on a hit
    healing: str = ""
    boons: Boons = NO_BOONS
    charges: int = 0
    spells: tuple[tuple[str, int], ...] = ()  # that it casts, and for how many charges
    dc: int = 0  # of those spells, if it is not its user's


@cache
def items() -> Mapping[str, Item]:
    """Give every item of the open rules, by its `key_of`."""
    return {key_of(each.name): each for each in read_compiled("equipment", list[Item])}


@lru_cache(maxsize=4096)
def find_item(name: str) -> Item | None:
    """Find what a sheet's line names, in any order of words: `Crossbow, Light`, `+1 Longsword`, `Daggers (stowed)`.

    Spelling is not forgiven, so that an item of another book is never taken for an open one.
    """
    name = _DICE_IN_BRACKETS.sub(" ", name[:200])
    for form in (name, _BRACKETS.sub(" ", name)):
        if found := _named(_words_of(form)):
            return _improved(found, plus_of(name))
    return None


def plus_of(name: str) -> int:
    """Read the bonus in an item's name, such as `Longsword, +1`. That in `1d8+2` is not one."""
    found = _PLUS.search(_DICE_IN_BRACKETS.sub(" ", name[:200]))
    return int(found[1]) if found else 0


@lru_cache(maxsize=4096)
def item_like(name: str) -> Item | None:
    """Find an item, or else the ordinary weapon or armour that one of another book is, as `Ancestral Longsword` is."""
    if found := find_item(name):
        return found
    lowered = name[:200].lower()
    if "scroll" in lowered:
        return None
    for part in re.split(r"[,:()\[\]]", lowered):
        noun = [word for word in words(part.partition(" of ")[0]) if word.isalpha()]
        said, last = _words_of(" ".join(noun)), _words_of("".join(noun[-1:]))
        for own, plain in _plain_arms():
            if (
                own <= said
                and last <= own
                and (plain.weapon or plus_of(name) or _SURELY_WORN.search(lowered))
            ):
                return _improved(plain, plus_of(name))
    heads = words(re.split(r"[,(]| of ", lowered)[0])
    loosely = next((_LOOSE_NAMES.get(word) for word in reversed(heads) if word.isalpha()), None)
    return _improved(items()[loosely], plus_of(name)) if loosely else None


def _words_of(name: str) -> frozenset[str]:
    said = (word for word in words(name) if word.isalpha() and word not in _IDLE_WORDS)
    return frozenset(re.sub("(?<=ch)es$|(?<!s)s$", "", word) for word in said)


@cache
def _by_words() -> Mapping[frozenset[str], Item]:
    named = {_words_of(each.name): each for each in items().values()}
    return {_words_of(other): items()[key_of(name)] for other, name in _OTHER_NAMES.items()} | named


@cache
def _plain_arms() -> list[tuple[frozenset[str], Item]]:
    """List ordinary weapons and armours, with the longest names first: Studded Leather before Leather."""
    arms = [
        (own, item) for own, item in _by_words().items() if (item.weapon or item.armour) and not item.rarity
    ]
    return sorted(arms, key=lambda each: (-len(each[0]), -len("".join(each[0]))))


@cache
def _families() -> Mapping[frozenset[str], Item]:
    return {own - _ANY_KIND: item for own, item in _by_words().items() if item.forms}


def _named(said: frozenset[str]) -> Item | None:
    if found := _by_words().get(said):
        return found
    for own, plain in _plain_arms():
        if not own <= said:
            continue
        family = next(
            (each for its, each in _families().items() if its | own == said - (_ANY_KIND - own)), None
        )
        if family and plain.name in family.forms:
            armour = plain.armour
            if armour and family.name == "Mithral Armor":
                armour = replace(armour, strength=0, noisy=False)
            name = f"{family.name} ({plain.name})"
            return replace(
                family, name=name, weapon=plain.weapon, armour=armour, weight=plain.weight, forms=()
            )
        if said - own <= _MAKES and (plain.weapon or plain.name == "Shield"):
            return plain
    return None


def _improved(item: Item, plus: int) -> Item:
    if not plus or item.bonus:
        return item
    if item.weapon or item.armour:
        rarities = ("uncommon", "rare", "very rare", "legendary")
        step = plus if item.armour and item.armour.kind != "shield" else plus - 1
        rarity = item.rarity or rarities[min(step, 3)]
        return replace(item, name=f"{item.name} +{plus}", bonus=plus, rarity=rarity, cost=0)
    modifiers = tuple(replace(each, by=f"+{plus}") if each.by else each for each in item.boons.modifiers)
    return replace(item, name=f"{item.name} +{plus}", boons=replace(item.boons, modifiers=modifiers))
