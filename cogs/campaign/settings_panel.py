"""`/campaign settings`: every setting of a campaign in one place."""

from typing import Any

from bot.domain.people import Person
from bot.engine.admin import server_settings
from bot.engine.billing import credits
from bot.engine.billing.plans import memory_depth, narrator_name, plan_name, plan_of
from bot.engine.party import hosting
from bot.engine.permissions import may, require, require_admin
from bot.engine.prompts import scenarios
from bot.engine.state.systems import choosing
from bot.engine.table.table import Table
from bot.engine.text import plural
from cogs.campaign import setup_card
from cogs.campaign.commands import EDIT_SCENARIO
from cogs.campaign.group import campaign
from cogs.campaign.settings_list import MEMORY, SPENDING, STORY, TABLE, Setting, overview, picker, settings_of
from cogs.campaign.table_rules import EDIT_RULES
from cogs.core.admission import IN_ANY_CHANNEL, Admission, Branches, Where, admits
from cogs.core.client import Interaction
from cogs.core.lookups import table_and_person
from cogs.ui.answers import answer, plain, update
from cogs.ui.controls import Press, control, view_of

_CHANGE = "change the campaign's settings"
_ON_THE_CARD = ("name", "pace", "tone", "lethality")
# `/admin` opens this panel from any channel.
_FROM_ANYWHERE = Admission(where=Where.ANY_CHANNEL, branches=Branches.PLAYED_ANYWHERE)


@admits(IN_ANY_CHANNEL)
@campaign.command(description="See every setting of the campaign. The host can change them")
async def settings(interaction: Interaction) -> None:
    """Open the settings panel."""
    await answer(interaction, **panel(*await table_and_person(interaction)))


def panel(table: Table, person: Person, opened: Setting | None = None) -> dict[str, Any]:
    """Draw the panel as a message's embed and view, with controls only for what the person may change."""
    values, listed = _values(table), list(_settings(table).values())
    embed = overview("Campaign settings", listed, values, _facts(table))
    if not may(person, table.campaign):
        return {"embed": embed.set_footer(text="The host can change these.")}
    if not person.manages_server:
        embed.set_footer(text="The model and the cap are for someone with Manage Server to change.")
    view = view_of(
        picker(PICK, table, [each for each in listed if _is_theirs(table, person, each.key)], values),
        *([opened.select(CHOOSE, table, values[opened.key])] if opened else []),
        EDIT_SCENARIO.button(table, "Edit the scenario"),
        EDIT_RULES.button(table, "Edit the rules"),
    )
    return {"embed": embed, "view": view}


@control("setting_pick", admits=_FROM_ANYWHERE)
async def PICK(press: Press) -> None:
    """Open the choices, or the form, for one setting."""
    table, setting = press.table, _settings(press.table)[press.chosen[0]]
    require(press.person, table.campaign, _CHANGE)
    if not _is_theirs(table, press.person, setting.key):
        require_admin(press.person, "change that")
    if setting.choices:
        await update(press.interaction, **panel(table, press.person, setting))
    else:
        await press.interaction.response.send_modal(setting.form(TYPE, table, _values(table)[setting.key]))


@control("setting_choose", admits=_FROM_ANYWHERE)
async def CHOOSE(press: Press) -> None:
    """Save a setting that was chosen from a list."""
    await _change(press, _settings(press.table)[press.argument].chosen(press.chosen[0]))


@control("setting_type", admits=_FROM_ANYWHERE)
async def TYPE(press: Press) -> None:
    """Save a setting that was typed into a form."""
    await _change(press, _settings(press.table)[press.argument].read(press.fields["value"]))


async def _change(press: Press, value: Any) -> None:
    table, person = press.table, press.person
    require(person, table.campaign, _CHANGE)
    await press.interaction.response.defer()
    match press.argument:
        case "name":
            await table.save_campaign(name=value)
        case "model":
            await server_settings.choose_model(table, person, value)
        case "monthly_usd":
            await server_settings.set_cap(table, person, value)
        case "system":
            change = await choosing.choose(table, person, value)
            await update(press.interaction, **panel(table, person))
            await setup_card.announce(press.interaction, table, change)
            return
        case name:
            await hosting.set_options(table, person, **{name: value})
    await update(press.interaction, **panel(table, person))
    if press.argument in _ON_THE_CARD:
        await setup_card.refresh(press.interaction.client, table)


def _settings(table: Table) -> dict[str, Setting]:
    return settings_of(table.house, table.options)


def _is_theirs(table: Table, person: Person, key: str) -> bool:
    """Whether a host may change it. They can leave a metered model, since it is their credits that it spends."""
    metered = narrator_name(table) in table.house.policy.metered
    return person.manages_server or key not in ("model", "monthly_usd") or (key == "model" and metered)


def _values(table: Table) -> dict[str, Any]:
    own = {
        "name": table.campaign.name,
        "model": narrator_name(table),
        "monthly_usd": table.campaign.monthly_usd,
    }
    return dict(table.options) | own


def _facts(table: Table) -> dict[str, list[str]]:
    """Lines about what is set elsewhere, by section."""
    terms, host_id, scenario = (
        table.house.policy,
        table.campaign.host_id,
        scenarios().get(table.options.scenario or ""),
    )
    facts = {
        STORY: [f"Scenario: **{scenario.title if scenario else 'the table’s own'}**"],
        TABLE: [f"Host: <@{host_id}>"],
        MEMORY: [],
        SPENDING: [],
    }
    if (depth := memory_depth(table)) != table.options.memory_depth:
        facts[MEMORY].append(f"The plan limits the Memory Bank to the last **{plural(depth or 0, 'turn')}**.")
    if name := plan_name(terms, table.server, host_id):
        facts[SPENDING].append(
            f"Plan: **{plain(name)}**, with {plan_of(table).context_tokens:,} free tokens a turn"
        )
    if terms.has_credits:
        facts[SPENDING].append(f"The host's credits: **{credits.available(table):,}**")
    return facts
