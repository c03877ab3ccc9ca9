"""Draws up the sheet of a character that a file or the builder gives."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.domain.dnd5e.characters import Belonging, Build, Character, Feature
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
from bot.engine.rules.dnd5e.derived import MOST_RESOURCES, NAME_LIMIT, STATS, derive, refreshed, stat_text
from bot.engine.rules.dnd5e.equipment import item_like
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.profiles import line_among, profile_of
from bot.engine.rules.dnd5e.sheet_lines import TOP_SCORE, line_of, mark_of, score_text
from bot.engine.rules.dnd5e.shown_attacks import own_attacks
from bot.engine.rules.dnd5e.spellcasting import FEATURE_SPELLS
from bot.engine.text import clip, one_line, tidy

# The limits of bot/engine/state, which is above the rules.
NOTES_LIMIT, MOST_ITEMS, MOST_CONDITIONS, LARGEST = 4000, 1000, 20, 10**12
_LARGEST_STAT = 9999
_MOST_COUNTERS = MOST_RESOURCES - 18  # which leaves room for HP, slots, hit dice and the like
_SECTIONS = (Section.RESOURCE, Section.STAT, Section.MONEY, Section.ITEM, Section.CONDITION)


def sheet_of(character: Character) -> Sheet:
    """Make a sheet that belongs to nobody yet. What will not fit is added to `character.not_understood`."""
    notes = tidy(character.notes)
    if len(notes) > NOTES_LIMIT:
        _note(character, f"Notes past their first {NOTES_LIMIT:,} characters")
    build = _tidied(character.build)
    scores = {each: min(max(character.scores.get(each, 10), 1), TOP_SCORE) for each in ABILITIES}
    lines = [Entry(Section.STAT, name, text=score_text(score)) for name, score in scores.items()]
    if not build.classes and LEVEL in character.shown:
        lines.append(Entry(Section.STAT, LEVEL, text=str(_bounded(character.shown[LEVEL], _LARGEST_STAT))))
    lines += [*_money(character.coins), *_items(character, build), *_conditions(character)]
    sheet = Sheet(
        id="",
        kind=EntityKind.CHARACTER,
        name=_name(character.name),
        text=clip(notes, NOTES_LIMIT),
        entries={each.key: replace(each, position=at) for at, each in enumerate(lines, 1)},
        build=build,
    )
    sheet = _dressed(sheet, character)
    sheet, shown, left = _counted(sheet, character)
    sheet = refreshed(sheet)
    # Other numbers follow from Proficiency, and Passive Perception from one of those.
    for names in (
        [PROFICIENCY],
        [each for each in shown if each != PASSIVE_PERCEPTION],
        [PASSIVE_PERCEPTION],
    ):
        sheet = refreshed(_showing(sheet, {name: shown[name] for name in names if name in shown}))
    printed = [replace(each, name=_name(each.name)) for each in character.attacks if _name(each.name)]
    build = sheet.build or build
    build = replace(build, attacks=(*build.attacks, *own_attacks(profile_of(sheet), printed)))
    return _in_order(_spent(replace(sheet, build=build), left))


def _name(text: str, limit: int = NAME_LIMIT) -> str:
    name = clip(one_line(text), limit)
    return name if fold(name) else ""


def _bounded(number: int, most: int = LARGEST) -> int:
    return min(max(number, 0), most)


def _note(character: Character, what: str) -> None:
    if what not in character.not_understood:
        character.not_understood.append(what)


def _tidied(build: Build) -> Build:
    return replace(
        build,
        features=tuple(
            replace(each, name=_name(each.name), uses=_bounded(each.uses))
            for each in build.features
            if _name(each.name)
        ),
        spells=tuple(
            replace(each, name=_name(each.name), free_uses=min(each.free_uses, LARGEST))
            for each in build.spells
            if _name(each.name)
        ),
    )


def _money(coins: Mapping[str, int]) -> list[Entry]:
    return [
        Entry(Section.MONEY, coin, _bounded(coins.get(coin, 0)))
        for coin in COINS
        if coin == "gp" or coins.get(coin, 0) > 0
    ]


def _conditions(character: Character) -> list[Entry]:
    names = list(dict.fromkeys(filter(None, map(_name, character.conditions))))
    if names[MOST_CONDITIONS:]:
        _note(character, f"Conditions past the first {MOST_CONDITIONS}")
    return [Entry(Section.CONDITION, name) for name in names[:MOST_CONDITIONS]]


def _items(character: Character, build: Build) -> list[Entry]:
    boons = tuple(each.name for each in build.features if each.kind == "item" and each.boons != NO_BOONS)
    lines: dict[str, Entry] = {}
    for each in character.items:
        name = _name(each.name)
        if not name or each.count <= 0:
            continue
        if _is_put_away(each, name, boons):
            name = _marked(name, STOWED)
        line = lines.get(fold(name), Entry(Section.ITEM, name))
        lines[fold(name)] = replace(line, count=_bounded(line.count + each.count))
        if len(lines) > MOST_ITEMS:
            _note(character, f"Items past the first {MOST_ITEMS:,}")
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
    """Put on the armour that the file says is worn, or that explains its AC, whatever the rules know of training."""
    build = sheet.build or character.build
    found = [
        (each, item.armour)
        for each in character.items
        if (item := item_like(_name(each.name))) and item.armour
    ]
    trained = training(profile_of(sheet))

    def trained_in(kinds: Iterable[str]) -> Sheet:
        more = tuple(dict.fromkeys(each for each in kinds if each not in trained))
        return replace(sheet, build=replace(build, training=(*build.training, *more)))

    dressed = trained_in(armour.kind for each, armour in found if each.equipped)
    if AC in character.shown and derive(dressed)[AC] != character.shown[AC]:
        trusted = trained_in(armour.kind for each, armour in found if each.equipped is not False)
        dressed = trusted if derive(trusted)[AC] == character.shown[AC] else dressed
    worn = {fold(_name(each.name)) for each, armour in found if each.equipped and armour.kind != "shield"}
    if len(worn) != 1 or fold(outfit_of(dressed).armour_line) in worn:
        return dressed
    lines = (
        replace(each, name=_marked(each.name, WORN))
        if each.section is Section.ITEM and fold(each.name) in worn
        else each
        for each in dressed.entries.values()
    )
    return replace(dressed, entries={each.key: each for each in lines})


def _counted(sheet: Sheet, character: Character) -> tuple[Sheet, dict[str, int], dict[str, int]]:
    """Give each of the file's counters a feature, and rename its numbers as the sheet's lines are named."""
    build = sheet.build or character.build
    uncounted = replace(build, features=tuple(replace(each, uses=0) for each in build.features))
    by_rule = {feature_key(name): value for name, value in derive(replace(sheet, build=uncounted)).items()}
    spells = {feature_key(name): feature_key(spell) for name, (spell, _, _) in FEATURE_SPELLS.items()}
    spells = {name: spell for name, spell in spells.items() if spell in by_rule}
    # Uses that are the rules' own are left to the rules, so that they grow with the character.
    own = [
        replace(each, uses=0)
        if by_rule.get(feature_key(each.name)) == each.uses or feature_key(each.name) in spells
        else each
        for each in build.features
    ]
    sheet = replace(sheet, build=replace(build, features=tuple(own)))
    derived = derive(sheet)
    lines = {feature_key(name): name for name in derived} | {feature_key(TEMP_HP): TEMP_HP}
    lines |= {name: lines[spell] for name, spell in spells.items()}
    featured = {feature_key(each.name) for each in features_of(sheet)}
    shown: dict[str, int] = {}
    for said, value in character.shown.items():
        name = _name(said)
        if feature_key(name) in lines or name in STATS or _is_slots_or_dice(name):
            shown[lines.get(feature_key(name), name)] = value
        elif name and value > 0 and (said in character.left or feature_key(name) in featured):
            at = next(
                (at for at, each in enumerate(own) if feature_key(each.name) == feature_key(name)), len(own)
            )
            own[at : at + 1] = [replace(own[at] if own[at:] else Feature(name), uses=_bounded(value))]
            lines[feature_key(name)] = own[at].name
        elif name and value and name not in ABILITIES:
            _note(character, f"{name}: {value}")
    counters = [at for at, each in enumerate(own) if each.uses]
    ruled = sum(name not in STATS for name in derive(replace(sheet, build=uncounted)))
    for at in counters[max(min(_MOST_COUNTERS, MOST_RESOURCES - 1 - ruled), 0) :]:
        _note(character, f"The uses of {own[at].name}: a sheet has no room for more counters")
        own[at] = replace(own[at], uses=0)
    left = {lines.get(feature_key(_name(name)), _name(name)): value for name, value in character.left.items()}
    return replace(sheet, build=replace(build, features=tuple(own))), shown, left


def _is_slots_or_dice(name: str) -> bool:
    return name.endswith(" slots") or name.startswith("Hit dice d")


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
                line, count=_bounded(value) if is_full else line.count, maximum=_bounded(value)
            )
        sheet = replace(sheet, entries=entries)
    return sheet


def _spent(sheet: Sheet, left: Mapping[str, int]) -> Sheet:
    """Set the counts of resources that are not full."""
    entries = dict(sheet.entries)
    for name, value in left.items():
        count, line = _bounded(value), line_of(sheet, Section.RESOURCE, name)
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
