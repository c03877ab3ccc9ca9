"""Facts for turns that were imported, or played before there were any: what they would cost, and the go-ahead."""

from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.model import ModelInfo, Usage
from bot.domain.people import Person
from bot.engine.billing.token_budget import FIRST_SCALE
from bot.engine.memory.facts.material import BEFORE_TOKENS, KNOWN_TOKENS
from bot.engine.memory.facts.noting import MOST_TOKENS, MOST_TURNS, facts_are_on
from bot.engine.memory.scribe import is_billed
from bot.engine.permissions import require
from bot.engine.prompts import prompt
from bot.engine.table.table import Table, Wake
from bot.engine.text import plural
from bot.engine.wording.costs import rough_cost
from bot.store.campaign import fact_queue
from bot.store.sqlite.database import Sql

_WRITTEN_SHARE = 0.8  # of the turns that are read
_ACTION = "have earlier turns read for facts"


@dataclass(frozen=True, slots=True)
class FactBacklog:
    """The turns that have no facts yet: those that wait for the host, with their cost, and those being read."""

    held: int = 0
    usd: float = 0
    agreed: int = 0

    @property
    def sentence(self) -> str:
        """The estimate as the host is told it."""
        return f"Noting the facts of {plural(self.held, 'earlier turn')} would cost {rough_cost(self.usd)}."


async def backlog(table: Table, *, billed: bool | None = None) -> FactBacklog:
    """Count the turns that have no facts yet. A caller may say `billed`, as asking would load a local model."""
    house = table.house
    if not (facts_are_on(table) and house.fact_model):
        return FactBacklog()
    async with table.db.read() as sql:
        held, tokens = await fact_queue.held_sizes(sql)
        agreed = await fact_queue.count_unread(sql, "agreed")
    if not held:
        return FactBacklog(agreed=agreed)
    billed = await is_billed(table, house.fact_model) if billed is None else billed
    calls = max(tokens // MOST_TOKENS, held // MOST_TURNS) + 1
    read = tokens / calls + house.count(prompt("facts")) + max(KNOWN_TOKENS, tokens / calls) + BEFORE_TOKENS
    usage = Usage(int(read * FIRST_SCALE), int(tokens / calls * _WRITTEN_SHARE * FIRST_SCALE))
    return FactBacklog(
        held, calls * house.spend_caps.price(ModelInfo(house.fact_model, 0, billed)).of(usage), agreed
    )


def require_on(table: Table) -> None:
    """Refuse where no facts are noted, and say who turned them off."""
    if not table.house.fact_model:
        raise LongtaleError("The operator has turned facts off, with LONGTALE_FACTS_MODEL.")
    if not table.options.fact_tokens:
        raise LongtaleError(
            "Facts are off in this campaign. The host can turn them on in `/campaign settings`."
        )


async def require_backlog(table: Table, person: Person, *, billed: bool | None = None) -> FactBacklog:
    """Estimate the cost for the host, or refuse if no turns are waiting."""
    require(person, table.campaign, _ACTION)
    require_on(table)
    if not (waiting := await backlog(table, billed=billed)).held:
        raise LongtaleError("No turns are waiting for a go-ahead: facts are noted as the story goes.")
    return waiting


async def agree(table: Table, person: Person, turns: int | None = None) -> None:
    """Take the host's go-ahead, and let the scribe begin. `turns` is how many they were shown the cost of."""
    waiting = await require_backlog(table, person, billed=True)
    if turns is not None and waiting.held > turns:
        raise LongtaleError("More turns have been added since. See the new cost in `/world`, under Facts.")
    async with table.change(wakes=Wake.BACKGROUND) as sql:
        await fact_queue.release(sql)


async def stop(table: Table, person: Person) -> None:
    """Stop catching up. What was noted stays, and the rest waits for the host again."""
    require(person, table.campaign, _ACTION)
    async with table.change(wakes=Wake.BACKGROUND) as sql:
        await fact_queue.hold(sql)


async def ask_again(sql: Sql) -> None:
    """In a copy of a campaign, take back the go-ahead to catch up, which was for the original alone."""
    await fact_queue.hold_all_but(sql, MOST_TURNS, "agreed")
