"""The card that starts a campaign. Every choice on it can be skipped."""

import discord

from bot.domain.campaign import Lethality, Tone
from bot.engine.party import hosting, moves
from bot.engine.permissions import require
from bot.engine.prompts import scenarios
from bot.engine.state.sheets import creation
from bot.engine.table.table import Table
from cogs.core.admission import MOVE
from cogs.party.newcomer import greeted_if_late
from cogs.sheets.sheet_panel import DESCRIBE, ready_made_options, show_sheet
from cogs.ui.answers import COLOUR, plain, update
from cogs.ui.controls import Press, control, option, text_field, view_of
from cogs.ui.embed_parts import fitted

_OWN = "own"
TONES = {
    Tone.HEROIC: "Bold deeds and real stakes",
    Tone.LIGHT: "Wit, warmth and misadventure",
    Tone.GRIM: "Scarcity and hard bargains",
    Tone.EERIE: "Quiet dread and wrong details",
}
LETHALITIES = {
    Lethality.GENTLE: "Characters never die",
    Lethality.FAIR: "Death is possible, after a clear warning",
    Lethality.DEADLY: "The dice decide",
}


async def card(table: Table) -> discord.Embed:
    """Draw the setup card: the scenario, host, tone and lethality."""
    options = table.options
    chosen = scenarios().get(options.scenario or "")
    premise = fitted(await hosting.premise(table), 1500)
    about = f"**{chosen.title}**\n{chosen.pitch}" if chosen else premise
    embed = discord.Embed(
        title=plain(table.campaign.name),
        description=about or "Choose a scenario, or let the GM invent one around your first move.",
        colour=COLOUR,
    )
    embed.add_field(name="Host", value=f"<@{table.campaign.host_id}>")
    embed.add_field(name="Tone", value=options.tone.title())
    embed.add_field(name="Lethality", value=options.lethality.title())
    return embed.set_footer(
        text="Press Begin, or just type what your character does. /help explains the rest."
    )


def choices(table: Table) -> discord.ui.View:
    """Make the card's selects and buttons, with the present choices marked."""
    now = table.options
    plots = [
        option(each.title, key, each.pitch, chosen=key == now.scenario) for key, each in scenarios().items()
    ]
    tones = [option(f"Tone: {key}", key, hint, chosen=key is now.tone) for key, hint in TONES.items()]
    risks = [
        option(f"Lethality: {key}", key, hint, chosen=key is now.lethality)
        for key, hint in LETHALITIES.items()
    ]
    return view_of(
        SCENARIO.select(
            table, "Scenario", [*plots, option("Our own premise…", _OWN, "Describe it yourself")]
        ),
        OPTION.select(table, "Tone", tones, "tone"),
        OPTION.select(table, "Lethality", risks, "lethality"),
        CHARACTER.select(table, "Pick a ready-made character", ready_made_options(table)),
        DESCRIBE.button(table, "Describe my character"),
        BEGIN.button(table, "Begin", style=discord.ButtonStyle.success),
    )


async def _redraw(press: Press) -> None:
    await update(press.interaction, embed=await card(press.table), view=choices(press.table))


@control("scenario")
async def SCENARIO(press: Press) -> None:
    """Take a ready-made scenario, or open the form for the table's own premise."""
    table = press.table
    require(press.person, table.campaign, "choose the scenario")
    await hosting.require_unopened(table)
    if press.chosen[0] != _OWN:
        await hosting.choose_scenario(table, press.person, press.chosen[0])
        await _redraw(press)
        return
    written = "" if table.options.scenario else await hosting.premise(table)
    premise = text_field("premise", "Premise", written, hint="Where are we, who are we, and what is wrong?")
    await press.interaction.response.send_modal(PREMISE.form(table, "Your own premise", [premise]))


@control("premise")
async def PREMISE(press: Press) -> None:
    """Save the table's own premise."""
    require(press.person, press.table.campaign, "choose the scenario")
    await hosting.require_unopened(press.table)  # it may have begun while the form was open
    await hosting.choose_scenario(press.table, press.person, None, press.fields["premise"])
    await _redraw(press)


@control("setup_option")
async def OPTION(press: Press) -> None:
    """Save the tone or the lethality."""
    await hosting.set_options(press.table, press.person, **{press.argument: press.chosen[0]})
    await _redraw(press)


@control("setup_character")
async def CHARACTER(press: Press) -> None:
    """Give the person a ready-made character, and show them its sheet."""
    async with greeted_if_late(press.interaction, press.table):
        sheet = await creation.pick(press.table, press.person, press.chosen[0])
        await _redraw(press)
        await show_sheet(press.interaction, press.table, press.person, sheet.id)


@control("begin", admits=MOVE)
async def BEGIN(press: Press) -> None:
    """Have the GM open the story."""
    await moves.begin(press.table, press.person)
    await press.interaction.response.defer()
