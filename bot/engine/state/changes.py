"""Works out what changed between a thing as it was and as it is, as the records of `bot.domain.results`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bot.domain.campaign import Options
from bot.domain.handouts import Handout
from bot.domain.people import Viewer
from bot.domain.results import (
    EntryChange,
    FieldChange,
    FieldValue,
    FileWritten,
    HandoutGiven,
    NotePassed,
    PinWritten,
    Result,
    SceneChanged,
    SheetChanged,
    SheetJoined,
    ThingChange,
    TrackerWritten,
)
from bot.domain.state import BOOKKEEPING, Entity, Entry, File, Pin, Scene, Section, Sheet, Tracker
from bot.domain.state_fields import ENTRY, entity_of, entry_of, fields_of, stored_name
from bot.engine.state.enemy_health import veiled
from bot.store.campaign import entities


def results_of(
    touched: Iterable[tuple[Entity | None, Entity | None]], viewer: Viewer, options: Options | None = None
) -> list[Result]:
    """List the changes that the viewer may see, from each thing as it was and as it is."""
    pairs = list(touched)
    seen = [(_as_seen(was, viewer), _as_seen(now, viewer)) for was, now in pairs]
    seen = [_veiled(old, new, options or Options()) for old, new in seen]
    results = [result for old, new in seen if new and new != old and (result := _result(old, new))]
    is_passed = any(isinstance(now, Handout) and not _as_seen(now, viewer) for _, now in pairs)
    return [*results, NotePassed()] if is_passed else results


def changes_between(old: Entity, new: Entity) -> list[ThingChange]:
    """List the fields that differ: resources first, and death last."""
    before, after = fields_of(old), fields_of(new)
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    changed = [name for name in changed if name != "done" and name not in BOOKKEEPING]
    changed.sort(key=lambda name: (name == "dead", not name.startswith(f"{ENTRY}{Section.RESOURCE}")))
    return [change_of(name, before.get(name), after.get(name)) for name in changed]


def change_of(field: str, before: Any, after: Any) -> ThingChange:
    """Make a record of one field's stored values."""
    if field.startswith(ENTRY):
        return EntryChange(_bare(entry_of(before)), _bare(entry_of(after)))
    if field == "text":
        return FieldChange(field, bool(before), bool(after))
    return FieldChange(field, _value(before), _value(after))


def _value(stored: Any) -> FieldValue:
    if isinstance(stored, list):
        return tuple(map(stored_name, stored))
    return stored_name(stored) if isinstance(stored, dict) else stored


def _bare(entry: Entry | None) -> Entry | None:
    """Without what would tell of other lines, or of whose secret it is."""
    return entry and replace(
        entry, position=0, audience=None, twin=0, until=0, until_round=0, source="", effect=None
    )


def _veiled(old: Entity | None, new: Entity | None, options: Options) -> tuple[Entity | None, Entity | None]:
    if not (isinstance(new, Sheet) and new.enemy):
        return old, new
    return veiled(replace(old, enemy=True), options) if isinstance(old, Sheet) else old, veiled(new, options)


def _as_seen(entity: Entity | None, viewer: Viewer) -> Entity | None:
    if entity is None or entity.hidden or entity.audience not in (None, viewer.player_id):
        return None
    return entity_of(entity.id, entities.seen_by(viewer, fields_of(entity)))


def _result(old: Entity | None, new: Entity) -> Result | None:
    match new:
        case Sheet() if old:
            changes = changes_between(old, new)
            return SheetChanged(new.name, new.kind, tuple(changes)) if changes else None
        case Sheet(enemy=False):  # the fight tells of an enemy's coming
            return SheetJoined(new.name, _bare(new.health))
        case Scene():
            was = old if isinstance(old, Scene) else Scene()
            changed = SceneChanged(
                place=new.place if new.place != was.place else "",
                time=new.time if new.time != was.time else "",
                fight_ended=not new.order and bool(was.order or new.fights_begun > was.fights_begun),
            )
            return None if changed == SceneChanged() else changed
        case Pin():
            return PinWritten(new.text)
        case Handout():
            return HandoutGiven(new.name, new.text)
        case File():
            return FileWritten(new.name, new.kind, is_new=old is None)
        case Tracker():
            before = old.value if isinstance(old, Tracker) else None
            return TrackerWritten(
                new.name, new.kind, before, new.value, new.maximum, new.owed_by, new.owed_to, new.done
            )
    return None
