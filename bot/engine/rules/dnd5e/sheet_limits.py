"""What a sheet has room for. bot/engine/state refuses anything more, and the rules, which are below it, keep within."""

from bot.domain.words import fold
from bot.engine.text import clip, one_line

NAME_LIMIT, VALUE_LIMIT, NOTES_LIMIT, LARGEST = 80, 200, 4000, 10**12
MOST_RESOURCES, MOST_STATS, MOST_ITEMS, MOST_CONDITIONS = 60, 100, 1000, 20


def line_name(text: str) -> str:
    """Make a text fit to be a line's name. One with no words gives nothing."""
    name = clip(one_line(text), NAME_LIMIT)
    return name if fold(name) else ""


def bounded(number: int, most: int = LARGEST) -> int:
    """Bring a count within what a line can hold."""
    return min(max(number, 0), most)
