"""The rate limit: how fast one player may set the GM to work."""

import math
from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Count
from bot.engine.text import plural
from bot.engine.timeouts import time_left

WINDOW_SECONDS = 60


@dataclass(slots=True)
class _Pace:
    times: deque[float] = field(default_factory=deque)  # of the latest actions, one more than the limit
    told_at: float = -math.inf


_Paces = OrderedDict[tuple[str, str], _Pace]  # by server and player, the longest quiet first


class RateLimiter:
    """Holds each player, known by server and id, to so many actions a minute. A limit of 0 lets everything through.

    Three things are each held to it: a player's moves and requests, their changes to sheets and the world, and how
    often the GM begins to write for them. The last holds whatever set the GM off, be it an edit, an undo or a button.
    """

    def __init__(self, limit: int = 0) -> None:
        self.limit = limit
        self._paces: _Paces = OrderedDict()
        self._changes: _Paces = OrderedDict()
        self._begun: _Paces = OrderedDict()

    def move(self, server_id: str, player_id: str, now: float) -> str | None:
        """Count a move, which is never refused. Returns what to tell a player who has just been slowed."""
        if not self.limit:
            return None
        pace = self._count(self._paces, (server_id, player_id), now)
        if not self.wait(server_id, player_id, now) or _left_of_window(pace.told_at, now):
            return None
        pace.told_at = now
        return (
            f"that is more than {plural(self.limit, 'move')} in a minute. They are all kept, "
            "but until you slow down the GM answers you only once a minute."
        )

    def request(self, server_id: str, player_id: str, now: float) -> None:
        """Count a request that calls a model at once, or refuse it."""
        self._count_or_refuse(self._paces, (server_id, player_id), now)

    def change(self, server_id: str, player_id: str, now: float) -> None:
        """Count a change by hand to what the GM reads, or refuse it."""
        self._count_or_refuse(self._changes, (server_id, player_id), now)

    def begin(self, server_id: str, player_ids: Iterable[str], now: float) -> None:
        """Count that the GM begins to write for these players, whether or not a turn comes of it."""
        for player_id in set(player_ids) if self.limit else ():
            self._count(self._begun, (server_id, player_id), now)

    def wait(self, server_id: str, player_id: str, now: float) -> float:
        """Seconds until the player is back within the limit."""
        return _until_fewer_than(self.limit + 1, self._paces.get((server_id, player_id)), now)

    def wait_to_begin(self, server_id: str, player_id: str, now: float) -> float:
        """Seconds until the GM may write for the player again. Past the limit, that is once a minute."""
        begun = self._begun.get((server_id, player_id))
        slowed = min(self.wait(server_id, player_id, now), _until_fewer_than(1, begun, now))
        return max(slowed, _until_fewer_than(self.limit, begun, now))

    def require_may_begin(self, server_id: str, player_id: str, now: float) -> None:
        """Refuse what cannot wait for `wait_to_begin`."""
        self._refuse_for(self.wait_to_begin(server_id, player_id, now))

    def _count_or_refuse(self, paces: _Paces, key: tuple[str, str], now: float) -> None:
        if not self.limit:
            return
        self._refuse_for(_until_fewer_than(self.limit, paces.get(key), now))
        self._count(paces, key, now)

    def _refuse_for(self, wait: float) -> None:
        if wait:
            raise LongtaleError(
                "You are going faster than the GM may: {limit:,} a minute for each player. Try again in {seconds}.",
                limit=self.limit,
                seconds=Count(math.ceil(wait), "second"),
            )

    def _count(self, paces: _Paces, key: tuple[str, str], now: float) -> _Pace:
        while paces and not _left_of_window(next(iter(paces.values())).times[-1], now):
            paces.popitem(last=False)
        pace = paces.setdefault(key, _Pace(deque(maxlen=self.limit + 1)))
        paces.move_to_end(key)
        pace.times.append(now)
        return pace


def _until_fewer_than(count: int, pace: _Pace | None, now: float) -> float:
    return _left_of_window(pace.times[-count], now) if pace and len(pace.times) >= count else 0


def _left_of_window(since: float, now: float) -> float:
    """Discord's clock may be a little ahead of ours. What is far ahead is from before ours was set back."""
    return min(time_left(since + WINDOW_SECONDS, now, longest=2 * WINDOW_SECONDS), WINDOW_SECONDS)
