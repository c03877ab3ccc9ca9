"""`/lookup`: a monster, spell, item or condition of D&D 5e. It works in any channel, with a campaign or without."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError, NotAllowed
from bot.engine.permissions import may
from bot.engine.rules.dnd5e.articles import joined
from bot.engine.rules.dnd5e.topics import Kind, Topic, not_found
from bot.engine.state.dnd5e.lookup import NAME_LIMIT, Shelf, shelf_in
from cogs.core.admission import Admission, Seat
from cogs.core.client import Interaction, Longtale
from cogs.core.errors import explain
from cogs.core.lookups import person_of
from cogs.sheets.article_pages import article_pages
from cogs.sheets.own_monsters import change_button
from cogs.ui.answers import answer, update
from cogs.ui.controls import MAX_CHOICES, Item, ServerPress, server_control, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import Page


async def _choices(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    try:
        found = (await _shelf(interaction)).complete(typed, MAX_CHOICES)
    except LongtaleError:
        return []
    return [app_commands.Choice(name=fitted(each.label, 100, str), value=each.reference) for each in found]


@app_commands.command(description="Look up a D&D 5e monster, spell, item or condition")
@app_commands.describe(name="Such as Ogre, Fireball, Longsword or Prone")
@app_commands.autocomplete(name=_choices)
async def lookup(interaction: Interaction, name: app_commands.Range[str, 1, NAME_LIMIT]) -> None:
    """Show what a name means, to the asker alone, or else the names that are near it."""
    shelf = await _shelf(interaction)
    found = shelf.find(name)
    if found.topic:
        await answer(interaction, **await _panel(interaction, shelf, found.topic, found.others))
    else:
        refusal = not_found(name, [each.name for each in found.others])
        await answer(interaction, explain(refusal), view=view_of(*_offers(found.others)))


async def show_in_full(interaction: Interaction, shelf: Shelf, reference: str) -> None:
    """Answer privately with every page of a topic."""
    topic, _ = shelf.require(reference)
    for number in range(_page(shelf, topic, 0)[1].count):
        await answer(interaction, embed=_page(shelf, topic, number)[0])


async def _shelf(interaction: Interaction) -> Shelf:
    server = await interaction.client.game.server(str(interaction.guild_id))
    return await shelf_in(server, str(interaction.channel_id), person_of(interaction.user))


def _page(shelf: Shelf, topic: Topic, number: int) -> tuple[discord.Embed, Page]:
    pages = article_pages(topic.write())
    page = Page.nearest(number, len(pages))
    footer = joined(page.note, *map(str, shelf.notes(topic)))
    return pages[page.number].embed.set_footer(text=footer or None), page


def _offers(topics: Sequence[Topic]) -> list[Item]:
    by_reference = {each.reference: each for each in topics}
    return [OPEN.button(None, each.label, f"0:{reference}") for reference, each in by_reference.items()]


async def _panel(
    interaction: Interaction, shelf: Shelf, topic: Topic, others: Sequence[Topic], number: int = 0
) -> dict[str, Any]:
    embed, page = _page(shelf, topic, number)
    items = []
    if page.count > 1:
        onward = Page.wrapped(page.number + 1, page.count).number
        items.append(
            OPEN.button(None, "More ▶" if onward else "Back to the start", f"{onward}:{topic.reference}")
        )
    if shelf.may_show(topic):
        items.append(SHOW.button(None, "Show the table", f"{page.number}:{topic.reference}"))
    table = await interaction.client.table_at(interaction.guild_id, interaction.channel_id)
    is_monster = topic.kind in (Kind.MONSTER, Kind.OWN_MONSTER) and not shelf.plays_another_system
    if table and is_monster and may(person_of(interaction.user), table.campaign):
        items.append(change_button(table, topic.name))
    offers = _offers([each for each in others if each.reference != topic.reference])
    return {"embed": embed, "view": view_of(*items, *offers)}


@server_control("lookup_open")
async def OPEN(press: ServerPress) -> None:
    """Turn to a page of a topic, if it is still one that the person may see."""
    number, _, reference = press.argument.partition(":")
    shelf = await _shelf(press.interaction)
    await update(
        press.interaction, **await _panel(press.interaction, shelf, *shelf.require(reference), int(number))
    )


@server_control("lookup_show", admits=Admission(seat=Seat.NOT_REMOVED))
async def SHOW(press: ServerPress) -> None:
    """Post a page of a topic for everyone in the channel."""
    number, _, reference = press.argument.partition(":")
    shelf = await _shelf(press.interaction)
    topic, _ = shelf.require(reference)
    if not shelf.may_show(topic):
        raise NotAllowed("{name} is kept from the table.", name=topic.name)
    embed, _ = _page(shelf, topic, int(number))
    embed.set_author(name=fitted(f"{press.person.name} looked up", 100, str))
    await answer(press.interaction, embed=embed, private=False)


async def setup(bot: Longtale) -> None:
    """Add `/lookup`."""
    bot.tree.add_command(lookup)
