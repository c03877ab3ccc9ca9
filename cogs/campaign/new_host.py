"""Announcing a new host, and their agreement to pay for the campaign."""

import discord

from bot.engine.party import hosting
from bot.engine.table.table import Table
from cogs.core.admission import Admission, Branches, Where
from cogs.core.client import Interaction
from cogs.ui.answers import answer, plain, small, update
from cogs.ui.controls import Item, Press, control, view_of


async def announce(interaction: Interaction, table: Table) -> None:
    """Tell the table who its host now is, and ask for their agreement where hosts pay."""
    text = f"<@{table.campaign.host_id}> is now the host."
    if items := agreement(table):
        text += "\n" + small("The campaign uses their plan and credits only once they agree.")
    await answer(interaction, text, private=False, view=view_of(*items) if items else discord.utils.MISSING)


def agreement(table: Table) -> list[Item]:
    """Make the button for a host who has yet to agree, if there is anything to pay."""
    is_due = table.house.policy.has_credits and not table.campaign.host_agreed
    return [AGREE.button(table, "Agree to host", style=discord.ButtonStyle.primary)] if is_due else []


@control("agree_to_host", admits=Admission(where=Where.ANY_CHANNEL, branches=Branches.ANY))
async def AGREE(press: Press) -> None:
    """Record that the new host agrees to the use of their plan and credits."""
    await hosting.agree_to_host(press.table, press.person)
    await update(
        press.interaction, f"{plain(press.person.name)} hosts this campaign, with their plan and credits."
    )
