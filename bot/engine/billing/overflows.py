"""Finds, by trial, how long a prompt a server takes when it refuses one without naming its limit."""

import math
from collections import defaultdict
from dataclasses import dataclass

from bot.domain.model import ModelInfo
from bot.engine.table.table import Table

_FIRST_CUT, _LATER_CUT, _REGROWTH = 0.75, 0.5, 1.25


@dataclass(slots=True)
class Overflows:
    """The longest prompt that a server is found to take, in local tokens.

    Only the one retry after a refusal is cut on trial, and a cut stays only if it worked.

    So a server that refuses everything for a while costs the table none of its story afterwards.
    """

    _proven: float = math.inf
    _trial: float = math.inf
    _is_retrying: bool = False

    @property
    def ceiling(self) -> float:
        """The most tokens that the next prompt may have."""
        return self._trial if self._is_retrying else self._proven

    def refused(self, size: int) -> None:
        """Note that a prompt of this size was refused as too long."""
        self._trial = size * _LATER_CUT if self._is_retrying else min(self._trial, size * _FIRST_CUT)
        self._is_retrying = not self._is_retrying

    def accepted(self, size: int) -> None:
        """Note that a prompt of this size was taken, which lets the ceiling rise again."""
        self._proven = max(self._trial, size) if self._is_retrying else self._proven * _REGROWTH
        self._trial, self._is_retrying = math.inf, False


class _ByModel(defaultdict[str, Overflows]):
    def __init__(self) -> None:
        super().__init__(Overflows)


def overflows_of(table: Table, model: ModelInfo) -> Overflows:
    """What a table has learned of a model's limit.

    Kept in memory alone, since a restart is how an operator says that the server has changed.
    """
    return table.keep(_ByModel)[model.name]
