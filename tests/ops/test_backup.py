import asyncio
import shutil
from pathlib import Path

from bot.domain.shards import Shards
from bot.store.sqlite.locks import claim
from tests.support.engine import ANA


async def story(game):
    return [turn.narration for turn in await game.turns()]


async def test_a_backup_taken_during_play_is_restored_whole(game, longtale, tmp_path):
    await game.play("We set out.", "The road is long.")
    backing_up = asyncio.create_task(longtale("backup", tmp_path / "backups"))
    while not backing_up.done():
        await game.play("We walk on.")
    (backup,) = (tmp_path / "backups").iterdir()
    assert backing_up.result()[0] == 0
    await game.play("We fall.", "All is lost.")
    whole = await story(game)

    with claim(game.settings.data_dir, Shards()):
        assert "Stop it first" in (await longtale("restore", backup))[2]
    await game.game.close()
    status, said, _ = await longtale("restore", backup)
    assert status == 0
    assert "Restored 1 server." in said
    await game.restart()
    await game.table.idle()  # the copy may hold a move that was still to be answered
    restored = await story(game)
    assert restored[0] == "The road is long."
    assert restored[:-1] == whole[: len(restored) - 1]
    assert "All is lost." not in restored
    assert list((game.settings.data_dir / "replaced").glob("*/1/campaigns/1.db"))


async def test_a_damaged_file_is_named_left_out_and_restored_alone(game, longtale, tmp_path):
    into = tmp_path / "backups"
    await game.play("We set out.", "The road is long.")
    await game.game.start("1", "11", ANA, "Other")
    good = (await longtale("backup", into))[1]
    await game.game.close()
    game.table.db.path.write_bytes(b"Not a database. " * 1000)

    status, partial, said = await longtale("backup", into, "--keep", 1)
    assert status == 1
    assert "1.db is damaged" in said
    assert [each.name for each in (into / partial).glob("servers/1/campaigns/*")] == ["2.db"]
    assert "1.db is damaged" in (await longtale("doctor"))[1]

    assert (await longtale("restore", good, "--server", 1, "--file", "1.db"))[0] == 0
    await game.restart()
    assert await story(game) == ["The road is long."]
    newest = (await longtale("backup", into, "--keep", 1))[1]
    assert list(into.iterdir()) == [Path(newest)]


async def test_what_is_no_sound_backup_changes_nothing(game, longtale, tmp_path):
    await game.play("We set out.", "The road is long.")
    backup = Path((await longtale("backup", tmp_path / "backups"))[1])
    assert f"The newest one in it is {backup}" in (await longtale("restore", backup.parent))[2]
    assert "has no server 2" in (await longtale("restore", backup, "--server", 2))[2]
    shutil.copy(__file__, backup / "servers/1/campaigns/1.db")
    assert "nothing was changed" in (await longtale("restore", backup))[2]
    await game.restart()
    assert await story(game) == ["The road is long."]
