"""The plot: what the GM has prepared and no player can read. It is state, so it rewinds and exports with the rest."""

from dataclasses import dataclass
from enum import StrEnum

from bot.domain.state import Entity


@dataclass(frozen=True, slots=True, kw_only=True)
class PlotPiece(Entity):
    """Any piece of the plot. It is hidden, whatever it is made or loaded with."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "hidden", True)


class Ending(StrEnum):
    """How an arc came out."""

    WON = "won"
    LOST = "lost"
    LEFT = "left"  # the party walked away from it


@dataclass(frozen=True, slots=True, kw_only=True)
class Arc(PlotPiece):
    """One story within the campaign. Its `text` is the truth. One is open at a time."""

    if_they_fail: str = ""
    earlier_truths: tuple[str, ...] = ()  # each with why it was given up
    ending: Ending | None = None
    aftermath: str = ""
    is_improvised: bool = False  # by the narrator, who reads it every turn until the planner takes it over


@dataclass(frozen=True, slots=True, kw_only=True)
class Faction(PlotPiece):
    """A villain or a group that acts offstage. Its `text` is its aim."""

    next_step: str = ""
    due: int = 0  # the minute of story time at which it takes that step
    steps_taken: tuple[str, ...] = ()  # the latest few


@dataclass(frozen=True, slots=True, kw_only=True)
class Hook(PlotPiece):
    """Something from a character's past that the story can pull on. Its name is the character's."""

    character_id: str = ""
    player_id: str | None = None  # with whom it is erased


@dataclass(frozen=True, slots=True, kw_only=True)
class OpenThread(PlotPiece):
    """A loose end to come back to."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Conclusion(PlotPiece):
    """Something that the party can work out. Its name gives nothing away, and its `text` is the answer."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Clue(PlotPiece):
    """One way to reach a conclusion. Its `text` is what is seen or heard."""

    conclusion: str = ""  # its id
    where: str = ""  # a place, or the person who knows it


@dataclass(frozen=True, slots=True, kw_only=True)
class Discovery(PlotPiece):
    """A line of the ledger of clues. One that was made in a whisper is private to that player."""

    clue: str = ""  # its id
    finders: tuple[str, ...] = ()  # their sheets' ids. With none, the whole party found it


@dataclass(frozen=True, slots=True, kw_only=True)
class SceneBrief(PlotPiece):
    """What the planner last told the narrator, in its `text`, and how things stood when it did."""

    turn: int = 0  # the latest that it had read
    minute: int = 0  # of story time
    place: str = ""
    written_at: float = 0
    stamp: int | None = None  # the highest of the turns that it read, which an edit raises
    seen: int = 0  # the newest event
    adventure: tuple[str, ...] = ()  # its files
    due: tuple[str, ...] = ()  # the ids of the pieces that the narrator may now read
