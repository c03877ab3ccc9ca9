"""Reads the unlabelled lines at the head of a pasted 5e sheet: `Mira Thorn`, `Level 5 Wood Elf Ranger`."""

import re
from collections.abc import Sequence

from bot.domain.dnd5e.names import SIZES
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_values import CLASS_NAMES

_HEAD_LINES = 8
_SPECIES = re.compile(
    r"\b(?:(?:half|high|wood|dark|sea|hill|mountain|deep|rock|forest|lightfoot|stout|variant|astral|air|earth|fire|water"
    r"|fallen|protector|scourge|black|blue|brass|bronze|copper|gold|green|red|silver|white|infernal|abyssal|chthonic)"
    r"[- ])?"
    r"(?:human|elf|dwarf|halfling|gnome|orc|tiefling|dragonborn|goliath|aasimar|drow|eladrin|genasi|goblin"
    r"|hobgoblin|bugbear|kobold|tabaxi|firbolg|kenku|lizardfolk|tortle|triton|warforged|changeling|shifter|kalashtar"
    r"|aarakocra|fairy|harengon"
    r"|satyr|centaur|minotaur|duergar|githyanki|githzerai|yuan-ti|shadar-kai|owlin|leonin|loxodon|dhampir|plasmoid)\b"
    r"(?: \(variant\))?",
    re.I,
)
_CLASS = re.compile(rf"\b(?:{'|'.join(CLASS_NAMES)})(?![a-z])", re.I)
_ALIGNMENT = re.compile(
    r"\b(?:(?:lawful|neutral|chaotic|true)[- ](?:good|evil|neutral)|neutral|unaligned)\b", re.I
)
_FILLER = re.compile(rf"\b(?:{'|'.join(SIZES)}|humanoid|male|female|an?|the(?! [A-Z])|is)\b|\(\W*\)")
_GREETING = re.compile(
    r"(?i)^(?:hi|hey|hello|here(?:['’]s| is| you go))\b|\bmy (?:\w+ )?(?:char\w*|sheet|pc)\b|\?$"
)
_TITLE = re.compile(
    r"(?i)(?:d&d |dnd )?(?:5e )?(?:character sheet|^(?:player character|overview|alignment)$):?|d&d(?: 5e)?(?: sheet)?"
)


def read_heading(draft: SheetDraft, lines: Sequence[str]) -> list[str]:
    """Take the name, species and class from the first lines, where no label gave them. Returns the other lines."""
    rest: list[str] = []
    for line in lines[:_HEAD_LINES]:
        line = _TITLE.sub("", line).strip(" -–—:|")
        has_class = "class" not in draft.words and _CLASS.search(line) and len(line) < 160
        is_kind = len(line.split()) <= 8 and (_SPECIES.search(line) or _ALIGNMENT.fullmatch(line))
        if _GREETING.search(line) and not (has_class or is_kind):
            rest.append(line)
        elif has_class or (is_kind and ":" not in line and ("name" in draft.words or _SPECIES.match(line))):
            _read_line(draft, line)
        elif line.lower() in SIZES:
            draft.word("size", line)
        elif "name" not in draft.words and 0 < len(line.split()) <= 7 and not re.search(r"[\d:]", line):
            draft.word("name", line)
        elif line:
            rest.append(line)
    return [*rest, *lines[_HEAD_LINES:]]


def _read_line(draft: SheetDraft, line: str) -> None:
    marks = (_SPECIES.search(line), _CLASS.search(line), re.search(r"(?i)\b(?:level|lvl)\b|\d", line))
    start = min((each.start() for each in marks if each), default=0)
    parted = re.match(r"(.+?)(?:,| [-–—|] |: | \(| the (?=[\w-]+ ?[\w-]*$)| is an? )", line)
    if "name" not in draft.words and start and not re.match(rf"(?i){'|'.join(SIZES)} ", line):
        end = parted.end() if parted and parted.end() <= start else start
        draft.word("name", line[:end].removesuffix(" is a ").removesuffix(" the ").strip(" ,-–—|:("))
        line = line[end:].removesuffix(")") if line[end - 1] == "(" else line[end:]
    if alignment := _ALIGNMENT.search(line):
        draft.note("Alignment", alignment[0])
        line = line.replace(alignment[0], "")
    if size := re.match(rf"(?i)({'|'.join(SIZES)})\b", line):
        draft.word("size", size[1])
        line = re.sub(r"(?i)^\w+(?: humanoid)?", "", line)
    if kind := _SPECIES.search(line):
        draft.word("species", kind[0].title())
        line = line.replace(kind[0], "")
    if background := re.search(r"(?i)(?:^|[,|;(] ?)([a-z ]{3,25}) background\)?", line):
        draft.word("background", background[1].strip())
        line = line.replace(background[0], "")
    line = _FILLER.sub("", line).strip(" ,|-–—.")
    if _CLASS.search(line):
        draft.word("class", line[1:-1] if re.fullmatch(r"\([^()]*\)", line) else line)
