"""Reads one streamed answer into a Response.

The events are read as plain JSON. The SDK's typed ones cost several times the CPU, which a busy bot runs out of.
"""

import asyncio
import json
import math
from dataclasses import dataclass, field, replace

import anthropic
import httpx2

from bot.domain.model import OnText, Response, Stop, ToolCall, Usage
from bot.models import api_errors
from bot.models.own_server import count_in
from bot.models.request_format import Json
from bot.models.thoughts import ThinkingHabit, ThoughtFilter
from bot.models.unsafe_characters import clean, clean_json

# Claude's own ratio for English prose. It prices an answer whose final count never came.
CHARACTERS_PER_TOKEN = 3

_STOPS = {
    "end_turn": Stop.DONE,
    "stop_sequence": Stop.DONE,
    "tool_use": Stop.TOOLS,
    "pause_turn": Stop.PAUSED,
    "max_tokens": Stop.LENGTH,
    "model_context_window_exceeded": Stop.LENGTH,
}
_ARGUMENTS = "partial_json"
_GROWING = ("text", "thinking", "signature", _ARGUMENTS)


@dataclass(slots=True)
class _Answer:
    blocks: list[Json] = field(default_factory=list)
    counts: Json = field(default_factory=dict)
    stop_reason: str | None = None

    def take(self, event: Json) -> str:
        """Returns any prose that the event adds."""
        match event.get("type"):
            case "message_start":
                self.counts = dict(event["message"].get("usage") or {})
            case "content_block_start":
                self.blocks.append(dict(event["content_block"]))
                return str(self.blocks[-1].get("text") or "")
            case "content_block_delta":
                block, delta = self.blocks[event["index"]], event["delta"]
                for name in _GROWING:
                    if name in delta:
                        block[name] = (block.get(name) or "") + delta[name]
                return str(delta.get("text", ""))
            case "message_delta":
                self.stop_reason = event["delta"].get("stop_reason")
                self.counts |= {
                    name: count for name, count in (event.get("usage") or {}).items() if count is not None
                }
        return ""

    @property
    def called(self) -> tuple[str, ...]:
        return tuple(str(block.get("name")) for block in self.blocks if block.get("type") == "tool_use")

    @property
    def usage(self) -> Usage:
        counts = self.counts
        output = count_in(counts, "output_tokens") or 0
        if self.stop_reason is None:
            written = sum(
                len(str(block.get(name) or ""))
                for block in self.blocks
                for name in ("text", "thinking", _ARGUMENTS)
            )
            output = max(output, math.ceil(written / CHARACTERS_PER_TOKEN))
        for_an_hour = count_in(counts, "cache_creation", "ephemeral_1h_input_tokens") or 0
        return Usage(
            input=count_in(counts, "input_tokens") or 0,
            output=output,
            cache_read=count_in(counts, "cache_read_input_tokens") or 0,
            cache_write_5m=max(0, (count_in(counts, "cache_creation_input_tokens") or 0) - for_an_hour),
            cache_write_1h=for_an_hour,
        )


class _Prose:
    """Passes an answer's text on to the listener, cleaned and without thoughts."""

    def __init__(self, on_text: OnText | None, habit: ThinkingHabit) -> None:
        self._on_text = on_text
        self._habit = habit
        self._streams = habit.is_trusted
        self._thoughts = ThoughtFilter()
        self._half_pair = ""

    def hear(self, piece: str) -> bool:
        """False if the listener has heard enough."""
        piece = self._half_pair + piece
        self._half_pair = piece[-1] if "\ud800" <= piece[-1:] <= "\udbff" else ""
        prose = self._thoughts.feed(clean(piece))
        is_heard = self._streams and not self._thoughts.began_untagged
        return self._on_text(prose) if prose and is_heard and self._on_text else True

    def end(self, stop: Stop) -> str:
        """The whole text, which outranks the pieces: a lone closing tag takes back what came before it."""
        self._habit.note(self._thoughts, is_whole=stop is Stop.DONE)
        if stop is Stop.LENGTH and self._habit.begins_untagged and not self._thoughts.began_untagged:
            return ""  # it never got to the end of its thoughts
        text = self._thoughts.prose
        if text and self._on_text and not self._streams:
            self._on_text(text)
        return text


async def read_answer(
    response: httpx2.Response,
    model: str,
    on_text: OnText | None,
    stall_seconds: float,
    habit: ThinkingHabit | None = None,
) -> Response:
    """Read a streamed answer, passing its prose to `on_text`. Raises ModelError if it stalls or breaks."""
    answer, events = _Answer(), anthropic.AsyncStream.raw_events(response)
    prose = _Prose(on_text, habit or ThinkingHabit(never_untagged=True))
    clock = asyncio.get_running_loop().time
    deadline = clock() + stall_seconds
    while True:
        try:
            async with asyncio.timeout_at(deadline):
                event = await anext(events, None)
            if event is None:
                finished = _finish(answer)
                break
            if event.event == "ping" or not event.data:  # a server that sends only these has stalled too
                continue
            if event.event == "error":
                error = anthropic.APIStatusError("", response=response, body=event.json())
                raise api_errors.explain(error, model, answer.usage)
            piece = answer.take(event.json())
        except (TimeoutError, httpx2.TimeoutException) as error:
            raise api_errors.stalled(answer.usage) from error
        except httpx2.RequestError as error:
            raise api_errors.dropped(answer.usage) from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise api_errors.garbled(answer.usage) from None  # as their messages could quote the story
        if piece and not prose.hear(piece):
            finished = Response("", Stop.CLOSED, answer.usage, lost_calls=answer.called)
            break
        deadline = clock() + stall_seconds
    return replace(finished, text=prose.end(finished.stop))


def _finish(answer: _Answer) -> Response:
    """All of the response but its text."""
    usage = answer.usage
    if answer.stop_reason is None:
        raise api_errors.dropped(usage)
    if answer.stop_reason == "refusal":
        raise api_errors.refused(usage)
    stop = _STOPS.get(answer.stop_reason)
    if stop is None:  # schema_enforcement_failed among them
        raise api_errors.garbled(usage)

    # The answer as it may be sent back: the API rejects blank text, and a call that has no result.
    blocks, calls = [], []
    for block in answer.blocks:
        if block["type"] == "text":
            text = clean(block["text"])
            blocks += [{"type": "text", "text": text}] if text.strip() else []
        elif block["type"] != "tool_use":
            blocks.append(block)
        elif stop is Stop.TOOLS:  # after any other stop a call may have been cut short
            arguments = block.pop(_ARGUMENTS, "")
            call = clean_json(block | {"input": json.loads(arguments) if arguments else block["input"]})
            if not isinstance(call["input"], dict):
                raise api_errors.garbled(usage)
            blocks.append(call)
            calls.append(ToolCall(call["id"], call["name"], call["input"]))
    lost_calls = () if calls else answer.called
    if stop is Stop.TOOLS and not calls:
        stop, lost_calls = Stop.DONE, ("",)
    return Response("", stop, usage, tuple(calls), tuple(blocks), lost_calls)
