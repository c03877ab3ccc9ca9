"""State Cards, and an index of their keys."""

import json
from collections.abc import Iterator
from dataclasses import replace

from bot.domain.cards import Card, Logic, pattern_of
from bot.domain.name_matcher import anchor, needle
from bot.domain.people import Viewer
from bot.domain.story import Text
from bot.store.campaign import revisions
from bot.store.campaign.visibility import eyes
from bot.store.sqlite.database import Row, Runs, Sql

_FLAGS = ("always_on", "enabled", "hidden", "case_sensitive", "whole_words")
_FROM = "FROM cards JOIN revisions ON revisions.id = revision_id WHERE (:sees_hidden OR NOT hidden)"
_SELECT = f"SELECT cards.*, text {_FROM}"
_BEST_FIRST = "ORDER BY priority DESC, cards.id"
_NAMED = "(instr(lower(name), lower(:find)) OR instr(lower(keys), lower(:find)))"


def _card(row: Row) -> Card:
    return Card(
        name=row["name"],
        text=row["text"],
        keys=tuple(json.loads(row["keys"])),
        secondary=tuple(json.loads(row["secondary"])),
        logic=Logic(row["logic"]),
        priority=row["priority"],
        id=row["id"],
        **{flag: bool(row[flag]) for flag in _FLAGS},
    )


async def get(sql: Sql, viewer: Viewer, card_id: int) -> Card | None:
    """Fetch a card by id, if the viewer may see it."""
    row = await sql.one(f"{_SELECT} AND cards.id = :id", eyes(viewer, id=card_id))
    return _card(row) if row else None


async def listed(sql: Sql, viewer: Viewer, *, find: str = "", offset: int = 0, limit: int = -1) -> list[Card]:
    """List the cards that the viewer may see, in the order they were made. `find` is part of a name or key."""
    rows = await sql.all(
        f"{_SELECT} AND {_NAMED} ORDER BY cards.id LIMIT :limit OFFSET :offset",
        eyes(viewer, find=find, limit=limit, offset=offset),
    )
    return [_card(row) for row in rows]


async def count(sql: Sql, viewer: Viewer, *, find: str = "") -> int:
    """Count the cards that `listed` would give with no limit."""
    return int(await sql.value(f"SELECT count(*) {_FROM} AND {_NAMED}", eyes(viewer, find=find)))


async def always_on(sql: Sql, viewer: Viewer) -> list[Card]:
    """The enabled cards that every prompt has, highest priority first."""
    return [
        _card(row)
        for row in await sql.all(f"{_SELECT} AND always_on AND enabled {_BEST_FIRST}", eyes(viewer))
    ]


async def candidates(sql: Sql, viewer: Viewer, haystack: str) -> list[Card]:
    """The cards that a scene may trigger, before letter case, patterns and secondary keys are looked at."""
    rows = await sql.all(
        f"""{_SELECT} AND cards.id IN (
                SELECT card FROM card_keys
                WHERE anchor IN (SELECT value FROM json_each(:anchors)) AND instr(:haystack, needle))
            {_BEST_FIRST}""",
        eyes(viewer, anchors=json.dumps(list(set(haystack.split(" ")))), haystack=haystack),
    )
    return [_card(row) for row in rows]


async def put(sql: Sql, card: Card, tokens: int) -> Card:
    """Add the card, or replace the one with its id."""
    was = await sql.one(
        "SELECT revision_id, text FROM cards JOIN revisions ON revisions.id = revision_id WHERE cards.id = ?",
        (card.id,),
    )
    if was and was["text"] == card.text:
        revision = was["revision_id"]
    else:
        revision = await revisions.add(sql, Text(card.text, tokens), was["revision_id"] if was else None)
    if was:
        await sql.run("DELETE FROM cards WHERE id = ?", (card.id,))
    keys, secondary = (json.dumps(each, ensure_ascii=False) for each in (card.keys, card.secondary))
    card_id = await sql.value(
        f"""INSERT INTO cards (id, name, revision_id, keys, secondary, logic, priority, {", ".join(_FLAGS)})
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (card.id or None, card.name, revision, keys, secondary, card.logic, card.priority,
         *(getattr(card, flag) for flag in _FLAGS)), runs=Runs.ON_LOOP,
    )  # fmt: skip
    if card.enabled and not card.always_on:
        rows = [(*each, card_id) for each in _index(card)]
        await sql.many("INSERT OR IGNORE INTO card_keys VALUES (?, ?, ?)", rows)
    return replace(card, id=card_id)


async def remove(sql: Sql, card_id: int) -> None:
    """Delete a card, with every wording of its text."""
    rows = await sql.all(
        "DELETE FROM cards WHERE id = ? RETURNING revision_id", (card_id,), runs=Runs.ON_THREAD
    )
    await revisions.forget(sql, (row[0] for row in rows))


def _index(card: Card) -> Iterator[tuple[str, str]]:
    for key in card.keys:
        if pattern_of(key):
            yield "", " "
        elif longest := anchor(key):
            yield longest if card.whole_words else "", needle(key, whole_words=card.whole_words)
