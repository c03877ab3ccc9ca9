"""The lines of a box on a 5e sheet that people write in freely."""

import re
from collections.abc import Iterator

from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.state.sheets.parsing.dnd5e_values import (
    cleaned,
)
from bot.engine.state.sheets.parsing.stat_lines import cells, is_rule

MOST_LINES = 1_500
_COLUMNS = frozenset((
    "name", "item", "items", "qty", "quantity", "weight", "notes", "attack", "attacks", "weapon", "weapons",
    "bonus", "atkbonus", "attackbonus", "tohit", "hit", "damage", "damagetype", "type", "range", "spell",
    "level", "feature", "description", "uses", "cost", "value", "properties", "atk", "hitdc",
))  # fmt: skip


def lines_of(text: str) -> Iterator[str]:
    """Give the lines of a box that say something, without a table's head."""
    for line in map(cleaned, text.splitlines()[:MOST_LINES]):
        row = cells(line)
        if not is_rule(line) and not (len(row) > 1 and all(key_of(each) in _COLUMNS for each in row)):
            yield line


def name_and_text(line: str) -> tuple[str, str]:
    """Split `Second Wind (1/short rest): regain…` into its name and its text."""
    found = re.match(r"((?:[^():.|,]|\([^()]{0,80}\)){2,90}?)(?:: ?|\. | [-–—|] )(.+)", line)
    if found is None:
        return "", line
    words = re.sub(r"\(.*\)", "", found[1]).split()
    is_name = 0 < len(words) <= 6 and words[0].lower() not in (
        "you",
        "when",
        "if",
        "while",
        "once",
        "as",
        "this",
        "it",
    )
    return (found[1].strip(), found[2]) if is_name and (line[0].isupper() or ":" in line) else ("", line)
