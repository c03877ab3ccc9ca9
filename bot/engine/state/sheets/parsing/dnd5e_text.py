"""Reads a 5e character from pasted text: a typed sheet, a stat block, Markdown, Avrae's sheet or a copied page."""

import re
from collections.abc import Callable
from functools import partial

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Character
from bot.domain.dnd5e.names import CONDITIONS, save_line
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.state.sheets.parsing import dnd5e_web_page
from bot.engine.state.sheets.parsing.dnd5e_attack_lines import attack_in
from bot.engine.state.sheets.parsing.dnd5e_attacks import read_attacks
from bot.engine.state.sheets.parsing.dnd5e_boxes import MOST_LINES, lines_of
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_equipment import read_coins, read_equipment
from bot.engine.state.sheets.parsing.dnd5e_features import read_features, read_masteries
from bot.engine.state.sheets.parsing.dnd5e_headings import read_heading
from bot.engine.state.sheets.parsing.dnd5e_markup import unmarked
from bot.engine.state.sheets.parsing.dnd5e_proficiencies import names_training, read_proficiencies
from bot.engine.state.sheets.parsing.dnd5e_spells import (
    SPELL_LEVEL,
    read_slots,
    read_spell_numbers,
    read_spells,
)
from bot.engine.state.sheets.parsing.dnd5e_stats import has_counter, names_a_stat, read_numbers
from bot.engine.state.sheets.parsing.dnd5e_tables import untabled
from bot.engine.state.sheets.parsing.dnd5e_values import DICE, ability_named, cleaned, skill_named
from bot.engine.state.sheets.parsing.stat_lines import cells, is_rule, pieces
from bot.engine.text import tidy

TEXT_LIMIT = 60_000
Reader = Callable[[SheetDraft, str], object]
_LEAST_SCORES = 4
_SCORE = re.compile(
    r"\b(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?(?![a-z])", re.I
)
_WORDS = {
    "name": "name|character(?: name)?",
    "class": "class(?:es)?(?: ?(?:&|and|/) ?levels?| levels?)?|level ?(?:&|and|/) ?class",
    "subclass": "subclass|archetype|domain|patron|oath|college|circle",
    "species": "race ?/ ?species|species ?/ ?race|race|species|ancestry|lineage",
    "background": "background",
    "size": "size",
    "hit dice": "hit di(?:c?e)",
    "spell ability": "(?:spell)?casting (?:ability|stat)|spell ability",
}


def _marks(draft: SheetDraft, text: str, *, expertise: bool = False) -> None:
    """Read skills and saves that are listed by name, with or without their numbers."""
    for piece in (each for line in lines_of(text) for cell in cells(line) for each in pieces(cell)):
        name = re.sub(r"(?i)^and |[-+:*(\d].*|\bsaves?\b", "", piece)
        ability = ability_named(name)
        if line := save_line(ability) if ability else skill_named(name):
            is_expert = expertise or "expert" in piece.lower()
            if is_expert or not re.search(r"\d", piece) or re.search(r"(?i)\bprof", piece):
                (draft.expertise if is_expert else draft.marked).add(line)


def _conditions(draft: SheetDraft, text: str) -> None:
    draft.listed("conditions", *(each for each in CONDITIONS if each in text.lower()))


def _senses(draft: SheetDraft, text: str) -> None:
    if passive := re.search(r"(?i)passive perception:? \(?(\d+)", text):
        draft.number(names.PASSIVE_PERCEPTION, passive[1])
    draft.note("Senses", (text.replace(passive[0], "") if passive else text).strip(" ,;"))


def _money(draft: SheetDraft, text: str) -> None:
    for line in lines_of(text):
        if not read_coins(draft, line):
            read_equipment(draft, line)


def _armour(draft: SheetDraft, text: str) -> None:
    """It is what they wear, or the kinds that they can."""
    for line in lines_of(text):
        if rated := re.search(r"(?i)[ ,(]+AC:? ?(\d{1,2})\)?$", line):
            draft.number(names.AC, rated[1] * (int(rated[1]) > 10 and "shield" not in text.lower()))
            line = line[: rated.start()]
        if names_training(line):
            read_proficiencies(draft, f"Armor: {line}")
        else:
            read_equipment(draft, line)


def _defences(what: str) -> Reader:
    return lambda draft, text: draft.defences(what, ", ".join(lines_of(text)))


def _under(title: str) -> Reader:
    return lambda draft, text: read_proficiencies(draft, f"{title}:\n{text}")


def _notes(draft: SheetDraft, text: str) -> None:
    draft.notes += lines_of(text)


# What may head a part of a sheet, and what reads that part.
_PARTS: dict[str, Reader] = {
    "(?:starting |other )?(?:equipment|inventory|gear|items|possessions|belongings|treasure|loot)(?: (?:&|and) \\w+)?"
    "|magic(?:al)? items|backpack|attuned items|adventuring gear|consumables|carries": read_equipment,
    "armou?r(?! class)(?: (?:&|and) shields?)?": _armour,
    "money|coins?|currency|wealth|purse": _money,
    "(?:attacks?|weapons|actions)(?: (?:&|and) \\w+(?: \\w+)?)?": read_attacks,
    "feats?": partial(read_features, kind="feat"),
    "(?:racial|species) (?:traits|features|abilities)": partial(read_features, kind="species"),
    "(?:(?:sub)?class |special )?(?:features|traits)(?: (?:&|and) \\w+)?"
    "|(?:class|special) abilities|bonus actions|reactions"
    "|(?:eldritch )?invocations|metamagic|man(?:eu|oeu)v(?:er|re)s|resources|counters": read_features,
    "weapon master(?:y|ies)|masteries": read_masteries,
    "(?:prepared |known )?spells(?: known| prepared)?|spell ?(?:book|list|casting)|magic": read_spells,
    "(?:spell )?slots": lambda draft, text: read_slots(draft, ", ".join(lines_of(text))),
    "(?:pact(?: magic)?|warlock)(?: spell)? slots": lambda draft, text: read_slots(draft, f"pact {text}"),
    "(?:other )?proficiencies(?: (?:&|and) \\w+)?"
    "|(?:armou?r|weapon) (?:proficiencies|training)": read_proficiencies,
    "languages?": _under("Languages"),
    "tools?(?: proficiencies)?": _under("Tools"),
    "(?:damage )?resistances?|resists?": _defences("resistances"),
    "(?:damage |condition )?immunit(?:y|ies)": _defences("immunities"),
    "(?:damage )?vulnerabilit(?:y|ies)": _defences("vulnerabilities"),
    "conditions": _conditions,
    "senses": _senses,
    "(?:skill )?expertise": partial(_marks, expertise=True),
    "notes|back ?story|personality(?: traits)?|ideals?|bonds?|flaws?|appearance|description|bio(?:graphy)?": _notes,
}
_SAVES = "(?:abilities/)?(?:saving throws?|saves?)(?: proficiencies)?"
_NUMBERS = (
    f"{_SAVES}|skills?(?: proficienc(?:y|ies))?|(?:core |combat |basic |derived )?(?:stats|statistics|info(?:rmation)?)"
    "|abilities|ability scores|attributes|characteristics|combat|defen[cs]es?|vitals|overview|basics"
)
_LABEL = re.compile(
    rf"(?P<label>{'|'.join([*_WORDS.values(), *_PARTS, _NUMBERS])})(?: ?\([^()]{{0,40}}\))?"
    r"(?P<gap> ?(?:[:=|]|[-–—] ) ?|\.? |$)(?P<rest>.*)",
    re.I,
)
_NEXT_WORD = re.compile(
    rf"(?i)(?:[,;|•·] ?| )(?=(?:{'|'.join(_WORDS.values())}|level|alignment|player|xp|hp|ac):)"
)


def read_pasted(text: str) -> Character | None:
    """Read a character. None if the text is no 5e sheet, which it is not without its ability scores."""
    if len(text) > TEXT_LIMIT:
        raise LongtaleError("A pasted sheet can be {limit:,} characters at most.", limit=TEXT_LIMIT)
    if len({each.lower() for each in _SCORE.findall(text)}) < _LEAST_SCORES:
        return None
    lines = unmarked(tidy(text.replace("\r\n", "\n").replace("\r", "\n")))
    text = "\n".join(filter(None, untabled(lines)))
    is_page = dnd5e_web_page.is_web_page(text)
    lines = (dnd5e_web_page.rejoined(text) if is_page else text).splitlines()
    draft = SheetDraft("Pasted sheet")
    loose, parts = _divided(draft, lines[:MOST_LINES])
    unread = read_numbers(draft, loose)
    if len(draft.scores) + len(draft.modifiers) < _LEAST_SCORES:
        return None
    unread = read_heading(draft, unread)
    for read, part in parts:
        read(draft, "\n".join(part))
    for line in unread:
        if has_counter(line) and not re.search(rf"[-+]\d.*{DICE}", line):
            read_features(draft, line)
        elif attack_in(line):
            read_attacks(draft, line)
        elif not (len(line) < 60 and line[0].isdigit() and read_coins(draft, line)):
            draft.note("", line)
            if re.search(r"\d", line) and not is_page:
                draft.not_understood.append(f"Kept as a note: {line}")
    if len(lines) > MOST_LINES:
        draft.not_understood.append(f"Lines past the first {MOST_LINES:,}")
    return draft.character()


def _divided(draft: SheetDraft, lines: list[str]) -> tuple[list[str], list[tuple[Reader, list[str]]]]:
    """Divide lines into the parts that have a reader, and the rest. Names, classes and the like are read here."""
    loose: list[str] = []
    parts: list[tuple[Reader, list[str]]] = []
    under: tuple[Reader, list[str]] | None = None
    wanted = ""  # a word whose label was alone on the line above
    depth = 0  # of the Markdown heading that began the part, if one did
    for typed in (each for line in lines for each in _split(line)):
        line = cleaned(typed).strip("|= ")
        found = _LABEL.fullmatch(line)
        label, rest = (found["label"], found["rest"].strip("| ")) if found else ("", "")
        is_bare = bool(
            found and rest and not found["gap"].strip(". ")
        )  # as in a stat block, or else in a sentence
        if is_bare and not (typed.startswith(("*", "_", "- *")) or _is_stat_block_label(label, under)):
            label = ""
        hashes = len(typed) - len(typed.lstrip("#"))
        if 0 < hashes <= depth:
            under = None
        if label and not hashes and _is_no_heading(label, rest, typed, under[0] if under else None):
            label = ""
        word = next((each for each, pattern in _WORDS.items() if re.fullmatch(pattern, label, re.I)), "")
        reader = next((each for pattern, each in _PARTS.items() if re.fullmatch(pattern, label, re.I)), None)
        if is_rule(line):
            (under[1] if under else loose).append(typed)
        elif word and not (under and "|" in typed):
            wanted = "" if rest else word
            _word(draft, word, label, rest)
        elif reader:
            wanted, part = "", (reader, [line] if reader is _notes and rest else [rest] if rest else [])
            parts.append(part)
            is_list = reader is read_spells or (reader is read_attacks and attack_in(rest))
            if is_list or not rest or rest.endswith(","):
                under, depth = part, hashes
            elif not (under and _has_sublabels(under[0])):
                under = None
            if reader is read_spells and (numbers := read_spell_numbers(draft, rest)):
                part[1].remove(numbers)
        elif label:
            under, wanted = under if rest and under and under[0] is read_proficiencies else None, ""
            is_saves = re.fullmatch(_SAVES, label, re.I)
            is_marks = is_saves or label.lower().startswith("skill")
            if not (is_marks and rest) or re.search(r"\d", rest):
                loose.append(f"{'Saves' if is_saves else 'Stats'}: {rest}".strip())
            if is_marks:
                parts.append((_marks, [rest]))
        elif wanted and not names_a_stat(line):
            _word(draft, wanted, "", line)
            wanted = ""
        elif SPELL_LEVEL.match(line) and _begins_spells(line, under):
            if not (under and under[0] is read_spells):
                parts.append(under := (read_spells, []))
            under[1].append(line)
        elif (
            under
            and not names_a_stat(line)
            and not (typed.startswith("#") and not _has_subheadings(under[0]))
        ):
            if not (under[0] is read_spells and read_spell_numbers(draft, line)):
                under[1].append(typed)
        else:
            under = under if under and under[0] is read_spells and "spell" in line.lower() else None
            loose.append(typed)
            if not re.search(r"[\d|]", line) and all(map(skill_named, pieces(line))):
                parts.append((_marks, [loose.pop()]))
            elif re.match(r"\*{3}[^*\d]{2,60}\.\*{3} ", typed):  # a stat block's trait or action
                parts.append((read_attacks, [loose.pop()]))
    return loose, parts


def _split(line: str) -> list[str]:
    """Split `Race: Elf | Class: Wizard` before each label."""
    parts = _NEXT_WORD.split(cleaned(line))
    has_word = any(re.match(f"(?i)(?:{pattern}):", each) for each in parts for pattern in _WORDS.values())
    is_one_label = (
        len(parts) > 1 and ":" not in parts[0] and len(parts[0].split()) < 3 and parts[0][-1:].isalpha()
    )
    return parts if len(parts) > 1 and has_word and not is_one_label else [line]


def _is_no_heading(label: str, rest: str, typed: str, under: Reader | None) -> bool:
    """`Armor: 16` is a number, a spellbook is among the equipment, and so are its `Weapons: …`."""
    label = label.lower()
    if label.startswith("armo") and re.match(r"\d+\b(?! ?x)", rest):
        return True
    if under is read_equipment and not rest and not typed.rstrip("*_").endswith(":"):
        return find_item(label) is not None or label == "spellbook"
    is_sublabel = bool(under and rest) and label in ("weapons", "tools") and not attack_in(rest)
    return is_sublabel and _has_sublabels(under)


def _has_sublabels(read: Reader | None) -> bool:
    return read in (read_equipment, read_proficiencies)


def _is_stat_block_label(label: str, under: object) -> bool:
    """A stat block has no colon after `Skills` or `Languages`. Elsewhere `Magic Missile` is no label."""
    labels = f"{_SAVES}|skills|senses|languages|gear|equipment|carries|hit dice"
    labels += "|.*(?:resistances|immunities|vulnerabilities)"
    return (
        re.fullmatch(
            labels if under else f"{labels}|class|race|species|background|name|spell slots", label, re.I
        )
        is not None
    )


def _word(draft: SheetDraft, word: str, label: str, text: str) -> None:
    text = text.strip(" |,;")
    if word == "background" and len(text.split()) > 5:
        draft.note("Background", text)
    else:
        draft.word(word, (ability_named(text.partition(" ")[0]) or "") if word == "spell ability" else text)
    if label.lower() in ("race", "species"):
        draft.edition = 2014 if label.lower() == "race" else 2024


def _begins_spells(line: str, under: tuple[Reader, list[str]] | None) -> bool:
    """`Level 5` is the character's, unless it is among spells or has some after it."""
    if under and under[0] is read_spells:
        return True
    has_names = re.search(r": ?[^\W\d]", line) is not None and not (under and _has_subheadings(under[0]))
    return (
        key_of(line).startswith("cantrip") or "spell" in line.lower() or "slot" in line.lower() or has_names
    )


def _has_subheadings(read: Reader) -> bool:
    return getattr(read, "func", read) in (read_features, read_spells, _notes)
