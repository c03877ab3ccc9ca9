"""Notices when a rewind takes back what an open form was filled from. Saving the form would bring it back."""

from collections import OrderedDict
from collections.abc import Sequence

from bot.domain.people import GM, Person, Viewer
from bot.engine.table.table import Table
from bot.store.campaign import events

_REMEMBERED = 50


class _Opened(OrderedDict[tuple[str, str], set[int]]):
    """By person and form: the changes that stood when it was opened."""


async def note_opened(table: Table, person: Person, form: str, about: Sequence[str]) -> None:
    """Remember what a form was filled from.

    `about` has the id of the sheet or thing that the form shows. Any other word in it is ignored.
    """
    opened = table.keep(_Opened)
    opened.pop((person.id, form), None)
    if changes := await _changes(table, person, about):
        opened[person.id, form] = changes
    if len(opened) > _REMEMBERED:
        opened.popitem(last=False)


async def was_rewound(table: Table, person: Person, form: str, about: Sequence[str]) -> bool:
    """Say whether a change that the form was filled from has been taken back since."""
    then = table.keep(_Opened).get((person.id, form))
    now = await _changes(table, person, about) if then else None
    return bool(then and now and not then <= now)  # of a thing that is gone, its own handler says so


async def _changes(table: Table, person: Person, entity_ids: Sequence[str]) -> set[int]:
    """Those that the person can see, so that a refusal tells of no secret. A host can also open what is hidden."""
    found: set[int] = set()
    async with table.db.read() as sql:
        for each in entity_ids:
            history = await events.history(sql, Viewer(person.id), each) or await events.history(
                sql, GM, each
            )
            found.update(event.id for event in history)
    return found
