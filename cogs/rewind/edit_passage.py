"""The message menu's Edit passage: rewording a reply of the GM's, or a move that was made with `/act`."""

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.story import Move, MoveKind, Post
from bot.engine.narration.inspection import turn_at
from bot.engine.permissions import require
from bot.engine.rewind import edits
from bot.engine.table import delivery_state
from cogs.core.client import Interaction, Longtale
from cogs.core.discord_rate_limits import without_delay
from cogs.core.lookups import table_and_person
from cogs.delivery.posting import UNREACHABLE, channel_of, delete_at_once, message_of
from cogs.play.echoed_move import echo
from cogs.ui.answers import answer
from cogs.ui.controls import Press, control, text_field
from cogs.ui.splitting import MESSAGE_LIMIT, split

_EDITED = "Edited. The GM's memory follows."
_ECHO_WITHIN = 20  # messages after its first, where the rest of a long `/act` is looked for


@app_commands.context_menu(name="Edit passage")
async def edit_passage(interaction: Interaction, message: discord.Message) -> None:
    """Open a form with the text of a reply, or of a move that the bot posted."""
    table, person = await table_and_person(interaction)
    if move := await edits.move_at(table, message.id):
        if move.kind is not MoveKind.SAY:
            raise LongtaleError("A roll cannot be edited.")
        if message.author != interaction.client.user:
            raise LongtaleError(
                "That is a player's move. They can edit the message itself, and the story follows."
            )
        require(person, table.campaign, "edit that move", owners=[move.player_id])
        text, control, argument = move.text, SAVE_MOVE, str(message.id)
    else:
        require(person, table.campaign, "edit the GM's passages")
        turn = await turn_at(table, person, message.id)
        await edits.require_bots_passage(table, turn.number)
        text, control, argument = turn.narration, SAVE_PASSAGE, f"{turn.take_key},{turn.number}"
    if len(text) > edits.PASSAGE_LIMIT:
        raise LongtaleError(
            "That is longer than the {limit:,} characters a form can hold.", limit=edits.PASSAGE_LIMIT
        )
    field = text_field("text", "Text", text, hint="Sheets and trackers stay as they are", required=True)
    await interaction.response.send_modal(control.form(table, "Edit passage", [field], argument))


@control("save_passage")
async def SAVE_PASSAGE(press: Press) -> None:
    """Save the new wording of a reply."""
    take_key, number = press.argument.split(",")
    await press.interaction.response.defer(ephemeral=True, thinking=True)
    await edits.edit_passage(press.table, press.person, take_key, int(number), press.fields["text"])
    due = (each.turn.take_key for each in await delivery_state.due(press.table) if each.turn)
    late = " Discord has not taken the change to its message yet, so I will keep trying." * (take_key in due)
    await answer(press.interaction, _EDITED + late)


@control("save_move")
async def SAVE_MOVE(press: Press) -> None:
    """Save the new wording of a move, and edit the messages that show it."""
    table, message_id = press.table, int(press.argument)
    move = await edits.move_at(table, message_id)
    if move is None or move.post is None:
        raise LongtaleError("That move is no longer part of the story.")
    require(press.person, table.campaign, "edit that move", owners=[move.player_id])
    await edits.edit_move(table, message_id, press.fields["text"], by=press.person)
    await answer(press.interaction, _EDITED)
    try:
        await _echo_again(press.interaction.client, move, move.post, await edits.move_at(table, message_id))
    except UNREACHABLE:
        await answer(press.interaction, "Discord would not let me change the message, so it reads as before.")


async def _echo_again(client: discord.Client, old: Move, first: Post, now: Move | None) -> None:
    """Make the messages that show a move made by command say what it now is."""
    posts = [first, *(await _rest_of_echo(client, old, first))]
    pieces = split(echo(now)) if now else []
    if len(pieces) > len(posts):  # a further message would stand apart from them, at the channel's end
        pieces = split(echo(now or old), MESSAGE_LIMIT - 2)[: len(posts)]
        pieces[-1] += " …"
    for post, piece in zip(posts, pieces, strict=False):
        async with without_delay():
            await message_of(client, post).edit(content=piece)
    for post in posts[len(pieces) :]:
        await delete_at_once(client, post)


async def _rest_of_echo(client: discord.Client, move: Move, first: Post) -> list[Post]:
    if not (rest := split(echo(move))[1:]):
        return []
    history = channel_of(client, first.channel_id).history(
        after=discord.Object(first.message_id), limit=_ECHO_WITHIN
    )
    found = [each async for each in history if each.author == client.user and each.content in rest]
    return [Post(first.channel_id, each.id) for each in found[: len(rest)]]


async def setup(bot: Longtale) -> None:
    """Add Edit passage to the message menu."""
    bot.tree.add_command(edit_passage)
