"""The game systems that are shipped, and which one a campaign plays.

Each is two files: `<key>.toml` has what code resolves, and `<key>.content.toml` its page of rules and its sheets.
"""

import tomllib
from functools import cache
from importlib.resources import files

from bot.domain.campaign import Options
from bot.domain.game_system import GameSystem
from bot.engine.prompts import prompt

SHIPPED = ("longtale", "percentile", "action-pool", "moves", "success-pool", "fate")
DEFAULT = SHIPPED[0]
OWN = "own"  # stands for a campaign's own system


@cache
def shipped_system(key: str) -> GameSystem:
    """Read a shipped system. The default one's page of rules is the prompt `rules`."""
    fields: dict[str, object] = {"rules": prompt("rules")} if key == DEFAULT else {}
    for name in (f"{key}.toml", f"{key}.content.toml"):
        fields |= tomllib.loads((files(__name__) / name).read_text(encoding="utf-8"))
    return GameSystem.model_validate(fields)


def chosen_system(options: Options) -> GameSystem:
    """Give the system that a campaign's sheets follow, which is the default until its host picks one."""
    if options.system == OWN and options.own_system:
        return options.own_system
    return shipped_system(options.system if options.system in SHIPPED else DEFAULT)


def system_in_play(options: Options, *, has_own_rules: bool) -> GameSystem | None:
    """Give the system that code resolves by. None for a table with its own rules text that has picked none."""
    return None if has_own_rules and options.system is None else chosen_system(options)
