"""The fields that version 6 of Foundry's dnd5e system moved, by the older names under which they are read."""

import re

from bot.formats.sheets.loose_json import Loose

_MOVES = [
    (re.compile(newer), older)
    for newer, older in (
        (r"rolls\.(attack|damage)\.(\w{4})\.bonus", r"bonuses.\2.\1"),
        (r"rolls\.ability\.(check|save|skill)\.bonus", r"bonuses.abilities.\1"),
        (r"abilities\.(\w{3})\.(check|save)\.roll\.bonus", r"abilities.\1.bonuses.\2"),
        (r"skills\.(\w{3})\.roll\.bonus", r"skills.\1.bonuses.check"),
        (r"attributes\.init\.roll\.bonus", "attributes.init.bonus"),
        (r"attributes\.concentration\.roll\.bonus", "attributes.concentration.bonuses.save"),
        (r"attributes\.movement\.speeds\.walk", "attributes.movement.walk"),
    )
]
_DEEPEST = 5
_FIELDS_LIMIT = 40  # of one object


def older_path(path: str) -> str:
    """Give the path within `system` that a field had before, or else the same one."""
    return next((found.expand(older) for newer, older in _MOVES if (found := newer.fullmatch(path))), path)


def moved_fields(system: Loose) -> dict[str, str]:
    """Give what an actor stores in the moved fields, by their older paths."""
    moved: dict[str, str] = {}
    level = [(name, system[name]) for name in ("rolls", "abilities", "skills", "attributes")]
    for _ in range(_DEEPEST):
        level = [
            (f"{path}.{key}", value)
            for path, fields in level
            for key, value in fields.pairs()[:_FIELDS_LIMIT]
        ]
        moved |= {
            older: value.text for path, value in level if value.text and (older := older_path(path)) != path
        }
    return moved
