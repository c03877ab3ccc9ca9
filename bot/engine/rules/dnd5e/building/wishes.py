"""Finds a class, a level, a species and a name in what a player wrote."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bot.domain.words import words
from bot.engine.rules.dnd5e.building.choices import Answers
from bot.engine.rules.dnd5e.classes import classes, species
from bot.engine.rules.dnd5e.compiled import closest

# Words that suggest a class to someone who does not know the classes.
_SUGGESTS = {
    "Barbarian": "berserker rage raging savage viking brute",
    "Bard": "minstrel singer musician poet troubadour storyteller lute skald",
    "Cleric": "priest priestess healer acolyte medic nun",
    "Druid": "shaman herbalist shapeshifter hermit",
    "Fighter": "soldier warrior mercenary veteran guard swordsman swordswoman gladiator",
    "Monk": "brawler boxer pugilist ninja",
    "Paladin": "knight crusader templar oath",
    "Ranger": "hunter archer tracker scout woodsman",
    "Rogue": "rouge thief assassin burglar spy pickpocket smuggler pirate",
    "Sorcerer": "sorceress sorceror bloodline",
    "Warlock": "witch patron pact cultist occultist",
    "Wizard": "mage magician scholar necromancer illusionist spellbook apprentice",
}
_ADJECTIVES = {"elven": "elf", "elvish": "elf", "dwarven": "dwarf", "dwarvish": "dwarf", "gnomish": "gnome",
               "orcish": "orc", "hobbit": "halfling", "drow": "elf"}  # fmt: skip
_LEVEL = re.compile(
    r"\b(?:level|lvl|lv)\.? ?(\d{1,4})\b|\b(\d{1,4})(?:st|nd|rd|th)?[ -](?:level|lvl)\b", re.IGNORECASE
)
_NAMED = re.compile(
    r"\b(?:[Nn]amed|[Cc]alled|[Nn]ame is|[Nn]ame:) ([^\W\d][\w'’-]{0,30}(?: [^\W\d][\w'’-]{0,30}){0,2})"
)
_OPENING_NAME = re.compile(r"(?:I am |I'm )?([^\W\d][\w'’-]{0,30}(?: [^\W\d][\w'’-]{0,30})?)(?:,| is| the) ")
_NOT_NAMES = frozenset({"a", "an", "the", "he", "she", "it", "i", "my", "this", "they", "old", "young"})


@dataclass(frozen=True, slots=True)
class Wish:
    """The character that a player wants. What they did not say is empty."""

    class_name: str = ""
    level: int | None = None
    name: str = ""
    species: str = ""  # with any lineage: `wood elf`

    @property
    def answers(self) -> Answers:
        """Its species and lineage, as picks."""
        said = words(self.species)
        rules = next((found for word in said if (found := species().get(_ADJECTIVES.get(word, word)))), None)
        if rules is None:
            return Answers()
        lineages = tuple(each.name for each in rules.lineages if words(each.name)[0] in said)
        return Answers({"species": (rules.name,), "lineage": lineages})


def wish_in_command(text: str) -> Wish:
    """Read `wizard 5 Ilsa` or `Ilsa wood elf level 5 wizard`. The words that are nothing else are the name."""
    level = _LEVEL.search(text) or re.search(r"(?<!\S)(-?\d{1,4})(?:st|nd|rd|th)?,?(?!\S)", text)
    said = (text.replace(level[0], " ", 1) if level else text).replace(",", " ").split()
    kind = _species_words([each.casefold() for each in said])
    rest = [each for at, each in enumerate(said) if at not in kind]
    keys = [each.casefold() for each in rest]
    exact = (at for at, each in enumerate(keys) if each in classes() or each == "rouge")
    near = (at for at, each in enumerate(keys) if closest(classes(), each))
    at = next(iter([*exact, *near]), None)
    return Wish(
        "" if at is None else rest.pop(at),
        _number(level),
        " ".join(rest).strip('"“”'),
        " ".join(said[each] for each in kind),
    )


def wish_in_description(text: str) -> Wish:
    """Read a description in prose. A class that is named counts before one that is only suggested."""
    said = words(text)
    suggested: Mapping[str, str] = {word: name for name, each in _SUGGESTS.items() for word in each.split()}
    named = [classes()[each].name for each in said if each in classes()]
    class_name = next(iter([*named, *(suggested[each] for each in said if each in suggested)]), "")
    kind = " ".join(said[at] for at in _species_words(said))
    level = _LEVEL.search(text) or re.search(
        rf"\b{class_name} (\d\d?)\b(?! ?(?:years|feet|ft))", text, re.IGNORECASE
    )
    return Wish(
        class_name, _number(level) if class_name or _LEVEL.search(text) else None, _name_in(text), kind
    )


def _number(found: re.Match[str] | None) -> int | None:
    return int(next(filter(None, found.groups()))) if found else None


def _species_words(said: list[str]) -> list[int]:
    """Find where the first species is named, with the lineage that comes just before it."""
    for at, word in enumerate(said):
        if rules := species().get(_ADJECTIVES.get(word, word)):
            lineages = {words(each.name)[0] for each in rules.lineages}
            return [at - 1, at] if at and said[at - 1] in lineages else [at]
    return []


def _name_in(text: str) -> str:
    found = _NAMED.search(text) or _OPENING_NAME.match(text)
    name: list[str] = []
    for word in found[1].split() if found else ():
        key = word.casefold()
        if not word[0].isupper() or key in _NOT_NAMES or key in classes() or _species_words([key]):
            break
        name.append(word)
    return " ".join(name)
