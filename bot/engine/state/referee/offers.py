"""Opens and closes the decisions that wait for players, and says which second chances a failure has."""

from collections.abc import Callable
from dataclasses import replace

from bot.domain.decisions import FAVOURABLE, Alternative, Decision, DecisionKind, Throw
from bot.domain.game_system import Cost, Retry
from bot.domain.results import Grade
from bot.domain.words import fold
from bot.engine.rules.ratings import plain_name
from bot.engine.state.referee import resources
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.throws import CheckVerdict


def ask(board: Board, decision: Decision) -> None:
    """Open a decision. An offer takes the place of that player's last one of its kind."""
    close(
        board,
        lambda each: (
            each.id == decision.id
            or (not each.holds and (each.who, each.kind) == (decision.who, decision.kind))
        ),
    )
    board.scene = replace(board.scene, decisions=(*board.scene.decisions, decision))


def close(board: Board, ends: Callable[[Decision], object]) -> None:
    """Close the decisions that pass a test, with nothing done about them."""
    board.scene = replace(
        board.scene, decisions=tuple(each for each in board.scene.decisions if not ends(each))
    )


def open_for(board: Board, who: str, kind: DecisionKind) -> Decision | None:
    """Find a character's open decision of one kind."""
    return next((each for each in board.scene.decisions if (each.who, each.kind) == (who, kind)), None)


def could_take_back(board: Board, clock_id: str) -> bool:
    """Whether a player's answer could still move a clock back. Resisting leaves what was won."""
    return any(
        each.name == clock_id and (decision.kind is not DecisionKind.RESIST or each.when not in FAVOURABLE)
        for decision in board.scene.decisions
        if decision.attempt and any(shift.owner == clock_id for shift in decision.shifts)
        for each in decision.attempt.consequences
    )


def priced(name: str, cost: Cost | None, *, by_other: bool = False) -> Alternative:
    """Make a choice that shows its cost."""
    return Alternative(name, cost.resource if cost else "", cost.amount if cost else 0, by_other)


def cost_of(choice: Alternative) -> Cost | None:
    """Give what a choice costs."""
    return Cost(resource=choice.resource, amount=choice.amount) if choice.resource else None


def retries(
    board: Board, throw: Throw, verdict: CheckVerdict, *, is_opposed: bool = False
) -> tuple[Alternative, ...]:
    """List the second chances that a player can take after this check, and can pay for."""
    if verdict.grade.succeeds or not board.may_ask(throw.who):
        return ()
    found = []
    for retry in board.system.retries:
        choice = priced(retry.name, retry.cost)
        if retry.does == "buy":
            choice = replace(choice, amount=choice.amount * -verdict.margin)
        is_barred = (
            plain_name(throw.stat) in map(fold, retry.not_for)
            or (board.scene.fight and not retry.in_fights)
            or (verdict.grade is Grade.FUMBLE and not retry.after_fumble)
            or (retry.does == "buy" and (is_opposed or verdict.margin >= 0))
        )
        if not is_barred and resources.can_pay(board, throw.who, cost_of(choice)):
            found.append(choice)
    return tuple(found)


def retry_named(board: Board, name: str) -> Retry | None:
    """Find a second chance in the system."""
    return next((each for each in board.system.retries if each.name == name), None)
