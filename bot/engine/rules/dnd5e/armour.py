"""What a character is trained in, which armour and shield they wear, and the AC that those give."""

from dataclasses import dataclass
from functools import lru_cache

from bot.domain.dnd5e.names import WORN
from bot.domain.state import Sheet
from bot.engine.rules.dnd5e.class_levels import class_training, open_subclass
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import Armour, WeaponKind, item_like
from bot.engine.rules.dnd5e.profiles import Profile, given_boons, profile_of
from bot.engine.rules.dnd5e.sheet_lines import mark_of

_TRAINING_FEATURES = {
    "Protector": ("martial", "heavy"),
    "Warden": ("martial", "medium"),
    "Lightly Armored": ("light", "shield"),
    "Moderately Armored": ("medium",),
    "Heavily Armored": ("heavy",),
    "Martial Weapon Training": ("martial",),
    "Hex Warrior": ("medium", "shield", "martial"),
    "Dwarven Armor Training": ("light", "medium"),
}


@dataclass(frozen=True, slots=True)
class Outfit:
    """What a character has on."""

    ac: int  # before features, and items such as rings
    armour: Armour | None = None
    armour_line: str = ""
    shield_line: str = ""

    @property
    def is_bare(self) -> bool:
        """Whether they have neither armour nor a shield."""
        return not self.armour and not self.shield_line

    @property
    def is_heavy(self) -> bool:
        """Whether their armour is heavy."""
        return self.armour is not None and self.armour.kind == "heavy"


def outfit_of(sheet: Sheet) -> Outfit:
    """Tell what a sheet's character has on."""
    return outfit(profile_of(sheet))


@lru_cache(maxsize=256)
def training(who: Profile) -> frozenset[str]:
    """Give all that they are trained in, by `key_of`."""
    given = (each for name, gives in _TRAINING_FEATURES.items() if who.chose(name) for each in gives)
    return frozenset(
        map(key_of, (*class_training(who.build.classes, who.build.edition), *who.build.training, *given))
    )


def is_proficient(who: Profile, weapon: WeaponKind) -> bool:
    """Say whether they add their proficiency to a weapon's attacks."""
    kinds = ["martial", *(f"martial {each}" for each in weapon.properties)] if weapon.martial else ["simple"]
    return not training(who).isdisjoint(map(key_of, (weapon.name, *kinds)))


@lru_cache(maxsize=256)
def outfit(who: Profile) -> Outfit:
    """Choose the best of what they carry and are trained in, which may be nothing. One marked `(worn)` wins."""
    armours: list[tuple[int, str, Armour | None]] = []
    shields: list[tuple[int, str]] = []
    for name in who.items:
        item = item_like(name)
        if item and item.armour and (item.armour.kind in training(who) or mark_of(name) == WORN):
            if item.armour.kind == "shield":
                shields.append((item.armour.ac + item.bonus, name))
            else:
                armours.append(
                    (item.armour.ac + item.bonus + _dexterity(who, item.armour), name, item.armour)
                )
    bare = (0, "", None)
    choices = [
        Outfit((ac if armour else _unarmoured(who, bool(shield))) + more, armour, line, shield)
        for ac, line, armour in [each for each in armours if mark_of(each[1])] or [*armours, bare]
        for more, shield in [each for each in shields if mark_of(each[1])] or [*shields, (0, "")]
    ]
    # A monk has more to lose by armour than AC.
    is_monk = who.class_level("Monk") > 0
    return max(choices, key=lambda each: (each.ac, is_monk and each.is_bare))


def _dexterity(who: Profile, armour: Armour) -> int:
    if armour.kind == "heavy":
        return 0
    most = 3 if who.chose("Medium Armor Master") else 2
    return min(who.modifier("DEX"), most) if armour.kind == "medium" else who.modifier("DEX")


def _unarmoured(who: Profile, has_shield: bool) -> int:
    bases = [10, *(each.base_ac for each in given_boons(who.build, who.items))]
    if who.class_level("Barbarian"):
        bases.append(10 + who.modifier("CON"))
    if who.class_level("Monk") and not has_shield:
        bases.append(10 + who.modifier("WIS"))
    subclasses = {
        found.name
        for each in who.build.classes
        if (found := open_subclass(each)) and (who.is_older or each.level > 2)
    }
    if "Draconic Sorcery" in subclasses or who.chose("Draconic Resilience"):
        bases.append(13 if who.is_older else 10 + who.modifier("CHA"))
    return max(bases) + who.modifier("DEX")
