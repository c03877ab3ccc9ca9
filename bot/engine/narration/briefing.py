"""Gets the GM ready for one reply: its instructions, its prompt and a draft to work on."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.domain.campaign import ScenarioField
from bot.domain.model import CacheLife, ModelInfo
from bot.domain.people import GM, Viewer
from bot.domain.state import SCENE_ID
from bot.domain.story import Move
from bot.engine.billing import credits
from bot.engine.billing.plans import narrator_name
from bot.engine.billing.prompt_cache import TURNS_CONSIDERED, choose_cache, expects_tools
from bot.engine.billing.token_budget import budget_for, context_tokens, wanted_tokens
from bot.engine.context.assembler import Prompt, assemble
from bot.engine.context.prepared import prepared_parts, read_prepared
from bot.engine.context.prompt_state import state_cues, state_parts
from bot.engine.context.sources import PromptRequest, read_sources
from bot.engine.memory.facts.noting import keeps_facts
from bot.engine.narration import resolved_first
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.narration.gm_tools.toolbox import tools_for
from bot.engine.narration.system_instructions import system_instructions
from bot.engine.party.gm_directions import table_directions
from bot.engine.plot.planner import is_planned
from bot.engine.prompts import directions, prompt
from bot.engine.rules.systems import system_in_play
from bot.engine.state.pending_changes import PendingChanges
from bot.engine.state.referee import standing
from bot.engine.state.referee.stored_board import made_whole, read_board
from bot.engine.table.table import Table
from bot.engine.text import quote, tag
from bot.store.campaign import adventure, entities, events, scenario, turns
from bot.store.sqlite.database import Sql

# In a smaller context, a system's tools would crowd out the story, so the GM has only the general ones.
LEAST_TOKENS_FOR_SYSTEM = 16_000
LEAST_TOKENS_FOR_PLOT = 8000
_SHORT_REPLY_TOKENS = 250
_WORDS_PER_TOKEN = 0.65


@dataclass(frozen=True, slots=True)
class Briefing:
    """All that one take needs: its model, tools, prompt, draft and price."""

    narrator: str  # the name to ask for
    model: ModelInfo
    tools: Sequence[Tool[Any]]
    draft: Draft
    package: Prompt
    cache: CacheLife | None
    expects_tools: bool
    rate: credits.Rate | None
    is_refereed: bool = False  # it has the game system's tools

    @property
    def price(self) -> int:
        """The most that the take can cost, in credits."""
        written = self.draft.table.options.reply_tokens
        return self.rate.of(self.package.reading.gauge.total, written) if self.rate else 0

    @property
    def is_beyond_means(self) -> bool:
        """Whether the host cannot pay for it. Only on a metered model, as a standard one has the free context."""
        table, package = self.draft.table, self.package
        if not (self.rate and self.rate.metered):
            return False
        if package.fits:
            return self.price > credits.available(table)
        return package.budget.tokens < wanted_tokens(table, self.model)


async def brief(
    table: Table,
    moves: Sequence[Move],
    *,
    may_wait: bool = False,
    audience: str | None = None,
    direction: str = "",
    about: str = "",
    in_story: bool = True,
    rewind: Callable[[Sql], Awaitable[int]] | None = None,
    model: ModelInfo | None = None,
    scene: str = SCENE_ID,
    has_room: bool = True,
    is_lean: bool = False,
) -> Briefing:
    """Build the prompt and the draft for a reply to these moves.

    `direction` is markup. `rewind` puts the store back to a turn, for this reading only, and returns it.
    Unless the prompt `has_room` for the system's tools, the GM gets only the general ones. A prompt that
    `is_lean` lacks those for the plot, handouts and the evening.
    """
    again = partial(
        brief, table, moves, may_wait=may_wait, audience=audience, direction=direction, about=about,
        in_story=in_story, rewind=rewind, model=model, scene=scene, has_room=has_room, is_lean=is_lean,
    )  # fmt: skip
    house, narrator, rate = table.house, narrator_name(table), credits.rate_of(table)
    model = model or await house.model.describe(narrator)
    # An answer out of character is public, so it is trusted with no whisper and nothing yet to be discovered.
    viewer = Viewer(audience, sees_hidden=in_story)
    async with table.db.rehearse() if rewind else table.db.read() as sql:
        last = await rewind(sql) if rewind else await turns.last_number(sql, viewer)
        texts, setting = await scenario.load(sql), await entities.scene(sql, scene)
        system = system_in_play(table.options, has_own_rules=ScenarioField.RULES in texts)
        pending = PendingChanges(table, last, await events.newest(sql), audience, rewind, scene=scene)
        draft = Draft(table, moves, may_wait and last > 0, pending, audience, system=system)
        draft.has_adventure = await adventure.exists(sql)
        budget = await budget_for(sql, model, table)
        is_overdue = await resolved_first.has_waited_long(sql, draft, setting)
    has_room = has_room and budget.tokens >= LEAST_TOKENS_FOR_SYSTEM
    is_refereed = system is not None and model.narrates_with_tools and has_room
    is_lean = is_lean or budget.tokens < LEAST_TOKENS_FOR_PLOT
    has_facts = keeps_facts(table)
    tools = (
        tools_for(
            system if is_refereed else None,
            is_lean=is_lean,
            has_adventure=draft.has_adventure,
            has_facts=has_facts,
        )
        if model.narrates_with_tools
        else ()
    )
    is_public = system is not None and in_story and not audience
    resolved = (
        await resolved_first.resolve_choices(draft, setting, is_overdue=is_overdue) if is_public else []
    )
    draft.may_wait &= not resolved
    async with _as_drafted(draft) as sql:
        prepared = await read_prepared(sql, scene)
        has_plan = is_planned(table, model) or draft.has_adventure or prepared.plot.arc is not None
        cues = (
            [] if audience else await state_cues(sql, moves, last, has_tools=bool(tools), is_planned=has_plan)
        )
        opens = not (last or audience)
        lines = _directions(draft, texts, cues, opens=opens, has_tools=bool(tools)) if in_story else []
        lines += [await table_directions(table, sql, moves, audience)] if in_story else []
        stands = await _how_things_stand(draft, sql) if is_refereed else ""
        ask = PromptRequest(
            model,
            viewer,
            _instructions(model, draft, texts.get(ScenarioField.RULES), is_refereed, is_lean),
            [tool.spec for tool in tools],
            moves,
            last,
            "\n".join(filter(None, [*lines, direction])),
            about,
            scene,
            "\n".join(filter(None, [_resolved_markup(resolved), stands])),
        )
        state = partial(
            state_parts, table, sql, moves, budget.room, viewer=GM if in_story else viewer, scene_id=scene
        )
        sources = await read_sources(table, sql, ask, state)
        if in_story:
            parts = await prepared_parts(
                table, sql, prepared, moves, budget.room, system=system if is_refereed else None, last=last
            )
            sources = replace(sources, parts=(*sources.parts, *parts))
        pace = await turns.pace(sql, TURNS_CONSIDERED)
    price, package = house.spend_caps.price(model), await assemble(table, sources)
    if not package.fits and model.stated:  # only asking shows whether a window named in a refusal still holds
        return await again(model=model.stated)
    if not package.fits and tools and not is_lean:
        return await again(is_lean=True)
    if not package.fits and is_refereed:
        return await again(has_room=False)
    cache = choose_cache(pace, house.clock(), price) if model.billed else None
    briefing = Briefing(
        narrator, model, tools, draft, package, cache, expects_tools(pace, price), rate, is_refereed
    )
    if briefing.price > credits.available(table) and context_tokens(table, model) < sources.budget.tokens:
        # Another of the host's tables took the credits meanwhile.
        return await again()
    return briefing


@asynccontextmanager
async def _as_drafted(draft: Draft) -> AsyncIterator[Sql]:
    """A reading of the store in which a redo's last take is gone, and what code has resolved is done."""
    if draft.state.rewind or draft.state.fields_changed:
        async with draft.state.rehearsed() as (_, editor):
            yield editor.sql
    else:
        async with draft.table.db.read() as sql:
            yield sql


async def _how_things_stand(draft: Draft, sql: Sql) -> str:
    assert draft.system is not None
    board = await read_board(
        draft.table, sql, draft.system, draft.state.scene, draft.moves, audience=draft.audience
    )
    lines = [
        *standing.attack_lines(board),
        *standing.unlisted_lines(board),
        *standing.for_gm(made_whole(board)),
    ]
    return quote("referee", "\n".join(lines)) if lines else ""


def _resolved_markup(lines: Sequence[str]) -> str:
    said = quote("resolved", "\n".join(lines))
    return f"{said}\n{tag('direction', directions()['resolved'])}" if lines else ""


def _instructions(
    model: ModelInfo, draft: Draft, own_rules: str | None, is_refereed: bool, is_lean: bool
) -> str:
    options, system = draft.table.options, draft.system
    rules = [quote("house_rules" if system else "rules", own_rules)] if own_rules else []
    if not model.narrates_with_tools:
        # It cannot roll or keep a sheet, so a system's rules would only fill its window.
        return "\n\n".join([prompt("narrator_small"), *rules])
    if system:
        rules = [quote("rules", system.rules), *rules, *[directions()["house_rules"]] * len(rules)]
    use = f"\n{system_instructions(system)}" if system and is_refereed else prompt("tools_general")
    table = f"# This table\n\n{directions()[options.tone]} {directions()[options.lethality]}"
    secrets, written = (
        prompt("tools_notes" if is_lean else "tools_prepared"),
        [prompt("adventure")] * draft.has_adventure,
    )
    record = prompt("tools_facts" if keeps_facts(draft.table) else "tools_files")
    return "\n\n".join(
        [prompt("narrator"), f"{prompt('tools')}\n{record}\n{secrets}\n{use}", *written, *rules, table]
    )


def _directions(
    draft: Draft, texts: dict[ScenarioField, str], cues: Sequence[str], *, opens: bool, has_tools: bool
) -> list[str]:
    said = directions()
    cap = draft.table.options.reply_tokens
    sentences = [
        (prompt("adventure_opening") if draft.has_adventure else said["opening"]) if opens else "",
        *(said[cue] for cue in cues),
        said["must_answer"] if has_tools and not draft.may_wait else "",
        said["shorter"].format(words=int(cap * _WORDS_PER_TOKEN)) if cap < _SHORT_REPLY_TOKENS else "",
    ]
    direction = " ".join(filter(None, sentences))
    return [
        quote("opening_scene", texts[ScenarioField.OPENING])
        if opens and ScenarioField.OPENING in texts
        else "",
        tag("direction", direction) if direction else "",
    ]
