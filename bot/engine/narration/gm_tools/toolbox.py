"""The tools the GM is given. The list is the same every turn, because it heads the cached prompt."""

from typing import Any

from bot.engine.narration.gm_tools.dice import DICE_TOOLS
from bot.engine.narration.gm_tools.research import RESEARCH
from bot.engine.narration.gm_tools.sheets import SHEET_TOOLS
from bot.engine.narration.gm_tools.tool import WAIT, Tool
from bot.engine.narration.gm_tools.world import WORLD_TOOLS

TOOLS: tuple[Tool[Any], ...] = (
    WAIT,
    *DICE_TOOLS,
    *SHEET_TOOLS,
    *WORLD_TOOLS,
    RESEARCH,
)
