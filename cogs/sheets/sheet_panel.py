"""A sheet with its buttons, and the ways to get one. Only the person who asked sees any of it."""

import discord

from bot.domain.people import Person, Viewer
from bot.domain.state import Sheet
from bot.engine.permissions import is_behind_the_screen, may
from bot.engine.rules.dnd5e.building.levels import has_new_level
from bot.engine.rules.dnd5e.building.preparing import preparation_choices
from bot.engine.rules.dnd5e.sheet_text import Tab, tabs_of
from bot.engine.rules.systems import chosen_system
from bot.engine.state.dnd5e import wearing
from bot.engine.state.dnd5e.lookup import shelf_of
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.sheets import creation, sheet_edits
from bot.engine.state.world import world_reads
from bot.engine.table.table import Table
from cogs.core.admission import READING, REQUEST
from cogs.core.client import Interaction
from cogs.party.newcomer import greeted_if_late
from cogs.sheets.dnd5e_pages import wearing_options
from cogs.sheets.lookup import show_in_full
from cogs.sheets.sheet_pages import pages_of_tab, sheet_pages, stat_block_pages
from cogs.ui.answers import answer, update
from cogs.ui.controls import Control, Item, Press, control, control_named, option, text_field, view_of
from cogs.ui.embed_parts import history_embed
from cogs.ui.paging import ARROWS, Page

CHARACTERS_CHANGED = "characters_changed"  # an event of the client, with the table
_BUTTONS_A_ROW = 5
_BOXES = {
    "stats": ("Stats and resources", "One to a line: HP 9/12, DEX +2, Class: Rogue"),
    "conditions": ("Conditions", "One to a line"),
    "money": ("Money", "One to a line: 15 gold"),
    "items": ("Inventory", "One to a line: rope, torch x3"),
    "notes": ("Notes", "Who they are and what they can do. The whole table can read this"),
}


async def show_sheet(interaction: Interaction, table: Table, person: Person, sheet_id: str) -> None:
    """Answer with a sheet's first page and its buttons."""
    embed, view = await _panel(table, person, sheet_id)
    await answer(interaction, embed=embed, view=view)


async def show_own_sheet(interaction: Interaction, table: Table, person: Person) -> None:
    """Answer with the sheet that the person is playing, or else the ways to get one."""
    if theirs := await sheet_edits.own(table, person):
        await show_sheet(interaction, table, person, theirs[0].id)
        return
    view = view_of(
        *ready_made_select(PICK, table),
        *ways_to_5e(table),
        DESCRIBE.button(table, "Describe my character", style=discord.ButtonStyle.primary),
        *await _to_shared(table, person),
    )
    text = "You have no sheet yet, and can play without one. To have one now, choose below or use `/sheet create`."
    await answer(interaction, text, view=view)


def ways_to_5e(table: Table) -> list[Item]:
    """Make the buttons that import and build a character, at a table that plays 5e."""
    ways = {"import_sheet": "Import my sheet", "build_character": "Build a character"}
    is_5e = chosen_system(table.options).ruleset == "dnd5e"
    return [control_named(name).button(table, label) for name, label in ways.items() if is_5e]


def ready_made_options(table: Table) -> list[discord.SelectOption]:
    """List the scenario's ready-made characters, for a select."""
    return [
        option(each.name, key, each.text.partition("\n")[0])
        for key, each in creation.ready_made(table).items()
    ]


def ready_made_select(picks: Control, table: Table) -> list[Item]:
    """Make the select of ready-made characters, unless the system has none."""
    options = ready_made_options(table)
    return [picks.select(table, "Pick a ready-made character", options)] if options else []


async def _to_shared(table: Table, person: Person) -> list[Item]:
    crew = await sheet_edits.shared(table, person)
    return [PAGE.button(table, crew.name, f"{crew.id}:0")] if crew else []


async def _panel(
    table: Table, person: Person, sheet_id: str, number: int = 0, tab: Tab = Tab.TURN
) -> tuple[discord.Embed, discord.ui.View]:
    sheet = await world_reads.get(table, Viewer(person.id), sheet_id, Sheet)
    sheet = sheet_edits.as_shown(table, person, sheet)
    layout = chosen_system(table.options).layout
    player = await world_reads.player_name(table, sheet)
    pages = pages_of_tab(sheet, player, tab) if sheet.build else sheet_pages(sheet, player, layout)
    if sheet.monster and is_behind_the_screen(person.id, table.campaign):
        pages += stat_block_pages(sheet.monster)
    page = Page.nearest(number, len(pages))
    shown, may_edit = pages[page.number], sheet_edits.may_edit(table, person, sheet)
    if sheet.build:
        items = ARROWS.buttons(TAB, table, page, lambda to, way: f"{sheet.id}:{tab}:{to}:{way}")
    else:
        items = ARROWS.buttons(PAGE, table, page, lambda to, way: f"{sheet.id}:{to}:{way}")
    if may_edit and tab not in (Tab.SPELLS, Tab.FEATURES):  # which are not in its form
        primary = discord.ButtonStyle.primary
        items.append(EDIT.button(table, "Edit", f"{sheet.id}:{shown.first_item}", style=primary))
    if may_edit and sheet.build:
        items += _growing(table, sheet, tab)
    if tab is Tab.TURN:
        items += await _about_the_sheet(table, person, sheet)
    if sheet.build:
        items = [*_tab_buttons(table, sheet, tab), *_under_the_tabs(items)]
    if shown.topics:
        items.append(READ.select(table, "Read one in full", shown.topics, sheet.id))
    if may_edit and tab is Tab.GEAR and (options := wearing_options(sheet, page.number)):
        items.append(WEAR.select(table, "Wear or stow", options, f"{sheet.id}:{page.number}"))
    return shown.embed, view_of(*items)


def _tab_buttons(table: Table, sheet: Sheet, shown: Tab) -> list[Item]:
    """One row, in which the part that is shown gives its place to the way back."""
    return [
        TAB.button(table, "Back", f"{sheet.id}:{Tab.TURN}:0")
        if tab is shown
        else TAB.button(table, tab.title(), f"{sheet.id}:{tab}:0")
        for tab in Tab
        if tab is not Tab.TURN and (tab is shown or tab in tabs_of(sheet))
    ]


def _under_the_tabs(items: list[Item]) -> list[Item]:
    """Keep other buttons out of the first row, where four tabs would leave room for one."""
    for place, button in enumerate(each for each in items if isinstance(each, discord.ui.Button)):
        button.row = 1 + place // _BUTTONS_A_ROW
    return items


def _growing(table: Table, sheet: Sheet, tab: Tab) -> list[Item]:
    """The ways to change what a 5e character can do. They are found by name, as their modules show this panel."""
    is_due = tab in (Tab.TURN, Tab.FEATURES) and has_new_level(sheet)
    shown = {
        ("level_up", "Level up"): is_due or tab is Tab.FEATURES,
        ("prepare_spells", "Prepare"): tab is Tab.SPELLS and preparation_choices(sheet),
        ("add_own", "Add my own"): tab in (Tab.SPELLS, Tab.FEATURES),
    }
    style = discord.ButtonStyle.success if is_due else discord.ButtonStyle.secondary
    return [
        control_named(name).button(
            table,
            label,
            f"{sheet.id}:{tab}" if name == "add_own" else sheet.id,
            style=style if name == "level_up" else discord.ButtonStyle.secondary,
        )
        for (name, label), is_shown in shown.items()
        if is_shown
    ]


async def _about_the_sheet(table: Table, person: Person, sheet: Sheet) -> list[Item]:
    """The controls that are about the character as a whole, which a 5e sheet has on its first page alone."""
    items = [HISTORY.button(table, "History", f"{sheet.id}:0")]
    if may(person, table.campaign, owners=sheet_edits.owners_of(sheet)):
        items += [control_named("export_sheet").button(table, "Export", sheet.id)] * bool(sheet.build)
        items.append(
            RETIRE.button(
                table, "Bring back" if sheet.done else "Retire", f"{sheet.id}:{int(not sheet.done)}"
            )
        )
    theirs = await sheet_edits.own(table, person)
    if sheet.player_id == person.id:
        items += await _to_shared(table, person)
    elif sheet.shared and theirs:
        items.append(PAGE.button(table, theirs[0].name, f"{theirs[0].id}:0"))
    if len(theirs) > 1 and sheet.player_id == person.id:
        choices = [
            option(
                f"Playing as {each.name}" if each is theirs[0] else each.name,
                each.id,
                chosen=each is theirs[0],
            )
            for each in theirs
        ]
        items.append(PLAY_AS.select(table, "Play as", choices))
    return items


async def _redraw(press: Press, sheet_id: str, number: int = 0, tab: Tab = Tab.TURN) -> None:
    embed, view = await _panel(press.table, press.person, sheet_id, number, tab)
    await update(press.interaction, embed=embed, view=view)


@control("my_sheet", admits=READING)
async def MY_SHEET(press: Press) -> None:
    """Show the person their own sheet."""
    await show_own_sheet(press.interaction, press.table, press.person)


@control("sheet_page", admits=READING)
async def PAGE(press: Press) -> None:
    """Turn to a page of a sheet."""
    sheet_id, number, *_ = press.argument.split(":")
    await _redraw(press, sheet_id, int(number))


@control("sheet_tab", admits=READING)
async def TAB(press: Press) -> None:
    """Turn to a page in one part of a 5e sheet."""
    sheet_id, tab, number, *_ = press.argument.split(":")
    await _redraw(press, sheet_id, int(number), Tab(tab))


@control("sheet_read", admits=READING)
async def READ(press: Press) -> None:
    """Show a spell or a feature of a 5e sheet in full, under the sheet."""
    sheet = await world_reads.get(press.table, Viewer(press.person.id), press.argument, Sheet)
    await show_in_full(press.interaction, shelf_of(sheet), press.chosen[0])


@control("sheet_wear")
async def WEAR(press: Press) -> None:
    """Put on or stow armour, a shield or a magic item."""
    sheet_id, number = press.argument.split(":")
    await wearing.change_over(press.table, press.person, sheet_id, press.chosen[0])
    await _redraw(press, sheet_id, int(number), Tab.GEAR)


@control("sheet_history", admits=READING)
async def HISTORY(press: Press) -> None:
    """Show a page of the changes made to a sheet."""
    table, viewer = press.table, Viewer(press.person.id)
    sheet_id, wanted, *_ = press.argument.split(":")
    sheet = await world_reads.get(table, viewer, sheet_id, Sheet)
    embed, page = history_embed(sheet, await world_reads.history(table, viewer, sheet), int(wanted))
    turning = ARROWS.buttons(HISTORY, table, page, lambda to, way: f"{sheet_id}:{to}:{way}")
    await update(
        press.interaction,
        embed=embed,
        view=view_of(*turning, PAGE.button(table, "Back to the sheet", f"{sheet_id}:0")),
    )


@control("edit_sheet")
async def EDIT(press: Press) -> None:
    """Open a sheet's form, for its player or the host."""
    sheet_id, first_item = press.argument.split(":")
    sheet = await world_reads.get(press.table, Viewer(press.person.id), sheet_id, Sheet)
    sheet_edits.require_own(press.table, press.person, sheet)
    texts = sheet_edits.form_texts(sheet, int(first_item))
    fields = [text_field(box, label, texts[box], hint=hint) for box, (label, hint) in _BOXES.items()]
    await press.interaction.response.send_modal(
        SAVE.form(press.table, sheet.name, fields, f"{press.argument}:{sheet.version}")
    )


@control("save_sheet")
async def SAVE(press: Press) -> None:
    """Save a sheet's form."""
    sheet_id, first_item, version = press.argument.split(":")
    await sheet_edits.edit(press.table, press.person, sheet_id, int(version), int(first_item), press.fields)
    await _redraw(press, sheet_id)


@control("retire")
async def RETIRE(press: Press) -> None:
    """Retire a character, or bring them back."""
    sheet_id, retired = press.argument.split(":")
    await sheet_edits.retire(press.table, press.person, sheet_id, retired=retired == "1")
    await _redraw(press, sheet_id)
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)


@control("play_as")
async def PLAY_AS(press: Press) -> None:
    """Switch to another of the person's own characters."""
    await sheet_edits.play_as(press.table, press.person, press.chosen[0])
    await _redraw(press, press.chosen[0])


@control("pick_character")
async def PICK(press: Press) -> None:
    """Give the person a ready-made character."""
    async with greeted_if_late(press.interaction, press.table):
        await _redraw(press, (await creation.pick(press.table, press.person, press.chosen[0])).id)
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)


@control("describe_character")
async def DESCRIBE(press: Press) -> None:
    """Open the form for describing a character, filled with the person's last description."""
    name, description = await creation.last_described(press.table, press.person)
    fields = [
        text_field(
            "name", "Name", name, hint="Leave it blank to have the GM find or choose one", limit=NAME_LIMIT
        ),
        text_field(
            "description",
            "Who are they?",
            description,
            hint="A sentence is enough. Or paste a sheet from any game",
            required=True,
        ),
    ]
    await press.interaction.response.send_modal(DRAFT.form(press.table, "Your character", fields))


@control("draft_character", admits=REQUEST, hands_back=())  # the engine keeps the description
async def DRAFT(press: Press) -> None:
    """Have the GM draft a sheet from a description, and show it for approval."""
    table = press.table
    await press.interaction.response.defer(ephemeral=True, thinking=True)
    sheet = await creation.draft(
        table, press.person, press.fields.get("name", ""), press.fields["description"]
    )
    first, *more = sheet_pages(sheet, None, chosen_system(table.options).layout)
    view = view_of(
        CONFIRM.button(table, "Play this character", style=discord.ButtonStyle.success),
        DESCRIBE.button(table, "Describe again"),
    )
    text = f"The GM's draft{', of which this is the first page' if more else ''}. You can edit it afterwards."
    await answer(press.interaction, text, embed=first.embed, view=view)


@control("confirm_character")
async def CONFIRM(press: Press) -> None:
    """Bring the drafted character into play."""
    async with greeted_if_late(press.interaction, press.table):
        await _redraw(press, (await creation.confirm(press.table, press.person)).id)
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)
