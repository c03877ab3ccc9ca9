"""`/sheet`: viewing, making and changing character sheets."""

from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.state import Section
from bot.domain.words import fold
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.sheets import sheet_edits
from bot.engine.text import one_line
from bot.engine.wording.display import entry_line, marks
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.party.newcomer import greeted_if_late
from cogs.sheets.sheet_panel import CHARACTERS_CHANGED, show_own_sheet, show_sheet
from cogs.ui.answers import answer, plain
from cogs.ui.controls import MAX_CHOICES
from cogs.ui.embed_parts import fitted

sheet = app_commands.Group(name="sheet", description="Character sheets")
Choices = list[app_commands.Choice[str]]
Line = app_commands.Range[str, 1, 200]

_OTHER_FIELDS = {
    "item": "Add an item: rope, or torch x3",
    "condition": "Add a condition",
    "notes": "Add a line to the notes",
    "name": "Rename the character",
}


async def character_choices(interaction: Interaction, typed: str) -> Choices:
    """Autocomplete the name of a character whom the person can see."""
    try:
        found = await sheet_edits.suggest(*await table_and_person(interaction), typed, MAX_CHOICES)
    except LongtaleError:
        return []
    return [
        app_commands.Choice(name=fitted(" · ".join([each.name, *marks(each)]), 100, str), value=each.id)
        for each in found
    ]


async def _field_choices(interaction: Interaction, typed: str) -> Choices:
    try:
        found = await sheet_edits.find(*await table_and_person(interaction), interaction.namespace.character)
    except LongtaleError:
        return []
    lines = [each for section in Section for each in found.section(section) if fold(typed) in fold(each.name)]
    # An enemy's health is shown as a stat but stored as a resource, so its lines are found by name alone.
    offered = {
        each.name if found.enemy else f"{each.section}:{each.name}": entry_line(each)
        for each in lines[: MAX_CHOICES - 5]
    }
    others = _OTHER_FIELDS | ({"dead": "Dead: set it to no to bring them back"} if found.dead else {})
    offered |= {field: hint for field, hint in others.items() if fold(typed) in field}
    name = one_line(typed)[:NAME_LIMIT]
    if name and not any(fold(each.name) == fold(name) for each in lines):
        offered |= {f"{section}:{name}": f"{name} (a new {section})" for section in Section}
    return [app_commands.Choice(name=fitted(hint, 100, str), value=field) for field, hint in offered.items()][
        :MAX_CHOICES
    ]


@sheet.command(description="See a sheet, with its history and a form to edit it")
@app_commands.describe(character="Whose (default: yours)")
@app_commands.autocomplete(character=character_choices)
async def view(interaction: Interaction, character: Line | None = None) -> None:
    """Show the named character's sheet, or the person's own."""
    table, person = await table_and_person(interaction)
    if character:
        await show_sheet(interaction, table, person, (await sheet_edits.find(table, person, character)).id)
    else:
        await show_own_sheet(interaction, table, person)


@sheet.command(description="Make a character who is ready to play")
@app_commands.describe(name="Their name")
async def create(interaction: Interaction, name: app_commands.Range[str, 1, NAME_LIMIT]) -> None:
    """Make a starter sheet with that name, and show it."""
    table, person = await table_and_person(interaction)
    async with greeted_if_late(interaction, table):
        await show_sheet(interaction, table, person, (await sheet_edits.create(table, person, name)).id)
    interaction.client.dispatch(CHARACTERS_CHANGED, table)


@sheet.command(name="set", description="Change one line of a sheet")
@app_commands.describe(
    field="HP, gold, DEX, an item, or a new line's name",
    value="9 sets it, -3 or +3 changes a count, 9/12 sets the maximum too, none removes it",
    character="Whose (default: yours)",
    reason="Why, for the sheet's history",
)
@app_commands.autocomplete(field=_field_choices, character=character_choices)
async def set_field(
    interaction: Interaction,
    field: Line,
    value: app_commands.Range[str, 1, 1000],
    character: Line | None = None,
    reason: Line | None = None,
) -> None:
    """Change one line of a sheet, and say what changed."""
    table, person = await table_and_person(interaction)
    await answer(
        interaction,
        plain(await sheet_edits.set_field(table, person, field, value, name=character, reason=reason or "")),
    )


async def setup(bot: Longtale) -> None:
    """Add `/sheet`."""
    bot.tree.add_command(sheet)
