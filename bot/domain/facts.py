"""Facts: what lasts about each person, place and thing, with the turns that it comes from."""

from dataclasses import dataclass
from functools import lru_cache

from bot.domain.name_matcher import without_article
from bot.domain.state import EntityKind
from bot.domain.words import fold


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """One lasting thing about one subject, as the scribe noted it or a player corrected it."""

    subject: str
    kind: EntityKind  # one of FILES
    text: str
    turns: tuple[int, ...]  # that it cites, in order
    claimed_by: str = ""  # who says so, if the story has not shown it to be true
    weight: int = 2  # from 1 for colour to 3 for what will shape choices
    aliases: tuple[str, ...] = ()  # the subject's other names, which these turns gave
    others: tuple[str, ...] = ()  # whom or what else it concerns
    questions: tuple[str, ...] = ()  # that it answers
    cues: tuple[str, ...] = ()  # situations in which it would matter
    audience: str | None = None  # learnt in a turn that was private to this player
    player_id: str | None = None  # whose correction it is
    struck: bool = False  # that player says that the text is wrong, and gives no other
    was: str = ""  # of a correction: what the scribe had written
    not_called: tuple[str, ...] = ()  # of a correction: other names that it takes away
    id: int = 0
    as_of: int = 0  # its place in the story: its turn, or for a correction the turn that was then the latest
    replaced_by: int | None = None  # as far as its reader knows

    @property
    def turn(self) -> int:
        """The latest turn that it cites."""
        return self.turns[-1]

    @property
    def is_current(self) -> bool:
        """Whether nothing has replaced it."""
        return self.replaced_by is None

    @property
    def is_correction(self) -> bool:
        """Whether a player wrote it."""
        return self.player_id is not None


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """A name as facts are filed under it, "the Ferryman" as "ferryman". Indexes hold it, so it cannot change."""
    return without_article(fold(name))
