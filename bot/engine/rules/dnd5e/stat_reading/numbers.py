"""Reads the numbers of a stat block, and refuses those that no monster could have."""

import re

from bot.domain.errors import LongtaleError
from bot.engine.rules.dice_limits import DICE_LIMIT
from bot.engine.text import clip

LIMITS = {
    "AC": (1, 40),
    "HP": (1, 9999),
    "DC": (1, 40),
    "CR": (0, 30),
    "bonus": (-20, 40),
    "ability score": (1, 30),
    "distance": (0, 99_999),
    "duration": (1, 9999),
    "count": (0, 20),
    "recharge": (1, 6),
    "spell level": (0, 9),
}
SIDES_LIMIT = 100
ADDED_LIMIT = 999

DICE = r"(?:\d*d\d+(?:[+-]\d+(?![\dd]))?|\d+)"
COUNTS = {
    "a": 1, "an": 1, "one": 1, "once": 1, "two": 2, "twice": 2, "three": 3, "thrice": 3, "four": 4, "five": 5,
    "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
}  # fmt: skip
COUNT = rf"(?:\d+|{'|'.join(sorted(COUNTS, key=len, reverse=True))})"

_PARTS = re.compile(r"(?:(\d{0,4})d(\d{1,4}))?([+-]?\d{1,4})?")


def number(typed: str, what: str) -> int:
    """Read a whole number, or a count in words. `what` is a key of `LIMITS`."""
    least, most = LIMITS[what]
    typed = typed.replace(" ", "").replace(",", "").lower()
    value = COUNTS.get(typed) or (int(typed) if len(typed) < 10 else most + 1)
    if not least <= value <= most:
        raise LongtaleError(
            "A stat block's {what} must be from {least} to {most}, and {typed} is not.",
            what=what,
            least=least,
            most=most,
            typed=clip(typed, 20),
        )
    return value


def dice(typed: str) -> str:
    """Give dice that match `DICE` in their stored form, `2d6+3` or `5`."""
    if parts := _PARTS.fullmatch(typed):
        count, sides, added = int(parts[1] or 1), int(parts[2] or 1), int(parts[3] or 0)
        if 1 <= count <= DICE_LIMIT and 1 <= sides <= SIDES_LIMIT and abs(added) <= ADDED_LIMIT:
            return f"{count}d{sides}{f'{added:+d}' if added else ''}" if parts[2] else str(added)
    raise LongtaleError(
        "{dice} cannot be rolled in a stat block: the most is {count} dice of {sides} sides, plus {added}.",
        dice=clip(typed, 20),
        count=DICE_LIMIT,
        sides=SIDES_LIMIT,
        added=ADDED_LIMIT,
    )
