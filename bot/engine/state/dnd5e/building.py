"""The builder at a table: a player's draft of a 5e character, and bringing that into play."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, Person
from bot.domain.state import SHEETS, Reason, Sheet
from bot.engine.party.membership import admit_to_edit
from bot.engine.rules.dnd5e.building.choices import Answers, BuildChoice, Own, choice_keyed
from bot.engine.rules.dnd5e.building.new_characters import buildable_class, checked_level, plan_character
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.state.dnd5e import drafts
from bot.engine.state.dnd5e.made_characters import party_level
from bot.engine.state.editor import NAME_LIMIT, by_hand, tidy_name
from bot.engine.state.sheets import characters, creation
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql

# Picks that still make sense with another class.
_OF_ANY_CLASS = ("species", "lineage", "languages")


@dataclass(frozen=True, slots=True)
class Building:
    """What a player has said so far. It is stored under its name."""

    class_name: str = ""
    level: int = 0  # 0 is the party's
    name: str = ""
    answers: Answers = field(default_factory=Answers)


@dataclass(frozen=True, slots=True)
class BuildPreview:
    """The character that a draft makes. Until it has a class there is only a level."""

    class_name: str
    level: int
    sheet: Sheet | None = None
    choices: Sequence[BuildChoice] = ()


async def describe(
    table: Table, person: Person, *, class_name: str = "", level: int | None = None, name: str = ""
) -> BuildPreview:
    """Open a player's draft, and set whichever of its class, level and name are given."""

    def change(draft: Building, _: BuildPreview) -> Building:
        wanted = buildable_class(class_name).name if class_name.strip() else draft.class_name
        answers = draft.answers
        if wanted != draft.class_name:
            picks = {key: each for key, each in answers.picks.items() if key in _OF_ANY_CLASS}
            answers = replace(answers, picks=picks)
        return Building(
            wanted,
            draft.level if level is None else checked_level(level),
            tidy_name(name) if name.strip() else draft.name,
            answers,
        )

    return await _changed(table, person, change)


async def pick(
    table: Table, person: Person, key: str, names: Sequence[str], among: Collection[str]
) -> BuildPreview:
    """Answer one of the draft's choices with these of the options `among` which they were shown."""
    return await _changed(
        table,
        person,
        lambda draft, now: replace(draft, answers=draft.answers.picking(_choice(now, key), names, among)),
    )


async def bring(table: Table, person: Person, key: str, own: Own) -> BuildPreview:
    """Answer one of the draft's choices with something from another book."""
    return await _changed(
        table,
        person,
        lambda draft, now: replace(draft, answers=draft.answers.bringing(_choice(now, key), own)),
    )


async def start_again(table: Table, person: Person) -> BuildPreview:
    """Forget the draft."""
    return await _changed(table, person, lambda _, __: Building())


async def confirm(table: Table, person: Person) -> Sheet:
    """Make a player's draft their character."""
    drafts.require_dnd5e(table)
    async with by_hand(table, person, Reason.BUILT) as editor:
        sheet = (await _preview(editor.sql, person, await drafts.kept(editor.sql, person, Building))).sheet
        if sheet is None:
            raise _used()
        await drafts.keep(editor.sql, person, Building, None)
        await creation.drop_unplayed_pick(editor, person)
        return await characters.add_character(editor, person.id, sheet)


async def build_at_once(
    table: Table, person: Person, draft: Building, typed: dict[str, list[str]]
) -> BuildPreview:
    """Give a player a character with no preview. `typed` has picks as they wrote them, by their choice's key."""
    drafts.require_dnd5e(table)
    draft = replace(draft, name=tidy_name(draft.name) if draft.name else "")
    async with by_hand(table, person, Reason.BUILT) as editor:
        await creation.drop_unplayed_pick(editor, person)
        level = draft.level or await party_level(editor.sql)
        answers = draft.answers.typing(
            lambda so_far: plan_character(draft.class_name, level, answers=so_far).choices, typed
        )
        made = await _preview(editor.sql, person, replace(draft, answers=answers))
        assert made.sheet is not None
        return replace(made, sheet=await characters.add_character(editor, person.id, made.sheet))


async def _changed(
    table: Table, person: Person, change: Callable[[Building, BuildPreview], Building]
) -> BuildPreview:
    drafts.require_dnd5e(table)
    async with table.db.write() as sql:
        await admit_to_edit(table, sql, person)
        old = await drafts.kept(sql, person, Building) or Building()
        before = await _preview(sql, person, old)
        new = change(old, before)
        if new == old:
            return before
        await drafts.keep(sql, person, Building, None if new == Building() else new)
        return await _preview(sql, person, new)


async def _preview(sql: Sql, person: Person, draft: Building | None) -> BuildPreview:
    draft = draft or Building()
    level = draft.level or await party_level(sql)
    if not draft.class_name:
        return BuildPreview("", level)
    plan = plan_character(draft.class_name, level, draft.name, draft.answers)
    sheet = sheet_of(plan.character)
    namesakes = await entities.named(sql, EVERYONE, Sheet, [sheet.name], SHEETS)
    if not draft.name and any(not each.done and each.player_id != person.id for each in namesakes):
        sheet = replace(sheet, name=clip(one_line(person.name), NAME_LIMIT))
    return BuildPreview(plan.character.build.classes[0].name, level, sheet, plan.choices)


def _choice(preview: BuildPreview, key: str) -> BuildChoice:
    if preview.sheet is None:
        raise _used()
    return choice_keyed(preview.choices, key)


def _used() -> LongtaleError:
    return LongtaleError(
        "That draft has been used. `/sheet view` shows your character, and `/sheet build` makes another."
    )
