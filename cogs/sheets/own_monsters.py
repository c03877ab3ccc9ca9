"""`/monsters`: the host's own monsters, and the form that makes or changes one. Only the host sees any of it."""

from io import BytesIO
from typing import Any

import discord
from discord import app_commands

from bot.domain.dnd5e.monsters import Monster
from bot.domain.people import Person
from bot.engine.rules.dnd5e.articles import joined
from bot.engine.rules.dnd5e.encounters import challenge_text
from bot.engine.rules.dnd5e.monster_reference import monster_article
from bot.engine.rules.dnd5e.stat_block_text import stat_block_lines
from bot.engine.state.dnd5e import own_monsters
from bot.engine.table.table import Table
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.sheets.article_pages import article_pages
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import MAX_CHOICES, Item, Press, control, option, text_field, view_of
from cogs.ui.embed_parts import chunks
from cogs.ui.paging import ARROWS, Page

_FILLED = 3600  # of a box's 4,000 characters; the rest is for typing more
_BOXES = 5
_EXAMPLE = "Paste any stat block, or write: Name: Bog Hag, then AC 14, HP 52, Claw: +5 to hit, 2d6+3 slashing"
_HOW = (
    "The GM uses these whenever it names one. Players cannot look them up.\n"
    "To start from a monster of the rules, `/lookup` it and press **Change or copy**."
)


@app_commands.command(description="Host: write, change or delete this campaign's own D&D 5e monsters")
async def monsters(interaction: Interaction) -> None:
    """List the host's monsters."""
    await answer(interaction, **await _list(*await table_and_person(interaction)))


def change_button(table: Table, name: str) -> Item:
    """Make the button that opens a monster's stat block in a form."""
    return WRITE.button(table, "Change or copy", name)


async def _list(table: Table, person: Person, number: int = 0) -> dict[str, Any]:
    own = await own_monsters.listed(table, person)
    page = Page.of_list(number, len(own), MAX_CHOICES)
    shown = own[page.number * MAX_CHOICES :][:MAX_CHOICES]
    lines = [f"**{plain(each.name)}** · {_gist(each)}" for each in shown] or ["None yet."]
    embed = discord.Embed(title="Your monsters", description="\n".join([*lines, "", _HOW]), colour=COLOUR)
    choices = [option(each.name, each.name, _gist(each)) for each in shown]
    view = view_of(
        WRITE.button(table, "New monster", style=discord.ButtonStyle.primary),
        *ARROWS.buttons(LIST, table, page, lambda to, way: f"{to}:{way}"),
        *([OPEN.select(table, "Open a monster", choices)] if choices else []),
    )
    return {"embed": embed.set_footer(text=page.note or None), "view": view}


def _gist(monster: Monster) -> str:
    return f"CR {challenge_text(monster.challenge)}, AC {monster.ac}, HP {monster.hp}"


def _panel(table: Table, monster: Monster, number: int = 0) -> dict[str, Any]:
    pages = article_pages(monster_article(monster))
    page = Page.nearest(number, len(pages))
    view = view_of(
        *ARROWS.buttons(OPEN, table, page, lambda to, way: f"{to}:{way}:{monster.name}"),
        change_button(table, monster.name),
        DELETE.button(table, "Delete", monster.name, style=discord.ButtonStyle.danger),
        LIST.button(table, "All your monsters", "0"),
    )
    footer = joined(page.note, "Your monster, which players cannot look up")
    return {"embed": pages[page.number].embed.set_footer(text=footer), "view": view}


@control("monster_list")
async def LIST(press: Press) -> None:
    """Turn to a page of the host's monsters."""
    await update(
        press.interaction, **await _list(press.table, press.person, int(press.argument.split(":")[0]))
    )


@control("monster_open")
async def OPEN(press: Press) -> None:
    """Show a page of one of the host's monsters."""
    number, _, name = ("0", "", press.chosen[0]) if press.chosen else press.argument.split(":", 2)
    monster = await own_monsters.to_start_from(press.table, press.person, name)
    await update(press.interaction, **_panel(press.table, monster, int(number)))


@control("monster_write")
async def WRITE(press: Press) -> None:
    """Open the form for a stat block: empty, or filled with that of the monster that is named."""
    table, person, name = press.table, press.person, press.argument
    own_monsters.require_host(table, person)
    if name:
        lines = stat_block_lines(await own_monsters.to_start_from(table, person, name))
        texts = ["\n".join(each) for each in chunks(lines, _FILLED)]
        hint = "A new name makes a new monster. The same name changes it for this campaign"
    else:
        texts, hint = ["", ""], _EXAMPLE
    fields = [
        text_field(f"more {number}", "The rest, if it is long", text)
        if number
        else text_field("block", "Stat block", text, hint=hint, required=True)
        for number, text in enumerate(texts[:_BOXES])
    ]
    await press.interaction.response.send_modal(SAVE.form(table, name or "A new monster", fields))


@control("monster_save")
async def SAVE(press: Press) -> None:
    """Keep the monster in a form, and show how it was understood."""
    monster = await own_monsters.save(press.table, press.person, "\n".join(press.fields.values()))
    said = "Saved. This is how I read it. Any that are already in play stay as they were."
    await update(press.interaction, said, **_panel(press.table, monster))


@control("monster_delete")
async def DELETE(press: Press) -> None:
    """Delete one of the host's monsters, and hand back its stat block in case that was a slip."""
    gone = await own_monsters.delete(press.table, press.person, press.argument)
    await update(press.interaction, **await _list(press.table, press.person))
    text = discord.File(BytesIO("\n".join(stat_block_lines(gone)).encode()), "monster.txt")
    await answer(
        press.interaction,
        f"Deleted {plain(gone.name)}. To have it back, paste this into a new monster.",
        file=text,
    )


async def setup(bot: Longtale) -> None:
    """Add `/monsters`."""
    bot.tree.add_command(monsters)
