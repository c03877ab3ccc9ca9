"""Inspect turn: what a turn really read, rolled, changed and cost."""

import discord
from discord import app_commands

from bot.domain.context import TITLES, Part, PartKind
from bot.engine.narration import inspection
from bot.engine.narration.inspection import Inspection
from bot.engine.permissions import may
from bot.engine.table.table import Table
from bot.engine.text import plural
from bot.engine.wording.results import outcome_lines
from cogs.context.meter import drawn
from cogs.core.admission import READING
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import Item, Press, control, option, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import AtEnds, Direction, Page, Pager
from cogs.ui.splitting import clipped, split

_NAMED = (
    PartKind.SUMMARY,
    PartKind.CHAPTER,
    PartKind.MEMORIES,
    PartKind.FACTS,
    PartKind.TRIGGERED_CARDS,
    PartKind.FILES,
)
_SPOILED = "spoil"
_PAGER = Pager({Direction.ON: "Next page"}, AtEnds.RUN_ON)


@app_commands.context_menu(name="Inspect turn")
async def inspect_turn(interaction: Interaction, message: discord.Message) -> None:
    """Show the overview of the turn that a message belongs to."""
    table, person = await table_and_person(interaction)
    turn = await inspection.turn_at(table, person, message.id)
    found = await inspection.inspect(table, person, turn.key)
    items = [_chooser(table, found, "")] if found.reading else []
    if found.reading and may(person, table.campaign):
        items.append(SPOIL.button(table, "Show hidden parts (spoilers)", turn.key))
    await answer(interaction, embed=_overview(found), view=view_of(*items))


@control("inspect_spoil", admits=READING)
async def SPOIL(press: Press) -> None:
    """Draw the overview again with its hidden parts, for the host."""
    found = await inspection.inspect(press.table, press.person, press.argument, spoil=True)
    await update(
        press.interaction, embed=_overview(found), view=view_of(_chooser(press.table, found, _SPOILED))
    )


@control("inspect_part", admits=READING)
async def PART(press: Press) -> None:
    """Open the text of one part of the prompt, in a new message."""
    await _read(press, f"{press.argument},{press.chosen[0]},0", answer_anew=True)


@control("inspect_page", admits=READING)
async def PAGE(press: Press) -> None:
    """Turn to another page of that part."""
    await _read(press, press.argument, answer_anew=False)


async def _read(press: Press, where: str, *, answer_anew: bool) -> None:
    key, spoil, kind, wanted = where.split(",")
    found = await inspection.inspect(press.table, press.person, key, spoil=spoil == _SPOILED)
    text = "\n\n".join(part.text for part in _parts(found) if part.kind == kind)
    pages = split(plain(text), 3800) or ["Nothing."]
    page = Page.wrapped(int(wanted), len(pages))
    embed = discord.Embed(title=TITLES[PartKind(kind)], description=pages[page.number], colour=COLOUR)
    embed.set_footer(text=f"As read for turn {found.turn.number:,} · {page.position}")
    more = _PAGER.buttons(PAGE, press.table, page, lambda to, _: f"{key},{spoil},{kind},{to}")
    await (answer if answer_anew else update)(press.interaction, embed=embed, view=view_of(*more))


def _parts(found: Inspection) -> tuple[Part, ...]:
    return found.reading.parts if found.reading else ()


def _chooser(table: Table, found: Inspection, spoil: str) -> Item:
    kinds = dict.fromkeys(part.kind for part in _parts(found))
    choices = [option(TITLES[kind], kind) for kind in kinds]
    return PART.select(table, "Read a part of the prompt", choices, f"{found.turn.key},{spoil}")


def _overview(found: Inspection) -> discord.Embed:
    turn, reading = found.turn, found.reading
    about = (
        drawn(reading.gauge, with_empty=False) if reading else "No record was kept of what this turn read."
    )
    embed = discord.Embed(title=f"Turn {turn.number:,}", description=about, colour=COLOUR)
    sections = {TITLES[kind]: [part.label for part in _parts(found) if part.kind is kind] for kind in _NAMED}
    sections |= {
        "Looked up": list(turn.outcome.lookups),
        "Rolled and changed": list(outcome_lines(turn.outcome)),
    }
    for name, lines in sections.items():
        if text := "\n".join(filter(None, lines)):
            embed.add_field(name=name, value=fitted(text, 600), inline=False)
    if found.usages:
        read, cached = (
            sum(each.prompt for each in found.usages),
            sum(each.cache_read for each in found.usages),
        )
        cost = (
            f"${found.usd:.4f} for {plural(len(found.usages), 'call')} to {plain(', '.join(found.models))}\n"
            f"{read:,} tokens in ({cached:,} from the cache), {sum(each.output for each in found.usages):,} out"
        )
        if found.credits:
            cost += f"\nThe host paid {plural(found.credits, 'credit')}"
        embed.add_field(name="Cost", value=clipped(cost, 400), inline=False)
    return embed


async def setup(bot: Longtale) -> None:
    """Add Inspect turn to the message menu."""
    bot.tree.add_command(inspect_turn)
