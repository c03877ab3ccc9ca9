"""Reads the official fillable sheet of 2024, whose boxes have only numbers for names."""

from dataclasses import replace

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Character
from bot.domain.dnd5e.names import ABILITIES, SKILLS, save_line, slots_line
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_equipment import read_equipment
from bot.engine.state.sheets.parsing.dnd5e_features import read_features
from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedAttack
from bot.engine.state.sheets.parsing.dnd5e_proficiencies import read_proficiencies
from bot.engine.state.sheets.parsing.dnd5e_spells import read_slots, spell_row
from bot.engine.state.sheets.parsing.dnd5e_values import ability_named, number_in
from bot.formats.sheets.official_pdf import read_bonus, read_hit_points
from bot.formats.sheets.pdf_forms import PdfForm

_WORDS = {"name": 1, "background": 6, "class": 7, "species": 8, "subclass": 9, "hit dice": 17, "size": 28}
_NUMBERS = {
    names.LEVEL: 11, names.XP: 12, names.AC: 13, names.TEMP_HP: 15, names.PROFICIENCY: 19, names.INITIATIVE: 26,
    names.SPEED: 27, names.PASSIVE_PERCEPTION: 29, names.SPELL_DC: 94, names.SPELL_ATTACK: 95,
}  # fmt: skip
# In the order of `ABILITIES`: the score, the modifier, the save, and the save's checkbox.
_ABILITY_BOXES = (
    (64, 21, 91, 37),
    (66, 22, 87, 33),
    (67, 24, 86, 32),
    (63, 20, 69, 4),
    (65, 23, 75, 21),
    (68, 25, 81, 26),
)
# In the order of `SKILLS`: the bonus and its checkbox.
_SKILL_BOXES = (
    (88, 34), (76, 22), (70, 16), (92, 38), (82, 27), (71, 17), (77, 23), (83, 28), (72, 19),
    (78, 25), (73, 20), (79, 31), (84, 30), (85, 29), (74, 18), (89, 35), (90, 36), (80, 24),
)  # fmt: skip
# From level 1: the total, and how many checkboxes it has for those that are spent.
_SLOT_BOXES = ((112, 4), (113, 3), (114, 3), (117, 3), (116, 3), (115, 2), (118, 2), (119, 1), (120, 1))
_FIRST_SPENT_BOX = 227
_COINS = {"cp": 226, "sp": 267, "ep": 268, "gp": 269, "pp": 270}
_TRAINING = {"light": 13, "medium": 14, "heavy": 15, "shield": 12}
_SPELL_NOTES = (108, *range(208, 226), 227, 228, 229, 230, 244, *range(231, 237))


def is_official_2024_pdf(form: PdfForm) -> bool:
    """Whether the form has that sheet's boxes."""
    return all(each in form for each in ("Text1", "Text64", "Text106.0", "Check Box252.0", "Text270"))


def read_official_2024_pdf(form: PdfForm) -> Character:
    """Read the character."""

    def text(number: int) -> str:
        return form.text(f"Text{number}")

    def is_ticked(number: int) -> bool:
        return bool(form.text(f"Check Box{number}"))

    draft = SheetDraft("Fillable PDF sheet", edition=2024)
    for what, box in _WORDS.items():
        draft.word(what, text(box))
    for line, box in _NUMBERS.items():
        draft.number(line, text(box))
    read_hit_points(draft, text(14), text(16))
    bonuses = dict(zip(SKILLS, _SKILL_BOXES, strict=True))
    for ability, (score, modifier, save, tick) in zip(ABILITIES, _ABILITY_BOXES, strict=True):
        draft.score(ability, text(score), text(modifier))
        bonuses[save_line(ability)] = save, tick
    for line, (box, tick) in bonuses.items():
        read_bonus(draft, line, text(box))
        draft.marked |= {line} if is_ticked(tick) else set()
    draft.attacks += [PrintedAttack(*map(text, range(box, box + 4))) for box in range(30, 54, 4) if text(box)]
    read_features(draft, f"{text(54)}\n{text(55)}", "class")
    read_features(draft, text(57), "species")
    read_features(draft, text(58), "feat")
    draft.listed("training", *(name for name, box in _TRAINING.items() if is_ticked(box)))
    read_proficiencies(draft, f"Weapons: {text(59)}\nTools: {text(60)}\nLanguages: {text(98)}")
    read_equipment(draft, text(99))
    carried = {each.name.lower() for each in draft.items}
    for name in map(text, (101, 102, 103)):
        if name.lower() not in carried:
            draft.item(name, equipped=True)
    for coin, box in _COINS.items():
        draft.coin(coin, text(box))
    for title, box in (("Alignment", 100), ("Appearance", 96), ("Backstory", 97)):
        draft.note(title, text(box))
    draft.word("spell ability", ability_named(text(111)) or "")
    first = _FIRST_SPENT_BOX
    for level, (box, ticks) in enumerate(_SLOT_BOXES, start=1):
        read_slots(draft, text(box), level)
        if (spent := sum(map(is_ticked, range(first, first + ticks)))) and slots_line(level) in draft.shown:
            draft.left[slots_line(level)] = max(draft.shown[slots_line(level)] - spent, 0)
        first += ticks
    for row, notes in enumerate(_SPELL_NOTES):
        typed, name, time, reach = (form.text(f"Text{column}.{row}") for column in (105, 106, 107, 109))
        if name:
            at = min(max(number_in(typed) or 0, 0), 9) if typed else None
            draft.spells.append(replace(spell_row(name, at, text(notes)), time=time, range=reach))
    return draft.character()
