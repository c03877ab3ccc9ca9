"""`/campaign system`: a host describes a game system, tries the draft, and plays by it."""

import asyncio

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.engine.permissions import require
from bot.engine.state.systems import choosing, drafting, trials
from bot.engine.state.systems.summary import summary_of
from bot.engine.table.table import Table
from bot.engine.wording.rolls import roll_line
from bot.formats.decoding import MB, no_larger
from bot.formats.recognise import read_rules
from cogs.campaign.group import campaign
from cogs.campaign.setup_card import announce
from cogs.campaign.system_parts import DRAFT_FORM, open_form, page_embed
from cogs.core.admission import REQUEST, admits
from cogs.core.client import Interaction
from cogs.core.lookups import table_and_person
from cogs.delivery.posting import UNREACHABLE
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import Press, control, view_of
from cogs.ui.embed_parts import fitted

_WITH_FILE = "file"
_PART_LENGTH = 650  # six parts and the trial rolls fit in one embed


@admits(REQUEST)
@campaign.command(description="Describe your own game system, or paste house rules, and try the GM's draft")
@app_commands.describe(
    file="Your rules as a text file, or a system's file to try (default: type them in a form)"
)
async def system(interaction: Interaction, file: discord.Attachment | None = None) -> None:
    """Open the form for describing a system, or draft one from an attached file."""
    table, person = await table_and_person(interaction)
    require(person, table.campaign, choosing.ACTION)
    if file is None:
        await open_form(interaction, table, person)
        return
    no_larger(file.size, MB, "A file of rules")
    await interaction.response.defer(ephemeral=True, thinking=True)
    try:
        data = await file.read()
    except UNREACHABLE:
        raise LongtaleError("Discord would not give me that file. Attach it again.") from None
    given = await asyncio.to_thread(read_rules, data, file.filename)
    if isinstance(given, GameSystem):
        await drafting.propose(table, person, given)
        await _offer(interaction, table, given)
    else:
        await _offer(interaction, table, await drafting.draft(table, person, "", given), _WITH_FILE)


@control("describe_system")
async def DESCRIBE_SYSTEM(press: Press) -> None:
    """Open the form for describing a system."""
    await open_form(press.interaction, press.table, press.person, press.argument)


@control(DRAFT_FORM, admits=REQUEST)
async def DRAFT_SYSTEM(press: Press) -> None:
    """Have a system drafted from the form, and show it for approval."""
    last = await drafting.last_described(press.table, press.person)
    await press.interaction.response.defer(ephemeral=True, thinking=True)
    attached = last.attached if press.argument else ""
    drafted = await drafting.draft(press.table, press.person, press.fields.get("description", ""), attached)
    await _offer(press.interaction, press.table, drafted, press.argument)


@control("try_system")
async def TRY_SYSTEM(press: Press) -> None:
    """Throw the draft's trial rolls again."""
    mark, _, source = press.argument.partition(":")
    drafted = await drafting.kept_draft(press.table, press.person, mark)
    embed = await _trial(press.table, drafted)
    await update(press.interaction, embed=embed, view=_choices(press.table, drafted, source))


@control("system_page")
async def SYSTEM_PAGE(press: Press) -> None:
    """Show the draft's page of rules, which the GM and the players would read."""
    drafted = await drafting.kept_draft(press.table, press.person, press.argument)
    await answer(press.interaction, embed=page_embed(drafted, is_shipped=False))


@control("confirm_system")
async def CONFIRM_SYSTEM(press: Press) -> None:
    """Play by the draft."""
    change = await drafting.confirm(press.table, press.person, press.argument)
    await update(press.interaction, f"`/campaign export` saves **{plain(change.title)}** as a file.")
    await announce(press.interaction, press.table, change)


async def _offer(interaction: Interaction, table: Table, drafted: GameSystem, source: str = "") -> None:
    await answer(interaction, embed=await _trial(table, drafted), view=_choices(table, drafted, source))


def _choices(table: Table, drafted: GameSystem, source: str) -> discord.ui.View:
    mark = drafting.mark_of(drafted)
    return view_of(
        CONFIRM_SYSTEM.button(table, "Play by this", mark, style=discord.ButtonStyle.success),
        TRY_SYSTEM.button(table, "Roll again", f"{mark}:{source}"),
        SYSTEM_PAGE.button(table, "Read its page", mark),
        DESCRIBE_SYSTEM.button(table, "Rewrite", source),
    )


async def _trial(table: Table, drafted: GameSystem) -> discord.Embed:
    """What code will do, and then some rolls, next to the button that throws them again."""
    embed = discord.Embed(title=plain(drafted.title), description=plain(drafted.pitch) or None, colour=COLOUR)
    for heading, text in summary_of(drafted).items():
        embed.add_field(name=heading, value=fitted(text, _PART_LENGTH), inline=False)
    odds = await asyncio.to_thread(trials.odds_of, drafted)
    shares = " · ".join(f"{name} {max(share, 0.01):.0%}" for name, share in odds.shares.items())
    heading = f"Rough odds with {plain(odds.rating.name)} {odds.rating.value}"
    embed.add_field(name=heading, value=fitted(shares, 500), inline=False)
    rolls = (fitted(roll_line(each), 250) for each in trials.trial_rolls(drafted, table.house.random))
    embed.add_field(name="Trial rolls", value="\n".join(f"🎲 {each}" for each in rolls), inline=False)
    return embed.set_footer(text="What code will do, in brief. The GM applies the rest of its page by hand.")
