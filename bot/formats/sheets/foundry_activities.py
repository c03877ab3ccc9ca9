"""What a Foundry item does when it is used: a weapon's attack, or the power of a feature or a spell.

Since version 4 of the system an item has activities. An older item's fields are put in that shape first.
"""

from dataclasses import replace
from typing import Any

from bot.domain.dnd5e.characters import ShownAttack
from bot.domain.dnd5e.names import ABILITIES, CONDITIONS, DAMAGE_TYPES
from bot.domain.dnd5e.powers import Effect, Lingering, Points, Power, Timing
from bot.formats.sheets.formulas import DiceSum, dice_of
from bot.formats.sheets.foundry_actor import Actor, ActorItem
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.own_powers import halves_on_save, minutes_of

_TIMINGS = {"action": Timing.ACTION, "bonus": Timing.BONUS}
_TIMINGS |= dict.fromkeys(("reaction", "reactiondamage", "reactionmanual"), Timing.REACTION)
_TIMINGS |= dict.fromkeys(("minute", "hour", "day", "shortrest", "longrest"), Timing.LONGER)
_SHAPES = ("cone", "cube", "cylinder", "line", "radius", "sphere", "square", "circle", "wall")
_ATTACKS = ("mwak", "rwak", "msak", "rsak")
_HEALING = ("healing", "temphp")
_PARTS_LIMIT = 6


def activities_of(item: ActorItem, text: str = "") -> list[Loose]:
    """List the ways to use an item, the main one first."""
    if item.system["activities"]:
        return sorted(item.system["activities"].each()[:20], key=lambda each: each["sort"].number)
    system = item.system
    is_usable = system["activation.type"].word not in ("", "none") or system["actionType"].word in _ATTACKS
    return [Loose(_as_activity(item, text))] if is_usable else []


def weapon_attack(actor: Actor, item: ActorItem) -> ShownAttack | None:
    """Give a weapon's attack with its final numbers."""
    activity = next((each for each in activities_of(item) if each["type"].word == "attack"), None)
    if activity is None and item.system["damage.base"]:
        activity = Loose({"damage": {"includeBase": True}})
    return None if activity is None else _attack(actor, item, activity)


def power_of(
    actor: Actor, item: ActorItem, activity: Loose, name: str, text: str
) -> tuple[Power, Effect, Points | None]:
    """Read an activity: its power without effects, what it does, and any dice that it does not explain."""

    def field(key: str) -> Loose:
        is_items = item.type == "spell" and item.system["activities"] and not activity[key]["override"].flag
        return (item.system if is_items else activity)[key]

    reach, target, duration = field("range"), field("target"), field("duration")
    shape, ability = target["template.type"].word, _ability(actor, item, activity)
    power = Power(
        name=name,
        timing=_TIMINGS.get(field("activation")["type"].word, Timing.FREE),
        reach=5 if reach["units"].word == "touch" else 0,
        range=_feet(actor, item, reach["value"], reach["units"]) if reach["units"].word in ("ft", "m") else 0,
        area=_feet(actor, item, target["template.size"], target["template.units"]) if shape else 0,
        around_user=reach["units"].word == "self" and shape in ("radius", "sphere"),
        chooses=target["affects.choice"].flag,
        targets=actor.total(target["affects.count"], **_levels(item)).whole or 1,
        ability="" if item.type == "spell" else ability,
        minutes=minutes_of(actor.total(duration["value"], **_levels(item)).whole, duration["units"].word),
        concentration="concentration" in item.properties or item.system["components.concentration"].flag,
    )
    kind = activity["type"].word
    damage = tuple(
        filter(None, (_points(actor, item, each) for each in activity["damage.parts"].each()[:_PARTS_LIMIT]))
    )
    if kind == "attack" and item.type != "spell" and (attack := _attack(actor, item, activity)):
        power, damage = replace(power, to_hit=attack.to_hit), attack.damage
    saves = [each.upper() for each in activity["save.ability"].words() if each.upper() in ABILITIES]
    save = "/".join(saves[:2]) if kind == "save" else ""
    healed = _points(actor, item, activity["healing"]) if kind == "heal" else None
    is_temporary = "temphp" in activity["healing.types"].words()
    is_fixed = save and activity["save.dc.calculation"].word in ("", "flat")
    effect = Effect(
        attack=kind == "attack",
        save=save,
        dc=actor.total(activity["save.dc.formula"], **_levels(item)).whole if is_fixed else 0,
        damage=damage,
        half=bool(save and damage) and activity["damage.onSave"].word == "half",
        gives=_conditions(item, activity) if save else (),
        healing=None if is_temporary else healed,
        temp_hp=healed if is_temporary else None,
    )
    return power, effect, _points(actor, item, Loose({"bonus": activity["roll.formula"].raw}))


def _as_activity(item: ActorItem, text: str) -> dict[str, Any]:
    system, action = item.system, item.system["actionType"].word
    scaling = (
        {"formula": system["scaling.formula"].raw, "mode": "whole"}
        if system["scaling.mode"].word in ("level", "cantrip")
        else {}
    )
    parts: list[dict[str, Any]] = []
    for part in system["damage.parts"].each()[:_PARTS_LIMIT]:
        formula, damage_type, *_ = [
            *map(Loose, part.raw if isinstance(part.raw, list | tuple) else ()),
            Loose(),
            Loose(),
        ]
        parts.append({"bonus": formula.raw, "types": [damage_type.word], "scaling": {} if parts else scaling})
    heals = [each for each in parts if action == "heal" or each["types"][0] in _HEALING]
    kind = (
        "attack"
        if action in _ATTACKS
        else "save"
        if system["save.ability"]
        else "heal"
        if heals
        else "damage"
    )
    target, scaled_by = system["target"], system["save.scaling"].word
    is_area = target["type"].word in _SHAPES
    return {
        "type": kind,
        "activation": system["activation"].raw,
        "duration": system["duration"].raw,
        "range": system["range"].raw,
        "target": {
            "template": {
                "type": target["type"].raw,
                "size": target["value"].raw,
                "units": target["units"].raw,
            }
        }
        if is_area
        else {"affects": {"count": target["value"].raw}},
        "attack": {
            "ability": system["ability"].raw,
            "bonus": (system["attack.bonus"] or system["attackBonus"]).raw,
            "flat": system["attack.flat"].raw,
            "type": {
                "value": "ranged" if action.startswith("r") else "melee",
                "classification": "spell" if action.endswith("sak") else "weapon",
            },
        },
        "damage": {
            "parts": [each for each in parts if each not in heals],
            "onSave": "half" if halves_on_save(text, unsaid=system["level"].number > 0) else "none",
        },
        "healing": heals[0] if heals else None,
        "save": {
            "ability": system["save.ability"].raw,
            "dc": {
                "calculation": "spellcasting" if scaled_by == "spell" else scaled_by,
                "formula": system["save.dc"].raw,
            },
        },
        "roll": {"formula": system["formula"].raw},
        "consumption": {
            "targets": [
                {
                    "type": system["consume.type"].raw,
                    "target": system["consume.target"].raw,
                    "value": system["consume.amount"].raw,
                }
            ]
        },
    }


def _attack(actor: Actor, item: ActorItem, activity: Loose) -> ShownAttack | None:
    is_ranged = _is_ranged(item, activity)
    is_spell = activity["attack.type.classification"].word == "spell"
    bonuses = f"bonuses.{'r' if is_ranged else 'm'}{'s' if is_spell else 'w'}ak"
    own = {"mod": actor.modifier(_ability(actor, item, activity))} | _levels(item)
    magic = DiceSum() if item.lacks_attunement else actor.total(item.system["magicalBonus"])
    to_hit = actor.total(activity["attack.bonus"], **own).whole
    if not activity["attack.flat"].flag:
        to_hit += own["mod"] + actor.proficiency * _is_proficient(actor, item) + magic.whole
        to_hit += actor.number(f"{bonuses}.attack", "rolls.attack.bonus", **own)

    parts = [(_formula(each), each) for each in activity["damage.parts"].each()[:_PARTS_LIMIT]]
    base = item.system["damage.base"]
    if item.type == "weapon" and _formula(base) and activity["damage.includeBase"].raw is not False:
        adds_modifier = "@mod" not in _formula(base) and actor.total(_formula(base), **own).dice
        parts.insert(0, (_formula(base) + " + @mod" * bool(adds_modifier), base))
    totals = [(actor.total(formula, **own), _damage_type(part)) for formula, part in parts]
    if not totals:
        return None
    totals[0] = totals[0][0] + magic + actor.total(actor.system[f"{bonuses}.damage"], **own), totals[0][1]
    damage = tuple(
        Points(str(total), kind) for number, (total, kind) in enumerate(totals) if total or not number
    )
    return ShownAttack(item.name, to_hit, damage, is_ranged)


def _is_ranged(item: ActorItem, activity: Loose) -> bool:
    stated = activity["attack.type.value"].word
    return stated == "ranged" if stated else item.subtype in ("simpler", "martialr")


def _ability(actor: Actor, item: ActorItem, activity: Loose) -> str:
    stated = (
        activity["save.dc.calculation"] if activity["type"].word == "save" else activity["attack.ability"]
    ).word
    listed = (stated, *activity["attack.abilities"].words())
    if named := [each.upper() for each in listed if each.upper() in ABILITIES]:
        return max(named, key=actor.modifier)
    if stated == "spellcasting" or activity["attack.type.classification"].word == "spell":
        return actor.spell_ability
    if stated == "none" or (item.type != "weapon" and activity["type"].word != "attack"):
        return ""
    if "fin" in item.properties:
        return max(("STR", "DEX"), key=actor.modifier)
    is_thrown = item.subtype in ("simplem", "martialm")
    return "DEX" if _is_ranged(item, activity) and not is_thrown else "STR"


def _is_proficient(actor: Actor, item: ActorItem) -> bool:
    stated = item.system["proficient"]
    if stated.raw is not None or item.type != "weapon":
        return stated.raw is None or stated.flag or stated.word.startswith("max")
    trained = actor.system["traits.weaponProf.value"].words()
    kind = (item.system["type.baseItem"] or item.system["baseItem"]).word
    return item.subtype == "natural" or item.subtype[:3] in trained or kind in trained


def _formula(part: Loose) -> str:
    if part["custom.enabled"].flag:
        return part["custom.formula"].text
    dice = dice_of(part["number"].number, part["denomination"].number)
    return " + ".join(filter(None, (str(dice) if dice else "", part["bonus"].text)))


def _damage_type(part: Loose) -> str:
    kinds = [each for each in part["types"].words() if each in DAMAGE_TYPES]
    return "weapon" if len(kinds) == len(DAMAGE_TYPES) else "/".join(kinds)


def _points(actor: Actor, item: ActorItem, part: Loose) -> Points | None:
    formula = _formula(part)
    total = actor.total(formula, mod=0, **_levels(item))
    if not total:
        return None
    step = DiceSum()
    if item.system["level"].number and part["scaling.mode"].word == "whole":
        step = actor.total(part["scaling.formula"], mod=0, **_levels(item))
        step = step or dice_of(part["scaling.number"].number, total.dice[0][0] if total.dice else 0)
    return Points(
        str(total), _damage_type(part), adds_ability="@mod" in formula, per_slot=str(step) if step else ""
    )


def _levels(item: ActorItem) -> dict[str, int]:
    """Give what a formula can name of its own item, as it is when first used."""
    return {
        "item.level": item.system["level"].number,
        "scaling": 1,
        "scaling.increase": 0,
        "item.uses.spent": 0,
    }


def _feet(actor: Actor, item: ActorItem, distance: Loose, units: Loose) -> int:
    number = actor.total(distance, **_levels(item)).number
    return round(number * 10 / 3 if units.word == "m" else number)


def _conditions(item: ActorItem, activity: Loose) -> tuple[Lingering, ...]:
    """Give the condition of a failed save, unless there are several, which may be a choice or come in stages."""
    ids = {each["_id"].text for each in activity["effects"].each()}
    effects = (each for each in item.document["effects"].each() if each["_id"].text in ids)
    statuses = {status for each in effects for status in each["statuses"].words() if status in CONDITIONS}
    return tuple(map(Lingering, statuses)) if len(statuses) == 1 else ()
