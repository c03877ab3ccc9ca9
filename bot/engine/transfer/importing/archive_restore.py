"""Restores an archive as a campaign."""

import asyncio
import re
from dataclasses import replace
from pathlib import Path

from bot.domain.adventure import AdventureKind
from bot.domain.archive import Snapshot
from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, GM
from bot.domain.state import ENTITY_KINDS, FILES, Entity
from bot.domain.state_fields import entity_of
from bot.engine.context.cards import MOST_CARDS
from bot.engine.game import NAME_LIMIT
from bot.engine.memory.facts import catching_up
from bot.engine.memory.facts.answer import is_within_limits
from bot.engine.party.hosting import FIELD_TITLES
from bot.engine.table.table import Table, Wake
from bot.engine.text import clip, one_line
from bot.engine.transfer.exporting.snapshot import opened
from bot.engine.transfer.importing import chapter_backlog, systems
from bot.engine.transfer.importing.adventure_import import require_adventure_room
from bot.engine.transfer.importing.bundle import Report
from bot.engine.transfer.importing.importer import Destination
from bot.engine.transfer.importing.turns import HIGHEST_NUMBER
from bot.store.campaign import (
    adventure,
    cards,
    entities,
    events,
    fact_queue,
    facts,
    meta,
    moves,
    past_turns,
    prompt_log,
    scenario,
    summaries,
    turns,
)
from bot.store.maintenance import archive_import
from bot.store.maintenance.archives import Damaged
from bot.store.maintenance.copy_scrub import CopyFor, scrub_copy
from bot.store.sqlite.database import Sql

_FORMAT = "Longtale archive"
_BATCH = 500
_ENTRY_KEY = re.compile(r"\w{1,32}", re.ASCII)  # a button carries it


async def restore(to: Destination, snapshot: Snapshot) -> tuple[Table, Report]:
    """Make a campaign of an archive's snapshot. The person importing becomes the host. The caller wakes the table."""
    house = to.game.house
    snapshot = replace(snapshot, options=systems.checked_options(snapshot.options))
    if snapshot.options.human_gm and not to.server_id.isdecimal():  # at a terminal, nobody else could narrate
        snapshot = replace(snapshot, options=snapshot.options.model_copy(update={"human_gm": False}))
    secret = house.new_key() + house.new_key()
    for _, path in snapshot.branches:
        async with opened(path) as copy, copy.write() as sql:
            await _settle_in(sql, snapshot, secret)
    async with opened(snapshot.branches[0][1]) as copy, copy.read() as sql:
        keys, report = await archive_import.turn_keys(sql), await _counted(sql)

    old = await to.table()
    if old:
        async with old.db.read() as sql:
            has_story = bool(keys) and len(await past_turns.known_keys(sql, keys)) == len(keys)
            if has_story or await meta.get(sql, "restored_from") == snapshot.fingerprint:
                return old, _nothing_added(old, report)
        await _require_blank(old)
    table = await _take_the_place(to, snapshot, old)
    if len(snapshot.branches) > 1:
        report.remarks["Other branches that came with it"] = len(snapshot.branches) - 1
    return table, replace(report, campaign=table.campaign.name)


async def _require_blank(table: Table) -> None:
    """An archive takes the place of a campaign only if nobody has made or chosen anything in it."""
    campaign, rules = table.campaign, table.server.rules
    async with table.db.read() as sql:
        is_blank = await archive_import.is_blank(sql) and not await adventure.exists(sql)
    chosen = (dict(campaign.options), campaign.model, campaign.monthly_usd)
    is_as_started = chosen == (dict(rules.options), rules.model, rules.monthly_usd)
    if not (is_blank and is_as_started and len(table.server.branches_of(campaign.id)) == 1):
        raise LongtaleError(
            "An archive is a whole campaign, and {name} is already under way here. Import it under another "
            "name or in another channel, or end this campaign first.",
            name=campaign.name,
        )


def _nothing_added(table: Table, held: Report) -> Report:
    return Report(
        _FORMAT,
        table.campaign.name,
        already_there=held.cards + held.files + held.turns,
        remarks={"This campaign has that archive's story. To go back to it, import it as a new campaign": 1},
    )


async def _take_the_place(to: Destination, snapshot: Snapshot, blank: Table | None) -> Table:
    """A campaign that was only just started gives up its channel, and has it back if this fails."""
    if blank is None:
        return await _install(to, snapshot)
    status = blank.branch.status
    await blank.save_branch(status=Status.ENDED, wakes=Wake.NONE)
    try:
        await _require_blank(blank)  # a move may have come meanwhile
        table = await _install(to, snapshot)
    except BaseException:
        await blank.save_branch(status=status)
        raise
    await to.game.delete(blank, to.person)
    return table


async def _install(to: Destination, snapshot: Snapshot) -> Table:
    async with to.new_table(snapshot.name) as main:
        server = main.server
        names = [clip(one_line(name), NAME_LIMIT) or "Branch" for name, _ in snapshot.branches]
        paths = [path for _, path in snapshot.branches]
        async with server.branching:
            await _fill(main, paths[0])
            await main.save_branch(name=names[0], wakes=Wake.NONE)
            await main.save_campaign(
                options=snapshot.options, created_at=snapshot.created_at, wakes=Wake.NONE
            )
            async with to.game.adding_branches(server) as adding:
                await archive_import.backdate(adding.sql, main.campaign.id, snapshot.created_at)
                for name, path in zip(names[1:], paths[1:], strict=True):
                    await _fill(await adding.add(main.campaign.id, name, to.channel_id, Status.SHELVED), path)
        return main


async def _fill(table: Table, source: Path) -> None:
    await table.db.create()
    async with table.db.read() as sql:
        await archive_import.replace_with(sql, source)


async def _settle_in(sql: Sql, snapshot: Snapshot, secret: str) -> None:
    try:
        await _read_through(sql)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise Damaged("part of its story or state cannot be read") from None
    await scrub_copy(sql, CopyFor.ARCHIVE)
    # Play never summarises the latest turn, and the scribe's work from a summary that did would never stand.
    await summaries.remove_from(sql, await turns.last_number(sql, EVERYONE))
    await meta.put(sql, "restored_from", snapshot.fingerprint)
    if not await meta.get(sql, "secret"):
        await meta.put(sql, "secret", secret)
    # More than the one chapter that ordinary play can have due is history, which waits for the host.
    if len(await chapter_backlog.unchaptered(sql)) > 2:
        await meta.put(sql, "scribe_held", True)
    await catching_up.ask_again(sql)


async def _read_through(sql: Sql) -> None:
    """Read it as play would, so that what cannot be read fails now and not in the middle of a session."""
    if await archive_import.has_bad_values(sql):
        raise ValueError
    numbers = [number for number, _ in await turns.sizes(sql, GM, -summaries.END, summaries.END, -1)]
    if numbers and not 1 <= numbers[0] <= numbers[-1] <= 2 * HIGHEST_NUMBER:
        raise Damaged("a turn's number is out of range")
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        if len(await turns.between(sql, GM, batch[0], batch[-1])) != len(batch):
            raise Damaged("a turn has no reply")
    if await cards.count(sql, GM) > MOST_CARDS:
        raise LongtaleError("A campaign can have {limit:,} cards at most.", limit=MOST_CARDS)
    await cards.listed(sql, GM)
    await entities.every(sql, GM, Entity, ENTITY_KINDS)
    await events.after_turn(sql, -1)
    for event in await events.of_scenes(sql):  # which a rewind could make stand again
        for value in filter(None, (event.before, event.after)):
            entity_of(event.entity, {event.field: value})
    await turns.other_outcomes(sql)
    await summaries.chapters(sql)
    known = set(numbers)
    if not await fact_queue.is_whole(sql) or not all(
        is_within_limits(fact) and known.issuperset(fact.turns) for fact in await facts.every(sql, GM)
    ):
        raise ValueError
    await moves.pending(sql, GM)
    await prompt_log.latest_gauge(sql)
    await scenario.load(sql)
    entries = await adventure.listed(sql, [*AdventureKind])
    if not all(_ENTRY_KEY.fullmatch(each.key) for each in entries):
        raise ValueError
    await asyncio.to_thread(require_adventure_room, entries)


async def _counted(sql: Sql) -> Report:
    held = await cards.listed(sql, GM)
    return Report(
        _FORMAT,
        "",
        cards=len(held),
        disabled=sum(not card.enabled for card in held),
        files=await entities.count(sql, GM, *FILES),
        turns=len(await archive_import.turn_keys(sql)),
        scenario=[FIELD_TITLES[field] for field in await scenario.load(sql)]
        + ["a written adventure"] * await adventure.exists(sql),
    )
