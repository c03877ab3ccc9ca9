"""When background work that failed is tried again."""

from dataclasses import dataclass

from bot.engine.timeouts import time_left

# After these a job is tried again only as the story moves on, so an idle table cannot run up a bill.
_RETRY_SECONDS = (30, 120, 600, 3600)
_MOST_TURNS_BETWEEN_TRIES = 8


@dataclass(frozen=True, slots=True)
class Setback:
    """How often one kind of job has failed in a row, and when and at which turn it last did."""

    failures: int
    at: float
    turn: int

    @classmethod
    def after(cls, earlier: "Setback | None", at: float, turn: int) -> "Setback":
        """Count one more failure than the `earlier` setback has, if there was one."""
        return cls(earlier.failures + 1 if earlier else 1, at, turn)

    def seconds_left(self, now: float) -> float | None:
        """Say how long until the next try. None once only further play brings one."""
        if self.failures > len(_RETRY_SECONDS):
            return None
        pause = _RETRY_SECONDS[self.failures - 1]
        return time_left(self.at + pause, now, longest=pause)

    def is_over(self, now: float, turn: int) -> bool:
        """Say whether to try again now."""
        played = abs(turn - self.turn)
        return self.seconds_left(now) == 0 or played >= min(self.failures, _MOST_TURNS_BETWEEN_TRIES)
