"""One tracker, file or pin in `/world`, and the forms that add and correct them."""

import discord

from bot.domain.state import FILES, Entity, EntityKind, File, Pin, Sheet, Tracker, is_scene
from bot.engine.permissions import may
from bot.engine.state import scenes
from bot.engine.state.world import validation, world_edits, world_reads
from bot.engine.wording.display import DONE, ICONS, headline, marks
from cogs.core.admission import READING
from cogs.sheets.sheet_panel import show_sheet
from cogs.ui.answers import COLOUR, update
from cogs.ui.controls import Item, Press, control, text_field, view_of
from cogs.ui.embed_parts import bar, fitted, history_embed
from cogs.ui.paging import ARROWS
from cogs.world.world_panel import GO, Look, look_of, redraw

KINDS = {
    EntityKind.OBJECTIVE: "An objective",
    EntityKind.CLOCK: "A clock",
    EntityKind.PROMISE: "A promise or debt",
    EntityKind.STANDING: "A standing",
    EntityKind.NOTE: "A note",
    EntityKind.PERSON: "A person",
    EntityKind.PLACE: "A place",
    EntityKind.ITEM: "An item",
    EntityKind.LORE: "Lore",
    EntityKind.PIN: "A fact to remember",
}
# Each field's label, hint and length, and then where a kind has its own.
_FIELDS = {
    "name": ("Name", "", validation.TITLE_LIMIT),
    "text": ("Details", "", validation.DETAIL_LIMIT),
    "value": ("Segments filled", "", 15),
    "maximum": ("Segments in all", f"From 1 to {validation.CLOCK_LIMIT}", 3),
    "owed_by": ("Who owes", "", 80),
    "owed_to": ("To whom", "", 80),
    "aliases": ("Other names", "One to a line. The GM reads the file whenever any name comes up", 4000),
    "time": ("Time", "", scenes.SETTING_LIMIT),
    "place": ("Place", "", scenes.SETTING_LIMIT),
    "present": ("Who else is here", "One to a line", 4000),
    "order": ("Turn order", "One to a line. Empty it to end the fight", 4000),
    "up": ("Who is up", "", 80),
}
_OWN_FIELDS = {
    (EntityKind.PROMISE, "name"): ("What", "", validation.TITLE_LIMIT),
    (EntityKind.STANDING, "name"): ("With whom", "", validation.TITLE_LIMIT),
    (EntityKind.STANDING, "value"): ("Standing", "Such as 2 or -1", 15),
    (EntityKind.PIN, "text"): ("Fact", "", validation.FACT_LIMIT),
    **{(kind, "text"): ("What is known", "", validation.FILE_LIMIT) for kind in FILES},
}


def thing_panel(look: Look, thing: Entity) -> tuple[discord.Embed, discord.ui.View]:
    """Draw a tracker, a file or a pin, with buttons for what the person may do to it."""
    table, at = look.table, f"{look}:{thing.id}"
    items: list[Item] = []
    is_host = may(look.person, table.campaign)
    if world_edits.may_edit(table, look.person, thing):
        items.append(EDIT.button(table, "Edit", at, style=discord.ButtonStyle.primary))
        flags = {
            "done": (isinstance(thing, Tracker), f"Mark {DONE[thing.kind]}", "Reopen"),
            "locked": (is_host and isinstance(thing, File), "Lock", "Unlock"),
            "hidden": (is_host and not isinstance(thing, Pin), "Hide", "Reveal"),
        }
        for name, (offered, *labels) in flags.items():
            if offered:
                is_on = getattr(thing, name)
                items.append(FLAG.button(table, labels[is_on], f"{at}:{name}:{int(not is_on)}"))
        if is_host or isinstance(thing, Pin):
            label = "Unpin" if isinstance(thing, Pin) else "Delete"
            items.append(DELETE.button(table, label, f"{at}:ask", style=discord.ButtonStyle.danger))
    return _embed(thing), view_of(
        *items, HISTORY.button(table, "History", f"{at}:0"), GO.button(table, "Back", look)
    )


def _embed(thing: Entity) -> discord.Embed:
    title = "Pinned" if isinstance(thing, Pin) else fitted(headline(thing), 240)
    clock = f"{bar(thing.value, thing.maximum, 20)}\n" if isinstance(thing, Tracker) and thing.maximum else ""
    embed = discord.Embed(
        title=f"{ICONS[thing.kind]} {title}", description=clock + fitted(thing.text, 4070), colour=COLOUR
    )
    if isinstance(thing, File) and thing.aliases:
        embed.add_field(name="Also called", value=fitted(", ".join(thing.aliases), 1000))
    return embed.set_footer(text=" · ".join([thing.kind, *marks(thing)]).capitalize())


def _form_fields(kind: EntityKind, texts: dict[str, str]) -> list[Item]:
    fields = []
    for name in world_edits.FIELDS[kind]:
        label, hint, limit = _OWN_FIELDS.get((kind, name), _FIELDS[name])
        required = name in ("name", "maximum", "owed_by", "owed_to") or kind is EntityKind.PIN
        fields.append(text_field(name, label, texts.get(name, ""), hint=hint, limit=limit, required=required))
    return fields


async def _get(look: Look, entity_id: str) -> Entity:
    if is_scene(entity_id):
        return (await world_reads.scene_overview(look.table, entity_id)).scene
    return await world_reads.get(look.table, look.viewer, entity_id, Entity)


async def _show(press: Press, look: Look, entity_id: str) -> None:
    if is_scene(entity_id):
        await redraw(press.interaction, look)
        return
    embed, view = thing_panel(look, await _get(look, entity_id))
    await update(press.interaction, embed=embed, view=view)


@control("world_open", admits=READING)
async def OPEN(press: Press) -> None:
    """Show the chosen thing. A sheet opens in a message of its own."""
    look, rest = look_of(press)
    entity_id = (press.chosen or rest)[0]
    if isinstance(await _get(look, entity_id), Sheet):
        await show_sheet(press.interaction, press.table, press.person, entity_id)
    else:
        await _show(press, look, entity_id)


@control("world_add")
async def ADD(press: Press) -> None:
    """Open the form for a new thing of the chosen kind."""
    kind = EntityKind(press.chosen[0])
    await press.interaction.response.send_modal(
        ADDED.form(press.table, KINDS[kind], _form_fields(kind, {}), f"{press.argument}:{kind}")
    )


@control("world_added")
async def ADDED(press: Press) -> None:
    """Save a new thing, which is hidden if the host is looking at secrets."""
    look, (kind,) = look_of(press)
    thing = await world_edits.add(
        press.table, press.person, EntityKind(kind), press.fields, hidden=look.spoiled
    )
    await _show(press, look, thing.id)


@control("world_edit")
async def EDIT(press: Press) -> None:
    """Open the form for a thing, or for the scene."""
    look, (entity_id,) = look_of(press)
    thing = await _get(look, entity_id)
    fields = _form_fields(thing.kind, world_edits.form_texts(thing))
    await press.interaction.response.send_modal(
        SAVE.form(press.table, f"Correct the {thing.kind}", fields, f"{press.argument}:{thing.version}")
    )


@control("world_save")
async def SAVE(press: Press) -> None:
    """Save a correction to a thing, or to the scene."""
    look, (entity_id, version) = look_of(press)
    await world_edits.edit(
        press.table, press.person, entity_id, int(version), press.fields, spoiled=look.spoiled
    )
    await _show(press, look, entity_id)


@control("world_flag")
async def FLAG(press: Press) -> None:
    """Turn done, locked or hidden on or off."""
    look, (entity_id, name, on) = look_of(press)
    await world_edits.flag(press.table, press.person, entity_id, name, on == "1", spoiled=look.spoiled)
    if name == "hidden" and not look.spoiled:
        await redraw(press.interaction, look)
    else:
        await _show(press, look, entity_id)


@control("world_delete")
async def DELETE(press: Press) -> None:
    """Delete a thing, after asking unless it is a pin."""
    table = press.table
    look, (entity_id, step) = look_of(press)
    thing = await _get(look, entity_id)
    if step == "ask" and not isinstance(thing, Pin):
        sure = DELETE.button(
            table, "Delete for good", f"{look}:{entity_id}:sure", style=discord.ButtonStyle.danger
        )
        view = view_of(sure, OPEN.button(table, "Keep it", f"{look}:{entity_id}"))
        await update(
            press.interaction,
            "Delete this? The GM will no longer know of it.",
            embed=_embed(thing),
            view=view,
        )
        return
    await world_edits.delete(table, press.person, entity_id, spoiled=look.spoiled)
    await redraw(press.interaction, look)


@control("world_history", admits=READING)
async def HISTORY(press: Press) -> None:
    """Show a page of the changes made to a thing."""
    table = press.table
    look, (entity_id, wanted, *_) = look_of(press)
    thing, at = await _get(look, entity_id), f"{look}:{entity_id}"
    embed, page = history_embed(thing, await world_reads.history(table, look.viewer, thing), int(wanted))
    turning = ARROWS.buttons(HISTORY, table, page, lambda to, way: f"{at}:{to}:{way}")
    await update(press.interaction, embed=embed, view=view_of(*turning, OPEN.button(table, "Back", at)))
