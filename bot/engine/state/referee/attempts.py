"""A check with its consequences: alone, against someone, or as a group."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.decisions import (
    FAVOURABLE,
    ROLL,
    WITHDRAW,
    Alternative,
    Blow,
    CheckAttempt,
    Consequence,
    Decision,
    DecisionKind,
    Throw,
    When,
)
from bot.domain.game_system import Mechanic
from bot.domain.results import Deed, Grade, RollMade
from bot.domain.state import Entry, Section
from bot.engine.rules.ratings import by_name, required_rating
from bot.engine.state.referee import conditions, offers, resources, throws, trades, wounds
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.throws import CheckVerdict

_APPLIES: dict[When, tuple[Grade, ...]] = {
    "success": (Grade.SUCCESS, Grade.CRITICAL),
    "partial or better": (Grade.PARTIAL, Grade.SUCCESS, Grade.CRITICAL),
    "partial": (Grade.PARTIAL,),
    "partial or worse": (Grade.PARTIAL, Grade.FAILURE, Grade.FUMBLE),
    "failure": (Grade.FAILURE, Grade.FUMBLE),
}
_BEYOND_THE_BEST_EFFECT = 2  # ticks


def begin(board: Board, attempt: CheckAttempt, *, asks: bool) -> None:
    """Roll a check, or if it `asks` and play can wait, put it to its player."""
    who = attempt.who
    offers.close(board, lambda each: each.who == who and each.kind is DecisionKind.ROLL and each.attempt)
    if not (asks and board.may_wait_for(who)):
        resolve(board, attempt)
        return
    resolve(board.with_pieces(board.pieces), attempt)  # a trial, so that the button cannot refuse
    _ask(board, attempt)


def _ask(board: Board, attempt: CheckAttempt) -> None:
    bought = {name for name, _ in attempt.boosts}
    has_own = any(payer == attempt.who for _, payer in attempt.boosts)
    boosts = [
        offers.priced(each.name, each.cost, by_other=each.by_other)
        for each in board.system.boosts
        if each.name not in bought and (attempt.bargain or not each.needs_offer)
        if each.by_other or (not has_own and resources.can_pay(board, attempt.who, each.cost))
    ]
    leave = [Alternative(WITHDRAW)] * board.system.check.asks_first
    choices = (Alternative(ROLL), *boosts, *leave)
    offers.ask(board, Decision(attempt.key, DecisionKind.ROLL, attempt.who, choices, True, attempt))


def answer_roll(board: Board, attempt: CheckAttempt, choice: Alternative, by: str) -> None:
    """Roll a check that was put to a player, with the boost that they chose. Another's help leaves it open."""
    if choice.name == WITHDRAW:
        board.note(Deed.CHOOSES, attempt.who, what=choice.name)
        return
    if choice.name != ROLL:
        attempt = replace(attempt, boosts=(*attempt.boosts, (choice.name, by)))
    if choice.by_other:
        board.tell(f"{board.name(by)} will give {choice.name} to {board.name(attempt.who)}'s roll.")
        _ask(board, attempt)
    else:
        resolve(board, attempt)


def resolve(board: Board, attempt: CheckAttempt) -> None:
    """Roll a check, apply what follows, and offer its player any second chance."""
    offers.close(board, lambda each: each.who == attempt.who and each.attempt and not each.holds)
    thrown = _prepare(board, attempt)
    conclude(board, attempt, thrown, throws.make(board, *thrown), may_retry=not attempt.loss)


def follow_own_roll(board: Board, attempt: CheckAttempt) -> None:
    """Take off the loss that a player named for a roll of their own, or outside a fight offer any second chance.

    It earns and uses up nothing, since anyone can roll as often as they like.
    """
    (throw,) = _prepare(board.with_pieces(board.pieces), attempt)
    roll = throws.peek(board, throw)
    if roll.reading is None or not roll.reading.name:  # with no difficulty, it is only a number
        return
    verdict = CheckVerdict(roll, roll.reading.grade, roll.reading.margin)
    if attempt.loss:
        lose(board, attempt.who, attempt.stat, attempt.loss, verdict.grade, attempt.key)
    elif not board.scene.fight and (choices := offers.retries(board, throw, verdict)):
        offers.ask(
            board,
            Decision(attempt.key, DecisionKind.RETRY, attempt.who, choices, attempt=attempt, throws=(throw,)),
        )


def together(board: Board, attempts: Sequence[CheckAttempt]) -> None:
    """Roll a group's check. Half must succeed, or where only the highest die counts, the best roll stands for all."""
    rollers = {each.who for each in attempts}
    offers.close(board, lambda each: each.who in rollers and each.attempt)
    thrown = [_prepare(board, each) for each in attempts]
    made = [(throws.make(board, *each).grade, each[0].effect) for each in thrown]
    for attempt, (own, _) in zip(attempts, made, strict=True):
        if attempt.loss:
            lose(board, attempt.who, attempt.stat, attempt.loss, own, attempt.key)
    ranked = sorted(made, key=lambda each: (list(Grade).index(each[0]), each[1]), reverse=True)
    grade, steps = ranked[0 if board.system.check.mechanic is Mechanic.HIGHEST else (len(ranked) - 1) // 2]
    passes = grade.succeeds or (grade is Grade.PARTIAL and board.system.check.difficulty is None)
    board.note(Deed.GROUP_SUCCEEDS if passes else Deed.GROUP_FAILS)
    if grade is not Grade.SUCCESS:
        board.tell(f"The group's result is: {grade}.")
    for place, attempt in enumerate(attempts):
        theirs = [
            each for each in attempt.consequences if not place or not (each.what == "clock" or each.who)
        ]
        _apply(
            board,
            replace(attempt, consequences=tuple(theirs), effect="" if place else attempt.effect),
            grade,
            steps,
        )


def conclude(
    board: Board, attempt: CheckAttempt, thrown: tuple[Throw, ...], verdict: CheckVerdict, *, may_retry: bool
) -> None:
    """Apply what follows from how a check came out."""
    who, grade, before = attempt.who, verdict.grade, board.pieces
    if attempt.against:
        winner = who if grade.succeeds else attempt.against if verdict.is_beaten else ""
        loser = attempt.against if winner == who else who
        board.note(*((Deed.WINS, winner, loser) if winner else (Deed.TIES, who, attempt.against)))
    throws.note_outcome(board, who, attempt.stat, grade)
    _apply(board, attempt, grade, thrown[0].effect)
    if attempt.loss:
        lose(board, who, attempt.stat, attempt.loss, grade, attempt.key)
    decision = Decision(
        attempt.key, DecisionKind.RETRY, who, (), attempt=attempt, throws=thrown,
        shifts=resources.shifts_since(board, before),
    )  # fmt: skip
    if may_retry and (choices := offers.retries(board, thrown[0], verdict, is_opposed=len(thrown) > 1)):
        offers.ask(board, replace(decision, choices=choices))
    elif (rule := board.system.resistance) and not grade.succeeds and board.may_ask(who):
        choices = tuple(Alternative(each, rule.resource) for each in rule.stats)
        offers.ask(board, replace(decision, kind=DecisionKind.RESIST, choices=choices))


def resist(board: Board, decision: Decision, stat: str) -> None:
    """Roll to resist, pay what that costs, and apply the check's bad consequences again, lessened."""
    rule, attempt, who = board.system.resistance, decision.attempt, decision.who
    if not (rule and attempt):
        return
    resources.take_back(board, decision.shifts)
    rating = required_rating(board.system, board.sheets[who], stat)
    roll = throws.peek(board, Throw(who, rating.name, rating.value, f"{decision.key}/resist", rating.name))
    board.log.append(RollMade(board.name(who), replace(roll, reading=None)))  # it has no bands
    cost = -1 if roll.reading and roll.reading.grade is Grade.CRITICAL else max(rule.base - roll.total, 0)
    board.tell(
        f"{board.name(who)} resists, which always works, for {cost} {rule.resource}. Code lessens the consequences "
        "that the check listed. Lessen any other in your telling."
    )
    if line := board.line(who, rule.resource, Section.RESOURCE):
        resources.add(board, who, line, cost if resources.track_of(board.system, line.name) else -cost)
    reading = throws.peek(board, decision.throws[0]).reading
    _apply(
        board, attempt, reading.grade if reading else Grade.FAILURE, decision.throws[0].effect, lessened=True
    )


def lose(board: Board, who: str, stat: str, loss: str, grade: Grade, key: str) -> None:
    """Take off a loss such as `1/1d6`: its first part on a success, and on a fumble the most of its second."""
    rule = board.system.loss
    line = board.line(who, stat, Section.RESOURCE) or (
        rule and board.line(who, rule.resource, Section.RESOURCE)
    )
    if not line:
        return
    part = loss.split("/")[0 if grade.succeeds else -1]
    amount = abs(
        resources.throw_amount(board, who, part, f"{key}/loss", line.name, at_most=grade is Grade.FUMBLE)
    )
    resources.add(board, who, line, -amount)
    if rule and rule.at_zero and amount >= line.count:
        conditions.afflict(board, who, rule.at_zero)
    elif rule and rule.condition and 0 < rule.shock <= amount:
        conditions.afflict(board, who, rule.condition)


def _prepare(board: Board, attempt: CheckAttempt) -> tuple[Throw, ...]:
    """Pay for its boosts, and work out its dice and any opponent's."""
    edge = attempt.edge
    for name, payer in attempt.boosts:
        boost = by_name({each.name: each for each in board.system.boosts}, name)
        if boost and payer in board.sheets:
            resources.pay(board, payer, boost.cost)
            board.note(Deed.CHOOSES, payer, what=boost.name)
            edge += boost.edge
            if boost.needs_offer:
                board.tell(f"The bargain's price comes true, and is yours to apply: {attempt.bargain}")
    throws.earn(board, attempt.who, attempt.position)
    mine = throws.prepare(
        board,
        attempt.who,
        attempt.stat,
        attempt.key,
        label=attempt.label,
        difficulty=attempt.difficulty,
        edge=edge,
    )
    mine = replace(mine, bonus=mine.bonus + attempt.bonus)
    if attempt.against not in board.sheets:
        return (mine,)
    return mine, throws.prepare(
        board, attempt.against, attempt.against_stat or attempt.stat, f"{attempt.key}/against"
    )


def _apply(board: Board, attempt: CheckAttempt, grade: Grade, steps: int, *, lessened: bool = False) -> None:
    effect = _effect(board, attempt, steps + (grade is Grade.CRITICAL))
    if attempt.effect and not grade.fails and not lessened:
        board.tell(f"The effect is {effect[0]}.")
    for place, each in enumerate(attempt.consequences):
        who, key = each.who or attempt.who, f"{attempt.key}/{place}"
        if grade not in _APPLIES[each.when] or who not in board.sheets:
            continue
        is_good = each.when in FAVOURABLE
        usual = effect[1] if is_good else by_name(board.system.check.positions, attempt.position) or 1
        label = board.trackers[each.name].kind if each.name in board.trackers else each.name
        amount = resources.throw_amount(board, who, each.by, key, label) if each.by.strip() else usual
        if lessened and not is_good:
            amount = abs(amount) - 1 if each.what == "harm" else int(amount / 2)
        if amount:
            _befall(board, who, each, amount, key, attempt.who)


def _effect(board: Board, attempt: CheckAttempt, steps: int) -> tuple[str, int]:
    """Its name and its ticks, once it has moved by so many steps."""
    effects = board.system.check.effects
    if attempt.effect not in effects:
        return "", 1
    names, place = list(effects), list(effects).index(attempt.effect) + steps
    if place >= len(names):
        return f"more than {names[-1]}", effects[names[-1]] + _BEYOND_THE_BEST_EFFECT
    return (names[place], effects[names[place]]) if place >= 0 else ("none", 0)


def _befall(board: Board, who: str, change: Consequence, amount: int, key: str, source: str) -> None:
    name, sheet = change.name, board.sheets[who]
    if change.what == "clock":
        resources.tick(board, name, amount)
    elif change.what == "harm":
        wounds.harm(board, who, abs(amount), name)
    elif change.what == "condition" and amount > 0:
        conditions.afflict(board, who, name, source if source != who else "")
    elif change.what == "condition":
        conditions.end_named(board, who, name)
    elif change.what == "money":
        trades.add_money(board, who, name, amount)
    elif change.what == "item":
        resources.add(board, who, trades.item_meant(board, who, name, amount), amount)
    else:
        health = wounds.health_of(board.system, sheet)
        line = board.line(who, name, Section.RESOURCE) or (
            health if Entry(Section.RESOURCE, name).is_health else None
        )
        if line is None:
            board.tell(f"{sheet.name} has no {name}, so rule on that yourself.")
        elif line != health:
            resources.add(board, who, line, amount)
        elif amount > 0:
            (board.ruleset or wounds).heal(board, who, amount)
        else:
            wounds.land(board, Blow(who, -amount, key, using=change.kind))
