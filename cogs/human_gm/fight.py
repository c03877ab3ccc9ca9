"""A fight under a human GM: their page for running it, and the card that tells the table who is up."""

from typing import Any

import discord

from bot.domain.campaign import Status
from bot.domain.people import Person
from bot.engine.human_gm import initiative
from bot.engine.permissions import is_human_gm, require_gm
from bot.engine.state import fight_controls
from bot.engine.state.enemy_health import vital_line
from bot.engine.state.sheets import sheet_edits
from bot.engine.table.table import Table
from bot.engine.text import clip
from bot.engine.wording.display import entry_line
from cogs.delivery.live_message import Content
from cogs.delivery.posting import digest
from cogs.human_gm.screen_parts import back_button
from cogs.ui.answers import COLOUR, answer, plain, small, update
from cogs.ui.controls import MAX_CHOICES, Press, control, option, text_field, view_of
from cogs.ui.embed_parts import character_line, chunks

_HOW = "One to a line: initiative, name, and HP for anyone new. Such as 14 Mira, or d20+1 Ogre hp 59"
_HOW_LATER = "Move the lines. Put anyone new where they act, with no initiative: Ogre hp 59"


async def fight_page(table: Table, gm: Person) -> dict[str, Any]:
    """Draw the GM's page, with everyone's true HP, as a message's embed and view."""
    require_gm(gm, table.campaign, initiative.ACTION)
    now = await initiative.lineup(table)
    if not now.fighters:
        embed = discord.Embed(title="Fight", description="No fight is under way.", colour=COLOUR)
        start = ORDER.button(table, "Start a fight", style=discord.ButtonStyle.primary)
        return {"embed": embed, "view": view_of(start, back_button(table))}
    lines = [character_line(each) + " ← **up**" * (each is now.up) for each in now.fighters]
    embed = discord.Embed(
        title=f"Round {now.round}", description="\n".join(chunks(lines, 4000)[0]), colour=COLOUR
    )
    fighters = [option(each.name, each.id) for each in now.fighters[:MAX_CHOICES]]
    view = view_of(
        PICK.select(table, "Change HP or a condition of…", fighters),
        NEXT.button(
            table, "End turn", f"{initiative.mark(now)},page", style=discord.ButtonStyle.primary, row=1
        ),
        ORDER.button(table, "Change the order", row=1),
        END.button(table, "End the fight", row=2),
        back_button(table, row=2),
    )
    return {"embed": embed, "view": view}


async def turn_card(table: Table) -> Content | None:
    """Draw who is up, pinging them if they have asked for that. Each turn has a message of its own."""
    now = await initiative.lineup(table)
    if now.up is None or table.branch.status is not Status.PLAYING:
        return None
    _, pinged = await fight_controls.awaited_players(table)
    text = f"⚔️ Round {now.round}: **{plain(now.up.name)}** is up." + "".join(f" <@{each}>" for each in pinged)
    if now.following and now.following is not now.up:
        text += "\n" + small(f"Then {plain(now.following.name)}.")
    items = [
        NEXT.button(table, "End turn", initiative.mark(now), style=discord.ButtonStyle.primary),
        FIGHT.button(table, "HP and order", "new"),
    ]
    return Content(digest=digest(text), text=text, items=items, key=initiative.mark(now), pings=pinged)


@control("gm_fight")
async def FIGHT(press: Press) -> None:
    """Turn to the GM's page, or from the table's card, open it in a private message."""
    await (answer if press.argument else update)(
        press.interaction, **await fight_page(press.table, press.person)
    )


@control("gm_order")
async def ORDER(press: Press) -> None:
    """Open the form for the order."""
    listed = await initiative.order_text(press.table, press.person)
    hint = _HOW_LATER if (await initiative.lineup(press.table)).fighters else _HOW
    field = text_field("order", "Who is fighting", listed, hint=hint, required=True)
    await press.interaction.response.send_modal(SAVE_ORDER.form(press.table, "Order of initiative", [field]))


@control("gm_order_save")
async def SAVE_ORDER(press: Press) -> None:
    """Start the fight, or change its order."""
    await initiative.set_order(press.table, press.person, press.fields["order"])
    await update(press.interaction, **await fight_page(press.table, press.person))


@control("gm_next_turn")
async def NEXT(press: Press) -> None:
    """Pass the turn. The table's card follows by itself."""
    mark, _, is_from_page = press.argument.partition(",")
    await press.interaction.response.defer()
    try:
        await initiative.pass_turn(press.table, press.person, only_from=mark)
    finally:  # a page that was out of date is put right too
        if is_from_page and is_human_gm(press.person, press.table.campaign):
            await update(press.interaction, **await fight_page(press.table, press.person))


@control("gm_fighter")
async def PICK(press: Press) -> None:
    """Open the form for the fighter who was chosen."""
    require_gm(press.person, press.table.campaign, initiative.ACTION)
    sheet = await sheet_edits.find(press.table, press.person, press.chosen[0])
    health = vital_line(sheet)
    title = clip(entry_line(health), 45) if health else "HP"
    fields = [
        text_field("health", title, hint="-7 harms, +4 heals, and 12 sets it", limit=20),
        text_field("condition", "Condition", hint="prone adds it, and -prone ends it", limit=80),
    ]
    await press.interaction.response.send_modal(CHANGE.form(press.table, sheet.name, fields, sheet.id))


@control("gm_fighter_save")
async def CHANGE(press: Press) -> None:
    """Change the fighter, and draw the page again."""
    await initiative.change_fighter(press.table, press.person, press.argument, **press.fields)
    await update(press.interaction, **await fight_page(press.table, press.person))


@control("gm_fight_end")
async def END(press: Press) -> None:
    """End the fight, and tell the table."""
    require_gm(press.person, press.table.campaign, initiative.ACTION)
    await fight_controls.end_fight(press.table, press.person)
    await update(press.interaction, **await fight_page(press.table, press.person))
    await answer(press.interaction, "⚔️ The fight is over.", private=False)
