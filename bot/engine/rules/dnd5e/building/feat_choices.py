"""The choices of skills, feats and ability score increases."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from bot.domain.dnd5e.characters import ClassLevels, Feature
from bot.domain.dnd5e.names import ABILITIES, SKILLS
from bot.domain.phrases import Phrase
from bot.engine.rules.dnd5e.building.choices import ChoiceHeading, Option
from bot.engine.rules.dnd5e.building.growth import Growth, bare_sheet
from bot.engine.rules.dnd5e.building.own_content import own_feature
from bot.engine.rules.dnd5e.building.progression import IMPROVEMENT
from bot.engine.rules.dnd5e.building.spell_choices import ask_spells, listed
from bot.engine.rules.dnd5e.class_levels import class_named
from bot.engine.rules.dnd5e.classes import feats
from bot.engine.rules.dnd5e.features import has_feature

Increase = Mapping[str, int]
USUAL_CAP, EPIC_CAP = 20, 30
_INITIATE = "Magic Initiate"
_INITIATE_SPELLS = {
    "Cleric": ("Guidance", "Sacred Flame", "Thaumaturgy", "Light", "Healing Word", "Bless", "Cure Wounds"),
    "Druid": ("Guidance", "Starry Wisp", "Druidcraft", "Message", "Healing Word", "Goodberry"),
    "Wizard": ("Fire Bolt", "Mage Hand", "Ray of Frost", "Light", "Message", "Shield", "Find Familiar"),
}
_USUAL_ORIGIN_FEATS = ("Alert", "Savage Attacker", "Skilled")
_USUAL_SKILLS = ("Perception", "Stealth", "Insight", "Athletics", "Persuasion")
_EPIC_LEVEL, _LEAST_SCORE = 19, 13
_NO_INCREASE = "No increase"
_HINTS = {
    IMPROVEMENT: "+2 to one score, or +1 to two",
    "Alert": "Act earlier in a fight",
    "Savage Attacker": "Once a turn, the better of two damage rolls",
    "Skilled": "Three more skills",
    "Grappler": "+1 STR or DEX, and better at grappling",
    "Archery": "+2 to hit with ranged weapons",
    "Defense": "+1 AC in armour",
    "Great Weapon Fighting": "No damage die below 3, with two hands",
    "Two-Weapon Fighting": "Your modifier on the second weapon's damage",
}


def ask_skills(growth: Growth, key: str, title: Phrase, among: Iterable[str], count: int) -> None:
    """Have some skills picked that they lack."""
    options = [Option(each, SKILLS[each]) for each in among if each not in growth.build.skills]
    picks = growth.ask(
        key, title, ChoiceHeading.SKILLS, options, count, prefer=(*growth.defaults.skills, *_USUAL_SKILLS)
    )
    growth.build = replace(growth.build, skills=(*growth.build.skills, *picks))


def ask_expertise(growth: Growth, count: int, among: Collection[str] = SKILLS) -> None:
    """Have some of their skills picked for Expertise."""
    build = growth.build
    options = [each for each in build.skills if each in among and each not in build.expertise]
    prefer = (*growth.defaults.skills, *_USUAL_SKILLS)
    picks = growth.ask("expertise", Phrase("Expertise"), ChoiceHeading.SKILLS, options, count, prefer=prefer)
    growth.build = replace(build, expertise=(*build.expertise, *picks))


def feat_options(growth: Growth, *categories: str) -> list[Option]:
    """List the feats of these kinds that they can still take."""
    held = {each.name for each in growth.build.features}
    names: list[str] = []
    for feat in (each for category in categories for each in feats().values() if each.category == category):
        if feat.name == _INITIATE:
            names += (name for each in _INITIATE_SPELLS if (name := f"{_INITIATE} ({each})") not in held)
        elif feat.name in (IMPROVEMENT, "Skilled") or (
            not growth.has(feat.name) and _qualifies(growth, feat.name)
        ):
            names.append(feat.name)
    return [Option(name, _HINTS.get(name, "")) for name in names]


def ask_origin_feat(growth: Growth, key: str, title: Phrase) -> None:
    """Have an origin feat picked."""
    prefer = (*growth.defaults.options, *_USUAL_ORIGIN_FEATS)
    for name in growth.ask(
        key, title, ChoiceHeading.FEATS, feat_options(growth, "origin"), prefer=prefer, own_kind="feat"
    ):
        take_feat(growth, key, name)


def take_feat(growth: Growth, key: str, name: str) -> None:
    """Add a feat that was picked for the choice with this key, and ask what it leaves to choose."""
    own = growth.own(key, name)
    growth.add_feature(own_feature(own) if own else Feature(name, "feat"))
    if name == "Skilled":
        ask_skills(growth, f"{key}-skills", Phrase("Skills from Skilled"), SKILLS, 3)
    for each, liked in _INITIATE_SPELLS.items():
        if name == f"{_INITIATE} ({each})":
            # What their class would pick first is left for it.
            first = (*growth.defaults.cantrips[:3], *growth.defaults.spells[:4])
            prefer = sorted(liked, key=first.__contains__)
            title = Phrase("{feat} cantrips", feat=name)
            ask_spells(growth, f"{key}-cantrips", title, listed([each], [0]), 2, prefer)
            title = Phrase("{feat} spell", feat=name)
            ask_spells(growth, f"{key}-spell", title, listed([each], [1]), 1, prefer, free_uses=1)


def ask_feat(growth: Growth, levels: ClassLevels, level: int, *, is_epic: bool) -> None:
    """Have a level's feat picked, and the scores that it raises."""
    kinds = ["general", "origin"]
    if not growth.is_older:
        total = sum(each.level for each in growth.build.classes) - (levels.level - level)
        kinds += ["fighting style"] * has_feature(bare_sheet(growth.build), "Fighting Style")
        kinds += ["epic boon"] * (total >= _EPIC_LEVEL)
    key, options = f"feat{level}", feat_options(growth, *kinds)
    boons = [each.name for each in feat_options(growth, "epic boon")]
    prefer = [
        *(each for each in (*growth.defaults.options, *boons) if is_epic and each in boons),
        IMPROVEMENT,
    ]
    if not _within(growth, _improvements(), USUAL_CAP):
        options = [each for each in options if each.name != IMPROVEMENT]
    title = Phrase("Level {level} feat", level=level)
    (name,) = growth.ask(key, title, ChoiceHeading.FEATS, options, prefer=prefer, own_kind="feat")
    order, own = priorities(growth, levels), growth.own(key, name)
    cap = EPIC_CAP if name.startswith("Boon of") else USUAL_CAP
    offered: list[Increase] = []
    if name == IMPROVEMENT:
        offered = [_best_improvement(growth, order), *_improvements()]
    elif name in boons:
        odd_first = sorted(order[:3], key=lambda each: growth.scores[each] % 2 == 0)
        offered = [{each: 1} for each in (*odd_first, *order)]
    elif name == "Grappler" and not growth.is_older:
        offered = [{each: 1} for each in order if each in ("STR", "DEX")]
    elif own:
        offered = [*({each: 1} for each in _raised_in(own.text, order)), {}, *({each: 1} for each in order)]
    if name != IMPROVEMENT:
        take_feat(growth, key, name)
    title = Phrase("Level {level} increase", level=level)
    ask_increase(growth, f"scores{level}", title, ChoiceHeading.FEATS, _within(growth, offered, cap))


def ask_increase(
    growth: Growth, key: str, title: Phrase, topic: ChoiceHeading, offered: Sequence[Increase]
) -> None:
    """Have one of these increases picked, the first by default, and apply it."""
    named = {_increase_name(each): each for each in offered}
    options = [
        Option(
            name,
            ", ".join(f"{it} {growth.scores[it]} → {growth.scores[it] + more}" for it, more in each.items()),
        )
        for name, each in named.items()
    ]
    for name in growth.ask(key, title, topic, options):
        for ability, more in named[name].items():
            growth.scores[ability] += more


def priorities(growth: Growth, levels: ClassLevels) -> list[str]:
    """Order the abilities by how much raising them is worth: the class's own, CON, and then the highest."""
    rules = class_named(levels.name)
    highest = sorted(ABILITIES, key=lambda each: -growth.scores[each])
    own = [each for each in highest if rules and each in rules.primary] or highest[:1]
    if rules and rules.name == "Fighter":  # it needs one of its two
        own = own[:1]
    return list(dict.fromkeys([*own, "CON", *(["DEX", "WIS"] if rules else []), *highest]))


def _qualifies(growth: Growth, feat: str) -> bool:
    if feat == "Grappler":
        return max(growth.scores["STR"], growth.scores["DEX"]) >= _LEAST_SCORE
    return feat != "Boon of Spell Recall" or has_feature(bare_sheet(growth.build), "Spellcasting")


def _improvements() -> list[Increase]:
    return [
        *({each: 2} for each in ABILITIES),
        *(dict.fromkeys(two, 1) for two in combinations(ABILITIES, 2)),
    ]


def _best_improvement(growth: Growth, order: Sequence[str]) -> Increase:
    """Raise the first score that has room. If it is odd, one point does as much, and the other goes to another."""
    first, *rest = [each for each in order if growth.scores[each] < USUAL_CAP] or order
    odd = [each for each in rest[:3] if growth.scores[each] % 2]
    if rest and growth.scores[first] % 2 and (odd or growth.scores[first] == USUAL_CAP - 1):
        return {first: 1, (odd or rest)[0]: 1}
    return {first: 2}


def _within(growth: Growth, offered: Iterable[Increase], cap: int) -> list[Increase]:
    return [each for each in offered if all(growth.scores[it] + more <= cap for it, more in each.items())]


def _raised_in(text: str, order: Sequence[str]) -> list[str]:
    """Find the abilities that a feat's text lets its owner raise."""
    said = " ".join(re.findall(r"(?:increase|\+1)[^.\n]{0,80}", text.casefold()))
    pattern = r"\b(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?\b"
    return [each for each in order if each.lower() in re.findall(pattern, said)]


def _increase_name(increase: Increase) -> str:
    ordered = sorted(increase, key=lambda each: (-increase[each], ABILITIES.index(each)))
    return " ".join(f"{each} +{increase[each]}" for each in ordered) or _NO_INCREASE
