"""Puts what the GM has prepared in the prompt: the plot's brief, and the adventure's text for where the party is."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.domain.context import Part, PartKind
from bot.domain.game_system import GameSystem
from bot.domain.state import Scene
from bot.domain.story import Move
from bot.engine.plot.adventure_progress import AdventureProgress, read_progress
from bot.engine.plot.adventure_text import PEOPLE_WORDS, PLACE_WORDS, AdventureReader
from bot.engine.plot.plot_state import Plot, is_outdated, read_plot
from bot.engine.plot.scene_brief import brief_lines
from bot.engine.table.table import Table
from bot.engine.text import escape, quote, tag
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql

_FULL_ROOM = 12_000  # tokens of prompt, below which less of an adventure is read
_LEFT = (
    "The party was last at “{name}”, long ago. If they are still in the adventure, `go` to where they are."
)
_NOT_BEGUN = "The story has not come to this adventure yet. Lead the party into it, and then `go` to it."


@dataclass(frozen=True, slots=True)
class Prepared:
    """The plot, the adventure and the scene, as one reply finds them."""

    plot: Plot
    progress: AdventureProgress | None
    scene: Scene


async def read_prepared(sql: Sql, scene_id: str) -> Prepared:
    """Read what has been prepared for a scene."""
    return Prepared(
        await read_plot(sql, scene=scene_id), await read_progress(sql), await entities.scene(sql, scene_id)
    )


async def prepared_parts(
    table: Table,
    sql: Sql,
    prepared: Prepared,
    moves: Sequence[Move],
    room: int,
    *,
    system: GameSystem | None,
    last: int,
) -> list[Part]:
    """Make the prompt's parts for the plot and the adventure.

    `room` is the whole prompt's, in tokens, and `last` is the latest turn.
    """
    parts, brief, said = [], prepared.plot.brief, "\n".join(move.text for move in moves)
    is_stale = brief is not None and await is_outdated(sql, brief)
    if lines := brief_lines(prepared.plot, prepared.scene, said, is_outdated=is_stale):
        parts.append(table.house.part(PartKind.PLOT, quote("brief", "\n".join(lines)), hidden=True))
    if progress := prepared.progress:
        reader, share = AdventureReader(sql, progress, system), min(room / _FULL_ROOM, 1)
        here, cast = progress.here, prepared.scene.cast
        if progress.has_been_left(prepared.scene.place, last):
            blocks = [
                escape(_LEFT.format(name=here.name)),
                await reader.people(cast, None, int(PEOPLE_WORDS * share)),
            ]
        else:
            blocks = [
                _NOT_BEGUN * bool(last and not progress.visits),
                await reader.passage(here, int(PLACE_WORDS * share), opens=not last),
                await reader.people(cast, here if last else None, int(PEOPLE_WORDS * share)),
            ]
        markup = tag("adventure", "\n".join(filter(None, [*blocks, reader.contents()])))
        parts.append(table.house.part(PartKind.ADVENTURE, markup, hidden=True))
    return parts
