"""A sheet as embeds, each about a phone's screen long."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import discord

from bot.domain.dnd5e.monsters import Monster
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.monster_reference import monster_article
from bot.engine.rules.dnd5e.sheet_text import Tab, tabs_of
from bot.engine.rules.ratings import plain_name
from bot.engine.rules.stat_names import synonyms
from bot.engine.wording.display import entry_line, marks
from cogs.sheets.article_pages import article_pages
from cogs.sheets.dnd5e_pages import items_before, reading_options, tab_pages
from cogs.ui.answers import COLOUR, plain
from cogs.ui.embed_parts import FIELD_LIMIT, chunks, fitted, resource_line
from cogs.ui.paging import Page
from cogs.ui.splitting import length, split

Layout = Mapping[str, Sequence[str]]
_PAGE_LENGTH = 2400
_PHRASE = 20  # a value longer than this reads better on a line of its own


@dataclass(frozen=True, slots=True)
class SheetPage:
    """One page of a sheet, and where in the inventory it begins."""

    embed: discord.Embed
    first_item: int  # how many items the earlier pages list
    topics: Sequence[discord.SelectOption] = ()  # what it sums up that can be read in full


def sheet_pages(sheet: Sheet, player: str | None, layout: Layout | None = None) -> list[SheetPage]:
    """Lay a sheet out on pages, with its stats under a system's headings. `player` is who plays it.

    A 5e character's has a layout of its own, in parts, of which the first is what a turn needs.
    """
    if sheet.build:
        return [page for tab in tabs_of(sheet) for page in pages_of_tab(sheet, player, tab)]
    return _footed(_plain_pages(sheet, layout or {}), sheet, player)


def pages_of_tab(sheet: Sheet, player: str | None, tab: Tab) -> list[SheetPage]:
    """Lay out one part of a 5e character's sheet."""
    pages = [
        SheetPage(page.embed, items_before(sheet, page) if number else 0, reading_options(page))
        for number, page in enumerate(tab_pages(sheet, tab))
    ]
    return _footed(pages, sheet, player)


def stat_block_pages(monster: Monster) -> list[SheetPage]:
    """Lay out the stat block behind a monster's sheet, which is for the host."""
    return [
        SheetPage(each.embed.set_footer(text="Its stat block, which only the host is shown"), 0)
        for each in article_pages(monster_article(monster))
    ]


def _footed(pages: list[SheetPage], sheet: Sheet, player: str | None) -> list[SheetPage]:
    whose = f"Played by {player}" if player else "" if not sheet.id else "One of the GM's characters"
    whose = "Shared by the party" if sheet.shared else whose
    for number, page in enumerate(pages):
        page.embed.set_footer(text=" · ".join(filter(None, [whose, Page(number, len(pages)).note])))
    return pages


def _plain_pages(sheet: Sheet, layout: Layout) -> list[SheetPage]:
    pages: list[SheetPage] = []
    listed = room = 0
    for name, text, items in _fields(sheet, layout):
        if length(text) > room:
            pages.append(SheetPage(_blank(sheet), listed))
            room = _PAGE_LENGTH
        pages[-1].embed.add_field(name=name, value=text, inline=False)
        room -= length(name + text)
        listed += items
    return pages or [SheetPage(_blank(sheet), 0)]


def _blank(sheet: Sheet) -> discord.Embed:
    said = ", ".join(marks(sheet)).capitalize()
    return discord.Embed(
        title=fitted(sheet.name, 250), description=f"*{said}*" if said else None, colour=COLOUR
    )


def _mark(line: Entry) -> str:
    return " 🤫" if line.audience else ""


def _stat_blocks(stats: list[Entry], layout: Layout) -> list[tuple[str, list[str], str]]:
    """`Fighting (Brawl)` goes where Fighting does, and `Strength` where STR does."""
    rest, groups = list(stats), []
    for heading, names in layout.items():
        meant = (synonyms(plain_name(name)) for name in names)
        listed = list(dict.fromkeys(each for name in meant for each in rest if plain_name(each.name) in name))
        rest = [each for each in rest if each not in listed]
        groups.append((plain(heading), listed, any(len(each.text) > _PHRASE for each in listed)))
    return [
        (heading, [_stat(each, is_wordy=is_wordy) for each in listed], "\n" if is_wordy else " · ")
        for heading, listed, is_wordy in (*groups, ("Stats", rest, False))
    ]


def _stat(line: Entry, *, is_wordy: bool) -> str:
    if is_wordy:
        return f"**{plain(line.name)}:** {plain(line.text)}{_mark(line)}"
    return f"{plain(line.name)}\u00a0**{plain(line.text)}**{_mark(line)}"


def _fields(sheet: Sheet, layout: Layout) -> list[tuple[str, str, int]]:
    """Each one's name and text, and how many items it lists."""
    resources, stats, conditions, money, items = (
        sheet.section(each)
        for each in (Section.RESOURCE, Section.STAT, Section.CONDITION, Section.MONEY, Section.ITEM)
    )
    blocks = [
        ("Resources", [resource_line(each) + _mark(each) for each in resources], "\n"),
        ("Conditions", [plain(each.name) + _mark(each) for each in conditions], " · "),
        *_stat_blocks(stats, layout),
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
