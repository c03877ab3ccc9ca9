"""A model on the operator's own machine, for playing with no account."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.domain.errors import SetupError
from bot.domain.model import Fault, ModelError, ModelInfo, OnText, Request, Response
from bot.models.catalogue import toolless_caveat
from bot.models.claude import Claude

WINDOW = 8192
STARTER_WINDOW = 4096
# A CPU can take minutes to read a full window, and says nothing until it has.
LEAST_STALL_SECONDS = 900

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Loaded:
    info: ModelInfo
    client: Claude
    stop: Callable[[], None]


class LocalModel:
    """The `Model` that runs in this process.

    One set of weights answers to every name. It is fetched and loaded on first use.
    """

    def __init__(self, setting: str | None, stall_seconds: float, window: int | None = None) -> None:
        self._setting = setting
        self._stall_seconds = max(stall_seconds, LEAST_STALL_SECONDS)
        self._window = window
        self._loading: asyncio.Future[_Loaded] | None = None
        # The server answers one request at a time. Waiting here keeps the queue from counting as a stall.
        self._one_at_a_time = asyncio.Lock()

    async def describe(self, name: str) -> ModelInfo:
        """Say what the local model can do, loading it if need be."""
        return (await self._loaded()).info

    async def respond(self, request: Request, on_text: OnText | None = None) -> Response:
        """Stream one answer, when those that were asked for earlier are done."""
        loaded = await self._loaded()
        # A small model may call any tool it is shown. llama.cpp caches prompts without breakpoints.
        tools = request.tools if loaded.info.uses_tools and request.may_call_tools else ()
        async with self._one_at_a_time:
            return await loaded.client.respond(
                replace(request, model=loaded.info.name, tools=tools, cache=None), on_text
            )

    async def close(self) -> None:
        """Unload the model, if it was loaded."""
        loading, self._loading = self._loading, None
        # A download still under way is abandoned, not waited for.
        if loading and loading.done() and not loading.exception():
            await loading.result().client.close()
            await asyncio.to_thread(loading.result().stop)

    async def _loaded(self) -> _Loaded:
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = _in_daemon_thread(self._load)
        try:
            # Shielded, so that one caller giving up does not cancel the load for the others.
            return await asyncio.shield(self._loading)
        except SetupError as error:
            raise ModelError(Fault.ACCOUNT, error.phrase) from error

    def _load(self) -> _Loaded:
        from bot.models.weights import find_weights

        try:
            from bot.models.llama import LlamaServer
        except ImportError as error:
            raise SetupError(
                f"The embedded model does not run on this machine ({error}). "
                "Set ANTHROPIC_API_KEY, or set ANTHROPIC_BASE_URL to a server such as Ollama."
            ) from error

        weights = find_weights(self._setting)
        server = LlamaServer(weights.path, self._window or (STARTER_WINDOW if weights.is_starter else WINDOW))
        info = ModelInfo(weights.name, server.window, billed=False, uses_tools=not weights.is_starter)
        return _Loaded(
            replace(info, caveat=toolless_caveat(info)),
            Claude(
                server.key,
                server.address,
                self._stall_seconds,
                server.window,
                never_thinks=weights.is_starter,
            ),
            server.stop,
        )


def _in_daemon_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """Python joins `asyncio.to_thread` workers at exit, so Ctrl-C would wait for the whole download."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="load-local-model", daemon=True).start()
    return asyncio.wrap_future(outcome)
