"""Plays a fight on, turn by turn, until a player must decide or one side is beaten."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from bot.domain.decisions import ROLL, Alternative, Decision, DecisionKind
from bot.domain.errors import LongtaleError
from bot.domain.fights import Act, FightOrder, Intent, Side
from bot.domain.results import Deed
from bot.engine.state.referee import actions, conditions, muster, offers, positions, wounds
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.ruleset import MustChoose

_MOST_ROUNDS = 2  # that begin in one call, where no player can act


def keep(board: Board, intents: Sequence[Intent]) -> None:
    """Keep intents for their fighters' turns, in place of any that those had."""
    given = {each.who for each in intents}
    offers.close(board, lambda each: each.kind is DecisionKind.ROLL and each.intent and each.who in given)
    board.change_fight(kept=(*(each for each in board.fight.kept if each.who not in given), *intents))


def play_on(board: Board, idle: Collection[str] = ()) -> None:
    """Take every turn that can be taken. Players who are `idle` are passed over, once each."""
    rounds = 0
    while not is_decided(board):
        holds = {each.kind for each in board.scene.decisions if each.holds}
        if DecisionKind.POWER in holds:
            break
        if board.fight.after:
            _between_turns(board)
            continue
        phase = _phase(board)
        for who in phase:
            (board.ruleset.begin_turn if board.ruleset else _end_conditions_of)(board, who)
        if board.ruleset and is_decided(board):
            break
        ready = next((who for who in _in_order(board, phase) if _is_ready(board, who, idle)), None)
        is_ours = ready is None or board.stances[ready].side is Side.PARTY
        if DecisionKind.BLOW in holds or (DecisionKind.DEFEND in holds and is_ours):
            break
        if ready:
            _take_turn(board, ready, is_idle=ready in idle)
        elif phase or not board.fight.acted:
            break
        else:
            rounds += 1
            _next_round(board)
            can_act = any(map(board.is_player, positions.standing(board, Side.PARTY)))
            if board.fight.order is FightOrder.NONE or rounds > _MOST_ROUNDS * can_act:
                break
    if is_decided(board):
        _finish(board)
    else:
        _note_who_is_awaited(board)


def act(board: Board, who: str, intents: Sequence[Intent]) -> None:
    """Take a fighter's turn with these intents. A player whose intent has become impossible keeps their turn."""
    trial = board.with_pieces(board.pieces)
    trial.change_fight(kept=tuple(each for each in board.fight.kept if each.who != who))
    board.scene = trial.scene
    offers.close(trial, lambda each: each.who == who and not each.holds)
    try:
        is_over = (board.ruleset.take_turn if board.ruleset else _perform)(trial, who, intents)
    except MustChoose as stop:
        board.change_fight(kept=(*board.fight.kept, *intents))
        offers.ask(board, stop.decision)
        return
    except LongtaleError as error:
        board.tell(f"{board.name(who)} cannot do what they meant to. {error}")
        if not board.is_player(who):
            _mark_acted(board, who)
        return
    board.adopt(trial)
    if is_over:
        _mark_acted(board, who)


def _perform(board: Board, who: str, intents: Sequence[Intent]) -> bool:
    for place, intent in enumerate(intents):
        fitted = actions.aimed(board, intent)
        if fitted is None and board.is_player(who):
            raise LongtaleError("Their target is gone.")
        if fitted and intent.targets and fitted.targets[:1] != intent.targets[:1]:
            board.tell(f"{board.name(who)}'s target is out of the fight, so they turn on another.")
        if fitted and positions.is_standing(board, who):
            actions.perform(board, fitted, f"{board.fight_key(who)}/{place}")
    return True


def _between_turns(board: Board) -> None:
    trial = board.with_pieces(board.pieces)
    try:
        if board.ruleset:
            board.ruleset.between_turns(trial, board.fight.after)
    except MustChoose as stop:
        offers.ask(board, stop.decision)
        return
    board.adopt(trial)
    board.change_fight(after="", answers=())


def _phase(board: Board) -> list[str]:
    """Who has yet to act, of those whose turn it is."""
    fight, stances = board.fight, board.stances
    left = [each.id for each in board.scene.fighters if each.id not in fight.acted]
    if fight.order is FightOrder.NONE:
        fallen = [who for who in left if fight.acted and _rolls_while_down(board, who)]
        return list(dict.fromkeys(each.who for each in fight.kept if each.who in left)) or fallen
    if fight.order is FightOrder.ROLLED:
        return left[:1]
    return list(takewhile(lambda who: stances[who].side is stances[left[0]].side, left))


def _in_order(board: Board, phase: list[str]) -> list[str]:
    """Within a side, players go in the order of their intents, and the GM's characters after all of them."""
    if board.fight.order is FightOrder.NONE:
        return phase
    given = [each.who for each in board.fight.kept]
    players = [who for who in phase if board.is_player(who)]
    # Those who are down come last, since a friend may yet bring them round.
    up = [who for who in players if not _rolls_while_down(board, who)]
    return sorted(up, key=lambda who: given.index(who) if who in given else len(given)) or players or phase


def _rolls_while_down(board: Board, who: str) -> bool:
    sheet = board.sheets[who]
    is_down = positions.is_there(board, who) and wounds.is_down(board.system, sheet)
    return is_down and wounds.has_a_check_to_make(board.system, sheet)


def _can_act(board: Board, who: str) -> bool:
    is_unaware = board.scene.round == 1 and board.fight.surprised is board.stances[who].side
    is_stopped = conditions.stopped_by(board.system, board.sheets[who])
    return positions.is_standing(board, who) and not (is_unaware or is_stopped)


def _is_ready(board: Board, who: str, idle: Collection[str]) -> bool:
    if not (board.is_player(who) and _can_act(board, who)) or (who in idle and who not in board.had_turn):
        return True
    has_intent = any(each.who == who for each in board.fight.kept)
    return has_intent and not any(
        each.who == who and each.intent and each.holds for each in board.scene.decisions
    )


def _take_turn(board: Board, who: str, *, is_idle: bool) -> None:
    sheet, intents = board.sheets[who], [each for each in board.fight.kept if each.who == who]
    if not _can_act(board, who):
        _sit_out(board, who)
    elif not sheet.player_id:
        act(board, who, intents or ([] if board.ruleset else [actions.unprompted(board, who)]))
    elif not intents:
        board.note(Deed.PASSED, who)
        act(board, who, [Intent(who, Act.DEFEND)])
    elif (
        sheet.rolls_own
        and board.may_wait_for(who)
        and not is_idle
        and (fitted := actions.aimed(board, intents[0]))
        and (board.ruleset.needs_roll(board, intents) if board.ruleset else actions.needs_roll(board, fitted))
    ):
        choices = (Alternative(ROLL),)
        offers.ask(
            board, Decision(board.fight_key(who), DecisionKind.ROLL, who, choices, True, intent=fitted)
        )
    else:
        offers.close(board, lambda each: each.who == who and each.kind is DecisionKind.ROLL and each.intent)
        act(board, who, intents)


def _sit_out(board: Board, who: str) -> None:
    """The turn of someone who cannot act. An intent outlasts surprise, but nothing else."""
    is_up = positions.is_standing(board, who)
    stopped = conditions.stopped_by(board.system, board.sheets[who]) if is_up else None
    if stopped or not is_up or board.fight.order is FightOrder.NONE:
        if board.is_player(who) and any(each.who == who for each in board.fight.kept):
            board.tell(f"{board.name(who)} is in no state to do what they meant to.")
        board.change_fight(kept=tuple(each for each in board.fight.kept if each.who != who))
        offers.close(board, lambda each: each.who == who and each.kind is DecisionKind.ROLL)
    if stopped:
        board.note(Deed.CANNOT_ACT, who, what=stopped.name)
    elif _rolls_while_down(board, who) and who not in board.had_turn:
        (board.ruleset or wounds).cling_on(board, who, f"{board.fight_key(who)}/down")
    _mark_acted(board, who, had_turn=stopped is not None or not is_up)


def _mark_acted(board: Board, who: str, *, had_turn: bool = True) -> None:
    if board.ruleset:
        board.ruleset.end_turn(board, who)
        board.change_fight(after=who, answers=())
    board.change_fight(acted=(*board.fight.acted, who))
    if had_turn:
        board.had_turn.add(who)


def _end_conditions_of(board: Board, source: str) -> None:
    """What lasts for rounds ends as its maker's turn comes round again."""
    for who in board.stances:
        conditions.end_where(
            board, who, lambda each: each.source == source and 0 < each.until_round <= board.scene.round
        )


def _next_round(board: Board) -> None:
    board.scene = replace(board.scene, round=board.scene.round + 1)
    board.change_fight(acted=(), stances=tuple(replace(each, defence="") for each in board.fight.stances))
    for who in board.stances:
        conditions.end_where(board, who, lambda each: 0 < each.until_round < board.scene.round)


def _is_in_it(board: Board, who: str) -> bool:
    """Whether a fighter may yet act: they are up and not helpless for good, or they may come round."""
    if board.ruleset and board.ruleset.may_recover(board, who):
        return True
    stopped = conditions.stopped_by(board.system, board.sheets[who])
    if positions.is_standing(board, who):
        return stopped is None or bool(stopped.until_round)
    return bool(board.rules.down.comes_round) and _rolls_while_down(board, who)


def _sides_left(board: Board) -> set[Side]:
    return {each.side for who, each in board.stances.items() if _is_in_it(board, who)}


def is_decided(board: Board) -> bool:
    """Whether one side is beaten. An absent party has not lost."""
    left = _sides_left(board)
    is_away = all(who in board.terms.absent for who in board.stances if board.is_player(who))
    return Side.ENEMIES not in left or (Side.PARTY not in left and not is_away)


def _finish(board: Board) -> None:
    has_won = Side.PARTY in _sides_left(board)
    board.tell(
        "The fight is over, and the party has won."
        if has_won
        else "The fight is over: none of the party fights on."
    )
    if unused := [board.name(each.who) for each in board.fight.kept if board.is_player(each.who)]:
        board.tell(f"It ends before these can do what they meant to: {', '.join(unused)}.")
    board.tell(
        "Any enemy at 0 is dead or alive, as the story has it. Narrate now, with no more calls. "
        "Loot, rewards and finished objectives can wait for your next turn."
    )
    muster.end(board)


def _note_who_is_awaited(board: Board) -> None:
    phase = _phase(board)
    deciding = [each.who for each in board.scene.decisions if each.holds and each.who in board.stances]
    up = [who for who in phase if board.is_player(who) and _can_act(board, who)]
    is_held = any(each.holds and each.kind is not DecisionKind.ROLL for each in board.scene.decisions)
    board.change_fight(awaited=tuple(dict.fromkeys(deciding if is_held else [*deciding, *up])))
    first = next(iter(up or phase), None)
    acting = next((each for each in board.scene.fighters if each.id == first), board.scene.fighters[0])
    board.scene = board.scene.with_fight(board.scene.fighters, acting)
