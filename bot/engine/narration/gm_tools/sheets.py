"""The GM makes and changes sheets, and runs fights."""

from collections import defaultdict
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from bot.domain.campaign import Lethality
from bot.domain.errors import LongtaleError
from bot.domain.state import ENTRY, Amount, Entry, Section, Sheet, Sort
from bot.domain.words import fold
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.party.gm_directions import require_unharmed
from bot.engine.party.player_names import character_of
from bot.engine.rules import stat_names
from bot.engine.state import scenes, secrecy, secret_names
from bot.engine.state.changes import differences
from bot.engine.state.editor import Desk
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.name_lookup import PLAYER
from bot.engine.state.sheets.parsing.stat_values import raised
from bot.engine.text import escape

_Moved = defaultdict[str, list[Amount | None]]  # by a line's key; None where it was set outright
_DEAD = {"dead", "deceased", "killed", "slain"}


class Change(BaseModel):
    what: Literal["resource", "maximum", "money", "item", "condition", "stat", "note"]
    name: str = Field(description="HP, gold, rope, poisoned, dead, STR; or the note to add")
    by: int = Field(description="Gained, or lost if negative; never the total. 1 or -1 for a condition")
    value: str = Field("", description="Only to set a stat outright")


class _Changes(BaseModel):
    who: str
    reason: str = Field(description="A few words for the players' log")
    changes: list[Change]


class Stat(BaseModel):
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
    async def act(desk: Desk) -> str:
        sheet = await characters.required_by_gm(desk, asked.who)
        if sheet.hidden and not await secret_names.names_a_secret(desk, sheet.name):
            sheet = await secret_names.revealed(desk, sheet)
        noted = [each.name for each in asked.changes if each.what == "note"]
        if noted and not sheet.secret and await secret_names.names_a_secret(desk, sheet.name, *noted):
            raise LongtaleError(
                "Everyone can read a sheet's notes, and that one names a secret. Track it as a hidden note. "
                "None of this call's changes were made."
            )
        old = new = secrecy.as_known_to(sheet, desk.audience) if desk.audience else sheet
        moved: _Moved = defaultdict(list)
        try:
            for change in asked.changes:
                new = _apply(desk, new, change, moved)
        except LongtaleError as error:
            raise LongtaleError(f"{error} None of this call's changes were made.") from error
        await require_unharmed(desk.sql, old, new, draft.moves)
        if new.done and not new.down:
            new = replace(new, done=False)
        tells = not sheet.secret and await secret_names.names_a_secret(desk, sheet.name, asked.reason)
        desk.reason = "" if tells else asked.reason
        await desk.save(old, new, _amounts(old, new, moved))
        fallen = " They are at 0 and down." if new.down and not (old.down or new.dead) else ""
        said, shown = (
            differences(old, new),
            differences(*(secrecy.as_known_to(each, desk.audience) for each in (old, new))),
        )
        changes = " · ".join(each if each in shown else f"{each} (private)" for each in said)
        return f"{new.name}: {changes or 'no change'}.{fallen}"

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


def _apply(desk: Desk, sheet: Sheet, change: Change, moved: _Moved) -> Sheet:
    name, by = change.name, change.by
    if change.what == "note":
        return entries.with_notes(sheet, f"{sheet.text}\n{name}")
    if change.what == "condition" and fold(name) in _DEAD:
        return _die(desk, sheet) if by >= 0 else replace(sheet, dead=False)
    section = Section.RESOURCE if change.what == "maximum" else Section(change.what)
    held = _line_meant(desk, sheet, name, section)
    if held is None and change.what == "resource" and (stat := _line_meant(desk, sheet, name, Section.STAT)):
        held, section = stat, Section.STAT  # Sanity 55, typed with no maximum
    makes = bool(change.value) if section is Section.STAT else by >= 0 and change.what != "resource"
    if held is None and not makes:
        raise entries.lacks(sheet, name, section)
    # Under whichever heading the GM puts a secret, it is the same secret.
    namesake = _line_meant(desk, sheet, name, *Section)
    entry = held or Entry(section, name, audience=desk.audience or (namesake.audience if namesake else None))
    if section is Section.CONDITION:
        return entries.put(sheet, entry) if by >= 0 else entries.remove(sheet, [entry.key])
    amount = Amount(max(by, 0), by) if change.what == "maximum" else Amount(by)
    moved[entry.key].append(None if section is Section.STAT and change.value else amount)
    if section is Section.STAT:
        return entries.put(sheet, replace(entry, text=change.value or raised(entry, by)))
    if by == 0:
        raise LongtaleError(f"Say how much {name} is gained or lost in `by`.")
    if change.what == "maximum":
        maximum = entry.maximum + by
        return entries.put(
            sheet, replace(entry, maximum=maximum, count=min(entry.count + max(by, 0), maximum))
        )
    return entries.add_to(sheet, entry, by)


def _line_meant(desk: Desk, sheet: Sheet, name: str, *sections: Section) -> Entry | None:
    """Of a private line and a public one with one name, the one that is as private as the turn."""
    if sections in ((Section.MONEY,), (Section.ITEM,)):  # gold is gold, whichever the GM thinks it
        sections += (Section.MONEY, Section.ITEM)
    found = entries.namesakes(sheet, name, *sections)
    if not found and Section.RESOURCE in sections and stat_names.is_health(name):
        return sheet.health
    return min(found, key=lambda each: each.audience != desk.audience, default=None)


def _die(desk: Desk, sheet: Sheet) -> Sheet:
    lethality, before = desk.table.options.lethality, desk.at_first(sheet)
    if sheet.player_id and lethality is Lethality.GENTLE:
        raise LongtaleError("No player's character dies at this table. Make it capture, loss or a debt.")
    warned = before and (before.down or entries.find(before, "dying", Section.CONDITION))
    if sheet.player_id and lethality is Lethality.FAIR and not warned:
        raise LongtaleError(
            f"At this table {sheet.name} can die only if already at 0 HP or dying when the turn began. "
            "Warn them, and give them a turn to pull back."
        )
    health = sheet.health
    return replace(entries.put(sheet, replace(health, count=0)) if health else sheet, dead=True)


async def _new_sheet(draft: Draft, asked: _NewSheet) -> str:
    lines = [
        Entry(Section.RESOURCE, "HP", asked.hp, asked.hp),
        *(
            Entry(Section.STAT, each.name, text=each.value)
            for each in asked.stats
            if not stat_names.is_hp(each.name)
        ),
    ]

    async def act(desk: Desk) -> str:
        if asked.player:
            return f"{await _first_character(desk, asked, lines)} has a sheet."
        sheet = Sheet(id=desk.new_id(), kind=Sort.NPC, audience=desk.audience)
        sheet = replace(entries.put(sheet, *lines), name=await characters.free_name(desk, sheet, asked.name))
        hidden = await secret_names.names_a_secret(desk, sheet.name)
        await desk.save(None, replace(sheet, hidden=hidden))
        until = " It is hidden, with their rolls, until they are in the scene or a fight."
        return f"{sheet.name} has a sheet.{until if hidden else ''}"

    return escape(await draft.state.do(act))


async def _first_character(desk: Desk, asked: _NewSheet, lines: list[Entry]) -> str:
    player_id = desk.meant.get(PLAYER) or await characters.player_named(desk.sql, asked.player)
    if player_id is None:
        raise LongtaleError(f"No player is called “{asked.player}”.")
    desk.meant[PLAYER] = player_id
    own = await character_of(desk.sql, player_id)
    if own and not await characters.is_untouched(desk.sql, own):
        raise LongtaleError(f"{asked.player} already plays {own.name}. Use change_sheet.")
    desk.reason = "drawn up by the GM"
    sheet = await characters.rename(desk, await characters.sheet_of_player(desk, player_id), asked.name)
    await desk.save(sheet, entries.put(sheet, *lines))
    desk.touched[sheet.id] = (None, desk.touched[sheet.id][1])
    return sheet.name


async def _set_fight(draft: Draft, asked: _Fight) -> str:
    async def act(desk: Desk) -> str:
        fighters = [await characters.required_by_gm(desk, name) for name in asked.order]
        up = await characters.required_by_gm(desk, asked.up) if fighters and asked.up else None
        await scenes.set_fight(desk, fighters, up)
        return await scenes.fight_line(desk.sql) or "The fight is over."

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
