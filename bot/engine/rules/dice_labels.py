"""The words in a roll: what is only a label, and what asks for advantage or disadvantage."""

import re

from rapidfuzz.distance import OSA

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.rules.dice_limits import LABEL_LIMIT
from bot.engine.text import clip, one_line

EXAMPLES = "Try `d20+5`, `4d6kh3`, `d20 adv` or `d20+dex stealth`."
EDGE = r"(?:dis[- ]?advantaged?|dis-?adv?|dis(?!-[^\W\d])|adv(?:antaged?)?)(?![^\W\d_])"
BRACKETED = re.compile(r" ?\[([^\[\]]*)\]")

_BEFORE_COMMENT = re.compile(r"(?:\[[^\[\]]*\]|[^#])*+")
_EDGE_IN_LABEL = re.compile(
    rf"(?:\b(?:with |w/ ?|at (?:a )?))?(?P<open>[(\[])?(?<![^\W\d_])(?P<edge>{EDGE})\.?(?(open)[)\]])", re.I
)
# Around these, the word may be a figure of speech, or may not mean two dice.
_DOUBT_BEFORE = re.compile(
    r"(?:\b(?:the|an|his|her|my|our|their|tak(?:e|es|ing)|no|not|non|never|without|w/o|ignor\w+|cancel\w*"
    r"|double|triple|super)|n['’]t)(?: (?:have|has|get))?[- ]$",
    re.I,
)
_DOUBT_AFTER = re.compile(r" of\b|\?| ?x? ?[0-9]\b", re.I)
_FATE_ACTION = re.compile(r"\bcreat(?:e|ing) (?:an )?advantage\b", re.I)
_STARTS_LABEL = re.compile(r"[,:;]? ?[(\[\"'“‘]?[^\W\d_]")
_ARITHMETIC = re.compile(r"[-+*] ?[0-9]|\+|\b[0-9]*d(?:[0-9]|%)|\b[kd][hl][0-9]*\b", re.I)
_INSTRUCTION = re.compile(
    r"^(?:plus|minus|times|twice|drop|keep|reroll|explod\w*)\b|^(?:i?e|k)$"
    r"|^(?:[a-z]{1,2}|min|max)[<>=]*[0-9]+\b(?<!dc[0-9]{2})|(?-i:\b(?:ro?|i?e|k)[<>=]*[0-9]+\b)",
    re.I,
)


def split_comment(text: str) -> tuple[str, str]:
    """What comes before the first # that is not in brackets, and what comes after."""
    before = _BEFORE_COMMENT.match(text)
    assert before is not None
    return before[0], text[before.end() + 1 :]


def bracket_label(bracket: re.Match[str]) -> str:
    """Read the label in square brackets. `[5]` is refused, since it may be meant as a number."""
    if not re.search(r"[^-+*/=<>. 0-9]", bracket[1]):
        raise _unclear(bracket[0].strip())
    return bracket[1]


def closing_label(rest: str, *, fate: bool = False) -> tuple[str, list[str]]:
    """The label in the words that follow a roll, and the words for advantage that it had."""
    marked = re.match(r"! ?(?=.*[^\W\d_])", rest)
    if bracket := BRACKETED.fullmatch(rest):
        return without_edges(bracket_label(bracket), fate=fate)
    label, edges = without_edges(rest[marked.end() :] if marked else rest, fate=fate)
    words = label.lstrip(",:; ")
    if _ARITHMETIC.search(words) or (
        words and not marked and (not _STARTS_LABEL.match(label) or _INSTRUCTION.search(words))
    ):
        raise _unclear(label)
    return words, edges


def without_edges(label: str, *, fate: bool = False) -> tuple[str, list[str]]:
    """The label less its words for advantage and disadvantage, and those words. Any in doubt is refused.

    With `fate` dice, to create an advantage is the name of an action.
    """
    if fate and _FATE_ACTION.search(label):
        return label, []
    found = list(_EDGE_IN_LABEL.finditer(label))
    for each in found:
        before, after = label[: each.start()], label[each.end() :]
        # Inside a sentence, dis is as likely to be a word of another language.
        mid_sentence = each[0].lower() == "dis" and re.search(r"\w $", before) and re.match(r" \w", after)
        if mid_sentence or _DOUBT_BEFORE.search(before) or _DOUBT_AFTER.match(after):
            raise _doubtful(label)
    rest = label
    if found:
        rest = one_line(_EDGE_IN_LABEL.sub(" ", label)).replace(", ,", ",").lstrip(",;: ").rstrip(",;:/_- ")
    for word in re.findall(r"[^\W\d_]{8,}", rest.lower()):
        if OSA.distance(word, "advantage") <= 1 or OSA.distance(word, "disadvantage") <= 2:
            raise _doubtful(label)
    return rest, [each["edge"] for each in found]


def tidy_label(label: str) -> str:
    """Tidy and shorten a label. The GM reads a label beside the result, so it must not be able to look like one."""
    return clip(one_line(re.sub(r"[\[\]=]", " ", label)), LABEL_LIMIT)


def _doubtful(label: str) -> LongtaleError:
    return LongtaleError(
        "I cannot tell whether “{label}” asks for a second die. If it does, put `adv` or `dis` straight "
        "after the dice. Words that are only a label go after #.",
        label=clip(label.strip(), 40),
    )


def _unclear(words: str) -> LongtaleError:
    return LongtaleError(
        "I cannot tell what “{words}” means there. Put operators straight after their dice, join numbers "
        "with + or -, and put a label last, after # if it has numbers. {examples}",
        words=clip(words, 30),
        examples=Phrase(EXAMPLES),
    )
