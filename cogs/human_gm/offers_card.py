"""The card that offers a human GM the changes to sheets that the scribe has noticed."""

from collections.abc import Container, Sequence

import discord

from bot.engine.human_gm import offers
from bot.engine.human_gm.offers import Offered
from bot.engine.table.live_messages import LiveName
from bot.engine.table.table import Table
from cogs.delivery.live_message import Content, LiveMessage
from cogs.delivery.posting import digest
from cogs.ui.answers import answer, small
from cogs.ui.controls import Press, control, option
from cogs.ui.embed_parts import fitted


async def _draw(table: Table) -> Content | None:
    waiting = await offers.waiting(table) if table.branch.holds_channel else []
    if not waiting:
        return None
    lines = [
        f"- **{fitted(each.who, 30)}** {fitted(each.change, 45)}" + (f" · {why}" if why else "")
        for each in waiting
        for why in [fitted(each.offer.reason, 60)]
    ]
    text = "\n".join(["📋 **For the GM to confirm**", *lines])
    shown, is_one = _fingerprint(waiting), len(waiting) == 1
    items = [
        CONFIRM.button(table, "Apply" if is_one else "Apply all", shown, style=discord.ButtonStyle.success),
        DISMISS.button(table, "Dismiss" if is_one else "Dismiss all", shown),
    ]
    if not is_one:
        choices = [
            option(f"{each.who} {each.change}", str(each.offer.id), each.offer.reason) for each in waiting
        ]
        items.append(CONFIRM.select(table, "Apply only some…", choices, most=len(choices)))
    newest = max(each.offer.id for each in waiting)
    return Content(digest=digest(text, shown), text=text, items=items, key=str(newest))


OFFERS_CARD = LiveMessage(LiveName.OFFERS_CARD, "changes to confirm", _draw)


def _fingerprint(waiting: Sequence[Offered]) -> str:
    return digest(*(each.offer.id for each in waiting))


async def _meant(press: Press) -> Container[int]:
    """A button means the offers that its card showed, and none if the card was out of date."""
    if press.chosen:
        return set(map(int, press.chosen))
    waiting = await offers.waiting(press.table)
    return {each.offer.id for each in waiting} if _fingerprint(waiting) == press.argument else ()


@control("gm_offers_confirm")
async def CONFIRM(press: Press) -> None:
    """Make the changes, and tell the table."""
    made = await offers.confirm(press.table, press.person, await _meant(press))
    said = "; ".join(f"{each.who} {each.change}" for each in made)
    await answer(press.interaction, small(f"📋 The GM confirmed: {fitted(said, 1800)}"), private=False)


@control("gm_offers_dismiss")
async def DISMISS(press: Press) -> None:
    """Turn the changes down."""
    await press.interaction.response.defer()
    await offers.dismiss(press.table, press.person, await _meant(press))
