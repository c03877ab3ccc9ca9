"""Short and long rests, and what time does for someone at 0 HP."""

import re
from dataclasses import replace

from bot.domain.dnd5e.characters import Refill
from bot.domain.dnd5e.names import PACT_SLOTS, TEMP_HP
from bot.domain.state import Entry, Section
from bot.domain.story_time import HOUR, now_in
from bot.engine.rules.dnd5e.creatures import ability_bonus, monster_lines
from bot.engine.rules.dnd5e.derived import refills
from bot.engine.rules.dnd5e.scores import class_level
from bot.engine.rules.dnd5e.upkeep import kept_up
from bot.engine.state.dnd5e.referee import amounts, costs, dying, hit_points, lingering
from bot.engine.state.dnd5e.referee.use import DamagePart
from bot.engine.state.referee import resources, wounds
from bot.engine.state.referee.board import Board

_HIT_DICE = re.compile(r"hit dice \(?d([0-9]{1,2})\)?", re.I)
_MOST_DEATH_SAVES = 5
_HIGHEST_RECOVERED_SLOT = 5


def pass_time(board: Board, minutes: int) -> None:
    """Play out the death saves of anyone who is left dying. Someone who is stable comes round in 1d4 hours."""
    for who in [each for each in board.sheets if board.is_player(each) and each not in board.terms.absent]:
        key = f"{board.scene.id}/{who}/down at {now_in(board.scene)}"
        for place in range(_MOST_DEATH_SAVES if minutes and not board.scene.fight else 0):
            if dying.is_dying(board.sheets[who]) and not wounds.is_out_for_good(
                board.system, board.sheets[who]
            ):
                dying.death_save(board, who, f"{key}/{place}")
        sheet = board.sheets[who]
        is_stable = sheet.down and not (sheet.dead or dying.is_dying(sheet))
        if is_stable and minutes >= HOUR * board.random(f"{key}/hours").randint(1, 4):
            hit_points.heal(board, who, 1)
    lingering.settle(board)


def recover(board: Board, who: str, rest: str, key: str, dice: int | None) -> None:
    """Give back what a rest does. `dice` is how many hit dice to spend, if the player has said."""
    sheet, is_long = board.sheets[who], rest == "long"
    comes_back = refills(sheet) | {PACT_SLOTS: Refill.SHORT_REST}
    comes_back |= {
        line.name: Refill.LONG_REST for _, line in costs.slots_of(sheet) if line.name != PACT_SLOTS
    }
    comes_back |= {line.name: Refill.LONG_REST for _, line in _hit_dice(board, who)}
    comes_back |= {
        each.name: Refill.LONG_REST for each in (monster_lines(sheet.monster) if sheet.monster else ())
    }
    for line in sheet.section(Section.RESOURCE):
        refill = comes_back.get(line.name, Refill.NEVER)
        if refill is Refill.SHORT_REST or (is_long and refill is not Refill.NEVER):
            board.put(who, replace(line, count=max(line.count, line.maximum)))
        elif refill is Refill.ONE_ON_SHORT_REST:
            resources.add(board, who, line, 1)
    if is_long:
        _sleep(board, who)
    else:
        _spend_hit_dice(board, who, key, dice)
        _recover_slots(board, who)


def _sleep(board: Board, who: str) -> None:
    lingering.exhaust(board, who, -1)
    lingering.end(board, who, lambda _, effect: effect.maximum_hp < 0)
    lingering.drop(board, who, *filter(None, [board.line(who, TEMP_HP, Section.RESOURCE)]))
    sheet = board.sheets[who] = kept_up(board.sheets[who])
    if sheet.health and sheet.health.count < sheet.health.maximum:
        hit_points.heal(board, who, sheet.health.maximum)


def _hit_dice(board: Board, who: str) -> list[tuple[int, Entry]]:
    found = ((_HIT_DICE.fullmatch(each.name), each) for each in board.sheets[who].section(Section.RESOURCE))
    return sorted(((int(sides[1]), each) for sides, each in found if sides), key=lambda each: -each[0])


def _spend_hit_dice(board: Board, who: str, key: str, wanted: int | None) -> None:
    """As many as the player has said, or else for as long as a die's average would not be wasted."""
    bonus = ability_bonus(board.sheets[who], "CON")
    dice = [(sides, line) for sides, line in _hit_dice(board, who) for _ in range(min(line.count, 100))]
    for place, (sides, line) in enumerate(dice[:wanted]):
        health = board.sheets[who].health
        missing = health.maximum - health.count if health else 0
        if missing < (1 if wanted else (sides + 1) / 2 + bonus) or not missing:
            break
        costs.use_up(board, who, line.name, 1)
        amount = amounts.roll_for(
            board, who, DamagePart(f"1d{sides}{bonus:+}"), f"{key}/hit die {place}", "Hit die"
        )
        hit_points.heal(board, who, max(amount, 1))


def _recover_slots(board: Board, who: str) -> None:
    """Arcane Recovery, highest slots first. It is kept for a later rest unless all of it can be used."""
    counter = board.line(who, "Arcane Recovery", Section.RESOURCE)
    levels, trial = -(-class_level(board.sheets[who], "Wizard") // 2), board.with_pieces(board.pieces)
    if not (counter and counter.count and levels):
        return
    for level, line in reversed(costs.slots_of(board.sheets[who])):
        if level <= _HIGHEST_RECOVERED_SLOT and line.name != PACT_SLOTS:
            regained = max(min(line.maximum - line.count, levels // level), 0)
            resources.add(trial, who, line, regained)
            levels -= regained * level
    if not levels:
        board.adopt(trial)
        resources.add(board, who, counter, -1)
