"""Brings the many ways of writing a stat block to one, and names the words that its patterns share."""

import re
from collections.abc import Iterable

from bot.domain.dnd5e.names import CONDITIONS, DAMAGE_TYPES, SIZES
from bot.domain.words import fold

CREATURE_TYPES = (
    "aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant", "humanoid",
    "monstrosity", "ooze", "plant", "undead",
)  # fmt: skip
# What stat blocks put on a creature besides the conditions.
STATES = ("attached", "burning", "cursed", "engulfed", "swallowed", "wounded")

ABILITY = "(?:str|dex|con|int|wis|cha)"
CONDITION = f"(?:{'|'.join(CONDITIONS + STATES)})"
DAMAGE_TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
SIZE = f"(?:{'|'.join(SIZES)})"
CREATURE_TYPE = f"(?:{'|'.join(CREATURE_TYPES)})"
TARGET = r"(?:(?:the |that |a )?(?:target|creature)|it)"
USER = r"(?:the (?!target|creature)[a-z-]+(?: (?!and )[a-z-]+){0,2}?)"

_MARKS = str.maketrans({"’": "'", "‘": "'", "−": "-", "–": "-", "‑": "-", "*": "", "_": "", "`": ""})
_ABILITY_NAMES = re.compile(r"\b(?:strength|dexterity|constitution|intelligence|wisdom|charisma)\b", re.I)
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"saving throw", "save"),
        (r"hit points?", "hp"),
        (r"temporary", "temp"),
        (r"paralysed", "paralyzed"),
        (r"\bdmg\b", "damage"),
        (r"\bcannot\b", "can't"),
        (r"\bdc:? ?(?=\d)", "dc "),
        (r" ?(?:—|--) ?", ", "),
        (r"(?<=[\d+])[ -]?(?:feet\b|foot\b|ft\b\.?|'(?!s))", " ft"),
        (r"(d\d{1,4}) ?([+-]) ?(?=\d+(?![\dd]))", r"\1\2"),
        (r"(?<![\w+-])\d+ ?\((\d*d\d+(?:[+-]\d+)?)\)", r"\1"),  # the average goes
        (r"\+ (?=\d+ to hit)", "+"),
    )
]


def unmarked(text: str) -> str:
    """Drop emphasis, and make typographic signs plain."""
    return text.translate(_MARKS)


def short_abilities(text: str) -> str:
    """Cut the abilities' names to three letters."""
    return _ABILITY_NAMES.sub(lambda found: found[0][:3], text)


def evened(text: str) -> str:
    """Give a power's words as the patterns expect them: one line in lower case, with `2d6+3`, `5 ft` and `dex save`."""
    text = short_abilities(" ".join(unmarked(text).lower().split()))
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return text


def named(typed: str, names: Iterable[str]) -> str | None:
    """Find the power that is meant, in the singular or the plural, with or without what its name has in brackets."""
    wanted = fold(typed)
    by_form = {fold(name): name for name in names}
    for name in list(by_form.values()):
        by_form.setdefault(fold(name.partition("(")[0]), name)
    forms = (wanted, wanted.removesuffix("s"), f"{wanted}s", wanted.removesuffix("es"))
    return next((by_form[form] for form in forms if form and form in by_form), None)
