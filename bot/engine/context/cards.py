"""Keeping State Cards, and putting them in a prompt."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from bot.domain.cards import Card
from bot.domain.context import Part, PartKind
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, GM, Person, Viewer
from bot.engine.context.card_triggers import TriggerText, compiled
from bot.engine.permissions import may, require
from bot.engine.table.house import House
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, plural, quote, within
from bot.store.campaign import cards
from bot.store.sqlite.database import Sql

MOST_CARDS = 20_000
NAME_LIMIT = 200
TEXT_LIMIT = 50_000
KEY_LIMIT = 500
MOST_KEYS = 500
# Old turns are trimmed before cards are, so a flood of cards would otherwise push the story out.
TRIGGERED_TOKENS = 8000
_TYPED_KEY = re.compile(r"\s*(/(?:\\.|[^/\\\n])+/[a-z]*(?=\s*(?:[,，、\n]|$))|[^,，、\n]+)")


def split_keys(typed: str) -> tuple[str, ...]:
    """Split what was typed into keys, at commas or lines. A /pattern/ may hold commas of its own."""
    return tuple(_TYPED_KEY.findall(typed))


def checked(card: Card) -> Card:
    """The card tidied, or an error that says what is wrong with it."""
    keys, secondary = (_checked_keys(each) for each in (card.keys, card.secondary))
    text = within(card.text, TEXT_LIMIT, "A card's text")
    name = within(one_line(card.name), NAME_LIMIT, "A card's name")
    name = name or clip(keys[0] if keys else one_line(text), 40) or "Untitled"
    if abs(card.priority) > 10**9:
        raise LongtaleError("A card's priority can be a billion at most.")
    return replace(card, name=name, text=text, keys=keys, secondary=secondary)


def _checked_keys(keys: Sequence[str]) -> tuple[str, ...]:
    if len(keys) > MOST_KEYS:
        raise LongtaleError(
            "A card can have {limit} keys at most, and that has {count:,}.", limit=MOST_KEYS, count=len(keys)
        )
    tidied = tuple(dict.fromkeys(filter(None, (within(key, KEY_LIMIT, "A key") for key in keys))))
    for key in tidied:
        compiled(key)
    return tidied


async def add_cards(house: House, sql: Sql, new: Sequence[Card]) -> list[Card]:
    """Store new cards, up to the campaign's limit. They must have been `checked`."""
    if await cards.count(sql, GM) + len(new) > MOST_CARDS:
        raise LongtaleError("A campaign can have {limit:,} cards at most.", limit=MOST_CARDS)
    return [await cards.put(sql, card, house.measure(card.text).tokens) for card in new]


async def save_card(table: Table, person: Person, card: Card) -> Card:
    """Check a card and store it, for the host. One with an id replaces the old."""
    require(person, table.campaign, "change the cards")
    card = await asyncio.to_thread(checked, card)  # its patterns are compiled
    async with table.change() as sql:
        if not card.id:
            return (await add_cards(table.house, sql, [card]))[0]
        return await cards.put(sql, card, table.house.measure(card.text).tokens)


async def delete_card(table: Table, person: Person, card_id: int) -> None:
    """Delete a card, for the host."""
    require(person, table.campaign, "change the cards")
    async with table.change() as sql:
        await cards.remove(sql, card_id)


async def get_card(table: Table, person: Person, card_id: int) -> Card:
    """Fetch a card that the person may see, or refuse."""
    async with table.db.read() as sql:
        card = await cards.get(sql, _viewer(table, person), card_id)
    if card is None:
        raise LongtaleError("That card is no longer there.")
    return card


async def page_of_cards(
    table: Table, person: Person, find: str, offset: int, limit: int
) -> tuple[list[Card], int]:
    """Fetch a page of the cards that the person may see, with how many there are in all."""
    viewer = _viewer(table, person)
    async with table.db.read() as sql:
        found = await cards.listed(sql, viewer, find=find, offset=offset, limit=limit)
        return found, await cards.count(sql, viewer, find=find)


async def try_cards(table: Table, person: Person, text: str) -> list[Card]:
    """The cards that the text would trigger for this person, best first."""
    async with table.db.read() as sql:
        return await triggered(sql, _viewer(table, person), text)


def _viewer(table: Table, person: Person) -> Viewer:
    """The host wrote the cards, so a hidden one is no spoiler to them."""
    return GM if may(person, table.campaign) else EVERYONE


async def triggered(sql: Sql, viewer: Viewer, text: str) -> list[Card]:
    """Find the cards that a text triggers, best first, by way of the index of keys."""
    scene = TriggerText(text)
    candidates = await cards.candidates(sql, viewer, scene.haystack)
    return await asyncio.to_thread(scene.triggered, candidates) if candidates else []


async def card_parts(house: House, sql: Sql, viewer: Viewer, scene: str) -> tuple[list[Part], int]:
    """The prompt's cards: always-on ones, then triggered ones best first, and how many of those passed the ceiling."""
    parts = []
    standing = await cards.always_on(sql, viewer)
    for hidden in (False, True):
        if some := [card for card in standing if card.hidden == hidden and card.text]:
            markup = "\n".join(map(card_markup, some))
            parts.append(
                house.part(PartKind.STANDING_CARDS, markup, plural(len(some), "card"), hidden=hidden)
            )
    found = [card for card in await triggered(sql, viewer, scene) if card.text]
    room = TRIGGERED_TOKENS
    for place, card in enumerate(found):
        if room <= 0:
            return parts, len(found) - place
        parts.append(house.part(PartKind.TRIGGERED_CARDS, card_markup(card), card.name, hidden=card.hidden))
        room -= parts[-1].tokens
    return parts, 0


def card_markup(card: Card) -> str:
    """A card as the prompt has it."""
    return quote("card", card.text, name=card.name, **({"hidden": "yes"} if card.hidden else {}))
