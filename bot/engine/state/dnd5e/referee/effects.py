"""Takes a power's steps on each of its targets: the save, and what a hit or a failure then does."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.domain.dnd5e.powers import Effect, Ends, Lingering, Points
from bot.domain.results import Deed
from bot.domain.state import Section
from bot.domain.words import fold
from bot.engine.rules.dnd5e.afflictions import EXHAUSTION, conditions_in, conditions_of, effect_of, effects_on
from bot.engine.rules.dnd5e.creatures import LEGENDARY_RESISTANCE, has_trait, type_of
from bot.engine.rules.dnd5e.defences import is_immune
from bot.engine.rules.dnd5e.upkeep import kept_up
from bot.engine.state.dnd5e.referee import (
    aiming,
    amounts,
    d20,
    dying,
    hit_points,
    lingering,
    reactions,
    strikes,
)
from bot.engine.state.dnd5e.referee.use import Cause, Dealt, Use
from bot.engine.state.referee import resources, wounds
from bot.engine.state.referee.board import Board

_DRAINED = "drained"
_UNTIL_A_LONG_REST = 24 * 60


def resolve(board: Board, use: Use, targets: Sequence[str]) -> None:
    """Apply a power that has been paid for. Rays and darts go round its targets, and on from one who falls."""
    power, spell = use.power, use.usable.spell
    for effect in power.effects:
        if not (effect.attack or effect.save):
            _give(board, use, effect, use.who, (each for each in effect.gives if each.on_user))
    repeats = power.repeats + power.repeats_per_slot * use.levels_up
    repeats *= use.usable.cantrip_steps if spell and spell.grows == "repeats" else 1
    for place in range(max(repeats, len(targets)) if targets else 0):
        target: str | None = targets[place % len(targets)]
        if repeats > 1:
            target = aiming.foe_for(board, use.intent, [*targets[place % len(targets) :], *targets])
        if target:
            take_steps(board, use, power.effects, target, f"{use.key}/{place}", is_shared=repeats == 1)


def take_steps(
    board: Board, use: Use, steps: Sequence[Effect], target: str, key: str, *, is_shared: bool = False
) -> None:
    """Take some steps on one target. Damage that `is_shared` is rolled once for all who save against it."""
    has_missed = False
    for place, step in enumerate(steps):
        step_key, dice_key = f"{key}/{place}", f"{use.key if is_shared else key}/damage {place}"
        if step.burst:
            for each in aiming.beside(board, target):
                _step(board, use, step, each, f"{step_key}/{board.name(each)}", dice_key)
        elif has_missed or (place and board.sheets[target].down and not (step.healing or step.revives)):
            continue
        elif step.attack:
            has_missed = not strikes.attack(board, use, step, target, step_key)
        else:
            _step(board, use, step, target, step_key, dice_key)


def follow(board: Board, use: Use, step: Effect, target: str, taken: int, key: str) -> None:
    """Do what a hit or a failed save does besides damage. `taken` is how much of the last type they took."""
    if step.drains and taken:
        hit_points.heal(board, use.who, taken // 2 if step.drains == "half" else taken)
    if step.lowers_maximum and taken and not board.sheets[target].dead:
        _drain(board, use, target, taken)
    _restore(board, use, step, target, key)
    if not board.sheets[target].down or board.is_player(target):
        _give(board, use, step, target, (each for each in step.gives if not each.on_user))
    if step.attack or step.save:
        _give(board, use, step, use.who, (each for each in step.gives if each.on_user))


def cause_of(use: Use, key: str) -> Cause:
    """Say where a use's damage comes from."""
    return Cause(key, use.who, use.power.name, use.is_magical, knockout=use.intent.knockout)


def _drain(board: Board, use: Use, target: str, amount: int) -> None:
    """Draining all of a maximum kills. It stays at 1, for a table where nobody dies."""
    health = board.sheets[target].health
    room = health.maximum - 1 if health else amount
    lost = _maximum_moved(board, target, _DRAINED) - min(amount, room)
    lingering.give(board, target, Lingering(_DRAINED, minutes=_UNTIL_A_LONG_REST, maximum_hp=lost), use.who)
    board.sheets[target] = kept_up(board.sheets[target])
    if amount > room:
        wounds.perish(board, target)


def _maximum_moved(board: Board, who: str, by: str) -> int:
    held = lingering.named(board.sheets[who], by)
    return effect_of(held).maximum_hp if held else 0


def _step(board: Board, use: Use, step: Effect, target: str, key: str, dice_key: str) -> None:
    sheet, mine = board.sheets[target], board.sheets[use.who]
    if not _affects(board, use, step, target):
        return
    if step.kills_up_to and sheet.health and sheet.health.count <= step.kills_up_to and not step.save:
        hit_points.slay(board, target, cause_of(use, key))
        return
    is_willing = aiming.are_friends(board, use.who, target) and not (step.damage or use.power.area)
    has_saved = bool(step.save) and not is_willing and _saves(board, use, step, target, key)
    is_cantrip = use.usable.spell is not None and not use.usable.spell.level
    share = (
        2 - has_saved
        if step.half or (is_cantrip and has_trait(mine, "Potent Cantrip"))
        else 2 * (not has_saved)
    )
    can_evade = step.half and step.save == "DEX" and "incapacitated" not in conditions_of(sheet)
    if can_evade and has_trait(sheet, "Evasion"):
        share -= 1
    taken = 0
    if share and (parts := amounts.parts_of(board, use, step.damage, target)):
        rolled = amounts.roll(board, use, parts, dice_key, use.power.name)
        dealt = [Dealt(each.amount * share // 2, each.type) for each in rolled]
        taken = hit_points.hurt(board, target, dealt, cause_of(use, key))[dealt[-1].type]
    elif has_saved:
        board.note(Deed.RESISTS, target, what=use.power.name)
    if has_saved:
        _give(board, use, step, target, step.gives_on_success)
    else:
        follow(board, use, step, target, taken, dice_key)


def _affects(board: Board, use: Use, step: Effect, target: str) -> bool:
    sheet = board.sheets[target]
    if step.only_if and not use.has_charged:
        return False
    is_ally = aiming.are_friends(board, use.who, target) and step.save and use.power.area
    if is_ally and use.usable.spell and has_trait(board.sheets[use.who], "Sculpt Spells"):
        board.tell(f"Sculpt Spells spares {sheet.name}.")
        return False
    if use.power.name == "Magic Missile" and reactions.blocks_darts(board, use, target):
        board.note(Deed.MISSES, use.who, target, use.power.name)
        return False
    never_sleeps = use.power.name == "Sleep" and (
        is_immune(sheet, EXHAUSTION) or has_trait(sheet, "Trance", "Fey Ancestry")
    )
    is_spared = never_sleeps or (
        (step.only_types and type_of(sheet) not in step.only_types)
        or type_of(sheet) in step.spares_types
        or (step.needs and not conditions_of(sheet).intersection(step.needs))
        or (step.only_up_to and sheet.health and sheet.health.count > step.only_up_to)
    )
    if is_spared and step is use.power.effects[0]:
        board.tell(
            f"{use.power.name} does not do that to {sheet.name}, who is not of a kind or in a state for it."
        )
    return not is_spared


def _saves(board: Board, use: Use, step: Effect, target: str, key: str) -> bool:
    tags = [name for each in step.gives for name in conditions_in(each)]
    tags += [*["magic"] * (use.usable.spell is not None), *(each.type for each in step.damage)]
    dc = step.dc or use.usable.dc
    if d20.save(board, target, step.save, dc, f"{key}/save", use.power.name, tags, -use.intent.edge):
        return True
    resistance = board.line(target, LEGENDARY_RESISTANCE, Section.RESOURCE)
    is_worth_it = any(each.name != "prone" and not each.on_user for each in step.gives)
    if resistance and resistance.count and is_worth_it:
        resources.add(board, target, resistance, -1)
        board.note(Deed.EMPLOYS, target, what=LEGENDARY_RESISTANCE)
        return True
    return False


def _restore(board: Board, use: Use, step: Effect, target: str, key: str) -> None:
    power = use.power
    if step.revives and board.sheets[target].dead:
        board.change(target, dead=False, done=False)
    if step.stabilises:
        dying.stabilise(board, target)
    if step.raises_maximum:
        amount = amounts.total_of(board, use, step.raises_maximum, f"{key}/maximum", power.name)
        had = _maximum_moved(board, target, power.name)
        _give(board, use, step, target, [Lingering(power.name, maximum_hp=max(amount, had))])
        board.sheets[target] = kept_up(board.sheets[target])
        hit_points.heal(board, target, max(amount - had, 0), use.who)
    if step.healing:
        amount = amounts.total_of(board, use, step.healing, f"{key}/healing", power.name)
        if use.slot and use.usable.needs_slot and has_trait(board.sheets[use.who], "Disciple of Life"):
            amount += 2 + use.slot
            board.tell(f"Disciple of Life adds {2 + use.slot}.")
        hit_points.heal(board, target, amount, use.who)
    if step.temp_hp:
        hit_points.shield(
            board, target, amounts.total_of(board, use, step.temp_hp, f"{key}/temporary", power.name)
        )
    if step.cures:
        _cure(board, use, step, target)


def _cure(board: Board, use: Use, step: Effect, target: str) -> None:
    held = {
        *conditions_of(board.sheets[target]),
        *(fold(each.name) for _, each in effects_on(board.sheets[target])),
    }
    found = [each for each in step.cures if any(name.startswith(each) for name in held)]
    found.sort(key=lambda each: each not in fold(use.intent.choice))
    for name in found[:1] if step.cures_one else found:
        if name == EXHAUSTION:
            lingering.exhaust(board, target, -1)
        else:
            on_them = effects_on(board.sheets[target])
            lingering.lift(board, target, *(line for line, it in on_them if name in (it.name, *it.counts_as)))


def _give(board: Board, use: Use, step: Effect, who: str, effects: Iterable[Lingering]) -> None:
    """Fill in each effect's numbers from this use. Of effects whose name offers a choice, take the one chosen."""
    power, dc = use.power, step.dc or use.usable.dc

    def fixed(points: Points | None) -> Points | None:
        return points and replace(points, dice=amounts.dice_of(use, points), adds_ability=False, per_slot="")

    for effect in effects:
        lasts = effect.ends is Ends.DURATION and effect.name != "prone"
        has_end = effect.minutes or power.minutes or effect.repeats_save or effect.escape_dc or not lasts
        is_web = effect.name == "restrained" and not has_end  # which the rules have someone cut through
        given = replace(
            effect,
            name=aiming.chosen(use.intent, effect.name.split("/")),
            boons=aiming.chosen_boons(use.intent, effect.boons),
            minutes=effect.minutes or power.minutes * lasts,
            escape_dc=dc if effect.escape_dc < 0 or is_web else effect.escape_dc,
            each_turn=tuple(filter(None, map(fixed, effect.each_turn))),
            each_turn_temp_hp=fixed(effect.each_turn_temp_hp),
            mark=fixed(effect.mark),
            save=effect.save or step.save,
            dc=effect.dc or dc,
            cause=power.name,
            is_concentration=power.concentration and lasts,
            slot=use.slot,
        )
        lingering.give(board, who, given, use.who, is_quiet=given.name == power.name and who == use.who)
