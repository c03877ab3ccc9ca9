"""The GM's changes to state, held until its turn commits.

Each is kept as the act that makes it and not as its result. It is tried in a transaction that is rolled
back, and made for good on top of whatever people have changed in the meantime.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from bot.domain.errors import LongtaleError
from bot.domain.people import GM, Viewer
from bot.domain.results import ChangeLeftOut, Result, RollMade
from bot.domain.state import SCENE_ID
from bot.engine.state.changes import results_of
from bot.engine.state.editor import StateEditor
from bot.engine.state.fights import fight_turn
from bot.engine.state.referee.stored_board import open_decisions
from bot.engine.state.secret_names import names_a_secret
from bot.engine.table.table import Table
from bot.engine.wording.results import result_lines
from bot.store.campaign import events
from bot.store.sqlite.database import Sql

T = TypeVar("T")


class _Act(NamedTuple):
    make: Callable[[StateEditor], Awaitable[object]]
    meant: dict[str, str]
    shows: bool  # to the turn's audience


class HeldBack(NamedTuple):
    """A roll that named a secret. It is shown after all if the same turn brings that into the open."""

    made: RollMade
    texts: tuple[str, ...]


@dataclass(slots=True)
class PendingChanges:
    """The changes that the GM's tools have made in one take, not yet stored."""

    table: Table
    after: int  # the turn that this one follows
    since: int  # the newest event that the GM's prompt reflects
    audience: str | None = None
    rewind: Callable[[Sql], Awaitable[int]] | None = None  # for a retelling: takes the last take back
    _acts: list[_Act] = field(default_factory=list)
    _tried: tuple[int, StateEditor] | None = None  # where the acts led, and from which newest event
    held_back: list[HeldBack] = field(default_factory=list)
    scene: str = SCENE_ID

    @property
    def fields_changed(self) -> set[tuple[str, str]]:
        """Each entity and field that the acts so far would change."""
        return {(each.entity, each.field) for each in self._tried[1].made} if self._tried else set()

    @asynccontextmanager
    async def rehearsed(self) -> AsyncIterator[tuple[int, StateEditor]]:
        """Open a transaction that is rolled back, with the acts so far made. Gives the newest event before them."""
        async with self.table.db.rehearse() as sql:
            if self.rewind:
                await self.rewind(sql)
            newest = await events.newest(sql)
            if self._tried and self._tried[0] == newest:
                # Nobody else has changed anything, so the acts would lead to the same events again.
                tried = self._tried[1]
                await events.add(sql, tried.made)
            else:
                tried, _ = await self._replay(sql, self.after + 1, "rehearsal")
            yield newest, replace(tried, sql=sql)

    async def do(self, act: Callable[[StateEditor], Awaitable[T]]) -> T:
        """Run the act on state as this turn has left it, and keep it if it changed anything."""
        async with self.rehearsed() as (newest, tried):
            editor = replace(tried, reason="", meant={}, touched=dict(tried.touched), made=list(tried.made))
            result = await act(editor)
        self._tried = newest, editor
        if made := editor.made[len(tried.made) :]:
            shows = any(not each.hidden and each.audience in (None, self.audience) for each in made)
            self._acts.append(_Act(act, editor.meant, shows))
        return result

    async def apply(self, sql: Sql, turn: int, take_key: str, narration: str = "") -> list[Result]:
        """Make the changes for good, and return those that the turn's audience may see."""
        editor, whole = await self._replay(sql, turn, take_key, narration)
        fight = await fight_turn(sql, self.scene)
        return [
            *[made for made, texts in self.held_back if not await names_a_secret(editor, made.who, *texts)],
            *results_of(editor.touched.values(), Viewer(self.audience), self.table.options),
            *([] if self.audience else await open_decisions(self.table, sql, self.scene)),
            *([fight] if fight else []),
            *([] if whole else [ChangeLeftOut()]),
        ]

    async def commit(self, sql: Sql, turn: int, take_key: str, narration: str = "") -> list[str]:
        """Do as `apply`, and word its results in English."""
        return result_lines(await self.apply(sql, turn, take_key, narration))

    async def _replay(
        self, sql: Sql, turn: int, take_key: str, narration: str = ""
    ) -> tuple[StateEditor, bool]:
        """The editor that the acts leave, and whether all that the table would see could still be done."""
        guarded = {(each.entity, each.field) for each in await events.by_hand(sql, self.since)}
        editor = StateEditor(
            self.table,
            sql,
            GM,
            turn,
            take_key,
            audience=self.audience,
            narration=narration,
            guarded=guarded,
            scene=self.scene,
        )
        whole = True
        for act, meant, shows in self._acts:
            trial = replace(
                editor, reason="", meant=meant, touched=dict(editor.touched), made=list(editor.made)
            )
            try:
                async with events.attempt(sql):
                    await act(trial)
                editor = trial
            except LongtaleError:
                whole = whole and not shows
        return editor, whole
