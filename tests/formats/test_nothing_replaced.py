"""An archive never takes the place of what a table has made, and a scenario gives no secret away."""

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.state import EntityKind
from bot.engine import branches
from bot.engine.admin import server_settings
from bot.engine.party import hosting, membership, moves, safety
from bot.engine.rewind import undo_redo
from bot.engine.state.world import world_edits
from tests.formats.samples import bring, export
from tests.state.helpers import file, gm_calls
from tests.support.engine import ANA, BEN


async def a_shelved_story(game):
    await game.play("I walk on.")
    game.table = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[0].key)
    await branches.play_at(game.table, ANA, "10")
    await undo_redo.undo(game.table, ANA)


MADE = {
    "a shelved story": a_shelved_story,
    "a topic": lambda game: safety.keep_out(game.table, "spiders"),
    "a party": lambda game: membership.join(game.table, BEN),
    "a setting": lambda game: hosting.set_options(game.table, ANA, closed_table=True),
    "a cap": lambda game: server_settings.set_cap(game.table, Person("4", "Max", manages_server=True), 1),
}


@pytest.mark.parametrize("made", MADE)
async def test_an_archive_is_refused_where_anything_was_made(game, made):
    other = await game.game.start("1", "11", ANA, "Other")
    await moves.submit(other, ANA, "I row out.")
    await other.idle()
    await MADE[made](game)
    with pytest.raises(LongtaleError, match="already under way"):
        await bring(game, await export(other, "archive"))
    assert game.table.server.table_at("10") is game.table


@pytest.mark.parametrize("rewritten", [True, False])
async def test_a_scenario_has_a_revealed_files_text_only_if_players_were_shown_it(game, rewritten):
    texts = {"name": "Odo Fenn", "aliases": "", "text": "He drowned the miller."}
    made = await world_edits.add(game.table, ANA, EntityKind.PERSON, texts, hidden=True)
    if rewritten:
        await gm_calls(game, file("Odo Fenn", "A friendly ferryman."))
    await world_edits.flag(game.table, ANA, made.id, "hidden", False, spoiled=True)
    assert (b"drowned" in await export(game.table, "scenario")) != rewritten
    assert b"drowned" in await export(game.table, "scenario", spoilers=True)
