"""Reads one power from its name and its words, a clause at a time.

A clause that is not known is passed over and sets `has_more`. So is all that hangs on a condition which is not known,
so that `If it is wet, it takes 2d6 more` never becomes plain damage.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.domain.dnd5e.powers import Power, Timing
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.stat_reading.draft import Clauses, MonsterDraft
from bot.engine.rules.dnd5e.stat_reading.lasting_clauses import LASTING
from bot.engine.rules.dnd5e.stat_reading.outcome_clauses import HALF, OUTCOMES, read_spell_name
from bot.engine.rules.dnd5e.stat_reading.roll_clauses import COSTS, ROLLS
from bot.engine.rules.dnd5e.stat_reading.vocabulary import CONDITION, evened, unmarked
from bot.engine.text import clip, one_line, within

NAME_LIMIT = 60
POWER_LIMIT = 3000  # characters
STEPS_LIMIT = 12  # rolls, amounts and conditions in one power
# In a written line: code resolves only part of the power. And what follows is its owner's words, not to be read.
MORE, NOTE = "and more", "Note:"

_TIMINGS = {
    "action": Timing.ACTION, "bonus": Timing.BONUS, "bonus action": Timing.BONUS, "reaction": Timing.REACTION,
    "legendary": Timing.LEGENDARY, "legendary action": Timing.LEGENDARY, "free": Timing.FREE,
    "trait": Timing.PASSIVE, "passive": Timing.PASSIVE, "longer": Timing.LONGER,
}  # fmt: skip
_TIMING_FIRST = re.compile(rf"({'|'.join(_TIMINGS)}) ?[:,-] ?(?=\S)", re.I)
_HEADING = re.compile(r"((?:[^.:()]|\([^()]{0,100}\)){1,100}?) ?(?:[.:](?!\d)| - |—|$)")
_NUMBERS_START = re.compile(
    r",? \(?(?:[+-]\d|dc ?\d|\d*d\d|\d+[ -]?f|(?:str|dex|con|int|wis|cha) (?:save|dc))", re.I
)
_LABEL = re.compile(
    r"(?P<outcome>hit:|(?:first )?failure(?: or success)?:|first failure|response[:,])"
    r"|(?P<success>success:|on a success(?:ful save)?,)"
    r"|(?P<second_failure>second failure:?)"
    r"|(?P<unread>failure by \d+ or more:|subsequent failures:|trigger:|miss:|hit or miss:)"
)
_WORD = re.compile(r"[\w'+-]+|\S")
_CLAUSE_END = re.compile(rf"[.,;)·]| and (?!{CONDITION})| or (?:be|become|take) | in an? \d|$")
_BRACKETS_END = re.compile(r"\)")
_SENTENCE_END = re.compile(r"[.;·](?!\d)|$")
_ASIDE_END = re.compile(r"[.;·](?!\d)|, (?:plus|and) |$")
_SAVE = re.compile(r"dc \d+ [a-z]{3} save")
_FILLER = frozenset(
    "a all also an and attack be become becomes condition conditions creature creatures damage deal deals each extra "  # noqa: SIM905
    "fall falls for has have hit in is it its knock knocked knocks make melee must of on one or plus save starts "
    "succeed take takes taking target targets that the then to + -".split()
)
_CONDITIONAL = frozenset(("after", "as", "if", "once", "unless", "until", "when", "whenever", "while"))
_NEGATIVE = frozenset(
    "against can't doesn't ends except immune immunity isn't no not resistance vulnerability without".split()  # noqa: SIM905
)


def split_heading(line: str) -> tuple[str, str]:
    """Part a power's name, with its brackets, from what it does."""
    line = unmarked(one_line(line)).lstrip("-•># ")
    if (timing := _TIMING_FIRST.match(line)) and not _NUMBERS_START.match(f" {line[timing.end() :]}"):
        heading, body = _split(line[timing.end() :])
        return f"{heading} ({timing[1]})", body
    return _split(line)


def _split(line: str) -> tuple[str, str]:
    found = _HEADING.match(line)
    heading, body = (found[1], line[found.end() :]) if found else (line, "")
    for numbers in _NUMBERS_START.finditer(heading):  # `Bite +5, 2d6 piercing`
        before = heading[: numbers.start()]
        if before.count("(") == before.count(")"):
            return before, line[numbers.start() :].lstrip(", ")
    return heading, body.strip()


def power_name(heading: str) -> str:
    """Give a power's name without the brackets that say when it can be used."""
    return _read_heading(heading)[0].name


def power_from(heading: str, body: str, timing: Timing | None = None, others: Iterable[str] = ()) -> Power:
    """Read a power. `timing` is that of the section that it is in, and `others` are the powers that it may name."""
    body = within(body, POWER_LIMIT, "A monster's action or trait")
    draft, stated, aside = _read_heading(heading)
    timing = stated or timing
    draft.others, draft.is_trait = tuple(others), timing is Timing.PASSIVE
    words, _, note = body.partition(NOTE)
    words = words.rstrip(" ·")
    _read(draft, evened(words.removesuffix(MORE)))
    if len(draft.steps) + sum(len(step["damage"]) + len(step["gives"]) for step in draft.steps) > STEPS_LIMIT:
        raise LongtaleError(
            "{name} does too much at once: the most is {most} rolls, amounts and conditions.",
            name=draft.name,
            most=STEPS_LIMIT,
        )
    text = one_line(f"{aside} {body if draft.has_more else note}")
    power = draft.finished(text=text, has_more=bool(text) or words.endswith(MORE))
    if timing is None:
        is_used = power.effects or power.casts or power.strikes or power.recharge or power.per_day
        timing = Timing.ACTION if is_used and not power.trigger else Timing.PASSIVE
    return replace(power, timing=timing)


def _read_heading(heading: str) -> tuple[MonsterDraft, Timing | None, str]:
    """Start a draft from a name and its brackets. Also give the timing that they state, and any other limit."""
    draft, timing, aside = MonsterDraft("", (), is_trait=False), None, ""
    name = heading
    for brackets in re.finditer(r"\(([^()]*)\)", heading):
        unknown = []
        for part in re.split(r"[,;]", brackets[1]):
            words = evened(part)
            if words in _TIMINGS:
                timing = _TIMINGS[words]
            elif not _take(draft, words, 0, COSTS) and "in lair" not in words:
                unknown.append(part.strip())
        kept = f"({', '.join(unknown)})" if unknown else ""
        if re.search(r"\b(?:only|requires)\b", kept, re.I):
            aside, kept = kept, ""
        name = name.replace(brackets[0], kept)
    name = one_line(name.replace("/", " or "))  # a slash is a choice between powers
    if not name or len(name) > NAME_LIMIT:
        raise LongtaleError(
            "Start each action with a name of up to {limit} characters, as in `Bite: +5 to hit, 2d6+3 piercing`. "
            "This has none: {line}",
            limit=NAME_LIMIT,
            line=clip(heading, 80),
        )
    draft.name = name.title().replace("'S", "'s") if name.islower() else name
    return draft, timing, aside


def _take(draft: MonsterDraft, text: str, at: int, *tables: Clauses) -> int:
    """Read the clause that starts here. Give where it ends, or 0 if it is not known."""
    for table in tables:
        for pattern, reader in table.all:
            if (found := pattern.match(text, at)) and reader(draft, found) is not False:
                return found.end()
    return 0


def _read(draft: MonsterDraft, text: str) -> None:
    at, opens_sentence = 0, True
    while word := _WORD.search(text, at):
        at = word.start()
        if label := _LABEL.match(text, at):
            draft.part = str(label.lastgroup).replace("_", " ")  # type: ignore[assignment]
            draft.has_more |= draft.part == "unread"
            at, opens_sentence, draft.sentence = label.end(), True, {"ends_part": label[0].startswith("on")}
        elif end := _clause(draft, text, at):
            at, opens_sentence = end, False
        elif not word[0][0].isalnum() and len(word[0]) == 1:
            _punctuate(draft, word[0])
            at, opens_sentence = word.end(), opens_sentence or word[0] in ".;·"
        else:
            at, opens_sentence = _pass_over(draft, text, word, opens_sentence), False


def _clause(draft: MonsterDraft, text: str, at: int) -> int:
    if draft.part == "unread":
        return 0
    if draft.part == "success":
        return _take(draft, text, at, HALF)
    if draft.sentence.get("casts") and text[at].isalpha() and (end := read_spell_name(draft, text, at)):
        return end
    return _take(draft, text, at, COSTS, ROLLS, HALF, LASTING, OUTCOMES)


def _punctuate(draft: MonsterDraft, mark: str) -> None:
    if mark in ".·":
        if draft.sentence.get("ends_part"):
            draft.part = "outcome"
        draft.sentence = {}
    elif mark == "(" and draft.given and draft.part != "aim":  # details of what was just given
        draft.sentence["outer"] = draft.sentence.get("host")
        draft.sentence["host"] = draft.sentence.get("host") or draft.given[-1]
    elif mark == ")" and "outer" in draft.sentence:
        draft.sentence["host"] = draft.sentence.pop("outer")
        draft.untimed = [given for given in draft.untimed if given is draft.sentence["host"]]


def _pass_over(draft: MonsterDraft, text: str, word: re.Match[str], opens_sentence: bool) -> int:
    """Go past a word that starts no clause, and past whatever it would change the meaning of."""
    if word[0] in _FILLER:
        return word.end()
    draft.has_more = True
    draft.sentence.pop("casts", None)
    if draft.part == "aim" and text.rfind("(", 0, word.start()) > text.rfind(")", 0, word.start()):
        until = _BRACKETS_END
    elif word[0] in _CONDITIONAL and (opens_sentence or word[0] == "if") and draft.part != "aim":
        until = _SENTENCE_END if opens_sentence else _ASIDE_END
    elif word[0] in _CONDITIONAL | _NEGATIVE or text.startswith("with advantage", word.start()):
        until = _CLAUSE_END
    else:
        return word.end()
    end = until.search(text, word.end())
    stop = end.start() if end else word.end()
    if _SAVE.search(text, word.end(), stop) and not (draft.steps and draft.step.get("save")):
        draft.part = "unread"  # what follows would happen with no save
    return stop
