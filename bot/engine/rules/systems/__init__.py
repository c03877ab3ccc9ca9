"""The game systems that are shipped, and which one a campaign plays.

Each is two files: `<key>.toml` has what code resolves, and `<key>.content.toml` its page of rules and its sheets.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

from bot.domain.campaign import Options
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.phrases import Listed
from bot.engine.prompts import prompt
from bot.engine.text import clip, one_line

SHIPPED = ("longtale", "dnd5e", "percentile", "action-pool", "moves", "success-pool", "fate")
DEFAULT = SHIPPED[0]
OWN = "own"  # stands for a campaign's own system


@cache
def shipped_system(key: str) -> GameSystem:
    """Read a shipped system. The default one's page of rules is the prompt `rules`."""
    fields: dict[str, object] = {"rules": prompt("rules")} if key == DEFAULT else {}
    for name in (f"{key}.toml", f"{key}.content.toml"):
        fields |= tomllib.loads((files(__name__) / name).read_text(encoding="utf-8"))
    return GameSystem.model_validate(fields)


def system_key(typed: str, own: GameSystem | None = None) -> str:
    """Find a system's key, whatever its case, spaces, hyphens or underscores, or refuse with the keys.

    A campaign's `own` system answers to `OWN` and to its title.
    """
    keys = {_bare(own.title): OWN, OWN: OWN} if own else {}
    keys |= {_bare(key): key for key in SHIPPED}
    if _bare(typed) and _bare(typed) in keys:
        return keys[_bare(typed)]
    raise LongtaleError(
        "There is no game system called “{typed}”. Choose {keys}.",
        typed=clip(one_line(typed), 40),
        keys=Listed([*SHIPPED, *([OWN] if own else [])], "or"),
    )


def chosen_system(options: Options) -> GameSystem:
    """Give the system that a campaign's sheets follow, which is the default until its host picks one."""
    if options.system == OWN and options.own_system:
        return options.own_system
    return shipped_system(options.system if options.system in SHIPPED else DEFAULT)


def system_in_play(options: Options, *, has_own_rules: bool) -> GameSystem | None:
    """Give the system that code resolves by. None for a table with its own rules text that has picked none."""
    return None if has_own_rules and options.system is None else chosen_system(options)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
