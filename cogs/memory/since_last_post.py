"""The button that tells one person what has happened since their last post."""

import discord

from bot.domain.story import MoveKind, Turn
from bot.engine.memory.since_last_post import since_last_post
from bot.engine.table.table import Table
from bot.engine.text import one_line
from cogs.core.admission import REQUEST
from cogs.ui.answers import COLOUR, answer, plain, small
from cogs.ui.controls import Item, Press, control, view_of
from cogs.ui.links import post_address
from cogs.ui.splitting import clipped


def since_button(table: Table) -> Item:
    """Make the button."""
    return SINCE.button(table, "Since my last post")


@control("since_last_post", admits=REQUEST)
async def SINCE(press: Press) -> None:
    """Tell the person, privately, with a link to where they left off."""
    await press.interaction.response.defer(ephemeral=True, thinking=True)
    missed = await since_last_post(press.table, press.person)
    text = missed.retold or "\n\n".join(map(_quoted, missed.turns)) or "Nothing has happened."
    title = "Since your last post" if missed.has_posted else "Since the story began"
    embed = discord.Embed(title=title, description=clipped(text, 4000), colour=COLOUR)
    links: list[Item] = []
    if own := missed.own:
        links.append(discord.ui.Button(label="Go to my post", url=post_address(press.table, own)))
    await answer(press.interaction, embed=embed, view=view_of(*links))


def _quoted(turn: Turn) -> str:
    lines = [
        small(f"🎲 {plain(move.speaker)}: {plain(one_line(move.text))}")
        if move.kind is MoveKind.ROLL
        else f"**{plain(move.speaker)}:** {plain(move.text)}"
        for move in turn.moves
    ]
    return "\n".join([*lines, *([f"**GM:** {turn.narration}"] if turn.narration else [])])
