"""The ledger: every model call, with its tokens and price."""

import math
from dataclasses import asdict, dataclass

from bot.domain.model import Usage
from bot.store.sqlite.database import Runs, Sql


@dataclass(frozen=True, slots=True)
class LedgerRow:
    """One model call: who it was for, its tokens and its cost."""

    at: float
    campaign_id: int
    take_key: str | None
    purpose: str
    model: str
    usage: Usage
    usd: float
    saved: float = 0  # by caching


@dataclass(frozen=True, slots=True)
class Total:
    """What one campaign spent over a period, and on how many takes."""

    campaign_id: int
    usd: float
    saved: float
    takes: int


async def record(sql: Sql, entry: LedgerRow) -> None:
    """Add a model call to the ledger."""
    await sql.run(
        """INSERT INTO ledger (at, campaign_id, take_key, purpose, model, usd, saved,
                               input, output, cache_read, cache_write_5m, cache_write_1h)
           VALUES (:at, :campaign_id, :take_key, :purpose, :model, :usd, :saved,
                   :input, :output, :cache_read, :cache_write_5m, :cache_write_1h)""",
        asdict(entry) | asdict(entry.usage),
        runs=Runs.ON_LOOP,
    )


async def totals_since(sql: Sql, since: float, until: float = math.inf) -> list[Total]:
    """Total each campaign's spending over a period, dearest first."""
    rows = await sql.all(
        """SELECT campaign_id, total(usd), total(saved), count(DISTINCT take_key) FILTER (WHERE purpose = 'turn')
           FROM ledger WHERE at >= ? AND at < ? GROUP BY campaign_id ORDER BY 2 DESC""",
        (since, until),
    )
    return [Total(*row) for row in rows]


async def of_take(sql: Sql, take_key: str) -> list[LedgerRow]:
    """The model calls that were made for one take, in order."""
    return [
        LedgerRow(
            row["at"],
            row["campaign_id"],
            take_key,
            row["purpose"],
            row["model"],
            Usage(
                row["input"], row["output"], row["cache_read"], row["cache_write_5m"], row["cache_write_1h"]
            ),
            row["usd"],
            row["saved"],
        )
        for row in await sql.all("SELECT * FROM ledger WHERE take_key = ? ORDER BY id", (take_key,))
    ]
