"""The one way to change state, for the GM and for people: save a thing, and what differs is logged."""

import re
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from types import MappingProxyType

from bot.domain.errors import LongtaleError
from bot.domain.people import GM, Person, Viewer
from bot.domain.phrases import Phrase, as_phrase
from bot.domain.state import COUNTED_SECTIONS, SCENE_ID, Amount, Entity, EntityKind, Event, Reason, Sheet
from bot.domain.state_fields import ENTRY, entity_of, entry_of, fields_of
from bot.domain.words import fold
from bot.engine.party.membership import admit_to_edit
from bot.engine.party.player_names import seat
from bot.engine.permissions import may, require
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, within
from bot.store.campaign import entities, events, turns
from bot.store.campaign.entities import E
from bot.store.sqlite.database import Sql

NAME_LIMIT = 80
NUMBER_LIMIT = 10**12
_REASON_LENGTH = 200
# The GM adds to these and never assigns them, so its change can go on top of a person's.
_COUNTED = ("value", *(f"{ENTRY}{each}:" for each in COUNTED_SECTIONS))
# What a private turn may change of something that everyone can read: none of it can carry its words.
_WORDLESS = ("value", "done", "dead")
_NO_AMOUNTS: Mapping[str, Amount] = MappingProxyType({})
_FIGURES = re.compile(r"[-+d0-9 ()/]{0,12}")


@dataclass(slots=True)
class StateEditor:
    """Saves one author's changes to state as events, within one transaction."""

    table: Table
    sql: Sql
    viewer: Viewer
    turn: int
    take_key: str | None = None  # the GM's
    player_id: str | None = None  # a person's
    audience: str | None = None
    reason: str | Reason = ""
    guarded: Collection[tuple[str, str]] = ()  # entities' fields that were set by hand while the GM wrote
    meant: dict[str, str] = field(default_factory=dict)  # the id that each name was first taken to mean
    touched: dict[str, tuple[Entity | None, Entity | None]] = field(default_factory=dict)  # first and last
    made: list[Event] = field(default_factory=list)
    narration: str = ""  # of the turn that is being committed, which is not stored yet
    scene: str = SCENE_ID  # that the changes are made in
    source_turn: int | None = None  # background work's, which has neither a take nor a player

    def new_id(self, purpose: str = "") -> str:
        """Give an id for a new thing.

        The same each time that a change is made again. One that makes several things gives each a purpose.
        """
        return self.meant.setdefault(purpose, self.table.house.new_key())

    async def get(self, entity_id: str, shape: type[E]) -> E:
        """Read a thing by its id, or refuse."""
        return await existing(self.sql, self.viewer, entity_id, shape)

    async def named(self, name: str, shape: type[E], *kinds: EntityKind) -> E | None:
        """Find a thing by name.

        A change that is made again means the same thing, even if that has been renamed since.
        """
        if fold(name) in self.meant:
            return await self.get(self.meant[fold(name)], shape)
        found = await entities.named(self.sql, self.viewer, shape, [name], kinds)
        # Its own name outranks another's alias.
        return min(found, key=lambda each: (each.done, fold(each.name) != fold(name)), default=None)

    def means(self, name: str, entity: Entity) -> None:
        """Remember which thing a name was taken to mean."""
        self.meant[fold(name)] = entity.id

    def at_first(self, entity: E) -> E | None:
        """Give a thing as it was before this author's changes."""
        first = self.touched.get(entity.id, (entity,))[0]
        return first if isinstance(first, type(entity)) else None

    async def save(
        self, old: Entity | None, new: Entity | None, amounts: Mapping[str, Amount] = _NO_AMOUNTS
    ) -> None:
        """Save a thing, logging each field that differs.

        With no `old` the thing is made, and with no `new` it is deleted.

        `amounts` are the fields that the GM moved rather than set, which a rewind moves again.
        """
        if old is None and new and self.audience and not new.audience:  # what a whisper makes is private
            new = replace(new, audience=self.audience)
        if isinstance(new, Sheet) and (new.build or new.lent_hp) and not self.audience:
            from bot.engine.rules.dnd5e.upkeep import (
                as_saved,
            )  # only a table with such a sheet loads its rules

            new = as_saved(old if isinstance(old, Sheet) else None, new)
        if isinstance(old, Sheet) and isinstance(new, Sheet):
            new = await self._beside_unseen_lines(old, new)
        made = [
            each
            for each in self.events(old, new, amounts)
            if (each.entity, each.field) not in self.guarded or each.field.startswith(_COUNTED)
        ]
        if not made:
            return
        if self.audience and old and old.audience != self.audience and not all(map(_keeps_secret, made)):
            raise LongtaleError(
                "This turn is private and others can read that, so it stays as it is. Keep a new note instead."
            )
        await events.add(self.sql, made)
        fields = fields_of(old) | {each.field: each.after for each in made}
        entity_id = made[0].entity
        now = entity_of(entity_id, {name: value for name, value in fields.items() if value is not None})
        self.touched[entity_id] = (self.touched.get(entity_id, (old,))[0], now)
        self.made += made

    async def _beside_unseen_lines(self, old: Sheet, new: Sheet) -> Sheet:
        """A new line must neither replace a private one of its name, nor be refused because of it."""
        added = new.entries.keys() - old.entries.keys()
        whole = await entities.get(self.sql, GM, old.id, Sheet) if added else None
        if whole is None:
            return new
        lines = dict(new.entries)
        for key in added & whole.entries.keys():
            twins = (replace(new.entries[key], twin=number) for number in count(1))
            twin = next(each for each in twins if each.key not in whole.entries and each.key not in lines)
            lines[twin.key] = twin
            del lines[key]
        return replace(new, entries=lines)

    def events(
        self, old: Entity | None, new: Entity | None, amounts: Mapping[str, Amount] = _NO_AMOUNTS
    ) -> list[Event]:
        """Make an event for each field that differs, without saving any."""
        before, after = fields_of(old), fields_of(new)
        both = [each for each in (old, new) if each]
        reason = (
            self.reason if isinstance(self.reason, Reason) else clip(one_line(self.reason), _REASON_LENGTH)
        )
        hidden = any(each.hidden for each in both)
        made = []
        for name in before | after | ({"value": None} if "value" in amounts else {}):
            values = before.get(name), after.get(name)
            # A whisper's change that a bound stopped may yet count, if the turn before it is told again.
            if values[0] != values[1] or (self.audience and name in amounts):
                lines = [each.get("audience") for each in values if each and name.startswith(ENTRY)]
                audience = next(
                    filter(None, [self.audience, *(each.audience for each in both), *lines]), None
                )
                made.append(
                    Event(
                        both[0].id,
                        name,
                        *values,
                        self.turn,
                        self.take_key,
                        self.player_id,
                        reason,
                        hidden,
                        audience,
                        amount=amounts.get(name),
                        source_turn=self.source_turn,
                    )
                )
        if any(each.audience for each in made):  # the reason for a private change is private too
            return [each if each.audience else replace(each, reason="") for each in made]
        return made


def _keeps_secret(event: Event) -> bool:
    """Whether a private turn's change to something that others can read gives none of its words away."""
    if not event.field.startswith(ENTRY):
        return event.field in _WORDLESS
    before, after = entry_of(event.before), entry_of(event.after)
    if after is None or after.audience == event.audience:
        return True
    return (
        before is not None
        and before.name == after.name
        and (before.text == after.text or _FIGURES.fullmatch(after.text) is not None)
    )


@asynccontextmanager
async def by_hand(
    table: Table, person: Person, reason: str | Reason = "", *, spoiled: bool = False, scene: str = SCENE_ID
) -> AsyncIterator[StateEditor]:
    """Give an editor for a person's change, which is saved if the block ends normally."""
    viewer = viewer_for(table, person, spoiled=spoiled)
    async with table.change() as sql:
        await admit_to_edit(table, sql, person)
        if not may(
            person, table.campaign
        ):  # a host prepares much at a sitting, and could import it all anyway
            table.house.rate_limiter.change(table.server.id, person.id, table.house.clock())
        await seat(sql, person)
        yield StateEditor(
            table,
            sql,
            viewer,
            await turns.last_number(sql, GM),
            player_id=person.id,
            reason=reason,
            scene=scene,
        )


def viewer_for(table: Table, person: Person, *, spoiled: bool = False) -> Viewer:
    """Give the eyes that a person reads state with. Only the host may be `spoiled`."""
    if spoiled:
        require(person, table.campaign, "see the GM's secrets")
    return Viewer(person.id, sees_hidden=spoiled)


async def existing(sql: Sql, viewer: Viewer, entity_id: str, shape: type[E]) -> E:
    """Read a thing by its id, or refuse because it has gone."""
    found = await entities.get(sql, viewer, entity_id, shape)
    if found is None:
        raise LongtaleError("That is no longer there: it was deleted, or its turn was taken back.")
    return found


def tidy_name(name: str, what: str | Phrase = "A name", limit: int = NAME_LIMIT) -> str:
    """Put a name on one line, and refuse one that is empty or too long."""
    name = within(one_line(name), limit, what)
    if not fold(name):
        raise LongtaleError("{what} cannot be empty.", what=as_phrase(what))
    return name


def bounded(number: int) -> int:
    """Return the number, or refuse one that is too large to keep."""
    if abs(number) > NUMBER_LIMIT:
        raise LongtaleError("A number can be {limit:,} at most.", limit=NUMBER_LIMIT)
    return number
