"""State Cards: lore that the GM reads always, or when the scene mentions it."""

import re
from dataclasses import dataclass
from enum import StrEnum

__all__ = ["Card", "Logic", "pattern_of"]

_PATTERN = re.compile(r"/(.+)/([dgimsuvy]*)", re.DOTALL)


class Logic(StrEnum):
    """Which of a card's secondary keys the scene must also mention."""

    ANY = "any"
    ALL = "all"
    NOT_ANY = "not_any"
    NOT_ALL = "not_all"


@dataclass(frozen=True, slots=True)
class Card:
    """A State Card: a piece of lore, and the keys that bring it into the prompt."""

    name: str
    text: str
    keys: tuple[str, ...] = ()  # one written /like this/ is a regular expression
    secondary: tuple[str, ...] = ()
    logic: Logic = Logic.ANY
    always_on: bool = False
    enabled: bool = True
    hidden: bool = False
    priority: int = 100  # the lowest are trimmed first
    case_sensitive: bool = False
    whole_words: bool = True
    id: int = 0


def pattern_of(key: str) -> tuple[str, str] | None:
    """The source and flags of a key that is a regular expression."""
    match = _PATTERN.fullmatch(key)
    return (match[1], match[2]) if match else None
