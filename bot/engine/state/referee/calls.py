"""What can be asked of the referee that throws checks, as records, so that it can be played again with a correction."""

from dataclasses import dataclass, replace
from typing import Literal

from bot.domain.decisions import CheckAttempt
from bot.domain.errors import LongtaleError
from bot.domain.fights import Act, FightOrder, Intent, Side
from bot.domain.results import Deed
from bot.domain.state import Sheet
from bot.engine.rules.ratings import required_rating
from bot.engine.state.referee import (
    actions,
    answers,
    attempts,
    conditions,
    muster,
    positions,
    resources,
    turn_order,
)
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.muster import Troop


@dataclass(frozen=True, slots=True)
class FightCall:
    """Start a fight or add to it, give intents, and play on. With nothing in it, only play on."""

    troops: tuple[Troop, ...] = ()
    intents: tuple[Intent, ...] = ()
    order: FightOrder = FightOrder.ROLLED
    surprised: Side | None = None
    idle: frozenset[str] = frozenset()  # players who are not waited for
    ends: bool = False
    type: Literal["fight"] = "fight"


@dataclass(frozen=True, slots=True)
class CheckCall:
    """Make checks, or put them to their players."""

    attempts: tuple[CheckAttempt, ...]
    together: bool = False
    asked: frozenset[str] = frozenset()
    type: Literal["check"] = "check"


@dataclass(frozen=True, slots=True)
class AnswerCall:
    """Answer a decision. With no choice, let it lapse."""

    decision: str
    choice: str = ""
    by: str = ""
    withdraws: bool = False  # a roll that lapses is not made
    type: Literal["answer"] = "answer"


@dataclass(frozen=True, slots=True)
class OwnRollCall:
    """Follow up a check that a player rolled unasked."""

    attempt: CheckAttempt
    type: Literal["own_roll"] = "own_roll"


@dataclass(frozen=True, slots=True)
class UseCall:
    """Outside a fight, use spells, features and items by the system's ruleset, each with the dice of its key."""

    intents: tuple[Intent, ...]
    keys: tuple[str, ...]
    hazards: tuple[Sheet, ...] = ()  # those of their users that are only traps or the like, and have no sheet
    type: Literal["use"] = "use"


Call = FightCall | CheckCall | AnswerCall | OwnRollCall | UseCall


def run(board: Board, call: Call) -> None:
    """Resolve a call on the board. After a refusal the board is of no further use."""
    match call:
        case FightCall():
            _fight(board, call)
        case CheckCall(together=True):
            attempts.together(board, call.attempts)
        case CheckCall():
            for each in call.attempts:
                attempts.begin(board, each, asks=each.who in call.asked)
        case AnswerCall(choice=""):
            for decision in [each for each in board.scene.decisions if each.id == call.decision]:
                answers.let_lapse(board, decision, withdraws=call.withdraws)
        case AnswerCall():
            answers.answer(board, call.decision, call.choice, call.by)
        case OwnRollCall():
            attempts.follow_own_roll(board, call.attempt)
        case UseCall() if board.ruleset:
            board.sheets |= {each.id: each for each in call.hazards}
            for intent, key in zip(call.intents, call.keys, strict=True):
                board.ruleset.use(board, intent, key)
            for hazard in call.hazards:
                del board.sheets[hazard.id]
    if board.ruleset:
        board.ruleset.settle(board)
    if board.scene.fight and not board.terms.audience and turn_order.is_decided(board):
        turn_order.play_on(board)


def _fight(board: Board, call: FightCall) -> None:
    if board.scene.fight is None and call.troops:
        if {each.side for each in call.troops} != set(Side):
            raise LongtaleError(
                "No fight is under way. To start one, it needs some of the party and their enemies."
            )
        muster.start(board, call.troops, call.order, call.surprised)
    elif call.troops:
        muster.join(board, call.troops)
    for each in call.intents:  # whoever had left is back, if they mean to do anything else
        if each.who in board.stances and each.act not in (Act.FLEE, Act.SURRENDER, Act.OTHER):
            board.change_stance(each.who, fled=False, surrendered=False)
    intents = [each for each in call.intents if each.who in board.stances]
    if board.ruleset:
        board.ruleset.settle(board)
        intents = board.ruleset.accept(board, intents)
    for intent in () if board.ruleset else intents:
        _try_out(board, intent)
    turn_order.keep(board, intents)
    if call.ends:  # what is still intended is done at once, whoever's turn it is
        if board.ruleset:  # and nothing waits for a reaction
            board.terms = replace(board.terms, by_post=True)
        for who in dict.fromkeys(each.who for each in intents if positions.is_standing(board, each.who)):
            turn_order.act(board, who, [each for each in intents if each.who == who])
        board.tell("The fight is over.")
        muster.end(board)
        return
    turn_order.play_on(board, call.idle)
    waiting = {each.who for each in board.scene.decisions if each.intent and each.holds}
    kept = board.scene.fight.kept if board.scene.fight else ()
    for who in dict.fromkeys(each.who for each in kept if each in intents):
        if board.is_player(who) and who not in waiting and positions.is_standing(board, who):
            board.note(Deed.KEPT, who)


def _try_out(board: Board, intent: Intent) -> None:
    """Refuse now what could never be done, so that the GM can put it right."""
    trial = board.with_pieces(board.pieces)
    trial.secret = ""  # other dice than the real ones
    try:
        if intent.stat:
            required_rating(board.system, board.sheets[intent.who], intent.stat)
        resources.throw_amount(trial, intent.who, intent.dice, "", "")
        if intent.condition:
            conditions.afflict(board.with_pieces(board.pieces), intent.who, intent.condition)
        if fitted := actions.aimed(trial, intent):
            actions.perform(trial, replace(fitted, ranged=True), "")
    except LongtaleError as error:
        raise LongtaleError("For {name}: {error}", name=board.name(intent.who), error=error) from error
