"""What the GM would read now, what it did read for a turn, and the host's limits on both."""

from dataclasses import dataclass

from bot.domain.campaign import MOST_FACT_TOKENS, MemoryStyle
from bot.domain.context import PromptRecord, PromptSize
from bot.domain.errors import LongtaleError
from bot.domain.model import Usage
from bot.domain.people import EVERYONE, Person, Viewer
from bot.domain.policies import LEAST_TOKENS
from bot.domain.story import Move, Turn
from bot.engine.billing import credits
from bot.engine.billing.plans import narrator_of
from bot.engine.billing.token_budget import context_tokens, most_tokens, style_for
from bot.engine.memory.facts import catching_up
from bot.engine.memory.facts.noting import noting_is_failing
from bot.engine.memory.summarizer import scribe_is_failing
from bot.engine.narration.briefing import LEAST_TOKENS_FOR_SYSTEM, Briefing, brief
from bot.engine.party import hosting
from bot.engine.permissions import require
from bot.engine.table.table import Table
from bot.engine.text import plural, tidy
from bot.store.campaign import meta, moves, prompt_log, turns
from bot.store.server import accounts, ledger

REPLY_TOKENS = range(50, 501)


@dataclass(frozen=True, slots=True)
class Meter:
    """The size and cost of the next turn's prompt, with any warnings."""

    gauge: PromptSize
    style: MemoryStyle
    warnings: tuple[str, ...]
    cost: str  # of the next turn, in a sentence; empty where there are no credits


@dataclass(frozen=True, slots=True)
class Inspection:
    """What a turn read and cost."""

    turn: Turn
    reading: PromptRecord | None  # None for a turn that was imported
    models: tuple[str, ...]
    usages: tuple[Usage, ...]
    usd: float
    credits: int


async def meter(table: Table, person: Person, draft: str = "") -> Meter:
    """The next turn's prompt, with the moves that are waiting and this person's draft. No model is called."""
    async with table.db.read() as sql:
        waiting = await moves.pending(sql, EVERYONE)
        held = await meta.get(sql, "scribe_held")
    if draft := tidy(draft):
        waiting.append(Move(person.id, person.name, draft, table.house.measure(draft).tokens, 0, 0))
    briefing = await brief(table, waiting)
    gauge, warnings = briefing.package.reading.gauge, []
    try:
        if briefing.is_beyond_means:
            raise credits.shortfall(table)
        briefing.package.require_fit()
    except LongtaleError as error:
        warnings.append(str(error))
    if gauge.gaps:
        spans = ", ".join(
            f"{first:,}" if first == last else f"{first:,}–{last:,}" for first, last in gauge.gaps
        )
        warnings.append(f"Turns {spans} are under no summary or chapter, so only search can bring them back.")
    if table.options.system and briefing.tools and not briefing.is_refereed:
        warnings.append(
            "There is no room for the game system's tools, so the GM runs fights and checks by hand. They need a "
            f"context of {LEAST_TOKENS_FOR_SYSTEM:,} tokens."
        )
    if not table.options.auto_summary:
        warnings.append("Auto Summarization is off.")
    if held:
        warnings.append("The imported history has no chapters yet: the host has not confirmed their cost.")
    elif scribe_is_failing(table) or noting_is_failing(table):
        warnings.append("The scribe's last try failed. It will try again.")
    if unread := (await catching_up.backlog(table, billed=False)).held:
        warnings.append(
            f"No facts are noted of {plural(unread, 'earlier turn')}. The host can catch up in `/world`."
        )
    return Meter(gauge, style_for(briefing.model, table.options), tuple(warnings), _cost(briefing))


def _cost(briefing: Briefing) -> str:
    rate, price = briefing.rate, plural(briefing.price, "credit")
    if rate is None or briefing.is_beyond_means:
        return ""
    if rate.metered:
        cost = f"would cost up to {price}, as {briefing.narrator} charges for every token"
    elif briefing.price:
        cost = f"would cost {price}, for what it reads past the free {rate.free:,} tokens"
    else:
        cost = f"would cost no credits: it is within the free {rate.free:,} tokens"
    if not briefing.draft.table.campaign.host_agreed:
        return f"This turn {cost}. No credits are used until the new host agrees, in `/campaign status`."
    return f"This turn {cost}. The host has {plural(credits.available(briefing.draft.table), 'credit')}."


async def turn_at(table: Table, person: Person, message_id: int) -> Turn:
    """Find the turn that a message is part of, or refuse."""
    async with table.db.read() as sql:
        turn = await turns.by_message(sql, Viewer(person.id), message_id)
    if turn is None:
        raise LongtaleError(
            "That message is not part of a turn. Pick an answered move, or one of the GM's replies."
        )
    return turn


async def turn_numbered(table: Table, number: int) -> Turn:
    """Find a public turn by its number, or refuse."""
    async with table.db.read() as sql:
        turn = await turns.get(sql, EVERYONE, number)
    if turn is None:
        raise LongtaleError("That turn is no longer part of the story.")
    return turn


async def inspect(table: Table, person: Person, turn_key: str, *, spoil: bool = False) -> Inspection:
    """Report what a turn read and cost. Only the host may `spoil` what was hidden."""
    if spoil:
        require(person, table.campaign, "see the GM's hidden notes")
    viewer = Viewer(person.id, sees_hidden=spoil)
    async with table.db.read() as sql:
        turn = await turns.by_key(sql, viewer, turn_key)
        if turn is None:
            raise LongtaleError("That turn is no longer part of the story.")
        reading = await prompt_log.get(sql, viewer, turn.take_key)
    async with table.server.db.read() as sql:
        calls = await ledger.of_take(sql, turn.take_key)
        charged = await accounts.charged_for(sql, turn.take_key)
    models = tuple(dict.fromkeys(call.model for call in calls))
    return Inspection(
        turn, reading, models, tuple(call.usage for call in calls), sum(call.usd for call in calls), charged
    )


async def context_length(table: Table) -> tuple[int, int]:
    """Tokens a turn may read now, and the most that the model allows."""
    model = await narrator_of(table)
    return context_tokens(table, model), most_tokens(model, table.options)


async def set_context_length(table: Table, person: Person, tokens: int | None) -> None:
    """Set how many tokens a turn may read.

    None is the most that the host can afford. A length past the model's maximum is kept, for a larger one.
    """
    length = None if tokens is None else valid_context_length(tokens)
    await hosting.set_options(table, person, context_tokens=length)


async def reset_context_length(table: Table, person: Person) -> None:
    """Set the context length to the free amount, whatever the plan makes that from now on."""
    await hosting.set_options(
        table, person, context_tokens="free" if table.house.policy.has_credits else None
    )


async def set_reply_length(table: Table, person: Person, tokens: int) -> None:
    """Set the cap on a reply, in tokens."""
    await hosting.set_options(table, person, reply_tokens=valid_reply_length(tokens))


def valid_context_length(tokens: int) -> int:
    """Return the length, or refuse one that is too short for a turn."""
    if tokens < LEAST_TOKENS:
        raise LongtaleError("A turn needs at least {least_tokens:,} tokens.", least_tokens=LEAST_TOKENS)
    return tokens


def valid_fact_tokens(tokens: int) -> int:
    """Return the budget for facts, or refuse one that is too large."""
    if tokens > MOST_FACT_TOKENS:
        raise LongtaleError("Facts can have {most:,} tokens at most.", most=MOST_FACT_TOKENS)
    return tokens


def valid_reply_length(tokens: int) -> int:
    """Return the cap, or refuse one that is out of range."""
    if tokens not in REPLY_TOKENS:
        raise LongtaleError(
            "A reply can be capped at {least} to {most} tokens.",
            least=REPLY_TOKENS[0],
            most=REPLY_TOKENS[-1],
        )
    return tokens
