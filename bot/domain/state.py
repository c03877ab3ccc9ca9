"""What must be exactly right: sheets, trackers, files, pins, and the events that change them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter

from bot.domain.words import fold

SCENE_ID = "scene"
IMPORTED = "imported"  # the reason of what an import made, which is not its importer's writing
ENTRY = "entry:"  # begins the name of a field that is one line of a sheet
TWIN = "*"  # in the key of a line, before its `twin`; a folded name has none
_HEALTH = {"hp", "hit points", "health", "life", "vitality", "hit protection", "pv", "lp"}


class EntityKind(StrEnum):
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


ENTITY_KINDS = tuple(EntityKind)
SHEETS = (EntityKind.CHARACTER, EntityKind.NPC)
TRACKERS = (EntityKind.OBJECTIVE, EntityKind.CLOCK, EntityKind.PROMISE, EntityKind.STANDING, EntityKind.NOTE)
FILES = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.ITEM, EntityKind.LORE)


class Section(StrEnum):
    RESOURCE = "resource"
    STAT = "stat"
    MONEY = "money"
    ITEM = "item"
    CONDITION = "condition"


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

    @property
    def key(self) -> str:
        key = f"{self.section}:{fold(self.name)}"
        return f"{key}{TWIN}{self.twin}" if self.twin else key

    @property
    def is_health(self) -> bool:
        return self.section is Section.RESOURCE and fold(self.name) in _HEALTH


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """A thing exists while its `kind` is set. Nothing else ever changes that field."""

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
        return self.hidden or self.audience is not None


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet(Entity):
    """Its `text` is the notes."""

    player_id: str | None = None
    chosen: int = 0  # of a player's characters, they speak as the one with the highest
    dead: bool = False
    entries: Mapping[str, Entry] = field(default_factory=dict)  # by their keys

    def section(self, *sections: Section) -> list[Entry]:
        found = (entry for entry in self.entries.values() if entry.section in sections)
        return sorted(found, key=lambda entry: (entry.position, entry.name))

    @property
    def health(self) -> Entry | None:
        return next((entry for entry in self.section(Section.RESOURCE) if entry.is_health), None)

    @property
    def down(self) -> bool:
        return self.dead or (self.health is not None and self.health.count == 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tracker(Entity):
    value: int = 0  # of a clock or a standing
    maximum: int = 0  # of a clock
    owed_by: str = ""  # of a promise, whose name says what is owed
    owed_to: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class File(Entity):
    aliases: tuple[str, ...] = ()
    locked: bool = False  # safe from the GM


@dataclass(frozen=True, slots=True, kw_only=True)
class Pin(Entity):
    """Its `text` is the fact."""

    player_id: str | None = None  # who pinned it, unless the GM did


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene(Entity):
    id: str = SCENE_ID
    kind: EntityKind = EntityKind.SCENE
    time: str = ""
    place: str = ""
    present: tuple[str, ...] = ()
    order: tuple[str, ...] = ()  # empty outside a fight
    up: str = ""
    round: int = 0

    @property
    def cast(self) -> tuple[str, ...]:
        return (*self.order, *self.present)

    def next_up(self, out: Collection[str] = ()) -> str:
        """Who acts after the one who is up, passing over those who are out of the fight."""
        at = self.order.index(self.up) if self.up in self.order else 0
        return next((name for name in (*self.order[at + 1 :], *self.order[:at]) if name not in out), "")


@dataclass(frozen=True, slots=True)
class Amount:
    """How far the GM meant to move a count, and a resource's maximum, whatever bound then stopped it."""

    count: int
    maximum: int = 0


@dataclass(frozen=True, slots=True)
class Event:
    """One field of one thing, assigned. Values are as `fields_of` gives them, and None is unset."""

    entity: str
    field: str
    before: Any
    after: Any
    turn: int
    take_key: str | None  # the GM's
    player_id: str | None  # a person's
    reason: str = ""
    hidden: bool = False
    audience: str | None = None
    id: int = 0
    amount: Amount | None = None  # given as it is added; None sets the value outright


_SHAPES: dict[EntityKind, TypeAdapter[Any]] = {
    **dict.fromkeys(SHEETS, TypeAdapter(Sheet)),
    **dict.fromkeys(TRACKERS, TypeAdapter(Tracker)),
    **dict.fromkeys(FILES, TypeAdapter(File)),
    EntityKind.PIN: TypeAdapter(Pin),
    EntityKind.SCENE: TypeAdapter(Scene),
}


def fields_of(entity: Entity | None) -> dict[str, Any]:
    """The fields that are set, as JSON values. Each line of a sheet is a field of its own."""
    if entity is None:
        return {}
    fields: dict[str, Any] = _SHAPES[entity.kind].dump_python(
        entity, mode="json", exclude_defaults=True, exclude={"id", "version"}
    )
    entries = fields.pop("entries", {})
    return fields | {ENTRY + key: entry for key, entry in entries.items()}


def entry_of(value: Mapping[str, Any] | None) -> Entry | None:
    return Entry(**{**value, "section": Section(value["section"])}) if value else None


def kind_of(entity_id: str, fields: Mapping[str, Any]) -> EntityKind | None:
    """The scene is never made or deleted, so a correction to it outlives whoever first set it."""
    kind = EntityKind.SCENE if entity_id == SCENE_ID else fields.get("kind")
    return EntityKind(kind) if kind else None


def entity_of(entity_id: str, fields: Mapping[str, Any], version: int = 0) -> Entity | None:
    kind = kind_of(entity_id, fields)
    if kind is None:
        return None
    entries = {name.removeprefix(ENTRY): value for name, value in fields.items() if name.startswith(ENTRY)}
    entity: Entity = _SHAPES[kind].validate_python(
        {**fields, "id": entity_id, "version": version, "entries": entries}
    )
    return entity
