"""The changes to sheets that wait for a human GM's word. None is made unasked, and none twice."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.human_gm import SheetOffer
from bot.domain.people import EVERYONE, Person
from bot.domain.state import Entry, Event, Section, Sheet
from bot.domain.state_fields import ENTRY, entry_of
from bot.engine.permissions import require_gm
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import entries
from bot.engine.table.table import Table
from bot.store.campaign import entities, events, sheet_offers
from bot.store.sqlite.database import Sql

MOST_SHOWN = 12
_DECIDE = "decide on changes to sheets"


@dataclass(frozen=True, slots=True)
class Offered:
    """An open offer, with the name of its sheet."""

    offer: SheetOffer
    who: str

    @property
    def change(self) -> str:
        """What would change, in a few words: `−5 HP`. It gives no total, which for an enemy may be secret."""
        name, amount = self.offer.name, self.offer.amount
        if self.offer.section is Section.CONDITION:
            return f"now {name}" if amount > 0 else f"no longer {name}"
        return f"{'+' if amount > 0 else '−'}{abs(amount):,} {name}"


async def waiting(table: Table) -> list[Offered]:
    """List the first few offers that still apply. There are none while the bot has the seat."""
    if not table.options.human_gm:
        return []
    async with table.db.read() as sql:
        standing, lapsed = await _sift(sql)
    if lapsed:  # for good, or a wound that came at 0 HP would be offered after the next healing
        async with table.db.write() as sql:
            standing = await _settle_lapsed(sql)
    return standing[:MOST_SHOWN]


async def confirm(table: Table, gm: Person, ids: Container[int]) -> list[Offered]:
    """Make those of these changes that still apply, and return them."""
    require_gm(gm, table.campaign, _DECIDE)
    made = []
    async with by_hand(table, gm) as editor:
        for each in await _chosen(editor.sql, ids):
            old, editor.reason = await editor.get(each.offer.sheet_id, Sheet), each.offer.reason
            if new := applied(old, each.offer):
                before = await events.newest(editor.sql)
                await editor.save(old, new)
                changes = await events.by_hand(editor.sql, before)
                event = next((it.id for it in changes if it.field == ENTRY + each.offer.line), None)
                await sheet_offers.settle(editor.sql, each.offer.id, event)
                made.append(each)
        if not made:
            raise LongtaleError("That change rests on an earlier one. Apply that too.")
        await _settle_lapsed(editor.sql)
    return made


async def dismiss(table: Table, gm: Person, ids: Container[int]) -> None:
    """Turn these changes down for good."""
    require_gm(gm, table.campaign, _DECIDE)
    async with table.change() as sql:
        for each in await _chosen(sql, ids):
            await sheet_offers.settle(sql, each.offer.id)


def applied(sheet: Sheet, offer: SheetOffer) -> Sheet | None:
    """Give the sheet with an offer's change made, or None if that cannot be done or would change nothing."""
    held, new = sheet.entries.get(offer.line), sheet
    with suppress(LongtaleError):  # such as spending more than they have
        if offer.section is Section.CONDITION and offer.amount < 0:
            new = entries.remove(sheet, [offer.line])
        elif offer.section is Section.CONDITION:
            new = entries.put(sheet, held or Entry(offer.section, offer.name))
        elif held or offer.section is not Section.RESOURCE:
            new = entries.add_to(sheet, held or Entry(offer.section, offer.name), offer.amount)
    return None if new == sheet else entries.revived(sheet, new)


async def _chosen(sql: Sql, ids: Container[int]) -> list[Offered]:
    if chosen := [each for each in await _settle_lapsed(sql) if each.offer.id in ids]:
        return chosen
    raise LongtaleError("Those changes have been settled or replaced since, so nothing was done.")


async def _settle_lapsed(sql: Sql) -> list[Offered]:
    """Close the offers that no longer apply, and return the rest."""
    standing, lapsed = await _sift(sql)
    for offer_id, event in lapsed.items():
        await sheet_offers.settle(sql, offer_id, event)
    return standing


async def _sift(sql: Sql) -> tuple[list[Offered], dict[int, int | None]]:
    """The open offers that apply, each on top of the last, and the others with any change by hand that made them."""
    offers = await sheet_offers.still_open(sql)
    if not offers:
        return [], {}
    # A player may mark their own wound as the dice fall, which is before the GM's post makes a turn of it.
    since = offers[0].turn - 2
    taken = {each.event for each in await sheet_offers.from_turn(sql, since - MOST_SHOWN)}
    by_people = [
        each
        for each in await events.after_turn(sql, since, live_only=True)
        if each.player_id and not each.audience and each.id not in taken
    ]
    found = await entities.several(sql, EVERYONE, {each.sheet_id for each in offers}, Sheet)
    sheets = {each.id: each for each in found if not each.done}
    standing, lapsed = [], {}
    for offer in offers:
        sheet, done = sheets.get(offer.sheet_id), _made_by_hand(offer, by_people)
        if sheet and not done and (new := applied(sheet, offer)):
            sheets[sheet.id] = new
            standing.append(Offered(offer, sheet.name))
        else:
            lapsed[offer.id] = done.id if done else None
            by_people = [each for each in by_people if each is not done]
    over = _over_already([each.offer for each in standing])
    return [each for each in standing if each.offer.id not in over], lapsed | dict.fromkeys(over)


def _over_already(offers: Sequence[SheetOffer]) -> set[int]:
    """The ids of both offers for each condition that began and ended before the GM had decided on it."""
    begun: dict[tuple[str, str], int] = {}
    over = set()
    for each in offers:
        place = (each.sheet_id, each.line)
        if each.section is Section.CONDITION and each.amount > 0:
            begun[place] = each.id
        elif place in begun:
            over |= {begun.pop(place), each.id}
    return over


def _made_by_hand(offer: SheetOffer, changes: Sequence[Event]) -> Event | None:
    for each in changes:
        if (each.entity, each.field) == (offer.sheet_id, ENTRY + offer.line) and each.turn >= offer.turn - 1:
            before, after = (line.count if (line := entry_of(it)) else 0 for it in (each.before, each.after))
            if after - before == offer.amount:
                return each
    return None
