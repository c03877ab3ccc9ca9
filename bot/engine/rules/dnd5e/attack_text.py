"""An attack or a spell in a few words, with one character's final numbers, for a line of their sheet."""

from bot.domain.dnd5e.powers import Effect, Points
from bot.domain.state import Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.articles import joined
from bot.engine.rules.dnd5e.creatures import has_trait
from bot.engine.rules.dnd5e.features import features_of, unbaked_boons
from bot.engine.rules.dnd5e.plain_dice import added, average, multiplied
from bot.engine.rules.dnd5e.repertoire import Usable

_DRAGONS = {
    "black": "acid", "copper": "acid", "blue": "lightning", "bronze": "lightning", "brass": "fire", "gold": "fire",
    "red": "fire", "green": "poison", "silver": "cold", "white": "cold",
}  # fmt: skip


def attack_text(sheet: Sheet, usable: Usable) -> str:
    """Say what is rolled and what it does: `+6, 1d8+4 slashing` or `DEX DC 14, 8d6 fire`. Empty if nothing is."""
    shots = _shots(usable)

    def amount(points: Points) -> str:
        dice = _dice(sheet, usable, points)
        only = points.only_if or "/".join(points.only_types)
        kind = "of a chosen type" if points.type.count("/") > 1 else points.type
        return joined(dice or "0", kind, f"({only})" if only else "", gap=" ")

    def step(effect: Effect) -> str:
        is_either = any(each.only_if.startswith("target") for each in effect.damage[:1])
        return joined(
            f"{usable.to_hit:+}" if effect.attack else "",
            f"{effect.save} DC {effect.dc or usable.dc}" if effect.save else "",
            (" or " if is_either else " + ").join(map(amount, effect.damage)),
            f"heals {amount(effect.healing)}" if effect.healing and not effect.revives else "",
            f"{amount(effect.temp_hp)} temp HP" if effect.temp_hp else "",
            gap=", ",
        )

    steps = joined(*map(step, usable.power.effects), gap="; ")
    return f"{steps}, {shots} times" if steps and shots > 1 else steps


def usual_damage(sheet: Sheet, usable: Usable) -> float:
    """Give the average of an attack's or a spell's first damage, if every shot hits."""
    first = _first_damage(usable)
    return average(_dice(sheet, usable, first)) * _shots(usable) if first else 0


def _first_damage(usable: Usable) -> Points | None:
    return next((each.damage[0] for each in usable.power.effects if each.damage), None)


def _tier(usable: Usable, growing: str) -> int:
    """Give what a cantrip's `dice` or `repeats` are multiplied by."""
    if not usable.spell or usable.spell.grows != growing:
        return 1
    return usable.cantrip_steps - (
        usable.spell.uses_weapon and growing == "dice"
    )  # whose dice begin at level 5


def _shots(usable: Usable) -> int:
    return usable.power.repeats * _tier(usable, "repeats")


def _dice(sheet: Sheet, usable: Usable, points: Points) -> str:
    more = usable.modifier * points.adds_ability
    more += added_to_spell(sheet, usable) * (points is _first_damage(usable))
    return added(multiplied(points.dice, _tier(usable, "dice")), str(more))


def added_to_spell(sheet: Sheet, usable: Usable) -> int:
    """Give what a caster's features, such as Agonizing Blast, add to the first damage of a spell."""
    spell = usable.spell
    adds = spell is not None and (
        (spell.name == "Eldritch Blast" and has_trait(sheet, "Agonizing Blast"))
        or (not (spell.level or spell.uses_weapon) and has_trait(sheet, "Potent Spellcasting"))
        or (
            fold(spell.school) == "evocation"
            and spell.power.repeats == 1
            and has_trait(sheet, "Empowered Evocation")
        )
    )
    return usable.modifier * adds


def affinity_of(sheet: Sheet) -> str:
    """Give the damage type of a sorcerer's Elemental Affinity: the one that a feature names, or that they resist."""
    if not has_trait(sheet, "Elemental Affinity"):
        return ""
    names = (fold(each.name) for each in features_of(sheet))
    said = [
        _DRAGONS.get(word, word)
        for name in names
        if name.startswith(("elemental affinity", "dragon ancestor")) or name.endswith(" damage")
        for word in name.split()
    ]
    return next(
        (each for each in (*said, *unbaked_boons(sheet).resistances) if each in _DRAGONS.values()), ""
    )
