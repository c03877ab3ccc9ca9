"""`/campaign rules`: reading and replacing the rules that the GM plays by."""

import discord

from bot.engine.party import table_rules
from bot.engine.permissions import may
from bot.engine.table.table import Table
from cogs.campaign.group import campaign
from cogs.campaign.own_system import DESCRIBE_SYSTEM
from cogs.campaign.system_parts import page_embed
from cogs.core.admission import Admission, Branches
from cogs.core.client import Interaction
from cogs.core.lookups import table_and_person
from cogs.ui.answers import COLOUR, answer
from cogs.ui.controls import Press, control, text_field, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.splitting import length

_MESSAGE_LIMIT = 6000  # of all the embeds of one message


@campaign.command(description="Read the rules that the GM plays by. The host can add to them or replace them")
async def rules(interaction: Interaction) -> None:
    """Show the rules, with an Edit button for the host."""
    table, person = await table_and_person(interaction)
    await _show(interaction, table, editable=may(person, table.campaign))


async def _show(interaction: Interaction, table: Table, *, editable: bool) -> None:
    book, embeds = await table_rules.rulebook(table), []
    if book.system:
        embeds.append(page_embed(book.system, is_shipped=book.is_shipped))
    if book.text:
        title = "House rules" if book.system else "This table's rules"
        embeds.append(discord.Embed(title=title, description=fitted(book.text, 4096), colour=COLOUR))
    if sum(length(f"{each.title}{each.description}") for each in embeds) > _MESSAGE_LIMIT:
        await answer(interaction, embed=embeds.pop(0))
    buttons = [EDIT_RULES.button(table, "Edit"), DESCRIBE_SYSTEM.button(table, "Our own system…")]
    await answer(interaction, embeds=embeds, view=view_of(*buttons * editable))


@control("edit_rules", admits=Admission(branches=Branches.PLAYED_ANYWHERE))
async def EDIT_RULES(press: Press) -> None:
    """Open the form for the house rules, or with no system chosen for the whole rules."""
    text, _ = await table_rules.rules_of(press.table)
    if press.table.options.system:
        title = label = "House rules"
        hint = "The GM reads these after the system's page. They do not change what code rolls"
    else:
        title, label, hint = (
            "The rules",
            "Rules",
            "Name a game, or write your own. Empty it to have the default back",
        )
    field = text_field("rules", label, text, hint=hint)
    await press.interaction.response.send_modal(SAVE_RULES.form(press.table, title, [field]))


@control("save_rules", admits=Admission(branches=Branches.PLAYED_ANYWHERE))
async def SAVE_RULES(press: Press) -> None:
    """Replace the rules, and show them."""
    await table_rules.replace_rules(press.table, press.person, press.fields["rules"])
    await _show(press.interaction, press.table, editable=True)
