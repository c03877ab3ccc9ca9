"""Purchases with change, gifts and splits. A coin is the same coin under any of its names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from bot.domain.errors import LongtaleError
from bot.domain.game_system import Coin
from bot.domain.phrases import Listed
from bot.domain.state import Entry, Section
from bot.domain.words import fold
from bot.engine.state.editor import bounded
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets import entries
from bot.engine.text import clip
from bot.engine.wording.display import entry_line

Purse = list[tuple[Coin, int]]
_AMOUNT = re.compile(
    r"\s*([$£€¥]?)\s*([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,13})(\.[0-9]{1,2})?\s*([^0-9,$£€¥+]*?)\s*(?:,|\+|\band\b|$|(?=[0-9$£€¥]))"
)
_SYMBOLS = {"$": "dollars", "£": "pounds", "€": "euros", "¥": "yen"}
_ANY_MONEY = ("", "coin", "coins", "money", "cash", "gold")


def read_money(board: Board, typed: str, *holders: str) -> Purse:
    """Read `12 coins`, `3 gp 5 sp` or `$1.50`. Money with no name, or only a general one, is what the holders have."""
    purse: Purse = []
    at = 0
    while at < len(typed.rstrip()):
        found = _AMOUNT.match(typed, at)
        if found is None or "each" in found[4].lower().split():
            raise LongtaleError(
                "I cannot read “{text}” as money. Write the whole sum, as in `12 coins`.",
                text=clip(typed, 40),
            )
        coin = _coin(board, _SYMBOLS.get(found[1]) or found[4], holders)
        count = Fraction(found[2].replace(",", "") + (found[3] or ""))
        purse.append((coin, bounded(int(count))))
        if part := count % 1 * coin.worth:
            if part.denominator > 1:
                raise LongtaleError("There is no coin small enough for {text}.", text=clip(typed, 40))
            purse += _in_coins(board, coin, int(part))
        at = found.end()
    return purse


def pay(board: Board, who: str, price: Purse) -> None:
    """Take a price from a character: in its own coins if they have them, or else in others, with change."""
    for coin, count in price:
        held = sorted(_held(board, who, coin), key=lambda each: (each[0].name != coin.name, each[0].worth))
        owed = count * coin.worth
        if sum(each.worth * line.count for each, line in held) < owed:
            raise LongtaleError(
                "{name} cannot pay {count:,} {coin}. They have {money}.",
                name=board.name(who),
                count=count,
                coin=coin.name,
                money=Listed([*map(entry_line, board.sheets[who].section(Section.MONEY))] or ["nothing"]),
            )
        for each, line in held:
            spent = min(line.count, -(-owed // each.worth)) if owed > 0 else 0
            board.put(who, replace(line, count=line.count - spent))
            owed -= spent * each.worth
        receive(board, who, _in_coins(board, coin, -owed))


def receive(board: Board, who: str, purse: Purse) -> None:
    """Give a character money, under the names that their sheet already has for it."""
    for coin, count in purse:
        line = next((line for each, line in _held(board, who, coin) if each.name == coin.name), None)
        line = line or Entry(Section.MONEY, coin.name)
        if count:
            board.put(who, replace(line, count=line.count + count))


def add_money(board: Board, who: str, name: str, amount: int) -> None:
    """Give money, or take as much of it as a character has."""
    coin = _coin(board, name, [who])
    if amount > 0:
        receive(board, who, [(coin, amount)])
    else:
        means = sum(each.worth * line.count for each, line in _held(board, who, coin))
        pay(board, who, [(coin, min(-amount, means // coin.worth))])


def split(board: Board, among: Sequence[str], purse: Purse) -> None:
    """Share money evenly. The odd coins go one each to those who are named first."""
    for coin, count in purse:
        share, odd = divmod(count, len(among))
        for place, who in enumerate(among):
            receive(board, who, [(coin, share + (place < odd))])


def item_meant(board: Board, who: str, name: str, count: int) -> Entry:
    """Find the item that is gained or lost, or make a blank one. What is lost can go by a part of its name."""
    find = entries.find_loosely if count < 0 else entries.find
    line = find(board.sheets[who], name, Section.ITEM)
    return line or Entry(Section.ITEM, name, audience=board.terms.audience)


def move_item(board: Board, giver: str, taker: str, name: str, count: int) -> None:
    """Pass items on, under their full name. With no giver they are new, and with no taker they are gone."""
    if giver:
        line = item_meant(board, giver, name, -count)
        if not line.count:
            raise entries.lacks(board.sheets[giver], name, Section.ITEM)
        board.sheets[giver], name = entries.add_to(board.sheets[giver], line, -count), line.name
    if taker:
        board.sheets[taker] = entries.add_to(
            board.sheets[taker], item_meant(board, taker, name, count), count
        )


def _known(board: Board, name: str) -> Coin | None:
    forms = {fold(name), f"{fold(name)}s", fold(name).removesuffix("s")}
    return next(
        (each for each in board.system.money if forms & {*map(fold, (each.name, *each.aliases))}), None
    )


def _coin(board: Board, name: str, holders: Sequence[str]) -> Coin:
    """One that the system does not know, such as scrip, converts to nothing."""
    known, name = _known(board, name), name.strip()
    lines = [line for who in holders for line in board.sheets[who].section(Section.MONEY)]
    same = next(filter(None, (board.line(who, name, Section.MONEY) for who in holders if name)), None)
    has_known = known is not None and any(_known(board, each.name) for each in lines)
    if same is None and lines and fold(name) in _ANY_MONEY and not has_known:
        same = lines[0]
    if same:
        return _known(board, same.name) or Coin(name=clip(same.name, 40))
    usual = next(iter(board.system.money), Coin(name="coins"))
    return known or (Coin(name=clip(name, 40)) if name else usual)


def _held(board: Board, who: str, coin: Coin) -> list[tuple[Coin, Entry]]:
    """A character's lines of money that convert to this coin."""
    if coin not in board.system.money:
        line = board.line(who, coin.name, Section.MONEY)
        return [(coin, line)] if line else []
    lines = board.sheets[who].section(Section.MONEY)
    return [(known, line) for line in lines if (known := _known(board, line.name))]


def _in_coins(board: Board, like: Coin, worth: int) -> Purse:
    """The fewest coins that make up a worth."""
    purse = []
    for coin in sorted(
        board.system.money if like in board.system.money else [like], key=lambda each: -each.worth
    ):
        count, worth = divmod(worth, coin.worth)
        purse.append((coin, count))
    return purse
