"""The monsters of the open rules, and finding one by what a narrator or a host calls it."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from rapidfuzz.distance import OSA

from bot.domain.dnd5e.monsters import Monster
from bot.domain.words import fold, singulars
from bot.engine.rules.dnd5e.compiled import key_of, read_compiled

# Each monster of SRD 5.1 that is gone or renamed, with what stands in for it.
_OLDER_NAMES = {
    "Acolyte": "Priest Acolyte", "Androsphinx": "Sphinx of Valor", "Azer": "Azer Sentinel",
    "Bugbear": "Bugbear Warrior", "Centaur": "Centaur Trooper", "Cult Fanatic": "Cultist Fanatic",
    "Deep Gnome": "Scout", "Drow": "Priest Acolyte", "Duergar": "Spy", "Flying Sword": "Animated Flying Sword",
    "Giant Poisonous Snake": "Giant Venomous Snake", "Gnoll": "Gnoll Warrior", "Goblin": "Goblin Warrior",
    "Gynosphinx": "Sphinx of Lore", "Half-Red Dragon Veteran": "Half-Dragon", "Hobgoblin": "Hobgoblin Warrior",
    "Kobold": "Kobold Warrior", "Lizardfolk": "Scout", "Merfolk": "Merfolk Skirmisher",
    "Minotaur": "Minotaur of Baphomet", "Orc": "Tough", "Poisonous Snake": "Venomous Snake", "Quipper": "Piranha",
    "Rug of Smothering": "Animated Rug of Smothering", "Sahuagin": "Sahuagin Warrior", "Shrieker": "Shrieker Fungus",
    "Succubus/Incubus": "Succubus", "Svirfneblin": "Scout", "Swarm of Beetles": "Swarm of Insects",
    "Swarm of Centipedes": "Swarm of Insects", "Swarm of Poisonous Snakes": "Swarm of Venomous Snakes",
    "Swarm of Quippers": "Swarm of Piranhas", "Swarm of Spiders": "Swarm of Insects",
    "Swarm of Wasps": "Swarm of Insects", "Thug": "Tough", "Tribal Warrior": "Warrior Infantry",
    "Veteran": "Warrior Veteran",
}  # fmt: skip
_RARE_PLURALS = (("i", "us"), ("ae", "a"), ("ges", "x"), ("n", "ni"))
_SPELLINGS = {
    "grey": "gray",
    "spectre": "specter",
    "spectres": "specters",
    "sabre": "saber",
    "draught": "draft",
}
_LONGEST_NAME = 100
# A slip is a letter added or lost, a wrong vowel, or two letters swapped. In a shorter word, all but the last would
# make other words: `wight` and `weight`.
_SHORTEST_WITH_A_SLIP = 6


@cache
def monsters() -> Mapping[str, Monster]:
    """Give every monster of the open rules, by its `key_of`."""
    return {key_of(monster.name): monster for monster in read_compiled("monsters", list[Monster])}


def older_names() -> Mapping[str, str]:
    """Give the present name for each name of 2014 that has changed."""
    return _OLDER_NAMES


def find_monster(name: str) -> Monster | None:
    """Find a monster by its name or its 2014 one, in the plural too, or with one slip that could mean no other."""
    words = re.findall(r"\w+", fold(re.sub(r"\([^()]*\)", "", name[:_LONGEST_NAME])))
    if len(words) > 1 and words[0] in ("the", "a", "an", "some"):
        words = words[1:]
    forms = list(_singular_forms([_SPELLINGS.get(word, word) for word in words]))
    known = _by_every_name()
    for form in forms:
        if found := known.get(key_of("".join(form))):
            return found
    near = {found.name: found for form in forms for found in _one_slip_away(form)}
    return next(iter(near.values())) if len(near) == 1 else None


@cache
def _by_every_name() -> Mapping[str, Monster]:
    older = {key_of(old): monsters()[key_of(new)] for old, new in _OLDER_NAMES.items()}
    return {**older, **monsters()}


def _singular_forms(words: list[str]) -> Iterator[list[str]]:
    """Give a name as it is, and as it would be if its last word, or the one before `of`, were a plural."""
    yield words
    place = words.index("of") - 1 if "of" in words[1:] else len(words) - 1
    for singular in singulars(words[place], *_RARE_PLURALS) if words else ():
        yield [*words[:place], singular, *words[place + 1 :]]


def _one_slip_away(words: list[str]) -> Iterator[Monster]:
    """Find the monsters whose names differ by one slip, which is not in a first letter or in a short word."""
    for name in (*_OLDER_NAMES, *(monster.name for monster in monsters().values())):
        right = re.findall(r"\w+", name.lower())
        if len(right) != len(words):
            continue
        wrong = [(typed, meant) for typed, meant in zip(words, right, strict=True) if typed != meant]
        if len(wrong) == 1 and _is_slip(*wrong[0]):
            yield _by_every_name()[key_of(name)]


def _is_slip(typed: str, meant: str) -> bool:
    is_swap = len(meant) > 3 and sorted(typed) == sorted(meant)
    changed = {letter for pair in zip(typed, meant, strict=False) if pair[0] != pair[1] for letter in pair}
    is_long = len(meant) >= _SHORTEST_WITH_A_SLIP and (len(typed) != len(meant) or changed <= set("aeiouy"))
    return (is_long or is_swap) and typed[0] == meant[0] and OSA.distance(typed, meant) == 1
