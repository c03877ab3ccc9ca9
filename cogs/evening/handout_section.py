"""The section of `/world` that shows handouts."""

from bot.domain.state import EntityKind
from cogs.world.world_lists import list_section

SECTION = list_section(
    "handouts", "✉️", [EntityKind.HANDOUT], "Letters and clues that the GM gives you are kept here."
)
