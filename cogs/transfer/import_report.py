"""An import's report, and the offer to write an imported story's chapters."""

import discord

from bot.engine.memory.facts import catching_up
from bot.engine.memory.scribe import is_billed
from bot.engine.permissions import require
from bot.engine.table.table import Table
from bot.engine.transfer.importing import chapter_backlog
from bot.engine.transfer.importing.adventure_import import AdventureReport
from bot.engine.transfer.importing.bundle import Report
from cogs.core.client import Interaction
from cogs.core.lookups import person_of
from cogs.plot import reading_offer
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import Press, control, view_of
from cogs.world.fact_section import offer_catching_up

_FIELD_LIMIT = 1024
_LATER = "No summary or chapter is written until you agree, with `/campaign chapters`."


def embed_of(report: Report | AdventureReport) -> tuple[discord.Embed, list[str]]:
    """Draw a report, and return with it any sections that are too long for an embed."""
    embed = discord.Embed(title=report.format, description=plain(report.headline), colour=COLOUR)
    overflow = []
    for title, lines in report.sections.items():
        text = "\n".join(f"- {plain(line)}" for line in lines)
        if len(text) <= _FIELD_LIMIT:
            embed.add_field(name=title, value=text, inline=False)
        else:
            overflow.append(f"**{title}**\n{text}")
    return embed, overflow


async def show_report(interaction: Interaction, table: Table, report: Report | AdventureReport) -> None:
    """Answer with an import's report, and offer chapters and facts if it brought a story, or an adventure's reading."""
    embed, overflow = embed_of(report)
    await answer(interaction, embed=embed)
    if overflow:
        await answer(interaction, "\n\n".join(overflow))
    if isinstance(report, AdventureReport):
        await reading_offer.offer_if_any(interaction, table, person_of(interaction.user))
    elif report.turns and (cost := await chapter_backlog.estimate(table, billed=await is_billed(table))):
        await answer(interaction, offer(cost), view=choices(table))
    if isinstance(report, Report) and report.turns and (waiting := await catching_up.backlog(table)).held:
        await offer_catching_up(interaction, table, waiting)


def offer(cost: chapter_backlog.Estimate) -> str:
    """Say what the chapters would cost, and what they are for."""
    return f"{cost.sentence} That is how the GM knows the story so far. You can play and search meanwhile."


def choices(table: Table) -> discord.ui.View:
    """Make the buttons that accept or put off the chapters."""
    return view_of(
        WRITE.button(table, "Go ahead", style=discord.ButtonStyle.success), NOT_NOW.button(table, "Not now")
    )


@control("write_chapters")
async def WRITE(press: Press) -> None:
    """Start writing the chapters and the summary."""
    await chapter_backlog.confirm(press.table, press.person)
    await update(
        press.interaction, "The chapters and the summary are being written. `/recap` shows them as they come."
    )


@control("chapters_later")
async def NOT_NOW(press: Press) -> None:
    """Put the chapters off."""
    require(press.person, press.table.campaign, "put off the chapters")
    await update(press.interaction, _LATER)
