"""An attack or a spell in a few words, with one character's final numbers, for a line of their sheet."""

from bot.domain.dnd5e.powers import Effect, Points
from bot.engine.rules.dnd5e.articles import joined
from bot.engine.rules.dnd5e.plain_dice import added, multiplied
from bot.engine.rules.dnd5e.repertoire import Usable

_CANTRIPS_GROW_AT = (5, 11, 17)


def attack_text(usable: Usable) -> str:
    """Say what is rolled and what it does: `+6, 1d8+4 slashing` or `DEX DC 14, 8d6 fire`. Empty if nothing is."""
    grows = usable.spell.grows if usable.spell else ""
    tier = 1 + sum(usable.caster_level >= level for level in _CANTRIPS_GROW_AT)
    shots = usable.power.repeats * (tier if grows == "repeats" else 1)
    steps = joined(
        *(_step(each, usable, tier if grows == "dice" else 1) for each in usable.power.effects), gap="; "
    )
    return f"{steps}, {shots} times" if steps and shots > 1 else steps


def _step(effect: Effect, usable: Usable, times: int) -> str:
    def amount(points: Points) -> str:
        dice = multiplied(points.dice, times) if times > 1 else points.dice
        dice = added(dice, str(usable.modifier)) if points.adds_ability else dice
        only = points.only_if or "/".join(points.only_types)
        return joined(dice or "0", points.type, f"({only})" if only else "", gap=" ")

    is_either = any(each.only_if.startswith("target") for each in effect.damage[:1])
    return joined(
        f"{usable.to_hit:+}" if effect.attack else "",
        f"{effect.save} DC {effect.dc or usable.dc}" if effect.save else "",
        (" or " if is_either else " + ").join(map(amount, effect.damage)),
        f"heals {amount(effect.healing)}" if effect.healing else "",
        f"{amount(effect.temp_hp)} temp HP" if effect.temp_hp else "",
        gap=", ",
    )
