"""When the moves that are waiting become a turn."""

from collections.abc import Callable, Sequence

from bot.domain.story import Move
from bot.engine.timeouts import time_left

# Given the waiting moves and the time: seconds until the turn (0 for now), or None for no turn yet.
Gathering = Callable[[Sequence[Move], float], float | None]

# A table that never falls quiet still gets its turn after this many windows.
_LONGEST_WAIT = 4


def quiet_window(seconds: float) -> Gathering:
    """Make the rule of live play: a turn is due once no move has come for this long."""

    def wait(moves: Sequence[Move], now: float) -> float | None:
        if any(move.urgent for move in moves):
            return 0
        arrivals = [move.arrived_at for move in moves if not move.held]
        if not arrivals:
            return None
        due = min(max(arrivals) + seconds, min(arrivals) + seconds * _LONGEST_WAIT)
        return time_left(due, now, longest=seconds)

    return wait
