"""A monster's stat block. A copy is stored with each monster's sheet, so a new field needs a default."""

from dataclasses import dataclass

from bot.domain.dnd5e.powers import NO_BOONS, Boons, Power


@dataclass(frozen=True, slots=True)
class InnateSpell:
    """A spell that a monster casts without slots."""

    name: str
    per_day: int = 0  # 0 is at will
    slot: int = 0  # the level that it is cast at, if not its own


@dataclass(frozen=True, slots=True, kw_only=True)
class Monster:
    """All that code knows of a monster."""

    name: str
    size: str = "medium"
    type: str = "humanoid"
    challenge: float = 0
    ac: int = 10
    hp: int = 1
    hit_dice: str = ""
    speeds: tuple[tuple[str, int], ...] = (("walk", 30),)
    scores: tuple[int, ...] = (10, 10, 10, 10, 10, 10)  # STR to CHA
    saves: tuple[tuple[str, int], ...] = ()  # those that are not just the modifier
    skills: tuple[tuple[str, int], ...] = ()
    initiative: int | None = None  # None is DEX
    senses: tuple[tuple[str, int], ...] = ()
    languages: str = ""
    boons: Boons = (
        NO_BOONS  # its resistances, immunities and vulnerabilities, and what its traits do to rolls
    )
    powers: tuple[Power, ...] = ()  # its actions of every timing. A trait is one that is passive
    multiattack: tuple[
        tuple[str, ...], ...
    ] = ()  # each way to take it, as powers' names. `Bite/Claw` is a choice
    spells: tuple[InnateSpell, ...] = ()
    spell_ability: str = ""
    spell_dc: int = 0
    spell_attack: int | None = None  # None is the DC less 8
    slots: tuple[int, ...] = ()  # by level from 1, for one written the 2014 way: its spells then spend them
    legendary_actions: int = 0  # a round
    legendary_resistances: int = 0  # a day
    regeneration: int = 0
    regeneration_stopped_by: tuple[str, ...] = ()  # damage types
    parry: int = 0  # what its reaction adds to its AC against one melee attack
