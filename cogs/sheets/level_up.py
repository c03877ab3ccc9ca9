"""A 5e sheet's buttons for levelling up, preparing spells, and adding what another book gives.

`LEVEL_UP`, `PREPARE` and `ADD_OWN` each take a sheet's id, and `ADD_OWN` after it the tab that it is on.
"""

import discord

from bot.engine.rules.dnd5e.building.choices import choice_keyed
from bot.engine.rules.dnd5e.building.levels import classes_open_to, has_new_level
from bot.engine.rules.dnd5e.class_levels import class_line
from bot.engine.rules.dnd5e.classes import TOP_LEVEL
from bot.engine.rules.dnd5e.profiles import build_of
from bot.engine.rules.dnd5e.scores import class_level, level_of
from bot.engine.rules.dnd5e.sheet_text import Tab
from bot.engine.state.dnd5e import levelling
from bot.engine.state.dnd5e.levelling import Pending, Task
from bot.engine.table.table import Table
from cogs.sheets import choice_menus
from cogs.sheets.sheet_panel import CHARACTERS_CHANGED, PAGE
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import MAX_CHOICES, Control, Item, Press, control, option, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import ARROWS

_SPELL_KINDS = choice_menus.spell_kinds(range(10))
_ANY_KIND = {"feature": "Feature", "feat": "Feat", **_SPELL_KINDS}
_HOW = {
    Task.LEVEL: "These come with the level. Change any below, then press Take these.",
    Task.PREPARE: "Pick a spell to swap it in, then press Take these.",
}


def _embed(now: Pending) -> discord.Embed:
    lines = []
    if now.task is Task.LEVEL:
        lines.append(plain(class_line(build_of(now.sheet).classes)))
    if gained := now.gained:
        lines.append(f"**Gained:** {fitted(', '.join(map(str, gained)), 1000)}")
    text = "\n".join([*lines, choice_menus.summary(now.choices)]).strip()
    about = f"level {level_of(now.sheet)}" if now.task is Task.LEVEL else "spells"
    return discord.Embed(
        title=f"{fitted(now.sheet.name, 200)}: {about}", description=fitted(text, 4000, str), colour=COLOUR
    )


def _to_sheet(table: Table, now: Pending, label: str = "Back to the sheet") -> Item:
    return PAGE.button(table, label, f"{now.sheet.id}:0")


def _classes(picks: Control, table: Table, now: Pending, placeholder: str) -> Item:
    options = [
        option(
            name,
            name[:100],
            f"Now level {level}" if (level := class_level(now.sheet, name)) else "A new class",
        )
        for name in classes_open_to(now.sheet)[:MAX_CHOICES]
    ]
    return picks.select(table, placeholder, options, f"{now.sheet.id}:{now.stamp}")


def _nothing_open(table: Table, now: Pending) -> tuple[discord.Embed, list[Item]]:
    embed, level = _embed(now), level_of(now.sheet)
    if now.task is Task.PREPARE:
        embed.description = "Their classes have no spells to prepare."
        return embed, [_to_sheet(table, now)]
    embed.description = f"{embed.description}\nThere is nothing left to choose.".strip()
    if level >= TOP_LEVEL:
        return embed, [_to_sheet(table, now)]
    argument, primary = f"{now.sheet.id}:{now.stamp}", discord.ButtonStyle.primary
    return embed, [
        GO_UP.button(table, f"Go up to level {level + 1}", f"{argument}:usual", style=primary),
        _to_sheet(table, now),
        _classes(GO_UP, table, now, "Or go up in another class"),
    ]


def _screen(table: Table, now: Pending, number: int = 0) -> tuple[discord.Embed, discord.ui.View]:
    choices, about = now.choices, f"{now.task}:{now.sheet.id}"
    is_new = now.task is Task.LEVEL and has_new_level(now.sheet)
    if not (choices or is_new):
        embed, items = _nothing_open(table, now)
        return embed, view_of(*items)
    menus, page = choice_menus.menu_page(choices, number)
    items = [each.select(CHOOSE, table, f"{about}:{page.number}") for each in menus]
    label = "Take these" if choices else "Done"
    items.append(TAKE.button(table, label, f"{about}:{now.stamp}", style=discord.ButtonStyle.success))
    items += ARROWS.buttons(MENUS, table, page, lambda to, way: f"{about}:{to}:{way}")
    if is_new and len(classes_open_to(now.sheet)) > 1:
        items.append(OTHER_CLASS.button(table, "Other class", now.sheet.id))
    footer = f"{_HOW[now.task] if menus else ''} {choice_menus.footer(menus, page)}".strip()
    return _embed(now).set_footer(text=footer), view_of(*items)


async def _show(press: Press, now: Pending, number: int = 0) -> None:
    embed, view = _screen(press.table, now, number)
    await update(press.interaction, embed=embed, view=view)


async def _open(press: Press, task: Task) -> None:
    now = await levelling.pending(press.table, press.person, press.argument, task)
    embed, view = _screen(press.table, now)
    await answer(press.interaction, embed=embed, view=view)


@control("level_up")
async def LEVEL_UP(press: Press) -> None:
    """Show what a new level has brought and left to choose, or else offer the next level."""
    await _open(press, Task.LEVEL)


@control("prepare_spells")
async def PREPARE(press: Press) -> None:
    """Show the spells that can be prepared."""
    await _open(press, Task.PREPARE)


@control("level_menus")
async def MENUS(press: Press) -> None:
    """Turn to a page of the menus."""
    task, sheet_id, number, *_ = press.argument.split(":")
    await _show(press, await levelling.pending(press.table, press.person, sheet_id, Task(task)), int(number))


@control("level_choose")
async def CHOOSE(press: Press) -> None:
    """Take a menu's picks, or open the form for something from another book."""
    table, person, (task, sheet_id, number, key, part) = press.table, press.person, press.argument.split(":")
    now = await levelling.pending(table, person, sheet_id, Task(task))
    menu = choice_menus.menu_used(now.choices, key, part)
    names = [each for each in press.chosen if each != choice_menus.ANOTHER_BOOK]
    if choice_menus.ANOTHER_BOOK in press.chosen:
        if menu.choice.count > 1:
            await levelling.pick(table, person, sheet_id, now.task, key, names, menu.names)
        fields = choice_menus.own_fields(choice_menus.kinds_for(menu.choice))
        form = OWN.form(table, str(menu.choice.title), fields, f"{sheet_id}:{number}:{key}")
        await press.interaction.response.send_modal(form)
        return
    await _show(
        press, await levelling.pick(table, person, sheet_id, now.task, key, names, menu.names), int(number)
    )


@control("level_own", hands_back=choice_menus.TYPED_FIELDS)
async def OWN(press: Press) -> None:
    """Take the form for a level's pick from another book."""
    table, person, (sheet_id, number, key) = press.table, press.person, press.argument.split(":")
    choice = choice_keyed((await levelling.pending(table, person, sheet_id, Task.LEVEL)).choices, key)
    own = choice_menus.own_typed(press.fields, choice_menus.kinds_for(choice))
    await _show(press, await levelling.bring(table, person, sheet_id, key, own), int(number))


@control("level_take")
async def TAKE(press: Press) -> None:
    """Put the choices on the sheet, and say what was taken."""
    task, sheet_id, stamp = press.argument.split(":")
    taken = await levelling.take(press.table, press.person, sheet_id, Task(task), stamp)
    embed = _embed(taken).set_footer(text="On the sheet now")
    await update(press.interaction, embed=embed, view=view_of(_to_sheet(press.table, taken, "See the sheet")))
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)


@control("level_go_up")
async def GO_UP(press: Press) -> None:
    """Raise the level, in their usual class or the one picked."""
    sheet_id, stamp, *_ = press.argument.split(":")
    class_name = press.chosen[0] if press.chosen else ""
    await _show(press, await levelling.go_up(press.table, press.person, sheet_id, stamp, class_name))
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)


@control("level_other_class")
async def OTHER_CLASS(press: Press) -> None:
    """Offer the classes that the new level could be in."""
    table = press.table
    now = await levelling.pending(table, press.person, press.argument, Task.LEVEL)
    back = MENUS.button(table, "Back", f"{Task.LEVEL}:{now.sheet.id}:0")
    await update(
        press.interaction,
        embed=_embed(now),
        view=view_of(_classes(MOVE, table, now, "Take this level in…"), back),
    )


@control("level_move")
async def MOVE(press: Press) -> None:
    """Take the new level in the class picked."""
    sheet_id, stamp = press.argument.split(":")
    await _show(
        press, await levelling.move_level(press.table, press.person, sheet_id, stamp, press.chosen[0])
    )
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)


@control("add_own")
async def ADD_OWN(press: Press) -> None:
    """Open the form for a spell, feat or feature of another book."""
    sheet_id, _, tab = press.argument.partition(":")
    await levelling.pending(press.table, press.person, sheet_id, Task.PREPARE)  # which refuses others
    is_spell = tab == Tab.SPELLS
    fields = choice_menus.own_fields(_SPELL_KINDS if is_spell else _ANY_KIND, presumes_first=not is_spell)
    form = SAVE_OWN.form(press.table, "From another book", fields, sheet_id)
    await press.interaction.response.send_modal(form)


@control("save_own", hands_back=choice_menus.TYPED_FIELDS)
async def SAVE_OWN(press: Press) -> None:
    """Add what the form describes to the sheet, and say what code made of it."""
    own = choice_menus.own_typed(press.fields, _ANY_KIND)
    said = await levelling.add_own(press.table, press.person, press.argument, own)
    view = view_of(PAGE.button(press.table, "See the sheet", f"{press.argument}:0"))
    await answer(press.interaction, plain(str(said)), view=view)
