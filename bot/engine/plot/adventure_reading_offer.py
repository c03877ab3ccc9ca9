"""The offer to have an adventure read: what it would cost, and the host's yes or stop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from bot.domain.errors import LongtaleError
from bot.domain.model import ModelInfo, Usage
from bot.domain.people import Person
from bot.engine.billing.token_budget import FIRST_SCALE
from bot.engine.memory.scribe import is_billed
from bot.engine.permissions import require
from bot.engine.plot import adventure_reading_consent as consent
from bot.engine.plot.adventure_reading import BYTES_A_TOKEN, batches, forget_trouble
from bot.engine.table.table import Table, Wake
from bot.engine.text import plural
from bot.engine.wording.costs import rough_cost
from bot.store.campaign import adventure_sizes
from bot.store.sqlite.database import Sql

ACTION = "have the adventure read"
_INSTRUCTION_TOKENS = 600  # with the schema
_MARKUP_TOKENS, _NOTES_TOKENS = 50, 120  # for each passage


class OfferChanged(LongtaleError):
    """The adventure is no longer the one whose cost the host was shown."""


@dataclass(frozen=True, slots=True)
class ReadingOffer:
    """What reading the passages that nobody has agreed to yet would take."""

    passages: int
    usd: float
    mark: str  # of just these passages and this model

    @property
    def sentence(self) -> str:
        """The offer as the host is told it."""
        return (
            f"Having a model read {plural(self.passages, 'passage')} of the adventure would cost "
            f"{rough_cost(self.usd)}. It sums up each for the GM's planning, and finds people, secrets, "
            "monsters and treasure that the import missed. You can play without it, or meanwhile."
        )


async def estimate(table: Table, person: Person, *, billed: bool | None = None) -> ReadingOffer | None:
    """Estimate the cost for the host. None if every passage is read or agreed to.

    A caller that knows says `billed`, since asking would load a local model.
    """
    require(person, table.campaign, ACTION)
    async with table.db.read() as sql:
        sizes = await _unasked(table, sql)
    if not sizes:
        return None
    reader = consent.reader_of(table)
    model = ModelInfo(reader, 0, await is_billed(table, reader) if billed is None else billed)
    price = table.house.spend_caps.price(model)
    # Call by call, since one long prompt would be priced higher.
    usd = sum(price.of(_usage([sizes[key] for key in batch])) for batch in batches(sizes))
    return ReadingOffer(len(sizes), usd, _mark(table, sizes))


async def accept(table: Table, person: Person, mark: str) -> None:
    """Take the host's yes to the offer with that mark, and start reading."""
    require(person, table.campaign, ACTION)
    async with table.change(wakes=Wake.NONE) as sql:
        if sizes := await _unasked(table, sql):
            if mark != _mark(table, sizes):
                raise OfferChanged("The adventure has changed since that offer.")
            await consent.put(table, sql, [*await consent.agreed(table, sql), *sizes])
    carry_on(table, person)


def carry_on(table: Table, person: Person) -> None:
    """Go on at once with what has been agreed to, even if it failed a moment ago."""
    require(person, table.campaign, ACTION)
    forget_trouble(table)
    table.wake(Wake.BACKGROUND)


async def stop(table: Table, person: Person) -> None:
    """Take back the host's yes. What has been read is kept, and so is the batch under way."""
    require(person, table.campaign, "stop the reading of the adventure")
    async with table.change(wakes=Wake.NONE) as sql:
        await consent.put(table, sql, ())


async def _unasked(table: Table, sql: Sql) -> dict[str, int]:
    agreed = set(await consent.agreed(table, sql))
    return {key: size for key, size in (await adventure_sizes.unread(sql)).items() if key not in agreed}


def _usage(sizes: Sequence[int]) -> Usage:
    read = sum(sizes) / BYTES_A_TOKEN + len(sizes) * _MARKUP_TOKENS + _INSTRUCTION_TOKENS
    return Usage(int(read * FIRST_SCALE), int(len(sizes) * _NOTES_TOKENS * FIRST_SCALE))


def _mark(table: Table, sizes: Mapping[str, int]) -> str:
    return blake2b(repr((consent.reader_of(table), sizes)).encode(), digest_size=8).hexdigest()
