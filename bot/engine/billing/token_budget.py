"""How many tokens a turn may read, and how the local count maps to the model's own."""

import math
from dataclasses import dataclass, replace

from bot.domain.campaign import MemoryStyle, Options
from bot.domain.model import ModelInfo
from bot.domain.policies import LEAST_TOKENS
from bot.engine.billing import credits
from bot.engine.billing.overflows import overflows_of
from bot.engine.billing.plans import plan_of
from bot.engine.table.table import Table
from bot.store.campaign import meta
from bot.store.sqlite.database import Sql

SMALL_WINDOW = 16_384

# Claude counts well above tiktoken, so a campaign starts cautious and learns from each answer.
FIRST_SCALE = 1.5
_LOCAL_SCALE = 1.1
# No tokenizer is further than this from the local one, so a figure beyond is a server's mistake.
_LEAST_SCALE, _MOST_SCALE = 0.1, 4
_MARGIN = 1.03
_THINKING_ROOM = 4096
_TOOL_CALL_ROOM = 300
_TOOL_LOOP_ROOM = 3000


@dataclass(frozen=True, slots=True)
class Budget:
    """How many tokens one turn's prompt may take, in the model's count and in the local one."""

    tokens: int  # the model's
    scale: float  # model tokens for each local one
    reserved: int  # model tokens kept for the rounds of a tool loop
    ceiling: float = math.inf  # local tokens, after a server has refused more
    plain_scale: float = FIRST_SCALE  # what is assumed with nothing learned

    @property
    def room(self) -> int:
        """Local tokens that the prompt may take."""
        return int(min((self.tokens - self.reserved) / (self.scale * _MARGIN), self.ceiling))

    def stretched_to(self, local: int) -> "Budget":
        """A budget with room for that many local tokens, or as near as setting aside what was learned allows."""
        needed = (self.tokens - self.reserved) / ((local + 1) * _MARGIN)
        return replace(self, scale=min(self.scale, max(needed, self.plain_scale)), ceiling=local)

    def in_model_tokens(self, local: int) -> int:
        """Convert a local count to the model's, rounding up."""
        return math.ceil(local * self.scale)


def answer_tokens(model: ModelInfo, options: Options) -> int:
    """A request's `max_tokens`. Thinking counts toward it, so it cannot be what caps a reply."""
    wanted = _THINKING_ROOM if model.billed else options.reply_tokens + _TOOL_CALL_ROOM
    if model.narrates_with_tools:  # an opening's calls alone can take a thousand
        wanted = max(wanted, min(model.window // 8, _THINKING_ROOM))
    return min(wanted, model.window // 4)


def most_tokens(model: ModelInfo, options: Options) -> int:
    """The longest prompt that leaves room for the answer in the model's window."""
    return model.window - answer_tokens(model, options)


def style_for(model: ModelInfo, options: Options) -> MemoryStyle:
    """The campaign's memory style: the chosen one, or else the one that suits the model's window."""
    return options.style or (MemoryStyle.RECENT if model.window <= SMALL_WINDOW else MemoryStyle.CHAPTERS)


def wanted_tokens(table: Table, model: ModelInfo) -> int:
    """The context length, if the host could pay for any."""
    chosen, most = table.options.context_tokens, most_tokens(model, table.options)
    if chosen == "free" or not (chosen or table.house.policy.has_credits):
        return min(plan_of(table).context_tokens, most)
    return min(chosen or most, most)


def context_tokens(table: Table, model: ModelInfo) -> int:
    """The tokens that the next turn may read, given the host's credits."""
    tokens = wanted_tokens(table, model)
    if rate := credits.rate_of(table):
        return min(tokens, max(rate.buys(credits.available(table), table.options.reply_tokens), LEAST_TOKENS))
    return tokens


async def budget_for(sql: Sql, model: ModelInfo, table: Table) -> Budget:
    """Work out the token budget of a table's next turn."""
    tokens = context_tokens(table, model)
    reserved = min(tokens // 10, _TOOL_LOOP_ROOM) if model.narrates_with_tools else 0
    plain_scale = _LOCAL_SCALE if model.window <= SMALL_WINDOW else _first_scale(model)
    return Budget(
        tokens, await scale_of(sql, model), reserved, overflows_of(table, model).ceiling, plain_scale
    )


async def scale_of(sql: Sql, model: ModelInfo) -> float:
    """The model's tokens for each local one, as learned so far or else as first assumed."""
    stored = await meta.get(sql, f"scale {model.name}")
    is_sound = isinstance(stored, int | float) and _LEAST_SCALE <= stored <= _MOST_SCALE
    return float(stored) if is_sound else _first_scale(model)


async def calibrate(sql: Sql, model: ModelInfo, local: int, reported: float) -> None:
    """Learn the scale from a call's reported usage.

    It rises at once and falls slowly: a count that is too low overflows, one too high only trims early.
    """
    if not _LEAST_SCALE * local <= reported <= _MOST_SCALE * local:
        return
    old = await scale_of(sql, model)
    # A local server leaves out what it had cached, so its figure is trusted only upward.
    seen = max(reported / local, 0.5 if model.billed else 1.0)
    await meta.put(sql, f"scale {model.name}", round(max(seen, 0.75 * old + 0.25 * seen), 4))


def _first_scale(model: ModelInfo) -> float:
    return FIRST_SCALE if model.billed else _LOCAL_SCALE
