"""The plot as it stands, read from state in one piece."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.domain.people import Viewer
from bot.domain.plot import Arc, Clue, Conclusion, Discovery, Faction, Hook, OpenThread, PlotPiece, SceneBrief
from bot.domain.state import PLOT_KINDS, SCENE_ID, EntityKind
from bot.engine.plot.loose_names import is_alike, is_same
from bot.store.campaign import entities, summaries
from bot.store.sqlite.database import Sql

P = TypeVar("P", bound=PlotPiece)

# The planner and the host read with these eyes, so nothing that was whispered gets into the plot.
BEHIND_THE_SCREEN = Viewer(sees_hidden=True)
PLANNED_KINDS = tuple(each for each in PLOT_KINDS if each is not EntityKind.VISIT)
_CLUES_TO_CONCLUDE = 2
TURNS_PLANNED_FROM = 60  # at most


@dataclass(frozen=True, slots=True)
class Plot:
    """Every piece of the plot that is still open, oldest first."""

    pieces: Sequence[PlotPiece]
    scene: str = SCENE_ID

    def all(self, shape: type[P]) -> list[P]:
        """List the pieces of one shape."""
        return [each for each in self.pieces if isinstance(each, shape)]

    def named(self, shape: type[P], name: str, *, loosely: bool = False) -> P | None:
        """Find the piece with that name, or `loosely` the only one with a name like it."""
        same = [each for each in self.all(shape) if is_same(each.name, name)]
        alike = [each for each in self.all(shape) if loosely and is_alike(each.name, name)]
        return same[0] if same else alike[0] if len(alike) == 1 else None

    @property
    def arc(self) -> Arc | None:
        """The open arc."""
        return next(reversed(self.all(Arc)), None)

    @property
    def brief(self) -> SceneBrief | None:
        """What the planner last wrote for the scene."""
        return next((each for each in self.all(SceneBrief) if each.id == brief_id(self.scene)), None)

    @property
    def nameable(self) -> list[PlotPiece]:
        """The pieces that the planner can make due, by name."""
        return [
            each for each in self.pieces if isinstance(each, Conclusion | Clue | Hook | OpenThread | Faction)
        ]

    def clues_to(self, conclusion: Conclusion) -> list[Clue]:
        """List a conclusion's clues."""
        return [each for each in self.all(Clue) if each.conclusion == conclusion.id]

    def discoveries(self, clue: Clue) -> list[Discovery]:
        """List the times that a clue was found."""
        return [each for each in self.all(Discovery) if each.clue == clue.id]

    def is_within_reach(self, conclusion: Conclusion) -> bool:
        """Whether the party has found enough of its clues to work it out."""
        return sum(bool(self.discoveries(each)) for each in self.clues_to(conclusion)) >= _CLUES_TO_CONCLUDE


def brief_id(scene: str) -> str:
    """Give the id of a scene's brief."""
    return f"{EntityKind.BRIEF}:{scene}"


async def read_plot(sql: Sql, viewer: Viewer = BEHIND_THE_SCREEN, scene: str = SCENE_ID) -> Plot:
    """Read the plot. It is empty for a viewer who does not see what is hidden."""
    return Plot(await entities.current(sql, viewer, PlotPiece, *PLANNED_KINDS), scene)


async def is_outdated(sql: Sql, brief: SceneBrief) -> bool:
    """Whether one of the turns that a brief was written from has been edited since."""
    return brief.stamp is not None and await latest_stamp(sql, brief.turn) > brief.stamp


async def latest_stamp(sql: Sql, last: int) -> int:
    """Give the highest stamp of the turns that a plan up to that one may read."""
    return (await summaries.fingerprint(sql, last - TURNS_PLANNED_FROM, last))[1]


async def finished_arcs(sql: Sql, viewer: Viewer) -> list[Arc]:
    """List the arcs that have ended, oldest first."""
    return [each for each in await entities.every(sql, viewer, Arc, [EntityKind.ARC]) if each.done]
