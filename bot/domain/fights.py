"""A fight that code runs: where each fighter stands, and what they mean to do.

These are stored with the scene, so a new field needs a default. Characters are their sheets' ids.
"""

from dataclasses import dataclass
from enum import StrEnum

from bot.domain.dnd5e.powers import Power


class FightOrder(StrEnum):
    """Who acts when, in a fight."""

    ROLLED = "rolled"
    SIDES = "sides"
    NONE = "none"


class Side(StrEnum):
    """Whom a fighter is for."""

    PARTY = "party"
    ENEMIES = "enemies"


class Morale(StrEnum):
    """What one of the GM's characters does once the fight is lost."""

    FIGHTS = "fights"
    FLEES = "flees"
    SURRENDERS = "surrenders"


class Act(StrEnum):
    """What a fighter does with their turn."""

    ATTACK = "attack"
    HEAL = "heal"
    EFFECT = "effect"  # puts a condition on someone who does not resist
    HELP = "help"
    DEFEND = "defend"
    FLEE = "flee"
    SURRENDER = "surrender"
    OTHER = "other"  # the narrator's to rule on


@dataclass(frozen=True, slots=True)
class Intent:
    """What one fighter means to do on their next turn."""

    who: str
    act: Act
    targets: tuple[str, ...] = ()
    using: str = ""
    stat: str = ""
    dice: str = ""  # of damage or healing
    difficulty: int | None = None
    edge: int = 0
    save: str = ""  # the stat that targets roll, in place of a roll to hit
    area: bool = False
    ranged: bool = False
    condition: str = ""
    spend: str = ""
    move: str = ""  # AWAY, or the fighter to go to
    knockout: bool = False
    finishes: bool = False  # its target was already down when it was chosen
    # Where a system has a ruleset:
    slot: int = 0
    extras: tuple[str, ...] = ()  # added to a hit, such as a smite
    choice: str = ""  # a damage type, a condition, an amount or the like, where what is used offers one
    is_bonus: bool = False  # it takes the bonus action
    ruled: Power | None = None  # the GM's numbers, for what code has none for


AWAY = "away"


@dataclass(frozen=True, slots=True)
class Stance:
    """Where a fighter is, and how they stand."""

    id: str
    side: Side
    zone: int = 0  # along a line. One step is near, and more is far
    spot: int = 0  # those with one spot are within reach of each other
    ranged: bool = False  # of the GM's characters, how they attack
    morale: Morale = Morale.FIGHTS
    fled: bool = False
    surrendered: bool = False
    defence: str = ""  # what they have chosen against this round's attacks
    spent: tuple[str, ...] = ()  # of what comes back as their turn begins, such as their action and reaction
    begun: int = 0  # the latest round in which it has


@dataclass(frozen=True, slots=True)
class Fight:
    """What a scene keeps of its fight, besides the order and the round."""

    order: FightOrder
    stances: tuple[Stance, ...] = ()
    acted: tuple[str, ...] = ()  # in this round
    kept: tuple[Intent, ...] = ()  # until their fighters' turns
    awaited: tuple[str, ...] = ()  # the players' characters that it has stopped for
    surprised: Side | None = None
    # A turn that stops for a reaction is played again from its start, with the same dice and these answers.
    answers: tuple[tuple[str, str], ...] = ()  # each decision's key, and the choice
    after: str = ""  # whose turn has just ended, if what comes between turns is still to play
    between: tuple[Intent, ...] = ()  # kept for then, such as legendary actions
