"""What one of the GM's characters does when it is not told: whatever it can reach that would hurt most."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.domain.dnd5e.powers import Timing
from bot.domain.fights import Act, Intent
from bot.engine.rules.dnd5e.afflictions import conditions_in, conditions_of, effect_of, effects_on
from bot.engine.rules.dnd5e.creatures import type_of
from bot.engine.rules.dnd5e.plain_dice import average
from bot.engine.rules.dnd5e.repertoire import Usable, find_usable, repertoire
from bot.engine.state.dnd5e.referee import aiming, amounts, basic_actions, costs, lingering, movement
from bot.engine.state.dnd5e.referee.use import Use
from bot.engine.state.referee import actions, positions
from bot.engine.state.referee.board import Board

MULTIATTACK = "Multiattack"
_TIRELESS, _MINDLESS = ("undead", "construct", "ooze", "plant"), 6  # their types, and the most INT
_HINDERS, _DISABLES = 3, 15  # what a condition is worth, as damage
_AURA_LASTS = 2  # rounds
_FEET_A_TARGET = 10  # of an area
# What a shot is worth with a foe at hand or in their zone, or a blow to one who would rather shoot.
_OUT_OF_PLACE = 0.4


def choose(board: Board, intent: Intent) -> list[Intent]:
    """Choose a turn's action and any bonus action, against the intent's targets or else whoever is at hand."""
    who = intent.who
    if not intent.targets and (nerve := _lost_nerve(board, who)):
        return [nerve]
    target = aiming.foe_for(board, intent, intent.targets)
    if target is None:
        return [Intent(who, Act.OTHER, using=basic_actions.NOTHING)]
    intent = replace(intent, targets=intent.targets or (target,))
    way = best_way(board, intent, target)
    single, worth = best_of(board, intent, target, _timed(board, who, Timing.ACTION))
    worth *= board.random(f"{board.fight_key(who)}/whim").randint(7, 12) / 10  # so that a close call varies
    if way and sum(worth_of(board, intent, each, target) for each in way) >= worth:
        return [replace(intent, using=MULTIATTACK)]
    if single:
        return [aimed(board, intent, single, target)]
    if any(effect.escape_dc for _, effect in effects_on(board.sheets[who])):
        return [Intent(who, Act.OTHER, using=basic_actions.ESCAPE)]
    if positions.engaged_with(board, who) or movement.dreads(board, who, target):
        return [Intent(who, Act.DEFEND)]
    return [
        Intent(who, Act.OTHER, using=movement.DASH),
        Intent(who, Act.OTHER, using=basic_actions.MOVE, move=target),
    ]


def _lost_nerve(board: Board, who: str) -> Intent | None:
    """Whoever has begun to run keeps running, and the mindless never begin."""
    sheet = board.sheets[who]
    if lingering.named(sheet, movement.FLEEING):
        return Intent(who, Act.FLEE)
    is_mindless = type_of(sheet) in _TIRELESS and sheet.monster and sheet.monster.scores[3] <= _MINDLESS
    nerve = actions.unprompted(board, who)
    return None if is_mindless or nerve.act is Act.ATTACK else nerve


def spare_moment(board: Board, who: str, timing: Timing) -> tuple[Intent, Usable] | None:
    """Choose a use for a bonus action or a legendary action, if there is a good one."""
    intent, options = Intent(who, Act.ATTACK), _timed(board, who, timing)
    target = aiming.foe_for(board, intent, ()) if options else None
    usable = best_of(board, intent, target, options)[0] if target else None
    return (aimed(board, intent, usable, target), usable) if usable and target else None


def best_way(board: Board, intent: Intent, target: str, including: str = "") -> list[Usable]:
    """Choose how to take Multiattack, with as much of one attack as it allows. Empty if nothing of it would reach."""
    monster, known = board.sheets[intent.who].monster, repertoire(board.sheets[intent.who])
    ways = [
        [found for names in way if (found := pick(board, intent, target, names, known, including))]
        for way in (monster.multiattack if monster else ())
    ]

    def rank(way: list[Usable]) -> tuple[int, float]:
        return sum(each.name == including for each in way), sum(
            worth_of(board, intent, it, target) for it in way
        )

    best = max(ways, key=rank, default=[])
    return best if (rank(best)[0] if including else rank(best)[1]) else []


def pick(
    board: Board, intent: Intent, target: str, names: str, known: Sequence[Usable], preferred: str = ""
) -> Usable | None:
    """Choose among `Bite/Claw`. What has a condition that is not met yet is kept, as an earlier blow may meet it."""
    own = [each for each in known if each.power.timing is not Timing.LEGENDARY]
    options = [found for name in names.split("/") if (found := find_usable(own, name))]
    options = [each for each in options if costs.can_afford(board, intent.who, each)]
    wanted = next((each for each in options if each.name == preferred), None)
    return wanted or best_of(board, intent, target, options)[0] or next(iter(options), None)


def best_of(
    board: Board, intent: Intent, target: str, options: Iterable[Usable]
) -> tuple[Usable | None, float]:
    """Choose the power that is worth most against a target, if any is worth anything."""
    rated = [(each, worth_of(board, intent, each, target)) for each in options]
    return max((each for each in rated if each[1] > 0), key=lambda each: each[1], default=(None, 0))


def worth_of(board: Board, intent: Intent, usable: Usable, target: str) -> float:
    """Guess the damage that a power would do, counting a new condition as some. 0 if it cannot be used so."""
    who, power, theirs = intent.who, usable.power, board.sheets[target]
    use = Use(intent, usable, "", slot=usable.level)
    if not {who, target} <= board.stances.keys():
        return 0
    if power.strikes:
        known = [each for each in repertoire(board.sheets[who]) if not each.power.strikes]
        blows = (pick(board, intent, target, names, known) for names in power.strikes)
        return sum(worth_of(board, intent, each, target) for each in blows if each)
    held = lingering.concentration_of(board.sheets[who])
    is_busy = power.concentration and held and not (power.again and effect_of(held).cause == power.name)
    is_aura = usable.spell is not None and power.trigger == "turn" and aiming.is_pressed(board, who)
    if (
        is_busy
        or (power.trigger and not is_aura)
        or not (usable.is_harmful and movement.can_reach(board, use, target))
    ):
        return 0
    if not (power.reach or power.range or power.area) or (
        usable.spell and _would_catch_friends(board, use, target)
    ):
        return 0
    has, worth = conditions_of(theirs), 0.0
    for step in power.effects:
        is_kind = (
            type_of(theirs) in (step.only_types or [type_of(theirs)])
            and type_of(theirs) not in step.spares_types
        )
        if is_kind and (not step.needs or has.intersection(step.needs)) and not step.only_if:
            worth += sum(average(each.dice) for each in amounts.parts_of(board, use, step.damage, target))
            new = {name for each in step.gives if not each.on_user for name in conditions_in(each)} - has
            worth += _DISABLES if "incapacitated" in new else _HINDERS * bool(new)
    worth *= _AURA_LASTS if is_aura else 1
    worth *= (power.repeats + power.repeats_per_slot * use.levels_up) * len(
        aimed(board, intent, usable, target).targets[: None if power.area else 1]
    )
    is_melee, is_pressed = aiming.is_melee(board, use, target), aiming.is_pressed(board, who)
    shoots = board.stances[who].ranged and not is_pressed
    is_misplaced = (
        shoots if is_melee else not (shoots or (positions.distance(board, who, target) and not is_pressed))
    )
    return worth * (_OUT_OF_PLACE if usable.is_attack and is_misplaced else 1)


def aimed(board: Board, intent: Intent, usable: Usable, target: str) -> Intent:
    """Aim a power. An area takes in those with the target, and as many more of their zone as its size allows."""
    who, power, theirs = intent.who, usable.power, board.stances[target]
    caught = list(intent.targets or (target,))
    if power.area and len(caught) == 1:
        near = [each for each in positions.foes(board, who) if board.stances[each].zone == theirs.zone]
        near.sort(key=lambda each: (each != target, board.stances[each].spot != theirs.spot))
        if usable.spell and power.range:
            near = [each for each in near if not positions.engaged_with(board, each)]
        together = sum(board.stances[each].spot == theirs.spot for each in near)
        caught = near[: max(together, power.area // _FEET_A_TARGET)] or caught
    return replace(intent, using=usable.through or usable.name, targets=tuple(caught))


def _timed(board: Board, who: str, timing: Timing) -> list[Usable]:
    return [
        each
        for each in repertoire(board.sheets[who])
        if each.power.timing is timing and each.is_harmful
        if costs.has_time(board, who, timing, each.power.cost) and costs.can_afford(board, who, each)
    ]


def _would_catch_friends(board: Board, use: Use, target: str) -> bool:
    power = use.power
    return bool(power.area and power.range and not power.chooses and positions.engaged_with(board, target))
