"""The tracker embed: how things stand, at a glance."""

from collections.abc import Sequence

import discord

from bot.domain.fights import FightOrder
from bot.domain.results import Wounds
from bot.domain.state import EntityKind, Tracker
from bot.domain.story_time import time_label
from bot.engine.state.world import world_reads
from bot.engine.wording.display import ICONS
from bot.engine.wording.fights import short_name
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
    up = (scene.fight.awaited if scene.fight else ()) or [
        each.id for each in scene.fighters if each == scene.acting
    ]
    is_free = scene.fight is not None and scene.fight.order is FightOrder.NONE and not scene.fight.awaited
    order = [
        (
            character_line(cast.pop(each.id), scene, _standing(board, each.id))
            if each.id in cast
            else fitted(each.name, 60)
        )
        + (" ← **up**" if each.id in up and not is_free and (each.id or each == scene.acting) else "")
        for each in scene.fighters
    ]
    _add(embed, fitted(board.fight, 250), order, _CAST_LENGTH)
    _add(
        embed,
        "Not in the fight" if order else "Characters",
        [character_line(each, scene) for each in cast.values()],
        _CAST_LENGTH,
    )
    for kind, name in _TRACKED.items():
        lines = [thing_line(each, 120) + _due(each) for each in board.trackers if each.kind is kind]
        _add(embed, f"{ICONS[kind]} {name}", lines, _TRACKER_LENGTH, _TRACKER_LINES)
    return embed


def _standing(board: world_reads.SceneOverview, who: str) -> list[str]:
    """Whether a fighter has left the fight, or for one of the GM's, whom they are engaged with."""
    stances = {each.id: each for each in board.scene.fight.stances} if board.scene.fight else {}
    mine = stances.get(who)
    if mine is None or mine.fled or mine.surrendered:
        return [] if mine is None else ["fled" if mine.fled else "surrendered"]
    is_up = any(
        each.id == who and all(it.text != Wounds.DOWN for it in each.entries.values()) and not each.down
        for each in board.others
    )
    foes = [
        short_name(each.name)
        for each in board.party
        if is_up and not each.down and (theirs := stances.get(each.id))
        if theirs.spot == mine.spot and theirs.side is not mine.side and not theirs.fled
    ]
    return [f"on {' and '.join(foes)}"] if foes else []


def _due(tracker: Tracker) -> str:
    return f" · due {time_label(tracker.due)}" if tracker.due else ""


def _add(embed: discord.Embed, name: str, lines: Sequence[str], limit: int, most: int | None = None) -> None:
    if lines:
        shown = chunks(lines[:most], limit)[0]
        rest = [f"*and {len(lines) - len(shown)} more in* `/world`"] if len(shown) < len(lines) else []
        embed.add_field(name=name, value="\n".join([*shown, *rest]), inline=False)


@control("scene", admits=READING)
async def SCENE(press: Press) -> None:
    """Show the tracker to the person alone."""
    await answer(press.interaction, embed=draw_tracker(await world_reads.scene_overview(press.table)))
