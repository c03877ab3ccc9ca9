"""The GM's tools for the table itself: handouts, and the length of the evening."""

from typing import Any

from bot.engine.narration.gm_tools.tool import Tool

TABLE_TOOLS: tuple[Tool[Any], ...] = ()
