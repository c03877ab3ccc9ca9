"""The page of a human GM's private notes."""

import discord

from bot.engine.human_gm import notebook
from bot.engine.text import one_line
from cogs.human_gm.screen_parts import back_button
from cogs.ui.answers import COLOUR, update
from cogs.ui.controls import Press, control, option, text_field, view_of
from cogs.ui.embed_parts import FIELD_LIMIT, chunks, fitted
from cogs.ui.paging import ARROWS, Page

_ONLY_YOURS = "Only you can read these. No model is shown them."
_A_PAGE = 10


async def _list(press: Press, wanted: int) -> None:
    table, notes = press.table, await notebook.notes_of(press.table, press.person)
    page = Page.of_list(wanted, len(notes), _A_PAGE)
    shown = notes[page.number * _A_PAGE :][:_A_PAGE]
    lines = "\n".join(f"- {fitted(one_line(each.text), 150)}" for each in shown)
    embed = discord.Embed(title="Your notes", description=lines or "None yet.", colour=COLOUR)
    if rolls := [fitted(each.text, 200) for each in await notebook.notes_of(table, press.person, rolls=True)]:
        embed.add_field(name="Your latest secret rolls", value="\n".join(chunks(rolls, FIELD_LIMIT)[0]))
    embed.set_footer(text=" · ".join(filter(None, [page.note, _ONLY_YOURS])))
    choices = [option(one_line(each.text), str(each.id)) for each in shown]
    view = view_of(
        *([OPEN.select(table, "Open a note…", choices)] if choices else []),
        WRITE.button(table, "New note", style=discord.ButtonStyle.primary),
        *ARROWS.buttons(NOTES, table, page, lambda to, way: f"{to},{way}"),
        back_button(table),
    )
    await update(press.interaction, embed=embed, view=view)


async def _text_of(press: Press, note_id: str) -> str:
    notes = await notebook.notes_of(press.table, press.person)
    return next((each.text for each in notes if str(each.id) == note_id), "")


async def _show(press: Press, note_id: str) -> None:
    if not (text := await _text_of(press, note_id)):
        await _list(press, 0)
        return
    embed = discord.Embed(title="Your note", description=fitted(text, 4096), colour=COLOUR)
    view = view_of(WRITE.button(press.table, "Edit or delete", note_id), NOTES.button(press.table, "◀ Back"))
    await update(press.interaction, embed=embed.set_footer(text=_ONLY_YOURS), view=view)


@control("gm_notes")
async def NOTES(press: Press) -> None:
    """Turn to a page of the list."""
    await _list(press, int(press.argument.partition(",")[0] or 0))


@control("gm_note_open")
async def OPEN(press: Press) -> None:
    """Show the whole of the note that was chosen."""
    await _show(press, press.chosen[0])


@control("gm_note_write")
async def WRITE(press: Press) -> None:
    """Open the form for a new note, or for the one that is shown."""
    text = await _text_of(press, press.argument)
    hint = "Empty it to delete it" if text else ""
    field = text_field("text", "Note", text, hint=hint, limit=notebook.NOTE_LIMIT, required=not text)
    await press.interaction.response.send_modal(
        SAVE.form(press.table, "Private note", [field], press.argument)
    )


@control("gm_note_save")
async def SAVE(press: Press) -> None:
    """Save a note, and go back to the list."""
    note_id = int(press.argument) if press.argument else None
    await notebook.write(press.table, press.person, press.fields["text"], note_id)
    await _list(press, 0)
