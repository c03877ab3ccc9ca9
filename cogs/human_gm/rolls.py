"""A human GM's dice: asking players for a roll, and rolling in secret."""

from typing import Any

import discord

from bot.engine.human_gm import gm_rolls
from bot.engine.party import membership
from bot.engine.permissions import require_gm
from bot.engine.rules.dice_requests import read_request
from bot.engine.state.player_rolls import Rolled
from bot.engine.table.table import Table
from cogs.core.admission import MOVE
from cogs.core.client import Interaction
from cogs.dice.roll_buttons import show_roll
from cogs.human_gm.whispers import pass_on
from cogs.ui.answers import answer, plain, small
from cogs.ui.controls import MAX_CHOICES, Item, Press, control, option, text_field, view_of

_EXAMPLES = "As for /roll: Perception, d20+dex, 2d6+1"


async def show_and_pass_on(interaction: Interaction, table: Table, rolled: Rolled) -> None:
    """Show a roll, and take a player's secret one to any human GM."""
    await show_roll(interaction, table, rolled)
    if rolled.is_noted:
        await pass_on(interaction, table)


def _dice_field(hint: str) -> Item:
    return text_field("dice", "Roll", hint=hint, limit=gm_rolls.DICE_LIMIT, required=True)


@control("gm_ask")
async def ASK(press: Press) -> None:
    """Open the form that asks for a roll."""
    table = press.table
    require_gm(press.person, table.campaign, "ask for a roll")
    party = [each for each in await membership.roster(table) if each.player.id not in table.options.gm_ids]
    choices = [
        option(each.player.name, each.player.id, ", ".join(each.characters)) for each in party[:MAX_CHOICES]
    ]
    fields = [_dice_field(f"{_EXAMPLES}. End with secret to have it whispered to you")]
    if choices:
        who: discord.ui.Select[Any] = discord.ui.Select(
            custom_id="who", options=choices, min_values=0, max_values=len(choices), required=False
        )
        fields.append(discord.ui.Label(text="Who", description="Leave it empty for everyone", component=who))
    await press.interaction.response.send_modal(POST_CALL.form(table, "Ask for a roll", fields))


@control("gm_ask_post", hands_back=["dice"])
async def POST_CALL(press: Press) -> None:
    """Post the request with its button, and ping those who are named."""
    ids = [each for each in press.fields.get("who", "").split(",") if each.isdecimal()]
    call = await gm_rolls.ask(press.table, press.person, press.fields["dice"], ids)
    request, who = read_request(call.dice), ", ".join(f"<@{each}>" for each in ids) or "everyone"
    what = request.dice.strip() if request.is_secret else call.dice
    text = f"🎲 The GM asks {who} to roll **{plain(what)}**."
    await answer(
        press.interaction,
        f"{text}\n{small('Only you and the GM will see your result.')}" if request.is_secret else text,
        private=False,
        view=view_of(
            ROLL.button(press.table, "Roll", call.key, style=discord.ButtonStyle.success, emoji="🎲")
        ),
        allowed_mentions=discord.AllowedMentions(
            everyone=False, roles=False, users=[*map(discord.Object, ids)]
        ),
    )


@control("gm_asked_roll", admits=MOVE)
async def ROLL(press: Press) -> None:
    """Make the roll that was asked for."""
    rolled = await gm_rolls.answer(press.table, press.person, press.argument)
    await show_and_pass_on(press.interaction, press.table, rolled)


@control("gm_secret")
async def SECRET(press: Press) -> None:
    """Open the form for a secret roll."""
    require_gm(press.person, press.table.campaign, "roll behind the screen")
    await press.interaction.response.send_modal(
        THROW.form(press.table, "Secret roll", [_dice_field(_EXAMPLES)])
    )


@control("gm_secret_throw")
async def THROW(press: Press) -> None:
    """Roll for the GM's eyes alone."""
    rolled = await gm_rolls.roll_behind_screen(press.table, press.person, press.fields["dice"])
    await show_roll(press.interaction, press.table, rolled)
