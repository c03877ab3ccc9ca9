"""Sets a turn's handouts apart from its small lines, for wherever they are shown in full."""

from dataclasses import replace

from bot.domain.results import HandoutGiven, NotePassed
from bot.domain.story import Outcome


def handouts_of(outcome: Outcome) -> list[HandoutGiven]:
    """List the handouts that a take gave to all who read it."""
    return [each for each in outcome.results if isinstance(each, HandoutGiven)]


def without_handouts(outcome: Outcome) -> Outcome:
    """Leave out a take's handouts, and the sign that it gave a private one."""
    rest = tuple(each for each in outcome.results if not isinstance(each, HandoutGiven | NotePassed))
    return outcome if len(rest) == len(outcome.results) else replace(outcome, results=rest, notes=())
