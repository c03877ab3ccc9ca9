"""What must be exactly right: sheets, trackers, files, pins, and the events that change them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from bot.domain.decisions import Decision
from bot.domain.dnd5e.characters import Build
from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.powers import Lingering
from bot.domain.fights import Fight
from bot.domain.words import fold

__all__ = [
    "ENTITY_KINDS",
    "FILES",
    "SCENE_ID",
    "SHEETS",
    "TRACKERS",
    "Author",
    "Entity",
    "EntityKind",
    "Entry",
    "Event",
    "Fighter",
    "File",
    "Pin",
    "Reason",
    "Scene",
    "Section",
    "Sheet",
    "Tracker",
]

SCENE_ID = "scene"  # of the scene that every campaign begins with. Any other's id is this, a colon and a key
NO_REACTION = "-"  # the standing order to take every blow as it comes
# Fields that only code reads, and that no line or history tells of.
BOOKKEEPING = frozenset(
    {"fight", "fights_begun", "rolled", "decisions", "minutes", "rests", "enemy", "marked", "shared"}
    | {"build", "derived", "monster", "lent_hp"}
)
TWIN = "*"  # in the key of a line, before its `twin`; a folded name has none
_HEALTH = {"hp", "hit points", "health", "life", "vitality", "hit protection", "pv", "lp"}


class EntityKind(StrEnum):
    """What a piece of state is: a sheet, a tracker, a file, a pin, a scene, a handout or some of the plot."""

    CHARACTER = "character"  # a player's
    NPC = "npc"
    OBJECTIVE = "objective"
    CLOCK = "clock"
    STANDING = "standing"
    PROMISE = "promise"
    NOTE = "note"
    PERSON = "person"
    PLACE = "place"
    ITEM = "item"
    LORE = "lore"
    PIN = "pin"
    SCENE = "scene"
    HANDOUT = "handout"
    ARC = "arc"
    FACTION = "faction"
    HOOK = "hook"
    THREAD = "thread"
    CONCLUSION = "conclusion"
    CLUE = "clue"
    DISCOVERY = "discovery"
    BRIEF = "brief"
    VISIT = "visit"


ENTITY_KINDS = tuple(EntityKind)
SHEETS = (EntityKind.CHARACTER, EntityKind.NPC)
TRACKERS = (EntityKind.OBJECTIVE, EntityKind.CLOCK, EntityKind.PROMISE, EntityKind.STANDING, EntityKind.NOTE)
FILES = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.ITEM, EntityKind.LORE)
PLOT_KINDS = (
    EntityKind.ARC, EntityKind.FACTION, EntityKind.HOOK, EntityKind.THREAD, EntityKind.CONCLUSION, EntityKind.CLUE,
    EntityKind.DISCOVERY, EntityKind.BRIEF, EntityKind.VISIT,
)  # fmt: skip


class Section(StrEnum):
    """The heading that a line of a sheet is under."""

    RESOURCE = "resource"
    STAT = "stat"
    MONEY = "money"
    ITEM = "item"
    CONDITION = "condition"


COUNTED_SECTIONS = (Section.RESOURCE, Section.MONEY, Section.ITEM)  # whose lines are added to, never assigned


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a sheet."""

    section: Section
    name: str
    count: int = 0  # of a resource, money or an item
    maximum: int = 0  # of a resource
    text: str = ""  # a stat as its game writes it: "+2", "16 (+3)", "d8", "Rogue"
    position: int = 0
    audience: str | None = None  # gained in a turn that was private to this player
    twin: int = 0  # keeps it apart from a line of the same name that its author could not see
    until: int = 0  # of a condition: the minute of story time at which it ends
    until_round: int = 0  # or the round in which it ends, on the turn of its `source`
    source: str = ""
    effect: Lingering | None = None  # of a 5e condition: what it does, if its name does not say

    @property
    def key(self) -> str:
        """What identifies the line within its sheet."""
        key = f"{self.section}:{fold(self.name)}"
        return f"{key}{TWIN}{self.twin}" if self.twin else key

    @property
    def is_health(self) -> bool:
        """Whether it is the resource that damage is taken from."""
        return self.section is Section.RESOURCE and fold(self.name) in _HEALTH


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """A sheet, tracker, file, pin or scene. It exists while its `kind` is set, and nothing else changes that field."""

    id: str
    kind: EntityKind
    name: str = ""
    text: str = ""
    hidden: bool = False  # for the GM, and a host who asks to be spoiled
    audience: str | None = None  # made in a turn that was private to this player
    done: bool = False  # finished, settled or retired: out of the prompt, still findable
    version: int = field(default=0, compare=False)  # its last event

    @property
    def secret(self) -> bool:
        """Whether it is kept from some or all of the players."""
        return self.hidden or self.audience is not None


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet(Entity):
    """A character's sheet, a player's or the GM's. Its `text` is the notes."""

    player_id: str | None = None
    chosen: int = 0  # of a player's characters, they speak as the one with the highest
    dead: bool = False
    entries: Mapping[str, Entry] = field(default_factory=dict)  # by their keys
    shared: bool = False  # the whole party's, as a crew's is, so any player may edit it
    enemy: bool = False  # has fought the party, so players are told its health in words
    marked: tuple[str, ...] = ()  # skills that have succeeded since they last could improve
    rolls_own: bool = False  # its player presses Roll, where code would roll for them
    standing_order: str = ""  # the reaction or defence to use without asking, or NO_REACTION
    build: Build | None = None  # of a 5e character
    # What the rules last made of each line that they derive. A line moves by as much as that does, so one that was
    # imported or set by hand keeps its difference.
    derived: Mapping[str, int] = field(default_factory=dict)
    monster: Monster | None = None
    lent_hp: int = 0  # how much of the maximum HP comes from conditions, and goes with them

    def section(self, *sections: Section) -> list[Entry]:
        """List the lines under these headings, in the sheet's order."""
        found = (entry for entry in self.entries.values() if entry.section in sections)
        return sorted(found, key=lambda entry: (entry.position, entry.name))

    @property
    def health(self) -> Entry | None:
        """Its hit points, under whatever name, if it has any."""
        found = (entry for entry in self.entries.values() if entry.is_health)
        return min(found, key=lambda entry: (entry.position, entry.name), default=None)

    @property
    def down(self) -> bool:
        """Whether the character is dead or at 0 health."""
        return self.dead or (self.health is not None and self.health.count == 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tracker(Entity):
    """An objective, clock, standing, promise or note."""

    value: int = 0  # of a clock or a standing
    maximum: int = 0  # of a clock
    owed_by: str = ""  # of a promise, whose name says what is owed
    owed_to: str = ""
    due: int = 0  # the minute of story time that is its deadline


@dataclass(frozen=True, slots=True, kw_only=True)
class File(Entity):
    """What is known of a person, place, item or piece of lore. It enters the prompt when it is named."""

    aliases: tuple[str, ...] = ()
    locked: bool = False  # safe from the GM


@dataclass(frozen=True, slots=True, kw_only=True)
class Pin(Entity):
    """A fact that the GM reads every turn. Its `text` is the fact."""

    player_id: str | None = None  # who pinned it, unless the GM did


@dataclass(frozen=True, slots=True, eq=False)
class Fighter:
    """A place in a fight's order. It is a sheet's id, so it outlasts a change of name."""

    id: str  # empty if an earlier release named someone who has no sheet
    name: str

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Fighter) and self.id == other.id and (bool(self.id) or self.name == other.name)
        )

    def __hash__(self) -> int:
        return hash(self.id)


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene(Entity):
    """Where some of the story is happening, and its fight. Moves, turns and checks each belong to one."""

    id: str = SCENE_ID
    kind: EntityKind = EntityKind.SCENE
    time: str = ""
    place: str = ""
    present: tuple[str, ...] = ()
    order: tuple[str, ...] = ()  # the names of `fighters`
    up: str = ""  # the name of `acting`
    round: int = 0
    fighters: tuple[Fighter, ...] = ()  # in their order, and empty outside a fight
    acting: Fighter | None = None
    fight: Fight | None = None  # if code runs it
    fights_begun: int = 0  # which seeds each one's dice
    rolled: tuple[tuple[str, int], ...] = ()  # how many checks each player's character has made, likewise
    decisions: tuple[Decision, ...] = ()
    minutes: int = (
        0  # story time, since the midnight before day 1. It stands in for a `time` that cannot be read
    )
    rests: tuple[tuple[str, str, int], ...] = ()  # the latest day's: whose, which, and at what minute

    @property
    def cast(self) -> tuple[str, ...]:
        """The names of all who are here, fighters first."""
        return (*self.order, *self.present)

    def with_fight(self, fighters: Sequence[Fighter], acting: Fighter | None) -> "Scene":
        """Set the order of the fight and whose turn it is, with the names that go with them."""
        names = tuple(each.name for each in fighters)
        return replace(
            self, fighters=tuple(fighters), acting=acting, order=names, up=acting.name if acting else ""
        )

    def next_up(self, out: Collection[str] = ()) -> str:
        """Name who acts after the one who is up, passing over the names that are `out` of the fight."""
        at = self.order.index(self.up) if self.up in self.order else 0
        return next((name for name in (*self.order[at + 1 :], *self.order[:at]) if name not in out), "")


class Author(StrEnum):
    """What kind of author made an event, which decides what a rewind does with it."""

    NARRATOR = "narrator"  # it goes with its take
    PLAYER = "player"  # it outlives a rewind
    IMPORT = "import"  # so does this, but its words are not its importer's own
    BACKGROUND = "background"  # it goes with its source turn, and with any redo of that turn


class Reason(StrEnum):
    """The game's own reasons for a change. Each is stored by its name, and its value is its phrase's key.

    Compare with `is`, as a person could type the same words.
    """

    ADDED = "added by hand"
    CORRECTED = "corrected"
    DRAFT_CONFIRMED = "confirmed the GM's draft"
    DRAWN_UP = "drawn up by the GM"
    IMPORTED = "imported"
    JOINED_PLAY = "joined play"
    BUILT = "built a character"
    LEVELLED_UP = "levelled up"
    SHEET_IMPORTED = "imported a sheet"
    PICKED = "picked a ready-made character"
    SHEET_EDITED = "edited the sheet"
    STARTER_SHEET = "a starter sheet"
    SYSTEM_CHOSEN = "a new game system"


@dataclass(frozen=True, slots=True)
class Amount:
    """How far the GM meant to move a count, and a resource's maximum, whatever bound then stopped it."""

    count: int
    maximum: int = 0


@dataclass(frozen=True, slots=True)
class Event:
    """One field of one thing, assigned. Values are as `state_fields.py` gives them, and None is unset."""

    entity: str
    field: str
    before: Any
    after: Any
    turn: int
    take_key: str | None  # the GM's
    player_id: str | None  # a person's
    reason: str | Reason = ""  # the game's own, or what a person or the GM gave
    hidden: bool = False
    audience: str | None = None
    id: int = 0
    amount: Amount | None = None  # given as it is added; None sets the value outright
    author: Author = Author.PLAYER
    source_turn: int | None = None  # of background work: the latest turn that it was worked out from

    def __post_init__(self) -> None:
        if self.author is Author.PLAYER and self.player_id is None:
            object.__setattr__(self, "author", Author.NARRATOR if self.take_key else Author.BACKGROUND)


def is_scene(entity_id: str) -> bool:
    """Tell a scene's id from any other thing's."""
    return entity_id.partition(":")[0] == SCENE_ID
