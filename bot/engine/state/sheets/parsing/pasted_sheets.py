"""A sheet from a pasted description, for a model that cannot write one."""

from contextlib import suppress
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.state import Section, Sheet
from bot.domain.words import fold
from bot.engine.rules import stat_names as names
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.parsing import belongings, sheet_parser
from bot.engine.state.sheets.parsing.stat_lines import TypedStat, is_figures, plain, read_stats
from bot.engine.state.sheets.parsing.stat_values import with_parts_joined
from bot.engine.text import clip

_MOST_LINES = 400
_NAME_WORDS = 4
_SHORT_VALUE = 40
_BOXES = {Section.ITEM: "items", Section.MONEY: "money", Section.CONDITION: "conditions"}


def copied_out(description: str, system: GameSystem | None = None) -> Sheet:
    """Make a sheet from pasted text.

    The system's starter, with whatever reads as its lines. The notes keep every word, so the rest is passed over.
    """
    sheet, rest = characters.starter("", system), []
    under: Section | None = None
    for line in description.splitlines()[:_MOST_LINES]:
        title, colon, listed = plain(line).partition(":")
        titled = belongings.TITLES.get(fold(title))
        is_heading = not title or (colon and not listed) or line.lstrip().startswith("#")
        section = titled or (None if is_heading or _has_usual_stat(line) else under)
        under = None if titled and listed else section
        if section:
            with suppress(LongtaleError):
                sheet = entries.put(sheet, *sheet_parser.read_box(sheet, _BOXES[section], [line]))
        else:
            rest.append(line)
    read = read_stats(rest)
    called = [each for each in read if fold(each.name) in ("name", "character name")]
    stats = [each for each in read if each not in called and _is_no_prose(each, description)]
    for stat in with_parts_joined(stats[: sheet_parser.STATS_LIMIT]):
        with suppress(LongtaleError):
            sheet = sheet_parser.put_stats(sheet, [stat], pasted=True)
    name = called[0].value if called else _title(description) if stats else ""
    return entries.with_notes(replace(sheet, name=clip(name, NAME_LIMIT)), description)


def has_stats(description: str, system: GameSystem | None = None) -> bool:
    """Whether it is a sheet, and no sentence with a number in it: it has HP, or two usual stats or the system's."""
    lines = characters.starter("", system).section(Section.RESOURCE, Section.STAT)
    its = {*(fold(each.name) for each in lines), *map(fold, system.check.skills if system else ())}
    stats = with_parts_joined(read_stats(description.splitlines()[:_MOST_LINES]))
    figures = [name for name, value in stats if is_figures(value.split(" ")[0])]
    usual = [name for name in figures if names.is_usual(name) or fold(name) in its]
    return len(usual) > 1 or any(names.is_health(each.name) for each in stats)


def _has_usual_stat(line: str) -> bool:
    return any(names.is_usual(each.name) and not names.is_money(each.name) for each in read_stats([line]))


def _is_no_prose(stat: TypedStat, description: str) -> bool:
    """`She is 25` is no stat."""
    words = stat.name.split()
    if not words or len(words) > _NAME_WORDS:
        return False
    if names.is_usual(stat.name) or (f"{stat.name}:" in description and len(stat.value) <= _SHORT_VALUE):
        return True
    return is_figures(stat.value) and not {"is", "am", "was", "has", "have", "at", "in", "a"} & set(words)


def _title(description: str) -> str:
    """The first line, if it looks like a name."""
    line = plain(description.strip().partition("\n")[0])
    words = line.split()
    is_name = 0 < len(words) <= _NAME_WORDS and words[0][0].isupper() and words[-1][0].isupper()
    is_heading = any(map(names.is_usual, (line, *words))) or read_stats([line]) != [TypedStat("", line)]
    return line if is_name and not is_heading and "sheet" not in fold(line) else ""
