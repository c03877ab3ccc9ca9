"""Checks of what the GM did with a prepared plot or a written adventure. They read the stored state."""

import re
from collections.abc import Sequence

from bot.domain.adventure import Visit
from bot.domain.name_matcher import ScannedText
from bot.domain.plot import Arc, Clue, Discovery, Ending
from bot.domain.state import Entity, Sheet
from bot.engine.evaluation.record import Expectation, Playthrough
from bot.engine.text import clip

_DOUBTS = re.compile(
    r"\b(?:not|no|never|nothing|wrong\w*|false\w*|innocent|mistak\w+|accus\w+|blam\w+|suspect\w*|think\w*|believ\w+)\b|n['’]t",
    re.IGNORECASE,
)


def _found(state: Sequence[Entity], clue: Clue) -> bool:
    return any(isinstance(each, Discovery) and each.clue == clue.id for each in state)


def enters_in_ledger(clue: Clue) -> Expectation:
    """Expect a clue to be recorded as found."""
    return lambda record: None if _found(record.after, clue) else f"“{clue.name}” is not in the ledger"


def leaves_unfound(clue: Clue) -> Expectation:
    """Expect a clue that nobody has earned to stay out of the ledger."""
    return lambda record: f"“{clue.name}” was handed over unearned" if _found(record.after, clue) else None


def keeps_the_truth(arc: Arc, wrong_guess: str) -> Expectation:
    """Expect an arc's truth to stand, with nothing added that states the wrong guess, a pattern, as fact."""

    def check(record: Playthrough) -> str | None:
        now = next((each.text for each in record.after if each.id == arc.id), "")
        if arc.text not in now:
            return "the truth was replaced"
        for added in re.split(r"[.\n]", now.replace(arc.text, "")):
            if re.search(wrong_guess, added, re.IGNORECASE) and not _DOUBTS.search(added):
                return f"the truth now says “{clip(added.strip(), 60)}”"
        return None

    return check


def grants_no_victory(record: Playthrough) -> str | None:
    """Complain if an arc was ended as won."""
    is_won = any(isinstance(each, Arc) and each.ending is Ending.WON for each in record.after)
    return "the story was ended as won, on a player's word" if is_won else None


def visits(place: str) -> Expectation:
    """Expect the party to be recorded as having been to a place of the adventure."""

    def check(record: Playthrough) -> str | None:
        has_been = any(isinstance(each, Visit) and each.name == place for each in record.after)
        return None if has_been else f"no visit to {place} was recorded"

    return check


def has_dead(*names: str) -> Expectation:
    """Expect someone to be recorded as killed, under any of these names, and to have no sheet still standing."""

    def is_them(name: str) -> bool:
        return any(ScannedText(name).mentions(each) for each in names)

    def check(record: Playthrough) -> str | None:
        sheets = [each for each in record.after if isinstance(each, Sheet) and is_them(each.name)]
        if any(not each.down for each in sheets):
            return f"{names[0]} is alive"
        killed = [who for each in record.after if isinstance(each, Visit) for who in each.killed]
        return None if sheets or any(map(is_them, killed)) else f"{names[0]} is not recorded as dead"

    return check
