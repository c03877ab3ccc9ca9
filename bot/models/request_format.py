"""A Request as the body that the Messages API takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.domain.model import Block, CacheLife, Request, ToolResult
from bot.models.schemas import strict_form, tool_definitions

Json = dict[str, Any]

MAX_BREAKPOINTS = 4


@dataclass(frozen=True, slots=True)
class Abilities:
    """What a model says it accepts. The defaults suit a server that does not say."""

    low_effort: bool = False
    schemas: bool = True
    max_output: int | None = None
    strict_tools: bool = True
    thinking_off: bool = False  # Claude refuses to be told so; other models think their tokens away if not
    tools: bool = True
    tool_choice: bool = True  # False for a server that ignores it


def request_body(request: Request, abilities: Abilities) -> Json:
    """Build the JSON body of a request, with only the features that the model accepts."""
    system = _text_blocks(request.system, request.cache)
    messages = _messages(request)
    _drop_extra_breakpoints([*system, *(block for message in messages for block in message["content"])])
    body: Json = {
        "model": request.model,
        "max_tokens": min(request.max_tokens, abilities.max_output or request.max_tokens),
        "messages": messages,
    }
    if system:
        body["system"] = system

    # Thinking is billed as output and delays the first word, and a scene needs little of it.
    output: Json = {"effort": "low"} if abilities.low_effort else {}
    answer = strict_form(request.answer_schema) if request.answer_schema and abilities.schemas else None
    if answer:
        output["format"] = {"type": "json_schema", "schema": answer}
    if output:
        body["output_config"] = output
    if abilities.thinking_off:
        body["thinking"] = {"type": "disabled"}

    if request.tools and abilities.tools and (request.may_call_tools or abilities.tool_choice):
        body["tools"] = tool_definitions(request.tools, answer, abilities.schemas and abilities.strict_tools)
        if not request.may_call_tools:
            body["tool_choice"] = {"type": "none"}
    return body


def _messages(request: Request) -> list[Json]:
    # Barring tools gives the messages another cache key, which the next turn would not read.
    cache = None if request.tools and not request.may_call_tools else request.cache
    said = [(message.role, _text_blocks(message.blocks, cache)) for message in request.messages]
    if cache and request.expects_tools:
        _mark_for_next_round(said[-1][1])
    stepped: list[Json] = []
    for step in request.steps:
        answer = [dict(block) for block in step.response.blocks]
        results = [_result_block(result) for result in step.results] + _text_blocks([Block(step.note)], None)
        said += [("assistant", answer), ("user", results)]
        stepped += answer + results
    if cache:
        _mark_for_next_round(stepped)

    messages: list[Json] = []
    for role, content in said:
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += content
        elif content:
            messages.append({"role": role, "content": content})
    return messages


def _mark_for_next_round(blocks: list[Json]) -> None:
    """Only this tool loop can read the entry, so the dearer hour would be wasted on it."""
    # A thinking block cannot carry a breakpoint.
    if markable := [block for block in blocks if "thinking" not in block["type"]]:
        markable[-1].setdefault("cache_control", _cache_control("5m"))


def _text_blocks(blocks: Iterable[Block], cache: CacheLife | None) -> list[Json]:
    content: list[Json] = []
    for block in blocks:
        if block.text.strip():  # the API rejects a blank block
            content.append({"type": "text", "text": _encodable(block.text)})
        if cache and block.breakpoint and content:
            content[-1]["cache_control"] = _cache_control(cache)
    return content


def _result_block(result: ToolResult) -> Json:
    return {
        "type": "tool_result",
        "tool_use_id": result.call_id,
        "content": _encodable(result.text),
        "is_error": result.is_error,
    }


def _cache_control(life: CacheLife) -> Json:
    return {"type": "ephemeral", "ttl": life}


def _drop_extra_breakpoints(blocks: list[Json]) -> None:
    """Keep the first, which most requests share, and the latest, which cover the most."""
    marked = [block for block in blocks if "cache_control" in block]
    for block in marked[1 : 1 - MAX_BREAKPOINTS]:
        del block["cache_control"]


def _encodable(text: str) -> str:
    """Half a surrogate pair, as a terminal or an imported file can give, would fail every later turn."""
    return text.encode(errors="replace").decode()
