"""A Foundry actor as its sheet has it: with its effects applied, and with what its formulas' `@names` stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bot.domain.dnd5e.names import ABILITIES, modifier
from bot.engine.rules.dnd5e.profiles import proficiency_at
from bot.formats.sheets.findings import CLASSES_LIMIT, within
from bot.formats.sheets.formulas import FORMULA_LIMIT, DiceSum, work_out
from bot.formats.sheets.foundry_effects import EffectChange, applied, changes_of, is_brief, is_enchantment
from bot.formats.sheets.foundry_versions import moved_fields
from bot.formats.sheets.loose_json import Loose

PHYSICAL = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
_EFFECTS_LIMIT = 50  # of one item
_ITEMS_LIMIT = 1_000
_NESTING_LIMIT = 8  # of names whose values have names in them
_REFERENCE = re.compile(r"@([A-Za-z](?:[\w.]|-(?=[A-Za-z]))*)")
_NEEDS_ATTUNING, _ATTUNED = ("required", "1"), "2"  # an `attunement` was once a number


def identifier_of(name: str) -> str:
    """Make the identifier that Foundry gives a thing that has none."""
    return "-".join(re.findall(r"[a-z0-9]+", re.sub("['’]", "", name.lower())))


@dataclass(frozen=True, slots=True)
class ActorItem:
    """Anything that an actor has: a class, a feature, a spell or a belonging. Its enchantments are applied."""

    id: str
    type: str
    name: str
    system: Loose
    document: Loose

    @property
    def identifier(self) -> str:
        """What formulas call it."""
        return self.system["identifier"].word or identifier_of(self.name)

    @property
    def properties(self) -> list[str]:
        """Its properties' short names, such as `fin` and `mgc`."""
        return self.system["properties"].words()

    @property
    def lacks_attunement(self) -> bool:
        """Whether it needs attuning and is not attuned."""
        return self.system["attunement"].word in _NEEDS_ATTUNING and not self.system["attuned"].flag

    @property
    def is_magical(self) -> bool:
        """Whether it is a magic item."""
        is_rare = self.system["rarity"].word not in ("", "common", "none")
        return (
            is_rare
            or "mgc" in self.properties
            or self.system["attunement"].word in (*_NEEDS_ATTUNING, _ATTUNED)
        )

    @property
    def is_in_use(self) -> bool:
        """Whether its effects count."""
        return self.type not in PHYSICAL or (self.system["equipped"].flag and not self.lacks_attunement)

    @property
    def subtype(self) -> str:
        """What kind of armour, weapon or feature it is, wherever its version of Foundry keeps that."""
        paths = ("type.value", "weaponType", "armor.type", "consumableType")
        return next(filter(None, (self.system[path].word for path in paths)), "")

    def advancements(self, kind: str) -> list[Loose]:
        """List what it gives as levels are gained, of one kind."""
        return [each for each in self.system["advancement"].each()[:200] if each["type"].text == kind]


class Actor:
    """A character's JSON, ready to be read."""

    def __init__(self, document: Loose) -> None:
        self.document = document
        self.items = [_item(each) for each in document["items"].each()[:_ITEMS_LIMIT] if each["name"].name]
        self.by_id = {each.id: each for each in self.items if each.id}
        fields = document["system"] or document["data"]
        first = fields["details.originalClass"].text
        self.classes = sorted(self.of_type("class"), key=lambda each: each.id != first)[:CLASSES_LIMIT]
        self.level = sum(map(self.level_in, self.classes)) or within(
            (fields["details.level.value"] or fields["details.level"]).number, 1, 20
        )
        is_new = any(each.system["source.rules"].text == "2024" for each in self.classes)
        self.edition: Literal[2014, 2024] = 2024 if is_new else 2014
        self.misread: dict[str, None] = {}  # formulas
        self._known: dict[str, str] = {}
        self._depth = 0

        self.species = next(iter(self.of_type("race")), None)
        inborn = self.species.system if self.species else Loose()
        speeds = (
            each[f"movement.{path}"].text
            for each in (fields["attributes"], inborn)
            for path in ("walk", "speeds.walk")
        )
        written = re.match("[0-9]{1,3}", fields["attributes.speed.value"].text)
        self.base_speed = next(filter(None, speeds), written[0] if written else "30")
        self.stored = fields
        self.effects = list(self._effects_in_force())
        unchanged = moved_fields(fields) | {"attributes.movement.walk": self.base_speed}
        changes = [EffectChange(f"system.{path}", "override", value, -1) for path, value in unchanged.items()]
        changes += (
            change for effect, _ in self.effects if not is_brief(effect) for change in changes_of(effect)
        )
        changed = applied({"system": fields.raw, "flags": document["flags"].raw}, changes)
        self.system, self.flags = changed["system"], changed["flags.dnd5e"]
        self.proficiency = proficiency_at(min(self.level, 20))
        self.scores = {each: self._score(each) for each in ABILITIES}

    @staticmethod
    def level_in(character_class: ActorItem) -> int:
        """Give the levels in one class."""
        return within(character_class.system["levels"].number, 1, 20)

    def of_type(self, *types: str) -> list[ActorItem]:
        """List the items of these types."""
        return [each for each in self.items if each.type in types]

    def subclass_of(self, character_class: ActorItem) -> ActorItem | None:
        """Find a class's subclass, if that is an item."""
        subclasses = self.of_type("subclass")
        return next(
            (
                each
                for each in subclasses
                if each.system["classIdentifier"].word == character_class.identifier
            ),
            None,
        )

    def modifier(self, ability: str) -> int:
        """Give an ability's modifier, or 0 for none."""
        return modifier(self.scores.get(ability.upper(), 10))

    def total(self, formula: Loose | str, **own: object) -> DiceSum:
        """Work out a formula, with `own` names such as `mod`. One that cannot be read is noted, and is 0."""
        text = formula if isinstance(formula, str) else formula.text
        total = work_out(self._filled(text, own))
        if total is None:
            self.misread[text[:60]] = None
        return total or DiceSum()

    def number(self, *paths: str, **own: object) -> int:
        """Add up the numbers or formulas at these paths of the actor, without any dice in them."""
        return sum(self.total(self.system[path], **own).whole for path in paths)

    def _score(self, ability: str) -> int:
        return within(self.number(f"abilities.{ability.lower()}.value") or 10, 1, 30)

    def _filled(self, formula: str, own: dict[str, object]) -> str:
        def fill(found: re.Match[str]) -> str:
            name = found[1].rstrip(".")
            return str(own[name]) if name in own else self._named(name)

        return _REFERENCE.sub(fill, formula[: FORMULA_LIMIT + 1])

    def _named(self, name: str) -> str:
        """Give what an `@name` stands for. As in Foundry, one that names nothing is 0, but it is noted."""
        if name not in self._known:
            if self._depth >= _NESTING_LIMIT:
                return "0"
            self._known[name] = "0"  # which is what it is within its own formula
            self._depth += 1
            value = self._look_up(name.split("."))
            self._depth -= 1
            if value is None:
                self.misread[f"@{name[:60]}"] = None
            self._known[name] = "0" if value is None else str(value)
        return self._known[name]

    def _look_up(self, path: list[str]) -> object:
        match path:
            case ["prof"] | ["attributes", "prof"] | ["prof", "term" | "flat"]:
                return self.proficiency
            case ["details", "level"] | ["attributes", "hd", "max"]:
                return self.level
            case ["abilities", ability, "mod" | "dc" | "attack" as part] if ability.upper() in ABILITIES:
                added = {"mod": 0, "attack": self.proficiency, "dc": 8 + self.proficiency}[part]
                return modifier(self._score(ability)) + added
            case ["attributes", "spelldc"] | ["attributes", "spell", "dc"]:
                return self._named(f"abilities.{self.spell_ability.lower() or 'int'}.dc")
            case ["attributes", "spellmod"] | ["attributes", "spell", "mod"]:
                return self._named(f"abilities.{self.spell_ability.lower() or 'int'}.mod")
            case ["classes", identifier, "levels"]:
                return sum(self.level_in(each) for each in self.classes if each.identifier == identifier)
            case ["scale", owner, identifier, *rest]:
                return self._scale(owner, identifier, rest[0] if rest else "")
        stored = self.system[".".join(path)]
        return f"({self.total(stored)})" if stored.text else None

    @property
    def spell_ability(self) -> str:
        """The ability that the sheet says they cast with."""
        chosen = self.system["attributes.spellcasting"].word.upper()
        return chosen if chosen in ABILITIES else ""

    def _scale(self, owner: str, identifier: str, part: str) -> str | None:
        """Read a value that grows with level, such as a monk's die."""
        for item in (each for each in self.items if each.system["advancement"] and each.identifier == owner):
            of_class = item.system["classIdentifier"].word if item.type == "subclass" else item.identifier
            level = (
                sum(self.level_in(each) for each in self.classes if each.identifier == of_class) or self.level
            )
            for scale in item.advancements("ScaleValue"):
                if (
                    scale["configuration.identifier"].word or identifier_of(scale["title"].name)
                ) != identifier:
                    continue
                steps = {
                    Loose(key).number: step for key, step in scale["configuration.scale"].pairs() if step
                }
                reached = [steps[key] for key in sorted(steps, reverse=True) if key <= level]
                count = next(filter(None, ((each["number"] or each["n"]).text for each in reached)), "")
                faces = next(filter(None, ((each["faces"] or each["die"]).text for each in reached)), "")
                if not faces:
                    return (reached[0]["value"].text if reached else "") or "0"
                parts = {"die": f"d{faces}", "denom": f"d{faces}", "faces": faces, "number": count or "1"}
                return parts.get(part, f"{count}d{faces}")
        return None

    def _effects_in_force(self) -> Iterator[tuple[Loose, ActorItem | None]]:
        """List each effect that counts, with the item that gives it.

        Older versions copy an item's effects to its actor, and newer ones leave them on the item.
        """
        copied = set()
        for effect in self.document["effects"].each()[: _EFFECTS_LIMIT * 4]:
            giver = self.by_id.get(effect["origin"].text.partition(".ActiveEffect")[0].rpartition(".")[2])
            copied.add((giver.id if giver else "", _gist(effect)))
            if not effect["disabled"].flag and (giver is None or giver.is_in_use):
                yield effect, giver
        for item in (each for each in self.items if each.is_in_use and "system" in self.document):
            riders = item.document["flags.dnd5e.riders.effect"].words()
            for effect in item.document["effects"].each()[:_EFFECTS_LIMIT]:
                is_on = effect["transfer"].flag and not effect["disabled"].flag and not is_enchantment(effect)
                is_copied = not copied.isdisjoint({(item.id, _gist(effect)), ("", _gist(effect))})
                if is_on and not is_copied and effect["_id"].word not in riders:
                    yield effect, item


def _gist(effect: Loose) -> tuple[str, ...]:
    """Give what an effect shares with a copy of it."""
    return (effect["name"] or effect["label"]).name, *(each.key for each in changes_of(effect))


def _item(document: Loose) -> ActorItem:
    system = document["system"] or document["data"]
    # An enchantment that is only there to be put on other things has no origin, or is named by an activity.
    offered = {each["_id"].text for use in system["activities"].each() for each in use["effects"].each()}
    effects = document["effects"].each()[:_EFFECTS_LIMIT]
    enchantments = (
        each for each in effects if is_enchantment(each) and each["origin"] and not each["disabled"].flag
    )
    changes = [
        change for each in enchantments if each["_id"].text not in offered for change in changes_of(each)
    ]
    changed = applied({"name": document["name"].raw, "system": system.raw}, changes)
    name = changed["name"].name.removesuffix(" (Martial Arts)")
    return ActorItem(document["_id"].text, document["type"].word, name, changed["system"], document)
