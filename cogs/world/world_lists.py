"""The sections of `/world` that show state: the scene, and pages of trackers, files, pins and sheets."""

from collections.abc import Sequence
from functools import partial

import discord

from bot.domain.state import FILES, SCENE_ID, SHEETS, TRACKERS, Entity, EntityKind, Pin, Sheet
from bot.engine.state.world import validation, world_reads
from bot.engine.text import one_line
from bot.engine.wording.display import ICONS, headline, marks
from cogs.ui.answers import COLOUR
from cogs.ui.controls import Item, option
from cogs.ui.embed_parts import character_line, fitted, thing_line
from cogs.ui.paging import ARROWS, Page
from cogs.world.thing_panel import ADD, EDIT, HISTORY, KINDS, OPEN
from cogs.world.tracker_embed import draw_tracker
from cogs.world.world_panel import GO, Drawn, Look, WorldSection

_A_PAGE = 10
_LINE_LENGTH = 400


async def _scene(look: Look) -> Drawn:
    table = look.table
    return draw_tracker(await world_reads.scene_overview(table)), [
        EDIT.button(table, "Correct the scene", f"{look}:{SCENE_ID}"),
        HISTORY.button(table, "History", f"{look}:{SCENE_ID}:0"),
    ]


async def _listing(title: str, kinds: Sequence[EntityKind], when_empty: str, look: Look) -> Drawn:
    table = look.table
    found = await world_reads.page(table, look.viewer, kinds, look.page, _A_PAGE)
    page = Page(found.number, found.pages)
    embed = discord.Embed(
        title=title, description="\n".join(map(_line, found.things)) or when_empty, colour=COLOUR
    )
    total = (
        f"{found.total} of {validation.PIN_LIMIT} in use"
        if EntityKind.PIN in kinds
        else f"{found.total:,} in all"
    )
    notes = [
        page.note,
        total if found.total else "",
        "Showing the GM's secrets" * look.spoiled,
    ]
    embed.set_footer(text=" · ".join(filter(None, notes)))

    items: list[Item] = []
    if found.things:
        choices = [
            option(fitted(headline(each), 100, str), each.id, ", ".join([each.kind, *marks(each)]))
            for each in found.things
        ]
        items.append(OPEN.select(table, "Open one", choices, look.at(page.number)))
    if addable := [option(KINDS[kind], kind) for kind in kinds if kind in KINDS]:
        items.append(
            ADD.select(
                table,
                "Add a hidden one" if look.spoiled and EntityKind.PIN not in kinds else "Add",
                addable,
                look,
            )
        )
    return embed, [*items, *ARROWS.buttons(GO, table, page, lambda to, way: f"{look.at(to)}:{way}")]


def _line(thing: Entity) -> str:
    said = f" *({', '.join(marks(thing))})*" if marks(thing) else ""
    if isinstance(thing, Sheet):
        return character_line(thing) + (said if thing.done else "")
    if isinstance(thing, Pin):
        return f"📌 {fitted(thing.text, _LINE_LENGTH - 30)}{said}"
    line = thing_line(thing, 180)
    details = f"\n{fitted(one_line(thing.text), 120)}" if thing.text and not thing.done else ""
    return f"{ICONS[thing.kind]} {f'~~{line}~~' if thing.done else f'**{line}**'}{said}{details}"


def list_section(key: str, emoji: str, kinds: Sequence[EntityKind], when_empty: str) -> WorldSection:
    """Make a section that lists the things of these kinds, a page at a time."""
    return WorldSection(
        key, key.title(), emoji, partial(_listing, f"{emoji} {key.title()}", kinds, when_empty)
    )


SCENE_SECTION = WorldSection("scene", "Scene", "📍", _scene)
TRACKER_SECTION = list_section(
    "trackers", "🎯", TRACKERS, "The GM keeps objectives, clocks, promises and standings here."
)
FILE_SECTION = list_section(
    "files", "🗂️", FILES, "Write up a person, place or item here, and the GM reads it when it is named."
)
PIN_SECTION = list_section(
    "pins", "📌", [EntityKind.PIN], "`/remember` pins a fact, and the GM reads it every turn."
)
SHEET_SECTION = list_section("sheets", "📜", SHEETS, "`/sheet create` makes a playable sheet at once.")
