"""What is added to a hit: Sneak Attack, Rage, a mark such as Hex, a smite, and features of the kind."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from bot.domain.decisions import Decision, DecisionKind
from bot.domain.dnd5e.powers import Timing
from bot.domain.errors import LongtaleError
from bot.domain.fights import Act, Intent
from bot.domain.words import fold
from bot.engine.rules.dnd5e.afflictions import effects_on
from bot.engine.rules.dnd5e.defences import modifiers_to
from bot.engine.rules.dnd5e.feature_parts import WHILE
from bot.engine.rules.dnd5e.features import sneak_attack_dice
from bot.engine.rules.dnd5e.repertoire import Usable, repertoire
from bot.engine.state.dnd5e.referee import (
    aiming,
    amounts,
    casting,
    costs,
    effects,
    hit_points,
    lingering,
    reactions,
)
from bot.engine.state.dnd5e.referee.use import DamagePart, Hits, Use
from bot.engine.state.referee import offers, positions
from bot.engine.state.referee.board import Board

SNEAK_ATTACK = "Sneak Attack"


@dataclass(slots=True)
class Added:
    """The damage that is added to one hit, and the powers that have more to do once it has landed."""

    parts: list[DamagePart] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)


def on_hit(board: Board, use: Use, target: str, tags: Collection[str], edge: int, key: str) -> Added:
    """Find all that adds to a hit, and pay for it. What costs nothing is added unasked."""
    who, sheet, added = use.who, board.sheets[use.who], Added()
    added.parts += [
        DamagePart(
            each.modifier.by, aiming.chosen(use.intent, each.modifier.type.split("/")), each.cause or "bonus"
        )
        for each in modifiers_to(sheet, "damage", tags)
        if each.modifier.by
    ]
    added.parts += [
        DamagePart(effect.mark.dice, effect.mark.type, effect.cause)
        for line, effect in effects_on(board.sheets[target])
        if effect.mark and line.source == who
    ]
    if not use.usable.is_attack:
        return added
    if _is_sneak_attack(board, use, target, tags, edge):
        costs.spend(board, who, SNEAK_ATTACK)
        added.parts.append(DamagePart(sneak_attack_dice(sheet), cause=SNEAK_ATTACK))
    free = [each for each in repertoire(sheet) if is_unasked(each) and _suits(board, who, each, tags)]
    for usable, intent in [*((each, use.intent) for each in free), *_declared(board, use, tags)]:
        rider = Use(intent, usable, f"{key}/{usable.name}")
        try:
            trial = board.with_pieces(board.pieces)
            casting.pay_for(trial, rider, is_quiet=usable in free)
        except LongtaleError as error:
            if usable not in free:
                board.tell(str(error))
            continue
        board.adopt(trial)
        added.parts += _damage_of(board, rider, target)
        added.uses.append(rider)
    return added


def after_hit(board: Board, added: Added, target: str, key: str) -> None:
    """Do the rest of what the added powers do, such as a save against being stunned."""
    for use in added.uses:
        casting.keep_up(board, use)
        casting.tell_the_rest(board, use)
        steps = [each if each.save else replace(each, damage=()) for each in use.power.effects]
        if not board.sheets[target].down:
            effects.take_steps(board, use, steps, target, f"{key}/{use.power.name}")


def offer_smite(board: Board, who: str, hits: Hits, key: str) -> None:
    """Let a player add a smite to the best of a turn's hits, now that they have seen them."""
    made = [each for each in hits.made if positions.is_standing(board, each[0])]
    if not (made and board.may_ask(who)) or any("smite" in fold(each) for each in board.stances[who].spent):
        return
    smites = [
        each
        for each in repertoire(board.sheets[who])
        if each.power.trigger == "on hit" and "smite" in fold(each.name) and not is_unasked(each)
        if costs.has_time(board, who, each.power.timing) and costs.can_afford(board, who, each)
        if not (each.spell and costs.has_spent(board, who, costs.SLOT))
    ]
    if smites:
        target, is_critical = max(made, key=lambda each: each[1])
        choices = tuple(reactions.priced(board, who, each) for each in smites[:3])
        decision = Decision(key, DecisionKind.POWER, who, choices, about=board.name(target), target=target)
        offers.ask(board, replace(decision, is_critical=is_critical))


def smite_afterwards(board: Board, decision: Decision, usable: Usable) -> None:
    """Add a smite to a hit that has landed already."""
    target, intent = decision.target, Intent(decision.who, Act.EFFECT, (decision.target,), usable.name)
    use = Use(intent, replace(usable, power=replace(usable.power, timing=Timing.FREE)), decision.key)
    casting.pay_for(board, use, is_own_turn=False)
    if parts := _damage_of(board, use, target):
        dealt = amounts.roll(
            board, use, parts, f"{use.key}/damage", usable.name, is_critical=decision.is_critical
        )
        hit_points.hurt(board, target, dealt, effects.cause_of(use, use.key))
    after_hit(board, Added(uses=[use]), target, use.key)


def _damage_of(board: Board, use: Use, target: str) -> list[DamagePart]:
    damage = (each for step in use.power.effects if not step.save for each in step.damage)
    return amounts.parts_of(board, use, damage, target, cause=use.power.name)


def _declared(board: Board, use: Use, tags: Collection[str]) -> list[tuple[Usable, Intent]]:
    """Take one of each extra that was declared. One that is named twice is left for the next hit too."""
    taken: dict[str, tuple[Usable, Intent]] = {}
    for each in list(use.hits.extras):
        if each[0].name not in taken and _suits(board, use.who, each[0], tags):
            taken[each[0].name] = each
            use.hits.extras.remove(each)
    return list(taken.values())


def is_unasked(usable: Usable) -> bool:
    """Whether a power costs nothing, and so is added to every hit that it suits."""
    power = usable.power
    is_free = power.timing is Timing.FREE and not (power.spends or usable.spell or power.has_more)
    return is_free and power.trigger == "on hit"


def _suits(board: Board, who: str, usable: Usable, tags: Collection[str]) -> bool:
    """Its properties are what must be so of the attack, or of its maker."""
    needs = usable.power.properties or ("melee",) * ("smite" in fold(usable.name))
    return all(
        lingering.named(board.sheets[who], each.removeprefix(WHILE))
        if each.startswith(WHILE)
        else each in tags
        for each in needs
    )


def _is_sneak_attack(board: Board, use: Use, target: str, tags: Collection[str], edge: int) -> bool:
    is_suited = "finesse" in tags or not use.power.reach
    has_opening = edge > 0 or (edge == 0 and aiming.is_flanked(board, target, use.who))
    is_unused = not costs.has_spent(board, use.who, SNEAK_ATTACK)
    return is_suited and has_opening and is_unused and bool(sneak_attack_dice(board.sheets[use.who]))
