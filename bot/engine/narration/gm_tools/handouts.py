"""The GM's tools for the table itself: handouts, and the length of the evening."""

from typing import Any

from pydantic import BaseModel

from bot.domain.errors import LongtaleError
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.party import evening
from bot.engine.party.table_talk import is_table_talk
from bot.engine.state import handouts


class _Handout(BaseModel):
    title: str
    text: str
    to: str = ""


class _Evening(BaseModel):
    minutes: int


async def _handout(draft: Draft, asked: _Handout) -> str:
    given = await draft.state.do(lambda editor: handouts.give(editor, asked.title, asked.text, asked.to))
    if given.audience != draft.audience:
        return "Sent to that player alone. Keep what it says, and who has it, out of your reply."
    return "It is shown under your reply, so do not repeat its words."


async def _evening(draft: Draft, asked: _Evening) -> str:
    """Real time is no part of the story, so it is saved at once, and a turn that is told again leaves it alone."""
    if draft.audience:
        raise LongtaleError("A private turn cannot change the table's evening.")
    if draft.state.rewind or any(map(is_table_talk, draft.moves)):
        return "The table has settled that already."
    table = draft.table
    said_at = max((move.arrived_at for move in draft.moves), default=table.house.clock())
    async with table.db.write() as sql:  # the stage is woken when the turn ends
        if asked.minutes:
            await evening.set_deadline(sql, asked.minutes, said_at)
            return "Noted, and the table is told. You will be directed as the time runs down."
        await evening.offer(table, sql)
    return "The table is offered a wrap-up. Answer in a sentence, and start nothing new."


TABLE_TOOLS: tuple[Tool[Any], ...] = (
    Tool(
        "handout",
        "Give the table a letter or clue to keep, word for word in plain text. With `to`, a character's name, "
        "only their player reads it: use that for what they alone notice or know.",
        _Handout,
        _handout,
    ),
    Tool(
        "evening",
        "When players say how many real minutes of play are left, or 0 that they are stopping now. "
        "Never for story time.",
        _Evening,
        _evening,
    ),
)
