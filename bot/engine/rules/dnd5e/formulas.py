"""How the rules work out a character's AC, HP, saves, skills, slots and counters."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from bot.domain.dnd5e.characters import Refill
from bot.domain.dnd5e.names import (
    ABILITIES,
    AC,
    CLASS,
    HP,
    INITIATIVE,
    LEVEL,
    PACT_SLOTS,
    PASSIVE_PERCEPTION,
    PROFICIENCY,
    SKILLS,
    SPEED,
    SPELL_ATTACK,
    SPELL_DC,
    TEMP_HP,
    XP,
    hit_dice_line,
    save_line,
    slots_line,
)
from bot.domain.words import fold
from bot.engine.rules.dnd5e.ancestry import ancestry
from bot.engine.rules.dnd5e.armour import outfit
from bot.engine.rules.dnd5e.baked_boons import baked_total
from bot.engine.rules.dnd5e.class_levels import (
    class_named,
    hit_die,
    pact_slots,
    spell_slots,
)
from bot.engine.rules.dnd5e.classes import xp_for_level
from bot.engine.rules.dnd5e.features import all_boons, features, has
from bot.engine.rules.dnd5e.profiles import Profile, proficiency_at
from bot.engine.rules.dnd5e.sheet_limits import NAME_LIMIT
from bot.engine.rules.dnd5e.sheet_lines import (
    unmarked,
)
from bot.engine.rules.dnd5e.spellcasting import described, known_spells
from bot.engine.rules.stat_names import synonyms

INSPIRATION = "Inspiration"
SIGNED = frozenset({INITIATIVE, PROFICIENCY, SPELL_ATTACK, *map(save_line, ABILITIES), *SKILLS})
STATS = SIGNED | {AC, LEVEL, SPEED, PASSIVE_PERCEPTION, SPELL_DC}
SLOT_LINES = tuple(map(slots_line, range(1, 10)))
_RESERVED = frozenset(
    each
    for name in (*STATS, *ABILITIES, *SLOT_LINES, CLASS, HP, TEMP_HP, XP, PACT_SLOTS, INSPIRATION)
    for each in synonyms(name)
)


@lru_cache(maxsize=256)
def derived_stats(who: Profile) -> Mapping[str, int]:
    """Work out each stat's value, in the order of a sheet."""
    boons, dressed, build = all_boons(who), outfit(who), who.build
    dress = "armoured" if dressed.armour else "unarmoured"

    def bonus(to: str, *circumstances: str) -> int:
        return baked_total(boons.modifiers, to, dress, *circumstances)

    # What is only for the unarmoured, as Bracers of Defense are, is not for those with a shield either.
    ac = baked_total(boons.modifiers, "ac", *(() if dressed.shield_line and not dressed.armour else (dress,)))
    found = {
        AC: max(dressed.ac + ac, boons.least_ac),
        LEVEL: who.level,
        SPEED: max(build.speed + bonus("speed") - 10 * _is_weighed_down(who), 0),
        INITIATIVE: who.modifier("DEX")
        + bonus("initiative")
        + bonus("check")
        + _untrained(who, "DEX", is_skill=False),
        PROFICIENCY: proficiency_at(who.level),
    }
    saves = _proficient_saves(who)
    for ability in ABILITIES:
        found[save_line(ability)] = (
            who.modifier(ability) + who.proficiency * (ability in saves) + bonus("save", ability)
        )
    for skill, ability in SKILLS.items():
        times = 2 if skill in build.expertise else int(skill in build.skills)
        trained = times * who.proficiency or _untrained(who, ability, is_skill=True)
        found[skill] = who.modifier(ability) + trained + bonus("check", skill)
    found[PASSIVE_PERCEPTION] = 10 + found["Perception"] + 5 * (who.is_older and has(who, "Observant"))
    if (
        known_spells(who)
        or spell_slots(build.classes, build.edition)
        or pact_slots(build.classes, build.edition)[0]
    ):
        casting = who.modifier(who.spell_ability) + who.proficiency
        found |= {SPELL_ATTACK: casting + bonus("attack", "spell"), SPELL_DC: 8 + casting + bonus("spell dc")}
    return found


def _is_weighed_down(who: Profile) -> bool:
    armour, species = outfit(who).armour, who.build.species
    is_spared = "dwarf" in species.lower() and ancestry(species, who.build.edition).is_older
    return armour is not None and who.scores[0] < armour.strength and not is_spared


def _untrained(who: Profile, ability: str, *, is_skill: bool) -> int:
    """Give what is added to a check without proficiency."""
    if who.is_older and ability in ("STR", "DEX", "CON") and has(who, "Remarkable Athlete"):
        return (who.proficiency + 1) // 2
    return who.proficiency // 2 if (is_skill or who.is_older) and has(who, "Jack of All Trades") else 0


def _proficient_saves(who: Profile) -> set[str]:
    first = class_named(who.build.classes[0].name) if who.build.classes else None
    saves = set(who.build.saves or (first.saves if first else ()))
    if has(who, "Slippery Mind"):
        saves |= {"WIS"} if who.is_older else {"WIS", "CHA"}
    return set(ABILITIES) if has(who, "Disciplined Survivor") else saves


@lru_cache(maxsize=256)
def derived_resources(who: Profile) -> Mapping[str, int]:
    """Work out each resource's maximum. HP are the whole hit die at level 1, and its average after."""
    build = who.build
    dice = [hit_die(each) for each in build.classes for _ in range(each.level)] or [8] * who.level
    gained = (sides // 2 + 1 if at else sides for at, sides in enumerate(dice))
    hp = sum(max(each + who.modifier("CON"), 1) for each in gained)
    hp += who.level * baked_total(all_boons(who).modifiers, "hp per level")
    if has(who, "Draconic Resilience") and (sorcerer := who.class_level("Sorcerer")):
        hp -= who.level - sorcerer
    found = {HP: max(hp, 1), **dict(zip(SLOT_LINES, spell_slots(build.classes, build.edition), strict=False))}
    if pact := pact_slots(build.classes, build.edition)[0]:
        found[PACT_SLOTS] = pact
    found |= {name: uses for name, (uses, _) in derived_counters(who).items()}
    found |= {hit_dice_line(sides): count for sides, count in Counter(dice).items()}
    return found | {XP: xp_for_level(who.level + 1), INSPIRATION: 1}


@lru_cache(maxsize=256)
def derived_counters(who: Profile) -> Mapping[str, tuple[int, Refill]]:
    """List the counters of features and of spells' free uses. An item keeps its charges while it is stowed."""
    unpacked = replace(who, items=(*who.items, *map(unmarked, who.stowed)), stowed=())
    counted = [(each.name, each.uses, each.refill) for each in features(who) if each.kind != "item"]
    counted += [(described(each).name, each.free_uses, Refill.LONG_REST) for each in known_spells(who)]
    counted += [(each.name, each.uses, each.refill) for each in features(unpacked) if each.kind == "item"]
    found: dict[str, tuple[int, Refill]] = {}
    taken = {"", *_RESERVED}
    for name, uses, refill in counted:
        if uses > 0 and len(name) <= NAME_LIMIT and fold(name) not in taken:
            taken.add(fold(name))
            found[name] = (uses, refill)
    return found
