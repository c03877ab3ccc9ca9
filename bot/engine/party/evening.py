"""An evening's length: its deadline, the offer of a wrap-up, and what the GM is told as time runs down.

All of it is real time. It is kept outside the story's state, so no rewind touches it.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from math import ceil

from bot.domain.campaign import Pace, Status
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, Person
from bot.domain.phrases import Phrase
from bot.domain.results import CheckAsked, DecisionOpen
from bot.domain.story import Move, MoveKind, Turn
from bot.engine.party import membership, table_talk
from bot.engine.party.moves import add
from bot.engine.permissions import require_bot_narrates
from bot.engine.prompts import directions
from bot.engine.table.table import Table
from bot.store.campaign import entities, meta, moves, turns
from bot.store.sqlite.database import Sql

ENDED = "evening ended"  # when the latest wrap-up was given, which the planner reads
_EVENING = "evening"
_FORGOTTEN_SECONDS = 3600  # after a deadline
_SAME_BREATH_SECONDS = 120  # a move made so soon after the offer is not the table playing on
_GMS_RECAP = Phrase("They end the evening, with a recap from `/gm`.")
_MINUTES_FOR = {"evening_over": 5, "evening_climax": 15, "evening_late": 35}


@dataclass(frozen=True, slots=True)
class Evening:
    """What is stored of the evening under way, and of the last that was wrapped up."""

    ends_at: float | None = None
    offered_at: float | None = None  # when a player last asked to stop
    closed_at: float | None = None  # when the wrap-up was last accepted
    is_closing: bool = False  # and it has yet to be given
    wrapped_turn: int = 0  # the last that a wrap-up covered

    def seconds_left(self, now: float) -> float | None:
        """Say how long there is until the deadline, or below 0 since it. None if there is none, or it is long past."""
        is_kept = self.ends_at is not None and now < self.ends_at + _FORGOTTEN_SECONDS
        return self.ends_at - now if self.ends_at is not None and is_kept else None


class Phase(StrEnum):
    """How far an evening has come toward its end."""

    TIMED = "timed"  # it has a deadline
    ASKED = "asked"  # a player has asked to stop
    OVERDUE = "overdue"
    CLOSING = "closing"


@dataclass(frozen=True, slots=True)
class EveningStatus:
    """What the table should be shown of its evening."""

    phase: Phase
    at: float  # the deadline, or when the stop was asked for or accepted
    after_turn: str = ""  # the key of the reply that an offer stands under

    @property
    def key(self) -> str:
        """What identifies it. A new key is announced anew."""
        return f"{self.phase} {self.at} {self.after_turn}"


async def read(sql: Sql) -> Evening:
    """Read what is stored of the evening."""
    return Evening(**await meta.get(sql, _EVENING, {}))


async def _save(sql: Sql, evening: Evening) -> None:
    await meta.put(sql, _EVENING, asdict(evening))


async def status(table: Table) -> EveningStatus | None:
    """Work out what the table should be shown of its evening, if anything."""
    if table.branch.status is not Status.PLAYING:
        return None
    async with table.db.read() as sql:
        evening = await read(sql)
        left = evening.seconds_left(table.house.clock())
        if evening.is_closing:
            return EveningStatus(Phase.CLOSING, evening.closed_at or 0)
        is_overdue = left is not None and left <= 0
        latest = await latest_unwrapped(sql) if evening.offered_at or is_overdue else None
    if latest and evening.offered_at and not _has_played_on(latest, evening.offered_at):
        return EveningStatus(Phase.ASKED, evening.offered_at, latest.key)
    if latest and is_overdue:
        return EveningStatus(Phase.OVERDUE, evening.ends_at or 0, latest.key)
    return EveningStatus(Phase.TIMED, evening.ends_at or 0) if left and left > 0 else None


def _has_played_on(latest: Turn, offered_at: float) -> bool:
    return any(move.arrived_at > offered_at + _SAME_BREATH_SECONDS for move in latest.moves)


async def latest_unwrapped(sql: Sql) -> Turn | None:
    """Read the latest public turn, unless a wrap-up has covered it."""
    latest = await turns.latest(sql, EVERYONE)
    return next(iter(await unwrapped(sql, [latest] if latest else [])), None)


async def unwrapped(sql: Sql, played: Sequence[Turn]) -> list[Turn]:
    """Keep those of these turns that no wrap-up has covered. After an undo, a new turn can have an old number."""
    ended, last = await meta.get(sql, ENDED, 0), (await read(sql)).wrapped_turn
    return [turn for turn in played if turn.number > last or turn.created_at > ended]


async def set_deadline(sql: Sql, minutes: int, said_at: float) -> None:
    """Have the evening end so many minutes after that was said, in place of any other time."""
    if not 0 < minutes <= table_talk.MOST_MINUTES:
        raise LongtaleError(
            "An evening can have from 1 minute to {hours} hours left.", hours=table_talk.MOST_MINUTES // 60
        )
    await _save(sql, replace(await read(sql), ends_at=said_at + 60 * minutes, offered_at=None))


async def offer(table: Table, sql: Sql) -> None:
    """Offer the table its wrap-up."""
    await require_play(sql)
    await _save(sql, replace(await read(sql), offered_at=table.house.clock()))


async def ask_to_stop(table: Table, person: Person) -> None:
    """Have a player offer the table its wrap-up."""
    table.require_playing()
    require_bot_narrates(table.campaign, _GMS_RECAP)
    async with table.change() as sql:
        await membership.admit_to_edit(table, sql, person)
        await offer(table, sql)


async def keep_playing(table: Table, person: Person) -> None:
    """Turn down the offer, and drop a deadline that has passed. Words that were taken for a stop become a move."""
    table.require_playing()
    async with table.change() as sql:
        await membership.admit_to_edit(table, sql, person)
        evening = await read(sql)
        _require_not_closing(evening)
        is_ahead = (evening.seconds_left(table.house.clock()) or 0) > 0
        await _save(sql, replace(evening, offered_at=None, ends_at=evening.ends_at if is_ahead else None))
        await _play_as_moves(table, sql, _is_parting)


async def drop_deadline(table: Table, person: Person) -> None:
    """Play on with no deadline. Words that were taken for one become a move."""
    table.require_playing()
    async with table.change() as sql:
        await membership.admit_to_edit(table, sql, person)
        await _save(sql, replace(await read(sql), ends_at=None))
        await _play_as_moves(table, sql, lambda text: table_talk.minutes_left(text) is not None)


async def _play_as_moves(table: Table, sql: Sql, was_misheard: Callable[[str], bool]) -> None:
    held = [move for move in await moves.pending(sql, EVERYONE) if move.held and was_misheard(move.text)]
    if held and table.options.pace is Pace.LIVE:
        await moves.urge(sql, held)
    elif held:
        await moves.release(sql)


def _is_parting(text: str) -> bool:
    return table_talk.is_stopping(text) or table_talk.is_farewell(text)


async def wrap_up(table: Table, person: Person) -> None:
    """End the evening: the GM closes the scene, and the scribe's job then gives the wrap-up.

    A fight or a roll that is waiting is left just as it stands, since another turn would pass its players over.
    """
    table.require_playing()
    require_bot_narrates(table.campaign, _GMS_RECAP)
    async with table.change() as sql:
        await membership.admit_to_edit(table, sql, person)
        evening, closed_at = await read(sql), table.house.clock()
        _require_not_closing(evening)
        latest = await require_play(sql)
        talk = [
            move
            for move in await moves.pending(sql, EVERYONE)
            if move.held and (table_talk.is_table_talk(move) or _is_parting(move.text))
        ]
        await moves.remove(sql, talk)
        if not await _is_in_suspense(sql, latest) and not await membership.refusal(table, sql, person.id):
            closed_at = (await add(table, sql, person, "", MoveKind.GO_ON, None, urgent=True)).arrived_at
        await _save(sql, Evening(closed_at=closed_at, is_closing=True, wrapped_turn=evening.wrapped_turn))


async def _is_in_suspense(sql: Sql, latest: Turn) -> bool:
    return bool((await entities.scene(sql, latest.scene)).order) or any(
        isinstance(each, CheckAsked) or (isinstance(each, DecisionOpen) and each.holds)
        for each in latest.outcome.results
    )


def closing_moves(evening: Evening, among: Sequence[Move]) -> list[Move]:
    """Pick out the move by which the latest wrap-up asked the GM to close the scene."""
    return [each for each in among if each.kind is MoveKind.GO_ON and each.arrived_at == evening.closed_at]


async def finish(table: Table, sql: Sql, last_turn: int) -> None:
    """Note that the wrap-up is given. If the GM failed to close the scene, it is no longer asked to."""
    evening = await read(sql)
    await moves.remove(sql, closing_moves(evening, await moves.pending(sql, EVERYONE)))
    await _save(sql, replace(evening, is_closing=False, offered_at=None, wrapped_turn=last_turn))
    await meta.put(sql, ENDED, table.house.clock())


async def call_off(sql: Sql) -> None:
    """Drop any deadline, offer or wrap-up under way, as when a human GM takes over."""
    if (evening := await read(sql)) != Evening():
        await _save(sql, Evening(wrapped_turn=evening.wrapped_turn))


def _require_not_closing(evening: Evening) -> None:
    if evening.is_closing:
        raise LongtaleError("The evening is being wrapped up already.")


async def require_play(sql: Sql) -> Turn:
    """Give the latest turn, or refuse if there is nothing to wrap up."""
    if latest := await latest_unwrapped(sql):
        return latest
    if await turns.last_number(sql, EVERYONE):
        raise LongtaleError("Nothing has been played since the last wrap-up.")
    raise LongtaleError("The story has not begun, so there is nothing to wrap up.")


async def directions_for(table: Table, sql: Sql, answered: Sequence[Move]) -> list[str]:
    """Word what the GM is told about the hour, in the public turn that answers these moves."""
    evening, said = await read(sql), directions()
    if closing_moves(evening, answered):
        return [said["evening_closing"]]
    lines = [said["table_talk"]] if any(map(table_talk.is_table_talk, answered)) else []
    if (left := evening.seconds_left(table.house.clock())) is not None:
        name = next((name for name, most in _MINUTES_FOR.items() if left <= 60 * most), "evening_ample")
        lines.append(said[name].format(minutes=5 * ceil(left / 300)))
    return lines
