"""Rejoins a sheet that was copied from D&D Beyond's page, where each label, sign and number is on its own line."""

import re

from bot.engine.state.sheets.parsing.dnd5e_values import ABILITY_NAMES, DICE

_ABILITY = "str|dex|con|int|wis|cha"
_REWRITES = [
    (re.compile(pattern, re.I | re.M), written)
    for pattern, written in (
        (r"^([-+])\n(?=\d)", r"\1"),
        (rf"^({'|'.join(ABILITY_NAMES)})\n(?:{_ABILITY})\n", r"\1\n"),
        (r"^(?:proficiency bonus\n)?proficiency\n([-+]\d{1,2})\nbonus$", r"Proficiency bonus: \1"),
        (r"^(?:speed\n)?walking\s(\d{1,3})\s?ft\.\nspeed$", r"Speed: \1"),
        (r"^(?:armor class\n)?armor\n(\d{1,2})\nclass$", r"AC: \1"),
        (r"^current\n(\d{1,4})\n/\nmax\n(\d{1,4})$", r"HP: \1/\2"),
        (r"^hit points\n(\d{1,4})\s?/\s?(\d{1,4})$", r"HP: \1/\2"),
        (r"^temp\n--\n", ""),
        (r"^temp\n(\d{1,3})$", r"Temp HP: \1"),
        (r"^(\d{1,2})\npassive (?:\w{3} \()?(perception|investigation|insight)\)?$", r"Passive \2: \1"),
        (rf"^(?:{_ABILITY})\n([a-z ]{{5,16}})\n([-+]\d{{1,2}})$", r"\1: \2"),
        (
            r"^(.{1,80})\n(melee|ranged) (?:weapon|attack)\n(?:[^-+\n].{0,30}\n){0,5}([-+]\d{1,2})\n"
            rf"((?:{DICE}|\d{{1,2}})(?: ?[-+] ?\d{{1,2}})?)$",
            r"Attacks: \1: \2, \3 to hit, \4",
        ),
        (r"^(armor|weapons|tools|languages)\n(.{1,300})$", r"Proficiencies: \1: \2"),
    )
]
# The page's own buttons, tabs and headings.
_FURNITURE = re.compile(
    r"^(?:manage|short rest|long rest|heal|damage|hit points|(?:heroic )?inspiration|prof|mod|skill|bonus"
    r"|senses|all|attack"
    r"|action|bonus action|reaction|other|limited use|range|hit / dc|notes|actions|spells|inventory|features & traits"
    r"|background|description|extras|manage custom|additional skills|saving throw modifiers|add active conditions"
    r"|conditions|defenses|proficiencies (?:&|and) (?:languages|training)|share|edit|male|female|actions •.*)\n",
    re.I | re.M,
)


def is_web_page(text: str) -> bool:
    """Whether it has that page's order of labels and numbers."""
    return re.search(r"(?im)^armor\n\d{1,2}\nclass$|^proficiency\n[-+]\n?\d\nbonus$", text) is not None


def rejoined(text: str) -> str:
    """Write the page's text as a typed sheet would have it."""
    for pattern, written in _REWRITES:
        text = pattern.sub(written, text)
    return _FURNITURE.sub("", f"{text}\n")
