"""`/roll`: a player's own dice."""

from contextlib import suppress

from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.engine.human_gm import gm_rolls
from bot.engine.state import player_rolls, typed_rolls
from cogs.core.admission import MOVE, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import person_of, table_and_person
from cogs.dice.roll_buttons import rolled_text
from cogs.human_gm.rolls import show_and_pass_on
from cogs.sheets.commands import Choices, Line, character_choices
from cogs.ui.answers import answer
from cogs.ui.controls import MAX_CHOICES
from cogs.ui.splitting import length

_CHOICE_LENGTH = 100


async def _dice_choices(interaction: Interaction, typed: str) -> Choices:
    """What was typed comes first, so that Enter never swaps it for something else."""
    offered = [typed.strip()]
    if length(offered[0]) > _CHOICE_LENGTH:
        return []
    with suppress(LongtaleError):
        table, person = await table_and_person(interaction)
        offered += await typed_rolls.suggest(table, person, typed, interaction.namespace.character)
    fitting = [each for each in dict.fromkeys(offered) if 0 < length(each) <= _CHOICE_LENGTH]
    return [app_commands.Choice(name=each, value=each) for each in fitting[:MAX_CHOICES]]


@admits(MOVE)
@app_commands.command(description="Roll dice. The GM reads the result with the next turn")
@app_commands.describe(
    dice="Such as d20+5, 4d6kh3, d20 adv, d100<=65 or a skill. End with secret to hide it",
    character="Whose sheet to use (default: yours)",
)
@app_commands.autocomplete(dice=_dice_choices, character=character_choices)
async def roll(interaction: Interaction, dice: str, character: Line | None = None) -> None:
    """Roll for the GM to read, or only for show where no campaign is being played."""
    client, person = interaction.client, person_of(interaction.user)
    if table := await client.table_at(interaction.guild_id, interaction.channel_id):
        await show_and_pass_on(interaction, table, await gm_rolls.roll(table, person, dice, character))
    else:
        rolled = player_rolls.roll_for_show(person, dice, client.game.house.random)
        await answer(interaction, rolled_text(rolled), private=rolled.is_secret)


async def setup(bot: Longtale) -> None:
    """Add `/roll`."""
    bot.tree.add_command(roll)
