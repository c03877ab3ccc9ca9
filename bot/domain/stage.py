"""Where a table is played: a Discord channel or a terminal."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from bot.domain.story import Move

__all__ = ["Notice", "NoticeKind", "Stage"]


class NoticeKind(Enum):
    """What a notice is about, which decides how it is drawn."""

    INFO = auto()
    FAILURE = auto()  # offers Try again
    CHAPTER = auto()


@dataclass(frozen=True, slots=True)
class Notice:
    """Something for the table, or one player, that is not part of the story."""

    kind: NoticeKind
    text: str  # plain text, which may quote users
    audience: str | None = None
    cause: Exception | None = None  # of a failure


class Stage(Protocol):
    """Shows a table's story. No method raises because the place is unreachable: what was not shown stays due."""

    def writing(
        self, turn_key: str, audience: str | None
    ) -> AbstractAsyncContextManager[Callable[[str], None]]:
        """Show the GM at work. The callback takes the whole reply so far and never blocks."""

    async def sync(self) -> None:
        """Make the place match the store: post, mend or remove every reply that is due."""

    async def mark_seen(self, moves: Sequence[Move]) -> None:
        """Show that the GM has read these moves and is waiting for more."""

    async def tell(self, notice: Notice) -> None:
        """Show a notice."""
