"""Reads a 5e sheet's spells, slots and spell DC, as people write them."""

import re
from dataclasses import replace

from bot.domain.dnd5e.names import PACT_SLOTS, SPELL_ATTACK, SPELL_DC, slots_line
from bot.engine.state.sheets.parsing.dnd5e_attack_lines import attack_in
from bot.engine.state.sheets.parsing.dnd5e_boxes import lines_of, name_and_text
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedSpell
from bot.engine.state.sheets.parsing.dnd5e_values import (
    uses_in,
)
from bot.engine.state.sheets.parsing.stat_lines import cells, pieces

SPELL_LEVEL = re.compile(
    r"(?:spells? )?(?:(cantrips?)(?: known)?|([0-9])(?:st|nd|rd|th)(?:[- ]level)?"
    r"|(?:level|lvl|lv|l)\.? ?([0-9])|([0-9])(?=:))"
    r"(?: spells?)?(?: ?\(([^()]*)\))?(?: ?[:|–—-] ?(.*)|$)",
    re.I,
)


def read_slots(draft: SheetDraft, text: str, level: int | None = None) -> None:
    """Read `4/3/2` or `1st: 4, 2nd: 2/3`, or with a level `4 slots` or `2 pact`."""
    if "pact" in text.lower() and (pact := re.search(r"(\d) ?(?:pact|[x×]|slots?)|pact\D*(\d)", text, re.I)):
        draft.number(PACT_SLOTS, pact[1] or pact[2])
        text = text[: pact.start()]
    count = r"(?:(\d) ?/ ?)?(\d)\b"
    named = re.findall(
        rf"(?i)(?:(?:level|lvl|l) ?(\d)|(\d)(?:(?:st|nd|rd|th)(?:[- ]level)?|(?=:)))\W{{1,4}}(?:x)?{count}",
        text,
    )
    first = (
        re.findall(r"(?i)\b(\d) ?[x×]? ?\(?(?:level (\d)|(\d)(?:st|nd|rd|th))", text)
        if re.match(r"\d[ x×(]", text)
        else []
    )
    slots: list[tuple[int, str, str]]
    if level is not None:
        slots = [(level, left, most) for left, most in re.findall(count, text)[:1] if level]
    elif first:
        slots = [(int(one or other), "", most) for most, one, other in first]
    elif named:
        slots = [(int(one or other), left, most) for one, other, left, most in named]
    else:
        slots = [(place, "", most) for place, most in enumerate(re.findall(r"\b\d\b", text)[:9], start=1)]
    for at, left, most in slots:
        if int(most) and at:
            draft.number(slots_line(at), most)
            draft.remaining(slots_line(at), left)


def read_spells(draft: SheetDraft, text: str, level: int | None = None) -> None:
    """Read spells under their levels: `Cantrips: Light`, `1st level (4 slots): Bless, Shield`."""
    for line in (
        part
        for each in lines_of(text)
        for part in re.split(r"(?i)[;.] (?=\d(?:st|nd|rd|th)\b|level \d)", each)
    ):
        if slots := re.match(r"(?i)(?:spell |(pact ))?slots\b:? ?(.*)", line):
            read_slots(draft, f"{slots[1] or ''}{slots[2]}")
            continue
        line = re.sub(
            r"(?i)^(?:(?:prepared |known )?spells(?: known| prepared)?|prepared|known|at will): ?", "", line
        )
        if heading := SPELL_LEVEL.match(line):
            level = 0 if heading[1] else int(heading[2] or heading[3] or heading[4])
            read_slots(draft, heading[5] or "", level)
            line = heading[6] or ""
            if re.fullmatch(r"(?i)\d(?: ?/ ?\d)?(?: slots?)?", line):
                read_slots(draft, line, level)
                continue
        name, said = name_and_text(line.strip("| "))
        rows = [(name, said)] if name else [(each, "") for cell in cells(line) for each in pieces(cell)]
        for name, said in rows:
            if len(re.sub(r"\(.*\)", "", name).split()) > 7:
                draft.note("", line)
                break
            draft.spells.append(spell_row(name, level, said))


def read_spell_numbers(draft: SheetDraft, line: str) -> str:
    """Read a line such as `Wisdom (save DC 13, +5 to hit)`. Returns it if it is one."""
    dc = re.search(r"(?i)(?:spell|save|casting|^|[(,] ?) ?DC:? (\d+)", line)
    attack = re.search(
        r"(?i)([-+]\d+) to hit with spell|(?:spell )?attack(?: bonus| mod\w*)?:? ([-+]\d+)", line
    )
    if not (dc or attack) or (attack_in(line) and re.search(r"\dd\d", line)) or SPELL_LEVEL.match(line):
        return ""
    draft.number(SPELL_DC, dc[1] if dc else "")
    draft.number(SPELL_ATTACK, attack[1] or attack[2] if attack else "")
    return line


def spell_row(typed: str, level: int | None, text: str = "") -> PrintedSpell:
    """Read a spell's name, with whatever its player has written after it: `Hex (conc, 1/day)`, `Shield - reaction`."""
    name, *more = re.split(r" ?[(\[]| [-–—] |: ", typed.strip(" .*†•"), maxsplit=1)
    words = name.split()
    # `Fire Bolt 2d10 120ft` begins with a spell.
    figures = next(
        (place for place, word in enumerate(words) if place and re.match(r"[-+\d]", word)), len(words)
    )
    said = " ".join([*words[figures:], *more, text]).strip(" )]")
    counter = uses_in(said)
    row = PrintedSpell(
        name=" ".join(words[:figures]).removeprefix("and ").strip("*"), level=level, notes=said, time=said
    )
    return replace(row, free_uses=counter[0] if counter else 0, prepared="unprepared" not in said.lower())
