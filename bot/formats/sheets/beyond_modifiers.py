"""Which of a D&D Beyond character's modifiers are in force, and the ability scores that they give.

The JSON holds few final numbers. It lists modifiers such as `bonus` to `armor-class`, each from a component: a
feature, a trait, a feat, an option or an item. Some are listed that the character does not have yet, or any more.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from bot.domain.dnd5e.names import ABILITIES, modifier
from bot.engine.rules.dnd5e.profiles import proficiency_at
from bot.formats.sheets.findings import ABILITY_WORDS, CLASSES_LIMIT, ITEMS_LIMIT, within
from bot.formats.sheets.loose_json import Loose

_OPTION_TYPES = (258900837, 306912077)  # of a component that is a choice within a class feature or a trait
_PROFICIENCY_BONUS, _ATTUNED_ITEMS = 1, 2  # in `bonusTypes`
_ARMOUR_IDS = {1: "light", 2: "medium", 3: "heavy", 4: "shield"}
_GRANTS_LIMIT, _ALIKE_LIMIT = 1_000, 30
_MULTIPLIES = 2  # an `operator`
_MAXIMUM = re.compile(r"maximum (?:of |is now )?([23][0-9])")


class Custom(IntEnum):
    """What a player can set by hand, in `characterValues`."""

    AC = 1
    AC_MAGIC = 2
    AC_MISC = 3
    BASE_ARMOUR = 4
    PASSIVE_PERCEPTION = 5
    NAME = 8
    NOTES = 9
    DAMAGE_BONUS = 10
    TO_HIT_BONUS = 12
    TO_HIT = 13
    DC_BONUS = 14
    DC = 15
    OFF_HAND = 18
    SKILL = 23
    SKILL_MISC = 24
    SKILL_MAGIC = 25
    SKILL_PROFICIENCY = 26
    SKILL_ABILITY = 27
    PACT_WEAPON = 28
    HEX_WEAPON = 29
    SAVE = 38
    SAVE_MISC = 39
    SAVE_MAGIC = 40
    SAVE_PROFICIENCY = 41
    DEDICATED_WEAPON = 48


@dataclass(frozen=True, slots=True)
class Grant:
    """A modifier that is in force."""

    fields: Loose
    group: str  # `class`, `race`, `background`, `feat` or `item`
    component: int  # of an item, its line of the inventory
    levels: int  # in the class that gives it, or else in all
    switch: str = ""  # the option that has it on for now, such as `Activate Rage`

    @property
    def type(self) -> str:
        """What it does: `bonus`, `set`, `proficiency`…"""
        return self.fields["type"].word

    @property
    def subtype(self) -> str:
        """What it does that to: `armor-class`, `stealth`…"""
        return self.fields["subType"].word

    @property
    def restriction(self) -> str:
        """When it applies, in words, if not always."""
        return self.fields["restriction"].word


def ability_of(stat_id: Loose) -> str:
    """Name the ability that has this id, if any."""
    return ABILITIES[stat_id.number - 1] if 1 <= stat_id.number <= len(ABILITIES) else ""


def slug(name: str) -> str:
    """Write a name as a modifier's subtype has it: `crossbow-light`."""
    return "-".join(re.findall(r"[a-z0-9]+", re.sub("['’]", "", name.lower())))


def armour_kind(item: Loose) -> str:
    """Say whether an item is `light`, `medium` or `heavy` armour, or a `shield`. Any other has no kind."""
    fields = item["definition"]
    named = fields["type"].word.removesuffix(" armor") if fields["armorClass"] else ""
    return _ARMOUR_IDS.get(fields["armorTypeId"].number, named if named in _ARMOUR_IDS.values() else "")


def is_in_use(item: Loose) -> bool:
    """Say whether an item is equipped, and attuned if it can be."""
    return item["equipped"].flag and (item["isAttuned"].flag or not item["definition.canAttune"].flag)


class Beyond:
    """A character's JSON, with the modifiers that are in force."""

    def __init__(self, data: Loose) -> None:
        self.data = data
        classes = [each for each in data["classes"].each() if each["definition.name"].name]
        self.classes = sorted(classes, key=lambda each: not each["isStartingClass"].flag)[:CLASSES_LIMIT]
        self.level = sum(map(self.level_in, self.classes))
        self.proficiency = proficiency_at(within(self.level, 1, 20))
        self.inventory = [each for each in data["inventory"].each() if each["definition"]][:ITEMS_LIMIT]
        self._attuned = sum(each["isAttuned"].flag for each in self.inventory)
        self._custom = {
            (each["typeId"].number, each["valueId"].text): each["value"]
            for each in data["characterValues"].each()
        }
        self._replaced = {
            *(each["affectedClassFeatureId"].number for each in data["optionalClassFeatures"].each()),
            *(each["affectedRacialTraitId"].number for each in data["optionalOrigins"].each()),
        } - {0}
        self._owners = {
            feature["id"].number: (each, feature) for each in self.classes for feature in _all_features(each)
        }
        self._traits = {
            each["definition.id"].number: each["definition"] for each in data["race.racialTraits"].each()
        }
        self._options = {
            (group, option["definition.id"].number): option
            for group, options in data["options"].pairs()
            for option in options.each()
        }
        # By the name of each class feature that they have: what it has grown to, such as a monk's die.
        self.scales = {
            feature["definition.name"].word: feature["levelScale"]
            for each in self.classes
            for feature in each["classFeatures"].each()
            if self.has_component("class", feature["definition.id"].number)
        }
        is_new = any(name.startswith("core ") and name.endswith(" traits") for name in self.scales)
        self.edition: Literal[2014, 2024] = 2024 if is_new else 2014
        self.grants = [*self._own_grants(), *self._item_grants()][:_GRANTS_LIMIT]
        self._by_kind: dict[tuple[str, str], list[Grant]] = defaultdict(list)
        for grant in self.grants:
            self._by_kind[grant.type, grant.subtype].append(grant)
        self.scores = {ability: self.score(ability) for ability in ABILITIES}

    @staticmethod
    def level_in(character_class: Loose) -> int:
        """Give the levels in one class."""
        return within(character_class["level"].number, 1, 20)

    def class_features(self) -> list[Loose]:
        """List the class features that have been reached, and not replaced by optional ones."""
        return [feature for key, (_, feature) in self._owners.items() if self.has_component("class", key)]

    def class_giving(self, component: int) -> Loose:
        """Find the class that a feature, or an option of one, belongs to."""
        return self._owners.get(self._parent("class", component), (Loose(),))[0]

    def has_component(self, group: str, component: int) -> bool:
        """Say whether they now have a feature, trait or option. One that the file does not describe, they do."""
        component = self._parent(group, component)
        if group == "class" and component in self._owners:
            owner, feature = self._owners[component]
            if feature["requiredLevel"].number > self.level_in(owner):
                return False
        if group == "race" and self._traits.get(component, Loose())["requiredLevel"].number > self.level:
            return False
        return group not in ("class", "race") or component not in self._replaced

    def custom(self, what: Custom, of: Loose | int | None = None) -> Loose:
        """Read what the player has set by hand, for the character or for the thing with this id."""
        return self._custom.get((what, (of if isinstance(of, Loose) else Loose(of)).text), Loose())

    def name_of(self, thing: Loose) -> str:
        """Give an item's or an action's name, which the player may have changed."""
        return self.custom(Custom.NAME, thing["id"]).name or (thing["definition"] or thing)["name"].name

    def modifier(self, ability: str) -> int:
        """Give an ability's modifier, or 0 for none."""
        return modifier(self.scores.get(ability, 10))

    def find(self, kind: str, *subtypes: str) -> list[Grant]:
        """List the modifiers of a type that are to any of these things."""
        return [grant for each in subtypes for grant in self._by_kind.get((kind, each), [])[:_ALIKE_LIMIT]]

    def has(self, kind: str, *subtypes: str) -> bool:
        """Say whether there is such a modifier that always applies."""
        return any(not grant.restriction for grant in self.find(kind, *subtypes))

    def amount(self, grant: Grant) -> int:
        """Give a modifier's number, with any ability's modifier or proficiency that it adds."""
        kinds = [each.number for each in grant.fields["bonusTypes"].each()]
        from_ability = self.modifier(ability := ability_of(grant.fields["statId"]))
        if ability and grant.subtype == "saving-throws":  # an aura gives at least 1
            from_ability = max(from_ability, 1)
        return (
            _fixed(grant)
            + from_ability
            + self.proficiency * (_PROFICIENCY_BONUS in kinds)
            + self._attuned * (_ATTUNED_ITEMS in kinds)
        )

    def bonus(self, *subtypes: str, restricted_too: bool = False) -> int:
        """Add up the bonuses to these things."""
        grants = self.find("bonus", *subtypes)
        return sum(self.amount(each) for each in grants if restricted_too or not each.restriction)

    def uses(self, limit: Loose) -> int:
        """Give the most uses of a `limitedUse`, which may add or multiply by an ability's modifier or proficiency."""
        uses = limit["maxUses"].number
        scales = [(self.proficiency, "proficiencyBonusOperator")] if limit["useProficiencyBonus"].flag else []
        if ability := ability_of(limit["statModifierUsesId"]):
            scales.insert(0, (self.modifier(ability), "operator"))
        for amount, operator in scales:
            uses = uses * max(amount, 1) if limit[operator].number == _MULTIPLIES else uses + amount
        return max(uses, 1 if scales else 0)

    def score(self, ability: str, *, unaided: bool = False) -> int:
        """Work out a score. `unaided` is without what sets it, as a Belt of Giant Strength does."""
        number, subtype = ABILITIES.index(ability) + 1, f"{ABILITY_WORDS[ability]}-score"

        def listed(field: str) -> int:
            return next(
                (each["value"].number for each in self.data[field].each() if each["id"].number == number), 0
            )

        increases = self.find("bonus", subtype)
        raised = self.find("bonus", "ability-score-maximum")
        most = 20 + sum(_fixed(each) for each in raised if each.fields["statId"].number in (0, number))
        stated = (int(found[1]) for each in increases if (found := _MAXIMUM.search(each.restriction)))
        base = listed("stats") or 10
        score = min(base + sum(map(_fixed, increases)), max(most, base, *stated))
        score += listed("bonusStats") + sum(map(_fixed, self.find("stacking-bonus", subtype)))
        least = () if unaided else map(_fixed, self.find("set", subtype))
        return within(listed("overrideStats") or max([score, *least]), 1, 30)

    def _parent(self, group: str, component: int) -> int:
        option = self._options.get((group, component))
        is_feature = component in (self._owners if group == "class" else self._traits)
        return option["componentId"].number if option and not is_feature else component

    def _own_grants(self) -> Iterator[Grant]:
        # A 2024 background's increases take the place of those of an older species.
        has_new_increases = any(
            "__initial_asi" in (tag["tagName"].word for tag in feat["definition.categories"].each())
            for feat in self.data["feats"].each()
        )
        for group in ("race", "class", "background", "feat"):
            for fields in self.data["modifiers"][group].each():
                component, subtype = fields["componentId"].number, fields["subType"].word
                owner = self.class_giving(component) if group == "class" else Loose()
                if not self.has_component(group, component) or subtype.startswith("choose-"):
                    continue
                if group == "race" and has_new_increases and subtype.endswith("-score"):
                    continue
                if owner and owner is not self.classes[0] and self._is_for_starters(fields):
                    continue
                is_option = fields["componentTypeId"].number in _OPTION_TYPES
                option = self._options.get((group, component), Loose())["definition.name"].name
                switch = option if is_option and option.lower().startswith("activate") else ""
                yield Grant(fields, group, component, self.level_in(owner) if owner else self.level, switch)

    def _is_for_starters(self, fields: Loose) -> bool:
        """Say whether a class's modifier is only for those who began in it."""
        feature = self._owners.get(fields["componentId"].number, (Loose(), Loose()))[1]
        if fields["type"].word != "proficiency" or feature["requiredLevel"].number != 1:
            return False
        return fields["availableToMulticlass"].raw is False or fields["subType"].word.endswith(
            "-saving-throws"
        )

    def _item_grants(self) -> Iterator[Grant]:
        for item in self.inventory:
            if not item["equipped"].flag or item["definition.filterType"].word in ("potion", "scroll"):
                continue
            for fields in self.item_modifiers(item):
                yield Grant(fields, "item", item["id"].number, self.level)

    @staticmethod
    def item_modifiers(item: Loose) -> list[Loose]:
        """List what an item gives while it is equipped, without what it would need attuning for."""
        granted = item["definition.grantedModifiers"].each()[:50]
        return [each for each in granted if item["isAttuned"].flag or not each["requiresAttunement"].flag]


def _fixed(grant: Grant) -> int:
    return grant.fields["value"].number or grant.fields["fixedValue"].number


def _all_features(character_class: Loose) -> list[Loose]:
    """List a class's features of every level. The fullest copy of each comes last."""
    return [
        *character_class["definition.classFeatures"].each(),
        *character_class["subclassDefinition.classFeatures"].each(),
        *(each["definition"] for each in character_class["classFeatures"].each()),
    ]
