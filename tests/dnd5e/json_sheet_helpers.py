"""Reading a character's JSON all the way to a sheet, and spoiling JSON to see that nothing crashes."""

import copy
import json
from collections.abc import Iterator
from random import Random
from typing import Any

from bot.domain.dnd5e.characters import Character, Feature, KnownSpell
from bot.domain.errors import LongtaleError
from bot.domain.state import Section, Sheet
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.repertoire import repertoire
from bot.formats.sheets.json_sheets import read_json_sheet

ODD_VALUES = (
    None,
    "",
    "x",
    "7",
    -1,
    0,
    2.5,
    10**11,
    10**40,
    float("nan"),
    True,
    [],
    {},
    [None],
    [[]],
    {"a": {}},
    "@prof",
    "d",
)


def read(document: Any) -> Character:
    character = read_json_sheet(document)
    assert character is not None
    return character


def sheet(document: Any) -> Sheet:
    return sheet_of(read(document))


def counters(document: Any) -> dict[str, tuple[int, int]]:
    return {each.name: (each.count, each.maximum) for each in sheet(document).section(Section.RESOURCE)}


def carried(document: Any) -> dict[str, int]:
    return {each.name: each.count for each in sheet(document).section(Section.ITEM)}


def attacks(document: Any) -> dict[str, str]:
    """Each attack as `+5 1d8+3 slashing`."""
    return {
        each.name: " ".join([f"{each.to_hit:+}", *(f"{it.dice} {it.type}" for it in each.effects[0].damage)])
        for each in attacks_of(sheet(document))
    }


def features(document: Any) -> dict[str, Feature]:
    return {each.name: each for each in read(document).build.features}


def spells(document: Any) -> dict[str, KnownSpell]:
    return {each.name: each for each in read(document).build.spells}


def with_numbers_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: with_numbers_as_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_numbers_as_text(each) for each in value]
    return json.dumps(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def count_read_when_spoilt(document: Any, *, rounds: int, seed: int = 0) -> int:
    """Spoil a few fields at a time. Each result must be refused, not recognised, or make a usable sheet."""
    random, count = Random(seed), 0
    for _ in range(rounds):
        spoilt = copy.deepcopy(document)
        places = list(_places(spoilt))
        for holder, key in random.sample(places, max(len(places) // random.choice((10, 40, 200)), 1)):
            holder[key] = copy.deepcopy(random.choice(ODD_VALUES))
        try:
            character = read_json_sheet(spoilt)
        except LongtaleError:
            continue
        if character:
            made = sheet_of(character)
            assert made.health and made.health.maximum > 0
            for each in repertoire(made):
                power_line(each.power)
            count += 1
    return count


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])
