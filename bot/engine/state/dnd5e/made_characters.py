"""The 5e characters that nobody builds by hand: the ready-made ones, the starter, and one from a description."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from statistics import median_high

from bot.domain.people import EVERYONE
from bot.domain.state import EntityKind, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.building.choices import Answers, Own
from bot.engine.rules.dnd5e.building.defaults import class_defaults
from bot.engine.rules.dnd5e.building.new_characters import build_character, plan_character
from bot.engine.rules.dnd5e.building.wishes import Wish
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.classes import TOP_LEVEL
from bot.engine.rules.dnd5e.scores import level_of
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql

PLAIN_CLASS = "Fighter"
_KEY = "5e-"  # begins a ready-made character's key, so that it is never another system's


@cache
def ready_made_cast() -> Mapping[str, Sheet]:
    """Give each class's default character at level 1, by its key."""
    return {_KEY + fold(name): sheet_of(build_character(name)) for name in class_defaults()}


def ready_made_at(key: str, level: int) -> Sheet | None:
    """Give the ready-made character with this key, at a level."""
    return sheet_of(build_character(key.removeprefix(_KEY), level)) if key in ready_made_cast() else None


@cache
def plain_fighter() -> Sheet:
    """Give the sheet of a player who has not made one."""
    return replace(sheet_of(build_character(PLAIN_CLASS)), name="", text="")


def wished_for(wish: Wish, usual_level: int) -> Sheet:
    """Build what a description asks for, as nearly as the rules allow. A species of another book is kept by name."""
    answers = wish.answers
    if wish.species and not answers.picks:
        answers = Answers({"species": (wish.species,)}, {"species": (Own("species", wish.species),)})
    level = min(max(wish.level or usual_level, 1), TOP_LEVEL)
    return replace(
        sheet_of(plan_character(wish.class_name or PLAIN_CLASS, level, "", answers).character), name=wish.name
    )


async def party_level(sql: Sql) -> int:
    """Give the middle level of the living characters, or 1 if there are none."""
    party = await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER)
    return median_high([level_of(each) for each in party if not each.dead] or [1])
