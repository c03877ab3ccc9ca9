"""Claude, or any server that speaks its Messages API, through the `anthropic` SDK."""

import asyncio
import json
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlsplit

import anthropic
import httpx2
import structlog

from bot.domain.errors import SetupError
from bot.domain.model import NO_USAGE, SCHEMA_RESENDS, Fault, ModelError, ModelInfo, OnText, Request, Response
from bot.models import api_errors
from bot.models.catalogue import CLAUDE_WINDOW as CLAUDE_WINDOW
from bot.models.catalogue import SMALL_WINDOW as SMALL_WINDOW
from bot.models.catalogue import KnownModel, read_entry
from bot.models.own_server import ask_server, found_in
from bot.models.request_format import Json, request_body
from bot.models.stream import read_answer
from bot.models.unsafe_characters import clean_json_text

log = structlog.get_logger()

ANTHROPIC_ADDRESS = "https://api.anthropic.com"
CONNECT_SECONDS = 10
RETRIES = 2
LONGEST_RETRY_WAIT = 20
_KEPT_ALIVE_SECONDS = 30


class Claude:
    """The `Model` that calls the Messages API, at Anthropic or at another address."""

    def __init__(
        self,
        key: str | None,
        address: str | None,
        stall_seconds: float,
        window: int | None = None,
        workspace: str | None = None,
        *,
        never_thinks: bool = False,
    ) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise SetupError("ANTHROPIC_API_KEY holds a character that no key has. Copy the key again.")
        if workspace and not (workspace.isascii() and workspace.isprintable()):
            raise SetupError(f"{api_errors.WORKSPACE} holds a character that no id has. Copy the id again.")
        self._key = key
        self._headers = {"anthropic-workspace-id": workspace} if workspace else {}
        self._address = _checked(address or ANTHROPIC_ADDRESS)
        self._stall_seconds = stall_seconds
        self._window = window
        self._never_thinks = never_thinks
        self._known: dict[str, KnownModel] = {}

    @cached_property
    def _client(self) -> anthropic.AsyncAnthropic:
        on_this_machine = urlsplit(self._address).hostname in ("localhost", "127.0.0.1", "::1")
        return anthropic.AsyncAnthropic(
            # Given no key, the SDK would look for one in the environment and in its profiles on disk.
            api_key=self._key or "none",
            webhook_key="",
            base_url=self._address,
            default_headers=self._headers,
            max_retries=RETRIES,
            timeout=anthropic.Timeout(self._stall_seconds, connect=CONNECT_SECONDS),
            open_telemetry=False,
            http_client=anthropic.DefaultAioHttpClient(
                follow_redirects=False,
                trust_env=not on_this_machine,  # a proxy cannot reach this machine's loopback
                # 0 is no limit: no table waits for another's stream.
                limits=httpx2.Limits(max_connections=0, keepalive_expiry=_KEPT_ALIVE_SECONDS),
                event_hooks={"response": [_refuse_long_waits]},
            ),
        )

    async def describe(self, name: str) -> ModelInfo:
        """Say what a model can do, asking its server the first time."""
        return (await self._look_up(name)).info

    async def respond(self, request: Request, on_text: OnText | None = None) -> Response:
        """Stream one answer. A request that is refused for an optional feature is sent again without it."""
        known = await self._look_up(request.model)
        # A listener has heard the spoilt answer, so only its caller can start afresh.
        resends = SCHEMA_RESENDS if request.answer_schema and not on_text else 0
        wasted = NO_USAGE
        while True:
            body = request_body(request, known.abilities)
            try:
                response = await self._stream(body, known, on_text)
                break
            except ModelError as error:
                error.usage = wasted = wasted + error.usage
                if fewer := api_errors.without_refused(error, body, known.abilities):
                    known.abilities = fewer
                    self._log(
                        log.warning, "going on without what the model refused", error, request.model, body
                    )
                elif error.may_pass and error.fault is Fault.MALFORMED and resends:
                    resends -= 1
                else:
                    if error.window:
                        known.overflowed(error.window)
                    self._log(log.error, "model request failed", error, request.model, body)
                    raise
        known.took(response.usage.prompt)
        text = clean_json_text(response.text) if request.answer_schema else response.text
        return replace(response, text=text, usage=wasted + response.usage)

    async def close(self) -> None:
        """Close the HTTP connections. A later call opens new ones."""
        if "_client" in vars(self):
            await self._client.close()
            del self._client

    async def _stream(self, body: Json, known: KnownModel, on_text: OnText | None) -> Response:
        # As bytes, or the SDK would first copy every block of the prompt.
        content = json.dumps(body | {"stream": True}).encode()
        try:
            async with self._opening_deadline():
                response = await self._client.post(
                    "/v1/messages", cast_to=httpx2.Response, content=content, stream=True
                )
        except anthropic.APIStatusError as error:
            raise _explained(error, body["model"]) from None
        except (TimeoutError, anthropic.APIConnectionError) as error:
            silent = isinstance(error, TimeoutError) or isinstance(error.__cause__, httpx2.ReadTimeout)
            raise (api_errors.stalled() if silent else api_errors.unreachable(error)) from error
        async with aclosing(response):
            return await read_answer(response, body["model"], on_text, self._stall_seconds, known.habit)

    def _opening_deadline(self) -> asyncio.Timeout:
        """The SDK retries a timeout too, which would triple the wait on a silent server."""
        return asyncio.timeout(self._stall_seconds + RETRIES * LONGEST_RETRY_WAIT)

    def _log(
        self,
        write: Callable[..., object],
        event: str,
        error: ModelError,
        model: str,
        body: Json | None = None,
    ) -> None:
        """Log the server's own reason, if it gave one, and leave it on the error in the same safe form."""
        if error.reason:
            prompt = json.dumps([body.get("system"), body["messages"]], ensure_ascii=False) if body else ""
            error.reason = api_errors.fit_for_log(error.reason, self._key, prompt)
            write(event, model=model, reason=error.reason)

    async def _look_up(self, name: str) -> KnownModel:
        if name in self._known:
            return self._known[name]
        try:
            entry = await self._catalogue_entry(name)
        except ModelError as error:
            if error.fault is not Fault.BUSY:
                self._log(log.error, "model look-up failed", error, name)
                raise
            self._log(log.warning, "model look-up failed", error, name)
            # Good for this call; ask again on the next.
            known = read_entry(name, {}, None, billed=bool(self._key), window=self._window)
            known.stated = replace(known.stated, caveat=f"{name} could not be checked. {error.for_operator}")
            return known
        is_described = "max_input_tokens" in entry or self._address == ANTHROPIC_ADDRESS
        served = None if is_described else await ask_server(self._client, name, self._stall_seconds)
        known = read_entry(name, entry, served, billed=bool(self._key), window=self._window)
        known.habit.never_untagged |= self._never_thinks
        return self._known.setdefault(name, known)

    async def _catalogue_entry(self, name: str) -> Json:
        """Empty from a server that keeps no catalogue."""
        try:
            async with self._opening_deadline():
                found = await self._client.models.retrieve(name)
        except (TimeoutError, anthropic.APIConnectionError) as error:
            raise api_errors.unreachable(error) from error
        except anthropic.APIStatusError as error:
            problem = _explained(error, name)
            if problem.setting or (problem.fault is Fault.BUSY and error.status_code != 501):
                raise problem from None
            if self._is_refusal(error, name):
                problem.fault = Fault.ACCOUNT  # the request holds nothing else that could be at fault
                raise problem from None
            return {}
        except ValueError:  # not JSON
            return {}
        return found.to_dict(warnings=False) if isinstance(found, anthropic.BaseModel) else {}

    def _is_refusal(self, error: anthropic.APIStatusError, name: str) -> bool:
        """A server with no catalogue answers with an error as well, but not in Claude's form or of the model."""
        if self._address == ANTHROPIC_ADDRESS:
            return True
        if error.status_code == 404:
            said = str(api_errors.detail(error).get("message"))
            return name in said and f"/models/{name}" not in said
        return error.status_code in (400, 402, 403, 429) and found_in(error.body, "type") == "error"


def _explained(error: anthropic.APIStatusError, model: str) -> ModelError:
    problem = api_errors.explain(error, model)
    if error.request_id:
        problem.reason += f" ({error.request_id})"
    return problem


async def _refuse_long_waits(response: httpx2.Response) -> None:
    """The SDK obeys any Retry-After, even an hour's. A table is better told at once."""
    if not response.is_error:
        return
    try:
        wait = max(
            float(response.headers.get("retry-after", 0)),
            float(response.headers.get("retry-after-ms", 0)) / 1000,
        )
    except ValueError:  # a date
        wait = float("inf")
    if wait > LONGEST_RETRY_WAIT:
        response.headers["x-should-retry"] = "false"


def _checked(address: str) -> str:
    try:
        url = httpx2.URL(address)
        usable = url.scheme in ("http", "https") and bool(url.host) and (url.port or 0) < 2**16
    except httpx2.InvalidURL:
        usable = False
    if not usable:
        raise SetupError("ANTHROPIC_BASE_URL must be an address such as http://localhost:11434.")
    # Guides for OpenAI clients give the address with /v1, which this SDK adds by itself.
    return address.rstrip("/").removesuffix("/v1")
