"""Reads a board from the store, and saves what the referee changed on it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.domain.campaign import Pace
from bot.domain.decisions import DecisionKind
from bot.domain.game_system import GameSystem
from bot.domain.people import EVERYONE, GM, Viewer
from bot.domain.results import DecisionOpen
from bot.domain.state import COUNTED_SECTIONS, SHEETS, TRACKERS, Amount, EntityKind, Entry, Sheet, Tracker
from bot.domain.state_fields import ENTRY
from bot.domain.story import Move
from bot.engine.party.gm_directions import is_absent
from bot.engine.rules.systems import chosen_system
from bot.engine.state import secrecy
from bot.engine.state.editor import StateEditor
from bot.engine.state.referee import conditions, muster, offers, wounds
from bot.engine.state.referee.board import Board, Pieces, TableTerms
from bot.engine.state.referee.merging import merged_thing
from bot.engine.state.referee.standing import as_shown
from bot.engine.state.sheets import entries
from bot.engine.table.table import Table
from bot.store.campaign import entities, meta
from bot.store.sqlite.database import Sql


async def read_board(
    table: Table, sql: Sql, system: GameSystem, scene_id: str, moves: Sequence[Move], *,
    audience: str | None = None, also: Collection[str] = (),
) -> Board:  # fmt: skip
    """Lay out the party, the fighters, whoever has a condition that will end, and `also` those sheets or clocks.

    Lines that are private to anyone but the turn's reader are left out, so no result can give one away.
    """
    scene, viewer = await entities.scene(sql, scene_id), Viewer(audience, sees_hidden=True)
    wanted = {*also, *(each.id for each in scene.fighters)}
    wanted |= {each.target for each in scene.decisions if each.target}
    wanted |= {each.who for decision in scene.decisions for each in decision.throws}
    wanted |= {who for each in scene.decisions if each.attempt for who in (each.attempt.against,)}
    wanted |= {it.who for each in scene.decisions if each.attempt for it in each.attempt.consequences}
    found = [
        *await entities.current(sql, viewer, Sheet, EntityKind.CHARACTER),
        *await entities.several(sql, viewer, wanted, Sheet),
        *await entities.with_timed_lines(sql, viewer, SHEETS),
    ]
    sheets = {each.id: replace(each, text="") for each in found}
    open_trackers = await entities.current(sql, viewer, Tracker, *TRACKERS)
    open_trackers += await entities.several(sql, viewer, also, Tracker) if also else []
    trackers = {each.id: replace(each, text="") for each in open_trackers if each.due or each.maximum}
    retired = {key for key, each in sheets.items() if each.done and each.player_id}
    terms = TableTerms(
        table.options.lethality,
        by_post=table.options.pace is Pace.ROUNDS,
        enemy_numbers=table.options.enemy_numbers,
        audience=audience,
        absent=frozenset(
            retired | {key for key, each in sheets.items() if await is_absent(sql, each, moves)}
        ),
        warned=frozenset(key for key, each in sheets.items() if is_warned(system, each)),
        milestones=table.options.milestones,
    )
    return Board(system, await meta.get(sql, "secret", ""), terms, sheets, scene, trackers)


async def open_decisions(table: Table, sql: Sql, scene_id: str) -> list[DecisionOpen]:
    """List what a scene's players can choose now, as they are shown it."""
    decisions = (await entities.scene(sql, scene_id)).decisions
    ids = {who for each in decisions for who in (each.who, *(it.intent.who for it in each.strikes))}
    names = {each.id: each.name for each in await entities.several(sql, EVERYONE, ids, Sheet)} if ids else {}
    return [as_shown(chosen_system(table.options), each, names) for each in decisions if each.who in names]


def made_whole(board: Board) -> Board:
    """Fit a board's fight and decisions to the sheets that there are, before a call that may play on."""
    muster.adopt(board)
    offers.close(board, lambda each: each.who not in board.sheets)
    offers.close(board, lambda each: (each.intent or each.strikes) and each.who not in board.stances)
    offers.close(board, lambda each: each.kind is DecisionKind.POWER and each.who not in board.stances)
    if board.ruleset:
        board.ruleset.settle(board)
    return board


def is_warned(system: GameSystem, sheet: Sheet) -> bool:
    """Whether a character is down or dying, so that a fair table may lose them in the next turn."""
    return wounds.is_down(system, sheet) or conditions.has(sheet, entries.DYING)


async def save_changes(editor: StateEditor, was: Pieces, now: Pieces) -> None:
    """Save what differs between two sets of pieces, on top of whatever is stored by now."""
    for key, sheet in now.sheets.items():
        if key not in was.sheets:
            await editor.save(None, sheet)
        elif sheet != was.sheets[key] and (held := await entities.get(editor.sql, GM, key, Sheet)):
            held = secrecy.as_known_to(held, editor.audience)
            await editor.save(
                held, merged_thing(was.sheets[key], sheet, held), _amounts(was.sheets[key], sheet)
            )
    for key, tracker in now.trackers.items():
        old = was.trackers.get(key, tracker)
        if tracker != old and (clock := await entities.get(editor.sql, GM, key, Tracker)):
            await editor.save(
                clock, merged_thing(old, tracker, clock), {"value": Amount(tracker.value - old.value)}
            )
    if now.scene != was.scene:
        scene = await entities.scene(editor.sql, editor.scene)
        await editor.save(scene, merged_thing(was.scene, now.scene, scene))


def _amounts(old: Sheet, new: Sheet) -> dict[str, Amount]:
    amounts = {}
    for key, line in {**old.entries, **new.entries}.items():
        was, now = (each.entries.get(key) or Entry(line.section, "") for each in (old, new))
        if line.section in COUNTED_SECTIONS and (was.count, was.maximum) != (now.count, now.maximum):
            amounts[ENTRY + key] = Amount(now.count - was.count, now.maximum - was.maximum)
    return amounts
