"""The parts of a 5e sheet as pages, and the choices that a page offers."""

import discord

from bot.domain.state import Section, Sheet
from bot.engine.rules.dnd5e.sheet_lines import unmarked
from bot.engine.rules.dnd5e.sheet_text import Tab, sheet_tab
from bot.engine.rules.dnd5e.topics import kind_and_name
from bot.engine.rules.dnd5e.wearables import wearables
from bot.engine.state.dnd5e.wearing import choice_of
from cogs.sheets.article_pages import LONGEST_PAGE, ArticlePage, article_pages
from cogs.ui.controls import MAX_CHOICES, option

_PAGE_LENGTHS = (1500, 1700)  # about a phone's screen and a half


def tab_pages(sheet: Sheet, tab: Tab) -> list[ArticlePage]:
    """Lay out one part of a sheet. Its pages run a little long if that spares a last one of a line or two."""
    part = sheet_tab(sheet, tab)
    if tab is Tab.TURN:
        return article_pages(part, LONGEST_PAGE)
    return min((article_pages(part, each) for each in _PAGE_LENGTHS), key=len)


def items_before(sheet: Sheet, page: ArticlePage) -> int:
    """Count the lines of the inventory that come before the first one that a page lists."""
    listed = {each.about for each in page.lines}
    return next((at for at, each in enumerate(sheet.section(Section.ITEM)) if each.key in listed), 0)


def reading_options(page: ArticlePage) -> list[discord.SelectOption]:
    """List the spells and features on a page, for a select that shows one in full."""
    labels = {each.about: each.label for each in page.lines if kind_and_name(each.about)[0] and each.label}
    return [option(label, reference) for reference, label in labels.items()][:MAX_CHOICES]


def wearing_options(sheet: Sheet, page_number: int) -> list[discord.SelectOption]:
    """List what can be worn or stowed. If a select cannot hold it all, each page offers a share."""
    held = wearables(sheet)
    first = page_number * MAX_CHOICES if page_number * MAX_CHOICES < len(held) else 0
    return [
        option(f"{'Stow' if each.is_in_use else 'Wear'} {unmarked(each.line.name)}", choice_of(each))
        for each in held[first:][:MAX_CHOICES]
    ]
