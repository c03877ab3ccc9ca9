"""One group of dice and its operators, such as `4d6r1kh3`, which may come in any order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.rules.dice_labels import BRACKETED, EDGE, bracket_label
from bot.engine.rules.dice_limits import DICE_LIMIT, SIDES_LIMIT
from bot.engine.text import clip

OPERATORS = "The operators are kh, kl, dh, dl, r, ro and !."
# No word goes on from here, but for `adv` or `dis`. An x may be a times sign.
WORD_END = rf"(?:(?![^\W\d_x]|x[^\W\d])|(?={EDGE}))"

_DICE = re.compile(r"([0-9]*)(?:d|w(?=[0-9]))([0-9]+|%|f)", re.I)  # W is German
_ENDS = re.compile(WORD_END, re.I)
_SPACED_NUMBER = r" [0-9]++(?!d[0-9%f]|[.,][0-9])"
_OPERATOR = re.compile(
    rf"(?P<keep>k[hl]?|d[hl]|d(?=[0-9]))(?P<many>[0-9]+|{_SPACED_NUMBER})?"
    rf"|(?P<again>!!?|i?e|ir|r[or]?)"
    rf"(?: ?(?P<test>[<>]=?|=) ?(?=[0-9]))?(?P<face>[0-9]+|(?<!!){_SPACED_NUMBER})?",
    re.I,
)
_SPELLINGS = {"k": "kh", "d": "dl", "!": "e", "!!": "e", "ie": "e", "rr": "r", "ir": "r"}
_JOINED_WORD = re.compile(r"[.'’&][^\W\d]|-(?!d[0-9%])[^\W\d]")  # e.g., R&D, e-mail
_ARITHMETIC = re.compile(r"[,:;]| ?(?:$|[-+*/)\[]|x ?[0-9(])", re.I)
_COMMON_DICE = (4, 6, 8, 10, 12, 20, 100)


@dataclass(frozen=True, slots=True)
class Term:
    """One piece of a formula: dice, a number, a stat or an operator."""

    code: str  # as the library reads it
    shown: str
    dice: int = 0
    sides: str = ""
    label: str = ""  # from the brackets after it


class _Operator(NamedTuple):
    name: str  # kh, kl, dh, dl, r, ro or e
    test: str
    number: int | None


def read_dice(text: str) -> tuple[Term, int] | None:
    """The dice that the text starts with, and how many characters they take."""
    dice = _DICE.match(text)
    if dice is None:
        return None
    count, at = int(dice[1] or 1), dice.end()
    operators, at = _run(text, at)
    if not _ENDS.match(text, at):
        if dice[2] in "fF" and not dice[1] and not any(each.number for each in operators):
            return None  # a word that begins with df
        raise _unknown(text, dice.end(), at)
    labels: list[str] = []
    while True:
        # Operators may follow a label. One that they do not follow is the caller's to read.
        bracket = BRACKETED.match(text, at)
        more, end = _next_operators(text, bracket.end() if bracket else at, count)
        if not more:
            return _term(text[:at], count, dice[2].upper().lstrip("0"), operators, " ".join(labels)), at
        labels += [bracket_label(bracket)] if bracket else []
        operators, at = operators + more, end


def _run(text: str, at: int) -> tuple[list[_Operator], int]:
    """The operators from here to the first character that is not part of one."""
    found = []
    while match := _OPERATOR.match(text, at):
        typed, number = (match["keep"] or match["again"]).lower(), match["many"] or match["face"]
        test = match["test"] or ("<=" if typed == "ir" else "=")
        found.append(_Operator(_SPELLINGS.get(typed, typed), test, int(number) if number else None))
        at = match.end()
    return found, at


def _next_operators(text: str, at: int, count: int) -> tuple[list[_Operator], int]:
    """The operators in the next word, or none if that word begins a label."""
    start = at + text.startswith(" ", at)
    found, end = _run(text, start)
    word = text[start:end].lower()
    if word == "!":
        # Between spaces and before words, it is how other dice bots begin a comment.
        goes_on = _ARITHMETIC.match(text, end) or _next_operators(text, end, count)[0]
        return (found if goes_on else []), end
    has_number = any(each.number is not None for each in found)
    if not _ENDS.match(text, end):
        if has_number:
            raise _unknown(text, start, end)
        return [], end
    if not has_number and (_JOINED_WORD.match(text, end) or (len(found) > 1 and _could_be_a_word(word))):
        return [], end
    if start > at and (die := re.match(r"d([0-9]+)", word)):
        if int(die[1]) >= count:
            return [], end
        if int(die[1]) in _COMMON_DICE:
            raise LongtaleError(
                "“{die}” could be two things. Write `dl{count}` to drop dice, or `+{die}` to add one.",
                die=die[0],
                count=die[1],
            )
    return found, end


def _could_be_a_word(letters: str) -> bool:
    """`error` and `eke` can be spelt with operators."""
    return not re.search("!|[kd][hl]", letters)


def _unknown(text: str, start: int, end: int) -> LongtaleError:
    """Quotes from the last operator that was whole, so `ra6` is not cut to `a6`."""
    whole = re.sub(r"[a-z]*$", "", text[start:end], flags=re.I)
    word = re.split(r"[-+*/()\[ ]", text[start + len(whole) :])[0]
    return LongtaleError(
        "I cannot tell what “{word}” means there. {operators}",
        word=clip(word, 30),
        operators=Phrase(OPERATORS),
    )


def _term(typed: str, count: int, sides: str, operators: Sequence[_Operator], label: str) -> Term:
    """Whatever their order, dice are rerolled, then exploded, then kept or dropped."""
    if not 1 <= count <= DICE_LIMIT:
        raise LongtaleError("I can roll from 1 to {limit} dice at a time.", limit=DICE_LIMIT)
    if sides not in ("F", "%") and not 1 <= int(sides or 0) <= SIDES_LIMIT:
        raise LongtaleError("A die can have from 1 to {limit:,} sides.", limit=SIDES_LIMIT)
    keeps, rerolls, explosions = (
        [each for each in operators if each.name[0] in letters] for letters in ("kd", "r", "e")
    )
    if any(each.number is None for each in rerolls):
        raise LongtaleError("Say what to reroll, as in `2d6r1` or `2d6ro<=2`.")
    typed = clip(typed, 30)
    code = f"{count}d{sides}{_keeping(typed, count, keeps)}"
    code += _on_faces(typed, sides, rerolls) + _on_faces(typed, sides, explosions).replace("e=", "e")
    return Term(code, code.replace("e", "!").removeprefix("1" if count == 1 else ""), count, sides, label)


def _keeping(typed: str, count: int, operators: Sequence[_Operator]) -> str:
    """Each works on the dice that the one before has left."""
    dropped = {"l": 0, "h": 0}
    for name, _, number in operators:
        left, many = count - sum(dropped.values()), 1 if number is None else number
        if not 1 <= many <= left - name.startswith("d"):
            raise LongtaleError("“{typed}” keeps or drops more dice than it can.", typed=typed)
        dropped["l" if name in ("kh", "dl") else "h"] += many if name.startswith("d") else left - many
    if len(operators) == 1:
        return f"{operators[0].name}{operators[0].number or 1}"
    return "".join(f"d{end}{many}" for end, many in dropped.items() if many)


def _on_faces(typed: str, sides: str, operators: Sequence[_Operator]) -> str:
    """The library takes one test for each die, so `r1r2` becomes `r<=2`."""
    if not operators:
        return ""
    name, test, number = operators[0]
    if sides.isdigit() and len(set(operators)) == 1:
        return name if number is None else f"{name}{test}{number}"
    if sides.isdigit() and all(each.name == name for each in operators):
        top = int(sides)
        faces = sorted(set().union(*(_faces(each, top) for each in operators)))
        if faces and faces[-1] == len(faces):
            return f"{name}<={faces[-1]}"
        if faces and faces[0] == top - len(faces) + 1:
            return f"{name}>={faces[0]}"
    raise LongtaleError("I cannot roll “{typed}”: those rules do not go together.", typed=typed)


def _faces(operator: _Operator, top: int) -> range:
    face = top if operator.number is None else operator.number
    first = 1 if "<" in operator.test else face + (operator.test == ">")
    last = top if ">" in operator.test else face - (operator.test == "<")
    return range(max(first, 1), min(last, top) + 1)
