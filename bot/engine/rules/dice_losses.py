"""What a check costs either way, as in `1/1d6`: the first on a success, and the second on a failure."""

import re
from dataclasses import dataclass
from random import Random

from bot.domain.results import Grade, RollResult
from bot.engine.rules import dice, dice_notation

_DICE = r"[0-9]{0,2}[dw][0-9]{1,3}"
_PART = rf"(?:{_DICE}(?:[-+](?:{_DICE}|[0-9]{{1,3}}))?|[0-9]{{1,3}})"
LOSS = rf"{_PART} ?/ ?{_PART}"


@dataclass(frozen=True, slots=True)
class Lost:
    """How much a check has cost, and the roll that said so if there was one."""

    amount: int
    roll: RollResult | None = None


def read_loss(typed: str) -> str:
    """Give a match of `LOSS` in its plain spelling. Dice that could not be rolled are refused."""
    loss = typed.lower().replace(" ", "").replace("w", "d")
    for part in loss.split("/"):
        if not part.isdigit():
            dice_notation.parse(part)
    return loss


def throw_loss(loss: str, grade: Grade, random: Random) -> Lost:
    """Work out what a check of that grade costs. A fumble costs the most that a failure could."""
    part = loss.split("/")[not grade.succeeds]
    if part.isdigit():
        return Lost(int(part))
    if grade is Grade.FUMBLE:
        return Lost(max(sum(map(_most, re.findall(r"[-+]?[^-+]+", part))), 0))
    thrown = dice.throw(dice_notation.parse(part), random)
    return Lost(max(thrown.total, 0), thrown.result)


def _most(term: str) -> int:
    count, is_dice, sides = term.lstrip("+-").partition("d")
    if term.startswith("-"):
        return -int(count or 1)
    return int(count or 1) * (int(sides) if is_dice else 1)
