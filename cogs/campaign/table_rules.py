"""`/campaign rules`: reading and replacing the rules that the GM plays by."""

import discord

from bot.engine.party import table_rules
from bot.engine.permissions import may
from bot.engine.table.table import Table
from cogs.campaign.group import campaign
from cogs.core.admission import Admission, Branches
from cogs.core.client import Interaction
from cogs.core.lookups import table_and_person
from cogs.ui.answers import COLOUR, answer
from cogs.ui.controls import Press, control, text_field, view_of
from cogs.ui.embed_parts import fitted


@campaign.command(description="Read the rules that the GM plays by. The host can replace them")
async def rules(interaction: Interaction) -> None:
    """Show the rules, with an Edit button for the host."""
    table, person = await table_and_person(interaction)
    await _show(interaction, table, editable=may(person, table.campaign))


async def _show(interaction: Interaction, table: Table, *, editable: bool) -> None:
    text, is_own = await table_rules.rules_of(table)
    embed = discord.Embed(
        title="This table's rules" if is_own else "The rules",
        description=fitted(text, 4096) if is_own else text,
        colour=COLOUR,
    )
    await answer(interaction, embed=embed, view=view_of(*[EDIT_RULES.button(table, "Edit")] * editable))


@control("edit_rules", admits=Admission(branches=Branches.PLAYED_ANYWHERE))
async def EDIT_RULES(press: Press) -> None:
    """Open the form for the rules, filled with the present ones."""
    text, _ = await table_rules.rules_of(press.table)
    field = text_field(
        "rules", "Rules", text, hint="Name a game, or write your own. Empty it to have the default back"
    )
    await press.interaction.response.send_modal(SAVE_RULES.form(press.table, "The rules", [field]))


@control("save_rules", admits=Admission(branches=Branches.PLAYED_ANYWHERE))
async def SAVE_RULES(press: Press) -> None:
    """Replace the rules, and show them."""
    await table_rules.replace_rules(press.table, press.person, press.fields["rules"])
    await _show(press.interaction, press.table, editable=True)
