"""Dice as players type them, read into a form that the dice library cannot misread."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import regex

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed, Phrase
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold, normalized
from bot.engine.rules import dice_labels as labels
from bot.engine.rules.dice_labels import EXAMPLES
from bot.engine.rules.dice_limits import DICE_LIMIT, LABEL_LIMIT, LENGTH_LIMIT, NUMBER_LIMIT, SIDES_LIMIT
from bot.engine.rules.dice_operators import WORD_END, Term, read_dice
from bot.engine.rules.dice_targets import Target, aimed, read_target
from bot.engine.rules.stat_names import is_ability
from bot.engine.text import clip, one_line

__all__ = [
    "DICE_LIMIT", "EXAMPLES", "LABEL_LIMIT", "LENGTH_LIMIT", "NUMBER_LIMIT", "SIDES_LIMIT",
    "Formula", "Term", "parse",
]  # fmt: skip


SIGNS = str.maketrans("−–—×÷", "---*/")
_NUMBER = re.compile(rf"[0-9]++(?![.,][0-9]){WORD_END}", re.I)
_OPERATOR = re.compile(r"[-+*/]|x(?= ?[0-9(])", re.I)
_NAME = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’ _-][\p{L}\p{M}]+){0,3}")
_EDGE_HERE = re.compile(rf"(?:with |w/ ?)?(?:\(({labels.EDGE})\)|({labels.EDGE})\.?)(?! of\b)", re.I)
# 16 (+3), or else +2, 60% (30/12) or 15 (leather armour)
_MODIFIER = re.compile(r"[0-9]+ ?\(([+-]?[0-9]{1,6})\)|([+-]?[0-9]{1,6})%?(?: \((?:[0-9]+/[0-9]+|\D*)\))?")


@dataclass(frozen=True, slots=True)
class Formula:
    """A roll that has been read and checked, ready to throw."""

    terms: tuple[Term, ...]
    label: str = ""
    stats: tuple[Entry, ...] = ()  # the lines of the sheet that it uses
    target: Target | None = None
    edge: int = 0  # 1 if a word asked for advantage, and -1 if for disadvantage

    @property
    def code(self) -> str:
        """The roll as the dice library reads it."""
        return " ".join(term.code for term in self.terms)

    @property
    def keeps(self) -> set[str]:
        """Which dice it keeps. `kh1` if it is rolled with advantage, and `kl1` if with disadvantage."""
        return {kept[0] for term in self.terms if (kept := re.search(r"k[hl]1(?![0-9])", term.code))}


def tidied(typed: str) -> str:
    """Put a typed roll on one line, in ordinary characters. One that is too long is refused."""
    if len(typed) > LENGTH_LIMIT:
        raise LongtaleError(
            "A roll can be {limit} characters at most, and that is {count:,}.",
            limit=LENGTH_LIMIT,
            count=len(typed),
        )
    return one_line(normalized("NFKC", typed)).strip("`")


def parse(typed: str, sheet: Sheet | None = None) -> Formula:
    """Read a typed roll. Names such as `dex` are read from the sheet. Whatever could be meant two ways is refused."""
    text, comment = labels.split_comment(tidied(typed))
    stats = {fold(each.name): each for each in sheet.section(Section.STAT)} if sheet else {}
    used: list[Entry] = []
    terms, edges, rest = _read(text.translate(SIGNS).strip(), stats, used)
    target, rest = read_target(rest)
    label, more = labels.closing_label(rest, fate=_is_fate(terms))
    edges += more
    own_edges: list[str] = []
    for place, term in enumerate(terms):
        words, more = labels.without_edges(term.label, fate=_is_fate(terms))
        terms[place] = replace(term, label=labels.tidy_label(re.sub("[()]", " ", words)))
        if more and term.dice:  # it is meant for these dice, whatever others there are
            terms[place] = _with_edge([terms[place]], more, target)[0]
            own_edges += more
        else:
            edges += more
    named = stats.get(fold(label))
    if len(terms) == 1 and named and named.text.startswith(("+", "-")) and rest[0] not in "![":
        dice = terms[0].shown
        raise LongtaleError(
            "To add {label}, roll `{dice}+{label}`. To only name it, roll `{dice} # {label}`.",
            label=label,
            dice=dice,
        )
    if not (count := sum(term.dice for term in terms)):
        raise LongtaleError("That has no dice in it. {examples}", examples=Phrase(EXAMPLES))
    if count > DICE_LIMIT:
        raise LongtaleError(
            "I can roll {limit} dice at a time, and that is {count:,}.", limit=DICE_LIMIT, count=count
        )
    terms = _with_edge(terms, edges, target)
    edge = sum(1 if keep == "kh1" else -1 for keep in set(map(_keep, edges + own_edges)))
    label = labels.tidy_label(f"{label} {comment}")
    return Formula(tuple(terms), label, tuple(used), target and aimed(target, terms), edge)


def heeding(typed: str, label: str, sheet: Sheet | None = None) -> str:
    """The roll, with the advantage or disadvantage that a label given apart from it asks for."""
    formula = parse(typed, sheet)
    try:
        edges = labels.without_edges(label, fate=_is_fate(formula.terms))[1]
        if _with_edge(formula.terms, edges, formula.target) == list(formula.terms):
            return typed
    except LongtaleError:
        raise LongtaleError(
            "The label speaks of advantage or disadvantage. Say that in the dice, and leave it out of the label."
        ) from None
    return f"{labels.split_comment(typed)[0].strip()} {'dis' if _keep(edges[0]) == 'kl1' else 'adv'}"


def _is_fate(terms: Sequence[Term]) -> bool:
    return any(term.sides == "F" for term in terms)


def _read(text: str, stats: Mapping[str, Entry], used: list[Entry]) -> tuple[list[Term], list[str], str]:
    """The terms that the text starts with, the words for advantage among them, and the rest."""
    terms: list[Term] = []
    edges: list[str] = []
    depth, wants_value = 0, True
    while text := text.lstrip():
        size = 1
        if edge := _EDGE_HERE.match(text):
            edges.append(edge[1] or edge[2])
            size = edge.end()
        elif wants_value and (text[0] == "(" or (text[0] == "-" and not terms)):
            depth += text[0] == "("
            terms.append(Term(text[0], text[0]))
        elif wants_value:
            size, wants_value = _read_value(text, stats, terms, used), False
        elif (bracket := labels.BRACKETED.match(text)) and _labels_a_term(
            terms, text[bracket.end() :], stats
        ):
            terms[-1] = replace(terms[-1], label=f"{terms[-1].label} {labels.bracket_label(bracket)}")
            size = bracket.end()
        elif text[0] == ")" and depth:
            depth -= 1
            terms.append(Term(")", ")"))
        elif _OPERATOR.match(text):
            terms.append(Term("x", "×") if text[0] in "*xX" else Term(text[0], text[0]))
            wants_value = True
        else:
            break
        text = text[size:]
    if wants_value or depth:
        raise LongtaleError("That roll is not finished. {examples}", examples=Phrase(EXAMPLES))
    return terms, edges, text


def _labels_a_term(terms: Sequence[Term], after: str, stats: Mapping[str, Entry]) -> bool:
    """Brackets that end a roll label all of it, unless its other terms have labels."""
    after = _EDGE_HERE.sub("", labels.BRACKETED.sub("", after)).lstrip()
    dash = re.match(r"- (?!d[0-9%f]|w[0-9])([^\W\d]+)", after, re.I)  # before words, and not a minus
    if dash and not any(key.startswith(fold(dash[1])[:3]) for key in stats):
        return False
    return bool(_OPERATOR.match(after)) or after.startswith(")") or any(term.label for term in terms)


def _read_value(text: str, stats: Mapping[str, Entry], terms: list[Term], used: list[Entry]) -> int:
    """Add the dice, number or stat that the text starts with, and return its length."""
    word = _NAME.match(text)
    if dice := read_dice(text):
        terms.append(dice[0])
        return dice[1]
    if number := _NUMBER.match(text.removeprefix("-")):
        negative = text.startswith("-")
        _add_number(terms, -int(number[0]) if negative else int(number[0]))
        return number.end() + negative
    if word is None:
        raise LongtaleError(
            "I cannot read “{text}” as dice or a whole number. {examples}",
            text=clip(text, 30),
            examples=Phrase(EXAMPLES),
        )
    ends = [gap.start() for gap in re.finditer("[ -]|$", word[0])]
    for end in reversed(ends):
        if stat := _stat(fold(text[:end]), stats):
            _add_stat(terms, stat.name, stat.text)
            used.append(stat)
            return end
    if not terms:
        raise LongtaleError("A roll starts with its dice. {examples}", examples=Phrase(EXAMPLES))
    names = clip(", ".join(each.name for each in stats.values()), 300)
    known = Phrase("It has {names}.", names=names) if stats else Phrase("Use a number.")
    raise LongtaleError(
        "There is no stat called “{text}” on the sheet. {known}", text=text[: ends[0]], known=known
    )


def _stat(name: str, stats: Mapping[str, Entry]) -> Entry | None:
    """`dex` finds Dexterity and `dexterity` finds DEX, so long as only one stat could be meant."""
    if name in stats or len(name) < 3:
        return stats.get(name)
    close = [key for key in stats if key.startswith(name) or (is_ability(name) and key == name[:3])]
    if is_ability(name):  # not its saving throw
        close = [key for key in close if is_ability(key)] or close
    if len(close) > 1:
        raise LongtaleError(
            "“{name}” could be {names}. Spell it out.",
            name=name,
            names=Listed((stats[key].name for key in close), "or"),
        )
    return stats[close[0]] if close else None


def _add_stat(terms: list[Term], name: str, value: str) -> None:
    value = value.translate(SIGNS)
    if (dice := read_dice(value.removeprefix("+"))) and dice[1] == len(value.removeprefix("+")):
        terms.append(replace(dice[0], shown=f"{name} {dice[0].shown}"))
        return
    number = _MODIFIER.fullmatch(value)
    if number is None:
        raise LongtaleError(
            "{name} is “{value}”, which is neither a number nor dice.", name=name, value=value
        )
    if is_ability(name) and value.isdigit() and int(value) > 5:
        raise LongtaleError(
            "{name} is {value}, which could be a score or a modifier. Set it to `{value} ({modifier:+})` if "
            "it is a score, or `+{value}` to add all of it.",
            name=name,
            value=value,
            modifier=(int(value) - 10) // 2,
        )
    _add_number(terms, int(number[1] or number[2]), f" {name}")


def _add_number(terms: list[Term], number: int, name: str = "") -> None:
    if abs(number) > NUMBER_LIMIT:
        raise LongtaleError("A number in a roll can be {limit:,} at most.", limit=NUMBER_LIMIT)
    if number < 0 and len(terms) > 1 and terms[-1].code in "+-":
        sign = "-" if terms[-1].code == "+" else "+"
        terms[-1], number = Term(sign, sign), -number
    terms.append(Term(f"(0 - {-number})" if number < 0 else str(number), f"{number}{name}"))


def _keep(edge: str) -> str:
    return "kl1" if edge.lower().startswith("dis") else "kh1"


def _with_edge(terms: Sequence[Term], edges: Sequence[str], target: Target | None = None) -> list[Term]:
    """Advantage is a second die, keeping the better. With disadvantage as well, the two cancel."""
    keeps = set(map(_keep, edges))
    if len(keeps) != 1:
        return list(terms)
    keep, dice = keeps.pop(), [term for term in terms if term.dice]
    if target and target.comparison == "=":
        raise LongtaleError("With `=`, neither die is the better. Say what to keep: `2d20kh1` or `2d20kl1`.")
    if target and target.wants_low:
        keep = "kl1" if keep == "kh1" else "kh1"
    die, *others = [term for term in dice if term.sides == "20"] or dice
    if not others and die.dice > 1 and Formula((die,)).keeps == {keep}:
        return list(terms)
    if others or die.dice != 1 or "k" in die.code or not die.sides.isdigit():
        raise LongtaleError(
            "Advantage needs one plain die, as in `d20 adv`. Or say what to keep: `3d6kh2`. "
            "Words that are only a label go after #."
        )
    code = f"2d{die.sides}{keep}{die.code.removeprefix(f'1d{die.sides}')}"
    twice = replace(die, code=code, shown=code.replace("e", "!"), dice=2)
    return [twice if term is die else term for term in terms]
