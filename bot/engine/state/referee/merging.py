"""Makes a change to the pieces again, on top of pieces that have changed in other ways meanwhile."""

from dataclasses import fields, replace
from typing import TypeVar

from bot.domain.state import COUNTED_SECTIONS, Entity, Entry, Scene, Section, Sheet, Tracker
from bot.engine.rules.stat_names import is_count
from bot.engine.state.referee.board import Pieces

E = TypeVar("E", bound=Entity)
_OF_A_FIGHT = ("fight", "fighters", "order", "acting", "up", "round", "decisions")


def merged(was: Pieces, now: Pieces, onto: Pieces) -> Pieces:
    """Make the changes from `was` to `now` on other pieces."""
    sheets, trackers = dict(onto.sheets), dict(onto.trackers)
    for key, sheet in now.sheets.items():
        sheets[key] = (
            merged_thing(was.sheets[key], sheet, sheets[key])
            if key in was.sheets and key in sheets
            else sheets.get(key, sheet)
        )
    for key, tracker in now.trackers.items():
        is_shared = key in was.trackers and key in trackers
        trackers[key] = merged_thing(was.trackers[key], tracker, trackers[key]) if is_shared else tracker
    return Pieces(sheets, merged_thing(was.scene, now.scene, onto.scene), trackers)


def merged_thing(was: E, now: E, onto: E) -> E:
    """Set the fields that changed. Counts move by as much as they moved, from wherever they are."""
    changed = {
        each.name: getattr(now, each.name)
        for each in fields(now)
        if each.compare and getattr(now, each.name) != getattr(was, each.name)
    }
    if isinstance(was, Sheet) and isinstance(now, Sheet) and isinstance(onto, Sheet) and "entries" in changed:
        lines = dict(onto.entries)
        for key in {**was.entries, **now.entries}:
            old, new = was.entries.get(key), now.entries.get(key)
            if old != new and (line := _merged_line(old, new, lines.pop(key, None))):
                lines[key] = line
        changed["entries"] = lines
    if (
        isinstance(was, Tracker)
        and isinstance(now, Tracker)
        and isinstance(onto, Tracker)
        and "value" in changed
    ):
        changed["value"] = min(max(onto.value + now.value - was.value, 0), onto.maximum)
        changed["done"] = changed.get("done", onto.done and not onto.value == onto.maximum > changed["value"])
    if isinstance(was, Scene) and isinstance(onto, Scene) and was.fighters and not onto.fighters:
        changed = {
            name: value for name, value in changed.items() if name not in _OF_A_FIGHT
        }  # it was ended by hand
    if isinstance(now, Scene) and changed.keys() & {"fighters", "acting"}:
        changed |= {"fighters": now.fighters, "order": now.order, "acting": now.acting, "up": now.up}
    return replace(onto, **changed) if changed else onto


def _merged_line(old: Entry | None, new: Entry | None, held: Entry | None) -> Entry | None:
    line = new or old
    if line is None or line.section not in COUNTED_SECTIONS or held == old:
        return new
    was, now, base = (each or replace(line, count=0, maximum=0) for each in (old, new, held))
    count, maximum = (
        max(base.count + now.count - was.count, 0),
        max(base.maximum + now.maximum - was.maximum, 0),
    )
    if line.section is Section.RESOURCE and not is_count(line.name):
        count = min(count, max(maximum, base.count, now.count))
    return replace(base, count=count, maximum=maximum) if count or line.section is not Section.ITEM else None
