"""Reaching one player alone: through their latest whisper while Discord allows, or else by direct message."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import discord

from bot.domain.people import GM
from bot.domain.story import Turn
from bot.engine.narration import whispers
from bot.engine.state import handouts
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line
from cogs.core.admission import REQUEST
from cogs.core.client import Interaction
from cogs.delivery import reply
from cogs.delivery.posting import UNREACHABLE
from cogs.evening.handouts import private_text
from cogs.ui.answers import answer, plain, small
from cogs.ui.blocked_text import despite_blocks
from cogs.ui.controls import Item, Press, control, view_of
from cogs.ui.splitting import split


@dataclass(slots=True)
class _Line:
    interaction: Interaction
    answering: asyncio.Lock = field(default_factory=asyncio.Lock)


class _Lines(dict[str, _Line]):
    """By player."""


@asynccontextmanager
async def opened(table: Table, interaction: Interaction) -> AsyncIterator[None]:
    """Make an interaction the way to reach its user. Respond within the block: nothing can follow it up sooner."""
    line = table.keep(_Lines)[str(interaction.user.id)] = _Line(interaction)
    async with line.answering:
        yield


async def send(
    client: discord.Client, table: Table, player_id: str, text: str, *items: Item, kept_in: str = "/whisper"
) -> bool:
    """Send text that only one player sees. False if there was no way to. `kept_in` is the command that rereads it."""
    line = table.keep(_Lines).get(player_id)
    if line and not line.interaction.is_expired():
        async with line.answering:
            with suppress(*UNREACHABLE):
                if line.interaction.response.is_done():
                    await answer(
                        line.interaction, text, view=view_of(*items) if items else discord.utils.MISSING
                    )
                    return True
    origin = (
        f"From {plain(table.campaign.name)} in <#{table.branch.channel_id}>, where `{kept_in}` shows it too."
    )
    with suppress(*UNREACHABLE):
        await direct(client, player_id, f"{text}\n{small(origin)}")
        return True
    return False


async def direct(client: discord.Client, person_id: str, text: str) -> None:
    """Send a direct message, or several if the text is long."""
    channel = await client.create_dm(discord.Object(int(person_id)))
    for piece in split(text):
        await despite_blocks(channel.send, piece)


async def deliver(client: discord.Client, table: Table, turn: Turn, player_id: str) -> None:
    """Send a whisper's answer to its player, or note that it did not reach them."""
    if not await send(client, table, player_id, exchange(turn)):
        await whispers.note_unheard(table, turn)


async def pass_notes(client: discord.Client, table: Table, turn: Turn) -> None:
    """Send each private handout of a public turn to its player. Whoever cannot be reached has the reply's button."""
    for handout in await handouts.passed_in(table, GM, turn.take_key) if handouts.passes_a_note(turn) else ():
        if handout.audience and handout.audience.isdecimal():  # or it is for a player at a terminal
            await send(client, table, handout.audience, private_text(handout), kept_in="/world")


def exchange(turn: Turn, quoted: int = 200) -> str:
    """Write out a whisper, cut to `quoted` characters, and its answer. Under a human GM a turn is only one of those."""
    if not turn.moves:
        return f"🤫 **The GM whispers:**\n{reply.text_of(turn)}"
    said = clip(one_line(" ".join(move.text for move in turn.moves)), quoted)
    return f"> 🤫 {plain(said)}\n{reply.text_of(turn)}"


@control("whisper_again", admits=REQUEST)
async def TRY_AGAIN(press: Press) -> None:
    """Have the GM try again to answer the person's whisper."""
    async with opened(press.table, press.interaction):
        await whispers.try_again(press.table, press.person)
        await answer(press.interaction, "The GM is trying again.")
