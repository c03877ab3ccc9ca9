"""What a monster is worth, and how hard a fight is for a party, by the rules' budgets of experience."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

_XP = {
    0: 10, 0.125: 25, 0.25: 50, 0.5: 100, 1: 200, 2: 450, 3: 700, 4: 1100, 5: 1800, 6: 2300, 7: 2900, 8: 3900,
    9: 5000, 10: 5900, 11: 7200, 12: 8400, 13: 10_000, 14: 11_500, 15: 13_000, 16: 15_000, 17: 18_000, 18: 20_000,
    19: 22_000, 20: 25_000, 21: 33_000, 22: 41_000, 23: 50_000, 24: 62_000, 25: 75_000, 26: 90_000, 27: 105_000,
    28: 120_000, 29: 135_000, 30: 155_000,
}  # fmt: skip
# For one character, from level 1: low, moderate and high.
_BUDGETS = (
    (50, 75, 100), (100, 150, 200), (150, 225, 400), (250, 375, 500), (500, 750, 1100),
    (600, 1000, 1400), (750, 1300, 1700), (1000, 1700, 2100), (1300, 2000, 2600), (1600, 2300, 3100),
    (1900, 2900, 4100), (2200, 3700, 4700), (2600, 4200, 5400), (2900, 4900, 6200), (3300, 5400, 7800),
    (3800, 6100, 9800), (4500, 7200, 11_700), (5000, 8700, 14_200), (5500, 10_700, 17_200), (6400, 13_200, 22_000),
)  # fmt: skip

Grade = Literal["trivial", "low", "moderate", "high", "beyond high"]
_GRADES: tuple[Grade, ...] = ("low", "moderate", "high", "beyond high")


@dataclass(frozen=True, slots=True)
class Difficulty:
    """How hard a fight is for a party."""

    name: Grade
    xp: int  # of all the monsters
    budgets: tuple[int, int, int]  # the party's: low, moderate and high


def xp_of(challenge: float) -> int:
    """Give the experience for a monster of this challenge rating."""
    return _XP[max((rating for rating in _XP if rating <= challenge), default=0)]


def proficiency_of(challenge: float) -> int:
    """Give the proficiency bonus of a monster of this challenge rating."""
    return 2 + max(0, int(challenge) - 1) // 4


def challenge_text(challenge: float) -> str:
    """Write a challenge rating as a stat block does: `1/4`, `5`."""
    return str(Fraction(challenge).limit_denominator(8))


def difficulty(levels: Iterable[int], challenges: Iterable[float]) -> Difficulty:
    """Grade a fight by the least budget that pays for its monsters. Under half of the low one, it is trivial."""
    rows = [_BUDGETS[min(max(level, 1), len(_BUDGETS)) - 1] for level in levels]
    low, moderate, high = (sum(row[column] for row in rows) for column in range(3))
    xp = sum(map(xp_of, challenges))
    name = "trivial" if not xp or xp * 2 < low else _GRADES[bisect_left((low, moderate, high), xp)]
    return Difficulty(name, xp, (low, moderate, high))
