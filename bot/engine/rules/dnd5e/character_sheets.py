"""Draws up the sheet of a character that a file or the builder gives."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import combinations

from bot.domain.dnd5e.characters import Belonging, Build, Character
from bot.domain.dnd5e.names import (
    ABILITIES,
    AC,
    COINS,
    HP,
    LEVEL,
    PASSIVE_PERCEPTION,
    PROFICIENCY,
    STOWED,
    TEMP_HP,
    WORN,
    XP,
)
from bot.domain.dnd5e.powers import NO_BOONS
from bot.domain.state import EntityKind, Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.armour import outfit_of, training
from bot.engine.rules.dnd5e.derived import derive, refreshed, stat_text
from bot.engine.rules.dnd5e.equipment import Item, item_like
from bot.engine.rules.dnd5e.formulas import STATS
from bot.engine.rules.dnd5e.profiles import build_of, line_among, profile_of
from bot.engine.rules.dnd5e.sheet_limits import (
    LARGEST,
    MOST_CONDITIONS,
    MOST_ITEMS,
    MOST_RESOURCES,
    NAME_LIMIT,
    NOTES_LIMIT,
    bounded,
    line_name,
)
from bot.engine.rules.dnd5e.sheet_lines import TOP_SCORE, line_of, mark_of, score_text
from bot.engine.rules.dnd5e.shown_attacks import own_attacks
from bot.engine.rules.dnd5e.shown_counters import with_counters
from bot.engine.text import clip, tidy

_LARGEST_STAT = 9999
_MOST_DOUBTFUL, _MOST_STOWED = 7, 4  # of the things that might explain an AC
_SECTIONS = (Section.RESOURCE, Section.STAT, Section.MONEY, Section.ITEM, Section.CONDITION)


def sheet_of(character: Character) -> Sheet:
    """Make a sheet that belongs to nobody yet. What will not fit is added to `character.not_understood`."""
    notes = tidy(character.notes)
    if len(notes) > NOTES_LIMIT:
        character.not_understood.append(f"Notes past their first {NOTES_LIMIT:,} characters")
    build = _tidied(character.build)
    scores = {each: min(max(character.scores.get(each, 10), 1), TOP_SCORE) for each in ABILITIES}
    lines = [Entry(Section.STAT, name, text=score_text(score)) for name, score in scores.items()]
    if not build.classes and LEVEL in character.shown:
        lines.append(Entry(Section.STAT, LEVEL, text=str(bounded(character.shown[LEVEL], _LARGEST_STAT))))
    lines += [*_money(character.coins), *_items(character, build), *_conditions(character)]
    sheet = Sheet(
        id="",
        kind=EntityKind.CHARACTER,
        name=line_name(character.name),
        text=clip(notes, NOTES_LIMIT),
        entries={each.key: replace(each, position=at) for at, each in enumerate(lines, 1)},
        build=build,
    )
    sheet = _dressed(sheet, character)
    sheet, shown, left = with_counters(sheet, character)
    sheet = refreshed(sheet)
    # Other numbers follow from Proficiency, and Passive Perception from one of those.
    for names in (
        [PROFICIENCY],
        [each for each in shown if each != PASSIVE_PERCEPTION],
        [PASSIVE_PERCEPTION],
    ):
        sheet = refreshed(_showing(sheet, {name: shown[name] for name in names if name in shown}))
    printed = [replace(each, name=line_name(each.name)) for each in character.attacks if line_name(each.name)]
    build = sheet.build or build
    build = replace(build, attacks=(*build.attacks, *own_attacks(profile_of(sheet), printed)))
    character.not_understood[:] = dict.fromkeys(character.not_understood)
    return _in_order(_spent(replace(sheet, build=build), left))


def _tidied(build: Build) -> Build:
    return replace(
        build,
        features=tuple(
            replace(each, name=line_name(each.name), uses=bounded(each.uses))
            for each in build.features
            if line_name(each.name)
        ),
        spells=tuple(
            replace(each, name=line_name(each.name), free_uses=min(each.free_uses, LARGEST))
            for each in build.spells
            if line_name(each.name)
        ),
    )


def _money(coins: Mapping[str, int]) -> list[Entry]:
    return [
        Entry(Section.MONEY, coin, bounded(coins.get(coin, 0)))
        for coin in COINS
        if coin == "gp" or coins.get(coin, 0) > 0
    ]


def _conditions(character: Character) -> list[Entry]:
    names = list(dict.fromkeys(filter(None, map(line_name, character.conditions))))
    if names[MOST_CONDITIONS:]:
        character.not_understood.append(f"Conditions past the first {MOST_CONDITIONS}")
    return [Entry(Section.CONDITION, name) for name in names[:MOST_CONDITIONS]]


def _items(character: Character, build: Build) -> list[Entry]:
    boons = tuple(each.name for each in build.features if each.kind == "item" and each.boons != NO_BOONS)
    lines: dict[str, Entry] = {}
    for each in character.items:
        name = line_name(each.name)
        if not name or each.count <= 0:
            continue
        if _is_put_away(each, name, boons):
            name = _marked(name, STOWED)
        line = lines.get(fold(name), Entry(Section.ITEM, name))
        lines[fold(name)] = replace(line, count=bounded(line.count + each.count))
        if len(lines) > MOST_ITEMS:
            character.not_understood.append(f"Items past the first {MOST_ITEMS:,}")
            break
    return list(lines.values())[:MOST_ITEMS]


def _marked(name: str, mark: str) -> str:
    return f"{clip(name, NAME_LIMIT - len(mark) - 3)} ({mark})"


def _is_put_away(belonging: Belonging, name: str, with_boons: tuple[str, ...]) -> bool:
    """Say whether an item is not equipped, and would change a number if it were. A weapon can always be drawn."""
    if belonging.equipped is not False or mark_of(name):
        return False
    item = item_like(name)
    has_boons = item is not None and item.kind != "potion" and item.boons != NO_BOONS
    return has_boons or bool(item and item.armour) or bool(line_among(with_boons, name))


def _dressed(sheet: Sheet, character: Character) -> Sheet:
    """Put on what the file says is worn, or what explains its AC and scores, whatever the rules know of training."""
    known = [(each, item) for each in character.items if (item := item_like(line_name(each.name)))]
    found = [(each, item.armour) for each, item in known if item.armour]
    unsaid = {fold(line_name(each.name)): item for each, item in known if each.equipped is None}
    idle = [
        name
        for name, item in unsaid.items()
        if item.kind != "potion"
        and any(score > character.scores.get(ability, score) for ability, score in item.boons.scores)
    ]
    dressed = _trained(_stowing(sheet, idle), (armour.kind for each, armour in found if each.equipped))
    if AC in character.shown:
        dressed = _explaining(dressed, unsaid, character.shown[AC])
    worn = {fold(line_name(each.name)) for each, armour in found if each.equipped and armour.kind != "shield"}
    if len(worn) != 1 or fold(outfit_of(dressed).armour_line) in worn:
        return dressed
    lines = (
        replace(each, name=_marked(each.name, WORN))
        if each.section is Section.ITEM and fold(each.name) in worn
        else each
        for each in dressed.entries.values()
    )
    return replace(dressed, entries={each.key: each for each in lines})


def _explaining(sheet: Sheet, unsaid: Mapping[str, Item], shown: int) -> Sheet:
    """Stow the fewest things that give the AC shown, of those that the file does not say are worn or not.

    Failing that, 1 may be left unexplained, as a feature from another book often gives that much.
    """
    plain = derive(sheet)[AC]
    if plain == shown:
        return sheet
    armours = {name: item.armour.kind for name, item in unsaid.items() if item.armour}
    suits = [name for name, kind in armours.items() if kind != "shield"]
    charms = [
        name
        for name, item in unsaid.items()
        if not item.armour and item.boons != NO_BOONS and derive(_stowing(sheet, [name]))[AC] != plain
    ]
    doubtful = [*(name for name in armours if name not in suits), *charms, *suits][:_MOST_DOUBTFUL]
    near = None
    for away in (each for count in range(_MOST_STOWED + 1) for each in combinations(doubtful, count)):
        lighter = _stowing(sheet, away)
        for tried in (
            lighter,
            _trained(lighter, (kind for name, kind in armours.items() if name not in away)),
        ):
            unexplained = shown - derive(tried)[AC]
            if not unexplained:
                return tried
            if unexplained == 1 and near is None and (set(away).isdisjoint(suits) or outfit_of(tried).armour):
                near = tried
    return near or sheet


def _trained(sheet: Sheet, kinds: Iterable[str]) -> Sheet:
    build, trained = build_of(sheet), training(profile_of(sheet))
    more = tuple(dict.fromkeys(each for each in kinds if each not in trained))
    return replace(sheet, build=replace(build, training=(*build.training, *more))) if more else sheet


def _stowing(sheet: Sheet, names: Collection[str]) -> Sheet:
    """Mark the items that have these folded names."""
    lines: dict[str, Entry] = {}
    for each in sheet.entries.values():
        if each.section is Section.ITEM and fold(each.name) in names and not mark_of(each.name):
            each = replace(each, name=_marked(each.name, STOWED))
        same = lines.get(each.key)
        lines[each.key] = replace(same, count=bounded(same.count + each.count)) if same else each
    return replace(sheet, entries=lines)


def _showing(sheet: Sheet, shown: Mapping[str, int]) -> Sheet:
    """Set lines to the numbers that the file shows."""
    entries = dict(sheet.entries)
    for name, value in shown.items():
        section = Section.STAT if name in STATS else Section.RESOURCE
        line = line_of(sheet, section, name) or Entry(section, name, position=len(entries) + 1)
        if name in (LEVEL, XP, TEMP_HP) or (
            value <= 0 and (section is Section.RESOURCE or name == PROFICIENCY)
        ):
            continue
        if section is Section.STAT:
            value = min(max(value, -_LARGEST_STAT), _LARGEST_STAT)
            entries[line.key] = replace(line, text=stat_text(name, value))
        elif line.key in entries or len(sheet.section(section)) < MOST_RESOURCES:
            is_full = line.count == line.maximum
            entries[line.key] = replace(
                line, count=bounded(value) if is_full else line.count, maximum=bounded(value)
            )
        sheet = replace(sheet, entries=entries)
    return sheet


def _spent(sheet: Sheet, left: Mapping[str, int]) -> Sheet:
    """Set the counts of resources that are not full."""
    entries = dict(sheet.entries)
    for name, value in left.items():
        count, line = bounded(value), line_of(sheet, Section.RESOURCE, name)
        if line:
            entries[line.key] = replace(line, count=count if name == XP else min(count, line.maximum))
        elif name == TEMP_HP and count and len(sheet.section(Section.RESOURCE)) < MOST_RESOURCES:
            line = Entry(Section.RESOURCE, name, count, count)
            entries[line.key] = line
    return replace(sheet, entries=entries)


def _in_order(sheet: Sheet) -> Sheet:
    """Number the lines by heading, with what a turn needs first under each."""
    derived = [name for name in sheet.derived if name not in ABILITIES]
    after = derived.index(PROFICIENCY) + 1
    order = dict.fromkeys([HP, TEMP_HP, *derived[:after], *ABILITIES, *derived[after:]])
    ranks = {name: at for at, name in enumerate(order)}

    def place(line: Entry) -> tuple[int, int, int]:
        is_ranked = line.section in (Section.RESOURCE, Section.STAT)
        return (
            _SECTIONS.index(line.section),
            ranks.get(line.name, len(ranks)) if is_ranked else 0,
            line.position,
        )

    lines = sorted(sheet.entries.values(), key=place)
    return replace(sheet, entries={each.key: replace(each, position=at) for at, each in enumerate(lines, 1)})
