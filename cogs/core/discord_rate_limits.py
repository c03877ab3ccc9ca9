"""Discord's rate limits: keeping within the whole bot's, and not sitting out a long one on a single message."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import ceil

import aiohttp
import discord

# Requests do not arrive as evenly as they leave.
_MARGIN = 1.05
_ROOM_FOR_EXTRAS = 0.6
# A channel's ordinary limit on edits has passed by then.
PATIENCE_SECONDS = 5.5
_TOO_MANY_OLD_EDITS = 30046


@dataclass(slots=True)
class _Wait:
    limit: asyncio.Timeout
    retry_after: float = PATIENCE_SECONDS

    def extend(self, seconds: float) -> None:
        if (when := self.limit.when()) is not None and not self.limit.expired():
            self.limit.reschedule(when + seconds)


_wait: ContextVar[_Wait | None] = ContextVar("wait", default=None)


@asynccontextmanager
async def without_delay() -> AsyncIterator[None]:
    """Raise `discord.RateLimited` from the block where discord.py would sleep, which can be for an hour.

    For a request that is safe to repeat, such as an edit: it may have been carried out all the same.
    """
    wait = _Wait(asyncio.timeout(PATIENCE_SECONDS))
    token = _wait.set(wait)
    try:
        async with wait.limit:
            yield
    except TimeoutError:
        raise discord.RateLimited(wait.retry_after) from None
    except discord.HTTPException as error:
        if error.status == 429 or error.code == _TOO_MANY_OLD_EDITS:
            raise discord.RateLimited(wait.retry_after) from error
        raise
    finally:
        _wait.reset(token)


class RequestPacer:
    """Spaces out the bot's requests, so that it stays within Discord's global rate limit."""

    def __init__(self, per_second: float) -> None:
        self.per_second = per_second
        at_once = max(int(per_second), 1)
        self._window = at_once / per_second * _MARGIN
        self._starts = deque([-float("inf")] * at_once, maxlen=at_once)  # may lie ahead
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._hold)
        self.trace.on_request_end.append(self._note_delay)

    @property
    def has_room(self) -> bool:
        """Whether a request that could be left out, such as a streaming edit, should be made now."""
        return self._starts[-ceil(len(self._starts) * _ROOM_FOR_EXTRAS)] + self._window <= time.monotonic()

    async def take_turn(self) -> None:
        """Wait until one more request may be made."""
        now = time.monotonic()
        start = max(now, self._starts[0] + self._window)
        self._starts.append(start)
        if start > now:
            if wait := _wait.get():
                wait.extend(start - now)  # this queue is ours, and no delay of Discord's
            await asyncio.sleep(start - now)

    async def _hold(self, _: object, __: object, request: aiohttp.TraceRequestStartParams) -> None:
        # Answers to interactions go without the bot's token, and do not count.
        if "Authorization" in request.headers:
            await self.take_turn()

    async def _note_delay(self, _: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
        if ended.response.status == 429 and (wait := _wait.get()):
            wait.retry_after = float(ended.response.headers.get("Retry-After", 0))
            if wait.retry_after > PATIENCE_SECONDS:
                wait.extend(-PATIENCE_SECONDS)
