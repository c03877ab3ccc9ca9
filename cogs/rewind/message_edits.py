"""Edits and deletions made in Discord, and Edit passage."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.story import Move, MoveKind, Post, Turn
from bot.engine import proxies
from bot.engine.narration.inspection import turn_at
from bot.engine.party import moves, pacing
from bot.engine.permissions import require
from bot.engine.rewind import edits
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.table.worker import Worker
from cogs.core.client import Interaction, Longtale, seat
from cogs.core.discord_rate_limits import without_delay
from cogs.delivery import reply
from cogs.delivery.posting import UNREACHABLE, Removing, channel_of, delete_at_once, message_of
from cogs.play.commands import echo
from cogs.play.incoming_messages import hear_edit
from cogs.play.message_text import in_turn
from cogs.rewind.delete_from_here import offer_choice
from cogs.ui.answers import answer
from cogs.ui.controls import Press, control, text_field
from cogs.ui.form_recovery import keeping_text
from cogs.ui.splitting import MESSAGE_LIMIT, split, without_pieces

# Messages over two weeks old are purged one at a time, so only their number tells a purge from a deletion.
BURST_SECONDS = 2.0
_PURGE = 5
_EDITED = "Edited. The GM's memory follows."
_ECHO_WITHIN = 20  # messages after its first, where the rest of a long `/act` is looked for


class _Burst:
    def __init__(self) -> None:
        self.ids: set[int] = set()
        self.is_purge = False
        self.worker: Worker | None = None


class Editing(commands.Cog):
    """Raw events, as old messages are not in the cache."""

    def __init__(self, bot: Longtale) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if table := await self.bot.table_at(event.guild_id, event.channel_id):
            async with in_turn(table):
                await hear_edit(table, event.message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        table = await self.bot.table_at(event.guild_id, event.channel_id)
        if table is None or event.message_id in table.keep(Removing):
            return
        async with in_turn(table):
            if await _withdraw(table, event.message_id):
                return
            if await edits.move_at(table, event.message_id) or await delivery_state.is_post(
                table, event.message_id
            ):
                self._collect(table, {event.message_id}, is_purge=False)

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if table := await self.bot.table_at(event.guild_id, event.channel_id):
            async with in_turn(table):
                with pacing.reading_back(table):  # or the GM would begin on those that are still to go
                    for message_id in event.message_ids:
                        await _withdraw(table, message_id)
                self._collect(table, event.message_ids, is_purge=True)

    def _collect(self, table: Table, ids: set[int], *, is_purge: bool) -> None:
        burst = table.keep(_Burst)
        burst.ids |= ids
        burst.is_purge |= is_purge
        burst.worker = burst.worker or Worker("deletions", partial(self._settle, table))
        burst.worker.nudge_in(BURST_SECONDS)

    async def _settle(self, table: Table) -> None:
        burst = table.keep(_Burst)
        ids, is_purge = burst.ids, burst.is_purge or len(burst.ids) >= _PURGE
        burst.ids, burst.is_purge = set(), False
        if not is_purge:
            await _deleted(table, ids)
        elif numbers := await _purged(table, ids):
            await offer_choice(self.bot, table, numbers)


async def _withdraw(table: Table, message_id: int) -> bool:
    """Whether the deleted message was a move that was still unanswered."""
    withdrawn = await moves.withdraw(table, message_id)
    await proxies.note_deletion(table, message_id)
    return withdrawn


async def _replies_among(table: Table, ids: Collection[int]) -> list[tuple[Turn, dict[int, int]]]:
    """Each reply that had any of these messages, with their ids by their positions in it."""
    turns: dict[str, Turn] = {}
    gone: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for message_id in ids:
        if found := await edits.reply_at(table, message_id):
            turn, position = found
            turns[turn.key], gone[turn.key][position] = turn, message_id
    return [(turn, gone[key]) for key, turn in turns.items()]


async def _deleted(table: Table, ids: Collection[int]) -> None:
    """The story loses what these messages showed, and no more."""
    replies = await _replies_among(table, ids)
    for message_id in ids:
        with suppress(NotAllowed):
            await edits.edit_move(table, message_id, "")
    await edits.purged(table, set(ids).difference(*(gone.values() for _, gone in replies)))
    for turn, gone in replies:
        left = without_pieces(reply.text_of(turn), gone, len(turn.narration))
        # A message of small lines alone keeps its place, or they would be posted again.
        if left != turn.narration:
            await edits.purged(table, gone.values())
            await edits.revise_reply(table, turn.take_key, turn.number, left)


async def _purged(table: Table, ids: Collection[int]) -> list[int]:
    """Returns the turns that these messages belonged to, which the story keeps."""
    numbers, kept = set(), set[int]()
    for turn, gone in await _replies_among(table, ids):
        # They keep their places while any of the reply is left, so that the rest can be told apart.
        if len(gone) < len(await delivery_state.posts_of(table, turn.key)):
            numbers.add(turn.number)
            kept.update(gone.values())
    return sorted(numbers.union(await edits.purged(table, set(ids) - kept)))


@app_commands.context_menu(name="Edit passage")
async def edit_passage(interaction: Interaction, message: discord.Message) -> None:
    table, person = await seat(interaction)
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
        text, control, argument = turn.narration, SAVE_PASSAGE, f"{turn.take_key},{turn.number}"
    if len(text) > edits.PASSAGE_LIMIT:
        raise LongtaleError(
            "That is longer than the {limit:,} characters a form can hold.", limit=edits.PASSAGE_LIMIT
        )
    field = text_field("text", "Text", text, hint="Sheets and trackers stay as they are", required=True)
    await interaction.response.send_modal(control.form(table, "Edit passage", [field], argument))


@control("save_passage")
async def SAVE_PASSAGE(press: Press) -> None:
    take_key, number = press.argument.split(",")
    await press.interaction.response.defer(ephemeral=True, thinking=True)
    await edits.edit_passage(press.table, press.person, take_key, int(number), press.fields["text"])
    due = (each.turn.take_key for each in await delivery_state.due(press.table) if each.turn)
    late = " Discord has not taken the change to its message yet, so I will keep trying." * (take_key in due)
    await answer(press.interaction, _EDITED + late)


@control("save_move")
async def SAVE_MOVE(press: Press) -> None:
    table, message_id = press.table, int(press.argument)
    async with keeping_text(press):
        move = await edits.move_at(table, message_id)
        if move is None or move.post is None:
            raise LongtaleError("That move is no longer part of the story.")
        require(press.person, table.campaign, "edit that move", owners=[move.player_id])
        await edits.edit_move(table, message_id, press.fields["text"], by=press.person)
        await answer(press.interaction, _EDITED)
        try:
            await _echo_again(
                press.interaction.client, move, move.post, await edits.move_at(table, message_id)
            )
        except UNREACHABLE:
            await answer(
                press.interaction, "Discord would not let me change the message, so it reads as before."
            )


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
    bot.tree.add_command(edit_passage)
    await bot.add_cog(Editing(bot))
