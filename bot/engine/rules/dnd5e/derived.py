"""Keeps the lines that the rules derive in step with the rest of a sheet.

A line moves by as much as its derived number does, so one that was imported or set by hand keeps its difference.
"""

from collections.abc import Mapping
from dataclasses import replace

from bot.domain.dnd5e.characters import Refill
from bot.domain.dnd5e.names import (
    ABILITIES,
    CLASS,
    LEVEL,
    PACT_SLOTS,
    PASSIVE_PERCEPTION,
    PROFICIENCY,
    SPEED,
    XP,
)
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.class_levels import (
    class_line,
    read_class_line,
)
from bot.engine.rules.dnd5e.classes import xp_for_level
from bot.engine.rules.dnd5e.formulas import (
    INSPIRATION,
    SIGNED,
    SLOT_LINES,
    STATS,
    derived_counters,
    derived_resources,
    derived_stats,
)
from bot.engine.rules.dnd5e.profiles import Profile, checksum, natural_score, profile_of
from bot.engine.rules.dnd5e.sheet_limits import MOST_RESOURCES, MOST_STATS
from bot.engine.rules.dnd5e.sheet_lines import (
    NUMBER,
    line_of,
    number_in,
    score_in,
    score_text,
    text_of,
)


def derive(sheet: Sheet) -> dict[str, int]:
    """Give what the rules make of each derived line: a stat's value, or a resource's maximum."""
    return _derive(sheet, profile_of(sheet))


def refills(sheet: Sheet) -> dict[str, Refill]:
    """Say when each of a sheet's resources comes back. One that no rest restores, such as XP, is left out."""
    counters = {fold(name): refill for name, (_, refill) in derived_counters(profile_of(sheet)).items()}
    counters |= {fold(name): Refill.LONG_REST for name in SLOT_LINES} | {fold(PACT_SLOTS): Refill.SHORT_REST}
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
    number = f"{value:+}" if name in SIGNED else str(max(value, 0))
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
                self._put(replace(line, text=stat_text(name, moved, line.text)))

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
            self._put(replace(line, text=text))

    def write_scores(self, who: Profile) -> None:
        """Write each score as `16 (+3)`. What is derived of a score is how much an item adds to it."""
        for ability, score in zip(ABILITIES, who.scores, strict=True):
            line, text = line_of(self.sheet, Section.STAT, ability), score_text(score)
            if line is None and not self.sheet.derived:
                self._add(Entry(Section.STAT, ability, text=text))
            elif line is None or score_in(line.text) is None:
                continue
            elif line.text != text:
                self._put(replace(line, text=text))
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
        self._put(replace(line, count=count, maximum=maximum))

    def _put(self, line: Entry) -> None:
        self.entries[line.key] = line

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
    found = {**derived_stats(who), **derived_resources(who)}
    # Passive Perception follows a Perception that was set by hand.
    written = number_in(text_of(sheet, "Perception"))
    if written is not None:
        found[PASSIVE_PERCEPTION] += written - sheet.derived.get("Perception", found["Perception"])
    return found
