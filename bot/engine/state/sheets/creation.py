"""Getting a character without filling in a sheet: a ready-made one, or the GM's draft from a description."""

from dataclasses import replace

from pydantic import BaseModel, ValidationError

from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.model import Block, Message, Request
from bot.domain.people import EVERYONE, GM, Person
from bot.domain.state import EntityKind, Reason, Section, Sheet
from bot.domain.state_fields import entity_of, fields_of
from bot.engine.billing.model_calls import call_model
from bot.engine.party.membership import admit_to_edit
from bot.engine.party.player_names import characters_of
from bot.engine.party.safety import content_guidance
from bot.engine.party.table_system import system_of
from bot.engine.prompts import prompt
from bot.engine.rules.systems import chosen_system
from bot.engine.state.dnd5e import described, made_characters
from bot.engine.state.editor import NAME_LIMIT, StateEditor, by_hand, tidy_name
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.parsing.pasted_sheets import copied_out, has_stats
from bot.engine.state.sheets.written_sheets import loosely, sheet_from
from bot.engine.table.table import Table
from bot.engine.text import clip, json_object_in, one_line, quote, within
from bot.store.campaign import entities, meta, scenario, turns

DESCRIPTION_LIMIT = 4000
_ANSWER_TOKENS = 4096


class _Written(BaseModel):
    """A sheet in the words of its form, a line to each string."""

    name: str
    stats: list[str]
    money: list[str]
    items: list[str]
    notes: str


def ready_made(table: Table) -> dict[str, Sheet]:
    """List the system's ready-made characters for the table's scenario.

    The first line of each one's notes says who they are. A scenario that has none of its own borrows the first's.
    """
    cast = chosen_system(table.options).characters
    if not cast and _plays_dnd5e(table):
        return dict(made_characters.ready_made_cast())
    plots = [each.scenario for each in cast.values() if each.scenario]
    plot = table.options.scenario if table.options.scenario in plots else next(iter(plots), "")
    return {key: sheet_from(each) for key, each in cast.items() if each.scenario in ("", plot)}


async def pick(table: Table, person: Person, key: str) -> Sheet:
    """Give a player a ready-made character.

    Before the story opens, picking again is a change of mind and not a second character.
    """
    async with by_hand(table, person, Reason.PICKED) as editor:
        written = chosen_system(table.options).characters.get(key)
        chosen = sheet_from(written) if written else None
        if chosen is None and _plays_dnd5e(table):
            chosen = made_characters.ready_made_at(key, await made_characters.party_level(editor.sql))
        if chosen is None:
            raise LongtaleError("That character is for another game system. `/sheet view` offers this one's.")
        await drop_unplayed_pick(editor, person)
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
        system, texts = await system_of(table, sql), await scenario.load(sql)
        texts[ScenarioField.CONTENT_GUIDANCE] = await content_guidance(
            sql, texts.get(ScenarioField.CONTENT_GUIDANCE, "")
        )
    is_capable = (await table.house.model.describe(table.house.scribe)).uses_tools
    if _plays_dnd5e(table):
        sheet = described.pasted_sheet(description) or await _built(
            table, description, texts, asks=is_capable
        )
    elif is_capable:
        sheet = await _drawn_up(table, system, description, texts)
    else:
        sheet = copied_out(description, system)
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
        await drop_unplayed_pick(editor, person)
        return await characters.add_character(editor, person.id, sheet)


def _plays_dnd5e(table: Table) -> bool:
    return chosen_system(table.options).ruleset == "dnd5e"


def _shelf(person: Person) -> str:
    return f"sheet draft {person.id}"


async def drop_unplayed_pick(editor: StateEditor, person: Person) -> None:
    """Before the story opens, take away a ready-made character that a player is replacing."""
    if await turns.last_number(editor.sql, GM):
        return
    for sheet in await characters_of(editor.sql, person.id):
        if await characters.is_only(editor.sql, sheet, Reason.PICKED):
            await editor.save(sheet, None)


def _rules(system: GameSystem | None, own_rules: str) -> list[str]:
    """What the model is told of the game: its page, the table's own text, and a sheet to take after."""
    if system is None:
        return [quote("rules", own_rules)]
    example = system.starter.model_dump_json(include={"stats", "money", "items"})
    return [
        quote("rules", system.rules),
        *([quote("house_rules", own_rules)] if own_rules else []),
        quote("starter", example),
        *([quote("skills", ", ".join(system.check.skills))] if system.check.skills else []),
    ]


async def _asked(
    table: Table,
    prompt_name: str,
    shape: type[BaseModel],
    rules: list[str],
    description: str,
    texts: dict[ScenarioField, str],
) -> str:
    """Give the JSON of the scribe's answer about a description. It is given nothing that players may not read."""
    asked = "\n\n".join(
        [
            *rules,
            *(
                quote(each, texts[each])
                for each in (ScenarioField.PLOT_ESSENTIALS, ScenarioField.CONTENT_GUIDANCE)
                if texts.get(each)
            ),
            quote("character", description),
        ]
    )
    house, instructions = table.house, prompt(prompt_name)
    window = (await house.model.describe(house.scribe)).window
    request = Request(
        house.scribe,
        (Block(instructions),),
        (Message("user", (Block(asked),)),),
        min(_ANSWER_TOKENS, window // 4),
        answer_schema=shape.model_json_schema(),
    )
    answer = await call_model(
        table, request, purpose="character", prompt_tokens=2 * house.count(instructions + asked)
    )
    return json_object_in(answer.text)


async def _built(table: Table, description: str, texts: dict[ScenarioField, str], *, asks: bool) -> Sheet:
    outline = (
        await _asked(table, "character_dnd5e", described.Outline, [], description, texts) if asks else ""
    )
    async with table.db.read() as sql:
        level = await made_characters.party_level(sql)
    return described.built_from(description, outline, level)


async def _drawn_up(
    table: Table, system: GameSystem | None, description: str, texts: dict[ScenarioField, str]
) -> Sheet:
    rules = _rules(system, texts.get(ScenarioField.RULES, ""))
    text = await _asked(table, "character", _Written, rules, description, texts)
    try:
        return _sheet(_Written.model_validate_json(text), system if table.options.system else None)
    except (ValidationError, LongtaleError) as error:
        if has_stats(description, system):
            return copied_out(description, system)
        raise LongtaleError(
            "The GM could not draw that up. What you wrote is kept, so try again, or use `/sheet create`."
        ) from error


def _sheet(written: _Written, system: GameSystem | None) -> Sheet:
    """It is given any resource of a chosen system that it lacks. With none chosen, HP if it has no resource."""
    boxes = {"stats": written.stats, "money": written.money, "items": written.items}
    sheet = loosely(written.name, boxes, written.notes)
    usual = characters.starter("", system)
    if system:
        return entries.put(sheet, *characters.lacking(sheet, usual, Section.RESOURCE))
    return entries.put(sheet, usual.health) if usual.health and not sheet.section(Section.RESOURCE) else sheet
