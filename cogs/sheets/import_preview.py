"""The preview of an imported sheet. It may be in the channel, so its buttons work only for its player."""

from collections.abc import Sequence

import discord

from bot.domain.errors import NotAllowed
from bot.domain.people import Person
from bot.engine.rules.systems import chosen_system
from bot.engine.state.secrecy import as_known_to
from bot.engine.table.table import Table
from bot.engine.transfer.importing import sheet_import
from bot.engine.transfer.importing.sheet_import import NEW, SheetImport
from bot.engine.transfer.importing.sheet_report import changes, vitals
from cogs.party.newcomer import greeted_if_late
from cogs.sheets.sheet_pages import sheet_pages
from cogs.sheets.sheet_panel import CHARACTERS_CHANGED, MY_SHEET
from cogs.ui.answers import notice_text, plain, small, update
from cogs.ui.controls import Press, control, view_of
from cogs.ui.embed_parts import chunks, fitted
from cogs.ui.paging import ARROWS, Page
from cogs.ui.splitting import length

_LIST_LENGTH = 800  # the message's text must stay within 2,000 characters
_MOST_CHANGES = 300  # characters


def preview(
    table: Table, person: Person, plan: SheetImport, target: str = "", number: int = 0
) -> tuple[str, discord.Embed, discord.ui.View]:
    """Draw what an import would do: some words, a page of the sheet as the table would see it, and buttons."""
    pages = sheet_pages(as_known_to(plan.sheet, None), None, chosen_system(table.options).layout)
    # What was not understood comes last in full, if the message has no room for it all.
    listed, more = _fitting(plan.not_understood)
    embeds = [each.embed for each in pages]
    while more:
        lines, more = _fitting(more, 3 * _LIST_LENGTH)
        embeds.append(discord.Embed(title="Also not understood", description="\n".join(lines)))
    page = Page.nearest(number, len(embeds))
    if len(embeds) > len(pages):
        listed.append("- More is on the last page")
    own = f"{person.id}:{plan.mark}"
    items = [
        CONFIRM.button(
            table,
            "Update my sheet" if plan.updates else "Play this character",
            f"{own}:{target}",
            style=discord.ButtonStyle.success,
        ),
        DISCARD.button(table, "Cancel", f"{own}:"),
    ]
    if other := plan.could_update:
        items.append(REDRAW.button(table, f"Update {other.name} instead", f"{own}:{other.id}:0"))
    elif plan.replaces and plan.replaces.name != plan.sheet.name:
        items.append(REDRAW.button(table, "Keep both", f"{own}:{NEW}:0"))
    arrows = ARROWS.buttons(REDRAW, table, page, lambda to, way: f"{own}:{target}:{to}:{way}")
    for each in arrows:
        each.row = 1
    text = [
        _what_happens(plan),
        notice_text(plan.remark),
        *(["**Not understood**", *listed] if listed else [small("Everything in it was understood.")]),
    ]
    embed = embeds[page.number].set_footer(text=" · ".join(filter(None, ["Preview", page.note])))
    return "\n".join(filter(None, text)), embed, view_of(*items, *arrows)


def _what_happens(plan: SheetImport) -> str:
    name, source = fitted(plan.sheet.name, 100), fitted(plan.source, 60)
    if plan.updates:
        text = f"{source}. This updates **{name}**, and keeps their wounds, loot and notes."
        return f"{text}\n{small(_first_of(changes(plan)) or 'Nothing would change.')}"
    if plan.replaces:
        return (
            f"{source}. **{name}** takes the place of your unused sheet, {fitted(plan.replaces.name, 100)}."
        )
    return f"{source}. Check **{name}** against your own sheet. You can edit it afterwards."


def _first_of(changed: Sequence[str]) -> str:
    shown = next(iter(chunks((fitted(each, 100) for each in changed), _MOST_CHANGES, " · ")), [])
    more = len(changed) - len(shown)
    return " · ".join([*shown, *[f"and {more} more"] * bool(more)])


def _fitting(things: Sequence[str], room: int = _LIST_LENGTH) -> tuple[list[str], Sequence[str]]:
    lines: list[str] = []
    for each in things:
        line = f"- {fitted(each, 300)}"
        if (room := room - length(line) - 1) < 0:
            break
        lines.append(line)
    return lines, things[len(lines) :]


def _own(press: Press) -> list[str]:
    """Give the rest of the argument, if the preview is the presser's."""
    player_id, *rest = press.argument.split(":")
    if player_id != press.person.id:
        raise NotAllowed("That is another player's sheet. Drop your own file here, or use `/sheet import`.")
    return rest


@control("import_preview")
async def REDRAW(press: Press) -> None:
    """Turn to a page of the preview, or show what it would do to another sheet."""
    mark, target, number, *_ = _own(press)
    plan = await sheet_import.offered(press.table, press.person, mark, target)
    text, embed, view = preview(press.table, press.person, plan, target, int(number))
    await update(press.interaction, text, embed=embed, view=view)


@control("confirm_import")
async def CONFIRM(press: Press) -> None:
    """Bring the previewed character into play."""
    mark, target = _own(press)
    async with greeted_if_late(press.interaction, press.table):
        done = await sheet_import.confirm(press.table, press.person, mark, target)
        sheet = as_known_to(done.sheet, None)
        text = f"**{plain(sheet.name)}** {'is up to date' if done.updates else 'is ready to play'}."
        view = view_of(MY_SHEET.button(press.table, "My sheet"))
        await update(press.interaction, f"{text}\n{small(plain(vitals(sheet)))}".strip(), view=view)
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)


@control("discard_import")
async def DISCARD(press: Press) -> None:
    """Close the preview, and change nothing."""
    await sheet_import.withdraw(press.table, press.person, _own(press)[0])
    await update(press.interaction, "Nothing was imported.")
