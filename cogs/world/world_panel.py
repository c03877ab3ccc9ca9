"""The frame of `/world`: a menu of sections, and the host's switch for secrets."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

import discord

from bot.domain.people import Person, Viewer
from bot.engine.permissions import may
from bot.engine.state.editor import viewer_for
from bot.engine.table.table import Table
from cogs.core.admission import READING
from cogs.core.client import Interaction
from cogs.ui.answers import answer, update
from cogs.ui.controls import Item, Press, control, option, view_of


@dataclass(frozen=True, slots=True)
class Look:
    """Who is looking at what. As a control's argument it is `str(look)`, which more can follow after a colon."""

    table: Table
    person: Person
    section: str = "scene"
    page: int = 0
    spoiled: bool = False

    def __str__(self) -> str:
        return f"{self.section}:{self.page}:{int(self.spoiled)}"

    @property
    def viewer(self) -> Viewer:
        """What the person may see. Asked at every press, so an open panel shows no secret to a former host."""
        return viewer_for(self.table, self.person, spoiled=self.spoiled)

    def at(self, page: int) -> str:
        """Write the same look at another page, as a control's argument."""
        return str(replace(self, page=page))


Drawn = tuple[discord.Embed, Sequence[Item]]


@dataclass(frozen=True, slots=True)
class WorldSection:
    """One section of `/world`: its entry in the menu, and how it is drawn."""

    key: str
    title: str
    emoji: str
    draw: Callable[[Look], Awaitable[Drawn]]  # its components may take three rows
    is_hosts: bool = False  # only the host's menu lists it


# Filled by cogs/world/commands.py: a section's module imports this one.
SECTIONS: list[WorldSection] = []


def look_of(press: Press) -> tuple[Look, list[str]]:
    """Read the look in a control's argument, and whatever follows it."""
    section, page, spoiled, *rest = press.argument.split(":")
    return Look(press.table, press.person, section, int(page), spoiled == "1"), rest


async def open_world(interaction: Interaction, look: Look) -> None:
    """Answer with the panel, in a new private message."""
    embed, view = await _panel(look)
    await answer(interaction, embed=embed, view=view)


async def redraw(interaction: Interaction, look: Look) -> None:
    """Draw the panel again, in the message whose control was used."""
    embed, view = await _panel(look)
    await update(interaction, embed=embed, view=view)


async def _panel(look: Look) -> tuple[discord.Embed, discord.ui.View]:
    table, spoiled = look.table, look.viewer.sees_hidden
    embed, items = await next(each for each in SECTIONS if each.key == look.section).draw(look)
    menu = [
        option(f"{each.emoji} {each.title}", each.key, chosen=each.key == look.section)
        for each in SECTIONS
        if may(look.person, table.campaign) or not each.is_hosts
    ]
    switch = []
    if may(look.person, table.campaign):
        other = replace(look, page=0, spoiled=not spoiled)
        switch = [GO.button(table, "Hide secrets" if spoiled else "Spoil me", f"{other}:switch", emoji="🙈")]
    return embed, view_of(SECTION.select(table, "Section", menu, look), *items, *switch)


@control("world", admits=READING)
async def WORLD(press: Press) -> None:
    """Open the panel from the pinned tracker."""
    await open_world(press.interaction, Look(press.table, press.person))


@control("world_go", admits=READING)
async def GO(press: Press) -> None:
    """Go to the section and page in the argument, with secrets shown or not."""
    await redraw(press.interaction, look_of(press)[0])


@control("world_section", admits=READING)
async def SECTION(press: Press) -> None:
    """Go to the section that was chosen from the menu."""
    await redraw(press.interaction, replace(look_of(press)[0], section=press.chosen[0], page=0))
