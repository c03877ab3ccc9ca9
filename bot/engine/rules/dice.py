"""Rolls dice. `dice_notation.py` reads what to roll."""

from dataclasses import dataclass, replace
from random import Random

import wyrdbound_dice as library  # type: ignore[import-untyped]

from bot.domain.errors import LongtaleError
from bot.domain.results import Reading, RolledTerm, RollResult
from bot.engine.rules.dice_notation import Formula, Term
from bot.engine.rules.dice_targets import Comparison
from bot.engine.wording import rolls

__all__ = ["Roll", "throw"]


@dataclass(frozen=True, slots=True)
class Roll:
    """A roll that has just been made, with its English for the GM. `result` is what is stored and shown."""

    total: int
    working: str  # "d20 [14] + 2 DEX"
    label: str = ""
    difficulty: int | None = None
    natural: int | None = None
    terms: tuple[RolledTerm, ...] = ()
    comparison: Comparison = ">="
    counts_successes: bool = False
    reading: Reading | None = None

    @classmethod
    def of(cls, result: RollResult) -> "Roll":
        """Make one from its record."""
        return cls(
            result.total, rolls.working(result), result.label, result.difficulty, result.natural, result.terms,
            result.comparison, result.counts_successes, result.reading,
        )  # fmt: skip

    @property
    def result(self) -> RollResult:
        """The roll as a record."""
        terms = self.terms or (RolledTerm(self.working),)
        return RollResult(
            self.total, terms, self.label, self.difficulty, self.natural,
            self.comparison, self.counts_successes, self.reading,
        )  # fmt: skip

    @property
    def verdict(self) -> str:
        """What follows the total, if anything does."""
        return rolls.verdict(self.result)

    @property
    def line(self) -> str:
        """The whole roll on one line."""
        return rolls.roll_line(self.result)


def throw(formula: Formula, random: Random, *, label: str = "", difficulty: int | None = None) -> Roll:
    """Roll a formula with this source of randomness. Where dice are counted, `difficulty` is how many must pass."""
    require_one_target(formula, difficulty)
    try:
        result = library.roll(formula.code, rng=random)
    except library.InfiniteConditionError as error:
        raise LongtaleError("Those dice would explode or be rerolled for ever.") from error
    except library.DivisionByZeroError as error:
        raise LongtaleError("That roll divides by zero.") from error
    except library.ParseError as error:
        raise LongtaleError("I cannot work that roll out. Try it in a simpler form.") from error
    groups = iter(each.breakdown for each in result.results)
    terms = tuple(_rolled(term, next(groups) if term.dice else None) for term in formula.terms)
    twenties = [
        face
        for term, rolled in zip(formula.terms, terms, strict=True)
        for place, face in enumerate(rolled.faces)
        if term.sides == "20" and place not in rolled.dropped
    ]
    natural = twenties[0] if len(twenties) == 1 else None
    roll, target = (
        RollResult(result.total, terms, label or formula.label, difficulty, natural),
        formula.target,
    )
    if target and target.counts:
        pool = replace(terms[0], shown=f"{terms[0].shown}{target.comparison}{target.number}")
        passed = sum(map(target.is_met_by, pool.faces))
        roll = replace(roll, total=passed, terms=(pool,), counts_successes=True)
    elif target:
        roll = replace(roll, difficulty=target.number, comparison=target.comparison)
    return Roll.of(roll)


def require_one_target(formula: Formula, difficulty: int | None) -> None:
    """Refuse a difficulty that is at odds with the comparison that the dice already have."""
    target = formula.target
    if target and target.counts and (difficulty or 0) > formula.terms[0].dice:
        raise LongtaleError(
            "Those dice are counted, so the difficulty is how many must pass. For their total, leave out `{test}`.",
            test=f"{target.comparison}{target.number}",
        )
    if target and not target.counts and difficulty not in (None, target.number):
        raise LongtaleError(
            "The dice compare with {number}, but the difficulty is {difficulty}. Give the same number in both.",
            number=target.number,
            difficulty=difficulty,
        )


def _rolled(term: Term, group: "library.DiceGroup | None") -> RolledTerm:
    dice = group.dice if group else []
    return RolledTerm(
        term.shown,
        faces=tuple(die.value for die in dice),
        dropped=tuple(place for place, die in enumerate(dice) if not die.kept),
        exploded=tuple(place for place, die in enumerate(dice) if "explosion" in die.sources),
        is_fate=term.sides == "F",
        label=term.label,
    )
