"""The Facts section of `/world`: every subject, and the host's offer to catch up on earlier turns."""

import discord

from bot.engine.memory.facts import catching_up, pages
from bot.engine.memory.facts.catching_up import FactBacklog
from bot.engine.memory.facts.noting import facts_are_on, keeps_facts, noting_is_failing
from bot.engine.memory.facts.pages import SubjectEntry
from bot.engine.permissions import may
from bot.engine.table.table import Table
from bot.engine.text import plural
from bot.engine.wording.display import ICONS
from cogs.core.client import Interaction
from cogs.ui.answers import COLOUR, answer, update
from cogs.ui.controls import Item, Press, control, option, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import ARROWS, Page
from cogs.world import subject_pages
from cogs.world.world_panel import GO, Drawn, Look, WorldSection, look_of, redraw

_A_PAGE = 15
_WHERE = "`/world` → Facts"


async def _draw(look: Look) -> Drawn:
    table = look.table
    subjects, waiting = (
        await pages.list_subjects(table, look.person),
        await catching_up.backlog(table, billed=True),
    )
    page = Page.of_list(look.page, len(subjects), _A_PAGE)
    shown = subjects[page.number * _A_PAGE :][:_A_PAGE]
    listing = (
        "\n".join(map(_line, shown))
        or "What lasts about each person, place and thing is noted here as you play."
    )
    embed = discord.Embed(
        title="🧠 Facts", description=f"{listing}\n\n{_status(table, waiting)}".strip(), colour=COLOUR
    )
    embed.set_footer(
        text=" · ".join(filter(None, [page.note, plural(len(subjects), "subject") * bool(subjects)]))
    )

    choices = [option(fitted(each.name, 100, str), str(each.fact_id), each.kind) for each in shown]
    items: list[Item] = (
        [subject_pages.OPEN.select(table, "Open one", choices, look.at(page.number))] if shown else []
    )
    items += ARROWS.buttons(GO, table, page, lambda to, way: f"{look.at(to)}:{way}")
    if may(look.person, table.campaign):
        items += [OFFER.button(table, "Catch up…")] * bool(waiting.held)
        items += [STOP.button(table, "Stop catching up", look)] * bool(waiting.agreed)
    return embed, items


def _line(subject: SubjectEntry) -> str:
    return f"{ICONS[subject.kind]} **{fitted(subject.name, 100)}** · {plural(subject.facts, 'fact')}"


def _status(table: Table, waiting: FactBacklog) -> str:
    if not facts_are_on(table):
        return "Facts are turned off here, so no new ones are noted."
    if not keeps_facts(table):
        return "The scribe's model is too small to note facts."
    lines = [
        f"Reading {plural(waiting.agreed, 'earlier turn')}…" * bool(waiting.agreed),
        f"Not yet read for facts: {plural(waiting.held, 'earlier turn')}. The host can catch up."
        * bool(waiting.held),
        "The scribe's last try failed. It will try again." * noting_is_failing(table),
    ]
    return "\n".join(filter(None, lines))


async def offer_catching_up(interaction: Interaction, table: Table, waiting: FactBacklog) -> None:
    """Answer with the cost of reading earlier turns for facts, and the button that agrees to it."""
    button = AGREE.button(table, "Note the facts", waiting.held, style=discord.ButtonStyle.success)
    why = "That is how the GM knows who everyone is, and remembers unasked."
    await answer(
        interaction, f"{waiting.sentence} {why}\n-# {_WHERE} offers this again.", view=view_of(button)
    )


@control("facts_offer")
async def OFFER(press: Press) -> None:
    """Show what catching up would cost."""
    waiting = await catching_up.require_backlog(press.table, press.person)
    await offer_catching_up(press.interaction, press.table, waiting)


@control("facts_agree")
async def AGREE(press: Press) -> None:
    """Start catching up."""
    await catching_up.agree(press.table, press.person, int(press.argument))
    await update(
        press.interaction, f"The facts are being noted. {_WHERE} shows them as they come, and can stop it."
    )


@control("facts_stop")
async def STOP(press: Press) -> None:
    """Stop catching up."""
    await catching_up.stop(press.table, press.person)
    await redraw(press.interaction, look_of(press)[0])


SECTION = WorldSection("facts", "Facts", "🧠", _draw)
