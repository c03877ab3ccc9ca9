"""Turns the rows of a 5e sheet's attacks and spells into a character's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.domain.dnd5e.characters import Belonging, Character, Feature, KnownSpell, ShownAttack
from bot.domain.dnd5e.names import modifier
from bot.domain.dnd5e.powers import Timing
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.classes import classes
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.dnd5e.written_spells import spell_from_text
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.sheets.parsing.dnd5e_values import (
    DICE,
    ability_named,
    class_in,
    damage_in,
    number_in,
    timing_in,
)
from bot.engine.text import clip, one_line

SPELL_LIMIT = 400
ATTACK_LIMIT = 30
_SAVE = re.compile(r"\b(str|dex|con|int|wis|cha)[a-z]*\b", re.I)
_IS_SAVE = re.compile(
    r"\bdc|\bsav|^(?:str|dex|con|int|wis|cha)\b ?\d|^\d+ ?(?:str|dex|con|int|wis|cha)\b", re.I
)
_HOW_MANY = re.compile(r"^\d{1,2} ?[x×]? | (?:[x×] ?\d{1,2}|\([x×]?\d{1,2}\))$")
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60}


@dataclass(frozen=True, slots=True)
class PrintedAttack:
    """A row of a sheet's attacks, as it is written."""

    name: str
    bonus: str = ""  # or the DC of a save
    damage: str = ""
    notes: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class PrintedSpell:
    """A row of a sheet's spells, as it is written."""

    name: str
    level: int | None = None
    prepared: bool = True
    origin: str = ""  # the class, feat or item that gives it
    roll: str = ""  # `+5` or `DEX 13`
    time: str = ""
    range: str = ""
    duration: str = ""
    notes: str = ""
    free_uses: int = 0


def add_powers(
    character: Character, spells: Sequence[PrintedSpell], attacks: Sequence[PrintedAttack], proficiency: int
) -> None:
    """Give a character their spells and attacks. A cantrip that is listed among the attacks is a spell."""
    for what, count, limit in (("Spells", len(spells), SPELL_LIMIT), ("Attacks", len(attacks), ATTACK_LIMIT)):
        if count > limit:
            character.not_understood.append(f"{what} past the first {limit}")
    rows: dict[str, PrintedSpell] = {}
    for spell in spells[:SPELL_LIMIT]:
        old = rows.get(_key(spell.name), spell)
        rows[_key(spell.name)] = replace(
            old, prepared=old.prepared or spell.prepared, free_uses=old.free_uses or spell.free_uses
        )
    for attack in attacks[:ATTACK_LIMIT]:
        key = _key(attack.name)
        is_weapon = (item := find_item(attack.name)) is not None and item.weapon is not None
        if not is_weapon and (key in rows or find_spell(attack.name)):
            old = rows.get(key, PrintedSpell(name=attack.name))
            rows[key] = replace(
                old, roll=old.roll or attack.bonus, notes=f"{attack.damage}. {old.notes}".strip(". ")
            )
        else:
            _add_attack(character, attack, is_weapon=is_weapon)
    known = tuple(_known(character, each, proficiency) for key, each in rows.items() if key)
    character.build = replace(character.build, spells=known)


def _key(name: str) -> str:
    spell = find_spell(name)
    return key_of(spell.name if spell else name)


def _add_attack(character: Character, row: PrintedAttack, *, is_weapon: bool) -> None:
    name = clip(_HOW_MANY.sub("", one_line(row.name)), NAME_LIMIT - 10)
    if not key_of(name) or any(each.name == name for each in character.attacks):
        return
    to_hit = None if _IS_SAVE.search(row.bonus) else number_in(re.sub(r"\b1?d20", "", row.bonus))
    damage = damage_in(row.damage)
    # A weapon's notes may add damage: `+1d6 Cold`.
    damage += damage_in(" ".join(re.findall(rf"(?:^|, )\+({DICE} \w+)", row.notes))) if damage else ()
    is_formula = re.search(r"\+ ?(?:str|dex|mod|prof)", row.damage, re.I) is not None
    if to_hit is not None and -10 <= to_hit <= 30 and damage and not (is_formula and is_weapon):
        ranged = True if re.search(r"\branged\b|\bammunition\b", row.notes, re.I) else None
        character.attacks.append(ShownAttack(name, to_hit, damage, ranged))
    elif is_weapon:  # the rules make its attack
        if all(find_item(each.name) != find_item(name) for each in character.items):
            character.items.append(Belonging(name))
    elif not name.lower().startswith("unarmed"):
        text = clip(one_line(", ".join(filter(None, (row.bonus, row.damage, row.notes)))), 500)
        if all(key_of(each.name) != key_of(name) for each in character.build.features):
            character.build = replace(
                character.build, features=(*character.build.features, Feature(name, text=text))
            )
        character.not_understood.append(f"{name} has no bonus to hit and damage, so it is kept as a feature")


def _known(character: Character, row: PrintedSpell, proficiency: int) -> KnownSpell:
    spell = find_spell(row.name)
    name = spell.name if spell else clip(one_line(row.name), NAME_LIMIT)
    own = None if spell else _own(name, row)
    if own and row.level is None:
        character.not_understood.append(f"The level of {name}, which is taken to be {own.level}")
    level = spell.level if spell else row.level
    ability = _ability(character, row, proficiency)
    return KnownSpell(name, row.prepared or level == 0, ability, row.free_uses if level != 0 else 0, own)


def _ability(character: Character, row: PrintedSpell, proficiency: int) -> str:
    """A spell from a feat or a second class may use another ability, which its own numbers give away."""
    casters = [
        each.spell_ability or (usual.spell_ability if (usual := classes().get(key_of(each.name))) else "")
        for each in character.build.classes
    ]
    first = next(filter(None, casters), "")
    origin = classes().get(key_of(class_in(row.origin) or ""))
    likeliest = [*filter(None, [origin.spell_ability if origin else "", first]), "CHA", "WIS", "INT"]
    number = number_in(row.roll)
    if number is not None and not (origin and origin.spell_ability):
        wanted = number - proficiency - (8 if _IS_SAVE.search(row.roll) else 0)
        # A wand's bonus is in every number, so only what no class casts is told by them.
        if not first or row.origin:
            likeliest.sort(key=lambda each: modifier(character.scores[each]) != wanted)
    elif not (first or origin):
        likeliest.sort(key=lambda each: -character.scores[each])
    return "" if likeliest[0] == first else likeliest[0]


def _own(name: str, row: PrintedSpell) -> Spell:
    """A sheet has no spell's description, so one is made of its numbers."""
    said = [f"Range {row.range}."] if row.range else []
    if save := _IS_SAVE.search(row.roll) and _SAVE.search(row.roll):
        said.append(f"{ability_named(save[1])} saving throw.")
    elif number_in(row.roll) is not None:
        said.append(f"Make a {'melee' if 'touch' in row.range.lower() else 'ranged'} spell attack.")
    if damage := damage_in(row.notes.partition(". ")[0]) if re.match(DICE, row.notes) else ():
        # A sheet shows a cantrip's dice as they have grown by its level.
        first = re.sub(r"^\d+d", "1d", damage[0].dice) if row.level == 0 else damage[0].dice
        said.append(f"{first} {damage[0].type} damage.")
    else:
        said.append(row.notes)
    lasts = re.search(r"(\d{1,3}) ?(m|h|d)", row.duration.lower())
    is_long = re.search(r"\d ?(?:m|h)", row.time.lower())
    return spell_from_text(
        name,
        1 if row.level is None else row.level,
        clip(one_line(" ".join(said)), 1000),
        timing=timing_in(row.time) or (Timing.LONGER if is_long else Timing.ACTION),
        concentration="conc" in f"{row.duration} {row.notes}".lower(),
        minutes=int(lasts[1]) * _MINUTES[lasts[2]] if lasts else 0,
    )
