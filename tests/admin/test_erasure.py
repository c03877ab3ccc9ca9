import pytest

from bot.domain.people import Person
from bot.domain.story import Post
from bot.engine import branches
from bot.engine.admin.departed_servers import Departures
from bot.engine.admin.erasure import erase_everywhere, erase_on
from bot.engine.memory import recap
from bot.engine.narration import inspection
from bot.engine.party import moves
from bot.engine.rewind import edits, undo_redo
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_edits
from tests.support.engine import ANA
from tests.support.model_server import HttpError

ZED = Person("811223344556677889", "Zedekiah")
DAY = 86_400


def on_disk(game, *words):
    files = [path for path in game.settings.data_dir.rglob("*") if path.is_file()]
    return {
        (path.name, word) for path in files for word in words if word.encode() in path.read_bytes().lower()
    }


async def test_nothing_of_an_erased_player_is_left_in_any_file(game):
    table = game.table
    await sheet_edits.create(table, ZED, "Quillon")
    await world_edits.remember(table, ZED, "The vorpal key is mine.")
    await game.play("I hide the xyzzy draft.", by=ZED, post=Post("10", 501))
    await edits.edit_move(table, 501, "I hide the plugh @1@.")
    await undo_redo.redo(table, ZED, "mention the slithy tove")
    await table.idle()
    await game.play("I keep the lantern.")
    game.now += 60
    await game.fill(160, words=250)
    await game.play("Where is the plugh?", by=ZED)
    await game.play("I go on.")
    branch = await branches.branch_from(game.game, table, ANA, (await game.turns())[-1].key)
    await game.play("I mutter brillig.", *[HttpError(529)] * 3, by=ZED)
    await table.db.copy_to(table.db.path.with_name("1.db.v3.bak"))
    other = await game.game.start("1", "11", ANA, "Other")
    await other.db.copy_to(kept := other.db.path.with_name(f"{other.db.path.name}.v3.bak"))
    secrets = ("xyzzy", "plugh", "slithy", "brillig", "vorpal", "quillon", "zedekiah", "@1@", ZED.id)
    assert {word for _, word in on_disk(game, *secrets)} == set(secrets)
    assert "@1@" in str(await game.chapters())

    scribe, game.model.scribe = game.model.scribe, lambda _: HttpError(529)
    erased = await erase_on(game.game, "1", ZED.id)
    await table.idle()
    await branch.idle()

    assert (erased.moves, erased.branches, erased.faults) == (5, 2, [])
    assert on_disk(game, *secrets) == set()
    assert kept.exists() and on_disk(game, "lantern")
    assert (await recap.chapter_with_links(table, 1))[0].title == "Being rewritten"
    assert (await inspection.inspect(table, ANA, (await game.turns())[-1].key)).reading.parts

    game.model.scribe = scribe
    game.now += DAY
    await game.play("I carry on.")
    assert "Being rewritten" not in str(await game.chapters())
    assert (await game.summary()).last > 150
    assert on_disk(game, *secrets) == set()
    assert (await erase_on(game.game, "1", ZED.id)).branches == 0


async def test_a_damaged_campaign_is_reported_and_the_others_are_erased(game):
    await game.play("I say xyzzy.", by=ZED)
    other = await game.game.start("1", "11", ANA, "Other")
    await moves.submit(other, ZED, "I say plugh.")
    await other.idle()
    await game.table.db.disconnect()
    game.table.db.path.write_bytes(b"not a database" * 100)
    erased = await erase_on(game.game, "1", ZED.id)
    assert (erased.branches, on_disk(game, "plugh")) == (1, set())
    assert "1.db is damaged" in erased.faults[0]


async def test_a_server_that_left_is_erased_from_without_being_played(game):
    await game.play("I say xyzzy.", by=ZED)
    await game.play("I wait.", *[HttpError(529)] * 3)
    departures = Departures(game.game)
    await departures.left("1")
    asked = len(game.model.requests)
    assert (await erase_everywhere(game.game, ZED.id)).moves == 1
    assert (on_disk(game, "xyzzy"), len(game.model.requests), game.game.open_tables()) == (set(), asked, [])
    await departures.close()


@pytest.mark.settings(grace_days=7)
async def test_a_server_that_removed_the_bot_is_deleted_after_the_grace_period(game):
    for server_id in ("2", "3", "local"):
        await game.game.start(server_id, "10", ANA, "Test")
    storage = game.table.house.storage

    async def start_up(*present):
        departures = Departures(game.game)
        await departures.take_roll(present)
        await departures._worker.idle()
        await departures.close()
        return storage.server_ids()

    assert await start_up("1") == ["1", "2", "3", "local"]
    game.now += 6 * DAY
    assert await start_up("1", "3") == ["1", "2", "3", "local"]
    game.now += DAY
    assert await start_up("1") == ["1", "3", "local"]
    assert not (storage.root / "2").exists()
    assert (await game.game.server("2")).campaigns == {}
