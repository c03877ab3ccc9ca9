"""Gets the GM ready for one reply: its instructions, its prompt and a draft to work on."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.domain.campaign import Options, ScenarioField
from bot.domain.model import CacheLife, ModelInfo
from bot.domain.people import GM, Viewer
from bot.domain.state import SCENE_ID
from bot.domain.story import Move
from bot.engine.billing import credits
from bot.engine.billing.plans import narrator_name
from bot.engine.billing.prompt_cache import TURNS_CONSIDERED, choose_cache, expects_tools
from bot.engine.billing.token_budget import budget_for, context_tokens, wanted_tokens
from bot.engine.context.assembler import Prompt, assemble
from bot.engine.context.prompt_state import state_cues, state_parts
from bot.engine.context.sources import PromptRequest, read_sources
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.narration.gm_tools.toolbox import TOOLS
from bot.engine.party.gm_directions import table_directions
from bot.engine.prompts import directions, prompt
from bot.engine.state.pending_changes import PendingChanges
from bot.engine.table.table import Table
from bot.engine.text import quote, tag
from bot.store.campaign import events, scenario, turns
from bot.store.sqlite.database import Sql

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
) -> Briefing:
    """Build the prompt and the draft for a reply to these moves.

    `direction` is markup. `rewind` puts the store back to a turn, for this reading only, and returns it.
    """
    again = partial(
        brief, table, moves, may_wait=may_wait, audience=audience, direction=direction, about=about,
        in_story=in_story, rewind=rewind, model=model, scene=scene,
    )  # fmt: skip
    house, narrator, rate = table.house, narrator_name(table), credits.rate_of(table)
    model = model or await house.model.describe(narrator)
    tools = TOOLS if model.narrates_with_tools else ()
    viewer = Viewer(audience, sees_hidden=True)
    async with table.db.rehearse() if rewind else table.db.read() as sql:
        last = await rewind(sql) if rewind else await turns.last_number(sql, viewer)
        texts = await scenario.load(sql)
        pending = PendingChanges(table, last, await events.newest(sql), audience, rewind, scene=scene)
        draft = Draft(table, moves, may_wait and last > 0, pending, audience)
        cues = [] if audience else await state_cues(sql, moves, last, has_tools=bool(tools))
        opens = not (last or audience)
        lines = _directions(draft, texts, cues, opens=opens, has_tools=bool(tools)) if in_story else []
        lines += [await table_directions(table, sql, moves, audience)] if in_story else []
        ask = PromptRequest(
            model,
            viewer,
            _instructions(model, table.options, texts.get(ScenarioField.RULES)),
            [tool.spec for tool in tools],
            moves,
            last,
            "\n".join(filter(None, [*lines, direction])),
            about,
            scene,
        )
        room = (await budget_for(sql, model, table)).room
        # An answer out of character is public and needs no whisper, so it is not trusted with any.
        state = partial(
            state_parts, table, sql, moves, room, viewer=GM if in_story else viewer, scene_id=scene
        )
        sources = await read_sources(table, sql, ask, state)
        pace = await turns.pace(sql, TURNS_CONSIDERED)
    price, package = house.spend_caps.price(model), await assemble(table, sources)
    if not package.fits and model.stated:  # only asking shows whether a window named in a refusal still holds
        return await again(model=model.stated)
    cache = choose_cache(pace, house.clock(), price) if model.billed else None
    briefing = Briefing(narrator, model, tools, draft, package, cache, expects_tools(pace, price), rate)
    if briefing.price > credits.available(table) and context_tokens(table, model) < sources.budget.tokens:
        # Another of the host's tables took the credits meanwhile.
        return await again()
    return briefing


def _instructions(model: ModelInfo, options: Options, own_rules: str | None) -> str:
    rules = [quote("rules", own_rules)] if own_rules else []
    if not model.narrates_with_tools:
        # It cannot roll or keep a sheet, so the shipped rules would only fill its window.
        return "\n\n".join([prompt("narrator_small"), *rules])
    table = f"# This table\n\n{directions()[options.tone]} {directions()[options.lethality]}"
    return "\n\n".join(
        [prompt("narrator"), prompt("tools"), *(rules or [tag("rules", prompt("rules"))]), table]
    )


def _directions(
    draft: Draft, texts: dict[ScenarioField, str], cues: Sequence[str], *, opens: bool, has_tools: bool
) -> list[str]:
    said = directions()
    cap = draft.table.options.reply_tokens
    sentences = [
        said["opening"] if opens else "",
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
