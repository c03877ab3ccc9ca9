"""Tells which program a 5e character's JSON is from, and reads it."""

from typing import Any

from bot.domain.dnd5e.characters import Character
from bot.formats.sheets.beyond_json import read_beyond
from bot.formats.sheets.foundry import read_foundry
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.roll20 import read_roll20


def read_json_sheet(value: Any) -> Character | None:
    """Read parsed JSON from D&D Beyond, Foundry or Roll20. None if it is from none of them.

    A file of theirs that holds no 5e character is refused, with the cause.
    """
    document = Loose(value)
    return read_beyond(document) or read_foundry(document) or read_roll20(document)
