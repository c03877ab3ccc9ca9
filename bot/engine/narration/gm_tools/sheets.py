"""The GM's tools to make and change sheets, and to run fights."""

from collections import defaultdict
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from bot.domain.campaign import Lethality
from bot.domain.errors import LongtaleError
from bot.domain.state import Amount, EntityKind, Entry, Reason, Section, Sheet
from bot.domain.state_fields import ENTRY
from bot.domain.words import fold
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.party.gm_directions import require_unharmed
from bot.engine.party.player_names import character_of
from bot.engine.rules import stat_names
from bot.engine.state import fights, secrecy, secret_names
from bot.engine.state.changes import changes_between
from bot.engine.state.editor import StateEditor
from bot.engine.state.referee import resources
from bot.engine.state.referee.board import Board, TableTerms
from bot.engine.state.referee.conditions import timed
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.name_lookup import PLAYER
from bot.engine.state.sheets.parsing.stat_values import raised
from bot.engine.text import escape
from bot.engine.wording.changes import change_text
from bot.store.campaign import entities

_Moved = defaultdict[str, list[Amount | None]]  # by a line's key; None where it was set outright
_DEAD = {"dead", "deceased", "killed", "slain"}


class Change(BaseModel):
    """One change in a call of `change_sheet`."""

    what: Literal["resource", "maximum", "money", "item", "condition", "stat", "note"]
    name: str = Field(description="HP, gold, rope, poisoned, dead, STR; or the note to add")
    by: int = Field(description="Gained, or lost if negative; never the total. 1 or -1 for a condition")
    value: str = Field("", description="Only to set a stat outright")


class _Changes(BaseModel):
    who: str
    reason: str = Field(description="A few words for the players' log")
    changes: list[Change]


class Stat(BaseModel):
    """One stat in a call of `new_sheet`."""

    name: str
    value: str


class _NewSheet(BaseModel):
    name: str
    hp: int = Field(ge=1)
    stats: list[Stat]
    player: str = Field("", description="Only for the character of a player who has no sheet")


class _Fight(BaseModel):
    order: list[str] = Field(description="Everyone in the fight. Empty ends it")
    up: str = Field(description="Who acts after your reply")


async def _change_sheet(draft: Draft, asked: _Changes) -> str:
    async def act(editor: StateEditor) -> str:
        sheet = await characters.required_by_gm(editor, asked.who)
        if sheet.hidden and not await secret_names.names_a_secret(editor, sheet.name):
            sheet = await secret_names.revealed(editor, sheet)
        noted = [each.name for each in asked.changes if each.what == "note"]
        if noted and not sheet.secret and await secret_names.names_a_secret(editor, sheet.name, *noted):
            raise LongtaleError(
                "Everyone can read a sheet's notes, and that one names a secret. Track it as a hidden note. "
                "None of this call's changes were made."
            )
        old = new = secrecy.as_known_to(sheet, editor.audience) if editor.audience else sheet
        moved: _Moved = defaultdict(list)
        scene, terms = await entities.scene(editor.sql, editor.scene), TableTerms(audience=editor.audience)
        board = Board(draft.system, "", terms, {}, scene) if draft.system else None
        try:
            for change in asked.changes:
                new = _by_system(board, new, change) or _apply(editor, new, change, moved)
        except LongtaleError as error:
            raise LongtaleError("{error} None of this call's changes were made.", error=error) from error
        await require_unharmed(editor.sql, old, new, draft.moves)
        new = entries.revived(old, new)
        if new.done and not new.down:
            new = replace(new, done=False)
        tells = not sheet.secret and await secret_names.names_a_secret(editor, sheet.name, asked.reason)
        editor.reason = "" if tells else asked.reason
        await editor.save(old, new, _amounts(old, new, moved))
        fallen = " They are at 0 and down." if new.down and not (old.down or new.dead) else ""
        shown = changes_between(*(secrecy.as_known_to(each, editor.audience) for each in (old, new)))
        changes = " · ".join(
            said if each in shown else f"{said} (private)"
            for each in changes_between(old, new)
            if (said := change_text(new.kind, each))
        )
        told = "".join(f" {each}" for each in (board.log if board else ()) if isinstance(each, str))
        return f"{new.name}: {changes or 'no change'}.{fallen}{told}"

    return escape(await draft.state.do(act))


def _amounts(old: Sheet, new: Sheet, moved: _Moved) -> dict[str, Amount]:
    """By field. A line that one call moves twice counts by where that left it, as a bound may have come between."""
    amounts = {}
    for key, (first, *more) in moved.items():
        if first and not more:
            amounts[ENTRY + key] = first
        elif not key.startswith(Section.STAT):
            was, now = (each.entries.get(key) or Entry(Section.ITEM, "") for each in (old, new))
            amounts[ENTRY + key] = Amount(now.count - was.count, now.maximum - was.maximum)
    return amounts


def _by_system(board: Board | None, sheet: Sheet, change: Change) -> Sheet | None:
    """The sheet after a change that the system adds to: a condition that ends, or a gain past a maximum."""
    if board is None:
        return None
    board.sheets[sheet.id] = sheet
    if (
        change.what == "condition"
        and board.ruleset
        and board.ruleset.afflict(board, sheet.id, change.name, change.by or 1)
    ):
        return board.sheets[sheet.id]
    if change.by <= 0:
        return None
    if change.what == "condition" and (line := timed(board.system, board.scene, change.name)).until:
        board.put(sheet.id, line)
    elif change.what == "resource" and (held := entries.find(sheet, change.name, Section.RESOURCE)):
        is_special = resources.track_of(board.system, held.name) or resources.is_uncapped(
            board.system, held.name
        )
        if not is_special or held.count + change.by <= held.maximum:
            return None
        resources.add(board, sheet.id, held, change.by)
    else:
        return None
    return board.sheets[sheet.id]


def _apply(editor: StateEditor, sheet: Sheet, change: Change, moved: _Moved) -> Sheet:
    name, by = change.name, change.by
    if change.what == "note":
        return entries.with_notes(sheet, f"{sheet.text}\n{name}")
    if change.what == "condition" and fold(name) in _DEAD:
        return _die(editor, sheet) if by >= 0 else replace(sheet, dead=False)
    section = Section.RESOURCE if change.what == "maximum" else Section(change.what)
    held = _line_meant(editor, sheet, name, section)
    if held is None and section in (Section.ITEM, Section.CONDITION):
        held = (entries.find_loosely if by < 0 else entries.find)(sheet, name, section)
    if (
        held is None
        and change.what == "resource"
        and (stat := _line_meant(editor, sheet, name, Section.STAT))
    ):
        held, section = stat, Section.STAT  # Sanity 55, typed with no maximum
    makes = bool(change.value) if section is Section.STAT else by >= 0 and change.what != "resource"
    if held is None and not makes:
        raise entries.lacks(sheet, name, section)
    # Under whichever heading the GM puts a secret, it is the same secret.
    namesake = _line_meant(editor, sheet, name, *Section)
    entry = held or Entry(
        section, name, audience=editor.audience or (namesake.audience if namesake else None)
    )
    if section is Section.CONDITION:
        return entries.put(sheet, entry) if by >= 0 else entries.remove(sheet, [entry.key])
    amount = Amount(max(by, 0), by) if change.what == "maximum" else Amount(by)
    moved[entry.key].append(None if section is Section.STAT and change.value else amount)
    if section is Section.STAT:
        return entries.put(sheet, replace(entry, text=change.value or raised(entry, by)))
    if by == 0:
        raise LongtaleError("Say how much {name} is gained or lost in `by`.", name=name)
    if change.what == "maximum":
        maximum = entry.maximum + by
        return entries.put(
            sheet, replace(entry, maximum=maximum, count=min(entry.count + max(by, 0), maximum))
        )
    return entries.add_to(sheet, entry, by)


def _line_meant(editor: StateEditor, sheet: Sheet, name: str, *sections: Section) -> Entry | None:
    """Of a private line and a public one with one name, the one that is as private as the turn."""
    if sections in ((Section.MONEY,), (Section.ITEM,)):  # gold is gold, whichever the GM thinks it
        sections += (Section.MONEY, Section.ITEM)
    found = entries.namesakes(sheet, name, *sections)
    if not found and Section.RESOURCE in sections and stat_names.is_health(name):
        return sheet.health
    return min(found, key=lambda each: each.audience != editor.audience, default=None)


def _die(editor: StateEditor, sheet: Sheet) -> Sheet:
    lethality, before = editor.table.options.lethality, editor.at_first(sheet)
    if sheet.player_id and lethality is Lethality.GENTLE:
        raise LongtaleError("No player's character dies at this table. Make it capture, loss or a debt.")
    warned = before and (before.down or entries.find(before, "dying", Section.CONDITION))
    if sheet.player_id and lethality is Lethality.FAIR and not warned:
        raise LongtaleError(
            "At this table {name} can die only if already at 0 HP or dying when the turn began. Warn them, "
            "and give them a turn to pull back.",
            name=sheet.name,
        )
    health = sheet.health
    return replace(entries.put(sheet, replace(health, count=0)) if health else sheet, dead=True)


async def _new_sheet(draft: Draft, asked: _NewSheet) -> str:
    fight = draft.system.fight if draft.system else None
    has_health = fight or not (draft.system and asked.player)
    lines = [
        *[Entry(Section.RESOURCE, fight.health if fight else "HP", asked.hp, asked.hp)] * bool(has_health),
        *(
            Entry(Section.STAT, each.name, text=each.value)
            for each in asked.stats
            if not stat_names.is_hp(each.name)
        ),
    ]

    async def act(editor: StateEditor) -> str:
        if asked.player:
            return f"{await _first_character(editor, asked, lines)} has a sheet."
        sheet = Sheet(id=editor.new_id(), kind=EntityKind.NPC, audience=editor.audience)
        sheet = replace(
            entries.put(sheet, *lines), name=await characters.free_name(editor, sheet, asked.name)
        )
        hidden = await secret_names.names_a_secret(editor, sheet.name)
        await editor.save(None, replace(sheet, hidden=hidden))
        until = " It is hidden, with their rolls, until they are in the scene or a fight."
        return f"{sheet.name} has a sheet.{until if hidden else ''}"

    return escape(await draft.state.do(act))


async def _first_character(editor: StateEditor, asked: _NewSheet, lines: list[Entry]) -> str:
    player_id = editor.meant.get(PLAYER) or await characters.player_named(editor.sql, asked.player)
    if player_id is None:
        raise LongtaleError("No player is called “{player}”.", player=asked.player)
    editor.meant[PLAYER] = player_id
    own = await character_of(editor.sql, player_id)
    if own and not await characters.is_untouched(editor.sql, own):
        raise LongtaleError(
            "{player} already plays {name}. Use change_sheet.", player=asked.player, name=own.name
        )
    editor.reason = Reason.DRAWN_UP
    sheet = await characters.rename(editor, await characters.sheet_of_player(editor, player_id), asked.name)
    await editor.save(sheet, entries.put(sheet, *(_as_held(sheet, each) for each in lines)))
    editor.touched[sheet.id] = (None, editor.touched[sheet.id][1])
    return sheet.name


def _as_held(sheet: Sheet, line: Entry) -> Entry:
    """A stat that the starter sheet has as a resource, such as Sanity, sets that."""
    held = entries.find(sheet, line.name, Section.RESOURCE)
    if held is None or not (line.text.isdecimal() and len(line.text) < 7):
        return line
    return replace(held, count=int(line.text), maximum=max(held.maximum, int(line.text)))


async def _set_fight(draft: Draft, asked: _Fight) -> str:
    async def act(editor: StateEditor) -> str:
        fighters = [await characters.required_by_gm(editor, name) for name in asked.order]
        up = await characters.required_by_gm(editor, asked.up) if fighters and asked.up else None
        await fights.set_fight(editor, fighters, up)
        return await fights.fight_line(editor.sql, editor.scene) or "The fight is over."

    return escape(await draft.state.do(act))


SHEET_TOOLS = (
    Tool(
        "change_sheet",
        "Change one character's sheet. `maximum` changes a resource's limit, or adds a new resource.",
        _Changes,
        _change_sheet,
    ),
    Tool(
        "new_sheet",
        "Make a sheet for an enemy or ally, each with a name of its own: Bandit 1, Bandit 2.",
        _NewSheet,
        _new_sheet,
    ),
    Tool(
        "set_fight", "Start a fight, pass the turn, or end it. Enemies need sheets first.", _Fight, _set_fight
    ),
)
