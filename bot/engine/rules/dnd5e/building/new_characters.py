"""Builds a new character: their origin, scores and equipment, and then their class's levels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from bot.domain.dnd5e.characters import Belonging, Build, Character, ClassLevels, Feature
from bot.domain.dnd5e.names import ABILITIES, SKILLS
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed, Phrase
from bot.engine.rules.dnd5e.building import feat_choices
from bot.engine.rules.dnd5e.building.choices import NO_ANSWERS, Answers, BuildChoice, ChoiceHeading, Option
from bot.engine.rules.dnd5e.building.class_choices import ask_open_levels
from bot.engine.rules.dnd5e.building.defaults import class_defaults
from bot.engine.rules.dnd5e.building.growth import Growth
from bot.engine.rules.dnd5e.building.own_content import own_feature
from bot.engine.rules.dnd5e.classes import (
    TOP_LEVEL,
    Background,
    CharacterClass,
    Kit,
    backgrounds,
    classes,
    species,
)
from bot.engine.rules.dnd5e.compiled import closest, key_of
from bot.engine.text import clip

_STANDARD_ARRAY = (15, 14, 13, 12, 10, 8)
_LANGUAGES = (
    "Elvish", "Dwarvish", "Goblin", "Draconic", "Giant", "Gnomish", "Halfling", "Orc", "Common Sign Language",
)  # fmt: skip
_NATIVE = {
    "Dragonborn": "Draconic",
    "Dwarf": "Dwarvish",
    "Elf": "Elvish",
    "Gnome": "Gnomish",
    "Goliath": "Giant",
}
_SECRET_LANGUAGES = {"Druid": ("Druidic",), "Rogue": ("Thieves' Cant",)}
_INSTRUMENTS = ("Bagpipes", "Drum", "Dulcimer", "Flute", "Horn", "Lute", "Lyre", "Pan Flute", "Shawm", "Viol")
_ARTISANS_TOOLS = (
    "Alchemist's Supplies", "Brewer's Supplies", "Calligrapher's Supplies", "Carpenter's Tools",
    "Cartographer's Tools", "Cobbler's Tools", "Cook's Utensils", "Glassblower's Tools", "Jeweler's Tools",
    "Leatherworker's Tools", "Mason's Tools", "Painter's Supplies", "Potter's Tools", "Smith's Tools",
    "Tinker's Tools", "Weaver's Tools", "Woodcarver's Tools",
)  # fmt: skip
# Tools that are a choice: its key, how many, and the options.
_TOOL_CHOICES = {
    "Musical Instrument": ("instruments", 3, _INSTRUMENTS),
    "Artisan's Tools": ("tool", 1, (*_ARTISANS_TOOLS, *_INSTRUMENTS)),
    "Gaming Set": ("game", 1, ("Dice Set", "Dragonchess Set", "Playing Card Set", "Three-Dragon Ante Set")),
}
_OWN_BACKGROUNDS_KIT = Kit(gp=50)


@dataclass(frozen=True, slots=True)
class BuiltCharacter:
    """A built character, and the choices that made them."""

    character: Character
    choices: tuple[BuildChoice, ...]


def build_character(
    class_name: str, level: int = 1, name: str = "", choices: Mapping[str, Sequence[str]] | None = None
) -> Character:
    """Build a legal character. `choices` has picks by their choice's key, and the rest are the class's defaults."""
    answers = Answers({key: tuple(picks) for key, picks in (choices or {}).items()})
    return plan_character(class_name, level, name, answers).character


def buildable_class(name: str) -> CharacterClass:
    """Find one of the twelve classes, forgiving a slip of spelling, or refuse."""
    if found := closest(classes(), "rogue" if key_of(name) == "rouge" else name):
        return found
    raise LongtaleError(
        "The open rules have no class called “{name}”. Pick {classes}, or import a sheet.",
        name=clip(name, 40),
        classes=Listed(class_defaults(), "or"),
    )


def checked_level(level: int) -> int:
    """Return the level, or refuse one that no character can have."""
    if not 1 <= level <= TOP_LEVEL:
        raise LongtaleError("A level is from 1 to {top}.", top=TOP_LEVEL)
    return level


def plan_character(
    class_name: str, level: int = 1, name: str = "", answers: Answers = NO_ANSWERS
) -> BuiltCharacter:
    """Build a character from a player's answers so far."""
    rules = buildable_class(class_name)
    levels, defaults = ClassLevels(rules.name, checked_level(level), settled=0), class_defaults()[rules.name]
    growth = Growth(Build(classes=(levels,), saves=rules.saves), {}, answers, defaults)
    kind = _ask_species(growth)
    background = _ask_background(growth)
    _ask_scores(growth, levels, background)
    if background:
        feat_choices.take_feat(growth, "origin", background.feat)
    else:
        feat_choices.ask_skills(growth, "origin-skills", Phrase("Background skills"), SKILLS, 2)
        feat_choices.ask_origin_feat(growth, "origin", Phrase("Background feat"))
    if kind == "Elf":
        feat_choices.ask_skills(
            growth, "senses", Phrase("Keen Senses"), ("Insight", "Perception", "Survival"), 1
        )
    elif kind == "Human":
        feat_choices.ask_skills(growth, "skillful", Phrase("Skillful"), SKILLS, 1)
        feat_choices.ask_origin_feat(growth, "versatile", Phrase("Versatile"))
    _ask_languages(growth, kind, rules.name, level)
    items, gold = _ask_equipment(growth, rules, background)
    ask_open_levels(growth)
    character = Character(
        name=name or defaults.name,
        source="the builder",
        build=growth.build,
        scores=growth.scores,
        items=items,
        coins={"gp": gold},
        notes=f"{growth.build.species} {rules.name}. {defaults.pitch}",
    )
    return BuiltCharacter(character, tuple(growth.asked))


def _ask_species(growth: Growth) -> str:
    options = [
        Option(each.name, ", ".join(it.name for it in each.traits if it.level == 1))
        for each in species().values()
    ]
    prefer = [growth.defaults.species]
    (name,) = growth.ask(
        "species", Phrase("Species"), ChoiceHeading.SPECIES, options, prefer=prefer, own_kind="species"
    )
    growth.build = replace(growth.build, species=name)
    if (own := growth.own("species", name)) and own.text:
        growth.add_feature(own_feature(own))
    rules = next((each for each in species().values() if each.name == name), None)
    if rules is None:
        return name
    growth.build = replace(growth.build, size=rules.sizes[0], speed=rules.speed)
    lineages = {each.name: each for each in rules.lineages}
    options = [
        Option(
            each.name,
            ", ".join(filter(None, [each.damage_type, *(it.name for it in (*each.traits, *each.spells))])),
        )
        for each in rules.lineages
    ]
    prefer = [*growth.defaults.options, "High Elf", "Infernal", "Red", "Fire Giant"]
    for lineage in growth.ask("lineage", Phrase("Lineage"), ChoiceHeading.SPECIES, options, prefer=prefer):
        taken = lineages[lineage]
        # A giant's ancestry is only a trait. In the species' name, `Hill` would be read as a 2014 dwarf's.
        for trait in taken.traits:
            growth.add_feature(Feature(trait.name, "species"))
        whole = name if taken.traits else lineage if lineage.endswith(name) else f"{name} ({lineage})"
        growth.build = replace(growth.build, species=whole, speed=taken.speed or rules.speed)
    return name


def _ask_background(growth: Growth) -> Background | None:
    known = {each.name: each for each in backgrounds().values()}
    options = [
        Option(name, f"{', '.join(each.abilities)} · {', '.join(each.skills)} · {each.feat}")
        for name, each in known.items()
    ]
    title, prefer = Phrase("Background"), [growth.defaults.background]
    (name,) = growth.ask(
        "background", title, ChoiceHeading.BACKGROUND, options, prefer=prefer, own_kind="background"
    )
    growth.build = replace(growth.build, background=name, skills=known[name].skills if name in known else ())
    if (own := growth.own("background", name)) and own.text:
        growth.add_feature(own_feature(own))
    return known.get(name)


def _ask_scores(growth: Growth, levels: ClassLevels, background: Background | None) -> None:
    left = list(growth.defaults.abilities)
    for score in _STANDARD_ARRAY[:-1]:
        # A default leaves alone an ability that the player has put lower down.
        placed = {it for each in _STANDARD_ARRAY for it in growth.answers.picks.get(f"score{each}", ())}
        prefer = sorted(left, key=placed.__contains__)
        options = [each for each in ABILITIES if each in left]
        title = Phrase("Score of {score}", score=score)
        (ability,) = growth.ask(f"score{score}", title, ChoiceHeading.SCORES, options, prefer=prefer)
        growth.scores[ability] = score
        left.remove(ability)
    growth.scores[left[0]] = _STANDARD_ARRAY[-1]
    order = [
        it for it in feat_choices.priorities(growth, levels) if not background or it in background.abilities
    ]
    odd = next((each for each in order[1:] if growth.scores[each] % 2), order[1])
    offered = [{two: 2, one: 1} for two, one in ((order[0], odd), *permutations(order, 2))]
    offered.append(dict.fromkeys(order[:3], 1))
    feat_choices.ask_increase(
        growth, "increase", Phrase("Background increase"), ChoiceHeading.SCORES, offered
    )


def _ask_languages(growth: Growth, kind: str, class_name: str, level: int) -> None:
    count = 2 + (class_name == "Rogue") + 2 * (class_name == "Ranger" and level > 1)
    prefer = [_NATIVE.get(kind, kind)]
    picks = growth.ask(
        "languages", Phrase("Languages"), ChoiceHeading.BACKGROUND, _LANGUAGES, count, prefer=prefer
    )
    growth.build = replace(growth.build, languages=("Common", *picks, *_SECRET_LANGUAGES.get(class_name, ())))


def _ask_equipment(
    growth: Growth, rules: CharacterClass, background: Background | None
) -> tuple[list[Belonging], int]:
    tools: dict[str, tuple[str, ...]] = {}
    for tool in (*rules.tools, *([background.tool] if background else [])):
        tools[tool] = (tool,)
        if tool in _TOOL_CHOICES:
            key, count, options = _TOOL_CHOICES[tool]
            tools[tool] = growth.ask(
                key, Phrase("{tool}", tool=tool), ChoiceHeading.EQUIPMENT, options, count
            )
    growth.build = replace(
        growth.build, tools=tuple(dict.fromkeys(it for each in tools.values() for it in each))
    )
    is_nimble = rules.name == "Fighter" and growth.scores["DEX"] > growth.scores["STR"]
    kits = [
        _ask_kit(growth, "equipment", Phrase("Class equipment"), rules.kits, usual=int(is_nimble)),
        _ask_kit(growth, "belongings", Phrase("Background equipment"), background.kits)
        if background
        else _OWN_BACKGROUNDS_KIT,
    ]
    counts: Counter[str] = Counter()
    for each in (item for kit in kits for item in kit.items):
        counts[tools.get(each.name, (each.name,))[0]] += each.count
    growth.carried = list(counts)
    return [Belonging(name, count) for name, count in counts.items()], sum(each.gp for each in kits)


def _ask_kit(growth: Growth, key: str, title: Phrase, kits: Sequence[Kit], usual: int = 0) -> Kit:
    named = {f"{each.items[0].name} kit" if each.items else f"{each.gp} gp": each for each in kits}
    options = [Option(name, ", ".join(it.name for it in each.items)) for name, each in named.items()]
    (name,) = growth.ask(key, title, ChoiceHeading.EQUIPMENT, options, prefer=[list(named)[usual]])
    return named[name]
