"""Reads a character exported from Roll20."""

from bot.domain.dnd5e.characters import Build, Character, ClassLevels
from bot.formats.sheets.loose_json import Loose


def read_roll20(document: Loose) -> Character | None:
    """Read a character, or give None if the JSON is not Roll20's."""
    found = document["character"] or document
    if "attribs" not in found:
        return None
    values = {each["name"].word: each["current"] for each in found["attribs"].each()}
    classes = (ClassLevels(values.get("class", Loose()).name, values.get("level", Loose()).number),)
    names = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    scores = {name[:3].upper(): values.get(name, Loose(10)).number for name in names}
    return Character(name=found["name"].name, source="Roll20", build=Build(classes=classes), scores=scores)
