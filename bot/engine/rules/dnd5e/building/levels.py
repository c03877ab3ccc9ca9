"""Raises a character's level, and lists and makes the choices that their levels have left open."""

from dataclasses import replace

from bot.domain.dnd5e.characters import Build, ClassLevels
from bot.domain.dnd5e.names import ABILITIES, HP, LEVEL, PACT_SLOTS, PROFICIENCY, slots_line
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed, Phrase
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.building.choices import NO_ANSWERS, Answers, BuildChoice
from bot.engine.rules.dnd5e.building.class_choices import ask_open_levels, settled_build
from bot.engine.rules.dnd5e.building.growth import Growth, bare_sheet, spell_names
from bot.engine.rules.dnd5e.building.new_characters import buildable_class
from bot.engine.rules.dnd5e.building.progression import open_levels
from bot.engine.rules.dnd5e.class_levels import class_named
from bot.engine.rules.dnd5e.classes import TOP_LEVEL, classes
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.derived import derive, refreshed, stat_text
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.profiles import build_of, natural_score
from bot.engine.rules.dnd5e.scores import level_of
from bot.engine.rules.dnd5e.sheet_lines import line_of, score_in, score_text

_LEAST_TO_MULTICLASS = 13


def levelled_up(sheet: Sheet, class_name: str = "") -> Sheet:
    """Give a sheet one level higher, with its new HP, slots and features. At level 20 it is as it was.

    The level is in their highest class unless another is named, which may be new to them.
    """
    level = level_of(sheet)
    if level >= TOP_LEVEL:
        return sheet
    sheet = refreshed(sheet)
    if sheet.build and sheet.build.classes:
        name = class_name or max(sheet.build.classes, key=lambda each: each.level).name
        return refreshed(replace(sheet, build=_raised(sheet, sheet.build, name)))
    line = line_of(sheet, Section.STAT, LEVEL) or Entry(Section.STAT, LEVEL, position=len(sheet.entries) + 1)
    line = replace(line, text=stat_text(LEVEL, level + 1, line.text))
    return refreshed(replace(sheet, entries={**sheet.entries, line.key: line}))


def with_level_moved(sheet: Sheet, class_name: str) -> Sheet:
    """Move a level whose choices are not yet made to another class."""
    sheet = refreshed(sheet)
    build = build_of(sheet)
    latest = next((each for each in reversed(build.classes) if open_levels(each)), None)
    if latest is None:
        raise LongtaleError("{name} has no new level to move.", name=sheet.name)
    lowered = (replace(each, level=each.level - 1) if each is latest else each for each in build.classes)
    build = replace(build, classes=tuple(each for each in lowered if each.level))
    return refreshed(replace(sheet, build=_raised(sheet, build, class_name)))


def classes_open_to(sheet: Sheet) -> list[str]:
    """Name the classes that a level can be taken in: their own, and those whose prerequisites they meet."""
    build = build_of(sheet)
    own = {key_of(each.name): each.name for each in build.classes}
    others = (each.name for key, each in classes().items() if key not in own)
    return [*own.values(), *(name for name in others if not _unmet(sheet, build, name))]


def has_new_level(sheet: Sheet) -> bool:
    """Say whether they have a level that has not been settled, though it may bring nothing to choose."""
    return sheet.build is not None and any(map(open_levels, build_of(sheet).classes))


def open_choices(sheet: Sheet, answers: Answers = NO_ANSWERS) -> list[BuildChoice]:
    """List the choices that their levels have earned and they have not made."""
    return _grown(sheet, answers).asked if has_new_level(sheet) else []


def with_choices(sheet: Sheet, answers: Answers = NO_ANSWERS) -> Sheet:
    """Make the open choices, by these answers and otherwise by default."""
    if not has_new_level(sheet):
        return sheet
    sheet = refreshed(sheet)
    growth, entries = _grown(sheet, answers), dict(sheet.entries)
    for ability in ABILITIES:
        if more := growth.scores[ability] - natural_score(sheet, ability):
            line = line_of(sheet, Section.STAT, ability) or Entry(
                Section.STAT, ability, position=len(entries)
            )
            entries[line.key] = replace(line, text=score_text((score_in(line.text) or 10) + more))
    return refreshed(replace(sheet, build=growth.build, entries=entries))


def gained(sheet: Sheet) -> list[Phrase]:
    """Say what the levels that are not yet settled have brought, besides choices."""
    build = build_of(sheet)
    earlier = settled_build(build)
    if not has_new_level(sheet) or not earlier.classes:
        return []
    scores = {line.key: line for each in ABILITIES if (line := line_of(sheet, Section.STAT, each))}
    old, new = (replace(bare_sheet(each), entries=scores) for each in (earlier, build))
    was, now = derive(old), derive(new)
    counted = (HP, PROFICIENCY, *map(slots_line, range(1, 10)), PACT_SLOTS)
    found = [
        Phrase("{line} +{more}", line=name, more=now[name] - was.get(name, 0))
        for name in counted
        if now.get(name, 0) > was.get(name, 0)
    ]
    had = {each.name for each in features_of(old)}
    names = [each.name for each in features_of(new) if each.name not in had]
    names += sorted(spell_names(build) - spell_names(earlier))
    return [*found, *(Phrase("{feature}", feature=name) for name in names)]


def growth_of(sheet: Sheet, answers: Answers) -> Growth:
    """Take up a sheet's build and scores, to make choices for it."""
    scores = {each: natural_score(sheet, each) for each in ABILITIES}
    return Growth(
        build_of(sheet), scores, answers, carried=[each.name for each in sheet.section(Section.ITEM)]
    )


def _grown(sheet: Sheet, answers: Answers) -> Growth:
    growth = growth_of(sheet, answers)
    ask_open_levels(growth)
    return growth


def _raised(sheet: Sheet, build: Build, class_name: str) -> Build:
    held = {key_of(each.name): each for each in build.classes}
    name = class_name if key_of(class_name) in held else buildable_class(class_name).name
    if own := held.get(key_of(name)):
        raised = (replace(each, level=each.level + 1) if each is own else each for each in build.classes)
        return replace(build, classes=tuple(raised))
    if unmet := _unmet(sheet, build, name):
        raise LongtaleError(
            "To take a level of {class_name}, {name} needs {least} in {abilities}.",
            class_name=name,
            name=sheet.name,
            least=_LEAST_TO_MULTICLASS,
            abilities=Listed(unmet),
        )
    return replace(build, classes=(*build.classes, ClassLevels(name, 1, settled=0)))


def _unmet(sheet: Sheet, build: Build, new_class: str) -> list[str]:
    """List the abilities that are too low for a new class, which needs those of their present classes too."""
    unmet: list[str] = []
    for rules in filter(None, map(class_named, (*(each.name for each in build.classes), new_class))):
        low = [each for each in rules.primary if natural_score(sheet, each) < _LEAST_TO_MULTICLASS]
        if rules.name == "Fighter":  # either will do
            low = low[:1] if len(low) == len(rules.primary) else []
        unmet += low
    return list(dict.fromkeys(unmet))
