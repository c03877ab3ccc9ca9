"""Writes a pasted 5e sheet's tables out as a typed sheet's lines, by what their columns are called."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.domain.dnd5e import names
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.state.sheets.parsing.dnd5e_markup import TICK
from bot.engine.state.sheets.parsing.dnd5e_stats import coin_named, line_named
from bot.engine.state.sheets.parsing.dnd5e_values import ability_named, cleaned, number_in, skill_named
from bot.engine.state.sheets.parsing.stat_lines import is_rule

_MOST_COLUMNS = 20
_COLUMN = re.compile(
    r"(?:name|field|what|stat|attribute|abilit(?:y|ie)|skill|item|weapon|attack|spell|feature|language|value|amount"
    r"|score|mod(?:ifier)?|bonus|total|save|savingthrow|prof(?:icient|iciency)?|note|detail|description|info|type"
    r"|source|level|qty|quantity|weight|damage|effect|use|result|)s?"
)
_WORD = re.compile(r"(?:character)?name|class(?:level)?|race|species|background|hitdi(?:c?e)")
_ORDINAL = re.compile(r"(?i)(?:level |lvl ?)?([1-9])(?:st|nd|rd|th)?(?:[- ]level)?")
_SIGNED, _UNSIGNED = re.compile(r"[-+] ?\d{1,2}\b.*|0"), re.compile(r"\d{1,2}\b.*")
_SAVES = re.compile(r"(?i)\bsav(?:es?|ing)\b")
_NAMES_ONLY = re.compile(
    r"(?i)language|resistance|immunit|tools|equipment|inventory|gear|items|spells|cantrips"
)


class _PastedTable:
    """A table's head and rows, with as many cells in each."""

    def __init__(self, lines: Sequence[str], title: str) -> None:
        rows = [_cells(line) for line in lines if not is_rule(line)] or [[]]
        width = max(map(len, rows))
        rows = [row + [""] * (width - len(row)) for row in rows]
        known = [bool(_is_label(each)) for each in rows[0] if each]
        self.is_across = len(rows) > 1 and sum(known) > max(len(known) // 2, 1) and not _all_columns(rows[0])
        is_ruled = len(lines) > 1 and is_rule(lines[1])
        has_head = (
            self.is_across
            or _all_columns(rows[0])
            or (
                is_ruled
                and not re.search(r"\d", "".join(rows[0]))
                and (width > 2 or not _is_label(rows[0][0]))
            )
        )
        self.has_head, self.title = has_head or is_ruled, title
        self.head, self.rows = (rows[0], rows[1:]) if has_head else ([""] * width, rows)

    def under(self, row: Sequence[str], pattern: str) -> str:
        """Read a row's cell in the first column whose name fits."""
        fitting = (
            cell for name, cell in zip(self.head, row, strict=True) if re.fullmatch(pattern, key_of(name))
        )
        return next(fitting, "")


def untabled(lines: Sequence[str]) -> Iterator[str]:
    """Give the lines, with each table that has a head written out."""
    title = ""
    for is_table, run in groupby(lines, key=lambda line: "|" in line or "\t" in line):
        for block in _parted(list(run)) if is_table else [list(run)]:
            table = _PastedTable(block, title) if is_table else None
            if table is None or not table.has_head:
                yield from (line.replace(TICK, "").strip() for line in block)
                title = block[-1]
            elif table.is_across:
                yield from _across(table)
            else:
                yield from (line for row in table.rows if any(row) for line in _row(table, row))


def _parted(lines: list[str]) -> list[list[str]]:
    """Tables that follow each other each begin above a rule."""
    starts = sorted(
        {0, *(place - 1 for place, line in enumerate(lines) if place and is_rule(line) and "-" in line)}
    )
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]


def _cells(line: str) -> list[str]:
    cut = line.strip().removeprefix("|").removesuffix("|").split("|") if "|" in line else line.split("\t")
    return [cleaned(each).removesuffix(":") for each in cut[:_MOST_COLUMNS]]


def _all_columns(row: Sequence[str]) -> bool:
    return all(_COLUMN.fullmatch(key_of(each)) for each in row) and sum(map(bool, row)) > 1


def _is_label(cell: str) -> bool:
    is_stat = ability_named(cell) or skill_named(cell) or line_named(cell) or coin_named(cell)
    return bool(is_stat or _WORD.fullmatch(key_of(cell)) or (cell[1:] and _ORDINAL.fullmatch(cell)))


def _across(table: _PastedTable) -> Iterator[str]:
    """The stats' names are the head. A cell under no stat's name says what its row is."""
    totals = [row for row in table.rows if any(key_of(each) in ("total", "totals", "final") for each in row)]
    for place, row in enumerate([*totals, *table.rows]):
        pairs = list(zip(table.head, row, strict=True))
        kind = " ".join(cell for name, cell in pairs if not _is_label(name))
        is_saves = _SAVES.search(kind or table.title * (not place and all(map(_SIGNED.fullmatch, row))))
        for name, cell in pairs:
            cell = cell.replace(TICK, "").strip()
            if ability_named(name):
                yield from [f"{name}{' save' * bool(is_saves)}: {cell}"] * bool(
                    cell and (is_saves or not place or _UNSIGNED.fullmatch(cell))
                )
            elif place or not (name and cell):
                continue
            elif ordinal := _ORDINAL.fullmatch(name):
                yield f"Slots: level {ordinal[1]}: {cell}"
            else:
                yield f"{name}: {cell}"


def _row(table: _PastedTable, row: list[str]) -> Iterator[str]:
    is_ticked = any(TICK in each or each.lower() in ("x", "yes", "y", "p") for each in row)
    row = [each.replace(TICK, "").strip() for each in row]
    name = next((each for each in row if re.search(r"[^\W\d]{2}", each)), row[0])
    rest = [each for each in row if each and each is not name]
    skill = next(filter(skill_named, row), "")
    signed = next(filter(_SIGNED.fullmatch, [table.under(row, "total|bonus"), *rest]), "")
    most, damage = (
        table.under(row, r"total(?:slots)?|max\w*|(?:spell)?slots"),
        table.under(row, r"damage\w*|dmg"),
    )
    if skill:
        yield from [f"{skill}: {signed}"] * bool(signed)
        yield from [f"Skills: {skill}"] * is_ticked
    elif ability_named(name):
        yield from _ability(table, row, name, signed)
        yield from [f"Saves: {name}"] * is_ticked
    elif (ordinal := _ORDINAL.fullmatch(row[0])) and re.match(r"\d", most):
        spent = number_in(table.under(row, "used|expended|spent"))
        left = table.under(row, "remaining|left|current|available")
        left = str(max((number_in(most) or 0) - spent, 0)) if spent else left
        yield f"Slots: level {ordinal[1]}: {f'{left}/' if left.isdecimal() else ''}{most}"
    elif damage and (hit := table.under(row, r"(?:to)?hit\w*|(?:attack|atk)?(?:bonus|roll)|atk|attackmod\w*")
                     or (signed if table.under(row, "attack") == signed else "")):  # fmt: skip
        added = table.under(row, "mod")
        kind = table.under(row, "(?:damage)?type")
        yield f"Attacks: {name} | {hit} | {damage}{added if _SIGNED.fullmatch(added) else ''} {kind}"
    elif count := re.fullmatch(r"[x×]?(\d{1,6})", table.under(row, "qty|quantity|count")):
        yield f"Equipment: {name} | {count[1]}"
    elif table.under(row, "spell(?:name)?") or ("spell" in table.title.lower() and table.under(row, "name")):
        level = table.under(row, "level|lvl")
        spell = table.under(row, "spell(?:name)?|name")
        yield f"Spells: {f'level {number_in(level) or 0}: ' if level else ''}{spell}"
    elif line_named(name) == names.HP and (left := table.under(row, "remaining|current")):
        yield f"HP: {left}/{most or next((each for each in rest if each is not left), left)}"
    elif _is_label(name) and rest and not _WORD.fullmatch(key_of(name)):
        yield f"{name}: {rest[0]}"
    elif not rest or (_NAMES_ONLY.search(table.title) and any(table.head) and not _is_label(name)):
        yield f"- {name}"
    else:
        yield f"{name}: {', '.join(rest)}"


def _ability(table: _PastedTable, row: list[str], name: str, signed: str) -> Iterator[str]:
    save = table.under(row, r"sav(?:e|ing)\w*")
    score = next(filter(_UNSIGNED.fullmatch, [table.under(row, "score|total"), *row]), "")
    if _SAVES.search(table.title) and (number_in(score) or 0) < 6:
        save, score = save or signed or score, ""
    elif score or signed:
        yield f"{name}: {score or signed}"
    if number_in(save) is not None:
        yield f"{name} save: {save}"
