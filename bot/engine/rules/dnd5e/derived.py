"""What the rules make of a character's lines: AC, HP, saves, skills, slots and counters.

A line moves by as much as its derived number does, so one that was imported or set by hand keeps its difference.
"""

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
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.ancestry import ancestry
from bot.engine.rules.dnd5e.armour import outfit
from bot.engine.rules.dnd5e.baked_boons import baked_total
from bot.engine.rules.dnd5e.class_levels import (
    class_line,
    class_named,
    hit_die,
    pact_slots,
    read_class_line,
    spell_slots,
)
from bot.engine.rules.dnd5e.classes import xp_for_level
from bot.engine.rules.dnd5e.features import all_boons, features, has
from bot.engine.rules.dnd5e.profiles import Profile, checksum, natural_score, proficiency_at, profile_of
from bot.engine.rules.dnd5e.sheet_lines import (
    NUMBER,
    line_of,
    number_in,
    score_in,
    score_text,
    text_of,
    unmarked,
)
from bot.engine.rules.dnd5e.spellcasting import known_spells
from bot.engine.rules.stat_names import synonyms

INSPIRATION = "Inspiration"
# The limits of bot/engine/state, which is above the rules.
NAME_LIMIT, MOST_RESOURCES, MOST_STATS = 80, 60, 100
_SIGNED = frozenset({INITIATIVE, PROFICIENCY, SPELL_ATTACK, *map(save_line, ABILITIES), *SKILLS})
STATS = _SIGNED | {AC, LEVEL, SPEED, PASSIVE_PERCEPTION, SPELL_DC}
_SLOTS = tuple(map(slots_line, range(1, 10)))
_RESERVED = frozenset(
    each
    for name in (*STATS, *ABILITIES, *_SLOTS, CLASS, HP, TEMP_HP, XP, PACT_SLOTS, INSPIRATION)
    for each in synonyms(name)
)


def derive(sheet: Sheet) -> dict[str, int]:
    """Give what the rules make of each derived line: a stat's value, or a resource's maximum."""
    return _derive(sheet, profile_of(sheet))


def refills(sheet: Sheet) -> dict[str, Refill]:
    """Say when each of a sheet's resources comes back. One that no rest restores, such as XP, is left out."""
    counters = {fold(name): refill for name, (_, refill) in _counters(profile_of(sheet)).items()}
    counters |= {fold(name): Refill.LONG_REST for name in _SLOTS} | {fold(PACT_SLOTS): Refill.SHORT_REST}
    found = {}
    for line in sheet.section(Section.RESOURCE):
        name = fold(line.name)
        if name in counters or line.is_health or name.startswith("hit dice"):
            found[line.name] = counters.get(name, Refill.LONG_REST)
    return found


def refreshed(sheet: Sheet) -> Sheet:
    """Move a sheet's derived lines after a change of level, score, build or belongings. With none, it is the same."""
    if sheet.build is None:
        return sheet
    who = profile_of(sheet)
    now = _derive(sheet, who)
    lines = _Lines(sheet)
    for name, value in now.items():
        lines.move(name, value)
        if name == LEVEL:
            lines.write_class(who)
        elif name == PROFICIENCY:
            lines.write_scores(who)
    for name in sheet.derived:
        if name not in now and name not in (CLASS, *ABILITIES):
            lines.retire(name)
    if lines.entries == sheet.entries and lines.derived == sheet.derived and who.build is sheet.build:
        return sheet
    return replace(sheet, entries=lines.entries, derived=lines.derived, build=who.build)


def stat_text(name: str, value: int, old: str = "") -> str:
    """Write a derived stat's value. Whatever else its `old` text said stays: `30 ft, fly 50 ft`."""
    number = f"{value:+}" if name in _SIGNED else str(max(value, 0))
    if NUMBER.search(old):
        return NUMBER.sub(number, old, count=1)
    return f"{number} ft" if name == SPEED else number


class _Lines:
    """A sheet's lines while they are being brought up to date."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.entries = dict(sheet.entries)
        self.derived: dict[str, int] = {}

    def move(self, name: str, value: int) -> None:
        """Move a line by as much as its derived number has, or add it if that is new."""
        self.derived[name] = value
        was = self.sheet.derived.get(name)
        if was == value and name != LEVEL:
            return
        line = line_of(self.sheet, Section.STAT if name in STATS else Section.RESOURCE, name)
        if line is None:
            if was is None:
                self._add(_new_line(name, value, self.derived))
        elif line.section is Section.RESOURCE:
            self._resize(line, 0 if was is None else value - was, counts_up=name == XP)
        elif (written := number_in(line.text)) is not None:
            moved = value if name == LEVEL else written if was is None else written + value - was
            if moved != written:
                self._put(line, replace(line, text=stat_text(name, moved, line.text)))

    def retire(self, name: str) -> None:
        """Take from a line all that the rules once gave it."""
        line = line_of(self.sheet, Section.STAT if name in STATS else Section.RESOURCE, name)
        if line is None or any(fold(each) == fold(name) for each in self.derived):
            return
        if line.section is Section.STAT:
            del self.entries[line.key]
        else:
            self._resize(line, -self.sheet.derived[name])

    def write_class(self, who: Profile) -> None:
        """Write the Class line, unless it says something that could not be read."""
        text, line = class_line(who.build.classes), line_of(self.sheet, Section.STAT, CLASS)
        if not text:
            return
        self.derived[CLASS] = checksum(text)
        was = self.sheet.derived.get(CLASS)
        if line is None:
            if was is None:
                self._add(Entry(Section.STAT, CLASS, text=text))
        elif line.text != text and (
            checksum(line.text) == was or read_class_line(line.text, who.build.classes)
        ):
            self._put(line, replace(line, text=text))

    def write_scores(self, who: Profile) -> None:
        """Write each score as `16 (+3)`. What is derived of a score is how much an item adds to it."""
        for ability, score in zip(ABILITIES, who.scores, strict=True):
            line, text = line_of(self.sheet, Section.STAT, ability), score_text(score)
            if line is None and not self.sheet.derived:
                self._add(Entry(Section.STAT, ability, text=text))
            elif line is None or score_in(line.text) is None:
                continue
            elif line.text != text:
                self._put(line, replace(line, text=text))
            if raised := score - natural_score(self.sheet, ability):
                self.derived[ability] = raised

    def _resize(self, line: Entry, more: int, *, counts_up: bool = False) -> None:
        if not more:
            return
        maximum = max(line.maximum + more, int(line.is_health or counts_up))
        if maximum <= 0:
            del self.entries[line.key]
            return
        stays = counts_up or (line.is_health and line.count == 0)
        count = line.count if stays else max(line.count + more, int(line.is_health))
        self._put(line, replace(line, count=count, maximum=maximum))

    def _put(self, old: Entry, new: Entry) -> None:
        self.entries[old.key] = new

    def _add(self, line: Entry) -> None:
        most = MOST_RESOURCES if line.section is Section.RESOURCE else MOST_STATS
        if sum(each.section is line.section for each in self.entries.values()) < most:
            position = max((each.position for each in self.entries.values()), default=0) + 1
            self.entries[line.key] = replace(line, position=position)


def _new_line(name: str, value: int, derived: Mapping[str, int]) -> Entry:
    if name in STATS:
        return Entry(Section.STAT, name, text=stat_text(name, value))
    count = xp_for_level(derived[LEVEL]) if name == XP else 0 if name == INSPIRATION else value
    return Entry(Section.RESOURCE, name, count, value)


def _derive(sheet: Sheet, who: Profile) -> dict[str, int]:
    found = {**_stats(who), **_resources(who)}
    # Passive Perception follows a Perception that was set by hand.
    written = number_in(text_of(sheet, "Perception"))
    if written is not None:
        found[PASSIVE_PERCEPTION] += written - sheet.derived.get("Perception", found["Perception"])
    return found


@lru_cache(maxsize=256)
def _stats(who: Profile) -> Mapping[str, int]:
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
def _resources(who: Profile) -> Mapping[str, int]:
    build = who.build
    dice = [hit_die(each) for each in build.classes for _ in range(each.level)] or [8] * who.level
    gained = (sides // 2 + 1 if at else sides for at, sides in enumerate(dice))
    hp = sum(max(each + who.modifier("CON"), 1) for each in gained)
    hp += who.level * baked_total(all_boons(who).modifiers, "hp per level")
    if has(who, "Draconic Resilience") and (sorcerer := who.class_level("Sorcerer")):
        hp -= who.level - sorcerer
    found = {HP: max(hp, 1), **dict(zip(_SLOTS, spell_slots(build.classes, build.edition), strict=False))}
    if pact := pact_slots(build.classes, build.edition)[0]:
        found[PACT_SLOTS] = pact
    found |= {name: uses for name, (uses, _) in _counters(who).items()}
    found |= {hit_dice_line(sides): count for sides, count in Counter(dice).items()}
    return found | {XP: xp_for_level(who.level + 1), INSPIRATION: 1}


@lru_cache(maxsize=256)
def _counters(who: Profile) -> Mapping[str, tuple[int, Refill]]:
    """List the counters of features and of spells' free uses. An item keeps its charges while it is stowed."""
    unpacked = replace(who, items=(*who.items, *map(unmarked, who.stowed)), stowed=())
    counted = [(each.name, each.uses, each.refill) for each in features(who) if each.kind != "item"]
    counted += [(each.name, each.free_uses, Refill.LONG_REST) for each in known_spells(who)]
    counted += [(each.name, each.uses, each.refill) for each in features(unpacked) if each.kind == "item"]
    found: dict[str, tuple[int, Refill]] = {}
    taken = {"", *_RESERVED}
    for name, uses, refill in counted:
        if uses > 0 and len(name) <= NAME_LIMIT and fold(name) not in taken:
            taken.add(fold(name))
            found[name] = (uses, refill)
    return found
