"""Dice as 5e's records write them, such as `2d6+3`: reading, multiplying, averaging and throwing them."""

import re
from collections.abc import Callable
from functools import lru_cache
from random import Random

from bot.domain.errors import LongtaleError
from bot.domain.results import RolledTerm
from bot.engine.text import clip

MOST_DICE, MOST_SIDES = 200, 1000
_TERM = re.compile(r"([-+]?)(?:([0-9]{0,3})d([0-9]{1,4})|([0-9]{1,5}))")
_WHOLE = re.compile(r"[-+]?[0-9d]{1,8}(?:[-+][0-9d]{1,8}){0,19}|")


@lru_cache(maxsize=1024)
def terms_of(dice: str) -> tuple[tuple[int, int], ...]:
    """Read dice as signed counts with their sides, those alike added up. A plain number has 1 side, and is last."""
    text, counts = dice.replace(" ", "").replace("−", "-").lower(), dict[int, int]()
    is_readable = _WHOLE.fullmatch(text) and not _TERM.sub("", text)
    for sign, count, sides, number in _TERM.findall(text) if is_readable else ():
        counts[int(sides or 1)] = counts.get(int(sides or 1), 0) + int(f"{sign}{number or count or 1}")
    if not is_readable or any(
        not 0 < sides <= MOST_SIDES or (sides > 1 and abs(count) > MOST_DICE)
        for sides, count in counts.items()
    ):
        raise LongtaleError("I cannot read “{dice}” as dice. Write them as in `2d6+3`.", dice=clip(dice, 30))
    return tuple(
        (counts[sides], sides) for sides in sorted(counts, key=lambda each: each == 1) if counts[sides]
    )


def written(*terms: tuple[int, int]) -> str:
    """Write terms as dice."""
    return "".join(f"{count:+}{f'd{sides}' * (sides > 1)}" for count, sides in terms).removeprefix("+")


def added(*dice: str) -> str:
    """Add dice together: `2d6+3` and `1d6` are `3d6+3`."""
    return written(*terms_of(written(*(term for each in dice for term in terms_of(each)))))


def multiplied(dice: str, times: int, *, numbers_too: bool = False) -> str:
    """Multiply the number of dice, as a critical hit does."""
    return written(
        *((count * (times if sides > 1 or numbers_too else 1), sides) for count, sides in terms_of(dice))
    )


def flat_part(dice: str) -> int:
    """Give the number that is added to the dice."""
    return sum(count for count, sides in terms_of(dice) if sides == 1)


def average(dice: str) -> float:
    """Give what the dice come to, on average."""
    return sum(count * (sides + 1) / 2 for count, sides in terms_of(dice))


def throw_dice(
    dice: str,
    random: Random,
    face: Callable[[Random, int], int] = lambda random, sides: random.randint(1, sides),
) -> tuple[int, list[RolledTerm]]:
    """Throw dice, and give their total and their terms, each after its sign."""
    total, terms = 0, []
    for count, sides in terms_of(dice):
        faces = tuple(face(random, sides) for _ in range(abs(count))) if sides > 1 else ()
        total += (sum(faces) * (1 if count > 0 else -1)) if faces else count
        terms += [RolledTerm("+" if count > 0 else "-"), RolledTerm(written((abs(count), sides)), faces)]
    return total, terms
