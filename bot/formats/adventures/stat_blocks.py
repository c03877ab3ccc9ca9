"""Recognises a creature's numbers, as a whole stat block or as a few jotted lines."""

import re

from bot.formats.adventures.manuscript import unmarked

_ARMOUR = (
    r"Armou?r(?: Class)?|AC|Rüstungsklasse|RK|Clase de Armadura|Classe d[’']armure|Classe de Armadura|CA"
)
_HEALTH = r"Hit Points|Hit Dice|HP|HD|Trefferpunkte|TP|Puntos de golpe|Points de vie|Pontos de Vida|PV|PG"
_HAS_ARMOUR = re.compile(rf"\b(?:{_ARMOUR})[: |]{{0,4}}\d|\b\d+ (?:AC|armou?r|STR)\b", re.IGNORECASE)
_HAS_HEALTH = re.compile(rf"\b(?:{_HEALTH})[: |]{{0,4}}\d|\b\d+ ?HP\b", re.IGNORECASE)
_STAT_LINE = re.compile(
    rf"[\s|-]*(?:(?i:{_ARMOUR}|{_HEALTH}|Speed|Challenge|CR|Initiative|Proficiency Bonus)[: |]{{1,4}}[+−-]?\d"
    r"|(?:Saving Throws|Skills|Senses|Languages|(?:Damage |Condition )?(?:Immunities|Resistances|Vulnerabilities)) "
    r"|\d+ ?HP\b|STR\W+(?:DEX|\d)|\d+ \([+−–-]?\d+\)\W+\d)"
)
_SIZE_AND_TYPE = re.compile(
    r"(?:Tiny|Small|Medium|Large|Huge|Gargantuan) (?=.*(?:,|humanoid|beast|undead|fiend|monstrosity))[^\n.]{3,90}",
    re.IGNORECASE,
)
_PARTS = re.compile(
    r"(?:(?:bonus|legendary|lair|mythic|villain) )?(?:actions|reactions)|traits|aktionen|acciones|ações",
    re.IGNORECASE,
)


def has_numbers(text: str) -> bool:
    """Whether a text gives both a creature's armour and its health."""
    text = unmarked(text)
    return bool(_HAS_HEALTH.search(text) and _HAS_ARMOUR.search(text))


def is_stat_line(line: str) -> bool:
    """Whether a line opens as one of a stat block's does, so that it is no heading and ends no sentence."""
    return bool(_STAT_LINE.match(unmarked(line[:80])))


def is_size_and_type(line: str) -> bool:
    """Whether it is the line under a stat block's name: `Small humanoid, neutral evil`."""
    return bool(_SIZE_AND_TYPE.fullmatch(unmarked(line[:200]).strip()))


def opens_with_numbers(text: str) -> bool:
    """Whether a text is a stat block that lacks only its name."""
    lines = [line for line in text[:700].split("\n") if line.strip("> ")]
    return bool(lines) and (is_stat_line(lines[0]) or is_size_and_type(lines[0])) and has_numbers(text[:700])


def is_part_of_block(heading: str) -> bool:
    """Whether a heading is one of those inside a stat block."""
    return bool(_PARTS.fullmatch(heading.strip()))
