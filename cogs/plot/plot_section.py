"""The section of `/world` that shows the plot, to a host who asks to be spoiled."""

import discord

from bot.engine.plot.plot_view import plot_for
from cogs.ui.answers import COLOUR, plain
from cogs.ui.paging import ARROWS, Page
from cogs.ui.splitting import split
from cogs.world.world_panel import GO, Drawn, Look, WorldSection

_PAGE_LENGTH = 1800  # about two screens of a phone


async def _draw(look: Look) -> Drawn:
    view = await plot_for(look.table, look.person, spoiled=look.spoiled)
    text = "\n\n".join(
        "\n".join([f"**{title}**", *map(_line, lines)]) for title, lines in view.sections.items()
    )
    hint = "It is hidden from you too, until you press **Spoil me**." * (view.has_plot and not look.spoiled)
    pages = split(text, _PAGE_LENGTH) or [f"{view.status} {hint}".strip()]
    page = Page.wrapped(look.page, len(pages))
    embed = discord.Embed(title="🎭 Plot", description=pages[page.number], colour=COLOUR)
    embed.set_footer(text=" · ".join(filter(None, [page.note, view.status if text else ""])) or None)
    return embed, ARROWS.buttons(GO, look.table, page, lambda to, way: f"{look.at(to)}:{way}")


def _line(text: str) -> str:
    """An item of a list. A conclusion's clues are a list under it."""
    return f"  - {plain(text[2:])}" if text.startswith("- ") else f"- {plain(text)}"


SECTION = WorldSection("plot", "Plot", "🎭", _draw, is_hosts=True)
