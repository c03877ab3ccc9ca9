"""Runs one kind of a table's work, one step at a time, with no task alive while there is none to do."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import structlog

from bot.domain.errors import LongtaleError

log = structlog.get_logger()

# Does what the store says is due. Returns seconds until it should look again, or None to wait for a nudge.
WorkStep = Callable[[], Awaitable[float | None]]


class Worker:
    """Repeats a step whenever it is nudged, or when the step asked to be."""

    def __init__(self, name: str, step: WorkStep) -> None:
        self._name = name
        self._step = step
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._holding = asyncio.Lock()
        self._nudged = False
        self._closed = False

    @property
    def running(self) -> bool:
        """Whether a step is under way."""
        return self._task is not None and not self._task.done()

    def nudge(self) -> None:
        """Something changed: look again."""
        self._nudged = True
        self._set_timer(None)
        if not (self.running or self._closed or self._holding.locked()):
            self._task = asyncio.create_task(self._run(), name=self._name)

    def nudge_in(self, seconds: float) -> None:
        """Look again after a while, unless nudged sooner."""
        self._set_timer(seconds)

    @asynccontextmanager
    async def interrupted(self) -> AsyncIterator[None]:
        """Cancel the step under way and start no other until the block ends."""
        try:
            async with self._holding:
                await self._cancel()
                yield
        finally:
            self.nudge()

    async def idle(self) -> None:
        """Wait for the work that is due now, not for timers."""
        while self._task is not None and self.running:
            await asyncio.wait([self._task])

    async def close(self, grace: float = 0) -> None:
        """Give the step under way some seconds to finish, and start no other."""
        self._closed = True
        self._set_timer(None)
        if self._task is not None and grace:
            await asyncio.wait([self._task], timeout=grace)
        await self._cancel()

    async def _cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _set_timer(self, seconds: float | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self.nudge)

    async def _run(self) -> None:
        while not self._closed:
            self._nudged = False
            try:
                delay = await self._step()
            except LongtaleError as error:
                log.error("work failed", work=self._name, cause=str(error))
                delay = None
            except Exception:
                log.exception("work failed", work=self._name)
                delay = None
            if not self._nudged and delay != 0:
                if delay is not None and not self._closed:
                    self._set_timer(delay)
                return
