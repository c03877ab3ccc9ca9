"""A player's buttons: answering a decision, and tapping what to do in a fight. Each becomes a move.

Nothing changes until the turn that answers the move, where code resolves it again with the same dice. So what is
shown at once is exact, and a rewind needs nothing special.
"""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b

from bot.domain.decisions import ROLL, Alternative, Decision, DecisionKind
from bot.domain.errors import LongtaleError
from bot.domain.fights import Act
from bot.domain.people import EVERYONE, Person
from bot.domain.phrases import Phrase
from bot.domain.results import Deed, Happened, Result
from bot.domain.state import SCENE_ID, Sheet
from bot.domain.story import Move, MoveForCode, MoveKind
from bot.engine.party import moves
from bot.engine.party.player_names import character_of
from bot.engine.party.table_system import system_of
from bot.engine.permissions import require, require_bot_narrates
from bot.engine.state.referee import answers, positions, turn_order, weapons
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.stored_board import made_whole, read_board
from bot.engine.table.table import Table
from bot.engine.wording.results import result_lines
from bot.store.campaign import entities
from bot.store.campaign import moves as stored_moves
from bot.store.sqlite.database import Sql

_TAPS = {
    Act.ATTACK: "I attack {target} with {using}.",
    Act.DEFEND: "I defend myself.",
    Act.FLEE: "I try to get away.",
}


@dataclass(frozen=True, slots=True)
class Chosen:
    """A player's answer to a decision, with what comes of it."""

    by: str
    choice: Alternative
    results: tuple[Result, ...]
    move: Move


def short_id(text: str) -> str:
    """Shorten a decision's id, or a weapon's name, to what a button can carry."""
    return blake2b(text.encode(), digest_size=6).hexdigest()


async def choose(
    table: Table, person: Person, decision_id: str, choice_id: str, *, scene: str = SCENE_ID
) -> Chosen:
    """Take one choice of an open decision, each given by its short id."""
    table.require_playing()
    async with table.change() as sql:
        board = await board_ahead(table, sql, scene)
        decision = next((each for each in board.scene.decisions if short_id(each.id) == decision_id), None)
        choice = (
            next((each for each in decision.choices if short_id(each.name) == choice_id), None)
            if decision
            else None
        )
        if decision is None or choice is None:
            raise LongtaleError("That has been answered already, or the story has moved on.")
        return await _answer(table, sql, person, board, decision, choice)


async def choose_by_name(table: Table, person: Person, typed: str, *, scene: str = SCENE_ID) -> Chosen:
    """Take the choice that a player has typed, of those open to their character."""
    table.require_playing()
    async with table.change() as sql:
        board, sheet = await board_ahead(table, sql, scene), await character_of(sql, person.id)
        if sheet is None:
            raise LongtaleError("You have no choice open.")
        return await _answer(table, sql, person, board, *answers.choice_named(board, sheet.id, typed))


async def asked_roll(table: Table, sql: Sql, sheet: Sheet, scene: str) -> tuple[Board, Decision] | None:
    """Find the roll that waits for a character's player to press Roll."""
    if not (await entities.scene(sql, scene)).decisions or await system_of(table, sql) is None:
        return None
    board = await board_ahead(table, sql, scene)
    asked = (
        each for each in board.scene.decisions if each.kind is DecisionKind.ROLL and each.who == sheet.id
    )
    return next(((board, each) for each in asked), None)


async def press_roll(table: Table, sql: Sql, person: Person, board: Board, decision: Decision) -> Chosen:
    """Do as the Roll button does, within the caller's change."""
    return await _answer(table, sql, person, board, decision, Alternative(ROLL))


async def tap(
    table: Table, person: Person, act: Act, using: str = "", target: str = "", *, scene: str = SCENE_ID
) -> Move:
    """Make a player's move in a fight. `using` is a weapon's short id. Out of turn, it waits for the next reply."""
    table.require_playing()
    require_bot_narrates(table.campaign, "Say what your character does, and `/roll` for it.")
    async with table.change() as sql:
        board, sheet = await board_ahead(table, sql, scene), await character_of(sql, person.id)
        if sheet is None or sheet.id not in board.stances:
            raise LongtaleError("You are not in a fight. To join one, say what your character does.")
        arms = next(
            (each for each in weapons.attacks_of(board.system, sheet) if short_id(each.name) == using), None
        )
        if act is Act.ATTACK and (arms is None or not positions.is_standing(board, target)):
            raise LongtaleError("That attack or that target is no longer there. Choose again.")
        earlier = [
            each
            for each in await stored_moves.pending(sql, EVERYONE, scene)
            if each.character_id == sheet.id and each.for_code and each.for_code.act
        ]
        await stored_moves.remove(sql, earlier)
        name, is_up = arms.name if arms else "", sheet.id in board.fight.awaited or not board.fight.awaited
        text = _TAPS[act].format(target=board.name(target), using=name)
        move = await moves.add(
            table, sql, person, text, MoveKind.SAY, None, urgent=False, character=sheet, scene=scene,
            for_code=MoveForCode(act=act, using=name, target=target),
        )  # fmt: skip
        if not (is_up or board.terms.by_post):
            await stored_moves.hold(sql, [move], calm=True)
        return move


async def board_ahead(table: Table, sql: Sql, scene: str = SCENE_ID) -> Board:
    """Lay out the board as it will be once the answers that are waiting for a turn have been resolved."""
    system = await system_of(table, sql)
    if system is None:
        raise LongtaleError("This table plays by its own rules, so say what your character does.")
    waiting = await stored_moves.pending(sql, EVERYONE, scene)
    board = made_whole(await read_board(table, sql, system, scene, waiting))
    for move in waiting:
        if move.for_code and move.for_code.decision:
            with suppress(LongtaleError):
                trial = board.with_pieces(board.pieces)
                answers.answer(trial, move.for_code.decision, move.for_code.choice, move.character_id or "")
                board = trial.with_pieces(trial.pieces)
    return board


async def _answer(
    table: Table, sql: Sql, person: Person, board: Board, decision: Decision, choice: Alternative
) -> Chosen:
    sheet = board.sheets[decision.who]
    if choice.by_other:
        helper = await character_of(sql, person.id)
        if helper is None or helper.id == sheet.id:
            raise LongtaleError("That is for another player's character to give.")
        sheet = helper
    else:
        doing = Phrase("choose for {name}", name=sheet.name)
        require(person, table.campaign, doing, owners=[sheet.player_id or ""])
    answers.answer(board, decision.id, choice.name, sheet.id)
    said = Happened(Deed.CHOOSES, sheet.name, what=choice.name)
    results = tuple(each for each in board.log if not isinstance(each, str) and each != said)
    # The GM answers once play is free to go on, or outside a fight to tell how a second chance came out.
    is_held = any(each.holds and (each.attempt or not each.intent) for each in board.scene.decisions)
    is_news = decision.holds or (decision.attempt is not None and board.scene.fight is None)
    is_news |= board.scene.fight is not None and turn_order.is_decided(board)
    move = await moves.add(
        table, sql, person, "; ".join([f"Chose {choice.name}", *result_lines(results)]), MoveKind.ROLL, None,
        urgent=is_news and not is_held, character=sheet, scene=board.scene.id,
        for_code=MoveForCode(decision=decision.id, choice=choice.name),
    )  # fmt: skip
    return Chosen(sheet.name, choice, results, move)
