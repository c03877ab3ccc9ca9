"""What is kept for a human GM: their posts, their notes, and the changes to sheets that they are offered."""

from dataclasses import dataclass

from bot.domain.state import Section
from bot.domain.story import Post


@dataclass(frozen=True, slots=True)
class GmPost:
    """A message of a human GM's, and the turn that it tells."""

    turn: int
    turn_key: str
    gm_id: str
    post: Post
    speaker: str = ""  # the name that a proxy posted it under


@dataclass(frozen=True, slots=True)
class GmNote:
    """A note that only the GM who wrote it can read."""

    id: int
    text: str


@dataclass(frozen=True, slots=True)
class SheetOffer:
    """A change to one line of a sheet, which the scribe noticed in a turn and the GM may confirm."""

    turn: int
    turn_key: str
    sheet_id: str
    line: str  # the key of the line
    section: Section
    name: str
    amount: int  # gained, or lost if negative. For a condition, 1 or -1
    reason: str
    id: int = 0
    is_open: bool = True
    event: int | None = None  # the change that settled it, if one did
