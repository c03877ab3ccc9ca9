"""The rules that the GM plays by: the shipped page, or the table's own."""

from bot.domain.campaign import ScenarioField
from bot.domain.people import Person
from bot.engine.party import hosting
from bot.engine.prompts import prompt
from bot.engine.table.table import Table
from bot.engine.text import one_line
from bot.store.campaign import scenario


async def rules_of(table: Table) -> tuple[str, bool]:
    """The rules, and whether they are the table's own."""
    async with table.db.read() as sql:
        own = (await scenario.load(sql)).get(ScenarioField.RULES)
    return own or prompt("rules"), own is not None


async def replace_rules(table: Table, person: Person, text: str) -> None:
    """Set the table's own rules. No text, or the shipped text unchanged, goes back to the shipped rules."""
    own = "" if one_line(text) == one_line(prompt("rules")) else text
    await hosting.edit_scenario(table, person, {ScenarioField.RULES: own})
