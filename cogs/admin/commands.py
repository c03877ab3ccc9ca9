"""`/admin`: who may play where, and what new campaigns start with."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.engine.admin import server_settings
from bot.engine.billing.plans import narrator_name, offered_or_default, plan_name
from bot.engine.permissions import require_admin
from bot.engine.table.house import House
from bot.engine.table.table import Server
from cogs.campaign import settings_panel
from cogs.campaign.settings_list import Setting, overview, picker, settings_of
from cogs.core.admission import IN_ANY_CHANNEL, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import MAX_CHOICES, Item, ServerPress, option, server_control, view_of

_ACTION = "use `/admin`"
_PLACES = [discord.ChannelType.text, discord.ChannelType.forum, discord.ChannelType.category]


@admits(IN_ANY_CHANNEL)
@app_commands.command(description="Choose who may play where, and the defaults for new campaigns")
@app_commands.default_permissions(manage_guild=True)
async def admin(interaction: Interaction) -> None:
    """Open the server's panel, for someone with Manage Server."""
    # A server can show the command to anyone, whatever its default.
    require_admin(person_of(interaction.user), _ACTION)
    server = await interaction.client.game.server(str(interaction.guild_id))
    await answer(interaction, **_home(interaction, server))


def _home(interaction: Interaction, server: Server) -> dict[str, Any]:
    rules, guild = server.rules, interaction.guild
    assert guild is not None
    embed = discord.Embed(title="Longtale on this server", colour=COLOUR)
    for name, text in {
        "Played in": " ".join(f"<#{each}>" for each in rules.channels) or "Any channel",
        "May host": " ".join(f"<@&{each}>" for each in rules.host_roles) or "Anyone",
        "May play": " ".join(f"<@&{each}>" for each in rules.player_roles) or "Anyone",
        "Plan": plain(plan_name(interaction.client.game.house.policy, server) or ""),
    }.items():
        if text:
            embed.add_field(name=name, value=text)
    embed.set_footer(
        text="A channel includes its threads. Empty a list to lift its limit. /usage shows spending."
    )

    def roles(name: str, placeholder: str) -> Item:
        chosen = [role for each in getattr(rules, name) if (role := guild.get_role(int(each)))]
        return discord.ui.RoleSelect(default_values=chosen, **_list(name, placeholder))

    channels = [channel for each in rules.channels if (channel := guild.get_channel(int(each)))]
    view = view_of(
        discord.ui.ChannelSelect(
            channel_types=_PLACES, default_values=channels, **_list("channels", "Channels to play in")
        ),
        roles("host_roles", "Roles that may host"),
        roles("player_roles", "Roles that may play"),
        *_campaigns(server),
        DEFAULTS.button(None, "Defaults for new campaigns"),
    )
    return {"embed": embed, "view": view}


def _list(name: str, placeholder: str) -> dict[str, Any]:
    return {
        "custom_id": LIMIT.id(None, name),
        "placeholder": placeholder,
        "min_values": 0,
        "max_values": MAX_CHOICES,
    }


def _campaigns(server: Server) -> Sequence[Item]:
    """A select of the newest campaigns being played. Any other has `/campaign settings` in its own channel."""
    playing = {each.campaign.id: each for each in server.tables.values() if each.branch.holds_channel}
    options = [
        option(table.campaign.name, str(table.branch.id), narrator_name(table))
        for _, table in sorted(playing.items(), reverse=True)[:MAX_CHOICES]
    ]
    return [CAMPAIGN.select(None, "A campaign's model, cap and settings…", options)] if options else []


@server_control("admin_home", admits=IN_ANY_CHANNEL)
async def HOME(press: ServerPress) -> None:
    """Go back to the panel's first page."""
    require_admin(press.person, _ACTION)
    await update(press.interaction, **_home(press.interaction, press.server))


@server_control("admin_limit", admits=IN_ANY_CHANNEL)
async def LIMIT(press: ServerPress) -> None:
    """Save the channels to play in, or the roles that may host or play."""
    await server_settings.set_rules(
        press.house, press.server, press.person, **{press.argument: tuple(press.chosen)}
    )
    await update(press.interaction, **_home(press.interaction, press.server))


@server_control("admin_campaign", admits=IN_ANY_CHANNEL)
async def CAMPAIGN(press: ServerPress) -> None:
    """Open the chosen campaign's settings."""
    require_admin(press.person, _ACTION)
    table = press.server.tables.get(int(press.chosen[0]))
    if table is None:
        raise LongtaleError("That campaign has been deleted.")
    await update(press.interaction, **_home(press.interaction, press.server))
    await answer(press.interaction, **settings_panel.panel(table, press.person))


@server_control("defaults", admits=IN_ANY_CHANNEL)
async def DEFAULTS(press: ServerPress) -> None:
    """Show the settings that new campaigns start with."""
    require_admin(press.person, _ACTION)
    await _show_defaults(press)


@server_control("default_pick", admits=IN_ANY_CHANNEL)
async def PICK(press: ServerPress) -> None:
    """Open the choices, or the form, for one default."""
    require_admin(press.person, _ACTION)
    setting = settings_of(press.house)[press.chosen[0]]
    if setting.choices:
        await _show_defaults(press, setting)
    else:
        value = _defaults(press.house, press.server)[setting.key]
        await press.interaction.response.send_modal(setting.form(TYPE, None, value))


@server_control("default_choose", admits=IN_ANY_CHANNEL)
async def CHOOSE(press: ServerPress) -> None:
    """Save a default that was chosen from a list."""
    await _set_default(press, settings_of(press.house)[press.argument].chosen(press.chosen[0]))


@server_control("default_type", admits=IN_ANY_CHANNEL)
async def TYPE(press: ServerPress) -> None:
    """Save a default that was typed into a form."""
    await _set_default(press, settings_of(press.house)[press.argument].read(press.fields["value"]))


async def _set_default(press: ServerPress, value: Any) -> None:
    await server_settings.set_rules(press.house, press.server, press.person, **{press.argument: value})
    await _show_defaults(press)


async def _show_defaults(press: ServerPress, opened: Setting | None = None) -> None:
    values = _defaults(press.house, press.server)
    listed = [each for each in settings_of(press.house).values() if each.key in values]
    embed = overview("Defaults for new campaigns", listed, values, {})
    embed.set_footer(text="Campaigns that have begun keep their own settings.")
    view = view_of(
        picker(PICK, None, listed, values),
        *([opened.select(CHOOSE, None, values[opened.key])] if opened else []),
        HOME.button(None, "Back"),
    )
    await update(press.interaction, embed=embed, view=view)


def _defaults(house: House, server: Server) -> dict[str, Any]:
    rules = server.rules
    return dict(rules.options) | {
        "model": offered_or_default(house, rules.model),
        "monthly_usd": rules.monthly_usd,
    }


async def setup(bot: Longtale) -> None:
    """Add `/admin`."""
    bot.tree.add_command(admin)
