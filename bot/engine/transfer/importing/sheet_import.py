"""Gives a player the character that they have brought: after a preview in Discord, or at once at the terminal."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from bot.domain.errors import LongtaleError
from bot.domain.people import GM, Person, Viewer
from bot.domain.state import Reason, Sheet
from bot.domain.state_fields import entity_of, fields_of
from bot.domain.words import fold
from bot.engine.party.membership import admit_to_edit
from bot.engine.party.player_names import characters_of
from bot.engine.rules.dnd5e.upkeep import as_saved
from bot.engine.state.editor import NAME_LIMIT, StateEditor, by_hand
from bot.engine.state.sheets import characters
from bot.engine.state.systems import choosing
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing.brought_sheets import OWNER, BroughtSheet, fitted_to
from bot.engine.transfer.importing.importer import Destination
from bot.engine.transfer.importing.sheet_merge import merged
from bot.store.campaign import events, meta, turns
from bot.store.sqlite.database import Sql

NEW = "new"  # in place of a sheet's id: the character is added, and no sheet is changed


@dataclass(frozen=True, slots=True, kw_only=True)
class SheetImport:
    """What an import does, or would do."""

    mark: str  # tells this import from the player's earlier ones
    source: str
    sheet: Sheet  # as it comes out
    updates: Sheet | None = None  # the character's sheet as it was
    replaces: Sheet | None = None  # a sheet that was given out and never changed
    could_update: Sheet | None = None  # the player's only character, who has another name
    not_understood: tuple[str, ...] = ()
    remark: str = ""


async def offer(table: Table, person: Person, brought: BroughtSheet) -> SheetImport:
    """Keep a character for their player to confirm, and say what confirming would do."""
    pending = _pending(table, person, brought)
    async with table.db.write() as sql:
        await admit_to_edit(table, sql, person)
        shelf = await _shelf(sql, person)
        await meta.put(sql, _key(person), shelf | {"pending": pending})
        return await _plan(sql, person, pending, shelf)


async def offered(table: Table, person: Person, mark: str, target: str = "") -> SheetImport:
    """Say again what confirming would do. `target` is the id of a sheet to update, or `NEW`."""
    async with table.db.read() as sql:
        shelf = await _shelf(sql, person)
        return await _plan(sql, person, _marked(shelf, mark), shelf, target)


async def confirm(table: Table, person: Person, mark: str, target: str = "") -> SheetImport:
    """Bring the character that was offered into play."""
    async with by_hand(table, person, Reason.SHEET_IMPORTED) as editor:
        shelf = await _shelf(editor.sql, person)
        return await _carry_out(editor, person, _marked(shelf, mark), shelf | {"pending": None}, target)


async def withdraw(table: Table, person: Person, mark: str) -> None:
    """Forget a character that was offered, unless another has taken its place."""
    async with table.db.write() as sql:
        shelf = await _shelf(sql, person)
        if (shelf.get("pending") or {}).get("mark") == mark:
            await meta.put(sql, _key(person), shelf | {"pending": None})


async def bring_in(table: Table, person: Person, brought: BroughtSheet) -> SheetImport:
    """Bring a character into play with no question."""
    async with by_hand(table, person, Reason.SHEET_IMPORTED) as editor:
        pending = _pending(table, person, brought)
        return await _carry_out(editor, person, pending, await _shelf(editor.sql, person))


async def bring_to(to: Destination, brought: BroughtSheet) -> tuple[Table, SheetImport]:
    """Do as `bring_in`. A campaign that has to be started plays the character's system."""
    found = await to.table()
    async with nullcontext(found) if found else to.new_table(brought.sheet.name) as table:
        if not found:
            await choosing.adopt(table, to.person, brought.system)
        return table, await bring_in(table, to.person, brought)


def _key(person: Person) -> str:
    return f"sheet import {person.id}"


async def _shelf(sql: Sql, person: Person) -> dict[str, Any]:
    """A player's `pending` import, and what the `last` one gave for each of their sheets."""
    return dict(await meta.get(sql, _key(person)) or {})


def _pending(table: Table, person: Person, brought: BroughtSheet) -> dict[str, Any]:
    sheet, remark = fitted_to(table.options, brought)
    lines = {
        key: replace(each, audience=person.id) if each.audience == OWNER else each
        for key, each in sheet.entries.items()
    }
    sheet = replace(
        sheet, entries=lines, name=clip(one_line(sheet.name if fold(sheet.name) else person.name), NAME_LIMIT)
    )
    return {
        "mark": table.house.new_key()[:8],
        "source": brought.source,
        "sheet": fields_of(sheet),
        "not_understood": brought.not_understood,
        "remark": str(remark or ""),
    }


def _marked(shelf: dict[str, Any], mark: str) -> dict[str, Any]:
    pending: dict[str, Any] = shelf.get("pending") or {}
    if pending.get("mark") != mark:
        raise LongtaleError("That import has been used or replaced. `/sheet view` shows your character.")
    return pending


def _stored(fields: dict[str, Any]) -> Sheet:
    sheet = entity_of("", fields)
    assert isinstance(sheet, Sheet)
    return sheet


async def _plan(
    sql: Sql, person: Person, pending: dict[str, Any], shelf: dict[str, Any], target: str = ""
) -> SheetImport:
    given, last = _stored(pending["sheet"]), shelf.get("last", {})
    theirs = await characters_of(sql, person.id)
    plan = SheetImport(
        mark=pending["mark"],
        source=pending["source"],
        sheet=given,
        not_understood=tuple(pending["not_understood"]),
        remark=pending["remark"],
    )
    if target == NEW:
        return plan
    # One who was renamed in play still has their old name in the file.
    same = [each for each in theirs if each.id == target] if target else [
        *(each for each in theirs if fold(each.name) == fold(given.name)),
        *(each for each in theirs if fold(last.get(each.id, {}).get("name", "")) == fold(given.name)),
    ]  # fmt: skip
    if target and not same:
        raise LongtaleError("That character is no longer in play. Import the sheet again.")
    for each in same[:1] or theirs:
        if await _is_unused(sql, each):
            kept = replace(
                given, id=each.id, player_id=person.id, chosen=each.chosen, rolls_own=each.rolls_own
            )
            return replace(plan, sheet=kept, replaces=each)
    if not same:
        return replace(plan, could_update=theirs[0] if len(theirs) == 1 else None)
    played = same[0]
    before = _stored(last[played.id]) if played.id in last else await _as_first_given(sql, person, played)
    sheet = merged(before, played, given)
    return replace(plan, sheet=as_saved(None, sheet) if sheet.build else sheet, updates=played)


async def _is_unused(sql: Sql, sheet: Sheet) -> bool:
    """Whether it is a starter sheet, or before the story opens a ready-made one, that nothing has changed."""
    picked = () if await turns.last_number(sql, GM) else (Reason.PICKED,)
    return await characters.is_only(sql, sheet, Reason.JOINED_PLAY, Reason.STARTER_SHEET, *picked)


async def _as_first_given(sql: Sql, person: Person, sheet: Sheet) -> Sheet:
    """Stand in for the last import, of a sheet that had none or came in an archive: its first, or its making."""
    viewer = Viewer(person.id)
    log = (await events.history(sql, viewer, sheet.id))[::-1]
    start = next((place for place, each in enumerate(log) if each.reason is Reason.SHEET_IMPORTED), 0)
    fields, version = set(), sheet.version
    for each in takewhile(lambda each: each.reason == log[start].reason, log[start:]):
        if each.field in fields:
            break
        fields.add(each.field)
        version = each.id
    return await events.as_of(sql, viewer, sheet, version)


async def _carry_out(
    editor: StateEditor, person: Person, pending: dict[str, Any], shelf: dict[str, Any], target: str = ""
) -> SheetImport:
    plan = await _plan(editor.sql, person, pending, shelf, target)
    sheet = plan.sheet
    if old := plan.updates or plan.replaces:
        if sheet.name != old.name:
            old = await characters.rename(editor, old, sheet.name)
        await editor.save(old, sheet)
    else:
        sheet = await characters.add_character(editor, person.id, sheet)
    in_play = {each.id for each in await characters_of(editor.sql, person.id)}
    last = {key: each for key, each in shelf.get("last", {}).items() if key in in_play}
    await meta.put(editor.sql, _key(person), shelf | {"last": last | {sheet.id: pending["sheet"]}})
    return replace(plan, sheet=sheet)
