"""What people do with trackers, files, pins and the scene.

Any player can add to them and correct them, and it is logged. Locking, hiding and deleting are the host's.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.state import (
    FILES,
    TRACKERS,
    Entity,
    EntityKind,
    File,
    Pin,
    Reason,
    Scene,
    Sheet,
    Tracker,
    is_scene,
)
from bot.domain.words import fold
from bot.engine.permissions import may, require
from bot.engine.state import fights, scenes
from bot.engine.state.editor import StateEditor, by_hand
from bot.engine.state.sheets import characters
from bot.engine.state.world import validation
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, tidy
from bot.store.campaign import entities, events

__all__ = ["FIELDS", "add", "delete", "edit", "flag", "form_texts", "is_question", "may_edit", "remember"]

# What a form can correct in each kind of thing.
FIELDS = {
    EntityKind.OBJECTIVE: ("name", "text"),
    EntityKind.NOTE: ("name", "text"),
    EntityKind.CLOCK: ("name", "value", "maximum", "text"),
    EntityKind.STANDING: ("name", "value", "text"),
    EntityKind.PROMISE: ("owed_by", "owed_to", "name", "text"),
    **dict.fromkeys(FILES, ("name", "aliases", "text")),
    EntityKind.PIN: ("text",),
    EntityKind.SCENE: ("time", "place", "present", "order", "up"),
}
_QUESTION = re.compile(
    r"""[?？؟][\s!"”'’)*_]*$|^¿|^(who|what|where|when|why|how|which)('s| (is|are|was|were|did|do|does|has|have))\b""",
    re.I,
)


def is_question(text: str) -> bool:
    """Say whether text to pin reads as a question."""
    return _QUESTION.search(one_line(text)) is not None


async def remember(table: Table, person: Person, fact: str) -> tuple[Pin, str]:
    """Pin a fact. Returns the pin, and a sentence on how many are in use."""
    async with by_hand(table, person) as editor:
        pin, count = await validation.pin_fact(editor, fact)
    used = f"{count} of {validation.PIN_LIMIT} pins in use."
    if not editor.made:
        return pin, f"That was already pinned. {used}"
    return (
        pin,
        f"{used} That was the last: `/world` can unpin some." if count == validation.PIN_LIMIT else used,
    )


def form_texts(thing: Entity) -> dict[str, str]:
    """Fill the form that corrects a thing."""
    values = {name: getattr(thing, name) for name in FIELDS[thing.kind]}
    return {
        name: "\n".join(value) if isinstance(value, tuple) else str(value) for name, value in values.items()
    }


def may_edit(table: Table, person: Person, thing: Entity) -> bool:
    """Say whether a person may correct a thing: not a locked file or another's pin, unless they host.

    Nobody corrects a handout, which its turn has shown.
    """
    if thing.kind not in FIELDS and not isinstance(thing, Sheet):
        return False
    is_anothers_pin = isinstance(thing, Pin) and thing.player_id not in (None, person.id)
    return may(person, table.campaign) or not (is_anothers_pin or (isinstance(thing, File) and thing.locked))


async def add(
    table: Table, person: Person, kind: EntityKind, texts: Mapping[str, str], *, hidden: bool = False
) -> Entity:
    """Add a tracker, file or pin from a form."""
    if kind is EntityKind.PIN:
        return (await remember(table, person, texts["text"]))[0]
    async with by_hand(table, person, Reason.ADDED, spoiled=hidden) as editor:
        blank = (Tracker if kind in TRACKERS else File)(id=editor.new_id(), kind=kind, hidden=hidden)
        new = await _sound(editor, _filled(blank, texts))
        await editor.save(None, new)
    return new


async def edit(
    table: Table,
    person: Person,
    entity_id: str,
    version: int,
    texts: Mapping[str, str],
    *,
    spoiled: bool = False,
) -> Entity:
    """Save a correction from a form.

    Only what differs from the form as it was opened counts, so what changed meanwhile is left alone.
    """
    async with by_hand(table, person, Reason.CORRECTED, spoiled=spoiled) as editor:
        old = (
            await entities.scene(editor.sql, entity_id)
            if is_scene(entity_id)
            else await _editable(editor, person, entity_id)
        )
        shown = form_texts(
            await events.as_of(editor.sql, editor.viewer, old, version) if version else Scene()
        )
        altered = {name: text for name, text in texts.items() if tidy(text) != tidy(shown[name])}
        new = _filled(old, altered)
        if isinstance(new, Scene):
            await _correct_scene(
                replace(editor, scene=new.id), new, fight=not altered.keys().isdisjoint(("order", "up"))
            )
        else:
            await editor.save(old, new := await _sound(editor, new))
    return new


async def flag(
    table: Table, person: Person, entity_id: str, name: str, on: bool, *, spoiled: bool = False
) -> None:
    """Switch a thing's `done`, `locked` or `hidden`."""
    if name != "done":
        require(person, table.campaign, "lock or hide things")
    async with by_hand(table, person, spoiled=spoiled) as editor:
        old = await _editable(editor, person, entity_id)
        change: dict[str, Any] = {name: on}
        await editor.save(old, replace(old, **change))


async def delete(table: Table, person: Person, entity_id: str, *, spoiled: bool = False) -> None:
    """Delete a pin, or as the host a tracker or file."""
    async with by_hand(table, person, spoiled=spoiled) as editor:
        old = await _editable(editor, person, entity_id)
        if not isinstance(old, Pin):
            require(person, table.campaign, "delete trackers and files")
        await editor.save(old, None)


async def _editable(editor: StateEditor, person: Person, entity_id: str) -> Entity:
    thing = await editor.get(entity_id, Entity)
    if isinstance(thing, Sheet):
        raise LongtaleError("A sheet is edited with `/sheet`.")
    if thing.kind not in FIELDS:
        raise LongtaleError("That stays as the GM wrote it.")
    if not may_edit(editor.table, person, thing):
        require(person, editor.table.campaign, "change a locked file or another player's pin")
    return thing


def _filled(thing: Entity, texts: Mapping[str, str]) -> Entity:
    values: dict[str, Any] = {}
    for name, text in texts.items():
        old = getattr(thing, name)
        if isinstance(old, tuple):
            names = (
                text.splitlines()
                if "\n" in text.strip() or text.strip() in old
                else re.split("[,;、，]", text)
            )
            values[name] = tuple(filter(None, map(one_line, names)))
        else:
            values[name] = _whole_number(text) if isinstance(old, int) else text
    return replace(thing, **values)


def _whole_number(text: str) -> int:
    try:
        return int(one_line(text).replace("−", "-").replace("–", "-") or 0)
    except ValueError:
        raise LongtaleError("“{text}” is not a whole number.", text=clip(text, 20)) from None


async def _sound(editor: StateEditor, thing: Entity) -> Entity:
    if isinstance(thing, Tracker):
        return validation.valid_tracker(thing)
    if not isinstance(thing, File):
        return replace(thing, text=validation.valid_fact(thing.text))
    file = validation.valid_file(thing)
    namesakes = [
        each
        for each in await entities.named(editor.sql, editor.viewer, File, [file.name], FILES)
        if fold(each.name) == fold(file.name)
    ]
    if namesakes and all(each.id != file.id for each in namesakes):
        raise LongtaleError(
            "There is already a file on {name}. Edit that one, or use another name.", name=file.name
        )
    return file


async def _correct_scene(editor: StateEditor, typed: Scene, *, fight: bool) -> None:
    old = await entities.scene(editor.sql, editor.scene)
    await editor.save(old, scenes.with_setting(old, typed.time, typed.place, typed.present))
    if not fight:
        return
    fighters = [await _fighter(editor, old, name) for name in typed.order]
    # Whoever was up may be the one who was taken out of the order.
    stays_up = typed.up != old.up or any(old.acting and each.id == old.acting.id for each in fighters)
    up = await _fighter(editor, old, typed.up) if fighters and typed.up.strip() and stays_up else None
    await fights.set_fight(editor, fighters, up, passing=False)


async def _fighter(editor: StateEditor, scene: Scene, name: str) -> Sheet:
    """A name that is in the order already means that fighter, whoever else has it."""
    listed = [
        each for each in await scenes.fighters_sheets(editor.sql, editor.viewer, scene) if each.name == name
    ]
    sheet = listed[0] if len(listed) == 1 else await characters.by_name(editor.sql, editor.viewer, name)
    if sheet is None:
        raise LongtaleError("Everyone in the turn order needs a sheet, and “{name}” has none.", name=name)
    return sheet
