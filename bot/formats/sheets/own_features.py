"""Decides what to keep of a file's features and magic items: what the open rules lack, with its text and numbers."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from bot.domain.dnd5e.characters import Feature
from bot.domain.dnd5e.powers import NO_BOONS, Power, Timing
from bot.domain.words import fold
from bot.engine.rules.dnd5e.classes import classes, feats
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.item_features import item_features
from bot.formats.sheets.own_powers import bounded, cost_in, timing_in
from bot.formats.sheets.own_spells import ItemSpell, item_power

USES_LIMIT = 999
# Headings, and choices whose outcome is elsewhere on the sheet.
_FILLER = re.compile(
    r"(?:\d+ : )?(?:hit points|(?:bonus )?proficienc(?:y|ies)|(?:starting )?equipment|(?:extra )?languages?|age|size"
    r"|speed|alignment|creature type|skills?|feat|epic boon|(?:tool|skill) proficienc(?:y|ies)|core \w+ traits"
    r"|.*ability scores?(?: (?:improvement|increase)s?)?|increase .*scores?.*|\w+ subclass|\w+ archetype"
    r"|primal path|bard college|divine domain|druid circle|monastic tradition|sacred oath|sorcerous origin"
    r"|otherworldly patron|arcane tradition|artificer specialist|.* options|spellcasting|pact magic"
    r"|(?:cleave|graze|nick|push|sap|slow|topple|vex) \( .*|.* \( (?:cleave|graze|nick|push|sap|slow|topple|vex) \)"
    r"|strength|dexterity|constitution|intelligence|wisdom|charisma)"
)
_CHANNEL = "Channel Divinity"


@dataclass(frozen=True, slots=True)
class FoundFeature:
    """A feature or a magic item as a file has it."""

    feature: Feature
    spent: int = 0  # of its uses
    part_of: str = ""  # the feature that it is one use of
    casts: tuple[ItemSpell, ...] = ()


def is_filler(feature: Feature) -> bool:
    """Say whether a feature is only a heading, such as Hit Points."""
    return not feature.uses and bool(_FILLER.fullmatch(fold(feature.name)))


def kept_features(
    found: Iterable[FoundFeature], granted: Iterable[Feature], known: Iterable[Feature]
) -> list[FoundFeature]:
    """Leave out of features what the rules have. They give the `granted`, and make the `known` of the bare names."""
    given = {feature_key(each.name) for each in granted}
    coded = {
        feature_key(each.name): each for each in known if each.power or each.uses or each.boons != NO_BOONS
    }
    options = {key_of(option.name) for each in classes().values() for option in each.options}
    kept = []
    for each in _merged(found, given, coded):
        own, key = each.feature, feature_key(each.feature.name)
        rules = coded.get(key)
        if rules or key in given or key in feats() or key in options:
            name = rules.name if rules and rules.uses else own.name
            boons = NO_BOONS if rules and rules.boons != NO_BOONS else own.boons
            own = replace(own, name=name, text="", power=None, boons=boons)
        if key not in given or own.uses or own.boons != NO_BOONS:
            kept.append(replace(each, feature=own))
    counters = {key: each.name for key, each in coded.items() if each.uses}
    counters |= {feature_key(each.feature.name): each.feature.name for each in kept if each.feature.uses}
    return [replace(each, feature=_usable(each.feature, counters)) for each in kept]


def kept_of_item(found: FoundFeature, *, is_older: bool) -> list[FoundFeature]:
    """Leave out of an item what the rules have. Each spell of one that casts several is a feature of its own."""
    own, item = found.feature, find_item(found.feature.name)
    rules = item_features(own.name, is_older)
    casts = () if item and item.spells else found.casts
    if item or rules:
        is_coded = any(each.power and (each.power.effects or each.power.casts) for each in rules)
        own = replace(own, text="", power=None if is_coded else own.power)
    spends = own.name if own.uses else ""
    spells = []
    if len(casts) == 1 and not own.power:
        own = replace(own, power=item_power(own.name, casts[0], spends))
    else:
        powers = (item_power(f"{each.spell.name} from {own.name}", each, spends) for each in casts)
        spells = [FoundFeature(Feature(each.name, power=bounded(each))) for each in powers]
    own = replace(own, power=own.power and bounded(replace(own.power, spends=spends)))
    is_bare = not (own.text or own.power or own.uses or own.boons != NO_BOONS)
    return spells if is_bare else [replace(found, feature=own), *spells]


def _merged(
    found: Iterable[FoundFeature], given: set[str], coded: Mapping[str, Feature]
) -> list[FoundFeature]:
    """Make one of a feature that is listed twice, as it is when its counter is apart from its text."""
    merged: dict[str, FoundFeature] = {}
    for each in found:
        own, key, whole = each.feature, feature_key(each.feature.name), feature_key(each.part_of)
        if each.part_of and key not in coded and (whole in coded or whole in given):
            if not own.uses:
                continue
            if whole in coded and coded[whole].uses and not (whole in merged and merged[whole].feature.uses):
                key = whole
        if whole in merged and own.text == merged[whole].feature.text:
            own = replace(own, text="")
        first = merged.get(key)
        if (
            first
            and own.kind == first.feature.kind == "feat"
            and key not in coded
            and own.name != first.feature.name
        ):
            key, first = fold(own.name), None  # taken twice, as Magic Initiate can be
        if first is None:
            merged[key] = replace(each, feature=own)
            continue
        earlier = first.feature
        counted = each if own.uses > earlier.uses else first
        feature = replace(
            earlier,
            text=earlier.text or own.text,
            power=earlier.power or own.power,
            boons=own.boons if earlier.boons == NO_BOONS else earlier.boons,
            uses=counted.feature.uses,
            refill=counted.feature.refill,
        )
        merged[key] = FoundFeature(feature, counted.spent)
    return list(merged.values())


def _usable(feature: Feature, counters: Mapping[str, str]) -> Feature:
    """Point a feature's power at the counter that it spends, which only its name or its text may tell."""
    power = feature.power or Power(name=feature.name, timing=timing_in(feature.text))
    spends, cost = counters.get(feature_key(power.spends), "") if power.spends else "", power.cost
    if feature.uses and not spends:
        spends = feature.name
    elif not spends and feature.name.startswith(f"{_CHANNEL}:"):
        spends = counters.get(feature_key(_CHANNEL), "")
    elif not spends and (said := cost_in(feature.text, counters.values())):
        spends, cost = said
    if not spends and any(each.healing for each in power.effects):
        power = replace(
            power, effects=()
        )  # healing that costs nothing depends on something that only the text says
    is_only_a_counter = spends in ("", feature.name) and power.timing is Timing.FREE
    if not power.effects and (is_only_a_counter or not (feature.power or spends)):
        return replace(feature, power=None)
    power = replace(power, name=feature.name, spends=spends, cost=cost if spends else 1, has_more=True)
    return replace(feature, power=bounded(power))
