"""The card that acknowledges an evening's deadline, and then offers its wrap-up."""

import discord

from bot.engine.party import evening
from bot.engine.party.evening import Phase
from bot.engine.table.live_messages import LiveName
from bot.engine.table.table import Table
from cogs.core.admission import REQUEST, Admission, CountsAs, Seat
from cogs.delivery.live_message import Content, LiveMessage
from cogs.delivery.posting import digest
from cogs.ui.answers import answer, small
from cogs.ui.controls import Press, control

_PLAYERS = Admission(seat=Seat.PLAYER_OR_HOST, counts_as=CountsAs.CHANGE)
_OFFER = small("The GM closes the scene. Then come a recap, rewards and open threads.")


async def _draw(table: Table) -> Content | None:
    now = await evening.status(table)
    if now is None:
        return None
    if now.phase is Phase.TIMED:
        at = int(now.at)
        text = f"🕰️ **Playing until <t:{at}:t>**, <t:{at}:R>.\n{small('The GM will steer toward a stopping point.')}"
        items = [NO_LIMIT.button(table, "No time limit")]
    elif now.phase is Phase.CLOSING:
        text, items = "🌙 **Wrapping up the evening…**", []
    else:
        question = (
            "Time is up. Wrap up the evening?" if now.phase is Phase.OVERDUE else "Wrap up the evening?"
        )
        text = f"🌙 **{question}**\n{_OFFER}"
        items = [
            WRAP.button(table, "Wrap up", style=discord.ButtonStyle.primary),
            KEEP_PLAYING.button(table, "Keep playing"),
        ]
    return Content(digest=digest(text), text=text, items=items, key=now.key)


EVENING_CARD = LiveMessage(LiveName.EVENING_CARD, "evening's card", _draw)


@control("evening_end", admits=_PLAYERS)
async def END(press: Press) -> None:
    """Offer the table its wrap-up, from `/recap`."""
    await evening.ask_to_stop(press.table, press.person)
    await answer(press.interaction, "The table is being offered its wrap-up.")


@control("evening_wrap", admits=REQUEST)
async def WRAP(press: Press) -> None:
    """Accept the offer."""
    await evening.wrap_up(press.table, press.person)
    await press.interaction.response.defer()


@control("evening_keep", admits=_PLAYERS)
async def KEEP_PLAYING(press: Press) -> None:
    """Turn the offer down."""
    await evening.keep_playing(press.table, press.person)
    await press.interaction.response.defer()


@control("evening_no_limit", admits=_PLAYERS)
async def NO_LIMIT(press: Press) -> None:
    """Drop the deadline."""
    await evening.drop_deadline(press.table, press.person)
    await press.interaction.response.defer()
