"""A game system: how checks are read, what sheets hold, and what wounds, rests and money do.

It is data, and never code. The shipped ones are TOML files in `bot/engine/rules/systems`, and a host's own is stored
with the campaign's options, so a field keeps its name and meaning for good and a new one needs a default.
"""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from bot.domain.fights import FightOrder
from bot.domain.results import Grade

__all__ = ["GameSystem", "Mechanic"]

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
MaybeName = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, max_length=400)]
Small = Annotated[int, Field(ge=-1000, le=1000)]
Natural = Annotated[int, Field(ge=0, le=1_000_000)]
# Dice or a number, with at most one more of either: d6, 2, 1d4+2, d8+d4.
_TERM = r"([1-9]?d([2-9]|[1-9][0-9]{1,2})|[0-9]{1,4})"
DiceText = Annotated[str, StringConstraints(pattern=rf"^({_TERM}([-+]{_TERM})?)?$")]
Names = Annotated[tuple[Name, ...], Field(max_length=100)]
Lines = Annotated[tuple[Sentence, ...], Field(max_length=100)]


class _Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Mechanic(StrEnum):
    """How the dice of a check are thrown and read."""

    TOTAL = "total"  # dice plus the stat, against a difficulty or fixed bands
    ROLL_UNDER = "roll_under"  # dice at or under the stat
    HIGHEST = "highest"  # as many dice as the stat, read by the highest
    SUCCESSES = "successes"  # as many dice as the stat, counting those that reach a face


class Band(_Rule):
    """One way that a check can come out. A system lists them from the best, and the last takes whatever is left."""

    name: Name
    grade: Grade
    at_least: Small | None = None  # what the total, the highest die or the successes are over the difficulty
    divisor: Annotated[int, Field(ge=1, le=100)] | None = None  # roll under: at most the stat divided by this


class CheckRule(_Rule):
    """How a check is thrown and read."""

    mechanic: Mechanic
    dice: Annotated[str, StringConstraints(pattern=r"^[1-9]?d([2-9]|[1-9][0-9]|100|F)$")]  # of a pool, one
    bands: Annotated[tuple[Band, ...], Field(min_length=2, max_length=8)]
    difficulty: Small | None = None  # the usual one. None if checks have none. Roll under: a divisor
    difficulties: Annotated[dict[Name, Small], Field(max_length=20)] = {}
    # total and roll_under: what the dice show. highest: how many top faces. successes: a face that counts twice.
    critical_on: Natural | None = None
    # total and roll_under: what the dice show. successes: a face that botches a roll with no success.
    fumble_on: Natural | None = None
    weak_below: Natural = 0  # roll under: a target below this fumbles from `weak_fumble_on`
    weak_fumble_on: Natural = 0
    critical_name: Name = "critical"
    fumble_name: Name = "fumble"
    success_on: Natural = 0  # successes: the face that a die must reach
    most_edge: Annotated[int, Field(ge=0, le=20)] = 1  # how many dice of advantage or disadvantage count
    edge_bonus: Small = 0  # total: each is worth this much, in place of another die
    ladder: Annotated[dict[Name, Small], Field(max_length=20)] = {}  # names for totals
    margin_name: MaybeName = ""  # what a point over the difficulty is called, if it matters
    skills: Annotated[dict[Name, Small], Field(max_length=100)] = {}  # what a sheet that lacks one has
    npc_rating: Small = 0  # what one of the GM's characters has in a stat that is not on their sheet
    positions: Annotated[dict[Name, Natural], Field(max_length=6)] = {}  # the harm or ticks that each risks
    effects: Annotated[dict[Name, Natural], Field(max_length=6)] = {}  # the ticks that each wins
    asks_first: bool = False  # a player sees the terms, and chooses, before every roll

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        is_under = self.mechanic is Mechanic.ROLL_UNDER
        field = "divisor" if is_under else "at_least"
        edges = [getattr(each, field) for each in self.bands[:-1]]
        if None in edges or edges != sorted(set(edges), reverse=True):
            raise ValueError(f"every band but the last needs `{field}`, each lower than the one before")
        if self.mechanic is not Mechanic.TOTAL and self.dice.endswith("F"):
            raise ValueError("Fate dice need the mechanic `total`")
        if self.mechanic is Mechanic.SUCCESSES and not 1 <= self.success_on <= self.sides:
            raise ValueError("`success_on` must be a face of the die")
        divisors = [*self.difficulties.values(), *([] if self.difficulty is None else [self.difficulty])]
        if is_under and any(each < 1 for each in divisors):
            raise ValueError("a difficulty divides the stat, so it must be 1 or more")
        return self

    @property
    def count(self) -> int:
        """How many dice a check throws, unless it is a pool."""
        return int(self.dice.partition("d")[0] or 1)

    @property
    def sides(self) -> int:
        """How many sides a die has. A Fate die has three."""
        return 3 if self.dice.endswith("F") else int(self.dice.partition("d")[2])


class Cost(_Rule):
    """What something takes from a resource, or adds to one that `rises`."""

    resource: Name
    amount: Natural = 1


class Boost(_Rule):
    """More dice, bought before a roll."""

    name: Name
    edge: Small = 1
    cost: Cost | None = None
    by_other: bool = False  # another character gives it, and pays
    needs_offer: bool = False  # only if the GM has named a price


class Retry(_Rule):
    """A second chance, after a failure is shown."""

    name: Name
    does: Literal["reroll", "bonus", "buy"]  # buy pays the cost for each point that the roll missed by
    cost: Cost | None = None
    bonus: Small = 0
    not_for: Names = ()  # stats
    in_fights: bool = True
    after_fumble: bool = True
    warning: Sentence = ""  # what the GM is told if it fails too


class Reaction(_Rule):
    """An answer to a blow, once it is shown."""

    name: Name
    cost: Cost | None = None
    halves: bool = False
    absorbs: Natural = 0
    condition: MaybeName = ""  # taken on in exchange. Nobody can use it while they have that


class Defence(_Rule):
    """A roll that the target of an attack makes against it."""

    name: Name
    stat: Name
    against_ranged: bool = False
    wins_ties: bool = False
    strikes_back: bool = False


class ConditionRule(_Rule):
    """What a condition does by itself."""

    edge: Small = 0  # to its bearer's checks
    bonus: Small = 0
    stats: Names = ()  # only to checks of these
    attacked_edge: Small = 0  # to attacks on its bearer
    effect: Small = 0  # steps of effect
    cannot_act: bool = False
    once: bool = False  # it ends when it has changed a roll
    rounds: Natural = 0  # how long it lasts, unless the GM says
    minutes: Natural = 0
    passing: bool = False  # a rest that `ends_passing` ends it


class Weapon(_Rule):
    """A kind of weapon, known by a word in an item's name."""

    words: Names = ()
    dice: DiceText = ""
    stats: Annotated[tuple[Name, ...], Field(min_length=1, max_length=6)]  # the best of these is used
    ranged: bool = False


class EnemyKind(_Rule):
    """The numbers of a usual enemy."""

    hp: Annotated[int, Field(ge=1, le=100_000)]
    defence: Small = 0
    attack: Small = 0
    damage: DiceText = ""


class MajorWound(_Rule):
    """What one heavy blow does."""

    percent: Annotated[int, Field(ge=1, le=100)] = 50  # of the maximum health
    condition: Name = "major wound"
    stat: Name  # checked, to stay conscious
    on_failure: Name = "unconscious"


class DownRule(_Rule):
    """What being down means for a player's character."""

    at_zero: bool = True  # or else only a blow that is more than they have left puts them down
    condition: Name = "taken out"  # of someone who is out for good, and alive
    stat: MaybeName = ""  # checked on each of their turns
    difficulty: Small | None = None
    dying_with: MaybeName = ""  # only with this condition do they check, and then they are dying at once
    comes_round: Natural = 0  # the health that a success gives
    injury: MaybeName = ""  # the condition of someone who has come round
    outright: bool = False  # one blow of more than their maximum health kills


class FightRule(_Rule):
    """How code runs a fight. A system without one plays fights as checks and clocks."""

    health: Name = "HP"
    order: FightOrder = FightOrder.ROLLED
    speed: MaybeName = ""  # the stat for initiative and for getting away
    initiative: DiceText = ""  # added to it
    defence: Small | None = None  # the Defence of a sheet that has none
    defences: Annotated[tuple[Defence, ...], Field(max_length=4)] = ()  # rolled, in place of that
    enemies_roll: bool = True  # or else their target rolls the first of `defences`
    always_hits: bool = False  # an attack is only its damage roll
    partial_hits: bool = False
    struck_back_on: tuple[Grade, ...] = ()  # a close attack that comes out so exposes the attacker
    adds_stat: bool = False  # to a player's damage
    adds_margin: bool = False
    close_damage_stat: MaybeName = ""
    armour: MaybeName = ""  # the stat that is taken off each blow
    critical: Literal["none", "double", "maximum"] = "none"
    unarmed: Weapon
    weapons: Annotated[tuple[Weapon, ...], Field(max_length=30)] = ()
    enemies: Annotated[dict[Name, EnemyKind], Field(min_length=1, max_length=12)]
    reactions: Annotated[tuple[Reaction, ...], Field(max_length=4)] = ()
    major_wound: MajorWound | None = None
    down: DownRule = DownRule()

    def works(self, grade: Grade) -> bool:
        """Say whether an attack or another roll in a fight comes off at that grade."""
        return grade.succeeds or (grade is Grade.PARTIAL and self.partial_hits)

    @model_validator(mode="after")
    def _can_be_defended(self) -> Self:
        if not (self.enemies_roll or self.defences):
            raise ValueError("where enemies do not roll, `defences` must say what their target rolls")
        return self


class Track(_Rule):
    """A resource that fills up as it is spent, such as stress."""

    resource: Name
    overflows_to: MaybeName = ""  # once it is passed, it is emptied and this gains 1
    condition: MaybeName = ""  # taken on then


class HarmLevel(_Rule):
    """One level of harm, in a system without hit points. Harm that finds its level full is one worse."""

    condition: Name
    slots: Annotated[int, Field(ge=1, le=10)] = 1


class Resistance(_Rule):
    """A roll that lessens a consequence, and costs `base` less its result."""

    resource: Name
    base: Natural
    stats: Annotated[tuple[Name, ...], Field(min_length=1, max_length=6)]


class LossRule(_Rule):
    """A resource that is checked and then lost, as in `1/1d6`."""

    resource: Name
    shock: Natural = 0  # losing this much at once brings the condition
    condition: MaybeName = ""
    at_zero: MaybeName = ""


class NamedMove(_Rule):
    """A move with outcomes of its own."""

    name: Name
    stat: Name
    success: Sentence
    partial: Sentence = ""
    failure: Sentence = ""

    def outcome(self, grade: Grade) -> str:
        """Give what the move's own text says of a roll of that grade."""
        return self.success if grade.succeeds else self.failure if grade.fails else self.partial


class Recovery(_Rule):
    """What a rest gives back of one resource: a roll, or with no dice all of it."""

    resource: Name
    dice: DiceText = ""
    stat: MaybeName = ""  # added to the roll


class RestRule(_Rule):
    """A kind of rest."""

    minutes: Natural
    per_day: Natural = 0  # 0 is any number
    restores: Annotated[tuple[Recovery, ...], Field(max_length=10)] = ()
    ends: Names = ()  # conditions
    ends_passing: bool = False
    eases_harm: bool = False  # each harm becomes one level less


class Gain(_Rule):
    """What advancing adds to a stat, or to a resource and its maximum."""

    name: Name
    by: Small = 1
    most: Natural | None = None  # someone who has this much advances no further


class Advancement(_Rule):
    """How characters grow."""

    cost: Cost | None = None
    gains: Annotated[tuple[Gain, ...], Field(max_length=10)] = ()
    improves_by: DiceText = ""  # a success marks its skill, which gains this if a roll then fails it
    never_improves: Names = ()
    earned_on: Names = ()  # bands and positions that add 1 to the cost's resource
    choice: Sentence = ""  # what the player then picks, for the GM to write down


class Coin(_Rule):
    """A currency, worth so many of the smallest."""

    name: Name
    worth: Annotated[int, Field(ge=1, le=10**9)] = 1
    aliases: Names = ()


class WrittenSheet(_Rule):
    """A sheet in the words of its form, a line to each string."""

    name: Sentence = ""
    stats: Lines = ()
    money: Lines = ()
    items: Lines = ()
    notes: Annotated[str, StringConstraints(max_length=1000)] = ""
    scenario: MaybeName = ""  # of a ready-made character who suits only that one


class GameSystem(_Rule):
    """All that code knows of a game."""

    title: Name
    pitch: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)] = ""
    rules: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
    check: CheckRule
    ruleset: Literal["", "dnd5e"] = (
        ""  # code of its own, for a game with more rules than these fields can say
    )
    starter: WrittenSheet = WrittenSheet()
    layout: Annotated[dict[Name, Names], Field(max_length=12)] = {}  # a sheet's headings, and their stats
    characters: Annotated[dict[Name, WrittenSheet], Field(max_length=24)] = {}
    crew: WrittenSheet | None = None  # a sheet that the party shares
    fight: FightRule | None = None
    conditions: Annotated[dict[Name, ConditionRule], Field(max_length=60)] = {}
    boosts: Annotated[tuple[Boost, ...], Field(max_length=4)] = ()
    retries: Annotated[tuple[Retry, ...], Field(max_length=4)] = ()
    tracks: Annotated[tuple[Track, ...], Field(max_length=6)] = ()
    uncapped: Names = ()  # resources that can be gained past their maximum, which is only what a rest restores
    harm: Annotated[tuple[HarmLevel, ...], Field(max_length=6)] = ()  # past the last, harm is fatal
    resistance: Resistance | None = None
    loss: LossRule | None = None
    moves: Annotated[tuple[NamedMove, ...], Field(max_length=40)] = ()
    rests: Annotated[dict[Name, RestRule], Field(max_length=6)] = {}
    advancement: Advancement | None = None
    money: Annotated[tuple[Coin, ...], Field(max_length=10)] = ()
