"""Reads a character exported from Roll20, as by the VTT Enhancement Suite, with the sheet “D&D 5E by Roll20”.

That sheet stores its final numbers. It does not store a field that was left as it came.
"""

import re
from typing import Literal
from urllib.parse import unquote

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Build, Character, ClassLevels, Feature, Refill
from bot.domain.dnd5e.names import COINS, SIZES, SKILLS
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.compiled import key_of
from bot.formats.sheets.findings import ABILITY_WORDS, Casting, SheetFindings, within
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.rich_text import plain_text
from bot.formats.sheets.roll20_attributes import Attributes, ability_in
from bot.formats.sheets.roll20_powers import read_attacks, read_spells

_KINDS: dict[str, Literal["class", "species", "feat"]] = {
    "class": "class",
    "racial": "species",
    "feat": "feat",
}
_CASTINGS: dict[str, Casting] = {"full": "full", "half": "half", "third": "third", "none": "none"}
_FINALS = {
    names.AC: "ac", names.SPEED: "speed", names.INITIATIVE: "initiative_bonus",
    names.PASSIVE_PERCEPTION: "passive_wisdom",
    **{names.save_line(each): f"{word}_save_bonus" for each, word in ABILITY_WORDS.items()},
    **{skill: f"{skill.lower().replace(' ', '_')}_bonus" for skill in SKILLS},
}  # fmt: skip
_NOTES = {
    "Personality": "personality_traits", "Ideals": "ideals", "Bonds": "bonds", "Flaws": "flaws",
    "Appearance": "character_appearance", "Backstory": "character_backstory", "Allies": "allies_and_organizations",
    "Features": "features_and_traits", "More features": "additional_feature_and_traits", "Treasure": "treasure",
    "Equipment": "equipment", "Proficiencies": "other_proficiencies_and_languages",
}  # fmt: skip


def read_roll20(document: Loose) -> Character | None:
    """Read a character, or give None if the JSON is not Roll20's."""
    data = document["character"] if document["character"].is_object else document
    # Other exporters use the name that Roll20's own scripts do.
    is_listed = any("name" in each and "current" in each for each in data["attributes"].each()[:1])
    listed = data["attributes" if is_listed else "attribs"]
    if not isinstance(listed.raw, list):
        return None
    sheet, name = Attributes(listed), data["name"].name
    _require_5e_character(sheet, name)
    scores = {
        each: within(sheet.number(word) or sheet.number(f"{word}_base") or 10, 1, 30)
        for each, word in ABILITY_WORDS.items()
    }
    found = SheetFindings("Roll20", name or sheet["character_name"].name, scores)
    classes = _classes(sheet)
    found.shown |= {
        line: number for line, key in _FINALS.items() if (number := sheet.number(key)) is not None
    }
    if sheet.number("spell_save_dc"):
        found.shown[names.SPELL_DC] = sheet.number("spell_save_dc") or 0
        found.shown[names.SPELL_ATTACK] = sheet.number("spell_attack_bonus") or 0
    found.coins = {coin: sheet.number(coin) or 0 for coin in COINS}
    _read_counters(sheet, classes, found)
    _read_lists(sheet, found)
    read_attacks(sheet, found)
    read_spells(sheet, found)
    for heading, key in _NOTES.items():
        found.add_note(heading, sheet[key].text)
    found.add_note("Bio", unquote(data["bio"].text))
    if macros := [each["name"].name for each in data["abilities"].each()]:
        found.doubt(f"Macros: {', '.join(macros)}")
    if not classes:
        found.shown[names.LEVEL] = within(sheet.number("level") or 1, 1, 20)
    if level := sheet.number("exhaustion_level"):
        found.add_condition("exhaustion", level)
    for formula in sheet.misread:
        found.doubt(formula)
    return found.character(_build(sheet, classes))


def _require_5e_character(sheet: Attributes, name: str) -> None:
    if sheet["npc"].flag:
        raise LongtaleError("“{name}” is an NPC in Roll20, and not a player's character.", name=name)
    marks = ("pb", "base_level", "spellcasting_ability", "passive_wisdom", "strength_base", "athletics_bonus")
    if any(sheet[each] for each in marks) or (sheet["class"] and sheet["strength"] and sheet["ac"]):
        return
    raise LongtaleError(
        "I can read only Roll20's sheet “D&D 5E by Roll20”, of the 2014 rules, and “{name}” has another or a blank "
        "one. Paste the sheet's text instead.",
        name=name,
    )


def _classes(sheet: Attributes) -> list[ClassLevels]:
    is_custom = sheet["custom_class"].flag
    ability = ability_in(sheet["cust_spellcasting_ability" if is_custom else "spellcasting_ability"])
    others = [
        (sheet[key].name, sheet.number(f"{key}_lvl") or 1, sheet[f"{key}_subclass"].name)
        for key in ("multiclass1", "multiclass2", "multiclass3")
        if sheet[f"{key}_flag"].flag
    ]
    level = sheet.number("base_level") or (sheet.number("level") or 1) - sum(each[1] for each in others)
    classes: list[ClassLevels] = []
    for name, levels, subclass in (
        (sheet["cust_classname" if is_custom else "class"].name, level, sheet["subclass"].name),
        *others,
    ):
        is_first, is_arcane = not classes, sheet[f"arcane_{name.lower()}"].flag
        casting = (
            _CASTINGS.get(sheet["cust_spellslots"].word, "")
            if is_first and is_custom
            else "third"
            if is_arcane
            else ""
        )
        if name.lower() == "artificer":
            casting = "half up"
        own_ability = ability if is_first and (not others or is_custom) else "INT" if casting else ""
        die = sheet.number("cust_hitdietype" if is_custom else "hitdietype") if is_first else 0
        classes.append(
            ClassLevels(
                name.title() if name.islower() else name,
                within(levels, 1, 20),
                subclass,
                die or 0,
                own_ability,
                casting,
            )
        )
    return [each for each in classes if each.name]


def _build(sheet: Attributes, classes: list[ClassLevels]) -> Build:
    keys = {skill: skill.lower().replace(" ", "_") for skill in SKILLS}
    skills = [skill for skill, key in keys.items() if sheet.is_ticked(f"{key}_prof")]
    race, subrace = sheet["race"].name, sheet["subrace"].name
    return Build(
        classes=tuple(classes),
        edition=2014,
        species=subrace if race.lower() in subrace.lower() else f"{race} ({subrace})" if subrace else race,
        background=sheet["background"].name,
        size=sheet["size"].word if sheet["size"].word in SIZES else "medium",
        speed=sheet.number("speed") or 30,
        saves=tuple(each for each, word in ABILITY_WORDS.items() if sheet.is_ticked(f"{word}_save_prof")),
        skills=tuple(skills),
        expertise=tuple(skill for skill in skills if sheet[f"{keys[skill]}_type"].number == 2),
    )


def _read_counters(sheet: Attributes, classes: list[ClassLevels], found: SheetFindings) -> None:
    if maximum := sheet.number("hp_max"):
        found.shown[names.HP] = maximum
    for line, key in ((names.HP, "hp"), (names.TEMP_HP, "hp_temp"), (names.XP, "experience")):
        if (number := sheet.number(key)) is not None:
            found.left[line] = number
    if classes and classes[0].hit_die and (dice := sheet.number("hit_dice")) is not None:
        found.spent[names.hit_dice_line(classes[0].hit_die)] = sum(each.level for each in classes) - dice
    totals = {level: total for level in range(1, 10) if (total := sheet.number(f"lvl{level}_slots_total"))}
    casters = [each.name.lower() for each in classes]
    is_pact = (
        "warlock" in casters and len(totals) == 1 and (len(casters) == 1 or not sheet.number("caster_level"))
    )
    for level, total in totals.items():
        line = names.PACT_SLOTS if is_pact else names.slots_line(level)
        found.shown[line] = total
        if (
            left := sheet.number(f"lvl{level}_slots_expended")
        ) is not None:  # the sheet labels it “remaining”
            found.left[line] = left


def _read_lists(sheet: Attributes, found: SheetFindings) -> None:
    for row in sheet.rows("traits"):
        found.add_feature(
            Feature(
                row["name"].name, _KINDS.get(row["source"].word, "other"), plain_text(row["description"].text)
            )
        )
    counters = [(sheet.fields, "class_resource"), (sheet.fields, "other_resource")]
    counters += (
        (row, side) for row in sheet.rows("resource") for side in ("resource_left", "resource_right")
    )
    for fields, key in counters:
        name, left = fields[f"{key}_name"].name, sheet.worked_out(fields[key])
        most = sheet.worked_out(fields[f"{key}_max"]) or 0
        if name and not fields[f"{key}_itemid"]:  # or else it counts something in the inventory
            refill = Refill.SHORT_REST if fields[f"{key}_reset"].word == "short" else Refill.LONG_REST
            counter = Feature(name, "class", uses=most or left or 0, refill=refill if most else Refill.NEVER)
            found.add_feature(counter, spent=most - left if most and left is not None else 0)
    for row in sheet.rows("inventory"):
        name, is_stowed = row["itemname"].name, row["equipped"].text == "0"
        modifiers = row["itemmodifiers"].word
        is_worn = bool(
            re.search(
                r"\bac\b|armor|shield|saving throws|ring|wondrous", modifiers.replace("adventuring", "")
            )
        )
        found.add_item(name, sheet.worked_out(row["itemcount"]), equipped=not is_stowed if is_worn else None)
        found.add_magic_item(Feature(name, "item", plain_text(row["itemcontent"].text)))
    for row in sheet.rows("proficiencies"):
        kind, name = key_of(row["prof_type"].name) or "language", row["name"].name
        if kind in ("weapon", "armor"):
            found.add_training(name)
        else:
            (found.languages if kind == "language" else found.tools).append(name)
    found.tools += (row["toolname"].name for row in sheet.rows("tool"))
