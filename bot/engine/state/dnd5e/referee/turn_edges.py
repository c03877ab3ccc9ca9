"""What happens as a turn begins and ends, and between turns: recharges, lasting damage, saves and legendary actions."""

from dataclasses import replace

from bot.domain.decisions import Throw
from bot.domain.dnd5e.names import INITIATIVE
from bot.domain.dnd5e.powers import Ends, Timing
from bot.domain.errors import LongtaleError
from bot.domain.results import RollMade
from bot.domain.state import Section
from bot.engine.rules.dnd5e.afflictions import conditions_in, effects_on
from bot.engine.rules.dnd5e.creatures import bonuses, counter_of
from bot.engine.rules.dnd5e.defences import modifiers_to
from bot.engine.state.dnd5e.referee import (
    amounts,
    casting,
    costs,
    d20,
    hit_points,
    intents,
    lingering,
    movement,
    reactions,
    tactics,
    turns,
)
from bot.engine.state.dnd5e.referee.use import Cause, DamagePart, Dealt
from bot.engine.state.referee import conditions, positions, throws, wounds
from bot.engine.state.referee.board import Board


def initiative(board: Board, who: str, *, is_surprised: bool) -> int:
    """Roll initiative. Surprise is disadvantage on it."""
    sheet, key = board.sheets[who], f"{board.fight_key(who)}/initiative"
    edges = {each.cause or "a feature": each.modifier.edge for each in modifiers_to(sheet, "initiative")}
    throw = Throw(who, "", bonuses(sheet)[INITIATIVE], key, INITIATIVE)
    roll = throws.peek(
        board, d20.prepare(board, throw, "check", ["DEX"], edges | {"surprised": -is_surprised})
    )
    board.log.append(RollMade(sheet.name, replace(roll, natural=None), is_working=True))
    return roll.total


def begin_turn(board: Board, who: str) -> None:
    """Give a fighter their action and reaction back, and do all that happens at the start of their turn."""
    stance, key = board.stances[who], f"{board.fight_key(who)}/start"
    if stance.begun == board.scene.round:
        return
    lingering.expire(board, who, at_start=True)
    if positions.is_there(board, who):
        _regenerate(board, who)
    board.change_stance(who, begun=board.scene.round, spent=())
    if positions.is_standing(board, who):
        _recharge(board, who, key)
        _suffer(board, who, key)
        for foe in positions.engaged_with(board, who):
            reactions.set_off(board, foe, "turn", who, f"{key}/{board.name(foe)}")
        movement.stand_up(board, who)
    lingering.settle(board)


def end_turn(board: Board, who: str) -> None:
    """Repeat saves, and end what lasted until now."""
    for line, effect in effects_on(board.sheets[who]) if positions.is_standing(board, who) else ():
        if not (effect.repeats_save and effect.save and line.key in board.sheets[who].entries):
            continue
        key, tags = (
            f"{board.fight_key(who)}/end/{line.key}/save",
            [*conditions_in(effect), *["magic"] * bool(effect.slot)],
        )
        has_saved = d20.save(board, who, effect.save, effect.dc, key, effect.cause or effect.name, tags)
        if has_saved or effect.worsens_to:
            alike = (it for on, it in lingering.linked(board, line.source, effect.cause) if on == who)
            lingering.lift(board, who, line, *alike)
        if effect.worsens_to and not has_saved:
            worse = replace(
                effect,
                name=effect.worsens_to,
                counts_as=(),
                repeats_save=False,
                worsens_to="",
                ends=Ends.DURATION,
            )
            lingering.give(board, who, worse, line.source)
        casting.end_if_idle(board, line.source, effect.cause)
    lingering.expire(board, who, at_start=False)
    lingering.settle(board)


def between_turns(board: Board, after: str) -> None:
    """Let each legendary monster take one legendary action: the GM's, if it has given one."""
    board.can_stop = True
    for who in board.stances if positions.is_standing(board, after) else ():
        monster = board.sheets[who].monster
        turn = turns.CreatureTurn(board, who, f"{board.fight_key(who)}/after {board.name(after)}")
        if who == after or not (monster and monster.legendary_actions and turn.can_go_on):
            continue
        board.change_stance(
            who, spent=tuple(each for each in board.stances[who].spent if each != movement.MOVED)
        )
        given = next((each for each in board.fight.between if each.who == who), None)
        usable = intents.meant(board, given) if given else None
        if usable and not costs.has_time(board, who, Timing.LEGENDARY, usable.power.cost):
            continue
        board.change_fight(between=tuple(each for each in board.fight.between if each is not given))
        if (
            chosen := (given, usable)
            if given and usable
            else tactics.spare_moment(board, who, Timing.LEGENDARY)
        ):
            try:
                turns.use_power(turn, *chosen)
            except LongtaleError as error:
                board.tell(str(error))
    lingering.settle(board)


def may_recover(board: Board, who: str) -> bool:
    """Whether a helpless fighter is still to be reckoned with. Only lasting sleep or stone takes one out of it."""
    if not positions.is_standing(board, who):
        return hit_points.will_rise(board, who)
    return not any(
        conditions_in(effect) & {"unconscious", "petrified"}
        and not (line.until_round or effect.repeats_save or effect.is_concentration)
        for line, effect in effects_on(board.sheets[who])
    )


def _regenerate(board: Board, who: str) -> None:
    sheet, monster = board.sheets[who], board.sheets[who].monster
    if not (monster and monster.regeneration and sheet.health) or sheet.dead:
        return
    is_stopped = costs.has_spent(board, who, hit_points.NO_REGENERATION)
    if sheet.down and is_stopped and not conditions.has(sheet, wounds.KNOCKED_OUT):
        wounds.perish(board, who)
    elif hit_points.will_rise(board, who) or not (
        sheet.down or is_stopped or sheet.health.count >= sheet.health.maximum
    ):
        hit_points.heal(board, who, monster.regeneration)


def _recharge(board: Board, who: str, key: str) -> None:
    monster = board.sheets[who].monster
    for power in monster.powers if monster else ():
        line = board.line(who, counter_of(power), Section.RESOURCE) if power.recharge else None
        if (
            line
            and not line.count
            and board.random(f"{key}/recharge {power.name}").randint(1, 6) >= power.recharge
        ):
            board.put(who, replace(line, count=line.maximum))
            board.tell(f"{board.name(who)}'s {power.name} has recharged.")


def _suffer(board: Board, who: str, key: str) -> None:
    for line, effect in effects_on(board.sheets[who]):
        if effect.each_turn:
            dealt = [
                Dealt(
                    amounts.roll_for(
                        board,
                        who,
                        DamagePart(each.dice, each.type),
                        f"{key}/{line.key}/{place}",
                        effect.cause,
                    ),
                    each.type,
                )
                for place, each in enumerate(effect.each_turn)
            ]
            hit_points.hurt(board, who, dealt, Cause(f"{key}/{line.key}", is_magical=bool(effect.slot)))
        if effect.each_turn_temp_hp:
            part = DamagePart(effect.each_turn_temp_hp.dice)
            hit_points.shield(
                board, who, amounts.roll_for(board, who, part, f"{key}/{line.key}", effect.cause)
            )
