"""The time, the place, who is there, and the order of a fight."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, Viewer
from bot.domain.state import SHEETS, EntityKind, Scene, Sheet
from bot.engine.state.editor import StateEditor, tidy_name
from bot.engine.state.secret_names import revealed
from bot.engine.text import one_line, within
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql

CAST_LIMIT = 30
SETTING_LIMIT = 100


def with_setting(scene: Scene, time: str | None, place: str | None, present: Sequence[str] | None) -> Scene:
    """What is None stays as it is."""
    return replace(
        scene,
        time=scene.time if time is None else within(one_line(time), SETTING_LIMIT, "The time"),
        place=scene.place if place is None else within(one_line(place), SETTING_LIMIT, "The place"),
        present=scene.present if present is None else _cast(present),
    )


async def set_fight(
    desk: StateEditor, fighters: Sequence[Sheet], up: Sheet | None, *, passing: bool = True
) -> None:
    """With no fighters the fight ends, and the GM's characters who fell in it leave play.

    Unless the turn is `passing`, this is a correction, and the round stays as it is.
    """
    scene = await entities.scene(desk.sql)
    if not fighters:
        fallen = [each for each in await sheets_of(desk.sql, EVERYONE, scene.order) if each.down]
        fallen = [each for each in fallen if each.kind is EntityKind.NPC]
        for sheet in fallen:
            await desk.save(sheet, replace(sheet, done=True))
        present = tuple(name for name in scene.present if all(name != each.name for each in fallen))
        await desk.save(scene, replace(scene, present=present, order=(), up="", round=0))
        return
    fighters = [await revealed(desk, each) for each in {each.id: each for each in fighters}.values()]
    for each in fighters:
        if each.secret or (each.kind is EntityKind.NPC and not each.health):
            raise LongtaleError(
                "{name} needs a sheet with HP that everyone can see before they can fight.", name=each.name
            )
    order = _cast([each.name for each in fighters])
    acting = up.name if up else order[0]
    if acting not in order:
        raise LongtaleError("{acting} is not in the turn order.", acting=acting)
    # With one player at the table, the turn goes all the way round within a single reply.
    came_round = (
        passing
        and scene.up in order
        and (
            order.index(acting) < order.index(scene.up)
            or (acting == scene.up and order == scene.order and desk.at_first(scene) == scene)
        )
    )
    await desk.save(scene, replace(scene, order=order, up=acting, round=max(scene.round + came_round, 1)))


async def sheets_of(sql: Sql, viewer: Viewer, names: Sequence[str]) -> list[Sheet]:
    """Of those who have one, in the order of their names. Of namesakes, the one in play or else the newest."""
    found = await entities.named(sql, viewer, Sheet, names, SHEETS) if names else []
    by_name = {each.name.casefold(): each for each in reversed(found)}
    return [by_name[name] for name in dict.fromkeys(map(str.casefold, names)) if name in by_name]


async def fight_line(sql: Sql) -> str:
    """Who is up and who is next, or nothing outside a fight."""
    scene = await entities.scene(sql)
    if not scene.order:
        return ""
    fighters = await sheets_of(sql, EVERYONE, scene.order)
    # A player's character at 0 HP still has a turn, if only to cling on.
    following = scene.next_up(
        [each.name for each in fighters if each.dead or (each.down and not each.player_id)]
    )
    return f"⚔️ Round {scene.round or 1} · {scene.up} is up{f' · {following} is next' if following else ''}"


def _cast(names: Sequence[str]) -> tuple[str, ...]:
    cast = tuple(dict.fromkeys(tidy_name(name) for name in names if name.strip()))
    if len(cast) > CAST_LIMIT:
        raise LongtaleError("A scene can name {limit} at most. Count a crowd as one.", limit=CAST_LIMIT)
    return cast
