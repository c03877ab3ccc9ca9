"""What a species, named as a sheet names it, gives a character: `Wood Elf`, `Tiefling (Infernal)`, `Hill Dwarf`."""

from dataclasses import dataclass
from functools import lru_cache

from bot.domain.dnd5e.names import DAMAGE_TYPES
from bot.domain.words import fold, words
from bot.engine.rules.dnd5e.classes import LevelGain, Lineage, species
from bot.engine.rules.dnd5e.older_rules import OLDER_SPECIES, older_features, older_spells


@dataclass(frozen=True, slots=True)
class Ancestry:
    """A species with its lineage. That of another book has nothing."""

    traits: tuple[LevelGain, ...] = ()
    spells: tuple[LevelGain, ...] = ()
    damage_type: str = ""  # that it resists, and a dragonborn breathes
    is_older: bool = False  # it follows the 2014 rules


@lru_cache(maxsize=256)
def ancestry(name: str, edition: int) -> Ancestry:
    """Look up a species and its lineage."""
    said = fold(name).replace("half ", "half-").split()
    rules = next((species()[word] for word in said if word in species()), None)
    rules = rules or (species()["elf"] if "drow" in said else None)
    choices = rules.lineages if rules else ()
    lineage = next((each for each in choices if words(each.name)[0] in said), Lineage(name=""))
    damage_type = lineage.damage_type or next((word for word in said if word in DAMAGE_TYPES), "")
    if edition == 2014 or (
        OLDER_SPECIES.intersection(said) and "giant" not in said
    ):  # no goliath is a hill dwarf
        traits = tuple(each for word in said for each in older_features(word))
        spells = tuple(each for word in said for each in older_spells(word))
        return Ancestry(traits, spells, damage_type, is_older=True)
    if not rules:
        return Ancestry()
    return Ancestry((*rules.traits, *lineage.traits), (*rules.spells, *lineage.spells), damage_type)
