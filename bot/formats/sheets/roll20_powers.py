"""Reads the attacks and spells of a Roll20 character."""

import re

from bot.domain.dnd5e.characters import Feature, ShownAttack
from bot.domain.dnd5e.names import DAMAGE_TYPES
from bot.domain.dnd5e.powers import Effect, Points, Power, Timing
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.spells import find_spell
from bot.formats.sheets.findings import SheetFindings
from bot.formats.sheets.formulas import DiceSum, dice_of
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.own_powers import halves_on_save, minutes_of, with_effect
from bot.formats.sheets.rich_text import plain_text
from bot.formats.sheets.roll20_attributes import Attributes, ability_in

_TIMINGS = {
    "bonus": Timing.BONUS,
    "reaction": Timing.REACTION,
    "minute": Timing.LONGER,
    "hour": Timing.LONGER,
}
_FEET = re.compile(r"[0-9]{1,4}")
_DURATION = re.compile(r"([0-9]{1,3}) ?(round|minute|hour|day)")
_A_DAY = re.compile(r"([0-9]{1,2}) ?(?:/|per|x)|(once)")
_STRENGTH = "@{strength_mod}"  # what an attack uses unless the player has chosen


def read_attacks(sheet: Attributes, found: SheetFindings) -> None:
    """Add the attacks. One that makes no attack roll, such as a breath, is a feature, and a spell's is left to it."""
    for row in sheet.rows("attack"):
        name = row["atkname"].name
        if not name or row["spellid"] or row["spelllevel"]:
            continue
        if spell := find_spell(name):
            found.add_spell(spell)
            continue
        damage = _damage(sheet, row, found)
        distance = _feet(row["atkrange"].word)
        if row["atkflag"].text != "0" and damage:
            found.add_note(name, row["atk_desc"].text)
            found.add_attack(ShownAttack(name, _to_hit(sheet, row), damage, None if distance > 10 else False))
            continue
        save = ability_in(row["saveattr"]) or "STR" if row["saveflag"].text not in ("", "0") else ""
        is_flat = "saveflat" in row["savedc"].word
        effect = Effect(
            save=save,
            dc=row["saveflat"].number if is_flat else 0,
            damage=damage,
            half=bool(save and damage) and "half" in row["saveeffect"].word,
        )
        text, is_area = (
            plain_text(row["atk_desc"].text),
            re.search("cone|line|radius|cube", row["atkrange"].word),
        )
        power = Power(
            name=name,
            ability=ability_in(row["savedc"]),
            range=0 if is_area else distance,
            area=distance if is_area else 0,
        )
        found.add_feature(Feature(name, text=text, power=with_effect(power, effect, text)))


def read_spells(sheet: Attributes, found: SheetFindings) -> None:
    """Add the spells of every level."""
    rows = [(level, row) for level in range(10) for row in sheet.rows(f"spell-{level or 'cantrip'}")]
    # A class that knows its spells marks none as prepared.
    prepares = any(level and row["spellprepared"].flag for level, row in rows)
    for level, row in rows:
        innate = row["innate"].word
        daily = _A_DAY.search(innate)
        found.add_spell(
            _spell(sheet, row, level),
            is_older=True,
            prepared=row["spellprepared"].flag or not prepares or bool(innate),
            ability=ability_in(row["spell_ability"]),
            free_uses=-1 if "at will" in innate else int(daily[1] or 1) if daily else 0,
        )


def _feet(text: str) -> int:
    return int(found[0]) if (found := _FEET.search(text)) else 0


def _damage_type(value: Loose) -> str:
    return "/".join(each for each in DAMAGE_TYPES if each in value.word)


def _added(sheet: Attributes, *formulas: str) -> DiceSum:
    own = sheet["spellcasting_ability"].text.rstrip("+*")
    return sum((sheet.total(own if each == "spell" else each) or DiceSum() for each in formulas), DiceSum())


def _to_hit(sheet: Attributes, row: Loose) -> int:
    if row["atkbonus"].maybe is not None:
        return row["atkbonus"].number
    trained = "" if row["atkprofflag"].text == "0" else "@{pb}"
    return _added(
        sheet, row["atkattr_base"].text or _STRENGTH, trained, row["atkmod"].text, row["atkmagic"].text
    ).whole


def _damage(sheet: Attributes, row: Loose, found: SheetFindings) -> tuple[Points, ...]:
    damage = []
    for key, is_on, ability, magic in (
        ("dmg", row["dmgflag"].text != "0", _STRENGTH, row["atkmagic"].text),
        ("dmg2", row["dmg2flag"].text not in ("", "0"), "", ""),
    ):
        dice = sheet.total(row[f"{key}base"].text)
        if is_on and dice is None:
            found.doubt(f"The damage of {row['atkname'].name}: {row[f'{key}base'].name}")
        elif is_on and dice is not None:
            total = dice + _added(sheet, row[f"{key}attr"].text or ability, row[f"{key}mod"].text, magic)
            damage += [Points(str(total), _damage_type(row[f"{key}type"]))] * bool(dice or total)
    return tuple(damage)


def _spell(sheet: Attributes, row: Loose, level: int) -> Spell:
    text = plain_text(f"{row['spelldescription'].text}\n{row['spellathigherlevels'].text}")
    step = dice_of(row["spellhldie"].number, _feet(row["spellhldietype"].word), row["spellhlbonus"].number)

    def points(key: str, kind: Loose, *, is_first: bool = True) -> Points | None:
        dice = sheet.total(row[key].text)
        adds = is_first and row["spelldmgmod"].flag
        return (
            Points(str(dice), _damage_type(kind), adds, str(step) if step and is_first and level else "")
            if dice
            else None
        )

    damage = (
        points("spelldamage", row["spelldamagetype"]),
        points("spelldamage2", row["spelldamagetype2"], is_first=False),
    )
    attack = row["spellattack"].word in ("melee", "ranged")
    save = "" if attack else ability_in(row["spellsave"])
    effect = Effect(
        attack=attack,
        save=save,
        damage=tuple(filter(None, damage)),
        half=bool(save and damage[0]) and ("half" in row["spellsavesuccess"].word or halves_on_save(text)),
        healing=points("spellhealing", Loose()),
    )
    reach, lasts = row["spellrange"].word, _DURATION.search(row["spellduration"].word)
    power = Power(
        name=row["spellname"].name,
        timing=next(
            (each for word, each in _TIMINGS.items() if word in row["spellcastingtime"].word[:20]),
            Timing.ACTION,
        ),
        reach=5 if "touch" in reach else 0,
        range=0 if "self" in reach else _feet(reach),
        area=_feet(reach) if "self" in reach else 0,
        effects=(effect,) if effect != Effect() else (),
        minutes=minutes_of(int(lasts[1]), lasts[2]) if lasts else 0,
        concentration=row["spellconcentration"].text not in ("", "0")
        or "concentration" in row["spellduration"].word,
        text=text,
    )
    progression = row["spell_damage_progression"].word
    return Spell(
        power=power,
        level=level,
        school=row["spellschool"].name.lower(),
        ritual=row["spellritual"].text not in ("", "0"),
        grows="" if level or not damage[0] else "repeats" if "beam" in progression else "dice",
    )
