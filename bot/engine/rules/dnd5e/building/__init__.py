"""Building a 5e character and levelling one up: the choices that the rules put, and a good default for each."""

from bot.engine.rules.dnd5e.building.choices import Answers, Choice, Option, Own, Topic
from bot.engine.rules.dnd5e.building.levels import has_new_level, levelled_up, open_choices, with_choices
from bot.engine.rules.dnd5e.building.new_characters import Plan, build_character, plan_character

__all__ = [
    "Answers",
    "Choice",
    "Option",
    "Own",
    "Plan",
    "Topic",
    "build_character",
    "has_new_level",
    "levelled_up",
    "open_choices",
    "plan_character",
    "with_choices",
]
