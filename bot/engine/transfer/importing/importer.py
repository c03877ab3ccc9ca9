"""Brings a bundle into a campaign: all of it, or nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass

from bot.domain.people import Person
from bot.engine.game import NAME_LIMIT, Game
from bot.engine.party import moves
from bot.engine.permissions import require
from bot.engine.table.table import Table, Wake
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing import lore, systems
from bot.engine.transfer.importing.bundle import Bundle, Report
from bot.engine.transfer.importing.turns import Progress, add_turns, measure_turns


@dataclass(frozen=True, slots=True)
class Destination:
    """Where an import goes: a channel, whose campaign is started if it has none."""

    game: Game
    server_id: str
    channel_id: str
    person: Person
    name: str | None = None  # for a new campaign; by default, the name that the file gives

    async def table(self) -> Table | None:
        """The channel's table, if it has one. Raises if the person may not import into it."""
        table = (await self.game.server(self.server_id)).table_at(self.channel_id)
        if table:
            require(self.person, table.campaign, "import into this campaign")
        return table

    @asynccontextmanager
    async def new_table(self, title: str) -> AsyncIterator[Table]:
        """Start a campaign that is gone again if the block fails."""
        name = clip(one_line(title), NAME_LIMIT) or "Adventure" if self.name is None else self.name
        table = await self.game.start(self.server_id, self.channel_id, self.person, name)
        try:
            yield table
        except BaseException:
            await asyncio.shield(self.game.delete(table, self.person))
            raise


async def import_bundle(
    to: Destination, bundle: Bundle, progress: Progress = lambda *_: None
) -> tuple[Table, Report]:
    """Add a bundle to the destination's campaign, and report on it. No model is called. The caller wakes the table."""
    house = to.game.house
    await asyncio.to_thread(lore.fit, bundle)
    ready = await measure_turns(house, bundle.turns, progress)
    found = await to.table()
    async with nullcontext(found) if found else to.new_table(bundle.title) as table:
        report = Report(bundle.format, table.campaign.name, messages=bundle.messages)
        begun = await moves.has_begun(table)
        if found:
            await systems.leave_out_if_settled(table, bundle)
        # First, so that a scenario's house rules are never read as the whole of its rules.
        await systems.add_system(table, to.person, bundle, report, is_new=not found)
        async with table.change(wakes=Wake.NONE) as sql:
            await lore.add_texts(house, sql, bundle, report)
            await lore.add_cards(house, sql, bundle, report)
            await lore.add_files(sql, to.person, bundle, report)
            report.turns = await add_turns(house, sql, ready)
        # What the table has chosen stays. A new one has only its server's defaults.
        chosen = table.options.model_fields_set if found else set()
        if not begun and (
            unset := {name: each for name, each in bundle.options.items() if name not in chosen}
        ):
            await table.save_options(wakes=Wake.NONE, **unset)
    for name, value in bundle.options.items():
        if getattr(table.options, name) != value:
            bundle.leave_out(
                f"The {name}, because the {'story has begun' if begun else 'campaign has its own'}"
            )
    if begun and report.turns:
        bundle.remarks["The turns come after those that were already played here"] = 1
    report.already_there += len(ready) - report.turns
    report.not_carried_over, report.remarks = dict(bundle.left_out), dict(bundle.remarks)
    return table, report
