"""Cuts a stat block into entries, whether it was typed, is Markdown, or was copied from a page with its wrapping."""

import re
from dataclasses import dataclass

from bot.domain.dnd5e.names import ABILITIES
from bot.domain.dnd5e.powers import Timing
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.stat_reading.header_lines import starts_with_a_field
from bot.engine.rules.dnd5e.stat_reading.powers import NOTE
from bot.engine.rules.dnd5e.stat_reading.spell_lists import GROUP
from bot.engine.rules.dnd5e.stat_reading.vocabulary import unmarked

LINES_LIMIT = 300

_SECTIONS = {
    "traits": Timing.PASSIVE, "special traits": Timing.PASSIVE, "actions": Timing.ACTION, "attacks": Timing.ACTION,
    "bonus actions": Timing.BONUS, "reactions": Timing.REACTION, "legendary actions": Timing.LEGENDARY,
}  # fmt: skip
_ASIDES = ("lair actions", "regional effects", "mythic actions", "description")
_MARKUP = re.compile(
    r"!\[[^\[\]\n]{0,200}\]\([^()\n]{0,500}\)|</?[a-z][^<>\n]{0,200}>|\{\{[\w,:-]*|\}\}|\\(?:page|column)"
)
_LINK = re.compile(r"\[([^\[\]\n]{1,100})\]\([^()\n]{0,500}\)")
_SCORE = r"\s(\d{1,3})(?: ?\([+-]?\d{1,2}\))?"
_SCORE_TABLE = re.compile(r"\s".join(ABILITIES) + _SCORE * 6, re.I)
_ONLY_NUMBERS = re.compile(r"[\d(+-][\d ()+d/-]*")
_SMALL_WORDS = r"(?:of|the|and|or|a|an|in|on|to|with|from|for|by|at)"
_TITLE = re.compile(
    rf"[^\W\d_a-z][\w'/-]*(?: (?:[^\W_a-z][\w'/-]*|{_SMALL_WORDS})){{0,6}}(?: ?\([^()]{{0,100}}\))*(?:[.:]|$)"
)
_TYPED_NAME = re.compile(
    r"[^\W\d][\w'-]*(?: [\w'-]+){0,3}(?: ?\([^()]{0,100}\)){0,3} ?(?:(?P<colon>:)| - |—| [+-]\d| dc ?\d)",
    re.I,
)
_GOES_ON = re.compile(
    r"(?:hit|miss|hit or miss|(?:first |second )?failure[\w ]{0,15}|success|trigger|response"
    r"|(?:melee|ranged)[a-z ]{0,20} attack(?: roll)?|\w+ saving throw) ?:",
    re.I,
)
_OPENS_WITH_A_ROLL = re.compile(
    r"[\w'-]+(?: [\w'-]+){0,3}(?: \([^()]{0,100}\))?[.:] (?:[+-]\d|melee|ranged|dc ?\d|\w+ sav)", re.I
)
_NEXT_ENTRY = re.compile(
    r"[.;] (?=(?:AC|HP|CR):? \d|(?:Multiattack|Spells|Resist|Immune|Vulnerable):"
    r"|[A-Z][\w'-]*(?: [A-Z][\w'-]*){0,2}(?: \([^()]{0,40}\))?: (?:[+-]\d|\d+[ -]f|DC \d|[A-Z]{3} (?:save|DC)))"
)
_HALF_A_LABEL = re.compile(r"(?:weapon |spell )?(?:attack|roll|attack roll|throw|saving throw):", re.I)


@dataclass(slots=True)
class Paragraph:
    """A line of fields, or one power with all of its lines."""

    text: str
    timing: Timing | None = None  # of its section
    is_title: bool = False  # a Markdown heading


def entries_of(text: str) -> list[Paragraph]:
    """Cut a stat block into entries. In one with a heading for its actions, what comes before that is traits."""
    lines = _lines(text)
    if len(lines) > LINES_LIMIT:
        raise LongtaleError("A stat block can have up to {most} lines.", most=LINES_LIMIT)
    has_actions = any(line.lstrip("# ").rstrip(":").lower() == "actions" for line in lines)
    timing = Timing.PASSIVE if has_actions else None
    entries: list[Paragraph] = []
    is_open = is_aside = False  # the last entry may go on; it takes all up to the next section
    for marked in lines:
        line = marked.lstrip("# ")
        heading = line.rstrip(":").lower()
        if heading in _SECTIONS and line != "attacks":  # which is the end of a wrapped line
            timing, is_open, is_aside = _SECTIONS[heading], False, False
        elif heading in _ASIDES:
            entries.append(Paragraph(f"{heading.title()}: Note:", Timing.PASSIVE))
            is_open = is_aside = True
        elif is_aside or (is_open and _continues(entries[-1].text, line)):
            is_listed = GROUP.match(line) or (
                GROUP.search(entries[-1].text) and line[0].isupper() and "." in line
            )
            entries[-1].text += f"\n{line}" if is_listed else f" {line}"
        else:
            entries.append(Paragraph(line, timing, is_title=line != marked))
            is_open = not entries[-1].is_title
    return entries


def _lines(text: str) -> list[str]:
    """List the lines without their markup, with a table of scores made one line, and a value put beside its label."""
    text = _LINK.sub(r"\1", _MARKUP.sub("", unmarked(text).replace("&nbsp;", " ")))
    lines: list[str] = []
    for typed in text.splitlines():
        line = " ".join(typed.replace("|", " ").replace("::", " ").split())
        line = re.sub(r"^(?:[>•] ?|[-+] )+", "", line)
        if not re.search(r"\w", line):
            continue
        if lines and _ONLY_NUMBERS.fullmatch(line):
            lines[-1] += f" {line}"
        else:
            lines += _parted(line)
    return _SCORE_TABLE.sub(_scores_line, "\n".join(lines)).splitlines()


def _parted(line: str) -> list[str]:
    """Cut a typed line that holds several entries: `Bite: +5, 1d6; Claw: +5, 2d4; AC 12`."""
    parts, start = [], 0
    for gap in _NEXT_ENTRY.finditer(line.partition(NOTE)[0]):
        part, rest = line[start : gap.start()], line[gap.end() :]
        is_inside = part.count("(") > part.count(")") or ":" not in part
        if not (is_inside or _GOES_ON.match(rest) or GROUP.match(rest) or _HALF_A_LABEL.match(rest)):
            parts.append(part)
            start = gap.end()
    return [*parts, line[start:]]


def _scores_line(table: re.Match[str]) -> str:
    return " ".join(f"{ability} {score}" for ability, score in zip(ABILITIES, table.groups(), strict=True))


def _continues(before: str, line: str) -> bool:
    """Say whether a line is more of the entry before it."""
    is_field, typed = starts_with_a_field(line), _TYPED_NAME.match(line)
    is_new = bool(is_field or typed or _TITLE.match(line))
    if starts_with_a_field(before):
        return before.endswith((",", ";", " and", " from", " or")) or not (line[0].isupper() or is_new)
    if GROUP.match(line) or _GOES_ON.match(line):
        return True
    name = _TITLE.match(before)
    if not (name and name[0].endswith(".")):
        return not is_new
    # It is prose, which may be wrapped anywhere.
    if _HALF_A_LABEL.match(line) or (line[0].islower() and not before.endswith(".")):
        return True
    if before.endswith((".", ")")) or GROUP.search(before):
        return not (
            is_field or _TITLE.match(line) or (typed and typed["colon"]) or _OPENS_WITH_A_ROLL.match(line)
        )
    return not (
        (_TITLE.match(line) and _OPENS_WITH_A_ROLL.match(line)) or (is_field and re.search(r"\d", line))
    )
