"""Changes in players' words: the small lines under a reply, and a thing's history."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from bot.domain.people import Viewer
from bot.domain.state import (
    ENTRY,
    Entity,
    EntityKind,
    Entry,
    Event,
    File,
    Pin,
    Scene,
    Section,
    Sheet,
    Tracker,
    entity_of,
    entry_of,
    fields_of,
)
from bot.domain.story import Check
from bot.engine.text import clip, one_line
from bot.engine.wording.display import DONE, ICONS, headline
from bot.store.campaign import entities, events, players
from bot.store.sqlite.database import Sql

_LINE_LENGTH = 350
_MOST_LINES = 12
_FLAGS = {
    "hidden": ("revealed", "hidden"),
    "locked": ("unlocked", "locked"),
    "dead": ("lives again", "dies"),
    "chosen": ("", "taken up"),
}
_TITLES = {
    "owed_by": "debtor",
    "owed_to": "creditor",
    "maximum": "size",
    "player_id": "player",
    "value": "count",
}


@dataclass(frozen=True, slots=True)
class Logged:
    """What one author changed for one reason."""

    turn: int
    author: str
    change: str
    reason: str


def change_lines(touched: Iterable[tuple[Entity | None, Entity | None]], viewer: Viewer) -> list[str]:
    """A line for each sheet, and one for the rest, from each thing as it was and as it is."""
    lines: list[str] = []
    world: list[str] = []
    for was, now in touched:
        old, new = _as_seen(was, viewer), _as_seen(now, viewer)
        if new is None or new == old:
            continue
        if isinstance(new, Sheet):
            said = " · ".join(differences(old, new)) if old else _arrival(new)
            lines.append(f"{new.name} {said}" if said else "")
        else:
            world += _news(old, new)
    lines = [clip(line, _LINE_LENGTH) for line in (*lines, *_packed(world)) if line]
    return (
        lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…and more, which /world shows"]
    )


def asking(check: Check) -> str:
    target = f" vs {check.difficulty}" if check.difficulty is not None else ""
    return f"🎲 {check.character} to roll {check.label} ({check.dice}{target}). At stake: {check.stakes}"


async def history(sql: Sql, viewer: Viewer, entity: Entity) -> list[Logged]:
    """Newest first."""
    names = await players.names(sql)
    log = await events.history(sql, viewer, entity.id)
    found = []
    for (turn, _, player_id, reason), group in groupby(
        log, lambda each: (each.turn, each.take_key, each.player_id, each.reason)
    ):
        made = list(group)[::-1]
        said = (describe(entity.kind, each.field, *_values(each, viewer)) for each in made)
        change = "created" if any(each.field == "kind" for each in made) else " · ".join(filter(None, said))
        author = names.get(player_id, "A former player") if player_id else "GM"
        found.append(Logged(turn, author, change, reason))
    return [each for each in found if each.change]


def _values(event: Event, viewer: Viewer) -> list[Any]:
    """Its before and after. A rewind can leave a private line as what a public one of its name replaced."""
    return [
        value and entities.seen_by(viewer, {event.field: value}).get(event.field)
        for value in (event.before, event.after)
    ]


def describe(kind: EntityKind, field: str, before: Any, after: Any) -> str:
    if field.startswith(ENTRY):
        return _entry_change(entry_of(before), entry_of(after))
    if field == "done":
        return DONE[kind] if after else "brought back"
    if field in _FLAGS:
        return _FLAGS[field][bool(after)]
    if field == "text":
        return f"{field_title(kind, field)} {'changed' if after else 'cleared'}"
    blank = 0 if field in ("value", "round") else "none"
    return f"{field_title(kind, field)} {_shown(before or blank)} → {_shown(after or blank)}"


def field_title(kind: EntityKind, field: str) -> str:
    if field == "text":
        return "notes" if kind in (EntityKind.CHARACTER, EntityKind.NPC) else "text"
    return {"done": "status", "dead": "fate", "hidden": "secrecy", **_TITLES}.get(field, field)


def _shown(value: Any) -> str:
    return clip(", ".join(value) if isinstance(value, list) else str(value), 100)


def _entry_change(old: Entry | None, new: Entry | None) -> str:
    entry = new or old
    if entry is None:
        return ""
    name = entry.name
    if entry.section is Section.CONDITION:
        return "" if old and new else f"{'now' if new else 'no longer'} {name}"
    if entry.section is Section.ITEM or (entry.section is Section.MONEY and not (old and new)):
        gained = (new.count if new else 0) - (old.count if old else 0)
        return f"{'+' if gained > 0 else '−'}{abs(gained):,} {name}" if gained else ""
    if new is None:
        return f"{name} removed"
    in_full = entry.section is Section.RESOURCE and (old is None or old.maximum != new.maximum)
    values = [
        each.text or (f"{each.count:,}/{each.maximum:,}" if in_full else f"{each.count:,}")
        for each in (old, new)
        if each
    ]
    return f"{name} {' → '.join(values)}" if len(set(values)) == len(values) else ""


def _as_seen(entity: Entity | None, viewer: Viewer) -> Entity | None:
    if entity is None or entity.hidden or entity.audience not in (None, viewer.player_id):
        return None
    return entity_of(entity.id, entities.seen_by(viewer, fields_of(entity)))


def differences(old: Entity, new: Entity) -> list[str]:
    before, after = fields_of(old), fields_of(new)
    changed = [name for name in before | after if before.get(name) != after.get(name) and name != "done"]
    changed.sort(key=lambda name: (name == "dead", not name.startswith(f"{ENTRY}resource")))
    return [said for name in changed if (said := describe(new.kind, name, before.get(name), after.get(name)))]


def _arrival(sheet: Sheet) -> str:
    health = sheet.health
    return f"joins with {health.name} {health.count}/{health.maximum}" if health else "joins"


def _news(old: Entity | None, new: Entity) -> Iterator[str]:
    icon = ICONS[new.kind]
    if isinstance(new, Scene):
        was = old if isinstance(old, Scene) else Scene()
        if new.place and new.place != was.place:
            yield f"{icon} {new.place}"
        if new.time and new.time != was.time:
            yield f"🕰️ {new.time}"
        if was.order and not new.order:
            yield "⚔️ The fight is over"
    elif isinstance(new, Pin):
        yield f"{icon} {one_line(new.text)}"
    elif isinstance(new, File):
        yield f"{icon} {new.name}{' updated' if old else ''}"
    elif isinstance(new, Tracker) and isinstance(old, Tracker) and old.value != new.value:
        size = f"/{new.maximum}" if new.maximum else ""
        yield f"{icon} {new.name} {old.value} → {new.value}{size}{f', {DONE[new.kind]}' if new.done else ''}"
    elif isinstance(new, Tracker):
        yield f"{'✅' if new.done else icon} {headline(new)}{' updated' if old and not new.done else ''}"


def _packed(pieces: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < _LINE_LENGTH // 2:
            lines[-1] += f" · {piece}"
        else:
            lines.append(piece)
    return lines
