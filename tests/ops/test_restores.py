"""Backups that are pruned, restores, and files that are lost: nothing goes unasked, and no id is used twice."""

import shutil
from pathlib import Path

import pytest

from bot.cli.tables import local_game
from bot.domain.errors import StorageError
from bot.domain.shards import Shards
from bot.engine import branches
from bot.engine.admin import server_settings
from bot.engine.admin.departed_servers import Departures
from bot.engine.party import hosting, moves
from bot.store.server import campaigns, used_ids
from bot.store.sqlite.locks import Claimed, claim, restoring
from tests.admin.helpers import balance, grant, spent
from tests.support.engine import ANA, BEN
from tests.table.helpers import moves_by_turn


@pytest.mark.parametrize("loss", ["emptied", "deleted", "whole folder", "story"])
async def test_pruning_keeps_the_last_copy_of_what_was_lost(game, longtale, tmp_path, loss):
    into = tmp_path / "backups"
    await game.play("We set out.")
    await game.game.start("2", "20", BEN, "Other")
    first = (await longtale("backup", into, "--keep", 1))[1]
    await game.game.close()
    path = game.table.server.db.path
    {
        "emptied": lambda: path.write_bytes(b""),
        "deleted": path.unlink,
        "whole folder": lambda: shutil.rmtree(path.parent),
        "story": game.table.db.path.unlink,
    }[loss]()
    for _ in range(2):
        said = (await longtale("backup", into, "--keep", 1))[2]
    assert "server 1" in said.lower()
    assert (await longtale("restore", first, "--server", 1))[0] == 0
    await game.restart()
    assert len(await game.turns()) == 1


async def test_what_was_deleted_on_request_is_pruned(game, longtale, tmp_path):
    into = tmp_path / "backups"
    other = await game.game.start("1", "11", ANA, "Other")
    await game.game.start("2", "20", BEN, "Leaving")
    await longtale("backup", into)
    await game.game.delete(other, ANA)
    departures = Departures(game.game)
    await departures.left("2")
    game.now += 31 * 86_400
    departures._worker.nudge()
    await departures._worker.idle()
    newest = (await longtale("backup", into, "--keep", 1))[1]
    assert list(into.iterdir()) == [Path(newest)]
    assert (await game.game.start("2", "20", BEN, "Back again")).branch.id == 2


async def test_only_what_was_lost_is_kept_of_an_old_backup(game, longtale, tmp_path):
    into = tmp_path / "backups"
    await game.game.start("2", "20", BEN, "Lost")
    old = into / (await longtale("backup", into))[1]
    await game.game.close()
    shutil.rmtree(game.settings.data_dir / "servers/2")
    await longtale("backup", into, "--keep", 1)
    assert [each.name for each in old.glob("servers/*")] == ["2"]


async def test_a_folder_with_no_record_of_ids_gets_one(game):
    storage = game.table.house.storage
    await game.game.delete(await game.game.start("1", "11", ANA, "Other"), ANA)
    shutil.rmtree(game.settings.data_dir / "ids")
    await game.restart()
    shutil.rmtree(storage.root)
    assert (used_ids.highest_used(storage, "1"), used_ids.deleted(storage, "1")) == (2, {2})


async def test_a_restored_campaign_takes_no_move_of_one_that_had_its_channel_since(room, longtale, tmp_path):
    backup = (await longtale("backup", tmp_path / "backups"))[1]
    await room.play("I knock.")
    await room.slash("campaign end")
    await room.slash("campaign start", by=room.cho)
    await room.play("Another story begins.", by=room.cho)
    await room.bot.game.close(grace=0)
    await longtale("restore", backup)
    await room.restart()
    assert await moves_by_turn(room) == [["Ana: I knock."]]


async def test_shards_and_data_folders_that_share_a_backup_folder_keep_their_own(
    game, longtale, tmp_path, monkeypatch
):
    into = tmp_path / "backups"
    await game.game.start(str(2**22), "20", BEN, "On the other shard")
    monkeypatch.setenv("LONGTALE_SHARD_COUNT", "2")
    for shard in "0101":
        monkeypatch.setenv("LONGTALE_SHARD_IDS", shard)
        await longtale("backup", into, "--keep", 1)
    assert sorted(each.name for each in into.glob("*/servers/*")) == ["1", str(2**22)]

    monkeypatch.setenv("LONGTALE_SHARD_IDS", "0")
    monkeypatch.setenv("LONGTALE_DATA_DIR", str(tmp_path / "second"))
    async with local_game(game.settings.model_copy(update={"data_dir": tmp_path / "second"})) as second:
        await second.start("1", "10", ANA, "Another story under the same number")
    theirs = (await longtale("backup", into, "--keep", 1))[1]
    assert len(list(into.glob("*/servers/1/campaigns/1.db"))) == 2

    await game.game.close()
    monkeypatch.setenv("LONGTALE_DATA_DIR", str(game.settings.data_dir))
    assert "another campaign's" in (await longtale("restore", theirs, "--server", 1, "--file", "1.db"))[2]


async def test_a_new_backup_outlives_one_that_is_dated_later(game, longtale, tmp_path):
    into = tmp_path / "backups"
    (into / (await longtale("backup", into))[1]).rename(into / "longtale-20990101-000000.000")
    assert (into / (await longtale("backup", into, "--keep", 1))[1]).exists()


@pytest.mark.parametrize("how", ["restore", "restore on a new machine", "old server.db", "folder lost"])
async def test_no_id_is_used_twice(game, longtale, tmp_path, how):
    await game.play("We set out.")
    backup, path = Path((await longtale("backup", tmp_path / "backups"))[1]), game.table.server.db.path
    later = await game.game.start("1", "11", ANA, "Later")
    await moves.submit(later, ANA, "I confess.")
    await later.idle()
    await game.game.close()
    if how == "old server.db":
        shutil.copy(backup / "servers/1/server.db", path)
    elif how != "restore":
        shutil.rmtree(path.parent if how == "folder lost" else game.settings.data_dir)
    if how.startswith("restore"):
        assert (await longtale("restore", backup))[0] == 0
    await game.reopen()
    new = await game.game.start("1", "12", BEN, "New")
    assert new.branch.id > later.branch.id and new.campaign.id > later.campaign.id
    assert (await hosting.campaign_status(new)).turns == 0


@pytest.mark.parametrize("how", ["emptied", "missing"])
async def test_a_lost_server_file_is_named_and_restored_alone(game, longtale, tmp_path, how):
    backup = (await longtale("backup", tmp_path / "backups"))[1]
    await game.play("We set out.")
    await game.game.close()
    path = game.table.server.db.path
    path.write_bytes(b"") if how == "emptied" else path.unlink()
    await game.reopen()
    with pytest.raises(StorageError, match=r"server\.db is"):
        await game.game.start("1", "11", BEN, "New")
    assert "server.db is" in (await longtale("doctor"))[1]

    status, without, _ = await longtale("backup", tmp_path / "backups")
    assert status == 1 and (Path(without) / "servers/1/campaigns/1.db").exists()
    assert "lacks its server.db" in (await longtale("restore", without))[2]
    assert (await longtale("restore", backup, "--server", 1, "--file", "server.db"))[0] == 0
    await game.restart()
    assert len(await game.turns()) == 1


async def test_a_deletion_that_a_crash_cut_short_is_finished(game):
    await game.play("We set out.")
    made = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[0].key)
    async with made.server.db.write() as sql:
        await campaigns.delete_branch(sql, made.branch.id)
    await game.restart()
    assert made.db.path.exists()  # for all that anyone can tell, it was lost from the list
    used_ids.note_deleted(made.house.storage, "1", made.branch.id)
    await game.restart()
    assert not made.db.path.exists()


async def test_nothing_runs_under_a_restore_nor_a_restore_under_anything(game, longtale, tmp_path):
    backup = (await longtale("backup", tmp_path / "backups"))[1]
    async with local_game(game.settings), local_game(game.settings):
        status, _, said = await longtale("restore", backup)
    assert status == 1 and "longtale play" in said

    with restoring(game.settings.data_dir, Shards()):
        for command in (["backup", tmp_path], ["export", "--campaign", "Test"], ["restore", backup]):
            assert "is being restored" in (await longtale(*command))[2]
        with pytest.raises(Claimed, match="is being restored"), claim(game.settings.data_dir, Shards()):
            pass
    await game.game.close()
    assert (await longtale("restore", backup))[0] == 0


@pytest.mark.parametrize("ledger", ["readable", "damaged"])
async def test_a_restore_gives_no_money_back(game, longtale, tmp_path, ledger):
    await grant(game.table, 5)
    await game.play("We set out.")
    backup = (await longtale("backup", tmp_path / "backups"))[1]
    await server_settings.grant_credits(game.table.house, game.table.server, ANA.id, -2)
    await game.play("We walk on.")
    before = sum((await spent(game.table.server)).values())
    await game.game.close()
    if ledger == "damaged":
        game.table.server.db.path.write_bytes(b"Not a database. " * 1000)
    for _ in range(2):
        assert (await longtale("restore", backup))[0] == 0
    await game.restart()
    purse = game.table.house.purse
    await purse.open_month(game.now)
    assert [cap.spent for cap in purse.caps("1", game.table.campaign)] == pytest.approx(
        [before] * 3, abs=1e-7
    )
    if ledger == "readable":
        assert sum((await spent(game.table.server)).values()) == pytest.approx(before)
        assert await balance(game.table) == 3
