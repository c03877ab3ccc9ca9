"""A fight that a human GM runs by hand: its order of initiative, passing the turn, and wounds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import EVERYONE, Person
from bot.domain.state import EntityKind, Entry, Reason, Section, Sheet
from bot.domain.words import fold
from bot.engine.party.player_names import living_party
from bot.engine.party.table_system import system_of
from bot.engine.permissions import is_human_gm, require_gm
from bot.engine.rules import dice_systems
from bot.engine.state import fights
from bot.engine.state.editor import StateEditor, by_hand
from bot.engine.state.enemy_health import vital_line
from bot.engine.state.scenes import fighters_sheets, require_small_cast
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.parsing import sheet_parser
from bot.engine.table.table import Table
from bot.engine.text import one_line
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql

ACTION = "run the fight"
_HP = re.compile(r"[ ,;(]+(?:hp:? ?(\d{1,9})|(\d{1,9}) ?hp(?!:? ?\d))\b\)?", re.IGNORECASE)
# It leads the line, since a number at the end may be part of a name: Goblin 2.
_INITIATIVE = re.compile(r"(-?\d{1,4}(?:\.\d{1,2})?|\d{0,2}d\d\S*?)[:.,)]? (?:- )?(.+)", re.IGNORECASE)
_LIST_MARK = re.compile(r"(\d{1,2})[.)] ")


@dataclass(frozen=True, slots=True)
class Lineup:
    """Where a fight stands. With no fighters, there is none."""

    fighters: Sequence[Sheet]
    up: Sheet | None = None
    round: int = 0

    @property
    def following(self) -> Sheet | None:
        """Who acts next, passing over the dead and the GM's fallen. A player at 0 HP still has a turn."""
        ids = [each.id for each in self.fighters]
        at = ids.index(self.up.id) + 1 if self.up else 0
        later = (*self.fighters[at:], *self.fighters[:at])
        return next((each for each in later if not (each.dead or (each.down and not each.player_id))), None)


async def lineup(table: Table) -> Lineup:
    """Read where the fight stands."""
    async with table.db.read() as sql:
        return await _lineup(sql)


async def _lineup(sql: Sql) -> Lineup:
    scene = await entities.scene(sql)
    sheets = await fighters_sheets(sql, EVERYONE, scene)
    up = next((each for each in sheets if scene.acting and each.id == scene.acting.id), None)
    return Lineup(sheets, up, scene.round)


async def order_text(table: Table, gm: Person) -> str:
    """Fill the form for the order: the fighters as they stand, or before a fight, the party."""
    require_gm(gm, table.campaign, ACTION)
    fighters = (await lineup(table)).fighters
    async with table.db.read() as sql:
        return "\n".join(each.name for each in fighters or await living_party(sql))


async def set_order(table: Table, gm: Person, text: str) -> None:
    """Start a fight or change its order, from lines such as `14 Mira` and `d20+1 Sea hag hp 52`.

    The highest goes first, and lines with no initiative follow as they are. A new name becomes an enemy's sheet.
    """
    require_gm(gm, table.campaign, ACTION)
    lines = _unnumbered([line for line in map(one_line, text.splitlines()) if line])
    if not lines:
        raise LongtaleError("List who is in the fight, one to a line.")
    require_small_cast(lines)
    async with by_hand(table, gm, Reason.ADDED) as editor:
        scene, ranked = await entities.scene(editor.sql), []
        for line in lines:
            ranked.append(await _fighter(editor, line))
        order = [sheet for _, sheet in sorted(ranked, key=lambda each: -each[0])]
        ids = [each.id for each in order]
        if twice := next((each for each in order if ids.count(each.id) > 1), None):
            raise LongtaleError("{name} is listed twice. Tell them apart, as in Goblin 1.", name=twice.name)
        up = next((each for each in order if scene.acting and each.id == scene.acting.id), None)
        await fights.set_fight(editor, order, up, passing=False)


async def pass_turn(table: Table, person: Person, *, only_from: str | None = None) -> None:
    """Pass the turn, as the GM or the player who is up. `only_from` is the `mark` that their button was drawn at."""
    table.require_playing()
    async with by_hand(table, person) as editor:
        now = await _lineup(editor.sql)
        sheets, up = now.fighters, now.up
        if not (
            is_human_gm(person, table.campaign)
            or (table.options.human_gm and up and up.player_id == person.id)
        ):
            raise NotAllowed("Only the GM, or the player who is up, can pass the turn.")
        if not sheets:
            raise LongtaleError("No fight is under way.")
        if only_from not in (None, mark(now)):
            raise LongtaleError("The turn has been passed since.")
        if now.following is None:
            raise LongtaleError("Nobody is left standing. End the fight in `/fight`.")
        await fights.set_fight(editor, sheets, now.following)


async def change_fighter(
    table: Table, gm: Person, sheet_id: str, health: str = "", condition: str = ""
) -> None:
    """Change a fighter's health, as by `-7`, and add a condition, or end one that has a minus before it."""
    require_gm(gm, table.campaign, ACTION)
    health, condition = one_line(health), one_line(condition)
    if health and not any(map(str.isdigit, health)):  # as for `/sheet set`, it could remove the line
        raise LongtaleError("Health takes a number: -7 harms, +4 heals, and 12 sets it.")
    async with by_hand(table, gm) as editor:
        old = new = await editor.get(sheet_id, Sheet)
        if health:
            line = vital_line(old)
            new = sheet_parser.set_field(new, line.name if line else "HP", health)
        if name := condition.lstrip("+-−–— "):
            is_ended = condition[0] in "-−–—"
            new = sheet_parser.set_field(new, f"condition:{name}", "none" if is_ended else "yes")
        await editor.save(old, entries.revived(old, new))


def mark(now: Lineup) -> str:
    """Give what tells one turn of a fight from the next."""
    return f"{now.round}.{now.up.id if now.up else ''}"


def _unnumbered(lines: list[str]) -> list[str]:
    """A list that counts 1., 2., 3. is an order, and not three initiatives."""
    marks = [_LIST_MARK.match(line) for line in lines]
    if [int(each[1]) if each else 0 for each in marks] != list(range(1, len(lines) + 1)):
        return lines
    return [line.partition(" ")[2] for line in lines]


async def _fighter(editor: StateEditor, line: str) -> tuple[float, Sheet]:
    health = _HP.search(line)
    name = _HP.sub("", line, count=1).strip(" ,;")
    typed, name = found.groups() if (found := _INITIATIVE.fullmatch(name)) else ("", name)
    sheet = await _sheet(editor, name, int(health[1] or health[2]) if health else None)
    if "d" not in typed.lower():
        return float(typed) if typed else -inf, sheet
    dice = dice_systems.read(typed, sheet, await system_of(editor.table, editor.sql))
    return dice_systems.throw(dice, editor.table.house.random).total, sheet


async def _sheet(editor: StateEditor, name: str, hp: int | None) -> Sheet:
    known = await characters.by_name(editor.sql, editor.viewer, name)
    # With HP, only the whole name will do: `Goblin hp 7` beside Goblin Boss is someone new.
    if known and not known.done and (hp is None or fold(known.name) == fold(name)):
        sheet = known
    elif player_id := await characters.player_named(editor.sql, name):
        sheet = await characters.sheet_of_player(editor, player_id)
    elif hp:
        sheet = Sheet(id=editor.table.house.new_key(), kind=EntityKind.NPC, enemy=True)
        sheet = replace(sheet, name=await characters.free_name(editor, sheet, name))
        await editor.save(None, sheet)
    else:
        raise LongtaleError(
            "Nobody called “{name}” has a sheet. Put initiative first, and give anyone new their HP, as in: "
            "14 Goblin hp 7",
            name=name,
        )
    if hp is None:
        return sheet
    line = sheet.health or Entry(Section.RESOURCE, "HP")
    await editor.save(
        sheet, sheet := entries.put(sheet, replace(line, count=hp, maximum=max(hp, line.maximum)))
    )
    return sheet
