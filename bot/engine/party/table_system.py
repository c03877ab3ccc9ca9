"""The game system that code resolves by at a table."""

from bot.domain.campaign import ScenarioField
from bot.domain.game_system import GameSystem
from bot.engine.rules.systems import system_in_play
from bot.engine.table.table import Table
from bot.store.campaign import scenario
from bot.store.sqlite.database import Sql


async def system_of(table: Table, sql: Sql) -> GameSystem | None:
    """Give the table's system. None if it plays by its own rules text, with the general tools."""
    has_own_rules = table.options.system is None and ScenarioField.RULES in await scenario.load(sql)
    return system_in_play(table.options, has_own_rules=has_own_rules)
