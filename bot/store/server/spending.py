"""The month's spending in `spending.db`, which every process on a data folder shares and no restore touches."""

import json
from dataclasses import dataclass

from bot.domain.shards import Shards
from bot.store.sqlite.database import Runs, Sql

_NANO = 10**9
_KEPT_SECONDS = 62 * 86_400


@dataclass(frozen=True, slots=True)
class Spent:
    """Dollars in one month."""

    by_campaign: dict[int, float]  # of one server
    by_shards: float  # on the servers of some shards
    by_all: float


async def in_month(sql: Sql, month: float, server_id: str, shards: Shards) -> Spent:
    """What a server's campaigns, these shards and the whole folder have spent, since the month began."""
    rows = await sql.all(
        "SELECT campaign_id, sum(nano_usd) FROM spending WHERE month >= ? AND server_id = ? GROUP BY campaign_id",
        (month, server_id),
    )
    # As `Shards.owns` has it: a name that is no number casts to 0.
    ((by_shards, by_all),) = await sql.all(
        """SELECT total(nano_usd) FILTER (
                      WHERE (CAST(server_id AS INTEGER) >> 22) % ? IN (SELECT value FROM json_each(?))),
                  total(nano_usd)
           FROM spending WHERE month >= ?""",
        (shards.count, json.dumps(shards.ids), month),
    )
    return Spent({row[0]: row[1] / _NANO for row in rows}, by_shards / _NANO, by_all / _NANO)


async def has_begun(sql: Sql, month: float) -> bool:
    """Whether anything is counted toward that month."""
    return bool(await sql.value("SELECT 1 FROM spending WHERE month = ? LIMIT 1", (month,)))


async def add(sql: Sql, month: float, server_id: str, campaign_id: int, usd: float) -> None:
    """Count dollars toward a campaign's month. A negative amount gives back what was set aside and not spent."""
    await sql.run(
        """INSERT INTO spending VALUES (?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET nano_usd = max(nano_usd + excluded.nano_usd, 0)""",
        (month, server_id, campaign_id, round(usd * _NANO)),
        runs=Runs.ON_LOOP,
    )


async def raise_to(sql: Sql, month: float, totals: list[tuple[str, int, float]]) -> None:
    """Count at least these dollars for each server and campaign, and drop months that are long over."""
    await sql.many(
        """INSERT INTO spending VALUES (?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET nano_usd = max(nano_usd, excluded.nano_usd)""",
        [(month, server_id, campaign_id, round(usd * _NANO)) for server_id, campaign_id, usd in totals],
    )
    await sql.run("DELETE FROM spending WHERE month < ?", (month - _KEPT_SECONDS,))
