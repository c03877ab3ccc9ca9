"""The people at a campaign's table, and the proxies that they post through."""

from hashlib import blake2b

from bot.domain.party import Player, Presence
from bot.store.campaign import meta
from bot.store.sqlite.database import Row, Runs, Sql


def _player(row: Row) -> Player:
    return Player(
        row["id"],
        row["name"],
        Presence(row["presence"]),
        row["missed"],
        row["passed_at"],
        bool(row["wants_ping"]),
    )


async def names(sql: Sql) -> dict[str, str]:
    """Give every player's name, by id."""
    return {row["id"]: row["name"] for row in await sql.all("SELECT id, name FROM players")}


async def get(sql: Sql, player_id: str) -> Player | None:
    """Read one player."""
    row = await sql.one("SELECT * FROM players WHERE id = ?", (player_id,))
    return _player(row) if row else None


async def party(sql: Sql) -> list[Player]:
    """List those who are playing or away, by name."""
    rows = await sql.all(
        "SELECT * FROM players WHERE presence IN ('playing', 'away') ORDER BY name COLLATE NOCASE"
    )
    return [_player(row) for row in rows]


async def seat(sql: Sql, player_id: str, name: str) -> None:
    """Add a player, or update their name."""
    await sql.run(
        "INSERT INTO players (id, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET name = excluded.name",
        (player_id, name),
        runs=Runs.ON_LOOP,
    )


async def erase(sql: Sql, player_id: str) -> None:
    """Forget a player. Of one who was removed a one-way mark stays, or erasure would be a way back in."""
    if (
        await sql.value(
            "DELETE FROM players WHERE id = ? RETURNING presence", (player_id,), runs=Runs.ON_THREAD
        )
        == Presence.REMOVED
    ):
        await meta.put(sql, await _removal_mark(sql, player_id), True)


async def is_removed(sql: Sql, player_id: str) -> bool:
    """Whether the host has removed them, even if they have been erased since."""
    player = await get(sql, player_id)
    if player and player.presence is not Presence.WATCHING:
        return player.presence is Presence.REMOVED
    return bool(await meta.get(sql, await _removal_mark(sql, player_id)))


async def lift_removal(sql: Sql, player_id: str) -> None:
    """Let them join again."""
    await sql.run("DELETE FROM meta WHERE name = ?", (await _removal_mark(sql, player_id),))
    await sql.run(
        "UPDATE players SET presence = 'watching' WHERE id = ? AND presence = 'removed'", (player_id,)
    )


async def _removal_mark(sql: Sql, player_id: str) -> str:
    salted = f"{await meta.get(sql, 'secret')} {player_id}"
    return f"removed {blake2b(salted.encode(), digest_size=8).hexdigest()}"


async def set_presence(sql: Sql, player_id: str, presence: Presence) -> None:
    """Set whether a player is in the party, and clear their missed rounds."""
    await sql.run("UPDATE players SET presence = ?, missed = 0 WHERE id = ?", (presence, player_id))


async def join_if_watching(sql: Sql, player_id: str) -> None:
    """Put an onlooker in the party. Anyone away or removed stays so."""
    await sql.run(
        "UPDATE players SET presence = 'playing' WHERE id = ? AND presence = 'watching'", (player_id,)
    )


async def set_ping(sql: Sql, player_id: str, *, wanted: bool) -> None:
    """Set whether a player is pinged for rounds."""
    await sql.run("UPDATE players SET wants_ping = ? WHERE id = ?", (wanted, player_id))


async def note_pass(sql: Sql, player_id: str, at: float) -> None:
    """Note that a player has passed this round."""
    await sql.run("UPDATE players SET passed_at = coalesce(passed_at, ?) WHERE id = ?", (at, player_id))


async def note_miss(sql: Sql, player_id: str) -> None:
    """Count a deadline that a player missed."""
    await sql.run("UPDATE players SET missed = missed + 1 WHERE id = ?", (player_id,))


async def clear_passes(sql: Sql) -> None:
    """Forget every pass, for a new round."""
    await sql.run("UPDATE players SET passed_at = NULL WHERE passed_at IS NOT NULL")


async def note_unheard(sql: Sql, player_id: str, turn: int) -> None:
    """Note a private turn that could not be delivered."""
    await sql.run(
        "UPDATE players SET unheard_from = min(coalesce(unheard_from, ?1), ?1) WHERE id = ?2",
        (turn, player_id),
    )


async def unheard_from(sql: Sql, player_id: str) -> int | None:
    """Give the first of a player's private turns that was not delivered."""
    turn: int | None = await sql.value("SELECT unheard_from FROM players WHERE id = ?", (player_id,))
    return turn


async def note_heard(sql: Sql, player_id: str) -> None:
    """Note that all of a player's private turns have been delivered."""
    await sql.run("UPDATE players SET unheard_from = NULL WHERE id = ?", (player_id,))


async def proxy_owner(sql: Sql, name: str) -> str | None:
    """Give the id of the player who posts under a proxy's name."""
    owner: str | None = await sql.value("SELECT player_id FROM proxies WHERE name = ?", (name,))
    return owner


async def has_proxy(sql: Sql, player_id: str) -> bool:
    """Say whether a player has posted through a proxy."""
    return bool(await sql.value("SELECT 1 FROM proxies WHERE player_id = ?", (player_id,)))


async def own_proxy(sql: Sql, name: str, player_id: str) -> None:
    """Record whose a proxy's name is."""
    await sql.run(
        """INSERT INTO proxies (name, player_id) VALUES (?, ?)
           ON CONFLICT DO UPDATE SET player_id = excluded.player_id""",
        (name, player_id),
        runs=Runs.ON_LOOP,
    )


async def ask_about_proxy(sql: Sql, name: str, message_id: int) -> bool:
    """Note that the table is being asked whose a proxy is. False if that name has come up before."""
    query = "INSERT OR IGNORE INTO proxies (name, asked_about) VALUES (?, ?) RETURNING 1"
    return bool(await sql.value(query, (name, message_id), runs=Runs.ON_LOOP))


async def forget_questions(sql: Sql) -> None:
    """Drop the open questions about proxies.

    For a copy of the file: their buttons lead to the original, so the copy must ask for itself.
    """
    await sql.run("DELETE FROM proxies WHERE player_id IS NULL")
    await sql.run("UPDATE proxies SET asked_about = NULL")


async def proxy_asked_about(sql: Sql, message_id: int) -> str | None:
    """Give the proxy's name that was asked about for this message."""
    name: str | None = await sql.value("SELECT name FROM proxies WHERE asked_about = ?", (message_id,))
    return name
