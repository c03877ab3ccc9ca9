"""The changes to sheets that a human GM has been offered, open or settled."""

from collections.abc import Sequence

from bot.domain.human_gm import SheetOffer
from bot.domain.state import Section
from bot.store.sqlite.database import Sql


async def _select(sql: Sql, condition: str, *values: object) -> list[SheetOffer]:
    rows = await sql.all(
        f"""SELECT number, key, sheet, line, section, name, amount, reason, id, is_open, event
            FROM sheet_offers JOIN turns ON key = turn_key WHERE {condition} ORDER BY number, id""",
        values,
    )
    return [
        SheetOffer(
            number, key, sheet, line, Section(section), name, amount, reason, own, bool(is_open), event
        )
        for number, key, sheet, line, section, name, amount, reason, own, is_open, event in rows
    ]


async def still_open(sql: Sql) -> list[SheetOffer]:
    """List the offers that the GM has neither confirmed nor dismissed, in the story's order."""
    return await _select(sql, "is_open")


async def from_turn(sql: Sql, first: int) -> list[SheetOffer]:
    """List the offers of that turn and later ones, whatever became of them."""
    return await _select(sql, "number >= ?", first)


async def add(sql: Sql, offers: Sequence[SheetOffer]) -> None:
    """Store offers, but for any about a line that its turn has had one for."""
    await sql.many(
        """INSERT OR IGNORE INTO sheet_offers (turn_key, sheet, line, section, name, amount, reason)
           VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [
            (each.turn_key, each.sheet_id, each.line, each.section, each.name, each.amount, each.reason)
            for each in offers
        ],
    )


async def settle(sql: Sql, offer_id: int, event: int | None = None) -> None:
    """Close an offer: with the event that made its change, or with none if it is dismissed."""
    await sql.run("UPDATE sheet_offers SET is_open = 0, event = ? WHERE id = ?", (event, offer_id))


async def withdraw(sql: Sql, turn_key: str) -> None:
    """Delete a turn's open offers, since its text has changed."""
    await sql.run("DELETE FROM sheet_offers WHERE turn_key = ? AND is_open", (turn_key,))
