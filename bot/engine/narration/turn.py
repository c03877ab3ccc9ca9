"""Turns the waiting moves into a turn: gather, brief, tell, commit, deliver."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import structlog

from bot.domain.campaign import Pace, Status
from bot.domain.errors import LongtaleError, StorageError
from bot.domain.model import Fault, ModelError
from bot.domain.party import Player
from bot.domain.people import GM
from bot.domain.results import CheckAsked, PlainLine
from bot.domain.stage import Notice, NoticeKind
from bot.domain.story import Move, Outcome, Turn
from bot.engine.billing.plans import narrator_of
from bot.engine.billing.token_budget import budget_for
from bot.engine.narration import whispers
from bot.engine.narration.briefing import Briefing, brief
from bot.engine.narration.tool_loop import Take, run_tool_loop
from bot.engine.party import pacing, rounds, safety
from bot.engine.plot import planner
from bot.engine.prompt_markup import turn_tokens
from bot.engine.state import open_checks, secret_rolls
from bot.engine.state.referee import corrections
from bot.engine.table.table import Table, Wake
from bot.engine.wording.results import prompt_notes
from bot.store.campaign import deliveries, entities, moves, prompt_log, replays, turns
from bot.store.sqlite.database import Sql

log = structlog.get_logger()

# The GM may not keep waiting once this many moves have piled up.
MOST_WAITING = 12
_SHARE_FOR_MOVES = 0.25
_MOVE_MARKUP_TOKENS = 12


@dataclass(slots=True)
class _Shown:
    in_rounds: bool = False


async def next_turn(table: Table) -> float | None:
    """Play the next turn that is due. Returns seconds until it should look again, or None to wait for a change."""
    shown, in_rounds = table.keep(_Shown), table.options.pace is Pace.ROUNDS
    if in_rounds or shown.in_rounds:  # whatever woke the narrator may have changed who is awaited
        await table.stage.sync()
    shown.in_rounds = in_rounds
    if table.branch.status is not Status.PLAYING:
        return None
    async with table.db.read() as sql:
        due = await _due(table, sql)
    # Whichever has waited longer goes first, so that none can starve another.
    waiting, delay = min(due, key=lambda each: (each[1], each[0][0].id), default=([], None))
    if delay != 0:
        return delay
    table.house.rate_limiter.begin(table.server.id, _movers(waiting), table.house.clock())
    try:
        await _play(table, waiting)
    except Exception as error:
        return 0 if await _fail(table, waiting, error) else None
    return 0


async def _due(table: Table, sql: Sql) -> list[tuple[list[Move], float]]:
    """What could be answered next, with the seconds until it may be: each scene's moves, and each player's whispers."""
    batches: defaultdict[tuple[str, str | None], list[Move]] = defaultdict(list)
    for move in await moves.pending(sql, GM):
        batches[move.scene, move.audience].append(move)
    pacing.forget_idle_scenes(table, {scene for scene, whisperer in batches if not whisperer})
    due = []
    for (scene, whisperer), waiting in batches.items():
        if whisperer:
            delay: float | None = 0 if any(move.urgent for move in waiting) else None
        else:
            delay = await pacing.seconds_until_turn(table, sql, waiting, scene)
        if delay is not None:
            due.append((waiting, delay or _rate_limit_wait(table, waiting)))
    return due


def _movers(waiting: Sequence[Move]) -> set[str]:
    """Who is setting the GM to work: not those whose moves it has had already, unless there is nobody else."""
    return {move.player_id for move in waiting if move.urgent or not move.held} or {
        move.player_id for move in waiting
    }


def _rate_limit_wait(table: Table, waiting: Sequence[Move]) -> float:
    """Anyone else's move is answered as usual, so a flood holds up nobody but its source."""
    gate, now = table.house.rate_limiter, table.house.clock()
    return min(gate.wait_to_begin(table.server.id, player_id, now) for player_id in _movers(waiting))


async def tell_within_window(
    briefed: Callable[[], Awaitable[Briefing]], show: Callable[[str], None]
) -> tuple[Briefing, Take]:
    """Brief the GM and have it tell a turn.

    An overflow teaches the budget the model's real limit, so one more try usually fits.
    """
    try:
        briefing = await briefed()
        return briefing, await run_tool_loop(briefing, show)
    except ModelError as error:
        if error.fault is not Fault.TOO_LONG:
            raise
    briefing = await briefed()
    return briefing, await run_tool_loop(briefing, show)


async def save_take(
    sql: Sql, briefing: Briefing, take: Take, turn: Turn, add: Callable[[Sql, Turn], Awaitable[None]]
) -> Turn:
    """Commit the draft, the narration and what was read. `add` stores the turn or its further take.

    An earlier take of the turn must have been taken back by now.
    """
    draft, house = briefing.draft, briefing.draft.table.house
    done = (
        *(PlainLine(each) if isinstance(each, str) else each for each in draft.rolls),
        *await draft.state.apply(sql, turn.number, take.key, take.narration),
    )
    place = (await entities.scene(sql, turn.scene)).place or None
    checks = await open_checks.checks_to_list(sql, turn, draft.checks, done, place)
    results = (*done, *map(CheckAsked, checks))
    outcome = Outcome(
        results=results,
        notes=tuple(prompt_notes(results)),
        checks=checks,
        place=place,
        lookups=tuple(draft.lookups),
        rounds=take.rounds,
    )
    turn = replace(turn, take_key=take.key, narration=take.narration, outcome=outcome)
    turn = replace(turn, tokens=turn_tokens(house.count, turn))
    await add(sql, turn)
    await replays.keep(
        sql, take.key, corrections.stored(draft.played), oldest=turn.number - corrections.TURNS_KEPT
    )
    await secret_rolls.finish_read(draft.table, sql, turn)
    await prompt_log.add(sql, take.key, briefing.package.reading)
    await deliveries.want(sql, turn.key, afresh=True)
    if not turn.audience:
        await deliveries.want_buttons_moved(sql)
        await planner.note_played(draft.table, sql, turn)
    return turn


def in_players_words(table: Table, error: Exception) -> str:
    """Word an error for the table. One that was not foreseen is logged, and only apologised for."""
    if isinstance(error, LongtaleError):
        return str(error)
    log.error("turn failed", exc_info=error, **table.ids)
    return "Something went wrong on my side; the operator's log has the details."


async def _play(table: Table, waiting: Sequence[Move]) -> None:
    is_live, audience = table.options.pace is Pace.LIVE, waiting[0].audience
    key = table.house.new_key()
    away: Sequence[Player] = ()
    try:
        async with table.stage.writing(key, audience) as show:
            await table.house.load_gate.pass_through()
            batch = await _one_turns_worth(table, waiting)
            is_pressing = len(batch) < len(waiting) or any(move.urgent for move in waiting)
            may_wait = is_live and len(waiting) < MOST_WAITING and not is_pressing
            briefing, take = await tell_within_window(
                lambda: brief(table, batch, may_wait=may_wait, audience=audience, scene=waiting[0].scene),
                show,
            )
            if take.narration:
                away = await _commit(briefing, take, key, () if is_live else waiting[len(batch) :])
    finally:
        await table.stage.sync()
    await rounds.tell_of_away(table, away)
    if not take.narration:
        async with table.db.write() as sql:
            await moves.hold(sql, batch, calm=False)
        await table.stage.mark_seen([move for move in batch if not move.held])


async def _one_turns_worth(table: Table, waiting: Sequence[Move]) -> Sequence[Move]:
    model = await narrator_of(table)
    async with table.db.read() as sql:
        room = (await budget_for(sql, model, table)).room * _SHARE_FOR_MOVES
    for place, move in enumerate(waiting):
        room -= move.tokens + _MOVE_MARKUP_TOKENS
        if room < 0 and place:
            return waiting[:place]
    return waiting


async def _commit(briefing: Briefing, take: Take, key: str, rest: Sequence[Move]) -> list[Player]:
    """`rest` did not fit in this turn, and is answered next. Returns those whom it marks away."""
    table, answered = briefing.draft.table, tuple(briefing.draft.moves)
    house, audience, scene, away = table.house, briefing.draft.audience, briefing.draft.state.scene, []
    if audience:
        await whispers.leave_note(briefing.draft.state, answered, take.narration)
    async with table.change(
        wakes=Wake.BACKGROUND
    ) as sql:  # the stage is still showing the reply being written
        still = {(move.id, move.speaker, move.text) for move in await moves.pending(sql, GM)}
        if not all((move.id, move.speaker, move.text) in still for move in answered):
            return []  # edited or deleted while the GM wrote, so the next step answers what stands now
        if not audience:
            away = await rounds.close(table, sql, scene)
            await safety.moved_on(sql)
        await moves.urge(sql, rest)
        number = await turns.last_number(sql, GM) + 1
        turn = Turn(
            number, key, take.key, answered, take.narration, Outcome(), house.clock(), audience, scene=scene
        )
        await save_take(
            sql, briefing, take, turn, lambda sql, turn: turns.add(sql, turn, house.measure(turn.narration))
        )
    log.info("turn played", turn=number, moves=len(answered), rounds=take.rounds, **table.ids)
    return away


async def _fail(table: Table, waiting: Sequence[Move], error: Exception) -> bool:
    """Hold the moves and tell the table. False if they could not be held, so that trying again at once would loop."""
    text = f"{in_players_words(table, error)} The story has not moved, and your moves are kept."
    is_held = False
    with suppress(StorageError):
        async with table.db.write() as sql:
            await moves.hold(sql, waiting, calm=True)
        is_held = True
    await table.stage.tell(Notice(NoticeKind.FAILURE, text, waiting[0].audience, error))
    return is_held
