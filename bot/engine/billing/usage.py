"""The month's spending, and where it is heading."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.domain.campaign import Campaign
from bot.domain.errors import NotAllowed
from bot.domain.money import Cap
from bot.domain.people import Person
from bot.engine.limits.spend_caps import month_start, next_month_start
from bot.engine.permissions import may
from bot.engine.table.house import House
from bot.engine.table.table import Server
from bot.store.server import ledger
from bot.store.server.ledger import Total

_DAY = 86_400
# Tables meet weekly, so a shorter past would take one evening for every evening.
_FORECAST_SECONDS = 7 * _DAY


@dataclass(frozen=True, slots=True)
class CampaignUsage:
    """One campaign's spending this month, and the turns that its caps leave."""

    campaign: Campaign | None  # None for one that was deleted
    total: Total
    turns_left: int | None


@dataclass(frozen=True, slots=True)
class Month:
    """This month's spending, its forecast, and the caps that it counts toward."""

    lines: Sequence[CampaignUsage]
    forecast: float
    ends: float
    turns_left: int | None  # None until a turn has cost something
    server: Cap
    bot: Cap

    @property
    def spent(self) -> float:
        """The dollars spent by all the campaigns listed."""
        return sum(line.total.usd for line in self.lines)

    @property
    def takes(self) -> int:
        """How many takes those campaigns have had."""
        return sum(line.total.takes for line in self.lines)

    @property
    def saved(self) -> float:
        """The dollars that prompt caching saved them."""
        return sum(line.total.saved for line in self.lines)


async def this_month(house: House, server: Server, person: Person) -> Month:
    """Report the month's spending: the whole server's for an admin, and their own campaigns' for a host."""
    own = {each.id for each in server.campaigns.values() if may(person, each)}
    if not (own or person.manages_server):
        raise NotAllowed("Only a campaign's host or someone with Manage Server can see what is spent.")
    now = house.clock()
    start = month_start(now)
    ends = next_month_start(now)
    await house.spend_caps.open_month(now, server.id)

    async def since(then: float) -> list[Total]:
        if not server.db.path.exists():
            return []
        async with server.db.read() as sql:
            totals = await ledger.totals_since(sql, then)
        return [each for each in totals if person.manages_server or each.campaign_id in own]

    totals, lately = await since(start), await since(now - _FORECAST_SECONDS)
    lines = []
    for total in totals:
        campaign = server.campaigns.get(total.campaign_id)
        caps = house.spend_caps.caps(server.id, campaign)
        lines.append(
            CampaignUsage(campaign, total, _turns_left(caps, total.usd, total.takes) if campaign else None)
        )
    spent, shared = sum(each.usd for each in totals), house.spend_caps.caps(server.id)
    left = _turns_left(shared, spent, sum(each.takes for each in totals))
    if left is not None and all(line.turns_left is not None for line in lines):
        left = min(left, sum(line.turns_left or 0 for line in lines))  # campaigns' own caps may come first
    forecast = spent + sum(each.usd for each in lately) * (ends - now) / _FORECAST_SECONDS
    return Month(lines, forecast, ends, left, *shared)


def _turns_left(caps: Sequence[Cap], spent: float, takes: int) -> int | None:
    """At the month's cost for a turn, background work included."""
    return int(max(min(cap.left for cap in caps), 0) * takes / spent) if spent and takes else None
