"""What the release, commit 3dfb653, stored must open whole. `record_release.py` made the fixture."""

import json
import shutil
import sqlite3
import zipfile
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from types import SimpleNamespace

import discord
import pytest

from bot.domain.people import GM
from bot.engine import branches
from bot.engine.admin.departed_servers import Departures
from bot.engine.memory.search.turn_search import search
from bot.engine.rewind import undo_redo
from bot.store.sqlite import migrate
from tests.compatibility import seeing
from tests.compatibility.seeing import known_room, typed
from tests.formats.samples import bring, export
from tests.search.story import Thesaurus
from tests.state.helpers import text_of
from tests.support.engine import ANA, EngineTable

pytestmark = pytest.mark.settings(**seeing.SETTINGS)

FIXTURE = Path(__file__).with_name("release-server-2-campaign-5.zip")
VERSIONS = {"server": 2, "campaign": 5}
DAY = 86_400

# As the release has them. Later kinds do not belong here.
KINDS = {
    "moves.kind": "say, roll, go_on",
    "entities.kind": "character, npc, objective, clock, standing, promise, note, person, place, item, lore, pin, scene",
    "events.field": "kind, name, text, hidden, audience, done, player_id, chosen, dead, value, maximum, owed_by, "
    "owed_to, aliases, locked, time, place, present, order, up, round, "
    "entry:resource:*, entry:stat:*, entry:money:*, entry:item:*, entry:condition:*",
    "events.reason": "imported, picked a ready-made character, joined play, a starter sheet, added by hand, corrected, "
    "edited the sheet, confirmed the GM's draft, drawn up by the GM, won at cards, pinched",
    "folds.kind": "chapter, story, summary",
    "cards.logic": "any, all, not_any, not_all",
    "players.presence": "watching, playing, away, removed",
    "scenario.field": "plot_essentials, content_guidance, ai_instructions, story_background, "
    "authors_note, opening, rules",
    "reading_parts.kind": "instructions, plot_essentials, content_guidance, ai_instructions, story_background, "
    "standing_cards, triggered_cards, files, summary, chapter, memories, stats, inventory, characters, trackers, "
    "pins, authors_note, moves",
    "meta.name": "secret, stamp, scribe_held, paused for safety, welcomed, unscrubbed, restored_from, board, "
    "round card, round clock from, said avrae, embedding_model, edited, scale *, caps warned of, sheet draft *, "
    "caught up *, proposal",
    "branches.status": "playing, paused, ended, shelved",
    "ledger.purpose": "turn, question, character, summary, story, chapter, recall, catch_up",
}
JSON_KEYS = {
    "takes.outcome": "notes, checks, place, lookups, rounds",
    "readings.gauge": "budget, tokens, trimmed, turns, gaps, room",
    "rules.rules": "channels, host_roles, player_roles, options, model, monthly_usd",
    "campaigns.options": "scenario, tone, lethality, style, context_tokens, reply_tokens, memory_depth, "
    "auto_summary, rewrite_chapters, pace, round_hours, closed_table",
}
CHOICES = {
    "tone": {"heroic", "light", "grim", "eerie"},
    "lethality": {"gentle", "fair", "deadly"},
    "style": {"chapters", "recent"},
    "pace": {"live", "rounds", "manual"},
}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The fixture, unpacked. Tests open copies of it."""
    root = tmp_path_factory.mktemp("release")
    shutil.unpack_archive(FIXTURE, root)
    return SimpleNamespace(root=root, data=root / "data", **json.loads((root / "recorded.json").read_bytes()))


@pytest.fixture
async def reopened(release, settings, model):
    """The engine on the release's data folder, at the time that it was left."""
    shutil.copytree(release.data, settings.data_dir)
    game = EngineTable(settings, model)
    game.now = release.now
    yield game
    await game.game.close(grace=0)


def assert_shows(seen, recorded):
    """A part at a time, so that a failure names it."""
    assert seen.keys() == recorded.keys()
    for name, expected in recorded.items():
        assert seen[name] == expected, name


def columns_of(connection):
    """Each table's columns with their defaults. A full-text index is its own tables' business."""
    names = (
        "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage AND name NOT LIKE 'search_words%'"
    )
    return {
        table: {row[1]: row[4] for row in connection.execute(f'PRAGMA table_info("{table}")')}
        for (table,) in connection.execute(names).fetchall()
    }


def rows_of(path, columns=None):
    with closing(sqlite3.connect(path)) as connection:
        return {
            table: [
                dict(zip(names, row, strict=True))
                for row in connection.execute(
                    f"SELECT {', '.join(f'[{each}]' for each in names)} FROM [{table}]"
                )
            ]
            for table, names in (columns or columns_of(connection)).items()
        }


async def press_old_button(room, member, custom_id):
    """Its message is older than the simulated server, so the bot posts one with the same button."""
    view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id=custom_id))
    view.stop()
    message = await room.bot.get_channel(room.channel.id).send("From before.", view=view)
    return text_of(await member.click(message, label="Old"))


def test_the_fixture_has_every_table_column_and_kind(release, tmp_path):
    values = defaultdict(set)
    for path in shutil.copytree(release.data, tmp_path / "copy").rglob("*.db"):
        with closing(sqlite3.connect(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
        assert version == VERSIONS["server" if path.name == "server.db" else "campaign"]
        for table, rows in rows_of(path).items():
            for row in rows:
                for name, value in row.items():
                    values[f"{table}.{name}"].add(value)

    for schema, version in VERSIONS.items():
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript("\n".join(migrate.scripts(schema)[:version]))
            for table, columns in columns_of(connection).items():
                for name, default in columns.items():
                    unset = {None, 0, "", "[]", "{}", default and default.strip("'")}
                    assert values[f"{table}.{name}"] - unset, f"{table}.{name}"
    for column, kinds in KINDS.items():
        for kind in kinds.split(", "):
            assert any(fnmatchcase(each or "", kind) for each in values[column]), (column, kind)
    for column, keys in JSON_KEYS.items():
        stored = [json.loads(each) for each in values[column]]
        filled = {key for each in stored for key, value in each.items() if value or value is False}
        assert filled == set(keys.split(", ")), column
    options = [json.loads(each) for each in values["campaigns.options"]]
    assert {name: {each[name] for each in options if name in each} for name in CHOICES} == CHOICES
    assert values["events.live"] == values["posts.inherited"] == values["cards.enabled"] == {0, 1}


def test_the_operators_archive_has_rows_in_every_table_that_it_carries(release):
    with zipfile.ZipFile(release.root / "operator.zip") as archive:
        sizes = defaultdict(int)
        for member in archive.infolist():
            sizes[Path(member.filename).stem] += member.file_size
    assert {name for name, size in sizes.items() if not size} == {
        "deliveries",
        "cursors",
    }  # of the old channel


async def test_the_migrations_lose_and_change_no_row(release, reopened, settings, tmp_path):
    untouched, storage = shutil.copytree(release.data, tmp_path / "copy"), reopened.game.house.storage
    for old in sorted(untouched.rglob("*.db")):
        relative = old.relative_to(untouched)
        schema = "server" if old.name == "server.db" else "campaign"
        server_id = relative.parts[1]
        database = (
            storage.server(server_id) if schema == "server" else storage.branch(server_id, int(old.stem))
        )
        async with database.read() as sql:
            assert await sql.value("PRAGMA user_version") == len(migrate.scripts(schema))
        await database.disconnect()
        with closing(sqlite3.connect(old)) as connection:
            columns = columns_of(connection)
        after = rows_of(settings.data_dir / relative, columns)
        for table, rows in rows_of(old).items():
            kept = {tuple(row.values()) for row in after[table]}
            assert [row for row in rows if tuple(row.values()) not in kept] == [], f"{relative}: {table}"


async def test_the_data_folder_shows_and_plays_on_as_in_the_release(release, settings, model):
    async with known_room(settings, model, data=release.data) as room:
        assert_shows(await seeing.campaign_as_seen(room) | await seeing.played_on(room), release.folder)


@pytest.mark.parametrize("whose", ["operator", "host"])
async def test_an_archive_shows_and_plays_on_as_in_the_release(release, settings, model, whose):
    async with known_room(settings, model) as room:
        await room.slash("campaign import", file=("bell.zip", (release.root / f"{whose}.zip").read_bytes()))
        seen = await seeing.campaign_as_seen(room)
        if whose == "operator":  # a host's archive lacks the seed of the dice
            seen |= await seeing.played_on(room)
        assert_shows(seen, getattr(release, whose))


async def test_every_server_has_its_rules_money_and_branches(release, reopened):
    assert_shows(await seeing.servers_as_seen(reopened.game), release.servers)
    assert await seeing.takes_as_inspected(reopened.game) == release.takes


async def test_the_terminals_campaign_plays_on_and_its_fights_are_undone(release, settings, model):
    shutil.copytree(release.data, settings.data_dir)
    assert await seeing.played_at_the_terminal(settings, model) == release.terminal


async def test_the_old_buttons_work_once_and_what_was_under_way_is_finished(release, settings, model):
    dodge, balance, agree = release.buttons.values()
    async with known_room(settings, model, data=release.data) as room:
        told = len(await room.turns())
        assert "Only its player" in await press_old_button(room, room.ben, balance)
        assert "Zoë has already rolled Dodge" in await press_old_button(room, room.ben, dodge)
        assert len(await room.turns()) == told
        model.script("The stair settles.")
        assert await press_old_button(room, room.cho, balance) == release.folder["roll"]
        assert "moved on" in await press_old_button(room, room.cho, balance)
        (turn,) = (await room.turns())[told:]
        assert [move.speaker for move in turn.moves] == ["Zoë", "Sella Quick", "Bram"]
        assert turn.narration == "The stair settles."

        room.channel = room.channels["cut-off"]
        await room.table.idle()
        assert len(await room.turns()) == told + 1  # it has no whisper, and two turns of its own
        assert '<move by="Bram">I jump.</move>' in str(model.requests)

        room.channel = room.channels["by-post"]
        assert "Turn 2 is undone" in await press_old_button(room, room.cho, agree)
        model.script("The courier comes.")
        await room.ben.send(room.channel, "I open the gate.")
        await room.table.idle()
        await room.env.advance_time(13 * 3600)
        await room.table.idle()
        assert room.told.count("The courier comes.") == 1
        assert "I wait for the courier." in room.prompt


async def test_it_branches_in_the_fight_and_goes_through_a_new_archive(release, reopened):
    game = reopened
    game.table = table = (await game.game.server("1")).table_at("10")
    world = release.folder["terminal"]["/world secrets"]
    history = release.folder["terminal"]["/sheet history Zoë"]

    branch = await branches.branch_from(game.game, table, ANA, (await game.turns())[-4].key)
    assert await typed(branch, "/world secrets") == release.servers["1"]["branches"]["2"]["world"]

    archive = await export(table, "archive", complete=True)
    game.table, _ = await bring(game, archive, channel="16", by=replace(ANA, manages_server=True))
    assert await typed(game.table, "/world secrets") == world
    assert await typed(game.table, "/sheet history Zoë") == history
    assert await seeing.book(game.table) == release.folder["book"]
    await undo_redo.undo(game.table, ANA)
    assert await typed(game.table, "/world secrets") == release.folder["undo 1"]["terminal"]


async def test_the_stored_vectors_are_searched_without_being_made_again(reopened):
    reopened.game.house.embedder = embedder = Thesaurus(ditty="shanty")
    table = (await reopened.game.server("1")).table_at("10")
    table.nudge_chores()
    await table.idle()
    assert embedder.embedded == []
    assert (await search(table, "ditty", viewer=GM))[0].turn == 311


@pytest.mark.parametrize(("days", "is_kept"), [(29, True), (31, False)])
async def test_a_server_that_left_keeps_its_date_of_departure(reopened, settings, days, is_kept):
    reopened.now += days * DAY
    departures = Departures(reopened.game)
    await departures.take_roll(["1"])
    await departures._worker.idle()
    await departures.close()
    assert (settings.data_dir / "servers" / "2" / "server.db").exists() == is_kept
