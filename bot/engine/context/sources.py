"""Reads from the store everything that a prompt could hold."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.domain.campaign import MemoryStyle, ScenarioField
from bot.domain.context import Part, PartKind
from bot.domain.model import CountTokens, ModelInfo, ToolSpec
from bot.domain.people import Viewer
from bot.domain.state import SCENE_ID
from bot.domain.story import Move, Turn
from bot.engine import prompt_markup
from bot.engine.billing.token_budget import Budget, budget_for, style_for
from bot.engine.context.card_triggers import SCENE_TURNS
from bot.engine.context.cards import card_parts
from bot.engine.context.past_story import read_past
from bot.engine.context.styles import RECENT_TURNS
from bot.engine.party.safety import content_guidance
from bot.engine.table.table import Table
from bot.engine.text import quote
from bot.store.campaign import revisions, scenario, turns
from bot.store.sqlite.database import Sql

# Given the words of the scene, the game state's parts.
StateParts = Callable[[str], Awaitable[Sequence[Part]]]

_MOST_TURNS = 2000
_SCENARIO = (
    ScenarioField.PLOT_ESSENTIALS,
    ScenarioField.CONTENT_GUIDANCE,
    ScenarioField.AI_INSTRUCTIONS,
    ScenarioField.STORY_BACKGROUND,
    ScenarioField.AUTHORS_NOTE,
)


@dataclass(frozen=True, slots=True)
class PromptRequest:
    """What one reply is asked for."""

    model: ModelInfo
    viewer: Viewer
    instructions: str
    tools: Sequence[ToolSpec]
    moves: Sequence[Move]
    last: int  # the latest turn that it follows
    direction: str = ""  # markup that comes after the moves
    about: str = ""  # what to look for in memory and cards when there are no moves
    scene: str = SCENE_ID
    refereeing: str = (
        ""  # markup that comes last and is for the GM alone, as it has enemies' numbers and hidden clocks
    )


@dataclass(frozen=True, slots=True)
class Sources:
    """Everything that a prompt could hold, before it is trimmed."""

    ask: PromptRequest
    style: MemoryStyle
    budget: Budget
    parts: tuple[Part, ...]
    turns: tuple[Turn, ...]  # the newest of those wanted word for word: all that could possibly fit
    since: int  # the turns wanted are those after this one
    before: int  # the turn before the first of `turns`
    stand_in: Part | None  # takes the summary's place once turns are trimmed
    cards_left_out: int
    newest_revision: int


async def read_sources(
    table: Table, sql: Sql, ask: PromptRequest, state: StateParts | None = None
) -> Sources:
    """Read the scenario, cards, summaries, turns and state for one reply."""
    style = style_for(ask.model, table.options)
    budget = await budget_for(sql, ask.model, table)
    past = await read_past(table, sql, style, ask.last)
    since = past.since

    most = RECENT_TURNS if style is MemoryStyle.RECENT else _MOST_TURNS
    sizes = await turns.sizes(sql, ask.viewer, since + 1, ask.last, most + 1, newest=True)
    before, used = since, 0
    for place, (number, tokens) in enumerate(sizes):
        if place == most or used > budget.room:
            before = number
            break
        used += tokens
    if style is MemoryStyle.RECENT:
        since = sizes[most][0] if len(sizes) > most else 0
    recent = await turns.between(sql, ask.viewer, before + 1, ask.last)

    here = [turn for turn in recent if turn.scene == ask.scene]
    scene = f"{prompt_markup.scene_text(here[-SCENE_TURNS:], ask.moves)}\n{ask.about}".strip()
    cards, cards_left_out = await card_parts(table.house, sql, ask.viewer, scene)
    parts = [
        *_asked_parts(table, ask),
        *await _scenario_parts(table, sql),
        *cards,
        *past.parts,
        *(await state(scene) if state else ()),
    ]
    newest = await revisions.newest(sql)
    return Sources(
        ask, style, budget, tuple(parts), tuple(recent), since, before, past.stand_in, cards_left_out, newest
    )


def _asked_parts(table: Table, ask: PromptRequest) -> list[Part]:
    count = table.house.count
    moves = "\n".join(filter(None, [*prompt_markup.moves_markup(ask.moves), ask.direction]))
    return [
        Part(
            PartKind.INSTRUCTIONS,
            ask.instructions,
            _instruction_tokens(count, ask.instructions, tuple(ask.tools)),
        ),
        Part(PartKind.MOVES, moves, count(moves) + prompt_markup.MESSAGE_TOKENS),
        *[table.house.part(PartKind.MOVES, ask.refereeing, hidden=True)] * bool(ask.refereeing),
    ]


@lru_cache(maxsize=64)
def _instruction_tokens(count: CountTokens, instructions: str, tools: tuple[ToolSpec, ...]) -> int:
    definitions = [(tool.name, tool.description, tool.schema) for tool in tools]
    return count(instructions) + (count(json.dumps(definitions)) if tools else 0)


async def _scenario_parts(table: Table, sql: Sql) -> list[Part]:
    texts = await scenario.load(sql)
    if guidance := await content_guidance(sql, texts.get(ScenarioField.CONTENT_GUIDANCE, "")):
        texts[ScenarioField.CONTENT_GUIDANCE] = guidance
    # The background is where a scenario keeps its twists, and the note is where a host steers the plot.
    secret = (ScenarioField.STORY_BACKGROUND, ScenarioField.AUTHORS_NOTE)
    return [
        table.house.part(PartKind(field), quote(field, texts[field]), hidden=field in secret)
        for field in _SCENARIO
        if field in texts
    ]
