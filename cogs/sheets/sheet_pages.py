"""A sheet as embeds, each about a phone's screen long."""

from dataclasses import dataclass

import discord

from bot.domain.state import Entry, Section, Sheet
from bot.engine.wording.display import entry_line, marks
from cogs.ui.answers import COLOUR, plain
from cogs.ui.embed_parts import FIELD_LIMIT, chunks, fitted, resource_line
from cogs.ui.paging import Page
from cogs.ui.splitting import length, split

_PAGE_LENGTH = 2400


@dataclass(frozen=True, slots=True)
class SheetPage:
    """One page of a sheet, and where in the inventory it begins."""

    embed: discord.Embed
    first_item: int  # how many items the earlier pages list


def sheet_pages(sheet: Sheet, player: str | None) -> list[SheetPage]:
    """Lay a sheet out on pages. `player` is the name of whoever plays it."""
    pages: list[SheetPage] = []
    listed = room = 0
    for name, text, items in _fields(sheet):
        if length(text) > room:
            pages.append(SheetPage(_blank(sheet), listed))
            room = _PAGE_LENGTH
        pages[-1].embed.add_field(name=name, value=text, inline=False)
        room -= length(name + text)
        listed += items
    pages = pages or [SheetPage(_blank(sheet), 0)]
    whose = f"Played by {player}" if player else "" if not sheet.id else "One of the GM's characters"
    for number, page in enumerate(pages):
        page.embed.set_footer(text=" · ".join(filter(None, [whose, Page(number, len(pages)).note])))
    return pages


def _blank(sheet: Sheet) -> discord.Embed:
    said = ", ".join(marks(sheet)).capitalize()
    return discord.Embed(
        title=fitted(sheet.name, 250), description=f"*{said}*" if said else None, colour=COLOUR
    )


def _mark(line: Entry) -> str:
    return " 🤫" if line.audience else ""


def _fields(sheet: Sheet) -> list[tuple[str, str, int]]:
    """Each one's name and text, and how many items it lists."""
    resources, stats, conditions, money, items = (
        sheet.section(each)
        for each in (Section.RESOURCE, Section.STAT, Section.CONDITION, Section.MONEY, Section.ITEM)
    )
    blocks = [
        ("Resources", [resource_line(each) + _mark(each) for each in resources], "\n"),
        ("Conditions", [plain(each.name) + _mark(each) for each in conditions], " · "),
        ("Stats", [f"{plain(each.name)}\u00a0**{plain(each.text)}**{_mark(each)}" for each in stats], " · "),
        ("Money", [plain(entry_line(each)) + _mark(each) for each in money], " · "),
    ]
    pack = [plain(entry_line(each)) + _mark(each) for each in items]
    title = f"Inventory ({len(items):,})" if len(items) > 10 else "Inventory"
    notes = [("Notes", piece, 0) for piece in split(plain(sheet.text), FIELD_LIMIT)]
    carried = [(title, " · ".join(run), len(run)) for run in chunks(pack, gap=" · ")]
    return [
        *((name, gap.join(run), 0) for name, lines, gap in blocks for run in chunks(lines, gap=gap)),
        # A long pack must not push the notes to the last page.
        *((*carried, *notes) if len(carried) < 2 else (*notes, *carried)),
    ]
