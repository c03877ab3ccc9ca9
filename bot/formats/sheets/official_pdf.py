"""Reads the official fillable sheet of 2014, as people fill it in: loosely, and with boxes left blank."""

import re
from dataclasses import replace

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Character
from bot.domain.dnd5e.names import ABILITIES, COINS, SKILLS, save_line, slots_line
from bot.engine.state.sheets.parsing.dnd5e_attacks import read_attacks
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_equipment import read_equipment
from bot.engine.state.sheets.parsing.dnd5e_features import read_features
from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedAttack
from bot.engine.state.sheets.parsing.dnd5e_proficiencies import read_proficiencies
from bot.engine.state.sheets.parsing.dnd5e_spells import read_slots, spell_row
from bot.engine.state.sheets.parsing.dnd5e_values import ABILITY_NAMES, ability_named, number_in
from bot.engine.state.sheets.parsing.stat_lines import pieces
from bot.formats.sheets.pdf_forms import Box, PdfForm

_WORDS = {
    "name": ("CharacterName", "CharacterName 2"),
    "class": ("ClassLevel",),
    "species": ("Race", "Species"),
    "background": ("Background",),
    "size": ("Size",),
}
_NUMBERS = {
    names.AC: ("AC",),
    names.TEMP_HP: ("HPTemp", "TempHP"),
    names.XP: ("XP", "Experience Points"),
    names.INITIATIVE: ("Initiative", "Init"),
    names.SPEED: ("Speed",),
    names.PROFICIENCY: ("ProfBonus",),
    names.PASSIVE_PERCEPTION: ("Passive", "Passive1"),
}
_LOOKS = ("Alignment", "Gender", "Age", "Height", "Weight", "Eyes", "Skin", "Hair", "Faith")
_NOTES = {
    "Personality": ("PersonalityTraits",),
    "Ideals": ("Ideals",),
    "Bonds": ("Bonds",),
    "Flaws": ("Flaws",),
    "Appearance": ("Appearance",),
    "Faction": ("FactionName",),
    "Allies": ("Allies", "AlliesOrganizations"),
    "Notes": ("AdditionalNotes1",),
    "More notes": ("AdditionalNotes2",),
    "Backstory": ("Backstory",),
}
_SAVE_BOXES = dict(zip(ABILITIES, (11, 18, 19, 20, 21, 22), strict=True))
_FIRST_SKILL_BOX = 23
_FIRST_SLOT_BOX = 19
_COLUMN = 100  # points: boxes whose left edges are closer than this are in one column


def is_official_pdf(form: PdfForm) -> bool:
    """Whether the form has the official sheet's boxes."""
    return all(each in form for each in ("CharacterName", "ClassLevel", "STR"))


def read_official_pdf(form: PdfForm) -> Character:
    """Read the character."""
    draft = SheetDraft("Fillable PDF sheet", edition=2014)
    read_common_boxes(draft, form)
    ticks = {save_line(ability): box for ability, box in _SAVE_BOXES.items()}
    ticks |= {skill: box for box, skill in enumerate(SKILLS, start=_FIRST_SKILL_BOX)}
    draft.marked |= {line for line, box in ticks.items() if form.text(f"Check Box {box}")}
    # Some copies of the form name their checkboxes.
    draft.marked |= {save_line(each) for each in ABILITIES if form.text(f"ChBx {each}", f"{each}savePROF")}
    draft.marked |= {
        each for each in SKILLS if form.text(f"ChBx {each}", f"ChBx {each.split()[0]}", f"{each}PROF")
    }
    read_proficiencies(draft, form.text("ProficienciesLang"))
    for box in ("Features and Traits", "Feat+Traits"):
        read_features(draft, form.text(box))
    read_attacks(draft, form.text("AttacksSpellcasting"))
    for box in ("Equipment", "Treasure"):
        read_equipment(draft, form.text(box))
    _read_spells(draft, form)
    return draft.character()


def read_common_boxes(draft: SheetDraft, form: PdfForm) -> None:
    """Read the boxes that D&D Beyond's sheet took from this one."""
    for what, boxes in _WORDS.items():
        draft.word(what, form.text(*boxes))
    total, dice = form.text("HDTotal", "Total"), form.text("HD")
    draft.word(
        "hit dice", total if "d" in total.lower() else total + re.sub(r"^\d+", "", dice) if total else dice
    )
    for line, boxes in _NUMBERS.items():
        draft.number(line, form.text(*boxes).strip("()"))
    read_hit_points(draft, form.text("HPCurrent", "CurrentHP"), form.text("HPMax", "MaxHP"))
    for ability, name in zip(ABILITIES, ABILITY_NAMES, strict=True):
        draft.score(ability, form.text(ability, f"{ability}score"), form.text(f"{ability}mod"))
        read_bonus(draft, save_line(ability), form.text(f"ST {name}"))
    for skill in SKILLS:
        read_bonus(draft, skill, form.text(skill, skill.split()[0]))
    for coin in COINS:
        draft.coin(coin, form.text(coin))
    for row in range(1, 13):
        if name := form.text(f"Wpn Name {row}", "Wpn Name" * (row == 1)):
            cells = (
                form.text(each) for each in (f"Wpn{row} AtkBonus", f"Wpn{row} Damage", f"Wpn Notes {row}")
            )
            draft.attacks.append(PrintedAttack(name, *cells))
    draft.note("", " · ".join(f"{each}: {form.text(each)}" for each in _LOOKS if form.text(each)))
    for title, boxes in _NOTES.items():
        draft.note(title, form.text(*boxes))


def read_hit_points(draft: SheetDraft, current: str, most: str) -> None:
    """Read the two boxes, either of which may be blank or hold both numbers: `31/38`."""
    draft.number(names.HP, (most or current).rpartition("/")[2])
    draft.remaining(names.HP, current or most.rpartition("/")[0])


def read_bonus(draft: SheetDraft, line: str, text: str) -> None:
    """Read a skill's or a save's box, in which some people only put a mark."""
    if re.fullmatch(r"(?i)[x*p✓✔•]", text):
        draft.marked.add(line)
    else:
        draft.number(line, text)


def _read_spells(draft: SheetDraft, form: PdfForm) -> None:
    """The lines are numbered in no order. Each belongs to the nearest box of slots above it, or is a cantrip."""
    draft.number(names.SPELL_DC, form.text("SpellSaveDC 2", "SpellSaveDC"))
    draft.number(names.SPELL_ATTACK, form.text("SpellAtkBonus 2", "SpellAtkBonus"))
    draft.word("spell ability", ability_named(form.text("SpellcastingAbility 2")) or "")
    headings = [
        (level, box)
        for level in range(1, 10)
        # Some copies of the form number these boxes by their level.
        for box in form.like(f"slotstotal(?:{_FIRST_SLOT_BOX + level - 1}|{level})")
    ]
    for level, box in headings:
        read_slots(draft, box.text, level)
        # The box is named for what remains, but the page calls it expended.
        spent = form.text(box.key.replace("total", "remaining"))
        used = number_in(spent) or len(re.findall(r"(?i)[x|/]", spent))
        if used and (most := draft.shown.get(slots_line(level), 0)) > used:
            draft.left[slots_line(level)] = most - used
    ticks = [each for each in form.boxes if each.is_checkbox and each.text]
    rows = []
    for box in sorted(
        form.like(r"spells\d+"), key=lambda each: (each.page, each.left // _COLUMN, -each.middle)
    ):
        above = [(each.middle, level) for level, each in headings if _is_above(each, box)]
        is_ticked = any(_is_beside(each, box) for each in ticks) if box.text else False
        rows += [
            replace(spell_row(name, min(above)[1] if above else 0), prepared=is_ticked)
            for name in pieces(box.text[:200])
        ]
    # A sorcerer has no reason to tick any.
    has_ticks = any(each.prepared for each in rows)
    draft.spells += [each if has_ticks else replace(each, prepared=True) for each in rows]


def _is_above(heading: Box, line: Box) -> bool:
    return (
        heading.page == line.page and abs(heading.left - line.left) < _COLUMN and heading.middle > line.middle
    )


def _is_beside(tick: Box, line: Box) -> bool:
    return tick.page == line.page and 0 < line.left - tick.left < 30 and abs(tick.middle - line.middle) < 6
