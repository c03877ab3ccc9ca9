"""All that the rules need to know of a sheet, as one value that what follows from it can be cached by."""

import re
import zlib
from dataclasses import dataclass, replace

from bot.domain.dnd5e.characters import Build, ClassLevels, Feature, KnownSpell
from bot.domain.dnd5e.names import ABILITIES, CLASS, LEVEL, PROFICIENCY, SPELL_DC, STOWED, modifier
from bot.domain.dnd5e.powers import Boons
from bot.domain.state import Section, Sheet
from bot.engine.rules.dnd5e.class_levels import (
    ALL_TRAINING,
    at_level,
    casting_ability,
    class_line,
    class_named,
    read_class_line,
)
from bot.engine.rules.dnd5e.classes import TOP_LEVEL
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.sheet_lines import mark_of, number_in, score_in, text_of, unmarked

MENTAL = ("INT", "WIS", "CHA")


@dataclass(frozen=True, slots=True)
class Profile:
    """A character as their sheet stands. One typed by hand has the build that its lines suggest."""

    build: Build
    level: int
    proficiency: int
    scores: tuple[int, ...]  # STR to CHA, as items leave them
    items: tuple[str, ...]  # the names of the lines that are in use
    stowed: tuple[str, ...]
    spell_dc: int | None  # as its line has it

    @property
    def is_older(self) -> bool:
        """Whether they follow the 2014 rules."""
        return self.build.is_older

    @property
    def spell_ability(self) -> str:
        """The ability of their first class that casts, or of their spells, or else their best."""
        said = [casting_ability(each, self.build.edition) for each in self.build.classes]
        said += [each.ability for each in self.build.spells]
        return next((each for each in said if each in ABILITIES), max(MENTAL, key=self.modifier))

    def modifier(self, ability: str) -> int:
        """Give an ability's modifier. No ability adds nothing."""
        return modifier(self.scores[ABILITIES.index(ability)]) if ability in ABILITIES else 0

    def dc(self, ability: str) -> int:
        """Give the DC of a save against what they do with an ability."""
        return 8 + self.proficiency + self.modifier(ability)

    def casting_dc(self, ability: str) -> int:
        """Give the DC of their spells that use an ability."""
        return self.spell_dc if self.spell_dc and ability == self.spell_ability else self.dc(ability)

    def class_level(self, name: str) -> int:
        """Count their levels in a class."""
        wanted = class_named(name)
        return sum(
            each.level
            for each in self.build.classes
            if (class_named(each.name) is wanted if wanted else key_of(each.name) == key_of(name))
        )

    def chose(self, name: str) -> bool:
        """Say whether a feature is among those that their build lists."""
        key = feature_key(name)
        return any(feature_key(each.name) == key for each in self.build.features)

    def line_for(self, item: str) -> str:
        """Name the line in use that is this item, or nothing."""
        return line_among(self.items, item)


def profile_of(sheet: Sheet) -> Profile:
    """Read a sheet."""
    build = build_of(sheet)
    level = sum(each.level for each in build.classes) or _written_level(sheet) or sheet.derived.get(LEVEL, 1)
    carried = sorted(
        (each.position, each.name)
        for each in sheet.entries.values()
        if each.section is Section.ITEM and each.audience is None and each.count > 0
    )
    items = tuple(name for _, name in carried if mark_of(name) != STOWED)
    least = [each for boons in given_boons(build, items) for each in boons.scores]
    scores = tuple(
        max([natural_score(sheet, ability), *(score for which, score in least if which == ability)])
        for ability in ABILITIES
    )
    proficiency, written = proficiency_at(level), number_in(text_of(sheet, PROFICIENCY))
    if written is not None:
        proficiency += written - sheet.derived.get(PROFICIENCY, proficiency)
    stowed = tuple(name for _, name in carried if mark_of(name) == STOWED)
    return Profile(build, level, proficiency, scores, items, stowed, number_in(text_of(sheet, SPELL_DC)))


def build_of(sheet: Sheet) -> Build:
    """Give the sheet's build, following whatever has been written on its Class and Level lines since it was saved."""
    build = sheet.build or _suggested_build(sheet)
    levels, text = build.classes, text_of(sheet, CLASS)
    if text and checksum(text) != sheet.derived.get(CLASS) and text != class_line(levels):
        levels = read_class_line(text, levels) or levels
    level = _written_level(sheet)
    is_rewritten = level and level != sheet.derived.get(LEVEL)
    levels = at_level(levels, level if is_rewritten else sum(each.level for each in levels))
    if levels == build.classes:
        return build
    # Saves that came with a first class go with it.
    was = _first_saves(build.classes)
    saves = () if was != _first_saves(levels) and set(build.saves) == was else build.saves
    return replace(build, classes=levels, saves=saves)


def natural_score(sheet: Sheet, ability: str) -> int:
    """Give a score without what an item adds to it. One that is not on the sheet is 10."""
    written = score_in(text_of(sheet, ability))
    return 10 if written is None else max(written - sheet.derived.get(ability, 0), 1)


def proficiency_at(level: int) -> int:
    """Give the proficiency bonus of a level."""
    return 2 + (level - 1) // 4


def checksum(text: str) -> int:
    """Make a number of the Class line, so that `Sheet.derived` can tell when someone has rewritten it."""
    return zlib.crc32(text.encode(errors="replace"))


def given_boons(build: Build, items: tuple[str, ...]) -> list[Boons]:
    """List the boons that depend on nothing else: the build's own, and those of the items in use."""
    found = (find_item(name) for name in items)
    return [
        build.boons,
        *(each.boons for each in build.features if each.kind != "item" or line_among(items, each.name)),
        *(each.boons for each in found if each and each.kind != "potion"),
    ]


def line_among(items: tuple[str, ...], name: str) -> str:
    """Find an item among the names of lines, with or without what either has in brackets after it."""
    wanted = unmarked(name).casefold()
    names = [(unmarked(each).casefold(), each) for each in items]
    exact = (each for own, each in names if own == wanted)
    near = (each for own, each in names if own.startswith(f"{wanted} (") or wanted.startswith(f"{own} ("))
    return next(exact, "") or next((each for each in near if find_item(each) == find_item(name)), "")


def _first_saves(levels: tuple[ClassLevels, ...]) -> set[str]:
    rules = class_named(levels[0].name) if levels else None
    return set(rules.saves if rules else ())


def _written_level(sheet: Sheet) -> int:
    level = number_in(text_of(sheet, LEVEL))
    return 0 if level is None else min(max(level, 1), TOP_LEVEL)


def _suggested_build(sheet: Sheet) -> Build:
    def listed(*names: str) -> list[str]:
        values = ",".join(text_of(sheet, name) for name in names)
        return [each.strip() for each in re.split(r"[,;](?![^()]*\))", values) if each.strip()]

    return Build(
        species=text_of(sheet, "Species") or text_of(sheet, "Race"),
        training=ALL_TRAINING,
        features=tuple(map(Feature, listed("Features", "Feats", "Traits", "Fighting Style"))),
        spells=tuple(map(KnownSpell, listed("Cantrips", "Spells"))),
    )
