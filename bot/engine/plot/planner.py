"""The background job that plans: once the story has opened, between scenes, and between evenings."""

from dataclasses import dataclass
from functools import partial

import structlog

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.domain.model import ModelInfo
from bot.domain.people import EVERYONE, GM
from bot.domain.plot import Faction, SceneBrief
from bot.domain.results import SceneChanged
from bot.domain.state import EntityKind, Scene
from bot.domain.story import Turn
from bot.domain.story_time import now_in
from bot.domain.words import fold
from bot.engine.memory.local_scribe import LOCAL_QUIET_SECONDS, unless_a_turn_begins
from bot.engine.memory.scribe import scribe_for
from bot.engine.memory.scribe_retries import Setback
from bot.engine.party.evening import ENDED
from bot.engine.party.wishes import party_wishes
from bot.engine.plot.plan import PLAN_SCHEMA, read_plan
from bot.engine.plot.plan_changes import apply_plan
from bot.engine.plot.planner_prompt import planner_material
from bot.engine.plot.plot_state import BEHIND_THE_SCREEN, Plot, brief_id, is_outdated, latest_stamp, read_plot
from bot.engine.prompts import prompt
from bot.engine.state.editor import StateEditor
from bot.engine.table.table import Table
from bot.engine.timeouts import time_left
from bot.store.campaign import adventure, entities, events, meta, turns
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

LEAST_TURNS_BETWEEN_PLANS = 4
MOST_TURNS_BETWEEN_PLANS = 15
BREAK_SECONDS = 3600  # of silence, after which the evening is taken to be over
WISHES_SECONDS = 120  # for the other players to answer, before one player's wish is planned for
_PLAYED = "last played"


@dataclass(slots=True)
class _Planning:
    setback: Setback | None = None


def is_planned(table: Table, model: ModelInfo) -> bool:
    """Whether this table, with this narrator, has a planner."""
    return _is_on(table) and model.narrates_with_tools


def _is_on(table: Table) -> bool:
    return bool(table.house.planner and table.options.planner and not table.options.human_gm)


def planner_is_failing(table: Table) -> bool:
    """Whether the planner failed when it was last tried."""
    return table.keep(_Planning).setback is not None


async def note_played(table: Table, sql: Sql, turn: Turn) -> None:
    """Note that a turn was played here. Only then is there planning, so an import or an upgrade calls no model."""
    if _is_on(table):
        await meta.put(sql, _PLAYED, [turn.key, await adventure.files(sql)])


async def plan_ahead(table: Table) -> float | None:
    """Write the next plan if one is due, and return the seconds until the next step, if any."""
    house, planning = table.house, table.keep(_Planning)
    if not (_is_on(table) and table.branch.status is Status.PLAYING):
        return None
    async with table.db.read() as sql:
        latest = await turns.latest(sql, EVERYONE)
        if latest is None or await meta.get(sql, _PLAYED) != [latest.key, await adventure.files(sql)]:
            return None
        wait = await _seconds_until_due(sql, latest, house.clock())
    if wait != 0:
        return wait
    if planning.setback and not planning.setback.is_over(house.clock(), latest.number):
        return planning.setback.seconds_left(house.clock())
    try:
        wait = await _plan(table, latest)
    except LongtaleError as error:
        log.warning("planner failed", cause=str(error), **table.ids)
        planning.setback = Setback.after(planning.setback, house.clock(), latest.number)
        return planning.setback.seconds_left(house.clock())
    planning.setback = None
    return wait


async def _seconds_until_due(sql: Sql, latest: Turn, now: float) -> float | None:
    plot, scene = await read_plot(sql, scene=latest.scene), await entities.scene(sql, latest.scene)
    brief, arc = plot.brief, plot.arc
    if (
        brief is None
        or arc is None
        or arc.is_improvised
        or brief.adventure != tuple(await adventure.files(sql))
    ):
        return 0
    if (asked := await _last_asked(sql)) > brief.written_at:
        return time_left(asked + WISHES_SECONDS, now, longest=WISHES_SECONDS)
    unplanned = latest.number - brief.turn
    if unplanned > 0 and await is_outdated(sql, brief):
        return 0
    if unplanned < LEAST_TURNS_BETWEEN_PLANS:
        return None
    if not scene.fighters and (
        unplanned >= MOST_TURNS_BETWEEN_PLANS or _has_moved_on(plot, brief, scene, latest)
    ):
        return 0
    return time_left(latest.created_at + BREAK_SECONDS, now, longest=BREAK_SECONDS)


async def _last_asked(sql: Sql) -> float:
    """When an evening was last wrapped up, or a player last said what they want next."""
    return float(max([await meta.get(sql, ENDED, 0), *(at for _, at in (await party_wishes(sql)).values())]))


def _has_moved_on(plot: Plot, brief: SceneBrief, scene: Scene, latest: Turn) -> bool:
    """Whether the party is elsewhere, a fight has just ended, or a faction's time has come."""
    return (
        fold(scene.place) != fold(brief.place)
        or any(isinstance(each, SceneChanged) and each.fight_ended for each in latest.outcome.results)
        or any(each.next_step and brief.minute < each.due <= now_in(scene) for each in plot.all(Faction))
    )


async def _plan(table: Table, latest: Turn) -> float | None:
    house = table.house
    assert house.planner is not None
    model = await house.model.describe(house.planner)
    if not is_planned(table, model):
        return None
    if not model.billed and 0 <= (quiet := house.clock() - latest.created_at) < LOCAL_QUIET_SECONDS:
        return LOCAL_QUIET_SECONDS - quiet
    planner = await scribe_for(table, house.planner)
    async with table.db.read() as sql:
        if await turns.latest(sql, EVERYONE) != latest:
            return 0
        plot, scene = await read_plot(sql, scene=latest.scene), await entities.scene(sql, latest.scene)
        brief = SceneBrief(
            id=brief_id(scene.id),
            kind=EntityKind.BRIEF,
            turn=latest.number,
            minute=now_in(scene),
            place=scene.place,
            written_at=max(house.clock(), await _last_asked(sql)),  # the clock may have been set back
            stamp=await latest_stamp(sql, latest.number),
            seen=await events.newest(sql),
            adventure=tuple(await adventure.files(sql)),
        )
        material = await planner_material(table, sql, plot, scene, latest.number, planner.room)
    write = partial(planner.write, "plan", prompt("planner"), material, PLAN_SCHEMA)
    answer = await write() if model.billed else await unless_a_turn_begins(table, write)
    if answer is None:
        return LOCAL_QUIET_SECONDS
    plan = read_plan(answer)
    async with table.db.write() as sql:
        # Play has gone on meanwhile. What was planned from turns or a truth that have since changed is dropped.
        now = await read_plot(sql, scene=scene.id)
        still = await turns.get(sql, EVERYONE, latest.number)
        if still and await latest_stamp(sql, latest.number) == brief.stamp and now.arc == plot.arc:
            editor = StateEditor(
                table, sql, BEHIND_THE_SCREEN, await turns.last_number(sql, GM), scene=scene.id,
                source_turn=latest.number,
            )  # fmt: skip
            await apply_plan(editor, plan, brief)
            log.info("plan written", turn=latest.number, **table.ids)
    return 0
