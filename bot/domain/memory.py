"""What the scribe writes: summaries and chapters."""

from dataclasses import dataclass

from bot.domain.story import Turn


@dataclass(frozen=True, slots=True)
class Summary:
    """The story from its beginning up to `last`."""

    text: str
    last: int
    restarts_at: int  # the end of the chapter whose story so far it is, or builds on
    id: int = 0


@dataclass(frozen=True, slots=True)
class Point:
    """One event of a chapter, with the turns that it cites."""

    text: str
    turns: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Chapter:
    """The scribe's account of the turns from `first` to `last`."""

    first: int
    last: int
    title: str
    synopsis: str
    points: tuple[Point, ...]
    corrections: tuple[Turn, ...] = ()  # its turns that were edited since, as they now read
    number: int = 0
    id: int = 0

    @property
    def heading(self) -> str:
        """Its number and title, as readers see them."""
        return f"Chapter {self.number}: {self.title}"
