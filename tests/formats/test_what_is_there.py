"""An import neither replaces what a table has made nor tells of its secrets."""

from dataclasses import replace

import pytest

from bot.domain.people import EVERYONE, GM
from bot.domain.state import EntityKind, Event, File
from bot.domain.state_fields import fields_of
from bot.engine.party import hosting
from bot.engine.state.world import world_edits
from bot.store.campaign import events
from tests.formats.samples import as_json, bring, files_of
from tests.state.helpers import file as write_file
from tests.state.helpers import gm_calls
from tests.support.engine import ANA, BEN

NOTE = b"# Wren\nShe mends nets."


def scenario(**fields):
    return as_json({"format": "longtale-scenario", "version": 1, **fields})


@pytest.mark.parametrize("text", ["She is the killer.", "She mends nets."])
@pytest.mark.parametrize("secrecy", [{"hidden": True}, {"audience": BEN.id}], ids=["hidden", "private"])
async def test_a_secret_namesake_changes_nothing_that_the_importer_sees(game, text, secrecy):
    secret = File(id="s", kind=EntityKind.PERSON, name="Wren", text=text, **secrecy)
    async with game.table.db.write() as sql:
        await events.add(
            sql,
            [
                Event("s", name, None, value, 0, None, BEN.id, "", **secrecy)
                for name, value in fields_of(secret).items()
            ],
        )
    before = await files_of(game.table, GM)
    _, report = await bring(game, NOTE)
    elsewhere, expected = await bring(game, NOTE, channel="11")
    assert report == replace(expected, campaign=report.campaign)
    seen, clean = [
        [replace(each, version=0) for each in await files_of(table, EVERYONE)]
        for table in (game.table, elsewhere)
    ]
    assert seen == clean != []
    assert (await files_of(game.table, GM))[:1] == before


async def test_a_hidden_file_in_the_import_does_not_number_its_public_namesake(game):
    await bring(
        game,
        scenario(
            files=[{"name": "Wren", "text": "Killer.", "hidden": True}, {"name": "Wren", "text": "Nets."}]
        ),
    )
    assert [(each.name, each.text) for each in await files_of(game.table, EVERYONE)] == [("Wren", "Nets.")]


async def test_a_file_that_was_hidden_or_rewritten_since_stays_so(game):
    await bring(game, NOTE)
    (file,) = await files_of(game.table)
    await world_edits.edit(game.table, ANA, file.id, file.version, {"text": "She has left."})
    await world_edits.flag(game.table, ANA, file.id, "hidden", True)
    await bring(game, NOTE)
    assert [(each.text, each.hidden) for each in await files_of(game.table)] == [("She has left.", True)]


async def test_an_option_that_the_host_chose_stays_and_the_others_are_taken(game):
    await hosting.set_options(game.table, ANA, tone="heroic")
    _, report = await bring(game, scenario(tone="grim", lethality="deadly"))
    assert (game.table.options.tone, game.table.options.lethality) == ("heroic", "deadly")
    assert list(report.not_carried_over) == ["The tone, because the campaign has its own"]


async def test_the_gms_next_secret_does_not_land_on_an_imported_namesake(game):
    await gm_calls(game, write_file("Wren", "She is the killer.", hidden=True))
    await bring(game, NOTE)
    await gm_calls(game, write_file("Wren", "She is the killer, and strikes tonight."))
    assert [each.text for each in await files_of(game.table, EVERYONE)] == ["She mends nets."]
