"""The scenario's texts."""

from bot.domain.campaign import ScenarioField
from bot.domain.story import Text
from bot.store.campaign import revisions
from bot.store.sqlite.database import Runs, Sql


async def load(sql: Sql) -> dict[ScenarioField, str]:
    """Read the scenario's fields that have any text."""
    rows = await sql.all(
        "SELECT field, text FROM scenario JOIN revisions ON id = revision_id WHERE text != ''"
    )
    return {ScenarioField(row["field"]): row["text"] for row in rows}


async def put(sql: Sql, field: ScenarioField, text: Text) -> None:
    """Store one of the scenario's texts."""
    last = await sql.value("SELECT revision_id FROM scenario WHERE field = ?", (field,))
    await sql.run(
        "INSERT OR REPLACE INTO scenario VALUES (?, ?)",
        (field, await revisions.add(sql, text, last)),
        runs=Runs.ON_LOOP,
    )
