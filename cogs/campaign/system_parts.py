"""What the places that show or change a table's game system share."""

import discord

from bot.domain.campaign import Options
from bot.domain.game_system import GameSystem
from bot.domain.people import Person
from bot.engine.rules.systems import OWN, SHIPPED, shipped_system
from bot.engine.state.systems import drafting
from bot.engine.table.table import Table
from cogs.core.client import Interaction
from cogs.ui.answers import COLOUR, plain
from cogs.ui.controls import Control, text_field
from cogs.ui.embed_parts import fitted

DRAFT_FORM = "draft_system"  # the control that `own_system.py` answers


def systems_offered(options: Options | None = None) -> dict[str, tuple[str, str]]:
    """List each system's title and pitch by its key: the shipped ones, and a campaign's own."""
    systems = {key: shipped_system(key) for key in SHIPPED}
    if options and options.own_system:
        systems[OWN] = options.own_system
    return {key: (each.title, each.pitch) for key, each in systems.items()}


async def open_form(interaction: Interaction, table: Table, person: Person, source: str = "") -> None:
    """Open the form for describing a system, filled with the host's last description."""
    last = await drafting.last_described(table, person)
    has_file = bool(source and last.attached)
    field = text_field(
        "description",
        "What should differ from your file?" if has_file else "How does your game work?",
        last.description,
        hint="Say how a roll works, what is on a sheet and how fights go. Or paste your house rules",
        limit=drafting.DESCRIPTION_LIMIT,
        required=not has_file,
    )
    await interaction.response.send_modal(Control(DRAFT_FORM).form(table, "Your own system", [field], source))


def page_embed(system: GameSystem, *, is_shipped: bool) -> discord.Embed:
    """Draw a system's page of rules. A user's page keeps its bold, and no other markup."""
    page = system.rules if is_shipped else fitted(system.rules, 4096, _bold_only)
    return discord.Embed(title=f"The rules: {plain(system.title)}", description=page, colour=COLOUR)


def _bold_only(text: str) -> str:
    return "**".join(map(plain, text.split("**")))
