"""Has the scribe draft a game system from a host's description, and keeps the draft until the host confirms it."""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.model import Block, Message, Request
from bot.domain.people import Person
from bot.engine.billing.model_calls import call_model
from bot.engine.permissions import require
from bot.engine.prompts import prompt
from bot.engine.rules.systems import SHIPPED, shipped_system
from bot.engine.state.systems import choosing
from bot.engine.state.systems.reading import read_system
from bot.engine.table.table import Table
from bot.engine.text import json_object_in, quote, tag, within
from bot.store.campaign import meta

DESCRIPTION_LIMIT = 4000
ATTACHED_LIMIT = 30_000
_ANSWER_TOKENS = 8192


@dataclass(frozen=True, slots=True)
class Described:
    """What a host has given of their system: what they typed, and the text of a file."""

    description: str = ""
    attached: str = ""


async def last_described(table: Table, person: Person) -> Described:
    """What the host last gave, so that they can rewrite it."""
    require(person, table.campaign, choosing.ACTION)
    async with table.db.read() as sql:
        kept = await meta.get(sql, _shelf(person)) or {}
    return Described(kept.get("description", ""), kept.get("attached", ""))


async def draft(table: Table, person: Person, description: str, attached: str = "") -> GameSystem:
    """Have a system drafted. Nothing changes until `confirm`, and a failure does not lose the description."""
    require(person, table.campaign, choosing.ACTION)
    description = within(description, DESCRIPTION_LIMIT, "A description")
    attached = within(attached, ATTACHED_LIMIT, "A file of rules")
    if not (description or attached):
        raise LongtaleError("Say how a roll works and what is on a sheet, or paste your rules.")
    given = {"description": description, "attached": attached}
    async with table.db.write() as sql:
        await meta.put(sql, _shelf(person), given)
    system = await _drafted(table, "\n\n".join(quote(name, text) for name, text in given.items() if text))
    async with table.db.write() as sql:
        if await meta.get(sql, _shelf(person)):  # or they were erased while it was drafted
            await meta.put(sql, _shelf(person), given | {"system": _stored(system)})
    return system


async def propose(table: Table, person: Person, system: GameSystem) -> None:
    """Keep a system that came whole, from a file, as the host's draft."""
    require(person, table.campaign, choosing.ACTION)
    async with table.db.write() as sql:
        kept = await meta.get(sql, _shelf(person)) or {}
        await meta.put(sql, _shelf(person), kept | {"system": _stored(system)})


async def kept_draft(table: Table, person: Person, mark: str) -> GameSystem:
    """Give the host's draft, if it is still the one that has this `mark_of`."""
    require(person, table.campaign, choosing.ACTION)
    async with table.db.read() as sql:
        kept = await meta.get(sql, _shelf(person)) or {}
    system = read_system(kept["system"]) if "system" in kept else None
    if system is None or mark_of(system) != mark:
        raise LongtaleError("That draft has been replaced. `/campaign system` makes another.")
    return system


async def confirm(table: Table, person: Person, mark: str) -> choosing.SystemChange:
    """Play by the host's draft. Their description is kept, to be revised."""
    return await choosing.adopt(table, person, await kept_draft(table, person, mark))


def mark_of(system: GameSystem) -> str:
    """Give a short mark that tells one draft from another, so that the one confirmed is the one that was shown."""
    return blake2b(system.model_dump_json().encode(), digest_size=6).hexdigest()


def _shelf(person: Person) -> str:
    return f"system draft {person.id}"


def _stored(system: GameSystem) -> dict[str, object]:
    return system.model_dump(mode="json", exclude_defaults=True)


@cache
def _instructions() -> str:
    """The shipped systems are both the examples of the format and the bases to choose from."""
    shown = (
        tag(
            "base",
            shipped_system(key).model_dump_json(exclude_defaults=True, exclude={"characters"}),
            key=key,
        )
        for key in SHIPPED
        if not shipped_system(key).ruleset  # whose rules are in its code, so its fields are no example
    )
    return "\n\n".join([prompt("system"), *shown])


async def _drafted(table: Table, asked: str) -> GameSystem:
    """A system has far more optional fields than a strict schema may, so the answer is checked here, twice at most."""
    messages = [Message("user", (Block(asked),))]
    answer = await _ask(table, messages)
    try:
        return _read(answer)
    except LongtaleError as error:
        again = f"{quote('errors', str(error))}\nAnswer again with the whole JSON object, corrected."
        messages += [Message("assistant", (Block(answer.strip() or "…"),)), Message("user", (Block(again),))]
    answer = await _ask(table, messages)
    try:
        return _read(answer)
    except LongtaleError as error:
        raise LongtaleError(
            "The GM could not draft that. What you typed is kept, so try again with `/campaign system`, and say "
            "plainly how a roll works and what is on a sheet.\n{error}",
            error=error.phrase,
        ) from error


async def _ask(table: Table, messages: list[Message]) -> str:
    house = table.house
    tokens = 2 * house.count(_instructions() + "".join(each.blocks[0].text for each in messages))
    model = await house.model.describe(house.scribe)
    if not model.uses_tools or model.window < tokens // 2 + _ANSWER_TOKENS:
        raise LongtaleError(
            "This bot's model is too small to draft a game system from that. Export the nearest system with "
            "`/campaign export`, edit the file, and import it."
        )
    request = Request(house.scribe, (Block(_instructions()),), tuple(messages), _ANSWER_TOKENS)
    return (await call_model(table, request, purpose="system", prompt_tokens=tokens)).text


def _read(answer: str) -> GameSystem:
    try:
        fields = json.loads(json_object_in(answer), strict=False)
    except (ValueError, RecursionError):
        raise LongtaleError("The answer was not one whole JSON object.") from None
    if not (fields.get("title") and fields.get("rules")):
        raise LongtaleError("The answer needs a title and a page of rules of its own.")
    return read_system(fields)
