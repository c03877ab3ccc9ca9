"""Reactions. One that costs nothing is taken unasked, and play stops for one that costs a slot and would matter."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.decisions import ACCEPT, Alternative, Decision, DecisionKind
from bot.domain.dnd5e.powers import Timing
from bot.domain.errors import LongtaleError
from bot.domain.fights import Act, Intent
from bot.domain.results import Deed
from bot.domain.state import NO_REACTION
from bot.engine.rules.dnd5e.creatures import ability_bonus, has_trait, is_bloodied
from bot.engine.rules.dnd5e.defences import armour_class
from bot.engine.rules.dnd5e.features import attacks_per_action, sneak_attack_dice
from bot.engine.rules.dnd5e.repertoire import Usable, find_usable, repertoire
from bot.engine.rules.dnd5e.scores import class_level
from bot.engine.state.dnd5e.referee import aiming, amounts, casting, costs, d20, effects, lingering, riders
from bot.engine.state.dnd5e.referee.use import DamagePart, Dealt, Use
from bot.engine.state.referee import offers, positions
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.ruleset import MustChoose

SHIELD, COUNTERSPELL = "Shield", "Counterspell"
_SHIELD_ADDS = 5
_WORTH_COUNTERING = 2  # the least level of spell, for one of the GM's characters
_BODILY = ("bludgeoning", "piercing", "slashing")


def can_react(board: Board, who: str) -> bool:
    """Whether a fighter has a reaction, and their player has not asked never to use one."""
    is_willing = board.sheets[who].standing_order != NO_REACTION
    return is_willing and positions.is_standing(board, who) and costs.has_time(board, who, Timing.REACTION)


def raised_ac(
    board: Board, use: Use, target: str, total: int, damage: float, key: str, *, is_melee: bool
) -> int:
    """Give the AC of someone who is about to be hit, after any Parry or Shield that turns the hit."""
    sheet = board.sheets[target]
    ac, parry = armour_class(sheet), sheet.monster.parry if sheet.monster and is_melee else 0
    if total < ac + parry and can_react(board, target):
        _take(board, target, "Parry")
        return ac + parry
    shield = _ready(board, target, SHIELD) if total < ac + _SHIELD_ADDS else None
    is_dire = sheet.health is not None and (sheet.health.count - damage) * 2 <= sheet.health.maximum
    if (
        shield
        and not lingering.named(sheet, SHIELD)
        and _wants(board, target, shield, use, key, is_dire=is_dire)
    ):
        casting.perform(board, Use(Intent(target, Act.EFFECT), shield, f"{key}/shield"), [target])
    return armour_class(board.sheets[target])


def blocks_darts(board: Board, use: Use, target: str) -> bool:
    """Whether Shield, up already or cast now, keeps Magic Missile off someone."""
    sheet = board.sheets[target]
    shield = None if lingering.named(sheet, SHIELD) else _ready(board, target, SHIELD)
    if shield and _wants(board, target, shield, use, f"{use.key}/{target}", is_dire=is_bloodied(sheet)):
        casting.perform(board, Use(Intent(target, Act.EFFECT), shield, f"{use.key}/shield"), [target])
    return lingering.named(board.sheets[target], SHIELD) is not None


def is_countered(board: Board, use: Use) -> bool:
    """Give the other side its chance to counter a spell. Its caster then saves to keep it."""
    spell, who = use.usable.spell, use.who
    if not (spell and spell.level and who in board.stances) or use.power.timing is Timing.REACTION:
        return False
    for foe in positions.foes(board, who):
        counter = _ready(board, foe, COUNTERSPELL) if positions.distance(board, who, foe) <= 2 else None
        is_worth_it = board.is_player(foe) or spell.level >= _WORTH_COUNTERING
        if counter and is_worth_it and _wants(board, foe, counter, use, f"{use.key}/{foe}", is_dire=False):
            casting.pay_for(board, Use(Intent(foe, Act.EFFECT), counter, f"{use.key}/counter"))
            if not d20.save(board, who, "CON", counter.dc, f"{use.key}/counter", COUNTERSPELL, ["magic"]):
                return True
            board.note(Deed.FAILS, foe, what=COUNTERSPELL)
            return False
    return False


def lessened(board: Board, who: str, damage: Sequence[Dealt], key: str, *, is_melee: bool) -> list[Dealt]:
    """Lessen an attack's damage by Uncanny Dodge, or by a monk's deflection."""
    sheet = board.sheets[who]
    if not (sheet.build and can_react(board, who)):
        return list(damage)
    if has_trait(sheet, "Uncanny Dodge"):
        _take(board, who, "Uncanny Dodge")
        return [Dealt(each.amount // 2, each.type) for each in damage]
    catches_blows = has_trait(sheet, "Deflect Attacks") and not sheet.build.is_older
    can_catch = catches_blows or (not is_melee and has_trait(sheet, "Deflect Missiles", "Deflect Attacks"))
    if not (
        can_catch and (any(each.type in _BODILY for each in damage) or has_trait(sheet, "Deflect Energy"))
    ):
        return list(damage)
    name = "Deflect Attacks" if catches_blows else "Deflect Missiles"
    _take(board, who, name)
    dice = f"1d10{ability_bonus(sheet, 'DEX') + class_level(sheet, 'Monk'):+}"
    left, kept = amounts.roll_for(board, who, DamagePart(dice), f"{key}/deflect", name), []
    for amount, kind in damage:
        kept.append(Dealt(max(amount - left, 0), kind))
        left = max(left - amount, 0)
    return kept


def opportunity_attacks(board: Board, who: str, key: str) -> None:
    """Let each foe strike a fighter who leaves their reach, unless they have a better use for the reaction."""
    for foe in positions.engaged_with(board, who):
        blows = (each for each in repertoire(board.sheets[foe]) if each.is_attack and each.power.reach)
        blow = next((each for each in blows if not each.power.spends), None)
        if not (blow and can_react(board, foe) and positions.is_standing(board, who)):
            continue
        if _is_wary(board, foe):
            board.tell(f"{board.name(foe)} lets {board.name(who)} go, and keeps the reaction for a spell.")
        else:
            board.tell(f"{board.name(who)} is leaving {board.name(foe)}'s reach.")
            _take(board, foe, "opportunity attack")
            spent = (each for each in board.stances[foe].spent if each != riders.SNEAK_ATTACK)
            board.change_stance(foe, spent=tuple(spent))  # which is once a turn, and this is another's
            effects.resolve(
                board, Use(Intent(foe, Act.ATTACK, (who,)), blow, f"{key}/{board.name(foe)}"), [who]
            )


def set_off(board: Board, who: str, trigger: str, at: str, key: str, *, only_spells: bool = False) -> None:
    """Set off a creature's aura, or what it does as it is hit or dies, at one creature or else at all beside it.

    An aura catches a creature once in its turn.
    """
    sheet = board.sheets[who]
    for usable in repertoire(sheet) if who in board.stances else ():
        if usable.power.trigger != trigger or not usable.power.effects or (only_spells and not usable.spell):
            continue
        held, caught = lingering.sustained(sheet, usable.name), f"{usable.name} of {who}"
        if (held or not (usable.spell or usable.power.minutes)) and not costs.has_spent(board, at, caught):
            costs.spend(board, at, *[caught] * (trigger == "turn"))
            use = Use(Intent(who, Act.EFFECT), usable, f"{key}/{usable.name}", slot=held.slot if held else 0)
            near = [at] if at else [each for each in aiming.beside(board, who) if each != who]
            for place, target in enumerate(near):
                steps = [
                    replace(each, gives=tuple(it for it in each.gives if not it.on_user))
                    for each in usable.power.effects
                ]
                effects.take_steps(board, use, steps, target, f"{use.key}/{place}", is_shared=True)


def offer_riposte(board: Board, who: str, attacker: str, key: str) -> None:
    """Offer a player what they can do to whoever has just damaged them, such as Hellish Rebuke."""
    if not (board.may_ask(who) and who in board.stances and can_react(board, who)):
        return
    known = repertoire(board.sheets[who])
    found = [each for each in known if each.power.trigger == "damaged" and costs.can_afford(board, who, each)]
    if found:
        choices = tuple({each.name: priced(board, who, each) for each in found[:3]}.values())
        offers.ask(
            board,
            Decision(key, DecisionKind.POWER, who, choices, about=board.name(attacker), target=attacker),
        )


def answer(board: Board, decision: Decision, choice: Alternative) -> None:
    """Keep the answer for the turn that stopped for it, or do what was on offer."""
    who = decision.who
    if decision.holds:
        board.change_fight(answers=(*board.fight.answers, (decision.key, choice.name)))
        return
    usable = find_usable(repertoire(board.sheets[who]), choice.name)
    if not (usable and positions.is_standing(board, who) and positions.is_standing(board, decision.target)):
        raise LongtaleError("It is too late for that: things have moved on.")
    if usable.power.trigger == "on hit":
        riders.smite_afterwards(board, decision, usable)
    else:
        casting.perform(
            board, Use(Intent(who, Act.EFFECT), usable, f"{decision.key}/answer"), [decision.target]
        )


def priced(board: Board, who: str, usable: Usable) -> Alternative:
    """Make a choice that says if it costs a slot."""
    free = costs.counter(board.sheets[who], usable.free_casts)
    takes_slot = (usable.needs_slot and not (free and free.count)) or usable.power.spends == costs.SLOT
    return Alternative(usable.name, costs.SLOT, 1) if takes_slot else Alternative(usable.name)


def _take(board: Board, who: str, name: str) -> None:
    costs.spend(board, who, Timing.REACTION)
    board.note(Deed.EMPLOYS, who, what=name)


def _ready(board: Board, who: str, name: str) -> Usable | None:
    known = repertoire(board.sheets[who]) if who in board.stances and can_react(board, who) else ()
    found = (
        each for each in known if each.spell and each.name == name and each.power.timing is Timing.REACTION
    )
    return next((each for each in found if costs.can_afford(board, who, each)), None)


def _is_wary(board: Board, who: str) -> bool:
    """Whether they are a caster who is no warrior, and has Shield or Counterspell to hand."""
    sheet = board.sheets[who]
    is_warrior = sheet.build and (attacks_per_action(sheet) > 1 or sneak_attack_dice(sheet))
    return not is_warrior and any(_ready(board, who, each) for each in (SHIELD, COUNTERSPELL))


def _wants(board: Board, who: str, usable: Usable, against: Use, key: str, *, is_dire: bool) -> bool:
    """Where play cannot wait, a player with no standing order reacts only if things look dire."""
    if not board.is_player(who) or board.sheets[who].standing_order == usable.name:
        return True
    if said := dict(board.fight.answers).get(key):
        return said != ACCEPT
    if not (board.may_wait_for(who) and board.can_stop):
        return is_dire
    choices = (priced(board, who, usable), Alternative(ACCEPT))
    about = f"{board.name(against.who)} ({against.power.name})"
    raise MustChoose(Decision(key, DecisionKind.POWER, who, choices, holds=True, about=about))
