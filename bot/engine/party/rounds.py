"""Play-by-post. A round is worked out from the stored moves and passes, so a restart changes nothing."""

from collections.abc import Sequence

from bot.domain.campaign import Pace, Status
from bot.domain.errors import LongtaleError
from bot.domain.party import Player, Presence, Round
from bot.domain.people import EVERYONE, Person
from bot.domain.stage import Notice, NoticeKind
from bot.domain.state import SCENE_ID
from bot.domain.story import Move, MoveKind
from bot.engine.party import membership
from bot.engine.table.table import Table
from bot.store.campaign import meta, moves, players, turns
from bot.store.sqlite.database import Sql

MISSES_UNTIL_AWAY = 2
_CLOCK_FROM = "round clock from"


async def read(table: Table, sql: Sql, waiting: Sequence[Move], scene: str = SCENE_ID) -> Round:
    """Work out a scene's round from its waiting moves."""
    latest = await turns.latest(sql, EVERYONE, scene)
    members = [each for each in await players.party(sql) if each.id not in table.options.seated_gms]
    posts = [move for move in waiting if move.kind is MoveKind.SAY]
    posted = {move.player_id for move in posts}
    awaited = tuple(
        each
        for each in members
        if each.presence is Presence.PLAYING and each.id not in posted and each.passed_at is None
    )
    key = latest.key if latest else ""
    if not posts:
        return Round(key, awaited, None, None)
    began = max(min(move.said_at for move in posts), await meta.get(sql, _CLOCK_FROM, 0))
    deadline = began + table.options.round_hours * 3600
    last_word = max([*(move.arrived_at for move in posts), *(each.passed_at or 0 for each in members)])
    closes_at = deadline if awaited else min(last_word + table.house.round_grace_seconds, deadline)
    return Round(key, awaited, deadline, closes_at)


async def under_way(table: Table, scene: str = SCENE_ID) -> Round | None:
    """The round that the table should be shown, if any."""
    if table.options.pace is not Pace.ROUNDS or table.branch.status is not Status.PLAYING:
        return None
    async with table.db.read() as sql:
        found = await read(table, sql, await moves.pending(sql, EVERYONE, scene), scene)
    return found if found.key or found.deadline else None


async def require_open(table: Table, key: str, scene: str = SCENE_ID) -> None:
    """Refuse a button of a round that is over."""
    table.require_playing()
    now = await under_way(table, scene)
    if now is None or now.key != key:
        raise LongtaleError("That round is over.")


async def pass_round(table: Table, person: Person, scene: str = SCENE_ID) -> None:
    """Let the round go on without a post from this player."""
    async with table.change() as sql:
        waiting = await moves.pending(sql, EVERYONE, scene)
        if any(move.player_id == person.id and move.kind is MoveKind.SAY for move in waiting):
            raise LongtaleError("You have posted this round. `/undo` takes that back.")
        await membership.admit(table, sql, person)
        player = await players.get(sql, person.id)
        if player is None or not player.in_party:
            raise LongtaleError("You are not in the party, so nobody is waiting on you.")
        await players.set_presence(sql, person.id, Presence.PLAYING)
        await players.note_pass(sql, person.id, table.house.clock())


async def restart_clock(table: Table, sql: Sql) -> None:
    """Start the round's clock now: time in which nobody could post, or had to, does not count."""
    await meta.put(sql, _CLOCK_FROM, table.house.clock())


async def close(table: Table, sql: Sql, scene: str = SCENE_ID) -> list[Player]:
    """End a round. Call as a public turn commits, before its moves are assigned. Returns those now marked away."""
    late: Sequence[Player] = ()
    if table.options.pace is Pace.ROUNDS:
        ended = await read(table, sql, await moves.pending(sql, EVERYONE, scene), scene)
        # Someone cut short by Go on has missed nothing.
        if ended.deadline is not None and ended.deadline <= table.house.clock():
            late = ended.awaited
        await restart_clock(table, sql)
    away = [each for each in late if each.missed + 1 >= MISSES_UNTIL_AWAY]
    for each in late:
        await players.note_miss(sql, each.id)
    for each in away:
        await players.set_presence(sql, each.id, Presence.AWAY)
    await players.clear_passes(sql)
    return away


async def tell_of_away(table: Table, away: Sequence[Player]) -> None:
    """Tell the table who the close of a round has marked away, if anyone."""
    if away:
        names = ", ".join(player.name for player in away)
        text = f"Marked away after {MISSES_UNTIL_AWAY} missed rounds: {names}. A move brings them back."
        await table.stage.tell(Notice(NoticeKind.INFO, text))
