"""Erasure reaches every table, key and file."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.domain.state import EntityKind
from bot.domain.story import Post
from bot.engine import branches, proxies
from bot.engine.admin.erasure import erase_on
from bot.engine.narration import whispers
from bot.engine.rewind import edits
from bot.engine.state.sheets import creation, sheet_edits
from bot.engine.state.world import world_edits
from bot.store.campaign import search_index
from bot.store.maintenance import erasure
from bot.store.sqlite.migrate import scripts
from tests.admin.test_erasure import ZED, on_disk
from tests.state.helpers import change, count_of, enemy, fight, file, gm_calls, thing, track
from tests.support.engine import ANA
from tests.support.model_server import Answer


async def erase(game):
    assert (await erase_on(game.game, "1", ZED.id)).faults == []
    await game.table.idle()


def test_erasure_knows_every_table():
    """If this fails, have `remove_player` clear the new table, or see that it needs none. Then list it there."""
    names = set()
    for schema in ("campaign", "server", "spending"):
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript("\n".join(scripts(schema)))
            query = """SELECT name FROM pragma_table_list
                       WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'"""
            names |= {name for (name,) in connection.execute(query)}
    assert sorted(names) == sorted([*erasure.TABLES_ERASED, *erasure.TABLES_DERIVED, *erasure.TABLES_KEPT])


async def test_proxies_and_drafts_of_characters_go(game):
    await proxies.take_repost(
        game.table, ZED, "Quillon", "I knock.", Post("10", 5), game.now, None, to_gm=False
    )
    await proxies.should_ask(game.table, "Unclaimed", Post("10", 6))
    with pytest.raises(Exception, match="could not draw"):
        game.model.script_scribe("No.")
        await creation.draft(game.table, ZED, "", "A xyzzy.")
    await erase(game)
    assert on_disk(game, "quillon", "unclaimed", "xyzzy", ZED.id) == set()


async def test_a_move_that_was_deleted_first_goes_from_chapters_and_records(game):
    await game.play("I live at @xyzzy@.", by=ZED, post=Post("10", 5))
    await game.fill(160, words=250)
    await game.play("I go on.")
    await edits.edit_move(game.table, 5, "")
    assert "xyzzy" in str(await game.chapters())
    await erase(game)
    assert on_disk(game, "xyzzy") == set()


async def test_the_whole_index_is_swept(game, monkeypatch):
    monkeypatch.setattr(search_index, "_SWEPT_PAGES", 1)
    await game.table.save_options(auto_summary=False)
    for n in range(12):
        await game.play(" ".join(f"w{n}x{each}" for each in range(600)))
    await game.play("I say zzyzx.", by=ZED)
    await game.table.chores["index"].close()
    await erase(game)
    assert on_disk(game, "zzyzx") == set()


async def test_their_words_go_from_the_world_and_other_peoples_stay(game):
    table = game.table

    async def write(name, text, by=ZED, **more):
        return await world_edits.add(
            table, by, EntityKind.PERSON, {"name": name, "aliases": "", "text": text}, **more
        )

    async def correct(name, text):
        found = await thing(game, name)
        await world_edits.edit(
            table, ZED, found.id, found.version, {"name": name, "aliases": "", "text": text}
        )

    await write("Xyzzy", "Lives next door.")
    await write("Odo", "My plugh.")
    secret = await write("Wren", "She is the killer.", by=ANA, hidden=True)
    await gm_calls(game, file("Odo", "A ferryman."), file("Tam", "A clerk."))
    await world_edits.flag(table, ANA, secret.id, "hidden", False, spoiled=True)
    await correct("Tam", "A plugh.")
    await correct("Wren", "Another plugh.")
    await erase(game)
    assert on_disk(game, "xyzzy", "plugh") == set()
    assert [(await thing(game, name)).text for name in ("Odo", "Tam", "Wren")] == [
        "A ferryman.",
        "A clerk.",
        "",
    ]


async def test_their_names_go_from_the_fight_and_from_under_other_peoples_changes(game):
    table = game.table
    await sheet_edits.create(table, ZED, "Quillon")
    texts = {"name": "Xyzzy", "aliases": "the plugh", "text": "A ferryman."}
    made = await world_edits.add(table, ZED, EntityKind.PERSON, texts)
    await world_edits.add(table, ZED, EntityKind.CLOCK, {"name": "The tide", "value": "0", "maximum": "6"})
    await world_edits.edit(table, ANA, made.id, (await thing(game, "Xyzzy")).version, texts | {"name": "Odo"})
    await gm_calls(
        game, enemy("Ogre"), fight("Quillon", "Quillon", "Ogre"), file("Odo", "", "the eel man"),
        track("clock", "The tide", by=2), by=ZED,
    )  # fmt: skip
    await erase(game)
    assert on_disk(game, "xyzzy", "plugh") == set()
    assert ((await thing(game, "Odo")).aliases, (await thing(game, "The tide")).value) == (
        ("the eel man",),
        2,
    )
    await game.play("We go on.")
    assert "Quillon" not in str((await game.turns())[-1].outcome)


async def test_what_their_whisper_did_to_anothers_numbers_stays_done(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    gift = change("Mira", ("money", "coins", 5), ("item", "xyzzy", 1), reason="a plugh")
    game.model.script(Answer(calls=[gift]), "Done.")
    await whispers.whisper(game.table, ZED, "I slip her something.")
    await game.table.idle()
    await erase(game)
    assert await count_of(game, "Mira", "money:coins") == 15
    assert on_disk(game, "xyzzy", "plugh", ZED.id) == set()


async def test_files_that_no_table_plays_are_erased_and_not_destroyed(game, longtale, tmp_path):
    await game.play("I say xyzzy.", "The lantern swings.", by=ZED)
    backup, path = (await longtale("backup", tmp_path / "backups"))[1], game.table.db.path
    await game.game.close()
    await longtale("restore", backup)
    await longtale("restore", backup, "--server", 1, "--file", "1.db")
    for name in ("7.db", "abc.draft"):
        shutil.copy(path, path.with_name(name))
    (game.settings.data_dir / "replaced/old").mkdir()
    (game.settings.data_dir / "replaced/old/3.db").write_bytes(b"damaged" + path.read_bytes())
    await game.restart()
    await erase(game)
    assert on_disk(game, "xyzzy", ZED.id) == set()
    assert (
        len([each for each in game.settings.data_dir.rglob("?.db") if b"lantern" in each.read_bytes()]) == 4
    )


@pytest.mark.parametrize("what", ["erasure", "deletion"])
async def test_a_branch_that_is_being_made_is_not_passed_by(game, what):
    await game.play("I say xyzzy.", by=ZED)
    making = asyncio.create_task(
        branches.branch_from(game.game, game.table, ANA, (await game.turns())[0].key)
    )
    while not list(game.table.db.path.parent.glob("*.draft")):  # noqa: ASYNC110
        await asyncio.sleep(0)
    await (erase(game) if what == "erasure" else game.game.delete(game.table, ANA))
    await making
    assert on_disk(game, "xyzzy") == set()
