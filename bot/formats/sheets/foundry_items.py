"""Reads a Foundry actor's items: features, spells and belongings, with their counters and what they do."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Literal

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.names import ABILITIES, CONDITIONS, DAMAGE_TYPES
from bot.domain.dnd5e.powers import Boons, Effect, Modifier, Power, Timing
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.spells import find_spell
from bot.formats.sheets.findings import SheetFindings, within
from bot.formats.sheets.foundry_activities import activities_of, power_of, weapon_attack
from bot.formats.sheets.foundry_actor import PHYSICAL, Actor, ActorItem
from bot.formats.sheets.foundry_effects import EffectChange, changes_of, is_brief
from bot.formats.sheets.foundry_numbers import SKILL_KEYS, SUITS, casting_of
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.own_powers import with_effect
from bot.formats.sheets.own_spells import ItemSpell
from bot.formats.sheets.rich_text import plain_text

_KINDS: dict[str, Literal["class", "species", "feat", "other"]] = {
    "class": "class",
    "race": "species",
    "feat": "feat",
}
_SCHOOLS = {
    "abj": "abjuration", "con": "conjuration", "div": "divination", "enc": "enchantment", "evo": "evocation",
    "ill": "illusion", "nec": "necromancy", "trs": "transmutation",
}  # fmt: skip
_DOES_SOMETHING = ("attack", "save", "heal", "damage")
_RESOURCES = ("primary", "secondary", "tertiary")
# What a change of each field is to: a bonus, or with `roll.mode` an advantage.
_ROLLS: dict[str, Modifier] = {
    "attributes.ac.bonus": Modifier("ac"),
    "attributes.movement.walk": Modifier("speed"),
    "attributes.init.bonus": Modifier("initiative"),
    "attributes.init.roll.mode": Modifier("initiative"),
    "attributes.concentration.bonuses.save": Modifier("save", only=("concentration",)),
    "attributes.concentration.roll.mode": Modifier("save", only=("concentration",)),
    "attributes.death.roll.mode": Modifier("save", only=("death",)),
    "bonuses.abilities.save": Modifier("save"),
    "bonuses.abilities.check": Modifier("check"),
    "bonuses.spell.dc": Modifier("spell dc"),
    "bonuses.rsak.attack": Modifier("attack", only=("spell",)),
    **{f"abilities.{each.lower()}.save.roll.mode": Modifier("save", only=(each,)) for each in ABILITIES},
    **{f"abilities.{each.lower()}.check.roll.mode": Modifier("check", only=(each,)) for each in ABILITIES},
    **{f"skills.{key}.roll.mode": Modifier("check", only=(skill,)) for key, skill in SKILL_KEYS.items()},
    **{f"skills.{key}.bonuses.check": Modifier("check", only=(skill,)) for key, skill in SKILL_KEYS.items()},
}


def read_items(actor: Actor, found: SheetFindings) -> None:
    """Add an actor's features, spells and belongings, and the three counters at the top of an older sheet."""
    changes: dict[str, list[EffectChange]] = defaultdict(list)
    for effect, giver in actor.effects:
        if giver and not is_brief(effect):
            changes[giver.id] += changes_of(effect)
    # A class that knows its spells marks none as prepared.
    prepares = any(
        each.system["level"].number and _preparation(each) == ("spell", 1) for each in actor.of_type("spell")
    )
    cast_by: dict[str, list[ActorItem]] = defaultdict(list)
    for spell in actor.of_type("spell"):
        giver = _giver(actor, spell)
        if giver and giver.type in PHYSICAL:
            cast_by[giver.id].append(spell)
        else:
            _add_spell(actor, found, spell, giver, prepares=prepares)
    for item in actor.of_type("feat"):
        _add_feature(actor, found, item, _boons(actor, changes[item.id]))
    for item in sorted(actor.of_type(*PHYSICAL), key=lambda each: not each.system["equipped"].flag):
        _add_belonging(actor, found, item, _boons(actor, changes[item.id]), cast_by[item.id])
    for resource in (actor.system["resources"][each] for each in _RESOURCES):
        if (most := actor.total(resource["max"]).whole) and resource["label"].name:
            refill = (
                Refill.SHORT_REST
                if resource["sr"].flag
                else Refill.LONG_REST
                if resource["lr"].flag
                else Refill.NEVER
            )
            counter = Feature(resource["label"].name, "class", uses=most, refill=refill)
            found.add_feature(counter, spent=most - resource["value"].number)


def defences(traits: Loose) -> Boons:
    """Read resistances, immunities and vulnerabilities from an actor's `traits`."""

    def listed(key: str) -> tuple[str, ...]:
        is_bypassed = "mgc" in traits[key]["bypasses"].words()
        kinds = (
            each
            for each in dict.fromkeys(traits[key]["value"].words())
            if each in (*DAMAGE_TYPES, *CONDITIONS)
        )
        return tuple(
            f"nonmagical {each}" if is_bypassed and each.endswith("ing") and each != "lightning" else each
            for each in kinds
        )

    return Boons(
        resistances=listed("dr"), immunities=listed("di") + listed("ci"), vulnerabilities=listed("dv")
    )


def _text(item: ActorItem) -> str:
    return plain_text(item.system["description.value"].text)


def _giver(actor: Actor, spell: ActorItem) -> ActorItem | None:
    """Find the item or feature through which a spell is cast, if it is only on the sheet for that."""
    named = re.search(r"Item\.(\w{1,40})", spell.document["flags.dnd5e.cachedFor"].text[:200])
    is_charged = spell.system["consume.type"].word == "charges"
    return actor.by_id.get(named[1] if named else spell.system["consume.target"].text if is_charged else "")


def _counter(actor: Actor, uses: Loose) -> tuple[int, int, Refill]:
    """Read the most uses, how many are spent, and when they come back."""
    most = actor.total(uses["max"]).whole
    spent = uses["spent"].number if "spent" in uses or "value" not in uses else most - uses["value"].number
    recoveries = {
        each["period"].word: each["type"].word
        for each in uses["recovery"].each()
        if each["type"].word != "loseall"
    }
    periods = set(recoveries) or {uses["per"].word}
    if periods & {"sr", "turn", "turnstart", "turnend", "initiative", "recharge"}:
        return (
            most,
            spent,
            Refill.ONE_ON_SHORT_REST if recoveries.get("sr") == "formula" else Refill.SHORT_REST,
        )
    is_daily = periods & {"lr", "day", "dawn", "dusk"} or (
        uses["per"].word == "charges" and uses["recovery"].text
    )
    return most, spent, Refill.LONG_REST if is_daily else Refill.NEVER


def _power(actor: Actor, item: ActorItem, activity: Loose, name: str, text: str) -> Power:
    power, effect, unexplained = power_of(actor, item, activity, name, text)
    power = with_effect(power, effect, text, unexplained)
    for cost in activity["consumption.targets"].each()[:3]:
        target = cost["target"].text
        if cost["type"].word == "attribute" and target.startswith("resources."):
            spends = actor.system[target.removesuffix(".value")]["label"].name
        elif cost["type"].word in ("itemuses", "charges"):
            named = (each for each in actor.items if target.rpartition(":")[2] == each.identifier)
            source = actor.by_id.get(target) or next(named, None) if target else item
            spends = source.name if source else ""
        else:
            continue
        if (amount := cost["value"].maybe) is None or amount > 0:
            return replace(power, spends=spends, cost=amount or 1)
    return power


def _add_feature(actor: Actor, found: SheetFindings, item: ActorItem, boons: Boons) -> None:
    text, kind = _text(item), _KINDS.get(item.subtype, "other")
    activities = [each for each in activities_of(item, text) if each["type"].word not in ("enchant", "cast")]
    main = next(
        (each for each in activities if each["type"].word in _DOES_SOMETHING), next(iter(activities), None)
    )
    most, spent, refill = _counter(actor, item.system["uses"])
    if main and not most:
        most, spent, refill = _counter(actor, main["uses"])
    if main and "uses.spent" in main["save.dc.formula"].text:
        most = 0  # it only counts how far a DC has risen
    power = _power(actor, item, main, item.name, text) if main else None
    is_unlimited = power and power.timing is Timing.ACTION and not (most or power.spends)
    is_natural = is_unlimited and kind != "class" and main and main["type"].word == "attack"
    if is_natural and (attack := weapon_attack(actor, item)):
        found.add_attack(attack)  # such as claws
        power = None
    found.add_feature(Feature(item.name, kind, text, power, boons, most, refill), spent=spent)
    for other in activities:
        if other is not main and other["type"].word in _DOES_SOMETHING and other["name"].name:
            name = f"{item.name}: {other['name'].name.removeprefix(item.name).strip(' :()')}"
            found.add_feature(
                Feature(name, kind, power=_power(actor, item, other, name, text)), part_of=item.name
            )


def _spell(actor: Actor, item: ActorItem) -> Spell:
    text, level, misread = _text(item), item.system["level"].number, dict(actor.misread)
    activities = activities_of(item, text) or [Loose()]
    power, effect, _ = power_of(actor, item, activities[0], item.name, text)
    for other in activities[1:]:
        if effect == Effect() and other["type"].word in ("attack", "save", "heal"):
            effect = power_of(actor, item, other, item.name, text)[1]
    if find_spell(item.name):
        actor.misread = misread  # the rules have its numbers
    scales = any(part["scaling.mode"] for each in activities for part in each["damage.parts"].each())
    return Spell(
        power=replace(power, effects=(effect,) if effect != Effect() else (), text=text),
        level=level,
        school=_SCHOOLS.get(item.system["school"].word, ""),
        ritual="ritual" in item.properties or item.system["components.ritual"].flag,
        grows="dice" if scales and not level else "",
    )


def _is_older(actor: Actor, spell: ActorItem) -> bool:
    return (spell.system["source.rules"].text or str(actor.edition)) == "2014"


def _preparation(spell: ActorItem) -> tuple[str, int]:
    """Give how a spell is cast, and 1 if its player has marked it prepared or 2 if it always is."""
    method = (spell.system["method"] or spell.system["preparation.mode"]).word
    mark = spell.system["prepared"].number or int(spell.system["preparation.prepared"].flag)
    return "spell" if method in ("", "prepared") else method, mark


def _add_spell(
    actor: Actor, found: SheetFindings, item: ActorItem, giver: ActorItem | None, *, prepares: bool
) -> None:
    system, (method, mark) = item.system, _preparation(item)
    most, spent, refill = _counter(actor, (giver or item).system["uses"])
    if refill is Refill.NEVER:
        most = 0  # it counts something else, such as berries
    owner = (system["sourceClass"] or system["sourceItem"]).word.rpartition(":")[2]
    abilities = [
        system["ability"].word.upper(),
        *(casting_of(actor, each)[1] for each in actor.classes if each.identifier == owner),
    ]
    found.add_spell(
        _spell(actor, item),
        is_older=_is_older(actor, item),
        prepared=bool(mark or giver) or method != "spell" or not prepares,
        ability=next((each for each in abilities if each in ABILITIES), ""),
        free_uses=most or -int(method in ("atwill", "innate") and giver is None),
        spent=spent,
    )


def _add_belonging(
    actor: Actor, found: SheetFindings, item: ActorItem, boons: Boons, spells: list[ActorItem]
) -> None:
    system = item.system
    attack = weapon_attack(actor, item) if item.type == "weapon" else None
    if attack:
        found.add_attack(attack)
    if item.type == "weapon" and (item.subtype == "natural" or item.identifier == "unarmed-strike"):
        return
    is_armour = item.type == "equipment" and item.subtype in (*SUITS, "shield")
    is_worn = item.type == "equipment" and item.is_magical
    equipped = system["equipped"].flag if is_armour else item.is_in_use
    is_at_hand = not (is_armour or is_worn or item.lacks_attunement)
    found.add_item(
        item.name, system["quantity"].maybe, equipped=(equipped or None) if is_at_hand else equipped
    )
    for coin, count in system["currency"].pairs():
        if coin in found.coins:
            found.coins[coin] += count.number
    if not item.is_magical:
        return
    text, (most, spent, refill) = _text(item), _counter(actor, system["uses"])
    if item.type == "consumable" and item.subtype not in ("wand", "rod") and most <= 1:
        found.add_magic_item(Feature(item.name, "item", text))
        return
    uses = [each for each in activities_of(item, text) if each["type"].word in ("save", "heal")]
    power = _power(actor, item, uses[0], item.name, text) if uses else None
    casts = []
    for spell in spells:
        cast = system["activities"][spell.document["flags.dnd5e.cachedFor"].text.rpartition(".")[2][:40]]
        cost = next(
            (each["value"].number for each in cast["consumption.targets"].each()),
            spell.system["consume.amount"].number,
        )
        dc = cast["spell.challenge.save"].number if cast["spell.challenge.override"].flag else 0
        casts.append(ItemSpell(_spell(actor, spell), _is_older(actor, spell), cost or 1, dc))
    found.add_magic_item(Feature(item.name, "item", text, power, boons, most, refill), casts, spent=spent)


def _boons(actor: Actor, changes: list[EffectChange]) -> Boons:
    """Give the bonuses, advantages and defences of one item's effects."""
    modifiers, scores = [], []
    traits: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"value": []})
    for change in changes[:50]:
        key = change.key.removeprefix("system.")
        if found := re.fullmatch(r"traits\.(d[riv]|ci)\.value", key):
            traits[found[1]]["value"].append(change.value)
        elif (found := re.fullmatch(r"abilities\.(str|dex|con|int|wis|cha)\.value", key)) and change.mode in (
            "upgrade",
            "override",
        ):
            scores.append((found[1].upper(), within(actor.total(change.value).whole, 1, 30)))
        elif (
            (roll := _ROLLS.get(key))
            and change.mode in ("add", "custom")
            and (total := actor.total(change.value, mod=0))
        ):
            if key.endswith("roll.mode"):
                modifiers.append(replace(roll, edge=1 if total.number > 0 else -1))
            else:
                modifiers.append(replace(roll, by=f"+{total}".replace("+-", "-")))
    return replace(defences(Loose(traits)), modifiers=tuple(modifiers), scores=tuple(scores))
