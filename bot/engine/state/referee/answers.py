"""Carries on from a decision, with what its player chose."""

from contextlib import suppress
from dataclasses import replace

from bot.domain.decisions import ACCEPT, ROLL, Alternative, Decision, DecisionKind
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.results import Deed, Grade
from bot.domain.words import fold
from bot.engine.state.referee import (
    actions,
    attacks,
    attempts,
    offers,
    positions,
    resources,
    throws,
    turn_order,
    wounds,
)
from bot.engine.state.referee.board import Board


def choice_named(board: Board, who: str, typed: str) -> tuple[Decision, Alternative]:
    """Find the open choice that a character's player means, by its name or by what it spends."""
    wanted = fold(typed)
    open_to = [
        (decision, choice)
        for decision in sorted(board.scene.decisions, key=lambda each: not each.holds)
        for choice in decision.choices
        if (decision.who != who) == choice.by_other
    ]
    found = [each for each in open_to if fold(each[1].name) == wanted] or [
        (decision, choice)
        for decision, choice in open_to
        if wanted and (wanted in fold(f"{choice.name} {choice.resource}") or fold(choice.name) in wanted)
    ]
    if len(found) == 1 or (found and found[0][1].name == found[-1][1].name) or (found and found[0][0].holds):
        return found[0]
    if not open_to:
        raise LongtaleError("{name} has no choice open.", name=board.name(who))
    names = Listed(dict.fromkeys(choice.name for _, choice in found or open_to), "or")
    raise LongtaleError("{name} can choose {names}.", name=board.name(who), names=names)


def answer(board: Board, decision_id: str, name: str, by: str) -> None:
    """Do what a player chose, or refuse if it can no longer be done."""
    decision = next((each for each in board.scene.decisions if each.id == decision_id), None)
    choice = next((each for each in decision.choices if each.name == name), None) if decision else None
    if decision is None or choice is None or by not in board.sheets:
        raise LongtaleError("That choice is no longer open.")
    if choice.by_other and not resources.can_pay(board, by, offers.cost_of(choice)):
        raise LongtaleError(
            "{name} has no {resource} to spend.", name=board.name(by), resource=choice.resource
        )
    # A check and the blow that it led to are answered once between them, or one could be taken back twice.
    offers.close(
        board,
        lambda each: (
            each is decision
            or (
                each.who == decision.who
                and f"{each.key}/".startswith(f"{decision.key}/")
                and decision.attempt
            )
            or (each.attempt and decision.key.startswith(f"{each.key}/"))
        ),
    )
    before = board.pieces
    match decision.kind:
        case DecisionKind.ROLL if decision.attempt:
            attempts.answer_roll(board, decision.attempt, choice, by)
        case DecisionKind.ROLL if decision.intent:
            kept = [each for each in board.fight.kept if each.who == decision.who and board.ruleset]
            turn_order.act(board, decision.who, kept or [decision.intent])
        case DecisionKind.POWER if board.ruleset:
            board.ruleset.answer(board, decision, choice)
        case DecisionKind.RETRY:
            _retry(board, decision, choice)
        case DecisionKind.BLOW:
            wounds.meet(
                board, decision, next((each for each in board.rules.reactions if each.name == name), None)
            )
        case DecisionKind.DEFEND:
            _defend(board, decision, choice)
        case DecisionKind.RESIST:
            attempts.resist(board, decision, choice.name)
    resources.trim(board, before)


def let_lapse(board: Board, decision: Decision, *, withdraws: bool = False) -> None:
    """Go on without an answer. An offer goes unused, a blow lands, and a roll or defence is made for them."""
    offers.close(
        board, lambda each: each.id == decision.id and (not each.holds or (withdraws and each.attempt))
    )
    if decision not in board.scene.decisions:
        return
    name = ACCEPT if decision.blow or decision.kind is DecisionKind.POWER else ROLL
    if decision.kind is DecisionKind.DEFEND:
        best = attacks.best_defence(board, decision.who, list(board.rules.defences))
        name = best.name if best else decision.choices[0].name
    trial = board.with_pieces(board.pieces)
    offers.close(board, lambda each: each.id == decision.id)
    if decision.who not in board.terms.absent:
        with suppress(LongtaleError):  # what can no longer be done must not hold play up
            answer(trial, decision.id, name, decision.who)
            board.adopt(trial)


def _retry(board: Board, decision: Decision, choice: Alternative) -> None:
    retry, (throw, *against) = offers.retry_named(board, choice.name), decision.throws
    gone = [each for each in decision.strikes if not positions.is_standing(board, each.target)]
    is_up = decision.attempt or positions.is_standing(board, decision.who)
    if retry is None or gone or not is_up or any(each.who not in board.sheets for each in against):
        raise LongtaleError("It is too late for that: things have moved on.")
    resources.take_back(board, decision.shifts)
    resources.pay(board, decision.who, offers.cost_of(choice))
    board.note(Deed.CHOOSES, decision.who, what=choice.name)
    if retry.does == "buy":
        verdict = throws.CheckVerdict(throws.peek(board, throw), Grade.SUCCESS, 0)
        board.note(Deed.SUCCEEDS, decision.who, what=throw.label)
    else:
        again = f"{throw.key}/again" if retry.does == "reroll" else throw.key
        throw = replace(throw, key=again, bonus=throw.bonus + retry.bonus)
        verdict = throws.make(board, throw, *against)
    if verdict.grade.fails and retry.warning:
        board.tell(retry.warning)
    if decision.attempt:
        attempts.conclude(
            board, decision.attempt, (throw, *against), verdict, may_retry=retry.does == "bonus"
        )
    elif decision.intent:
        actions.conclude(board, decision.intent, verdict.grade, decision.key)
    for aimed in decision.strikes:
        attacks.conclude(board, aimed, verdict)


def _defend(board: Board, decision: Decision, choice: Alternative) -> None:
    """The choice holds for the rest of the round."""
    board.change_stance(decision.who, defence=choice.name)
    for aimed in decision.strikes:
        if positions.is_standing(board, aimed.intent.who) and positions.is_standing(board, aimed.target):
            attacks.strike(board, aimed)
