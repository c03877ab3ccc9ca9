"""The tracker embed: how things stand, at a glance."""

from collections.abc import Sequence

import discord

from bot.domain.state import EntityKind
from bot.engine.state.world import world_reads
from bot.engine.wording.display import ICONS
from cogs.core.admission import READING
from cogs.ui.answers import COLOUR, answer
from cogs.ui.controls import Press, control
from cogs.ui.embed_parts import character_line, chunks, fitted, thing_line

_TRACKED = {
    EntityKind.OBJECTIVE: "Objectives",
    EntityKind.CLOCK: "Clocks",
    EntityKind.PROMISE: "Promises and debts",
    EntityKind.STANDING: "Standings",
}
# With the description, these keep the embed within Discord's 6,000 characters.
_CAST_LENGTH, _TRACKER_LENGTH, _TRACKER_LINES = 960, 600, 8


def draw_tracker(board: world_reads.SceneOverview) -> discord.Embed:
    """Draw the scene, any fight, the characters and the open trackers, within an embed's limits."""
    scene = board.scene
    about = [
        f"🕰️ {fitted(scene.time, 120)}" if scene.time else "",
        f"👥 {fitted(', '.join(scene.present), 300)}" if scene.present else "",
        "Nothing is tracked yet. Sheets and trackers appear here as you play." if board.is_blank else "",
    ]
    title = f"📍 {fitted(scene.place, 200)}" if scene.place else "📍 How things stand"
    embed = discord.Embed(title=title, description="\n".join(filter(None, about)), colour=COLOUR)
    cast = {each.id: each for each in (*board.party, *board.others)}
    order = [
        (character_line(cast.pop(each.id)) if each.id in cast else fitted(each.name, 60))
        + (" ← **up**" if each == scene.acting else "")
        for each in scene.fighters
    ]
    _add(embed, fitted(board.fight, 250), order, _CAST_LENGTH)
    _add(
        embed,
        "Not in the fight" if order else "Characters",
        [character_line(each) for each in cast.values()],
        _CAST_LENGTH,
    )
    for kind, name in _TRACKED.items():
        lines = [thing_line(each, 120) for each in board.trackers if each.kind is kind]
        _add(embed, f"{ICONS[kind]} {name}", lines, _TRACKER_LENGTH, _TRACKER_LINES)
    return embed


def _add(embed: discord.Embed, name: str, lines: Sequence[str], limit: int, most: int | None = None) -> None:
    if lines:
        shown = chunks(lines[:most], limit)[0]
        rest = [f"*and {len(lines) - len(shown)} more in* `/world`"] if len(shown) < len(lines) else []
        embed.add_field(name=name, value="\n".join([*shown, *rest]), inline=False)


@control("scene", admits=READING)
async def SCENE(press: Press) -> None:
    """Show the tracker to the person alone."""
    await answer(press.interaction, embed=draw_tracker(await world_reads.scene_overview(press.table)))
