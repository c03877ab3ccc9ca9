"""The rules that the GM plays by: a game system's page and the house rules after it, or only the table's own."""

from dataclasses import dataclass

from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.people import Person
from bot.engine.party import hosting
from bot.engine.party.table_system import system_of
from bot.engine.permissions import require
from bot.engine.prompts import prompt
from bot.engine.rules.systems import DEFAULT, OWN
from bot.engine.table.table import Table
from bot.engine.text import one_line, within
from bot.store.campaign import scenario

RULING_LIMIT = 400


@dataclass(frozen=True, slots=True)
class Rulebook:
    """All that a table plays by."""

    system: GameSystem | None  # None if it has only its own text
    text: str  # the house rules, or with no system the whole of the rules
    is_shipped: bool  # the system's page is Longtale's own, and no user's


async def rulebook(table: Table) -> Rulebook:
    """Read the table's system and its own text."""
    async with table.db.read() as sql:
        system, texts = await system_of(table, sql), await scenario.load(sql)
    return Rulebook(system, texts.get(ScenarioField.RULES, ""), table.options.system != OWN)


async def rules_of(table: Table) -> tuple[str, bool]:
    """The text that the host edits, and whether it is the table's own. With a system chosen, the house rules."""
    own = (await rulebook(table)).text
    return own or ("" if table.options.system else prompt("rules")), bool(own)


async def replace_rules(table: Table, person: Person, text: str) -> None:
    """Set the house rules, or with no system chosen the whole rules. No text, or the default page, clears them."""
    own = "" if one_line(text) == one_line(prompt("rules")) else text
    await hosting.edit_scenario(table, person, {ScenarioField.RULES: own})


async def keep_ruling(table: Table, person: Person, ruling: str) -> None:
    """Add a line to the house rules, unless they have it."""
    require(person, table.campaign, "keep a ruling as a house rule")
    ruling = within(one_line(ruling), RULING_LIMIT, "A ruling")
    if not ruling:
        raise LongtaleError("Say what the ruling is.")
    # With no system chosen, any text would take the default one's place.
    if table.options.system is None and (await rulebook(table)).system:
        await table.save_options(system=DEFAULT)
    async with table.change() as sql:
        text = (await scenario.load(sql)).get(ScenarioField.RULES, "")
        if _bare(ruling) not in map(_bare, text.splitlines()):
            longer = within(f"{text}\n{ruling}", hosting.FIELD_LIMIT, "The house rules, with that ruling,")
            await scenario.put(sql, ScenarioField.RULES, table.house.measure(longer))


def _bare(line: str) -> str:
    return one_line(line).casefold().removeprefix("- ").rstrip(".")
