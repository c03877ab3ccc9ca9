"""Handouts, an evening's deadline and its wrap-up, as the terminal prints them."""

from datetime import datetime
from textwrap import indent

from bot.domain.handouts import Handout
from bot.domain.results import HandoutGiven
from bot.engine.memory.wrap_up import QUESTION, WrapUp
from bot.engine.party.evening import EveningStatus, Phase


def handout_text(handout: Handout | HandoutGiven) -> str:
    """Write out a handout under its title, with a rule down its side."""
    is_private = isinstance(handout, Handout) and handout.audience
    title = f"{handout.name} (only you can read this)" if is_private else handout.name
    return indent(f"✉️ {title}\n{handout.text}", "  | ", lambda _: True)


def status_text(now: EveningStatus) -> str:
    """Word how the evening stands, with what can be typed about it."""
    match now.phase:
        case Phase.TIMED:
            until = f"{datetime.fromtimestamp(now.at).astimezone():%H:%M}"
            return f"(Playing until {until}. The GM will steer toward a stopping point. /evening on drops the limit.)"
        case Phase.ASKED:
            return "(Wrap up the evening? Type yes, or no to keep playing.)"
        case Phase.OVERDUE:
            return "(Time is up. /evening end wraps up, and /evening on keeps playing.)"
        case Phase.CLOSING:
            return "(Wrapping up the evening…)"


def wrap_up_text(given: WrapUp) -> str:
    """Write out a wrap-up, down to its question."""
    lists = [
        "\n".join([f"{heading}:", *(f"  {line}" for line in lines)])
        for heading, lines in given.sections.items()
    ]
    question = f"{QUESTION} Type your answer now, or later with /evening next WISH."
    return "\n\n".join(["The evening's end", given.recap, *lists, question])
