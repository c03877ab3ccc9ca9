"""The card that starts a campaign. Every choice on it can be skipped."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import discord

from bot.domain.campaign import Lethality, Tone
from bot.domain.errors import LongtaleError
from bot.engine.party import hosting, moves, setup_state
from bot.engine.party.option_labels import PACES
from bot.engine.permissions import require
from bot.engine.prompts import scenarios
from bot.engine.state.sheets import creation
from bot.engine.state.systems import choosing
from bot.engine.table import live_messages
from bot.engine.table.live_messages import LiveName
from bot.engine.table.table import Table
from cogs.campaign.setup_embed import card as card
from cogs.campaign.system_parts import open_form, systems_offered
from cogs.core.admission import MOVE
from cogs.core.client import Interaction, Longtale
from cogs.delivery.live_message import Content, LiveMessage
from cogs.delivery.posting import UNREACHABLE, digest
from cogs.human_gm.screen import SCREEN
from cogs.party.newcomer import greeted_if_late
from cogs.sheets.sheet_panel import CHARACTERS_CHANGED, DESCRIBE, ready_made_select, show_sheet, ways_to_5e
from cogs.ui.answers import answer, notice_text, update
from cogs.ui.controls import Press, control, option, text_field, view_of

_OWN = "own"
_DESCRIBED = "described"
_OWN_HINT = "Describe it or paste house rules, and the GM drafts it"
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
_WAYS: dict[str, Mapping[Any, str]] = {
    "pace": {key: hint for key, (_, hint) in PACES.items()},
    "tone": TONES,
    "lethality": LETHALITIES,
}


def choices(table: Table) -> discord.ui.View:
    """Make the card's selects and buttons, with the present choices marked."""
    now = table.options
    plots = [
        option(each.title, key, each.pitch, chosen=key == now.scenario) for key, each in scenarios().items()
    ]
    systems = [
        option(f"System: {title}", key, pitch, chosen=key == now.system)
        for key, (title, pitch) in systems_offered(now).items()
    ]
    # A select can mark only one choice, and this one holds three settings.
    ways = [
        option(f"{name.title()}: {key}{' ✓' * (key is getattr(now, name))}", key, hint)
        for name, hints in _WAYS.items()
        for key, hint in hints.items()
    ]
    system = SYSTEM.select(table, "Game system", [*systems, option("Our own system…", _DESCRIBED, _OWN_HINT)])
    characters = [
        *ready_made_select(CHARACTER, table),
        *ways_to_5e(table),
        DESCRIBE.button(table, "Describe my character"),
    ]
    if now.human_gm:
        return view_of(
            system, *characters, SCREEN.button(table, "GM screen", style=discord.ButtonStyle.primary)
        )
    return view_of(
        SCENARIO.select(
            table, "Scenario", [*plots, option("Our own premise…", _OWN, "Describe it yourself")]
        ),
        system,
        OPTION.select(table, "Pace, tone and lethality", ways, ",".join(_WAYS)),
        *characters,
        BEGIN.button(table, "Begin", style=discord.ButtonStyle.success),
    )


async def post(interaction: Interaction, table: Table) -> None:
    """Answer with the card, for everyone to see."""
    drawn = await _drawn(table)
    message_id = await answer(interaction, private=False, embed=drawn.embed, view=choices(table))
    await setup_state.card_is_at(table, message_id, drawn.digest)


async def _content(table: Table) -> Content:
    """With no card, or once the story opens, it is what was last shown, so that nothing is posted or removed."""
    if not await setup_state.has_open_card(table):
        last = await live_messages.shown(table, LiveName.SETUP_CARD)
        return Content(digest=last.digest if last else "", is_blank=True)
    return await _drawn(table)


async def _drawn(table: Table) -> Content:
    embed, items = await card(table), choices(table).children
    return Content(
        digest=digest(embed.to_dict(), [each.to_component_dict() for each in items]), embed=embed, items=items
    )


SETUP_CARD = LiveMessage(LiveName.SETUP_CARD, "set-up card", _content)


async def refresh(client: discord.Client, table: Table) -> None:
    """Bring the card up to date with something that was chosen away from it."""
    if await setup_state.has_open_card(table):
        with suppress(*UNREACHABLE):
            await SETUP_CARD.sync(client, table)


async def announce(interaction: Interaction, table: Table, change: choosing.SystemChange) -> None:
    """Tell the table of a system that was chosen away from the card, and redraw the card."""
    is_here = str(interaction.channel_id) == table.branch.channel_id
    await answer(interaction, notice_text(str(change)), private=not is_here)
    await refresh(interaction.client, table)


async def _redraw(press: Press) -> None:
    await update(press.interaction, embed=await card(press.table), view=choices(press.table))
    await live_messages.mark_stale(press.table, LiveName.SETUP_CARD)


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


@control("setup_system")
async def SYSTEM(press: Press) -> None:
    """Play by a system, or open the form for the table's own."""
    table = press.table
    require(press.person, table.campaign, choosing.ACTION)
    if await moves.has_begun(table):  # a stray tap on an old card
        raise LongtaleError("The story has begun. Change its game system in `/campaign settings`.")
    if press.chosen[0] == _DESCRIBED:
        await open_form(press.interaction, table, press.person)
        return
    change = await choosing.choose(table, press.person, press.chosen[0])
    await _redraw(press)
    if change.done:
        await answer(press.interaction, notice_text(str(change)), private=False)


@control("setup_option")
async def OPTION(press: Press) -> None:
    """Save the pace, the tone or the lethality, whichever the choice is one of."""
    name = next(name for name, hints in _WAYS.items() if press.chosen[0] in hints)
    await hosting.set_options(press.table, press.person, **{name: press.chosen[0]})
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


async def setup(bot: Longtale) -> None:
    """Have the card follow the characters that are made away from it."""
    bot.add_listener(partial(refresh, bot), f"on_{CHARACTERS_CHANGED}")
