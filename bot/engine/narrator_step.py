"""Wraps each step of the narrator: settles credits, warns of spending caps, and tells the table of a failure."""

import asyncio
from dataclasses import dataclass

import structlog

from bot.domain.phrases import Phrase
from bot.domain.stage import Notice, NoticeKind
from bot.engine.billing import credits
from bot.engine.limits.spend_caps import month_start
from bot.engine.narration.turn import in_players_words
from bot.engine.table.table import Table, TableStep
from bot.store.campaign import meta

log = structlog.get_logger()

WARNING_SHARE = 0.8


@dataclass(slots=True)
class _Seen:
    spent: float = 0
    failure: str = ""  # of the last step, so that a lasting one is told once


def narrator_step(narrate: TableStep) -> TableStep:
    """Wrap the narrator's step so that it settles up afterwards, and a lasting failure is told once."""

    async def step(table: Table) -> float | None:
        seen = table.keep(_Seen)
        try:
            delay = await _step(table, narrate)
        except Exception as error:
            # What fails outside a turn's telling, such as reading its moves, would otherwise only be logged.
            told, seen.failure = seen.failure, in_players_words(table, error)
            log.error("narrator's step failed", cause=seen.failure, **table.ids)
            if seen.failure != told and table.branch.holds_channel:
                await table.stage.tell(Notice(NoticeKind.FAILURE, seen.failure, cause=error))
            return None
        seen.failure = ""
        return delay

    return step


async def _step(table: Table, narrate: TableStep) -> float | None:
    try:
        delay = await narrate(table)
    finally:
        # Shielded, and so done before the undo that interrupted the step can remove its take.
        await asyncio.shield(credits.settle(table))
    await _warn(table)
    return delay


async def _warn(table: Table) -> None:
    """Each table that spends is told once a month of each cap that is near, and again if that cap is changed."""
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
