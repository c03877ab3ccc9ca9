"""`/sheet build`, `/sheet level` and `/sheet prepare` at the terminal."""

import re
from collections.abc import Sequence

from bot.cli.terminal import say
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.phrases import Listed
from bot.engine.rules.dnd5e.building.choices import BuildChoice, choice_keyed
from bot.engine.rules.dnd5e.building.defaults import class_defaults
from bot.engine.rules.dnd5e.building.levels import has_new_level
from bot.engine.rules.dnd5e.building.new_characters import checked_level
from bot.engine.rules.dnd5e.building.wishes import wish_in_command
from bot.engine.rules.dnd5e.class_levels import class_line
from bot.engine.rules.dnd5e.profiles import build_of
from bot.engine.state.dnd5e import building, drafts, levelling
from bot.engine.state.dnd5e.levelling import Pending, Task
from bot.engine.state.sheets import sheet_edits
from bot.engine.table.table import Table
from bot.engine.text import one_line, within

_WORDS_LIMIT = 2000
_KEY = re.compile(r"(?<!\S)([\w-]{1,40}) ?= ?")
_TAKE = ("take", "defaults", "default", "ok", "yes", "done")


async def build(table: Table, person: Person, words: str) -> None:
    """Make a character from a class, and any level, name, species and `KEY=VALUE` picks."""
    drafts.require_dnd5e(table)
    said, typed = _parted(words)
    wish = wish_in_command(said)
    if not wish.class_name:
        raise LongtaleError(
            "Name a class, as in /sheet build wizard 5 Ilsa. The classes are {classes}.",
            classes=Listed(class_defaults()),
        )
    level = 0 if wish.level is None else checked_level(wish.level)
    draft = building.Building(wish.class_name, level, wish.name, wish.answers)
    made = await building.build_at_once(table, person, draft, typed)
    assert made.sheet is not None
    heading = f"{made.sheet.name}: {build_of(made.sheet).species} {class_line(build_of(made.sheet).classes)}"
    say("\n".join([heading, *_lines(made.choices), "/sheet shows the sheet."]))


async def level_up(table: Table, person: Person, words: str) -> None:
    """List a new level's choices, or take them. `up` goes up a level, in the class that follows if one does."""
    now = await _pending(table, person, Task.LEVEL)
    said, typed = _parted(words)
    verb, _, class_name = said.partition(" ")
    if verb.lower() == "up":
        now = await levelling.go_up(table, person, now.sheet.id, now.stamp, class_name)
        said = ""
    elif verb.lower() == "in" and class_name:
        now = await levelling.move_level(table, person, now.sheet.id, now.stamp, class_name)
        said = ""
    if not has_new_level(now.sheet):
        say(f"{_heading(now)}\nThere is nothing left to choose. /sheet level up [CLASS] goes up a level.")
        return
    await _list_or_take(table, person, now, said, typed)


async def prepare(table: Table, person: Person, words: str) -> None:
    """List the prepared spells, or prepare those named in place of others."""
    now = await _pending(table, person, Task.PREPARE)
    if not now.choices:
        raise LongtaleError("{name}'s classes have no spells to prepare.", name=now.sheet.name)
    await _list_or_take(table, person, now, *_parted(words))


async def _pending(table: Table, person: Person, task: Task) -> Pending:
    drafts.require_dnd5e(table)
    return await levelling.pending(table, person, (await sheet_edits.find(table, person)).id, task)


async def _list_or_take(
    table: Table, person: Person, now: Pending, said: str, typed: dict[str, list[str]]
) -> None:
    command = "/sheet level" if now.task is Task.LEVEL else "/sheet prepare"
    if said and said.lower() not in _TAKE:
        choice = choice_keyed(now.choices, said)
        options = (f"  {each.name}{f': {each.hint}' * bool(each.hint)}" for each in choice.options)
        other = [f"  +NAME: a {choice.own_kind} from another book"] if choice.own_kind else []
        say("\n".join([f"{choice.title}: pick {choice.count}", *options, *other]))
    elif said or typed:
        await levelling.pick_by_name(table, person, now.sheet.id, now.task, typed)
        taken = await levelling.take(table, person, now.sheet.id, now.task, now.stamp)
        say("\n".join([_heading(taken), *_lines(taken.choices), "On the sheet now."]))
    elif now.choices:
        advice = (
            f"{command} take accepts these, {command} KEY lists options, and {command} KEY=A,B takes others."
        )
        say("\n".join([_heading(now), *_lines(now.choices), advice]))
    else:
        say(f"{_heading(now)}\nThere is nothing to choose.")


def _parted(words: str) -> tuple[str, dict[str, list[str]]]:
    """Part `wizard 5 cantrips=Fire Bolt, Light` into its plain words and its picks."""
    said, *pairs = _KEY.split(one_line(within(words, _WORDS_LIMIT, "That command")))
    picks = (value.replace('"', "").split(",") for value in pairs[1::2])
    return said.strip(), dict(zip(pairs[::2], picks, strict=True))


def _heading(now: Pending) -> str:
    gained = ", ".join(map(str, now.gained))
    return f"{now.sheet.name}: {class_line(build_of(now.sheet).classes)}" + f"\nGained: {gained}" * bool(
        gained
    )


def _lines(choices: Sequence[BuildChoice]) -> list[str]:
    return [f"  {each.title} ({each.key}): {', '.join(each.chosen) or 'none yet'}" for each in choices]
