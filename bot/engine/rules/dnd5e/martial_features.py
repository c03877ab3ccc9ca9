"""The features of barbarians, fighters, monks, paladins, rangers and rogues, with a character's own numbers."""

from collections.abc import Iterator

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.names import DAMAGE_TYPES
from bot.domain.dnd5e.powers import Boons, Effect, Ends, Lingering, Modifier, Points, Timing
from bot.engine.rules.dnd5e.armour import outfit
from bot.engine.rules.dnd5e.feature_parts import (
    WHILE,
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

UNARMED_STRIKE = "Unarmed Strike"
_FEARED = Lingering("frightened", minutes=1, ends_on=("damage",))


def barbarian(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a barbarian's features."""
    extra, strength = column("Barbarian", "Rage Damage", level), "melee STR" if who.is_older else "STR"
    is_berserker = any("berserker" in each.subclass.lower() for each in who.build.classes)
    raging = Boons(
        (bonus("damage", extra, strength), advantage("check", "STR"), advantage("save", "STR")),
        resistances=("bludgeoning", "piercing", "slashing"),
        immunities=("charmed", "frightened") if is_berserker and level >= 6 else (),
    )
    minutes = 1 if who.is_older else 10
    yield usable(
        "Rage",
        Timing.BONUS,
        stance("Rage", boons=raging, minutes=minutes),
        minutes=minutes,
        uses=0 if who.is_older and level == 20 else column("Barbarian", "Rages", level),
        refill=Refill.LONG_REST if who.is_older else Refill.ONE_ON_SHORT_REST,
    )
    reckless = stance(
        "Reckless Attack", advantage("attack", strength), advantage("attacked"), ends=Ends.SOURCE_START
    )
    yield usable("Reckless Attack", Timing.FREE, reckless)
    yield passive("Danger Sense", advantage("save", "DEX"))
    yield passive("Fast Movement", bonus("speed", 0 if outfit(who).is_heavy else 10))
    yield passive("Feral Instinct", advantage("initiative"))
    if who.is_older:
        yield usable("Frenzy", Timing.BONUS)
        return
    needs = ("STR", f"{WHILE}Rage", f"{WHILE}Reckless Attack")
    yield on_hit("Frenzy", Points(f"{extra}d6", "weapon"), *needs, once_a_round=True)
    fear = Effect(
        save="WIS", dc=who.dc("STR"), gives=(Lingering("frightened", minutes=1, repeats_save=True),)
    )
    yield usable("Intimidating Presence", Timing.BONUS, fear, area=30, around_user=True, chooses=True, uses=1)


def fighter(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a fighter's features."""
    yield usable(
        "Second Wind",
        Timing.BONUS,
        Effect(healing=Points(dice("1d10", level))),
        uses=1 if who.is_older else column("Fighter", "Second Wind", level),
        refill=Refill.SHORT_REST if who.is_older else Refill.ONE_ON_SHORT_REST,
    )
    yield usable(
        "Action Surge",
        Timing.FREE,
        grants_action=True,
        once_a_round=True,
        uses=1 + steps(level, 17),
        refill=Refill.SHORT_REST,
    )
    yield usable("Indomitable", Timing.FREE, uses=1 + steps(level, 13, 17))
    if not who.is_older:
        yield passive("Remarkable Athlete", advantage("initiative"), advantage("check", "Athletics"))
        yield passive("Survivor", advantage("save", "death"))
        yield usable("Tactical Mind", Timing.FREE, spends="Second Wind")


def martial_arts_die(who: Profile) -> int:
    """Give the sides of a monk's die, or 0 if they are no monk or are in armour."""
    sides = column("Monk", "Martial Arts", who.class_level("Monk")) if outfit(who).is_bare else 0
    return sides - 2 if sides and who.is_older else sides


def monk(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a monk's features."""
    points = "Ki" if who.is_older else "Focus Points"
    yield Feature(points, uses=level, refill=Refill.SHORT_REST)
    if outfit(who).is_bare:
        yield usable("Martial Arts", Timing.BONUS, strikes=(UNARMED_STRIKE,))
    faster = column("Monk", "Unarmored Movement", level) if outfit(who).is_bare else 0
    yield passive("Unarmored Movement", bonus("speed", faster))
    blows = 3 if level >= 10 and not who.is_older else 2
    yield usable("Flurry of Blows", Timing.BONUS, strikes=(UNARMED_STRIKE,) * blows, spends=points)
    dodge = stance(
        "Patient Defense", Modifier("attacked", edge=-1), advantage("save", "DEX"), ends=Ends.SOURCE_START
    )
    yield usable("Patient Defense", Timing.BONUS, dodge, spends=points)
    yield usable("Step of the Wind", Timing.BONUS, spends=points)
    stunned = Lingering("stunned", ends=Ends.SOURCE_END if who.is_older else Ends.SOURCE_START)
    shaken = Lingering(
        "Stunning Strike",
        boons=Boons((advantage("attacked"),)),
        ends=Ends.SOURCE_START,
        ends_on=("attacked",),
    )
    yield usable(
        "Stunning Strike",
        Timing.FREE,
        Effect(
            save="CON", dc=who.dc("WIS"), gives=(stunned,), gives_on_success=() if who.is_older else (shaken,)
        ),
        trigger="on hit",
        properties=("melee",),
        spends=points,
        once_a_round=not who.is_older,
    )
    yield passive("Purity of Body", immunities=("poison", "poisoned"))
    if who.is_older:
        yield usable("Wholeness of Body", Timing.ACTION, Effect(healing=Points(str(3 * level))), uses=1)
        return
    healing = Points(dice(f"1d{column('Monk', 'Martial Arts', level)}", who.modifier("WIS")))
    yield usable("Wholeness of Body", Timing.BONUS, Effect(healing=healing), uses=max(who.modifier("WIS"), 1))
    yield usable("Uncanny Metabolism", Timing.FREE, uses=1)
    hardened = Boons(resistances=tuple(each for each in DAMAGE_TYPES if each != "force"))
    defence = stance("Superior Defense", boons=hardened, minutes=1)
    yield usable("Superior Defense", Timing.FREE, defence, spends=points, cost=3, minutes=1)


def paladin(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a paladin's features."""
    charisma, dc, channel = max(who.modifier("CHA"), 1), who.casting_dc("CHA"), "Channel Divinity"
    touch = Timing.ACTION if who.is_older else Timing.BONUS
    yield usable("Lay on Hands", touch, uses=5 * level, from_pool=True, reach=5, has_more=False)
    if who.is_older:
        yield Feature(channel, uses=1, refill=Refill.SHORT_REST)
        yield usable("Divine Sense", Timing.ACTION, uses=max(1 + who.modifier("CHA"), 1))
        smite = (
            Points("2d8", "radiant", per_slot="1d8"),
            Points("1d8", "radiant", only_types=("fiend", "undead")),
        )
        yield usable(
            "Divine Smite",
            Timing.FREE,
            Effect(damage=smite),
            trigger="on hit",
            spends="slot",
            properties=("melee",),
        )
    else:
        yield Feature(channel, uses=column("Paladin", channel, level), refill=Refill.ONE_ON_SHORT_REST)
        yield usable("Divine Sense", Timing.BONUS, spends=channel)
    minutes = 1 if who.is_older else 10
    blessed = bonus("attack", charisma, "weapon" if who.is_older else "melee weapon")
    yield usable(
        "Sacred Weapon",
        Timing.ACTION if who.is_older else Timing.FREE,
        stance("Sacred Weapon", blessed, minutes=minutes),
        minutes=minutes,
        spends=channel,
    )
    turned = Effect(save="WIS", dc=dc, gives=(_FEARED,), only_types=("fiend", "undead"))
    yield usable(
        "Turn the Unholy", Timing.ACTION, turned, area=30, around_user=True, chooses=True, spends=channel
    )
    abjured = Effect(save="WIS", dc=dc, gives=(_FEARED,))
    yield usable("Abjure Foes", Timing.ACTION, abjured, range=60, targets=charisma, spends=channel)
    yield passive("Aura of Protection", bonus("save", charisma))
    yield passive("Aura of Courage", immunities=("frightened",))
    yield passive("Aura of Devotion", immunities=("charmed",))
    yield on_hit(
        "Improved Divine Smite" if who.is_older else "Radiant Strikes", Points("1d8", "radiant"), "melee"
    )
    yield usable("Cleansing Touch", Timing.ACTION, reach=5, uses=charisma)
    yield usable("Holy Nimbus", touch, uses=1)


def ranger(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a ranger's features. Favored Enemy is free uses of its spell."""
    wisdom = max(who.modifier("WIS"), 1)
    yield on_hit(
        "Colossus Slayer", Points("1d8", "weapon", only_if="target hurt"), "weapon", once_a_round=True
    )
    yield passive("Steel Will", advantage("save", "frightened"))
    uses = who.proficiency if who.is_older else wisdom
    yield passive("Roving", bonus("speed", 5 if who.is_older else 0 if outfit(who).is_heavy else 10))
    yield usable("Tireless", Timing.ACTION, Effect(temp_hp=Points(dice("1d8", wisdom))), uses=uses)
    unseen = stance("invisible", ends=Ends.SOURCE_START if who.is_older else Ends.SOURCE_END)
    yield usable("Nature's Veil", Timing.BONUS, unseen, uses=uses)


def rogue(who: Profile, level: int) -> Iterator[Feature]:
    """List what code applies of a rogue's features."""
    yield usable("Cunning Action", Timing.BONUS)
    aim = stance("Steady Aim", advantage("attack"), ends=Ends.THIS_TURN, ends_on=("use",))
    yield usable("Steady Aim", Timing.BONUS, aim)
    yield usable("Stroke of Luck", Timing.FREE, uses=1, refill=Refill.SHORT_REST)
