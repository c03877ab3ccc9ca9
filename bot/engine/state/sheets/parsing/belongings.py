"""Money, items and conditions as people list them."""

import re

from bot.domain.errors import LongtaleError
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.parsing import stat_lines
from bot.engine.state.sheets.parsing.stat_values import NUMBER, number
from bot.engine.text import clip, one_line

TITLES = {
    **dict.fromkeys(("inventory", "equipment", "gear", "items", "possessions"), Section.ITEM),
    **dict.fromkeys(("money", "currency", "wealth", "purse"), Section.MONEY),
    "conditions": Section.CONDITION,
}

_N = rf"(?P<count>{NUMBER})"
_UNIT = r"(?:ft|feet|foot|m|metres?|meters?|lbs?|kg|inch|mm|gauge)\b"
_MEASURE = f"(?!{_UNIT})"
_LONE_COUNT = re.compile(rf"(?:[x×] ?|qty:? )?{_N}(?: ?[x×])?\.?", re.I)
_LONE_MEASURE = re.compile(rf"{NUMBER} ?(?:{_UNIT}|days?|uses|charges|doses)\.?", re.I)
_ITEMS = [
    re.compile(form, re.I)
    for form in (
        rf"(?P<name>.+?)(?: x| ?[×:=]| [-–—](?= )) ?{_N}",
        rf"(?P<name>.+?) [x×] ?{_N}(?P<note> \([^()]*\))",
        rf"(?P<name>.+?) [(\[][x×]? ?{_N}[x×]?[)\]]",
        rf"(?P<name>.+?) {_N}[x×]",
        rf"[x×]?{_N}(?: ?[x×])? {_MEASURE}(?P<name>.+)",
        rf"{_N}×(?P<name>.+)",
    )
]
_AMOUNT = (
    r"(?P<sign>[-+]?)(?P<count>[0-9]{1,3}(?:[,.'’ ][0-9]{3}){1,4}(?![0-9])|[0-9]{1,15}+)(?:[.,]00(?![0-9]))?+"
)
_CURRENCY = r"(?P<name>[^0-9.,:=+ -](?:[^0-9():=+-]|-(?![0-9 ])|\([^()]{0,60}\)){0,80}?)"
_SUMS = [
    re.compile(rf"{_AMOUNT} ?{_CURRENCY}\.?(?: (?:\+ )?(?=[-+$£€¥]?[0-9])|$)"),
    re.compile(rf"{_CURRENCY} ?(?:[:=] ?|- )?{_AMOUNT}(?: |$)"),
]
_NOTHING = ("none", "nothing", "n / a", "0", "empty")


def read_line(sheet: Sheet, section: Section, line: str) -> list[Entry]:
    """Read a typed line of money, items or conditions.

    A sum of money that is written with a sign has that sign as its text.
    """
    # A name that is already on the sheet may have a comma, a number or Markdown in it.
    typed, line = one_line(line), stat_lines.plain(line)
    if whole := _held(sheet, section, typed) or (line != typed and _held(sheet, section, line)):
        return [whole]
    title, colon, rest = line.partition(":")
    if TITLES.get(fold(title)) is section and not re.fullmatch(f" ?{NUMBER}", rest):
        line = rest.strip()
    elif colon and not rest:
        return []
    if stat_lines.is_rule(line) or fold(line) in _NOTHING:
        return []
    row: list[str] = []
    for cell in stat_lines.cells(line):
        if row and re.fullmatch(NUMBER, cell):  # | torch | 3 |
            row[-1] += f": {cell}"
        else:
            row.append(cell)
    pieces = [piece.removeprefix("and ") for cell in row for piece in _rejoined(_pieces(section, cell))]
    if section is Section.MONEY:
        return [each for piece in pieces for each in _sums(piece, line)]
    if lone := next(filter(_LONE_COUNT.fullmatch, pieces), None):
        raise LongtaleError("“{lone}” has no name. Write it as in `torch x3`.", lone=clip(lone, 40))
    return [_thing(section, piece) for piece in pieces]


def _rejoined(pieces: list[str]) -> list[str]:
    """What follows the comma of `Rations, 5` or `Rope, 50 ft` is no thing of its own."""
    joined: list[str] = []
    for piece in pieces:
        count = _LONE_COUNT.fullmatch(piece)
        if joined and count and not any(form.fullmatch(joined[-1]) for form in _ITEMS):
            joined[-1] += f": {count['count']}"
        elif joined and _LONE_MEASURE.fullmatch(piece):
            joined[-1] += f" ({piece})"
        else:
            joined.append(piece)
    return joined


def _pieces(section: Section, cell: str) -> list[str]:
    if section is Section.MONEY:
        cell = re.sub(r"(?: and | & | ?/ ?|(?<=[0-9][cgsep]p))(?=[0-9])", ", ", cell)
        return stat_lines.pieces(re.sub(r"\b([0-9]{1,3})k (?=\w)", r"\g<1>000 ", cell))
    return stat_lines.pieces(re.sub(r"( [x×][0-9]+) (?=[^\W\d][^,]{0,80} [x×][0-9])", r"\1, ", cell))


def _held(sheet: Sheet, section: Section, line: str) -> Entry | None:
    if len(line) > 2 * entries.VALUE_LIMIT:
        return None
    if section is Section.MONEY:
        found = re.fullmatch(rf"{_N} (?P<name>.+)", line)
        readings = [Entry(section, found["name"], number(found["count"]))] if found else []
    else:
        readings = [_thing(section, line), Entry(section, line, int(section is Section.ITEM))]
    return next(
        (each for each in readings if each.name == getattr(sheet.entries.get(each.key), "name", None)), None
    )


def _thing(section: Section, piece: str) -> Entry:
    forms = _ITEMS if section is Section.ITEM else []
    if match := next(filter(None, (form.fullmatch(piece) for form in forms)), None):
        return Entry(
            section, match["name"].strip() + match.groupdict().get("note", ""), number(match["count"])
        )
    return Entry(section, piece, int(section is Section.ITEM))


def _sums(piece: str, line: str) -> list[Entry]:
    """`15 gp 3 sp`, `GP 15 SP 3` or `£3 5s`, after a label if there is one."""
    for text in (piece, piece.partition(": ")[2]):
        found, at = [], 0
        while sum_ := next(filter(None, (form.match(text, at) for form in _SUMS)), None):
            found.append(sum_)
            at = sum_.end()
        if found and at == len(text):
            return [
                Entry(Section.MONEY, each["name"].strip(), number(each["count"]), text=each["sign"])
                for each in found
            ]
    raise LongtaleError(
        "I cannot read “{line}” as money. Write a whole number, as in `15 gold`.", line=clip(line, 40)
    )
