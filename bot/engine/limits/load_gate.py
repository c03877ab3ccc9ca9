"""Lets turns begin only as fast as the event loop can take them."""

import asyncio
import time

_CALM_SECONDS = 0.008
_CALM_LAPS = 2
_MOST_LAPS = 200


class LoadGate:
    """Queues new turns while the event loop is busy, so that commands are still answered and moves saved at once.

    Nothing is held while a turn runs, so a slow table delays no other.
    """

    def __init__(self) -> None:
        self._queue = asyncio.Lock()

    async def pass_through(self) -> None:
        """Wait until the event loop is calm, or for a bounded number of its laps."""
        async with self._queue:
            calm = 0
            for _ in range(_MOST_LAPS):
                began = time.perf_counter()
                await asyncio.sleep(0)
                calm = calm + 1 if time.perf_counter() - began < _CALM_SECONDS else 0
                if calm == _CALM_LAPS:
                    return
