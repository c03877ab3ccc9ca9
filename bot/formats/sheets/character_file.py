"""Longtale's own file of one character, of any game system. One that is read is checked like any stranger's."""

import json
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from bot.domain.dnd5e.characters import Build, ClassLevels, Feature, KnownSpell, OwnAttack
from bot.domain.dnd5e.names import ABILITIES, SIZES
from bot.domain.dnd5e.powers import Boons, Effect, Lingering, Modifier, Points, Power
from bot.domain.dnd5e.spells import Spell
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.state import Entry, Section
from bot.domain.words import fold
from bot.engine.rules.systems import DEFAULT, SHIPPED, shipped_system
from bot.engine.state.editor import NAME_LIMIT, NUMBER_LIMIT, tidy_name
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.written_sheets import blank
from bot.engine.state.systems.reading import read_system
from bot.engine.text import clip, one_line, tidy
from bot.engine.transfer.importing.brought_sheets import OWNER, BroughtSheet
from bot.engine.transfer.importing.systems import require_known
from bot.formats.decoding import misfit

FORMAT = "longtale-character"
VERSION = 1
SUFFIX = ".character.json"
_LIST_LIMIT = 600  # of any list in a build
_PART_LIMIT = 20_000  # values in a whole build
_TEXT_LIMIT = 8_000
_WORDS_LIMIT = 400  # of any other string
_LARGEST = 1_000_000
_DICE = re.compile(
    r"(?:[-+]?(?:\d{0,2}d[1-9]\d{0,2}|\d{1,4})(?: ?[-+] ?(?:\d{0,2}d[1-9]\d{0,2}|\d{1,4})){0,5})?", re.A
)
_ABILITY = re.compile(rf"(?:(?:{'|'.join(ABILITIES)})(?:/(?:{'|'.join(ABILITIES)})){{0,5}})?")
_ONE_ABILITY = re.compile("|".join(ABILITIES))
_NAME = re.compile(rf"\S.{{0,{NAME_LIMIT - 1}}}")
# What a field of a build must be, or each of its entries if it is a list.
_SHAPES: dict[type, dict[str, re.Pattern[str] | range]] = {
    Build: {"saves": _ONE_ABILITY, "size": re.compile("|".join(SIZES)), "speed": range(1000)},
    ClassLevels: {"name": _NAME, "level": range(1, 21), "hit_die": range(21), "spell_ability": _ABILITY},
    Feature: {"name": _NAME, "uses": range(1000)},
    KnownSpell: {"name": _NAME, "ability": _ABILITY, "free_uses": range(-1, 1000)},
    OwnAttack: {"name": _NAME, "ability": _ABILITY, "to_hit": range(-99, 100)},
    Spell: {"level": range(10)},
    Points: {"dice": _DICE, "per_slot": _DICE},
    Modifier: {"by": _DICE, "edge": range(-1, 2)},
    Effect: {"save": _ABILITY},
    Lingering: {"name": _NAME, "save": _ABILITY},
    Power: {
        "name": _NAME,
        "ability": _ABILITY,
        "slot": range(10),
        "cost": range(1000),
        "crits_on": range(2, 21),
        **dict.fromkeys(("targets", "targets_per_slot", "repeats", "repeats_per_slot"), range(101)),
    },
    Boons: {"base_ac": range(100), "least_ac": range(100)},
}
_Word = Annotated[str, Field(max_length=NAME_LIMIT)]


class _Line(BaseModel):
    section: Section
    name: str
    count: int = 0
    maximum: int = 0
    text: str = ""
    private: bool = False


class _File(BaseModel):
    format: str
    version: int
    system: str = DEFAULT
    name: str
    notes: str = ""
    dead: bool = False
    rolls_own: bool = False
    standing_order: _Word = ""
    marked: tuple[_Word, ...] = Field((), max_length=entries.SECTION_LIMITS[Section.STAT])
    lines: list[_Line] = Field(max_length=sum(entries.SECTION_LIMITS.values()))
    build: Build | None = None
    derived: dict[_Word, Annotated[int, Field(ge=-NUMBER_LIMIT, le=NUMBER_LIMIT)]] = Field({}, max_length=300)
    own_system: dict[str, Any] | None = None


def is_character_file(value: Any) -> bool:
    """Whether parsed JSON says that it is such a file."""
    return isinstance(value, dict) and str(value.get("format")).strip().lower() == FORMAT


def write_character(brought: BroughtSheet) -> bytes:
    """Write a character as a file. A table's own system goes with them."""
    sheet = brought.sheet
    key = next((each for each in SHIPPED if shipped_system(each) == brought.system), "")
    file = _File(
        format=FORMAT,
        version=VERSION,
        system=key or "own",
        own_system=None if key else brought.system.model_dump(mode="json", exclude_defaults=True),
        name=sheet.name,
        notes=sheet.text,
        dead=sheet.dead,
        rolls_own=sheet.rolls_own,
        standing_order=sheet.standing_order,
        marked=sheet.marked,
        lines=[
            _Line(
                section=each.section,
                name=each.name,
                count=each.count,
                maximum=each.maximum,
                text=each.text,
                private=bool(each.audience),
            )
            for each in sheet.section(*Section)
        ],
        build=sheet.build,
        derived=dict(sheet.derived),
    )
    written = {"format": FORMAT, "version": VERSION, "system": file.system}
    written |= file.model_dump(mode="json", exclude_defaults=True)
    return f"{json.dumps(written, ensure_ascii=False, indent=1)}\n".encode()


def read_character_file(value: dict[str, Any]) -> BroughtSheet:
    """Read such a file, or say what is wrong with it."""
    if isinstance(value.get("version"), int) and value["version"] > VERSION:
        raise LongtaleError("That character is from a newer Longtale. Update this one to import it.")
    try:
        file = _File.model_validate(value)
    except ValidationError as error:
        raise LongtaleError("That character's file is damaged, at {where}.", where=misfit(error)) from None
    if file.build:
        _check(file.build)
    lines: dict[str, Entry] = {}
    for each in file.lines:
        line = Entry(
            each.section,
            one_line(each.name),
            each.count,
            each.maximum,
            each.text,
            audience=OWNER if each.private else None,
        )
        line = replace(line, twin=int(line.key in lines))  # a private line may share a public one's name
        lines[line.key] = line
    sheet = replace(
        entries.with_notes(entries.put(blank(tidy_name(file.name)), *lines.values()), file.notes),
        dead=file.dead,
        rolls_own=file.rolls_own,
        standing_order=one_line(file.standing_order),
        marked=tuple(map(one_line, file.marked)),
        build=file.build,
        derived={one_line(name): number for name, number in file.derived.items()},
    )
    unknown = [f"The field “{clip(one_line(name), 40)}”" for name in value if name not in _File.model_fields]
    return BroughtSheet("Longtale character", sheet, _system(file), tuple(unknown[:10]))


def _system(file: _File) -> GameSystem:
    key = file.system.strip().lower()
    require_known(key, has_own=file.own_system is not None)
    return shipped_system(key) if key in SHIPPED else read_system(file.own_system or {})


def _check(build: Build) -> None:
    if sum(each.level for each in build.classes) > 30:
        raise LongtaleError("That character's file is damaged: their classes have more than 30 levels.")
    for count, (where, shape, value) in enumerate(_parts(build, "build")):
        if count > _PART_LIMIT:
            raise LongtaleError("That character has more features and spells than a sheet has room for.")
        if not _fits(where, shape, value):
            raise LongtaleError(
                "That character's file is damaged: {where} cannot be “{value}”.",
                where=clip(where, 80),
                value=clip(one_line(str(value)[:200]), 40),
            )


def _parts(value: Any, where: str, shape: Any = None) -> Iterator[tuple[str, Any, Any]]:
    """Walk a record, giving each value that is set with its path, and the shape that it must have."""
    if is_dataclass(value):
        shapes = _SHAPES.get(type(value), {})
        for each in fields(value):
            if (inner := getattr(value, each.name)) != each.default:
                yield from _parts(inner, f"{where}.{each.name}", shapes.get(each.name))
        return
    yield where, shape, value
    if isinstance(value, tuple):
        for place, inner in enumerate(value):
            yield from _parts(inner, f"{where}.{place}", shape)


def _fits(where: str, shape: Any, value: Any) -> bool:
    if isinstance(value, tuple):
        is_long = where.endswith((".features", ".spells")) or where.count(".") == 1
        is_score = ".scores." in where
        return len(value) <= (_LIST_LIMIT if is_long else 60) and not (
            is_score and not (value[0] in ABILITIES and 0 < value[1] <= 30)
        )
    if isinstance(value, int):
        return value in shape if shape else abs(value) <= _LARGEST
    if not isinstance(value, str):
        return True
    if shape is _NAME and not fold(value):
        return False
    is_prose = where.endswith((".text", ".summary"))
    is_clean = len(value) <= (_TEXT_LIMIT if is_prose else _WORDS_LIMIT) and len(tidy(value)) == len(
        value.strip()
    )
    return is_clean and (shape is None or shape.fullmatch(value) is not None)
