"""The background job that has the scribe read a human GM's story for changes to sheets, a few turns at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import structlog
from pydantic import BaseModel, ConfigDict

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.domain.human_gm import SheetOffer
from bot.domain.people import EVERYONE
from bot.domain.state import SHEETS, Entry, Section, Sheet
from bot.domain.story import Turn
from bot.domain.words import fold
from bot.engine.human_gm.offers import Offered
from bot.engine.memory.scribe import how_many_fit, scribe_for, transcript_within
from bot.engine.memory.scribe_answers import read_answer
from bot.engine.memory.scribe_retries import Setback
from bot.engine.prompts import prompt
from bot.engine.state.editor import NAME_LIMIT, NUMBER_LIMIT
from bot.engine.state.sheets import entries
from bot.engine.table.table import Table, Wake
from bot.engine.text import clip, one_line, quote
from bot.engine.timeouts import time_left
from bot.engine.wording.display import entry_line
from bot.store.campaign import entities, human_turns, sheet_offers, summaries, turns
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

BATCH_TURNS = 6
WAIT_SECONDS = 300  # the longest that a turn waits for others to be read with
_BATCH_TOKENS = 6000
_MOST_TURNS = 40
_MOST_SHEETS, _SHEET_LENGTH = 30, 600
_TURNS_OF_CONTEXT = (
    3  # whose offers the scribe is shown, since a blow may be rolled in one turn and told in the next
)
_LINES = (Section.RESOURCE, Section.CONDITION, Section.MONEY, Section.ITEM)


class _NoticedChange(BaseModel):
    turn: int
    who: str
    what: Literal["resource", "money", "item", "condition"]
    name: str
    by: int
    reason: str


class _Noticed(BaseModel):
    model_config = ConfigDict(title="Changes")

    changes: list[_NoticedChange]


NOTICED_SCHEMA = _Noticed.model_json_schema()


@dataclass(slots=True)
class _Noticing:
    setback: Setback | None = None


async def notice_changes(table: Table) -> float | None:
    """Read the turns that are due for changes to sheets, and return the seconds until the next step, if any."""
    if not (table.options.human_gm and table.branch.status is Status.PLAYING):
        return None
    state, now = table.keep(_Noticing), table.house.clock()
    async with table.db.read() as sql:
        due = await human_turns.unchecked(sql, _MOST_TURNS)
        oldest = await turns.get(sql, EVERYONE, due[0][0]) if due else None
        latest = await turns.last_number(sql, EVERYONE)
    if oldest is None:
        return None
    left = time_left(oldest.created_at + WAIT_SECONDS, now, longest=WAIT_SECONDS)
    if left and len(due) < BATCH_TURNS:
        return left
    if state.setback and not state.setback.is_over(now, latest):
        return state.setback.seconds_left(now)
    try:
        await _read(table, due)
    except LongtaleError as error:
        log.warning("changes to sheets not read", cause=str(error), **table.ids)
        state.setback = Setback.after(state.setback, table.house.clock(), latest)
        return state.setback.seconds_left(table.house.clock())
    state.setback = None
    return 0


async def _sheets(sql: Sql) -> list[Sheet]:
    """The party's, and then those of the GM's that changed last."""
    found = await entities.current(sql, EVERYONE, Sheet, *SHEETS)
    return sorted(found, key=lambda each: (each.player_id is None, -each.version))[:_MOST_SHEETS]


async def _read(table: Table, due: Sequence[tuple[int, int]]) -> None:
    """With no sheets there is nothing to change, so no model is called."""
    async with table.db.read() as sql:
        sheets = await _sheets(sql)
    scribe = await scribe_for(table) if sheets else None
    room = min(scribe.room // 2, _BATCH_TOKENS) if scribe else _BATCH_TOKENS
    fitting = how_many_fit((tokens for _, tokens in due), room)
    first, last = due[0][0], due[fitting - 1][0]
    async with table.db.read() as sql:
        told = [turn for number, _ in due[:fitting] if (turn := await turns.get(sql, EVERYONE, number))]
        mark = await summaries.fingerprint(sql, first, last)
        earlier = await sheet_offers.from_turn(sql, first - _TURNS_OF_CONTEXT)
    found = []
    if scribe and any(turn.moves or turn.narration for turn in told):
        material = "\n".join(
            [*map(_sheet_markup, sheets), _noted(earlier, sheets), transcript_within(told, room)]
        )
        answer = await scribe.write("sheet_changes", prompt("sheet_changes"), material, NOTICED_SCHEMA)
        found = _offers_in(answer, told, sheets)
    async with table.change(wakes=Wake.STAGE) as sql:
        if mark == await summaries.fingerprint(sql, first, last):  # or they are read again as they now stand
            await sheet_offers.add(sql, found)
            await human_turns.set_checked(sql, [turn.key for turn in told], is_checked=True)


def _sheet_markup(sheet: Sheet) -> str:
    lines = "; ".join(entry_line(each) for section in _LINES for each in sheet.section(section))
    return quote("sheet", clip(lines, _SHEET_LENGTH), name=sheet.name)


def _noted(offers: Sequence[SheetOffer], sheets: Sequence[Sheet]) -> str:
    names = {each.id: each.name for each in sheets}
    known = [Offered(each, names[each.sheet_id]) for each in offers if each.sheet_id in names]
    return quote("noted", "\n".join(f"turn {each.offer.turn}: {each.who} {each.change}" for each in known))


def _offers_in(answer: str, told: Sequence[Turn], sheets: Sequence[Sheet]) -> list[SheetOffer]:
    """A change that cites another turn, or a sheet that the scribe was not shown, is dropped."""
    noticed = read_answer(_Noticed, answer, "The scribe's answer was not a list of changes.")
    keys, named = {turn.number: turn.key for turn in told}, {fold(each.name): each for each in sheets}
    found: dict[tuple[int, str, str], SheetOffer] = {}
    for each in noticed.changes:
        sheet, section, name = (
            named.get(fold(each.who)),
            Section(each.what),
            clip(one_line(each.name), NAME_LIMIT),
        )
        if not (sheet and each.turn in keys and fold(name) and abs(each.by) <= NUMBER_LIMIT):
            continue
        find = entries.find_loosely if each.by < 0 else entries.find
        line = find(sheet, name, section) or Entry(section, name)
        reason, place = clip(one_line(each.reason), 80), (each.turn, sheet.id, line.key)
        offer = SheetOffer(
            each.turn, keys[each.turn], sheet.id, line.key, section, line.name, each.by, reason
        )
        if same := found.get(place):  # two blows in one turn are one change
            offer = replace(offer, amount=same.amount + each.by, reason=clip(f"{same.reason}; {reason}", 80))
        found[place] = offer
    return [each for each in found.values() if each.amount]
