"""A session's recap under a human GM: the scribe drafts it, and nothing is posted until the GM says so."""

from dataclasses import asdict, dataclass, replace

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.human_gm import record
from bot.engine.memory import wrap_up
from bot.engine.party import evening
from bot.engine.permissions import require_gm
from bot.engine.table.table import Table, Wake
from bot.engine.text import clip, within
from bot.store.campaign import meta, summaries
from bot.store.sqlite.database import Sql

RECAP_LIMIT = 2400
_DRAFT = "recap draft"
_ACTION = "write the session's recap"


@dataclass(frozen=True, slots=True)
class RecapDraft:
    """A recap that the table has yet to see."""

    text: str
    first: int  # of its turns
    last: int
    mark: str  # of those turns, as they were when it was written
    is_edited: bool = False  # then it is kept, however the story goes on
    is_behind: bool = False


async def draft(table: Table, gm: Person, *, afresh: bool = False) -> RecapDraft:
    """Give the recap of all that was played since the last. Unless `afresh`, an earlier draft is used if it will do."""
    table.require_playing()
    require_gm(gm, table.campaign, _ACTION)
    async with table.change(wakes=Wake.BACKGROUND) as sql:
        await record.file_waiting_moves(table, sql)
        await evening.require_play(sql)
        played = await wrap_up.evenings_turns(table, sql)
        first, last = played[0].number, played[-1].number
        mark, kept = await _mark(sql, first, last), await _stored(sql)
    if kept and not afresh and (kept.mark == mark or kept.is_edited):
        return replace(kept, is_behind=kept.mark != mark)
    written = RecapDraft(clip(await wrap_up.retell(table, played), RECAP_LIMIT), first, last, mark)
    async with table.db.write() as sql:
        if mark != await _mark(sql, first, last):
            raise LongtaleError("The story was edited while the scribe wrote. Ask for the recap again.")
        await meta.put(sql, _DRAFT, asdict(written))
    return written


async def current(table: Table, gm: Person) -> RecapDraft:
    """Read the draft, or refuse if there is none."""
    require_gm(gm, table.campaign, _ACTION)
    async with table.db.read() as sql:
        return await _required(sql)


async def revise(table: Table, gm: Person, text: str) -> RecapDraft:
    """Save the GM's own wording of the draft."""
    require_gm(gm, table.campaign, _ACTION)
    if not (text := within(text, RECAP_LIMIT, "A recap")):
        raise LongtaleError("A recap cannot be empty.")
    async with table.db.write() as sql:
        revised = replace(await _required(sql), text=text, is_edited=True)
        await meta.put(sql, _DRAFT, asdict(revised))
    return revised


async def publish(table: Table, gm: Person) -> None:
    """Give the table the draft as its wrap-up. The next recap begins after it."""
    table.require_playing()
    require_gm(gm, table.campaign, _ACTION)
    async with table.change() as sql:
        ready = await _required(sql)
        await wrap_up.give(table, sql, ready.text, ready.first, ready.last)
        await evening.finish(table, sql, ready.last)
        await meta.put(sql, _DRAFT, None)
    await table.until_shown()


async def _mark(sql: Sql, first: int, last: int) -> str:
    return repr((first, last, await summaries.fingerprint(sql, first, last)))


async def _stored(sql: Sql) -> RecapDraft | None:
    stored = await meta.get(sql, _DRAFT)
    return RecapDraft(**stored) if stored else None


async def _required(sql: Sql) -> RecapDraft:
    if found := await _stored(sql):
        return found
    raise LongtaleError("That recap has been posted or dropped since. `/gm` drafts another.")
