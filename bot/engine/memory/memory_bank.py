"""The Memory Bank: old turns that bear on what the players are doing now."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Sequence
from typing import TypeVar

import structlog

from bot.domain.context import Part, PartKind
from bot.domain.people import Viewer
from bot.domain.search import Hit
from bot.domain.story import Move, MoveKind
from bot.engine.billing.plans import memory_depth
from bot.engine.memory.search.passages import cut
from bot.engine.memory.search.turn_search import in_turn, search
from bot.engine.table.table import Table
from bot.engine.text import quote
from bot.store.campaign import turns

log = structlog.get_logger()

T = TypeVar("T")

MOST_MEMORIES = 5
PATIENCE_SECONDS = 3.0
_LEAST_STRENGTH = 1.3
# A question asks for something. One that is short can match in full and still have little strength.
_LEAST_FOR_A_QUESTION, _LEAST_IN_FULL, _IN_FULL = 1.0, 0.6, 0.6
_MOST_QUERIES = 4
_QUERY_WORDS = 80


async def memories(table: Table, moves: Sequence[Move], *, viewer: Viewer, last: int) -> list[Part]:
    """Find old turns, up to `last`, that bear on these moves, best first.

    Call it with no loan held. A turn goes on without them if need be.
    """
    hits = await in_good_time(table, "memories", _recalled(table, moves, viewer, last))
    return [
        table.house.part(
            PartKind.MEMORIES,
            quote("memory", hit.text, turn=hit.turn),
            f"Turn {hit.turn}",
            covers=(hit.turn, hit.turn),
        )
        for hit in hits
    ]


async def in_good_time(table: Table, what: str, finding: Awaitable[list[T]]) -> list[T]:
    """What a search finds for a prompt, or nothing if it is slow or fails: no turn is lost for the want of it."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await finding
    except TimeoutError:
        log.warning(f"{what} left out", cause="search took too long", **table.ids)
    except Exception:
        log.exception(f"{what} left out", **table.ids)
    return []


async def _recalled(table: Table, moves: Sequence[Move], viewer: Viewer, last: int) -> list[Hit]:
    first = 1
    if (depth := memory_depth(table)) is not None:
        async with table.db.read() as sql:
            first = max(await turns.last_number(sql, viewer) - depth + 1, 1)
    if last < first:
        return []
    found = [
        strong_hits(
            query, await search(table, query, viewer=viewer, limit=MOST_MEMORIES, first=first, last=last)
        )
        for query in queries_of(moves)
    ]
    return in_turn(found)[:MOST_MEMORIES]


def strong_hits(query: str, hits: Sequence[Hit]) -> list[Hit]:
    """Keep the hits that are strong enough for the Memory Bank. A question has a lower bar."""
    if not any(mark in query for mark in "?？؟"):
        return [hit for hit in hits if hit.strength >= _LEAST_STRENGTH]
    return [
        hit
        for hit in hits
        if hit.strength >= (_LEAST_IN_FULL if hit.share >= _IN_FULL else _LEAST_FOR_A_QUESTION)
    ]


def queries_of(moves: Sequence[Move]) -> list[str]:
    """What to search with: a query for each player, or several for a long post, as a callback drowns among others."""
    said: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for move in moves:
        if move.kind is MoveKind.SAY:
            said[move.speaker].append(("", move.text))
    pieces = [piece for lines in said.values() for piece in cut(lines, _QUERY_WORDS)]
    count = min(len(pieces), _MOST_QUERIES)
    return [
        "\n".join(pieces[at * len(pieces) // count : (at + 1) * len(pieces) // count]) for at in range(count)
    ]
