"""Reading trackers, files and pins, for players and for the rest of the engine."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.domain.people import EVERYONE, Viewer
from bot.domain.state import FILES, SCENE_ID, TRACKERS, Entity, EntityKind, Scene, Sheet, Tracker
from bot.domain.state_fields import ENTRY
from bot.engine.permissions import is_behind_the_screen
from bot.engine.state import fights, scenes
from bot.engine.state.editor import existing
from bot.engine.state.enemy_health import is_veiled, veiled, veiled_keys
from bot.engine.state.history import HistoryLine
from bot.engine.state.history import history as history_of
from bot.engine.table.table import Table
from bot.store.campaign import entities, players
from bot.store.campaign.entities import E
from bot.store.sqlite.database import Sql

__all__ = [
    "SceneOverview",
    "ThingsPage",
    "get",
    "history",
    "open_objectives",
    "page",
    "player_name",
    "scene_overview",
    "search",
]


@dataclass(frozen=True, slots=True)
class SceneOverview:
    """How things stand, as everyone may see it."""

    scene: Scene
    party: Sequence[Sheet]
    others: Sequence[Sheet]  # the GM's, who are in the scene
    trackers: Sequence[Tracker]  # open, the newest first
    fight: str

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing to show yet."""
        return not (self.party or self.trackers or self.scene != Scene(id=self.scene.id))


@dataclass(frozen=True, slots=True)
class ThingsPage:
    """One page of a list of things."""

    things: Sequence[Entity]
    number: int  # from 0
    pages: int
    total: int


async def scene_overview(table: Table, scene_id: str = SCENE_ID) -> SceneOverview:
    """Read how things stand in a scene, for the tracker."""
    async with table.db.read() as sql:
        scene = await entities.scene(sql, scene_id)
        cast = [*await entities.shared_sheets(sql, EVERYONE), *await scenes.cast_sheets(sql, EVERYONE, scene)]
        return SceneOverview(
            scene,
            await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER),
            [veiled(each, table.options) for each in cast if each.kind is EntityKind.NPC and not each.done],
            (await entities.current(sql, EVERYONE, Tracker, *TRACKERS))[::-1],
            await fights.fight_line(sql, scene_id),
        )


async def page(
    table: Table, viewer: Viewer, kinds: Sequence[EntityKind], number: int, size: int
) -> ThingsPage:
    """Read one page of the things of these kinds. A number past the end gives the last page."""
    async with table.db.read() as sql:
        total = await entities.count(sql, viewer, *kinds)
        pages = max(-(-total // size), 1)
        number = min(max(number, 0), pages - 1)
        return ThingsPage(
            await entities.page(sql, viewer, Entity, kinds, size, number * size), number, pages, total
        )


async def get(table: Table, viewer: Viewer, entity_id: str, shape: type[E]) -> E:
    """Read a thing by its id, or refuse because it has gone."""
    async with table.db.read() as sql:
        return await existing(sql, viewer, entity_id, shape)


async def search(table: Table, viewer: Viewer, part: str, limit: int) -> list[Entity]:
    """Find files, trackers and handouts: the one with this id or name, and then those with it in a name."""
    kinds = (*FILES, *TRACKERS, EntityKind.HANDOUT)
    async with table.db.read() as sql:
        found = [
            *await entities.several(sql, viewer, [part], Entity),
            *await entities.named(sql, viewer, Entity, [part], kinds),
            *await entities.search(sql, viewer, Entity, part, kinds, limit),
        ]
    return list({each.id: each for each in found if each.kind in kinds}.values())[:limit]


async def history(table: Table, viewer: Viewer, entity: Entity) -> list[HistoryLine]:
    """List who changed a thing, newest first. Only the host is shown the numbers of an enemy's health."""
    async with table.db.read() as sql:
        whole = await entities.get(sql, viewer, entity.id, Sheet)
        is_kept = (
            whole
            and is_veiled(whole, table.options)
            and not is_behind_the_screen(viewer.player_id, table.campaign)
        )
        keys = veiled_keys(whole, table.options) if whole and is_kept else []
        return await history_of(sql, viewer, entity, left_out=[ENTRY + each for each in keys])


async def player_name(table: Table, sheet: Sheet) -> str | None:
    """Name the player whose sheet it is."""
    async with table.db.read() as sql:
        return (await players.names(sql)).get(sheet.player_id or "")


async def open_objectives(sql: Sql) -> list[Tracker]:
    """List the open objectives that everyone may see, oldest first."""
    return await entities.current(sql, EVERYONE, Tracker, EntityKind.OBJECTIVE)
