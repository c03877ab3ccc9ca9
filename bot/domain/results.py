"""What a turn rolled and changed, as typed records. `bot.engine.wording` puts them into words.

They are stored, so a record keeps its `type` and its fields for good, and a new field needs a default.
Each holds only what the turn's audience may see.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Discriminator

from bot.domain.decisions import Alternative, DecisionKind
from bot.domain.state import EntityKind, Entry

__all__ = [
    "ChangeLeftOut",
    "Check",
    "CheckAsked",
    "DecisionOpen",
    "Deed",
    "EntryChange",
    "FieldChange",
    "FieldValue",
    "FightTurn",
    "FileWritten",
    "Grade",
    "HandoutGiven",
    "Happened",
    "Health",
    "NotePassed",
    "PinWritten",
    "PlainLine",
    "Reading",
    "Result",
    "RollMade",
    "RollResult",
    "RolledTerm",
    "RulingMade",
    "SceneChanged",
    "SheetChanged",
    "SheetJoined",
    "SheetResult",
    "ThingChange",
    "TrackerWritten",
    "WorldResult",
    "Wounds",
]


@dataclass(frozen=True, slots=True)
class RolledTerm:
    """One piece of a roll: a group of dice as they fell, or a number, a stat or an operator."""

    shown: str  # in dice notation: "2d20kh1", "+", "2 DEX"
    faces: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()  # places among the faces
    exploded: tuple[int, ...] = ()  # likewise, of dice that an explosion added
    is_fate: bool = False  # its faces are -1, 0 and 1
    label: str = ""


class Grade(StrEnum):
    """How well a check went, whatever its system calls that."""

    FUMBLE = "fumble"
    FAILURE = "failure"
    PARTIAL = "partial"  # a success at a price, or a tie
    SUCCESS = "success"
    CRITICAL = "critical"

    @property
    def succeeds(self) -> bool:
        """Whether it is a full success or better."""
        return self in (Grade.SUCCESS, Grade.CRITICAL)

    @property
    def fails(self) -> bool:
        """Whether it is a failure or worse."""
        return self in (Grade.FAILURE, Grade.FUMBLE)


@dataclass(frozen=True, slots=True)
class Reading:
    """How a game system reads a roll."""

    grade: Grade
    name: str  # the system's word for it
    rank: int = 0  # the higher of two wins a contest
    margin: int = 0  # by how much it beat the difficulty, or fell short
    margin_name: str = ""  # "shifts", where the system counts the margin
    rung: str = ""  # the total's name on a ladder


@dataclass(frozen=True, slots=True)
class RollResult:
    """How a roll came out."""

    total: int
    terms: tuple[RolledTerm, ...]
    label: str = ""
    difficulty: int | None = None
    natural: int | None = None  # the face, when one d20 decided it
    comparison: Literal[">=", ">", "<=", "<", "="] = ">="  # of the total with the difficulty
    counts_successes: bool = False  # the total is how many dice succeeded
    reading: Reading | None = None

    @property
    def succeeds(self) -> bool | None:
        """Whether it met its difficulty, or its system reads it as a success. None if nothing says."""
        if self.reading:
            return self.reading.grade.succeeds
        if self.difficulty is None:
            return None
        signs = "=" if self.total == self.difficulty else ">" if self.total > self.difficulty else "<"
        return signs in self.comparison


@dataclass(frozen=True, slots=True)
class Check:
    """A roll the GM asks a player to make. It is open while the latest turn of its scene lists it."""

    character_id: str
    character: str  # their name
    label: str
    dice: str
    difficulty: int | None
    stakes: str
    # Of one that a later turn carries on: the turn that asked, and its place among that character's checks.
    asked_in: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class EntryChange:
    """A line of a sheet that was added, altered or removed."""

    before: Entry | None
    after: Entry | None


FieldValue = bool | int | str | tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class FieldChange:
    """Any other field of a thing that was set. Of its `text`, only whether there is any is kept."""

    field: str
    before: FieldValue
    after: FieldValue


ThingChange = EntryChange | FieldChange


@dataclass(frozen=True, slots=True)
class RollMade:
    """The GM rolled for someone."""

    who: str
    roll: RollResult
    type: Literal["roll"] = "roll"
    is_working: bool = False  # the arithmetic of something that another result tells


@dataclass(frozen=True, slots=True)
class CheckAsked:
    """The GM asked a player to roll."""

    check: Check
    type: Literal["check"] = "check"


@dataclass(frozen=True, slots=True)
class SheetJoined:
    """A character came into play with a sheet."""

    name: str
    health: Entry | None = None
    type: Literal["joined"] = "joined"


@dataclass(frozen=True, slots=True)
class SheetChanged:
    """A character's sheet changed."""

    name: str
    kind: EntityKind
    changes: tuple[ThingChange, ...]
    type: Literal["sheet"] = "sheet"


@dataclass(frozen=True, slots=True)
class SceneChanged:
    """The scene moved, its time passed or its fight ended. What is empty stayed as it was."""

    place: str = ""
    time: str = ""
    fight_ended: bool = False
    type: Literal["scene"] = "scene"


@dataclass(frozen=True, slots=True)
class PinWritten:
    """A fact was pinned."""

    text: str
    type: Literal["pin"] = "pin"


@dataclass(frozen=True, slots=True)
class FileWritten:
    """A file was made or updated."""

    name: str
    kind: EntityKind
    is_new: bool
    type: Literal["file"] = "file"


@dataclass(frozen=True, slots=True)
class TrackerWritten:
    """A tracker was made, moved, updated or closed."""

    name: str
    kind: EntityKind
    before: int | None  # its value, or None if it is new
    value: int = 0
    maximum: int = 0
    owed_by: str = ""
    owed_to: str = ""
    done: bool = False
    type: Literal["tracker"] = "tracker"


@dataclass(frozen=True, slots=True)
class HandoutGiven:
    """All who read the turn were given something to keep."""

    name: str
    text: str
    type: Literal["handout"] = "handout"


@dataclass(frozen=True, slots=True)
class NotePassed:
    """A public turn gave someone a private handout. Who has it, and what it says, are in the state alone."""

    type: Literal["note_passed"] = "note_passed"


@dataclass(frozen=True, slots=True)
class FightTurn:
    """Where a fight stands: its round, and the names of who is up and who is next."""

    round: int
    up: str
    following: str = ""
    type: Literal["fight"] = "fight"
    also_up: tuple[str, ...] = ()  # where a side acts together. With no order at all, `up` is empty
    is_choice: bool = False  # they must answer an attack, and it is not their turn


class Wounds(StrEnum):
    """Someone's health, in a word."""

    UNHURT = "unhurt"
    HURT = "hurt"
    BLOODIED = "bloodied"  # half or less
    REELING = "reeling"  # a quarter or less
    DOWN = "down"


@dataclass(frozen=True, slots=True)
class Health:
    """How someone is left: in a word, and in numbers too unless players may not see those."""

    wounds: Wounds
    count: int | None = None
    maximum: int = 0


class Deed(StrEnum):
    """A kind of thing that code resolved. `bot.engine.wording.fights` has each one's sentence."""

    JOINS = "joins"
    SURPRISED = "surprised"
    HITS = "hits"
    CRITS = "crits"
    MISSES = "misses"
    HURT = "hurt"
    THREATENS = "threatens"
    SAVES = "saves"
    HEALS = "heals"
    CLOSES = "closes"
    MOVES_AWAY = "moves_away"
    SUCCEEDS = "succeeds"
    FALLS_SHORT = "falls_short"
    FAILS = "fails"
    ACTS = "acts"
    GAINS = "gains"
    LOSES = "loses"
    USES = "uses"  # a condition that helps once
    CHOOSES = "chooses"
    FLEES = "flees"
    CAUGHT = "caught"
    SURRENDERS = "surrenders"
    CANNOT_ACT = "cannot_act"
    PASSED = "passed"
    KEPT = "kept"
    COMES_ROUND = "comes_round"
    HOLDS_ON = "holds_on"
    DIES = "dies"
    WINS = "wins"
    TIES = "ties"
    GROUP_SUCCEEDS = "group_succeeds"
    GROUP_FAILS = "group_fails"
    OUTCOME = "outcome"  # of a move that has its own
    MAY_CHOOSE = "may_choose"  # on advancing
    CORRECTED = "corrected"
    DUE = "due"
    CASTS = "casts"
    EMPLOYS = "employs"  # a feature, an item or an action that is no attack
    COUNTERED = "countered"
    RESISTS = "resists"
    IMMUNE = "immune"
    SLIPS = "slips"  # a failed death save
    LEVELS_UP = "levels_up"
    EARNS = "earns"  # experience


@dataclass(frozen=True, slots=True)
class Happened:
    """One thing that code resolved, in a fight or from a check."""

    deed: Deed
    who: str = ""
    target: str = ""
    what: str = ""  # a weapon, a condition or a choice
    amount: int = 0
    health: Health | None = None  # of whoever it hurt or healed
    type: Literal["happened"] = "happened"


@dataclass(frozen=True, slots=True)
class DecisionOpen:
    """A player can choose something, for as long as the latest turn of its scene lists this."""

    id: str
    kind: DecisionKind
    character_id: str
    character: str
    choices: tuple[Alternative, ...]
    holds: bool = False
    about: str = ""  # the check's label, or who attacks
    amount: int = 0  # of a blow
    terms: tuple[str, ...] = ()  # of a check: its stat, and its difficulty or position and effect
    stakes: str = ""
    bargain: str = ""
    type: Literal["decision"] = "decision"


@dataclass(frozen=True, slots=True)
class RulingMade:
    """The GM ruled on something, in words that the host can keep as a house rule."""

    text: str
    type: Literal["ruling"] = "ruling"


@dataclass(frozen=True, slots=True)
class ChangeLeftOut:
    """One of the GM's changes could not be made, because of an edit made while it wrote."""

    type: Literal["left_out"] = "left_out"


@dataclass(frozen=True, slots=True)
class PlainLine:
    """A line that came already in words, as from an earlier release. It is shown as it is, and never parsed."""

    text: str
    type: Literal["line"] = "line"


SheetResult = SheetJoined | SheetChanged
WorldResult = SceneChanged | PinWritten | FileWritten | TrackerWritten
RefereeResult = Happened | DecisionOpen | RulingMade
Result = Annotated[
    RollMade
    | CheckAsked
    | SheetResult
    | WorldResult
    | FightTurn
    | ChangeLeftOut
    | PlainLine
    | RefereeResult
    | HandoutGiven
    | NotePassed,
    Discriminator("type"),
]
