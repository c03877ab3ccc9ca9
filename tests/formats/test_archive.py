import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from bot.domain.campaign import ScenarioField, Status
from bot.domain.cards import Card
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.memory import Chapter, Point
from bot.domain.people import EVERYONE, GM, Viewer
from bot.domain.state import EntityKind, Entry, File, Section, Sheet, Tracker
from bot.domain.story import Move, Outcome, Post, Text, Turn
from bot.engine.context.cards import save_card
from bot.engine.party import hosting
from bot.engine.party import moves as table_moves
from bot.engine.state.editor import StateEditor, by_hand
from bot.store.campaign import deliveries, entities, meta, moves, summaries, turns
from bot.store.maintenance import archives
from bot.store.server import campaigns
from bot.store.sqlite import migrate
from tests.formats.samples import CARD_V3, CHAT, as_json, as_lines, bring, export, members, zipped
from tests.support.engine import ANA, BEN

CHANNELS = map(str, count(100))
WORDS = st.text(st.characters(exclude_categories=["Cs"]), max_size=20)


def contents(table):
    """Read from the live file, and not through the code under test, less what is about one place."""
    with closing(sqlite3.connect(table.db.path)) as connection:
        names = [row[0] for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        found = {
            name: sorted(connection.execute(f"SELECT * FROM {name}"), key=repr)
            for name in names
            if name != "deliveries" and not name.startswith(archives.DERIVED)
        }
    found["meta"] = [
        row for row in found["meta"] if not row[0].startswith(("restored_from", "scale ", "embedding_"))
    ]
    return found


async def add_turn(table, said, told, audience=None, change=None, post=None):
    """`change` is given the GM's editor."""
    key = table.house.new_key()
    async with table.db.write() as sql:
        number = await turns.last_number(sql, GM) + 1
        move = await moves.add(
            sql, Move(audience or "1", "Ana", said, 3, 1.5, 2.25, audience=audience, post=post)
        )
        await turns.add(
            sql, Turn(number, key, key, (move,), told, Outcome(), 0.1, audience, 9), Text(told, 4)
        )
        if change:
            await change(StateEditor(table, sql, GM, number, take_key=key, audience=audience, reason=said))
    return move


async def add_branch(game, table, name):
    async with table.server.db.write() as sql:
        branch = await campaigns.add_branch(
            sql, table.campaign.id, name, table.branch.channel_id, Status.SHELVED
        )
    copy = table.server.tables[branch.id] = game.game.lay_table(table.server, branch)
    await table.db.copy_to(copy.db.path)
    return copy


async def take_step(game, table, step, text):
    match step:
        case "play":
            await table_moves.submit(table, BEN, f"I say {text}.", urgent=True)
            await table.idle()
        case "whisper":
            await add_turn(table, text, text, BEN.id)
        case "edit":
            move = await add_turn(table, text, text)
            async with table.db.write() as sql:
                await moves.revise(sql, move, Text(text * 2, 1))
        case "card":
            await save_card(table, ANA, Card(text, text, (f"k{text}",), hidden=len(text) % 2 == 0))
        case "file":
            async with by_hand(table, ANA, text) as editor:
                await editor.save(
                    None, File(id=editor.new_id(), kind=EntityKind.LORE, name=f"F{text}", text=text)
                )
        case "scenario":
            await hosting.edit_scenario(table, ANA, {ScenarioField.STORY_BACKGROUND: text})
        case "options":
            await table.save_options(reply_tokens=50 + len(text))
        case "chapter":
            for _ in range(2):
                await add_turn(table, text, text)
            async with table.db.write() as sql:
                first, last = await summaries.chaptered_to(sql) + 1, await turns.last_number(sql, GM) - 1
                await summaries.put_chapter(sql, Chapter(first, last, text, text, (Point(text, (last,)),)))
        case "branch":
            await add_branch(game, table, f"Branch {len(text)}")


STEPS = ("play", "whisper", "edit", "card", "file", "scenario", "options", "chapter", "branch")


@settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(steps=st.lists(st.tuples(st.sampled_from(STEPS), WORDS), min_size=4, max_size=12))
async def test_an_archive_imports_back_to_an_identical_campaign(game, steps):
    table = await game.game.start("1", next(CHANNELS), ANA, "Åsgard 狼")
    for step, text in steps:
        await take_step(game, table, step, text)
    await table.idle()
    game.now += 60
    copy, _ = await bring(game, await export(table, "archive", complete=True), channel=next(CHANNELS))
    assert replace(copy.campaign, id=0) == replace(table.campaign, id=0)
    async with table.server.db.read() as sql:
        assert copy.campaign in (await campaigns.load(sql))[0]
    pairs = zip(*(table.server.branches_of(each.campaign.id) for each in (table, copy)), strict=True)
    for ours, theirs in pairs:
        assert (theirs.branch.name, theirs.branch.status) == (ours.branch.name, ours.branch.status)
        assert contents(theirs) == contents(ours)


async def test_play_goes_on_the_same_from_an_archive(game):
    await bring(game, as_json(CARD_V3))
    await game.play("I wave.", "Wren waves back.")
    copy, report = await bring(game, await export(game.table, "archive"), channel="11", by=BEN)
    assert (report.cards, report.files, report.turns, copy.campaign.host_id) == (2, 1, 1, BEN.id)
    await game.play("I take the net.")
    original, game.table = game.prompt, copy
    await game.play("I take the net.")
    assert game.prompt == original
    assert len(copy.stage.shown) == 1


async def test_no_export_holds_another_players_whisper(game):
    mira = Sheet(
        id="m",
        kind=EntityKind.CHARACTER,
        name="Mira",
        entries={"resource:hp": Entry(Section.RESOURCE, "HP", 9, 9)},
    )
    plan = Tracker(id="p", kind=EntityKind.NOTE, name="Plan", text="A storm.", hidden=True)
    async with by_hand(game.table, ANA) as editor:
        await editor.save(None, mira)
        await editor.save(None, plan)

    async def steal(editor):
        lines = {
            "resource:hp": Entry(Section.RESOURCE, "HP", 6, 9),
            "item:xyzzy gem": Entry(Section.ITEM, "xyzzy gem", 1, audience=BEN.id),
        }
        await editor.save(mira, replace(mira, entries=lines))
        with pytest.raises(LongtaleError, match="others can read that"):
            await editor.save(plan, replace(plan, text="A storm, and xyzzy."))
        await editor.save(
            None, Tracker(id="n", kind=EntityKind.NOTE, name="xyzzy", hidden=True, audience=BEN.id)
        )

    await game.play("I look about.", "A market.")
    await add_turn(game.table, "I hide my plugh.", "Hidden.", ANA.id)
    whisper = await add_turn(game.table, "I steal xyzzy.", "You have xyzzy.", BEN.id, steal)
    async with game.table.db.write() as sql:
        await moves.revise(sql, whisper, Text("I take xyzzy.", 3))
    await game.play("I walk on.", "Stalls.")
    assert "xyzzy" in game.prompt
    await add_turn(game.table, "More xyzzy.", "Yes, xyzzy.", BEN.id)
    await add_branch(game, game.table, "Other")

    data = await export(game.table, "archive")
    text = b"".join(members(data).values())
    assert b"xyzzy" not in text
    assert b'"secret"' not in text
    assert b"plugh" in text
    assert b"xyzzy" in b"".join(members(await export(game.table, "archive", complete=True)).values())
    for form in ("scenario", "html", "markdown"):
        shared = await export(game.table, form, spoilers=True)
        assert b"xyzzy" not in shared
        assert b"plugh" not in shared

    copy, _ = await bring(game, data, channel="11")
    async with copy.db.read() as sql:
        assert (await entities.get(sql, EVERYONE, "m", Sheet)).health.count == 6
        assert (await entities.get(sql, Viewer(sees_hidden=True), "p", Tracker)).text == "A storm."
        assert await meta.get(sql, "secret")
    with pytest.raises(NotAllowed):
        await export(game.table, "html", by=BEN)


async def test_an_archives_messages_are_links_that_the_bot_will_not_touch(game):
    await add_turn(game.table, "Hello.", "Hi.", post=Post("10", 500))
    (turn,) = await game.turns()
    async with game.table.db.write() as sql:
        await deliveries.add_post(sql, turn.key, Post("10", 501))
    files = members(await export(game.table, "archive"))
    files["branch-1/posts.jsonl"] = files["branch-1/posts.jsonl"].replace(
        b'"inherited": 1', b'"inherited": 0'
    )
    files["branch-1/deliveries.jsonl"] = as_json(
        {"turn_key": turn.key, "wanted": 1, "shown": 0, "has_buttons": 0}
    )
    copy, _ = await bring(game, zipped(files), channel="11")
    async with copy.db.read() as sql:
        assert await deliveries.first_post(sql, 1) == Post("10", 500)
        assert (await deliveries.posts(sql, turn.key), await deliveries.due(sql)) == ((), [])


async def test_an_archive_replaces_only_a_blank_campaign_and_comes_in_once(game):
    source, _ = await bring(game, as_lines(CHAT), channel="11")
    data = await export(source, "archive")
    copy, first = await bring(game, data)
    assert first.turns == 3
    assert list(copy.server.tables.values()) == [source, copy]
    for channel, table in (("10", copy), ("11", source)):
        same, again = await bring(game, data, channel=channel)
        assert (same, again.turns, again.already_there) == (table, 0, 3)
    await bring(game, as_json(CARD_V3), channel="12")
    with pytest.raises(LongtaleError, match="already under way"):
        await bring(game, data, channel="12")


async def test_an_archive_that_was_unpacked_and_packed_again_on_windows_is_the_same(game):
    source, _ = await bring(game, as_lines(CHAT), channel="11")
    files = members(await export(source, "archive", complete=True))
    saved = {
        f"My game/{name}": b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n") for name, data in files.items()
    }
    copy, _ = await bring(game, zipped(saved))
    assert contents(copy) == contents(source)


async def test_a_forged_chapter_cannot_keep_the_scribe_writing(game):
    source, _ = await bring(game, as_lines(CHAT), channel="11")
    async with source.db.write() as sql:
        await summaries.put_chapter(sql, Chapter(1, 3, "All of it", "Even the latest turn.", ()))
    copy, _ = await bring(game, await export(source, "archive"))
    assert contents(copy)["folds"] == []


async def test_a_later_release_imports_it_and_carries_its_own_new_table(game, monkeypatch):
    source, _ = await bring(game, as_lines(CHAT), channel="11")
    old = await export(source, "archive")
    today = migrate.scripts
    later = """CREATE TABLE omens (text TEXT, audience TEXT);
               INSERT INTO omens SELECT 'after turn ' || max(number), NULL FROM turns;
               INSERT INTO omens VALUES ('xyzzy', '2');
               ALTER TABLE turns ADD COLUMN mood TEXT NOT NULL DEFAULT 'calm';"""
    with monkeypatch.context() as patch:
        for module in (migrate, archives):
            patch.setattr(module, "scripts", lambda schema: today(schema) + (later,) * (schema == "campaign"))
        upgraded, report = await bring(game, old, channel="12")
        new = await export(upgraded, "archive")
        again, _ = await bring(game, new, channel="13")
    assert report.turns == 3
    assert contents(again)["omens"] == [("after turn 3", None)]
    with pytest.raises(LongtaleError, match="newer Longtale"):
        await bring(game, new, channel="14")


def columns(schema):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("\n".join(migrate.scripts(schema)))
        query = (
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        )
        return {f"{table}.{column}" for table, column in connection.execute(query)}


def test_the_archive_knows_of_everything_that_is_not_carried_by_construction():
    """If this fails, teach the archive the new table or column, or decide that it stays behind. Then list it."""
    admins = ("rules.", "plans.", "credits.", "campaigns.model", "campaigns.monthly_usd")
    stays_with_the_server = ("ledger.", "sqlite_sequence.", "campaigns.host_agreed", *admins)
    assert {each for each in columns("server") if not each.startswith(stays_with_the_server)} == {
        *(f"campaigns.{name}" for name in ("id", "name", "host_id", "options", "created_at")),
        *(f"branches.{name}" for name in ("id", "campaign_id", "name", "channel_id", "status")),
    }, "Snapshot, in bot/domain/archive.py, is all that an archive holds of server.db"
    assert {each for each in columns("campaign") if each.endswith("message_id")} == {
        "moves.message_id", "posts.message_id", "cursors.message_id", "human_turns.message_id",
    }, "COLUMNS, in bot/store/maintenance/copy_scrub.py, must disarm every Discord message id"  # fmt: skip
