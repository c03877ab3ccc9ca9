"""The table's options as a host is offered them. `hosting.set_options` applies a choice."""

from babel.units import format_unit

from bot.domain.campaign import Pace
from bot.domain.phrases import ENGLISH, Language

# Each choice's title and what it means, short enough for a select.
PACES = {
    Pace.LIVE: ("Live", "The GM answers once the table falls quiet"),
    Pace.ROUNDS: ("Rounds", "Play-by-post: the GM waits for every player, or the deadline"),
    Pace.MANUAL: ("Manual", "The GM answers only to a mention or Go on"),
}
DOORS = {
    False: ("Open table", "Anyone who posts here joins the party"),
    True: ("Closed table", "Onlookers' messages are not moves; the host adds players"),
}
ROUND_HOURS = (1, 2, 4, 8, 12, 24, 48, 72, 120, 168)


def deadline_words(hours: int, language: Language = ENGLISH) -> str:
    """Word a round's length, in days if it is whole days."""
    amount, unit = (hours, "duration-hour") if hours % 24 else (hours // 24, "duration-day")
    return format_unit(amount, unit, locale=language.locale)
