"""The comparison that ends a roll, such as `>=15`, and whether it tests the total or each die."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.domain.errors import LongtaleError
from bot.engine.rules.dice_limits import NUMBER_LIMIT
from bot.engine.rules.dice_operators import WORD_END, Term

Comparison = Literal[">=", ">", "<=", "<", "="]

_SIGN = re.compile(r"[<>]=?|=[<>=]?|[≤≥]")
_TARGET = re.compile(rf"({_SIGN.pattern}) ?([-+]?[0-9]++)(?![.,][0-9]){WORD_END}%? ?", re.I)
_SPELLINGS: dict[str, Comparison] = {
    ">=": ">=", "=>": ">=", "≥": ">=", "<=": "<=", "=<": "<=", "≤": "<=", ">": ">", "<": "<", "=": "=", "==": "=",
}  # fmt: skip
_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt, "=": operator.eq}


@dataclass(frozen=True, slots=True)
class Target:
    """What a roll is compared with."""

    comparison: Comparison
    number: int
    counts: bool = False  # each die is compared, and those that pass are counted

    @property
    def wants_low(self) -> bool:
        """Whether a lower die is a better one."""
        return "<" in self.comparison

    def is_met_by(self, value: int) -> bool:
        """Say whether a total or a face passes."""
        return bool(_TESTS[self.comparison](value, self.number))


def read_target(text: str) -> tuple[Target | None, str]:
    """Read the comparison that the text starts with, if it has one, and give the rest."""
    if not _SIGN.match(text):
        return None, text
    found = _TARGET.match(text)
    if found is None:
        raise LongtaleError("Compare a roll with one whole number, as in `d20+5>=15` or `d100<=65`.")
    if abs(int(found[2])) > NUMBER_LIMIT:
        raise LongtaleError("A number in a roll can be {limit:,} at most.", limit=NUMBER_LIMIT)
    rest = text[found.end() :]
    if _SIGN.search(rest):
        raise LongtaleError("A roll can have one comparison. Words that are only a label go after #.")
    return Target(_SPELLINGS[found[1]], int(found[2])), rest


def aimed(target: Target, terms: Sequence[Term]) -> Target:
    """Settle what is compared. Several dice alone are counted, if one of them could either pass or fail."""
    die = terms[0]
    if len(terms) > 1 or die.dice < 2 or not die.sides.isdigit() or re.search(r"k[hl]1(?![0-9])", die.code):
        return target
    faces = {1, int(die.sides), min(max(target.number, 1), int(die.sides))}
    if len(set(map(target.is_met_by, faces))) == 1:
        return target
    if re.search("[kde]", die.code.partition("d")[2]):
        raise LongtaleError(
            "I cannot tell whether that counts dice or compares their total. Only dice that are all kept and do "
            "not explode can be counted. For the total, roll `({dice}){test}`.",
            dice=die.shown,
            test=f"{target.comparison}{target.number}",
        )
    return replace(target, counts=True)
