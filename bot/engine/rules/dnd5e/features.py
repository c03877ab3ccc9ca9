"""A character's features: those that the rules give their classes, species and items, and then their own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from bot.domain.dnd5e.characters import Feature
from bot.domain.dnd5e.powers import NO_BOONS, Boons, Modifier
from bot.domain.state import Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e import caster_features, martial_features
from bot.engine.rules.dnd5e.ancestry import ancestry
from bot.engine.rules.dnd5e.armour import outfit
from bot.engine.rules.dnd5e.baked_boons import baked_total, is_baked, joined, unbaked
from bot.engine.rules.dnd5e.class_levels import class_named, open_subclass
from bot.engine.rules.dnd5e.equipment import item_like
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.feature_parts import bonus, column, steps
from bot.engine.rules.dnd5e.item_features import item_features
from bot.engine.rules.dnd5e.older_rules import older_features
from bot.engine.rules.dnd5e.origin_features import feats_and_styles, traits
from bot.engine.rules.dnd5e.profiles import Profile, profile_of
from bot.engine.rules.dnd5e.sheet_lines import unmarked

_BY_CLASS: dict[str, Callable[[Profile, int], Iterator[Feature]]] = {
    "Barbarian": martial_features.barbarian,
    "Bard": caster_features.bard,
    "Cleric": caster_features.cleric,
    "Druid": caster_features.druid,
    "Fighter": martial_features.fighter,
    "Monk": martial_features.monk,
    "Paladin": martial_features.paladin,
    "Ranger": martial_features.ranger,
    "Rogue": martial_features.rogue,
    "Sorcerer": caster_features.sorcerer,
    "Warlock": caster_features.warlock,
    "Wizard": caster_features.wizard,
}
_MONK_ARTS = ("Flurry of Blows", "Patient Defense", "Step of the Wind")
# What a class's feature brings with it.
_PARTS = {
    ("Monk", "Monk's Focus"): _MONK_ARTS,
    ("Cleric", "Channel Divinity"): ("Turn Undead", "Divine Spark", "Healing Divine Spark"),
    ("Paladin", "Channel Divinity"): ("Divine Sense",),
}
_OLDER_PARTS = {("Monk", "Ki"): _MONK_ARTS, ("Cleric", "Channel Divinity"): ("Turn Undead",)}
_MERE_CHOICES = ("Ability Score Improvement", "Epic Boon", " Subclass")


def features_of(sheet: Sheet) -> list[Feature]:
    """List a character's features. Those that code knows have their final power, boons and uses."""
    return list(features(profile_of(sheet)))


def has_feature(sheet: Sheet, name: str) -> bool:
    """Say whether they have a feature, under any of its names. A halfling's is `Luck`, and the feat is `Lucky`."""
    return has(profile_of(sheet), name)


def attacks_per_action(sheet: Sheet) -> int:
    """Count the attacks of their Attack action."""
    who = profile_of(sheet)
    twice = 2 if has(who, "Extra Attack") or has(who, "Thirsting Blade") else 1
    return max(1 + steps(who.class_level("Fighter"), 5, 11, 20), 3 if has(who, "Devouring Blade") else twice)


def sneak_attack_dice(sheet: Sheet) -> str:
    """Give the dice of their Sneak Attack, or nothing."""
    who = profile_of(sheet)
    level = who.class_level("Rogue") or (who.level if has(who, "Sneak Attack") else 0)
    return f"{column('Rogue', 'Sneak Attack', level)}d6" if level else ""


def unbaked_boons(sheet: Sheet) -> Boons:
    """Give what features, items and armour do that the sheet's lines and attacks do not already hold."""
    who = profile_of(sheet)
    armour = outfit(who).armour
    is_noisy = armour and armour.noisy and not (armour.kind == "medium" and has(who, "Medium Armor Master"))
    noise = Boons((Modifier("check", edge=-1, only=("Stealth",)),)) if is_noisy else NO_BOONS
    # No line holds a death save. A paladin's aura is out by then.
    saves = (it for each in features(who) if each.name != "Aura of Protection" for it in each.boons.modifiers)
    more = baked_total(saves, "save")
    dying = Boons((bonus("save", more, "death"),)) if more else NO_BOONS
    return unbaked(joined([all_boons(who), noise, dying]))


def has(who: Profile, name: str) -> bool:
    """Say whether a profile has a feature."""
    return feature_key(name) in _keys(who)


@lru_cache(maxsize=256)
def all_boons(who: Profile) -> Boons:
    """Join the boons of a profile's features and build."""
    return joined([who.build.boons, *(each.boons for each in features(who))])


@lru_cache(maxsize=256)
def features(who: Profile) -> tuple[Feature, ...]:
    """List a profile's features."""
    known = _known(who)
    found: dict[str, Feature] = {}
    for each in _granted(who):
        key = feature_key(each.name)
        found.setdefault(key, replace(known.get(key, each), kind=each.kind))
    in_use = [line for line in who.items if not _is_spare_armour(who, line)]
    found |= {_item_key(each.name): each for line in in_use for each in item_features(line, who.is_older)}
    claimed: set[str] = set()
    for own in who.build.features:
        key = feature_key(own.name)
        if own.kind == "item":
            line = who.line_for(own.name)
            if line not in in_use:
                continue
            key, own = _item_key(line), _without_plus(own, line)
        elif key == "lucky" and own.kind != "feat" and (own.kind == "species" or "luck" in found):
            key, own = "luck", replace(own, name="Luck")
        elif key == "divinesmite" and "paladinssmite" in found and not own.power:
            key, own = "paladinssmite", replace(own, name="Paladin's Smite")  # the spell has the other name
        rules = found.get(key) or known.get(key)
        if key in claimed and not (known.get(key) or own.kind == "item"):
            key, rules = f"{key}:{fold(own.name)}", None  # a feat taken twice, such as Magic Initiate
        claimed.add(key)
        found[key] = _merged(rules, own) if rules else own
    counters = {
        feature_key(each.name): each.name for each in found.values() if each.uses and each.kind != "item"
    }
    return tuple(_spending(each, counters) for each in found.values())


@lru_cache(maxsize=256)
def _keys(who: Profile) -> frozenset[str]:
    return frozenset(feature_key(each.name) for each in features(who))


def _granted(who: Profile) -> Iterator[Feature]:
    for levels in who.build.classes:
        rules, subclass = class_named(levels.name), open_subclass(levels)
        if not rules:
            continue
        gains = [*rules.features, *(subclass.features if subclass else ())]
        if who.is_older:
            gains = [*older_features(rules.name), *older_features(subclass.name if subclass else "")]
        for gain in sorted(gains, key=lambda each: each.level):
            if gain.level <= levels.level and not gain.name.endswith(_MERE_CHOICES):
                parts = (_OLDER_PARTS if who.is_older else _PARTS).get((rules.name, gain.name), ())
                yield from (Feature(name, "class") for name in (gain.name, *parts))
    for gain in ancestry(who.build.species, who.build.edition).traits:
        if gain.level <= who.level:
            yield Feature(gain.name, "species")


def _known(who: Profile) -> dict[str, Feature]:
    """Give what code can apply for this character. With no class that the rules know, any class's feature will do."""
    levels = {name: level for name in _BY_CLASS if (level := who.class_level(name))}
    levels = levels or dict.fromkeys(_BY_CLASS, who.level)
    listed = [*traits(who), *feats_and_styles(who)]
    listed += [each for name, level in levels.items() for each in _BY_CLASS[name](who, level)]
    # Of two classes' Channel Divinity, the one with more uses stands.
    return {feature_key(each.name): each for each in sorted(listed, key=lambda each: each.uses)}


def _merged(rules: Feature, own: Feature) -> Feature:
    """Fill in a player's feature from the rules'. Their text, uses and power stand, and no bonus counts twice."""
    covered = {(each.to, bool(each.edge)) for each in rules.boons.modifiers}
    more = tuple(each for each in own.boons.modifiers if (each.to, bool(each.edge)) not in covered)
    name = rules.name if rules.uses or rules.power else own.name
    if (
        own.power and rules.power and not (own.power.effects or own.power.casts)
    ):  # it says only when it is used
        own = replace(own, power=None)
    power = own.power or rules.power
    if power and own.uses and not own.power and not rules.uses:
        # What draws on a pool, as Turn Undead does, has no counter of its own.
        own, power = (replace(own, uses=0), power) if power.spends else (own, replace(power, spends=name))
    return Feature(
        name,
        rules.kind if own.kind == "other" else own.kind,
        own.text or rules.text,
        power,
        joined([rules.boons, replace(own.boons, modifiers=more)]),
        own.uses or rules.uses,
        own.refill if own.uses and not rules.uses else rules.refill,
    )


def _spending(feature: Feature, counters: dict[str, str]) -> Feature:
    """Point a power at its counter, which may have the other edition's name: `Ki Points` for `Focus Points`."""
    power = feature.power
    if not power or not power.spends or feature.kind == "item":
        return feature
    name = counters.get(feature_key(power.spends), power.spends)
    return feature if name == power.spends else replace(feature, power=replace(power, spends=name))


def _item_key(name: str) -> str:
    return f"item:{fold(unmarked(name))}"


def _is_spare_armour(who: Profile, line: str) -> bool:
    item = item_like(line)
    return bool(item and item.armour) and line not in (outfit(who).armour_line, outfit(who).shield_line)


def _without_plus(own: Feature, line: str) -> Feature:
    """Leave out of a player's magic weapon or armour the bonus that its name already gives."""
    item = item_like(line)
    if not item or not item.bonus:
        return own
    given = ("ac",) if item.armour else ("attack", "damage")
    kept = tuple(
        each
        for each in own.boons.modifiers
        if each.to not in given or "spell" in each.only or not is_baked(each)
    )
    return replace(own, boons=replace(own.boons, modifiers=kept))
