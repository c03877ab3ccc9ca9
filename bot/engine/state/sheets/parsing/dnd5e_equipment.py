"""Reads a 5e sheet's equipment and coins, as people write them."""

import re

from bot.domain.errors import LongtaleError
from bot.domain.state import Section
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.state.sheets.parsing import belongings
from bot.engine.state.sheets.parsing.dnd5e_boxes import lines_of
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_values import (
    DICE,
)
from bot.engine.state.sheets.parsing.stat_lines import cells, pieces
from bot.engine.state.sheets.written_sheets import blank

_COINS = {"p": "pp", "g": "gp", "e": "ep", "s": "sp", "c": "cp"}
_COIN = r"([pgesc]p|gold|silver|copper|platinum|electrum)(?: pieces?| coins?)?"
_AMOUNT = r"(\d{1,3}(?:[,.'’ ]\d{3}){1,2}|\d{1,9})"
_SUM = re.compile(rf"(?<![\w.,]){_AMOUNT} ?{_COIN}\b(?= ?(?:[,;.)/&|+]|$|\d|and ))", re.I)
_SUM_AFTER = re.compile(rf"\b{_COIN}:? {_AMOUNT}", re.I)
_BEFORE_SUM = re.compile(
    rf"(?:(?<=pouch|purse) (?:with|containing|holding|of|w/)| and) (?={_AMOUNT} ?{_COIN}\b)", re.I
)
_HOW_CARRIED = re.compile(r" ?[(\[](not |un)?(equipped|worn|wielded|attuned|e|stowed)[)\]]", re.I)
_OWN_NUMBERS = re.compile(
    rf" ?\((?:AC:? ?\+?\d{{1,2}}|\+?\d{{1,2}} ?AC|(?<=shield \()\+2|{DICE}(?: ?[-+] ?\d{{1,2}})?(?: [a-z]+)?)\)$",
    re.I,
)


def read_coins(draft: SheetDraft, text: str) -> bool:
    """Read sums such as `15 gp, 3 silver` or `GP: 15`. Returns whether there were any."""
    sums = [] if re.match(rf"{_COIN}\b", text, re.I) else _SUM.findall(text)
    sums = sums or [found[::-1] for found in _SUM_AFTER.findall(text)]
    for amount, coin in sums:
        draft.coin(_COINS[coin[0].lower()], amount)
    return bool(sums)


def read_equipment(draft: SheetDraft, text: str) -> None:
    """Read belongings, a line each or between commas, with their counts and any coins among them."""
    for line in lines_of(text):
        row = cells(line)
        if len(row) > 1 and re.fullmatch(r"[x×]?\d{1,6}", row[1]):  # a table's row, with its weight and so on
            _add_item(draft, row[0], int(row[1].lstrip("x×")))
            continue
        title, colon, rest = line.partition(": ")
        if colon and re.fullmatch(
            r"(?i)armou?r|weapons?|gear|other|(?:magic )?items|worn|carried|tools|misc\w*|pack|bag|pouch",
            title,
        ):
            line = rest
        line = _BEFORE_SUM.sub(", ", line)
        line = re.sub(r", ?(?=\+\d\b(?! [A-Za-z]))", " ", line)
        said = [piece for cell in cells(line) for piece in pieces(cell)]
        if _is_one_item(line, said):
            _add_item(draft, line, 1)
            continue
        is_money = [
            bool(re.match(rf"{_AMOUNT} ?{_COIN}\b|{_COIN}:? \d", each, re.I)) and read_coins(draft, each)
            for each in said
        ]
        rest = ", ".join(each for each, was_read in zip(said, is_money, strict=True) if not was_read)
        try:
            for each in belongings.read_line(blank(""), Section.ITEM, rest):
                _add_item(draft, each.name, each.count)
        except LongtaleError:
            _add_item(draft, rest, 1)


def _is_one_item(line: str, said: list[str]) -> bool:
    """The books write `Crossbow, light` and `Rope, hempen, 50 ft`."""
    if not 1 < len(said) <= 3 or any(map(find_item, said[1:])):
        return False
    first = find_item(said[0])
    is_gear = first is not None and not (first.weapon or first.armour) and line[0].isupper()
    is_described = all(re.fullmatch(r"[a-z-]+|\d+ ?(?:ft\.?|feet)", each) for each in said[1:])
    return (len(said) == 2 and find_item(line) is not None) or (is_gear and is_described)


def _add_item(draft: SheetDraft, name: str, count: int) -> None:
    how = _HOW_CARRIED.search(name)
    equipped = not (how[1] or how[2].lower() == "stowed") if how else None
    name = _HOW_CARRIED.sub("", name).removesuffix(".")
    # On a sheet in play, its own numbers in brackets would make it a magic item.
    if (bare := re.sub(r"(?i)^an? ", "", _OWN_NUMBERS.sub("", name))) != name and find_item(bare):
        name = bare
    draft.item(name, count, equipped)
