"""What a take costs its host, and charging that exactly once.

Credits are held while the GM writes. The charge is then written to the server's file, the take commits to the
branch's, and `settle` keeps the charge only if the take is there. A crash at any point leaves it to `settle`.
"""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction

from bot.domain.errors import OutOfCredits
from bot.domain.money import Charge
from bot.domain.phrases import Count, Phrase
from bot.engine.billing.plans import narrator_name, plan_of, standard_model
from bot.engine.table.table import Server, Table
from bot.store.server import accounts

TOKENS_A_CREDIT = 4000


@dataclass(frozen=True, slots=True)
class Rate:
    """How tokens are charged in credits. A metered rate counts those written as well as those read."""

    free: int  # tokens
    each: Fraction  # credits for each further token
    metered: bool = False

    def of(self, read: int, written: int) -> int:
        """The credits that a take costs, rounded up."""
        tokens = read + written if self.metered else read
        return math.ceil(max(tokens - self.free, 0) * self.each)

    def buys(self, credits: int, written: int) -> int:
        """The longest context that those credits pay for."""
        return self.free + math.floor(credits / self.each) - (written if self.metered else 0)


@dataclass(slots=True)
class _Shortfall:
    stopped_a_turn: bool = False


def rate_of(table: Table) -> Rate | None:
    """The rate that the table's host pays. None where there are no credits."""
    terms = table.house.policy
    if per_thousand := terms.metered.get(narrator_name(table)):
        # By way of its digits, so that 0.1 is a tenth.
        return Rate(0, Fraction(str(per_thousand)) / 1000, metered=True)
    return Rate(plan_of(table).context_tokens, Fraction(1, TOKENS_A_CREDIT)) if terms.has_credits else None


def available(table: Table) -> int:
    """The credits that the table's payer can spend now, or 0 if nobody has agreed to pay."""
    payer = table.campaign.payer_id
    return table.server.accounts.available(payer) if payer else 0


def shortfall(table: Table) -> OutOfCredits:
    """Make the refusal for a turn that the host cannot pay for, with what to do about it."""
    standard = standard_model(table.house)
    instead = (
        Phrase(", or switch to {model}, which needs none, in `/campaign settings`", model=standard)
        if standard
        else ""
    )
    if not table.campaign.host_agreed:
        return OutOfCredits(
            "{narrator} charges credits for every token, and the new host has not agreed to pay them. "
            "They can agree in `/campaign status`{instead}.",
            narrator=narrator_name(table),
            instead=instead,
        )
    return OutOfCredits(
        "{narrator} charges credits for every token, and the host has {credits}: too few for a turn. "
        "The host can ask the operator for more{instead}.",
        narrator=narrator_name(table),
        credits=Count(available(table), "credit"),
        instead=instead,
    )


def note_shortfall(table: Table, *, short: bool) -> None:
    """Remember whether the latest turn was stopped for want of credits."""
    table.keep(_Shortfall).stopped_a_turn = short


def model_to_offer(table: Table) -> str | None:
    """A standard model, if the latest turn was stopped for want of credits."""
    return standard_model(table.house) if table.keep(_Shortfall).stopped_a_turn else None


@contextmanager
def held(table: Table, take_key: str, credits: int) -> Iterator[Charge]:
    """Hold credits for a take, so that other turns cannot count on them."""
    holds = table.server.accounts.held
    holds[take_key] = Charge(take_key, table.campaign.host_id, credits, table.branch.id)
    try:
        yield holds[take_key]
    finally:
        del holds[take_key]


async def charge(table: Table, hold: Charge, credits: int, *, awaits_take: bool) -> None:
    """Write a take's charge to the server's file.

    Call while the credits are held. With no take to wait for, the charge is final at once.
    """
    server, due = table.server, replace(hold, credits=min(credits, hold.credits))
    if not due.credits:
        return
    server.accounts.unsettled[due.take_key] = due
    try:
        async with server.db.write() as sql:
            await accounts.announce(sql, due, table.house.clock())
    except BaseException:
        await asyncio.shield(_close(server, due, stands=False))
        raise
    if not awaits_take:
        await asyncio.shield(_close(server, due, stands=True))


async def settle(table: Table) -> None:
    """Keep each open charge whose take was committed, and withdraw the others.

    Call when none of the table's takes is between being told and being committed.
    """
    books = table.server.accounts
    for due in list(books.unsettled.values()):
        if due.branch_id == table.branch.id and due.take_key not in books.held:
            async with table.db.read() as story:
                stands = await accounts.has_take(story, due.take_key)
            await _close(table.server, due, stands=stands)


async def _close(server: Server, due: Charge, *, stands: bool) -> None:
    taken = 0
    async with server.db.write() as sql:
        if stands:
            taken = await accounts.confirm(sql, due.take_key)
        else:
            await accounts.withdraw(sql, due.take_key)
    server.accounts.add(due.host_id, -taken)
    server.accounts.unsettled.pop(due.take_key, None)
