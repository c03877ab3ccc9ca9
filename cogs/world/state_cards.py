"""The Cards section of `/world`: the host adds, edits and tries out State Cards."""

from dataclasses import replace
from typing import Any

import discord

from bot.domain.cards import Card, Logic
from bot.domain.people import Person
from bot.engine.context import cards
from bot.engine.permissions import may, require
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, plural
from cogs.core.admission import READING
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import Item, Press, control, option, text_field, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import Direction, Page, Pager
from cogs.world.world_panel import GO, Look, WorldSection

_PER_PAGE = 15
_PAGER = Pager({Direction.BACK: "Previous", Direction.ON: "Next"})
_FORM_LIMIT = 4000
_LOGIC = {Logic.ANY: "any of", Logic.ALL: "all of", Logic.NOT_ANY: "none of", Logic.NOT_ALL: "not all of"}
_SWITCHES = {
    "always_on": ("Make always-on", "Use keywords"),
    "hidden": ("Hide", "Reveal"),
    "enabled": ("Enable", "Disable"),
}


async def _listing(
    table: Table, person: Person, wanted: int = 0, find: str = ""
) -> tuple[discord.Embed, list[Item]]:
    found, total = await cards.page_of_cards(table, person, find, wanted * _PER_PAGE, _PER_PAGE)
    page = Page.of_list(wanted, total, _PER_PAGE)
    if page.number != wanted:  # cards have been deleted since the button was made
        return await _listing(table, person, page.number, find)
    lines = [f"**{fitted(card.name, 60)}** · {fitted(_when(card), 80)}" for card in found]
    empty = (
        "No card matches."
        if find
        else "A card is lore that the GM reads always, or when play mentions its keywords."
    )
    embed = discord.Embed(title="State Cards", description="\n".join(lines) or empty, colour=COLOUR)
    embed.set_footer(text=f"{plural(total, 'card')} · {page.position}")
    items = []
    if found:
        choices = [option(card.name, str(card.id), one_line(card.text)) for card in found]
        items.append(OPEN.select(table, "Open a card", choices))
    if turning := _PAGER.buttons(LIST, table, page, lambda to, way: f"{to},{way},{find}"):
        items += [*turning, ASK.button(table, "Find", "find")]
    if may(person, table.campaign):
        items.append(EDIT.button(table, "Add a card", 0, style=discord.ButtonStyle.primary))
    return embed, [*items, ASK.button(table, "Try them out", "try")]


SECTION = WorldSection("cards", "State Cards", "🗂️", lambda look: _listing(look.table, look.person))


def _when(card: Card) -> str:
    marks = ["disabled"] * (not card.enabled) + ["hidden"] * card.hidden
    return " · ".join([*marks, "always on" if card.always_on else ", ".join(card.keys) or "no keywords"])


async def _list(press: Press, page: int = 0, find: str = "") -> None:
    embed, items = await _listing(press.table, press.person, page, find)
    back = GO.button(press.table, "World", Look(press.table, press.person))
    await update(press.interaction, embed=embed, view=view_of(*items, back))


async def _show(press: Press, card: Card) -> None:
    table = press.table
    embed = discord.Embed(title=fitted(card.name, 240), description=fitted(card.text, 3500), colour=COLOUR)
    embed.add_field(name="Read when", value=fitted(_when(card), 800))
    if card.secondary:
        embed.add_field(name=f"With {_LOGIC[card.logic]}", value=fitted(", ".join(card.secondary), 800))
    embed.add_field(name="Priority", value=card.priority)
    items = [LIST.button(table, "All cards", "0,all,", row=1)]
    if may(press.person, table.campaign):
        items += [
            EDIT.button(table, "Edit", card.id, style=discord.ButtonStyle.primary, row=0),
            *(
                SWITCH.button(table, labels[getattr(card, flag)], f"{card.id},{flag}", row=0)
                for flag, labels in _SWITCHES.items()
            ),
            DELETE.button(table, "Delete", card.id, style=discord.ButtonStyle.danger, row=1),
        ]
        if card.secondary:
            choices = [
                option(f"With {words} the secondary keys", key, chosen=key is card.logic)
                for key, words in _LOGIC.items()
            ]
            items.append(LOGIC.select(table, "Secondary keys", choices, card.id))
    await update(press.interaction, embed=embed, view=view_of(*items))


@control("cards", admits=READING)
async def LIST(press: Press) -> None:
    """Show a page of the cards."""
    page, _, find = press.argument.split(",", 2)
    await _list(press, int(page), find)


@control("card_open", admits=READING)
async def OPEN(press: Press) -> None:
    """Show the chosen card."""
    await _show(press, await cards.get_card(press.table, press.person, int(press.chosen[0])))


@control("card_ask")
async def ASK(press: Press) -> None:
    """Open the form for finding a card, or for trying the cards out."""
    if press.argument == "find":
        form = FIND.form(
            press.table, "Find a card", [text_field("find", "Part of a name or keyword", limit=40)]
        )
    else:
        field = text_field(
            "text", "A move or a passage", hint="See which cards it would trigger", required=True
        )
        form = TRY.form(press.table, "Try the cards out", [field])
    await press.interaction.response.send_modal(form)


@control("card_find")
async def FIND(press: Press) -> None:
    """List the cards whose name or keywords have that text."""
    await _list(press, find=one_line(press.fields["find"])[:40])


@control("card_try")
async def TRY(press: Press) -> None:
    """Say which cards a passage would trigger."""
    found = await cards.try_cards(press.table, press.person, press.fields["text"])
    names = plain(clip(", ".join(card.name for card in found), 900))
    await answer(
        press.interaction, f"That triggers {plural(len(found), 'card')}{': ' if found else '.'}{names}"
    )


async def _card(press: Press, card_id: str) -> Card:
    require(press.person, press.table.campaign, "change the cards")
    return await cards.get_card(press.table, press.person, int(card_id)) if int(card_id) else Card("", "")


@control("card_edit")
async def EDIT(press: Press) -> None:
    """Open the form for a card. The id 0 is a new one."""
    card = await _card(press, press.argument)
    values = {
        "name": ("Name", card.name, "", cards.NAME_LIMIT),
        "text": ("What the GM should know", card.text, "", _FORM_LIMIT),
        "keys": (
            "Keywords",
            ", ".join(card.keys),
            "With commas between. None makes a new card always-on",
            _FORM_LIMIT,
        ),
        "secondary": (
            "Secondary keys",
            ", ".join(card.secondary),
            "If any, one must be mentioned too",
            _FORM_LIMIT,
        ),
        "priority": ("Priority", str(card.priority), "When space runs out, the lowest go first", 11),
    }
    # An imported text that is too long for a form is left out of it, and so stays as it is.
    fields = [
        text_field(name, label, value, hint=hint, limit=limit, required=name == "text")
        for name, (label, value, hint, limit) in values.items()
        if len(value) <= limit
    ]
    await press.interaction.response.send_modal(SAVE.form(press.table, "State Card", fields, card.id))


@control("card_save", hands_back=("name", "text", "keys", "secondary"))
async def SAVE(press: Press) -> None:
    """Save a card's form. A priority that is no number stays as it was."""
    card, typed = await _card(press, press.argument), press.fields
    keys, secondary = (
        cards.split_keys(typed[name]) if typed.get(name, ", ".join(old)) != ", ".join(old) else old
        for name, old in (("keys", card.keys), ("secondary", card.secondary))
    )
    card = replace(
        card,
        name=typed.get("name", card.name),
        text=typed.get("text", card.text),
        keys=keys,
        secondary=secondary,
    )
    try:
        card = replace(card, priority=int(typed.get("priority", "").strip() or card.priority))
        problem = ""
    except ValueError:
        problem = f"The card is saved, but a priority must be a whole number, so it stays {card.priority}."
    card = replace(card, always_on=card.always_on or not (card.id or keys))
    await _show(press, await cards.save_card(press.table, press.person, card))
    if problem:
        await answer(press.interaction, problem)


@control("card_switch")
async def SWITCH(press: Press) -> None:
    """Turn always-on, hidden or enabled on or off."""
    card_id, flag = press.argument.split(",")
    card = await _card(press, card_id)
    change: dict[str, Any] = {flag: not getattr(card, flag)}
    await _show(press, await cards.save_card(press.table, press.person, replace(card, **change)))


@control("card_logic")
async def LOGIC(press: Press) -> None:
    """Set how a card's secondary keys count."""
    card = replace(await _card(press, press.argument), logic=Logic(press.chosen[0]))
    await _show(press, await cards.save_card(press.table, press.person, card))


@control("card_delete")
async def DELETE(press: Press) -> None:
    """Ask the host to confirm deleting a card."""
    card = await _card(press, press.argument)
    sure = REALLY_DELETE.button(press.table, "Delete for good", card.id, style=discord.ButtonStyle.danger)
    view = view_of(sure, LIST.button(press.table, "Keep it", "0,all,"))
    await update(press.interaction, f"Delete the card **{plain(card.name)}**?", view=view)


@control("card_really_delete")
async def REALLY_DELETE(press: Press) -> None:
    """Delete the card."""
    await cards.delete_card(press.table, press.person, int(press.argument))
    await _list(press)
