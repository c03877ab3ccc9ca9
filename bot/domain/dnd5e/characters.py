"""What a 5e character is besides the lines of their sheet. A `Build` is stored, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from bot.domain.dnd5e.powers import NO_BOONS, Boons, Points, Power
from bot.domain.dnd5e.spells import Spell


@dataclass(frozen=True, slots=True)
class ClassLevels:
    """A character's levels in one class. What is left empty is as the rules have it for a class of that name."""

    name: str
    level: int
    subclass: str = ""
    hit_die: int = 0
    spell_ability: str = ""
    casting: Literal["", "none", "full", "half", "half up", "third", "pact"] = ""
    # The level up to which its choices are made. Unless given it is `level`, and it stays behind when `replace`
    # raises that, so the levels between the two are those that levelling up asks about.
    settled: int = -1

    def __post_init__(self) -> None:
        if self.settled < 0:
            object.__setattr__(self, "settled", self.level)


class Refill(StrEnum):
    """When a counter comes back."""

    LONG_REST = "long rest"  # or at dawn
    SHORT_REST = "short rest"
    ONE_ON_SHORT_REST = "one on a short rest"  # and all on a long one
    NEVER = "never"


@dataclass(frozen=True, slots=True)
class Feature:
    """A feature, trait, feat or magic item. One that the rules know needs only its name."""

    name: str
    kind: Literal["class", "species", "feat", "item", "other"] = (
        "other"  # an item's counts only while it is carried
    )
    text: str = ""  # the player's own
    power: Power | None = None
    boons: Boons = NO_BOONS
    uses: int = 0  # of its counter, which is a resource of its name
    refill: Refill = Refill.LONG_REST


@dataclass(frozen=True, slots=True)
class KnownSpell:
    """A spell on a character's sheet."""

    name: str
    prepared: bool = True
    ability: str = ""  # if it is not that of their first class that casts
    free_uses: int = (
        0  # casts with no slot for each long rest, counted by a resource of its name. -1 is at will
    )
    own: Spell | None = None  # if the open rules lack it, or the player's differs


@dataclass(frozen=True, slots=True)
class OwnAttack:
    """An attack that is not simply what the rules make of a carried weapon. It follows its ability as that changes."""

    name: str
    damage: tuple[Points, ...]
    ability: str = ""  # none adds nothing
    proficient: bool = True
    to_hit: int = 0  # beyond the ability and proficiency
    reach: int = 5
    range: int = 0
    properties: tuple[str, ...] = ()
    item: str = ""  # without which it cannot be made


@dataclass(frozen=True, slots=True, kw_only=True)
class Build:
    """A character's classes and choices. Their scores, level, counters and belongings are lines of their sheet."""

    classes: tuple[ClassLevels, ...] = ()  # the first is the one that they began with
    edition: Literal[2014, 2024] = 2024
    species: str = ""
    background: str = ""
    size: str = "medium"
    speed: int = 30  # before class features
    saves: tuple[str, ...] = ()  # proficient
    skills: tuple[str, ...] = ()  # likewise
    expertise: tuple[str, ...] = ()
    training: tuple[
        str, ...
    ] = ()  # beyond their classes': `light`, `medium`, `heavy`, `shield`, `martial`, a weapon
    tools: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    masteries: tuple[str, ...] = ()  # weapons
    features: tuple[Feature, ...] = ()  # beyond what the rules give their classes, subclasses and species
    spells: tuple[KnownSpell, ...] = ()
    attacks: tuple[OwnAttack, ...] = ()
    boons: Boons = NO_BOONS  # that no feature accounts for, such as resistances that a file only lists

    @property
    def is_older(self) -> bool:
        """Whether they follow the 2014 rules."""
        return self.edition == 2014


@dataclass(frozen=True, slots=True)
class Belonging:
    """One line of an inventory."""

    name: str
    count: int = 1
    equipped: bool | None = None  # None if the source does not say


@dataclass(frozen=True, slots=True)
class ShownAttack:
    """An attack with its final numbers, as a sheet prints it."""

    name: str
    to_hit: int
    damage: tuple[Points, ...]  # with the modifier in its dice: `1d8+2`
    ranged: bool | None = None


@dataclass(slots=True, kw_only=True)
class Character:
    """A character as a file or the builder gives them, before they have a sheet."""

    name: str = ""
    source: str = ""  # the format, as a person would name it
    build: Build = field(default_factory=Build)
    scores: Mapping[str, int] = field(default_factory=dict)  # by ability, with every lasting increase
    items: list[Belonging] = field(default_factory=list)
    coins: dict[str, int] = field(default_factory=dict)
    # Final numbers by their line's name: a stat's value, or a resource's maximum. The rules derive the rest.
    shown: dict[str, int] = field(default_factory=dict)
    left: dict[str, int] = field(default_factory=dict)  # of resources that are not full, and XP and Temp HP
    attacks: list[ShownAttack] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    notes: str = ""
    not_understood: list[str] = field(default_factory=list)
