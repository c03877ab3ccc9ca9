"""The log of changes to state. Whatever changes the log here brings the entities up to date with it."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import astuple, replace
from itertools import groupby
from typing import Any

from bot.domain.people import Viewer
from bot.domain.state import SCENE_ID, Amount, Author, Entity, EntityKind, Event, Reason, Scene
from bot.domain.state_fields import entity_of
from bot.store.campaign import entities
from bot.store.campaign.entities import E
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Row, Sql

_THESE = "id IN (SELECT value FROM json_each(:ids))"
_COLUMNS = """turn, take_key, player_id, entity, field, before, after, reason, reason_key, hidden, audience,
    count_by, maximum_by, author, source_turn"""


def _dump(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)


def _load(text: str | None) -> Any:
    return None if text is None else json.loads(text)


def _event(row: Row) -> Event:
    values: dict[str, Any] = dict(row)
    key = values.pop("reason_key")
    values |= {"before": _load(row["before"]), "after": _load(row["after"]), "hidden": bool(row["hidden"])}
    values |= {"reason": Reason[key.upper()] if key else row["reason"], "author": Author(row["author"])}
    return Event(**values)


async def _select(sql: Sql, condition: str, **values: Any) -> list[Event]:
    rows = await sql.all(
        f"""SELECT entity, field, before, after, turn, take_key, player_id, reason, reason_key, hidden, audience, id,
                   author, source_turn
            FROM events WHERE {condition}""",
        values,
    )
    return [_event(row) for row in rows]


async def add(sql: Sql, events: Sequence[Event]) -> None:
    """Append events to the log, and make their changes."""
    await sql.many(
        f"INSERT INTO events ({_COLUMNS}) VALUES ({', '.join('?' * 15)})",
        [
            (each.turn, each.take_key, each.player_id, each.entity, each.field, _dump(each.before), _dump(each.after),
             *(("", each.reason.name.lower()) if isinstance(each.reason, Reason) else (each.reason, None)),
             each.hidden, each.audience, *(astuple(each.amount) if each.amount else (None, None)),
             each.author, each.source_turn)
            for each in events
        ],
    )  # fmt: skip
    await entities.assign(sql, [(each.entity, each.field, each.after) for each in events])


async def newest(sql: Sql) -> int:
    """Give the id of the newest event, or 0."""
    return int(await sql.value("SELECT coalesce(max(id), 0) FROM events"))


async def history(sql: Sql, viewer: Viewer, entity_id: str) -> list[Event]:
    """List a thing's events.

    Newest first. What was changed while a thing was hidden stays hidden after it is revealed.
    """
    if await entities.get(sql, viewer, entity_id, Entity) is None:
        return []
    return await _select(
        sql,
        f"""entity = :entity AND live AND {VISIBLE} AND (:sees_hidden OR NOT hidden) ORDER BY id DESC""",
        **eyes(viewer, entity=entity_id),
    )


async def as_of(sql: Sql, viewer: Viewer, entity: E, version: int) -> E:
    """A thing as it was at an earlier version, or as it is if that version has been rewound away."""
    if version == entity.version:
        return entity
    rows = await sql.all(
        "SELECT field, after, max(id) FROM events WHERE entity = ? AND id <= ? AND live GROUP BY field",
        (entity.id, version),
    )
    fields = {row["field"]: _load(row["after"]) for row in rows if row["after"] is not None}
    then = entity_of(entity.id, entities.seen_by(viewer, fields), version)
    if isinstance(then, Scene):
        then = await entities.with_fighters(sql, then)
    return then if isinstance(then, type(entity)) else entity


async def of_take(sql: Sql, take_key: str, *, live: bool) -> list[Event]:
    """List a take's events that stand, or those that were taken back."""
    return await _select(sql, "take_key = :take AND live = :live ORDER BY id", take=take_key, live=live)


async def after_turn(sql: Sql, turn: int, *, live_only: bool = False) -> list[Event]:
    """List the events dated after a turn."""
    return await _select(sql, "turn > :turn AND live >= :live ORDER BY id", turn=turn, live=live_only)


async def derived_from(sql: Sql, first: int) -> list[Event]:
    """List what background work changed on the strength of that turn or a later one."""
    return await _select(sql, "source_turn >= :first ORDER BY id", first=first)


async def of_scenes(sql: Sql) -> list[Event]:
    """List the events of every scene, live or not, oldest first."""
    return await _select(
        sql, "(entity = :main OR entity GLOB :others) ORDER BY id", main=SCENE_ID, others=f"{SCENE_ID}:*"
    )


async def of_briefs(sql: Sql) -> list[Event]:
    """List the events of every scene's brief."""
    return await _select(sql, "entity GLOB :briefs ORDER BY id", briefs=f"{EntityKind.BRIEF}:*")


async def by_hand(sql: Sql, after: int) -> list[Event]:
    """What people have changed since an event."""
    return await _select(sql, "id > :after AND player_id IS NOT NULL ORDER BY id", after=after)


async def concerning(sql: Sql, player_id: str) -> list[Event]:
    """All that was private to a player, and the whole history of their characters and pins."""
    theirs = "SELECT entity FROM events WHERE field IN ('player_id', 'audience') AND after = json_quote(:id)"
    return await _select(sql, f"audience = :id OR entity IN ({theirs}) ORDER BY id", id=player_id)


async def histories_touched_by(sql: Sql, player_id: str) -> list[list[Event]]:
    """All the events of each thing that the player has changed by hand."""
    found = await _select(
        sql, "entity IN (SELECT entity FROM events WHERE player_id = :id) ORDER BY entity, id", id=player_id
    )
    return [list(history) for _, history in groupby(found, lambda each: each.entity)]


async def rewrite(sql: Sql, events: Sequence[Event]) -> None:
    """Store each event's `after` in place of the one that it had."""
    await sql.many(
        "UPDATE events SET after = ? WHERE id = ?", [(_dump(each.after), each.id) for each in events]
    )
    await _settle(sql, events)


async def set_live(sql: Sql, events: Sequence[Event], *, live: bool) -> None:
    """Take events back, or make them stand again."""
    await sql.run(f"UPDATE events SET live = :live WHERE {_THESE}", _ids(events) | {"live": live})
    await _settle(sql, events)


async def delete(sql: Sql, events: Sequence[Event]) -> None:
    """Delete the events, and every later one about a thing that they made."""
    made = {each.entity for each in events if each.field == "kind" and each.after is not None}
    first = min((each.id for each in events), default=0)
    about_them = "entity IN (SELECT value FROM json_each(:made)) AND id >= :first"
    gone = [*events, *await _select(sql, about_them, made=json.dumps(list(made)), first=first)]
    await sql.run(f"DELETE FROM events WHERE {_THESE}", _ids(gone))
    await _settle(sql, gone)


async def repeat(sql: Sql, events: Sequence[Event]) -> None:
    """Move events that are not live to the end of the log, and make them again there."""
    await sql.run(
        f"INSERT INTO events ({_COLUMNS}) SELECT {_COLUMNS} FROM events WHERE {_THESE} ORDER BY id",
        _ids(events),
    )
    await sql.run(f"DELETE FROM events WHERE {_THESE}", _ids(events))
    await _settle(sql, events)


async def redo_amounts(
    sql: Sql, changed: Collection[Event], moved: Callable[[Event, int | None], Any]
) -> None:
    """After a rewind of these events, work out again where the GM's later gains and losses leave each number.

    `moved` gives an event's new `after`, and is told the size of a clock.
    """
    rows = await sql.all(
        """SELECT events.id, entity, field FROM json_each(?) CROSS JOIN events
           ON entity = json_extract(value, '$.entity') AND field = json_extract(value, '$.field')
               AND events.id >= json_extract(value, '$.since')
           WHERE live AND count_by IS NOT NULL ORDER BY events.id""",
        (json.dumps(_places(changed)),),
    )
    for event_id, entity, field in rows:
        # Read one at a time, as each one's `before` follows from the last one's `after`.
        ((before, after, count, maximum, segments),) = await sql.all(
            """SELECT before, after, count_by, coalesce(maximum_by, 0),
                      (SELECT json_extract(fields, '$.maximum') FROM entities WHERE id = entity AND kind = ?)
               FROM events WHERE id = ?""",
            (EntityKind.CLOCK, event_id),
        )
        event = Event(
            entity,
            field,
            _load(before),
            _load(after),
            0,
            None,
            None,
            id=event_id,
            amount=Amount(count, maximum),
        )
        if (now := moved(event, segments)) != event.after:
            await rewrite(sql, [replace(event, after=now)])


async def bring_back_to(sql: Sql, turn: int) -> None:
    """Date the events of turns that no longer exist to the turn that is now the latest."""
    await sql.run("UPDATE events SET turn = :turn WHERE turn > :turn", {"turn": turn})


@asynccontextmanager
async def attempt(sql: Sql) -> AsyncIterator[None]:
    """Inside a transaction: a block that raises leaves nothing behind."""
    await sql.run("SAVEPOINT attempt")
    try:
        yield
    except Exception:
        if sql.connection.in_transaction:  # a full disk has already rolled everything back
            await sql.run("ROLLBACK TO attempt")
            await sql.run("RELEASE attempt")
        raise
    await sql.run("RELEASE attempt")


def _ids(events: Iterable[Event]) -> dict[str, Any]:
    return {"ids": json.dumps([each.id for each in events])}


def _places(changed: Collection[Event]) -> list[dict[str, Any]]:
    """Each field that the events are about, with the first of them."""
    since: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for each in changed:
        since[each.entity, each.field].append(each.id)
    return [{"entity": entity, "field": field, "since": min(ids)} for (entity, field), ids in since.items()]


async def _settle(sql: Sql, changed: Collection[Event]) -> None:
    """Replay the fields that lost or regained events."""
    places = _places(changed)
    # A later event's `before` may hold words of an event that has gone, so it follows the new order.
    await sql.many(
        """UPDATE events SET (before, hidden) = (
               SELECT after, events.hidden OR coalesce(hidden, 0) FROM (SELECT 1) LEFT JOIN (
                   SELECT after, hidden FROM events AS earlier
                   WHERE entity = :entity AND field = :field AND earlier.id < events.id AND live
                   ORDER BY earlier.id DESC LIMIT 1))
           WHERE entity = :entity AND field = :field AND id >= :since""",
        places,
    )
    rows = await sql.all(
        """SELECT json_extract(value, '$.entity'), json_extract(value, '$.field'), (
               SELECT after FROM events
               WHERE entity = json_extract(value, '$.entity') AND field = json_extract(value, '$.field') AND live
               ORDER BY events.id DESC LIMIT 1)
           FROM json_each(?)""",
        (json.dumps(places),),
    )
    await entities.assign(sql, [(row[0], row[1], _load(row[2])) for row in rows])
