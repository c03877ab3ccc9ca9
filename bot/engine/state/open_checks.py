"""The checks that the GM has asked for and nobody has rolled, and which of them a new turn lists again."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.people import EVERYONE
from bot.domain.results import Check, Result, RollMade
from bot.domain.state import SCENE_ID, Sheet
from bot.domain.story import Move, MoveKind, Turn
from bot.domain.words import fold
from bot.engine.party.gm_directions import is_absent
from bot.store.campaign import entities, turns
from bot.store.campaign import moves as stored_moves
from bot.store.sqlite.database import Sql

CHECK_LIMIT = 5  # a row of buttons


async def unrolled(sql: Sql, turn: Turn | None) -> list[Check]:
    """List the checks of a scene's latest turn that no waiting move answers."""
    return _unanswered(turn, await stored_moves.pending(sql, EVERYONE, turn.scene)) if turn else []


def origin_of(turn: Turn, check: Check) -> tuple[int, int]:
    """Give what seeds one of a turn's checks: the turn that first asked, and its place among that character's."""
    theirs = [each for each in turn.outcome.checks if each.character_id == check.character_id]
    return check.asked_in or (turn.number, theirs.index(check))


def is_awaited_with(turn: Turn, check: Check, other: Check) -> bool:
    """Say whether the GM's answer to one check waits for another. An older one holds nobody up."""
    return other != check and origin_of(turn, other)[0] >= origin_of(turn, check)[0]


async def carried_checks(
    sql: Sql, moves: Sequence[Move], last_turn_number: int, scene: str = SCENE_ID
) -> list[Check]:
    """List the previous public turn's unrolled checks that the turn which answers these moves keeps open.

    A check lapses when its own player writes something else or is absent, and when the table presses Go on.
    """
    previous = await _previous(sql, last_turn_number, scene)
    if previous is None or any(move.audience or move.kind is MoveKind.GO_ON for move in moves):
        return []
    # With moves waiting, Go on adds none of its own. It shows as a roll that is urgent before its fellows are made.
    urged = {(move.character_id, move.check) for move in moves if move.urgent}
    hurried = [each for each in previous.outcome.checks if (each.character_id, each.label) in urged]
    carried = []
    for check in _unanswered(previous, moves):
        sheet = await entities.get(sql, EVERYONE, check.character_id, Sheet)
        if sheet is None or sheet.done or sheet.dead or await is_absent(sql, sheet, moves):
            continue
        origin = origin_of(previous, check)
        has_written = any(
            move.kind is MoveKind.SAY and (move.player_id == sheet.player_id or move.character_id == sheet.id)
            for move in moves
        )
        if not has_written and all(origin_of(previous, each)[0] != origin[0] for each in hurried):
            carried.append(replace(check, character=sheet.name, asked_in=origin))
    return carried


async def checks_to_list(
    sql: Sql, turn: Turn, asked: Sequence[Check], results: Sequence[Result], place: str | None
) -> tuple[Check, ...]:
    """List a take's checks: those that it asks for, and then those carried on that it has not overtaken.

    One that is asked for again keeps its dice.
    """
    carried = [] if turn.audience else await carried_checks(sql, turn.moves, turn.number - 1, turn.scene)
    if not carried:
        return tuple(asked)
    left = {(each.character_id, fold(each.label)): each for each in carried}
    checks = []
    for check in asked:
        earlier = left.pop((check.character_id, fold(check.label)), None)
        checks.append(replace(check, label=earlier.label, asked_in=earlier.asked_in) if earlier else check)
    previous = await _previous(sql, turn.number - 1, turn.scene)
    if previous and previous.outcome.place and fold(previous.outcome.place) != fold(place or ""):
        return tuple(checks)
    rolled = {(each.who, fold(each.roll.label)) for each in results if isinstance(each, RollMade)}
    checks += [each for each in left.values() if (each.character, fold(each.label)) not in rolled]
    return tuple(checks[:CHECK_LIMIT])


async def _previous(sql: Sql, last_turn_number: int, scene: str) -> Turn | None:
    key = await turns.last_key(sql, EVERYONE, scene, up_to=last_turn_number)
    return await turns.by_key(sql, EVERYONE, key) if key else None


def _unanswered(turn: Turn, moves: Sequence[Move]) -> list[Check]:
    # By label and not by take, so that a redo which asks for the same check again does not open it again.
    made = {(each.character_id, each.check) for each in moves}
    return [check for check in turn.outcome.checks if (check.character_id, check.label) not in made]
