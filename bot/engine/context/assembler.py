"""Fits the sources to the budget and lays them out as a prompt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from bot.domain.campaign import MemoryStyle
from bot.domain.context import TITLES, Part, PartKind, PromptRecord, PromptSize
from bot.domain.errors import LongtaleError
from bot.domain.model import Block, Message
from bot.domain.phrases import Listed, Phrase
from bot.domain.story import Move
from bot.engine import prompt_markup
from bot.engine.billing.token_budget import Budget
from bot.engine.context.prompt_facts import FactRequest, fact_budget, fact_parts
from bot.engine.context.sources import Sources
from bot.engine.context.styles import ORDER, SETTLED
from bot.engine.context.trimming import Fit, fit, gaps
from bot.engine.memory.memory_bank import memories
from bot.engine.table.table import Table

_REMEDIES = {
    PartKind.STANDING_CARDS: "give some always-on cards keywords in `/world`",
    PartKind.MOVES: "shorten or delete the move",
    **dict.fromkeys((PartKind.STATS, PartKind.INVENTORY), "shorten the sheets with `/sheet`"),
    **dict.fromkeys(
        (PartKind.CHARACTERS, PartKind.TRACKERS, PartKind.PINS), "remove trackers or pins in `/world`"
    ),
}


@dataclass(frozen=True, slots=True)
class Prompt:
    """A prompt that is ready to send, with the record of what it holds."""

    system: tuple[Block, ...]
    messages: tuple[Message, ...]
    reading: PromptRecord
    budget: Budget
    local_tokens: int
    fits: bool

    def require_fit(self) -> None:
        """Refuse a prompt whose untrimmable parts pass its budget, and say what to shorten."""
        if self.fits:
            return
        gauge = self.reading.gauge
        largest = Counter(gauge.tokens).most_common(3)
        sizes = [
            Phrase("{part} ({tokens:,})", part=Phrase(TITLES[kind]), tokens=tokens)
            for kind, tokens in largest
        ]
        remedies = dict.fromkeys(
            _REMEDIES.get(kind, "shorten the scenario with `/campaign edit`")
            for kind, _ in largest
            if kind is not PartKind.INSTRUCTIONS
        )
        ways = map(Phrase, [*remedies, "raise `/context length` if the model allows"])
        raise LongtaleError(
            "What the GM must always read takes {total:,} tokens, which leaves too little of a turn's "
            "{budget:,}. The largest parts: {sizes}. The host can {remedies}.",
            total=gauge.total,
            budget=gauge.budget,
            sizes=Listed(sizes, "unit-short"),
            remedies=reduce(lambda one, other: Phrase("{one}, or {other}", one=one, other=other), ways),
        )


async def assemble(table: Table, sources: Sources) -> Prompt:
    """Trim the sources to their budget, add memories and facts, and lay them out. Call with no loan held."""
    ask, fitted = sources.ask, _fit(sources, sources.parts)
    if not fitted.fits:
        # What was learned from a server may trim a prompt but never bar one, or it could not be unlearned.
        least = sum(part.tokens for part in fitted.parts) + sum(turn.tokens for turn in sources.turns[-1:])
        stretched = replace(sources, budget=sources.budget.stretched_to(least))
        if (refitted := _fit(stretched, sources.parts)).fits:
            return _lay_out(stretched, refitted)
    if fitted.fits:
        about, unread = ask.moves or [Move("", "", ask.about, 0, 0, 0)], _last_unread(sources, fitted)
        read = sources.turns[len(sources.turns) - fitted.turns :]
        wanted = FactRequest(
            about, read, ask.viewer, ask.last, ask.scene, fact_budget(table, sources.budget.room)
        )
        recalled = await memories(table, about, viewer=ask.viewer, last=unread) if unread else []
        if found := [*recalled, *await fact_parts(table, wanted)]:
            fitted = _fit(sources, [*sources.parts, *found])
    return _lay_out(sources, fitted)


def _fit(sources: Sources, parts: Sequence[Part]) -> Fit:
    sizes = [turn.tokens for turn in sources.turns]
    fitted = fit(parts, sizes, sources.budget.room)
    if sources.stand_in and (fitted.turns < len(sizes) or sources.before > sources.since):
        others = [part for part in parts if part.kind is not PartKind.SUMMARY]
        return fit([*others, sources.stand_in], sizes, sources.budget.room)
    return fitted


def _last_unread(sources: Sources, fitted: Fit) -> int:
    """The newest turn that is not in the prompt word for word."""
    left_out = sources.turns[: len(sources.turns) - fitted.turns]
    return left_out[-1].number if left_out else sources.before


def _lay_out(sources: Sources, fitted: Fit) -> Prompt:
    order = ORDER[sources.style]
    # Memories and chapters were ranked for trimming; the GM reads them in the story's order.
    parts = sorted(fitted.parts, key=lambda part: (order.index(part.kind), part.covers or (0, 0)))
    turns = sources.turns[len(sources.turns) - fitted.turns :]
    early = order[: order.index(PartKind.TURNS)]

    settled = "\n\n".join(part.text for part in parts if part.kind in SETTLED)
    changing = "\n\n".join(part.text for part in parts if part.kind in early and part.kind not in SETTLED)
    closing = "\n\n".join(part.text for part in parts if part.kind not in early)
    system = (Block(settled, breakpoint=True), *([Block(changing)] if changing else []))
    # Where the turns slide, or what precedes them keeps changing, a cached copy would never be read.
    steady = sources.style is MemoryStyle.CHAPTERS and _last_unread(sources, fitted) == sources.since
    messages = prompt_markup.conversation(turns, closing, cached=steady)

    local: Counter[PartKind] = Counter({PartKind.TURNS: sum(turn.tokens for turn in turns)})
    for part in parts:
        local[part.kind] += part.tokens
    reading = PromptRecord(_gauge(sources, fitted, local), tuple(parts), sources.newest_revision)
    return Prompt(system, messages, reading, sources.budget, local.total(), fitted.fits)


def _gauge(sources: Sources, fitted: Fit, local: Counter[PartKind]) -> PromptSize:
    budget, unread = sources.budget, _last_unread(sources, fitted)
    told = [part.covers for part in fitted.parts if part.covers and part.kind is not PartKind.MEMORIES]
    trimmed = Counter(fitted.trimmed) + Counter(
        {PartKind.TURNS: sources.before - sources.since, PartKind.TRIGGERED_CARDS: sources.cards_left_out}
    )
    return PromptSize(
        budget=budget.tokens,
        tokens={kind: budget.in_model_tokens(local[kind]) for kind in ORDER[sources.style] if local[kind]},
        trimmed=dict(trimmed),
        turns=(unread + 1, sources.ask.last) if fitted.turns else None,
        gaps=gaps(told, unread),
        room=max(budget.room - local.total() + local[PartKind.TURNS], 0),
    )
