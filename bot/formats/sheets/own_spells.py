"""Decides what to keep of a file's spell: nothing but its name if the open rules have it, or else its numbers."""

from dataclasses import dataclass, replace

from bot.domain.dnd5e.powers import Effect, Points, Power
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.dnd5e.written_spells import spell_from_text
from bot.formats.sheets.own_powers import bounded


@dataclass(frozen=True, slots=True)
class ItemSpell:
    """A spell that an item casts."""

    spell: Spell
    is_older: bool
    cost: int  # in charges
    dc: int = 0  # if it is not its user's


def own_spell(given: Spell, *, is_older: bool) -> Spell | None:
    """Give the spell to store, or None if the open rules' serves. `is_older` is for one of the 2014 rules."""
    given = replace(given, power=bounded(given.power), level=min(max(given.level, 0), 9))
    known = find_spell(given.name)
    if known is None:
        return _completed(given)
    return _with_older_numbers(known, given) if is_older else None


def item_power(name: str, cast: ItemSpell, spends: str) -> Power:
    """Make the power of casting a spell from an item."""
    own = own_spell(cast.spell, is_older=cast.is_older)
    power = (own or find_spell(cast.spell.name) or cast.spell).power
    if own is None and not (cast.dc and any(each.save for each in power.effects)):
        return Power(name=name, timing=power.timing, casts=(power.name,), spends=spends, cost=cast.cost)
    effects = tuple(replace(each, dc=cast.dc) if each.save else each for each in power.effects)
    return replace(power, name=name, effects=effects, spends=spends, cost=cast.cost)


def _completed(given: Spell) -> Spell:
    """Take from a spell's text what its structured fields lack: all that it does, or its conditions and targets."""
    power = replace(given.power, has_more=True)
    if (
        given.uses_weapon
    ):  # with the weapon's own ability, and damage that depends on what the target then does
        return replace(given, power=replace(power, effects=()), uses_weapon=False, grows="")
    read = spell_from_text(
        power.name,
        given.level,
        power.text,
        timing=power.timing,
        concentration=power.concentration,
        minutes=power.minutes,
    )
    stated, said = (next(iter(each.effects), Effect()) for each in (power, read.power))
    is_rolled = stated.attack or stated.save
    is_whole = bool(stated.damage and is_rolled) or bool(stated.healing or stated.temp_hp)
    if not read.power.effects:
        return replace(given, power=replace(power, effects=(stated,) if is_whole or is_rolled else ()))
    if is_whole and not read.power.trigger:
        is_alike = (stated.attack, stated.save) == (said.attack, said.save)
        effects = (
            (replace(stated, gives=said.gives or stated.gives), *read.power.effects[1:])
            if is_alike
            else (stated,)
        )
    else:
        effects = read.power.effects
    has_extent = (power.reach or power.range or power.area) and not read.power.trigger
    extent = power if has_extent else read.power
    merged = replace(
        read.power,
        effects=effects,
        reach=extent.reach,
        range=extent.range,
        area=extent.area or read.power.area,
        around_user=extent.around_user or (read.power.around_user and not extent.range),
        chooses=power.chooses or read.power.chooses,
        targets=max(power.targets, read.power.targets),
        targets_per_slot=power.targets_per_slot or read.power.targets_per_slot,
    )
    return replace(given, power=merged, grows=read.grows or given.grows)


def _with_older_numbers(known: Spell, given: Spell) -> Spell | None:
    """Put a file's dice into the open rules' spell, if they differ or are rolled for in another way."""
    theirs = next((each for each in given.power.effects if _amount(each)), None)
    ours = next((each for each in known.power.effects if _amount(each)), None)
    if not theirs or not ours or bool(theirs.damage) != bool(ours.damage):
        return None
    their_amount, our_amount = _amount(theirs)[0], _amount(ours)[0]
    all_dice = {_dice(points) for each in known.power.effects for points in _amount(each)}
    is_rolled_alike = any(each.attack for each in known.power.effects) == theirs.attack
    is_rolled_alike |= not (theirs.attack or theirs.save) or not (ours.attack or ours.save)
    if "d" not in their_amount.dice or (_dice(their_amount) in all_dice and is_rolled_alike):
        return None
    rolled = ours if is_rolled_alike else theirs
    ours_now = replace(ours, attack=rolled.attack, save=rolled.save, half=rolled.half)
    amount = replace(
        our_amount, dice=their_amount.dice, per_slot=their_amount.per_slot or our_amount.per_slot
    )
    if ours.damage:
        ours_now = replace(ours_now, damage=(amount, *ours.damage[1:]))
    else:
        ours_now = replace(ours_now, healing=amount) if ours.healing else replace(ours_now, temp_hp=amount)
    power = replace(
        known.power, effects=tuple(ours_now if each is ours else each for each in known.power.effects)
    )
    if given.power.range and power.reach:
        power = replace(power, reach=0, range=given.power.range)
    shown_range = f"{power.range} feet" if power.range != known.power.range else known.range
    return replace(known, power=replace(power, text=given.power.text), range=shown_range, summary="")


def _amount(effect: Effect) -> tuple[Points, ...]:
    return effect.damage or tuple(filter(None, (effect.healing, effect.temp_hp)))


def _dice(points: Points) -> str:
    return points.dice.partition("+")[0]
