"""Reads an actor of Foundry's dnd5e system."""

from bot.domain.dnd5e.characters import Build, Character, ClassLevels
from bot.domain.dnd5e.names import ABILITIES
from bot.formats.sheets.loose_json import Loose


def read_foundry(document: Loose) -> Character | None:
    """Read a character, or give None if the JSON is not Foundry's."""
    key = "system" if "system" in document else "data"
    if "items" not in document or "abilities" not in document[key]:
        return None
    items = [each for each in document["items"].each() if each["type"].word == "class"]
    classes = tuple(ClassLevels(each["name"].name, each[key]["levels"].number) for each in items)
    scores = {each: document[f"{key}.abilities.{each.lower()}.value"].number for each in ABILITIES}
    return Character(
        name=document["name"].name, source="Foundry", build=Build(classes=classes), scores=scores
    )
