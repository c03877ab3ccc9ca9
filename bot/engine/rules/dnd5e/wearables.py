"""Which of a character's belongings can be put on and stowed, and which of them are in use."""

from dataclasses import dataclass
from typing import Literal

from bot.domain.dnd5e.names import STOWED
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.armour import outfit_of
from bot.engine.rules.dnd5e.equipment import item_like
from bot.engine.rules.dnd5e.profiles import build_of, line_among
from bot.engine.rules.dnd5e.sheet_lines import mark_of

_USED_UP = ("potion", "scroll", "ammunition")


@dataclass(frozen=True, slots=True)
class Wearable:
    """Armour, a shield, a magic item, or anything else that has been stowed."""

    line: Entry
    is_in_use: bool
    place: Literal["body", "shield", ""] = ""  # where only one thing can be at a time


def wearables(sheet: Sheet) -> list[Wearable]:
    """List them, with armour and shields first. A private item changes no number, so it is not among them."""
    lines = [each for each in sheet.section(Section.ITEM) if not each.audience]
    carried, outfit = tuple(each.name for each in lines), outfit_of(sheet)
    own = {line_among(carried, each.name) for each in build_of(sheet).features if each.kind == "item"}
    found = []
    for line in lines:
        item = item_like(line.name)
        is_magic = bool(item.rarity) and item.kind not in _USED_UP if item else False
        if item and item.armour:
            is_on = line.name in (outfit.armour_line, outfit.shield_line)
            found.append(Wearable(line, is_on, "shield" if item.armour.kind == "shield" else "body"))
        elif is_magic or mark_of(line.name) or (line.name in own and not (item and item.kind in _USED_UP)):
            found.append(Wearable(line, mark_of(line.name) != STOWED))
    return sorted(found, key=lambda each: not each.place)
