"""The offer to have an adventure read, and the host's message that follows the reading."""

from contextlib import aclosing, suppress

import discord

from bot.domain.people import Person
from bot.engine.permissions import require
from bot.engine.plot import adventure_reading_offer
from bot.engine.plot.adventure_reading import ReadingProgress, follow
from bot.engine.plot.adventure_reading_offer import OfferChanged, ReadingOffer
from bot.engine.table.table import Table
from cogs.core.client import Interaction
from cogs.core.errors import explain
from cogs.delivery.posting import UNREACHABLE
from cogs.ui.answers import answer, update
from cogs.ui.controls import Press, control, view_of
from cogs.ui.embed_parts import bar

_WHERE = "`/world` → Adventure"


def progress_text(progress: ReadingProgress) -> str:
    """Draw how far the reading has come, and say whether it goes on."""
    if not (progress.due or progress.unasked):
        return "A model has read the whole adventure."
    if not (progress.read or progress.due):
        return "No model has read it through. The GM runs it all the same."
    line = f"{bar(progress.read, progress.total)} {progress.read:,} of {progress.total:,} passages"
    if progress.trouble:
        return f"{line}\nIt is held up, and will be tried again. {explain(progress.trouble)}"
    return f"{line}…" if progress.due else line


async def offer_if_any(interaction: Interaction, table: Table, person: Person) -> bool:
    """Answer with the offer, unless every passage is read or agreed to. Returns whether it did."""
    if offer := await adventure_reading_offer.estimate(table, person):
        await answer(interaction, offer.sentence, view=_choices(table, offer))
    return bool(offer)


def _choices(table: Table, offer: ReadingOffer) -> discord.ui.View:
    return view_of(
        READ.button(table, "Have it read", offer.mark, style=discord.ButtonStyle.success),
        NOT_NOW.button(table, "Not now"),
    )


@control("adventure_offer")
async def OFFER(press: Press) -> None:
    """Make the offer again, in a message of its own."""
    if not await offer_if_any(press.interaction, press.table, press.person):
        await answer(press.interaction, "All of the adventure has been read, or is being read.")


@control("adventure_read")
async def READ(press: Press) -> None:
    """Start the reading that was offered, and show its progress in place of the offer."""
    interaction, table = press.interaction, press.table
    try:
        await adventure_reading_offer.accept(table, press.person, press.argument)
    except OfferChanged as error:
        if offer := await adventure_reading_offer.estimate(table, press.person):
            await update(interaction, f"{explain(error)} {offer.sentence}", view=_choices(table, offer))
            return
    # The reading goes on without this message, which can be dismissed and lasts a quarter of an hour.
    with suppress(*UNREACHABLE):
        async with aclosing(follow(table)) as steps:
            async for progress in steps:
                where = f"\n-# {_WHERE} shows this too, and can stop it." if progress.due else ""
                await update(interaction, f"📕 {progress_text(progress)}{where}")


@control("adventure_later")
async def NOT_NOW(press: Press) -> None:
    """Put the reading off."""
    require(press.person, press.table.campaign, "put off the reading of the adventure")
    await update(press.interaction, f"The GM runs the adventure without it. {_WHERE} offers it again.")
