"""What can be done and suffered in 5e: one record serves for a weapon, a spell, a feature and a monster's action.

These are stored with sheets, so a field keeps its name and meaning for good, and a new one needs a default. Abilities
are `STR` to `CHA`. Conditions, damage types, sizes and creature types are in lower case. Dice are `2d6+3` or `5`.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Timing(StrEnum):
    """What it takes to use a power."""

    ACTION = "action"
    BONUS = "bonus action"
    REACTION = "reaction"
    LEGENDARY = "legendary action"
    FREE = "free"
    LONGER = "longer"  # than a fight has time for
    PASSIVE = "passive"  # it is never used, though it may have a `trigger`


class Ends(StrEnum):
    """When something that lingers ends by itself. The turns are the next ones."""

    DURATION = "duration"  # after its own minutes, or else its power's. With neither, only when it is removed
    SOURCE_START = "start of the source's turn"
    SOURCE_END = "end of the source's turn"
    TARGET_START = "start of the target's turn"
    TARGET_END = "end of the target's turn"
    THIS_TURN = "end of this turn"


@dataclass(frozen=True, slots=True)
class Points:
    """Damage, healing or temporary hit points."""

    dice: str
    type: str = (
        ""  # of damage. `acid/cold/fire` is the user's choice, and `weapon` is that of the weapon that hit
    )
    adds_ability: bool = False  # the modifier of the power's ability, or of a spell the caster's
    per_slot: str = ""  # added for each level of slot above the spell's own
    # It counts only if: the attack had advantage, its maker is at half HP or less, or is not, the target is hurt or
    # is not, or its maker has come straight in from a distance. So `or` in a stat block is two amounts.
    only_if: Literal[
        "", "advantage", "bloodied", "not bloodied", "target hurt", "target unhurt", "charge"
    ] = ""
    only_types: tuple[str, ...] = ()  # of creature


@dataclass(frozen=True, slots=True)
class Modifier:
    """One change to its bearer's rolls or numbers. `attacked` is to attack rolls against them."""

    to: Literal[
        "attack",
        "attacked",
        "damage",
        "save",
        "check",
        "ac",
        "initiative",
        "speed",
        "spell dc",
        "hp per level",
    ]
    by: str = ""  # signed dice or a number: `+1d4`, `-2`
    edge: int = 0  # 1 is advantage, and -1 disadvantage
    # It applies if any of these is so: an ability, a skill, `melee`, `ranged`, `weapon`, `spell`, `magic` (a save
    # against it), `concentration`, `death`, a condition that is saved against, `armoured` or `unarmoured`.
    # Several joined by a space must all be so: `melee weapon`.
    only: tuple[str, ...] = ()
    type: str = ""  # of added damage, if it is not the attack's own


@dataclass(frozen=True, slots=True)
class Boons:
    """What a feature, an item or a lingering effect does for as long as it is had, for good or ill."""

    modifiers: tuple[Modifier, ...] = ()
    resistances: tuple[
        str, ...
    ] = ()  # damage types, or `all`. `nonmagical slashing` is only from plain weapons
    immunities: tuple[str, ...] = ()  # damage types and conditions
    vulnerabilities: tuple[str, ...] = ()
    base_ac: int = 0  # without armour, AC is this plus DEX
    least_ac: int = 0
    scores: tuple[tuple[str, int], ...] = ()  # abilities that are at least so much


NO_BOONS = Boons()


@dataclass(frozen=True, slots=True)
class Lingering:
    """A condition, or any other effect that stays on someone. On a sheet it goes with a line under Conditions."""

    name: str  # a condition's, or else the spell's or feature's
    counts_as: tuple[str, ...] = ()  # conditions that it brings besides
    boons: Boons = NO_BOONS
    on_user: bool = False  # and not on the target
    ends: Ends = Ends.DURATION
    minutes: int = 0
    repeats_save: bool = False  # at the end of each of its bearer's turns
    escape_dc: int = 0  # an action and a check of Athletics or Acrobatics ends it. -1 is its user's DC
    # It ends when its bearer: takes damage, takes damage and then saves, attacks or casts, has it change one roll,
    # or is attacked.
    ends_on: tuple[Literal["damage", "damage save", "attack", "use", "attacked"], ...] = ()
    largest: str = ""  # size of creature that it can be put on
    each_turn: tuple[Points, ...] = ()  # damage at the start of its bearer's turn
    each_turn_temp_hp: Points | None = None
    mark: Points | None = None  # that its source adds to each hit on its bearer
    no_reactions: bool = False
    no_healing: bool = False
    extra_attack: bool = False  # one more weapon attack on each of its bearer's turns
    worsens_to: str = ""  # the condition that takes its place when a repeated save fails
    # Set as it is given:
    save: str = ""  # the ability and the DC of a repeated save
    dc: int = 0
    cause: str = ""  # the power's name
    is_concentration: bool = False  # it ends when its source stops concentrating on `cause`
    slot: int = 0
    maximum_hp: int = 0  # by how much it moves its bearer's
    used: int = 0  # how much of it is gone, as Mirror Image's doubles go


@dataclass(frozen=True, slots=True)
class Effect:
    """One step of a power: a roll to hit, a save, or neither, and what a hit or a failed save then does.

    A step after an attack happens only if that hit, unless it is a `burst`.
    """

    attack: bool = False
    save: str = ""  # `STR/DEX` is the target's better one
    dc: int = 0  # 0 is its user's
    damage: tuple[Points, ...] = ()
    half: bool = False  # the damage, on a successful save or a miss
    gives: tuple[Lingering, ...] = ()
    gives_on_success: tuple[Lingering, ...] = ()
    healing: Points | None = None
    temp_hp: Points | None = None
    raises_maximum: Points | None = None  # HP and their maximum, for as long as the power lasts
    cures: tuple[str, ...] = ()  # conditions: all that the target has, or with `cures_one` the first
    cures_one: bool = False
    revives: bool = False  # the dead, with `healing`
    stabilises: bool = False
    kills_up_to: int = 0  # a target with at most so many HP dies, and takes no damage
    only_up_to: int = 0  # it does nothing to a target with more HP
    drains: Literal["", "half", "all"] = ""  # of its last amount of damage, which its user regains
    lowers_maximum: bool = False  # by its last amount of damage
    only_types: tuple[str, ...] = ()  # of creature
    spares_types: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # conditions, one of which the target must have
    only_if: Literal["", "charge"] = ""
    burst: bool = False  # it catches the target and all beside them, hit or miss


@dataclass(frozen=True, slots=True, kw_only=True)
class Power:
    """Something that a creature can do. With no effects, code only pays its costs, and the narrator rules on it."""

    name: str
    timing: Timing = Timing.ACTION
    reach: int = 0  # feet, of a melee attack or a touch
    range: int = 0  # feet. With neither this, a reach nor an area, its target is its user
    area: int = 0  # feet of radius or length. It catches all who stand with a target
    around_user: bool = False  # the area is centred on its user, and is no cone or line
    chooses: bool = False  # in its area, only those whom its user wants
    targets: int = 1  # the most, if it has no area
    targets_per_slot: int = 0
    repeats: int = 1  # rays or darts, which are shared among its targets
    repeats_per_slot: int = 0
    effects: tuple[Effect, ...] = ()
    to_hit: int | None = None  # None is its user's spell attack, or the ability and proficiency
    ability: str = ""  # behind its attack, DC and `adds_ability`
    minutes: int = 0  # how long it lasts. What lasts a round says so in its `Lingering.ends`
    concentration: bool = False
    again: Timing | None = None  # while it lasts, its effects can be used again at no other cost
    # `turn`: each round, to foes beside its user, while it lasts. `death`: as its user dies. `hit`: to whoever hits
    # its user up close. `damaged`: a reaction to whoever damages its user. `on hit`: added to its user's own hit.
    trigger: Literal["", "turn", "death", "hit", "damaged", "on hit"] = ""
    spends: str = ""  # a resource on its user's sheet
    cost: int = 1  # of that resource, or of legendary actions
    from_pool: bool = False  # it heals as much as its user chooses to spend
    recharge: int = 0  # a monster regains it on a d6 of this or more
    per_day: int = 0  # a monster's
    once_a_round: bool = False
    casts: tuple[str, ...] = ()  # it is casting one of these spells, with no slot
    slot: int = 0  # at this level
    strikes: tuple[str, ...] = ()  # it is making each of these attacks. `Bite/Claw` is a choice
    grants_action: bool = False
    properties: tuple[
        str, ...
    ] = ()  # `weapon`, `unarmed`, `magical`, `finesse`, `light`, `heavy`, `two-handed`…
    mastery: str = ""  # in lower case, if its user has mastered the weapon
    crits_on: int = 20
    has_more: bool = False  # than code resolves, which the narrator rules on
    text: str = ""  # a player's or a host's own words
