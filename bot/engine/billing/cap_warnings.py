"""Warns a table that a monthly spending cap is near."""

from dataclasses import dataclass

from bot.domain.phrases import Phrase
from bot.domain.stage import Notice, NoticeKind
from bot.engine.limits.spend_caps import month_start
from bot.engine.table.table import Table
from bot.store.campaign import meta

WARNING_SHARE = 0.8


@dataclass(slots=True)
class _Seen:
    spent: float = 0


async def warn_of_caps(table: Table) -> None:
    """Tell a table that spends, once a month of each cap that is near, and again if that cap is changed."""
    if not table.house.spend_caps.is_up_to_date(table.house.clock()):
        return
    caps, seen = table.house.spend_caps.caps(table.server.id, table.campaign), table.keep(_Seen)
    spent, seen.spent = seen.spent, caps[0].spent
    near = [cap for cap in caps if cap.used >= WARNING_SHARE]
    if spent == seen.spent or not near:
        return
    month = month_start(table.house.clock())
    async with table.db.write() as sql:
        told = await meta.get(sql, "caps warned of", {})
        near = [cap for cap in near if told.get(cap.scope) != [month, cap.usd]]
        await meta.put(sql, "caps warned of", told | {cap.scope: [month, cap.usd] for cap in near})
    if cap := min(near, key=lambda cap: cap.left, default=None):
        warning = Phrase(
            "⚠️ {whose} monthly spending cap is {used:.0%} used. At the cap the GM rests "
            "until next month, or until {remedy}. The host and admins can see more in `/usage`.",
            whose=cap.scope.whose,
            used=cap.used,
            remedy=cap.scope.remedy,
        )
        await table.stage.tell(Notice(NoticeKind.INFO, str(warning)))
