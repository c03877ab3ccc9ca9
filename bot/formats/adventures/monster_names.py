"""Knows the open rules' monsters by name, singular and plural, and how authors count them."""

import re
from collections.abc import Mapping
from functools import cache

from bot.engine.rules.dnd5e.monsters import monsters, older_names

# These are also things, jobs and harmless animals, so they are monsters only where the text shows a fight.
EVERYDAY = frozenset({
    "acolyte", "ape", "assassin", "baboon", "badger", "bat", "boar", "camel", "cat", "commoner", "crab", "deer",
    "druid", "eagle", "elephant", "elk", "frog", "ghost", "gladiator", "goat", "guard", "hawk", "hyena", "jackal",
    "knight", "lion", "lizard", "mage", "mastiff", "mule", "nightmare", "noble", "octopus", "owl", "pirate", "pony",
    "priest", "rat", "raven", "scorpion", "scout", "seahorse", "shadow", "skeleton", "solar", "spider", "sprite",
    "spy", "tiger", "tough", "unicorn", "veteran", "vulture", "warhorse", "weasel", "gargoyle", "draft horse",
    "riding horse", "guard captain",
})  # fmt: skip
# These follow a creature's name to make a kind of it.
RANKS = frozenset({
    "archer", "boss", "brute", "captain", "chief", "chieftain", "guard", "king", "leader", "lord", "mage", "minion",
    "priest", "queen", "raider", "rider", "scout", "sentry", "shaman", "soldier", "warlord", "warrior",
})  # fmt: skip
_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty",
    "eine zwei drei vier fünf sechs sieben acht neun zehn",
    "una dos tres cuatro cinco seis siete ocho nueve diez",
    "une deux trois quatre cinq six sept huit neuf dix",
    "uma dois três quatro cinco seis sete oito nove dez",
)
_COUNTS = {
    **{word: at for words in _NUMBERS for at, word in enumerate(words.split(), start=1)},
    **dict.fromkeys(["a", "an", "single", "lone", "ein", "einen", "un", "um"], 1),
    **{
        "pair": 2,
        "couple": 2,
        "both": 2,
        "duas": 2,
        "trio": 3,
        "dozen": 12,
        "thirty": 30,
        "forty": 40,
        "fifty": 50,
    },
}
_DICE = re.compile(r"(\d?)d(\d{1,2})(?:\+(\d{1,2}))?")
_IRREGULAR = (
    ("f", "ves"),
    ("y", "ies"),
    ("man", "men"),
    ("us", "i"),
    ("ch", "ches"),
    ("ss", "sses"),
    ("x", "xes"),
)
LARGEST_GROUP = 100


@cache
def known_monsters() -> Mapping[str, str]:
    """Give the singular for each name and each plural, in lower case."""
    found: dict[str, str] = {}
    for name in (*older_names(), *(monster.name for monster in monsters().values())):
        name = name.lower()
        head, of, tail = name.partition(" of ")
        plurals = [
            head + "s",
            head + "es",
            *(head.removesuffix(one) + many for one, many in _IRREGULAR if head.endswith(one)),
        ]
        found |= {plural + of + tail: name for plural in plurals} | {name: name}
    return found


@cache
def first_words_known() -> frozenset[str]:
    """Give the word that each known name begins with."""
    return frozenset(name.partition(" ")[0] for name in known_monsters())


def singular(written: str) -> str:
    """Give a group's name in the singular, with the author's capitals."""
    head, of, tail = written.partition(" of ")
    words = head.lower().split()
    for start in range(len(words)):
        if known := known_monsters().get(" ".join(words[start:]) + (of + tail).lower()):
            wanted = " ".join([*words[:start], known])
            return "".join(
                written[at] if at < len(written) and written[at].lower() == letter else letter
                for at, letter in enumerate(wanted)
            )
    for one, many in (*((one, many) for one, many in _IRREGULAR if one != "us"), ("sh", "shes")):
        if head.endswith(many) and (many != "ves" or head.endswith(("lves", "rves", "ieves"))):
            return head.removesuffix(many) + one + of + tail
    return (head if head.endswith(("ss", "us", "is")) else head.removesuffix("s")) + of + tail


def count_of(word: str) -> int:
    """Read a word that counts creatures, or give 0. Dice count as their average."""
    word = word.lower()
    if dice := _DICE.fullmatch(word):
        return int(dice[1] or 1) * (int(dice[2]) + 1) // 2 + int(dice[3] or 0)
    if figure := re.fullmatch(r"([0-9]{1,3})[x×]?", word):
        return int(figure[1]) if int(figure[1]) <= LARGEST_GROUP else 0
    return _COUNTS.get(word, 0)
