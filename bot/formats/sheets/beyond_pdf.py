"""Reads the PDF that D&D Beyond exports, under the rules of 2014 or 2024. It holds final numbers."""

import re
from dataclasses import replace

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Character
from bot.domain.dnd5e.names import ABILITIES, SKILLS, save_line
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import item_like
from bot.engine.rules.dnd5e.sheet_limits import NAME_LIMIT
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedSpell
from bot.engine.state.sheets.parsing.dnd5e_proficiencies import read_proficiencies
from bot.engine.state.sheets.parsing.dnd5e_spells import read_slots
from bot.engine.state.sheets.parsing.dnd5e_values import ability_named, class_in, number_in, uses_in
from bot.formats.sheets.beyond_pdf_features import read_actions, read_features
from bot.formats.sheets.official_pdf import read_common_boxes
from bot.formats.sheets.pdf_forms import PdfForm

_DEFENCES = {"resist": "resistances", "immun": "immunities", "vulnerab": "vulnerabilities"}
_PREPARERS = ("Artificer", "Cleric", "Druid", "Paladin", "Wizard")
_SPELL_CELL = r"(?:spell)?(prepared|name|source|savehit|castingtime|range|duration|notes)(\d+)"


def is_beyond_pdf(form: PdfForm) -> bool:
    """Whether the form has D&D Beyond's boxes."""
    return (
        "CharacterName" in form
        and "MaxHP" in form
        and any(each in form for each in ("Passive1", "StrProf", "Init"))
    )


def read_beyond_pdf(form: PdfForm) -> Character:
    """Read the character."""
    draft = SheetDraft("D&D Beyond PDF")
    read_common_boxes(draft, form)
    draft.marked |= {save_line(each) for each in ABILITIES if form.text(f"{each}Prof")}
    for skill in SKILLS:
        mark = form.text(f"{skill}Prof").upper()
        if mark not in ("", "H"):  # which is half proficiency, and is in the number
            (draft.expertise if mark == "E" else draft.marked).add(skill)
    read_proficiencies(draft, form.text("ProficienciesLang"))
    for line in form.text("Defenses").splitlines():
        title, _, listed = line.partition(" - ")
        what = next((name for word, name in _DEFENCES.items() if word in title.lower()), None)
        if what:
            draft.defences(what, listed)
        else:
            draft.note("Defences", line)
    draft.note("Senses", form.text("AdditionalSenses"))
    draft.note("Saves", form.text("SaveModifiers"))
    for number in range(1, 4):
        if name := form.text(f"CustomSkill{number}"):
            draft.note(name, form.text(f"Custom Skill Bonus {number}"))
    read_features(draft, _run_on(form, "featurestraits"))
    read_actions(draft, _run_on(form, "actions"))
    _read_equipment(draft, form)
    _read_spells(draft, form)
    return draft.character()


def _run_on(form: PdfForm, stem: str) -> str:
    boxes = sorted(
        form.like(rf"{stem}\d{{0,3}}"), key=lambda each: (each.page, int(each.key[len(stem) :] or 0))
    )
    return "\n".join(each.text for each in boxes)


def _read_equipment(draft: SheetDraft, form: PdfForm) -> None:
    """A further page may number its rows from 0 again."""
    counts = {(each.page, each.key): each.text for each in form.like(r"eqqty\d+")}
    attuned = {each.text for each in form.like(r"attunedname\d+")}  # empty only if it has no such boxes
    rows = form.like(r"eqname\d+")
    for row in rows:
        count = number_in(counts.get((row.page, row.key.replace("name", "qty")), ""))
        item = item_like(row.text[:NAME_LIMIT]) if attuned else None
        # Armour protects whether or not it is attuned.
        is_idle = item is not None and item.attunement and not item.armour
        in_use = True if row.text in attuned else False if is_idle else None
        draft.item(row.text, 1 if count is None else count, in_use)
    for name in sorted(attuned - {each.text for each in rows}):
        draft.item(name, equipped=True)


def _read_spells(draft: SheetDraft, form: PdfForm) -> None:
    """A level's heading holds for the rows after it, on later pages too."""
    # With two classes that cast, each box has both values: `14 / 13`.
    draft.number(names.SPELL_DC, form.text("spellSaveDC0"))
    draft.number(names.SPELL_ATTACK, form.text("spellAtkBonus0"))
    draft.word("spell ability", ability_named(form.text("spellCastingAbility0").partition("/")[0]) or "")
    cells = {
        (each.page, found[2], found[1]): each.text
        for each in form.boxes
        if each.text and (found := re.fullmatch(_SPELL_CELL, each.key))
    }
    slots = {(each.page, each.key): each.text for each in form.like(r"spellslotheader\d+")}
    level = 0
    for box in sorted(
        form.like(r"spell(?:header|name)\d+"), key=lambda each: (each.page, -round(each.middle))
    ):
        if box.text.startswith("==="):
            level = min(number_in(box.text) or 0, 9)
            read_slots(draft, slots.get((box.page, box.key.replace("header", "slotheader")), ""), level)
        elif box.text and box.key.startswith("spellname"):
            number = box.key.removeprefix("spellname")
            row = {name: cells.get((box.page, number, name), "") for name in
                   ("prepared", "source", "savehit", "castingtime", "range", "duration", "notes")}  # fmt: skip
            draft.spells.append(_spell(box.text, level, row))
    # With none marked, the player has not used the marks, and a class's whole list is not what they know.
    if not any(each.prepared for each in draft.spells if each.level and class_in(each.origin) in _PREPARERS):
        draft.spells = [replace(each, prepared=True) for each in draft.spells]


def _spell(name: str, level: int, row: dict[str, str]) -> PrintedSpell:
    counter = uses_in(row["notes"])
    must_prepare = key_of(row["source"]) in map(key_of, _PREPARERS) and "(" not in row["source"]
    return PrintedSpell(
        name=re.sub(r" ?\[[A-Z]{1,3}\]", "", name),
        level=level,
        prepared=row["prepared"].upper() not in ("", "O") or not must_prepare,
        origin=row["source"],
        roll=row["savehit"].strip("-"),
        time=row["castingtime"],
        range=row["range"],
        duration=row["duration"],
        notes=row["notes"],
        free_uses=counter[0] if counter else -1 if "at will" in row["notes"].lower() else 0,
    )
