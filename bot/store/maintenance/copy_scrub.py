"""The one scrub of a campaign's file that goes to another place: into or out of an archive, a branch, a channel.

Every table, column of Discord ids and `meta` key has a scope, and `DROPPED` says which scopes each purpose drops.
A backup is not scrubbed: it goes back to the same branch in the same channel, whose messages are still its own.
"""

from enum import Enum, auto

from bot.domain.people import GM, Viewer
from bot.store.campaign import events, meta, players, replays, rewinds, turns
from bot.store.campaign.meta import Scope
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Sql


class CopyFor(Enum):
    """Where a campaign's file is going."""

    ARCHIVE = auto()  # out to an archive, and again on the way in, since anyone may have edited it
    BRANCH = auto()  # a new branch of the same campaign
    NEW_CHANNEL = auto()  # the same branch, played in another channel


# Whatever is not dropped is kept.
DROPPED = {
    CopyFor.ARCHIVE: Scope.DELIVERY | Scope.PLACE | Scope.PLAYER | Scope.REQUEST,
    CopyFor.BRANCH: Scope.DELIVERY,
    CopyFor.NEW_CHANNEL: Scope.DELIVERY,
}
_STORY_TABLES = (
    "card_keys", "cards", "entities", "entity_names", "events", "folds", "kept_out", "meta", "moves", "players",
    "points", "posts", "proxies", "reading_parts", "readings", "revisions", "scenario", "takes", "turns",
    "adventure", "facts", "fact_queue", "fact_matters", "gm_notes", "human_turns", "sheet_offers", "whisper_readers",
)  # fmt: skip
# Every table but the search index, which follows the turns. A dropped one is emptied. The tests fail on any other.
TABLES = dict.fromkeys(_STORY_TABLES, Scope.STORY) | {"cursors": Scope.PLACE, "deliveries": Scope.DELIVERY}
# Every column of a story's table that holds a Discord message or channel. One that is dropped is set to NULL.
COLUMNS = {
    ("moves", "channel_id"): Scope.PLACE,
    ("moves", "message_id"): Scope.PLACE,
    ("posts", "channel_id"): Scope.STORY,  # as links, which the copy may not edit or delete
    ("posts", "message_id"): Scope.STORY,
    ("human_turns", "channel_id"): Scope.STORY,  # likewise
    ("human_turns", "message_id"): Scope.STORY,
    ("proxies", "asked_about"): Scope.DELIVERY,
}
_WITHHELD = f"NOT coalesce({VISIBLE}, 0)"


async def scrub_copy(sql: Sql, purpose: CopyFor, viewer: Viewer = GM) -> None:
    """Take out of a campaign's file what must not come along, and all that is private to others than the viewer."""
    dropped = DROPPED[purpose]
    await withhold(sql, viewer)
    if Scope.PLACE in dropped:
        await _keep_moves_as_links(sql)
    if purpose is CopyFor.ARCHIVE:  # a restored campaign has other dice, so they would not play as they did
        await replays.forget_all(sql)
    if Scope.DELIVERY in dropped:
        await rewinds.inherit_posts(sql)  # which also forgets where a withheld turn was posted
        await players.forget_questions(sql)
    for table, scope in TABLES.items():
        if scope & dropped:
            await sql.run(f'DELETE FROM "{table}"')
    for (table, column), scope in COLUMNS.items():
        if scope & dropped:
            await sql.run(f'UPDATE "{table}" SET "{column}" = NULL')
    await sql.many("DELETE FROM meta WHERE name GLOB ?", [(each,) for each in meta.patterns(dropped)])


async def _keep_moves_as_links(sql: Sql) -> None:
    """Public moves' messages stay good for links, unless their channel is none of Discord's."""
    await sql.run(
        """INSERT OR IGNORE INTO posts (message_id, turn_key, channel_id, inherited)
           SELECT message_id, key, channel_id, 1 FROM moves JOIN turns ON number = turn
           WHERE message_id IS NOT NULL AND channel_id IS NOT NULL AND moves.audience IS NULL"""
    )
    await sql.run("DELETE FROM posts WHERE channel_id = '' OR channel_id GLOB '*[^0-9]*'")


async def _columns_like(sql: Sql, pattern: str) -> list[tuple[str, str]]:
    rows = await sql.all(
        """SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
           WHERE t.type = 'table' AND t.rootpage AND c.name LIKE ?""",
        (pattern,),
    )
    return [(row[0], row[1]) for row in rows]


async def withhold(sql: Sql, viewer: Viewer) -> None:
    """Remove all that is private to someone else: any row of any table whose `audience` is not theirs."""
    if viewer.sees_private:
        return
    values = eyes(viewer)
    # With the secret, a host could work out the rolls to come.
    await sql.run("DELETE FROM meta WHERE name = 'secret'")
    private = [table for table, _ in await _columns_like(sql, "audience")]
    if any([await sql.one(f'SELECT 1 FROM "{table}" WHERE {_WITHHELD}', values) for table in private]):
        await sql.run("UPDATE players SET unheard_from = NULL")
        await _withhold_events(sql, viewer)
        for table in private:
            if table != "events":
                await sql.run(f'DELETE FROM "{table}" WHERE {_WITHHELD}', values)
        await events.bring_back_to(sql, await turns.last_number(sql, GM))
    await _drop_unused_text(sql)


async def _withhold_events(sql: Sql, viewer: Viewer) -> None:
    """What a private turn did that everyone can see, such as lost HP, stays done without its reason."""
    values = eyes(viewer)
    await sql.run(f"DELETE FROM events WHERE entity IN (SELECT id FROM entities WHERE {_WITHHELD})", values)
    await sql.run(f"DELETE FROM entities WHERE {_WITHHELD}", values)
    await sql.run(f"UPDATE events SET reason = '', reason_key = NULL WHERE {_WITHHELD}", values)
    rows = await sql.all(
        f"""SELECT id FROM events WHERE {_WITHHELD} AND NOT (
                entity IN (SELECT id FROM entities WHERE NOT hidden AND kind IS NOT NULL)
                AND coalesce(iif(field GLOB 'entry:*', json_extract(coalesce(after, before), '$.audience'), NULL)
                             = :viewer, 1)
                AND id IN (SELECT max(id) FROM events WHERE live GROUP BY entity, field))""",
        values,
    )
    gone = {row[0] for row in rows}
    await events.delete(sql, [each for each in await events.after_turn(sql, -1) if each.id in gone])


async def _drop_unused_text(sql: Sql) -> None:
    used = " UNION ".join(
        f'SELECT "{column}" FROM "{table}"' for table, column in await _columns_like(sql, "%revision_id")
    )
    await sql.run(
        f"""WITH RECURSIVE chain (id) AS ({used} UNION SELECT replaces FROM revisions JOIN chain USING (id))
            DELETE FROM revisions WHERE id NOT IN (SELECT id FROM chain WHERE id IS NOT NULL)"""
    )
