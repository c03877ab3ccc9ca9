"""What a tool is, and the draft of a turn that tools work on."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.model import ToolCall, ToolResult, ToolSpec
from bot.domain.results import Check, Result
from bot.domain.state import Scene
from bot.domain.story import Move
from bot.engine.state.pending_changes import PendingChanges
from bot.engine.state.referee.corrections import Played
from bot.engine.table.table import Table
from bot.engine.text import escape

Arguments = TypeVar("Arguments", bound=BaseModel)


@dataclass(slots=True)
class Draft:
    """A turn in the making. Nothing in it is stored unless the turn commits."""

    table: Table
    moves: Sequence[Move]
    may_wait: bool
    state: PendingChanges
    audience: str | None = None
    waits: bool = False
    acted: bool = False  # a tool has rolled or changed something
    lookups: list[str] = field(default_factory=list)
    rolls: list[Result | str] = field(default_factory=list)  # that the table is shown
    rolled: Counter[str] = field(default_factory=Counter)  # how often each character has
    reminded: set[int] = field(default_factory=set)  # players' own rolls that the GM has been pointed to
    checks: list[Check] = field(default_factory=list)
    system: GameSystem | None = None  # that code resolves by
    played: list[Played] = field(default_factory=list)  # the referee's calls, in case a roll is corrected
    idle: set[str] = field(default_factory=set)  # characters whom a fight may pass over
    had_turn: set[str] = field(default_factory=set)  # in a fight, within this take
    warned: frozenset[str] | None = None  # characters who were down or dying as the turn began
    scene_before: Scene | None = None  # as it was then, with the decisions that were open
    clocks_moved: set[str] = field(default_factory=set)  # by code, which closes those that it has filled
    has_adventure: bool = False
    pages_read: int = 0  # times that moving the scene brought up something that the GM had prepared


@dataclass(frozen=True)
class Tool(Generic[Arguments]):
    """Something that the GM can call.

    `run` returns what the model is told. A LongtaleError goes back to it as an error, and must change nothing.
    """

    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[Draft, Arguments], Awaitable[str]]
    acts: bool = True
    omits: frozenset[str] = frozenset()  # arguments that this table has no use for

    @cached_property
    def spec(self) -> ToolSpec:
        """The definition that the model is sent."""
        schema = self.arguments.model_json_schema(schema_generator=_Lean)
        for name in self.omits:
            del schema["properties"][name]
        return ToolSpec(self.name, self.description, schema)


class _Lean(GenerateJsonSchema):
    """Every turn pays for the definitions, so they leave out what tells the model nothing."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        """An argument that can be left out needs no null, and strict tools may have few unions."""
        return self.generate_inner(schema["schema"])

    def enum_schema(self, schema: Any) -> JsonSchemaValue:
        return {key: value for key, value in super().enum_schema(schema).items() if key in ("enum", "type")}

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        whole = super().model_schema(schema)
        return {key: value for key, value in whole.items() if key not in ("title", "description")}


async def run_tool(tools: Sequence[Tool[Any]], draft: Draft, call: ToolCall) -> ToolResult:
    """Check a call's arguments and run it. A refusal becomes an error that the model can correct."""
    tool = next((each for each in tools if each.name == call.name), None)
    if tool is None:
        return ToolResult(call.id, "There is no such tool.", is_error=True)
    try:
        answer = await tool.run(draft, tool.arguments.model_validate(_given(call.arguments)))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        return ToolResult(call.id, escape(f"Nothing was done. {'; '.join(problems)}"), is_error=True)
    except LongtaleError as error:
        return ToolResult(call.id, escape(str(error)), is_error=True)
    draft.acted |= tool.acts
    return ToolResult(call.id, answer)


def _given(value: Any) -> Any:
    """The arguments without their nulls, which models write for what they mean to leave out."""
    if isinstance(value, Mapping):
        return {name: _given(each) for name, each in value.items() if each is not None}
    return [_given(each) for each in value] if isinstance(value, list) else value


class _Nothing(BaseModel):
    pass


async def _wait(draft: Draft, _: _Nothing) -> str:
    if not draft.may_wait or draft.acted:
        raise LongtaleError("You cannot wait now: the table expects an answer. Narrate.")
    draft.waits = True
    return "Waiting."


WAIT = Tool(
    "wait",
    "Say nothing yet, because the players are talking among themselves or one is partway through an action. "
    "Their moves come back to you with the next ones. Call it alone, with no prose.",
    _Nothing,
    _wait,
    acts=False,
)
