"""What a host does: the scenario, the table's options, and pausing or ending play."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot.domain.campaign import ScenarioField, Status
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import EVERYONE, Person
from bot.engine.party import rounds
from bot.engine.permissions import require, require_host, require_may_host
from bot.engine.prompts import scenarios
from bot.engine.table.table import Table
from bot.engine.text import within
from bot.store.campaign import moves, players, scenario, summaries, turns

__all__ = [
    "FIELD_LIMIT",
    "FIELD_TITLES",
    "CampaignStatus",
    "campaign_status",
    "choose_scenario",
    "edit_scenario",
    "end",
    "hand_over",
    "pause",
    "premise",
    "require_unopened",
    "resume",
    "scenario_texts",
    "set_options",
]

FIELD_LIMIT = 4000
FIELD_TITLES = {
    ScenarioField.PLOT_ESSENTIALS: "Plot Essentials",
    ScenarioField.CONTENT_GUIDANCE: "Content guidance",
    ScenarioField.AI_INSTRUCTIONS: "AI Instructions",
    ScenarioField.STORY_BACKGROUND: "Story Background",
    ScenarioField.AUTHORS_NOTE: "Author's Note",
    ScenarioField.OPENING: "Opening scene",
    ScenarioField.RULES: "Rules",
}
_PLOT = (ScenarioField.PLOT_ESSENTIALS, ScenarioField.STORY_BACKGROUND, ScenarioField.OPENING)


@dataclass(frozen=True, slots=True)
class CampaignStatus:
    """How far a campaign has come, and who plays it."""

    turns: int
    last_played: float | None
    waiting: int
    players: tuple[str, ...]


async def campaign_status(table: Table) -> CampaignStatus:
    """Count a campaign's turns and waiting moves, and name its party."""
    async with table.db.read() as sql:
        latest = await turns.latest(sql, EVERYONE)
        waiting = await moves.pending(sql, EVERYONE)
        party = await players.party(sql)
    return CampaignStatus(
        latest.number if latest else 0,
        latest.created_at if latest else None,
        len(waiting),
        tuple(player.name for player in party),
    )


async def premise(table: Table) -> str:
    """The one part of the scenario that the whole table is shown."""
    async with table.db.read() as sql:
        return (await scenario.load(sql)).get(ScenarioField.PLOT_ESSENTIALS, "")


async def scenario_texts(table: Table, person: Person) -> dict[ScenarioField, str]:
    """Give the host the scenario's texts to edit."""
    require(person, table.campaign, "edit the scenario")
    async with table.db.read() as sql:
        return await scenario.load(sql)


async def edit_scenario(table: Table, person: Person, texts: Mapping[ScenarioField, str]) -> None:
    """Save the scenario's texts that the host has changed."""
    require(person, table.campaign, "edit the scenario")
    tidied = {field: within(text, FIELD_LIMIT, FIELD_TITLES[field]) for field, text in texts.items()}
    async with table.change() as sql:
        current = await scenario.load(sql)
        for field, text in tidied.items():
            if text != current.get(field, ""):
                await scenario.put(sql, field, table.house.measure(text))


async def require_unopened(table: Table) -> None:
    """Refuse once the story has begun.

    A stray tap on an old set-up card must not replace the plot of a story under way.
    """
    async with table.db.read() as sql:
        if await turns.last_number(sql, EVERYONE):
            raise LongtaleError("The story has begun. Change its scenario with `/campaign edit`.")


async def choose_scenario(table: Table, person: Person, key: str | None, own_premise: str = "") -> None:
    """Set the plot: a shipped scenario, or with no key the table's own premise, which may be empty."""
    if key is None:
        await edit_scenario(
            table, person, dict.fromkeys(_PLOT, "") | {ScenarioField.PLOT_ESSENTIALS: own_premise}
        )
        await table.save_options(scenario=None)
        return
    chosen = scenarios()[key]
    await edit_scenario(table, person, {field: getattr(chosen, field) for field in _PLOT})
    await table.save_options(scenario=key, tone=chosen.tone)


async def set_options(table: Table, person: Person, **changes: Any) -> None:
    """Change a campaign's settings."""
    require(person, table.campaign, "change the campaign's settings")
    # First what does no harm if the settings are then not saved.
    async with table.db.write() as sql:
        if changes.get("pace", table.options.pace) != table.options.pace:
            await rounds.restart_clock(table, sql)
            await moves.release(sql)
        if changes.get("rewrite_chapters"):
            await summaries.ask_rewrite_all(sql)
    await table.save_options(**changes)


async def pause(table: Table, person: Person) -> None:
    """Stop the GM answering until the campaign is resumed."""
    require(person, table.campaign, "pause the campaign")
    if table.branch.status is Status.PAUSED:
        raise LongtaleError("The campaign is already paused.")
    await table.save_branch(status=Status.PAUSED)


async def resume(table: Table, person: Person) -> None:
    """Carry on with a campaign that is paused or has ended."""
    require(person, table.campaign, "resume the campaign")
    if table.branch.status is Status.PLAYING:
        raise LongtaleError("The campaign is not paused.")
    async with table.db.write() as sql:
        await rounds.restart_clock(table, sql)
    await table.save_branch(status=Status.PLAYING)


async def end(table: Table, person: Person) -> None:
    """End the campaign and free its channel. Its story is kept."""
    require(person, table.campaign, "end the campaign")
    await table.save_branch(status=Status.ENDED)


async def hand_over(table: Table, person: Person, new_host: Person) -> None:
    """Make someone else the host. They host at once, but their plan and credits are used only once they have agreed."""
    require_host(person, table.campaign, "hand the campaign over")
    require_may_host(new_host, table.server.rules)
    has_agreed = new_host.id in (person.id, table.campaign.payer_id)
    await table.save_campaign(host_id=new_host.id, host_agreed=has_agreed)


async def agree_to_host(table: Table, person: Person) -> None:
    """Let the campaign use the host's plan and credits. Nobody can agree on their behalf."""
    if person.id != table.campaign.host_id:
        raise NotAllowed("Only the campaign's host can agree to host it.")
    await table.save_campaign(host_agreed=True)
