"""Turns a sheet, tracker, file, pin or scene into the fields that events store, and back."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from bot.domain.adventure import Visit
from bot.domain.handouts import Handout
from bot.domain.plot import Arc, Clue, Conclusion, Discovery, Faction, Hook, OpenThread, SceneBrief
from bot.domain.state import (
    FILES,
    SHEETS,
    TRACKERS,
    Entity,
    EntityKind,
    Entry,
    Fighter,
    File,
    Pin,
    Scene,
    Sheet,
    Tracker,
    is_scene,
)

__all__ = ["ENTRY", "entity_of", "entry_of", "fields_of", "kind_of"]

ENTRY = "entry:"  # begins the name of a field that is one line of a sheet
_ENTRY, _FIGHTER = TypeAdapter(Entry), TypeAdapter(Fighter)
_SHAPES: dict[EntityKind, TypeAdapter[Any]] = {
    **dict.fromkeys(SHEETS, TypeAdapter(Sheet)),
    **dict.fromkeys(TRACKERS, TypeAdapter(Tracker)),
    **dict.fromkeys(FILES, TypeAdapter(File)),
    EntityKind.PIN: TypeAdapter(Pin),
    EntityKind.SCENE: TypeAdapter(Scene),
    EntityKind.HANDOUT: TypeAdapter(Handout),
    EntityKind.ARC: TypeAdapter(Arc),
    EntityKind.FACTION: TypeAdapter(Faction),
    EntityKind.HOOK: TypeAdapter(Hook),
    EntityKind.THREAD: TypeAdapter(OpenThread),
    EntityKind.CONCLUSION: TypeAdapter(Conclusion),
    EntityKind.CLUE: TypeAdapter(Clue),
    EntityKind.DISCOVERY: TypeAdapter(Discovery),
    EntityKind.BRIEF: TypeAdapter(SceneBrief),
    EntityKind.VISIT: TypeAdapter(Visit),
}


def fields_of(entity: Entity | None) -> dict[str, Any]:
    """The fields that are set, as JSON values. Each line of a sheet is a field of its own."""
    if entity is None:
        return {}
    fields: dict[str, Any] = _SHAPES[entity.kind].dump_python(
        entity, mode="json", exclude_defaults=True, exclude={"id", "version", "fighters", "acting"}
    )
    if isinstance(entity, Scene):
        fields |= _stored_fight(entity)
    entries = fields.pop("entries", {})
    return fields | {ENTRY + key: entry for key, entry in entries.items()}


def _stored_fight(scene: Scene) -> dict[str, Any]:
    """`order` and `up` are stored as fighters. Earlier releases stored bare names, which the store looks up."""

    def stored(fighter: Fighter) -> object:
        return asdict(fighter) if fighter.id else fighter.name

    fields: dict[str, Any] = {}
    if scene.fighters and scene.order == tuple(each.name for each in scene.fighters):
        fields["order"] = list(map(stored, scene.fighters))
    if scene.acting and scene.up == scene.acting.name:
        fields["up"] = stored(scene.acting)
    return fields


def stored_name(stored: str | Mapping[str, str]) -> str:
    """Give the name in a stored list of names or fighters."""
    return stored if isinstance(stored, str) else stored["name"]


def _fighter(stored: str | Mapping[str, str]) -> Fighter:
    return Fighter("", stored) if isinstance(stored, str) else _FIGHTER.validate_python(stored)


def entry_of(value: Mapping[str, Any] | None) -> Entry | None:
    """Read a sheet's line from its stored value."""
    return _ENTRY.validate_python(value) if value else None


def kind_of(entity_id: str, fields: Mapping[str, Any]) -> EntityKind | None:
    """Give a thing's kind, or None if it does not exist.

    A scene is never made or deleted, so a correction to it outlives whoever first set it.
    """
    kind = EntityKind.SCENE if is_scene(entity_id) else fields.get("kind")
    return EntityKind(kind) if kind else None


def entity_of(entity_id: str, fields: Mapping[str, Any], version: int = 0) -> Entity | None:
    """Build a thing from its stored fields. None if it does not exist."""
    kind = kind_of(entity_id, fields)
    if kind is None:
        return None
    entries = {name.removeprefix(ENTRY): value for name, value in fields.items() if name.startswith(ENTRY)}
    if kind is EntityKind.SCENE:
        up = fields.get("up")
        fight = Scene().with_fight([*map(_fighter, fields.get("order", ()))], _fighter(up) if up else None)
        fields = {
            **fields,
            "order": fight.order,
            "up": fight.up,
            "fighters": fight.fighters,
            "acting": fight.acting,
        }
    entity: Entity = _SHAPES[kind].validate_python(
        {**fields, "id": entity_id, "version": version, "entries": entries}
    )
    return entity
