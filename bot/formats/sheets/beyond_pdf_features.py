"""Reads the features and the actions of D&D Beyond's PDF, which are long texts that run on from box to box."""

import re
from dataclasses import dataclass, field

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.powers import Power, Timing
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_features import Kind, read_masteries
from bot.engine.state.sheets.parsing.dnd5e_values import LINE_LIMIT, class_in, timing_in, uses_in
from bot.engine.text import clip, one_line

_MOST_LINES = 5_000
_HEADING = re.compile(r"=== ?(.+?) ?===")
_TAG = re.compile(r"</?[a-z]{1,10}[^<>]{0,100}>")
_HOW_USED = re.compile(
    r"(?:^|: )(?:\d{1,3} ?/ ?(?:short rest|long rest|day|dawn|other)"
    r"|\d{1,2} (?:bonus action|action|reaction|minute|hour)s?"
    r"|special|no action)(?: •.*)?$",
    re.I,
)
_SUBCLASS = re.compile(
    r".* (?:subclass|archetype|tradition)|primal path|bard college|divine domain|druid circle|sacred oath"
    r"|sorcerous origin|otherworldly patron|artificer specialist|blood hunter order|ranger conclave",
    re.I,
)
# What the rest of the sheet already shows.
_SHOWN_ELSEWHERE = re.compile(
    r"hit points|proficiencies|equipment|core \w+ traits|.*ability score (?:improvement|increase)s?|creature type|size"
    r"|speed|languages|age|alignment|standard actions",
    re.I,
)
_MASTERY = re.compile(r"\b(?:cleave|graze|nick|push|sap|slow|topple|vex)(?: \(|\))", re.I)
_NEWER = re.compile(r"-2024|free-rules|core \w+ traits|\w subclass •|weapon mastery •", re.I)
_TIMINGS = {"ACTIONS": Timing.ACTION, "BONUS ACTIONS": Timing.BONUS, "REACTIONS": Timing.REACTION}


@dataclass(slots=True)
class _Entry:
    name: str
    kind: Kind = "other"
    lines: list[str] = field(default_factory=list)
    timing: Timing | None = None
    counter: str = ""


def read_features(draft: SheetDraft, text: str) -> None:
    """Read `* Name • Book`, the text under it, and its `| choices` and `| 1 / Short Rest • 1 Action`."""
    entries: list[_Entry] = []
    kind: Kind = "other"
    of_class, parent, last = "", _Entry(""), _Entry("")
    for line in map(str.strip, _lines(text)):
        if heading := _HEADING.fullmatch(line):
            of_class = heading[1].removesuffix(" FEATURES").title() if "FEATURES" in heading[1] else ""
            kind = (
                "class"
                if of_class
                else "species"
                if "TRAITS" in heading[1]
                else "feat"
                if "FEAT" in heading[1]
                else "other"
            )
            if of_class and draft.edition is None:
                draft.edition = 2024 if _NEWER.search(text[text.find(heading[0]) :][:600]) else 2014
        elif line.startswith("* ") and ("•" in line or len(line) < 50):
            parent = last = _Entry(re.sub(r"^\d+: ", "", line[2:].partition("•")[0].strip()), kind)
            entries.append(last)
        elif not line.startswith("|"):
            last.lines.append(line)
        elif _MASTERY.search(said := line[1:].strip()):
            read_masteries(draft, said)
            last = _Entry("")
        elif used := _HOW_USED.search(said):
            entries += _used(last, said[: used.start()], used[0])
        elif _SUBCLASS.fullmatch(parent.name):
            draft.subclasses.setdefault(class_in(of_class) or of_class, said.partition("•")[0].strip())
        elif "•" in said and not _SHOWN_ELSEWHERE.fullmatch(parent.name):
            last = _Entry(said.partition("•")[0].strip(), kind)
            entries.append(last)
        else:
            last.lines.append(f"({said.strip('• ')})")
    for each in entries:
        if not (_SUBCLASS.fullmatch(each.name) and each.kind == "class"):
            _add(draft, each)


def _used(feature: _Entry, name: str, how: str) -> list[_Entry]:
    """Say how a feature is used. A counter with a name of its own, such as Superiority Dice, is a feature too."""
    is_its_own = not name or key_of(feature.name) in key_of(name)
    entry = feature if is_its_own else _Entry(name.rpartition(": ")[2], feature.kind)
    if not is_its_own and not uses_in(how):
        return []  # the actions have it, with its text
    entry.counter = entry.counter or (how if uses_in(how) else "")
    entry.timing = entry.timing or timing_in(how)
    return [] if is_its_own else [entry]


def read_actions(draft: SheetDraft, text: str) -> None:
    """Read `Name • 1 / Short Rest` and the indented text under it, beneath the heading of what it takes."""
    entries: list[_Entry] = []
    timing = None
    for line in _lines(text):
        name, _, counter = line.strip().partition("•")
        if heading := _HEADING.fullmatch(line.strip()):
            timing = _TIMINGS.get(heading[1].upper())
        elif line[:1].isupper() and len(name) <= 70 and not re.search(r"[.;]|, [a-z]", name):
            entries.append(_Entry(name.strip(), timing=timing, counter=counter))
        elif entries:
            entries[-1].lines.append(line.strip())
    known = {key_of(each.name): each.name for each in draft.features.values()}
    for each in entries:
        first, _, last = each.name.partition(": ")
        # It is `Maneuvers: Rally` here, and `Rally` among the features. A pool is its feature's.
        names = (each.name, last, first if each.counter else "", re.sub(" Pool$", "", each.name))
        each.name = next((known[key_of(name)] for name in names if key_of(name) in known), each.name)
        if _MASTERY.search(each.name):
            read_masteries(draft, each.name)
        else:
            _add(draft, each)


def _lines(text: str) -> list[str]:
    return [_TAG.sub("", line[:LINE_LIMIT]) for line in text.splitlines()[:_MOST_LINES] if line.strip()]


def _add(draft: SheetDraft, entry: _Entry) -> None:
    if _SHOWN_ELSEWHERE.fullmatch(entry.name):
        return
    name = clip(one_line(entry.name), 80)
    uses, refill, _ = uses_in(entry.counter) or (0, Refill.LONG_REST, None)
    power = Power(name=name, timing=entry.timing, spends=name * bool(uses)) if entry.timing else None
    draft.feature(Feature(name, entry.kind, one_line(" ".join(entry.lines)), power, uses=uses, refill=refill))
