"""The classes, species, backgrounds and feats of the open rules, and the experience that each level takes."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from bot.domain.dnd5e.characters import Belonging
from bot.engine.rules.dnd5e.compiled import key_of, read_compiled

TOP_LEVEL = 20
_XP = (
    0, 300, 900, 2700, 6500, 14000, 23000, 34000, 48000, 64000,
    85000, 100000, 120000, 140000, 165000, 195000, 225000, 265000, 305000, 355000,
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class LevelGain:
    """A feature or an always prepared spell, and the level that it comes at."""

    level: int
    name: str


@dataclass(frozen=True, slots=True)
class Kit:
    """One choice of starting equipment."""

    items: tuple[Belonging, ...] = ()
    gp: int = 0


@dataclass(frozen=True, slots=True)
class ClassOption:
    """An invocation or a kind of Metamagic."""

    name: str
    level: int = 1
    needs: str = ""  # another option
    cost: int = 0  # in Sorcery Points


@dataclass(frozen=True, slots=True, kw_only=True)
class Subclass:
    """A subclass. Where its spells depend on a choice, as a land's do, they are in `spells_by_choice`."""

    name: str
    features: tuple[LevelGain, ...] = ()
    spells: tuple[LevelGain, ...] = ()
    spells_by_choice: Mapping[str, tuple[LevelGain, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class CharacterClass:
    """A class, with the one subclass that the open rules give it."""

    name: str
    hit_die: int
    primary: tuple[str, ...]
    saves: tuple[str, ...]
    skill_count: int
    skills: tuple[str, ...]  # to choose from
    # `light`, `medium`, `heavy`, `shield`, `simple`, `martial`, `martial light`, `martial finesse`
    training: tuple[str, ...]
    tools: tuple[str, ...] = ()
    kits: tuple[Kit, ...]
    spell_ability: str = ""
    casting: Literal["none", "full", "half up", "pact"] = "none"
    features: tuple[LevelGain, ...]  # one that is gained again, as Expertise is, is listed again
    # Its table, from level 1: `Cantrips`, `Prepared Spells`, `Weapon Mastery`, `Eldritch Invocations`, `Rages`…
    # Of dice, `Sneak Attack` has their number, and `Martial Arts` and `Bardic Die` their sides.
    columns: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    slots: tuple[tuple[int, ...], ...] = ()  # at each level from 1, by the spell's level
    options: tuple[ClassOption, ...] = ()
    subclass: Subclass

    def column(self, name: str, level: int) -> int:
        """Read the class's table. A column that it lacks is 0."""
        values = self.columns.get(name)
        return values[min(level, TOP_LEVEL) - 1] if values and level > 0 else 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Lineage:
    """A choice within a species. A build names it with its species: `Wood Elf`, `Tiefling (Infernal)`."""

    name: str
    speed: int = 0  # if it is not the species' own
    damage_type: str = ""  # that it resists, and a dragonborn breathes
    traits: tuple[LevelGain, ...] = ()
    spells: tuple[LevelGain, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Species:
    """A species."""

    name: str
    sizes: tuple[str, ...]
    speed: int
    traits: tuple[LevelGain, ...]
    spells: tuple[LevelGain, ...] = ()
    lineages: tuple[Lineage, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Background:
    """A background."""

    name: str
    abilities: tuple[str, ...]  # that it can raise
    skills: tuple[str, ...]
    tool: str
    feat: str
    kits: tuple[Kit, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Feat:
    """A feat."""

    name: str
    category: Literal["origin", "general", "fighting style", "epic boon"]
    level: int = 1


Origin = Species | Background | Feat


@cache
def classes() -> Mapping[str, CharacterClass]:
    """Give the twelve classes, by their `key_of`."""
    return {key_of(each.name): each for each in read_compiled("classes", list[CharacterClass])}


@cache
def species() -> Mapping[str, Species]:
    """Give the species, by their `key_of`."""
    return {key_of(each.name): each for each in _origins() if isinstance(each, Species)}


@cache
def backgrounds() -> Mapping[str, Background]:
    """Give the backgrounds, by their `key_of`."""
    return {key_of(each.name): each for each in _origins() if isinstance(each, Background)}


@cache
def feats() -> Mapping[str, Feat]:
    """Give the feats, by their `key_of`."""
    return {key_of(each.name): each for each in _origins() if isinstance(each, Feat)}


def level_for_xp(xp: int) -> int:
    """Give the level that so much experience reaches."""
    return max(bisect_right(_XP, xp), 1)


def xp_for_level(level: int) -> int:
    """Give the experience that a level takes. Past level 20 it takes no more."""
    return _XP[min(max(level, 1), TOP_LEVEL) - 1]


@cache
def _origins() -> list[Origin]:
    return read_compiled("origins", list[Origin])
