"""A written adventure: the entries that its files are split into, and what the party has done in it."""

from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b

from bot.domain.plot import PlotPiece

HEADING_JOINER = " › "


class AdventureKind(StrEnum):
    """What an entry of an adventure is."""

    PART = "part"
    PLACE = "place"
    PERSON = "person"
    SECRET = "secret"
    MONSTER = "monster"
    TREASURE = "treasure"


# Between them, the entries of these kinds hold all of the author's text, in order. The others point into it.
PASSAGES = (AdventureKind.PART, AdventureKind.PLACE)


@dataclass(frozen=True, slots=True, kw_only=True)
class AdventureEntry:
    """A part, place, person, secret, monster or treasure, in the author's own words."""

    key: str  # from `entry_key`
    kind: AdventureKind
    name: str  # of a monster, in the singular. A secret's is its first few words
    text: str
    file: str = ""  # its name
    heading: str = ""  # those that it stands under, outermost first, joined by HEADING_JOINER
    page: int = 0  # on which it begins, where the file has pages
    within: str = ""  # the key of the part or place that it is found in, is under, or continues
    aliases: tuple[str, ...] = ()  # a person's other names, or the names of each of a group of monsters
    count: int = 1  # of a monster: how many are there
    is_start: bool = False  # the author marks it as where play begins
    gist: str = ""  # of a part or place: what a model made of it, if the host had the adventure read

    @property
    def citation(self) -> str:
        """Where it is in its file: the page, or else the heading."""
        return ", ".join(filter(None, [self.file, f"p. {self.page}" if self.page else self.heading]))


def entry_key(file: str, kind: AdventureKind, heading: str, name: str, nth: int = 0) -> str:
    """Make an entry's key, which is the same when its file is imported again. `nth` parts namesakes."""
    return blake2b(repr((file, kind.value, heading, name, nth)).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True, kw_only=True)
class Visit(PlotPiece):
    """What the party has done in one part or place of the adventure. Its name is that entry's."""

    entry: str = ""  # its key
    turn: int = 0  # in which they last came to it
    arrival: int = 0  # counts their comings to any. The highest is where they are
    killed: tuple[str, ...] = ()
    taken: tuple[str, ...] = ()
