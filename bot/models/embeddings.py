"""The one embedding model that every table shares, kept off the event loop."""

import asyncio
import os
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

import structlog

from bot.domain.search import Embedder, Embedding
from bot.models.native_loading import NATIVE_LOADING

if TYPE_CHECKING:
    from bot.models.encoder import Encoder

log = structlog.get_logger()

DEFAULT_MODEL = "intfloat/e5-small-v2"
EMBEDDING_PACKAGES = ("onnxruntime", "onnx", "tokenizers", "safetensors")
RETRY_SECONDS = 1800
_MOST_THREADS = 4
_QUERIES_KEPT = 16
_INDEXING_NICENESS = 5
# A model that is on disk opens in about this long, which spares the first move after a restart a worse search.
_OPENING_SECONDS = 2.0


def open_embedder(name: str | None) -> Embedder | None:
    """Make the embedder that the setting names.

    None for keyword search alone. Nothing is fetched or loaded until it is first used.
    """
    return None if name and name.casefold() == "none" else OnnxEmbedder(name or DEFAULT_MODEL)


def _give_way() -> None:
    """Indexing takes the CPU that turns leave. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.nice(_INDEXING_NICENESS)


class OnnxEmbedder:
    """The `Embedder` that runs on onnxruntime.

    Queries have a thread of their own, so that a move never waits behind indexing.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._opening: Future[Encoder | None] | None = None
        self._tried_at = 0.0
        self._has_complained = False
        # A move is searched for among the turns, and then among the facts.
        self._embed_query = lru_cache(_QUERIES_KEPT)(lambda encoder, text: encoder.query(text))
        self._for_queries = ThreadPoolExecutor(1, "embed-query")
        self._for_passages = ThreadPoolExecutor(
            min(os.cpu_count() or 1, _MOST_THREADS), "embed-passages", _give_way
        )

    @property
    def english_only(self) -> bool:
        """Whether the model is known to read only English. False until it is open."""
        encoder = self._opening.result() if self._opening and self._opening.done() else None
        return encoder is not None and encoder.english_only

    async def load(self) -> bool:
        """Fetch and open the model if need be. False if it cannot be had just now."""
        return await asyncio.wrap_future(self._open()) is not None

    async def query(self, text: str) -> Embedding | None:
        """Embed a search's query. None while there is no model."""
        opening = self._open()
        patience = self._tried_at + _OPENING_SECONDS - time.monotonic()
        if not opening.done() and patience > 0 and not self._has_complained:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.load(), patience)
        if not opening.done() or (encoder := opening.result()) is None:
            return None
        return await asyncio.wrap_future(self._for_queries.submit(self._embed_query, encoder, text))

    async def passages(self, texts: Sequence[str]) -> list[Embedding]:
        """Embed passages for the index, at a low priority. Only once `load` has succeeded."""
        encoder = await asyncio.wrap_future(self._open())
        assert encoder is not None
        return await asyncio.wrap_future(self._for_passages.submit(lambda: [*map(encoder.passage, texts)]))

    def _open(self) -> "Future[Encoder | None]":
        last = self._opening
        failed = last is not None and last.done() and last.result() is None
        if last is not None and not (failed and time.monotonic() >= self._tried_at + RETRY_SECONDS):
            return last
        opening: Future[Encoder | None] = Future()
        opening.set_running_or_notify_cancel()
        self._opening, self._tried_at = opening, time.monotonic()
        # A pool's thread would hold up the exit until a download ended.
        threading.Thread(target=lambda: opening.set_result(self._try_model()), daemon=True).start()
        return opening

    def _try_model(self) -> "Encoder | None":
        try:
            # Imported here so that commands which embed nothing do not wait for onnxruntime to load.
            with NATIVE_LOADING:
                from bot.models.encoder import Encoder

            return Encoder(self.name)
        except Exception as error:  # onnxruntime's errors have no narrower base
            if not self._has_complained:
                self._has_complained = True
                # An install without it has said so, and need not interrupt every game at the terminal.
                (log.warning if isinstance(error, ModuleNotFoundError) else log.error)(
                    f"The embedding model {self.name} cannot be used: {error}. Play goes on with keyword search. "
                    "LONGTALE_EMBEDDING_MODEL can name another model, a folder, or none."
                )
            return None
