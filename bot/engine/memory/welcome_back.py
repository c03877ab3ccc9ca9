"""Noticing that a table, or one of its players, has come back."""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from bot.domain.campaign import Pace, Status
from bot.domain.people import EVERYONE
from bot.engine.table.table import Table
from bot.store.campaign import meta, moves, turns
from bot.store.sqlite.database import Sql

_TURNS_FOR_PACE = 8
_GAPS_THAT_MAKE_A_PACE = 3
_USUAL_GAPS_IN_A_BREAK = 3
_TURNS_WORTH_A_CATCH_UP = 3
_SAME_VISIT_SECONDS = 60
_SAME_POST_SECONDS = 5
_SHORTEST_BREAK_IN_ROUNDS = 3 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Return:
    """Who has come back after a break: the whole table, one player who missed turns, or nobody."""

    last_played: float | None = None  # set if the whole table is back
    missed_after: int | None = None  # set if the others played on after this player's last turn
    missed: int = 0


@dataclass(slots=True)
class _Signs:
    at: dict[str, float] = field(default_factory=dict)


async def sign_of_life(table: Table, player_id: str) -> Return:
    """Note that a player is here, and say who has come back by that. Each return is reported once."""
    now, signs = table.house.clock(), table.keep(_Signs).at
    if table.branch.status is not Status.PLAYING or abs(now - signs.get(player_id, 0)) < _SAME_VISIT_SECONDS:
        return Return()
    signs[player_id] = now
    async with table.db.write() as sql:
        played = [at for at, _ in await turns.pace(sql, _TURNS_FOR_PACE)]
        if table.options.human_gm:  # whose post, which may be this very sign, is a turn at once
            played = [at for at in played if now - at > _SAME_POST_SECONDS]
        if not played:
            return Return()
        gaps = [later - earlier for earlier, later in pairwise(played)]
        usual = median(gaps) if len(gaps) >= _GAPS_THAT_MAKE_A_PACE else 0
        shortest = _shortest_break(table)
        a_break = max(shortest, usual * _USUAL_GAPS_IN_A_BREAK)
        is_back = await _table_is_back(sql, played[-1], now, a_break)
        is_gm = player_id in table.options.seated_gms
        missed_after, missed = (None, 0) if is_gm else await _missed(sql, player_id, now, shortest)
    return Return(played[-1] if is_back else None, missed_after, missed)


def _shortest_break(table: Table) -> float:
    """In play-by-post, a day's quiet is an ordinary round."""
    if table.options.pace is not Pace.ROUNDS:
        return table.house.welcome_back_seconds
    rounds = table.options.round_hours * 3600 * _USUAL_GAPS_IN_A_BREAK
    return max(table.house.welcome_back_seconds, rounds, _SHORTEST_BREAK_IN_ROUNDS)


async def _table_is_back(sql: Sql, last_played: float, now: float, a_break: float) -> bool:
    # The move that is this very sign may already be saved.
    waiting = [move.said_at for move in await moves.pending(sql, EVERYONE)]
    active = max([last_played, *(at for at in waiting if now - at > _SAME_VISIT_SECONDS)])
    welcomed = await meta.get(sql, "welcomed", 0)
    # Where people chat daily and nobody plays, each welcome waits longer than the one before.
    if now - active <= a_break or now - welcomed <= max(a_break, welcomed - active):
        return False
    await meta.put(sql, "welcomed", now)
    return True


async def _missed(sql: Sql, player_id: str, now: float, a_break: float) -> tuple[int | None, int]:
    own = await turns.get(sql, EVERYONE, await moves.last_turn_of(sql, player_id))
    if own is None or now - own.created_at <= a_break:
        return None, 0
    missed = len(await turns.sizes(sql, EVERYONE, own.number + 1, await turns.last_number(sql, EVERYONE), -1))
    if missed < _TURNS_WORTH_A_CATCH_UP or await meta.get(sql, f"caught up {player_id}") == own.key:
        return None, 0
    await meta.put(sql, f"caught up {player_id}", own.key)
    return own.number, missed
