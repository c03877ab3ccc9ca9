"""`/operator`: plans, credits and erasure, for whoever runs the bot."""

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.money import WHOLE_SERVER
from bot.engine.admin import server_settings
from bot.engine.admin.erasure import erase_everywhere
from bot.engine.billing.plans import plan_name
from bot.engine.permissions import require_operator, require_served
from bot.engine.table.table import Server
from bot.engine.text import plural
from cogs.core.admission import ON_ANY_SERVER, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of
from cogs.privacy.commands import CANCEL, WHAT_IS_ERASED, outcome
from cogs.ui.answers import answer, plain, update
from cogs.ui.controls import ServerPress, server_control, view_of

_NO_PLAN = "-"
_ELSEWHERE = "A server's id, if it is not this one"


async def _require_operator(interaction: Interaction) -> None:
    owns_bot = await interaction.client.is_owner(interaction.user)
    require_operator(person_of(interaction.user), interaction.client.game.house.policy, owns_bot=owns_bot)


async def _server(interaction: Interaction, server_id: str | None) -> tuple[Server, str]:
    """Find the server that the operator means, and its name."""
    await _require_operator(interaction)
    game, wanted = interaction.client.game, (server_id or str(interaction.guild_id)).strip()
    guild = interaction.client.get_guild(int(wanted)) if wanted.isdecimal() else None
    if guild is None:
        raise LongtaleError(
            "I am on no server with the id {wanted}. If another process has its shard, use the command there.",
            wanted=wanted,
        )
    require_served(str(guild.id), game.house.policy)
    return await game.server(str(guild.id)), plain(guild.name)


def _plan_command(names: list[str]) -> app_commands.Command[app_commands.Group, ..., None]:
    choices = [app_commands.Choice(name=name, value=name) for name in names]

    @app_commands.command(name="plan", description="Give a plan to a server, or to one host on it")
    @app_commands.choices(plan=[*choices, app_commands.Choice(name="(take it away)", value=_NO_PLAN)])
    @app_commands.describe(
        plan="One of LONGTALE_PLANS", host="Leave out for the whole server", server=_ELSEWHERE
    )
    async def give(
        interaction: Interaction, plan: str, host: discord.User | None = None, server: str | None = None
    ) -> None:
        house, (found, name) = interaction.client.game.house, await _server(interaction, server)
        holder = str(host.id) if host else WHOLE_SERVER
        await server_settings.give_plan(house, found, holder, None if plan == _NO_PLAN else plan)
        whose = f"Campaigns that {host.mention} hosts on {name}" if host else f"Campaigns on {name}"
        unless = "" if host else ", unless their host has a plan"
        now = plain(plan_name(house.policy, found, holder) or "")
        await answer(interaction, f"{whose} are on **{now}** from their next turn{unless}.")

    return give


def _credits_command() -> app_commands.Command[app_commands.Group, ..., None]:
    @app_commands.command(name="credits", description="Grant credits to a host")
    @app_commands.describe(
        host="Whose balance", amount="Negative takes back. 0 shows the balance", server=_ELSEWHERE
    )
    async def grant(
        interaction: Interaction,
        host: discord.User,
        amount: app_commands.Range[int, -1_000_000_000, 1_000_000_000],
        server: str | None = None,
    ) -> None:
        found, name = await _server(interaction, server)
        balance = await server_settings.grant_credits(
            interaction.client.game.house, found, str(host.id), amount
        )
        await answer(interaction, f"{host.mention} has **{plural(balance, 'credit')}** on {name}.")

    return grant


def _erase_command() -> app_commands.Command[app_commands.Group, ..., None]:
    @app_commands.command(
        name="erase", description="Erase a player's moves on every server, at their request"
    )
    @app_commands.describe(player="Paste their id if they are not on this server")
    async def erase(interaction: Interaction, player: discord.User) -> None:
        await _require_operator(interaction)
        confirm = ERASE.button(None, "Erase for good", player.id, style=discord.ButtonStyle.danger)
        text = f"Erase {player.mention} from every campaign on every server? {WHAT_IS_ERASED}"
        await answer(interaction, text, view=view_of(confirm, CANCEL.button(None, "Cancel")))

    return erase


@server_control("operator_erase", admits=ON_ANY_SERVER)
async def ERASE(press: ServerPress) -> None:
    """Erase a player from every server, once the operator has confirmed."""
    await _require_operator(press.interaction)
    await update(press.interaction, "Erasing…")
    await update(
        press.interaction, outcome(await erase_everywhere(press.interaction.client.game, press.argument))
    )


async def setup(bot: Longtale) -> None:
    """Add `/operator`. Its commands are made for each bot, because which there are depends on its settings."""
    terms = bot.game.house.policy
    group = app_commands.Group(
        name="operator",
        description="For whoever runs this bot",
        default_permissions=discord.Permissions(manage_guild=True),
    )
    if terms.plans:
        group.add_command(_plan_command(list(terms.plans)))
    if terms.has_credits:
        group.add_command(_credits_command())
    group.add_command(_erase_command())
    bot.tree.add_command(admits(ON_ANY_SERVER)(group))
