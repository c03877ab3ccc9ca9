"""Making, listing, switching and deleting branches. A branch is a copy of a campaign's file, cut at a turn."""

from contextlib import nullcontext
from dataclasses import dataclass

from bot.domain.campaign import Branch, Status
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, GM, Person
from bot.engine.game import NAME_LIMIT, Game
from bot.engine.memory.facts import catching_up
from bot.engine.party import rounds
from bot.engine.permissions import require, require_host
from bot.engine.rewind.truncate import remove_turns
from bot.engine.state.rewinding import reset_to
from bot.engine.table.table import Table, Wake
from bot.engine.text import one_line, within
from bot.store.campaign import deliveries, human_turns, moves, turns
from bot.store.maintenance.copy_scrub import CopyFor, scrub_copy
from bot.store.server import campaigns
from bot.store.sqlite.database import Sql

__all__ = [
    "MOST_BRANCHES",
    "BranchListing",
    "branch_from",
    "delete_branch",
    "list_branches",
    "play_at",
    "require_room",
    "take_up",
]

MOST_BRANCHES = 25


@dataclass(frozen=True, slots=True)
class BranchListing:
    """A branch, with the number of its latest public turn."""

    branch: Branch
    turns: int


async def list_branches(table: Table) -> list[BranchListing]:
    """List every branch of the table's campaign."""
    found = []
    for each in table.server.branches_of(table.campaign.id):
        async with each.db.read() as sql:
            found.append(BranchListing(each.branch, await turns.last_number(sql, EVERYONE)))
    return found


def require_room(table: Table, person: Person) -> None:
    """Refuse a new branch unless the person may make one and the campaign is under its limit."""
    require(person, table.campaign, "branch the story")
    if len(table.server.branches_of(table.campaign.id)) >= MOST_BRANCHES:
        raise LongtaleError(
            "A campaign can have {limit} branches. Delete one in `/campaign branches`.", limit=MOST_BRANCHES
        )


async def branch_from(game: Game, table: Table, person: Person, turn_key: str, name: str = "") -> Table:
    """Make a shelved branch whose latest turn is that one. `play_at` brings it to a channel."""
    name = within(one_line(name), NAME_LIMIT, "A branch's name")
    async with table.server.branching:
        if table.branch.id not in table.server.tables:
            raise LongtaleError("That campaign has been deleted.")
        require_room(table, person)
        # Made aside and moved into place, so that a crash leaves no half-cut branch.
        draft = table.house.storage.scratch(table.server.id, table.house.new_key())
        try:
            await table.db.copy_to(draft.path)
            async with draft.write() as sql:
                number = await _cut_after(sql, turn_key)
            async with game.adding_branches(table.server) as adding:
                name = name or f"From turn {number:,}"
                made = await adding.add(table.campaign.id, name, table.branch.channel_id, Status.SHELVED)
                await draft.move_to(made.db.path)
        finally:
            await draft.delete()
    return made


async def _cut_after(sql: Sql, turn_key: str) -> int:
    """Make that turn the last of a copy, and return its number."""
    turn = await turns.by_key(sql, EVERYONE, turn_key)
    if turn is None:
        raise LongtaleError("That turn is no longer part of the story.")
    await reset_to(sql, turn.number)
    await moves.remove(sql, await moves.pending(sql, GM))
    await remove_turns(sql, turn.number + 1, unpost=False)
    await scrub_copy(sql, CopyFor.BRANCH)
    await catching_up.ask_again(sql)
    return turn.number


async def play_at(table: Table, person: Person, channel_id: str) -> None:
    """Give the branch this channel. Another branch of the campaign that was played there is shelved."""
    require(person, table.campaign, "switch branches")
    if table.branch.holds_channel:
        raise LongtaleError("That branch is being played already. To move it, end it there first.")
    await move_to_channel(table, channel_id)


async def move_to_channel(table: Table, channel_id: str) -> None:
    """Play a branch in this channel from now on. The caller has checked who asks, and calls `take_up` afterwards."""
    current = table.server.table_at(channel_id)
    if current and current.branch.campaign_id != table.branch.campaign_id:
        raise LongtaleError("Another campaign is being played in that channel. End it first.")
    # First what does no harm if the switch is then not saved.
    async with table.db.write() as sql:
        if channel_id != table.branch.channel_id:
            await scrub_copy(sql, CopyFor.NEW_CHANNEL)
        await rounds.restart_clock(table, sql)
        # Its latest reply is posted again, so that the table sees where this branch stands. A person's post is theirs.
        latest = None if table.options.human_gm else await turns.latest(sql, EVERYONE)
        if latest and not await human_turns.has(sql, latest.key):
            await deliveries.disown(sql, latest.key)
            await deliveries.want(sql, latest.key, afresh=True)
    async with current.narrator.interrupted() if current else nullcontext():
        await table.save_branch(
            status=Status.PLAYING, channel_id=channel_id, shelving=current, wakes=Wake.NONE
        )


async def take_up(table: Table) -> None:
    """Show a branch's latest reply and wake its workers. Call after `play_at`, once the channel has been told."""
    await table.stage.sync()  # the latest reply comes before any new one
    table.wake()


async def delete_branch(game: Game, table: Table, person: Person) -> None:
    """Delete a branch, unless it is being played or is the campaign's only one."""
    require_host(person, table.campaign, "delete a branch")
    async with table.server.branching:
        if table.branch.holds_channel:
            raise LongtaleError("That branch is being played. Switch away from it, or end it, first.")
        if len(table.server.branches_of(table.campaign.id)) == 1:
            raise LongtaleError("That is the campaign's only branch. `/campaign delete` erases the campaign.")
        async with game.deleting(table.server, [table]) as sql:
            await campaigns.delete_branch(sql, table.branch.id)
