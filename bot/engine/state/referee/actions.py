"""What a fighter does with their turn, and what one of the GM's does when given no intent."""

import re
from dataclasses import replace

from bot.domain.decisions import Decision, DecisionKind
from bot.domain.fights import AWAY, Act, Intent, Morale
from bot.domain.results import Deed, Grade
from bot.domain.state import Section
from bot.engine.state.referee import (
    attacks,
    conditions,
    offers,
    positions,
    resources,
    throws,
    weapons,
    wounds,
)
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets import entries

HELPED, DEFENDING = "helped", "defending"
_NUMBERED = re.compile(r" [0-9]+$")


def group_of(name: str) -> str:
    """Give the name that a numbered enemy shares with the rest of their group."""
    return _NUMBERED.sub("", name)


def needs_roll(board: Board, intent: Intent) -> bool:
    """Whether the fighter themself throws a check for it."""
    if intent.act is Act.ATTACK:
        is_in_reach = any(
            positions.distance(board, intent.who, each) <= positions.NEAR for each in intent.targets
        )
        trial = board.with_pieces(board.pieces)
        return not (intent.save or board.rules.always_hits) and (
            is_in_reach or attacks.armed(trial, intent).ranged
        )
    return bool(positions.engaged_with(board, intent.who)) if intent.act is Act.FLEE else bool(intent.stat)


def aimed(board: Board, intent: Intent) -> Intent | None:
    """Fit an intent to how things stand now. None if a player's has lost its target, so that they choose again.

    An attack on someone who has fallen goes to another of their group. The GM's characters can go for anyone.
    """
    there = tuple(each for each in intent.targets if positions.is_there(board, each))
    if intent.act is not Act.ATTACK:
        return replace(intent, targets=there) if there or not intent.targets else None
    up = tuple(each for each in there if positions.is_standing(board, each))
    foes = _by_reach(board, intent.who, positions.foes(board, intent.who))
    if not board.is_player(intent.who):
        targets = up or (there if intent.finishes else ()) or picked(board, intent.who, foes)
    else:
        groups = {group_of(board.name(each)) for each in intent.targets}
        alike = [each for each in foes if not groups or group_of(board.name(each)) in groups]
        targets = up or (there if intent.finishes else ()) or tuple(alike[:1])
    return replace(intent, targets=targets) if targets else None


def unprompted(board: Board, who: str) -> Intent:
    """Choose for one of the GM's characters: they attack, unless the fight is lost and their nerve goes."""
    stance, health = board.stances[who], wounds.health_of(board.system, board.sheets[who])
    side = [each.id for each in board.stances.values() if each.side is stance.side]
    is_losing = _strength(board, positions.standing(board, stance.side)) * 2 < _strength(board, side) or (
        health is not None and health.count * 4 <= health.maximum
    )
    if (
        is_losing
        and stance.morale is not Morale.FIGHTS
        and board.random(f"{board.fight_key(who)}/nerve").randint(0, 1)
    ):
        return Intent(who, Act.FLEE if stance.morale is Morale.FLEES else Act.SURRENDER)
    return Intent(who, Act.ATTACK)


def perform(board: Board, intent: Intent, key: str) -> None:
    """Carry out an intent that has been `aimed`."""
    who = intent.who
    if intent.move == AWAY:
        positions.retreat(board, who)
    elif intent.move and positions.is_there(board, intent.move):
        positions.approach(board, who, intent.move)
    if intent.act is Act.ATTACK:
        attacks.attack(board, intent, key)
        return
    if intent.act is Act.HEAL and not intent.dice:  # a draught says what it heals, and is used up
        items = (
            entries.find_loosely(board.sheets[each], intent.using or intent.spend, Section.ITEM)
            for each in (who, *intent.targets)
        )
        if (item := next(filter(None, items), None)) and (dice := weapons.dice_in(item.name)):
            intent = replace(intent, dice=dice, spend=intent.spend or item.name)
    resources.spend(board, intent.spend, who, *intent.targets)
    is_held = intent.act is Act.FLEE and positions.engaged_with(board, who)
    stat = intent.stat or (board.rules.speed if is_held else "")
    if not stat:
        conclude(board, intent, None, key)
        return
    throw = throws.prepare(
        board, who, stat, key, label=intent.using, difficulty=intent.difficulty, edge=intent.edge
    )
    verdict = throws.make(board, throw)
    conclude(board, intent, verdict.grade, key)
    if not board.rules.works(verdict.grade) and (choices := offers.retries(board, throw, verdict)):
        offers.ask(board, Decision(key, DecisionKind.RETRY, who, choices, intent=intent, throws=(throw,)))


def conclude(board: Board, intent: Intent, grade: Grade | None, key: str) -> None:
    """Apply what comes of anything but an attack. `grade` is its check's, if it had one."""
    who, targets = intent.who, [each for each in intent.targets or (intent.who,) if each in board.sheets]
    if grade and intent.stat:
        throws.note_outcome(board, who, intent.stat, grade)
    if grade and not board.rules.works(grade):
        deed = Deed.CAUGHT if intent.act is Act.FLEE else Deed.FAILS if grade.fails else Deed.FALLS_SHORT
        board.note(deed, who, what=intent.using or intent.stat)
        return
    if intent.area:
        targets = positions.caught_with(board, "", targets)
    match intent.act:
        case Act.HEAL:
            amount = resources.throw_amount(
                board, who, intent.dice, f"{key}/healing", intent.using or "Healing"
            )
            for each in targets:
                wounds.heal(board, each, max(amount, board.rules.down.comes_round, 1), who)
        case Act.FLEE:
            board.change_stance(who, fled=True)
            board.note(Deed.FLEES, who)
        case Act.SURRENDER:
            board.change_stance(who, surrendered=True)
            board.note(Deed.SURRENDERS, who)
        case Act.DEFEND | Act.HELP:
            name = DEFENDING if intent.act is Act.DEFEND else HELPED
            for each in targets:
                conditions.afflict(
                    board, each, name if name in board.system.conditions else f"{name} (1 round)", who
                )
        case Act.OTHER:
            board.note(Deed.SUCCEEDS if grade else Deed.ACTS, who, what=intent.using or intent.stat)
    for each in targets if intent.condition else ():
        conditions.afflict(board, each, intent.condition, who)


def _strength(board: Board, fighters: list[str]) -> int:
    """Each counts for their full health, so that a leader outweighs their minions."""
    healths = (wounds.health_of(board.system, board.sheets[who]) for who in fighters)
    return sum(each.maximum if each else 1 for each in healths)


def _by_reach(board: Board, who: str, foes: list[str]) -> list[str]:
    near = positions.engaged_with(board, who)
    return sorted(foes, key=lambda each: (each not in near, positions.distance(board, who, each)))


def picked(board: Board, who: str, foes: list[str]) -> tuple[str, ...]:
    """Choose a target: whoever they are engaged with, or else one of the nearest, and of those the least beset."""
    stances = board.stances

    def rank(foe: str) -> tuple[bool, int, int]:
        is_apart = stances[foe].spot != stances[who].spot
        far = max(positions.distance(board, who, foe), positions.NEAR)
        return is_apart, far, len(positions.engaged_with(board, foe)) * is_apart

    best = [each for each in foes if rank(each) == min(map(rank, foes))]
    return (board.random(f"{board.fight_key(who)}/target").choice(best),) if best else ()
