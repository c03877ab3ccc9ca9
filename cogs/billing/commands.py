"""`/usage`: what the month has cost."""

import discord
from discord import app_commands

from bot.engine.billing.usage import CampaignUsage, Month, this_month
from bot.engine.permissions import is_operator
from bot.engine.text import clip, plural
from bot.engine.typed_numbers import dollars
from cogs.core.admission import IN_ANY_CHANNEL, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of
from cogs.ui.answers import COLOUR, answer, plain

_MOST_CAMPAIGNS = 15  # of 25 fields, and within an embed's 6,000 characters


@admits(IN_ANY_CHANNEL)
@app_commands.command(description="See this month's spending, its forecast and the turns left")
async def usage(interaction: Interaction) -> None:
    """Show the month's spending and forecast: the server's to an admin, and their own campaigns' to a host."""
    game, person = interaction.client.game, person_of(interaction.user)
    await interaction.response.defer(ephemeral=True)
    server = await game.server(str(interaction.guild_id))
    month = await this_month(game.house, server, person)
    lines = _headline(month, whole_server=person.manages_server)
    if is_operator(person, game.house.policy, owns_bot=await interaction.client.is_owner(interaction.user)):
        lines.append(f"The whole bot has spent {dollars(month.bot.spent)} of {dollars(month.bot.usd or 0)}.")
    elif month.bot.left < month.server.left:
        lines.append("The cap for the whole bot is nearer than this server's.")
    if game.house.policy.has_credits:
        lines.append(f"You have {plural(server.accounts.available(person.id), 'credit')} to host with.")
    embed = discord.Embed(title="This month", description="\n".join(lines), colour=COLOUR)
    for line in month.lines[:_MOST_CAMPAIGNS]:
        name = plain(clip(line.campaign.name, 60)) if line.campaign else "A deleted campaign"
        embed.add_field(name=name, value=_campaign(line), inline=False)
    if rest := month.lines[_MOST_CAMPAIGNS:]:
        embed.add_field(name=f"{len(rest):,} more", value=dollars(sum(line.total.usd for line in rest)))
    embed.set_footer(
        text="The forecast carries on the last seven days. A turn's cost includes summaries and questions."
    )
    await answer(interaction, embed=embed)


def _headline(month: Month, *, whole_server: bool) -> list[str]:
    cap = dollars(month.server.usd or 0)
    where = f"of this server's {cap}" if whole_server else "on your campaigns"
    over = month.forecast - month.spent > min(month.server.left, month.bot.left)
    lines = [
        f"**{dollars(month.spent)} spent** {where}",
        f"**{dollars(month.forecast)} forecast** by <t:{int(month.ends)}:D>{', ⚠️ past the cap' if over else ''}",
    ]
    if month.turns_left is not None:
        lines.append(f"**About {plural(month.turns_left, 'turn')} left**")
    if month.takes and month.spent:
        lines += ["", _per_turn(month.spent, month.takes, month.saved).capitalize()]
    if not whole_server:
        lines.append(f"The server has spent {dollars(month.server.spent)} of its {cap}.")
    return lines


def _campaign(line: CampaignUsage) -> str:
    total, cap = line.total, line.campaign.monthly_usd if line.campaign else None
    first = [
        f"**{dollars(total.usd)}**" + ("" if cap is None else f" of its {dollars(cap)}"),
        plural(total.takes, "turn"),
    ]
    if cap is not None and line.turns_left is not None:
        first.append(f"about {line.turns_left:,} left")
    second = [_per_turn(total.usd, total.takes, total.saved)] if total.takes and total.usd else []
    return "\n".join([" · ".join(first), *second])


def _per_turn(usd: float, takes: int, saved: float) -> str:
    caching = (
        f"caching saved {dollars(saved)}" if saved >= 0 else f"caching has cost {dollars(-saved)} so far"
    )
    return f"{dollars(usd / takes)} a turn · {caching}"


async def setup(bot: Longtale) -> None:
    """Add `/usage`."""
    bot.tree.add_command(usage)
