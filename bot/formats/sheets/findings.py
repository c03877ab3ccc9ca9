"""Gathers what a reader finds in a character's JSON, and makes a `Character` of it with every number in bounds."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from typing import Literal

from bot.domain.dnd5e.characters import Belonging, Build, Character, Feature, KnownSpell, ShownAttack
from bot.domain.dnd5e.names import ABILITIES, HP
from bot.domain.dnd5e.spells import Spell
from bot.domain.words import fold
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.derived import derive
from bot.engine.rules.dnd5e.equipment import find_item, item_like, items
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.sheet_limits import NOTES_LIMIT
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.text import clip, one_line
from bot.formats.sheets.loose_json import NAME_LIMIT
from bot.formats.sheets.own_features import USES_LIMIT, FoundFeature, is_filler, kept_features, kept_of_item
from bot.formats.sheets.own_spells import ItemSpell, own_spell
from bot.formats.sheets.rich_text import plain_text

Casting = Literal["", "none", "full", "half", "half up", "third", "pact"]

CLASSES_LIMIT = 13
FEATURES_LIMIT = 200
ITEMS_LIMIT = 500
SPELLS_LIMIT = 400
ATTACKS_LIMIT = 40
DOUBTS_LIMIT = 20
ABILITY_WORDS = dict(
    zip(
        ABILITIES,
        ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"),
        strict=True,
    )
)
_LIST_LIMIT = 60  # of tools, languages and the like
_LARGEST = 9_999  # of a final number
_HIT_DICE = (4, 6, 8, 10, 12, 20)
_TRAINING = {
    "light": "light", "lightarmor": "light", "medium": "medium", "mediumarmor": "medium", "heavy": "heavy",
    "heavyarmor": "heavy", "shield": "shield", "shields": "shield", "simple": "simple", "simpleweapons": "simple",
    "martial": "martial", "martialweapons": "martial",
}  # fmt: skip


def within(number: int, least: int, most: int) -> int:
    """Bring a number within bounds."""
    return min(max(number, least), most)


class SheetFindings:
    """What has been read of one character so far."""

    def __init__(self, source: str, name: str, scores: Mapping[str, int]) -> None:
        self.shown: dict[str, int] = {}
        self.left: dict[str, int] = {}
        self.spent: Counter[str] = Counter()  # of resources whose maximum may be left to the rules
        self.coins: dict[str, int] = {}
        self.tools: list[str] = []
        self.languages: list[str] = []
        self.unaided_scores: dict[str, int] = {}  # as they would be without an item that sets them
        self._character = Character(name=name, source=source, scores=scores)
        self._training: list[str] = []
        self._features: list[FoundFeature] = []
        self._magic_items: dict[str, FoundFeature] = {}
        self._spells: dict[str, KnownSpell] = {}

    def doubt(self, what: str) -> None:
        """Note something that was not understood."""
        doubts, what = self._character.not_understood, clip(one_line(what), 150)
        if what not in doubts and len(doubts) < DOUBTS_LIMIT:
            doubts.append(what)

    def add_note(self, heading: str, markup: str) -> None:
        """Add a paragraph to the character's notes."""
        if text := plain_text(markup, NOTES_LIMIT):
            self._character.notes = f"{self._character.notes}\n{heading}: {text}".strip()

    def add_condition(self, name: str, level: int = 0) -> None:
        """Add a condition. Only exhaustion has a level."""
        self._character.conditions.append(f"{name} {within(level, 1, 6)}" if name == "exhaustion" else name)

    def add_training(self, name: str) -> None:
        """Add a proficiency, if it is with a kind of armour or weapon."""
        if trained := _TRAINING.get(key_of(name)) or _weapon_named(name):
            self._training.append(trained)

    def add_item(self, name: str, count: int | None, *, equipped: bool | None = None) -> None:
        """Add a line to the inventory. With no count, there is one."""
        if name and self._has_room(self._character.items, ITEMS_LIMIT, "Items"):
            self._character.items.append(Belonging(name, 1 if count is None else max(count, 0), equipped))

    def add_attack(self, attack: ShownAttack) -> None:
        """Add an attack with its final numbers."""
        attacks, attack = self._character.attacks, replace(attack, to_hit=within(attack.to_hit, -20, 40))
        if attack.name and attack not in attacks and self._has_room(attacks, ATTACKS_LIMIT, "Attacks"):
            attacks.append(attack)

    def add_feature(self, feature: Feature, *, spent: int = 0, part_of: str = "") -> None:
        """Add a feature, a trait or a feat, whether or not the rules know it."""
        if (
            fold(feature.name)
            and not is_filler(feature)
            and self._has_room(self._features, FEATURES_LIMIT, "Features")
        ):
            self._features.append(FoundFeature(_bounded(feature), spent, part_of))

    def add_magic_item(self, feature: Feature, casts: Iterable[ItemSpell] = (), *, spent: int = 0) -> None:
        """Add what an item of the inventory does, and the spells that it casts."""
        if fold(feature.name) and self._has_room(self._magic_items, FEATURES_LIMIT, "Magic items' texts"):
            found = FoundFeature(
                _bounded(feature), spent, casts=tuple(each for each in casts if each.spell.name)[:20]
            )
            self._magic_items.setdefault(fold(feature.name), found)

    def add_spell(
        self,
        spell: Spell,
        *,
        is_older: bool = False,
        prepared: bool = True,
        ability: str = "",
        free_uses: int = 0,
        spent: int = 0,
    ) -> None:
        """Add a spell. One that is listed twice, as it is for its free casts, is kept once."""
        name = (find_spell(spell.name) or spell).name
        if not fold(name) or not self._has_room(self._spells, SPELLS_LIMIT, "Spells"):
            return
        free_uses = within(free_uses, -1, USES_LIMIT) if spell.level else 0
        if free_uses > 0:
            self.spent[name] += spent
        first = self._spells.get(fold(name))
        if first is None:
            own = own_spell(spell, is_older=is_older)
            self._spells[fold(name)] = KnownSpell(name, prepared or not spell.level, ability, free_uses, own)
        else:
            free_uses = -1 if -1 in (first.free_uses, free_uses) else first.free_uses + free_uses
            self._spells[fold(name)] = replace(
                first, prepared=first.prepared or prepared, free_uses=free_uses
            )

    def character(self, build: Build) -> Character:
        """Make the character, given their classes, species and proficiencies."""
        character, build = self._character, self._filled(build)
        bare = tuple(Feature(each.feature.name, each.feature.kind) for each in self._features)
        granted, known = (
            features_of(sheet_of(Character(build=replace(build, features=each), scores=character.scores)))
            for each in ((), bare)
        )
        kept = kept_features(self._features, granted, known)
        for item in self._magic_items.values():
            kept += kept_of_item(item, is_older=build.edition == 2014)
        set_by_items = {pair for each in kept for pair in each.feature.boons.scores}
        character = replace(
            character,
            build=replace(build, features=tuple(each.feature for each in kept)),
            scores={
                ability: min(self.unaided_scores.get(ability, score), score)
                if (ability, score) in set_by_items
                else score
                for ability, score in character.scores.items()
            },
            coins={coin: count for coin, count in self.coins.items() if count > 0},
            shown={
                name: within(number, 1 if name == HP else -_LARGEST, _LARGEST)
                for name, number in self.shown.items()
            },
        )
        most = derive(sheet_of(replace(character, not_understood=[]))) | character.shown
        left = {name: most[name] - spent for name, spent in self.spent.items() if spent > 0 and name in most}
        left |= {
            each.feature.name: each.feature.uses - each.spent
            for each in kept
            if each.feature.uses and each.spent > 0
        }
        left |= {name: count for name, count in self.left.items() if count != most.get(name, 0)}
        character.left = {name: max(count, 0) for name, count in left.items()}
        return character

    def _filled(self, build: Build) -> Build:
        usual = next((each.spell_ability for each in build.classes if each.spell_ability), "")
        return replace(
            build,
            classes=tuple(
                each if each.hit_die in _HIT_DICE else replace(each, hit_die=0) for each in build.classes
            ),
            speed=within(build.speed, 0, 999),
            training=_distinct(self._training),
            tools=_distinct(self.tools),
            languages=_distinct(self.languages),
            masteries=_distinct(map(_weapon_named, build.masteries)),
            spells=tuple(
                replace(each, ability="") if each.ability == usual else each for each in self._spells.values()
            ),
        )

    def _has_room(self, things: Sized, limit: int, what: str) -> bool:
        if len(things) >= limit:
            self.doubt(f"{what} past the first {limit}")
        return len(things) < limit


def renamed_item(original: str, name: str) -> str:
    """Name an item that its owner has renamed so that the rules still know what it is: `Betsy (Longsword)`."""
    item = item_like(original)
    is_known = item is not None and bool(item.weapon or item.armour or item.rarity)
    if not is_known or item_like(name) == item:
        return name
    return f"{clip(name, max(NAME_LIMIT - len(original) - 3, 10))} ({original})"[:NAME_LIMIT]


def _weapon_named(name: str) -> str:
    item = items().get(key_of(name)) or find_item(name)
    return item.name if item and item.weapon else ""


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (clip(one_line(each), NAME_LIMIT) for each in names))))[
        :_LIST_LIMIT
    ]


def _bounded(feature: Feature) -> Feature:
    return replace(feature, name=clip(feature.name, NAME_LIMIT), uses=within(feature.uses, 0, USES_LIMIT))
