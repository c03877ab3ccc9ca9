"""`/campaign`: starting a campaign, and what its host can do."""

import discord
from discord import app_commands

from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.game import NAME_LIMIT
from bot.engine.human_gm import seats
from bot.engine.party import hosting, table_rules
from bot.engine.permissions import require_host
from bot.engine.state.systems import choosing
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.text import clip, plural
from cogs.campaign import new_host, reopening, setup_card
from cogs.campaign.group import campaign
from cogs.campaign.setup_embed import OWN_RULES
from cogs.campaign.system_parts import systems_offered
from cogs.core.admission import IN_ANY_CHANNEL, Admission, Branches, PrivateThread, Where, admits
from cogs.core.bot_permissions import lacking
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import latest_table_and_person, person_of, table_and_person
from cogs.human_gm.screen_parts import gm_names
from cogs.human_gm.seat import require_person
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.cancel import CANCEL
from cogs.ui.controls import Press, control, text_field, view_of

_EDITED = {
    ScenarioField.PLOT_ESSENTIALS: "What the GM must always know",
    ScenarioField.CONTENT_GUIDANCE: "What to keep out of the story, or off the page",
    ScenarioField.AI_INSTRUCTIONS: "How the GM should run and write the game",
    ScenarioField.STORY_BACKGROUND: "History and secrets. Players are not shown this",
    ScenarioField.AUTHORS_NOTE: "A short steer for the coming scenes. Players are not shown this",
}


@admits(Admission(private_thread=PrivateThread.MUST_JOIN))
@campaign.command(description="Start a campaign in this channel or thread")
@app_commands.describe(
    name="What to call it (default: this channel's name)",
    system="The rules to play by (default: choose on the card)",
    gm="A person to be the GM, while I only keep the notes (default: I am the GM)",
)
@app_commands.choices(
    system=[
        app_commands.Choice(name=clip(f"{title} · {pitch}", 100), value=key)
        for key, (title, pitch) in systems_offered().items()
    ]
)
async def start(
    interaction: Interaction,
    name: app_commands.Range[str, 1, NAME_LIMIT] | None = None,
    system: str | None = None,
    gm: discord.Member | None = None,
) -> None:
    """Start a campaign here and post its setup card, unless the bot lacks a permission that it cannot play without."""
    if missing := lacking(interaction, essential_only=True):
        await answer(interaction, missing)
        return
    gm_ids = [require_person(gm)] if gm and gm != interaction.client.user else []
    name = name or clip(getattr(interaction.channel, "name", "Adventure"), NAME_LIMIT)
    table = await interaction.client.game.start(
        str(interaction.guild_id), str(interaction.channel_id), person_of(interaction.user), name
    )
    if gm_ids:
        await seats.seat(table, person_of(interaction.user), gm_ids)
    await delivery_state.skip_to(table, interaction.id)
    await choosing.furnish(table, person_of(interaction.user), system)
    await setup_card.post(interaction, table)
    if missing := lacking(interaction):
        await answer(interaction, missing)


@campaign.command(description="Edit the scenario and the GM's instructions")
async def edit(interaction: Interaction) -> None:
    """Open the form for the scenario and the GM's instructions."""
    await _open_scenario(interaction, *await table_and_person(interaction))


@control("edit_scenario", admits=Admission(branches=Branches.PLAYED_ANYWHERE))
async def EDIT_SCENARIO(press: Press) -> None:
    """Open the scenario's form from the settings panel."""
    await _open_scenario(press.interaction, press.table, press.person)


async def _open_scenario(interaction: Interaction, table: Table, person: Person) -> None:
    texts = await hosting.scenario_texts(table, person)
    fields = [
        text_field(field, hosting.FIELD_TITLES[field], texts.get(field, ""), hint=hint)
        for field, hint in _EDITED.items()
    ]
    await interaction.response.send_modal(SAVE_SCENARIO.form(table, "Edit the scenario", fields))


@control("save_scenario", admits=Admission(branches=Branches.PLAYED_ANYWHERE))
async def SAVE_SCENARIO(press: Press) -> None:
    """Save the scenario's texts."""
    texts = {ScenarioField(name): text for name, text in press.fields.items()}
    await hosting.edit_scenario(press.table, press.person, texts)
    await answer(press.interaction, "Saved. The GM reads it from the next turn.")


@admits(Admission(where=Where.ANY_CHANNEL, private_thread=PrivateThread.TRY_TO_JOIN))
@campaign.command(description="See where the campaign stands")
async def status(interaction: Interaction) -> None:
    """Show the campaign's host, length and players, and any permission that the bot lacks here."""
    table, _ = await latest_table_and_person(interaction)
    now, options = await hosting.campaign_status(table), table.options
    system = (await table_rules.rulebook(table)).system
    last = f", the latest <t:{int(now.last_played)}:R>" if now.last_played else ""
    embed = discord.Embed(title=plain(table.campaign.name), description=lacking(interaction), colour=COLOUR)
    for name, value in {
        "Status": table.branch.status.title(),
        "Host": f"<@{table.campaign.host_id}>",
        **({"GM": gm_names(table)} if options.human_gm else {}),
        "Story": plural(now.turns, "turn") + last,
        "System": plain(system.title) if system else OWN_RULES,
        "Tone": f"{options.tone.title()}, {options.lethality}",
        "Waiting": plural(now.waiting, "move"),
        "Players": clip(plain(", ".join(now.players)), 1000) or "Nobody yet",
    }.items():
        embed.add_field(name=name, value=value)
    await answer(interaction, embed=embed, view=view_of(*new_host.agreement(table)))


@campaign.command(description="Pause the campaign: messages here stop being moves")
async def pause(interaction: Interaction) -> None:
    """Stop taking messages as moves, and tell the table."""
    await hosting.pause(*await table_and_person(interaction))
    await answer(
        interaction, "⏸️ Paused. Nothing said here is a move until `/campaign resume`.", private=False
    )


@admits(Admission(private_thread=PrivateThread.MUST_JOIN))
@campaign.command(description="Carry on a paused or ended campaign, or bring one here from a deleted channel")
@app_commands.describe(name="Which campaign (default: this channel's)")
@app_commands.autocomplete(name=reopening.campaign_choices)
async def resume(interaction: Interaction, name: app_commands.Range[str, 1, 200] | None = None) -> None:
    """Carry on this channel's campaign, or bring the named one here."""
    await reopening.resume_here(interaction, name)


@admits(IN_ANY_CHANNEL)
@campaign.command(description="End the campaign and free this channel. The story is kept")
async def end(interaction: Interaction) -> None:
    """End the campaign, and tell the table how to reopen it."""
    table, person = await table_and_person(interaction)
    await hosting.end(table, person)
    text = (
        f"**{plain(table.campaign.name)}** has ended. Its story is kept, and `/campaign resume` reopens it."
    )
    await answer(interaction, text, private=False)


@campaign.command(description="Hand the campaign to a new host")
@app_commands.describe(member="The new host")
async def host(interaction: Interaction, member: discord.Member) -> None:
    """Make another member the host, and announce it."""
    table, person = await table_and_person(interaction)
    if member.bot:
        raise LongtaleError("A bot cannot be the host.")
    await hosting.hand_over(table, person, person_of(member))
    await new_host.announce(interaction, table)


@admits(IN_ANY_CHANNEL)
@campaign.command(description="Erase the campaign for good")
async def delete(interaction: Interaction) -> None:
    """Ask the host to confirm erasing the campaign."""
    table, person = await latest_table_and_person(interaction)
    require_host(person, table.campaign, "delete the campaign")
    turns = plural((await hosting.campaign_status(table)).turns, "turn")
    await answer(
        interaction,
        f"Erase **{plain(table.campaign.name)}**, with its {turns} and every branch? This cannot be undone. "
        "Messages already in Discord stay.",
        view=view_of(
            DELETE.button(table, "Delete for good", style=discord.ButtonStyle.danger),
            CANCEL.button(table, "Cancel"),
        ),
    )


@control("delete_campaign", admits=Admission(where=Where.ANY_CHANNEL, branches=Branches.ANY))
async def DELETE(press: Press) -> None:
    """Erase the campaign and all its branches."""
    name = plain(press.table.campaign.name)
    await press.interaction.response.defer()
    await press.interaction.client.game.delete(press.table, press.person)
    await update(press.interaction, f"**{name}** has been deleted.")


async def setup(bot: Longtale) -> None:
    """Add `/campaign`, with the commands that other features put in its group."""
    bot.tree.add_command(campaign)
