"""Whether to cache a table's prompt, how much of it, and for how long."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from bot.domain.model import CacheLife
from bot.domain.money import Price

# The latest turns, oldest first: when each was played, and how many model calls it took.
RecentTurns = Sequence[tuple[float, int]]

TURNS_CONSIDERED = 40
_FIVE_MINUTES, _HOUR = 300, 3600
# After this many turns in a row with over an hour to the next, an earlier sitting or an import is no guide.
_LONE_TURNS = 4


def choose_cache(pace: RecentTurns, now: float, price: Price) -> CacheLife | None:
    """Pick what would have been cheapest for the latest turns.

    A write costs more than plain input, so it only pays if another call comes while it lasts.
    """
    gaps = [later - earlier for earlier, later in pairwise([*(at for at, _ in pace), now])]
    lone = list(takewhile(lambda gap: gap > _HOUR, reversed(gaps)))
    if len(lone) >= _LONE_TURNS:
        pace, gaps = pace[-len(lone) :], lone
    calls = sum(rounds for _, rounds in pace)

    def cost(seconds: int, write: float) -> float:
        misses = sum(gap > seconds for gap in gaps)
        return misses * write + (calls - misses) * price.cache_read

    costs: dict[CacheLife | None, float] = {
        None: calls,
        "5m": cost(_FIVE_MINUTES, price.cache_write_5m),
        "1h": cost(_HOUR, price.cache_write_1h),
    }
    return min(costs, key=costs.__getitem__)


def expects_tools(pace: RecentTurns, price: Price) -> bool:
    """Whether enough turns take a second call to repay caching what only that call can read."""
    saved = sum(rounds > 1 for _, rounds in pace) * (1 - price.cache_read)
    return saved > len(pace) * (price.cache_write_5m - 1)
