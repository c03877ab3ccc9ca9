"""The one pager: which page of something long is shown, the words for that, and the buttons that turn it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Self

from bot.engine.table.table import Table
from cogs.ui.controls import Control, Item


@dataclass(frozen=True, slots=True)
class Page:
    """One page among several. There is always at least one."""

    number: int  # from 0
    count: int

    @classmethod
    def nearest(cls, wanted: int, count: int) -> Self:
        """Take the page that was asked for, or the last if there are no longer so many."""
        return cls(max(min(wanted, count - 1), 0), max(count, 1))

    @classmethod
    def wrapped(cls, wanted: int, count: int) -> Self:
        """Take the page that was asked for, where the first comes again after the last."""
        return cls(wanted % max(count, 1), max(count, 1))

    @classmethod
    def of_list(cls, wanted: int, total: int, per_page: int) -> Self:
        """Take the nearest page of a list that has `total` entries."""
        return cls.nearest(wanted, -(-total // per_page))

    @property
    def position(self) -> str:
        """Which it is, for the middle of a footer: `page 2 of 5`."""
        return f"page {self.number + 1} of {self.count}"

    @property
    def note(self) -> str:
        """Which it is, for the start of a footer: `Page 2 of 5`. Empty if it is the only one."""
        return self.position.capitalize() if self.count > 1 else ""


class Direction(StrEnum):
    """Which way a button turns. Buttons' ids hold the values."""

    BACK = "back"
    ON = "on"


class AtEnds(Enum):
    """What a button does that would turn past the first page or the last."""

    WRAP = auto()  # it leads to the other end
    STOP = auto()  # it is disabled
    RUN_ON = auto()  # it leads to page -1 or `count`, and the feature says what lies there


@dataclass(frozen=True, slots=True)
class Pager:
    """A feature's buttons for turning pages: their labels, in the order shown, and what they do at the ends."""

    labels: Mapping[Direction, str] = field(
        default_factory=lambda: {Direction.BACK: "◀ Previous", Direction.ON: "Next ▶"}
    )
    at_ends: AtEnds = AtEnds.WRAP

    def buttons(
        self,
        control: Control,
        table: Table,
        page: Page,
        argument: Callable[[int, Direction], object],
        *,
        has_neighbours: bool = False,
    ) -> list[Item]:
        """Make the buttons. An only page gets none, unless it `has_neighbours` to run on to.

        `argument` gives the control's argument for a page's number. Where buttons wrap it must hold the direction
        too: with two pages both lead to the same one, and no two components may share an id.
        """
        if page.count == 1 and not has_neighbours:
            return []
        items = []
        for direction, label in self.labels.items():
            to = page.number + (1 if direction is Direction.ON else -1)
            is_off = self.at_ends is AtEnds.STOP and not 0 <= to < page.count
            number = to % page.count if self.at_ends is AtEnds.WRAP else to
            items.append(control.button(table, label, argument(number, direction), disabled=is_off))
        return items


ARROWS = Pager()
