"""The attacks that a character can make with what they carry, with their final numbers."""

import re
from dataclasses import replace
from functools import lru_cache

from bot.domain.dnd5e.characters import OwnAttack
from bot.domain.dnd5e.names import DAMAGE_TYPES
from bot.domain.dnd5e.powers import Effect, Points, Power
from bot.domain.state import Sheet
from bot.domain.words import fold, words
from bot.engine.rules.dnd5e.armour import is_proficient, outfit
from bot.engine.rules.dnd5e.baked_boons import baked_total
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import Item, WeaponKind, find_item, item_like, plus_of
from bot.engine.rules.dnd5e.features import all_boons, has
from bot.engine.rules.dnd5e.martial_features import UNARMED_STRIKE, martial_arts_die
from bot.engine.rules.dnd5e.older_rules import older_weapon
from bot.engine.rules.dnd5e.profiles import Profile, profile_of
from bot.engine.rules.dnd5e.sheet_lines import unmarked

_TERM = re.compile(r"([+-]?)(\d{0,4}d\d{1,4}|\d{1,6})")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_DAMAGE = re.compile(r"(?<![\w])(\d{0,2}d\d{1,3})(?: ?([+-]) ?(\d{1,3})(?![\dd]))?(?: ([a-z]+))?")
_NO_WEAPON = re.compile(
    r"\b(potion|draught|elixir|scroll|heal\w*|hp|hit points|charges?|uses|days|hours|gp|dice)\b"
)
_OWN_REACH = 5
MARTIAL_ARTS = "martial arts"  # a property of an attack of their own, whose die is then at least the monk's


def attacks_of(sheet: Sheet) -> list[Power]:
    """List a character's attacks, the best first and Unarmed Strike last."""
    return list(attacks(profile_of(sheet)))


@lru_cache(maxsize=256)
def attacks(who: Profile) -> tuple[Power, ...]:
    """List a profile's attacks. One of their own takes the place of the weapon of its name."""
    made = [power for line in who.items if (power := _weapon_attack(who, line))]
    made.append(_unarmed_strike(who))
    made += [_own_attack(who, each) for each in who.build.attacks if not each.item or who.line_for(each.item)]
    by_name = {fold(each.name): each for each in made}
    unarmed = by_name.pop(fold(UNARMED_STRIKE))
    return (*sorted(by_name.values(), key=_worth, reverse=True), unarmed)


def split_dice(dice: str) -> tuple[str, int]:
    """Part `1d8+3` into its dice and its number."""
    terms = _TERM.findall("".join(dice.lower().replace("−", "-").split()))
    thrown = "".join(
        f"{sign or '+'}{'1' * term.startswith('d')}{term}" for sign, term in terms if "d" in term
    )
    return thrown.removeprefix("+"), sum(int(sign + term) for sign, term in terms if "d" not in term)


def dice_plus(dice: str, more: int) -> str:
    """Add a number to dice. With no dice, it does not go below 0."""
    thrown, flat = split_dice(dice)
    flat += more
    return str(max(flat, 0)) if not thrown else f"{thrown}{flat:+}" if flat else thrown


def _weapon_attack(who: Profile, line: str) -> Power | None:
    item, written = item_like(line), _written_damage(line)
    if written and not (item and item.weapon) and (item or _NO_WEAPON.search(line.lower())):
        return None
    if written and not item:
        item = Item(name=line, weapon=_unknown_weapon(line), bonus=plus_of(line))
    if not item or not item.weapon:
        return None
    weapon, name = older_weapon(item.weapon) if who.is_older else item.weapon, unmarked(line)
    monk_die = martial_arts_die(who) if _is_monk_weapon(who, weapon) else 0
    is_bonded = not weapon.ranged and not who.is_older and has(who, "Pact of the Blade")
    abilities = ["DEX" if weapon.ranged else "STR"]
    abilities += ["DEX", "STR"] if "finesse" in weapon.properties or monk_die else []
    abilities += (
        ["CHA"] if is_bonded or (has(who, "Hex Warrior") and "two-handed" not in weapon.properties) else []
    )
    ability = max(abilities, key=who.modifier)
    duels = has(who, "Dueling") and not weapon.ranged and "two-handed" not in weapon.properties
    in_both_hands = bool(weapon.versatile) and not duels and not outfit(who).shield_line
    thrown = weapon.versatile if in_both_hands else weapon.dice
    first, extra = Points(max(thrown, f"1d{monk_die}", key=_average), weapon.damage_type), item.extra_damage
    to_hit = to_damage = item.bonus
    if written:
        name = (
            " ".join(_BRACKETS.sub(lambda it: "" if _DAMAGE.search(it[1].lower()) else it[0], name).split())
            or name
        )
        if line.lower().partition("(")[2].lstrip().startswith("+") and _is_open(item):
            extra = written  # as in `Longsword (+1d6 fire)`
        else:
            first, extra = replace(written[0], type=written[0].type or first.type), written[1:]
            to_damage = 0 if split_dice(first.dice)[1] else item.bonus
            to_hit = item.bonus or min(max(split_dice(first.dice)[1], 0), 3)
    modifiers, kind = all_boons(who).modifiers, "ranged" if weapon.ranged else "melee"
    to_hit += who.modifier(ability) + baked_total(modifiers, "attack", kind, "weapon")
    to_damage += who.modifier(ability) + baked_total(modifiers, "damage", kind, "weapon") + 2 * duels
    damage = (
        replace(first, dice=dice_plus(first.dice, to_damage)),
        *(replace(each, type=first.type) if each.type in ("", "weapon") else each for each in extra),
    )
    magical = ("magical",) if item.rarity or item.bonus or (written and not _is_open(item)) else ()
    return Power(
        name=name,
        reach=0 if weapon.ranged else 10 if "reach" in weapon.properties else 5,
        range=weapon.range,
        effects=(Effect(attack=True, damage=damage),),
        to_hit=to_hit + (who.proficiency if is_bonded or is_proficient(who, weapon) else 0),
        ability=ability,
        properties=("weapon", *weapon.properties, *magical),
        mastery=_mastery(who, weapon),
        crits_on=_crits_on(who),
    )


def _is_open(item: Item) -> bool:
    return bool(item.weapon and item.weapon.mastery)


def _written_damage(line: str) -> tuple[Points, ...]:
    """Read the dice in an item's brackets, as in `Sunblade (1d8+2 radiant)`. Those after a slash are for two hands."""
    inside = " ".join(each.partition("/")[0] for each in _BRACKETS.findall(line.lower()))
    return tuple(
        Points(dice_plus(thrown, int(sign + flat) if flat else 0), kind if kind in DAMAGE_TYPES else "")
        for thrown, sign, flat, kind in _DAMAGE.findall(inside)
    )


def _unknown_weapon(line: str) -> WeaponKind:
    said = words(line)
    ranged = any(word.endswith(("bow", "gun", "rifle", "revolver")) or word == "ranged" for word in said)
    properties = tuple(
        each for each in ("finesse", "light", "heavy", "reach") if each in words(line.partition("(")[2])
    )
    return WeaponKind(
        name=line,
        dice="1d4",
        damage_type="piercing" if ranged else "slashing",
        ranged=ranged,
        range=80 if ranged else 0,
        properties=properties,
    )


def has_monk_die(who: Profile, name: str, dice: str) -> bool:
    """Say whether an attack is a monk's weapon or strike, with dice that are no worse than their own die."""
    item, die = item_like(name), martial_arts_die(who)
    suits = _is_monk_weapon(who, item.weapon) if item and item.weapon else fold(name) == fold(UNARMED_STRIKE)
    return bool(die) and suits and _average(dice) >= _average(f"1d{die}")


def _is_monk_weapon(who: Profile, weapon: WeaponKind) -> bool:
    if weapon.ranged:
        return False
    if who.is_older:
        return weapon.name == "Shortsword" or not (weapon.martial or "two-handed" in weapon.properties)
    return not weapon.martial or "light" in weapon.properties


def _unarmed_strike(who: Profile) -> Power:
    die = martial_arts_die(who)
    ability = max(("DEX", "STR"), key=who.modifier) if die else "STR"
    die = max(die, 4 * has(who, "Tavern Brawler"), 6 * has(who, "Unarmed Fighting"))
    modifiers = all_boons(who).modifiers
    dice = dice_plus(
        f"1d{die}" if die else "1", who.modifier(ability) + baked_total(modifiers, "damage", "melee")
    )
    return Power(
        name=UNARMED_STRIKE,
        reach=5,
        effects=(Effect(attack=True, damage=(Points(dice, "bludgeoning"),)),),
        to_hit=who.modifier(ability) + who.proficiency + baked_total(modifiers, "attack", "melee"),
        ability=ability,
        properties=("unarmed", "magical") if has(who, "Empowered Strikes") else ("unarmed",),
        crits_on=_crits_on(who),
    )


def _own_attack(who: Profile, own: OwnAttack) -> Power:
    added, item = who.modifier(own.ability), item_like(own.item or own.name)
    damage = tuple(
        replace(each, dice=dice_plus(each.dice, added), adds_ability=False) if each.adds_ability else each
        for each in own.damage
    )
    if damage and MARTIAL_ARTS in own.properties:
        thrown, flat = split_dice(damage[0].dice)
        thrown = max(thrown, f"1d{martial_arts_die(who)}", key=_average)
        damage = (replace(damage[0], dice=dice_plus(thrown, flat)), *damage[1:])
    weapon = item.weapon if item else None
    kind = (
        ("unarmed",)
        if key_of(own.name) == key_of(UNARMED_STRIKE)
        else ()
        if "spell" in own.properties
        else ("weapon",)
    )
    properties = (*kind, *own.properties, *(weapon.properties if weapon else ()))
    return Power(
        name=own.name,
        reach=own.reach if own.reach or own.range else _OWN_REACH,
        range=own.range,
        effects=(Effect(attack=True, damage=damage),),
        to_hit=added + own.to_hit + who.proficiency * own.proficient,
        ability=own.ability,
        properties=tuple(dict.fromkeys((*properties, *(("magical",) if item and item.rarity else ())))),
        mastery=_mastery(who, weapon) if weapon else "",
        crits_on=_crits_on(who) if kind else 20,
    )


def _mastery(who: Profile, weapon: WeaponKind) -> str:
    mastered = (find_item(each) for each in who.build.masteries)
    return weapon.mastery if any(each and each.name == weapon.name for each in mastered) else ""


def _crits_on(who: Profile) -> int:
    return 18 if has(who, "Superior Critical") else 19 if has(who, "Improved Critical") else 20


def _average(dice: str) -> float:
    thrown, flat = split_dice(dice)
    return flat + sum(
        int(count) * (int(sides) + 1) / 2 for count, sides in re.findall(r"(-?\d+)d(\d+)", thrown)
    )


def _worth(attack: Power) -> float:
    """Give an attack's average damage against AC 14."""
    chance = min(max(7 + (attack.to_hit or 0), 1), 19) / 20
    return chance * sum(_average(each.dice) for each in attack.effects[0].damage if not each.only_types)
