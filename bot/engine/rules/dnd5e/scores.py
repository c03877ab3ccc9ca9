"""A 5e sheet's basic numbers: scores, level and proficiency. They can be read from one typed by hand too."""

from bot.domain.dnd5e.names import ABILITIES
from bot.domain.state import Sheet
from bot.engine.rules.dnd5e.profiles import profile_of
from bot.engine.rules.dnd5e.sheet_lines import number_in, text_of


def score(sheet: Sheet, ability: str) -> int:
    """Give an ability's score, as items leave it. One that is not on the sheet is 10."""
    return profile_of(sheet).scores[ABILITIES.index(ability)] if ability in ABILITIES else 10


def ability_modifier(sheet: Sheet, ability: str) -> int:
    """Give an ability's modifier. No ability adds nothing."""
    return profile_of(sheet).modifier(ability)


def level_of(sheet: Sheet) -> int:
    """Give the character's level, which is 1 if the sheet does not say."""
    return profile_of(sheet).level


def proficiency(sheet: Sheet) -> int:
    """Give the proficiency bonus."""
    return profile_of(sheet).proficiency


def class_level(sheet: Sheet, name: str) -> int:
    """Count the character's levels in one class."""
    return profile_of(sheet).class_level(name)


def stat(sheet: Sheet, line_name: str) -> int | None:
    """Read the number on a stat's line, such as AC, if there is one."""
    return number_in(text_of(sheet, line_name))
