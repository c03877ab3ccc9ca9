"""Where an adventure goes with its campaign, and where it does not."""

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.plot import Arc
from bot.domain.state import EntityKind
from bot.engine import branches
from bot.engine.admin.erasure import erase_on
from bot.engine.plot import adventure_hosting
from bot.engine.state.editor import by_hand
from bot.formats.transfer import Form, export_file
from bot.store.campaign import adventure
from bot.store.maintenance.integrity import Findings, check_server
from tests.adventures.importing import HIDDEN, MILL, bring_adventure, entries_of, have_it_read, reader
from tests.formats.samples import bring, export, members, zipped
from tests.support.engine import ANA


@pytest.fixture
async def entries(game):
    await bring_adventure(game, ("mill.md", MILL))
    game.model.scribe = reader(people=["quillon"])
    await have_it_read(game.table)
    await game.play("I knock.", "A hatch opens.")
    return await entries_of(game.table)


async def is_searchable(table):
    async with table.db.read() as sql:
        found = await adventure.search(sql, ["zanzibar"], 5)
    return bool(found) and all("zanzibar" in each.text for each in found)


async def test_an_archive_carries_it_with_its_reading_and_its_search(game, entries):
    table, report = await bring(game, await export(game.table, "archive"), channel="11")
    assert "a written adventure" in report.headline
    assert await entries_of(table) == entries
    assert await is_searchable(table)
    await adventure_hosting.remove_file(table, ANA, "mill.md")
    assert not await is_searchable(table)


async def test_an_archive_with_a_key_that_no_button_could_carry_is_damaged(game, entries):
    files = members(await export(game.table, "archive"))
    name = "branch-1/adventure.jsonl"
    files[name] = files[name].replace(entries[0].key.encode(), b"a:b" * 40)
    with pytest.raises(LongtaleError, match="damaged"):
        await bring(game, zipped(files), channel="11")


async def test_a_branch_has_a_copy_of_its_own(game, entries):
    branch = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[0].key)
    await adventure_hosting.remove_file(game.table, ANA, "mill.md")
    assert await entries_of(branch) == entries
    assert await is_searchable(branch)


@pytest.mark.parametrize("form", [Form.SCENARIO, Form.HTML, Form.MARKDOWN])
async def test_scenarios_and_books_have_none_of_it_or_of_the_plot(game, entries, form):
    async with by_hand(game.table, ANA, spoiled=True) as editor:
        await editor.save(
            None, Arc(id=editor.new_id(), kind=EntityKind.ARC, name="Salt", text="It was quillon.")
        )
    file, remark = await export_file(game.table, ANA, form, spoilers=True)
    assert not HIDDEN.search(file.data.decode())
    assert ("never holds the written adventure or the GM's plot" in remark) == (form is Form.SCENARIO)


async def test_it_outlasts_the_erasure_of_its_host(game, entries):
    await erase_on(game.game, "1", ANA.id)
    assert await entries_of(game.table) == entries
    assert await is_searchable(game.table)


async def test_a_backup_brings_it_back_and_the_doctor_finds_the_file_sound(game, entries, longtale, tmp_path):
    backup = (await longtale("backup", tmp_path / "backups"))[1]
    await adventure_hosting.remove_file(game.table, ANA, "mill.md")
    await game.reopen()
    assert (await longtale("restore", backup))[0] == 0
    check_server(game.table.server.db.path.parent, findings := Findings())
    assert (findings.problems, findings.sound) == ([], 2)
    await game.restart()
    assert await entries_of(game.table) == entries
    assert await is_searchable(game.table)
