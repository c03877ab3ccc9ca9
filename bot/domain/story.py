"""Moves, turns and replies."""

from dataclasses import dataclass
from enum import StrEnum

from bot.domain.fights import Act
from bot.domain.results import Check, Result, RollResult
from bot.domain.state import SCENE_ID

__all__ = ["Check", "Delivery", "Move", "MoveKind", "Outcome", "Post", "Text", "Turn"]


@dataclass(frozen=True, slots=True)
class Text:
    """Text with its size in a prompt, by the local count."""

    text: str
    tokens: int


@dataclass(frozen=True, slots=True)
class Post:
    """A Discord message."""

    channel_id: str
    message_id: int


class MoveKind(StrEnum):
    """What a player did: wrote something, rolled, or asked the GM to go on."""

    SAY = "say"
    ROLL = "roll"  # a result that code produced; it waits for the next turn and cannot be edited
    GO_ON = "go_on"  # no text: the table asks the GM to carry on


@dataclass(frozen=True, slots=True)
class MoveForCode:
    """What code takes from a move: a decision's answer, the dice of a check rolled unasked, or a tap in a fight."""

    decision: str = ""
    choice: str = ""
    stat: str = ""
    dice_key: str = ""  # the GM's check of that stat, in this turn, gets these dice
    edge: int = 0
    bonus: int = 0
    difficulty: int | None = None
    loss: str = ""  # as in `1/1d6`, which code then takes off
    act: Act | None = None
    using: str = ""
    target: str = ""


@dataclass(frozen=True, slots=True)
class Move:
    """One thing that a player said or did, for the GM to answer."""

    player_id: str
    speaker: str
    text: str
    tokens: int
    said_at: float
    arrived_at: float
    kind: MoveKind = MoveKind.SAY
    character_id: str | None = None
    audience: str | None = None
    post: Post | None = None
    urgent: bool = False  # the GM may not wait
    held: bool = False  # the GM has had it, and waited or failed
    id: int = 0
    turn: int | None = None
    scene: str = SCENE_ID
    roll: RollResult | None = None  # of a roll, whose `text` is this as the prompt reads it
    check: str | None = None  # the label of the GM's check that the roll answers
    for_code: MoveForCode | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a take did besides narrate. All of it is fit for the turn's audience to see."""

    # `results` as the prompt reads them, a line each. They are worded once, since a past turn is cached, counted
    # and indexed as it was. Earlier releases stored nothing else.
    notes: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    place: str | None = None
    lookups: tuple[str, ...] = ()
    rounds: int = 1  # model calls
    results: tuple[Result, ...] = ()  # rolls and changes


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn with its current take."""

    number: int
    key: str
    take_key: str
    moves: tuple[Move, ...]
    narration: str
    outcome: Outcome
    created_at: float
    audience: str | None = None
    tokens: int = 0
    stamp: int = 0
    scene: str = SCENE_ID


@dataclass(frozen=True, slots=True)
class Delivery:
    """A reply that the channel does not yet show as the story has it."""

    turn_key: str
    version: int
    turn: Turn | None  # None: never committed or since removed, so its posts must go
    posts: tuple[Post, ...]
    takes: tuple[str, ...]
    is_latest: bool
    was_shown: bool  # so if its posts are gone, someone removed them
