"""Changing a 5e character's build at a table: a new level's choices, prepared spells, and other books' content."""

import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.domain.dnd5e.powers import Power
from bot.domain.errors import LongtaleError
from bot.domain.people import Person, Viewer
from bot.domain.phrases import Phrase
from bot.domain.state import Reason, Sheet
from bot.engine.party.membership import admit_to_edit
from bot.engine.rules.dnd5e.building import levels, preparing
from bot.engine.rules.dnd5e.building.choices import Answers, BuildChoice, Own, choice_keyed
from bot.engine.rules.dnd5e.building.own_content import with_own
from bot.engine.rules.dnd5e.building.spell_choices import spell_of
from bot.engine.rules.dnd5e.classes import TOP_LEVEL
from bot.engine.rules.dnd5e.derived import refreshed
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.profiles import build_of
from bot.engine.rules.dnd5e.repertoire import Usable, as_cast_by
from bot.engine.rules.dnd5e.scores import level_of
from bot.engine.state.dnd5e import drafts
from bot.engine.state.editor import by_hand, existing
from bot.engine.state.sheets.sheet_edits import require_own
from bot.engine.table.table import Table
from bot.store.sqlite.database import Sql

MOST_FEATURES, MOST_SPELLS = 200, 400


class Task(StrEnum):
    """What is being chosen. Controls' ids hold the values."""

    LEVEL = "l"
    PREPARE = "p"


@dataclass(frozen=True, slots=True)
class Levelling:
    """A player's answers so far, and what they are answers to. It is stored under its name."""

    stamp: str
    answers: Answers


@dataclass(frozen=True, slots=True)
class Pending:
    """A character's open choices, as a player has answered them so far."""

    task: Task
    sheet: Sheet
    answers: Answers

    @property
    def choices(self) -> list[BuildChoice]:
        """The choices, with what is picked."""
        ask = levels.open_choices if self.task is Task.LEVEL else preparing.preparation_choices
        return ask(self.sheet, self.answers)

    @property
    def gained(self) -> list[Phrase]:
        """What the new levels have brought by themselves."""
        return levels.gained(self.sheet) if self.task is Task.LEVEL else []

    @property
    def stamp(self) -> str:
        """Tells these levels from any others, so that an old button takes nothing that it did not show."""
        classes = [(each.name, each.level, each.settled) for each in build_of(self.sheet).classes]
        return f"{zlib.crc32(repr((self.task.value, self.sheet.id, classes)).encode()):x}"


async def pending(table: Table, person: Person, sheet_id: str, task: Task) -> Pending:
    """Read a character's open choices, for their player or the host."""
    async with table.db.read() as sql:
        return await _pending(table, sql, person, sheet_id, task)


async def pick(
    table: Table,
    person: Person,
    sheet_id: str,
    task: Task,
    key: str,
    names: Sequence[str],
    among: Collection[str],
) -> Pending:
    """Answer one choice with these of the options `among` which they were shown. The sheet does not change yet."""
    return await _answered(
        table,
        person,
        sheet_id,
        task,
        lambda now: now.answers.picking(choice_keyed(now.choices, key), names, among),
    )


async def bring(table: Table, person: Person, sheet_id: str, key: str, own: Own) -> Pending:
    """Answer one of a level's choices with something from another book."""
    return await _answered(
        table,
        person,
        sheet_id,
        Task.LEVEL,
        lambda now: now.answers.bringing(choice_keyed(now.choices, key), own),
    )


async def pick_by_name(
    table: Table, person: Person, sheet_id: str, task: Task, typed: dict[str, list[str]]
) -> Pending:
    """Answer choices with names as a person wrote them, by each choice's key."""
    return await _answered(
        table,
        person,
        sheet_id,
        task,
        lambda now: now.answers.typing(lambda so_far: replace(now, answers=so_far).choices, typed),
    )


async def take(table: Table, person: Person, sheet_id: str, task: Task, stamp: str) -> Pending:
    """Put the choices on the sheet, as they stand. Gives what was taken."""
    reason = Reason.LEVELLED_UP if task is Task.LEVEL else Reason.SHEET_EDITED
    async with by_hand(table, person, reason) as editor:
        now = _as_shown(await _pending(table, editor.sql, person, sheet_id, task), stamp)
        make = levels.with_choices if task is Task.LEVEL else preparing.with_prepared
        await editor.save(now.sheet, make(now.sheet, now.answers))
        await drafts.keep(editor.sql, person, Levelling, None)
    return now


async def go_up(table: Table, person: Person, sheet_id: str, stamp: str, class_name: str = "") -> Pending:
    """Raise a character's level, in their highest class or the one named. Its choices are then open."""

    def raised(now: Pending) -> Sheet:
        if level_of(now.sheet) >= TOP_LEVEL:
            raise LongtaleError("{name} is level {top}, the highest.", name=now.sheet.name, top=TOP_LEVEL)
        return levels.levelled_up(now.sheet if now.choices else levels.with_choices(now.sheet), class_name)

    return await _relevelled(table, person, sheet_id, stamp, raised)


async def move_level(table: Table, person: Person, sheet_id: str, stamp: str, class_name: str) -> Pending:
    """Take a new level in another class than the one that it came in."""
    return await _relevelled(
        table, person, sheet_id, stamp, lambda now: levels.with_level_moved(now.sheet, class_name)
    )


async def add_own(table: Table, person: Person, sheet_id: str, own: Own) -> Phrase:
    """Give a character a spell, feat or feature, in place of any of that name. Says what code made of its text."""
    async with by_hand(table, person, Reason.SHEET_EDITED) as editor:
        old = await _editable(table, editor.sql, person, sheet_id)
        build = with_own(build_of(old), own)
        if len(build.spells) > MOST_SPELLS if own.kind == "spell" else len(build.features) > MOST_FEATURES:
            raise LongtaleError(
                "A sheet has room for {features} features and {spells} spells.",
                features=MOST_FEATURES,
                spells=MOST_SPELLS,
            )
        await editor.save(old, refreshed(replace(old, build=build)))
    spell = spell_of(build.spells[-1]) if own.kind == "spell" else None
    power = _with_own_numbers(as_cast_by(old, spell)) if spell else build.features[-1].power
    if power and power.effects:
        return Phrase(
            "{name} has {thing}: {numbers}.", name=old.name, thing=own.name, numbers=power_line(power)
        )
    return Phrase(
        "{name} has {thing}. The GM rules on whatever code does not know of it.",
        name=old.name,
        thing=own.name,
    )


def _with_own_numbers(cast: Usable) -> Power:
    """A spell goes by its caster's attack bonus and DC, whatever its text says, so those are the ones to tell."""
    effects = tuple(
        replace(each, dc=each.dc or cast.dc) if each.save else each for each in cast.power.effects
    )
    return replace(cast.power, to_hit=cast.to_hit, effects=effects)


async def _editable(table: Table, sql: Sql, person: Person, sheet_id: str) -> Sheet:
    drafts.require_dnd5e(table)
    sheet = await existing(sql, Viewer(person.id), sheet_id, Sheet)
    require_own(table, person, sheet)
    if sheet.build is None:
        raise LongtaleError(
            "{name}'s sheet was not built or imported, so it is changed with Edit. "
            "`/sheet build` or `/sheet import` makes one that the rules keep up.",
            name=sheet.name,
        )
    return sheet


async def _pending(table: Table, sql: Sql, person: Person, sheet_id: str, task: Task) -> Pending:
    now = Pending(task, await _editable(table, sql, person, sheet_id), Answers())
    draft = await drafts.kept(sql, person, Levelling)
    return replace(now, answers=draft.answers) if draft and draft.stamp == now.stamp else now


async def _answered(
    table: Table, person: Person, sheet_id: str, task: Task, answer: Callable[[Pending], Answers]
) -> Pending:
    async with table.db.write() as sql:
        await admit_to_edit(table, sql, person)
        now = await _pending(table, sql, person, sheet_id, task)
        now = replace(now, answers=answer(now))
        await drafts.keep(sql, person, Levelling, Levelling(now.stamp, now.answers))
    return now


async def _relevelled(
    table: Table, person: Person, sheet_id: str, stamp: str, change: Callable[[Pending], Sheet]
) -> Pending:
    async with by_hand(table, person, Reason.LEVELLED_UP) as editor:
        now = _as_shown(await _pending(table, editor.sql, person, sheet_id, Task.LEVEL), stamp)
        await editor.save(now.sheet, new := change(now))
        after = replace(now, sheet=new)
        await drafts.keep(editor.sql, person, Levelling, Levelling(after.stamp, after.answers))
    return after


def _as_shown(now: Pending, stamp: str) -> Pending:
    if stamp != now.stamp:
        raise LongtaleError(
            "{name}'s levels have changed since that was shown, so nothing was done. Open it again from their sheet.",
            name=now.sheet.name,
        )
    return now
