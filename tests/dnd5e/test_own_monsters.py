"""The monsters that a host makes or changes."""

import pytest

from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.monsters import find_monster, monsters
from bot.engine.rules.dnd5e.stat_block_text import stat_block_lines
from bot.engine.rules.dnd5e.stat_blocks import read_stat_block
from bot.engine.state.dnd5e import own_monsters
from tests.dnd5e.lookup_helpers import person_for, play_5e, typist
from tests.state.helpers import check_limits, choose, form_of, press, shown, submit, text_of
from tests.support.channel import labels
from tests.support.engine import ANA, BEN

HAG = "Name: Bog Hag\nAC 14\nHP 52\nClaw: +5 to hit, 2d6+3 slashing"


async def named(table, name):
    async with table.db.read() as sql:
        return await own_monsters.monster_named(sql, name)


def test_any_monsters_form_fits_one_box_and_saves_unchanged():
    for monster in monsters().values():
        text = "\n".join(stat_block_lines(monster))
        assert len(text) <= 3600
        assert read_stat_block(text) == monster


async def test_a_name_means_the_hosts_monster_before_the_rules(game):
    await own_monsters.save(game.table, ANA, "HP 50", base="Tough")
    await own_monsters.save(game.table, ANA, "HP 99", base="Ogre", name="Ogre (elite)")
    await own_monsters.save(game.table, ANA, "Name: Wolf of Ash\nHP 20")
    await game.restart()
    hp = {"Toughs": 50, "thug": 50, "ogre (elite)": 99, "ogres": 68, "Wolves of Ash": 20, "wolf of ahs": 20}
    assert {name: (await named(game.table, name)).hp for name in hp} == hp
    assert await named(game.table, "Flumph King") is None
    await own_monsters.delete(game.table, ANA, "tough")
    assert await named(game.table, "thug") == find_monster("Tough")


async def test_the_number_of_monsters_is_limited_but_any_can_still_be_changed(game, monkeypatch):
    monkeypatch.setattr(own_monsters, "MOST_MONSTERS", 1)
    await own_monsters.save(game.table, ANA, HAG)
    with pytest.raises(LongtaleError, match="room for 1 monster"):
        await own_monsters.save(game.table, ANA, "HP 5", base="Ogre")
    assert (await own_monsters.save(game.table, ANA, "HP 5", base="bog hag")).hp == 5


async def test_the_host_changes_copies_and_deletes_a_monster(room):
    await play_5e(room.table)

    async def edit(*changes):
        form = await press(room.ana, await room.slash("lookup", name="Ogre"), "Change or copy")
        text = form_of(form)["block"]
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return await submit(room.ana, form, block=text)

    assert "HP 80" in check_limits(await edit(("HP 68", "HP 80")))
    chief = await edit(("Name: Ogre", "Name: Ogre Chief"), ("AC 11", "AC 15"))
    assert "AC 15** · **HP 80" in text_of(chief)
    listed = await press(room.ana, chief, "All your monsters")
    assert "**Ogre** · CR 2, AC 11, HP 80\n**Ogre Chief** · CR 2, AC 15" in text_of(listed)

    hosts = await room.slash("lookup", name="ogre")
    assert labels(shown(hosts)) == ["Change or copy", "Ogre (monster)"]
    assert "HP 68" in text_of(await room.slash("lookup", name="Ogre", by=room.ben))
    assert "HP" not in text_of(await room.slash("lookup", name="your monster:Ogre Chief", by=room.ben))
    assert "Chief" not in str(await room.ben.autocomplete(room.channel, "lookup", "name", "ogre"))
    assert "Only the host" in text_of(await room.slash("monsters", by=room.ben))

    deleted = await press(room.ana, await choose(room.ana, listed, "Ogre Chief"), "Delete")
    assert [each.filename for each in shown(deleted).attachments] == ["monster.txt"]
    assert await named(room.table, "Ogre Chief") is None


async def test_a_new_monster_is_written_in_a_form_which_hands_back_what_it_refuses(room):
    await play_5e(room.table)

    async def write(text):
        return await submit(
            room.ana, await press(room.ana, await room.slash("monsters"), "New monster"), block=text
        )

    refused = text_of(await write("Name: Bog Hag\nAC 14"))
    assert "needs its hit points" in refused
    assert "Name: Bog Hag\nAC 14" in refused
    assert "needs a name" in text_of(await write("AC 14\nHP 9"))
    saved = await write(HAG)
    assert shown(saved).flags.ephemeral
    assert "+5 to hit" in text_of(saved)


async def test_a_long_monster_is_paged_and_its_form_loses_nothing(room):
    await play_5e(room.table)
    tales = "\n".join(f"Tale {letter} (trait): note: {'It mutters on. ' * 150}" for letter in "ABCD")
    before = await own_monsters.save(room.table, person_for(room.ana), f"{HAG}\n{tales}")
    page = await choose(room.ana, await room.slash("monsters"), "Bog Hag")
    page = await press(room.ana, page, "Next ▶")
    assert "Page 2 of" in check_limits(page)
    await submit(room.ana, await press(room.ana, page, "Change or copy"))
    assert await named(room.table, "Bog Hag") == before


async def test_the_terminal_makes_changes_reads_and_deletes_them(game, capsys, tmp_path):
    typing = typist(game, capsys)
    assert "Claw: +5 to hit" in await typing(
        "/monsters new Bog Hag | AC 14 | HP 52 | Claw: +5 to hit, 2d6+3 slashing"
    )
    assert "Javelin" not in await typing("/monsters change ogre | Name: Ogre Chief | Remove: Javelin")
    (path := tmp_path / "a hag.txt").write_text(HAG.replace("52", "60").replace("\n", "\r\n"), "utf-16")
    assert "HP 60" in await typing(f"/monsters read '{path}'")
    assert "Bog Hag, Ogre Chief." in await typing("/monsters")
    assert await typing("/monsters delete bog hag") == "Deleted Bog Hag."
    for line, person, why in [
        ("/monsters", BEN, "Only the host"),
        ("/monsters secret off", BEN, "Only the host"),
        ("/monsters change Ogre", ANA, "Write one of these"),
        ("/monsters change Ogre Warlord | HP 9", ANA, "Did you mean"),
        ("/monsters delete Ogre", ANA, "no monster of its own"),
        (f"/monsters read {tmp_path}/none.txt", ANA, "cannot read"),
    ]:
        with pytest.raises(LongtaleError, match=why):
            await typing(line, person)
