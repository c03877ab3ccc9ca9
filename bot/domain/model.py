"""What the engine asks of a language model, free of any provider's types."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Any, Literal, Protocol

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase

__all__ = [
    "NO_USAGE",
    "Block",
    "CacheLife",
    "CountTokens",
    "Fault",
    "Message",
    "Model",
    "ModelError",
    "ModelInfo",
    "OnText",
    "Request",
    "Response",
    "Step",
    "Stop",
    "ToolCall",
    "ToolResult",
    "ToolSpec",
    "Usage",
]

CacheLife = Literal["5m", "1h"]
CountTokens = Callable[[str], int]
# Receives each piece of prose as it streams, and returns False to have the stream closed there.
OnText = Callable[[str], bool]

# The GM's tools and their instructions take about half of this.
LEAST_WINDOW_FOR_TOOLS = 8000
# How often a model sends a request again by itself, when nobody is listening and the answer broke its schema.
SCHEMA_RESENDS = 2


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """What a model can do, and whether it costs money."""

    name: str  # as the ledger and players should see it
    window: int  # tokens of prompt and answer together
    billed: bool  # False for a model that runs on the operator's own machine
    uses_tools: bool = True  # False for a model too small to call them
    accepts_tools: bool = True  # False where its server refuses them
    caveat: str = ""  # what the operator should know of it
    stated: "ModelInfo | None" = None  # as it was described before a refusal named this smaller window

    @property
    def narrates_with_tools(self) -> bool:
        """Whether it can call the GM's tools, and has a window with room for them."""
        return self.uses_tools and self.accepts_tools and self.window >= LEAST_WINDOW_FOR_TOOLS


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of a prompt's text."""

    text: str
    breakpoint: bool = False  # the prompt up to here is worth caching


@dataclass(frozen=True, slots=True)
class Message:
    """One side's say in the conversation that is sent to a model."""

    role: Literal["user", "assistant"]
    blocks: tuple[Block, ...]


@dataclass(frozen=True, slots=True, eq=False)
class ToolSpec:
    """The definition of a tool that a model may call."""

    name: str
    description: str
    schema: Mapping[str, Any]  # JSON Schema as pydantic writes it


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What a tool call gave, to be sent back to the model."""

    call_id: str
    text: str
    is_error: bool = False


@dataclass(frozen=True, slots=True)
class Usage:
    """The tokens that a call was billed for, by their rate."""

    input: int = 0  # neither read from the cache nor written to it
    output: int = 0
    cache_read: int = 0
    cache_write_5m: int = 0
    cache_write_1h: int = 0

    @property
    def prompt(self) -> int:
        """All the tokens that were read, cached or not."""
        return self.input + self.cache_read + self.cache_write_5m + self.cache_write_1h

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(sum, zip(astuple(self), astuple(other), strict=True)))


NO_USAGE = Usage()


class Stop(StrEnum):
    """Why a model's answer ended."""

    DONE = "done"
    TOOLS = "tools"  # the only stop after which `calls` is filled
    PAUSED = "paused"  # send the response back to have it continued
    LENGTH = "length"  # ran into max_tokens or the end of the window
    CLOSED = "closed"  # OnText asked for the end


@dataclass(frozen=True, slots=True)
class Response:
    """A model's answer: its prose, its tool calls and its usage."""

    text: str
    stop: Stop
    usage: Usage
    calls: tuple[ToolCall, ...] = ()
    blocks: tuple[Mapping[str, Any], ...] = ()  # the provider's own, sent back unchanged in a tool loop
    # The tools of calls that were begun but cannot be run, with an empty name for one that never came.
    lost_calls: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    """One finished round of a tool loop."""

    response: Response
    results: tuple[ToolResult, ...] = ()
    note: str = ""  # said to the model after the results


@dataclass(frozen=True, slots=True)
class Request:
    """Everything that one model call is given."""

    model: str
    system: tuple[Block, ...]
    messages: tuple[Message, ...]  # starts and ends with the user
    max_tokens: int
    tools: tuple[ToolSpec, ...] = ()
    steps: tuple[Step, ...] = ()  # follow the messages
    may_call_tools: bool = True  # False keeps the definitions, and so the cache, but asks for prose
    cache: CacheLife | None = None  # None ignores every breakpoint
    expects_tools: bool = False  # a second round is likely, so the end of the messages is worth caching too
    answer_schema: Mapping[str, Any] | None = None  # asks for JSON, which not every server enforces


class Fault(StrEnum):
    """The kinds of failure of a model call, which decide whether to try again and whom to tell."""

    BUSY = "busy"  # overloaded or rate-limited, after the SDK's own retries
    UNREACHABLE = "unreachable"
    DROPPED = "dropped"  # the stream stalled, broke or ended early; asking again may work
    REFUSED = "refused"
    TOO_LONG = "too_long"  # the prompt does not fit the window
    ACCOUNT = "account"  # key, permission, billing or an unknown model: the operator must act
    MALFORMED = "malformed"  # the request was rejected, or the answer was unusable


class ModelError(LongtaleError):
    """A call failed. `usage` is what was billed all the same, and `window` the limit a server named.

    The message is for players. `reason` is the server's own, which may tell of the operator's account.
    """

    def __init__(
        self,
        fault: Fault,
        message: str | Phrase,
        usage: Usage = NO_USAGE,
        window: int | None = None,
        *,
        reason: str = "",
        setting: str | None = None,
        may_pass: bool = False,
    ) -> None:
        super().__init__(message)
        self.fault = fault
        self.usage = usage
        self.window = window
        self.reason = reason
        self.setting = setting  # the one to correct
        self.may_pass = may_pass or fault is Fault.DROPPED  # the same request, sent again at once, may work

    @property
    def for_operator(self) -> str:
        """The message, with the server's own reason if it gave one."""
        return f"{self} The reason given: {self.reason}" if self.reason else str(self)


class Model(Protocol):
    """A provider of language models, such as Claude or the embedded one."""

    async def describe(self, name: str) -> ModelInfo:
        """Say what answers to this name. Cheap after the first call."""

    async def respond(self, request: Request, on_text: OnText | None = None) -> Response:
        """Stream one answer, or raise ModelError."""

    async def close(self) -> None:
        """Release its connections and memory."""
