"""The GM's tools for money and goods, for time and rest, and for advancement."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field

from bot.domain.errors import LongtaleError
from bot.domain.story_time import now_in, required_moment
from bot.engine.narration.gm_tools import refereeing
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.state.referee import advancement, rests, trades
from bot.engine.state.referee.board import Board


class Goods(BaseModel):
    """Some of one item, in a call of `trade`."""

    name: str
    count: int = Field(1, ge=1)


class _Trade(BaseModel):
    do: Literal["buy", "sell", "give", "split"]
    who: str = Field(description="Who buys, sells or gives. Empty if a gift or split is loot or a reward")
    to: list[str] = Field([], description="Who gets a gift, or all who share a split")
    money: str = Field("", description="The whole price or sum: 12 coins")
    items: list[Goods] = []


class TimeAsked(BaseModel):
    """A call of `pass_time`."""

    until: str = Field("", description="2 hours, dawn, or Day 3, 14:00. A rest has its own length")
    rest: str = Field("", description="One of the system's, if they rest")
    who: list[str] = Field([], description="Who rests, if not the whole party")


class _Advance(BaseModel):
    who: list[str] = Field(description="Empty for the whole party")


async def _trade(draft: Draft, asked: _Trade) -> str:
    board, ids = await refereeing.board_with(draft, [asked.who, *asked.to])
    before, who = board.pieces, ids.get(asked.who, "")
    takers = list(dict.fromkeys(ids[each] for each in asked.to))
    takers = takers or (party_of(board) if asked.do == "split" else [])
    if not (who if asked.do in ("buy", "sell") else takers or who):
        raise LongtaleError("Say whose trade it is.")
    if len(takers) > 1 and (asked.do != "split" or asked.items):
        raise LongtaleError("Only money can be split. Give to one character in each call.")
    purse = trades.read_money(board, asked.money, *filter(None, [who, *takers, *party_of(board)[: not who]]))
    if asked.do == "sell":
        trades.receive(board, who, purse)
    else:
        if who:
            trades.pay(board, who, purse)
        if takers and asked.do != "buy":
            trades.split(board, sorted(takers, key=lambda each: each != who), purse)
    giver, taker = ("", (takers or [who])[0]) if asked.do == "buy" else (who, "".join(takers))
    for each in asked.items:
        trades.move_item(board, giver, taker, each.name, each.count)
    if who in board.terms.absent:
        raise LongtaleError("{name}'s player is absent, so they part with nothing.", name=board.name(who))
    return refereeing.report(board, await refereeing.keep(draft, board, before))


async def pass_time(draft: Draft, asked: TimeAsked, dice: Mapping[str, int] | None = None) -> str:
    """Let time pass, or rest. `dice` is how many hit dice some characters spend, by their names."""
    if draft.audience:
        raise LongtaleError("A private turn cannot move the shared time on.")
    board, ids = await refereeing.board_with(draft, [*asked.who, *(dice or ())])
    before, resting = (
        board.pieces,
        list(dict.fromkeys(ids[each] for each in asked.who if each in ids)) or party_of(board),
    )
    until = (
        required_moment(asked.until, now_in(board.scene)) if asked.until.strip() or not asked.rest else None
    )
    if asked.rest:
        keys, spent = (
            await refereeing.dice_keys(draft, board, resting),
            {ids[name]: count for name, count in (dice or {}).items()},
        )
        rests.rest(board, asked.rest, resting, until, keys, spent)
        await refereeing.count_rolls(draft, board, resting)
    elif until is not None:
        rests.pass_time(board, until)
    lines = await refereeing.keep(draft, board, before)
    return refereeing.report(board, [f"It is now {board.scene.time}.", *lines])


async def _advance(draft: Draft, asked: _Advance) -> str:
    board, ids = await refereeing.board_with(draft, asked.who)
    before, growing = board.pieces, list(dict.fromkeys(ids.values())) or party_of(board)
    for who, key in zip(growing, await refereeing.dice_keys(draft, board, growing), strict=True):
        advancement.advance(board, who, key)
    await refereeing.count_rolls(draft, board, growing)
    return refereeing.report(board, await refereeing.keep(draft, board, before))


def party_of(board: Board) -> list[str]:
    """List the players' characters who are alive and in play."""
    return [key for key, each in board.sheets.items() if each.player_id and not (each.dead or each.done)]


TRADE = Tool("trade", "Buy, sell, give or split. Code makes change and converts coins.", _Trade, _trade)
PASS_TIME = Tool(
    "pass_time",
    "Let story time pass, or rest. Code heals, ends conditions and tells you what falls due.",
    TimeAsked,
    pass_time,
)
ADVANCE = Tool(
    "advance", "Advance characters, when the rules say that they have earned it.", _Advance, _advance
)
