"""Monthly caps that hold under concurrent calls and across processes: money is set aside before it is spent."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import structlog

from bot.domain.campaign import Campaign
from bot.domain.errors import CapReached, DamagedFile, StorageError
from bot.domain.model import ModelInfo
from bot.domain.money import Cap, CapScope, Price, Tariff
from bot.store.server import ledger, spending
from bot.store.sqlite.data_folder import Storage
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

FREE = Price(0, 0)
_Spender = tuple[str | int, ...]  # nothing for the whole bot, a server's id, or that and a campaign's


def month_start(now: float) -> float:
    """When the month that holds this moment began, in UTC."""
    return (
        datetime.fromtimestamp(now, UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0).timestamp()
    )


def next_month_start(now: float) -> float:
    """When the month that holds this moment ends."""
    return month_start(month_start(now) + 32 * 86_400)


@dataclass(slots=True, eq=False)
class _Reservation:
    month: float
    server_id: str
    campaign_id: int
    usd: float


class SpendCaps:
    """Enforces the spending caps.

    A reservation is stored as spent, so other processes see it and a crash does not lose it.
    """

    def __init__(self, storage: Storage, tariff: Tariff) -> None:
        self._storage = storage
        self._tariff = tariff
        self._db = storage.spending()
        self._month: float | None = None
        self._stored: dict[_Spender, float] = {}  # as last read, less this process's reservations
        self._reservations: set[_Reservation] = set()
        self._counted: defaultdict[tuple[str, int], float] = defaultdict(float)  # not stored yet
        self._released = asyncio.Event()
        self._lock = asyncio.Lock()

    def price(self, model: ModelInfo) -> Price:
        """A model's price. A paid model that has no listed price is taken for the dearest, so that caps still hold."""
        if not model.billed:
            return FREE
        prices = self._tariff.prices
        if model.name in prices:
            return prices[model.name]
        dearest = max(prices.values(), key=lambda price: price.output)
        return replace(dearest, cache_read=max(price.cache_read for price in prices.values()))

    def caps(self, server_id: str, campaign: Campaign | None = None) -> list[Cap]:
        """The caps of the campaign if given, the server and the bot, as of the last paid call or `open_month`."""
        tariff = self._tariff
        limits: list[tuple[CapScope, _Spender, float | None]] = [
            (CapScope.SERVER, (server_id,), tariff.server_monthly_usd),
            (CapScope.BOT, (), tariff.monthly_usd),
        ]
        if campaign:
            limits.insert(0, (CapScope.CAMPAIGN, (server_id, campaign.id), campaign.monthly_usd))
        return [
            Cap.of(scope, usd, self._stored.get(spender, 0), self._reserved(spender))
            for scope, spender, usd in limits
        ]

    def is_up_to_date(self, now: float) -> bool:
        """Whether `caps` tells of the month that it is now."""
        return self._month == month_start(now)

    @asynccontextmanager
    async def reserve(
        self, server_id: str, campaign: Campaign, usd: float, now: float
    ) -> AsyncIterator[None]:
        """Set money aside for a call, which counts toward the month in which it begins.

        Calls cost less than is reserved for them, so one that only this process's other calls keep out waits.
        """
        if not usd:
            yield
            return
        wanted = _Reservation(month_start(now), server_id, campaign.id, usd)
        try:
            while wanted not in self._reservations:
                released = self._released
                # Shielded, so that what is stored and what is known here never part.
                if reached := await asyncio.shield(self._try_to_reserve(wanted, campaign)):
                    raise CapReached(
                        "{whose} monthly spending cap of ${usd:,.2f} has been reached: too little is left "
                        "to go on. The GM is resting until next month, or until {remedy}.",
                        whose=reached.scope.whose,
                        usd=reached.usd,
                        remedy=reached.scope.remedy,
                    )
                if wanted not in self._reservations:
                    await released.wait()
            yield
        finally:
            await asyncio.shield(self._release(wanted))

    def count(self, server_id: str, campaign_id: int, usd: float) -> None:
        """Say what a call really cost. Call before its reservation ends."""
        self._counted[server_id, campaign_id] += usd

    async def open_month(self, now: float, server_id: str | None = None) -> None:
        """Bring `caps` up to date, for one server or for all."""
        async with self._lock:
            await self._turn_to(month_start(now))
            async with self._db.read() as sql:
                for each in [server_id] if server_id else self._storage.server_ids():
                    await self._read(sql, each)

    async def _try_to_reserve(self, wanted: _Reservation, campaign: Campaign) -> Cap | None:
        """Returns the cap that has been reached, if one has."""
        async with self._lock:
            await self._turn_to(month := wanted.month)
            async with self._db.write() as sql:
                await self._read(sql, wanted.server_id)
                caps = self.caps(wanted.server_id, campaign)
                if any(wanted.usd + cap.reserved > cap.left for cap in caps):
                    return next((cap for cap in caps if wanted.usd > cap.left), None)
                # A month that has turned stays turned, though a clock be set back or lag behind another process's.
                if await spending.has_begun(sql, next_month_start(month)):
                    wanted.month = next_month_start(month)
                await spending.add(sql, wanted.month, wanted.server_id, campaign.id, wanted.usd)
            self._reservations.add(wanted)
        return None

    async def _release(self, held: _Reservation) -> None:
        async with self._lock:
            if held not in self._reservations:
                return
            self._reservations.remove(held)
            spent = self._counted.pop((held.server_id, held.campaign_id), 0)
            try:
                async with self._db.write() as sql:
                    await spending.add(sql, held.month, held.server_id, held.campaign_id, spent - held.usd)
                    await self._read(sql, held.server_id)
            except StorageError as error:
                log.warning("a call stays counted at the most it could cost", cause=str(error))
            finally:
                self._released.set()
                self._released = asyncio.Event()

    async def _turn_to(self, month: float) -> None:
        """Begin with what the ledgers have, as `spending.db` may be new or have come from another machine."""
        if month == self._month:
            return
        try:
            await self._db.create()
        except DamagedFile:
            log.warning("spending.db was damaged, and is made again from the ledgers")
            await self._db.delete()
            await self._db.create()
        totals = []
        for server_id in self._storage.server_ids():
            database = self._storage.server(server_id)
            try:
                async with database.read() as sql:
                    found = await ledger.totals_since(sql, month, until=next_month_start(month))
                totals += [(server_id, each.campaign_id, each.usd) for each in found]
            except StorageError:
                log.warning("ledger unreadable", server=server_id)
            finally:
                await database.disconnect()
        async with self._db.write() as sql:
            await spending.raise_to(sql, month, totals)
        self._month, self._stored = month, {}

    async def _read(self, sql: Sql, server_id: str) -> None:
        shards = self._storage.shards
        spent = await spending.in_month(sql, self._month or 0, server_id, shards)
        # The terminal keeps to no shard's share, so the other shards may have spent more than theirs.
        others_share = self._tariff.monthly_usd * (1 / shards.share - 1)
        totals: dict[_Spender, float] = {
            (): max(spent.by_shards, spent.by_all - others_share),
            (server_id,): sum(spent.by_campaign.values()),
            **{(server_id, campaign_id): usd for campaign_id, usd in spent.by_campaign.items()},
        }
        self._stored |= {each: round(usd - self._reserved(each), 8) for each, usd in totals.items()}

    def _reserved(self, spender: _Spender) -> float:
        return sum(
            each.usd
            for each in self._reservations
            if each.month >= (self._month or 0)
            and (each.server_id, each.campaign_id)[: len(spender)] == spender
        )
