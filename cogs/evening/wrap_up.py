"""The wrap-up's message, and the ways to answer its question: a form, or a message typed after it."""

import discord

from bot.engine.memory.wrap_up import QUESTION, latest_wrap_up
from bot.engine.party import wishes
from bot.engine.table import live_messages
from bot.engine.table.live_messages import LiveName
from bot.engine.table.table import Table
from cogs.core.admission import MOVE, Admission, CountsAs, Seat
from cogs.delivery.live_message import Content, LiveMessage
from cogs.ui.answers import COLOUR, answer, small
from cogs.ui.controls import Item, Press, control, text_field
from cogs.ui.embed_parts import chunks, fitted
from cogs.ui.splitting import clipped

NOTED = "📝 Noted for next time."
_RECAP_LIMIT = 2500
_LINE_LIMIT = 200
_LIST_LIMIT = 1000  # which leaves a field room for a count of the rest


async def _draw(table: Table) -> Content | None:
    given = await latest_wrap_up(table)
    if given is None:
        return None
    embed = discord.Embed(
        title="🌙 The evening's end", description=clipped(given.recap, _RECAP_LIMIT), colour=COLOUR
    )
    for heading, lines in given.sections.items():
        shown = chunks((fitted(line, _LINE_LIMIT) for line in lines), _LIST_LIMIT)[0]
        more = [f"…and {len(lines) - len(shown)} more"] if len(shown) < len(lines) else []
        embed.add_field(name=heading, value="\n".join([*shown, *more]), inline=False)
    how = "More fights or fewer? Someone to meet again? Press **Answer**, or reply to this."
    embed.add_field(name=QUESTION, value=how, inline=False)
    span = f"Turns {given.first:,} to {given.last:,}" if given.last > given.first else f"Turn {given.last:,}"
    embed.set_footer(text=f"{span} · make a move whenever you want to play on")
    button = ASK.button(table, "Answer", style=discord.ButtonStyle.primary, emoji="📝")
    return Content(digest=given.key, embed=embed, items=[button], key=given.key)


WRAP_UP = LiveMessage(
    LiveName.WRAP_UP, "wrap-up", _draw, remedy="`/recap` has the story so far.", is_kept=True
)


async def is_answer_to_wrap_up(table: Table, message: discord.Message) -> bool:
    """Say whether a message is a reply to the latest wrap-up."""
    if not (message.reference and message.reference.message_id):
        return False
    shown = await live_messages.shown(table, LiveName.WRAP_UP)
    return shown is not None and shown.message_id == message.reference.message_id


def move_button(table: Table, message: discord.Message) -> Item:
    """Make the button that turns a message, which was taken for an answer, into a move."""
    return WAS_MOVE.button(table, "That was my move", message.id)


@control("wish_open", admits=Admission(seat=Seat.PLAYER_OR_HOST))
async def ASK(press: Press) -> None:
    """Open the form, with the person's answer so far."""
    so_far = await wishes.wish_of(press.table, press.person)
    field = text_field("wish", QUESTION, so_far, hint="The GM plans with it", limit=wishes.WISH_LIMIT)
    await press.interaction.response.send_modal(SAVE.form(press.table, "Next time", [field]))


@control("wish_save", admits=Admission(seat=Seat.PLAYER_OR_HOST, counts_as=CountsAs.CHANGE))
async def SAVE(press: Press) -> None:
    """Save the person's answer."""
    text = press.fields["wish"].strip()
    await wishes.make_wish(press.table, press.person, text)
    noted = f"{NOTED}\n{small('The same button changes it.')}"
    await answer(press.interaction, noted if text else "You have no answer saved.")


@control("wish_was_move", admits=MOVE)
async def WAS_MOVE(press: Press) -> None:
    """Play the person's typed answer as their move."""
    await wishes.play_instead(press.table, press.person, int(press.argument))
    await press.interaction.response.defer()
    await press.interaction.delete_original_response()
