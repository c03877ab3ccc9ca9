"""Short ways to write the features that code applies."""

from typing import Any

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.powers import Boons, Effect, Lingering, Modifier, Points, Power, Timing
from bot.engine.rules.dnd5e.class_levels import class_named

WHILE = "while "  # begins a property of an `on hit` power: an effect that its user must be under


def column(class_name: str, name: str, level: int) -> int:
    """Read a class's table."""
    rules = class_named(class_name)
    return rules.column(name, level) if rules else 0


def steps(level: int, *at: int) -> int:
    """Count how many of these levels have been reached."""
    return sum(level >= each for each in at)


def dice(thrown: str, plus: int) -> str:
    """Write dice with a modifier: `1d10+5`."""
    return f"{thrown}{plus:+}" if plus else thrown


def bonus(to: Any, by: int, *only: str) -> Modifier:
    """Make a flat modifier."""
    return Modifier(to, f"{by:+}", only=only)


def advantage(to: Any, *only: str) -> Modifier:
    """Make a modifier that gives advantage."""
    return Modifier(to, edge=1, only=only)


def passive(name: str, *modifiers: Modifier, **boons: Any) -> Feature:
    """Make a feature that is always at work."""
    return Feature(name, boons=Boons(modifiers, **boons))


def usable(
    name: str,
    timing: Timing,
    *effects: Effect,
    uses: int = 0,
    refill: Refill = Refill.LONG_REST,
    **power: Any,
) -> Feature:
    """Make a feature that is used, and spends its own counter if it has `uses`. With no effects it is narrated."""
    power.setdefault("spends", name if uses else "")
    power.setdefault("has_more", not (effects or power.get("strikes") or power.get("grants_action")))
    return Feature(
        name, power=Power(name=name, timing=timing, effects=effects, **power), uses=uses, refill=refill
    )


def on_hit(name: str, damage: Points, *needs: str, **power: Any) -> Feature:
    """Make a feature that adds damage to a hit. It `needs` a `melee` or `weapon` attack, an ability, or a `WHILE`."""
    return usable(name, Timing.FREE, Effect(damage=(damage,)), trigger="on hit", properties=needs, **power)


def stance(name: str, *modifiers: Modifier, **lingering: Any) -> Effect:
    """Make an effect that stays on its user."""
    lingering.setdefault("boons", Boons(modifiers))
    return Effect(gives=(Lingering(name, on_user=True, **lingering),))
