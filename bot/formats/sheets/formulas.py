"""Works out a virtual tabletop's formula, such as `max(1, 3) + (2)d6`, as far as dice and a number. Nothing is run."""

import ast
import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from bot.engine.rules.dnd5e.plain_dice import MOST_SIDES

FORMULA_LIMIT = 600  # characters
DICE_LIMIT = 50
NUMBER_LIMIT = 9_999
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + 0.5),
    "trunc": math.trunc,
    "abs": abs,
    "pow": math.pow,
    "sign": lambda number: (number > 0) - (number < 0),
    "max": lambda *numbers: max(numbers),
    "min": lambda *numbers: min(numbers),
    "clamp": lambda number, least, most: min(max(number, least), most),
}
# These make it Python's syntax, with `**` for the `d` of dice, since that binds as tightly.
_REWRITES = (
    (re.compile(r"\[[^\[\]]*\]|math\."), ""),  # a label
    (re.compile(r"\{([^{}]*)\}kl1?"), r"min(\1)"),
    (re.compile(r"\{([^{}]*)\}kh?1?"), r"max(\1)"),
    (
        re.compile(r"(d[0-9]+)(?:(?:rr?|ro|xo?|min|max|cs|cf)[<>=]{0,2}[0-9]*)+"),
        r"\1",
    ),  # rerolls and the like
    (re.compile(r"(?<=[0-9)])d(?=[0-9(])"), "**"),
    (re.compile(r"(?<![a-z])d(?=[0-9(])"), "1**"),
    (re.compile(r"(?<![0-9.])0+(?=[0-9])"), ""),
)


@dataclass(frozen=True, slots=True)
class DiceSum:
    """Some dice and a number."""

    number: float = 0
    dice: tuple[tuple[int, int], ...] = ()  # sides, and how many

    def __add__(self, other: "DiceSum") -> "DiceSum":
        dice = Counter(dict(self.dice))
        dice.update(dict(other.dice))
        return DiceSum(self.number + other.number, tuple(each for each in dice.items() if each[1]))

    def __bool__(self) -> bool:
        return bool(self.dice or self.whole)

    def __str__(self) -> str:
        dice = "".join(f"{count:+}d{sides}" for sides, count in self.dice)
        return (dice + (f"{self.whole:+}" if self.whole or not dice else "")).removeprefix("+")

    @property
    def whole(self) -> int:
        """Its number, rounded down."""
        return math.floor(self.number)

    def times(self, factor: float) -> "DiceSum":
        """Multiply it. Dice are multiplied in number."""
        return DiceSum(
            self.number * factor, tuple((sides, int(count * factor)) for sides, count in self.dice)
        )


def work_out(formula: str) -> DiceSum | None:
    """Give what a formula comes to. An empty one is 0, and one that cannot be understood is None."""
    if len(formula) > FORMULA_LIMIT:
        return None
    text = formula.lower().replace("−", "-").replace("[[", "(").replace("]]", ")")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = " ".join(text.split()).rstrip("+ ")
    if not re.fullmatch(r"[-+*/(),. 0-9a-z]*", text) or re.search(r"[0-9.][a-z]|[0-9)] ?\(", text):
        return None
    try:
        return _total(ast.parse(text or "0", mode="eval").body)
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError):
        return None


def dice_of(count: int, sides: int, number: int = 0) -> DiceSum:
    """Make a total of a file's numbers, leaving out dice that could not be thrown."""
    can_throw = 0 < count <= DICE_LIMIT and 0 < sides <= MOST_SIDES
    return DiceSum(number if abs(number) <= NUMBER_LIMIT else 0, ((sides, count),) if can_throw else ())


def _total(node: ast.expr) -> DiceSum:
    total = _unchecked(node)
    if not abs(total.number) <= NUMBER_LIMIT or sum(abs(count) for _, count in total.dice) > DICE_LIMIT:
        raise ValueError("too large")
    return total


def _unchecked(node: ast.expr) -> DiceSum:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return DiceSum(number)
        case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign, operand=operand):
            return _total(operand).times(-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
            return _total(left) + _total(right).times(-1 if isinstance(sign, ast.Sub) else 1)
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            first, second = _total(left), _total(right)
            return first.times(_number(second)) if first.dice else second.times(first.number)
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return DiceSum(_number(_total(left)) / _number(_total(right)))
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            count, sides = int(_number(_total(left))), int(_number(_total(right)))
            if 0 < sides <= MOST_SIDES and count >= 0:
                return DiceSum(0, ((sides, count),) if count else ())
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            return DiceSum(_FUNCTIONS[name](*(_number(_total(each)) for each in arguments)))
    raise ValueError("not a formula")


def _number(total: DiceSum) -> float:
    if total.dice:
        raise ValueError("dice where a number is needed")
    return total.number
