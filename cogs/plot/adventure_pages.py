"""The embeds of the host's view of an adventure: its files, a list of entries or visits, and one entry."""

from collections.abc import Sequence

import discord

from bot.domain.adventure import AdventureEntry, Visit
from bot.engine.plot.adventure_hosting import KIND_TITLES, AdventureOverview, OpenedEntry, counts_text, deeds
from bot.engine.text import one_line, pieces
from bot.formats.adventures.manuscript import unmarked
from cogs.plot.reading_offer import progress_text
from cogs.ui.answers import COLOUR, plain
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import Page

TITLE = "📕 Adventure"
_SPOILED = "Showing the GM's secrets"
_TEXT_A_PAGE = 1400  # which escapes can double
_NONE = (
    "This campaign has no written adventure. `/campaign import as:adventure` takes one in Markdown, text, PDF or "
    "DOCX, and keeps it from the players."
)


def _embed(title: str, text: str, *notes: str) -> discord.Embed:
    embed = discord.Embed(title=title, description=text, colour=COLOUR)
    return embed.set_footer(text=" · ".join(filter(None, notes)))


def files_embed(seen: AdventureOverview, files: Sequence[str], page: Page, *, spoiled: bool) -> discord.Embed:
    """Draw some of the files with their counts, and the reading's progress. It spoils nothing."""
    if not files:
        return _embed(TITLE, _NONE)
    lines = [f"**{fitted(each, 200)}**\n{counts_text(seen.files[each])}" for each in files]
    hint = _SPOILED if spoiled else "Its text stays hidden unless you press Spoil me"
    embed = _embed(TITLE, "\n".join(lines), page.note, hint)
    return embed.add_field(name="Reading", value=progress_text(seen.progress)[:1024])


def _name(entry: AdventureEntry) -> str:
    return f"{entry.name} ×{entry.count:,}" if entry.count > 1 else entry.name


def entries_embed(title: str, entries: Sequence[AdventureEntry], page: Page) -> discord.Embed:
    """Draw a page of entries, each with its gist or how it begins."""
    lines = [
        f"**{fitted(_name(each), 100)}**\n{fitted(one_line(each.gist or unmarked(each.text[:400])), 90)}".strip()
        for each in entries
    ]
    return _embed(f"📕 {title}", "\n".join(lines) or "There are none.", page.note, _SPOILED)


def visits_embed(visits: Sequence[Visit], page: Page) -> discord.Embed:
    """Draw a page of visits, with what was killed and taken in each."""
    lines = [
        "\n".join(
            [
                f"**{fitted(each.name, 80)}** · turn {each.turn:,}",
                *(fitted(line, 140) for line in deeds(each)),
            ]
        )
        for each in visits
    ]
    return _embed(
        "📕 Visited", "\n".join(lines) or "The party has been nowhere in it yet.", page.note, _SPOILED
    )


def entry_embed(opened: OpenedEntry, wanted: int) -> tuple[discord.Embed, Page]:
    """Draw one page of an entry's text with its citation, and say which page that is."""
    entry = opened.entry
    parts = [*pieces(unmarked(entry.text), _TEXT_A_PAGE)] or [""]
    page = Page.nearest(wanted, len(parts))
    embed = _embed(
        fitted(_name(entry), 200), plain(parts[page.number]), page.note, fitted(entry.citation, 250, str)
    )
    fields = {
        "Also called": (", ".join(entry.aliases), 150),
        "In short": (entry.gist, 450),
        "The party": (
            "\n".join(
                line for each in opened.visits for line in (f"Here in turn {each.turn:,}", *deeds(each))
            ),
            400,
        ),
    }
    for kind, title in KIND_TITLES.items():
        fields[title] = ("; ".join(_name(each) for each in opened.inside if each.kind is kind), 220)
    for title, (text, limit) in fields.items():
        if text.strip():
            embed.add_field(name=title, value=fitted(text, limit), inline=False)
    return embed, page
