"""The features of bards, clerics, druids, sorcerers, warlocks and wizards, with a character's own numbers."""

from collections.abc import Iterator

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.powers import Boons, Effect, Lingering, Modifier, Points, Timing
from bot.engine.rules.dnd5e.classes import classes
from bot.engine.rules.dnd5e.feature_parts import (
    advantage,
    bonus,
    column,
    dice,
    on_hit,
    passive,
    stance,
    steps,
    usable,
)
from bot.engine.rules.dnd5e.profiles import Profile

_CHANNEL = "Channel Divinity"
# What the Divine Strike of a 2014 domain deals, where that is not radiant damage.
_DOMAIN_DAMAGE = {
    "war": "weapon", "tempest": "thunder", "trickery": "poison", "forge": "fire", "death": "necrotic",
    "order": "psychic", "nature": "cold/fire/lightning",
}  # fmt: skip


def bard(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a bard's features."""
    name, die = "Bardic Inspiration", f"+1d{column('Bard', 'Bardic Die', level)}"
    minutes = 10 if who.is_older else 60
    boons = Boons((Modifier("attack", die), Modifier("save", die), Modifier("check", die)))
    yield usable(
        name,
        Timing.BONUS,
        Effect(gives=(Lingering(name, boons=boons, minutes=minutes, ends_on=("use",)),)),
        range=60,
        minutes=minutes,
        uses=max(who.modifier("CHA"), 1),
        refill=Refill.SHORT_REST if level >= 5 else Refill.LONG_REST,
    )
    yield usable("Cutting Words", Timing.REACTION, range=60, spends=name)
    yield usable("Peerless Skill", Timing.FREE, spends=name)


def cleric(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a cleric's features."""
    wisdom, dc = who.modifier("WIS"), who.casting_dc("WIS")
    if who.is_older:
        yield Feature(_CHANNEL, uses=1 + steps(level, 6, 18), refill=Refill.SHORT_REST)
    else:
        yield Feature(_CHANNEL, uses=column("Cleric", _CHANNEL, level), refill=Refill.ONE_ON_SHORT_REST)
    held = ("frightened",) if who.is_older else ("frightened", "incapacitated")
    turned = Lingering("Turn Undead", counts_as=held, minutes=1, ends_on=("damage",), no_reactions=True)
    seared = (Points(f"{max(wisdom, 1)}d8", "radiant"),) if level >= 5 and not who.is_older else ()
    yield usable(
        "Turn Undead",
        Timing.ACTION,
        Effect(save="WIS", dc=dc, damage=seared, gives=(turned,), only_types=("undead",)),
        area=30,
        around_user=True,
        chooses=True,
        spends=_CHANNEL,
        has_more=who.is_older and level >= 5,
    )
    spark = dice(f"{1 + steps(level, 7, 13, 18)}d8", wisdom)
    harm = Effect(save="CON", dc=dc, damage=(Points(spark, "radiant/necrotic"),), half=True)
    yield usable("Divine Spark", Timing.ACTION, harm, range=30, spends=_CHANNEL)
    yield usable(
        "Healing Divine Spark", Timing.ACTION, Effect(healing=Points(spark)), range=30, spends=_CHANNEL
    )
    yield usable("Preserve Life", Timing.ACTION, range=30, spends=_CHANNEL)
    domains = " ".join(each.subclass for each in who.build.classes).lower().split()
    older_type = next((_DOMAIN_DAMAGE[word] for word in domains if word in _DOMAIN_DAMAGE), "radiant")
    strike = Points(f"{1 + steps(level, 14)}d8", older_type if who.is_older else "radiant/necrotic")
    yield on_hit("Divine Strike", strike, "weapon", once_a_round=True)
    yield passive("Thaumaturge", bonus("check", max(wisdom, 1), "Arcana", "Religion"))
    yield usable("Divine Intervention", Timing.ACTION, uses=1)


def druid(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a druid's features. The beast that they become is the narrator's."""
    if who.is_older:
        yield usable("Wild Shape", Timing.ACTION, uses=0 if level == 20 else 2, refill=Refill.SHORT_REST)
    else:
        yield usable(
            "Wild Shape",
            Timing.BONUS,
            Effect(temp_hp=Points(str(level))),
            has_more=True,
            uses=column("Druid", "Wild Shape", level),
            refill=Refill.ONE_ON_SHORT_REST,
        )
    yield usable("Wild Companion", Timing.ACTION, spends="Wild Shape")
    thorns = Points(f"{2 + steps(level, 10, 14)}d6", "necrotic")
    aid = Effect(save="CON", dc=who.casting_dc("WIS"), damage=(thorns,), half=True)
    yield usable(
        "Land's Aid", Timing.ACTION, aid, range=60, area=10, chooses=True, spends="Wild Shape", has_more=True
    )
    yield usable("Natural Recovery", Timing.LONGER, uses=1)
    strike = Points(f"{1 + steps(level, 15)}d8", "cold/fire/lightning/thunder")
    yield on_hit("Primal Strike", strike, "weapon", once_a_round=True)
    yield passive("Magician", bonus("check", max(who.modifier("WIS"), 1), "Arcana", "Nature"))
    yield passive("Nature's Ward", immunities=("poison", "poisoned") if who.is_older else ("poisoned",))


def sorcerer(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a sorcerer's features. Metamagic is paid for, and then narrated."""
    points = "Sorcery Points"
    yield Feature(points, uses=level)
    surge = stance("Innate Sorcery", bonus("spell dc", 1), advantage("attack", "spell"), minutes=1)
    yield usable("Innate Sorcery", Timing.BONUS, surge, minutes=1, uses=2)
    for option in classes()["sorcerer"].options:
        older_cost = {"Heightened Spell": 3, "Seeking Spell": 2}.get(option.name, 0) if who.is_older else 0
        yield usable(option.name, Timing.FREE, spends=points, cost=older_cost or option.cost)
    yield passive("Draconic Resilience", bonus("hp per level", 1))
    if not who.is_older:
        yield usable("Sorcerous Restoration", Timing.LONGER, uses=1)
        yield usable("Dragon Wings", Timing.BONUS, uses=1)


def warlock(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a warlock's features and invocations."""
    yield usable("Magical Cunning", Timing.LONGER, uses=1)
    yield passive("Eldritch Mind", advantage("save", "concentration"))
    if who.is_older:
        yield usable("Dark One's Own Luck", Timing.FREE, uses=1, refill=Refill.SHORT_REST)
        yield on_hit("Lifedrinker", Points(str(max(who.modifier("CHA"), 1)), "necrotic"), "melee", "weapon")
        yield on_hit("Hurl Through Hell", Points("10d10", "psychic"), uses=1, has_more=True)
        return
    yield usable("Dark One's Own Luck", Timing.FREE, uses=max(who.modifier("CHA"), 1))
    drain = Points("1d6", "necrotic/psychic/radiant")
    yield on_hit("Lifedrinker", drain, "melee", "weapon", once_a_round=True)
    hell = Effect(
        save="CHA", dc=who.casting_dc("CHA"), damage=(Points("8d10", "psychic"),), spares_types=("fiend",)
    )
    yield usable("Hurl Through Hell", Timing.FREE, hell, trigger="on hit", uses=1, has_more=True)


def wizard(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a wizard's features."""
    yield usable("Arcane Recovery", Timing.LONGER, uses=1)
