"""Joining and leaving the party, and whose messages are moves."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from bot.domain.errors import DamagedFile, LongtaleError, NotAllowed
from bot.domain.party import Player, Presence
from bot.domain.people import EVERYONE, GM, Person
from bot.domain.phrases import Phrase
from bot.engine.party.player_names import characters_of, seat
from bot.engine.permissions import may, require, require_may_play
from bot.engine.table.table import Table
from bot.store.campaign import moves, players, turns
from bot.store.sqlite.database import Sql

__all__ = [
    "Member",
    "add",
    "admit",
    "admit_to_edit",
    "is_late",
    "join",
    "leave",
    "mark_away",
    "member",
    "refusal",
    "remove",
    "roster",
    "take_part",
    "toggle_ping",
]

# Before this, the whole story is still on the screen.
_TURNS_WORTH_A_RECAP = 3
_REMOVED = "The host has removed you from this party, and can add you again in `/party`."


@dataclass(frozen=True, slots=True)
class Member:
    """A player in the party, with the names of their characters."""

    player: Player
    characters: tuple[str, ...]


async def roster(table: Table) -> list[Member]:
    """List the party."""
    async with table.db.read() as sql:
        return [
            Member(player, tuple(each.name for each in await characters_of(sql, player.id)))
            for player in await players.party(sql)
        ]


async def refusal(table: Table, sql: Sql, player_id: str) -> str:
    """Why they may not play here, or nothing."""
    player = await players.get(sql, player_id)
    if player_id in (table.campaign.host_id, *table.options.gm_ids) or (player and player.in_party):
        return ""
    if await players.is_removed(sql, player_id):
        return _REMOVED
    return "This table is closed. The host can add you in `/party`." if table.options.closed_table else ""


async def admit(table: Table, sql: Sql, person: Person) -> None:
    """Refuse someone who may not play at this table."""
    require_may_play(person, table.server.rules, table.campaign)
    if why := await refusal(table, sql, person.id):
        raise NotAllowed(why)


async def admit_to_edit(table: Table, sql: Sql, person: Person) -> None:
    """Refuse someone who may not change state or rewind. A server's managers may, without playing."""
    if not may(person, table.campaign):
        await admit(table, sql, person)


async def require_not_removed(table: Table, player_id: str) -> None:
    """Refuse only a player whom the host has removed, for what onlookers may do too."""
    async with table.db.read() as sql:
        is_exempt = player_id in (table.campaign.host_id, *table.options.gm_ids)
        if not is_exempt and await players.is_removed(sql, player_id):
            raise NotAllowed(_REMOVED)


async def take_part(table: Table, sql: Sql, person: Person) -> None:
    """Admit someone and mark them as playing, within the caller's change."""
    await admit(table, sql, person)
    await seat(sql, person)
    await players.set_presence(sql, person.id, Presence.PLAYING)


async def is_late(table: Table, player_id: str) -> bool:
    """Whether they would be coming new to a story that is under way."""
    async with table.db.read() as sql:
        player = await players.get(sql, player_id)
        if (player and player.in_party) or await moves.last_turn_of(sql, player_id):
            return False
        last = await turns.last_number(sql, EVERYONE)
        opening = await turns.sizes(sql, EVERYONE, 1, last, _TURNS_WORTH_A_RECAP)
        if len(opening) < _TURNS_WORTH_A_RECAP or player_id in table.options.gm_ids:
            return False
        # A human GM may post many times before everyone who is there has spoken.
        first = await turns.get(sql, EVERYONE, opening[0][0]) if table.options.human_gm else None
        return first is None or table.house.clock() - first.created_at > table.house.welcome_back_seconds


async def join(table: Table, person: Person) -> None:
    """Join the party, or come back from being away."""
    async with table.change() as sql:
        await take_part(table, sql, person)


async def add(table: Table, person: Person, newcomer: Person) -> None:
    """Have the host put someone in the party, even one who was removed."""
    require(person, table.campaign, "add a player")
    async with table.change() as sql:
        await seat(sql, newcomer)
        await players.set_presence(sql, newcomer.id, Presence.PLAYING)
    await _on_every_branch(table, lambda sql: players.lift_removal(sql, newcomer.id))


async def mark_away(table: Table, person: Person, player_id: str) -> Player:
    """Mark a player away, so that no round waits for them."""
    require(person, table.campaign, "mark someone else away", owners=[player_id])
    return await _step_out(table, player_id, Presence.AWAY)


async def leave(table: Table, person: Person) -> None:
    """Leave the party."""
    await _step_out(table, person.id, Presence.WATCHING)


async def remove(table: Table, person: Person, player_id: str) -> Player:
    """Have the host remove a player from every branch.

    Their unanswered moves go too, and the others' are answered if a turn had failed on them.
    """
    require(person, table.campaign, "remove a player")
    if player_id == table.campaign.host_id:
        raise LongtaleError("The host cannot be removed. Hand the campaign over first.")
    if player_id in table.options.gm_ids:
        raise LongtaleError("A GM cannot be removed from the party. Take them off the GMs in `/gm` first.")
    player = await _step_out(table, player_id, Presence.REMOVED)

    async def remove_there(sql: Sql) -> None:
        await players.seat(sql, player.id, player.name)
        await _set_presence(sql, player.id, Presence.REMOVED)

    await _on_every_branch(table, remove_there)
    return player


async def toggle_ping(table: Table, person: Person) -> bool:
    """Switch a player's pings for rounds on or off, and return whether they are now on."""
    async with table.change() as sql:
        player = await players.get(sql, person.id)
        if player is None or not player.in_party:
            raise LongtaleError("Join the party first: make a move, or use `/party`.")
        await players.set_ping(sql, person.id, wanted=not player.wants_ping)
    return not player.wants_ping


async def member(sql: Sql, player_id: str) -> Player:
    """Find a player who is in the party, or refuse."""
    player = await players.get(sql, player_id)
    if player is None or not player.in_party:
        raise LongtaleError(
            "{who} is not in the party.", who=player.name if player else Phrase("That player")
        )
    return player


async def _step_out(table: Table, player_id: str, presence: Presence) -> Player:
    async with table.change() as sql:
        player = await member(sql, player_id)
        await _set_presence(sql, player_id, presence)
    return player


async def _set_presence(sql: Sql, player_id: str, presence: Presence) -> None:
    await players.set_presence(sql, player_id, presence)
    if presence is Presence.REMOVED:
        theirs = [move for move in await moves.pending(sql, GM) if move.player_id == player_id]
        await moves.remove(sql, theirs)
        if any(not move.audience for move in theirs):
            await moves.release(sql)


async def _on_every_branch(table: Table, change: Callable[[Sql], Awaitable[None]]) -> None:
    """For what is about the people and not the story. One damaged branch does not stand in its way."""
    async with table.server.branching:
        for branch in table.server.branches_of(table.campaign.id):
            with suppress(DamagedFile):
                async with branch.change() as sql:
                    await change(sql)
