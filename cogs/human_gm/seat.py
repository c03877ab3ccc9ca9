"""The page for the GM's seat: seating people, handing it to the bot, and taking it back."""

import discord

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.human_gm import seats
from bot.engine.permissions import is_human_gm, may, require
from bot.engine.table.table import Table
from cogs.human_gm.screen_parts import back_button, chosen_member, gm_names
from cogs.ui.answers import COLOUR, answer, plain, small, update
from cogs.ui.controls import Item, Press, control, view_of

KEEPING_NOTES = "I keep the notes, and do not narrate. `/gm` opens the GM's screen."
_BOT_IS_GM = "I am the GM. Ask me about the rules or the scene with `/gm question:`."


def require_person(user: discord.User | discord.Member) -> str:
    """Give the id of someone who is to be seated, or refuse a bot."""
    if user.bot:
        raise LongtaleError("Only a person can be seated as the GM. With none, I am the GM.")
    return str(user.id)


def seat_page(table: Table, person: Person) -> tuple[discord.Embed, list[Item]]:
    """Draw who has the seat, with the controls that this person may use."""
    options, is_allowed = table.options, may(person, table.campaign)
    if options.human_gm:
        text = f"**GM:** {gm_names(table)}\nI keep the notes, and do not narrate."
        text += "" if is_human_gm(person, table.campaign) else " `/whisper` reaches the GM in private."
    else:
        text = _BOT_IS_GM + (f"\n{gm_names(table)} can take the seat back." if options.gm_ids else "")
    items = []
    if is_allowed:
        prompt = "Add a co-GM…" if options.seated_gms else "Seat a person as the GM…"
        items.append(ADD.member_select(table, prompt))
        items += [REMOVE.member_select(table, "Remove a GM…")] * bool(options.gm_ids)
    if options.human_gm and is_allowed:
        items.append(HAND_OVER.button(table, "Hand the seat to the bot"))
    elif not options.human_gm and options.gm_ids and (is_allowed or person.id in options.gm_ids):
        label = "Take the seat back" if person.id in options.gm_ids else "Give the seat back"
        items.append(TAKE_BACK.button(table, label, style=discord.ButtonStyle.primary))
    if is_human_gm(person, table.campaign):
        items.append(back_button(table))
    return discord.Embed(title="The GM's seat", description=text, colour=COLOUR), items


def seated_news(table: Table) -> str:
    """Word the announcement that people have the seat."""
    return f"🪑 **GM:** {gm_names(table)}\n{small(KEEPING_NOTES)}"


async def _redraw(press: Press, news: str = "") -> None:
    embed, items = seat_page(press.table, press.person)
    await update(press.interaction, embed=embed, view=view_of(*items))
    if news:
        await answer(press.interaction, news, private=False)


@control("gm_seat")
async def SEAT(press: Press) -> None:
    """Turn to this page."""
    await _redraw(press)


@control("gm_add")
async def ADD(press: Press) -> None:
    """Seat the member who was chosen."""
    require(press.person, press.table.campaign, "seat a GM")
    await seats.seat(press.table, press.person, [require_person(await chosen_member(press))])
    await _redraw(press, seated_news(press.table))


@control("gm_keep")
async def KEEP(press: Press) -> None:
    """Seat those who ran a channel before it was adopted."""
    table, gm_ids = press.table, press.argument.split(",")
    await seats.seat(table, press.person, gm_ids)
    await update(
        press.interaction,
        f"📖 **{plain(table.campaign.name)}** goes on from what was played here. "
        "The host can have its chapters written with `/campaign chapters`.",
    )
    await answer(press.interaction, seated_news(table), private=False)


@control("gm_remove")
async def REMOVE(press: Press) -> None:
    """Take the member who was chosen off the GMs."""
    table = press.table
    await seats.unseat(table, press.person, press.chosen[0])
    is_empty = table.options.human_gm and not table.options.gm_ids
    vacancy = " The seat is empty: in `/gm`, the host can fill it or hand it to me." * is_empty
    await _redraw(press, f"🪑 <@{press.chosen[0]}> is no longer a GM here.{vacancy}")


@control("gm_hand_over")
async def HAND_OVER(press: Press) -> None:
    """Have the bot narrate."""
    async with press.table.narrator.interrupted():  # so that the table is told before the first reply
        await seats.hand_to_bot(press.table, press.person)
        way_back = "A human GM can take the seat back in `/gm`."
        await _redraw(press, f"🪑 {plain(press.person.name)} has handed me the GM's seat.\n{small(way_back)}")


@control("gm_take_back")
async def TAKE_BACK(press: Press) -> None:
    """Seat again those who handed over."""
    await seats.take_back(press.table, press.person)
    await _redraw(press, seated_news(press.table))
