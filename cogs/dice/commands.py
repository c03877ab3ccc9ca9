"""`/roll`: a player's own dice."""

from discord import app_commands

from bot.engine.rules import dice as throwing
from bot.engine.rules import dice_notation
from bot.engine.state import player_rolls
from cogs.core.admission import MOVE, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of
from cogs.dice.roll_buttons import roll_text, show_roll
from cogs.sheets.commands import Line, character_choices
from cogs.ui.answers import answer


@admits(MOVE)
@app_commands.command(description="Roll dice. The GM reads the result with the next turn")
@app_commands.describe(
    dice="Such as d20+5, 4d6kh3, d20 adv or d20+dex stealth", character="Whose sheet to use (default: yours)"
)
@app_commands.autocomplete(character=character_choices)
async def roll(interaction: Interaction, dice: str, character: Line | None = None) -> None:
    """Roll for the GM to read, or only for show where no campaign is being played."""
    client, person = interaction.client, person_of(interaction.user)
    if table := await client.table_at(interaction.guild_id, interaction.channel_id):
        await show_roll(interaction, table, await player_rolls.roll(table, person, dice, character))
    else:
        thrown = throwing.throw(dice_notation.parse(dice), client.game.house.random)
        await answer(interaction, roll_text(person.name, thrown), private=False)


async def setup(bot: Longtale) -> None:
    """Add `/roll`."""
    bot.tree.add_command(roll)
