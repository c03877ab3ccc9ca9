"""Typed dice as a game system reads them: a bare pool, its own dice with a modifier, and bonus or penalty dice.

Any other roll, and every roll where there is no system, is general dice.
"""

import re
from dataclasses import dataclass, replace
from random import Random

from bot.domain.errors import LongtaleError
from bot.domain.game_system import CheckRule, GameSystem, Mechanic
from bot.domain.results import RolledTerm, RollResult
from bot.domain.state import Sheet
from bot.engine.rules import checks, dice, dice_notation
from bot.engine.rules.dice_labels import split_comment
from bot.engine.rules.dice_notation import Formula, Term
from bot.engine.rules.dice_targets import Target
from bot.engine.rules.ratings import Rating

# `bonus`, `2 bonus dice` or `penalty 2`. A number after a sign is part of the sum or the comparison.
EXTRA_DICE = (
    r"(?:with (?:a )?)?(?:(?<![-+*/<>=≤≥] )(?P<before>[0-9]{1,2}) )?(?P<kind>bonus|penalty)(?: dic?e)?"
    r"(?(before)|(?: (?P<after>[0-9]{1,2})(?! (?:bonus|penalty)))?)(?!\w)"
)
_EXTRA_DICE = re.compile(rf"(?:^|,? ){EXTRA_DICE}", re.I)
_DENIED = re.compile(r"\b(?:no|not|without|the) (?:bonus|penalty)\b", re.I)


@dataclass(frozen=True, slots=True)
class TableDice:
    """A roll that has been read for one table, ready to throw."""

    formula: Formula
    general: str  # as typed, less what only the system can read
    rule: CheckRule | None = None
    extra: int = 0  # bonus dice, or below 0 penalty dice
    is_empty: bool = False  # a pool of no dice, for which the formula has one

    @property
    def count(self) -> int:
        """How many dice it names."""
        return sum(term.dice for term in self.formula.terms)


def read(typed: str, sheet: Sheet | None, system: GameSystem | None) -> TableDice:
    """Read a typed roll by the table's system. Whatever could be meant two ways is refused."""
    if system is None:
        return TableDice(dice_notation.parse(typed, sheet), typed)
    rule, text = system.check, dice_notation.tidied(typed).strip()
    if rule.mechanic is Mechanic.HIGHEST and re.match(rf"0[dw]{rule.sides}(?![0-9])", text, re.I):
        formula = dice_notation.parse(general := f"1{text[1:]}", sheet)
        if formula.target or _pool(rule, formula) is None:
            raise LongtaleError(
                "No dice is the lower of two, so `0d{sides}` takes only a label.", sides=rule.sides
            )
        return TableDice(formula, general, rule, is_empty=True)
    if rule.mechanic is Mechanic.ROLL_UNDER and (with_extra := _read_extra(rule, text, sheet)):
        return with_extra
    return TableDice(dice_notation.parse(typed, sheet), typed, rule)


def heeding(typed: str, label: str, sheet: Sheet | None, system: GameSystem | None) -> str:
    """Do as `dice_notation.heeding`, for a roll that the system may have to read."""
    general = read(typed, sheet, system).general
    heeded = dice_notation.heeding(general, label, sheet)
    return typed if heeded == general else f"{split_comment(typed)[0].strip()} {heeded.split()[-1]}"


def extra_dice(words: re.Match[str]) -> int:
    """Count the dice in a match of `EXTRA_DICE`: below 0 for a penalty."""
    count = int(words["before"] or words["after"] or 1)
    return count if words["kind"].lower() == "bonus" else -count


def require_edge_within(rule: CheckRule, edge: int) -> None:
    """Refuse more dice of advantage or disadvantage than the system counts."""
    if abs(edge) > rule.most_edge:
        raise LongtaleError(
            "In this game a roll can gain or lose {most} at most, and that is {count}.",
            most=rule.most_edge,
            count=abs(edge),
        )


def throw(read: TableDice, random: Random, *, label: str = "", difficulty: int | None = None) -> dice.Roll:
    """Roll dice that were read for a table. A system with fixed bands has no use for `difficulty`."""
    formula, rule = read.formula, read.rule
    result: RollResult | None = None
    if rule and rule.mechanic is Mechanic.ROLL_UNDER:
        formula = _aimed_under(rule, formula, difficulty)
        dice.require_one_target(formula, difficulty)
        result = _roll_under(rule, formula, read.extra, random)
    elif rule and rule.mechanic is Mechanic.TOTAL:
        result = _total(rule, formula, random, difficulty)
    elif rule and (count := _pool(rule, formula)):
        pool = Rating("", 0 if read.is_empty else count)
        result = checks.throw_check(rule, pool, random, difficulty=difficulty)
    if result is None:
        return dice.throw(formula, random, label=label, difficulty=difficulty)
    return dice.Roll.of(replace(result, label=label or formula.label or formula.terms[0].label))


def _sides(term: Term) -> str:
    return "100" if term.sides == "%" else term.sides


def _is_plain(term: Term) -> bool:
    return term.code == f"{term.dice}d{term.sides}"


def _are_own(rule: CheckRule, term: Term) -> bool:
    """Whether they are just the dice of the system's check."""
    return _is_plain(term) and (term.dice, _sides(term)) == (rule.count, rule.dice.partition("d")[2])


def _pool(rule: CheckRule, formula: Formula) -> int | None:
    """How many dice, if the roll is only a handful of the system's."""
    die, *others = formula.terms
    is_own_test = rule.mechanic is Mechanic.SUCCESSES and formula.target == Target(
        ">=", rule.success_on, True
    )
    is_bare = not others and _is_plain(die) and _sides(die) == str(rule.sides)
    return die.dice if is_bare and (formula.target is None or is_own_test) else None


def _total(rule: CheckRule, formula: Formula, random: Random, difficulty: int | None) -> RollResult | None:
    """Only fixed bands and ladders are read. Against a plain difficulty, dice are a success or a failure."""
    if formula.target or not (rule.difficulty is None or rule.ladder):
        return None
    signs, values = ["+", *(each.code for each in formula.terms[1::2])], formula.terms[::2]
    if len(signs) != len(values) or not set(signs) <= {"+", "-"}:
        return None
    numbers = [int(sign + each.code) for sign, each in zip(signs, values, strict=True) if each.code.isdigit()]
    thrown = [(sign, each) for sign, each in zip(signs, values, strict=True) if not each.code.isdigit()]
    if len(thrown) != 1 or thrown[0][0] != "+" or not _are_own(rule, thrown[0][1]):
        return None
    against = None if rule.difficulty is None else difficulty
    result = checks.throw_check(rule, Rating("", sum(numbers)), random, difficulty=against)
    terms = (
        replace(result.terms[0] if each.dice else RolledTerm(each.shown), label=each.label)
        for each in formula.terms
    )
    return replace(result, terms=tuple(terms))


def _read_extra(rule: CheckRule, text: str, sheet: Sheet | None) -> TableDice | None:
    """None unless it is the system's dice, or no dice at all, with the words for bonus or penalty dice."""
    typed, comment = split_comment(text)
    found = list(_EXTRA_DICE.finditer(typed))
    rest = _EXTRA_DICE.sub("", typed).strip()
    sides = "(?:100|%)" if rule.sides == 100 else rule.sides
    starts = re.match(rf"(?:{rule.count}){'?' * (rule.count == 1)}[dw]{sides}(?![0-9])", rest, re.I)
    if not found or (rest and not starts):
        return None
    general = f"{rest or rule.dice} #{comment}"
    formula = dice_notation.parse(general, sheet)
    if _DENIED.search(typed) or not _is_check_under(rule, formula):
        raise LongtaleError(
            "Bonus and penalty dice go with a plain `{dice}`, as in `{dice} bonus`. Words that are only a "
            "label go after #.",
            dice=rule.dice,
        )
    extra = sum(map(extra_dice, found))
    require_edge_within(rule, extra + formula.edge)
    return TableDice(formula, general, rule, extra)


def _is_check_under(rule: CheckRule, formula: Formula) -> bool:
    """Whether it is the system's dice alone, perhaps with `adv` or `dis`, and with no target but `<=`."""
    die, *others = formula.terms
    if formula.edge and re.fullmatch(r"2d[0-9]+k[hl]1", die.code):
        die = replace(die, code=f"1d{die.sides}", dice=1)
    return not others and _are_own(rule, die) and (not formula.target or formula.target.comparison == "<=")


def _aimed_under(rule: CheckRule, formula: Formula, difficulty: int | None) -> Formula:
    """A difficulty for the system's dice is a number to stay under, and they are added up and never counted."""
    if formula.target and _is_check_under(rule, formula):
        return replace(formula, target=replace(formula.target, counts=False))
    has_own = any(_sides(each) == str(rule.sides) and each.dice >= rule.count for each in formula.terms)
    if formula.target is None and difficulty is not None and has_own:
        if formula.edge and not _is_check_under(rule, formula):
            raise LongtaleError("Low is good here, so put the target in the dice, as in `d100+10<=65 adv`.")
        return replace(formula, target=Target("<=", difficulty))
    return formula


def _roll_under(rule: CheckRule, formula: Formula, extra: int, random: Random) -> RollResult | None:
    edge, target = extra + formula.edge, formula.target
    if not (_is_check_under(rule, formula) and (target or extra or formula.edge)):
        return None
    result = checks.throw_check(rule, Rating("", target.number if target else 0), random, edge=edge)
    return result if target else RollResult(result.total, result.terms)
