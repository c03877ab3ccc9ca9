"""Using a spell, a feature or an item from start to end: its costs, Counterspell, concentration, and its effects."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.dnd5e.powers import Effect, Timing
from bot.domain.dnd5e.spells import Spell
from bot.domain.errors import LongtaleError
from bot.domain.results import Deed
from bot.engine.rules.dnd5e.afflictions import conditions_in
from bot.engine.rules.dnd5e.defences import spell_dc_bonus
from bot.engine.rules.dnd5e.plain_dice import multiplied
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.repertoire import by_casting_ability, repertoire
from bot.engine.rules.dnd5e.upcast_durations import lasting_at
from bot.engine.state.dnd5e.referee import aiming, costs, effects, hit_points, lingering, movement, reactions
from bot.engine.state.dnd5e.referee.use import Use
from bot.engine.state.referee.board import Board
from bot.engine.text import clip, one_line

_CURES_POISON = 5  # points of a pool
_TEXT_TOLD = 700  # characters of a player's own text


def perform(board: Board, use: Use, targets: Sequence[str] | None = None) -> bool:
    """Use a power, on these targets or else on its intent's. False, at no cost, if none could be reached."""
    if use.usable.spell and use.usable.spell.uses_weapon:
        _take_up_weapon(board, use, use.usable.spell)
    if use.usable.spell:
        use.usable = replace(use.usable, dc=use.usable.dc + spell_dc_bonus(board.sheets[use.who]))
    is_again = _as_used_again(board, use)
    if targets is None:
        meant = aiming.targets_of(board.with_pieces(board.pieces), use)
        needs_target = use.usable.is_harmful and not (
            use.power.around_user or (use.power.again and use.power.area)
        )
        if not meant and needs_target and use.who in board.stances:
            board.tell(
                f"{board.name(use.who)}'s target is out of the fight, so {use.power.name} is not used."
            )
            return False
        if why := _why_wasted(board, use, meant):
            board.tell(f"{why}, so it is not used.")
            return False
        if meant and not is_again and not movement.come_within_range(board, use, meant[0]):
            return False
    if is_again:
        costs.take_time(board, use.who, use.power.timing, use.power.name)
        costs.count_use(board, use.who, use.usable)
        board.note(Deed.EMPLOYS, use.who, what=use.power.name)
    elif not _begin(board, use):
        return True
    targets = aiming.targets_of(board, use) if targets is None else targets
    if use.power.from_pool:
        _heal_from_pool(board, use, next(iter(targets), use.who))
        return True
    if use.power.grants_action:
        costs.spend(board, use.who, costs.SURGE)
    if use.power.trigger not in ("hit", "death"):
        effects.resolve(board, use, targets)
    else:  # it only begins now
        steps = tuple(
            replace(each, damage=()) for each in use.power.effects if not (each.attack or each.save)
        )
        effects.resolve(
            board,
            replace(use, usable=replace(use.usable, power=replace(use.power, effects=steps))),
            [use.who],
        )
    if not is_again:
        tell_the_rest(board, use)
        end_if_idle(board, use.who, use.power.name)
    return True


def pay_for(board: Board, use: Use, *, is_quiet: bool = False, is_own_turn: bool = True) -> None:
    """Spend what a use takes, or refuse, and tell the table of it."""
    who, power, spell = use.who, use.power, use.usable.spell
    if spell and lingering.named(board.sheets[who], "Rage"):
        raise LongtaleError(
            "{name} cannot cast {spell} while raging.", name=board.name(who), spell=power.name
        )
    costs.take_time(board, who, power.timing, power.name, power.cost)
    use.slot = costs.pay(board, who, use.usable, use.intent.slot, is_own_turn=is_own_turn)
    use.usable = replace(use.usable, power=lasting_at(power, use.slot))
    costs.spend(board, who, *[power.name] * (power.trigger == "on hit" and not power.once_a_round))
    name = f"{power.name} (level {use.slot})" if use.levels_up else power.name
    if not is_quiet and (spell or not use.usable.is_attack):
        board.note(Deed.CASTS if spell else Deed.EMPLOYS, who, what=name)


def keep_up(board: Board, use: Use) -> None:
    """Begin to concentrate on a power, or to keep track of how long it lasts."""
    power = use.power
    if power.concentration or power.name == "Rage":
        lingering.stop_concentrating(board, use.who)
    is_on_someone = any(each.gives or each.raises_maximum for each in power.effects)
    if power.concentration or (power.minutes and (power.again or power.trigger or not is_on_someone)):
        lingering.sustain(
            board, use.who, power.name, power.minutes, use.slot, concentrates=power.concentration
        )


def end_if_idle(board: Board, who: str, name: str) -> None:
    """End concentration on a spell that holds nobody, if that is all it does."""
    held = lingering.concentration_of(board.sheets[who]) if who in board.sheets else None
    if not (held and held.effect and held.effect.cause == name) or lingering.linked(board, who, name):
        return
    power = next((each.power for each in repertoire(board.sheets[who]) if each.name == name), None)
    holds = power and any(each.save and each.gives for each in power.effects)
    if power and holds and not (power.area or power.again or power.trigger):
        lingering.drop(board, who, held)


def _why_wasted(board: Board, use: Use, targets: list[str]) -> str:
    """Say why a use would do nothing, if it would: it is in force already, or its targets do not need it."""
    power, steps = use.power, use.power.effects
    sheets = [board.sheets[each] for each in targets]
    has_it = {who for who, _ in lingering.linked(board, use.who, power.name)}
    is_stance = (
        power.spends and power.minutes and not (use.usable.spell or power.again) and targets == [use.who]
    )
    is_mark = any(it.mark for each in steps for it in each.gives)
    if (is_stance or is_mark) and targets and has_it.issuperset(targets):
        return f"{power.name} is still in force and needs no renewing"
    if any(each.revives or each.stabilises for each in steps) and not targets:
        return f"Nobody is in need of {power.name}"
    if not (power.from_pool or (steps and all(each == Effect(healing=each.healing) for each in steps))):
        return ""
    if sheets and all(each.dead for each in sheets):
        return f"{power.name} does nothing for the dead"
    is_unhurt = all(each.health and each.health.count >= each.health.maximum for each in sheets)
    return f"Nobody that {power.name} is meant for is hurt" if is_unhurt and not use.intent.choice else ""


def _begin(board: Board, use: Use) -> bool:
    """False if it is countered, which wastes the action but not the slot."""
    who, before = use.who, board.sheets[use.who]
    pay_for(board, use)
    if reactions.is_countered(board, use):
        board.note(Deed.COUNTERED, who, what=use.power.name)
        for _, line in costs.slots_of(before):
            board.put(who, line)
        return False
    has_attack = any(each.attack for each in use.power.effects)  # which has its advantage first
    if (use.usable.spell or use.usable.is_harmful) and not has_attack:
        lingering.end(board, who, lambda _, each: "attack" in each.ends_on)
    keep_up(board, use)
    movement.move_by(board, use)
    return True


def _as_used_again(board: Board, use: Use) -> bool:
    """A spell that is still going on is used with no new slot, unless one is asked for. A mark is moved."""
    power, held = use.power, lingering.sustained(board.sheets[use.who], use.power.name)
    is_mark = any(it.mark for each in power.effects for it in each.gives)
    if held is None or use.intent.slot > held.slot or not (power.again or is_mark):
        return False
    marked = lingering.linked(board, use.who, power.name) if is_mark else []
    if any(not board.sheets[who].down for who, _ in marked):  # it moves only from one who has fallen
        return False
    for who, line in marked:
        lingering.drop(board, who, line)
    use.slot = held.slot
    use.usable = replace(
        use.usable, power=replace(lasting_at(power, held.slot), timing=power.again or Timing.BONUS)
    )
    return True


def _take_up_weapon(board: Board, use: Use, spell: Spell) -> None:
    """The spell is an attack by the caster's ability, with the weapon that was chosen or else their best."""
    weapons = [each for each in repertoire(board.sheets[use.who]) if each.is_attack]
    weapons.sort(key=lambda each: each.name != use.intent.using)
    name = aiming.chosen(use.intent, [each.name for each in weapons] or [""])
    weapon = next((each for each in weapons if each.name == name), None)
    if weapon is None:
        raise LongtaleError(
            "{name} has no weapon for {spell}.", name=board.name(use.who), spell=use.power.name
        )
    weapon = by_casting_ability(weapon, use.usable)
    more = (
        replace(it, dice=multiplied(it.dice, use.usable.cantrip_steps - 1))
        for each in use.power.effects
        for it in each.damage
    )
    step = replace(
        weapon.power.effects[0], damage=(*weapon.power.effects[0].damage, *(it for it in more if it.dice))
    )
    power = replace(weapon.power, name=use.power.name, effects=(step,), timing=use.power.timing)
    use.usable = replace(weapon, power=power, spell=replace(spell, grows=""))


def _heal_from_pool(board: Board, use: Use, target: str) -> None:
    """As much as was chosen, or else as much as the target needs. Or it cures poison, and does not heal."""
    if "poison" in use.intent.choice.lower():
        costs.use_up(board, use.who, use.power.spends, _CURES_POISON)
        lingering.end(board, target, lambda _, effect: "poisoned" in conditions_in(effect))
        return
    pool, health = costs.counter(board.sheets[use.who], use.power.spends), board.sheets[target].health
    digits = "".join(filter(str.isdecimal, use.intent.choice))[:4]
    needed = health.maximum - health.count if health else 0
    amount = int(digits) if digits else min(needed, pool.count if pool else needed)
    costs.use_up(board, use.who, use.power.spends, max(amount, bool(needed)))
    hit_points.heal(board, target, amount, use.who)


def tell_the_rest(board: Board, use: Use) -> None:
    """Tell the GM what a power does that code has not done."""
    power, spell = use.power, use.usable.spell
    if not power.has_more and (power.effects or power.strikes or power.grants_action or power.from_pool):
        return
    if power.name in movement.WAYS_OF_MOVING and use.who in board.stances:
        return
    if use.usable.is_attack and not (power.text or spell):  # there is no more to say than its numbers
        return
    what = clip(one_line(power.text or (spell.summary if spell else "") or power_line(power)), _TEXT_TOLD)
    lead = (
        f"Code has done the numbers of {power.name}, and any more is" if power.effects else f"{power.name} is"
    )
    dc = f" The save DC is {use.usable.dc}." if spell and not power.effects else ""
    if what or not power.effects:
        board.tell(f"{lead} yours to rule on{f': {what}' if what else '.'}{dc}")
