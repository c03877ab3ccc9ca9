"""Fits the attacks that a file prints to a sheet: each is one that the rules make, or the character's own."""

from collections.abc import Iterable
from dataclasses import replace

from bot.domain.dnd5e.characters import OwnAttack, ShownAttack
from bot.domain.dnd5e.names import ABILITIES
from bot.domain.dnd5e.powers import Points, Power
from bot.domain.words import fold
from bot.engine.rules.dnd5e.attacks import MARTIAL_ARTS, attacks, dice_plus, has_monk_die, split_dice
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item, item_like
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.features import features
from bot.engine.rules.dnd5e.profiles import MENTAL, Profile
from bot.engine.rules.dnd5e.spellcasting import known_spells
from bot.engine.rules.dnd5e.spells import find_spell

_USUAL_RANGE = 60


def own_attacks(who: Profile, printed: Iterable[ShownAttack]) -> tuple[OwnAttack, ...]:
    """Make an attack of their own for each printed one that the rules do not give. Spells and features are left out."""
    spells = {_spell_key(each.name) for each in known_spells(who)}
    powers = {feature_key(each.name) for each in features(who) if each.power and each.kind != "item"}
    made: list[OwnAttack] = []
    seen: dict[str, list[ShownAttack]] = {}
    for shown in printed:
        if _spell_key(shown.name) in spells or feature_key(shown.name) in powers:
            continue
        ruled = _ruled(who, shown.name)
        name = ruled.name if ruled else shown.name
        earlier = seen.setdefault(fold(name), [])
        if any((each.to_hit, each.damage) == (shown.to_hit, shown.damage) for each in earlier):
            continue
        earlier.append(shown)
        if len(earlier) > 1:  # the same weapon in two hands, or in the other
            name = shown.name if fold(shown.name) not in seen else f"{name} ({len(earlier)})"
            seen.setdefault(fold(name), [shown])
        elif ruled and _agree(ruled, shown):
            continue
        made.append(_own(who, replace(shown, name=name), ruled))
    return tuple(made)


def _spell_key(name: str) -> str:
    spell = find_spell(name)
    return key_of(spell.name if spell else name) or name


def _ruled(who: Profile, name: str) -> Power | None:
    """Find the attack that the rules make of what a name means, if it is carried."""
    item = item_like(name)
    wanted = fold("Unarmed Strike" if fold(name) == "unarmed" else name)
    same = (each for each in attacks(who) if fold(each.name) == wanted)
    alike = (
        each
        for each in attacks(who)
        if (item and key_of(each.name) == key_of(name)) or _is_same(each.name, name)
    )
    return next(same, None) or next(alike, None)


def _is_same(one: str, other: str) -> bool:
    """Say whether two names are spellings of one open item."""
    item = find_item(one)
    return item is not None and item == find_item(other)


def _agree(ruled: Power, shown: ShownAttack) -> bool:
    """Say whether the numbers are the same. A file may leave out the types, and a magic weapon's extra dice."""
    damage = ruled.effects[0].damage
    return (
        ruled.to_hit == shown.to_hit
        and len(shown.damage) <= len(damage)
        and all(
            split_dice(said.dice) == split_dice(own.dice) and said.type in ("", own.type)
            for said, own in zip(shown.damage, damage, strict=False)
        )
    )


def _own(who: Profile, shown: ShownAttack, ruled: Power | None) -> OwnAttack:
    item = item_like(shown.name)
    weapon = item.weapon if item else None
    usual = ruled.effects[0].damage if ruled else (Points(weapon.dice, weapon.damage_type),) if weapon else ()
    damage = shown.damage or usual
    is_spell = not weapon and not ruled and find_spell(shown.name) is not None
    ranged = weapon.ranged if weapon else bool(shown.ranged or (is_spell and shown.ranged is None))
    thrown, flat = split_dice(damage[0].dice) if damage else ("", 0)
    likely = (
        [ruled.ability]
        if ruled
        else [who.spell_ability]
        if is_spell
        else ["DEX"]
        if ranged
        else ["STR", "DEX"]
    )
    ability, proficient = _behind(
        who, shown.to_hit, flat if thrown else None, likely, item.bonus if item else 0
    )
    added = who.modifier(ability)
    if damage:
        follows = (flat != 0 or (added == 0 and not is_spell)) and (bool(thrown) or flat >= added)
        first = replace(
            damage[0],
            dice=dice_plus(damage[0].dice, -added * follows),
            type=damage[0].type or (usual[0].type if usual else ""),
            adds_ability=follows,
        )
        damage = (first, *damage[1:])
    properties = ruled.properties if ruled else ("spell",) if is_spell else ()
    return OwnAttack(
        name=shown.name,
        damage=damage,
        ability=ability,
        proficient=proficient,
        to_hit=shown.to_hit - added - who.proficiency * proficient,
        reach=ruled.reach if ruled else 0 if ranged else 10 if weapon and "reach" in weapon.properties else 5,
        range=ruled.range if ruled else weapon.range if weapon else _USUAL_RANGE * ranged,
        properties=(*properties, MARTIAL_ARTS) if has_monk_die(who, shown.name, thrown) else properties,
        item=who.line_for(ruled.name) if ruled else "",
    )


def _behind(who: Profile, to_hit: int, flat: int | None, likely: list[str], plus: int) -> tuple[str, bool]:
    """Choose the ability, and whether with proficiency, that leave least of an attack's numbers unexplained."""

    def doubt(choice: tuple[str, bool]) -> float:
        ability, proficient = choice
        added = who.modifier(ability) + plus
        left = [to_hit - added - who.proficiency * proficient, flat - added if flat else 0]
        unexplained = sum(each if each > 0 else -2 * each for each in left)
        unlikely = 0 if ability in likely else 3.5 if ability in MENTAL and unexplained else 1.5
        return unexplained + unlikely + 0.5 * (not proficient)

    abilities = dict.fromkeys((*likely, *(each for each in ABILITIES if each != "CON")))
    return min(((each, proficient) for each in abilities for proficient in (True, False)), key=doubt)
