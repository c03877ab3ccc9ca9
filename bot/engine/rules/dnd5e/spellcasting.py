"""The spells that a character has: their own, and those that their classes and species always give."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from bot.domain.dnd5e.characters import KnownSpell
from bot.domain.dnd5e.powers import Power
from bot.domain.dnd5e.spells import Spell
from bot.domain.state import Sheet
from bot.domain.words import words
from bot.engine.rules.dnd5e.ancestry import ancestry
from bot.engine.rules.dnd5e.class_levels import casting_ability, open_subclass, pact_slots
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.feature_parts import column
from bot.engine.rules.dnd5e.features import has
from bot.engine.rules.dnd5e.older_rules import older_spells
from bot.engine.rules.dnd5e.profiles import Profile, profile_of
from bot.engine.rules.dnd5e.spells import find_spell

AT_WILL = -1
# The 2024 features that are a spell: its name, the class's ability, and its free uses.
FEATURE_SPELLS = {
    "Paladin's Smite": ("Divine Smite", "CHA", 1),
    "Faithful Steed": ("Find Steed", "CHA", 1),
    "Favored Enemy": ("Hunter's Mark", "WIS", 2),
    "Druidic": ("Speak with Animals", "WIS", 0),
    "Contact Patron": ("Contact Other Plane", "CHA", 1),
}
_INVOCATIONS = {
    "Armor of Shadows": "Mage Armor", "Ascendant Step": "Levitate", "Fiendish Vigor": "False Life",
    "Mask of Many Faces": "Disguise Self", "Master of Myriad Forms": "Alter Self", "Misty Visions": "Silent Image",
    "Otherworldly Leap": "Jump", "Pact of the Chain": "Find Familiar", "Visions of Distant Realms": "Arcane Eye",
    "Whispers of the Grave": "Speak with Dead", "Eldritch Sight": "Detect Magic", "Beast Speech": "Speak with Animals",
}  # fmt: skip


def spells_of(sheet: Sheet) -> list[tuple[KnownSpell, Spell]]:
    """List a character's spells. One that neither the rules nor the player describe has only its name."""
    return [(each, described(each)) for each in known_spells(profile_of(sheet))]


def described(known: KnownSpell) -> Spell:
    """Give a known spell's numbers. Its free uses are counted under this one's name."""
    return known.own or find_spell(known.name) or Spell(power=Power(name=known.name, has_more=True))


def spell_ability(sheet: Sheet) -> str:
    """Name the ability that they cast with. If nothing says, it is the best of INT, WIS and CHA."""
    return profile_of(sheet).spell_ability


def pact_level(sheet: Sheet) -> int:
    """Give the level of their pact slots, or 0."""
    build = profile_of(sheet).build
    return pact_slots(build.classes, build.edition)[1]


@lru_cache(maxsize=256)
def known_spells(who: Profile) -> tuple[KnownSpell, ...]:
    """List a profile's spells, each once."""
    found: dict[str, KnownSpell] = {}
    for each in (*who.build.spells, *_granted(who)):
        spell = find_spell(each.name)
        key = key_of(spell.name if spell else each.name) or each.name
        first = found.get(key)
        if first:
            uses = (first.free_uses, each.free_uses)
            each = replace(
                first,
                prepared=first.prepared or each.prepared,
                free_uses=AT_WILL if AT_WILL in uses else max(uses),
                own=first.own or each.own,
            )
        found[key] = each
    return tuple(found.values())


def _granted(who: Profile) -> Iterator[KnownSpell]:
    def given(name: str, ability: str, free_uses: int = 0) -> KnownSpell:
        return KnownSpell(name, ability="" if ability == who.spell_ability else ability, free_uses=free_uses)

    for levels in who.build.classes:
        if not (subclass := open_subclass(levels)):
            continue
        said = words(
            " ".join([levels.subclass, *(each.name for each in who.build.features if "Land" in each.name)])
        )
        chosen = next(
            (gains for name, gains in subclass.spells_by_choice.items() if name.lower() in said), ()
        )
        for gain in older_spells(subclass.name) if who.is_older else (*subclass.spells, *chosen):
            if gain.level <= levels.level:
                yield given(gain.name, casting_ability(levels, who.build.edition))
    for feature, (name, ability, uses) in FEATURE_SPELLS.items():
        if not who.is_older and has(who, feature):
            yield given(name, ability, column("Ranger", feature, who.class_level("Ranger")) or uses)
    if has(who, "Words of Creation"):
        yield from (given(name, "CHA") for name in ("Power Word Heal", "Power Word Kill"))
    yield from (given(name, "CHA", AT_WILL) for feature, name in _INVOCATIONS.items() if has(who, feature))
    own = ancestry(who.build.species, who.build.edition)
    for gain in own.spells:
        if gain.level <= who.level:
            uses = who.proficiency if gain.name == "Speak with Animals" else int(gain.level > 1)
            yield given(gain.name, "CHA" if own.is_older else "", uses)
