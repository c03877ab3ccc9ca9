"""What the pages of the GM's screen share."""

import discord

from bot.domain.errors import LongtaleError
from bot.engine.table.table import Table
from cogs.core.lookups import member_on
from cogs.ui.controls import Control, Item, Press

SCREEN_NAME = "gm_screen"


def back_button(table: Table, row: int | None = None) -> Item:
    """Make the button that leads back to the screen's first page, which itself leads to every page."""
    return Control(SCREEN_NAME).button(table, "◀ Back", "back", row=row)


async def chosen_member(press: Press) -> discord.Member:
    """Fetch the member whom a select or a button names, or refuse one who has left."""
    if member := await member_on(
        press.interaction.guild, press.chosen[0] if press.chosen else press.argument
    ):
        return member
    raise LongtaleError("That person is no longer on this server.")


def gm_names(table: Table) -> str:
    """Name a table's human GMs, as mentions."""
    return ", ".join(f"<@{each}>" for each in table.options.gm_ids) or "Nobody"
