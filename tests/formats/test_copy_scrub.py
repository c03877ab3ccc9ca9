import re

import pytest

from bot.compat import retired_helpers
from bot.domain.people import Viewer
from bot.domain.story import Post
from bot.engine import branches
from bot.engine.table import delivery_state
from bot.store.campaign import deliveries, meta, players
from bot.store.maintenance import archives, copy_scrub
from bot.store.maintenance.copy_scrub import CopyFor, scrub_copy
from tests.formats.test_archive import add_turn, columns
from tests.support.engine import ANA

NOTES = {
    *("welcomed", "board", "round clock from", "round card", "unread", "proposal"),
    *("untold failure", "untold failure 2", "sheet draft 2"),
}
WITHIN_THE_CAMPAIGN = {
    "notes": {"welcomed", "board", "round clock from", "proposal", "sheet draft 2"},
    "posts": [(12, 1), (22, 1)],
    "moves": [11, 21],
    "cursors": 1,
}
IN_AN_ARCHIVE = {"notes": {"welcomed"}, "posts": [(11, 1), (12, 1), (22, 1)], "moves": [], "cursors": 0}


def test_every_table_and_every_column_of_discord_ids_has_a_scope():
    found = {tuple(each.split(".")) for each in columns("campaign")}
    found = {each for each in found if not each[0].startswith(("sqlite_", *archives.DERIVED))}
    advice = "Give it a scope in bot/store/maintenance/copy_scrub.py"
    assert {table for table, _ in found} == copy_scrub.TABLES.keys(), advice
    assert {
        (table, column)
        for table, column in found
        if copy_scrub.TABLES[table] is meta.Scope.STORY
        and re.search("message|channel|thread|post|asked_about", column)
    } == copy_scrub.COLUMNS.keys(), advice
    assert copy_scrub.DROPPED.keys() == set(CopyFor)


@pytest.fixture
async def table(game):
    """With a public turn in messages 11 and 12, a whisper in 21 and 22, and a note of each scope."""
    await add_turn(game.table, "I wave.", "Nobody waves back.", post=Post("10", 11))
    await add_turn(game.table, "I hide.", "Nobody sees.", audience="2", post=Post("20", 21))
    async with game.table.db.write() as sql:
        keys = [row[0] for row in await sql.all("SELECT key FROM turns ORDER BY number")]
        for key, post in zip(keys, (Post("10", 12), Post("20", 22)), strict=True):
            await deliveries.want(sql, key)
            await deliveries.add_post(sql, key, post)
        await deliveries.advance_cursor(sql, Post("10", 12))
        await players.ask_about_proxy(sql, "unclaimed", 13)
        await players.ask_about_proxy(sql, "claimed", 14)
        await players.own_proxy(sql, "claimed", "1")
        for name in NOTES:
            await meta.put(sql, name, 1)
    return game.table


async def left(sql):
    assert await sql.value("SELECT count(*) FROM deliveries") == 0
    assert [tuple(row) for row in await sql.all("SELECT * FROM proxies")] == [("claimed", "1", None)]
    return {
        "notes": {name for name in NOTES if await meta.get(sql, name)},
        "posts": [tuple(row) for row in await sql.all("SELECT message_id, inherited FROM posts ORDER BY 1")],
        "moves": [
            row[0] for row in await sql.all("SELECT message_id FROM moves WHERE message_id ORDER BY 1")
        ],
        "cursors": await sql.value("SELECT count(*) FROM cursors"),
    }


@pytest.mark.parametrize("purpose", CopyFor)
async def test_what_each_purpose_keeps(table, purpose):
    async with table.db.rehearse() as sql:
        await scrub_copy(sql, purpose)
        assert await left(sql) == (IN_AN_ARCHIVE if purpose is CopyFor.ARCHIVE else WITHIN_THE_CAMPAIGN)


async def test_an_archive_does_not_say_where_anothers_whisper_was_posted(table):
    async with table.db.rehearse() as sql:
        await scrub_copy(sql, CopyFor.ARCHIVE, Viewer("1", sees_hidden=True))
        assert (await left(sql))["posts"] == [(11, 1), (12, 1)]


async def test_a_branch_has_nothing_to_tell_of_the_original_and_leaves_that_as_it_was(game):
    await game.fill(1)
    await delivery_state.save_failure(game.table, delivery_state.Failure("key", "It failed.", None))
    branch = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[0].key)
    async with branch.db.read() as sql:
        assert await meta.get(sql, "untold failure") is None
    assert (await delivery_state.untold_failure(game.table, None)).text == "It failed."


async def test_the_released_helpers_still_scrub(table):
    async with table.db.rehearse() as sql:
        await retired_helpers.forget_card(sql)
        assert await meta.get(sql, "round card") is None
        await retired_helpers.unseat(sql)
        assert await left(sql) == IN_AN_ARCHIVE
    assert {"board", "proposal", "sheet draft *"} < set(retired_helpers.LOCAL_META)
    assert "secret" not in retired_helpers.LOCAL_META
