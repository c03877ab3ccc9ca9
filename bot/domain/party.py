"""Who is at a table, and where its round stands."""

from dataclasses import dataclass
from enum import StrEnum


class Presence(StrEnum):
    """Whether a player is in the party."""

    WATCHING = "watching"  # has not joined, or has left
    PLAYING = "playing"
    AWAY = "away"
    REMOVED = "removed"  # only the host can bring them back


@dataclass(frozen=True, slots=True)
class Player:
    """Someone who has been at a table."""

    id: str
    name: str
    presence: Presence
    missed: int  # deadlines in a row
    passed_at: float | None  # in the round under way
    wants_ping: bool

    @property
    def in_party(self) -> bool:
        """Whether they are a member, here or away."""
        return self.presence in (Presence.PLAYING, Presence.AWAY)


@dataclass(frozen=True, slots=True)
class Round:
    """A play-by-post round: who is awaited, and until when."""

    key: str  # of the turn that it follows; empty before the story opens
    awaited: tuple[Player, ...]
    deadline: float | None  # None until somebody posts
    closes_at: float | None  # the deadline, or sooner once nobody is awaited
