"""A scene's time and place, and who is there. Its fight is in `fights.py`."""

from collections.abc import Sequence, Sized
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.people import Viewer
from bot.domain.state import SHEETS, Scene, Sheet
from bot.engine.state.editor import tidy_name
from bot.engine.text import one_line, within
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql

CAST_LIMIT = 30
SETTING_LIMIT = 100


def with_setting(scene: Scene, time: str | None, place: str | None, present: Sequence[str] | None) -> Scene:
    """Set a scene's time, place and cast. What is None stays as it is."""
    return replace(
        scene,
        time=scene.time if time is None else within(one_line(time), SETTING_LIMIT, "The time"),
        place=scene.place if place is None else within(one_line(place), SETTING_LIMIT, "The place"),
        present=scene.present if present is None else _cast(present),
    )


async def cast_sheets(sql: Sql, viewer: Viewer, scene: Scene) -> list[Sheet]:
    """Find the sheets of all who are in a scene: fighters by their ids, and then the others by name."""
    others = [name for name in scene.present if name not in scene.order]
    found = [*await fighters_sheets(sql, viewer, scene), *await sheets_of(sql, viewer, others)]
    return list({each.id: each for each in found}.values())


async def fighters_sheets(sql: Sql, viewer: Viewer, scene: Scene) -> list[Sheet]:
    """Find the sheets of a scene's fighters, in their order."""
    ids = [each.id for each in scene.fighters]
    return sorted(
        await entities.several(sql, viewer, ids, Sheet) if ids else [], key=lambda each: ids.index(each.id)
    )


async def sheets_of(sql: Sql, viewer: Viewer, names: Sequence[str]) -> list[Sheet]:
    """Find the sheets with these names, in that order. Of namesakes, the one in play or else the newest."""
    found = await entities.named(sql, viewer, Sheet, names, SHEETS) if names else []
    by_name = {each.name.casefold(): each for each in reversed(found)}
    return [by_name[name] for name in dict.fromkeys(map(str.casefold, names)) if name in by_name]


def require_small_cast(cast: Sized) -> None:
    """Refuse more people than a scene can name."""
    if len(cast) > CAST_LIMIT:
        raise LongtaleError("A scene can name {limit} at most. Count a crowd as one.", limit=CAST_LIMIT)


def _cast(names: Sequence[str]) -> tuple[str, ...]:
    cast = tuple(dict.fromkeys(tidy_name(name) for name in names if name.strip()))
    require_small_cast(cast)
    return cast
