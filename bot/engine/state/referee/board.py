"""What the referee works on: the sheets, scene and trackers in play, and a log of what it has resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

from bot.domain.campaign import Lethality
from bot.domain.errors import LongtaleError
from bot.domain.fights import Fight, Stance
from bot.domain.game_system import FightRule, GameSystem
from bot.domain.results import Deed, Happened, Health, Result
from bot.domain.state import Entry, Scene, Section, Sheet, Tracker
from bot.engine.state.dice_seeds import keyed_random, roller_of
from bot.engine.state.referee.ruleset import Ruleset, ruleset_of
from bot.engine.state.sheets import entries

# Outside a fight, the line that shows a sheet's change says these already.
_SHOWN_BY_SHEET = (Deed.HURT, Deed.HEALS, Deed.GAINS, Deed.LOSES, Deed.USES, Deed.DIES)


@dataclass(frozen=True, slots=True)
class Pieces:
    """All that the referee may change, at one moment."""

    sheets: Mapping[str, Sheet]
    scene: Scene
    trackers: Mapping[str, Tracker]


@dataclass(frozen=True, slots=True)
class TableTerms:
    """What the table's settings and its players' presence mean for one turn."""

    lethality: Lethality = Lethality.FAIR
    by_post: bool = False  # nothing waits for a button, which would cost a whole round
    enemy_numbers: bool = False
    audience: str | None = None
    unseen: bool = False  # the table is not shown this call
    absent: frozenset[str] = frozenset()  # characters who are neither harmed nor waited for
    warned: frozenset[str] = frozenset()  # who were down or dying when the turn began
    milestones: bool = False


class Thrown(NamedTuple):
    """A check that was thrown, and could be corrected."""

    who: str
    key: str
    label: str


@dataclass(slots=True)
class Board:
    """The pieces as one call changes them. Its log has results for the table, and sentences for the GM alone."""

    system: GameSystem
    secret: str
    terms: TableTerms
    sheets: dict[str, Sheet]
    scene: Scene
    trackers: dict[str, Tracker] = field(default_factory=dict)
    corrections: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # more edge and bonus, by key
    log: list[Result | str] = field(default_factory=list)
    thrown: list[Thrown] = field(default_factory=list)
    had_turn: set[str] = field(default_factory=set)
    can_stop: bool = False  # what is being played on it can be dropped, to ask a player something first

    @property
    def pieces(self) -> Pieces:
        """The pieces as they are now."""
        return Pieces(dict(self.sheets), self.scene, dict(self.trackers))

    def with_pieces(self, pieces: Pieces) -> "Board":
        """Lay out other pieces under the same rules, with an empty log."""
        sheets, trackers = dict(pieces.sheets), dict(pieces.trackers)
        return Board(self.system, self.secret, self.terms, sheets, pieces.scene, trackers, self.corrections)

    def adopt(self, trial: "Board") -> None:
        """Take on what was done on a copy that `with_pieces` made."""
        self.sheets, self.scene, self.trackers = trial.sheets, trial.scene, trial.trackers
        self.log += trial.log
        self.thrown += trial.thrown
        self.had_turn |= trial.had_turn

    def random(self, key: str) -> Random:
        """Give the dice that have this key."""
        return keyed_random(self.secret, key)

    def name(self, who: str) -> str:
        """Give a character's name, or nothing for nobody."""
        return self.sheets[who].name if who in self.sheets else ""

    def is_player(self, who: str) -> bool:
        """Whether a player plays this character."""
        return self.sheets[who].player_id is not None

    def may_ask(self, who: str) -> bool:
        """Whether a character's player can be offered a choice, under a reply that everyone reads."""
        is_here = self.is_player(who) and who not in self.terms.absent
        return is_here and not (self.terms.audience or self.terms.unseen or self.sheets[who].secret)

    def may_wait_for(self, who: str) -> bool:
        """Whether play may stop for a character's player to choose."""
        return self.may_ask(who) and not self.terms.by_post

    def change(self, who: str, **fields: Any) -> None:
        """Set fields of a sheet."""
        self.sheets[who] = replace(self.sheets[who], **fields)

    def put(self, who: str, line: Entry) -> None:
        """Add a line to a sheet, or set the one of its name. One that a private turn adds is private."""
        if line.key not in self.sheets[who].entries:
            line = replace(line, audience=self.terms.audience)
        self.sheets[who] = entries.put(self.sheets[who], line)

    def line(self, who: str, name: str, *sections: Section) -> Entry | None:
        """Find a line of a sheet by its plain name."""
        return entries.find(self.sheets[who], name, *sections)

    def note(
        self, deed: Deed, who: str = "", target: str = "", what: str = "", amount: int = 0,
        health: Health | None = None,
    ) -> None:  # fmt: skip
        """Log something that happened."""
        if self.scene.fight or deed not in _SHOWN_BY_SHEET:
            self.log.append(Happened(deed, self.name(who), self.name(target), what, amount, health))

    def tell(self, sentence: str) -> None:
        """Log something for the GM alone."""
        self.log.append(sentence)

    @property
    def ruleset(self) -> Ruleset | None:
        """The system's own code, if it has any."""
        return ruleset_of(self.system)

    @property
    def rules(self) -> FightRule:
        """How the system runs a fight."""
        if self.system.fight is None:
            raise LongtaleError("This game plays a fight as checks and clocks.")
        return self.system.fight

    @property
    def fight(self) -> Fight:
        """The fight under way."""
        if self.scene.fight is None:
            raise LongtaleError("No fight is under way. Give its enemies to start one.")
        return self.scene.fight

    def change_fight(self, **fields: Any) -> None:
        """Set fields of the fight."""
        self.scene = replace(self.scene, fight=replace(self.fight, **fields))

    @property
    def stances(self) -> dict[str, Stance]:
        """How each fighter stands. Empty outside a fight."""
        return {each.id: each for each in self.scene.fight.stances} if self.scene.fight else {}

    def change_stance(self, who: str, **fields: Any) -> None:
        """Set fields of a fighter's stance."""
        stances = self.stances | {who: replace(self.stances[who], **fields)}
        self.change_fight(stances=tuple(stances.values()))

    def fight_key(self, who: str) -> str:
        """Give the key of a fighter's dice in this round. No turn is part of it, so talk cannot reroll them."""
        roller = roller_of(self.sheets[who], "")
        return f"{self.scene.id}/fight {self.scene.fights_begun}/round {self.scene.round}/{roller}"
