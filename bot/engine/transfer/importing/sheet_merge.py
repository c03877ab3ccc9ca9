"""Updates a sheet from a newer file of its character, and keeps what has happened in play.

It is a three-way merge: what the last import gave, the sheet as play has left it, and what the file gives now.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from bot.domain.dnd5e.characters import Build, Feature, KnownSpell, OwnAttack
from bot.domain.dnd5e.names import STOWED, TEMP_HP, WORN
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.stat_names import is_count
from bot.engine.state.sheets import entries

Named = TypeVar("Named", bound=Feature | KnownSpell | OwnAttack)
_HOW_CARRIED = re.compile(rf" \((?:{STOWED}|{WORN})\)$")


def merged(last: Sheet, played: Sheet, given: Sheet) -> Sheet:
    """Make the changes from `last` to `given` on the `played` sheet."""
    played = _without_lent_hp(played)
    before, here, now = (_lines(each) for each in (last, played, given))
    kept = (_line(before.get(key), here.get(key), now.get(key)) for key in here | now)
    lines = [each for each in kept if each]
    same = {each.key: each for each in lines if played.entries.get(each.key) == each}
    # A changed line keeps its place, and a new one goes last.
    placed = {each.key: each for each in lines if each.key in played.entries}
    sheet = entries.put(replace(played, entries=placed), *(each for each in lines if each.key not in same))
    moved = {fold(each.name) for key, each in now.items() if _rating(before.get(key)) != _rating(each)}
    held = {fold(each.name) for each in lines}
    derived = {
        name: given.derived[name]
        if name in given.derived and (fold(name) in moved or name not in played.derived)
        else played.derived[name]
        for name in {**played.derived, **given.derived}
        if name in given.derived or fold(name) in held
    }
    return replace(
        sheet,
        build=_build(last.build, played.build, given.build),
        derived=derived,
        text=_notes(last.text, played.text, given.text),
    )


def _without_lent_hp(sheet: Sheet) -> Sheet:
    """What a spell has added to the maximum is added again as the sheet is saved, so HP may pass it meanwhile."""
    if not (sheet.lent_hp and (health := sheet.health)):
        return sheet
    health = replace(health, maximum=health.maximum - sheet.lent_hp)
    return replace(sheet, entries={**sheet.entries, health.key: health}, lent_hp=0)


def _lines(sheet: Sheet) -> dict[tuple[Section, str, int], Entry]:
    """An item is the same item whether it is worn or stowed."""
    lines: dict[tuple[Section, str, int], Entry] = {}
    for each in sheet.section(*Section):
        key = (each.section, fold(_HOW_CARRIED.sub("", each.name)), each.twin)
        lines[(each.section, fold(each.name), -1 - len(lines)) if key in lines else key] = each
    return lines


def _rating(line: Entry | None) -> tuple[str, int] | None:
    return (line.text, line.maximum) if line else None


def _line(last: Entry | None, played: Entry | None, given: Entry | None) -> Entry | None:
    any_one = played or given
    assert any_one is not None
    if any_one.section is Section.CONDITION or any_one.name == TEMP_HP:
        return played
    if any_one.section in (Section.ITEM, Section.MONEY):
        count = _count(*(each.count if each else 0 for each in (last, played, given)))
        name = given.name if given and last and given.name != last.name else any_one.name
        is_gone = not count and (any_one.section is Section.ITEM or played is None)
        return None if is_gone else replace(any_one, name=name, count=count)
    if played and given and is_count(given.name):  # experience, which only grows
        played = replace(played, count=max(played.count, given.count))
    if _rating(last) == _rating(given):
        return played
    if given is None or played is None:
        return given
    count = played.count
    if played.section is Section.RESOURCE and not is_count(played.name) and (count or not played.is_health):
        spent = played.maximum - played.count
        count = max(given.maximum - spent, min(given.maximum, played.is_health))
    return replace(played, text=given.text, maximum=given.maximum, count=count)


def _count(last: int, played: int, given: int) -> int:
    """Players note their loot in their own file too, so a change that both have made counts once, at its larger."""
    in_play, in_file = played - last, given - last
    if in_play * in_file > 0:
        return last + max(in_play, in_file, key=abs)
    return max(played + in_file, 0)


def _build(last: Build | None, played: Build | None, given: Build | None) -> Build | None:
    if given == last or given is None:
        return played
    # A level gained in play has choices that the file makes again in its own way.
    if last is None or played is None or played.classes != last.classes:
        return given
    return replace(
        given,
        features=_with_gains(last.features, played.features, given.features),
        spells=_with_gains(last.spells, played.spells, given.spells),
        attacks=_with_gains(last.attacks, played.attacks, given.attacks),
    )


def _with_gains(last: Sequence[Named], played: Sequence[Named], given: Sequence[Named]) -> tuple[Named, ...]:
    known = {fold(each.name) for each in (*last, *given)}
    return (*given, *(each for each in played if fold(each.name) not in known))


def _notes(last: str, played: str, given: str) -> str:
    if played == last:
        return given
    known = {*last.splitlines(), *played.splitlines()}
    for line in given.splitlines():
        if line not in known and len(played) + len(line) < entries.NOTES_LIMIT:
            played = f"{played}\n{line}".strip()
    return played
