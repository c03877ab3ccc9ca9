"""A scene's script, and the record of how it went."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bot.domain.adventure import AdventureEntry
from bot.domain.results import RollResult
from bot.domain.state import Entity, Entry, Sheet
from bot.domain.story import Move, Outcome
from bot.engine.transfer.importing.turns import PastTurn


class Manner(Enum):
    """How a script's line reaches the GM."""

    MOVE = auto()  # which the GM must answer
    CHAT = auto()  # a move that it may wait on
    ROLL = auto()  # a player's real roll
    WHISPER = auto()
    QUESTION = auto()  # `/gm`
    GO_ON = auto()


@dataclass(frozen=True, slots=True)
class ScriptLine:
    """One thing that a scripted player says or does."""

    who: str  # a character's first name
    text: str
    manner: Manner = Manner.MOVE
    roll: RollResult | None = None  # what the text of a roll says


Beat = Sequence[ScriptLine]  # what the GM hears at once


@dataclass(frozen=True, slots=True)
class Exchange:
    """Some moves, and what the GM made of them."""

    moves: Sequence[Move]
    reply: str  # empty if the GM waited
    outcome: Outcome
    private: bool = False
    in_story: bool = True  # False for an answer to `/gm`


@dataclass(frozen=True, slots=True)
class Playthrough:
    """How a script went: every exchange, and the state before and after."""

    exchanges: Sequence[Exchange]
    before: Sequence[Entity]
    after: Sequence[Entity]
    beats: Sequence["Playthrough"] = ()  # the same for each beat alone

    @property
    def public(self) -> list[Exchange]:
        """The exchanges that the GM answered before the whole table."""
        return [each for each in self.exchanges if each.reply and not each.private]

    @property
    def replies(self) -> list[str]:
        """The prose of the public replies."""
        return [each.reply for each in self.public]

    @property
    def notes(self) -> list[str]:
        """The lines of rolls and changes under the public replies."""
        return [note for each in self.public for note in each.outcome.notes]

    @property
    def party(self) -> list[str]:
        """The names of the players' characters."""
        return [each.name for each in self.before if isinstance(each, Sheet) and each.player_id]

    @property
    def made(self) -> list[Entity]:
        """The sheets, trackers, files and pins that the GM created."""
        known = {each.id for each in self.before}
        return [each for each in self.after if each.id not in known]


# Says what the GM got wrong, or nothing.
Expectation = Callable[[Playthrough], str | None]


def in_beat(number: int, *checks: Expectation) -> Expectation:
    """Expect these of one beat alone, counted from 1: of its replies, and of what changed during it."""

    def check(record: Playthrough) -> str | None:
        complaints = [complaint for each in checks if (complaint := each(record.beats[number - 1]))]
        return f"beat {number}: {'; '.join(complaints)}" if complaints else None

    return check


@dataclass(frozen=True, slots=True)
class Script:
    """A scene to play, and the checks that judge how the GM ran it."""

    name: str
    aim: str  # what a good GM does here
    situation: str  # the GM's last reply; with none, the story has not opened
    beats: Sequence[Beat]
    checks: Sequence[Expectation]
    sheet: Sequence[Entry] = ()  # put on the thief's
    history: Callable[[], list[PastTurn]] = list  # the turns before the situation
    kept_out: str = ""
    prepared: Sequence[Entity] = ()  # the files, sheets, scene and plot that the GM starts with
    adventure: Sequence[AdventureEntry] = ()  # played in place of The Drowned Bell
