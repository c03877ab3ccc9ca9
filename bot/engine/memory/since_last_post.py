"""Tells one person what has happened since their own last post."""

from dataclasses import dataclass, replace

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, Person
from bot.domain.story import Move, MoveKind, Outcome, Post, Turn
from bot.engine.memory.digest import digest, spread
from bot.engine.memory.recap import MOST_TURNS_RETOLD, retell_for
from bot.engine.prompt_markup import turn_tokens
from bot.engine.table.table import Table
from bot.store.campaign import human_turns, moves, turns
from bot.store.sqlite.database import Sql

_QUOTED_TOKENS = 300  # so little is quicker to read than a retelling, and costs nothing
_TURNS_WITHOUT_SCRIBE = 8


@dataclass(frozen=True, slots=True)
class Missed:
    """What has happened since someone's last post: the turns themselves if they are short, or else a retelling."""

    own: Post | None  # their last post, if they have made one in a channel
    has_posted: bool
    turns: tuple[Turn, ...] = ()
    retold: str = ""


async def since_last_post(table: Table, person: Person) -> Missed:
    """Tell what everyone has seen since a person last wrote, with the moves that no turn has yet."""
    async with table.db.read() as sql:
        latest = await turns.last_number(sql, EVERYONE)
        own, first, move = await _last_post(sql, person.id, latest)
        told = await turns.newest(sql, EVERYONE, first, latest, MOST_TURNS_RETOLD)
        told.append(Turn(latest + 1, "", "", tuple(await moves.pending(sql, EVERYONE)), "", Outcome(), 0))
    told = [turn for each in told if (turn := _after(each, move)).moves or turn.narration]
    told = [replace(turn, tokens=turn_tokens(table.house.count, turn)) for turn in told]
    missed = Missed(own, has_posted=bool(own or move))
    if sum(turn.tokens for turn in told) <= _QUOTED_TOKENS:
        return replace(missed, turns=tuple(told))
    try:
        return replace(missed, retold=await retell_for(table, person, told, first - 1))
    except LongtaleError:  # the model has failed, or a cap is reached
        return replace(missed, retold=digest(spread(told, _TURNS_WITHOUT_SCRIBE)))


async def _last_post(sql: Sql, person_id: str, latest: int) -> tuple[Post | None, int, Move | None]:
    """Where it is, the first turn that has anything after it, and its move unless it was a GM's post."""
    move, told = await moves.last_said_by(sql, person_id), await human_turns.latest_of(sql, person_id)
    if move and not (told and move.turn and move.turn <= told.turn):
        return move.post, move.turn or latest + 1, move
    return (told.post, told.turn + 1, None) if told else (None, 1, None)


def _after(turn: Turn, own: Move | None) -> Turn:
    ids = [move.id for move in turn.moves]
    later = turn.moves[ids.index(own.id) + 1 :] if own and own.id in ids else turn.moves
    return replace(turn, moves=tuple(move for move in later if move.kind is not MoveKind.GO_ON))
