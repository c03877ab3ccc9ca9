"""Splitting typed or pasted lines into stats' names and values: stat blocks, tables, Markdown."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from bot.domain.words import fold
from bot.engine.rules import stat_names as names
from bot.engine.state.sheets.parsing.pools import as_fractions
from bot.engine.text import one_line

_MARKUP = re.compile(
    r"\*{2,}|_{2,}|`|^\|\|(?=.*\|\|$)|\|\|$|[\u200b\u200e\u200f\u2060\ufe0f]"
    r"|(?<![\w)])[*_](?=[^\W_])|(?<=[^\s*_])[*_](?![\w(])"
)
_LEAD = re.compile(r"^(?:(?:[-*+–—] (?!$)|[•·◦▪●‣>] ?|#{1,6} |-# |[0-9]{1,2}[.)] (?=\D)|\[[ xX]\] ))+")
_RULE = re.compile(r"[-=_*:| —]*")
_WALL = re.compile(r"(?<![\\|])\||[•·]")
_COMMA = r"[;，、]|,(?!(?<=[0-9],)[0-9]{3}\b)"
_CUT = re.compile(rf"\([^()]*\)|({_COMMA})")
_CUT_STATS = re.compile(
    rf"\([^()]*\)|({_COMMA}|(?<=[0-9)%])(?: (?:and|&|/|[-–—]) (?=[^\W\d]{{2}})|/(?=[A-Z]{{2,4}}:? ?[-+]?[0-9])))"
)
_ICON = regex.compile(r"\p{Extended_Pictographic}[\p{Extended_Pictographic}\u200d]{0,8} ?(?=\p{L})")

_ATOM = r"[-+]?(?:[0-9]*+d[0-9]++(?: ?[-+] ?[0-9]++)?|[0-9]++(?:[,.][0-9]++)*+%?)"
_VALUE = (
    rf"(?>{_ATOM}(?: ?(?:/|of|out of) ?{_ATOM})*+(?: ?(?:ft\b\.?|feet\b|m\b|lbs?\b\.?|kg\b|'))?"
    r"(?: ?[-+] ?[0-9]++(?![0-9d])| ?\([^()]*+\)| ?\[[^\[\]]*+\])*+)"
)
_NAME = r"(?:[^():=]|\([^()]{0,60}\)){1,80}?"
_NAME_FIRST = re.compile(rf"({_NAME})( ?[:=] ?| (?:[-–—] )?|(?=[-+][0-9]))({_VALUE})\.?(?: |$)", re.I)
_VALUE_FIRST = re.compile(
    rf"({_VALUE}) ([^\W\d](?:[^0-9():=+-]|-(?![0-9])){{0,80}}?)\.?(?: (?=[-+0-9])|$)", re.I
)
_ONE_VALUE = re.compile(rf"{_VALUE}|\([-+]?[0-9]+\)", re.I)
_VALUES = re.compile(rf"(?:(?:{_ONE_VALUE.pattern})(?: |$))++", re.I)
_ONE_OF_A_ROW = re.compile(rf"{_ATOM}(?:/{_ATOM})*(?: ?\([^()]*\))?", re.I)
_ONE_STAT = re.compile(
    r"([^:=]{1,200}?) ?[:=] ?(.+)|(.{1,200}?) ([0-9]+ ?/ ?[0-9]+)|(.{1,200}?) ([-+]?[0-9].*|d[0-9].*)"
    r"|(.{1,200}?)([-+][0-9]+)|([^()]{1,200}) \(([-+]?[0-9]*d?[0-9][^()]*)\)"
)
_GLUED = re.compile(r"(?<![\w(])(?:([a-z]{2,3})([0-9]+)|([0-9]+)([a-z]{2,3}))\b", re.I)
_DASHED = re.compile(r"\b([^\W\d]{1,30})([-–—])([0-9]{1,15})")
_SLASHED = re.compile(
    r"(?<=[0-9)%]) ?/ ?(?=([^\W\d]{2,20}(?: [^\W\d]{2,20})?):? ?[-+]?[0-9])"
    r"|(?<=[^\W\d]{2}) ?/ ?(?=[-+]?[0-9]{1,9} ([^\W\d]{2,20}))"
)
_ROW_OVER_ROW = re.compile(r"([^\W\d]+(?: ?/ ?[^\W\d]+)++):? ([-+]?[0-9]+(?: ?/ ?[-+]?[0-9]+)++)")
_WORST_MODIFIER = 5
_NO_NAME = re.compile(
    r"[^\w]|[0-9]|(?:to|vs|per|at|of|or|and|with|for|from|in|on|by|x|plus)\b|(?:max|temp)\b(?! h[pi])", re.I
)
_SLOTS = re.compile(r"(?:spells?|slots?)\b", re.I)
_GROUP = re.compile(
    r"(?:(?P<saves>saving throws|saves)|skills|stats|abilities|ability scores|attributes|characteristics)"
    r"\b ?:? ?",
    re.I,
)
_COLUMNS = frozenset(("mod", "save", "score", "modifier", "stat", "value", "ability", "|"))


class TypedStat(NamedTuple):
    """A stat's name and value, as typed. With no name, `value` is a line that could not be read."""

    name: str
    value: str


def plain(line: str) -> str:
    """Strip a line of Markdown, bullets, full-width digits and the dashes that a phone puts for a minus."""
    line = re.sub("[！-～]", lambda wide: unicodedata.normalize("NFKC", wide[0]), line)
    line = one_line(re.sub(r"(?<=\S) *\t\s*(?=\S)", " | ", line))
    line = _LEAD.sub("", _MARKUP.sub("", _LEAD.sub("", line.replace("−", "-"))).strip())
    line = re.sub(r"(?<=[^\W\d])[–—](?=[-+][0-9])", ": ", line)
    return one_line(re.sub("[–—](?=[0-9])", "-", _DASHED.sub(_undashed, line)))


def _undashed(dashed: re.Match[str]) -> str:
    """The dash of `HP—20` or `STR-16` parts a name from its value. That of `DEX–1` is a minus."""
    name, dash, digits = dashed.groups()
    if names.is_modifier(name) and int(digits) <= _WORST_MODIFIER:
        return dashed[0]
    is_score = names.is_ability(name) or ("ac" in names.synonyms(name) and int(digits) > _WORST_MODIFIER)
    return f"{name}: {digits}" if is_score or (dash != "-" and len(name) > 1) else dashed[0]


def is_rule(line: str) -> bool:
    """Whether it is blank, or only a line drawn across a page or a table."""
    return _RULE.fullmatch(line.strip()) is not None


def cells(line: str) -> list[str]:
    """Split a row of a table into its cells."""
    return [cell.strip() for cell in _WALL.split(line) if cell.strip()]


def pieces(cell: str, at: re.Pattern[str] = _CUT) -> list[str]:
    """Split at commas and the like, but not inside brackets or a number."""
    cuts = [cut.span() for cut in at.finditer(cell) if cut[1]]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(cell)]
    return [piece for start, end in zip(starts, ends, strict=True) if (piece := cell[start:end].strip())]


def is_figures(value: str) -> bool:
    """Whether it is numbers or dice, with no words but a unit or what is in brackets."""
    return _VALUES.fullmatch(value) is not None


def read_stats(lines: Iterable[str]) -> list[TypedStat]:
    """Split lines into stats. Headings are passed over. A name may have its value on the next line, as in a table."""
    raw = [line.strip() for line in lines if line.strip()]
    # A table's head is the row above its rule.
    rows = [
        (row, line.startswith(("#", "**")) or ("|" in line and bool(below) and is_rule(below)))
        for line, below in zip(raw, [*raw[1:], ""], strict=False)
        if not is_rule(line) and (row := plain(line)) and not set(fold(row).split()) <= _COLUMNS
    ]
    found: list[TypedStat] = []
    at, saves = 0, False
    while at < len(rows):
        line, is_title = rows[at]
        stats, taken = _over_values(line, [each for each, _ in rows[at + 1 : at + 4]])
        at += 1 + taken
        group = _GROUP.match(line)
        if group and not stats and not is_figures(line[group.end() :]):
            if listed := _line(line[group.end() :]):
                found += _as_saves(listed) if group["saves"] else listed
                continue
            if group.end() == len(line):
                saves = bool(group["saves"])
                continue
        is_head = is_title and line.startswith("|") and not re.search("[0-9]", line)
        if stats := stats or ([] if is_head else _line(line)):
            saves = saves and all(names.is_ability(each.name) for each in stats)
            found += _as_saves(stats) if saves else stats
        elif not (is_title or line.endswith(":")):
            found.append(TypedStat("", line))
    return found


def _as_saves(stats: Iterable[TypedStat]) -> list[TypedStat]:
    return [TypedStat(f"{name} save" if names.is_ability(name) else name, value) for name, value in stats]


def _over_values(line: str, below: Sequence[str]) -> tuple[list[TypedStat], int]:
    """The stats of a row of names that has their values under it, and how many rows those take."""
    if not below or re.search("[0-9]|:.", line) or _GROUP.fullmatch(line):
        return [], 0
    heads, row = cells(line.removesuffix(":")), cells(below[0])
    if len(heads) == 1 and not names.is_usual(heads[0]) and all(map(names.is_known, heads[0].split())):
        heads = heads[0].split()
    if len(heads) > 1 and len(row) == 1 and is_figures(row[0]):
        row = _ONE_OF_A_ROW.findall(row[0])
    if len(heads) > 1:
        fits = len(row) == len(heads) and (all(map(is_figures, row)) or all(map(names.is_known, heads)))
        return (list(map(TypedStat, heads, row)), 1) if fits else ([], 0)
    taken = next((place for place, each in enumerate(below) if not is_figures(each)), len(below))
    if heads and names.is_wordy(heads[0]) and ":" not in below[0] and not _line(below[0]):
        taken = 1
    return ([TypedStat(heads[0], " ".join(below[:taken]))], taken) if heads and taken else ([], 0)


def _line(line: str) -> list[TypedStat]:
    """Nothing, unless all of it can be read."""
    line = _GLUED.sub(_unglued, re.sub(r"(?<=[^\W\d] )\+ (?=[0-9])", "+", _ICON.sub("", line)))
    line = _SLASHED.sub(
        _unslashed, as_fractions(re.sub(r"(?<=[0-9] ft)\.?/(?=[^\W\d]{3,20} [0-9])", ", ", line))
    )
    if rows := _ROW_OVER_ROW.fullmatch(line):  # STR/DEX 16/12
        heads, values = (re.split(" ?/ ?", each) for each in rows.groups())
        if len(heads) == len(values) and all(map(names.is_known, heads)):
            return list(map(TypedStat, heads, values))
    row: list[str] = []
    for cell in cells(line):
        if row and is_figures(cell):
            row[-1] += f" {cell}"
        else:
            row.append(cell)
    if len(row) == 2 and not _cell(row[0]):  # | Class | Rogue |
        row = [f"{row[0].removesuffix(':')}: {row[1]}"]
    found: list[TypedStat] = []
    for cell in row:
        if stats := _cell(cell):
            found += stats
        elif found and not is_figures(found[-1].value):
            found[-1] = TypedStat(found[-1].name, f"{found[-1].value} | {cell}")
        else:
            return []
    return found


def _unslashed(slash: re.Match[str]) -> str:
    """`Str 16/Dex 12` and `16 Str/12 Dex`."""
    return ", " if names.is_known(slash[1] or slash[2]) else slash[0]


def _unglued(glued: re.Match[str]) -> str:
    """STR16 and 4hp."""
    return " ".join(filter(None, glued.groups())) if names.is_usual(glued[1] or glued[4]) else glued[0]


def _cell(cell: str) -> list[TypedStat]:
    """A piece that is no stat of its own goes on from the one before: `Languages: Common, Elvish`."""
    found: list[TypedStat] = []
    start = end = 0  # of the latest value
    in_words = False
    for piece in pieces(cell, _CUT_STATS):
        end = cell.index(piece, end) + len(piece)
        stats = [stat for part in _at_known_names(piece) for stat in _piece(part)]
        if stats and (not in_words or _stands_alone(stats[0], piece)):
            found += stats
            start, in_words = cell.rfind(stats[-1].value, 0, end), not _ONE_VALUE.match(stats[-1].value)
        elif not found:
            return []
        elif cell.startswith(found[-1].value, start) and not _VALUE_FIRST.fullmatch(cell, max(start, 0), end):
            found[-1] = TypedStat(found[-1].name, cell[start:end])
        else:
            found[-1] = TypedStat(found[-1].name, f"{found[-1].value}, {piece}")
    return found


def _stands_alone(stat: TypedStat, piece: str) -> bool:
    return names.is_known(stat.name) or ":" in piece or re.search("^[-+]|[/%]", stat.value) is not None


def _at_known_names(piece: str) -> Iterator[str]:
    """`Class: Rogue Level: 3` in two, though nothing else marks where the first value ends."""
    start = 0
    for colon in list(re.finditer(":", piece))[1:]:
        begun = piece.rfind(":", 0, colon.start()) + 1
        words = piece[begun : colon.start()].split()
        for count in range(min(len(words) - 1, 3), 0, -1):
            if names.is_known(name := " ".join(words[-count:])):
                cut = piece.rindex(name, begun, colon.start())
                yield piece[start:cut].strip()
                start = cut
                break
    yield piece[start:]


def _piece(piece: str) -> list[TypedStat]:
    if stats := _values_first(piece) or _names_first(piece):
        return stats
    words = piece.split(" ", 3)
    for count in (2, 1) if ":" not in piece else ():
        if len(words) > count and names.is_wordy(name := " ".join(words[:count])):
            return [TypedStat(name, " ".join(words[count:]))]
    one = _ONE_STAT.fullmatch(piece)
    return [TypedStat(*filter(None, one.groups()))] if one and not is_figures(piece) else []


def _values_first(piece: str) -> list[TypedStat]:
    """`4 HP 1 Armor`."""
    found, at = [], 0
    while stat := _VALUE_FIRST.match(piece, at):
        found.append(TypedStat(stat[2], stat[1]))
        at = stat.end()
    return found if at == len(piece) else []


def _names_first(piece: str) -> list[TypedStat]:
    """`STR 16 DEX 12`. Words that are left over belong to the last value."""
    found: list[re.Match[str]] = []
    at = 0
    while (stat := _NAME_FIRST.match(piece, at)) and (_follows(found[-1], stat) if found else _leads(stat)):
        found.append(stat)
        at = stat.end()
    stats, rest = [TypedStat(each[1], each[3]) for each in found], piece[at:]
    if not (found and rest):
        return stats
    name, colon, value = rest.partition(": ")
    if colon and names.is_known(name):
        return [*stats, TypedStat(name, value)]
    return [*stats[:-1], TypedStat(stats[-1].name, piece[found[-1].start(3) :])] if len(found) > 1 else []


def _leads(stat: re.Match[str]) -> bool:
    """Not `Senses darkvision 60 ft.`, whose value begins with words."""
    first, _, more = stat[1].partition(" ")
    return not (is_figures(stat[1]) or (more and names.is_wordy(first) and not names.is_usual(stat[1])))


def _follows(last: re.Match[str], stat: re.Match[str]) -> bool:
    """Whether it begins another stat, and is not more of `Level 1 slots 2/3` or `Born: 12 May 1901`."""
    name = stat[1]
    if names.is_known(name):
        return True
    if _NO_NAME.match(name) or (_SLOTS.match(name) and names.is_count(last[1])):
        return False
    if ":" in last[2] or names.is_fraction(last[1]):
        return ":" in stat[2]
    return not name[0].islower() or last[1][0].islower() or names.is_known(last[1])
