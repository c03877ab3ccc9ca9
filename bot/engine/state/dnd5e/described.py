"""Turns a player's description into a 5e character: a pasted sheet is read, and anything else is built."""

from contextlib import suppress
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from bot.domain.errors import LongtaleError
from bot.domain.state import Sheet
from bot.engine.rules.dnd5e.building.new_characters import buildable_class
from bot.engine.rules.dnd5e.building.wishes import Wish, wish_in_description
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.state.dnd5e.made_characters import wished_for
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.sheets.parsing.dnd5e_text import read_pasted
from bot.engine.text import clip, one_line


class Outline(BaseModel):
    """What a model makes of a description."""

    class_name: str
    species: str
    level: int
    name: str


def pasted_sheet(description: str) -> Sheet | None:
    """Read a description that is a 5e sheet."""
    character = read_pasted(description)
    return sheet_of(character) if character else None


def built_from(description: str, outline_json: str, usual_level: int) -> Sheet:
    """Build by a model's outline, and by the description's own words for what that lacks. The notes keep every word."""
    wish = wish_in_description(description)
    with suppress(ValidationError, LongtaleError):
        outline = Outline.model_validate_json(outline_json)
        wish = Wish(
            buildable_class(outline.class_name).name,
            outline.level or wish.level,
            outline.name or wish.name,
            clip(one_line(outline.species), NAME_LIMIT) or wish.species,
        )
    return replace(
        wished_for(wish, usual_level), name=clip(one_line(wish.name), NAME_LIMIT), text=description
    )
