"""The offer of a standard model, under the notice that a metered one could not be paid for."""

from contextlib import suppress

import discord

from bot.domain.errors import LongtaleError
from bot.engine.admin import server_settings
from bot.engine.billing import credits
from bot.engine.party import moves
from bot.engine.table.table import Table
from cogs.ui.answers import plain, update
from cogs.ui.controls import Item, Press, control


def offer(table: Table) -> list[Item]:
    """Make the button that switches to a standard model, if the host's credits are what is lacking."""
    name = credits.model_to_offer(table)
    return [SWITCH.button(table, f"Switch to {name}", style=discord.ButtonStyle.primary)] if name else []


@control("standard_model")
async def SWITCH(press: Press) -> None:
    """Leave the metered model, and try the waiting turn again."""
    await press.interaction.response.defer()
    name = await server_settings.leave_metered_model(press.table, press.person)
    await update(press.interaction, f"The GM is now **{plain(name)}**, which needs no credits.")
    with suppress(LongtaleError):  # if no move is waiting
        await moves.try_again(press.table)
