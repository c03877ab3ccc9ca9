"""The attacks that D&D Beyond shows for a character's weapons and actions, and what their other actions do."""

from dataclasses import replace

from bot.domain.dnd5e.characters import ShownAttack
from bot.domain.dnd5e.names import DAMAGE_TYPES
from bot.domain.dnd5e.powers import Effect, Points, Power, Timing
from bot.formats.sheets.beyond_modifiers import Beyond, Custom, Grant, ability_of, slug
from bot.formats.sheets.formulas import DiceSum, dice_of
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.own_powers import halves_on_save, with_effect
from bot.formats.sheets.rich_text import plain_text

TIMINGS = {1: Timing.ACTION, 3: Timing.BONUS, 4: Timing.REACTION, 6: Timing.LONGER, 7: Timing.LONGER}
_DAMAGE_IDS = dict(enumerate((
    "bludgeoning", "piercing", "slashing", "necrotic", "acid", "cold", "fire", "lightning", "thunder", "poison",
    "psychic", "radiant", "force"), start=1))  # fmt: skip
_RANGED, _SIMPLE, _MARTIAL = 2, 1, 2  # an `attackType`, and a weapon's `categoryId`
_UNARMED = 3  # an action's `attackSubtype`


def dice_in(dice: Loose) -> DiceSum:
    """Read D&D Beyond's record of dice."""
    return dice_of(dice["diceCount"].number, dice["diceValue"].number, dice["fixedValue"].number)


def weapon_attack(beyond: Beyond, item: Loose, name: str) -> ShownAttack | None:
    """Give the attack of a weapon, or of an item that serves as one, as a staff does."""
    definition = item["definition"]
    weapon = next(iter(definition["weaponBehaviors"].each()), definition)
    dice = dice_in(weapon["damage"]) or dice_of(0, 0, weapon["fixedDamage"].number)
    if not dice or not weapon["attackType"].number:
        return None
    own = [Grant(each, "item", 0, beyond.level) for each in beyond.item_modifiers(item)]
    properties = {each["name"].word for each in weapon["properties"].each()}
    properties |= {each.subtype for each in own if each.type == "weapon-property"}
    kind, reach = slug(weapon["type"].name), "ranged" if weapon["attackType"].number == _RANGED else "melee"
    is_pact = beyond.custom(Custom.PACT_WEAPON, item["id"]).flag

    abilities = ["STR", "DEX"] if "finesse" in properties else ["DEX" if reach == "ranged" else "STR"]
    abilities += [ability_of(each.fields["statId"]) for each in own if each.type == "replace-weapon-ability"]
    is_monks = weapon["isMonkWeapon"].flag or beyond.custom(Custom.DEDICATED_WEAPON, item["id"]).flag
    if (is_monks or beyond.find("monk-weapon", kind)) and (martial_arts := _martial_arts(beyond)):
        abilities, dice = [*abilities, "DEX"], _larger(dice, martial_arts)
    if beyond.custom(Custom.HEX_WEAPON, item["id"]).flag or (is_pact and _pact_uses_charisma(beyond)):
        abilities.append("CHA")
    if definition["magic"].flag and beyond.find("bonus", "magic-item-attack-with-intelligence"):
        abilities.append("INT")
    base = max(map(beyond.modifier, filter(None, abilities)))
    magic = sum(beyond.amount(each) for each in own if (each.type, each.subtype) == ("bonus", "magic"))
    base += magic or (beyond.bonus("magic-pact-weapon", "pact-weapon-attacks") if is_pact else 0)

    category = {_SIMPLE: "simple", _MARTIAL: "martial"}.get(weapon["categoryId"].number, "firearms")
    groups = (kind, category, f"{category}-weapons", f"{category}-{reach}-weapons")
    is_trained = is_pact or beyond.find("proficiency", *groups)
    subtypes = ["weapon-attacks", f"{reach}-attacks", f"{reach}-weapon-attacks", kind, f"{kind}-attacks"]
    if reach == "melee" and "two-handed" not in properties:
        subtypes.append("one-handed-melee-attacks")
    to_hit = base + beyond.proficiency * bool(is_trained) + beyond.bonus(*subtypes)
    added = base + _damage_bonus(beyond, *subtypes) + beyond.custom(Custom.DAMAGE_BONUS, item["id"]).number

    swapped = (each.subtype for each in own if each.type == "replace-damage-type")
    damage = [Points(str(dice + dice_of(0, 0, added)), _known(next(swapped, weapon["damageType"].word)))]
    for each in own:
        extra = dice_in(each.fields["dice"]) or dice_of(0, 0, beyond.amount(each))
        if each.type == "damage" and each.subtype in DAMAGE_TYPES and extra and not each.restriction:
            damage.append(Points(str(extra), each.subtype))
    return ShownAttack(name, _customised(beyond, item, to_hit), tuple(damage), reach == "ranged")


def is_plain_attack(action: Loose) -> bool:
    """Say whether an action is an attack that can be made as a weapon's is, such as claws."""
    is_action = (action["activation.activationType"] or action["activationType"]).number in (0, 1)
    is_attack = bool(action["attackTypeRange"] or action["rangeId"]) and not action["saveStatId"]
    return (
        is_attack
        and is_action
        and not action["limitedUse"]
        and bool(_dice(action) or action["isMartialArts"])
    )


def action_attack(beyond: Beyond, action: Loose) -> ShownAttack:
    """Give the final numbers of an action that is an attack."""
    is_ranged = (action["attackTypeRange"] or action["rangeId"]).number == _RANGED
    abilities = [ability_of(action["abilityModifierStatId"] or action["statId"])]
    if not abilities[0] and "statId" not in action:  # a custom action with no ability adds none
        abilities = ["DEX" if is_ranged else "STR"]
    dice = _dice(action)
    if action["isMartialArts"].flag and (martial_arts := _martial_arts(beyond)):
        abilities, dice = [*abilities, "DEX"], _larger(dice, martial_arts)
    subtypes = ("unarmed-attacks",) if action["attackSubtype"].number == _UNARMED else ()
    base = max(map(beyond.modifier, abilities))
    to_hit = base + beyond.proficiency * action["isProficient"].flag + action["toHitBonus"].number
    to_hit = action["fixedToHit"].number or to_hit + beyond.bonus(*subtypes)
    added = base + action["damageBonus"].number + _damage_bonus(beyond, *subtypes)
    added += beyond.custom(Custom.DAMAGE_BONUS, action["id"]).number
    damage = Points(
        str((dice or DiceSum(1)) + dice_of(0, 0, added)), _DAMAGE_IDS.get(action["damageTypeId"].number, "")
    )
    return ShownAttack(beyond.name_of(action), _customised(beyond, action, to_hit), (damage,), is_ranged)


def unarmed_strike(beyond: Beyond) -> ShownAttack | None:
    """Give the Unarmed Strike, if a feature has given it a die."""
    dice = _martial_arts(beyond)
    for grant in beyond.find("set", "unarmed-damage-die"):
        dice = _larger(dice, dice_in(grant.fields["dice"]))
    if not dice.dice:
        return None
    sides, count = dice.dice[0]
    fields = {"name": "Unarmed Strike", "diceCount": count, "diceType": sides, "damageTypeId": 1}
    return action_attack(
        beyond, Loose(fields | {"isMartialArts": 1, "isProficient": 1, "attackSubtype": _UNARMED})
    )


def action_power(beyond: Beyond, action: Loose, name: str) -> Power:
    """Make a power of an action, or of one that the player has made up."""
    text = plain_text(action["description"].text or action["snippet"].text)
    extent = action["range"] if action["range"].is_object else action
    ability = ability_of(action["abilityModifierStatId"] or action["statId"])
    power = Power(
        name=name,
        timing=TIMINGS.get(
            (action["activation.activationType"] or action["activationType"]).number, Timing.FREE
        ),
        range=extent["range"].number,
        area=extent["aoeSize"].number,
        targets=action["numberOfTargets"].number or 1,
        ability=ability,
        cost=max(action["limitedUse.minNumberConsumed"].number, 1),
    )
    dice, save = _dice(action), ability_of(action["saveStatId"])
    if (action["attackTypeRange"] or action["rangeId"]) and dice and not save:
        attack = action_attack(beyond, action)
        power = replace(power, to_hit=attack.to_hit, reach=0 if attack.ranged else 5)
        return with_effect(power, Effect(attack=True, damage=attack.damage), text)
    dc = beyond.custom(Custom.DC, action["id"]).number or action["fixedSaveDc"].number
    if not dc and (extra := beyond.custom(Custom.DC_BONUS, action["id"]).number):
        dc = 8 + beyond.proficiency + beyond.modifier(ability) + extra
    damage_type = _DAMAGE_IDS.get(action["damageTypeId"].number, "")
    points = Points(str(dice), damage_type, adds_ability=bool(ability) and not save)
    damage = (points,) if dice and (damage_type or save) else ()
    half = bool(damage and save) and halves_on_save(f"{action['saveSuccessDescription'].text} {text}")
    effect = Effect(save=save, dc=dc if save else 0, damage=damage, half=half)
    return with_effect(power, effect, text, unexplained=points if dice and not damage else None)


def _dice(action: Loose) -> DiceSum:
    custom = dice_of(action["diceCount"].number, action["diceType"].number, action["fixedValue"].number)
    return dice_in(action["dice"]) or custom


def _known(damage_type: str) -> str:
    return damage_type if damage_type in DAMAGE_TYPES else ""


def _larger(first: DiceSum, second: DiceSum) -> DiceSum:
    return max(first, second, key=lambda each: sum(sides * count for sides, count in each.dice))


def _damage_bonus(beyond: Beyond, *subtypes: str) -> int:
    grants = beyond.find("damage", *subtypes)
    return sum(beyond.amount(each) for each in grants if not each.restriction and not each.switch)


def _customised(beyond: Beyond, thing: Loose, to_hit: int) -> int:
    override = beyond.custom(Custom.TO_HIT, thing["id"]).maybe
    return to_hit + beyond.custom(Custom.TO_HIT_BONUS, thing["id"]).number if override is None else override


def _martial_arts(beyond: Beyond) -> DiceSum:
    return dice_in(beyond.scales.get("martial arts", Loose())["dice"])


def _pact_uses_charisma(beyond: Beyond) -> bool:
    return "hex warrior" in beyond.scales or beyond.edition == 2024
