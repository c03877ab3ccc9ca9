"""Getting a character without filling in a sheet: a ready-made one, or the GM's draft from a description."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ValidationError

from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.model import Block, Message, Request
from bot.domain.people import EVERYONE, GM, Person
from bot.domain.state import EntityKind, Entry, Reason, Section, Sheet
from bot.domain.state_fields import entity_of, fields_of
from bot.engine.billing.model_calls import call_model
from bot.engine.party.membership import admit_to_edit
from bot.engine.party.player_names import characters_of
from bot.engine.party.safety import content_guidance
from bot.engine.prompts import prompt
from bot.engine.state.editor import NAME_LIMIT, StateEditor, by_hand, tidy_name
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.parsing import sheet_parser
from bot.engine.state.sheets.parsing.pasted_sheets import copied_out, has_stats
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, quote, within
from bot.store.campaign import entities, events, meta, scenario, turns

DESCRIPTION_LIMIT = 4000
_ANSWER_TOKENS = 4096


class _Written(BaseModel):
    """A sheet in the words of its form, a line to each string."""

    name: str
    stats: list[str]
    money: list[str]
    items: list[str]
    notes: str


@cache
def _shipped() -> dict[str, dict[str, Sheet]]:
    text = (files("bot.engine.prompts") / "characters.toml").read_text(encoding="utf-8")
    return {
        plot: {key: _sheet(_Written(**each)) for key, each in cast.items()}
        for plot, cast in tomllib.loads(text).items()
    }


def ready_made(table: Table) -> dict[str, Sheet]:
    """List the ready-made characters for the table's scenario. The first line of each one's notes says who they are."""
    return _shipped().get(table.options.scenario or "", _shipped()["bell"])


async def pick(table: Table, person: Person, key: str) -> Sheet:
    """Give a player a ready-made character.

    Before the story opens, picking again is a change of mind and not a second character.
    """
    chosen = next(cast[key] for cast in _shipped().values() if key in cast)
    async with by_hand(table, person, Reason.PICKED) as editor:
        await _drop_unplayed_pick(editor, person)
        party = await entities.current(editor.sql, EVERYONE, Sheet, EntityKind.CHARACTER)
        if any(each.name == chosen.name for each in party):
            raise LongtaleError(
                "{name} is already being played. Pick another, or describe your own.", name=chosen.name
            )
        return await characters.add_character(editor, person.id, chosen)


async def draft(table: Table, person: Person, name: str, description: str) -> Sheet:
    """Have a sheet drawn up from a description.

    Nothing joins the game until `confirm`. The description is kept first, so a failure does not lose it.
    """
    description = within(description, DESCRIPTION_LIMIT, "A description")
    name = tidy_name(name) if name.strip() else ""
    if not description:
        raise LongtaleError("Describe your character in a sentence, or paste their sheet.")
    asked = {"name": name, "description": description}
    async with table.db.write() as sql:
        await admit_to_edit(table, sql, person)
        await meta.put(sql, _shelf(person), asked)
        texts = await scenario.load(sql)
        texts[ScenarioField.CONTENT_GUIDANCE] = await content_guidance(
            sql, texts.get(ScenarioField.CONTENT_GUIDANCE, "")
        )
    if (await table.house.model.describe(table.house.scribe)).uses_tools:
        sheet = await _drawn_up(table, description, texts)
    else:
        sheet = copied_out(description)
    sheet = replace(sheet, name=name or sheet.name or clip(one_line(person.name), NAME_LIMIT))
    async with table.db.write() as sql:
        if await meta.get(sql, _shelf(person)):  # or they were erased while it was drawn up
            await meta.put(sql, _shelf(person), asked | {"sheet": fields_of(sheet)})
    return sheet


async def last_described(table: Table, person: Person) -> tuple[str, str]:
    """The name and description of a draft that was not confirmed."""
    async with table.db.read() as sql:
        kept = await meta.get(sql, _shelf(person)) or {}
    return kept.get("name", ""), kept.get("description", "")


async def confirm(table: Table, person: Person) -> Sheet:
    """Make a player's draft their character."""
    async with by_hand(table, person, Reason.DRAFT_CONFIRMED) as editor:
        kept = await meta.get(editor.sql, _shelf(person)) or {}
        sheet = entity_of("", kept.get("sheet", {}))
        if not isinstance(sheet, Sheet):
            raise LongtaleError("That draft has been used or replaced. `/sheet view` shows your character.")
        await meta.put(editor.sql, _shelf(person), None)
        await _drop_unplayed_pick(editor, person)
        return await characters.add_character(editor, person.id, sheet)


def _shelf(person: Person) -> str:
    return f"sheet draft {person.id}"


async def _drop_unplayed_pick(editor: StateEditor, person: Person) -> None:
    if await turns.last_number(editor.sql, GM):
        return
    for sheet in await characters_of(editor.sql, person.id):
        if all(each.reason is Reason.PICKED for each in await events.history(editor.sql, GM, sheet.id)):
            await editor.save(sheet, None)


async def _drawn_up(table: Table, description: str, texts: dict[ScenarioField, str]) -> Sheet:
    """It is given nothing that players may not read."""
    asked = "\n\n".join(
        [
            quote("rules", texts.get(ScenarioField.RULES) or prompt("rules")),
            *(
                quote(each, texts[each])
                for each in (ScenarioField.PLOT_ESSENTIALS, ScenarioField.CONTENT_GUIDANCE)
                if texts.get(each)
            ),
            quote("character", description),
        ]
    )
    house, instructions = table.house, prompt("character")
    window = (await house.model.describe(house.scribe)).window
    request = Request(
        house.scribe,
        (Block(instructions),),
        (Message("user", (Block(asked),)),),
        min(_ANSWER_TOKENS, window // 4),
        answer_schema=_Written.model_json_schema(),
    )
    answer = await call_model(
        table, request, purpose="character", prompt_tokens=2 * house.count(instructions + asked)
    )
    try:
        # A server that does not enforce the schema may wrap the answer in prose.
        return _sheet(
            _Written.model_validate_json(answer.text[answer.text.find("{") : answer.text.rfind("}") + 1])
        )
    except (ValidationError, LongtaleError) as error:
        if has_stats(description):
            return copied_out(description)
        raise LongtaleError(
            "The GM could not draw that up. What you wrote is kept, so try again, or use `/sheet create`."
        ) from error


def _sheet(written: _Written) -> Sheet:
    sheet = Sheet(id="", kind=EntityKind.CHARACTER, name=clip(one_line(written.name), NAME_LIMIT))
    notes = [written.notes]
    for box, lines in (("stats", written.stats), ("money", written.money), ("items", written.items)):
        for line in lines:
            try:
                sheet = entries.put(sheet, *sheet_parser.read_box(sheet, box, [line], sheet.entries))
            except LongtaleError:  # one odd line is no reason to lose the draft
                notes.append(line)
    if not sheet.section(Section.RESOURCE):
        sheet = entries.put(sheet, Entry(Section.RESOURCE, "HP", 12, 12))
    return entries.with_notes(sheet, clip("\n".join(notes), entries.NOTES_LIMIT))
