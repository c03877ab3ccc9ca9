"""Reads a 5e sheet's proficiencies and languages, as people write them."""

import re
from collections.abc import Iterable

from bot.domain.dnd5e.names import save_line
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.state.sheets.parsing.dnd5e_boxes import lines_of
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_values import (
    ability_named,
    skill_named,
)
from bot.engine.state.sheets.parsing.stat_lines import pieces

_LANGUAGES = frozenset((
    "common", "dwarvish", "dwarven", "elvish", "elven", "giant", "gnomish", "goblin", "halfling", "orc",
    "orcish", "abyssal", "celestial", "draconic", "deepspeech", "infernal", "primordial", "sylvan",
    "undercommon", "druidic", "thievescant", "commonsignlanguage", "aquan", "auran", "ignan", "terran",
))  # fmt: skip
_TRAINING = {"light": "light", "medium": "medium", "heavy": "heavy", "shield": "shield", "shields": "shield",
             "simple": "simple", "martial": "martial"}  # fmt: skip


def names_training(line: str) -> bool:
    """Whether it lists kinds of armour or weapon, as `Light, medium` and `Simple weapons, rapiers` do."""
    kinds = r"(?i)(?:\([^()]*\) )?(?:(?:light|medium|heavy|simple|martial|all)\b[ &+]*(?:and )?)+(?:armou?r|weapons)?"
    kinds += "(?: (?:and|&) shields)?"
    return re.fullmatch(kinds, next(iter(pieces(line[:200])), "")) is not None


def read_proficiencies(draft: SheetDraft, text: str) -> None:
    """Sort a box of proficiencies into armour and weapons, tools, languages, skills and saves."""
    under = ""
    for line in lines_of(text):
        line = line.strip("= ")
        title = re.match(
            r"(?i)(armou?r|weapons?|tools?|languages?|skills?|saving throws|saves)(?: proficiencies)?(?: ?[:-] ?|$)",
            line,
        )
        under = title[1][0].lower() if title else under
        # D&D Beyond writes `Crossbow, Hand`.
        rest = re.sub(
            r"(?i)crossbow, (hand|light|heavy)\b(?! armou?r)",
            r"\1 Crossbow",
            line[title.end() if title else 0 :],
        )
        for each in (piece.removeprefix("and ").strip(". ") for piece in pieces(rest)):
            _add_proficiency(draft, each, under)


def _add_proficiency(draft: SheetDraft, name: str, under: str) -> None:
    said = re.findall("[a-z]+", name.lower())
    item = find_item(name)
    if not said or said == ["none"]:
        return
    if item and item.weapon:
        draft.listed("training", item.weapon.name)
    elif skill := skill_named(name):
        (draft.expertise if "expert" in name.lower() else draft.marked).add(skill)
    elif ability := ability_named(name):
        draft.marked.add(save_line(ability))
    elif set(said) <= {*_TRAINING, "armor", "armour", "weapon", "weapons", "and", "all"}:
        is_all = "all" in said
        every = ("simple", "martial") if under == "w" or "weapons" in said else ("light", "medium", "heavy")
        draft.listed("training", *(every if is_all else ()), *_named(said))
    elif key_of(name) in _LANGUAGES or (under == "l" and not item):
        draft.listed("languages", name)
    elif under == "t" or item or {"tools", "kit", "supplies", "set", "vehicles", "utensils"} & set(said):
        draft.listed("tools", name)
    else:
        draft.note("Proficiency", name)


def _named(said: Iterable[str]) -> list[str]:
    return [_TRAINING[word] for word in said if word in _TRAINING]
