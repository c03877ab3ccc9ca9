"""Wraps each step of the narrator: settles credits, warns of spending caps, and tells the table of a failure."""

import asyncio
from dataclasses import dataclass

import structlog

from bot.domain.stage import Notice, NoticeKind
from bot.engine.billing import credits
from bot.engine.billing.cap_warnings import warn_of_caps
from bot.engine.human_gm.record import keep_record
from bot.engine.narration.turn import in_players_words
from bot.engine.table.table import Table, TableStep

log = structlog.get_logger()


@dataclass(slots=True)
class _Seen:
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
        delay = await (keep_record if table.options.human_gm else narrate)(table)
    finally:
        # Shielded, and so done before the undo that interrupted the step can remove its take.
        await asyncio.shield(credits.settle(table))
    await warn_of_caps(table)
    return delay
