"""Reads D&D Beyond's character JSON."""

from bot.domain.dnd5e.characters import Build, Character, ClassLevels
from bot.domain.dnd5e.names import ABILITIES
from bot.formats.sheets.loose_json import Loose


def read_beyond(document: Loose) -> Character | None:
    """Read a character, or give None if the JSON is not D&D Beyond's."""
    found = next(
        (each for each in (document, document["data"], document["character"]) if "baseHitPoints" in each),
        None,
    )
    if found is None:
        return None
    classes = tuple(
        ClassLevels(each["definition.name"].name, each["level"].number) for each in found["classes"].each()
    )
    scores = dict(zip(ABILITIES, (each["value"].number for each in found["stats"].each()), strict=False))
    return Character(
        name=found["name"].name, source="D&D Beyond", build=Build(classes=classes), scores=scores
    )
