"""A power while its words are being read, and the table of clauses that fill it in."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from bot.domain.dnd5e.names import CONDITIONS
from bot.domain.dnd5e.powers import Boons, Effect, Lingering, Power
from bot.engine.rules.dnd5e.stat_reading.vocabulary import STATES

Fields = dict[str, Any]  # of a record that is not yet made

UNSTATED_REACH = 5
UNSTATED_RANGE = 30

_HARMFUL = {*CONDITIONS, *STATES} - {"invisible"}
_AIM = ("reach", "range", "area", "around_user", "chooses", "targets", "trigger")
# These end in ways of their own, whatever duration the sentence goes on to give.
_UNTIMED = ("prone", "grappled", "exhaustion")


@dataclass(slots=True)
class MonsterDraft:
    """What has been understood so far, and what the next words would apply to."""

    name: str
    others: tuple[str, ...]  # the names of the monster's powers
    is_trait: bool
    power: Fields = field(default_factory=dict)
    steps: list[Fields] = field(default_factory=list)
    # `aim` is before `Hit:` or `Failure:`, where a condition describes the target and is not given to it.
    part: Literal["aim", "outcome", "success", "second failure", "unread"] = "outcome"
    next_step: Fields = field(default_factory=dict)  # limits that come before the roll that they are on
    largest: str = ""  # for the whole step
    sentence: Fields = field(default_factory=dict)  # `largest`, `charge`, a leading `lasting`, and the `host`
    untimed: list[Fields] = field(default_factory=list)  # given, and waiting for a duration
    has_more: bool = False

    @property
    def step(self) -> Fields:
        """The effect that is being read."""
        return self.steps[-1] if self.steps else self.begin_step()

    @property
    def given(self) -> list[Fields]:
        """What the present effect leaves on its target."""
        given: list[Fields] = self.steps[-1]["gives"] if self.steps else []
        return given

    @property
    def has_rolled(self) -> bool:
        """Whether an attack or a save has been read."""
        return any(step.get("attack") or step.get("save") for step in self.steps)

    def begin_step(self, **fields: Any) -> Fields:
        """Start another effect."""
        self.steps.append({"damage": (), "gives": [], **self.next_step, **fields})
        self.next_step, self.untimed = {}, []
        self.sentence.pop("host", None)
        return self.steps[-1]

    def give(self, name: str) -> Fields:
        """Leave a condition or another lasting effect on the target."""
        if self.sentence.get("charge") and not self.step.get("only_if"):
            self.begin_step(only_if="charge")
        if already := self.find(name):
            return already
        given: Fields = {"name": name, "largest": self.sentence.get("largest", self.largest)}
        self.step["gives"].append(given)
        if name not in _UNTIMED:
            given.update(self.sentence.get("lasting", {}))
            self.untimed.append(given)
        return given

    def find(self, name: str) -> Fields | None:
        """Find what the present effect has given by its name."""
        return next((given for given in self.given if given["name"] == name), None)

    def host(self) -> Fields:
        """Give what a penalty belongs to: the condition that the sentence is about, or else the power's own effect."""
        host: Fields = self.sentence.get("host") or self.give(self.name)
        return host

    def latest(self) -> list[Fields]:
        """List what a sentence on how `the effect` ends is about."""
        if host := self.sentence.get("host"):
            return [host]
        return [given for given in self.given if given["name"] not in _UNTIMED]

    def finished(self, **fields: Any) -> Power:
        """Make the power. One that does something to others and names no distance is given a usual one."""
        effects = tuple(effect for step in self.steps if (effect := _effect(step)) != Effect())
        power = {**self.power, **fields}
        if self.is_trait and not effects:  # such as how far it sheds light
            power = {key: value for key, value in power.items() if key not in _AIM}
        if not power.get("area"):
            power.pop("chooses", None)
        elif power.get("trigger") in ("turn", "death"):
            power["around_user"] = True
        harms = any(map(_is_harmful, effects))
        if harms and not self.is_trait and not any(map(power.get, ("reach", "range", "area", "trigger"))):
            first = effects[0]
            is_close = first.needs or not (first.save or self.power.get("range") == 0)
            power.update({"reach": UNSTATED_REACH} if is_close else {"range": UNSTATED_RANGE})
        return Power(name=self.name, effects=effects, **power)


def add_to(fields: Fields, key: str, *values: object) -> None:
    """Add to a tuple among the fields, without repeats."""
    fields[key] = tuple(dict.fromkeys((*fields.get(key, ()), *values)))


def _is_harmful(effect: Effect) -> bool:
    given = {each.name for each in effect.gives if not each.on_user}
    return bool(effect.attack or effect.save or effect.damage or given & _HARMFUL)


def _effect(step: Fields) -> Effect:
    given = {each["name"]: each for each in step["gives"]}
    if "grappled" in given and given.get("restrained", {"ends": None}).keys() <= {
        "name",
        "largest",
        "on_user",
    }:
        add_to(given["grappled"], "counts_as", "restrained")  # which has no end of its own
        step["gives"].remove(given["restrained"])
    return Effect(**{**step, "gives": tuple(map(_lingering, step["gives"]))})


def _lingering(given: Fields) -> Lingering:
    rest = {key: value for key, value in given.items() if key != "modifiers"}
    return Lingering(**rest, boons=Boons(modifiers=given.get("modifiers", ())))


# It gives False if the words do not mean what it reads after all, and the next clause is tried.
Reader = Callable[[MonsterDraft, re.Match[str]], bool | None]


class Clauses:
    """Patterns of `evened` words, each with what it does to a draft. The first to match is taken."""

    def __init__(self) -> None:
        self.all: list[tuple[re.Pattern[str], Reader]] = []

    def reads(self, *patterns: str) -> Callable[[Reader], Reader]:
        """Have a function read these patterns. None matches part of a word."""

        def add(reader: Reader) -> Reader:
            self.all += [(re.compile(rf"(?:{pattern})(?!(?<=\w)[\w'])"), reader) for pattern in patterns]
            return reader

        return add
