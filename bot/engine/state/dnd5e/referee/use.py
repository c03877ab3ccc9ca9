"""One use of a power, as it is being resolved, and the damage that comes of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.domain.dnd5e.powers import Power
from bot.domain.fights import Intent
from bot.engine.rules.dnd5e.repertoire import Usable


@dataclass(slots=True)
class Hits:
    """What a turn means to add to its hits, and those that it has made up close: each target, and if critical."""

    extras: list[tuple[Usable, Intent]] = field(default_factory=list)
    made: list[tuple[str, bool]] = field(default_factory=list)


@dataclass(slots=True)
class Use:
    """Who uses what, how, and with the dice of which key."""

    intent: Intent
    usable: Usable
    key: str
    hits: Hits = field(default_factory=Hits)
    slot: int = 0  # the level that it is cast at
    adds_modifier: bool = True  # to a weapon's damage, which a second light weapon does not
    has_charged: bool = False
    shown: set[str] = field(default_factory=set)  # keys of dice that serve several targets, and are logged

    @property
    def who(self) -> str:
        """Its user."""
        return self.intent.who

    @property
    def power(self) -> Power:
        """What is used."""
        return self.usable.power

    @property
    def levels_up(self) -> int:
        """By how many levels it is upcast. A feature that spends a slot, as the 2014 smite does, grows from 1 to 4."""
        spell = self.usable.spell
        return max(self.slot - spell.level if spell else min(self.slot, 4) - 1, 0)

    @property
    def is_magical(self) -> bool:
        """Whether it is a spell or a magic weapon."""
        return self.usable.spell is not None or "magical" in self.power.properties


class DamagePart(NamedTuple):
    """Some dice of one type, with all that is added to them."""

    dice: str
    type: str = ""
    cause: str = ""  # if it is not the power itself


class Dealt(NamedTuple):
    """Damage of one type."""

    amount: int
    type: str = ""


@dataclass(frozen=True, slots=True)
class Cause:
    """Where damage comes from, and the key of any dice that it leads to."""

    key: str
    by: str = ""
    using: str = ""
    is_magical: bool = False
    is_critical: bool = False
    knockout: bool = False
