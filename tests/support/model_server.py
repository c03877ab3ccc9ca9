"""A strict stand-in for the Messages API, for the real SDK to talk to.

with ModelServer() as server:
    server.script(Answer(calls=[("roll", {"dice": "1d20"})]), "The lock gives.", HttpError(529))

The SDK tries three times before a stream starts, so a call fails only on three HttpErrors in a row.
"""

import asyncio
import itertools
import json
import re
import threading
import time
import traceback
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web

from tests.support.api_prompt import PromptCache, bare, block_tokens, fingerprint, prompt_blocks, prompt_text
from tests.support.api_rules import MAX_OUTPUT, Rejected, check, require, signature
from tests.support.loopback import LoopbackServer

__all__ = ["Answer", "Drop", "HttpError", "ModelServer", "Stall", "StreamError", "prompt_text"]

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Answer:
    text: str = ""
    calls: Sequence[tuple[str, dict | str]] = ()  # a string is sent as the arguments' JSON, valid or not
    stop: str | None = None  # the API's stop_reason; by default tool_use or end_turn
    thinking: bool = False
    delay: float = 0.0  # between chunks of text
    gate: threading.Event | None = None  # awaited after the first chunk of text, or at the end if none
    chunk: int | None = None  # characters in each chunk of text


@dataclass
class HttpError:
    status: int
    retry_after: float = 0
    message: str = "Scripted failure."


@dataclass
class Drop:
    """The stream just ends after this text."""

    text: str = ""


@dataclass
class StreamError:
    """An error event follows this text."""

    text: str = ""


@dataclass
class Stall:
    """Only pings follow this text."""

    text: str = ""


class ModelServer(LoopbackServer):
    def __init__(self, clock=time.monotonic):
        self.key = "sk-ant-dummy"  # None lets any key in, as a local server does
        self.clock = clock
        self.window = 200_000
        self.cache_minimum = 1024
        self.lists_models = True  # False answers as llama.cpp does
        self.workspace = None  # an id makes the key one that is not scoped, which must name this workspace
        self.lifecycles = {}  # "deprecated" or "retired", by model
        self.grammar_limit = None  # characters of strict schemas in one request
        self.requests = []
        self.rejected = []
        self.usages = []  # the prompt's counts, for each answer that began
        told, noted = itertools.count(1), itertools.count(1)
        self.narrator = lambda body: f"The tale goes on, part {next(told)}."
        self.scribe = lambda body: f"The scribe sums it up, note {next(noted)}."
        self._narrator_queue, self._scribe_queue = deque(), deque()
        self._cache = PromptCache()
        self._ids = itertools.count(1)
        self._paused = set()
        self._thought_before = {}
        self._left_empty = set()

    def script(self, *answers):
        self._narrator_queue.extend(answers)

    def script_scribe(self, *answers):
        self._scribe_queue.extend(answers)

    def routes(self):
        return [web.get("/v1/models/{name:.+}", self._model), web.post("/v1/messages", self._messages)]

    def _admit(self, request, model):
        sent = request.headers.get("x-api-key") or request.headers.get("authorization", "")
        if self.key and sent.removeprefix("Bearer ") != self.key:
            raise Rejected("invalid API key", 401)
        if self.workspace and (named := request.headers.get("anthropic-workspace-id")) != self.workspace:
            require(named, "anthropic-workspace-id is required when the API key is not scoped to a workspace")
            require(named.startswith("wrkspc_"), "anthropic-workspace-id header must be a valid workspace ID")
            raise Rejected(f"Workspace `{named}` not found.", 404)
        if self.lists_models and not re.match(r"claude-(sonnet|opus|haiku)-", model):
            raise Rejected(f"model: {model}", 404)

    def _check(self, body):
        if self.lifecycles.get(body["model"]) == "retired":
            raise Rejected(f"model: {body['model']}", 404)
        check(body, self.window, self._paused, self._thought_before)
        strict = [tool["input_schema"] for tool in body.get("tools", ()) if tool.get("strict")]
        strict += filter(None, [body.get("output_config", {}).get("format")])
        if self.grammar_limit is not None:
            size = sum(len(json.dumps(schema)) for schema in strict)
            require(size <= self.grammar_limit, "The compiled grammar is too large.")

    def _reject(self, rejection):
        self.rejected.append(str(rejection))
        return _error_response(rejection.status, str(rejection))

    async def _model(self, request):
        if not self.lists_models:
            missing = {"message": "File Not Found", "type": "not_found_error", "code": 404}
            return web.json_response({"error": missing}, status=404)
        name = request.match_info["name"]
        try:
            self._admit(request, name)
        except Rejected as rejection:
            return self._reject(rejection)
        yes = {"supported": True}
        can = {"effort": {**yes, "low": yes}, "structured_outputs": yes}
        limits = {"max_input_tokens": self.window, "max_tokens": MAX_OUTPUT}
        life = {"lifecycle": self.lifecycles.get(name, "active")}
        life["retires_at"] = None if life["lifecycle"] == "active" else "2027-03-01T00:00:00Z"
        return web.json_response({"type": "model", "id": name, "capabilities": can, **limits, **life})

    async def _messages(self, request):
        if request.content_type != "application/json" or "anthropic-version" not in request.headers:
            return self._reject(Rejected("content-type must be application/json, with an anthropic-version"))
        body = await request.json()
        try:
            self._admit(request, body.get("model", ""))
            self._check(body)
            require(body.get("stream"), "this server only streams")
        except Rejected as rejection:
            return self._reject(rejection)
        except (KeyError, TypeError, AttributeError) as error:
            return self._reject(Rejected(f"malformed request: {error!r}"))
        self.requests.append(body)

        try:
            answer = self._next_answer(body)
        except Exception:  # a mistake in the test: show it, and keep the SDK from retrying past it
            return self._reject(Rejected(f"the script failed: {traceback.format_exc()}"))
        if isinstance(answer, HttpError):
            # The SDK takes a wait of 0 for none given, and backs off for a second or so.
            wait = (
                {"retry-after": f"{answer.retry_after:g}"} if answer.retry_after else {"retry-after-ms": "1"}
            )
            return _error_response(answer.status, answer.message, wait)

        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        with suppress(ConnectionError):  # the client may hang up in mid-answer
            await response.prepare(request)
            async for event in self._events(body, answer):
                await response.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
        return response

    def _next_answer(self, body):
        blocks = prompt_blocks(body)
        if self._left_empty and fingerprint(blocks) in self._left_empty:
            return Answer()  # after tool results, the same request gets the same empty answer
        is_scribe = "haiku" in body["model"]
        queue = self._scribe_queue if is_scribe else self._narrator_queue
        answer = queue.popleft() if queue else self.scribe if is_scribe else self.narrator
        while callable(answer):
            answer = answer(body)
        answer = Answer(answer) if isinstance(answer, str) else answer
        if answer == Answer() and blocks[-1][1]["type"] == "tool_result":
            self._left_empty.add(fingerprint(blocks))
        return answer

    def _content(self, body, answer):
        content = []
        if answer.thinking:
            thought = "Weighing the moves."
            signed = signature(prompt_blocks(body), thought)
            content.append({"type": "thinking", "thinking": thought, "signature": signed})
        if answer.text:
            content.append({"type": "text", "text": answer.text})
        for name, arguments in answer.calls:
            call = f"toolu_{next(self._ids):06}"
            content.append({"type": "tool_use", "id": call, "name": name, "input": arguments})
            if answer.thinking:
                self._thought_before[call] = bare(content[0])
        if answer.stop == "pause_turn":
            self._paused.add(fingerprint(prompt_blocks(body) + [("assistant", block) for block in content]))
        return content

    async def _events(self, body, scripted):
        answer = scripted if isinstance(scripted, Answer) else Answer(scripted.text)
        usage = self._cache.usage(body, self.clock(), self.cache_minimum)
        self.usages.append(usage)
        message = {"id": f"msg_{next(self._ids):06}", "type": "message", "role": "assistant", "content": []}
        message |= {"model": body["model"], "stop_reason": None, "usage": {**usage, "output_tokens": 1}}
        yield {"type": "message_start", "message": message}

        content = self._content(body, answer)
        for index, block in enumerate(content):
            opening, deltas = _in_pieces(block, answer.chunk)
            yield {"type": "content_block_start", "index": index, "content_block": opening}
            for delta in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": delta}
                if block["type"] == "text":
                    await _opened(answer.gate)
                    await asyncio.sleep(answer.delay)
            if answer is scripted:
                yield {"type": "content_block_stop", "index": index}
        await _opened(answer.gate)

        while isinstance(scripted, Stall):
            yield {"type": "ping"}
            await asyncio.sleep(0.05)
        if isinstance(scripted, StreamError):
            yield _error(529, "Overloaded")
        if answer is scripted:
            stop = {"stop_reason": answer.stop or ("tool_use" if answer.calls else "end_turn")}
            written = {"output_tokens": max(1, sum(map(block_tokens, content)))}
            yield {"type": "message_delta", "delta": stop, "usage": written}
            yield {"type": "message_stop"}


def _in_pieces(block, chunk):
    if block["type"] == "thinking":
        return {**block, "thinking": "", "signature": ""}, [
            {"type": "thinking_delta", "thinking": block["thinking"]},
            {"type": "signature_delta", "signature": block["signature"]},
        ]
    if block["type"] == "text":
        pieces = _cut(block["text"], chunk)
        return {**block, "text": ""}, [{"type": "text_delta", "text": text} for text in pieces]
    pieces = _cut(block["input"] if isinstance(block["input"], str) else json.dumps(block["input"]))
    return {**block, "input": {}}, [{"type": "input_json_delta", "partial_json": text} for text in pieces]


def _cut(text, size=None):
    """Chunks end in mid-word, as real ones do. Long texts get longer chunks, to keep tests quick."""
    size = size or max(16, len(text) // 60)
    return [text[start : start + size] for start in range(0, len(text), size)]


async def _opened(gate):
    # Polled, because a thread blocked on a gate that a failed test never opens would hang the exit.
    while gate and not gate.is_set():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


def _error(status, message):
    return {"type": "error", "error": {"type": ERROR_TYPES.get(status, "api_error"), "message": message}}


def _error_response(status, message, headers=None):
    return web.json_response(_error(status, message), status=status, headers=headers)
