"""The tools the GM is given. A table's list is the same every turn, because it heads the cached prompt."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from bot.domain.game_system import GameSystem
from bot.engine.narration.gm_tools.adventure import ADVENTURE
from bot.engine.narration.gm_tools.checks import ANSWER, CHECK, CORRECT_ROLL
from bot.engine.narration.gm_tools.dice import DICE_TOOLS
from bot.engine.narration.gm_tools.downtime import ADVANCE, PASS_TIME, TRADE
from bot.engine.narration.gm_tools.fights import FIGHT
from bot.engine.narration.gm_tools.handouts import TABLE_TOOLS
from bot.engine.narration.gm_tools.plot import PLOT
from bot.engine.narration.gm_tools.research import RESEARCH
from bot.engine.narration.gm_tools.sheets import SHEET_TOOLS
from bot.engine.narration.gm_tools.tool import WAIT, Tool
from bot.engine.narration.gm_tools.world import FILE, WORLD_TOOLS

# The general ones, which know no game.
TOOLS: tuple[Tool[Any], ...] = (
    WAIT,
    *DICE_TOOLS,
    *SHEET_TOOLS,
    *WORLD_TOOLS,
    RESEARCH,
    PLOT,
    *TABLE_TOOLS,
)


def tools_for(
    system: GameSystem | None, *, is_lean: bool = False, has_adventure: bool = False, has_facts: bool = False
) -> tuple[Tool[Any], ...]:
    """List a table's tools. A prompt that `is_lean` goes without those that a game can best spare.

    Where the table `has_facts`, the scribe keeps the record, and the GM keeps no files.
    """
    spared = (*((PLOT, *TABLE_TOOLS) if is_lean else ()), *[FILE] * has_facts)
    return (*(each for each in _with_system(system) if each not in spared), *[ADVENTURE] * has_adventure)


def _with_system(system: GameSystem | None) -> tuple[Tool[Any], ...]:
    """The general tools, and then those that the system has a use for, with only the arguments that it has.

    A ruleset's own tools take the place of those with their names.
    """
    if system is None:
        return TOOLS
    uses = {
        "difficulty": system.check.difficulty is not None,
        "position": system.check.positions,
        "effect": system.check.effects,
        "bargain": any(each.needs_offer for each in system.boosts),
        "boosts": system.boosts,
        "loss": system.loss,
    }
    check = _check_without(frozenset(name for name, is_used in uses.items() if not is_used))
    tools = (
        *TOOLS,
        check,
        *[FIGHT] * bool(system.fight),
        ANSWER,
        CORRECT_ROLL,
        TRADE,
        PASS_TIME,
        *[ADVANCE] * bool(system.advancement),
    )
    if not system.ruleset:
        return tools
    own: tuple[Tool[Any], ...] = import_module(f"{__package__}.{system.ruleset}").TOOLS
    return tuple({each.name: each for each in (*tools, *own)}.values())


@cache
def _check_without(arguments: frozenset[str]) -> Tool[Any]:
    return replace(CHECK, omits=arguments)
