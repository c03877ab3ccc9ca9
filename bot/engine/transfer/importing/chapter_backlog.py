"""The chapters and summary of an imported story: what they would cost, and the host's go-ahead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.model import ModelInfo, Usage
from bot.domain.people import Person
from bot.engine.billing.token_budget import FIRST_SCALE
from bot.engine.memory.chapters import CHAPTER_TOKENS, MOST_TURNS, chapter_end
from bot.engine.memory.scribe import is_billed
from bot.engine.memory.scribe_jobs import SUMMARY_WORDS
from bot.engine.permissions import require
from bot.engine.table.table import Table, Wake
from bot.engine.text import plural
from bot.engine.wording.costs import rough_cost
from bot.store.campaign import meta, summaries
from bot.store.sqlite.database import Sql

Outline = Sequence[tuple[int, int, str | None]]

_INSTRUCTION_TOKENS = 400
_SUMMARY_TOKENS = SUMMARY_WORDS * 1.3
_CHAPTER_SHARE = 0.06  # of the turns that it retells
_NOT_WAITING = "No chapters are waiting for a go-ahead: they are written as the story goes."


@dataclass(frozen=True, slots=True)
class Estimate:
    """What writing an imported story's chapters and summary would take."""

    turns: int
    chapters: int
    usd: float

    @property
    def sentence(self) -> str:
        """The estimate as the host is told it."""
        work = f"about {plural(self.chapters, 'chapter')} and a summary" if self.chapters else "a summary"
        return f"Writing {work} for {plural(self.turns, 'turn')} would cost {rough_cost(self.usd)}."


def chapter_spans(outline: Outline) -> Iterator[Outline]:
    """The turns as the scribe would divide them. The last span is too short for a chapter, and may be empty."""
    start = 0
    while last := chapter_end(ahead := outline[start : start + 2 * MOST_TURNS], CHAPTER_TOKENS):
        span = [each for each in ahead if each[0] <= last]
        start += len(span)
        yield span
    yield outline[start:]


async def unchaptered(sql: Sql) -> list[Outline]:
    """The turns that are in no chapter yet, divided as `chapter_spans` does."""
    return list(chapter_spans(await summaries.outline(sql, await summaries.chaptered_to(sql) + 1, -1)))


async def estimate(table: Table, *, billed: bool) -> Estimate | None:
    """Estimate the cost of the chapters.

    None unless the scribe is waiting for the host. The caller says `billed`: asking would load a local model.
    """
    async with table.db.read() as sql:
        if not await meta.get(sql, "scribe_held"):
            return None
        spans = await unchaptered(sql)
    *chapters, rest = (sum(tokens for _, tokens, _ in span) for span in spans)
    calls = [(rest + _SUMMARY_TOKENS, _SUMMARY_TOKENS)]
    for size in chapters:
        calls += [(size, size * _CHAPTER_SHARE), (size * _CHAPTER_SHARE + _SUMMARY_TOKENS, _SUMMARY_TOKENS)]
    price = table.house.spend_caps.price(ModelInfo(table.house.scribe, 0, billed))
    usd = sum(
        price.of(Usage(int((read + _INSTRUCTION_TOKENS) * FIRST_SCALE), int(written * FIRST_SCALE)))
        for read, written in calls
    )
    return Estimate(sum(map(len, spans)), len(chapters), usd)


async def require_estimate(table: Table, person: Person) -> Estimate:
    """Estimate the cost for the host, or refuse if no chapters are waiting."""
    require(person, table.campaign, "have the chapters written")
    cost = await estimate(table, billed=await is_billed(table))
    if cost is None:
        raise LongtaleError(_NOT_WAITING)
    return cost


async def confirm(table: Table, person: Person) -> None:
    """Take the host's go-ahead, and let the scribe begin."""
    require(person, table.campaign, "have the chapters written")
    async with table.change(wakes=Wake.BACKGROUND) as sql:
        if not await meta.get(sql, "scribe_held"):
            raise LongtaleError(_NOT_WAITING)
        await meta.put(sql, "scribe_held", False)


async def turns_unchaptered(table: Table) -> int:
    """How many turns still lack a chapter that is due."""
    async with table.db.read() as sql:
        return sum(map(len, (await unchaptered(sql))[:-1]))
