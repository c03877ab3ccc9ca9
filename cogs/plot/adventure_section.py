"""The section of `/world` that shows the host the adventure, and its controls."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import discord

from bot.domain.adventure import AdventureKind
from bot.domain.errors import LongtaleError
from bot.engine.plot import adventure_hosting, adventure_reading_offer
from bot.engine.plot.adventure_hosting import KIND_TITLES, AdventureOverview, counts_text
from bot.engine.text import one_line
from cogs.core.admission import READING
from cogs.plot import adventure_pages
from cogs.plot.reading_offer import OFFER
from cogs.ui.answers import update
from cogs.ui.controls import Item, Press, control, option, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import ARROWS, Page
from cogs.world.world_panel import Drawn, Look, WorldSection, look_of, redraw

_KEY = "adventure"
_FILES, _VISITS = "files", "visits"
_A_PAGE = 10


@dataclass(frozen=True, slots=True)
class _Browsing(Look):
    """A look at one list of the adventure, or at one entry of that list."""

    shelf: str = _FILES  # or the visits, or a kind of entry
    entry: str = ""  # its key
    part: int = 0  # the page of its text

    def to(self, **changes: str | int) -> str:
        """Write this look with some changes, as a control's argument."""
        look = replace(self, **changes)  # type: ignore[arg-type]
        return f"{look}:{look.shelf}:{look.entry}:{look.part}"


def _browsing(press: Press) -> _Browsing:
    look, (shelf, entry, part, *_) = look_of(press)
    return _Browsing(look.table, look.person, _KEY, look.page, look.spoiled, shelf, entry, int(part))


async def _draw(given: Look) -> Drawn:
    is_plain = not (isinstance(given, _Browsing) and given.spoiled)
    look = _Browsing(given.table, given.person, _KEY, given.page, given.spoiled) if is_plain else given
    assert isinstance(look, _Browsing)
    seen = await adventure_hosting.overview(look.table, look.person)
    if look.entry:
        return await _entry(look)
    if look.shelf == _FILES or not seen.files:
        embed, items = _files(look, seen)
    else:
        embed, items = await (_visits(look) if look.shelf == _VISITS else _entries(look, seen))
    return embed, [*_shelves(look, seen), *items]


def _shelves(look: _Browsing, seen: AdventureOverview) -> list[Item]:
    if not (look.spoiled and seen.files):
        return []
    counts = seen.counts
    kinds = {kind.value: f"{title} ({counts[kind]:,})" for kind, title in KIND_TITLES.items() if counts[kind]}
    shelves = {_FILES: "Files", **kinds, _VISITS: "Visited, killed and taken"}
    choices = [option(title, key, chosen=key == look.shelf) for key, title in shelves.items()]
    return [SHELF.select(look.table, "Browse", choices, look.to())]


def _pager(look: _Browsing, page: Page) -> list[Item]:
    return ARROWS.buttons(BROWSE, look.table, page, lambda to, way: f"{look.to(page=to)}:{way}")


def _files(look: _Browsing, seen: AdventureOverview) -> Drawn:
    table, progress = look.table, seen.progress
    page = Page.of_list(look.page, len(seen.files), _A_PAGE)
    files = [*seen.files][page.number * _A_PAGE :][:_A_PAGE]
    items: list[Item] = []
    if files:
        choices = [option(fitted(each, 100, str) or "…", _mark(each)) for each in files]
        items.append(REMOVE.select(table, "Remove a file…", choices, look.to()))
    items += _pager(look, page)
    if progress.unasked:
        items.append(OFFER.button(table, "Have it read…"))
    if progress.due:
        items.append(CARRY_ON.button(table, "Try again" if progress.trouble else "Refresh", look.to()))
        items.append(STOP.button(table, "Stop reading", look.to()))
    return adventure_pages.files_embed(seen, files, page, spoiled=look.spoiled), items


async def _entries(look: _Browsing, seen: AdventureOverview) -> Drawn:
    kind = AdventureKind(look.shelf)
    page = Page.of_list(look.page, seen.counts[kind], _A_PAGE)
    found = await adventure_hosting.entries(
        look.table, look.person, kind, spoiled=look.spoiled, limit=_A_PAGE, skip=page.number * _A_PAGE
    )
    choices = [
        option(fitted(one_line(each.name), 100, str) or "…", each.key, fitted(each.citation, 100, str))
        for each in found
    ]
    opener = [OPEN.select(look.table, "Open one", choices, look.to(page=page.number))] if found else []
    return adventure_pages.entries_embed(KIND_TITLES[kind], found, page), [*opener, *_pager(look, page)]


async def _visits(look: _Browsing) -> Drawn:
    visits = await adventure_hosting.visits(look.table, look.person, spoiled=look.spoiled)
    page = Page.of_list(look.page, len(visits), _A_PAGE)
    return adventure_pages.visits_embed(visits[page.number * _A_PAGE :][:_A_PAGE], page), _pager(look, page)


async def _entry(look: _Browsing) -> Drawn:
    table = look.table
    opened = await adventure_hosting.open_entry(table, look.person, look.entry, spoiled=look.spoiled)
    embed, page = adventure_pages.entry_embed(opened, look.part)
    turning = ARROWS.buttons(BROWSE, table, page, lambda to, way: f"{look.to(part=to)}:{way}")
    return embed, [BROWSE.button(table, "Back", look.to(entry="", part=0)), *turning]


def _mark(file: str) -> str:
    """A file's name can be too long for a control."""
    return blake2b(file.encode(), digest_size=8).hexdigest()


async def _marked(press: Press, mark: str) -> tuple[str, AdventureOverview]:
    seen = await adventure_hosting.overview(press.table, press.person)
    file = next((each for each in seen.files if _mark(each) == mark), None)
    if file is None:
        raise LongtaleError("That file is no longer part of the adventure.")
    return file, seen


@control("adventure_go", admits=READING)
async def BROWSE(press: Press) -> None:
    """Go to the list, entry and page in the argument."""
    await redraw(press.interaction, _browsing(press))


@control("adventure_shelf", admits=READING)
async def SHELF(press: Press) -> None:
    """Go to the list that was chosen."""
    await redraw(press.interaction, replace(_browsing(press), shelf=press.chosen[0], page=0))


@control("adventure_open", admits=READING)
async def OPEN(press: Press) -> None:
    """Open the entry that was chosen."""
    await redraw(press.interaction, replace(_browsing(press), entry=press.chosen[0]))


@control("adventure_carry_on")
async def CARRY_ON(press: Press) -> None:
    """Show how far the reading has come, and have it go on if it was held up."""
    adventure_reading_offer.carry_on(press.table, press.person)
    await redraw(press.interaction, _browsing(press))


@control("adventure_stop")
async def STOP(press: Press) -> None:
    """Stop the reading."""
    await adventure_reading_offer.stop(press.table, press.person)
    await redraw(press.interaction, _browsing(press))


@control("adventure_remove")
async def REMOVE(press: Press) -> None:
    """Ask whether to remove the file that was chosen."""
    (file, seen), look = await _marked(press, press.chosen[0]), _browsing(press)
    text = (
        f"Remove **{fitted(file, 300)}** from the adventure? The GM loses its {counts_text(seen.files[file])}, and "
        "any reading of them. The story so far stays, and so does what the GM has planned."
    )
    sure = REMOVED.button(
        press.table, "Remove", f"{look.to()}:{_mark(file)}", style=discord.ButtonStyle.danger
    )
    await update(
        press.interaction, text, view=view_of(sure, BROWSE.button(press.table, "Keep it", look.to()))
    )


@control("adventure_removed")
async def REMOVED(press: Press) -> None:
    """Remove the file that was asked about."""
    file, _ = await _marked(press, press.argument.rpartition(":")[2])
    await adventure_hosting.remove_file(press.table, press.person, file)
    await redraw(press.interaction, _browsing(press))


SECTION = WorldSection(_KEY, "Adventure", "📕", _draw, is_hosts=True)
