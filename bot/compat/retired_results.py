"""Released functions that gave changes as English lines, built on the records that have replaced them."""

from collections.abc import Iterable
from typing import Any

from bot.domain.people import Viewer
from bot.domain.state import Entity, EntityKind
from bot.engine.state.changes import change_of, changes_between, results_of
from bot.engine.wording.changes import change_text
from bot.engine.wording.results import result_lines


def change_lines(touched: Iterable[tuple[Entity | None, Entity | None]], viewer: Viewer) -> list[str]:
    """Word the changes that the viewer may see, from each thing as it was and as it is."""
    return result_lines(results_of(touched, viewer))


def describe(kind: EntityKind, field: str, before: Any, after: Any) -> str:
    """Word a change to one stored field."""
    return change_text(kind, change_of(field, before, after))


def differences(old: Entity, new: Entity) -> list[str]:
    """Word each field that differs."""
    return [said for each in changes_between(old, new) if (said := change_text(new.kind, each))]
