"""A character's levels in their classes: the Class line, and the hit dice, training and slots that they give."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bot.domain.dnd5e.characters import ClassLevels
from bot.domain.words import words
from bot.engine.rules.dnd5e.classes import TOP_LEVEL, CharacterClass, Subclass, classes
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.older_rules import OLDER_TRAINING
from bot.engine.rules.dnd5e.sheet_limits import VALUE_LIMIT
from bot.engine.text import clip

ALL_TRAINING = ("light", "medium", "heavy", "shield", "simple", "martial")
_USUAL_HIT_DIE = 8
_THIRD_CASTERS = ("eldritchknight", "arcanetrickster")
_ARTIFICER = CharacterClass(
    name="Artificer", hit_die=8, primary=("INT",), saves=("CON", "INT"), skill_count=2, skills=(),
    training=("light", "medium", "shield", "simple"), kits=(), spell_ability="INT", casting="half up", features=(),
    subclass=Subclass(name=""),
)  # fmt: skip
# What is left of a subclass's name without these is the same in 2014 and 2024.
_TITLES = frozenset({
    "path", "of", "the", "college", "domain", "circle", "warrior", "way", "oath", "sorcery", "bloodline", "patron",
    "school", "conclave", "archetype",
})  # fmt: skip


@lru_cache(maxsize=256)
def class_named(name: str) -> CharacterClass | None:
    """Find the class of this name, if the rules know it."""
    key = key_of(name)
    return _ARTIFICER if key == "artificer" else classes().get(key)


@lru_cache(maxsize=256)
def open_subclass(levels: ClassLevels) -> Subclass | None:
    """Find the open rules' subclass if that is the one taken, under any of its names: `The Fiend`, `Fiend Patron`."""
    rules, said = class_named(levels.name), _gist(levels.subclass)
    return rules.subclass if rules and said and said == _gist(rules.subclass.name) else None


def class_line(levels: Sequence[ClassLevels]) -> str:
    """Write the Class line: `Fighter 5 (Champion) / Rogue 2`."""
    parts = (
        f"{each.name} {each.level}" + (f" ({each.subclass})" if each.subclass else "") for each in levels
    )
    return clip(" ".join(" / ".join(parts).split()), VALUE_LIMIT)


@lru_cache(maxsize=256)
def read_class_line(text: str, before: tuple[ClassLevels, ...] = ()) -> tuple[ClassLevels, ...]:
    """Read a Class line, keeping what it leaves unsaid of the classes held `before`. An unreadable one gives none."""
    held = {key_of(each.name): each for each in before}
    parts = [part for part in re.split(r"[/,;&+](?![^()]*\))", text[:VALUE_LIMIT]) if part.strip()]
    found: dict[str, ClassLevels] = {}
    for part in parts:
        outside, _, inside = part.partition("(")
        subclass, _, after = inside.rpartition(")") if ")" in inside else (inside, "", "")
        number = re.search(r"\d{1,3}", f"{outside} {after} {subclass}")
        said = re.sub(r"(?i)\d+(st|nd|rd|th)?|\b(level|lvl|lv)\b|[-:.]", " ", f"{outside} {after}").split()
        known = next((word for word in said if class_named(word)), None)
        name = known.title() if known else " ".join(said)
        old = held.get(key_of(name))
        if found and name and not (known or number or old):  # as in `Fighter 5, Champion`
            last = next(reversed(found))
            found[last] = replace(found[last], subclass=name)
            continue
        if not name or not (known or number or old):
            return ()
        if not any(map(str.isalpha, subclass)):
            subclass = " ".join(word for word in said if word != known) if known else ""
        unsaid = old.level if old else sum(each.level for each in before) if len(parts) == 1 else 1
        level = min(max(int(number[0]) if number else unsaid, 1), TOP_LEVEL)
        old = old or ClassLevels(name, level)
        found[key_of(name)] = replace(old, level=level, subclass=subclass.strip() or old.subclass)
    return at_level(tuple(found.values()), sum(each.level for each in found.values()))


def at_level(levels: tuple[ClassLevels, ...], total: int) -> tuple[ClassLevels, ...]:
    """Bring classes to a total from 1 to 20. The highest gains or loses, and the last goes if it must."""
    total = min(max(total, 1), TOP_LEVEL)
    kept = [replace(each, level=1) if each.level < 1 else each for each in levels[:total]]
    while kept and (short := total - sum(each.level for each in kept)):
        main = max(range(len(kept)), key=lambda at: kept[at].level)
        kept[main] = replace(kept[main], level=max(kept[main].level + short, 1))
    return tuple(kept)


def hit_die(levels: ClassLevels) -> int:
    """Give the sides of a class's hit die."""
    rules = class_named(levels.name)
    return levels.hit_die or (rules.hit_die if rules else _USUAL_HIT_DIE)


def class_training(levels: Sequence[ClassLevels], edition: int) -> set[str]:
    """Give the armour and weapons that classes train in. One that the rules lack is trusted with all."""
    trained: set[str] = set() if levels else set(ALL_TRAINING)
    for at, each in enumerate(levels):
        rules = class_named(each.name)
        own = set(rules.training if rules else ALL_TRAINING)
        if rules and edition == 2014:
            own = set(OLDER_TRAINING.get(rules.name, own))
        trained |= own - {"heavy"} if at else own
        if rules and rules.name == "Cleric" and edition == 2014 and open_subclass(each):
            trained.add("heavy")
    return trained


def casting(levels: ClassLevels, edition: int) -> str:
    """Say how a class gains slots: `none`, `full`, `half`, `half up`, `third` or `pact`."""
    rules = class_named(levels.name)
    if levels.casting:
        return levels.casting
    if key_of(levels.subclass) in _THIRD_CASTERS:
        return "third"
    if not rules:
        return "none"
    return (
        "half"
        if rules.casting == "half up" and edition == 2014 and rules is not _ARTIFICER
        else rules.casting
    )


def casting_ability(levels: ClassLevels, edition: int) -> str:
    """Name the ability that a class casts with, if it casts."""
    rules = class_named(levels.name)
    third = "INT" if casting(levels, edition) == "third" else ""
    return levels.spell_ability or (rules.spell_ability if rules else "") or third


def spell_slots(levels: Sequence[ClassLevels], edition: int) -> tuple[int, ...]:
    """Count slots by the spell's level, apart from pact slots. A lone class rounds up, and several round down."""
    shares = {"full": 1, "half up": 2, "half": 2, "third": 3}
    casters = [
        (each.level, shares[how], how == "half up")
        for each in levels
        if (how := casting(each, edition)) in shares and (how == "half up" or each.level >= shares[how])
    ]
    total = sum(
        -(-level // share) if up or len(casters) == 1 else level // share for level, share, up in casters
    )
    return classes()["wizard"].slots[min(total, TOP_LEVEL) - 1] if total else ()


def pact_slots(levels: Sequence[ClassLevels], edition: int) -> tuple[int, int]:
    """Give the number of pact slots, and their level."""
    level = sum(each.level for each in levels if casting(each, edition) == "pact")
    warlock = classes()["warlock"]
    return warlock.column("Spell Slots", level), warlock.column("Slot Level", level)


def _gist(subclass: str) -> set[str]:
    said = words(re.split("[(:]", subclass)[0])
    return {"evoker" if word == "evocation" else word for word in said} - _TITLES
