"""Reads a 5e sheet's box of attacks, in which people also list spells, gear and features."""

import re

from bot.engine.rules.dnd5e.equipment import find_item, item_like
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.state.sheets.parsing.dnd5e_attack_lines import attack_in
from bot.engine.state.sheets.parsing.dnd5e_boxes import lines_of
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_equipment import read_equipment
from bot.engine.state.sheets.parsing.dnd5e_features import read_features
from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedAttack
from bot.engine.state.sheets.parsing.dnd5e_proficiencies import names_training, read_proficiencies
from bot.engine.state.sheets.parsing.dnd5e_spells import SPELL_LEVEL, read_spell_numbers, read_spells
from bot.engine.state.sheets.parsing.stat_lines import pieces

_MOST_PIECES = 40  # of a line of attacks


def read_attacks(draft: SheetDraft, text: str) -> None:
    """Read a box of attacks, in which people also list spells and features."""
    others: list[str] = []
    for line in (part for each in lines_of(text) for part in _by_attack(each)):
        listed = pieces(line)
        if re.match(r"(?i)(?:spell(?:casting)?|save|dc)\b", line) and read_spell_numbers(draft, line):
            continue
        if attack := attack_in(line):
            draft.attacks.append(attack)
        elif (
            SPELL_LEVEL.match(line)
            or re.match(r"(?i)(?:spells|(?:spell |pact )?slots)\b", line)
            or all(map(find_spell, listed))
        ):
            read_spells(draft, line)
        elif all((item := find_item(each)) and item.weapon for each in listed):
            draft.attacks += map(PrintedAttack, listed)
        elif names_training(line):
            read_proficiencies(draft, f"Weapons: {line}")
        elif all(map(find_item, listed)) or _is_named_weapon(line):
            read_equipment(draft, line)
        elif re.match(r"(?i)(?:damage|properties|range|type|weight):", line):  # of the weapon above
            draft.note("", line)
        else:
            others.append(line)
    read_features(draft, "\n".join(others))


def _by_attack(line: str) -> list[str]:
    """Divide a line of several attacks or weapons: `Rapier +5, 1d8+3, Sling +5, 1d4+3, 2 daggers`."""
    if "; " in line and all(map(attack_in, line.split("; "))):
        return line.split("; ")
    listed = pieces(line)
    if len(listed) > _MOST_PIECES or not attack_in(line):
        return [line]
    parts = listed[:1]
    for place, piece in enumerate(listed[1:], start=1):
        ahead = attack_in(", ".join(listed[place : place + 3]))
        name = ahead.name if ahead and piece.startswith(ahead.name) else piece
        if attack_in(parts[-1]):
            # What is in lower case may go on from the attack before: `or +5 1d10+3 in two hands`.
            is_next = _is_weapon(name) or bool(
                piece[0].isupper() and (attack_in(piece) or (ahead and find_spell(name)))
            )
        else:
            is_next = _is_weapon(parts[-1]) and _is_weapon(name)
        parts.append(piece if is_next else f"{parts.pop()}, {piece}")
    return parts if len(parts) > 1 else [line]


def _is_weapon(name: str) -> bool:
    item = find_item(re.sub(r"^\d{1,2} ?[x×]? ", "", name))
    return item is not None and item.weapon is not None


def _is_named_weapon(line: str) -> bool:
    item = item_like(re.sub('["“].*', "", line)) if len(line.split()) <= 4 and ":" not in line else None
    return item is not None and item.weapon is not None
