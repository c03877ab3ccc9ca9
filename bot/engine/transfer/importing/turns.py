"""Adds turns that were played elsewhere to the end of a story, with no model call."""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import accumulate

from bot.domain.errors import LongtaleError
from bot.domain.people import GM
from bot.domain.story import Move, MoveKind, Outcome, Post, Text, Turn
from bot.engine.prompt_markup import turn_tokens
from bot.engine.table.house import House
from bot.engine.table.table import Table, Wake
from bot.engine.text import one_line, tidy
from bot.store.campaign import fact_queue, meta, past_turns, turns
from bot.store.sqlite.database import Sql

HIGHEST_NUMBER = 1_000_000
TURN_LIMIT = 200_000
_BATCH = 200

Progress = Callable[[int, int], object]  # told how many turns have been read, and of how many


@dataclass(frozen=True, slots=True)
class PastMove:
    """A move that was made elsewhere, as a file gives it."""

    speaker: str
    text: str
    player_id: str = ""  # if they are known here
    at: float | None = None
    post: Post | None = None
    kind: MoveKind = MoveKind.SAY


@dataclass(frozen=True, slots=True)
class PastTurn:
    """A turn that was played elsewhere, as a file gives it."""

    number: int  # in its file
    actions: tuple[PastMove, ...]
    narration: str
    at: float | None = None
    posts: tuple[Post, ...] = ()  # of the narration


@dataclass(frozen=True, slots=True)
class MeasuredTurn:
    """An imported turn that is ready to store: tidied, keyed and with its tokens counted."""

    turn: Turn
    narration: Text
    posts: tuple[Post, ...]


async def import_turns(
    table: Table, past: Sequence[PastTurn], progress: Callable[[int], object] = lambda _: None
) -> int:
    """Add all the turns that the table does not have yet, or none of them, and return how many.

    `progress` is told each further count of turns read. The caller wakes the table.
    """
    ready = await measure_turns(table.house, past, lambda done, _: progress((done - 1) % _BATCH + 1))
    async with table.change(wakes=Wake.NONE) as sql:
        return await add_turns(table.house, sql, ready)


async def measure_turns(house: House, past: Sequence[PastTurn], progress: Progress) -> list[MeasuredTurn]:
    """Make imported turns ready to store, off the event loop."""
    ready: list[MeasuredTurn] = []
    for start in range(0, len(past), _BATCH):
        batch = past[start : start + _BATCH]
        ready += await asyncio.to_thread(_prepare_all, house, batch)
        progress(len(ready), len(past))
    return ready


async def add_turns(house: House, sql: Sql, ready: Sequence[MeasuredTurn]) -> int:
    """Store the turns that the story lacks, at its end, and return how many.

    A turn keeps its number unless the story is already past it.
    """
    known = await past_turns.known_keys(sql, [each.turn.key for each in ready])
    new = [each for each in ready if each.turn.key not in known]
    if not new:
        return 0
    if any(each.turn.key in known for each in ready[len(ready) - len(new) :]):
        raise LongtaleError(
            "This campaign has later turns of that file, but its turn {number} is new or has changed. "
            "Turns can only be added at the end, so import it as a new campaign.",
            number=new[0].turn.number,
        )
    latest = await turns.latest(sql, GM)
    number = latest.number if latest else 0
    if latest and not latest.audience:
        new[0] = _what_follows(house, latest, new[0])
    numbered = []
    for each in new:
        number = max(number + 1, each.turn.number)
        numbered.append((replace(each.turn, number=number), each.narration))
    for start in range(0, len(new), _BATCH):
        await past_turns.add(sql, numbered[start : start + _BATCH])
    await past_turns.link(sql, [(each.turn.key, post) for each in new for post in each.posts])
    # Chapters and facts for a long story cost real money, so the scribe waits until the host agrees.
    await meta.put(sql, "scribe_held", True)
    await fact_queue.hold(sql, numbered[0][0].number)
    return len(new)


def _what_follows(house: House, latest: Turn, first: MeasuredTurn) -> MeasuredTurn:
    """A chat that was imported in the middle of a turn, and played on, has that turn again with more in it."""
    had, has = ([(move.speaker, move.text) for move in turn.moves] for turn in (latest, first.turn))
    goes_on = had == has if latest.narration else had == has[: len(had)]
    told = latest.narration
    if not (latest.number == first.turn.number and goes_on and first.turn.narration.startswith(told)):
        return first
    turn = replace(
        first.turn, moves=first.turn.moves[len(had) :], narration=first.turn.narration[len(told) :].lstrip()
    )
    return MeasuredTurn(
        replace(turn, tokens=turn_tokens(house.count, turn)), house.measure(turn.narration), first.posts
    )


def _prepare_all(house: House, past: Sequence[PastTurn]) -> list[MeasuredTurn]:
    return [_prepare(house, each) for each in past]


def _prepare(house: House, past: PastTurn) -> MeasuredTurn:
    if len(past.narration) + sum(len(each.text) + len(each.speaker) for each in past.actions) > TURN_LIMIT:
        raise LongtaleError(
            "Turn {number} has more than {limit:,} characters, which is the limit.",
            number=past.number,
            limit=TURN_LIMIT,
        )
    at = past.at or house.clock()
    moves = tuple(_move(house, action, at) for action in past.actions if clean(action.text))
    narration = clean(past.narration)
    # The key follows from the content, which is how a second import of the same file knows it.
    said = [(move.speaker, move.text) for move in moves]
    key = blake2b(json.dumps([past.number, said, narration]).encode(), digest_size=8).hexdigest()
    turn = Turn(past.number, key, key, _in_order(moves), narration, Outcome(), at)
    return MeasuredTurn(
        replace(turn, tokens=turn_tokens(house.count, turn)), house.measure(narration), past.posts
    )


def _move(house: House, action: PastMove, at: float) -> Move:
    speaker, text, at = one_line(action.speaker) or "Player", clean(action.text), action.at or at
    player_id = action.player_id or f"imported:{speaker.casefold()}"
    return Move(player_id, speaker, text, house.measure(text).tokens, at, at, action.kind, post=action.post)


def _in_order(moves: Sequence[Move]) -> tuple[Move, ...]:
    """Moves are read back by their time, and a file's dates can run backwards."""
    times = accumulate((move.said_at for move in moves), max)
    return tuple(replace(move, said_at=at) for move, at in zip(moves, times, strict=True))


def clean(text: str) -> str:
    """Tidy a file's text, with every kind of line ending made a newline."""
    return tidy(text.replace("\r\n", "\n").replace("\r", "\n"))
