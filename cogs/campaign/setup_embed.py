"""What the set-up card says."""

import discord

from bot.engine.party import hosting, setup_state, table_rules
from bot.engine.party.option_labels import PACES
from bot.engine.prompts import scenarios
from bot.engine.table.table import Table
from cogs.human_gm.screen_parts import gm_names
from cogs.ui.answers import COLOUR, plain
from cogs.ui.embed_parts import chunks, fitted

OWN_RULES = "The table's own rules"
_NOTE_KEEPER = "Play as you always do. I never narrate: I keep the story, for `/recap` and `/recall`."
_ADVENTURE = "**📕 A written adventure**\nThe GM runs it, and keeps its secrets."


async def card(table: Table) -> discord.Embed:
    """Draw the setup card: the scenario, the system, how the table plays, and who has a character."""
    options = table.options
    chosen = scenarios().get(options.scenario or "")
    premise = fitted(await hosting.premise(table), 1500)
    about = f"**{chosen.title}**\n{chosen.pitch}" if chosen else premise
    if await setup_state.has_adventure(table):
        about = (
            f"{_ADVENTURE}\n\n{about}" if about else f"{_ADVENTURE} There is no need to choose a scenario."
        )
    system = (await table_rules.rulebook(table)).system
    pace, meaning = PACES[options.pace]
    parts = [
        about or "Choose a scenario, or let the GM invent one around your first move.",
        f"**System: {plain(system.title)}**\n{plain(system.pitch)}" if system else f"**{OWN_RULES}**",
        f"**Pace: {pace.lower()}**\n{meaning}\nTone: {options.tone} · Lethality: {options.lethality}",
        f"**Characters**\n{await _roster(table)}",
    ]
    footer = "Press Begin, or just type what your character does. /help explains the rest."
    if options.human_gm:
        parts = [f"**GM:** {gm_names(table)}\n{_NOTE_KEEPER}", parts[1], parts[3]]
        footer = "The GM's first post opens the story. Sheets are optional. /help explains the rest."
    description = "\n\n".join(each.strip() for each in parts)
    embed = discord.Embed(title=plain(table.campaign.name), description=description, colour=COLOUR)
    return embed.set_footer(text=footer)


async def _roster(table: Table) -> str:
    """Those who need a character come first, so that a long party cannot push them off the card."""
    lines, lack = [], "has no sheet" if table.options.human_gm else "needs a character"
    for each in sorted(await setup_state.roster(table), key=lambda each: each.character is not None):
        who = fitted(each.name, 40) if each.name else f"<@{each.player_id}>"
        who += " (host)" * (each.player_id == table.campaign.host_id)
        lines.append(f"✓ {who}: **{fitted(each.character, 60)}**" if each.character else f"○ {who} {lack}")
    if not lines:
        return "Nobody has one yet."
    shown = chunks(lines, 1000)[0]
    more = len(lines) - len(shown)
    return "\n".join([*shown, *([f"and {more} more"] if more else [])])
