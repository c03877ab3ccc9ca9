"""`/context`: what the GM reads each turn, and how much."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.domain.campaign import MOST_FACT_TOKENS, MemoryStyle
from bot.domain.context import PartKind
from bot.domain.errors import LongtaleError
from bot.domain.policies import LEAST_TOKENS
from bot.engine.billing import credits
from bot.engine.billing.plans import memory_depth
from bot.engine.memory.facts.noting import facts_are_on
from bot.engine.narration import inspection
from bot.engine.party import hosting
from bot.engine.table.table import Table
from bot.engine.text import plural
from cogs.context.meter import drawn, headline
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.memory import recap
from cogs.ui.answers import COLOUR, answer, notice_text, plain, update
from cogs.ui.controls import Press, control, view_of

context = app_commands.Group(name="context", description="What the GM reads each turn")

SUMMARY_OFF = (
    "⚠️ Auto Summarization is off: summaries stop and leave the prompt, so the GM will lose the thread of "
    "older play. Chapters go on, and turning it on again catches up."
)
_STYLES = [
    app_commands.Choice(
        name="chapters: the latest chapter and every turn since", value=MemoryStyle.CHAPTERS.value
    ),
    app_commands.Choice(
        name="recent: a summary and the last 10 turns (cheaper in slow play)", value=MemoryStyle.RECENT.value
    ),
]


@context.command(description="See what the GM will read next turn, in tokens")
@app_commands.describe(draft="A move to count, without making it")
async def show(interaction: Interaction, draft: str = "") -> None:
    """Show the meter of the next prompt, with its cost and any warnings."""
    table, person = await table_and_person(interaction)
    await interaction.response.defer(ephemeral=True)
    meter = await inspection.meter(table, person, draft)
    cost = f"\n\n{plain(meter.cost)}" if meter.cost else ""
    text = drawn(meter.gauge, with_empty=True) + cost + _warnings(meter)
    embed = discord.Embed(title="What the GM reads", description=text, colour=COLOUR)
    embed.set_footer(text=f"Memory style: {meter.style} · replies up to {table.options.reply_tokens} tokens")
    await answer(interaction, embed=embed, view=view_of(recap.OPEN.button(table, "Read the summary")))


def _warnings(meter: inspection.Meter) -> str:
    return "".join(f"\n⚠️ {notice_text(warning)}" for warning in meter.warnings)


@show.autocomplete("draft")
async def count_draft(interaction: Interaction, draft: str) -> list[app_commands.Choice[str]]:
    """Count a draft's tokens as it is typed, in place of an autocomplete."""
    with suppress(LongtaleError):
        gauge = (await inspection.meter(*await table_and_person(interaction), draft)).gauge
        name = f"{headline(gauge)} · your input {gauge.tokens.get(PartKind.MOVES, 0):,}"
        return [app_commands.Choice(name=name, value=draft[:100] or " ")]
    return []


@context.command(description="Set how many tokens the GM reads each turn")
@app_commands.describe(tokens="More remembers more word for word, and costs more. Leave out to see it")
async def length(
    interaction: Interaction, tokens: app_commands.Range[int, LEAST_TOKENS, 10_000_000] | None = None
) -> None:
    """Show the context length, after setting it if one is given."""
    table, person = await table_and_person(interaction)
    await interaction.response.defer(ephemeral=True)
    if tokens:
        await inspection.set_context_length(table, person, tokens)
    warnings = _warnings(await inspection.meter(table, person))
    await answer(interaction, await _length_text(table) + warnings, view=_length_buttons(table))


@control("reset_context")
async def RESET(press: Press) -> None:
    """Put the context length back to its default."""
    await inspection.reset_context_length(press.table, press.person)
    await update(press.interaction, await _length_text(press.table), view=_length_buttons(press.table))


@control("afford_context")
async def AFFORD(press: Press) -> None:
    """Let the context be as long as the host's credits allow."""
    await inspection.set_context_length(press.table, press.person, None)
    await update(press.interaction, await _length_text(press.table), view=_length_buttons(press.table))


def _length_buttons(table: Table) -> discord.ui.View:
    most = [AFFORD.button(table, "The most I can afford")] if table.house.policy.has_credits else []
    return view_of(RESET.button(table, "Reset"), *most)


async def _length_text(table: Table) -> str:
    now, most = await inspection.context_length(table)
    limit = "That is the most this model allows." if now == most else f"This model allows {most:,}."
    text = f"The GM reads up to **{now:,} tokens** a turn. {limit}"
    if (rate := credits.rate_of(table)) is None:
        return text
    terms = (
        f"This model charges for every token, at {float(rate.each * 1000):g} credits for each 1,000."
        if rate.metered
        else f"The first {rate.free:,} are free, and each further {credits.TOKENS_A_CREDIT:,} costs 1 credit."
    )
    return f"{text}\n{terms} The host has {plural(credits.available(table), 'credit')}."


@context.command(description="Cap the length of the GM's replies")
@app_commands.describe(tokens="50 to 500. A token is about three quarters of a word")
async def reply(interaction: Interaction, tokens: app_commands.Range[int, 50, 500]) -> None:
    """Set the most tokens that a reply may have."""
    await inspection.set_reply_length(*await table_and_person(interaction), tokens)
    await answer(interaction, f"Replies now end on the last whole sentence within **{tokens} tokens**.")


@context.command(description="Choose how the campaign is remembered")
@app_commands.choices(style=_STYLES)
@app_commands.describe(
    style="What stands for the past in each prompt",
    auto_summarization="Keep a running summary of the story",
    search_depth="How many turns back the Memory Bank searches. 0 is all of them",
    rewrite_chapters="Rewrite a chapter whenever one of its turns is edited",
    facts="Tokens of facts that the GM reads each turn. 0 turns facts off",
)
async def memory(
    interaction: Interaction,
    style: str | None = None,
    auto_summarization: bool | None = None,
    search_depth: app_commands.Range[int, 0, 10_000_000] | None = None,
    rewrite_chapters: bool | None = None,
    facts: app_commands.Range[int, 0, MOST_FACT_TOKENS] | None = None,
) -> None:
    """Show the memory settings, after changing any that are given."""
    table, person = await table_and_person(interaction)
    given = {
        "style": style,
        "auto_summary": auto_summarization,
        "rewrite_chapters": rewrite_chapters,
        "fact_tokens": facts,
    }
    changes: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    if search_depth is not None:
        changes["memory_depth"] = search_depth or None
    if changes:
        await hosting.set_options(table, person, **changes)
    now, turns = table.options, memory_depth(table)
    depth = "everything" if turns is None else f"the last {plural(turns, 'turn')}"
    if turns != now.memory_depth:
        depth += ", which is as far as the plan goes"
    lines = [
        f"**Style:** {now.style or 'chapters, or recent on a small model'}",
        f"**Memory Bank searches:** {depth}",
        f"**Facts:** up to {now.fact_tokens:,} tokens a turn" if facts_are_on(table) else "**Facts:** off",
        f"**Edited chapters:** {'rewritten' if now.rewrite_chapters else 'marked, with the correction beside them'}",
        "**Auto Summarization:** on" if now.auto_summary else SUMMARY_OFF,
    ]
    await answer(interaction, "\n".join(lines))


async def setup(bot: Longtale) -> None:
    """Add `/context`."""
    bot.tree.add_command(context)
