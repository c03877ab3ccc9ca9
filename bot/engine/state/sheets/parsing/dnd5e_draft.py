"""Gathers what a 5e sheet prints, box by box or line by line, and makes a character of it."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Belonging, Build, Character, ClassLevels, Feature
from bot.domain.dnd5e.names import ABILITIES, CONDITIONS, DAMAGE_TYPES, SIZES, SKILLS, modifier, save_line
from bot.domain.dnd5e.powers import Boons
from bot.engine.rules.dnd5e.class_levels import open_subclass
from bot.engine.rules.dnd5e.classes import TOP_LEVEL, classes, level_for_xp, species
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.sheets.entries import NOTES_LIMIT
from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedAttack, PrintedSpell, add_powers
from bot.engine.state.sheets.parsing.dnd5e_values import classes_in, cleaned, number_in, score_in, unique
from bot.engine.text import clip, one_line

FEATURE_LIMIT = 150
_FEATURE_TEXT = 1_500
_RANGES = {
    names.AC: range(1, 51),
    names.HP: range(1, 2001),
    names.TEMP_HP: range(1000),
    names.XP: range(10**7),
    names.LEVEL: range(1, TOP_LEVEL + 1),
    names.SPEED: range(301),
    names.PROFICIENCY: range(1, 13),
    names.SPELL_DC: range(5, 41),
    names.PASSIVE_PERCEPTION: range(1, 51),
}
_BONUS = range(-15, 41)
_BLANKS = frozenset(("", "none", "na", "milestone", "milestones"))
_OLDER_SPECIES = re.compile(r"half[- ]?(?:elf|orc)|(?:hill|mountain) dwarf|lightfoot|stout|variant", re.I)
_OTHER_CLASSES = {
    "Artificer": ClassLevels("Artificer", 0, hit_die=8, spell_ability="INT", casting="half up"),
    "Blood Hunter": ClassLevels("Blood Hunter", 0, hit_die=10, casting="none"),
}
_OTHER_SAVES = {"Artificer": ("CON", "INT"), "Blood Hunter": ("DEX", "INT")}


@dataclass(slots=True)
class SheetDraft:
    """A sheet that is being read. What cannot be read is listed, and what is missing is left to the rules."""

    source: str
    edition: Literal[2014, 2024] | None = None
    # By their names here: `name`, `class`, `subclass`, `species`, `background`, `size`, `hit dice`, `spell ability`.
    words: dict[str, str] = field(default_factory=dict)
    subclasses: dict[str, str] = field(default_factory=dict)  # by class
    scores: dict[str, int] = field(default_factory=dict)
    modifiers: dict[str, int] = field(default_factory=dict)  # of abilities whose score is not given
    shown: dict[str, int] = field(default_factory=dict)
    left: dict[str, int] = field(default_factory=dict)
    marked: set[str] = field(default_factory=set)  # the lines of saves and skills that are proficient
    expertise: set[str] = field(default_factory=set)
    # `training`, `tools`, `languages`, `masteries`, `resistances`, `immunities`, `vulnerabilities`, `conditions`.
    lists: dict[str, list[str]] = field(default_factory=dict)
    features: dict[str, Feature] = field(default_factory=dict)
    spells: list[PrintedSpell] = field(default_factory=list)
    attacks: list[PrintedAttack] = field(default_factory=list)
    items: list[Belonging] = field(default_factory=list)
    coins: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    not_understood: list[str] = field(default_factory=list)

    def word(self, what: str, text: str) -> None:
        """Keep a name, a class or the like, unless one has been read."""
        if key_of(text[:300]) not in _BLANKS:
            self.words.setdefault(what, one_line(text[:300]))

    def number(self, line: str, text: str) -> None:
        """Keep the value of a stat, or the maximum of a resource, unless one has been read."""
        number = self._read(line, text, _RANGES.get(line, _BONUS))
        if (
            number is not None
            and line == names.SPEED
            and re.search(r"\d ?m(?:et\w+)?\b", text)
            and "ft" not in text
        ):
            number = round(number / 1.5) * 5
        if number is not None:
            (self.left if line in (names.XP, names.TEMP_HP) else self.shown).setdefault(line, number)

    def remaining(self, line: str, text: str) -> None:
        """Keep what is left of a resource."""
        if (number := self._read(f"Current {line}", text, range(-1000, 2001))) is not None:
            self.left.setdefault(line, max(number, 0))

    def score(self, ability: str, *texts: str) -> None:
        """Keep an ability's score, or failing that its modifier."""
        if score := score_in(*texts):
            self.scores.setdefault(ability, score)
        elif (bonus := self._read(ability, " ".join(texts), range(-5, 11))) is not None:
            self.modifiers.setdefault(ability, bonus)

    def coin(self, coin: str, text: str) -> None:
        """Add to the purse."""
        if number := self._read(coin, text, range(10**9)):
            self.coins[coin] = self.coins.get(coin, 0) + number

    def item(self, name: str, count: int = 1, equipped: bool | None = None) -> None:
        """Add to the inventory. What is too long for a line goes in the notes too."""
        if len(name := one_line(name)) > NAME_LIMIT - 10:
            self.notes.append(name)
        if key_of(name) not in _BLANKS and count > 0:
            self.items.append(Belonging(clip(name, NAME_LIMIT - 10), min(count, 10**6), equipped))

    def feature(self, feature: Feature) -> None:
        """Add a feature, or fill in one of that name."""
        name = clip(one_line(feature.name), NAME_LIMIT)
        if key_of(name) in _BLANKS:
            return
        if name.lower() not in self.features and len(self.features) >= FEATURE_LIMIT:
            self.not_understood.append(f"Features past the first {FEATURE_LIMIT}")
            return
        old = self.features.get(name.lower(), replace(feature, name=name))
        counted = old if old.uses else feature
        self.features[name.lower()] = replace(
            old,
            text=clip(old.text or feature.text, _FEATURE_TEXT),
            power=old.power or feature.power,
            uses=counted.uses,
            refill=counted.refill,
        )

    def listed(self, what: str, *values: str) -> None:
        """Add to the languages, the tools or another of `lists`."""
        self.lists.setdefault(what, []).extend(clip(each, 60) for each in values)

    def defences(self, what: str, text: str) -> None:
        """Add resistances, immunities or vulnerabilities. One that is to no damage or condition is a note."""
        for each in filter(None, map(str.strip, re.split(r"[,;]| and ", cleaned(text)))):
            said = re.findall("[a-z]+", each.lower())
            known = [word for word in said if word in (*DAMAGE_TYPES, *CONDITIONS)]
            self.listed(what, *(f"nonmagical {word}" if "nonmagical" in text.lower() and word in
                                ("bludgeoning", "piercing", "slashing") else word for word in known))  # fmt: skip
            if not known and key_of(each) not in _BLANKS:
                self.note(what.capitalize(), each)

    def note(self, title: str, text: str) -> None:
        """Keep something that no rule reads."""
        if key_of(text[:100]) not in _BLANKS:
            self.notes.append(f"{title}: {one_line(text)}" if title else one_line(text))

    def character(self) -> Character:
        """Make the character."""
        levels = self._classes()
        scores = {each: self._score(each) for each in ABILITIES}
        bonus = self.shown.get(names.PROFICIENCY) or (sum(each.level for each in levels) + 7) // 4
        above = {
            line: self.shown[line] - modifier(scores[ability])
            for line, ability in (*SKILLS.items(), *((save_line(each), each) for each in ABILITIES))
            if line in self.shown
        }
        marked = (self.marked | self.expertise) & SKILLS.keys()
        # A sheet that prints every skill and marks some has said it all. Elsewhere the numbers tell.
        is_told = bool(marked) and all(each in above for each in SKILLS)
        skills = [each for each in SKILLS if each in marked or (above.get(each, 0) >= bonus and not is_told)]
        kind = self.words.get("species", "")
        usual = next((each for key, each in species().items() if key in key_of(kind)), None)
        lists = {what: unique(values)[:60] for what, values in self.lists.items()}
        edition = self.edition or (2014 if _OLDER_SPECIES.search(kind) else 2024)
        edition = 2024 if lists.get("masteries") else edition
        lineages = usual.lineages if usual else ()
        speeds = (each.speed for each in lineages if each.speed and key_of(each.name) in key_of(kind))
        build = Build(
            classes=levels,
            edition=edition,
            species=clip(kind, 60),
            background=clip(self.words.get("background", ""), 60),
            size=next(
                (each for each in SIZES if each in self.words.get("size", "").lower()),
                usual.sizes[0] if usual else "medium",
            ),
            speed=next(speeds, usual.speed if usual else 30),
            saves=self._saves(levels[0].name, above, bonus),
            skills=tuple(skills),
            expertise=tuple(
                each for each in skills if each in self.expertise or above.get(each, 0) >= 2 * bonus
            ),
            training=lists.get("training", ()),
            tools=lists.get("tools", ()),
            languages=lists.get("languages", ()),
            masteries=lists.get("masteries", ()),
            features=tuple(self.features.values()),
            boons=Boons(
                resistances=lists.get("resistances", ()),
                immunities=lists.get("immunities", ()),
                vulnerabilities=lists.get("vulnerabilities", ()),
            ),
        )
        notes = "\n".join(unique(self.notes))
        if len(notes) > NOTES_LIMIT:
            self.not_understood.append(f"Notes past the first {NOTES_LIMIT:,} characters")
        character = Character(
            name=clip(self.words.get("name", ""), NAME_LIMIT),
            source=self.source,
            build=build,
            scores=scores,
            items=self.items,
            coins=self.coins,
            shown={line: number for line, number in self.shown.items() if line != names.LEVEL},
            left={line: min(number, self.shown.get(line, number)) for line, number in self.left.items()},
            conditions=list(lists.get("conditions", ())),
            notes=clip(notes, NOTES_LIMIT),
            not_understood=self.not_understood,
        )
        add_powers(character, self.spells, self.attacks, bonus)
        return character

    def _read(self, what: str, text: str, allowed: range) -> int | None:
        number = number_in(text)
        if number is not None and number in allowed:
            return number
        if number or (number is None and key_of(text[:100]) not in _BLANKS):
            self.not_understood.append(f"{what}: {clip(one_line(text), 60)}")
        return None

    def _score(self, ability: str) -> int:
        if ability in self.scores:
            return self.scores[ability]
        score = max(10 + 2 * self.modifiers.get(ability, 0), 1)
        lack = "only a modifier" if ability in self.modifiers else "no score"
        self.not_understood.append(f"{ability} has {lack}, so it is {score}")
        return score

    def _saves(self, first_class: str, above: dict[str, int], bonus: int) -> tuple[str, ...]:
        lines = {each: save_line(each) for each in ABILITIES}
        # An aura or a cloak raises all six.
        least = min(above.get(line, 0) for line in lines.values())
        usual = classes().get(key_of(first_class))
        return (
            tuple(each for each, line in lines.items() if line in self.marked)
            or tuple(
                each for each, line in lines.items() if line in above and above[line] - max(least, 0) >= bonus
            )
            or (usual.saves if usual else _OTHER_SAVES.get(first_class, ()))
        )

    def _classes(self) -> tuple[ClassLevels, ...]:
        typed = self.words.get("class", "")
        read = classes_in(typed) or [(ClassLevels(clip(cleaned(typed), 40) or "Adventurer", 0), "")]
        dice = [(int(count or 0), int(sides)) for count, sides in
                re.findall(r"(\d{0,2}) ?d(6|8|10|12)\b", self.words.get("hit dice", "").lower())]  # fmt: skip
        total = self.shown.get(names.LEVEL) or sum(count for count, _ in dice)
        unlevelled = [each for each, _ in read if not each.level]
        if unlevelled and not total:
            total = level_for_xp(self.left.get(names.XP, 0))
            self.not_understood.append(f"No level is given, so it is {max(total, len(read))}")
        elif len(unlevelled) > 1:
            self.not_understood.append("The levels in each class are not given, so they are shared evenly")
        share, odd = divmod(total - sum(each.level for each, _ in read), len(unlevelled) or 1)
        levels: list[ClassLevels] = []
        for each, beside in read:
            level = each.level or max(share + (odd if each is unlevelled[0] else 0), 1)
            room = TOP_LEVEL - sum(it.level for it in levels)
            if level > room:
                self.not_understood.append(f"{each.name} {level}: there are {TOP_LEVEL} levels at most")
            if room:
                levels.append(
                    self._class(replace(each, level=min(level, room)), beside, dice, is_first=not levels)
                )
        return tuple(levels)

    def _class(
        self, read: ClassLevels, beside: str, dice: list[tuple[int, int]], *, is_first: bool
    ) -> ClassLevels:
        kind = self.words.get("species", "")
        beside = one_line(re.sub(re.escape(kind), "", beside, flags=re.I)) if kind else beside
        named = self.subclasses.get(read.name) or (self.words.get("subclass", "") if is_first else "")
        read = replace(read, subclass=clip(read.subclass or named or beside, 60))
        if key_of(read.name) in classes():
            # A form has no box for it, so it is often among the features.
            listed = (replace(read, subclass=each.name) for each in self.features.values())
            read = read if read.subclass else next(filter(open_subclass, listed), read)
            if re.search("eldritch knight|arcane trickster", read.subclass, re.I):
                return replace(read, casting="third", spell_ability="INT")
            return read
        if other := _OTHER_CLASSES.get(read.name):
            return replace(other, level=read.level, subclass=read.subclass)
        lack = "No class is given" if read.name == "Adventurer" else f"The rules have no class {read.name}"
        self.not_understood.append(f"{lack}, so only what the sheet shows is used")
        sides = next((sides for count, sides in dice if count in (0, read.level)), 8)
        return replace(read, hit_die=sides, casting="none", spell_ability=self.words.get("spell ability", ""))
