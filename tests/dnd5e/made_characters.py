"""Makes 5e sheets for the tests of their rules, and changes their lines as a player would."""

from dataclasses import replace
from typing import Any

from bot.domain.dnd5e.characters import Belonging, Build, Character, ClassLevels, Feature
from bot.domain.state import EntityKind, Entry, Section, Sheet
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.derived import refreshed
from bot.engine.state.sheets.entries import put, remove

SCORES = {"STR": 16, "DEX": 14, "CON": 14, "INT": 10, "WIS": 12, "CHA": 8}


def character(
    *levels: tuple[Any, ...], items: Any = (), features: Any = (), scores: Any = (), **build: Any
) -> Character:
    own = tuple(Feature(each) if isinstance(each, str) else each for each in features)
    return Character(
        name="Wren",
        build=Build(classes=tuple(ClassLevels(*each) for each in levels), features=own, **build),
        scores=SCORES | dict(scores),
        items=[Belonging(each) if isinstance(each, str) else each for each in items],
    )


def made(*levels: tuple[Any, ...], **details: Any) -> Sheet:
    return sheet_of(character(*levels, **details))


def typed(stats: dict[str, str], *items: str) -> Sheet:
    lines = [Entry(Section.STAT, name, text=text) for name, text in stats.items()]
    lines += [Entry(Section.ITEM, name, 1) for name in items]
    return put(Sheet(id="wren", kind=EntityKind.CHARACTER, name="Wren"), *lines)


def written(sheet: Sheet, name: str, text: str) -> Sheet:
    return refreshed(put(sheet, Entry(Section.STAT, name, text=text)))


def holding(sheet: Sheet, name: str, count: int = 1) -> Sheet:
    return refreshed(put(sheet, Entry(Section.ITEM, name, count)))


def line(sheet: Sheet, name: str) -> Entry:
    return next(each for each in sheet.section(Section.RESOURCE, Section.STAT) if each.name == name)


def without(sheet: Sheet, name: str) -> Sheet:
    return refreshed(remove(sheet, [line(sheet, name).key]))


def spent_to(sheet: Sheet, name: str, count: int) -> Sheet:
    return put(sheet, replace(line(sheet, name), count=count))


def values(sheet: Sheet) -> dict[str, str]:
    """Give each stat's text, and each resource as `3/4`."""
    lines = sheet.section(Section.RESOURCE, Section.STAT)
    return {each.name: each.text or f"{each.count}/{each.maximum}" for each in lines}
