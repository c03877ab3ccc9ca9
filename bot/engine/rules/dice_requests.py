"""What is asked of a roll besides its dice: how many times it is made, and whether in secret."""

import re
from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.engine.rules.dice_labels import EDGE, split_comment
from bot.engine.rules.dice_limits import DICE_LIMIT, REPEAT_LIMIT
from bot.engine.rules.dice_notation import tidied

_REPEATS = re.compile(r"([0-9]+) ?# ?")
# Not after a sign, where it is the name of a stat.
_SECRET = re.compile(rf"(?<![-+*/])(?:,? in|,)? secret(?=(?: {EDGE})? ?$)", re.I)
_A_SECRET = re.compile(r"\b(?:the|a|no|not|my|your|his|her|its|our|their|this|that|\w+['’]s) secret ?$", re.I)


@dataclass(frozen=True, slots=True)
class RollRequest:
    """A typed roll, less its `6#` and its `secret`."""

    dice: str
    times: int = 1
    is_secret: bool = False

    def require_room_for(self, dice: int) -> None:
        """Refuse repeats of so many dice that together they pass the limit."""
        if dice * self.times > DICE_LIMIT:
            raise LongtaleError(
                "I can roll {limit} dice at a time, and that is {count:,}.",
                limit=DICE_LIMIT,
                count=dice * self.times,
            )


def read_request(typed: str) -> RollRequest:
    """Take the repeats off the front of a roll, and `secret` off the end of its dice or its label."""
    text, times = tidied(typed).strip(), 1
    if repeats := _REPEATS.match(text):
        text, times = text[repeats.end() :], int(repeats[1])
        if not 1 <= times <= REPEAT_LIMIT:
            raise LongtaleError("I can repeat a roll from 1 to {limit} times.", limit=REPEAT_LIMIT)
    dice, comment = split_comment(text)
    if _A_SECRET.search(dice):
        raise LongtaleError(
            "I cannot tell whether that roll is secret. If it is, put `secret` straight after the dice, and "
            "the label after #. If not, put the whole label after #."
        )
    dice, marks = _SECRET.subn("", dice)
    if not _A_SECRET.search(comment):
        comment, more = _SECRET.subn("", f" {comment}")
        marks += more
    if marks:
        return RollRequest(f"{dice} #{comment}" if comment.strip() else dice, times, is_secret=True)
    return RollRequest(text if repeats else typed, times)
