"""When the GM answers, at each pace, and the short holds that can put that off."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.domain.campaign import Pace
from bot.domain.state import SCENE_ID
from bot.domain.story import Move, MoveKind
from bot.engine.party import membership, rounds
from bot.engine.table.table import Table, Wake
from bot.engine.timeouts import time_left
from bot.store.sqlite.database import Sql

# Discord repeats its typing event about this often, and sends none when someone stops.
TYPING_SECONDS = 10
LONGEST_TYPING_HOLD = 20
REPOST_SECONDS = 3
# Timers stand still while a machine sleeps, and a deadline does not.
_LONGEST_TIMER = 3600


@dataclass(slots=True)
class _Holds:
    typing: dict[str, float] = field(default_factory=dict)  # until when, by player
    # By scene: when a turn that was due was first held for them.
    typing_since: dict[str, float] = field(default_factory=dict)
    reposts: dict[int, float] = field(default_factory=dict)  # until when, by message
    readers: int = 0


def typing(table: Table, player_id: str) -> None:
    """Hold the next turn briefly, since this player is typing."""
    holds, now = table.keep(_Holds), table.house.clock()
    holds.typing = {each: until for each, until in holds.typing.items() if until > now}
    holds.typing[player_id] = now + TYPING_SECONDS


def stopped_typing(table: Table, player_id: str) -> None:
    """Stop holding the turn for a player who has sent their message."""
    if table.keep(_Holds).typing.pop(player_id, None):
        table.wake(Wake.NARRATOR)


def expect_repost(table: Table, message_id: int) -> None:
    """Hold the turn for a moment.

    A proxy may be about to replace this message, and answering it now would be paid for twice.
    """
    holds, now = table.keep(_Holds), table.house.clock()
    holds.reposts = {each: until for each, until in holds.reposts.items() if until > now}
    holds.reposts[message_id] = now + REPOST_SECONDS


def reposted(table: Table, message_id: int) -> None:
    """Stop holding the turn for a proxy's repost."""
    table.keep(_Holds).reposts.pop(message_id, None)
    table.wake(Wake.NARRATOR)


def forget_idle_scenes(table: Table, busy: Container[str]) -> None:
    """Drop the holds of scenes in which no move is waiting any more."""
    holds = table.keep(_Holds)
    holds.typing_since = {scene: since for scene, since in holds.typing_since.items() if scene in busy}


@contextmanager
def reading_back(table: Table) -> Iterator[None]:
    """Hold every turn while missed messages are read.

    No turn starts meanwhile: a round must not close on players whose posts are still to be read.
    """
    holds = table.keep(_Holds)
    holds.readers += 1
    try:
        yield
    finally:
        holds.readers -= 1
        table.wake(Wake.NARRATOR)


async def seconds_until_turn(
    table: Table, sql: Sql, waiting: Sequence[Move], scene: str = SCENE_ID
) -> float | None:
    """Say when a scene's public moves are due for a turn: 0 for now, or None for not yet."""
    holds, now = table.keep(_Holds), table.house.clock()
    delay = None if holds.readers else await _by_pace(table, sql, waiting, scene, now)
    if delay != 0:
        holds.typing_since.pop(scene, None)
        return delay
    until = [holds.reposts.get(move.post.message_id, 0) for move in waiting if move.post]
    if not any(move.urgent for move in waiting):
        typists = [
            at for each, at in list(holds.typing.items()) if not await membership.refusal(table, sql, each)
        ]
        since = holds.typing_since[scene] = min(holds.typing_since.get(scene, now), now)
        until += [min(at, since + LONGEST_TYPING_HOLD) for at in typists]
    if left := max((time_left(each, now, longest=TYPING_SECONDS) for each in until), default=0):
        return left
    holds.typing_since.pop(scene, None)
    return 0


async def _by_pace(table: Table, sql: Sql, waiting: Sequence[Move], scene: str, now: float) -> float | None:
    if table.options.pace is Pace.LIVE:
        return table.house.gathering(waiting, now)
    if any(move.urgent for move in waiting):
        return 0
    # Held moves are those of a turn that failed, which waits for Try again or for something new.
    if table.options.pace is Pace.MANUAL or all(move.held for move in waiting if move.kind is MoveKind.SAY):
        return None
    current = await rounds.read(table, sql, waiting, scene)
    if current.closes_at is None:
        return None
    if not current.awaited:
        return time_left(current.closes_at, now, longest=table.house.round_grace_seconds)
    return min(max(current.closes_at - now, 0), _LONGEST_TIMER)
