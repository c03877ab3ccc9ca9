"""The scribe: the cheaper model that writes summaries and chapters, and answers questions about the past."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from bot.domain.model import Block, Fault, Message, ModelError, Request, Stop
from bot.domain.story import Turn
from bot.engine.billing.model_calls import call_model
from bot.engine.prompt_markup import transcript
from bot.engine.table.table import Table
from bot.engine.text import tidy

_ANSWER_TOKENS = 8000
_INSTRUCTION_TOKENS = 400


@dataclass(frozen=True, slots=True)
class Scribe:
    """The scribe's model for one table, with how much it can read and write."""

    table: Table
    answer_tokens: int
    scale: float  # model tokens for each local one, at worst
    room: int  # local tokens of material that it can be given
    model: str | None = None  # if it is not the scribe's own

    async def write(
        self, purpose: str, instructions: str, material: str, schema: Mapping[str, Any] | None = None
    ) -> str:
        """Ask the scribe, and return the whole answer or raise ModelError. `material` is markup."""
        request = Request(
            self.model or self.table.house.scribe,
            (Block(instructions),),
            (Message("user", (Block(material),)),),
            self.answer_tokens,
            answer_schema=schema,
        )
        # Three characters a token is near enough to reserve money by, and spares counting a chapter again.
        size = int(len(instructions + material) / 3 * self.scale)
        response = await call_model(self.table, request, purpose=purpose, prompt_tokens=size)
        if response.stop is not Stop.DONE or not any(map(str.isalnum, response.text)):
            raise ModelError(Fault.MALFORMED, "The scribe gave no whole answer.")
        return tidy(response.text)


async def scribe_for(table: Table, name: str | None = None, *, answer_tokens: int = _ANSWER_TOKENS) -> Scribe:
    """Make a table's scribe, sized to its model's window. `name` is another model to do its work, as the planner's."""
    model = await table.house.model.describe(name or table.house.scribe)
    answer, scale = min(answer_tokens, model.window // 4), 1.6 if model.billed else 1.2
    return Scribe(table, answer, scale, int((model.window - answer) / scale) - _INSTRUCTION_TOKENS, name)


async def is_billed(table: Table, name: str | None = None) -> bool:
    """Whether the scribe's model, or another by `name`, costs money. One that cannot be asked is taken to."""
    try:
        return (await table.house.model.describe(name or table.house.scribe)).billed
    except ModelError:
        return True


def how_many_fit(tokens: Iterable[int], room: int) -> int:
    """Count the turns of these sizes, from the first, that fit in `room`. One is taken however large it is."""
    return max(sum(total <= room for total in accumulate(tokens)), 1)


def transcript_within(turns: Sequence[Turn], room: int) -> str:
    """Turns as a prompt has them, within so many tokens.

    Turns that pass the room, as one huge turn can for a small model, lose their middle.
    """
    text, tokens = transcript(turns), sum(turn.tokens for turn in turns)
    if tokens <= room:
        return text
    half = len(text) * room // tokens // 2
    return f"{text[:half]} […] {text[len(text) - half :]}"
