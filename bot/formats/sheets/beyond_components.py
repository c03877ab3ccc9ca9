"""Reads a D&D Beyond character's features, traits, feats and inventory, with their counters and what they do."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.names import CONDITIONS, DAMAGE_TYPES, SKILLS
from bot.domain.dnd5e.powers import Boons, Modifier
from bot.engine.rules.dnd5e.compiled import key_of
from bot.formats.sheets import beyond_attacks
from bot.formats.sheets.beyond_modifiers import Beyond, Custom, Grant, armour_kind, is_in_use, slug
from bot.formats.sheets.beyond_spells import is_older, spell_in
from bot.formats.sheets.findings import ABILITY_WORDS, FEATURES_LIMIT, SheetFindings, renamed_item
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.own_spells import ItemSpell
from bot.formats.sheets.rich_text import plain_text

Kind = Literal["class", "species", "feat", "other"]
_KINDS: dict[str, Kind] = {"class": "class", "race": "species", "feat": "feat", "background": "other"}
_REFILLS = {"1": Refill.SHORT_REST, "short rest": Refill.SHORT_REST, "consumable": Refill.NEVER}
_REFILLS |= dict.fromkeys(("4", "other", "none"), Refill.NEVER)
_HIDDEN_FEATS = {"__disguise_feat", "__initial_asi"}
# What a modifier's subtype is to, and when.
_ROLLS: dict[str, Modifier] = {
    "armor-class": Modifier("ac"),
    "armored-armor-class": Modifier("ac", only=("armoured",)),
    "unarmored-armor-class": Modifier("ac", only=("unarmoured",)),
    "initiative": Modifier("initiative"),
    "speed": Modifier("speed"),
    "spell-save-dc": Modifier("spell dc"),
    "spell-attacks": Modifier("attack", only=("spell",)),
    "saving-throws": Modifier("save"),
    "death-saving-throws": Modifier("save", only=("death",)),
    "ability-checks": Modifier("check"),
    **{f"{word}-saving-throws": Modifier("save", only=(each,)) for each, word in ABILITY_WORDS.items()},
    **{f"{word}-ability-checks": Modifier("check", only=(each,)) for each, word in ABILITY_WORDS.items()},
    **{slug(skill): Modifier("check", only=(skill,)) for skill in SKILLS},
}
_SAVED_AGAINST = {"magic": "magic", "concentration": "concentration", "poison": "poisoned"} | {
    each: each for each in CONDITIONS
}


def read_features(beyond: Beyond, found: SheetFindings) -> None:
    """Add the features of a character's classes, species, background and feats, and their own actions."""
    actions: dict[tuple[str, int], list[Loose]] = defaultdict(list)
    for group, listed in beyond.data["actions"].pairs():
        for action in listed.each()[:FEATURES_LIMIT]:
            if group in _KINDS and beyond.has_component(group, action["componentId"].number):
                actions[group, action["componentId"].number].append(action)
    grants = _lasting_grants(beyond)
    for group, component in _components(beyond):
        key = group, component["id"].number
        feature = Feature(
            component["name"].name, _KINDS[group], _text(component), boons=_boons(beyond, grants[key])
        )
        _add_with_actions(beyond, found, feature, _KINDS[group], actions.pop(key, []) if key[1] else [])
    # The file does not describe optional class features, but it has their actions.
    unowned = [(_KINDS[group], action) for (group, _), listed in actions.items() for action in listed]
    for kind, action in unowned:
        _add_action(beyond, found, action, kind)
    for action in beyond.data["customActions"].each()[:FEATURES_LIMIT]:
        _add_action(beyond, found, action, "other")
    background = beyond.data["background.definition"]
    if not background["featureIsFeat"].flag:
        found.add_feature(
            Feature(background["featureName"].name, text=plain_text(background["featureDescription"].text))
        )


def read_inventory(beyond: Beyond, found: SheetFindings) -> None:
    """Add a character's belongings, with the attacks of their weapons and what their magic items do."""
    grants = _lasting_grants(beyond)
    spells: dict[int, list[Loose]] = defaultdict(list)
    for entry in beyond.data["spells.item"].each()[:FEATURES_LIMIT]:
        spells[entry["componentId"].number].append(entry)
    for item in beyond.inventory:
        fields, limit = item["definition"], item["limitedUse"]
        name = renamed_item(fields["name"].name, beyond.name_of(item))
        is_worn = bool(armour_kind(item)) or (fields["magic"].flag and fields["canEquip"].flag)
        is_used_up = fields["isConsumable"].flag or fields["filterType"].word in ("potion", "scroll")
        attack = beyond_attacks.weapon_attack(beyond, item, name)
        equipped = item["equipped"].flag if armour_kind(item) else is_in_use(item)
        is_at_hand = is_used_up or not is_worn or (attack and not fields["canAttune"].flag)
        found.add_item(name, item["quantity"].maybe, equipped=(equipped or None) if is_at_hand else equipped)
        if attack:
            found.add_attack(attack)
        notes = plain_text(beyond.custom(Custom.NOTES, item["id"]).text)
        if fields["magic"].flag or fields["isCustomItem"].flag or notes:
            text = _text(fields) if fields["magic"].flag or fields["isCustomItem"].flag else ""
            # Armour's own bonus to AC goes with its name.
            own = [
                each
                for each in grants["item", item["id"].number]
                if not armour_kind(item) or each.type != "bonus"
            ]
            uses = 0 if is_used_up else beyond.uses(limit)
            feature = Feature(
                name, "item", f"{notes}\n{text}".strip(), None, _boons(beyond, own), uses, _refill(limit)
            )
            casts = (
                []
                if is_used_up
                else [_item_spell(beyond, each) for each in spells.pop(fields["id"].number, [])]
            )
            found.add_magic_item(feature, casts, spent=limit["numberUsed"].number)
    listed = {each["definition.id"].text for each in beyond.inventory if each["definition.isCustomItem"].flag}
    for item in beyond.data["customItems"].each():
        if item["id"].text not in listed:
            found.add_item(item["name"].name, item["quantity"].maybe)
            if text := plain_text(f"{item['description'].text}\n{item['notes'].text}"):
                found.add_magic_item(Feature(item["name"].name, "item", text))


def _components(beyond: Beyond) -> Iterator[tuple[str, Loose]]:
    """List each feature, trait, feat and option that the sheet shows, with the group that its modifiers are in."""
    traits = (each["definition"] for each in beyond.data["race.racialTraits"].each())
    for group, components in (("class", beyond.class_features()), ("race", traits)):
        for component in components:
            if beyond.has_component(group, component["id"].number) and not component["hideInSheet"].flag:
                yield group, component
    for feat in beyond.data["feats"].each():
        if not _HIDDEN_FEATS & {tag["tagName"].word for tag in feat["definition.categories"].each()}:
            yield "feat", feat["definition"]
    for group in ("class", "race", "feat"):
        for option in beyond.data["options"][group].each():
            is_switch = option["definition.name"].word.startswith("activate")
            if beyond.has_component(group, option["componentId"].number) and not is_switch:
                yield group, option["definition"]


def _add_with_actions(
    beyond: Beyond, found: SheetFindings, feature: Feature, kind: Kind, actions: list[Loose]
) -> None:
    """Add a feature with its main action. Others are features of their own, if they have numbers."""
    attacks = [each for each in actions if beyond_attacks.is_plain_attack(each)]
    others = [each for each in actions if not beyond_attacks.is_plain_attack(each)]
    named = (each for each in others if key_of(each["name"].name) == key_of(feature.name))
    main = next(named, others[0] if len(others) == 1 and not others[0]["limitedUse"] else None)
    if main:
        limit = main["limitedUse"]
        power = beyond_attacks.action_power(beyond, main, feature.name)
        text = feature.text or _text(main)
        feature = Feature(
            feature.name, feature.kind, text, power, feature.boons, beyond.uses(limit), _refill(limit)
        )
    found.add_feature(feature, spent=main["limitedUse.numberUsed"].number if main else 0)
    for action in (*attacks, *others):
        has_numbers = action["limitedUse"] or action["dice"] or action["saveStatId"]
        if action is not main and has_numbers:
            _add_action(beyond, found, action, kind, part_of=feature.name)


def _add_action(beyond: Beyond, found: SheetFindings, action: Loose, kind: Kind, part_of: str = "") -> None:
    name, limit = beyond.name_of(action), action["limitedUse"]
    if beyond_attacks.is_plain_attack(action):
        found.add_attack(beyond_attacks.action_attack(beyond, action))
        return
    power = beyond_attacks.action_power(beyond, action, name)
    feature = Feature(name, kind, _text(action), power, uses=beyond.uses(limit), refill=_refill(limit))
    found.add_feature(feature, spent=limit["numberUsed"].number, part_of=part_of)


def _item_spell(beyond: Beyond, entry: Loose) -> ItemSpell:
    cost = entry["limitedUse.minNumberConsumed"].number or entry["limitedUse.maxNumberConsumed"].number
    return ItemSpell(spell_in(entry), is_older(beyond, entry), cost or 1, entry["overrideSaveDc"].number)


def _text(thing: Loose) -> str:
    """Give a thing's description, or else its summary without the sums that only D&D Beyond can do."""
    return plain_text(thing["description"].text) or re.sub(
        r"\{\{[^{}]*\}\}", "…", plain_text(thing["snippet"].text)
    )


def _refill(limit: Loose) -> Refill:
    return _REFILLS.get(limit["resetType"].word, Refill.LONG_REST)


def _lasting_grants(beyond: Beyond) -> dict[tuple[str, int], list[Grant]]:
    grants: dict[tuple[str, int], list[Grant]] = defaultdict(list)
    for grant in beyond.grants:
        if grant.component and not grant.switch:
            grants[grant.group, grant.component].append(grant)
    return grants


def _boons(beyond: Beyond, grants: list[Grant]) -> Boons:
    """Give the bonuses and advantages of one component. Resistances are read for the whole character."""
    modifiers = []
    for grant in grants:
        roll, edge = _ROLLS.get(grant.subtype), {"advantage": 1, "disadvantage": -1}.get(grant.type, 0)
        if roll is None:
            continue
        against = tuple(
            dict.fromkeys(name for word, name in _SAVED_AGAINST.items() if word in grant.restriction)
        )
        if edge and (not grant.restriction or (roll.to == "save" and against)):
            modifiers.append(Modifier(roll.to, edge=edge, only=against or roll.only))
        elif grant.subtype.endswith("-ability-checks"):
            continue  # its number is in each of that ability's skills
        elif grant.type == "bonus" and not grant.restriction and (amount := beyond.amount(grant)):
            modifiers.append(Modifier(roll.to, f"{amount:+}", only=roll.only))
    of_items = [each for each in grants if each.group == "item"]
    least = {each.subtype: beyond.amount(each) for each in of_items if each.type == "set"}
    scores = tuple(
        (each, least[f"{word}-score"]) for each, word in ABILITY_WORDS.items() if f"{word}-score" in least
    )
    return replace(defences(of_items), modifiers=tuple(modifiers), scores=scores)


def defences(grants: list[Grant]) -> Boons:
    """Give the resistances, immunities and vulnerabilities that always apply."""

    def listed(kind: str) -> tuple[str, ...]:
        subtypes = (
            each.subtype for each in grants if each.type == kind and not (each.restriction or each.switch)
        )
        return tuple(dict.fromkeys(each for each in subtypes if each in (*DAMAGE_TYPES, *CONDITIONS)))

    return Boons((), listed("resistance"), listed("immunity"), listed("vulnerability"))
