"""Species' traits, feats and fighting styles, with a character's own numbers."""

from collections.abc import Iterator

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.powers import Effect, Lingering, Points, Timing
from bot.domain.words import words
from bot.engine.rules.dnd5e.ancestry import ancestry
from bot.engine.rules.dnd5e.feature_parts import advantage, bonus, on_hit, passive, steps, usable
from bot.engine.rules.dnd5e.profiles import Profile

_BREATH_TYPES = "acid/cold/fire/lightning/poison"


def traits(who: Profile) -> Iterator[Feature]:
    """List what code applies of species' traits."""
    own, often = ancestry(who.build.species, who.build.edition), who.proficiency
    element = own.damage_type or _element_in_traits(who)
    thrown = (
        f"{2 + steps(who.level, 6, 11, 16)}d6" if own.is_older else f"{1 + steps(who.level, 5, 11, 17)}d10"
    )
    save = "CON" if own.is_older and element in ("cold", "poison") else "DEX"
    yield usable(
        "Breath Weapon",
        Timing.ACTION,
        Effect(save=save, dc=who.dc("CON"), damage=(Points(thrown, element or _BREATH_TYPES),), half=True),
        area=15,
        uses=1 if own.is_older else often,
        refill=Refill.SHORT_REST if own.is_older else Refill.LONG_REST,
    )
    for name in ("Damage Resistance", "Fiendish Legacy"):
        yield passive(name, resistances=(element,) if element else ())
    yield passive("Hellish Resistance", resistances=("fire",))
    yield passive("Celestial Resistance", resistances=("necrotic", "radiant"))
    for name in ("Dwarven Resilience", "Stout Resilience"):
        yield passive(name, advantage("save", "poisoned"), resistances=("poison",))
    yield passive("Dwarven Toughness", bonus("hp per level", 1))
    yield passive("Fey Ancestry", advantage("save", "charmed"))
    yield passive("Brave", advantage("save", "frightened"))
    against = " magic" if own.is_older else ""
    yield passive("Gnomish Cunning", advantage("save", *(each + against for each in ("INT", "WIS", "CHA"))))
    yield passive("Magic Resistance", advantage("save", "magic"))
    yield Feature("Relentless Endurance", uses=1)
    rush = Effect(temp_hp=Points(str(often)))
    refill = Refill.LONG_REST if own.is_older else Refill.SHORT_REST
    yield usable("Adrenaline Rush", Timing.BONUS, rush, uses=often, refill=refill, has_more=True)
    if own.is_older:
        return
    yield usable("Stonecunning", Timing.BONUS, uses=often)
    yield usable("Draconic Flight", Timing.BONUS, uses=1)
    yield usable("Large Form", Timing.BONUS, uses=1)
    yield usable("Cloud's Jaunt", Timing.BONUS, uses=often)
    yield on_hit("Fire's Burn", Points("1d10", "fire"), uses=often)
    yield on_hit("Frost's Chill", Points("1d6", "cold"), uses=often)
    tumble = Effect(gives=(Lingering("prone", largest="large"),))
    yield usable("Hill's Tumble", Timing.FREE, tumble, trigger="on hit", uses=often)
    yield usable("Stone's Endurance", Timing.REACTION, uses=often)
    thunder = Effect(damage=(Points("1d8", "thunder"),))
    yield usable("Storm's Thunder", Timing.REACTION, thunder, trigger="damaged", range=60, uses=often)


def feats_and_styles(who: Profile) -> Iterator[Feature]:
    """List what code applies of feats and fighting styles. Dueling is in attacks.py."""
    yield passive("Alert", bonus("initiative", 5 if who.is_older else who.proficiency))
    yield passive("Tough", bonus("hp per level", 2))
    yield passive("War Caster", advantage("save", "concentration"))
    for name in ("Mobile", "Speedy"):
        yield passive(name, bonus("speed", 10))
    yield usable("Lucky", Timing.FREE, uses=3 if who.is_older else who.proficiency)
    yield passive("Archery", bonus("attack", 2, "ranged weapon"))
    yield passive("Defense", bonus("ac", 1, "armoured"))


def _element_in_traits(who: Profile) -> str:
    """Find the damage type of an ancestry that only a trait names, as `Draconic Ancestry (Gold)` does."""
    for feature in who.build.features:
        said = words(feature.name)
        if {"ancestry", "breath", "legacy"}.intersection(said):
            kind = "Tiefling" if "legacy" in said else "Dragonborn"
            if found := ancestry(f"{kind} {feature.name}", 2024).damage_type:
                return found
    return ""
