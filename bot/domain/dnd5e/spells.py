"""A spell. One that is not in the open rules is stored with its caster's sheet, so a new field needs a default."""

from dataclasses import dataclass
from typing import Literal

from bot.domain.dnd5e.powers import Power


@dataclass(frozen=True, slots=True, kw_only=True)
class Spell:
    """A spell's numbers, and what code does when it is cast."""

    power: Power  # which has its name, timing, duration and concentration
    level: int = 0
    school: str = ""
    classes: tuple[str, ...] = ()
    ritual: bool = False
    grows: Literal["", "dice", "repeats"] = (
        ""  # of a cantrip: what is doubled at level 5, and so on at 11 and 17
    )
    uses_weapon: bool = (
        False  # it is one attack with a weapon and the caster's ability, plus its `on hit` damage
    )
    # As they are shown:
    casting_time: str = ""
    range: str = ""
    area: str = ""
    duration: str = ""
    components: str = ""
    summary: str = ""  # what it does, in our own words

    @property
    def name(self) -> str:
        """What it is called."""
        return self.power.name
