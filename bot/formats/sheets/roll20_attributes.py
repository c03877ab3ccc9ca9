"""A Roll20 character's attributes: a flat list of names and values, in which lists are rows with ids in their names."""

import math
import re
from typing import Any

from bot.formats.sheets.findings import ABILITY_WORDS
from bot.formats.sheets.formulas import FORMULA_LIMIT, DiceSum, work_out
from bot.formats.sheets.loose_json import Loose

ATTRIBUTES_LIMIT = 30_000
ROWS_LIMIT = 400  # of one list
_ROW = re.compile(r"repeating_([a-z0-9-]+)_([^_]+)_(.+)")
_REFERENCE = re.compile(r"@\{([^{}]{1,60})\}")
_LEADING = re.compile(r"[-+]?[0-9]{1,7}")
_NESTING_LIMIT = 3


def ability_in(value: Loose) -> str:
    """Name the ability in a value such as `@{wisdom_mod}+` or `Dexterity`."""
    return next((each for each, word in ABILITY_WORDS.items() if word in value.word), "")


class Attributes:
    """The attributes by name. A maximum's name ends in `_max`."""

    def __init__(self, listed: Loose) -> None:
        values: dict[str, Any] = {}
        self._lists: dict[str, dict[str, dict[str, Any]]] = {}
        for each in map(Loose, listed.raw[:ATTRIBUTES_LIMIT]):
            name, fields = each["name"].word, values
            if row := _ROW.fullmatch(name):
                name, fields = row[3], self._lists.setdefault(row[1], {}).setdefault(row[2], {})
            for key, value in ((name, each["current"]), (f"{name}_max", each["max"])):
                if value.text or key not in fields:
                    fields[key] = value.raw
        self.fields = Loose(values)
        self.misread: dict[str, None] = {}  # values that should have been numbers

    def __getitem__(self, name: str) -> Loose:
        return self.fields[name]

    def rows(self, section: str) -> list[Loose]:
        """List the rows of a repeating section."""
        return [Loose(each) for each in self._lists.get(section, {}).values()][:ROWS_LIMIT]

    def is_ticked(self, name: str) -> bool:
        """Say whether a box is ticked, in which case it holds a formula."""
        return self[name].text not in ("", "0")

    def total(self, formula: str) -> DiceSum | None:
        """Work out a formula that may name other attributes."""
        for _ in range(_NESTING_LIMIT):
            formula = _REFERENCE.sub(
                lambda found: self[found[1].lower()].text[:FORMULA_LIMIT] or "0", formula[: FORMULA_LIMIT + 1]
            )
        return work_out(formula)

    def worked_out(self, value: Loose) -> int | None:
        """Read a number as players leave it: `32-6`, `30 ft.`, `1,250` or `557/900`."""
        text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", value.text[:FORMULA_LIMIT])
        if not text:
            return None
        if (plain := Loose(text).real) is not None:
            return math.floor(plain)  # initiative may have a fraction, to break ties
        total = None if re.fullmatch(r"[0-9 ]+/[0-9 ]+", text) else self.total(text)
        if total is not None and not total.dice:
            return total.whole
        return int(leading[0]) if (leading := _LEADING.match(text)) else None

    def number(self, name: str) -> int | None:
        """Read an attribute as a number. None if it is empty, or cannot be read, which is noted."""
        number = self.worked_out(self[name])
        if number is None and self[name].text:
            self.misread[f"{name}: {self[name].name}"] = None
        return number
