"""Sheets, trackers, files, pins and scenes as they are now. They change only through `events.py`."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bot.domain.name_matcher import anchor
from bot.domain.people import EVERYONE, Viewer
from bot.domain.state import ENTITY_KINDS, SCENE_ID, SHEETS, Entity, EntityKind, Fighter, Scene, Sheet
from bot.domain.state_fields import ENTRY, entity_of, kind_of
from bot.domain.words import fold, words
from bot.store.campaign.mentions import like
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Sql

E = TypeVar("E", bound=Entity)

_SEEN = f"kind IS NOT NULL AND {VISIBLE} AND (:sees_hidden OR NOT hidden)"
_KINDS = "kind IN (SELECT value FROM json_each(:kinds))"
_IDS = "id IN (SELECT value FROM json_each(:ids))"


async def _select(sql: Sql, viewer: Viewer, shape: type[E], condition: str, **values: Any) -> list[E]:
    rows = await sql.all(
        f"SELECT id, fields, version FROM entities WHERE {_SEEN} AND {condition}", eyes(viewer, **values)
    )
    found = (entity_of(row["id"], seen_by(viewer, json.loads(row["fields"])), row["version"]) for row in rows)
    whole = [await with_fighters(sql, each) if isinstance(each, Scene) else each for each in found]
    return [each for each in whole if isinstance(each, shape)]


async def with_fighters(sql: Sql, stored: Scene) -> Scene:
    """Give a scene's fighters their present names, and ids to those that an earlier release stored by name."""
    if not (stored.fighters or stored.acting):
        return stored
    order = await _identified(sql, stored, "order", stored.fighters)
    acting = await _identified(sql, stored, "up", [stored.acting] if stored.acting else [])
    sheets = await several(sql, EVERYONE, (each.id for each in order + acting), Sheet)
    now = {each.id: Fighter(each.id, each.name) for each in sheets}
    # An order that a person corrected outlives the take that made an enemy. Another take's has another id.
    lost = [each.name for each in order + acting if each.id not in now]
    found = await named(sql, EVERYONE, Sheet, lost, SHEETS) if lost else []
    heirs = {
        each.name.casefold(): Fighter(each.id, each.name) for each in reversed(found) if each.id not in now
    }
    order, acting = (
        [now.get(each.id) or heirs.get(each.name.casefold(), each) for each in side]
        for side in (order, acting)
    )
    return stored.with_fight(order, next(iter(acting), None))


async def _identified(sql: Sql, stored: Scene, field: str, fighters: Sequence[Fighter]) -> list[Fighter]:
    """A bare name means whoever had it when it was stored: of namesakes, the one in play or else the newest."""
    if all(each.id for each in fighters):
        return list(fighters)
    rows = await sql.all(
        f"""SELECT id, (
                SELECT json_extract(after, '$') FROM events AS naming
                WHERE entity = entities.id AND field = 'name' AND live AND naming.id < (
                    SELECT max(id) FROM events WHERE entity = :scene AND field = :field AND live AND id <= :version)
                ORDER BY naming.id DESC LIMIT 1)
            FROM entities WHERE {_SEEN} AND {_KINDS} ORDER BY done DESC, born""",
        eyes(EVERYONE, kinds=json.dumps(SHEETS), scene=stored.id, field=field, version=stored.version),
    )
    ids = {name.casefold(): sheet_id for sheet_id, name in rows if name}
    return [replace(each, id=each.id or ids.get(each.name.casefold(), "")) for each in fighters]


def seen_by(viewer: Viewer, fields: dict[str, Any]) -> dict[str, Any]:
    """Give stored fields without the lines of a sheet that are private to someone else."""
    return {
        name: value
        for name, value in fields.items()
        if viewer.sees_private
        or not name.startswith(ENTRY)
        or value.get("audience") in (None, viewer.player_id)
    }


async def get(sql: Sql, viewer: Viewer, entity_id: str, shape: type[E]) -> E | None:
    """Read a thing by its id, if it has this shape and the viewer may see it."""
    return next(iter(await _select(sql, viewer, shape, "id = :id", id=entity_id)), None)


async def several(sql: Sql, viewer: Viewer, ids: Iterable[str], shape: type[E]) -> list[E]:
    """Read the things with these ids, oldest first."""
    return await _select(sql, viewer, shape, f"{_IDS} ORDER BY born", ids=json.dumps(list(ids)))


async def scene(sql: Sql, scene_id: str = SCENE_ID) -> Scene:
    """Read a scene. It is never hidden, and is blank until something in it is set."""
    return await get(sql, EVERYONE, scene_id, Scene) or Scene(id=scene_id)


async def scenes(sql: Sql) -> list[Scene]:
    """List every scene in which something is set."""
    return await every(sql, EVERYONE, Scene, [EntityKind.SCENE])


async def current(sql: Sql, viewer: Viewer, shape: type[E], *kinds: EntityKind) -> list[E]:
    """List the things of these kinds that are not done, oldest first."""
    return await _select(sql, viewer, shape, f"{_KINDS} AND done = 0 ORDER BY born", kinds=json.dumps(kinds))


async def every(sql: Sql, viewer: Viewer, shape: type[E], kinds: Sequence[EntityKind]) -> list[E]:
    """List the things of these kinds, done or not, oldest first."""
    return await _select(sql, viewer, shape, f"{_KINDS} ORDER BY born", kinds=json.dumps(kinds))


async def secret(sql: Sql, viewer: Viewer, shape: type[E], kinds: Sequence[EntityKind]) -> list[E]:
    """List the things of these kinds that are hidden or private, done or not."""
    return await _select(
        sql, viewer, shape, f"{_KINDS} AND (hidden OR audience IS NOT NULL)", kinds=json.dumps(kinds)
    )


async def with_timed_lines(sql: Sql, viewer: Viewer, kinds: Sequence[EntityKind]) -> list[Sheet]:
    """List the sheets in play that have a condition which ends by itself."""
    condition = f"""{_KINDS} AND done = 0 AND instr(fields, '"until"')"""
    return await _select(sql, viewer, Sheet, condition, kinds=json.dumps(kinds))


async def shared_sheets(sql: Sql, viewer: Viewer) -> list[Sheet]:
    """List the sheets in play that belong to the whole party."""
    condition = "kind = :kind AND done = 0 AND json_extract(fields, '$.shared')"
    return await _select(sql, viewer, Sheet, condition, kind=EntityKind.NPC)


async def page(
    sql: Sql, viewer: Viewer, shape: type[E], kinds: Sequence[EntityKind], limit: int, skip: int = 0
) -> list[E]:
    """Read a page of things.

    Those that are done come last; before that, in the order of `kinds`, and then the newest first.
    """
    return await _select(
        sql,
        viewer,
        shape,
        f"""{_KINDS} ORDER BY done, instr(:kinds, '"' || kind || '"'), born DESC LIMIT :limit OFFSET :skip""",
        kinds=json.dumps(kinds),
        limit=limit,
        skip=skip,
    )


async def count(sql: Sql, viewer: Viewer, *kinds: EntityKind) -> int:
    """Count the things of these kinds that the viewer may see."""
    query = f"SELECT count(*) FROM entities WHERE {_SEEN} AND {_KINDS}"
    return int(await sql.value(query, eyes(viewer, kinds=json.dumps(kinds))))


async def named(
    sql: Sql,
    viewer: Viewer,
    shape: type[E],
    names: Iterable[str],
    kinds: Collection[EntityKind] = ENTITY_KINDS,
) -> list[E]:
    """Those with one of these names or aliases: the ones not done first, then the newest."""
    return await _select(
        sql,
        viewer,
        shape,
        # The + keeps SQLite from starting with every entity of the kind.
        f"""id IN (SELECT entity FROM entity_names WHERE name IN (SELECT value FROM json_each(:names)))
            AND +{_KINDS} ORDER BY done, born DESC""",
        names=json.dumps([fold(name) for name in names]),
        kinds=json.dumps(list(kinds)),
    )


async def search(
    sql: Sql, viewer: Viewer, shape: type[E], part: str, kinds: Collection[EntityKind], limit: int
) -> list[E]:
    """Those with this somewhere in a name or alias: the ones not done first, then the latest changed."""
    return await _select(
        sql,
        viewer,
        shape,
        f"""id IN (SELECT entity FROM entity_names WHERE instr(name, :part))
            AND {_KINDS} ORDER BY done, version DESC LIMIT :limit""",
        part=fold(part),
        kinds=json.dumps(list(kinds)),
        limit=limit,
    )


async def names_near(
    sql: Sql, viewer: Viewer, text: str, kinds: Sequence[EntityKind]
) -> list[tuple[str, str]]:
    """Name and id of whatever the text could be mentioning, found by index and not by reading every name."""
    rows = await sql.all(
        f"""SELECT name, entity FROM entity_names CROSS JOIN entities ON id = entity
            WHERE anchor IN (SELECT value FROM json_each(:words)) AND {_SEEN} AND {_KINDS}""",
        eyes(viewer, words=json.dumps(list(set(words(text)))), kinds=json.dumps(kinds)),
    )
    return [(row[0], row[1]) for row in rows]


async def mentioning(sql: Sql, viewer: Viewer, phrase: str, limit: int) -> list[Entity]:
    """Those that may have the phrase in any field: the scene and sheets first, then the latest changed."""
    return await _select(
        sql,
        viewer,
        Entity,
        f"fields LIKE :like ORDER BY {_KINDS} DESC, version DESC LIMIT :limit",
        like=like(phrase),
        kinds=json.dumps([EntityKind.SCENE, *SHEETS]),
        limit=limit,
    )


async def private_lines(sql: Sql, but_for: str | None) -> list[tuple[str, str]]:
    """The sheet's name and the line's, for every line that is private to anyone but this player."""
    rows = await sql.all(
        f"""SELECT json_extract(fields, '$.name'), json_extract(line.value, '$.name')
            FROM (SELECT fields FROM entities WHERE {_KINDS} AND instr(fields, '"audience"')),
                json_each(fields) AS line
            WHERE CASE WHEN line.type = 'object' THEN json_extract(line.value, '$.audience') != :player END""",
        {"kinds": json.dumps(SHEETS), "player": but_for or ""},
    )
    return [(row[0] or "", row[1]) for row in rows]


async def assign(sql: Sql, assignments: Sequence[tuple[str, str, Any]]) -> None:
    """Set each entity's field to a value, or unset it with None, once the log says so."""
    ids = list(dict.fromkeys(entity for entity, _, _ in assignments))
    rows = await sql.all(f"SELECT id, fields FROM entities WHERE {_IDS}", {"ids": json.dumps(ids)})
    things: dict[str, dict[str, Any]] = defaultdict(dict, {row[0]: json.loads(row[1]) for row in rows})
    for entity, field, value in assignments:
        things[entity][field] = value
    things = {
        each: {name: value for name, value in things[each].items() if value is not None} for each in ids
    }
    await sql.run(f"DELETE FROM entities WHERE {_IDS}", {"ids": json.dumps(ids)})
    things = {each: fields for each, fields in things.items() if fields}
    await sql.many(
        """INSERT INTO entities VALUES (
               ?1, ?2,
               (SELECT id FROM events WHERE entity = ?1 AND live ORDER BY id LIMIT 1),
               (SELECT id FROM events WHERE entity = ?1 AND live ORDER BY id DESC LIMIT 1),
               ?3, ?4, ?5, ?6)""",
        [
            (each, json.dumps(fields, ensure_ascii=False), kind_of(each, fields), fields.get("done", False),
             fields.get("hidden", False), fields.get("audience"))
            for each, fields in things.items()
        ],
    )  # fmt: skip
    await sql.many(
        "INSERT OR IGNORE INTO entity_names VALUES (?, ?, ?)",
        [
            (each, " ".join(parts), anchor(name))
            for each, fields in things.items()
            for name in (fields.get("name", ""), *fields.get("aliases", ()))
            if (parts := words(name))
        ],
    )
