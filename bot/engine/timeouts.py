"""Waits that end even if the machine's clock is set back."""


def time_left(until: float, now: float, *, longest: float) -> float:
    """Seconds until then. A wait longer than it could ever be began before the clock was set back, and is over."""
    left = until - now
    return min(left, longest) if 0 < left <= longest + 1 else 0
