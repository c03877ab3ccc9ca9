"""What people do with sheets. A player edits their own and the party's, and the host any."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.people import Person, Viewer
from bot.domain.phrases import Phrase
from bot.domain.state import SHEETS, EntityKind, Reason, Sheet
from bot.domain.words import fold
from bot.engine.party.player_names import character_of, characters_of
from bot.engine.permissions import is_behind_the_screen, may, require
from bot.engine.rules.systems import chosen_system
from bot.engine.state.changes import changes_between
from bot.engine.state.editor import StateEditor, by_hand
from bot.engine.state.enemy_health import veiled
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.parsing import sheet_parser
from bot.engine.state.sheets.parsing.stat_lines import plain
from bot.engine.table.table import Table
from bot.engine.text import tidy
from bot.engine.wording.changes import changes_text
from bot.store.campaign import entities, events
from bot.store.sqlite.database import Sql

__all__ = [
    "as_shown",
    "create",
    "edit",
    "find",
    "find_in",
    "form_texts",
    "may_edit",
    "own",
    "owners_of",
    "play_as",
    "require_own",
    "retire",
    "set_field",
    "shared",
    "suggest",
]

_SPECIAL = re.compile(r"\**(name|notes?|dead)\**+(?: *[:=]\**+ *+| ++)(.+)", re.I | re.S)


async def own(table: Table, person: Person) -> list[Sheet]:
    """List a person's characters in play, the one they speak as first."""
    async with table.db.read() as sql:
        return await characters_of(sql, person.id)


async def shared(table: Table, person: Person) -> Sheet | None:
    """Find the sheet that the party shares, if one is in play."""
    async with table.db.read() as sql:
        others = await entities.current(sql, Viewer(person.id), Sheet, EntityKind.NPC)
    return next((each for each in others if each.shared), None)


async def find(table: Table, person: Person, name: str | None = None) -> Sheet:
    """Find a sheet by its id or name, or else the person's own, as they are shown it."""
    async with table.db.read() as sql:
        return as_shown(table, person, await find_in(sql, person, name))


def as_shown(table: Table, person: Person, sheet: Sheet) -> Sheet:
    """Give a sheet as a person reads it. Only the host, or a human GM, always sees an enemy's health in numbers."""
    return sheet if is_behind_the_screen(person.id, table.campaign) else veiled(sheet, table.options)


async def find_in(sql: Sql, person: Person, name: str | None) -> Sheet:
    """Do as `find`, within the caller's transaction, and give the sheet as it is stored."""
    viewer = Viewer(person.id)
    if not name:
        if sheet := await character_of(sql, person.id):
            return sheet
        raise LongtaleError("You have no sheet yet. `/sheet create` makes one at once.")
    if sheet := await entities.get(sql, viewer, name, Sheet) or await characters.by_name(sql, viewer, name):
        return sheet
    raise LongtaleError("Nobody called “{name}” has a sheet.", name=name)


async def suggest(table: Table, person: Person, part: str, limit: int) -> list[Sheet]:
    """List sheets with this in their name, for completion. The person's own come first."""
    async with table.db.read() as sql:
        theirs = [each for each in await characters_of(sql, person.id) if fold(part) in fold(each.name)]
        others = await entities.search(sql, Viewer(person.id), Sheet, part, SHEETS, limit)
    return list({each.id: each for each in (*theirs, *others)}.values())[:limit]


async def create(table: Table, person: Person, name: str) -> Sheet:
    """Give a player a starter sheet."""
    async with by_hand(table, person, Reason.STARTER_SHEET) as editor:
        sheet = characters.starter(name, chosen_system(table.options))
        return await characters.add_character(editor, person.id, sheet)


async def set_field(
    table: Table, person: Person, field: str, value: str, *, name: str | None = None, reason: str = ""
) -> str:
    """Set one field of a sheet. Returns what changed, as it would stand under a reply."""
    if fold(plain(field).removesuffix(":")) == "name":
        async with by_hand(table, person, reason) as editor:
            old = await find_in(editor.sql, person, name)
            require_own(table, person, old)
            return f"{old.name} is now {(await characters.rename(editor, old, value)).name}"
    return await _change(table, person, lambda old: _with_field(old, field, value), name, reason)


async def set_line(table: Table, person: Person, line: str) -> str:
    """As `set_field`, for a field and its value that are typed as one line."""
    if special := _SPECIAL.fullmatch(line.strip()):
        return await set_field(table, person, *special.groups())
    return await _change(table, person, lambda old: sheet_parser.set_line(old, line))


async def _change(
    table: Table, person: Person, change: Callable[[Sheet], Sheet], name: str | None = None, reason: str = ""
) -> str:
    async with by_hand(table, person, reason) as editor:
        old = await find_in(editor.sql, person, name)
        require_own(table, person, old)
        await editor.save(old, new := entries.revived(old, change(old)))
    added = [each.section for key, each in new.entries.items() if key not in old.entries]
    return _report(old, new) + (f" (a new {added[0]})" if len(added) == 1 else "")


def _with_field(sheet: Sheet, field: str, value: str) -> Sheet:
    match fold(plain(field).removesuffix(":")):
        case "notes" | "note":
            return entries.with_notes(sheet, f"{sheet.text}\n{value}")
        case "dead":
            return replace(sheet, dead=_is_yes(value))
    return sheet_parser.set_field(sheet, field, value)


def form_texts(sheet: Sheet, first_item: int = 0) -> dict[str, str]:
    """Fill the boxes of the form that edits a sheet."""
    return {box: "\n".join(lines) for box, lines in sheet_parser.boxes(sheet, first_item).items()} | {
        "notes": sheet.text
    }


async def edit(
    table: Table, person: Person, sheet_id: str, version: int, first_item: int, texts: Mapping[str, str]
) -> Sheet:
    """Save a form that was filled from `form_texts` at that version of the sheet."""
    async with by_hand(table, person, Reason.SHEET_EDITED) as editor:
        old = await _editable(editor, person, sheet_id)
        shown = await events.as_of(editor.sql, editor.viewer, old, version)
        new = sheet_parser.apply_boxes(old, sheet_parser.boxes(shown, first_item), texts)
        if tidy(texts.get("notes", shown.text)) != tidy(shown.text):
            new = entries.with_notes(new, texts["notes"])
        await editor.save(old, new := entries.revived(old, new))
    return new


async def retire(table: Table, person: Person, sheet_id: str, *, retired: bool = True) -> None:
    """Take a character out of play, or bring them back."""
    async with by_hand(table, person) as editor:
        sheet = await _editable(editor, person, sheet_id)
        if sheet.shared:
            require(person, table.campaign, "retire the party's sheet, or bring it back")
        if not retired:
            await characters.free_name(editor, sheet, sheet.name)
        await editor.save(sheet, replace(sheet, done=retired))


async def play_as(table: Table, person: Person, sheet_id: str) -> None:
    """Choose which of their characters a player speaks as."""
    async with by_hand(table, person) as editor:
        theirs = await characters_of(editor.sql, person.id)
        sheet = next((each for each in theirs if each.id == sheet_id), None)
        if sheet is None:
            raise LongtaleError("You can play only a character of your own who has not retired.")
        if sheet is not theirs[0]:
            await editor.save(sheet, replace(sheet, chosen=theirs[0].chosen + 1))


def may_edit(table: Table, person: Person, sheet: Sheet) -> bool:
    """Whether it is theirs or the party's, or they are the host."""
    return sheet.shared or may(person, table.campaign, owners=owners_of(sheet))


def require_own(table: Table, person: Person, sheet: Sheet) -> None:
    """Refuse anyone but the sheet's player or the host, unless the party shares it."""
    if sheet.shared:
        return
    require(person, table.campaign, Phrase("edit {name}'s sheet", name=sheet.name), owners=owners_of(sheet))


def owners_of(sheet: Sheet) -> list[str]:
    """List whose sheet it is, for a permission check."""
    return [sheet.player_id] if sheet.player_id else []


async def _editable(editor: StateEditor, person: Person, sheet_id: str) -> Sheet:
    sheet = await editor.get(sheet_id, Sheet)
    require_own(editor.table, person, sheet)
    return sheet


def _is_yes(value: str) -> bool:
    if fold(value) not in ("yes", "no"):
        raise LongtaleError("Set dead to yes or no.")
    return fold(value) == "yes"


def _report(old: Sheet, new: Sheet) -> str:
    return f"{new.name} {changes_text(new.kind, changes_between(old, new)) or 'is unchanged'}"
