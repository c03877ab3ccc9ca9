"""One attack roll: advantage, the target's reactions, and a hit's damage with all that is added to it."""

from dataclasses import replace

from bot.domain.decisions import Throw
from bot.domain.dnd5e.powers import Effect
from bot.domain.results import Deed, Grade, Reading, RollMade, RollResult
from bot.engine.rules.dnd5e.afflictions import conditions_of, effect_of, effects_on, sources_of
from bot.engine.rules.dnd5e.armour import outfit_of
from bot.engine.rules.dnd5e.creatures import has_trait, is_bloodied
from bot.engine.rules.dnd5e.defences import armour_class, modifiers_to
from bot.engine.rules.dnd5e.plain_dice import average
from bot.engine.state.dnd5e.referee import (
    aiming,
    amounts,
    d20,
    effects,
    hit_points,
    lingering,
    masteries,
    movement,
    reactions,
    riders,
)
from bot.engine.state.dnd5e.referee.use import Dealt, Use
from bot.engine.state.referee import throws
from bot.engine.state.referee.board import Board, Thrown

_CONJURED = ("Spiritual Weapon", "Arcane Sword", "Arcane Hand", "Conjure Fey")  # which strike from close by
_BEST_ON_THE_HELD = (
    ("Ankheg", "Bite"),
    ("Bugbear Stalker", "Morningstar"),
    ("Bugbear Warrior", "Light Hammer"),
    ("Mimic", "Bite"),
)
_DOUBLES = 3  # that Mirror Image makes


def attack(board: Board, use: Use, step: Effect, target: str, key: str) -> bool:
    """Roll one attack, and deal its damage. Returns whether it hit."""
    who, power = use.who, use.power
    if _is_turned_aside(board, use, target, key):
        return False
    is_melee = aiming.is_melee(board, use, target)
    is_close = power.name in _CONJURED or aiming.is_close(board, who, target, is_melee=is_melee)
    kinds = [
        "melee" if is_melee or power.name in _CONJURED else "ranged",
        "weapon" if use.usable.is_attack else "spell",
    ]
    tags = [power.ability, *kinds, *power.properties, "close" if is_close else "afar"]
    throw = Throw(
        who, "", use.usable.to_hit, key, f"{power.name} at {board.name(target)}", armour_class(board.sheets[target]),
        use.intent.edge,
    )  # fmt: skip
    throw = d20.prepare(board, throw, "attack", tags, _edges(board, use, target, tags))
    lingering.end(board, who, lambda _, effect: "attack" in effect.ends_on)
    roll = _rolled(board, use, throw, step, target, is_melee=is_melee)
    edge = max(min(throw.edge + board.corrections.get(throw.key, (0, 0))[0], 1), -1)
    if not roll.succeeds or _hits_a_double(board, target, key):
        board.note(Deed.MISSES, who, target, power.name)
        _graze(board, use, step, target, key)
        return False
    is_helpless = is_close and not conditions_of(board.sheets[target]).isdisjoint(
        {"paralyzed", "unconscious"}
    )
    is_critical = is_helpless or (roll.natural or 0) >= power.crits_on
    if is_critical and "adamantine" in outfit_of(board.sheets[target]).armour_line.lower():
        board.tell(f"{board.name(target)}'s adamantine armour makes it an ordinary hit.")
        is_critical = False
    parts, taken = amounts.parts_of(board, use, step.damage, target, has_advantage=edge > 0), 0
    added, own = riders.on_hit(board, use, target, tags, edge, key), len(parts)
    if parts := [*parts, *added.parts] if parts else []:
        label = f"Damage to {board.name(target)}"
        dealt = amounts.roll(board, use, parts, f"{key}/damage", label, is_critical=is_critical)
        dealt = reactions.lessened(board, target, dealt, key, is_melee=is_melee)
        cause = replace(
            effects.cause_of(use, key), is_critical=is_critical, knockout=use.intent.knockout and is_melee
        )
        taken = hit_points.hurt(board, target, dealt, cause)[dealt[own - 1].type]
        reactions.offer_riposte(board, target, who, key)
    effects.follow(board, use, step, target, taken, key)
    riders.after_hit(board, added, target, key)
    masteries.on_hit(board, use, target, key)
    if is_melee:
        use.hits.made += [(target, is_critical)] * (use.usable.spell is None)
        reactions.set_off(board, target, "hit", who, f"{key}/back")
    return True


def _rolled(board: Board, use: Use, throw: Throw, step: Effect, target: str, *, is_melee: bool) -> RollResult:
    """A 20 always hits and a 1 always misses. Its target may raise their AC once they have seen it."""
    roll = throws.peek(board, throw)
    natural, ac = roll.natural or 0, throw.difficulty or 0
    is_critical = natural >= use.power.crits_on
    if roll.total >= ac and natural > 1 and not is_critical:
        damage = sum(average(each.dice) for each in step.damage)
        ac = reactions.raised_ac(board, use, target, roll.total, damage, throw.key, is_melee=is_melee)
    hits = is_critical or (roll.total >= ac and natural > 1)
    grade = Grade.CRITICAL if is_critical else Grade.SUCCESS if hits else Grade.FAILURE
    reading = Reading(grade, "critical hit" if is_critical else "hit" if hits else "miss")
    roll = replace(roll, difficulty=ac, reading=reading)
    board.thrown.append(Thrown(throw.who, throw.key, f"{throw.label} attack"))
    board.log.append(RollMade(board.name(throw.who), roll, is_working=bool(board.scene.fight)))
    return roll


def _edges(board: Board, use: Use, target: str, tags: list[str]) -> dict[str, int]:
    """What gives advantage or disadvantage besides the attacker's own conditions. What helps once is used up."""
    who, sheet, theirs = use.who, board.sheets[use.who], board.sheets[target]
    found = modifiers_to(theirs, "attacked", tags)
    edges = {f"{theirs.name} {each.cause}".strip(): each.modifier.edge for each in found}
    vexed = [
        line for line, effect in effects_on(theirs) if effect.name == lingering.VEXED and line.source == who
    ]
    once = [line for line, effect in effects_on(theirs) if "attacked" in effect.ends_on]
    lingering.drop(board, target, *vexed, *once)
    holders = sources_of(sheet, "grappled")
    which = (sheet.monster.name if sheet.monster else "", use.power.name)
    is_hurt = theirs.health is not None and theirs.health.count < theirs.health.maximum
    return edges | {
        lingering.VEXED: bool(vexed),
        "grappled": -(bool(holders - {""}) and target not in holders),
        "in its grip": which in _BEST_ON_THE_HELD and who in sources_of(theirs, "grappled"),
        "first round": which == ("Doppelganger", "Slam") and board.scene.round == 1,
        "long range": -movement.is_long_shot(board, use, target),
        "a foe is close": -("ranged" in tags and aiming.is_pressed(board, who)),
        "Pack Tactics": has_trait(sheet, "Pack Tactics") and aiming.is_flanked(board, target, who),
        "frenzy": (is_bloodied(sheet) and has_trait(sheet, "Bloodied Fury", "Bloodied Frenzy"))
        or (is_hurt and has_trait(sheet, "Blood Frenzy")),
    }


def _graze(board: Board, use: Use, step: Effect, target: str, key: str) -> None:
    """What a miss still deals."""
    spell, parts = use.usable.spell, amounts.parts_of(board, use, step.damage, target)
    if not parts:
        return
    if step.half or (spell and not spell.level and has_trait(board.sheets[use.who], "Potent Cantrip")):
        rolled = amounts.roll(board, use, parts, f"{key}/damage", f"Half to {board.name(target)}")
        dealt = [Dealt(each.amount // 2, each.type) for each in rolled]
    elif use.power.mastery == "graze" and use.usable.modifier > 0:
        dealt = [Dealt(use.usable.modifier, parts[0].type)]
        board.tell("The miss still grazes.")
    else:
        return
    hit_points.hurt(board, target, dealt, replace(effects.cause_of(use, key), by=""))


def _is_turned_aside(board: Board, use: Use, target: str, key: str) -> bool:
    ward = lingering.named(board.sheets[target], "Sanctuary")
    if not (ward and effect_of(ward).dc):
        return False
    if d20.save(board, use.who, "WIS", effect_of(ward).dc, f"{key}/sanctuary", "Sanctuary", ["magic"]):
        return False
    board.note(Deed.FAILS, use.who, what="Sanctuary")
    return True


def _hits_a_double(board: Board, target: str, key: str) -> bool:
    line = lingering.named(board.sheets[target], "Mirror Image")
    if line is None:
        return False
    effect, random = effect_of(line), board.random(f"{key}/doubles")
    if all(random.randint(1, 6) < 3 for _ in range(_DOUBLES - effect.used)):
        return False
    board.tell(f"The blow destroys one of {board.name(target)}'s doubles.")
    if effect.used + 1 < _DOUBLES:
        board.put(target, replace(line, effect=replace(effect, used=effect.used + 1)))
    else:
        lingering.lift(board, target, line)
    return True
