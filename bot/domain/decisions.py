"""Checks and blows that wait for a player to choose, with all that code needs to carry on from there.

These are stored with the scene, so a new field needs a default. Characters are their sheets' ids. A `key` seeds dice,
so whatever has one comes out the same however often it is worked out.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from bot.domain.fights import Intent

ROLL = "Roll"  # the choices that every system has
ACCEPT = "Take it"
WITHDRAW = "Back out"

When = Literal["success", "partial or better", "partial", "partial or worse", "failure"]
FAVOURABLE = ("success", "partial or better")
What = Literal["resource", "condition", "clock", "harm", "item", "money"]


@dataclass(frozen=True, slots=True)
class Consequence:
    """What a check changes, if it comes out so."""

    when: When
    what: What
    name: str  # of a clock, its id
    by: str = ""  # signed dice or a number
    who: str = ""  # if it is not whoever rolled
    kind: str = ""  # of damage, where a ruleset has kinds


@dataclass(frozen=True, slots=True)
class CheckAttempt:
    """A check as the GM set it."""

    who: str
    stat: str
    key: str
    label: str = ""
    difficulty: int | None = None
    edge: int = 0
    bonus: int = 0
    position: str = ""
    effect: str = ""
    stakes: str = ""
    bargain: str = ""
    boosts: tuple[tuple[str, str], ...] = ()  # each one's name, and who pays
    against: str = ""
    against_stat: str = ""
    consequences: tuple[Consequence, ...] = ()
    loss: str = ""  # as in 1/1d6


@dataclass(frozen=True, slots=True)
class Throw:
    """The dice of one check, once conditions have had their say."""

    who: str
    stat: str
    value: int
    key: str
    label: str = ""
    difficulty: int | None = None
    edge: int = 0
    bonus: int = 0
    effect: int = 0  # steps


@dataclass(frozen=True, slots=True)
class Strike:
    """One attack on one target, before its dice."""

    intent: Intent  # with its weapon's stat, dice and reach filled in
    target: str
    key: str
    damage_key: str


@dataclass(frozen=True, slots=True)
class Blow:
    """Damage on its way to someone."""

    target: str
    amount: int
    key: str
    by: str = ""
    using: str = ""
    condition: str = ""
    knockout: bool = False
    answered: tuple[str, ...] = ()  # the reactions that have already lessened it
    is_critical: bool = False
    has_dropped: bool = False  # of one that has landed


@dataclass(frozen=True, slots=True)
class Shift:
    """How far one count moved, so that it can be moved back. A condition counts as 1, and so does death."""

    owner: str
    section: str  # of a sheet, or `clock` or `dead`
    name: str
    by: int


class DecisionKind(StrEnum):
    """What a player is asked."""

    ROLL = "roll"  # to press Roll, and what to spend first
    RETRY = "retry"  # whether to take a second chance
    BLOW = "blow"  # whether to lessen a blow
    DEFEND = "defend"  # how to meet an attack
    RESIST = "resist"  # whether to resist a consequence
    POWER = "power"  # whether to use a spell or feature, in answer to something


@dataclass(frozen=True, slots=True)
class Alternative:
    """One answer to a decision, and what it costs."""

    name: str
    resource: str = ""
    amount: int = 0
    by_other: bool = False  # another player's to give


@dataclass(frozen=True, slots=True)
class Decision:
    """A question to a player. Play waits for one that `holds`, and any other is an offer that lapses."""

    key: str
    kind: DecisionKind
    who: str
    choices: tuple[Alternative, ...]
    holds: bool = False
    attempt: CheckAttempt | None = None
    intent: Intent | None = None
    strikes: tuple[Strike, ...] = ()
    blow: Blow | None = None
    earlier: Blow | None = None  # the one that a reaction lessens, where only that would keep them up
    throws: tuple[Throw, ...] = ()  # theirs, and then an opponent's
    shifts: tuple[Shift, ...] = ()  # what has been done already, which an answer takes back
    about: str = ""  # what a power would answer
    target: str = ""  # of a power that is offered afterwards
    is_critical: bool = False  # the hit that it would add to

    @property
    def id(self) -> str:
        """What an answer names it by. It is the same in every telling of a turn."""
        return f"{self.kind} {self.key}"
