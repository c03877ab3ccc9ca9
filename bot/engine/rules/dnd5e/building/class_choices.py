"""The choices that the open levels of a character's classes bring."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.dnd5e.characters import Build, ClassLevels, Feature
from bot.domain.dnd5e.names import DAMAGE_TYPES, SKILLS
from bot.domain.dnd5e.powers import Boons
from bot.domain.phrases import Phrase
from bot.engine.rules.dnd5e.building import feat_choices, progression
from bot.engine.rules.dnd5e.building.choices import ChoiceHeading, Option
from bot.engine.rules.dnd5e.building.defaults import Defaults, class_defaults
from bot.engine.rules.dnd5e.building.growth import Growth, spell_names
from bot.engine.rules.dnd5e.building.own_content import own_feature
from bot.engine.rules.dnd5e.building.progression import increases, known_name, open_levels
from bot.engine.rules.dnd5e.building.spell_choices import (
    ability_mark,
    ask_spells,
    class_cantrips,
    class_spells,
    listed,
)
from bot.engine.rules.dnd5e.class_levels import class_named, class_training, open_subclass
from bot.engine.rules.dnd5e.classes import CharacterClass, LevelGain
from bot.engine.rules.dnd5e.equipment import item_like, items

_PACTS = dict.fromkeys(("Pact of the Blade", "Pact of the Chain", "Pact of the Tome"), "")
# Features that are one of several others.
_ONE_OF = {
    "Divine Order": {
        "Protector": "Heavy armour and martial weapons",
        "Thaumaturge": "A cantrip, and better lore",
    },
    "Primal Order": {"Magician": "A cantrip, and better lore", "Warden": "Medium armour and martial weapons"},
    "Blessed Strikes": {"Divine Strike": "More weapon damage", "Potent Spellcasting": "More cantrip damage"},
    "Elemental Fury": {"Primal Strike": "More weapon damage", "Potent Spellcasting": "More cantrip damage"},
    "Hunter's Prey": {
        "Colossus Slayer": "+1d8 on a hurt foe",
        "Horde Breaker": "One more attack, on a second foe",
    },
    "Defensive Tactics": {
        "Escape the Horde": "Harder to hit as you leave",
        "Multiattack Defense": "Harder to hit twice",
    },
    "Pact Boon": _PACTS,
}
_RESISTANCES = {
    "Elemental Affinity": ("acid", "cold", "fire", "lightning", "poison"),
    "Fiendish Resilience": tuple(each for each in DAMAGE_TYPES if each != "force"),
}
_CAPSTONES = {"Primal Champion": ("STR", "CON"), "Body and Mind": ("DEX", "WIS")}
_CAPSTONE_POINTS, _CAPSTONE_CAP = 4, 25
_CANTRIP_STYLES = {"Paladin": ("Blessed Warrior", "Cleric"), "Ranger": ("Druidic Warrior", "Druid")}
_EXPERTISE = {"Expertise": 2, "Deft Explorer": 1, "Scholar": 1}
_SCHOLARS_SKILLS = ("Arcana", "History", "Investigation", "Medicine", "Nature", "Religion")
_GAIN_A_SKILL = ("Bard", "Ranger", "Rogue")  # as a second class
_ON_A_CANTRIP = ("Agonizing Blast", "Eldritch Spear", "Repelling Blast")
_TOME_SPELLS = ("Guidance", "Shocking Grasp", "Light", "Message", "Find Familiar", "Detect Magic", "Identify")


def settled_build(build: Build) -> Build:
    """Give a build as it was at the levels whose choices are made."""
    classes = (replace(each, level=min(each.level, each.settled)) for each in build.classes if each.settled)
    return replace(build, classes=tuple(classes))


def ask_open_levels(growth: Growth) -> None:
    """Make the choices of every class's open levels, which are then settled."""
    opened = [each for each in growth.build.classes if open_levels(each)]
    for levels in opened:
        growth.class_name = levels.name if len(opened) > 1 else ""
        growth.defaults = class_defaults().get(known_name(levels), Defaults())
        _ask_class(growth, levels)


def _ask_class(growth: Growth, levels: ClassLevels) -> None:
    settled = tuple(replace(it, level=it.settled) if it == levels else it for it in growth.build.classes)
    before = replace(growth.build, classes=tuple(each for each in settled if each.level))
    rules = class_named(levels.name)
    levels = _ask_subclass(growth, levels, rules)
    gains = progression.gains_of(levels, growth.build.edition)
    if rules and known_name(levels):
        _ask_skills(growth, levels, rules, gains)
    had_cantrip = growth.has("Thaumaturge") + growth.has("Magician")
    for gain in gains:
        _ask_feature(growth, levels, gain)
    _ask_own_subclass_features(growth, levels)
    if rules and known_name(levels):
        _ask_expertise(growth, gains)
        _ask_masteries(growth, levels)
        class_cantrips(growth, levels, growth.has("Thaumaturge") + growth.has("Magician") - had_cantrip)
        _ask_options(growth, levels, rules)
        class_spells(growth, levels, before)
    growth.change_class(replace(levels, settled=levels.level))


def _ask_subclass(growth: Growth, levels: ClassLevels, rules: CharacterClass | None) -> ClassLevels:
    gains = progression.class_gains(levels, growth.build.edition)
    if levels.subclass or all(each.name != progression.SUBCLASS for each in gains):
        return levels
    options = [rules.subclass.name] if rules and rules.subclass.name else []
    for name in growth.ask(
        "subclass", Phrase("Subclass"), ChoiceHeading.FEATURES, options, own_kind="subclass"
    ):
        levels = replace(levels, subclass=name)
        growth.change_class(levels)
        if (own := growth.own("subclass", name)) and own.text:
            growth.add_feature(own_feature(own))
    return levels


def _ask_skills(
    growth: Growth, levels: ClassLevels, rules: CharacterClass, gains: Sequence[LevelGain]
) -> None:
    is_first = growth.build.classes[0].name == levels.name
    count = 0 if levels.settled else rules.skill_count if is_first else int(rules.name in _GAIN_A_SKILL)
    count += sum(each.name == "Primal Knowledge" for each in gains)
    if rules.name == "Bard" and open_subclass(levels) and 3 in open_levels(levels):
        count += 3
    feat_choices.ask_skills(growth, "skills", Phrase("Skills"), rules.skills, count)


def _ask_expertise(growth: Growth, gains: Sequence[LevelGain]) -> None:
    among = _SCHOLARS_SKILLS if any(each.name == "Scholar" for each in gains) else SKILLS
    feat_choices.ask_expertise(growth, sum(_EXPERTISE.get(each.name, 0) for each in gains), among)


def _ask_feature(growth: Growth, levels: ClassLevels, gain: LevelGain) -> None:
    key, title = gain.name.split()[-1].lower(), Phrase("{feature}", feature=gain.name)
    subclass = open_subclass(levels)
    if gain.name in (progression.IMPROVEMENT, progression.EPIC_BOON):
        feat_choices.ask_feat(growth, levels, gain.level, is_epic=gain.name == progression.EPIC_BOON)
    elif gain.name.endswith("Fighting Style"):
        _ask_style(growth, levels, gain)
    elif gain.name in _ONE_OF:
        options = [Option(*each) for each in _ONE_OF[gain.name].items()]
        _take_features(
            growth, key, growth.ask(key, title, ChoiceHeading.FEATURES, options, own_kind="feature"), levels
        )
    elif gain.name in _RESISTANCES and not (growth.is_older and gain.name == "Elemental Affinity"):
        (name,) = growth.ask(key, title, ChoiceHeading.FEATURES, map(str.title, _RESISTANCES[gain.name]))
        growth.add_feature(
            Feature(f"{gain.name} ({name})", "class", boons=Boons(resistances=(name.lower(),)))
        )
    elif gain.name == "Circle of the Land Spells" and subclass:
        lands = [
            Option(name, ", ".join(it.name for it in each))
            for name, each in subclass.spells_by_choice.items()
        ]
        (name,) = growth.ask("land", Phrase("Land"), ChoiceHeading.FEATURES, lands)
        growth.add_feature(Feature(f"{gain.name} ({name})", "class"))
    elif gain.name in _CAPSTONES:
        cap = _CAPSTONE_CAP - growth.is_older
        room = {each: min(_CAPSTONE_POINTS, cap - growth.scores[each]) for each in _CAPSTONES[gain.name]}
        increase = {ability: more for ability, more in room.items() if more > 0}
        feat_choices.ask_increase(growth, "capstone", title, ChoiceHeading.FEATURES, [increase])


def _ask_style(growth: Growth, levels: ClassLevels, gain: LevelGain) -> None:
    key = "style" if gain.name == "Fighting Style" else "style2"
    options = feat_choices.feat_options(growth, "fighting style")
    style, cantrips = _CANTRIP_STYLES.get(known_name(levels), ("", ""))
    options += [Option(style, f"Two {cantrips.lower()} cantrips")] if style else []
    prefer = ("Archery", "Defense") if growth.scores["DEX"] > growth.scores["STR"] else ()
    title = Phrase("{feature}", feature=gain.name)
    for name in growth.ask(key, title, ChoiceHeading.FEATURES, options, prefer=prefer, own_kind="feat"):
        feat_choices.take_feat(growth, key, name)
        if name == style:
            title, ability = Phrase("{feat} cantrips", feat=name), ability_mark(growth.build, levels)
            offered = listed([cantrips], [0])
            ask_spells(growth, "style-cantrips", title, offered, 2, growth.defaults.cantrips, ability=ability)


def _ask_own_subclass_features(growth: Growth, levels: ClassLevels) -> None:
    """Another book's subclass gains features when the open one does, and only the player knows what they are."""
    if not levels.subclass or open_subclass(levels):
        return
    for level in sorted({each.level for each in progression.subclass_gains(levels, growth.build.edition)}):
        key = f"feature{level}"
        title = Phrase("{subclass}, level {level}", subclass=levels.subclass, level=level)
        _take_features(
            growth, key, growth.ask(key, title, ChoiceHeading.FEATURES, (), 3, own_kind="feature"), levels
        )


def _ask_masteries(growth: Growth, levels: ClassLevels) -> None:
    build = growth.build
    count = sum(increases(levels, build.edition, progression.MASTERIES).values())
    if not count:
        return
    trained = {*class_training(build.classes, build.edition), *build.training}
    held = {item.weapon.name for name in build.masteries if (item := item_like(name)) and item.weapon}
    weapons = {
        each.weapon.name: each.weapon for each in items().values() if each.weapon and each.weapon.mastery
    }
    options = [
        Option(name, f"{each.mastery.title()}, {each.dice} {each.damage_type}")
        for name, each in sorted(weapons.items())
        if name not in held
        and not (each.ranged and known_name(levels) == "Barbarian")
        and (not each.martial or trained & {"martial", *(f"martial {it}" for it in each.properties)})
    ]
    carried = [item.weapon.name for name in growth.carried if (item := item_like(name)) and item.weapon]
    liked = growth.defaults.masteries
    prefer = [*(each for each in liked if each in carried), *carried, *liked]
    picks = growth.ask(
        "masteries", Phrase("Weapon masteries"), ChoiceHeading.FEATURES, options, count, prefer=prefer
    )
    growth.build = replace(build, masteries=(*build.masteries, *picks))


def _ask_options(growth: Growth, levels: ClassLevels, rules: CharacterClass) -> None:
    """Ask for a warlock's invocations, or a sorcerer's Metamagic."""
    if not rules.options:
        return
    column = progression.INVOCATIONS if rules.name == "Warlock" else progression.METAMAGIC
    held = spell_names(growth.build)
    cantrips = [each.power.effects for each in listed(["Warlock"], [0]) if each.name in held]
    harmful = [each for effects in cantrips for each in effects if each.damage]
    lacking = _ON_A_CANTRIP if not harmful else () if any(it.attack for it in harmful) else _ON_A_CANTRIP[-1:]
    offered = [
        each
        for each in rules.options
        if each.level <= levels.level
        and not growth.has(each.name)
        and each.name not in lacking
        and not (growth.is_older and each.name in _PACTS)
    ]
    names = {each.name for each in offered}
    options = [
        Option(each.name, f"Needs {needs}" if needs else "", each.level, needs)
        for each in offered
        if (needs := "" if not each.needs or growth.has(each.needs) else each.needs) in ("", *names)
    ]
    key, gains = column.split()[-1].lower(), increases(levels, growth.build.edition, column)
    title = Phrase("{feature}", feature=column)
    picks = growth.ask_by_level(
        key, title, ChoiceHeading.FEATURES, options, gains, swaps=1, own_kind="feature"
    )
    _take_features(growth, key, picks, levels)


def _take_features(growth: Growth, key: str, names: Sequence[str], levels: ClassLevels) -> None:
    for name in names:
        own = growth.own(key, name)
        growth.add_feature(own_feature(own) if own else Feature(name, "class"))
        if name == "Lessons of the First Ones":
            feat_choices.ask_origin_feat(growth, "lessons", Phrase("{feature}", feature=name))
        elif name == "Pact of the Tome":
            every, ability = list(class_defaults()), ability_mark(growth.build, levels)
            title = Phrase("{feat} cantrips", feat=name)
            ask_spells(growth, "tome-cantrips", title, listed(every, [0]), 3, _TOME_SPELLS, ability=ability)
            rituals, count = [each for each in listed(every, [1]) if each.ritual], 0 if growth.is_older else 2
            title = Phrase("{feat} rituals", feat=name)
            ask_spells(growth, "tome-rituals", title, rituals, count, _TOME_SPELLS, ability=ability)
